/* The main loop, and how often each item happens before it and in it. */
#include <math.h>

#include "algo/learn/model.h"

enum {
    MOST_PERIODS_TRIED = 400,
    MOST_ANCHORS_TRIED = 4
};

static const double tolerated_misfit = 0.03;

static double weight_s(const archsim_learner *learner, const archsim_item *item)
{
    double seconds = 0;
    for (size_t run = 0; archsim_item_is_time(item) && run < learner->run_count; run++)
        seconds += item->tallies[run].amounts[0];
    return seconds;
}

/* A time that leads up to every one of its calls has no count of its own. */
static const archsim_item *counted(const archsim_item *item)
{
    return archsim_item_is_time(item) && item->call && item->previous == item->call ? item->call
                                                                                    : item;
}

static bool is_named_as_steps(const char *name)
{
    static const char *const parts[] = {"step", "iter", "cycle", "sweep", "round", "repe", "reps"};
    for (size_t i = 0; i < ARCHSIM_COUNT(parts); i++) {
        if (strcasestr(name, parts[i]))
            return true;
    }
    return strcasecmp(name, "nt") == 0 || strcasecmp(name, "its") == 0;
}

static bool follows_label(const archsim_learner *learner, const archsim_item *item, int label)
{
    size_t most = 0, least = 0;
    for (size_t run = 0; run < learner->run_count; run++) {
        double value = learner->runs[run].labels[label];
        most = value > learner->runs[most].labels[label] ? run : most;
        least = value < learner->runs[least].labels[label] ? run : least;
    }
    double low = learner->runs[least].labels[label], high = learner->runs[most].labels[label];
    double base = item->tallies[least].count;
    if (low == high && (low < 4 || fabs(base - low) > 1))
        return false;
    double slope = high > low ? (item->tallies[most].count - base) / (high - low) : 1;
    for (size_t run = 0; run < learner->run_count; run++) {
        double count = item->tallies[run].count;
        if (fabs(base + slope * (learner->runs[run].labels[label] - low) - count) >
            1 + 0.05 * count)
            return false;
    }
    return slope >= 0.5;
}

/* The label that the counts of most computing follow. Its name decides where they cannot. */
static int find_steps_label(const archsim_learner *learner)
{
    int best = ARCHSIM_NO_LABEL;
    double best_merit = 0.2;
    for (int label = 0; label < learner->label_count; label++) {
        double all_s = 0, following_s = 0;
        bool whole = true;
        for (size_t run = 0; run < learner->run_count; run++)
            whole &= learner->runs[run].labels[label] >= 1 &&
                     fmod(learner->runs[run].labels[label], 1) == 0;
        for (size_t i = 0; i < learner->items.count; i++) {
            const archsim_item *item = learner->items.items[i];
            double seconds = item->merged ? 0 : weight_s(learner, item);
            all_s += seconds;
            following_s +=
                seconds > 0 && follows_label(learner, counted(item), label) ? seconds : 0;
        }
        double merit = following_s / fmax(all_s, 1e-30) + is_named_as_steps(learner->labels[label]);
        if (whole && merit > best_merit) {
            best_merit = merit;
            best = label;
        }
    }
    return best;
}

/* The item that has most computing, of those that recur, but less often than `too_often`. */
static const archsim_item *find_anchor(const archsim_learner *learner, double too_often)
{
    const archsim_item *anchor = NULL;
    double most_s = 0;
    for (size_t i = 0; i < learner->items.count; i++) {
        const archsim_item *item = learner->items.items[i];
        double seconds = item->merged ? 0 : weight_s(learner, item);
        double count = counted(item)->tallies[learner->largest].count;
        if (seconds > most_s && count >= 2 && count < too_often) {
            most_s = seconds;
            anchor = counted(item);
        }
    }
    return anchor;
}

static double in_loop(const archsim_schedule_of_item *schedule, double steps)
{
    double periods = schedule->period ? steps / (double)schedule->period : 0;
    return (double)schedule->each * steps +
           schedule->extra * (schedule->from_first ? ceil(periods) : floor(periods));
}

double archsim_schedule_count(const archsim_learner *learner,
                              const archsim_schedule_of_item *schedule, size_t run)
{
    const archsim_recorded_run *recorded = &learner->runs[run];
    if (schedule->varies == ARCHSIM_FIXED_COUNT)
        return in_loop(schedule, recorded->steps) +
               (double)(schedule->before < 0 ? -schedule->each : schedule->before);
    double count = archsim_formula_value(learner, &schedule->count, recorded, recorded->procs);
    return fmax(round(count), 1) *
           (schedule->varies == ARCHSIM_COUNT_IN_STEP ? recorded->steps : 1);
}

