/* The source that replays a trace: each rank issues its actions until one blocks it. */
#include <stdlib.h>

#include "algo/trace/packing.h"
#include "core/base/free_list.h"
#include "core/base/map.h"
#include "core/base/ring.h"

typedef struct {
    archsim_waiter waiter;
    struct replay *replay;
    int32_t number;
    int32_t awaited;       /* operations that must end before it goes on */
    archsim_ring *handles; /* that no wait has named yet, oldest first */
    archsim_cursor cursor, spared;
    archsim_action action;
    int line;
    const archsim_trace_phase *phase;
    double reduction_flops; /* to follow the collective that it is in */
    double threaded_flops;  /* to follow the serial part of the computation that it is in */
    double *pair_bytes;
    bool has_tested; /* or done anything else that ends a handle without naming it */
    bool awaits_any;
    bool overlaps;   /* its next collective does not block */
    int64_t started; /* non-blocking actions so far */
    /* The group that it uses. */
    archsim_comm *comm;
    const int32_t *peers; /* NULL for all ranks */
    int32_t member, context;
} process;

/* An isend, an irecv, or a collective that overlaps. */
typedef struct {
    archsim_ring ring;
    archsim_waiter waiter;
    process *owner;
    int32_t from, to;
    int32_t tag;
    int64_t number;
    double *pair_bytes;
    bool ended, awaited, forgotten;
    bool spared; /* by waitall, since a wait names it later */
} handle;

typedef struct replay {
    archsim_engine *engine;
    archsim_run_context *run;
    const archsim_trace *trace;
    archsim_comm *world;
    archsim_comm **comms; /* for each of the trace's groups */
    archsim_free_list free_handles, free_sizes;
    process processes[];
} replay;

static archsim_status advance(process *p);

static archsim_status operation_done(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)engine, (void)token;
    process *p = ARCHSIM_HOLDER(waiter, process, waiter);
    return --p->awaited == 0 ? advance(p) : ARCHSIM_OK;
}

static archsim_status handle_done(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    handle *h = ARCHSIM_HOLDER(waiter, handle, waiter);
    h->ended = true;
    process *p = h->owner;
    if (h->pair_bytes)
        archsim_free_list_give(&p->replay->free_sizes, h->pair_bytes);
    if (!h->awaited && !p->awaits_any)
        return ARCHSIM_OK;
    if (!h->awaited) {
        archsim_ring_remove(&p->handles, &h->ring);
        p->awaits_any = false;
    }
    bool forgotten = h->forgotten;
    archsim_free_list_give(&p->replay->free_handles, h);
    return forgotten ? ARCHSIM_OK : operation_done(engine, &p->waiter, token);
}

static int32_t whole(const process *p, archsim_field field)
{
    return archsim_figure_whole(p->action.fields[field]);
}

static double real(const process *p, archsim_field field)
{
    return archsim_figure_real(p->action.fields[field]);
}

static double in_bytes(const process *p, archsim_trace_figure size)
{
    return archsim_figure_real(size) * archsim_trace_type_bytes[whole(p, ARCHSIM_FIELD_TYPE)];
}

static archsim_type type_of(const process *p)
{
    static const archsim_type named[ARCHSIM_TRACE_TYPES] = {
        ARCHSIM_DOUBLE, ARCHSIM_INT, ARCHSIM_CHAR, ARCHSIM_SHORT, ARCHSIM_LONG, ARCHSIM_FLOAT};
    return named[whole(p, ARCHSIM_FIELD_TYPE)];
}

static archsim_request request_of(process *p)
{
    const archsim_trace *trace = p->replay->trace;
    return (archsim_request){.waiter = &p->waiter,
                             .lane = p->number,
                             .operation =
                                 p->phase->operations[p->action.kind - archsim_action_kinds],
                             .file = trace->ranks[p->number].file,
                             .line = p->replay->trace->is_binary ? 0 : p->line};
}

static archsim_status compute(process *p, int32_t operation, double flops, bool serial)
{
    const archsim_trace *trace = p->replay->trace;
    archsim_request request = request_of(p);
    request.operation = operation;
    archsim_work work = {.op = "flop",
                         .type = ARCHSIM_DOUBLE,
                         .count = flops,
                         .working_set = -1,
                         .serial = serial,
                         .alone = true};
    if (trace->core_flops > 0) {
        work.op = NULL;
        work.count = 0;
        work.time_s = flops / trace->core_flops;
        work.bytes = p->phase->memory_bytes_s * work.time_s;
        work.working_set = trace->ranks[p->number].memory_bytes;
    }
    p->awaited++;
    return archsim_issue_compute(p->replay->engine, &request, &work);
}

