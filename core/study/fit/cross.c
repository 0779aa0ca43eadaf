#include "core/study/fit/cross.h"

#include <math.h>
#include <string.h>

#include "core/base/map.h"
#include "core/study/fit/coverage.h"
#include "core/study/fit/slopes.h"

/* A surrogate serves a fold if it foresees its times to this, or to this share of the noise. */
#define TRUSTED_MISS 0.02
#define TRUSTED_NOISE_SHARE 0.5

enum {
    MOST_FOLDS = 100,
    FEWEST_SETS = 10,     /* to which many runs may reduce the folds */
    OUTER_EFFORT = 20000, /* folds times runs */
    INNER_EFFORT = 1500,  /* the same, in a fold's own cross-validation */
    /* Up to this many simulated threads, over all cases and folds, every fold has a descent. */
    CHEAP_THREADS = 20000,
    SETUP_THREADS = 8 /* what starting a simulation is worth */
};

/*
 * A descent for each fold is slow, so folds are dealt into groups. One descent without any of a
 * group's runs leads near to all its folds' solutions; there they share one surrogate. Thus no
 * measured time has any part, however small, in its own prediction.
 */
typedef struct {
    const archsim_fit_problem *problem;
    archsim_measured *measured;
    size_t *fold_of; /* for each case */
    size_t fold_count, group_count;
    bool *chosen;                    /* room for a set of cases */
    archsim_surrogate shared, alone; /* of a group, and of a fold that needs its own */
    archsim_fit_point *positions;    /* each fold's solution */
    double noises[MOST_FOLDS];       /* of each fold's solution on its group's surrogate */
    archsim_evidence *evidence;      /* of each fold */
    double *errors;                  /* room for one of each run */
} folding;

static uint64_t size_key(const archsim_measured *measured, const archsim_case *simulated)
{
    uint64_t key = 0;
    for (size_t i = 0; i < measured->column_count; i++) {
        const archsim_run_column *column = &measured->columns[i];
        if (!column->used || column->ref.of_machine)
            continue;
        double value = archsim_value_real(simulated->values.of[false][column->ref.index]);
        key = archsim_hash_bytes(key, &value, sizeof value);
    }
    return key;
}

/* As many folds as the effort pays for, within bounds. */
static size_t affordable(const archsim_measured *measured, size_t effort, size_t least, size_t most)
{
    size_t folds = effort / measured->run_count < least ? least : effort / measured->run_count;
    return folds < most ? folds : most;
}

static archsim_status make_folds(const archsim_fit_problem *problem, folding *all,
                                 archsim_error *err)
{
    archsim_measured *measured = problem->measured;
    archsim_workspace *scratch = &measured->study->scratch;
    *all = (folding){
        .problem = problem,
        .measured = measured,
        .fold_of = archsim_workspace_alloc(scratch, measured->case_count, sizeof *all->fold_of),
        .chosen = archsim_workspace_alloc(scratch, measured->case_count, sizeof *all->chosen),
        .positions = archsim_workspace_alloc(scratch, MOST_FOLDS, sizeof *all->positions),
        .evidence = archsim_workspace_alloc(scratch, MOST_FOLDS, sizeof *all->evidence),
        .errors = archsim_workspace_alloc(scratch, measured->run_count, sizeof *all->errors)};
    if (!all->fold_of || !all->chosen || !all->positions || !all->evidence || !all->errors)
        return archsim_no_memory(err);
    archsim_map sizes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < measured->case_count; i++) {
        uint64_t key = size_key(measured, &measured->cases[i]);
        int64_t known = archsim_map_find(&sizes, key);
        all->fold_of[i] = known < 0 ? all->fold_count++ : (size_t)known;
        ok = archsim_map_put(&sizes, key, (int64_t)all->fold_of[i]);
    }
    archsim_map_clear(&sizes);
    if (!ok)
        return archsim_no_memory(err);
    bool one_size = all->fold_count == 1 && measured->case_count > 1;
    if (one_size) {
        archsim_workspace_note(
            measured->study->space,
            "All runs have one problem size, so one core count or layout was left "
            "out at a time.");
        all->fold_count = measured->case_count;
    }
    size_t most = affordable(measured, OUTER_EFFORT, FEWEST_SETS, MOST_FOLDS);
    if (all->fold_count > most) {
        archsim_workspace_note(measured->study->space,
                               "The %zu sizes were left out in %zu sets, not one at a time.",
                               all->fold_count, most);
        all->fold_count = most;
    }
    for (size_t i = 0; i < measured->case_count; i++)
        all->fold_of[i] = (one_size ? i : all->fold_of[i]) % most;
    return ARCHSIM_OK;
}

