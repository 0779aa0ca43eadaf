#include "algo/learn/walk.h"

#include <stdlib.h>

#include "algo/trace/packing.h"

/* For a trace that was not timed. */
static const double assumed_core_flops = 1e9;

typedef struct {
    int64_t number;
    archsim_trace_event event;
} request;

typedef struct {
    const archsim_trace *trace;
    archsim_cursor cursor;
    archsim_action action;
    const archsim_trace_phase *phase;
    int32_t group;
    bool overlaps;
    int64_t started;
    ARCHSIM_ARRAY(request) open;
    archsim_event_handler *handle;
    void *context;
    archsim_error *err;
} walker;

static int32_t whole(const walker *w, archsim_field field)
{
    return archsim_figure_whole(w->action.fields[field]);
}

static double real(const walker *w, archsim_field field)
{
    return archsim_figure_real(w->action.fields[field]);
}

static archsim_trace_event event_of(const walker *w, archsim_event_kind kind)
{
    uint64_t action = (uint64_t)(w->action.kind - archsim_action_kinds);
    bool is_message = kind >= ARCHSIM_EVENT_SEND;
    return (archsim_trace_event){
        .kind = kind,
        .action = w->action.kind,
        .phase = w->phase,
        .site = archsim_hash(w->phase->site, is_message ? ARCHSIM_ACTION_KINDS : action),
        .tag = whole(w, ARCHSIM_FIELD_TAG),
        .group = w->group,
        .blocks = !w->action.kind->immediate,
        .bytes =
            real(w, ARCHSIM_FIELD_SIZE) * archsim_trace_type_bytes[whole(w, ARCHSIM_FIELD_TYPE)]};
}

static bool start(walker *w, archsim_trace_event event)
{
    if (!w->handle(w->context, &event))
        return false;
    if (!event.blocks)
        return archsim_array_push(&w->open, (request){w->started++, event});
    event.kind = ARCHSIM_EVENT_RECEIVED;
    return w->action.kind->verb != ARCHSIM_VERB_RECEIVE || w->handle(w->context, &event);
}

static bool communicate(walker *w, bool sends)
{
    archsim_trace_event event = event_of(w, sends ? ARCHSIM_EVENT_SEND : ARCHSIM_EVENT_RECEIVE);
    event.peer = whole(w, sends ? ARCHSIM_FIELD_TO : ARCHSIM_FIELD_FROM);
    if (event.peer == ARCHSIM_NO_RANK) {
        w->started += !event.blocks;
        return true;
    }
    if (w->group && event.peer >= 0)
        event.peer = w->trace->groups.items[w->group - 1].ranks[event.peer];
    const request *newest = w->open.count ? &w->open.items[w->open.count - 1] : NULL;
    if (sends && newest && newest->event.kind == ARCHSIM_EVENT_SEND)
        event.origin = newest->event.site;
    return start(w, event);
}

static bool end(walker *w, size_t index, bool waits)
{
    archsim_trace_event event = w->open.items[index].event;
    memmove(w->open.items + index, w->open.items + index + 1,
            (--w->open.count - index) * sizeof *w->open.items);
    event.kind = event.kind == ARCHSIM_EVENT_RECEIVE ? ARCHSIM_EVENT_RECEIVED : ARCHSIM_EVENT_ENDED;
    if (event.action->verb != ARCHSIM_VERB_COLLECTIVE) {
        event.origin = event.site;
        event.site = event_of(w, event.kind).site;
    }
    return !waits || w->handle(w->context, &event);
}

static bool await(walker *w, bool waits)
{
    for (size_t i = 0; i < w->open.count; i++) {
        if ((double)w->open.items[i].number == real(w, ARCHSIM_FIELD_AMOUNT))
            return end(w, i, waits);
    }
    return true;
}

static bool compute(walker *w)
{
    const archsim_trace *trace = w->trace;
    double core_flops = trace->core_flops > 0 ? trace->core_flops : assumed_core_flops;
    w->phase = &trace->phases.items[whole(w, ARCHSIM_FIELD_TAG)];
    archsim_trace_event event = event_of(w, ARCHSIM_EVENT_COMPUTE);
    event.seconds = (real(w, ARCHSIM_FIELD_AMOUNT) + real(w, ARCHSIM_FIELD_SIZE)) / core_flops;
    event.serial_s = trace->threads > 1 ? archsim_serial_flops(trace, &w->action) / core_flops : 0;
    event.bytes = event.seconds * w->phase->memory_bytes_s;
    return w->handle(w->context, &event);
}