static archsim_status start_phase(process *p)
{
    const archsim_trace *trace = p->replay->trace;
    p->phase = &trace->phases.items[whole(p, ARCHSIM_FIELD_TAG)];
    double flops = real(p, ARCHSIM_FIELD_AMOUNT);
    if (trace->threads > 1) {
        double all = flops + real(p, ARCHSIM_FIELD_SIZE);
        flops = archsim_serial_flops(trace, &p->action);
        p->threaded_flops = all - flops;
    }
    return compute(p, request_of(p).operation, flops, trace->threads > 1);
}

static inline handle *open_handle(process *p, int32_t from, int32_t to, int32_t tag)
{
    handle *h = archsim_free_list_take(&p->replay->free_handles, &p->replay->run->arena, sizeof *h);
    if (!h)
        return NULL;
    *h = (handle){.waiter.done = handle_done,
                  .owner = p,
                  .from = from,
                  .to = to,
                  .tag = tag,
                  .number = p->started++};
    archsim_ring_append(&p->handles, &h->ring);
    return h;
}

static inline archsim_status communicate(process *p, bool sends)
{
    replay *r = p->replay;
    archsim_envelope envelope = {whole(p, sends ? ARCHSIM_FIELD_TO : ARCHSIM_FIELD_FROM),
                                 p->context, whole(p, ARCHSIM_FIELD_TAG)};
    if (envelope.peer == ARCHSIM_UNSURE_RANK) {
        bool is_null = r->trace->ranks[p->number].surplus > 0;
        envelope.peer = is_null ? ARCHSIM_NO_RANK : ARCHSIM_ANY;
        p->has_tested |= is_null;
    }
    if (envelope.peer == ARCHSIM_NO_RANK) {
        p->started += p->action.kind->immediate;
        return ARCHSIM_OK;
    }
    archsim_request request = request_of(p);
    request.synchronous = p->action.kind->synchronous;
    if (p->action.kind->immediate) {
        handle *h = open_handle(p, sends ? p->member : envelope.peer,
                                sends ? envelope.peer : p->member, (int32_t)envelope.tag);
        if (!h)
            return archsim_no_memory(r->run->err);
        request.waiter = &h->waiter;
        if (p->action.kind->buffered) {
            archsim_ring_remove(&p->handles, &h->ring);
            h->awaited = h->forgotten = true;
        }
    } else {
        p->awaited++;
    }
    if (p->peers && envelope.peer != ARCHSIM_ANY)
        envelope.peer = p->peers[envelope.peer];
    if (!sends)
        return archsim_issue_receive(r->engine, &request, envelope);
    return archsim_issue_send(r->engine, &request, envelope, type_of(p),
                              in_bytes(p, p->action.fields[ARCHSIM_FIELD_SIZE]));
}

static void await(process *p, handle *h)
{
    archsim_ring_remove(&p->handles, &h->ring);
    h->awaited = true;
    if (h->ended)
        archsim_free_list_give(&p->replay->free_handles, h);
    else
        p->awaited += !h->forgotten;
}

static archsim_status await_numbered(process *p, bool forgets)
{
    double number = real(p, ARCHSIM_FIELD_AMOUNT);
    /* From both ends, since programs wait for the oldest first or for the newest. */
    archsim_ring *oldest = p->handles, *newest = oldest ? oldest->previous : NULL;
    for (; oldest; oldest = archsim_ring_next(p->handles, oldest), newest = newest->previous) {
        handle *h = ARCHSIM_HOLDER(oldest, handle, ring);
        h = (double)h->number == number ? h : ARCHSIM_HOLDER(newest, handle, ring);
        if ((double)h->number == number) {
            h->forgotten = forgets;
            await(p, h);
            return ARCHSIM_OK;
        }
    }
    archsim_request request = request_of(p);
    return archsim_bad_input(p->replay->run->err, ((archsim_location){request.file, request.line}),
                             "rank %d has no open action number %.15g; its isends, irecvs and "
                             "overlaps count from 0, and each is awaited once",
                             p->number, number);
}