static size_t count_groups(const folding *all)
{
    double threads = 0;
    for (size_t i = 0; i < all->measured->case_count; i++) {
        const archsim_outcome *outcome = &all->measured->cases[i].outcome;
        threads += SETUP_THREADS + (double)outcome->processes * (double)outcome->threads;
    }
    bool cheap = threads * (double)all->fold_count <= CHEAP_THREADS;
    return cheap || all->problem->count == 0 || all->fold_count <= 4 ? all->fold_count : 2;
}

/* The cases whose fold, modulo `every`, is (or is not) `which`. */
static const bool *choose_cases(const folding *all, size_t every, size_t which, bool inside)
{
    for (size_t i = 0; i < all->measured->case_count; i++)
        all->chosen[i] = (all->fold_of[i] % every == which) == inside;
    return all->chosen;
}

static const bool *training_of(const folding *all, size_t fold)
{
    return choose_cases(all, all->fold_count, fold, false);
}

/*
 * The error that a fit without this fold would state: it cross-validates its own runs in turn,
 * here on its surrogate. The other folds' errors will not do, since their fits saw this fold.
 */
static archsim_status find_error(folding *all, size_t fold, const archsim_surrogate *surrogate,
                                 archsim_error *err)
{
    const archsim_measured *measured = all->measured;
    size_t inner = affordable(measured, INNER_EFFORT, 2, all->fold_count);
    size_t count = 0;
    for (size_t part = 0; part < inner; part++) {
        const bool *training = choose_cases(all, inner, part, false);
        for (size_t i = 0; i < measured->case_count; i++)
            all->chosen[i] &= all->fold_of[i] != fold;
        archsim_solution solution = {.rough = true};
        ARCHSIM_TRY(archsim_surrogate_solve(all->problem, surrogate, training, &solution, err));
        for (size_t i = 0; i < measured->run_count; i++) {
            size_t index = measured->case_of[i];
            if (!training[index] && all->fold_of[index] != fold)
                all->errors[count++] =
                    log(measured->runs[i].seconds) -
                    archsim_surrogate_at(all->problem, surrogate, index, &solution.at, NULL);
        }
    }
    archsim_evidence_set_errors(&all->evidence[fold], all->errors, count);
    return ARCHSIM_OK;
}

static archsim_status fit_alone(folding *all, size_t fold, const archsim_surrogate *start,
                                archsim_error *err)
{
    archsim_solution solution = {0};
    ARCHSIM_TRY(archsim_surrogate_copy(all->problem, start, &all->alone, err));
    ARCHSIM_TRY(archsim_descend(all->problem, training_of(all, fold), ARCHSIM_FINE_GAIN,
                                &all->alone, &solution, err));
    all->positions[fold] = solution.at;
    return find_error(all, fold, &all->alone, err);
}

static archsim_trial left_out_trial(const folding *all, size_t index)
{
    return archsim_measured_trial(
        all->measured, index,
        archsim_fit_settings(all->problem, &all->positions[all->fold_of[index]]));
}

/* Check the group's solutions on their left-out cases, whose measured times this does not read. */
static archsim_status refit_missed(folding *all, size_t group, archsim_error *err)
{
    archsim_study_context *study = all->measured->study;
    size_t cases = all->measured->case_count;
    archsim_trial *trials = archsim_workspace_alloc(&study->scratch, cases, sizeof *trials);
    archsim_outcome *outcomes = archsim_workspace_alloc(&study->scratch, cases, sizeof *outcomes);
    if (!trials || !outcomes)
        return archsim_no_memory(err);
    size_t used = 0;
    for (size_t i = 0; i < cases; i++) {
        if (all->fold_of[i] % all->group_count == group)
            trials[used++] = left_out_trial(all, i);
    }
    ARCHSIM_TRY(archsim_study_run(study, "cross-validate", trials, used, 1, outcomes, err));
    bool missed[MOST_FOLDS] = {0};
    for (size_t i = 0; i < cases; i++) {
        size_t fold = all->fold_of[i];
        if (fold % all->group_count != group)
            continue;
        double foreseen =
            archsim_surrogate_at(all->problem, &all->shared, i, &all->positions[fold], NULL);
        missed[fold] |= fabs(log(outcomes++->makespan_s) - foreseen) >
                        fmax(TRUSTED_MISS, TRUSTED_NOISE_SHARE * all->noises[fold]);
    }
    for (size_t fold = group; fold < all->fold_count; fold += all->group_count) {
        if (missed[fold])
            ARCHSIM_TRY(fit_alone(all, fold, &all->shared, err));
    }
    return ARCHSIM_OK;
}

