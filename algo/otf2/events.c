/* The OTF2 library's callbacks for the events of each rank's first thread. */
#include <stdlib.h>

#include "algo/otf2/walker.h"

static OTF2_CallbackCode outcome(const archsim_otf2_walker *w)
{
    return w->status == ARCHSIM_OK ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

#define EVENT                                                                                      \
    OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *data,                 \
        OTF2_AttributeList *attributes
#define WALKER ((void)location, (void)position, (void)attributes, archsim_otf2_advance(data, time))

static archsim_otf2_region *region_of(archsim_otf2_walker *w, OTF2_RegionRef id)
{
    int64_t number = archsim_map_find(&w->archive->region_numbers, id);
    return number < 0 ? NULL : &w->archive->regions.items[number];
}

static OTF2_CallbackCode on_enter(EVENT, OTF2_RegionRef id)
{
    archsim_otf2_walker *w = WALKER;
    archsim_otf2_region *region = region_of(w, id);
    if (region)
        archsim_otf2_enter(w, region);
    return outcome(w);
}

static OTF2_CallbackCode on_leave(EVENT, OTF2_RegionRef id)
{
    archsim_otf2_walker *w = WALKER;
    archsim_otf2_leave(w, region_of(w, id));
    return outcome(w);
}

/* Messages and collectives */

/* A step within a communicator. It is nothing if that or the peer is not known, as MPI_PROC_NULL.
 */
static archsim_otf2_step step_in(const archsim_otf2_walker *w, archsim_otf2_kind kind,
                                 OTF2_CommRef id, uint32_t peer)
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

static size_t add_message(archsim_otf2_walker *w, archsim_otf2_step step, uint32_t tag,
                          uint64_t bytes, bool immediate)
{
    step.tag = tag & INT32_MAX;
    step.amount = bytes;
    step.other = archsim_otf2_moment(w);
    step.immediate = immediate;
    step.synchronous = strstr(archsim_otf2_current_call(w), "ssend") != NULL;
    return archsim_otf2_add_step(w, step);
}

static OTF2_CallbackCode remember(archsim_otf2_walker *w, uint64_t request, size_t index)
{
    if (w->status == ARCHSIM_OK)
        archsim_otf2_need(w, archsim_map_put(&w->requests, request, (int64_t)index));
    return outcome(w);
}

static OTF2_CallbackCode on_send(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                 uint64_t bytes)
{
    archsim_otf2_walker *w = WALKER;
    bool buffered = strcmp(archsim_otf2_current_call(w), "bsend") == 0;
    size_t index =
        add_message(w, step_in(w, ARCHSIM_OTF2_SEND, comm, peer), tag, bytes,
                    buffered || archsim_otf2_call_starts(archsim_otf2_current_call(w), "sendrecv"));
    if (buffered)
        archsim_otf2_await(w, index, ARCHSIM_OTF2_FORGET);
    return outcome(w);
}

static OTF2_CallbackCode on_receive(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                    uint64_t bytes)
{
    archsim_otf2_walker *w = WALKER;
    add_message(w, step_in(w, ARCHSIM_OTF2_RECEIVE, comm, peer), tag, bytes,
                archsim_otf2_call_starts(archsim_otf2_current_call(w), "sendrecv"));
    return outcome(w);
}

static OTF2_CallbackCode on_isend(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                  uint64_t bytes, uint64_t request)
{
    archsim_otf2_walker *w = WALKER;
    return remember(w, request,
                    add_message(w, step_in(w, ARCHSIM_OTF2_SEND, comm, peer), tag, bytes, true));
}

static OTF2_CallbackCode on_receive_request(EVENT, uint64_t request)
{
    archsim_otf2_walker *w = WALKER;
    archsim_otf2_step step = {ARCHSIM_OTF2_UNKNOWN_RECEIVE, .immediate = true, .other = UINT64_MAX};
    return remember(w, request, archsim_otf2_add_step(w, step));
}

static OTF2_CallbackCode on_collective_request(EVENT, uint64_t request)
{
    archsim_otf2_walker *w = WALKER;
    return remember(w, request, archsim_otf2_add_step(w, (archsim_otf2_step){.immediate = true}));
}

/* Await a request, which turns out to have been this step unless that is NULL. */
static OTF2_CallbackCode complete(archsim_otf2_walker *w, uint64_t request,
                                  const archsim_otf2_step *known)
{
    int64_t index = archsim_map_find(&w->requests, request);
    if (index < 0 && known) /* it began while measurement was off */
        archsim_otf2_add_step(w, *known);
    if (index < 0)
        return outcome(w);
    archsim_otf2_step *step = &w->rank->steps.items[index];
    bool awaited = step->awaited;
    if (known)
        *step = *known;
    step->immediate = true;
    step->awaited = awaited;
    archsim_otf2_await(w, (size_t)index,
                       strcmp(archsim_otf2_current_call(w), "request_free") == 0
                           ? ARCHSIM_OTF2_FORGET
                           : ARCHSIM_OTF2_AWAIT);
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
    archsim_otf2_walker *w = WALKER;
    archsim_otf2_step step = step_in(w, ARCHSIM_OTF2_RECEIVE, comm, peer);
    step.tag = tag & INT32_MAX;
    step.amount = bytes;
    return complete(w, request, &step);
}

static archsim_otf2_step collective_step(const archsim_otf2_walker *w, OTF2_CollectiveOp operation,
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
    archsim_otf2_walker *w = WALKER;
    if (operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE)
        return outcome(w);
    archsim_otf2_step step = collective_step(w, operation, comm, root, sent, received);
    step.ends_epoch =
        step.kind != ARCHSIM_OTF2_NOTHING &&
        w->archive->comms.items[step.comm].size == (uint32_t)w->archive->rank_count &&
        (operation == OTF2_COLLECTIVE_OP_BARRIER || operation == OTF2_COLLECTIVE_OP_ALLREDUCE);
    archsim_otf2_add_step(w, step);
    if (step.ends_epoch) {
        w->epoch++;
        w->epoch_start = w->now;
    }
    return outcome(w);
}

static OTF2_CallbackCode on_collective_done(EVENT, OTF2_CollectiveOp operation, OTF2_CommRef comm,
                                            uint32_t root, uint64_t sent, uint64_t received,
                                            uint64_t request)
{
    archsim_otf2_walker *w = WALKER;
    archsim_otf2_step step = collective_step(w, operation, comm, root, sent, received);
    return complete(w, request, &step);
}

/* Other events */

/* MPI-IO's event holds those of the POSIX calls under it. */
static OTF2_CallbackCode on_io(EVENT, OTF2_IoHandleRef file, uint64_t bytes, uint64_t id)
{
    (void)file, (void)id;
    archsim_otf2_walker *w = WALKER;
    if (bytes > w->io_bytes && bytes != OTF2_UNDEFINED_UINT64)
        w->io_bytes = bytes;
    return outcome(w);
}

/* The tracer's writing of its own buffer is no part of the program. */
static OTF2_CallbackCode on_flush(EVENT, OTF2_TimeStamp end)
{
    archsim_otf2_walker *w = WALKER;
    w->now = end > w->now ? end : w->now;
    return outcome(w);
}

static OTF2_CallbackCode on_switch(EVENT, OTF2_MeasurementMode mode)
{
    archsim_otf2_walker *w = WALKER;
    w->archive->pauses +=
        w->paused && mode == OTF2_MEASUREMENT_ON && w->rank->steps.count > 0 && !w->finalized;
    w->paused = mode == OTF2_MEASUREMENT_OFF;
    return outcome(w);
}

static OTF2_CallbackCode on_fork(EVENT, OTF2_Paradigm model, uint32_t threads)
{
    (void)model, (void)threads;
    archsim_otf2_walker *w = WALKER;
    w->archive->forks = w->forked = true;
    return outcome(w);
}

static OTF2_CallbackCode on_join(EVENT, OTF2_Paradigm model)
{
    (void)model;
    archsim_otf2_walker *w = WALKER;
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
static archsim_status read_rank(archsim_otf2_walker *w, const OTF2_EvtReaderCallbacks *on)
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
    archsim_otf2_need(w,
                      archsim_array_push(&w->stack, (archsim_otf2_frame){.region = &w->outermost}));
    ARCHSIM_TRY(w->status);
    OTF2_EvtReader_SetCallbacks(events, on, w);
    code = OTF2_Reader_ReadAllLocalEvents(reader, events, &(uint64_t){0});
    OTF2_Reader_CloseEvtReader(reader, events);
    if (w->status == ARCHSIM_OK && !w->finalized)
        archsim_otf2_end_computation(w);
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
        archsim_otf2_walker w = {
            .archive = archive, .rank = &archive->ranks[rank], .outermost.name = "main"};
        status = read_rank(&w, on);
        free(w.stack.items);
        free(w.shares.items);
        archsim_map_clear(&w.requests);
    }
    OTF2_EvtReaderCallbacks_Delete(on);
    return status;
}
