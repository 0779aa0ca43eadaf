/*
 * From the events of a rank's first thread to its steps. Time outside MPI is computation, and goes
 * to the innermost region. Time inside MPI is dropped, since the replay works it out.
 */
#include <stdlib.h>
#include <string.h>

#include "algo/otf2/archive.h"
#include "core/text/words.h"

#define SILENT_TRAFFIC                                                                             \
    "put get accumulate get_accumulate rput rget raccumulate rget_accumulate fetch_and_op "        \
    "compare_and_swap win_fence barrier bcast reduce allreduce scan exscan gather gatherv "        \
    "scatter "                                                                                     \
    "scatterv allgather allgatherv alltoall alltoallv alltoallw reduce_scatter "                   \
    "reduce_scatter_block"

enum {
    MOST_UNLEFT = 64 /* regions that one LEAVE may end besides its own */
};

typedef struct {
    archsim_otf2_region *region;
    uint64_t path; /* a hash of the names from the outermost on */
} frame;

typedef struct {
    const archsim_otf2_region *region;
    uint64_t ticks, parallel_ticks;
} share;

typedef struct {
    archsim_otf2_archive *archive;
    archsim_otf2_rank *rank;
    archsim_otf2_region outermost;
    ARCHSIM_ARRAY(frame) stack;
    ARCHSIM_ARRAY(share) shares; /* of the computation since the last call that did something */
    archsim_map requests;        /* to steps */
    size_t oldest_open;          /* no earlier step is still to be awaited */
    uint64_t now, epoch, epoch_start;
    bool timed, paused, finalized, forked;
    /* The MPI call that it is in. */
    size_t call_depth; /* of the stack with it; 0 outside MPI */
    uint64_t call_start, io_bytes;
    size_t first_step;
    bool has_events;
    archsim_status status;
} walker;

