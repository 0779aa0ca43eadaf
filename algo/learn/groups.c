/* Rules for the groups of collectives: how many members they have, and how far apart. */
#include <math.h>

#include "algo/learn/model.h"

typedef enum {
    ALL,
    ALONG_X,
    ALONG_Y,
    ALONG_Z,
    PLANE_XY,
    PLANE_YZ,
    SHORT_SIDE,
    LONG_SIDE,
    FIXED,
    FIXED_PARTS,
    RULES
} rule;

/* The last two take their number from the recording with most ranks. */
static double value_of(rule which, const archsim_recorded_run *run, double number, double procs)
{
    const int32_t *grid = run->grid.sizes;
    int32_t sides[ARCHSIM_AXES];
    archsim_balanced_factors(run->procs, 2, sides);
    const double values[RULES] = {run->procs,
                                  grid[0],
                                  grid[1],
                                  grid[2],
                                  (double)grid[0] * grid[1],
                                  (double)grid[1] * grid[2],
                                  sides[0],
                                  sides[1],
                                  fmin(number, run->procs),
                                  ceil(run->procs / round(procs / number))};
    return values[which];
}

static const char *text_of(archsim_learner *learner, rule which, double number, double procs)
{
    static const char *const texts[] = {"procs",
                                        "grid_x",
                                        "grid_y",
                                        "grid_z",
                                        "(grid_x * grid_y)",
                                        "(grid_y * grid_z)",
                                        "largest_divisor(procs, sqrt(procs) + 1e-6)",
                                        "div(procs, largest_divisor(procs, sqrt(procs) + 1e-6))"};
    if (which == FIXED_PARTS)
        return archsim_learner_text(learner, "ceil_div(procs, %.0f)", round(procs / number));
    return which == FIXED ? archsim_learner_text(learner, "%.0f", number) : texts[which];
}

static bool applies(const archsim_learner *learner, rule which)
{
    static const int axes[RULES] = {[ALONG_X] = 1, 2, 3, 3, 3};
    return learner->axes >= axes[which];
}

static const char *find_rule(archsim_learner *learner, const archsim_item *call, bool of_stride,
                             bool *inexact)
{
    size_t largest = learner->largest;
    for (size_t run = 0; call->tallies[largest].members == 0; run++)
        largest = run;
    double procs = learner->runs[largest].procs, least_misfit = INFINITY;
    double number = of_stride ? call->tallies[largest].stride : call->tallies[largest].members;
    rule best = FIXED;
    for (rule which = ALL; which < RULES; which++) {
        double misfit = applies(learner, which) ? 0 : (double)INFINITY;
        for (size_t run = 0; isfinite(misfit) && run < learner->run_count; run++) {
            const archsim_item_tally *tally = &call->tallies[run];
            if (tally->members > of_stride)
                misfit += fabs(log(value_of(which, &learner->runs[run], number, procs) /
                                   (of_stride ? tally->stride : tally->members)));
        }
        if (misfit < least_misfit && (number > 1 || which == FIXED)) {
            least_misfit = misfit;
            best = which;
        }
    }
    *inexact |= least_misfit > 0;
    return text_of(learner, best, number, procs);
}

bool archsim_group_is_used(const archsim_learner *learner, size_t group)
{
    for (size_t i = 0; i < learner->items.count; i++) {
        if (learner->items.items[i]->group == (int)group + 1)
            return true;
    }
    return false;
}

archsim_status archsim_learn_groups(archsim_learner *learner)
{
    for (size_t i = 0; i < learner->items.count; i++) {
        archsim_item *call = learner->items.items[i];
        if (call->kind != ARCHSIM_ITEM_COLLECTIVE && call->kind != ARCHSIM_ITEM_STAR)
            continue;
        archsim_learnt_group group = {0};
        group.members = find_rule(learner, call, false, &group.inexact);
        group.stride = find_rule(learner, call, true, &group.inexact);
        if (strcmp(group.members, "1") == 0)
            call->kind = ARCHSIM_ITEM_MESSAGES;
        if (strcmp(group.members, "procs") == 0 || call->kind == ARCHSIM_ITEM_MESSAGES)
            continue;
        size_t number = 0;
        while (number < learner->groups.count &&
               (strcmp(learner->groups.items[number].members, group.members) != 0 ||
                strcmp(learner->groups.items[number].stride, group.stride) != 0))
            number++;
        if (number == learner->groups.count && !archsim_array_push(&learner->groups, group))
            return archsim_no_memory(learner->err);
        call->group = (int)number + 1;
    }
    return ARCHSIM_OK;
}
