/*
 * Caches and whole cells make steps that no short formula has. With a correction the model meets
 * each recording, so one with the target's size for each rank settles its costs.
 */
#include <math.h>

#include "algo/learn/model.h"

/* Recordings within this factor in size share a correction, so that their noise averages out. */
static const double similar_size = 1.25, same_size = 1.02;
static const double least_jump = 1.12;

/* What a recording's loop has, over what the formulas give; NaN if it has none. */
static double shortfall(const archsim_learner *learner, size_t run, bool of_time)
{
    double recorded = 0, modelled = 0;
    for (size_t i = 0; i < learner->items.count * ARCHSIM_SIDES; i++) {
        const archsim_item *item = learner->items.items[i / ARCHSIM_SIDES];
        const archsim_item_tally *tally = &item->tallies[run];
        const archsim_formula *formula = &item->formulas[i % ARCHSIM_SIDES];
        if (!archsim_item_is_corrected(item, i % ARCHSIM_SIDES) ||
            archsim_item_is_time(item) != of_time)
            continue;
        double copies = of_time ? 1 : tally->messages[i % ARCHSIM_SIDES];
        double count =
            of_time ? archsim_schedule_count(learner, &item->schedule, run) : tally->count;
        recorded += copies * tally->amounts[i % ARCHSIM_SIDES];
        modelled += copies * count *
                    archsim_formula_value(learner, formula, &learner->runs[run],
                                          item->group ? tally->members : learner->runs[run].procs);
    }
    return recorded > 0 && modelled > 0 ? recorded / modelled : (double)NAN;
}

bool archsim_item_is_corrected(const archsim_item *item, unsigned side)
{
    if (archsim_item_is_time(item))
        return side == 0 && !item->in_setup && item->kind >= ARCHSIM_ITEM_COMPUTE;
    return item->kind >= ARCHSIM_ITEM_HALO && item->kind != ARCHSIM_ITEM_STAR &&
           !(item->kind == ARCHSIM_ITEM_NEIGHBOURS && side > 0) &&
           !archsim_formula_is_constant(&item->formulas[side]);
}

static archsim_learnt_correction find_factors(const archsim_learner *learner, bool of_time,
                                              double width)
{
    archsim_learnt_correction found = {0};
    bool matters = false;
    for (double floor = 0;; found.count++) {
        double least = INFINITY, sizes = 0, factors = 0, weights = 0;
        for (size_t run = 0; run < learner->run_count; run++) {
            if (run != learner->left_out && learner->runs[run].size > floor &&
                !isnan(shortfall(learner, run, of_time)))
                least = fmin(least, learner->runs[run].size);
        }
        for (size_t run = 0; isfinite(least) && run < learner->run_count; run++) {
            const archsim_recorded_run *recorded = &learner->runs[run];
            double factor = shortfall(learner, run, of_time);
            if (run == learner->left_out || recorded->size < least ||
                recorded->size > width * least || isnan(factor))
                continue;
            double own = recorded->procs * recorded->steps;
            weights += own;
            sizes += own * recorded->size;
            factors += own * factor;
        }
        if (weights == 0)
            return matters ? found : (archsim_learnt_correction){0};
        found.sizes[found.count] = sizes / weights;
        found.factors[found.count] = factors / weights;
        matters |= fabs(factors / weights - 1) > (of_time ? 0.02 : 0.005);
        floor = width * least;
    }
}

/* Beyond the largest size a trend stays where it ended. Factors that rise and fall are noise, or
 * the teeth of a saw, and return to their mean. */
static void continue_beyond(archsim_learnt_correction *correction)
{
    size_t count = correction->count;
    const double *end = correction->factors + count;
    if (count < 3 || (end[-1] - end[-2]) * (end[-2] - end[-3]) >= 0)
        return;
    correction->sizes[count] = similar_size * correction->sizes[count - 1];
    correction->factors[count] = (end[-1] + end[-2] + end[-3]) / 3;
    correction->count++;
}

bool archsim_learnt_sizes_jump(const archsim_learner *learner)
{
    return learner->jump > least_jump;
}

void archsim_learn_corrections(archsim_learner *learner)
{
    archsim_learnt_correction *sizes = &learner->size_correction;
    bool on_grid = !archsim_learnt_gridless(learner);
    *sizes = find_factors(learner, false, on_grid ? same_size : similar_size);
    learner->jump = 1;
    for (size_t i = 1; on_grid && i < sizes->count; i++)
        learner->jump =
            fmax(learner->jump, exp(fabs(log(sizes->factors[i] / sizes->factors[i - 1]))));
    learner->time_correction =
        find_factors(learner, true, archsim_learnt_sizes_jump(learner) ? same_size : similar_size);
    continue_beyond(sizes);
    continue_beyond(&learner->time_correction);
}
