#include "core/study/uncertainty/outside.h"

#include <math.h>
#include <string.h>

#include "core/machine/machine.h"
#include "core/study/uncertainty/shares.h"

/*
 * Half-widths of the 90% interval: one doubling beyond the measured runs, at the most and at the
 * least; for each doubling beyond a block's counts; and on another machine or model.
 * docs/uncertainty.md says what they rest on.
 */
#define MOST_WIDENING 0.2
#define LEAST_WIDENING 0.05
#define BLOCK_WIDENING 0.03
#define CARRIED_WIDTH 0.45

/* A size that was measured at one value has its exponent in doubt, which every doubling adds to. */
#define UNVARIED_WIDENING 0.3

/* A step from zero that moves the time by less than this share is no extrapolation. */
#define NEGLIGIBLE 0.02

#define ROUNDING 1e-9

typedef struct {
    /* Of the distances in doublings: along sizes, along those that no run varied, and into what
     * no run had at all. */
    double squares, unvaried_squares, untried_squares;
    double layout; /* cores, processes and nodes grow together, so the furthest stands for all */
    double largest;
    archsim_measured_range range; /* of the largest */
    double value;
} distances;

double archsim_case_value(const archsim_study_context *study, const archsim_case *simulated,
                          const char *name)
{
    if (strcmp(name, "cores") == 0)
        return (double)simulated->outcome.cores;
    if (strcmp(name, "threads") == 0)
        return (double)simulated->outcome.threads;
    if (strcmp(name, "procs") == 0)
        return (double)simulated->outcome.processes;
    if (strcmp(name, "nodes") == 0)
        return (double)simulated->outcome.nodes;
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
    bool untried = is_choice || value * range->low <= 0;
    bool unvaried = range->low == range->high && archsim_study_find(study, range->name, &ref) &&
                    !ref.of_machine && archsim_study_param(study, ref)->prior_factor <= 1;
    if (strchr(range->name, '.'))
        *(untried    ? &all->untried_squares
          : unvaried ? &all->unvaried_squares
                     : &all->squares) += distance * distance;
    else
        all->layout = fmax(all->layout, distance);
    if (distance > all->largest) {
        all->largest = distance;
        all->range = *range;
        all->value = value;
    }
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
    if (strcmp(all->range.name, "nodes") == 0 && all->range.high == 1)
        return "no measured run crossed the network";
    const char *dot = strchr(all->range.name, '.');
    const char *covered = format_value(study, all->range.name, all->range.low);
    covered = all->range.low == all->range.high
                  ? archsim_workspace_join(&study->scratch, "only", " ", covered)
                  : archsim_workspace_join(&study->scratch, covered, " to ",
                                           format_value(study, all->range.name, all->range.high));
    return archsim_workspace_printf(&study->scratch, "%s%s is %s, and measurements cover %s",
                                    dot ? "the parameter " : "", dot ? dot + 1 : all->range.name,
                                    format_value(study, all->range.name, all->value), covered);
}

static archsim_status add_ranges(archsim_study_context *study, const archsim_case *simulated,
                                 const archsim_measured_range *ranges, size_t count, distances *all,
                                 archsim_error *err)
{
    bool carried = archsim_evidence_applied(simulated->evidence)->carried;
    for (size_t i = 0; i < count; i++) {
        const archsim_measured_range *range = &ranges[i];
        /* Another machine has other figures, and nodes of another size. */
        if (carried && (strncmp(range->name, "machine.", strlen("machine.")) == 0 ||
                        strcmp(range->name, "nodes") == 0))
            continue;
        bool negligible;
        ARCHSIM_TRY(is_negligible(study, simulated, range, &negligible, err));
        if (!negligible)
            add_distance(study, simulated, range, all);
    }
    return ARCHSIM_OK;
}

/* Each further doubling adds an independent error, so beyond the first they add in squares. */
static double widening(double doublings)
{
    return fmin(doublings, sqrt(doublings));
}

static void add_term(archsim_case *simulated, uint64_t key, const char *what, double width)
{
    archsim_term term = {.kind = ARCHSIM_DOUBT_EXTRAPOLATION,
                         .key = archsim_term_key(key, what),
                         .width = width,
                         .degrees_of_freedom = 4};
    archsim_account_add(&simulated->account, term, "extrapolation");
}