static OTF2_CallbackCode outcome(const walker *w)
{
    return w->status == ARCHSIM_OK ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

static void need(walker *w, bool stored)
{
    if (!stored)
        w->status = archsim_no_memory(w->archive->err);
}

static void push_step(walker *w, archsim_otf2_step step)
{
    if (++w->archive->step_count > ARCHSIM_OTF2_MOST_STEPS)
        w->status = archsim_fail_at(w->archive->err, ARCHSIM_ERR_LIMIT, w->archive->location,
                                    "more calls and computations than the limit of %d; trace fewer "
                                    "steps, or filter the regions",
                                    ARCHSIM_OTF2_MOST_STEPS);
    else
        need(w, archsim_array_push(&w->rank->steps, step));
}

static uint64_t moment(const walker *w)
{
    const uint64_t most_ticks = (1ULL << ARCHSIM_OTF2_TICK_BITS) - 1;
    uint64_t ticks = w->now - w->epoch_start;
    return w->epoch << ARCHSIM_OTF2_TICK_BITS | (ticks < most_ticks ? ticks : most_ticks);
}

/* Computation */

static share *share_of(walker *w, archsim_otf2_region *region)
{
    if (region->share >= w->shares.count || w->shares.items[region->share].region != region) {
        region->share = w->shares.count;
        need(w, archsim_array_push(&w->shares, (share){.region = region}));
    }
    return w->status == ARCHSIM_OK ? &w->shares.items[region->share] : NULL;
}

static walker *advance(void *data, uint64_t time)
{
    walker *w = data;
    uint64_t ticks = w->timed && time > w->now ? time - w->now : 0;
    w->now = w->timed ? w->now + ticks : time;
    w->epoch_start = w->timed ? w->epoch_start : time;
    w->timed = true;
    if (ticks == 0 || w->call_depth || w->paused || w->finalized)
        return w;
    share *own = share_of(w, w->stack.items[w->stack.count - 1].region);
    if (own) {
        own->ticks += ticks;
        own->parallel_ticks += w->forked ? ticks : 0;
    }
    return w;
}

static void add_computation(walker *w, uint64_t site, const char *caller, share part)
{
    archsim_otf2_archive *archive = w->archive;
    site = archsim_hash(site, part.region->hash);
    int64_t number = archsim_map_find(&archive->phase_numbers, site);
    if (number < 0) {
        number = (int64_t)archive->phases.count + 1;
        need(w, archsim_map_put(&archive->phase_numbers, site, number) &&
                    archsim_array_push(&archive->phases,
                                       (archsim_otf2_phase){site, caller, part.region->name}));
    }
    push_step(w, (archsim_otf2_step){.kind = ARCHSIM_OTF2_COMPUTE,
                                     .peer = (int32_t)number,
                                     .amount = part.ticks,
                                     .other = part.parallel_ticks});
}

/* The caller's own share comes last, and always, so that a call has one phase in every iteration.
 */
static void end_computation(walker *w)
{
    size_t depth = w->call_depth ? w->call_depth : w->stack.count;
    uint64_t site = w->stack.items[depth - 1].path;
    const archsim_otf2_region *caller = w->stack.items[depth - 1 - (w->call_depth > 0)].region;
    share own = {.region = caller};
    for (size_t i = 0; i < w->shares.count; i++) {
        if (w->shares.items[i].region == caller)
            own = w->shares.items[i];
        else
            add_computation(w, site, caller->name, w->shares.items[i]);
    }
    add_computation(w, site, caller->name, own);
    w->shares.count = 0;
}

/* Returns its index. */
static size_t add_step(walker *w, archsim_otf2_step step)
{
    if (!w->has_events || !w->call_depth)
        end_computation(w);
    w->has_events = true;
    push_step(w, step);
    return w->rank->steps.count - 1;
}

static void await(walker *w, size_t index, archsim_otf2_kind how)
{
    if (w->status != ARCHSIM_OK || w->rank->steps.items[index].awaited)
        return;
    archsim_otf2_step *step = &w->rank->steps.items[index];
    step->awaited = true;
    if (step->kind == ARCHSIM_OTF2_UNKNOWN_RECEIVE)
        step->other = moment(w);
    add_step(w, (archsim_otf2_step){.kind = (uint8_t)how, .amount = index});
}

/* Calls */

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *current_call(const walker *w)
{
    return w->call_depth ? w->stack.items[w->call_depth - 1].region->call : "";
}

/* EZTrace records most waits without what they wait for. */
static void await_oldest(walker *w, bool all)
{
    for (size_t end = w->rank->steps.count; w->oldest_open < end;) {
        const archsim_otf2_step *step = &w->rank->steps.items[w->oldest_open++];
        if (!step->immediate || step->awaited)
            continue;
        await(w, w->oldest_open - 1, ARCHSIM_OTF2_AWAIT);
        if (!all)
            return;
    }
}

static void end_silent_call(walker *w, archsim_otf2_region *region)
{
    const char *call = region->call;
    if (starts(call, "file_")) {
        add_step(w, (archsim_otf2_step){.kind = strstr(call, "write") ? ARCHSIM_OTF2_WRITE
                                                                      : ARCHSIM_OTF2_READ,
                                        .amount = w->io_bytes,
                                        .other = w->now - w->call_start});
    } else if (!w->archive->by_scorep && starts(call, "wait")) {
        await_oldest(w, strcmp(call, "wait") != 0 && strcmp(call, "waitany") != 0);
    } else if (!w->archive->by_scorep && starts(call, "sendrecv")) {
        w->status = archsim_bad_input(w->archive->err, w->archive->location,
                                      "the tracer left out the messages of %s; use archsim record "
                                      "or Score-P for this program",
                                      region->name);
    } else {
        region->omitted += strstr(call, "neighbor_all") ||
                           archsim_words_find(SILENT_TRAFFIC, call + (*call == 'i')) >= 0;
    }
}

static void end_call(walker *w)
{
    archsim_otf2_region *region = w->stack.items[w->call_depth - 1].region;
    if (strcmp(region->call, "init") == 0 || strcmp(region->call, "init_thread") == 0)
        w->shares.count = 0;
    else if (!w->has_events && !w->paused)
        end_silent_call(w, region);
    for (size_t i = w->first_step; starts(region->call, "sendrecv") && i < w->rank->steps.count;
         i++) {
        if (w->rank->steps.items[i].immediate)
            await(w, i, ARCHSIM_OTF2_AWAIT);
    }
    w->call_depth = 0;
}

#define EVENT                                                                                      \
    OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *data,                 \
        OTF2_AttributeList *attributes
#define WALKER ((void)location, (void)position, (void)attributes, advance(data, time))

static archsim_otf2_region *region_of(walker *w, OTF2_RegionRef id)
{
    int64_t number = archsim_map_find(&w->archive->region_numbers, id);
    return number < 0 ? NULL : &w->archive->regions.items[number];
}

static OTF2_CallbackCode on_enter(EVENT, OTF2_RegionRef id)
{
    walker *w = WALKER;
    archsim_otf2_region *region = region_of(w, id);
    if (!region)
        return outcome(w);
    uint64_t path = archsim_hash(w->stack.items[w->stack.count - 1].path, region->hash);
    need(w, archsim_array_push(&w->stack, (frame){region, path}));
    if (w->status != ARCHSIM_OK || !region->call || w->call_depth)
        return outcome(w);
    w->call_depth = w->stack.count;
    w->call_start = w->now;
    w->first_step = w->rank->steps.count;
    w->io_bytes = 0;
    w->has_events = false;
    if (strcmp(region->call, "finalize") == 0 && !w->finalized) {
        end_computation(w);
        w->finalized = true;
    }
    return outcome(w);
}

/* It also ends the regions inside that were never left. */
static OTF2_CallbackCode on_leave(EVENT, OTF2_RegionRef id)
{
    walker *w = WALKER;
    const archsim_otf2_region *region = region_of(w, id);
    for (size_t depth = w->stack.count - 1; depth > 0 && w->stack.count - depth <= MOST_UNLEFT;
         depth--) {
        if (w->stack.items[depth].region != region)
            continue;
        if (w->call_depth > depth)
            end_call(w);
        w->stack.count = depth;
        break;
    }
    return outcome(w);
}

/* Messages and collectives */

/* A step within a communicator. It is nothing if that or the peer is not known, as MPI_PROC_NULL.
 */
static archsim_otf2_step step_in(const walker *w, archsim_otf2_kind kind, OTF2_CommRef id,
                                 uint32_t peer)
{
    int64_t number = archsim_map_find(&w->archive->comm_numbers, id);
    const archsim_otf2_comm *comm = number < 0 ? NULL : &w->archive->comms.items[number];
    if (comm && comm->is_self && kind != ARCHSIM_OTF2_COLLECTIVE)
        return (archsim_otf2_step){.kind = (uint8_t)kind,
                                   .comm = ARCHSIM_OTF2_NO_COMM,
                                   .peer = (int32_t)(w->rank - w->archive->ranks)};
    uint32_t place = comm && comm->by_world_rank ? 0 : peer;
    while (comm && comm->by_world_rank && place < comm->size && comm->members[place] != peer)
        place++;
    if (kind == ARCHSIM_OTF2_COLLECTIVE && comm && place >= comm->size)
        place = 0; /* it has no root */
    if (w->call_depth && (!comm || (comm->size == 0 && !comm->is_self)))
        w->stack.items[w->call_depth - 1].region->omitted++; /* as on an inter-communicator */
    if (!comm || place >= comm->size)
        return (archsim_otf2_step){0};
    return (archsim_otf2_step){
        .kind = (uint8_t)kind, .comm = (int32_t)number, .peer = (int32_t)place};
}

static size_t add_message(walker *w, archsim_otf2_step step, uint32_t tag, uint64_t bytes,
                          bool immediate)
{
    step.tag = tag & INT32_MAX;
    step.amount = bytes;
    step.other = moment(w);
    step.immediate = immediate;
    return add_step(w, step);
}

static OTF2_CallbackCode remember(walker *w, uint64_t request, size_t index)
{
    if (w->status == ARCHSIM_OK)
        need(w, archsim_map_put(&w->requests, request, (int64_t)index));
    return outcome(w);
}

static OTF2_CallbackCode on_send(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                 uint64_t bytes)
{
    walker *w = WALKER;
    bool buffered = strcmp(current_call(w), "bsend") == 0;
    size_t index = add_message(w, step_in(w, ARCHSIM_OTF2_SEND, comm, peer), tag, bytes,
                               buffered || starts(current_call(w), "sendrecv"));
    if (buffered)
        await(w, index, ARCHSIM_OTF2_FORGET);
    return outcome(w);
}

static OTF2_CallbackCode on_receive(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                    uint64_t bytes)
{
    walker *w = WALKER;
    add_message(w, step_in(w, ARCHSIM_OTF2_RECEIVE, comm, peer), tag, bytes,
                starts(current_call(w), "sendrecv"));
    return outcome(w);
}

static OTF2_CallbackCode on_isend(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                  uint64_t bytes, uint64_t request)
{
    walker *w = WALKER;
    return remember(w, request,
                    add_message(w, step_in(w, ARCHSIM_OTF2_SEND, comm, peer), tag, bytes, true));
}

static OTF2_CallbackCode on_receive_request(EVENT, uint64_t request)
{
    walker *w = WALKER;
    archsim_otf2_step step = {ARCHSIM_OTF2_UNKNOWN_RECEIVE, .immediate = true, .other = UINT64_MAX};
    return remember(w, request, add_step(w, step));
}

static OTF2_CallbackCode on_collective_request(EVENT, uint64_t request)
{
    walker *w = WALKER;
    return remember(w, request, add_step(w, (archsim_otf2_step){.immediate = true}));
}

/* Await a request, which turns out to have been this step unless that is NULL. */
static OTF2_CallbackCode complete(walker *w, uint64_t request, const archsim_otf2_step *known)
{
    int64_t index = archsim_map_find(&w->requests, request);
    if (index < 0 && known) /* it began while measurement was off */
        add_step(w, *known);
    if (index < 0)
        return outcome(w);
    archsim_otf2_step *step = &w->rank->steps.items[index];
    bool awaited = step->awaited;
    if (known)
        *step = *known;
    step->immediate = true;
    step->awaited = awaited;
    await(w, (size_t)index,
          strcmp(current_call(w), "request_free") == 0 ? ARCHSIM_OTF2_FORGET : ARCHSIM_OTF2_AWAIT);
    return outcome(w);
}

static OTF2_CallbackCode on_sent(EVENT, uint64_t request)
{
    return complete(WALKER, request, NULL);
}

static OTF2_CallbackCode on_cancelled(EVENT, uint64_t request)
{
    return complete(WALKER, request, &(archsim_otf2_step){0});
}

static OTF2_CallbackCode on_received(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                     uint64_t bytes, uint64_t request)
{
    walker *w = WALKER;
    archsim_otf2_step step = step_in(w, ARCHSIM_OTF2_RECEIVE, comm, peer);
    step.tag = tag & INT32_MAX;
    step.amount = bytes;
    return complete(w, request, &step);
}

static archsim_otf2_step collective_step(const walker *w, OTF2_CollectiveOp operation,
                                         OTF2_CommRef comm, uint32_t root, uint64_t sent,
                                         uint64_t received)
{
    if (operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE)
        return (archsim_otf2_step){0};
    archsim_otf2_step step = step_in(w, ARCHSIM_OTF2_COLLECTIVE, comm, root);
    step.collective = operation;
    step.amount = sent;
    step.other = received;
    return step;
}

static OTF2_CallbackCode on_collective(EVENT, OTF2_CollectiveOp operation, OTF2_CommRef comm,
                                       uint32_t root, uint64_t sent, uint64_t received)
{
    walker *w = WALKER;
    if (operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE)
        return outcome(w);
    archsim_otf2_step step = collective_step(w, operation, comm, root, sent, received);
    add_step(w, step);
    if (step.kind != ARCHSIM_OTF2_NOTHING &&
        w->archive->comms.items[step.comm].size == (uint32_t)w->archive->rank_count &&
        (operation == OTF2_COLLECTIVE_OP_BARRIER || operation == OTF2_COLLECTIVE_OP_ALLREDUCE)) {
        w->epoch++;
        w->epoch_start = w->now;
    }
    return outcome(w);
}

static OTF2_CallbackCode on_collective_done(EVENT, OTF2_CollectiveOp operation, OTF2_CommRef comm,
                                            uint32_t root, uint64_t sent, uint64_t received,
                                            uint64_t request)
{
    walker *w = WALKER;
    archsim_otf2_step step = collective_step(w, operation, comm, root, sent, received);
    return complete(w, request, &step);
}

/* Other events */

/* MPI-IO's event holds those of the POSIX calls under it. */
static OTF2_CallbackCode on_io(EVENT, OTF2_IoHandleRef file, uint64_t bytes, uint64_t id)
{
    (void)file, (void)id;
    walker *w = WALKER;
    if (bytes > w->io_bytes && bytes != OTF2_UNDEFINED_UINT64)
        w->io_bytes = bytes;
    return outcome(w);
}

/* The tracer's writing of its own buffer is no part of the program. */
static OTF2_CallbackCode on_flush(EVENT, OTF2_TimeStamp end)
{
    walker *w = WALKER;
    w->now = end > w->now ? end : w->now;
    return outcome(w);
}

static OTF2_CallbackCode on_switch(EVENT, OTF2_MeasurementMode mode)
{
    walker *w = WALKER;
    w->archive->pauses +=
        w->paused && mode == OTF2_MEASUREMENT_ON && w->rank->steps.count > 0 && !w->finalized;
    w->paused = mode == OTF2_MEASUREMENT_OFF;
    return outcome(w);
}

static OTF2_CallbackCode on_fork(EVENT, OTF2_Paradigm model, uint32_t threads)
{
    (void)model, (void)threads;
    walker *w = WALKER;
    w->archive->forks = w->forked = true;
    return outcome(w);
}

static OTF2_CallbackCode on_join(EVENT, OTF2_Paradigm model)
{
    (void)model;
    walker *w = WALKER;
    w->forked = false;
    return outcome(w);
}

static void set_callbacks(OTF2_EvtReaderCallbacks *on)
{
    OTF2_EvtReaderCallbacks_SetEnterCallback(on, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(on, on_leave);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(on, on_send);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(on, on_receive);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(on, on_isend);
    OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(on, on_sent);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(on, on_receive_request);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(on, on_received);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(on, on_cancelled);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(on, on_collective);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(on, on_collective_request);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(on, on_collective_done);
    OTF2_EvtReaderCallbacks_SetIoOperationCompleteCallback(on, on_io);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(on, on_flush);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(on, on_switch);
    OTF2_EvtReaderCallbacks_SetThreadForkCallback(on, on_fork);
    OTF2_EvtReaderCallbacks_SetThreadJoinCallback(on, on_join);
}

/* A location's own definitions, which it need not have, map its ids and correct its clock. */
static archsim_status read_rank(walker *w, const OTF2_EvtReaderCallbacks *on)
{
    OTF2_Reader *reader = w->archive->reader;
    char what[40];
    snprintf(what, sizeof what, "events of rank %d", (int)(w->rank - w->archive->ranks));
    OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(reader, w->rank->location);
    OTF2_DefReader *own = events ? OTF2_Reader_GetDefReader(reader, w->rank->location) : NULL;
    OTF2_ErrorCode code = events ? OTF2_SUCCESS : OTF2_ERROR_FILE_CAN_NOT_OPEN;
    if (own) {
        code = OTF2_Reader_ReadAllLocalDefinitions(reader, own, &(uint64_t){0});
        OTF2_Reader_CloseDefReader(reader, own);
    }
    ARCHSIM_TRY(archsim_otf2_check(w->archive, code, what));
    need(w, archsim_array_push(&w->stack, (frame){.region = &w->outermost}));
    ARCHSIM_TRY(w->status);
    OTF2_EvtReader_SetCallbacks(events, on, w);
    code = OTF2_Reader_ReadAllLocalEvents(reader, events, &(uint64_t){0});
    OTF2_Reader_CloseEvtReader(reader, events);
    if (w->status == ARCHSIM_OK && !w->finalized)
        end_computation(w);
    ARCHSIM_TRY(w->status);
    return archsim_otf2_check(w->archive, code, what);
}

archsim_status archsim_otf2_read_events(archsim_otf2_archive *archive)
{
    for (int32_t rank = 0; rank < archive->rank_count; rank++)
        OTF2_Reader_SelectLocation(archive->reader, archive->ranks[rank].location);
    OTF2_Reader_OpenDefFiles(archive->reader);
    ARCHSIM_TRY(archsim_otf2_check(archive, OTF2_Reader_OpenEvtFiles(archive->reader), "events"));
    OTF2_EvtReaderCallbacks *on = OTF2_EvtReaderCallbacks_New();
    if (!on)
        return archsim_no_memory(archive->err);
    set_callbacks(on);
    archsim_status status = ARCHSIM_OK;
    for (int32_t rank = 0; rank < archive->rank_count && status == ARCHSIM_OK; rank++) {
        walker w = {.archive = archive, .rank = &archive->ranks[rank], .outermost.name = "main"};
        status = read_rank(&w, on);
        free(w.stack.items);
        free(w.shares.items);
        archsim_map_clear(&w.requests);
    }
    OTF2_EvtReaderCallbacks_Delete(on);
    return status;
}