typedef struct {
    const archsim_learner *learner;
    const archsim_item *item;
    size_t longest;  /* the recording with most steps among those that have the item */
    bool steps_vary; /* among those */
    bool absent;     /* from some recording */
    bool inside, may_loop;
    double gap;         /* steps from one time to the next, as its places suggest; 0 if not known */
    double most_before; /* that one number of steps leaves believable */
    archsim_schedule_of_item best;
    double least_cost, misfit;
} search;

static void consider(search *s, archsim_schedule_of_item schedule)
{
    const archsim_learner *learner = s->learner;
    double least = INFINITY, total = 0, misfit = 0;
    for (size_t run = 0; run < learner->run_count; run++) {
        double count = s->item->tallies[run].count;
        least =
            count > 0 ? fmin(least, count - in_loop(&schedule, learner->runs[run].steps)) : least;
    }
    bool skips = schedule.each > 0 && !schedule.period && least == -(double)schedule.each;
    schedule.before = skips ? -1 : (int64_t)fmin(fmax(least, 0), s->most_before);
    for (size_t run = 0; run < learner->run_count; run++) {
        double count = s->item->tallies[run].count;
        total += count;
        misfit += count > 0 ? fabs(count - archsim_schedule_count(learner, &schedule, run)) : 0;
    }
    /* Of periods that fit alike, take the one that was seen, or else the longest. */
    double period = (double)schedule.period, cost = misfit / total;
    if (period > 0)
        cost += 1e-3 + 1e-4 * (s->gap > 0 ? fabs(log(period / s->gap)) : 1 / period) +
                1e-6 * (schedule.from_first + (schedule.extra < 0) + (schedule.before > 0));
    if (cost < s->least_cost) {
        s->least_cost = cost;
        s->misfit = misfit / total;
        s->best = schedule;
    }
}

static void consider_periods(search *s, int64_t each, int extra)
{
    double steps = s->learner->runs[s->longest].steps;
    double rest = extra * (s->item->tallies[s->longest].count - (double)each * steps);
    double low = fmax(2, floor(steps / (2 * fabs(rest) + 2)));
    double high = fmin(steps, 3 * steps / fmax(rest, 1));
    /* What happens in a few steps in a row, as when a solver nears its end, has no period. */
    if (each == 0 && s->gap > 0)
        high = fmin(high, 2.5 * s->gap);
    for (int64_t period = (int64_t)low, stride = 1 + (int64_t)((high - low) / MOST_PERIODS_TRIED);
         period <= (int64_t)high; period += stride) {
        for (int from_first = 0; from_first < 2; from_first++)
            consider(s,
                     (archsim_schedule_of_item){
                         .each = each, .period = period, .extra = extra, .from_first = from_first});
    }
}

static bool interleave(const archsim_item_tally *own, const archsim_item_tally *loop)
{
    return own->count >= 2 && own->last > loop->first && own->first < loop->last;
}

/* An item's place tells the loop from the set-up, unless its counts are evidence enough. */
static void place(search *s, const archsim_item *anchor)
{
    const archsim_item_tally *own = &s->item->tallies[s->longest];
    const archsim_item_tally *loop = anchor ? &anchor->tallies[s->longest] : own;
    double steps = s->learner->runs[s->longest].steps;
    s->inside = anchor && interleave(own, loop);
    if (s->inside && 2 * own->count <= steps + 2)
        s->gap =
            (own->last - own->first) / (own->count - 1) * (steps - 1) / (loop->last - loop->first);
    s->may_loop =
        s->inside || (anchor && !s->absent && (s->steps_vary || 2 * own->count >= fmax(steps, 10)));
    if (s->steps_vary || !s->may_loop)
        s->most_before = INFINITY;
    else
        s->most_before = 2 * own->count < steps ? 1 : 2 + 2 * own->count / steps;
}

