/* The problem's shape, and the formulas for every count, size and time. */
#include <math.h>

#include "algo/learn/model.h"

static const double longest_edge = 20000; /* a label that never varies and is larger counts items */

/* That a formula for the number of steps may have: more if a label is a factor of it. */
static const double steps_misfit = 0.01, labelled_steps_misfit = 0.05;

void archsim_shape_apply(const archsim_learner *learner, archsim_recorded_run *run)
{
    const archsim_problem_shape *shape = &learner->shape;
    run->size = 1;
    for (int axis = 0; axis < shape->dimensions; axis++) {
        double extent =
            shape->labels[axis] == ARCHSIM_NO_LABEL ? 1 : run->labels[shape->labels[axis]];
        double parts =
            learner->axes ? run->grid.sizes[axis] : pow(run->procs, 1.0 / shape->dimensions);
        run->edges[axis] =
            pow(extent, shape->counts ? 1.0 / shape->dimensions : 1) / (shape->shared ? parts : 1);
        run->size *= run->edges[axis];
    }
}

static bool has_whole_run(const archsim_learner *learner)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        if (!learner->runs[run].partial && run != learner->left_out)
            return true;
    }
    return false;
}

/* The slowest rank ends the set-up. */
static double time_of(const archsim_learner *learner, const archsim_item *item, size_t run)
{
    const archsim_item_tally *tally = &item->tallies[run];
    double seconds = tally->amounts[0];
    for (int32_t rank = 0; item->in_setup && rank < learner->runs[run].procs; rank++)
        seconds = fmax(seconds, tally->rank_s[rank]);
    return seconds;
}

static archsim_observations observe_time(const archsim_learner *learner, const archsim_item *item)
{
    bool is_other = item->in_setup || item->kind <= ARCHSIM_ITEM_ROOT;
    archsim_observations seen = {.kind = is_other ? ARCHSIM_FIT_OTHER_TIME : ARCHSIM_FIT_TIME};
    for (size_t run = 0; run < learner->run_count; run++) {
        double count = archsim_schedule_count(learner, &item->schedule, run);
        double seconds = time_of(learner, item, run);
        bool counts =
            count > 0 && seconds > 0 && !(learner->runs[run].partial && has_whole_run(learner));
        seen.values[run] = counts ? seconds / count : (double)NAN;
    }
    return seen;
}

static archsim_observations observe_size(const archsim_learner *learner, const archsim_item *item,
                                         unsigned side)
{
    archsim_observations seen = {.kind = ARCHSIM_FIT_BLOCK, .side = side};
    if (item->kind == ARCHSIM_ITEM_HALO || item->kind == ARCHSIM_ITEM_WAVEFRONT)
        seen.kind = ARCHSIM_FIT_FACE;
    if (item->kind == ARCHSIM_ITEM_NEIGHBOURS)
        seen.kind = side ? ARCHSIM_FIT_DEGREE : ARCHSIM_FIT_CUT;
    for (size_t run = 0; run < learner->run_count; run++) {
        const archsim_item_tally *tally = &item->tallies[run];
        bool counts =
            tally->count > 0 && tally->messages[seen.kind == ARCHSIM_FIT_DEGREE ? 0 : side] > 0;
        seen.values[run] = counts ? tally->amounts[side] / tally->count : (double)NAN;
        seen.members[run] = item->group ? tally->members : learner->runs[run].procs;
    }
    return seen;
}

static archsim_formula fit_item(const archsim_learner *learner, const archsim_item *item,
                                unsigned side)
{
    archsim_observations seen = archsim_item_is_time(item) ? observe_time(learner, item)
                                                           : observe_size(learner, item, side);
    return archsim_formula_fit(learner, &seen);
}

static void fit_count(const archsim_learner *learner, archsim_item *item)
{
    const archsim_item *counted = item->call && item->previous == item->call ? item->call : item;
    archsim_observations seen = {.kind = ARCHSIM_FIT_COUNT};
    for (size_t run = 0; run < learner->run_count; run++) {
        double count = counted->tallies[run].count;
        seen.values[run] =
            count > 0 ? count / (item->in_setup ? 1 : learner->runs[run].steps) : (double)NAN;
        seen.members[run] = learner->runs[run].procs;
    }
    item->schedule.count = archsim_formula_fit(learner, &seen);
}

static double weight(const archsim_learner *learner, const archsim_item *item, unsigned side)
{
    const archsim_item_tally *tally = &item->tallies[learner->largest];
    if (archsim_item_is_time(item))
        return side == 0 && item->kind >= ARCHSIM_ITEM_COMPUTE ? tally->amounts[0] : 0;
    return tally->amounts[side] * tally->messages[side];
}

