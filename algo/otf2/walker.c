/*
 * A rank's regions and calls as steps. Time outside MPI is computation, and goes
 * to the innermost region. Time inside MPI is dropped, since the replay works it out.
 */
#include "algo/otf2/walker.h"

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

void archsim_otf2_need(archsim_otf2_walker *w, bool stored)
{
    if (!stored)
        w->status = archsim_no_memory(w->archive->err);
}

static void push_step(archsim_otf2_walker *w, archsim_otf2_step step)
{
    if (++w->archive->step_count > ARCHSIM_OTF2_MOST_STEPS)
        w->status = archsim_fail_at(w->archive->err, ARCHSIM_ERR_LIMIT, w->archive->location,
                                    "more calls and computations than the limit of %d; trace fewer "
                                    "steps, or filter the regions",
                                    ARCHSIM_OTF2_MOST_STEPS);
    else
        archsim_otf2_need(w, archsim_array_push(&w->rank->steps, step));
}

uint64_t archsim_otf2_moment(const archsim_otf2_walker *w)
{
    const uint64_t most_ticks = (1ULL << ARCHSIM_OTF2_TICK_BITS) - 1;
    uint64_t ticks = w->now - w->epoch_start;
    return w->epoch << ARCHSIM_OTF2_TICK_BITS | (ticks < most_ticks ? ticks : most_ticks);
}

/* Computation */

static archsim_otf2_share *share_of(archsim_otf2_walker *w, archsim_otf2_region *region)
{
    if (region->share >= w->shares.count || w->shares.items[region->share].region != region) {
        region->share = w->shares.count;
        archsim_otf2_need(w,
                          archsim_array_push(&w->shares, (archsim_otf2_share){.region = region}));
    }
    return w->status == ARCHSIM_OK ? &w->shares.items[region->share] : NULL;
}

archsim_otf2_walker *archsim_otf2_advance(void *data, uint64_t time)
{
    archsim_otf2_walker *w = data;
    uint64_t ticks = w->timed && time > w->now ? time - w->now : 0;
    w->now = w->timed ? w->now + ticks : time;
    w->epoch_start = w->timed ? w->epoch_start : time;
    w->timed = true;
    if (ticks == 0 || w->call_depth || w->paused || w->finalized)
        return w;
    archsim_otf2_share *own = share_of(w, w->stack.items[w->stack.count - 1].region);
    if (own) {
        own->ticks += ticks;
        own->parallel_ticks += w->forked ? ticks : 0;
    }
    return w;
}

