/* Wrappers of MPI-IO. A transfer that does not block counts as done when its call returns. */
#include "cli/pmpi/calls.h"

#define DATA(buffer_type) buffer_type buffer, int count, MPI_Datatype type
#define PLAIN(name, action, buffer_type, last_type)                                                \
    TRACED(File_##name, (MPI_File file, DATA(buffer_type), last_type last),                        \
           (file, buffer, count, type, last), trace_io(action, trace_bytes(count, type)))
#define AT(name, action, buffer_type, last_type)                                                   \
    TRACED(File_##name, (MPI_File file, MPI_Offset at, DATA(buffer_type), last_type last),         \
           (file, at, buffer, count, type, last), trace_io(action, trace_bytes(count, type)))
#define SPLIT(name, action, buffer_type)                                                           \
    TRACED(File_##name##_begin, (MPI_File file, DATA(buffer_type)), (file, buffer, count, type),   \
           trace_io(action, trace_bytes(count, type)))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */
/* clang-format off */
#define FORMS(verb, buffer_type) \
    PLAIN(verb, #verb, buffer_type, MPI_Status *) \
    PLAIN(verb##_all, #verb, buffer_type, MPI_Status *) \
    PLAIN(verb##_shared, #verb, buffer_type, MPI_Status *) \
    PLAIN(verb##_ordered, #verb, buffer_type, MPI_Status *) \
    AT(verb##_at, #verb, buffer_type, MPI_Status *) \
    AT(verb##_at_all, #verb, buffer_type, MPI_Status *) \
    PLAIN(i##verb, #verb, buffer_type, MPI_Request *) \
    PLAIN(i##verb##_all, #verb, buffer_type, MPI_Request *) \
    PLAIN(i##verb##_shared, #verb, buffer_type, MPI_Request *) \
    AT(i##verb##_at, #verb, buffer_type, MPI_Request *) \
    AT(i##verb##_at_all, #verb, buffer_type, MPI_Request *) \
    SPLIT(verb##_all, #verb, buffer_type) \
    SPLIT(verb##_ordered, #verb, buffer_type) \
    TRACED(File_##verb##_at_all_begin, (MPI_File file, MPI_Offset at, DATA(buffer_type)), \
           (file, at, buffer, count, type), trace_io(#verb, trace_bytes(count, type)))

FORMS(read, void *)
FORMS(write, const void *)

/* Opening costs a barrier. The others are wrapped so that the library's own messages stay out. */
TRACED(File_open, (MPI_Comm comm, const char *path, int mode, MPI_Info info, MPI_File *file),
       (comm, path, mode, info, file),
       trace_use(trace_group_of(comm)) ? trace_action("barrier") : (void)0)
TRACED(File_close, (MPI_File *file), (file), trace_io("write", 0))
TRACED(File_sync, (MPI_File file), (file), trace_io("write", 0))
TRACED(File_set_size, (MPI_File file, MPI_Offset size), (file, size), trace_io("write", 0))
TRACED(File_preallocate, (MPI_File file, MPI_Offset size), (file, size), trace_io("write", 0))
TRACED(File_seek_shared, (MPI_File file, MPI_Offset at, int whence), (file, at, whence), (void)0)
TRACED(File_set_view,
       (MPI_File file, MPI_Offset at, MPI_Datatype unit, MPI_Datatype layout, const char *form,
        MPI_Info info),
       (file, at, unit, layout, form, info), (void)0)
/* clang-format on */
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