static void use_group(process *p, size_t number, int32_t member)
{
    const replay *r = p->replay;
    p->comm = number ? r->comms[number - 1] : r->world;
    p->peers = number ? r->trace->groups.items[number - 1].ranks : NULL;
    p->context = number ? archsim_comm_context(p->comm) : 0;
    p->member = member;
}

/* The oldest handle that the action names, else the oldest whose wildcards allow it. */
static handle *named_handle(const process *p, const archsim_trace_figure *fields,
                            bool may_be_spared)
{
    if (p->replay->trace->untagged)
        return p->handles ? ARCHSIM_HOLDER(p->handles->previous, handle, ring) : NULL;
    int32_t from = archsim_figure_whole(fields[ARCHSIM_FIELD_FROM]);
    int32_t to = archsim_figure_whole(fields[ARCHSIM_FIELD_TO]);
    int32_t tag = archsim_figure_whole(fields[ARCHSIM_FIELD_TAG]);
    handle *allowed = NULL;
    for (archsim_ring *ring = p->handles; ring; ring = archsim_ring_next(p->handles, ring)) {
        handle *h = ARCHSIM_HOLDER(ring, handle, ring);
        if (h->spared && !may_be_spared)
            continue;
        if (tag == ARCHSIM_COLLECTIVE_TAG ? h->to == ARCHSIM_NO_RANK
                                          : h->to == to && h->from == from && h->tag == tag)
            return h;
        if (!allowed && h->to == to && (h->from == from || h->from == ARCHSIM_ANY) &&
            (h->tag == tag || h->tag == ARCHSIM_ANY))
            allowed = h;
    }
    return allowed;
}

static archsim_status wait_or_test(process *p, bool waits)
{
    handle *h = named_handle(p, p->action.fields, true);
    p->has_tested |= !waits;
    if (h && (waits || (h->ended && !p->replay->trace->untagged)))
        await(p, h);
    /* A test may succeed sooner here than when it was traced, which leaves nothing to wait for. */
    if (h || p->has_tested || whole(p, ARCHSIM_FIELD_FROM) == ARCHSIM_NO_RANK ||
        whole(p, ARCHSIM_FIELD_TO) == ARCHSIM_NO_RANK)
        return ARCHSIM_OK;
    archsim_request request = request_of(p);
    return archsim_bad_input(p->replay->run->err, ((archsim_location){request.file, request.line}),
                             "rank %d has no isend or irecv to wait for here; write: RANK wait "
                             "src dst tag, after one with that sender, receiver and tag",
                             p->number);
}

static archsim_status spare_handles(process *p)
{
    for (archsim_cursor *spared = &p->spared;;) {
        if (spared->at == spared->end)
            ARCHSIM_TRY(archsim_cursor_fill(spared, p->replay->run->err));
        uint64_t line = 0;
        const unsigned char *at =
            spared->at == spared->end ? NULL : archsim_unpack(spared->at, &line);
        if (!at || line != (uint64_t)p->line)
            return ARCHSIM_OK;
        archsim_trace_figure fields[ARCHSIM_FIELDS];
        for (int field = ARCHSIM_FIELD_TO; field <= ARCHSIM_FIELD_TAG; field++)
            at = archsim_unpack(at, &fields[field]);
        spared->at = at;
        handle *h = named_handle(p, fields, false);
        if (h)
            h->spared = true;
    }
}

static archsim_status wait_for_all(process *p)
{
    if (p->spared.stream->tail)
        ARCHSIM_TRY(spare_handles(p));
    p->has_tested = true;
    for (archsim_ring *ring = p->handles, *next; ring; ring = next) {
        next = archsim_ring_next(p->handles, ring);
        handle *h = ARCHSIM_HOLDER(ring, handle, ring);
        if (!h->spared)
            await(p, h);
    }
    return ARCHSIM_OK;
}

static void wait_for_any(process *p)
{
    p->has_tested = true;
    for (archsim_ring *ring = p->handles; ring; ring = archsim_ring_next(p->handles, ring)) {
        handle *h = ARCHSIM_HOLDER(ring, handle, ring);
        if (h->ended) {
            await(p, h);
            return;
        }
    }
    p->awaits_any = p->handles != NULL;
    p->awaited += p->awaits_any;
}

static archsim_status bytes_for_peer(void *context, int32_t peer, double *bytes)
{
    *bytes = ((const double *)context)[peer];
    return ARCHSIM_OK;
}