static void schedule_item(const archsim_learner *learner, const archsim_item *anchor,
                          archsim_item *item, int64_t known_period)
{
    search s = {.learner = learner, .item = item, .longest = SIZE_MAX, .least_cost = INFINITY};
    for (size_t run = 0; run < learner->run_count; run++) {
        s.absent |= item->tallies[run].count == 0;
        if (item->tallies[run].count == 0)
            continue;
        s.steps_vary |=
            s.longest != SIZE_MAX && learner->runs[run].steps != learner->runs[s.longest].steps;
        if (s.longest == SIZE_MAX || learner->runs[run].steps > learner->runs[s.longest].steps)
            s.longest = run;
    }
    if (s.longest == SIZE_MAX)
        return;
    place(&s, anchor);
    s.gap = s.gap > 0 ? s.gap : (double)known_period;
    double count = item->tallies[s.longest].count, steps = learner->runs[s.longest].steps;
    consider(&s, (archsim_schedule_of_item){0});
    int64_t most = (int64_t)(count / steps) + 1;
    for (int64_t each = most; s.may_loop && each >= 0 && each > most - MOST_PERIODS_TRIED; each--) {
        consider(&s, (archsim_schedule_of_item){.each = each});
        if (each >= most - 2)
            consider_periods(&s, each, 1);
        if (each > 0 && each >= most - 1)
            consider_periods(&s, each, -1);
    }
    s.best.corners = item->schedule.corners;
    if (s.misfit > tolerated_misfit && (!s.inside || count >= steps))
        s.best = (archsim_schedule_of_item){.corners = s.best.corners,
                                            .varies = s.inside ? ARCHSIM_COUNT_IN_STEP
                                                               : ARCHSIM_COUNT_IN_SETUP};
    item->schedule = s.best;
}

static void schedule_all(archsim_learner *learner, const archsim_item *anchor)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_recorded_run *recorded = &learner->runs[run];
        recorded->steps = learner->steps_label != ARCHSIM_NO_LABEL
                              ? recorded->labels[learner->steps_label]
                          : anchor ? fmax(anchor->tallies[run].count, 1)
                                   : 1;
    }
    /* What is left out every so many steps mostly makes way for something that has that period. */
    int64_t known_period = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < learner->items.count; i++) {
            archsim_item *item = learner->items.items[i];
            if (item->merged || counted(item) != item || (pass == 1 && item->schedule.extra >= 0))
                continue;
            schedule_item(learner, anchor, item, pass ? known_period : 0);
            if (item->schedule.extra > 0 && !archsim_item_is_time(item))
                known_period = item->schedule.period;
        }
    }
    for (size_t i = 0; i < learner->items.count; i++)
        learner->items.items[i]->schedule = counted(learner->items.items[i])->schedule;
}

/* The largest share of a recording's computing that the schedules miscount, or put before the loop
 * although it recurs within. */
static double miscounted(const archsim_learner *learner, const archsim_item *anchor)
{
    double largest = 0;
    for (size_t run = 0; run < learner->run_count; run++) {
        double all_s = 0, wrong_s = 0;
        for (size_t i = 0; i < learner->items.count; i++) {
            const archsim_item *item = learner->items.items[i];
            const archsim_item_tally *own = &counted(item)->tallies[run];
            if (item->merged || !archsim_item_is_time(item) || own->count == 0)
                continue;
            double count = archsim_schedule_count(learner, &item->schedule, run);
            double wrong = item->schedule.varies ? 0 : fabs(count / own->count - 1);
            if (interleave(own, &anchor->tallies[run]) && item->schedule.before > 2 &&
                2 * (double)item->schedule.before > own->count)
                wrong = 1;
            all_s += item->tallies[run].amounts[0];
            wrong_s += wrong * item->tallies[run].amounts[0];
        }
        largest = fmax(largest, all_s > 0 ? wrong_s / all_s : 0);
    }
    return largest;
}

/* The costliest part may be an inner loop whose length varies, as over the levels of a multigrid
 * solver. Rarer parts then have no period, and one of those counts the steps. */
void archsim_schedules_find(archsim_learner *learner)
{
    const archsim_item *anchor = find_anchor(learner, INFINITY), *outer = anchor;
    learner->steps_label = anchor ? find_steps_label(learner) : ARCHSIM_NO_LABEL;
    for (int depth = 0; outer && depth < MOST_ANCHORS_TRIED; depth++) {
        schedule_all(learner, outer);
        if (learner->steps_label != ARCHSIM_NO_LABEL ||
            miscounted(learner, outer) <= tolerated_misfit)
            return;
        outer = find_anchor(learner, outer->tallies[learner->largest].count / 1.5);
    }
    schedule_all(learner, anchor);
}
