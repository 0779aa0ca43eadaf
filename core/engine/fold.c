#include "core/engine/fold.h"

#include <math.h>
#include <stdlib.h>

#include "core/engine/accounting.h"
#include "core/engine/watch.h"

/* A loop's length is judged once it has had this much time to fold, or to be sampled. */
enum {
    TURNS_BEFORE_JUDGING = 64,
    OPERATIONS_BEFORE_SAMPLING = 50000,
    OPERATIONS_BEFORE_JUDGING = 2000000,
    SAMPLED_TURNS_BEFORE_JUDGING = 1 << 22,
    TURNS_BETWEEN_POLLS = 1 << 16,
    TURNS_BEFORE_WARNING = 16,
    SLOW_LOOP_OPERATIONS = 50000000 /* some seconds */
};

/* A shorter loop has too little to gain, and its chart is clearer whole. */
enum {
    FEWEST_FOLDED = 4
};

struct archsim_folding {
    archsim_watch *watches, *wanted;
    archsim_ring *running; /* outer loops first */
    archsim_snapshot fresh;
};

static archsim_watch *running_after(const archsim_engine *engine, const archsim_watch *watch)
{
    const archsim_ring *all = engine->folding ? engine->folding->running : NULL;
    const archsim_ring *next = watch ? archsim_ring_next(all, &watch->running) : all;
    return next ? ARCHSIM_HOLDER(next, archsim_watch, running) : NULL;
}

static void list_if_running(archsim_engine *engine, archsim_watch *watch)
{
    if (watch->is_running == (watch->anchor || watch->sampler))
        return;
    watch->is_running = !watch->is_running;
    (watch->is_running ? archsim_ring_append : archsim_ring_remove)(&engine->folding->running,
                                                                    &watch->running);
}

archsim_watch *archsim_watch_create(archsim_engine *engine, archsim_location location,
                                    archsim_loop_traits traits)
{
    archsim_arena *arena = &engine->run->arena;
    if (!engine->folding)
        engine->folding = archsim_arena_alloc(arena, 1, sizeof *engine->folding);
    archsim_watch *watch = archsim_arena_alloc(arena, 1, sizeof *watch);
    if (!engine->folding || !watch)
        return NULL;
    traits.is_whole |= engine->run->short_cuts == ARCHSIM_NO_SHORT_CUTS ||
                       (traits.reads_index && !traits.classifier);
    *watch =
        (archsim_watch){.next = engine->folding->watches, .location = location, .traits = traits};
    engine->folding->watches = watch;
    return watch;
}

void archsim_loop_enter(archsim_engine *engine, archsim_watch *watch, int64_t total,
                        archsim_loop *loop)
{
    *loop = (archsim_loop){watch, NULL, ++engine->serial, total, total, -1};
    if (watch->inside++ == 0) {
        watch->entered_at = loop->serial;
        watch->iterations = watch->left = 0;
    }
    watch->iterations += (double)total;
    watch->left += (double)total;
}