static archsim_status read_pair_sizes(process *p, size_t count, archsim_pair_sizes *pairs)
{
    archsim_run_context *run = p->replay->run;
    if (!p->pair_bytes)
        p->pair_bytes =
            archsim_free_list_take(&p->replay->free_sizes, &run->arena,
                                   (size_t)p->replay->trace->rank_count * sizeof *p->pair_bytes);
    if (!p->pair_bytes)
        return archsim_no_memory(run->err);
    for (size_t i = 0; i < count; i++) {
        archsim_trace_figure size;
        if (p->cursor.at == p->cursor.end)
            ARCHSIM_TRY(archsim_cursor_fill(&p->cursor, run->err));
        p->cursor.at = archsim_unpack(p->cursor.at, &size);
        p->pair_bytes[i] = in_bytes(p, size);
    }
    *pairs = (archsim_pair_sizes){
        .bytes = bytes_for_peer,
        .context = p->pair_bytes,
        .sender_key = archsim_hash_bytes(0, p->pair_bytes, count * sizeof *p->pair_bytes)};
    return ARCHSIM_OK;
}

static archsim_status enter_collective(process *p, const archsim_action_kind *kind)
{
    archsim_collective collective = {.comm = p->comm,
                                     .member = p->member,
                                     .root = whole(p, ARCHSIM_FIELD_TO),
                                     .kind = kind->collective,
                                     .type = type_of(p),
                                     .bytes = in_bytes(p, p->action.fields[ARCHSIM_FIELD_SIZE]),
                                     .uneven = kind->uneven};
    if (!kind->uneven)
        ARCHSIM_TRY(archsim_trace_method(p->replay->run, kind->collective, &collective.method));
    if (whole(p, ARCHSIM_FIELD_COUNTS) > 0)
        ARCHSIM_TRY(read_pair_sizes(p, (size_t)whole(p, ARCHSIM_FIELD_COUNTS), &collective.pairs));
    archsim_request request = request_of(p);
    p->reduction_flops = p->overlaps ? 0 : real(p, ARCHSIM_FIELD_AMOUNT);
    p->awaited += !p->overlaps;
    if (p->overlaps) {
        handle *h = open_handle(p, ARCHSIM_NO_RANK, ARCHSIM_NO_RANK, 0);
        if (!h)
            return archsim_no_memory(p->replay->run->err);
        request.waiter = &h->waiter;
        h->pair_bytes = p->pair_bytes; /* they must outlast the rank's next collective */
        p->pair_bytes = NULL;
        p->overlaps = false;
    }
    return archsim_issue_collective(p->replay->engine, &request, &collective);
}

static archsim_status sleep_for(process *p, double delay_s)
{
    archsim_request request = request_of(p);
    p->awaited++;
    return archsim_issue_sleep(p->replay->engine, &request, delay_s);
}

/* Without bytes to move, or a file system to move them, it takes the time that it took. */
static archsim_status use_storage(process *p, bool writes)
{
    archsim_io io = {.bytes = in_bytes(p, p->action.fields[ARCHSIM_FIELD_SIZE]), .writes = writes};
    if (io.bytes == 0 || !archsim_hardware_storage(p->replay->run->hardware))
        return sleep_for(p, 1e-9 * real(p, ARCHSIM_FIELD_AMOUNT));
    archsim_request request = request_of(p);
    p->awaited++;
    return archsim_issue_io(p->replay->engine, &request, io);
}

static archsim_status perform(process *p)
{
    const archsim_action_kind *kind = p->action.kind;
    switch (kind->verb) {
    case ARCHSIM_VERB_COMPUTE:
        return start_phase(p);
    case ARCHSIM_VERB_READ:
    case ARCHSIM_VERB_WRITE:
        return use_storage(p, kind->verb == ARCHSIM_VERB_WRITE);
    case ARCHSIM_VERB_SLEEP:
        return sleep_for(p, real(p, ARCHSIM_FIELD_AMOUNT));
    case ARCHSIM_VERB_SEND_RECEIVE:
        ARCHSIM_TRY(communicate(p, false));
        return communicate(p, true);
    case ARCHSIM_VERB_SEND:
    case ARCHSIM_VERB_RECEIVE:
        return communicate(p, kind->verb == ARCHSIM_VERB_SEND);
    case ARCHSIM_VERB_WAIT:
    case ARCHSIM_VERB_TEST:
        return wait_or_test(p, kind->verb == ARCHSIM_VERB_WAIT);
    case ARCHSIM_VERB_WAIT_ANY:
        wait_for_any(p);
        return ARCHSIM_OK;
    case ARCHSIM_VERB_WAIT_ALL:
        return wait_for_all(p);
    case ARCHSIM_VERB_AWAIT:
    case ARCHSIM_VERB_FORGET:
        return await_numbered(p, kind->verb == ARCHSIM_VERB_FORGET);
    case ARCHSIM_VERB_OVERLAP:
        p->overlaps = true;
        return ARCHSIM_OK;
    case ARCHSIM_VERB_WITHIN:
        use_group(p, (size_t)whole(p, ARCHSIM_FIELD_TAG), whole(p, ARCHSIM_FIELD_TO));
        return ARCHSIM_OK;
    default:
        return enter_collective(p, kind);
    }
}

