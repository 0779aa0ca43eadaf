/*
 * The first steps of a loop may cost more than the rest, as pages are first touched, or less, as a
 * crystal melts. That weighs much in a short recording and nothing in a long run.
 */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "algo/learn/model.h"

enum {
    LEAST_STEPS = 8,
    MOST_STEPS_KEPT = 1 << 16
};

static const double long_run = 0.7;       /* of the most steps that were recorded */
static const double regular_spread = 0.1; /* of a time that has settled */
static const double least_change = 0.1;   /* of a step; less is the computer's own drift */
static const double least_share = 0.01;   /* of the loop */

bool archsim_tally_occurrence(archsim_learner *learner, archsim_item_tally *tally, size_t number,
                              double seconds)
{
    if (number >= tally->occurrence_room) {
        size_t room = 2 * number + 1;
        double *larger = archsim_arena_alloc(learner->arena, room, sizeof *larger);
        if (!larger)
            return false;
        if (tally->occurrence_s)
            memcpy(larger, tally->occurrence_s, tally->occurrences * sizeof *larger);
        tally->occurrence_s = larger;
        tally->occurrence_room = room;
    }
    tally->occurrence_s[number] += seconds;
    tally->occurrences = number < tally->occurrences ? tally->occurrences : number + 1;
    return true;
}

/* Add what each step of the first half has beyond the usual time of the second. */
static bool add_excess(archsim_learner *learner, const archsim_item_tally *tally, double *excess_s,
                       size_t steps)
{
    size_t half = tally->occurrences / 2, late = tally->occurrences - half;
    double *sorted = archsim_arena_copy(learner->arena, tally->occurrence_s + half, late,
                                        sizeof *tally->occurrence_s);
    if (!sorted)
        return false;
    double usual_s = gsl_stats_median(sorted, 1, late);
    if (gsl_stats_absdev_m(sorted, 1, late, usual_s) > regular_spread * usual_s)
        return true;
    for (size_t i = 0; i < half; i++)
        excess_s[i * steps / tally->occurrences] += tally->occurrence_s[i] - usual_s;
    return true;
}

static bool is_in_loop(const archsim_item *item)
{
    return archsim_item_is_time(item) && !item->merged && archsim_item_is_corrected(item, 0);
}

static bool measure(archsim_learner *learner, size_t run, archsim_warm_up *found)
{
    const archsim_recorded_run *recorded = &learner->runs[run];
    size_t steps = (size_t)fmin(recorded->steps, MOST_STEPS_KEPT), length = 0;
    double *excess_s = archsim_arena_alloc(learner->arena, steps, sizeof *excess_s);
    double loop_s = 0, all_s = 0;
    for (size_t i = 0; excess_s && i < learner->items.count; i++) {
        const archsim_item *item = learner->items.items[i];
        const archsim_item_tally *tally = &item->tallies[run];
        loop_s += is_in_loop(item) ? tally->amounts[0] : 0;
        if (2 * (double)tally->occurrences > recorded->steps &&
            !add_excess(learner, tally, excess_s, steps))
            return false;
    }
    if (!excess_s)
        return false;
    for (size_t step = 0; step < steps; step++)
        all_s += excess_s[step];
    *found = (archsim_warm_up){0};
    if (fabs(all_s) <= least_share * loop_s || all_s >= loop_s)
        return true;
    for (double so_far_s = 0; so_far_s / all_s < 0.9;)
        so_far_s += excess_s[length++];
    double duration = (double)length * recorded->steps / (double)steps;
    double extra = recorded->steps * all_s / (loop_s - all_s);
    if (fabs(extra) > least_change * duration && extra > -duration)
        *found = (archsim_warm_up){duration, extra};
    return true;
}

static void take_out(const archsim_learner *learner, archsim_item *item)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_item_tally *tally = &item->tallies[run];
        double factor = 1 + learner->warm_up.extra_steps /
                                fmax(learner->runs[run].steps, learner->warm_up.steps);
        tally->amounts[0] /= factor;
        tally->watched_s /= factor;
        tally->touched_bytes /= factor;
        tally->serial_s /= factor;
        for (int32_t rank = 0; rank < learner->runs[run].procs; rank++)
            tally->rank_s[rank] /= factor;
    }
}

/* What the long recordings do not agree on is chance. */
bool archsim_warm_up_find(archsim_learner *learner)
{
    double most_steps = LEAST_STEPS / long_run, count = 0;
    archsim_warm_up sum = {0};
    for (size_t run = 0; run < learner->run_count; run++)
        most_steps = fmax(most_steps, learner->runs[run].steps);
    double lead = 0; /* of those that show one, over those that do not */
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_warm_up own;
        if (learner->runs[run].steps < long_run * most_steps)
            continue;
        if (!measure(learner, run, &own))
            return false;
        if (own.extra_steps * sum.extra_steps < 0)
            return true;
        lead += own.steps > 0 ? 1 : -1;
        count += own.steps > 0;
        sum.steps += own.steps;
        sum.extra_steps += own.extra_steps;
    }
    if (lead <= 0)
        return true;
    learner->warm_up = (archsim_warm_up){ceil(sum.steps / count), sum.extra_steps / count};
    for (size_t i = 0; i < learner->items.count; i++) {
        if (is_in_loop(learner->items.items[i]))
            take_out(learner, learner->items.items[i]);
    }
    return true;
}
