/*
 * Calls that communicate, and that a trace cannot express. They are counted and passed on.
 *
 * Their arguments are all integers and pointers, which every Linux ABI passes one to a word. So one
 * signature serves them all, and mpi.h, which would object, is not included.
 */
#include "cli/pmpi/tracer.h"

enum {
    MPI_SUCCESS = 0 /* by the standard */
};

typedef uintptr_t word;

#define WORDS                                                                                      \
    (word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k,       \
     word l, word m)
#define WRAP(name)                                                                                 \
    EXPORTED int MPI_##name WORDS;                                                                 \
    TRACED(name, WORDS, (a, b, c, d, e, f, g, h, i, j, k, l, m), trace_unmodelled())

/* clang-format off */
#define UNMODELLED(X) \
    X(Accumulate) X(Comm_accept) X(Comm_connect) X(Comm_disconnect) X(Comm_idup) X(Comm_join) \
    X(Comm_spawn) X(Comm_spawn_multiple) X(Compare_and_swap) X(Fetch_and_op) X(Get) \
    X(Get_accumulate) X(Ineighbor_allgather) X(Ineighbor_allgatherv) X(Ineighbor_alltoall) \
    X(Ineighbor_alltoallv) X(Ineighbor_alltoallw) X(Intercomm_create) X(Put) X(Raccumulate) \
    X(Rget) X(Rget_accumulate) X(Rput) X(Win_allocate) X(Win_allocate_shared) X(Win_complete) \
    X(Win_create) X(Win_create_dynamic) X(Win_fence) X(Win_flush) X(Win_flush_all) \
    X(Win_flush_local) X(Win_flush_local_all) X(Win_free) X(Win_lock) X(Win_lock_all) X(Win_post) \
    X(Win_start) X(Win_sync) X(Win_test) X(Win_unlock) X(Win_unlock_all) X(Win_wait)

/* Of MPI 4: new calls, and the forms with large counts. A persistent one is reported at its start. */
#define UNMODELLED_4(X) \
    X(Comm_create_from_group) X(Comm_idup_with_info) X(Intercomm_create_from_groups) \
    X(Isendrecv) X(Isendrecv_replace)
#define LARGE(X) \
    X(Accumulate) X(Allgather) X(Allgatherv) X(Allreduce) X(Alltoall) X(Alltoallv) X(Alltoallw) \
    X(Bcast) X(Bsend) X(Exscan) X(File_read) X(File_read_all) X(File_read_at) X(File_read_at_all) \
    X(File_write) X(File_write_all) X(File_write_at) X(File_write_at_all) X(Gather) X(Gatherv) \
    X(Get) X(Get_accumulate) X(Iallgather) X(Iallgatherv) X(Iallreduce) X(Ialltoall) \
    X(Ialltoallv) X(Ialltoallw) X(Ibcast) X(Ibsend) X(Iexscan) X(Igather) X(Igatherv) X(Imrecv) \
    X(Ineighbor_allgather) X(Ineighbor_allgatherv) X(Ineighbor_alltoall) X(Ineighbor_alltoallv) \
    X(Ineighbor_alltoallw) X(Irecv) X(Ireduce) X(Ireduce_scatter) X(Ireduce_scatter_block) \
    X(Irsend) X(Iscan) X(Iscatter) X(Iscatterv) X(Isend) X(Isendrecv) X(Isendrecv_replace) \
    X(Issend) X(Mrecv) X(Neighbor_allgather) X(Neighbor_allgatherv) X(Neighbor_alltoall) \
    X(Neighbor_alltoallv) X(Neighbor_alltoallw) X(Put) X(Raccumulate) X(Recv) X(Reduce) \
    X(Reduce_scatter) X(Reduce_scatter_block) X(Rget) X(Rget_accumulate) X(Rput) X(Rsend) X(Scan) \
    X(Scatter) X(Scatterv) X(Send) X(Sendrecv) X(Sendrecv_replace) X(Ssend)
/* clang-format on */
#define WRAP_LARGE(name) WRAP(name##_c)

UNMODELLED(WRAP)
UNMODELLED_4(WRAP)
LARGE(WRAP_LARGE)