static archsim_status advance(process *p)
{
    double flops = p->reduction_flops;
    p->reduction_flops = 0;
    if (flops > 0)
        return compute(p, p->replay->trace->reduction, flops, false);
    flops = p->threaded_flops;
    p->threaded_flops = 0;
    if (flops > 0)
        return compute(p, request_of(p).operation, flops, false);
    while (p->awaited == 0) {
        if (p->cursor.at == p->cursor.end)
            ARCHSIM_TRY(archsim_cursor_fill(&p->cursor, p->replay->run->err));
        if (p->cursor.at == p->cursor.end)
            break;
        archsim_action_unpack(&p->cursor, &p->action, &p->line);
        ARCHSIM_TRY(perform(p));
    }
    return ARCHSIM_OK;
}

static archsim_status prepare(archsim_engine *engine, archsim_run_context *run, void **state)
{
    const archsim_trace *trace = run->algorithm->source_data;
    replay *r = archsim_arena_alloc(&run->arena, 1,
                                    sizeof *r + (size_t)trace->rank_count * sizeof(process));
    if (!r)
        return archsim_no_memory(run->err);
    *r =
        (replay){engine, run, trace, .world = archsim_comm_create(engine, NULL, trace->rank_count)};
    for (int32_t rank = 0; rank < trace->rank_count; rank++)
        r->processes[rank] =
            (process){.waiter.done = operation_done,
                      .replay = r,
                      .number = rank,
                      .phase = trace->phases.items,
                      .comm = r->world,
                      .member = rank,
                      .cursor = {.spool = &trace->spool, .stream = &trace->ranks[rank].stream},
                      .spared = {.spool = &trace->spool, .stream = &trace->ranks[rank].spared}};
    *state = r;
    r->comms = archsim_arena_alloc(&run->arena, trace->groups.count, sizeof *r->comms);
    bool made = r->world && r->comms;
    for (size_t i = 0; made && i < trace->groups.count; i++) {
        const archsim_trace_group *group = &trace->groups.items[i];
        made = (r->comms[i] = archsim_comm_create(engine, group->ranks, group->size));
    }
    return made ? ARCHSIM_OK : archsim_no_memory(run->err);
}

static archsim_status start(archsim_engine *engine, void *state)
{
    (void)engine;
    replay *r = state;
    for (int32_t rank = 0; rank < r->trace->rank_count; rank++)
        ARCHSIM_TRY(advance(&r->processes[rank]));
    return ARCHSIM_OK;
}

/* By the blocks that some of the ranks have left behind, since it is asked often. */
static double progress(const void *state)
{
    const replay *r = state;
    int64_t done = 0, all = 0;
    for (int32_t rank = 0; rank < r->trace->rank_count; rank += 1 + r->trace->rank_count / 64) {
        const archsim_cursor *cursor = &r->processes[rank].cursor;
        done += cursor->blocks_read - (cursor->blocks_read > 0);
        all += cursor->stream->full_blocks + 1;
    }
    return (double)done / (double)all;
}

static void finish(void *state)
{
    replay *r = state;
    for (int32_t rank = 0; rank < r->trace->rank_count; rank++) {
        free(r->processes[rank].cursor.buffer);
        free(r->processes[rank].spared.buffer);
    }
}

const archsim_source_kind archsim_trace_source = {.prepare = prepare,
                                                  .start = start,
                                                  .progress = progress,
                                                  .finish = finish,
                                                  .stays_on_lane = true};
