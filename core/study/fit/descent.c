#include "core/study/fit/descent.h"

#include <math.h>
#include <string.h>

#include "core/study/fit/slopes.h"
#include "core/study/uncertainty/shares.h"

/* Limits that leave a logarithm less room than this fix it. */
#define NARROWEST 0.1

/* No parameter moves by more than a factor of e^3 before the simulator is asked again. */
#define LONGEST_STEP 3.0

/* A surrogate that is off by less than this share of the noise keeps its slopes. */
#define TRUSTED_MISS 0.05

/* Keeps exp(log(limit)) on the right side of a limit. */
#define MARGIN 1e-12

/* A speed gets a slowdown of its own if it decides so much of a run that no parameter can change.
 */
#define UNCOVERED_SHARE 0.05

/* How far the marked parameters can move a time, in deviations of their joint prior. */
#define REACH 2.5

enum {
    MOST_STEPS = 20,
    MOST_HALVINGS = 3
};

static archsim_status add_unknown(archsim_fit_problem *problem, archsim_param_ref ref,
                                  double deviation, archsim_error *err)
{
    archsim_study_context *study = problem->measured->study;
    const archsim_param *param = archsim_study_param(study, ref);
    const archsim_value *values = problem->measured->cases[0].values.of[ref.of_machine];
    double prior = archsim_value_real(values[ref.index]);
    if (!(prior > 0))
        return archsim_bad_input(err, param->location,
                                 "'%s' cannot be fitted from a default of %g; give it a positive "
                                 "first guess",
                                 param->name, prior);
    if (problem->count == ARCHSIM_MAX_FITTED)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, param->location,
                               "at most %d parameters can be fitted; take fit= off some",
                               ARCHSIM_MAX_FITTED);
    double low, high;
    ARCHSIM_TRY(archsim_param_limits(param, values, &low, &high, err));
    archsim_unknown unknown = {.ref = ref,
                               .name = archsim_param_full_name(study, ref, &study->scratch),
                               .default_value = prior,
                               .prior = log(prior),
                               .deviation = deviation,
                               .low = log(fmax(low, 0)) + MARGIN,
                               .high = log(high) - MARGIN};
    if (unknown.high - unknown.low >= NARROWEST) /* otherwise its limits fix it */
        problem->unknowns[problem->count++] = unknown;
    return ARCHSIM_OK;
}

static archsim_status allocate(const archsim_fit_problem *problem, archsim_surrogate *surrogate,
                               archsim_error *err)
{
    archsim_workspace *scratch = &problem->measured->study->scratch;
    size_t cases = problem->measured->case_count;
    surrogate->log_times = archsim_workspace_alloc(scratch, cases, sizeof(double));
    surrogate->slopes = archsim_workspace_alloc(
        scratch, cases * (problem->count + ARCHSIM_SPEED_KINDS), sizeof(double));
    return surrogate->log_times && surrogate->slopes ? ARCHSIM_OK : archsim_no_memory(err);
}

static bool is_free(const archsim_measured *measured, archsim_param_ref ref)
{
    return !archsim_settings_set(measured->study, archsim_study_defines(measured->study), ref) &&
           !archsim_measured_column(measured, ref);
}

/* As when a program uses its hardware far worse than those that the priors came from. */
static bool all_runs_beyond_reach(const archsim_fit_problem *problem,
                                  const archsim_surrogate *at_priors)
{
    const archsim_measured *measured = problem->measured;
    for (size_t run = 0; run < measured->run_count; run++) {
        size_t i = measured->case_of[run];
        double reach = 0;
        for (size_t j = 0; j < problem->count; j++)
            reach = hypot(reach, REACH * at_priors->slopes[i * problem->count + j] *
                                     problem->unknowns[j].deviation);
        if (log(measured->runs[run].seconds) - at_priors->log_times[i] <= reach)
            return false;
    }
    return true;
}

/* The case that a speed decides most of, unless marked parameters can stand for that speed. The
 * machine's cannot, if the algorithm states a doubt of its own about it. */
