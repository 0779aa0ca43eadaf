#include "core/engine/fold.h"

#include <math.h>
#include <stdlib.h>

#include "core/engine/accounting.h"
#include "core/engine/snapshot.h"

/* A loop's length is judged once it has had this much time to fold. */
enum {
    TURNS_BEFORE_JUDGING = 64,
    OPERATIONS_BEFORE_JUDGING = 2000000,
    TURNS_BETWEEN_POLLS = 1 << 16,
    TURNS_BEFORE_WARNING = 16,
    SLOW_LOOP_OPERATIONS = 50000000 /* some seconds */
};

/* A shorter loop has too little to gain, and its chart is clearer whole. */
enum {
    FEWEST_FOLDED = 4
};

/* Snapshots are taken as one process, the anchor, begins an iteration. */
struct archsim_watch {
    archsim_watch *next, *next_wanted;
    archsim_location location;
    bool reads_index, prefers_exchange, wanted, sampling, has_saved, moved_anchor, warned;
    uint64_t anchor;      /* its loop's serial, or 0 */
    uint64_t anchored_at; /* the engine's serial then */
    int64_t turns;        /* that the anchor has simulated */
    uint64_t draws;       /* the engine's, at the anchor's last turn */
    int64_t misses;       /* snapshots that did not pay, for which the next come more rarely */
    int64_t next_turn;
    uint64_t next_serial;
    archsim_snapshot saved;
};

struct archsim_folding {
    archsim_watch *watches, *wanted;
    archsim_snapshot fresh;
};

archsim_watch *archsim_watch_create(archsim_engine *engine, archsim_location location,
                                    bool reads_index)
{
    archsim_arena *arena = &engine->run->arena;
    if (!engine->folding)
        engine->folding = archsim_arena_alloc(arena, 1, sizeof *engine->folding);
    archsim_watch *watch = archsim_arena_alloc(arena, 1, sizeof *watch);
    if (!engine->folding || !watch)
        return NULL;
    *watch = (archsim_watch){
        .next = engine->folding->watches, .location = location, .reads_index = reads_index};
    engine->folding->watches = watch;
    return watch;
}

void archsim_watch_prefer_exchange(archsim_watch *watch)
{
    watch->prefers_exchange = true;
}

void archsim_loop_enter(archsim_engine *engine, archsim_watch *watch, int64_t total,
                        archsim_loop *loop)
{
    *loop = (archsim_loop){watch, ++engine->serial, total, total};
}

void archsim_loop_leave(archsim_loop *loop)
{
    if (loop->watch->anchor == loop->serial)
        loop->watch->anchor = 0;
}

void archsim_prevent_fold(archsim_engine *engine, const char *because)
{
    engine->draws++;
    engine->unfolded_because = because;
}

void archsim_prevent_fold_until(archsim_engine *engine, double until_s, const char *because)
{
    engine->steady_from_s = fmax(engine->steady_from_s, until_s);
    engine->unfolded_because = because;
}

static archsim_status check_length(const archsim_engine *engine, const archsim_loop *loop,
                                   double operations)
{
    if (operations <= ARCHSIM_MAX_OPERATIONS)
        return ARCHSIM_OK;
    const char *reason = engine->run->options->no_fold ? "folding is turned off"
                         : loop->watch->reads_index    ? "it reads its index"
                         : engine->unfolded_because    ? engine->unfolded_because
                                                       : "its state does not repeat";
    return archsim_fail_at(engine->err, ARCHSIM_ERR_LIMIT, loop->watch->location,
                           "the loop does not fold, because %s, and it would take about %.2g "
                           "operations; the limit is %g. Simulate fewer steps%s",
                           reason, operations, ARCHSIM_MAX_OPERATIONS,
                           loop->watch->reads_index ? "" : ", or try --sample-loops 100");
}

static void warn_if_slow(const archsim_engine *engine, const archsim_loop *loop, double operations)
{
    const archsim_run_options *options = engine->run->options;
    archsim_watch *watch = loop->watch;
    if (watch->warned || operations < SLOW_LOOP_OPERATIONS || !options->slow_loop ||
        watch->reads_index || options->no_fold || options->sample_iterations)
        return;
    watch->warned = true;
    options->slow_loop(options->context, watch->location.file, watch->location.line, operations);
}