/* The mean score of the times and that of the sizes, each by their weights. */
static double misfit_of_shape(archsim_learner *learner)
{
    for (size_t run = 0; run < learner->run_count; run++)
        archsim_shape_apply(learner, &learner->runs[run]);
    double totals[2] = {0}, scores[2] = {0}, weights[2] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < learner->items.count * ARCHSIM_SIDES; i++) {
            archsim_item *item = learner->items.items[i / ARCHSIM_SIDES];
            unsigned side = i % ARCHSIM_SIDES, is_time = archsim_item_is_time(item);
            double own = weight(learner, item, side);
            totals[is_time] += pass == 0 ? own : 0;
            if (pass == 0 || own <= 0.02 * totals[is_time])
                continue;
            if (item->schedule.varies)
                fit_count(learner, item);
            scores[is_time] += own * fit_item(learner, item, side).score;
            weights[is_time] += own;
        }
    }
    return (weights[0] > 0 ? scores[0] / weights[0] : 0) +
           (weights[1] > 0 ? scores[1] / weights[1] : 0);
}

static bool has_varying_size(const archsim_learner *learner)
{
    for (int label = 0; label < learner->label_count; label++) {
        if (label != learner->steps_label && archsim_label_varies(learner, label))
            return true;
    }
    return false;
}

/* Of shapes that fit alike, take the one that people would mean. Infinite if it cannot be. */
static double oddness(const archsim_learner *learner, const archsim_problem_shape *shape)
{
    double cost = 0.03 * shape->dimensions + 0.04 * !shape->shared;
    for (int axis = 0; axis < shape->dimensions; axis++) {
        int label = shape->labels[axis], before = shape->labels[axis ? axis - 1 : 0];
        if (label != before &&
            (shape->counts || label == ARCHSIM_NO_LABEL || before == ARCHSIM_NO_LABEL))
            return INFINITY;
        if (label == ARCHSIM_NO_LABEL)
            return shape->counts ? (double)INFINITY
                                 : cost + (has_varying_size(learner) ? 0.5 : 0.05);
        for (size_t run = 0; run < learner->run_count; run++) {
            if (learner->runs[run].labels[label] == 0)
                return INFINITY;
        }
        bool varies = archsim_label_varies(learner, label);
        bool is_large = learner->runs[0].labels[label] > longest_edge;
        cost += (label == learner->steps_label ? 0.3 : 0) + (varies ? 0 : 0.004) +
                (label < before   ? 0.002
                 : label > before ? -0.001
                                  : 0) +
                (shape->counts != is_large ? 0.005 : 0);
    }
    return cost;
}

void archsim_learn_shape(archsim_learner *learner)
{
    archsim_problem_shape best = {0};
    double least = INFINITY;
    int choices = learner->label_count + 1;
    for (int dimensions = learner->axes ? learner->axes : 1; dimensions <= ARCHSIM_AXES;
         dimensions++) {
        for (int code = 0; code < 4 * (int)pow(choices, dimensions); code++) {
            archsim_problem_shape shape = {dimensions, .counts = code & 1, .shared = code & 2};
            for (int axis = 0, rest = code / 4; axis < ARCHSIM_AXES; axis++, rest /= choices)
                shape.labels[axis] = rest % choices - 1;
            double cost = oddness(learner, &shape);
            learner->shape = shape;
            if (isfinite(cost) && (cost += misfit_of_shape(learner)) < least) {
                least = cost;
                best = shape;
            }
        }
    }
    learner->shape = best;
    for (size_t run = 0; run < learner->run_count; run++)
        archsim_shape_apply(learner, &learner->runs[run]);
}

static double loop_s(const archsim_learner *learner, size_t run, int32_t rank)
{
    double seconds = 0;
    for (size_t i = 0; i < learner->items.count; i++) {
        const archsim_item *item = learner->items.items[i];
        if (archsim_item_is_time(item) && archsim_item_is_corrected(item, 0))
            seconds += item->tallies[run].rank_s[rank];
    }
    return seconds;
}

/* Recordings with more ranks are more like a large run, so they count for much more. Where the
 * slowest rank changes from phase to phase, all wait longer than their totals tell; a replay shows
 * by how much. */
static void find_imbalance(archsim_learner *learner)
{
    double above = 0, below = 0, weights = 0, waiting = 0, replayed = 0;
    for (size_t run = 0; run < learner->run_count; run++) {
        int32_t procs = learner->runs[run].procs;
        double most_s = 0, least_s = INFINITY, mean_s = 0, own = (double)procs * procs;
        for (int32_t rank = 0; rank < procs; rank++) {
            double seconds = loop_s(learner, run, rank);
            most_s = fmax(most_s, seconds);
            least_s = fmin(least_s, seconds);
            mean_s += seconds / procs;
        }
        if (run == learner->left_out || mean_s == 0)
            continue;
        above += own * (most_s / mean_s - 1);
        below += own * (1 - least_s / mean_s);
        weights += own;
        if (!isnan(learner->runs[run].unexplained)) {
            waiting += own * learner->runs[run].unexplained * most_s / mean_s;
            replayed += own;
        }
    }
    double imbalance = weights > 0 ? above / weights + (replayed > 0 ? waiting / replayed : 0) : 0;
    learner->imbalance = imbalance > 0.01 ? imbalance : 0;
    learner->skew = below > 0.01 * weights ? fmax(round(above / below), 1) : 1;
    /* No rank may be so far below the mean that its time is negative. */
    learner->imbalance = fmin(learner->imbalance, 6);
    while (archsim_skewed_mean(learner->skew) * (1.02 + learner->imbalance) > 1)
        learner->skew++;
}

