/* Wrappers of the point-to-point calls, and of those that wait for requests. */
#include <stdlib.h>
#include <string.h>

#include "cli/pmpi/requests.h"
#include "core/base/array.h"

/* A completed request's handle is overwritten, and a caller may ask for no status. */
static _Thread_local ARCHSIM_ARRAY(MPI_Request) handles;
static _Thread_local ARCHSIM_ARRAY(MPI_Status) spare_statuses;
static _Thread_local MPI_Status spare_status;

static MPI_Status *some_status(MPI_Status *status)
{
    return status == MPI_STATUS_IGNORE ? &spare_status : status;
}

static MPI_Status *some_statuses(MPI_Status *statuses)
{
    return statuses == MPI_STATUSES_IGNORE && handles.count > 0 ? spare_statuses.items : statuses;
}

static void remember(int count, const MPI_Request *requests)
{
    size_t wanted = count > 0 && requests ? (size_t)count : 0;
    handles.count = 0;
    if (!archsim_array_reserve(&handles, wanted) || !archsim_array_reserve(&spare_statuses, wanted))
        trace_abandon("out of memory");
    else if ((handles.count = wanted) > 0)
        memcpy(handles.items, requests, wanted * sizeof *handles.items);
}

/* `count` of the remembered requests have ended: those at `indices`, or the first if that is NULL.
 */
static void completed(int count, const int *indices, const MPI_Status *statuses)
{
    if (count == 0)
        trace_polled_in_vain();
    for (int i = 0; i < count; i++) {
        int index = indices ? indices[i] : i;
        if (index >= 0 && (size_t)index < handles.count)
            trace_completed(handles.items[index], &statuses[i]);
    }
}

static trace_message matched(const MPI_Status *status, MPI_Comm comm)
{
    MPI_Count bytes = 0;
    PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    return (trace_message){TRACE_RECEIVE, status->MPI_SOURCE, status->MPI_TAG, bytes,
                           trace_group_of(comm)};
}

static void exchange(trace_message sent, trace_message received)
{
    int64_t first = trace_started_so_far();
    trace_begin(sent);
    trace_blocking(received);
    trace_await_from(first);
}

static void restart_all(int count, const MPI_Request *requests)
{
    for (int i = 0; i < count; i++)
        trace_restart(requests[i]);
}

#define ENVELOPE int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define PASSED buffer, count, type, peer, tag, comm
#define MESSAGE(kind)                                                                              \
    ((trace_message){kind, peer, tag, trace_bytes(count, type), trace_group_of(comm)})
#define WITH_REQUESTS(immediate, persistent, buffer_type, kind)                                    \
    TRACED(immediate, (buffer_type buffer, ENVELOPE, MPI_Request * request), (PASSED, request),    \
           trace_immediate(MESSAGE(kind), *request))                                               \
    TRACED(persistent, (buffer_type buffer, ENVELOPE, MPI_Request * request), (PASSED, request),   \
           trace_persistent(MESSAGE(kind), *request))