static void consider_snapshot(archsim_engine *engine, archsim_watch *watch,
                              const archsim_loop *loop)
{
    const archsim_run_options *options = engine->run->options;
    bool drew = watch->draws != engine->draws;
    watch->draws = engine->draws;
    watch->prefers_exchange &= !watch->wanted; /* a whole iteration has passed without one */
    if (options->no_fold || watch->reads_index || watch->wanted || loop->left == 0 ||
        loop->total < FEWEST_FOLDED || engine->now_s < engine->steady_from_s)
        return;
    bool may_sample = options->sample_iterations > 0 && options->sample_iterations < loop->left / 2;
    if (!watch->sampling && (drew || (may_sample && watch->turns >= options->sample_iterations))) {
        watch->sampling = may_sample;
        watch->has_saved = false;
        watch->next_turn = 0;
        if (!watch->sampling)
            return;
    }
    if (watch->turns < watch->next_turn ||
        (!watch->sampling && engine->serial < watch->next_serial))
        return;
    watch->wanted = engine->snapshot_wanted = true;
    watch->next_wanted = engine->folding->wanted;
    engine->folding->wanted = watch;
}

archsim_status archsim_loop_turn(archsim_engine *engine, archsim_loop *loop)
{
    archsim_watch *watch = loop->watch;
    loop->left--;
    engine->serial++;
    /* A loop that issues nothing never returns to the engine, so it polls here. */
    if ((loop->total - loop->left) % TURNS_BETWEEN_POLLS == 0) {
        ARCHSIM_TRY(archsim_check_cancelled(engine));
        ARCHSIM_TRY(check_length(engine, loop, watch->reads_index ? (double)loop->left : 0));
    }
    if (!watch->anchor) {
        watch->anchor = loop->serial;
        watch->anchored_at = engine->serial;
        watch->draws = engine->draws;
        watch->turns = 0;
        watch->next_turn = watch->misses / 3;
        watch->has_saved = watch->sampling = watch->moved_anchor = false;
    }
    if (watch->anchor != loop->serial)
        return ARCHSIM_OK;

    uint64_t operations = engine->serial - watch->anchored_at;
    if (++watch->turns > TURNS_BEFORE_WARNING && operations > OPERATIONS_BEFORE_JUDGING &&
        !watch->sampling) {
        double left = (double)operations / (double)watch->turns * (double)loop->left;
        bool will_sample = engine->run->options->sample_iterations >= watch->turns;
        if (watch->turns > TURNS_BEFORE_JUDGING && (watch->reads_index || !will_sample))
            ARCHSIM_TRY(check_length(engine, loop, left));
        if (left <= ARCHSIM_MAX_OPERATIONS)
            warn_if_slow(engine, loop, left);
    }
    consider_snapshot(engine, watch, loop);
    return ARCHSIM_OK;
}

/* Add `times` the stretch since the snapshot. The clock stays, and so do all events. */
static archsim_status add_periods(archsim_engine *engine, const archsim_snapshot *since,
                                  int64_t times)
{
    double added_s = (double)times * (engine->now_s - since->now_s);
    archsim_totals_repeat(engine, since, (double)times);
    /* Rules that book an operation as it starts have a chain that reaches past now. */
    double ahead_s = engine->cause ? fmax(0, engine->cause->end_s - engine->clock_s) : 0;
    archsim_credit_chain(engine, engine->cause, since->clock_s + ahead_s, (double)times);
    ARCHSIM_TRY(archsim_log_append(engine, (archsim_log_row){.start_s = engine->now_s,
                                                             .end_s = engine->now_s + added_s,
                                                             .kind = ARCHSIM_FOLD,
                                                             .first = since->log_count,
                                                             .repeats = times}));
    engine->folded_s += added_s;
    archsim_clock_set(engine, engine->clock_s);
    for (size_t i = 0; i < engine->lane_count; i++)
        engine->lanes[i].since_s = engine->now_s;
    for (archsim_ring *ring = engine->open; ring; ring = archsim_ring_next(engine->open, ring)) {
        archsim_activity *activity = ARCHSIM_HOLDER(ring, archsim_activity, open);
        if (activity->serial >= since->serial ||
            archsim_snapshot_ages_repeat(since, &engine->folding->fresh, activity->request.lane))
            activity->start_s += added_s;
        if (archsim_has_taker(activity))
            activity->message.taker.start_s += added_s;
    }
    return ARCHSIM_OK;
}

static int64_t turns_between(const archsim_snapshot *earlier, const archsim_snapshot *later,
                             size_t i)
{
    const archsim_loop *before = &earlier->loops.items[i].copy, *now = &later->loops.items[i].copy;
    return before->serial == now->serial ? before->left - now->left : 0;
}