static archsim_status find_uncovered(const archsim_fit_problem *problem,
                                     const archsim_surrogate *at_priors, archsim_speed_kind kind,
                                     archsim_case **most_exposed, archsim_error *err)
{
    archsim_measured *measured = problem->measured;
    *most_exposed = NULL;
    for (size_t i = 0; i < archsim_study_params(measured->study, true)->list.count; i++) {
        unsigned kinds;
        ARCHSIM_TRY(
            archsim_param_speed_kinds(measured->study, (archsim_param_ref){true, i}, &kinds, err));
        if (kinds >> kind & 1 && !measured->study->algorithm->provenance.speeds[kind].stated)
            return ARCHSIM_OK;
    }
    double largest = UNCOVERED_SHARE;
    bool unreached = kind == ARCHSIM_SPEED_COMPUTE && all_runs_beyond_reach(problem, at_priors);
    for (size_t i = 0; i < measured->case_count; i++) {
        double share = measured->cases[i].shares[kind], moved = 0, split[ARCHSIM_SPEED_KINDS];
        /* Real code is often so far from the peak that arithmetic is not hidden after all. */
        archsim_shares_estimate(&measured->cases[i].outcome, split);
        share = kind == ARCHSIM_SPEED_COMPUTE ? fmax(share, split[kind]) : share;
        for (size_t j = 0; j < problem->count && !problem->unknowns[j].ref.of_machine; j++)
            moved += fabs(at_priors->slopes[i * problem->count + j]);
        /* The algorithm's own parameters may stand for any speed, where they move as much time.
         * Of times that it states, it marks those that are in doubt. */
        bool is_stated = kind == ARCHSIM_SPEED_COMPUTE && moved > 0 &&
                         measured->cases[i].outcome.work_kinds == ARCHSIM_WORK_STATED;
        if (share > largest && (moved < share / 2 || unreached) && !is_stated) {
            largest = share;
            *most_exposed = &measured->cases[i];
        }
    }
    return ARCHSIM_OK;
}

static archsim_status add_slowdowns(archsim_fit_problem *problem, archsim_surrogate *at_priors,
                                    archsim_error *err)
{
    archsim_measured *measured = problem->measured;
    ARCHSIM_TRY(
        archsim_cases_find_shares(measured->study, measured->cases, measured->case_count, err));
    archsim_fit_problem marked = *problem;
    for (archsim_speed_kind kind = 0; kind < ARCHSIM_SPEED_KINDS; kind++) {
        archsim_case *exposed;
        double deviations[ARCHSIM_SPEED_KINDS];
        ARCHSIM_TRY(find_uncovered(&marked, at_priors, kind, &exposed, err));
        if (!exposed || !is_free(measured, archsim_slowdown_ref(kind)) ||
            problem->count == ARCHSIM_MAX_FITTED)
            continue;
        ARCHSIM_TRY(archsim_speed_priors(measured->study, exposed, true, deviations, err));
        if (deviations[kind] > 0)
            ARCHSIM_TRY(add_unknown(problem, archsim_slowdown_ref(kind), deviations[kind], err));
    }
    return problem->count == marked.count
               ? ARCHSIM_OK
               : archsim_slopes_extend(problem, marked.count, at_priors, err);
}

archsim_status archsim_fit_pose(archsim_measured *measured, archsim_fit_problem *problem,
                                archsim_surrogate *at_priors, archsim_error *err)
{
    archsim_study_context *study = measured->study;
    *problem = (archsim_fit_problem){.measured = measured};
    for (size_t i = 0; i < archsim_study_param_count(study); i++) {
        archsim_param_ref ref = archsim_study_ref(study, i);
        double factor = archsim_study_param(study, ref)->prior_factor;
        if (factor > 1 && is_free(measured, ref))
            ARCHSIM_TRY(add_unknown(problem, ref, log(factor), err));
    }
    *at_priors = (archsim_surrogate){0};
    ARCHSIM_TRY(allocate(problem, at_priors, err));
    for (size_t j = 0; j < problem->count; j++) {
        const archsim_unknown *unknown = &problem->unknowns[j];
        at_priors->at.of[j] = fmin(fmax(unknown->prior, unknown->low), unknown->high);
    }
    ARCHSIM_TRY(archsim_surrogate_build(problem, NULL, at_priors, err));
    return add_slowdowns(problem, at_priors, err);
}

archsim_settings archsim_fit_settings(const archsim_fit_problem *problem,
                                      const archsim_fit_point *position)
{
    archsim_setting *items =
        archsim_workspace_alloc(&problem->measured->study->scratch, problem->count, sizeof *items);
    for (size_t j = 0; items && j < problem->count; j++)
        items[j] = (archsim_setting){problem->unknowns[j].name, NULL, exp(position->of[j])};
    return (archsim_settings){items, items ? problem->count : 0};
}