void archsim_loop_leave(archsim_engine *engine, archsim_loop *loop)
{
    loop->watch->inside--;
    loop->watch->left -= (double)loop->left;
    archsim_watch *sampled = loop->sampler ? archsim_sampler_leave(loop->sampler) : NULL;
    if (sampled) {
        archsim_sampler_destroy(sampled->sampler);
        sampled->sampler = NULL;
        list_if_running(engine, sampled);
    }
    if (loop->watch->anchor == loop) {
        loop->watch->anchor = NULL;
        list_if_running(engine, loop->watch);
    }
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

double archsim_fold_mark_s(const archsim_engine *engine, double limit_s)
{
    double mark_s = 0;
    for (const archsim_watch *watch = NULL; (watch = running_after(engine, watch));) {
        if (watch->anchor && watch->has_saved && watch->saved.clock_s <= limit_s)
            mark_s = fmax(mark_s, watch->saved.clock_s);
        if (watch->sampler)
            mark_s = fmax(mark_s, archsim_sampler_mark_s(watch->sampler, limit_s));
    }
    return mark_s;
}

const archsim_watch *archsim_outermost_loop(const archsim_engine *engine)
{
    return running_after(engine, NULL);
}

/* One process would not do: a pipeline's first stage ends long before its last. */
bool archsim_loops_progress(const archsim_engine *engine, double *share)
{
    const archsim_watch *outer = NULL;
    for (const archsim_watch *watch = engine->folding ? engine->folding->watches : NULL; watch;
         watch = watch->next) {
        if (watch->inside && (!outer || watch->entered_at < outer->entered_at))
            outer = watch;
    }
    if (outer)
        *share = fmax(0, 1 - (outer->left + (double)outer->inside) / outer->iterations);
    return outer;
}

static archsim_status check_length(const archsim_engine *engine, const archsim_loop *loop,
                                   double operations)
{
    if (operations <= ARCHSIM_MAX_OPERATIONS)
        return ARCHSIM_OK;
    const char *reason = engine->run->options->no_fold     ? "folding is turned off"
                         : loop->watch->traits.reads_index ? "it reads its index"
                         : engine->unfolded_because        ? engine->unfolded_because
                                                           : "its state does not repeat";
    return archsim_fail_at(engine->err, ARCHSIM_ERR_LIMIT, loop->watch->location,
                           "the loop does not fold, because %s, and it would take about %.2g "
                           "operations; the limit is %g. Simulate fewer steps",
                           reason, operations, ARCHSIM_MAX_OPERATIONS);
}

static void warn_if_slow(const archsim_engine *engine, archsim_watch *watch, double operations)
{
    const archsim_run_options *options = engine->run->options;
    if (watch->warned || operations < SLOW_LOOP_OPERATIONS || !options->slow_loop ||
        options->no_fold)
        return;
    watch->warned = true;
    options->slow_loop(options->context, watch->location.file, watch->location.line, operations);
}

static bool may_fold(const archsim_engine *engine, archsim_watch *watch)
{
    bool drew = watch->draws != engine->draws;
    watch->draws = engine->draws;
    if (drew) {
        watch->has_saved = false;
        watch->next_turn = 0;
    }
    return !drew && !watch->traits.reads_index && watch->turns >= watch->next_turn &&
           engine->serial >= watch->next_serial;
}

static bool may_sample(const archsim_engine *engine, const archsim_watch *watch,
                       double operations_left)
{
    if (watch->traits.is_whole || watch->sampler || watch->anchor->sampler ||
        watch->turns < watch->next_sampler_turn)
        return false;
    int64_t asked = engine->run->options->sample_iterations;
    if (asked)
        return watch->turns >= asked && asked < watch->anchor->left / 2;
    return engine->serial - watch->anchored_at > OPERATIONS_BEFORE_SAMPLING &&
           operations_left > ARCHSIM_LONG_LOOP_OPERATIONS;
}

static void consider_snapshot(archsim_engine *engine, archsim_watch *watch, double operations_left)
{
    watch->traits.prefers_exchange &= !watch->wanted; /* a whole iteration has passed without one */
    if (engine->run->options->no_fold || watch->wanted || watch->anchor->left == 0 ||
        watch->anchor->total < FEWEST_FOLDED || engine->now_s < engine->steady_from_s)
        return;
    watch->wants_sampler = may_sample(engine, watch, operations_left);
    if (!may_fold(engine, watch) && !watch->wants_sampler)
        return;
    watch->wanted = engine->snapshot_wanted = true;
    watch->next_wanted = engine->folding->wanted;
    engine->folding->wanted = watch;
}

archsim_status archsim_loop_turn(archsim_engine *engine, archsim_loop *loop)
{
    archsim_watch *watch = loop->watch;
    loop->index = loop->total - loop->left--;
    watch->left--;
    engine->serial++;
    /* A loop that issues nothing never returns to the engine, so it polls here. */
    if ((loop->index + 1) % TURNS_BETWEEN_POLLS == 0) {
        ARCHSIM_TRY(archsim_check_cancelled(engine));
        ARCHSIM_TRY(check_length(engine, loop, watch->traits.reads_index ? (double)loop->left : 0));
    }
    if (loop->sampler)
        ARCHSIM_TRY(archsim_sampler_turn(engine, loop));
    if (!watch->anchor) {
        watch->anchor = loop;
        watch->anchored_at = engine->serial;
        watch->draws = engine->draws;
        watch->turns = watch->next_sampler_turn = 0;
        watch->next_turn = watch->misses / 3;
        watch->has_saved = false;
        list_if_running(engine, watch);
    }
    if (watch->anchor != loop)
        return ARCHSIM_OK;

    uint64_t operations = engine->serial - watch->anchored_at;
    double left =
        watch->turns++ ? (double)operations / (double)(watch->turns - 1) * (double)loop->left : 0;
    bool is_sampled = loop->sampler ? watch->turns < SAMPLED_TURNS_BEFORE_JUDGING
                                    : watch->turns <= engine->run->options->sample_iterations + 1;
    if (watch->turns > TURNS_BEFORE_WARNING && operations > OPERATIONS_BEFORE_JUDGING &&
        !is_sampled) {
        if (watch->turns > TURNS_BEFORE_JUDGING)
            ARCHSIM_TRY(check_length(engine, loop, left));
        if (left <= ARCHSIM_MAX_OPERATIONS)
            warn_if_slow(engine, watch, left);
    }
    consider_snapshot(engine, watch, left);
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
        const archsim_loop *loop = &later->loops.items[i].copy;
        int64_t turns = turns_between(earlier, later, i);
        if (turns > 0 && loop->sampler && loop->watch->traits.classifier)
            return 0;
        if (turns > 0 && loop->left / turns < times)
            times = loop->left / turns;
    }
    if (times == INT64_MAX || times == 0)
        return 0;
    for (size_t i = 0; i < later->loops.count; i++) {
        archsim_loop *loop = later->loops.items[i].live;
        int64_t turns = turns_between(earlier, later, i);
        loop->left -= times * turns;
        loop->watch->left -= (double)(times * turns);
        if (turns > 0 && loop->sampler)
            archsim_sampler_stop(loop->sampler);
    }
    return times;
}