/* Skip as many periods as every loop has iterations for. Returns their number. */
static int64_t skip_periods(const archsim_snapshot *earlier, const archsim_snapshot *later)
{
    int64_t times = INT64_MAX;
    for (size_t i = 0; i < later->loops.count; i++) {
        int64_t turns = turns_between(earlier, later, i);
        if (turns > 0 && later->loops.items[i].copy.left / turns < times)
            times = later->loops.items[i].copy.left / turns;
    }
    if (times == INT64_MAX)
        return 0;
    for (size_t i = 0; i < later->loops.count; i++)
        later->loops.items[i].live->left -= times * turns_between(earlier, later, i);
    return times;
}

/* The same for a sample. Every process must be in the loop, so that their messages still pair. */
static int64_t skip_samples(const archsim_engine *engine, const archsim_watch *watch,
                            const archsim_snapshot *later)
{
    int64_t turns = engine->run->options->sample_iterations, times = INT64_MAX;
    size_t inside = 0;
    for (size_t i = 0; i < later->loops.count; i++) {
        const archsim_loop *loop = &later->loops.items[i].copy;
        if (loop->watch != watch)
            continue;
        inside += loop->serial <= watch->saved.serial;
        times = loop->left / turns < times ? loop->left / turns : times;
    }
    if (inside != engine->run->placement.process_count)
        return 0;
    for (size_t i = 0; i < later->loops.count; i++) {
        if (later->loops.items[i].copy.watch == watch)
            later->loops.items[i].live->left -= times * turns;
    }
    return times;
}

/* Processes that only meet their neighbours drift apart, and the slowest sets the pace in the end.
 * So a sample is timed by that one. True if the anchor has moved to it. */
static bool anchor_at_laggard(archsim_watch *watch, const archsim_snapshot *snapshot)
{
    const archsim_loop *anchor = NULL, *laggard = NULL;
    for (size_t i = 0; i < snapshot->loops.count; i++) {
        const archsim_loop *loop = &snapshot->loops.items[i].copy;
        if (loop->serial == watch->anchor)
            anchor = loop;
        if (loop->watch == watch && (!laggard || loop->left > laggard->left))
            laggard = loop;
    }
    if (!anchor || !laggard || laggard->total != anchor->total || laggard->left < anchor->left + 2)
        return false;
    watch->anchor = laggard->serial;
    return true;
}

static archsim_status inspect(archsim_engine *engine, archsim_watch *watch)
{
    archsim_snapshot *fresh = &engine->folding->fresh, *saved = &watch->saved;
    ARCHSIM_TRY(archsim_snapshot_take(engine, saved, fresh));
    if (watch->sampling && !watch->has_saved && !watch->moved_anchor &&
        (watch->moved_anchor = anchor_at_laggard(watch, fresh)))
        return ARCHSIM_OK;
    int64_t times = 0;
    if (watch->has_saved && watch->sampling)
        times = skip_samples(engine, watch, fresh);
    else if (watch->has_saved && archsim_snapshot_repeats(saved, fresh))
        times = skip_periods(saved, fresh);
    engine->result->sampled |= watch->sampling && times > 0;

    /* Longer and longer gaps keep the cost down, and find periods of several iterations. */
    uint64_t cost = fresh->totals.count / 3 + engine->open_count + fresh->event_count;
    bool paid = (double)times * (double)(fresh->serial - saved->serial) > (double)cost;
    watch->misses = paid ? 0 : watch->misses + 1;
    watch->next_serial =
        engine->serial + cost * (uint64_t)(watch->misses < 64 ? watch->misses / 4 : 16);
    watch->next_turn = watch->turns + (watch->sampling ? engine->run->options->sample_iterations
                                                       : 1 + watch->misses / 4 + watch->turns / 8);
    watch->has_saved = times == 0;
    if (times > 0)
        return add_periods(engine, saved, times);
    archsim_snapshot old = *saved;
    *saved = *fresh;
    *fresh = old;
    return ARCHSIM_OK;
}

archsim_status archsim_fold_if_repeating(archsim_engine *engine, bool at_exchange)
{
    for (archsim_watch **link = &engine->folding->wanted; *link;) {
        archsim_watch *watch = *link;
        if (watch->anchor && watch->prefers_exchange && !at_exchange) {
            link = &watch->next_wanted;
            continue;
        }
        *link = watch->next_wanted;
        watch->wanted = false;
        if (watch->anchor)
            ARCHSIM_TRY(inspect(engine, watch));
    }
    engine->snapshot_wanted = engine->folding->wanted;
    return ARCHSIM_OK;
}

void archsim_folding_release(archsim_engine *engine)
{
    if (!engine->folding)
        return;
    for (archsim_watch *watch = engine->folding->watches; watch; watch = watch->next)
        archsim_snapshot_release(&watch->saved);
    archsim_snapshot_release(&engine->folding->fresh);
}