static void find_serial_share(archsim_learner *learner)
{
    double serial_s = 0, all_s = 0;
    for (size_t i = 0; i < learner->items.count; i++) {
        const archsim_item *item = learner->items.items[i];
        for (size_t run = 0; run < learner->run_count; run++) {
            if (!archsim_item_is_time(item) || item->in_setup ||
                learner->runs[run].trace->threads == 1)
                continue;
            serial_s += item->tallies[run].serial_s;
            all_s += item->tallies[run].amounts[0];
        }
    }
    learner->serial_share = all_s > 0 ? serial_s / all_s : 0;
}

static const archsim_recorded_run *largest_problem_below(const archsim_learner *learner,
                                                         double limit)
{
    const archsim_recorded_run *found = NULL;
    for (const archsim_recorded_run *run = learner->runs; run < learner->runs + learner->run_count;
         run++) {
        if (run != &learner->runs[learner->left_out] && run->size * run->procs < limit &&
            (!found || run->size * run->procs > found->size * found->procs))
            found = run;
    }
    return found;
}

/* The largest problems are the best guide to steps that no formula has: they have met a limit, or
 * they grow with the problem's edge or its square, as a stable time step makes them. */
static archsim_formula extend_steps(const archsim_learner *learner)
{
    const archsim_recorded_run *last = largest_problem_below(learner, INFINITY);
    double problem = last->size * last->procs, dimensions = learner->shape.dimensions, power = 0;
    const archsim_recorded_run *before = largest_problem_below(learner, problem / 1.5);
    if (before)
        power = log(last->steps / before->steps) / log(problem / (before->size * before->procs));
    power = fmin(fmax(round(power * dimensions), 0), 2) / dimensions;
    return (archsim_formula){.coefficient = last->steps / pow(problem, power),
                             .size_power = power,
                             .procs_power = power,
                             .label = ARCHSIM_NO_LABEL};
}

static archsim_formula fit_steps(const archsim_learner *learner)
{
    archsim_observations steps = {.kind = ARCHSIM_FIT_COUNT};
    for (size_t run = 0; run < learner->run_count; run++) {
        steps.values[run] = learner->runs[run].steps;
        steps.members[run] = learner->runs[run].procs;
    }
    archsim_formula fitted = archsim_formula_fit(learner, &steps);
    double misfit = fitted.label == ARCHSIM_NO_LABEL ? steps_misfit : labelled_steps_misfit;
    for (size_t i = 0; i < learner->run_count; i++) {
        const archsim_recorded_run *run = &learner->runs[i];
        double value = archsim_formula_value(learner, &fitted, run, run->procs);
        if (i != learner->left_out && fabs(value - run->steps) > 0.5 + misfit * run->steps)
            return extend_steps(learner);
    }
    return fitted;
}

static void fit_amounts(const archsim_learner *learner, archsim_item *item)
{
    for (unsigned side = 0; side < (archsim_item_is_time(item) ? 1 : ARCHSIM_SIDES); side++)
        item->formulas[side] = fit_item(learner, item, side);
    if (item->kind != ARCHSIM_ITEM_HALO)
        return;
    archsim_observations sides[ARCHSIM_SIDES];
    for (unsigned side = 0; side < ARCHSIM_SIDES; side++)
        sides[side] = observe_size(learner, item, side);
    archsim_faces_fit(learner, sides, item->formulas);
}

void archsim_learn_figures(archsim_learner *learner)
{
    archsim_observations memory = {.kind = ARCHSIM_FIT_MEMORY};
    for (size_t run = 0; run < learner->run_count; run++) {
        const archsim_recorded_run *recorded = &learner->runs[run];
        memory.members[run] = recorded->procs;
        for (int32_t rank = 0; rank < recorded->procs; rank++)
            memory.values[run] += recorded->trace->ranks[rank].memory_bytes / recorded->procs;
    }
    learner->steps = fit_steps(learner);
    learner->memory = archsim_formula_fit(learner, &memory);
    for (size_t i = 0; i < learner->items.count; i++) {
        archsim_item *item = learner->items.items[i];
        if (item->schedule.varies)
            fit_count(learner, item);
        fit_amounts(learner, item);
    }
    archsim_learn_corrections(learner);
    find_imbalance(learner);
    find_serial_share(learner);
}