#define SENDS(blocking, immediate, kind)                                                           \
    TRACED(blocking, (const void *buffer, ENVELOPE), (PASSED), trace_blocking(MESSAGE(kind)))      \
    WITH_REQUESTS(immediate, blocking##_init, const void *, kind)
#define WITH_STATUS(name, parameters, arguments, before, after)                                    \
    TRACED_AROUND(name, (UNPACKED parameters, MPI_Status * status), (UNPACKED arguments, status),  \
                  (before, status = some_status(status)), after)
#define WITH_STATUSES(name, parameters, arguments, after)                                          \
    TRACED_AROUND(name, (UNPACKED parameters, MPI_Status statuses[]),                              \
                  (UNPACKED arguments, statuses),                                                  \
                  (remember(count, requests), statuses = some_statuses(statuses)), after)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */
/* clang-format off */
SENDS(Send, Isend, TRACE_SEND)
SENDS(Ssend, Issend, TRACE_SEND)
SENDS(Rsend, Irsend, TRACE_SEND)
SENDS(Bsend, Ibsend, TRACE_BUFFERED_SEND)

WITH_REQUESTS(Irecv, Recv_init, void *, TRACE_RECEIVE)
WITH_STATUS(Recv, (void *buffer, ENVELOPE), (PASSED), (void)0,
            trace_blocking(matched(status, comm)))
WITH_STATUS(Sendrecv,
            (const void *buffer, int count, MPI_Datatype type, int peer, int tag, void *in,
             int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm),
            (buffer, count, type, peer, tag, in, in_count, in_type, from, in_tag, comm), (void)0,
            exchange(MESSAGE(TRACE_SEND), matched(status, comm)))
WITH_STATUS(Sendrecv_replace,
            (void *buffer, int count, MPI_Datatype type, int peer, int tag, int from, int in_tag,
             MPI_Comm comm),
            (buffer, count, type, peer, tag, from, in_tag, comm), (void)0,
            exchange(MESSAGE(TRACE_SEND), matched(status, comm)))

/* A probe's wait moves to the receive that follows it; a matching probe is that receive. */
TRACED(Probe, (int peer, int tag, MPI_Comm comm, MPI_Status *status), (peer, tag, comm, status),
       (void)0)
TRACED(Iprobe, (int peer, int tag, MPI_Comm comm, int *flag, MPI_Status *status),
       (peer, tag, comm, flag, status), *flag ? (void)0 : trace_polled_in_vain())
WITH_STATUS(Mprobe, (int peer, int tag, MPI_Comm comm, MPI_Message *message),
            (peer, tag, comm, message), (void)0, trace_blocking(matched(status, comm)))
WITH_STATUS(Improbe, (int peer, int tag, MPI_Comm comm, int *flag, MPI_Message *message),
            (peer, tag, comm, flag, message), (void)0,
            *flag ? trace_blocking(matched(status, comm)) : trace_polled_in_vain())
TRACED(Mrecv,
       (void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status),
       (buffer, count, type, message, status), (void)0)
TRACED(Imrecv,
       (void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Request *request),
       (buffer, count, type, message, request),
       trace_immediate((trace_message){.peer = MPI_PROC_NULL}, *request))

TRACED(Start, (MPI_Request *request), (request), trace_restart(*request))
TRACED(Startall, (int count, MPI_Request requests[]), (count, requests),
       restart_all(count, requests))
TRACED_AROUND(Request_free, (MPI_Request *request), (request), remember(1, request),
              handles.count ? trace_freed(handles.items[0]) : (void)0)
TRACED(Cancel, (MPI_Request *request), (request), trace_cancelled(*request))
TRACED(Request_get_status, (MPI_Request request, int *flag, MPI_Status *status),
       (request, flag, status), *flag ? (void)0 : trace_polled_in_vain())

WITH_STATUS(Wait, (MPI_Request *request), (request), remember(1, request),
            completed(1, NULL, status))
WITH_STATUS(Test, (MPI_Request *request, int *flag), (request, flag), remember(1, request),
            completed(*flag != 0, NULL, status))
WITH_STATUS(Waitany, (int count, MPI_Request requests[], int *index), (count, requests, index),
            remember(count, requests), completed(1, index, status))
WITH_STATUS(Testany, (int count, MPI_Request requests[], int *index, int *flag),
            (count, requests, index, flag), remember(count, requests),
            completed(*flag != 0, index, status))
WITH_STATUSES(Waitall, (int count, MPI_Request requests[]), (count, requests),
              completed(count, NULL, statuses))
WITH_STATUSES(Testall, (int count, MPI_Request requests[], int *flag), (count, requests, flag),
              completed(*flag ? count : 0, NULL, statuses))
WITH_STATUSES(Waitsome, (int count, MPI_Request requests[], int *ended, int indices[]),
              (count, requests, ended, indices), completed(*ended, indices, statuses))
WITH_STATUSES(Testsome, (int count, MPI_Request requests[], int *ended, int indices[]),
              (count, requests, ended, indices), completed(*ended, indices, statuses))
/* clang-format on */
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