static void add_computation(archsim_otf2_walker *w, uint64_t site, const char *caller,
                            archsim_otf2_share part)
{
    archsim_otf2_archive *archive = w->archive;
    site = archsim_hash(site, part.region->hash);
    int64_t number = archsim_map_find(&archive->phase_numbers, site);
    if (number < 0) {
        number = (int64_t)archive->phases.count + 1;
        archsim_otf2_need(
            w, archsim_map_put(&archive->phase_numbers, site, number) &&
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
void archsim_otf2_end_computation(archsim_otf2_walker *w)
{
    size_t depth = w->call_depth ? w->call_depth : w->stack.count;
    uint64_t site = w->stack.items[depth - 1].path;
    const archsim_otf2_region *caller = w->stack.items[depth - 1 - (w->call_depth > 0)].region;
    archsim_otf2_share own = {.region = caller};
    for (size_t i = 0; i < w->shares.count; i++) {
        if (w->shares.items[i].region == caller)
            own = w->shares.items[i];
        else
            add_computation(w, site, caller->name, w->shares.items[i]);
    }
    add_computation(w, site, caller->name, own);
    w->shares.count = 0;
}

size_t archsim_otf2_add_step(archsim_otf2_walker *w, archsim_otf2_step step)
{
    if (!w->has_events || !w->call_depth)
        archsim_otf2_end_computation(w);
    w->has_events = true;
    push_step(w, step);
    return w->rank->steps.count - 1;
}

void archsim_otf2_await(archsim_otf2_walker *w, size_t index, archsim_otf2_kind how)
{
    if (w->status != ARCHSIM_OK || w->rank->steps.items[index].awaited)
        return;
    archsim_otf2_step *step = &w->rank->steps.items[index];
    step->awaited = true;
    if (step->kind == ARCHSIM_OTF2_UNKNOWN_RECEIVE)
        step->other = archsim_otf2_moment(w);
    archsim_otf2_add_step(w, (archsim_otf2_step){.kind = (uint8_t)how, .amount = index});
}

/* Calls */

const char *archsim_otf2_current_call(const archsim_otf2_walker *w)
{
    return w->call_depth ? w->stack.items[w->call_depth - 1].region->call : "";
}

/* EZTrace records most waits without what they wait for. */
static void await_oldest(archsim_otf2_walker *w, bool all)
{
    for (size_t end = w->rank->steps.count; w->oldest_open < end;) {
        const archsim_otf2_step *step = &w->rank->steps.items[w->oldest_open++];
        if (!step->immediate || step->awaited)
            continue;
        archsim_otf2_await(w, w->oldest_open - 1, ARCHSIM_OTF2_AWAIT);
        if (!all)
            return;
    }
}

static void end_silent_call(archsim_otf2_walker *w, archsim_otf2_region *region)
{
    const char *call = region->call;
    if (archsim_otf2_call_starts(call, "file_")) {
        archsim_otf2_add_step(w,
                              (archsim_otf2_step){.kind = strstr(call, "write") ? ARCHSIM_OTF2_WRITE
                                                                                : ARCHSIM_OTF2_READ,
                                                  .amount = w->io_bytes,
                                                  .other = w->now - w->call_start});
    } else if (strcmp(call + (*call == 'i'), "mrecv") == 0) {
        /* Its message was sent before the probe ended, so even MPI_Imrecv can be awaited now. */
        archsim_otf2_step step = {ARCHSIM_OTF2_UNKNOWN_RECEIVE, .immediate = true};
        archsim_otf2_await(w, archsim_otf2_add_step(w, step), ARCHSIM_OTF2_AWAIT);
    } else if (!w->archive->by_scorep && archsim_otf2_call_starts(call, "wait")) {
        await_oldest(w, strcmp(call, "wait") != 0 && strcmp(call, "waitany") != 0);
    } else if (!w->archive->by_scorep && archsim_otf2_call_starts(call, "sendrecv")) {
        w->status = archsim_bad_input(w->archive->err, w->archive->location,
                                      "the tracer left out the messages of %s; use archsim record "
                                      "or Score-P for this program",
                                      region->name);
    } else {
        region->omitted += strstr(call, "neighbor_all") ||
                           archsim_words_find(SILENT_TRAFFIC, call + (*call == 'i')) >= 0;
    }
}

static void end_call(archsim_otf2_walker *w)
{
    archsim_otf2_region *region = w->stack.items[w->call_depth - 1].region;
    if (strcmp(region->call, "init") == 0 || strcmp(region->call, "init_thread") == 0)
        w->shares.count = 0;
    else if (!w->has_events && !w->paused)
        end_silent_call(w, region);
    for (size_t i = w->first_step;
         archsim_otf2_call_starts(region->call, "sendrecv") && i < w->rank->steps.count; i++) {
        if (w->rank->steps.items[i].immediate)
            archsim_otf2_await(w, i, ARCHSIM_OTF2_AWAIT);
    }
    w->call_depth = 0;
}

void archsim_otf2_enter(archsim_otf2_walker *w, archsim_otf2_region *region)
{
    uint64_t path = archsim_hash(w->stack.items[w->stack.count - 1].path, region->hash);
    archsim_otf2_need(w, archsim_array_push(&w->stack, (archsim_otf2_frame){region, path}));
    if (w->status != ARCHSIM_OK || !region->call || w->call_depth)
        return;
    w->call_depth = w->stack.count;
    w->call_start = w->now;
    w->first_step = w->rank->steps.count;
    w->io_bytes = 0;
    w->has_events = false;
    if (strcmp(region->call, "finalize") == 0 && !w->finalized) {
        archsim_otf2_end_computation(w);
        w->finalized = true;
    }
}

void archsim_otf2_leave(archsim_otf2_walker *w, const archsim_otf2_region *region)
{
    for (size_t depth = w->stack.count - 1; depth > 0 && w->stack.count - depth <= MOST_UNLEFT;
         depth--) {
        if (w->stack.items[depth].region != region)
            continue;
        if (w->call_depth > depth)
            end_call(w);
        w->stack.count = depth;
        break;
    }
}