static archsim_status fit_group(folding *all, size_t group, const archsim_surrogate *at_priors,
                                archsim_error *err)
{
    if (all->group_count == all->fold_count)
        return fit_alone(all, group, at_priors, err);
    const archsim_fit_problem *problem = all->problem;
    archsim_solution solution = {0};
    ARCHSIM_TRY(archsim_surrogate_copy(problem, at_priors, &all->shared, err));
    ARCHSIM_TRY(archsim_descend(problem, choose_cases(all, all->group_count, group, false),
                                ARCHSIM_ROUGH_GAIN, &all->shared, &solution, err));
    ARCHSIM_TRY(archsim_surrogate_build(problem, choose_cases(all, all->group_count, group, true),
                                        &all->shared, err));
    for (size_t fold = group; fold < all->fold_count; fold += all->group_count) {
        ARCHSIM_TRY(
            archsim_surrogate_solve(problem, &all->shared, training_of(all, fold), &solution, err));
        all->positions[fold] = solution.at;
        all->noises[fold] = solution.noise;
        ARCHSIM_TRY(find_error(all, fold, &all->shared, err));
    }
    return refit_missed(all, group, err);
}

/* A fold is extrapolated where it lies outside the others. */
static archsim_status find_ranges(const folding *all, archsim_settings fitted, archsim_error *err)
{
    archsim_measured *measured = all->measured;
    archsim_coverage coverage;
    ARCHSIM_TRY(archsim_coverage_find(measured, fitted, &coverage, err));
    for (size_t fold = 0; fold < all->fold_count; fold++) {
        archsim_evidence *evidence = &all->evidence[fold];
        evidence->ranges =
            archsim_coverage_ranges(&coverage, training_of(all, fold), &measured->study->scratch);
        evidence->range_count = coverage.count;
        archsim_fitted_run *runs =
            archsim_workspace_alloc(&measured->study->scratch, measured->case_count, sizeof *runs);
        if (!evidence->ranges || !runs)
            return archsim_no_memory(err);
        /* The cases keep the shares that they had at the priors, which no measured time has moved.
         */
        evidence->runs = runs;
        for (size_t i = 0; i < measured->case_count; i++) {
            if (all->fold_of[i] != fold)
                memcpy(runs[evidence->run_count++].shares, measured->cases[i].shares,
                       sizeof runs->shares);
        }
    }
    for (size_t i = 0; i < measured->case_count; i++)
        measured->cases[i].evidence = &all->evidence[all->fold_of[i]];
    return ARCHSIM_OK;
}

archsim_status archsim_cross_validate(const archsim_fit_problem *problem,
                                      const archsim_surrogate *at_priors,
                                      archsim_validation *validation, archsim_error *err)
{
    archsim_measured *measured = problem->measured;
    archsim_study_context *study = measured->study;
    size_t cases = measured->case_count;
    folding all;
    ARCHSIM_TRY(make_folds(problem, &all, err));
    validation->fold_count = all.fold_count;
    if (all.fold_count < 2)
        return ARCHSIM_OK;
    all.group_count = count_groups(&all);
    for (size_t group = 0; group < all.group_count; group++)
        ARCHSIM_TRY(fit_group(&all, group, at_priors, err));

    for (size_t i = 0; i < cases; i++)
        measured->cases[i].trial = left_out_trial(&all, i);
    ARCHSIM_TRY(archsim_cases_simulate(study, "cross-validate", measured->cases, cases, err));
    archsim_applied fitted = {.settings = archsim_fit_settings(problem, &at_priors->at)};
    ARCHSIM_TRY(find_ranges(&all, fitted.settings, err));
    ARCHSIM_TRY(archsim_cases_assess(study, measured->cases, cases, err));
    validation->cross = true;
    return archsim_measured_compare(measured, &fitted, validation, err);
}

archsim_status archsim_cross_estimate(const archsim_fit_problem *problem,
                                      const archsim_surrogate *fitted, archsim_left_out *runs,
                                      size_t *count, archsim_error *err)
{
    archsim_measured *measured = problem->measured;
    folding all;
    ARCHSIM_TRY(make_folds(problem, &all, err));
    *count = all.fold_count < 2 ? 0 : measured->run_count;
    for (size_t fold = 0; *count > 0 && fold < all.fold_count; fold++) {
        archsim_solution solution = {.at = fitted->at};
        ARCHSIM_TRY(
            archsim_surrogate_solve(problem, fitted, training_of(&all, fold), &solution, err));
        for (size_t i = 0; i < measured->run_count; i++) {
            size_t index = measured->case_of[i];
            if (all.fold_of[index] != fold)
                continue;
            double predicted = archsim_surrogate_at(problem, fitted, index, &solution.at, NULL);
            runs[i] = (archsim_left_out){log(measured->runs[i].seconds) - predicted,
                                         (double)measured->runs[i].cores};
        }
    }
    return ARCHSIM_OK;
}