static bool pause_for(walker *w, archsim_event_kind kind, double unit_s)
{
    archsim_trace_event event = event_of(w, kind);
    event.seconds = unit_s * real(w, ARCHSIM_FIELD_AMOUNT);
    return w->handle(w->context, &event);
}

static archsim_status join_collective(walker *w)
{
    archsim_trace_event event = event_of(w, ARCHSIM_EVENT_COLLECTIVE);
    for (int32_t i = 0, count = whole(w, ARCHSIM_FIELD_COUNTS); i < count; i++) {
        archsim_trace_figure size;
        if (w->cursor.at == w->cursor.end)
            ARCHSIM_TRY(archsim_cursor_fill(&w->cursor, w->err));
        w->cursor.at = archsim_unpack(w->cursor.at, &size);
        event.bytes += archsim_figure_real(size) / count *
                       archsim_trace_type_bytes[whole(w, ARCHSIM_FIELD_TYPE)];
    }
    event.blocks = !w->overlaps;
    w->overlaps = false;
    return start(w, event) ? ARCHSIM_OK : archsim_no_memory(w->err);
}

static bool take(walker *w)
{
    archsim_verb verb = w->action.kind->verb;
    switch (verb) {
    case ARCHSIM_VERB_COMPUTE:
        return compute(w);
    case ARCHSIM_VERB_SLEEP:
        return pause_for(w, ARCHSIM_EVENT_SLEEP, 1);
    case ARCHSIM_VERB_READ:
    case ARCHSIM_VERB_WRITE:
        return pause_for(w, verb == ARCHSIM_VERB_READ ? ARCHSIM_EVENT_READ : ARCHSIM_EVENT_WRITE,
                         1e-9);
    case ARCHSIM_VERB_SEND:
    case ARCHSIM_VERB_RECEIVE:
        return communicate(w, verb == ARCHSIM_VERB_SEND);
    case ARCHSIM_VERB_SEND_RECEIVE:
        return communicate(w, true) && communicate(w, false);
    case ARCHSIM_VERB_AWAIT:
    case ARCHSIM_VERB_FORGET:
        return await(w, verb == ARCHSIM_VERB_AWAIT);
    case ARCHSIM_VERB_WAIT_ANY:
    case ARCHSIM_VERB_WAIT: /* which one it names does not change the pattern */
        return w->open.count == 0 || end(w, 0, true);
    case ARCHSIM_VERB_WAIT_ALL:
        while (w->open.count > 0) {
            if (!end(w, w->open.count - 1, true))
                return false;
        }
        return true;
    default:
        w->overlaps |= verb == ARCHSIM_VERB_OVERLAP;
        w->group = verb == ARCHSIM_VERB_WITHIN ? whole(w, ARCHSIM_FIELD_TAG) : w->group;
        return true;
    }
}

static archsim_status walk(walker *w)
{
    for (int line = 0;;) {
        if (w->cursor.at == w->cursor.end)
            ARCHSIM_TRY(archsim_cursor_fill(&w->cursor, w->err));
        if (w->cursor.at == w->cursor.end)
            return ARCHSIM_OK;
        archsim_action_unpack(&w->cursor, &w->action, &line);
        if (w->action.kind->verb == ARCHSIM_VERB_COLLECTIVE)
            ARCHSIM_TRY(join_collective(w));
        else if (!take(w))
            return archsim_no_memory(w->err);
    }
}

archsim_status archsim_trace_walk(const archsim_trace *trace, int32_t rank,
                                  archsim_event_handler *handle, void *context, archsim_error *err)
{
    walker w = {.trace = trace,
                .cursor = {.spool = &trace->spool, .stream = &trace->ranks[rank].stream},
                .phase = trace->phases.items,
                .handle = handle,
                .context = context,
                .err = err};
    archsim_status status = walk(&w);
    free(w.cursor.buffer);
    free(w.open.items);
    return status;
}
