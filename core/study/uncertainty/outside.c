#include "core/study/uncertainty/outside.h"

#include <math.h>
#include <string.h>

/*
 * Half-widths of the 90% interval: one doubling beyond a calibration, for each doubling beyond a
 * block's counts, and on another machine. docs/uncertainty.md says what they rest on.
 */
#define MODEL_WIDENING 0.2
#define BLOCK_WIDENING 0.03
#define CARRIED_WIDTH 0.45

/* A step from zero that moves the time by less than this share is no extrapolation. */
#define NEGLIGIBLE 0.02

#define ROUNDING 1e-9

typedef struct {
    double squares; /* of the distances, in doublings */
    double largest;
    const char *name;
    double value, low, high;
} distances;

double archsim_case_value(const archsim_study_context *study, const archsim_case *simulated,
                          const char *name)
{
    if (strcmp(name, "cores") == 0)
        return (double)simulated->outcome.cores;
    if (strcmp(name, "threads") == 0)
        return (double)simulated->outcome.threads;
    archsim_param_ref ref;
    if (!archsim_study_find(study, name, &ref))
        return NAN;
    return archsim_value_real(simulated->values.of[ref.of_machine][ref.index]);
}

double archsim_doublings_outside(double value, const archsim_measured_range *range, bool is_choice)
{
    double nearest = fmin(fmax(value, range->low), range->high);
    if (isnan(value) || fabs(value - nearest) <= ROUNDING * fabs(nearest))
        return 0;
    return is_choice || value * nearest <= 0 ? 1 : fabs(log2(value / nearest));
}

/* Such as a few sensors, where the measured runs had none. */
static archsim_status is_negligible(archsim_study_context *study, const archsim_case *simulated,
                                    const archsim_measured_range *range, bool *negligible,
                                    archsim_error *err)
{
    archsim_param_ref ref;
    *negligible = range->low == 0 && range->high == 0 &&
                  archsim_case_value(study, simulated, range->name) > 0 &&
                  archsim_study_find(study, range->name, &ref) &&
                  archsim_study_param(study, ref)->choice_count == 0 &&
                  !archsim_study_param(study, ref)->max;
    if (!*negligible)
        return ARCHSIM_OK;
    archsim_outcome without;
    ARCHSIM_TRY(archsim_case_vary(study, simulated, (archsim_setting){range->name, NULL, 0},
                                  ARCHSIM_SUMMARY, &without, negligible, err));
    double makespan_s = simulated->outcome.makespan_s;
    /* No effect at all means that the model knows nothing of it. */
    *negligible = *negligible && without.makespan_s != makespan_s &&
                  fabs(without.makespan_s - makespan_s) < NEGLIGIBLE * makespan_s;
    return ARCHSIM_OK;
}

static void add_distance(const archsim_study_context *study, const archsim_case *simulated,
                         const archsim_measured_range *range, distances *all)
{
    archsim_param_ref ref;
    bool is_choice = strchr(range->name, '.') && archsim_study_find(study, range->name, &ref) &&
                     archsim_study_param(study, ref)->choice_count > 0;
    double value = archsim_case_value(study, simulated, range->name);
    double distance = archsim_doublings_outside(value, range, is_choice);
    double squares = all->squares + distance * distance;
    if (distance > all->largest)
        *all = (distances){0, distance, range->name, value, range->low, range->high};
    all->squares = squares;
}

static const char *format_value(archsim_study_context *study, const char *name, double number)
{
    archsim_param_ref ref;
    if (archsim_study_find(study, name, &ref) && strchr(name, '.'))
        return archsim_value_describe(study, ref, archsim_real(number)).text;
    return archsim_workspace_printf(&study->scratch, "%.15g", number);
}

static const char *describe(archsim_study_context *study, const distances *all)
{
    const char *dot = strchr(all->name, '.');
    const char *covered = format_value(study, all->name, all->low);
    covered = all->low == all->high
                  ? archsim_workspace_join(&study->scratch, "only", " ", covered)
                  : archsim_workspace_join(&study->scratch, covered, " to ",
                                           format_value(study, all->name, all->high));
    return archsim_workspace_printf(&study->scratch, "%s is %s, and the calibration covers %s",
                                    dot ? dot + 1 : all->name,
                                    format_value(study, all->name, all->value), covered);
}

static archsim_status measure_against_runs(archsim_study_context *study, archsim_case *simulated,
                                           archsim_error *err)
{
    const archsim_evidence *evidence = simulated->evidence;
    const archsim_applied *applied = &evidence->applied;
    distances all = {0};
    for (size_t i = 0; i < evidence->range_count; i++) {
        const archsim_measured_range *range = &evidence->ranges[i];
        bool negligible;
        ARCHSIM_TRY(is_negligible(study, simulated, range, &negligible, err));
        if (!negligible &&
            (!applied->carried || strncmp(range->name, "machine.", strlen("machine.")) != 0))
            add_distance(study, simulated, range, &all);
    }
    for (size_t i = 0; i < applied->settings.count; i++) {
        const archsim_setting *fitted = &applied->settings.items[i];
        archsim_measured_range only = {fitted->name, fitted->number, fitted->number};
        add_distance(study, simulated, &only, &all);
    }
    /* Each further doubling adds an independent error, so they add in squares. */
    double doublings = sqrt(all.squares);
    simulated->outside_width = hypot(MODEL_WIDENING * fmin(doublings, sqrt(doublings)),
                                     applied->carried ? CARRIED_WIDTH : 0);
    if (applied->carried)
        simulated->furthest = archsim_workspace_printf(&study->scratch, "no run on %s was measured",
                                                       archsim_machine_name(study->machine));
    else if (all.name)
        simulated->furthest = describe(study, &all);
    return ARCHSIM_OK;
}

archsim_status archsim_case_measure_outside(archsim_study_context *study, archsim_case *simulated,
                                            archsim_error *err)
{
    simulated->outside_width = 0;
    simulated->furthest = NULL;
    double stretch = simulated->outcome.block_stretch;
    /* Whole runs vouch for the blocks in them, at whatever counts they used. */
    if (simulated->evidence)
        return measure_against_runs(study, simulated, err);
    if (stretch > 1 + ROUNDING) {
        simulated->outside_width = BLOCK_WIDENING * log2(stretch);
        simulated->furthest = archsim_workspace_printf(
            &study->scratch, "a block runs at a count %.3g times outside those that were timed",
            stretch);
    }
    return ARCHSIM_OK;
}