archsim_status archsim_surrogate_copy(const archsim_fit_problem *problem,
                                      const archsim_surrogate *from, archsim_surrogate *to,
                                      archsim_error *err)
{
    if (!to->log_times)
        ARCHSIM_TRY(allocate(problem, to, err));
    size_t cases = problem->measured->case_count;
    to->at = from->at;
    memcpy(to->log_times, from->log_times, cases * sizeof(double));
    memcpy(to->slopes, from->slopes, cases * problem->count * sizeof(double));
    return ARCHSIM_OK;
}

typedef struct {
    const archsim_fit_problem *problem;
    const bool *training;
    archsim_surrogate *surrogate;
    double *log_times; /* of each case, at the position being tried */
    bool *stale;       /* the cases whose slopes must be measured again */
} descent;

static double promised_cost(const descent *state, const archsim_solution *solution)
{
    for (size_t i = 0; i < state->problem->measured->case_count; i++) {
        if (state->training[i])
            state->log_times[i] =
                archsim_surrogate_at(state->problem, state->surrogate, i, &solution->at, NULL);
    }
    return archsim_fit_cost(state->problem, state->training, &solution->at, state->log_times,
                            solution->noise);
}

/* Go towards the solution as far as real simulations confirm a gain; *found says if they do. */
static archsim_status search_line(const descent *state, const archsim_solution *solution,
                                  double cost, archsim_fit_point *position, bool *found,
                                  archsim_error *err)
{
    const archsim_fit_problem *problem = state->problem;
    const archsim_fit_point *from = &state->surrogate->at;
    double length = LONGEST_STEP;
    for (size_t j = 0; j < problem->count; j++)
        length = fmax(length, fabs(solution->at.of[j] - from->of[j]));
    *found = false;
    for (int halvings = 0; !*found && halvings <= MOST_HALVINGS; halvings++) {
        double share = ldexp(LONGEST_STEP / length, -halvings);
        for (size_t j = 0; j < problem->count; j++)
            position->of[j] = from->of[j] + share * (solution->at.of[j] - from->of[j]);
        ARCHSIM_TRY(
            archsim_fit_simulate(problem, state->training, position, state->log_times, err));
        *found = archsim_fit_cost(problem, state->training, position, state->log_times,
                                  solution->noise) < cost;
    }
    return ARCHSIM_OK;
}

/* Move the surrogate to a simulated position. Cases that it foresaw there keep its slopes. */
static archsim_status move(const descent *state, const archsim_fit_point *position, double noise,
                           archsim_error *err)
{
    const archsim_fit_problem *problem = state->problem;
    archsim_surrogate *surrogate = state->surrogate;
    for (size_t i = 0; i < problem->measured->case_count; i++) {
        if (!state->training[i])
            continue;
        double foreseen = archsim_surrogate_at(problem, surrogate, i, position,
                                               surrogate->slopes + i * problem->count);
        state->stale[i] = fabs(foreseen - state->log_times[i]) >
                          fmax(TRUSTED_MISS * noise, archsim_case_scatter(problem, i));
        surrogate->log_times[i] = state->log_times[i];
    }
    surrogate->at = *position;
    return archsim_slopes_update(problem, state->stale, surrogate, err);
}

archsim_status archsim_descend(const archsim_fit_problem *problem, const bool *training,
                               double least_gain, archsim_surrogate *surrogate,
                               archsim_solution *solution, archsim_error *err)
{
    if (problem->count == 0)
        return ARCHSIM_OK;
    archsim_workspace *scratch = &problem->measured->study->scratch;
    size_t cases = problem->measured->case_count;
    descent state = {problem, training, surrogate,
                     archsim_workspace_alloc(scratch, cases, sizeof(double)),
                     archsim_workspace_alloc(scratch, cases, sizeof(bool))};
    if (!state.log_times || !state.stale)
        return archsim_no_memory(err);
    for (int step = 0; step < MOST_STEPS; step++) {
        ARCHSIM_TRY(archsim_surrogate_solve(problem, surrogate, training, solution, err));
        double cost = archsim_fit_cost(problem, training, &surrogate->at, surrogate->log_times,
                                       solution->noise);
        if (cost - promised_cost(&state, solution) < least_gain)
            return ARCHSIM_OK;
        archsim_fit_point position = {0};
        bool found;
        ARCHSIM_TRY(search_line(&state, solution, cost, &position, &found, err));
        if (!found)
            break; /* at a kink, such as where a loop turns from memory-bound to compute-bound */
        ARCHSIM_TRY(move(&state, &position, solution->noise, err));
    }
    solution->at = surrogate->at;
    return ARCHSIM_OK;
}