static archsim_status start_sampler(archsim_engine *engine, archsim_watch *watch)
{
    watch->next_sampler_turn = 2 * watch->turns;
    if (watch->anchor->sampler)
        return ARCHSIM_OK;
    return archsim_sampler_create(engine, &engine->folding->fresh, watch->anchor,
                                  watch->anchored_at, &watch->sampler, &watch->traits.is_whole);
}

static archsim_status inspect(archsim_engine *engine, archsim_watch *watch)
{
    archsim_snapshot *fresh = &engine->folding->fresh, *saved = &watch->saved;
    ARCHSIM_TRY(archsim_snapshot_take(engine, saved, fresh));
    int64_t times =
        watch->has_saved && archsim_snapshot_repeats(saved, fresh) ? skip_periods(saved, fresh) : 0;

    /* Longer and longer gaps keep the cost down, and find periods of several iterations. */
    uint64_t cost = fresh->totals.count / 3 + engine->open_count + fresh->event_count;
    bool paid = (double)times * (double)(fresh->serial - saved->serial) > (double)cost;
    watch->misses = paid ? 0 : watch->misses + 1;
    watch->next_serial =
        engine->serial + cost * (uint64_t)(watch->misses < 64 ? watch->misses / 4 : 16);
    watch->next_turn = watch->turns + 1 + watch->misses / 4 + watch->turns / 8;
    watch->has_saved = times == 0 && !watch->traits.reads_index;
    if (times > 0)
        return archsim_skip_time(engine, saved, fresh,
                                 (archsim_scale_factors){(double)times, (double)times, NULL});
    if (watch->wants_sampler)
        ARCHSIM_TRY(start_sampler(engine, watch));
    archsim_snapshot old = *saved;
    *saved = *fresh;
    *fresh = old;
    return ARCHSIM_OK;
}

archsim_status archsim_fold_if_repeating(archsim_engine *engine, bool at_exchange)
{
    for (archsim_watch **link = &engine->folding->wanted; *link;) {
        archsim_watch *watch = *link;
        if (watch->anchor && watch->traits.prefers_exchange && !at_exchange) {
            link = &watch->next_wanted;
            continue;
        }
        *link = watch->next_wanted;
        watch->wanted = false;
        if (watch->anchor)
            ARCHSIM_TRY(inspect(engine, watch));
    }
    for (const archsim_watch *watch = NULL; (watch = running_after(engine, watch));) {
        if (watch->sampler)
            ARCHSIM_TRY(archsim_sampler_inspect(engine, watch->sampler));
    }
    engine->snapshot_wanted = engine->folding->wanted;
    return ARCHSIM_OK;
}

void archsim_folding_release(archsim_engine *engine)
{
    if (!engine->folding)
        return;
    for (archsim_watch *watch = engine->folding->watches; watch; watch = watch->next) {
        archsim_snapshot_release(&watch->saved);
        archsim_sampler_destroy(watch->sampler);
    }
    archsim_snapshot_release(&engine->folding->fresh);
}