/* rate is what one doubling adds, and weight the share of the time that the ranges are about. */
static void add_distances(archsim_study_context *study, archsim_case *simulated,
                          const distances *all, uint64_t whose, double rate, double weight)
{
    simulated->doublings = fmax(simulated->doublings, all->largest);
    /* Two far points have come the same way, so only the last doubling's error is a point's own. */
    const char *name = all->range.name ? all->range.name : "";
    add_term(simulated, simulated->key, name, weight * rate * fmin(all->layout, 1));
    add_term(simulated, whose, "layout", weight * rate * sqrt(fmax(all->layout - 1, 0)));
    add_term(simulated, archsim_model_key(study), "parameters",
             weight * hypot(hypot(rate * widening(sqrt(all->squares)),
                                  UNVARIED_WIDENING * sqrt(all->unvaried_squares)),
                            MOST_WIDENING * widening(sqrt(all->untried_squares))));
    if (all->range.name && !simulated->furthest)
        simulated->furthest = describe(study, all);
}

/* A model that predicts left-out runs closely has shown that its form is right. */
static double rate_for(double tested_width)
{
    return tested_width > 0 ? fmin(fmax(2 * tested_width, LEAST_WIDENING), MOST_WIDENING)
                            : MOST_WIDENING;
}

static archsim_status measure_against_runs(archsim_study_context *study, archsim_case *simulated,
                                           archsim_error *err)
{
    const archsim_evidence *evidence = simulated->evidence;
    const archsim_applied *applied = &evidence->applied;
    distances all = {0};
    ARCHSIM_TRY(add_ranges(study, simulated, evidence->ranges, evidence->range_count, &all, err));
    for (size_t i = 0; i < applied->settings.count; i++) {
        const archsim_setting *fitted = &applied->settings.items[i];
        archsim_measured_range only = {fitted->name, fitted->number, fitted->number};
        add_distance(study, simulated, &only, &all);
    }
    if (applied->carried || applied->edited) {
        add_term(simulated, archsim_model_key(study), "carried", CARRIED_WIDTH);
        simulated->furthest =
            applied->carried
                ? archsim_workspace_printf(&study->scratch, "no run on %s was measured",
                                           archsim_machine_name(study->machine))
                : "the model has been edited since it was fitted";
    }
    add_distances(study, simulated, &all, archsim_model_key(study),
                  rate_for(evidence->is_tested && !applied->unphysical ? evidence->error.width : 0),
                  1);
    return ARCHSIM_OK;
}

static archsim_status measure_against_files(archsim_study_context *study, archsim_case *simulated,
                                            archsim_error *err)
{
    const archsim_provenance *own = &study->algorithm->provenance;
    if (simulated->outcome.work_kinds & ARCHSIM_WORK_CARRIED)
        simulated->furthest = archsim_workspace_printf(
            &study->scratch, "the code was timed on %s, and is carried over %s",
            own->machine ? own->machine : "another machine",
            simulated->outcome.work_kinds & ARCHSIM_WORK_UNSCALED
                ? "as it is, since one of the two states no scalar speed"
                : "by the cores' scalar speeds");
    distances all = {0};
    ARCHSIM_TRY(add_ranges(study, simulated, own->ranges, own->range_count, &all, err));
    add_distances(
        study, simulated, &all, archsim_model_key(study),
        rate_for(own->model.measured ? ARCHSIM_WIDTH_PER_DEVIATION * own->model.deviation : 0), 1);

    /* A machine's ranges are those of its network's benchmarks. */
    const archsim_provenance *machine = &study->machine->provenance;
    double shares[ARCHSIM_SPEED_KINDS];
    archsim_shares_estimate(&simulated->outcome, shares);
    double network = shares[ARCHSIM_SPEED_BANDWIDTH] + shares[ARCHSIM_SPEED_LATENCY];
    all = (distances){0};
    if (network > NEGLIGIBLE)
        ARCHSIM_TRY(add_ranges(study, simulated, machine->ranges, machine->range_count, &all, err));
    add_distances(study, simulated, &all, archsim_machine_key(study), MOST_WIDENING, network);

    double stretch = simulated->outcome.block_stretch;
    if (stretch > 1 + ROUNDING) {
        add_term(simulated, simulated->key, "blocks", BLOCK_WIDENING * log2(stretch));
        if (!simulated->furthest)
            simulated->furthest = archsim_workspace_printf(
                &study->scratch, "a block runs at a count %.3g times outside those that were timed",
                stretch);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_account_for_distance(archsim_study_context *study, archsim_case *simulated,
                                            archsim_error *err)
{
    /* Whole runs vouch for the blocks and the speeds in them, wherever those were measured. */
    return simulated->evidence ? measure_against_runs(study, simulated, err)
                               : measure_against_files(study, simulated, err);
}
