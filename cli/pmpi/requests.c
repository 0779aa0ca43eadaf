#include "cli/pmpi/requests.h"

#include <string.h>

#include "core/base/array.h"
#include "core/base/map.h"

enum {
    NONE = -1,
    NOBODY = -666, /* the trace's MPI_PROC_NULL */
    ANY = -1
};

typedef struct {
    trace_message message;
    bool persistent;
    int64_t number;          /* among the rank's non-blocking actions; NONE while it is inactive */
    int64_t peer_at, tag_at; /* of a receive, in the file; else 0 */
    int64_t next;
} operation;

/* Open MPI gives all sends that end at once the same handle, so each handle has a queue. */
typedef struct {
    int64_t first, last;
    MPI_Request request;
} queue;

static ARCHSIM_ARRAY(operation) operations;
static ARCHSIM_ARRAY(queue) queues;
static archsim_map queue_of_handle;
static int64_t first_free = NONE, started;

static uint64_t key_of(MPI_Request request)
{
    return (uintptr_t)request;
}

static queue *queue_for(MPI_Request request)
{
    int64_t index = archsim_map_find(&queue_of_handle, key_of(request));
    return index < 0 ? NULL : &queues.items[index];
}

static operation *oldest(MPI_Request request)
{
    const queue *waiting = queue_for(request);
    return waiting && waiting->first != NONE ? &operations.items[waiting->first] : NULL;
}

static bool make_room(MPI_Request request)
{
    if (first_free == NONE) {
        if (!archsim_array_push(&operations, (operation){.next = NONE}))
            return false;
        first_free = (int64_t)operations.count - 1;
    }
    return queue_for(request) ||
           (archsim_array_push(&queues, (queue){NONE, NONE, request}) &&
            archsim_map_put(&queue_of_handle, key_of(request), (int64_t)queues.count - 1));
}

static void keep(operation kept, MPI_Request request)
{
    if (!make_room(request)) {
        trace_abandon("out of memory");
        return;
    }
    queue *waiting = queue_for(request);
    int64_t index = first_free;
    first_free = operations.items[index].next;
    kept.next = NONE;
    operations.items[index] = kept;
    *(waiting->first == NONE ? &waiting->first : &operations.items[waiting->last].next) = index;
    waiting->last = index;
}

static void drop_oldest(MPI_Request request)
{
    queue *waiting = queue_for(request);
    int64_t index = waiting->first;
    waiting->first = operations.items[index].next;
    operations.items[index].next = first_free;
    first_free = index;
}

static void refer(const char *action, int64_t number)
{
    if (number == NONE || trace_is_paused())
        return;
    trace_action(action);
    trace_number(number);
}

static bool takes_place(trace_message message)
{
    return message.peer != MPI_PROC_NULL && trace_use(message.group);
}

static void write_message(const char *action, trace_message message)
{
    trace_action(action);
    trace_number(message.peer);
    trace_number(message.tag);
    trace_number(message.bytes);
}

/* Whom a receive hears from, if anyone, is known only when it ends. */
static operation begin(trace_message message)
{
    operation begun = {.message = message, .number = NONE};
    if (!takes_place(message))
        return begun;
    begun.number = started++;
    if (message.kind == TRACE_RECEIVE) {
        trace_action("irecv");
        begun.peer_at = trace_provisional(message.peer == MPI_ANY_SOURCE ? ANY : message.peer);
        begun.tag_at = trace_provisional(message.tag == MPI_ANY_TAG ? ANY : message.tag);
        trace_number(message.bytes);
        return begun;
    }
    write_message("isend", message);
    if (message.kind == TRACE_BUFFERED_SEND) {
        refer("forget", begun.number);
        begun.number = NONE;
    }
    return begun;
}

void trace_blocking(trace_message message)
{
    if (message.kind == TRACE_BUFFERED_SEND)
        begin(message);
    else if (takes_place(message))
        write_message(message.kind == TRACE_SEND ? "send" : "recv", message);
}

void trace_immediate(trace_message message, MPI_Request request)
{
    keep(begin(message), request);
}

void trace_started(MPI_Request request)
{
    keep((operation){.number = started++}, request);
}

int64_t trace_started_so_far(void)
{
    return started;
}

void trace_begin(trace_message message)
{
    begin(message);
}

void trace_await_from(int64_t first)
{
    for (int64_t number = first; number < started; number++)
        refer("await", number);
}

void trace_persistent(trace_message message, MPI_Request request)
{
    keep((operation){.message = message, .persistent = true, .number = NONE}, request);
}

void trace_restart(MPI_Request request)
{
    operation *kept = oldest(request);
    if (!kept || kept->message.group == TRACE_NO_GROUP) {
        trace_unmodelled();
        return;
    }
    *kept = begin(kept->message);
    kept->persistent = true;
    kept->next = NONE;
}

/* A replay must match the messages as the run did, since what followed depended on that. */
static void settle_receive(operation *receive, const MPI_Status *status)
{
    int cancelled = 0;
    PMPI_Test_cancelled(status, &cancelled);
    if (cancelled) {
        trace_amend(receive->peer_at, NOBODY);
        receive->number = NONE;
        return;
    }
    if (receive->message.peer == MPI_ANY_SOURCE)
        trace_amend(receive->peer_at, status->MPI_SOURCE);
    if (receive->message.tag == MPI_ANY_TAG)
        trace_amend(receive->tag_at, status->MPI_TAG);
}

void trace_completed(MPI_Request request, const MPI_Status *status)
{
    operation *kept = oldest(request);
    if (!kept)
        return;
    if (kept->peer_at && kept->number != NONE)
        settle_receive(kept, status);
    refer("await", kept->number);
    kept->number = NONE;
    if (!kept->persistent)
        drop_oldest(request);
}

/* The program may free the request next, or forget it, and then no status would tell. */
void trace_cancelled(MPI_Request request)
{
    operation *kept = oldest(request);
    if (!kept || !kept->peer_at || kept->number == NONE)
        return;
    MPI_Status status;
    int ended = 0;
    PMPI_Request_get_status(request, &ended, &status);
    if (ended)
        settle_receive(kept, &status);
}

void trace_drop_unmatched(void)
{
    for (size_t i = 0; i < queues.count; i++) {
        const operation *kept = oldest(queues.items[i].request);
        int ended = 1;
        if (kept && kept->peer_at && kept->number != NONE)
            PMPI_Request_get_status(queues.items[i].request, &ended, MPI_STATUS_IGNORE);
        if (!ended)
            trace_amend(kept->peer_at, NOBODY);
    }
}

void trace_restart_numbering(void)
{
    started = 0;
    for (size_t i = 0; i < operations.count; i++)
        operations.items[i].number = NONE;
}

void trace_freed(MPI_Request request)
{
    const operation *kept = oldest(request);
    if (!kept)
        return;
    refer("forget", kept->number);
    drop_oldest(request);
}
