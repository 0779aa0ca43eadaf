#include "core/study/uncertainty/assess.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

#include "core/machine/machine.h"
#include "core/study/uncertainty/effects.h"
#include "core/study/uncertainty/outside.h"
#include "core/study/uncertainty/sample.h"
#include "core/study/uncertainty/speeds.h"

/* What code that was timed once is taken to be off by, as a share of its time. */
#define SINGLE_TIMING_ERROR 0.05

/* Of the variance of a model's error, the share that one problem has on any number of cores. */
#define SHARED_ERROR 0.6

uint64_t archsim_term_key(uint64_t whole, const char *part)
{
    return archsim_hash_bytes(whole, part, strlen(part));
}

uint64_t archsim_machine_key(const archsim_study_context *study)
{
    return archsim_term_key(0, archsim_machine_name(study->machine));
}

uint64_t archsim_model_key(const archsim_study_context *study)
{
    return archsim_term_key(archsim_machine_key(study), study->algorithm->name);
}

void archsim_evidence_set_errors(archsim_evidence *evidence, double *errors, size_t count)
{
    evidence->error = archsim_spread_of_errors(errors, count);
    evidence->noise = evidence->error.width / archsim_spread_of(1, fmax((double)count, 3)).width;
    evidence->is_tested = count > 0;
}

/* A file of version 1 does not say what its runs exercised, and the network's rules have changed.
 */
static const archsim_fitted_run unrecorded_runs[] = {{.shares[ARCHSIM_SPEED_COMPUTE] = 1},
                                                     {.shares[ARCHSIM_SPEED_MEMORY] = 1}};

/* Left-out errors are capped against wild runs, but no interval may leave out what a fit missed. */
static void cover_misfit(archsim_evidence *evidence, double *room)
{
    for (size_t i = 0; i < evidence->run_count; i++)
        room[i] = fabs(evidence->runs[i].error);
    gsl_sort(room, 1, evidence->run_count);
    double missed = gsl_stats_quantile_from_sorted_data(room, 1, evidence->run_count, 0.75);
    evidence->error.width = fmax(evidence->error.width, ARCHSIM_WIDTH_PER_DEVIATION * missed);
}

archsim_status archsim_evidence_of(archsim_study_context *study,
                                   const archsim_calibration *calibration,
                                   const archsim_evidence **out, archsim_error *err)
{
    *out = NULL;
    if (!calibration)
        return ARCHSIM_OK;
    size_t count = calibration->left_out_count, fitted = calibration->fitted_run_count;
    archsim_evidence *evidence = archsim_workspace_alloc(&study->scratch, 1, sizeof *evidence);
    double *errors = archsim_workspace_alloc(&study->scratch, count + fitted, sizeof *errors);
    if (!evidence || !errors)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        errors[i] = calibration->left_out[i].error;
    archsim_evidence_set_errors(evidence, errors, count);
    evidence->ranges = calibration->ranges;
    evidence->range_count = calibration->range_count;
    evidence->runs = fitted ? calibration->fitted_runs : unrecorded_runs;
    evidence->run_count = fitted ? fitted : ARCHSIM_COUNT(unrecorded_runs);
    if (fitted)
        cover_misfit(evidence, errors);
    else
        evidence->noise = 0; /* its left-out errors stand for all that is open of those two */
    *out = evidence;
    return archsim_calibration_apply(study, calibration, &evidence->applied, err);
}

const archsim_applied *archsim_evidence_applied(const archsim_evidence *evidence)
{
    static const archsim_applied none;
    return evidence ? &evidence->applied : &none;
}

archsim_case archsim_case_of(archsim_study_context *study, const archsim_evidence *evidence)
{
    return (archsim_case){
        .trial = archsim_study_trial(study, archsim_evidence_applied(evidence)->settings),
        .evidence = evidence};
}

archsim_status archsim_cases_simulate(archsim_study_context *study, const char *label,
                                      archsim_case *cases, size_t count, archsim_error *err)
{
    archsim_trial *trials = archsim_workspace_alloc(&study->scratch, count, sizeof *trials);
    archsim_outcome *outcomes = archsim_workspace_alloc(&study->scratch, count, sizeof *outcomes);
    if (!trials || !outcomes)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        trials[i] = cases[i].trial;
    ARCHSIM_TRY(archsim_study_run(study, label, trials, count, 1, outcomes, err));
    for (size_t i = 0; i < count; i++) {
        cases[i].outcome = outcomes[i];
        if (!*outcomes[i].problem)
            ARCHSIM_TRY(
                archsim_values_resolve(study, &trials[i].run, &outcomes[i], &cases[i].values, err));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_case_vary(archsim_study_context *study, const archsim_case *simulated,
                                 archsim_setting setting, archsim_detail detail,
                                 archsim_outcome *outcome, bool *ran, archsim_error *err)
{
    archsim_trial trial = simulated->trial;
    archsim_trial_override(study, &trial, (archsim_settings){&setting, 1});
    trial.run.detail = detail;
    trial.may_not_fit = false;
    trial.refusals = 0;
    archsim_status status = archsim_study_run_here(study, &trial, outcome, err);
    *ran = status == ARCHSIM_OK;
    return status == ARCHSIM_ERR_MEMORY || status == ARCHSIM_ERR_CANCELLED ? status : ARCHSIM_OK;
}

/* Two configurations of one model share only a part of its error. */
static void add_model_error(const archsim_study_context *study, archsim_case *simulated,
                            archsim_spread error, const char *name)
{
    archsim_term term = {.kind = ARCHSIM_DOUBT_MODEL,
                         .key = archsim_term_key(archsim_model_key(study), name),
                         .width = sqrt(SHARED_ERROR) * error.width,
                         .degrees_of_freedom = error.degrees_of_freedom};
    archsim_account_add(&simulated->account, term, "%s", name);
    term.key = archsim_term_key(simulated->key, name);
    term.width = sqrt(1 - SHARED_ERROR) * error.width;
    archsim_account_add(&simulated->account, term, "%s", name);
}

/* Without whole runs: what the files state, and what a single timing cannot show. */
static void add_stated_errors(const archsim_study_context *study, archsim_case *simulated)
{
    const archsim_stated_error *own = &study->algorithm->provenance.model;
    double stated = hypot(own->deviation, study->machine->provenance.model.deviation);
    add_model_error(study, simulated,
                    (archsim_spread){ARCHSIM_WIDTH_PER_DEVIATION * stated, ARCHSIM_MOST_FREEDOM},
                    "stated error of the model");
    if (own->stated || simulated->outcome.block_repeats >= 2)
        return;
    double share = simulated->timed_part * simulated->shares[ARCHSIM_SPEED_COMPUTE];
    archsim_spread once =
        archsim_spread_of(SINGLE_TIMING_ERROR * share, archsim_block_freedom(&simulated->outcome));
    archsim_term term = {.kind = ARCHSIM_DOUBT_MODEL,
                         .key = archsim_term_key(0, study->algorithm->name),
                         .width = once.width,
                         .degrees_of_freedom = once.degrees_of_freedom};
    archsim_account_add(&simulated->account, term, "code timed once");
}

static archsim_status account_for_model(archsim_study_context *study, archsim_case *simulated,
                                        archsim_error *err)
{
    const archsim_evidence *evidence = simulated->evidence;
    if (evidence && evidence->is_repeated) {
        add_model_error(study, simulated, evidence->error, "scatter of stored runs");
        return ARCHSIM_OK;
    }
    double seen_width;
    ARCHSIM_TRY(archsim_account_for_distance(study, simulated, err));
    ARCHSIM_TRY(archsim_account_for_speeds(study, simulated, &seen_width, err));
    ARCHSIM_TRY(archsim_account_for_parameters(study, simulated, err));
    if (!evidence) {
        add_stated_errors(study, simulated);
        return ARCHSIM_OK;
    }
    archsim_spread error = evidence->error;
    error.width = sqrt(fmax(pow(error.width, 2) - pow(seen_width, 2), pow(error.width, 2) / 2));
    add_model_error(study, simulated, error,
                    evidence->is_tested ? "error on left-out runs" : "assumed error of the model");
    return archsim_account_for_rival(study, simulated, err);
}

static bool is_measured(const archsim_study_context *study, const archsim_case *simulated)
{
    bool ran_timed_code = simulated->outcome.work_kinds & ARCHSIM_WORK_TIMED;
    return simulated->evidence || (ran_timed_code && simulated->outcome.makespan_s > 0) ||
           study->algorithm->provenance.model.measured ||
           archsim_rests_on_measured_speeds(study, simulated);
}

static uint64_t key_of(const archsim_study_context *study, const archsim_case *simulated)
{
    const archsim_outcome *outcome = &simulated->outcome;
    const double what[] = {(double)outcome->cores, (double)outcome->threads, (double)outcome->nodes,
                           outcome->makespan_s};
    return archsim_hash_bytes(archsim_model_key(study), what, sizeof what);
}

static archsim_status assess(archsim_study_context *study, archsim_case *simulated,
                             archsim_error *err)
{
    double seconds = simulated->outcome.makespan_s;
    ARCHSIM_TRY(archsim_time_check(seconds, err));
    bool measured = is_measured(study, simulated);
    simulated->key = key_of(study, simulated);
    simulated->assumed = !measured;
    if (measured)
        ARCHSIM_TRY(account_for_model(study, simulated, err));
    archsim_term sampling = {.kind = ARCHSIM_DOUBT_SAMPLING,
                             .key = archsim_term_key(simulated->key, "sampling"),
                             .width = ARCHSIM_WIDTH_PER_DEVIATION *
                                      simulated->outcome.sampling_error_s / seconds,
                             .degrees_of_freedom = ARCHSIM_MOST_FREEDOM};
    /* Runs with other seeds differ by their sampling error too. */
    if (study->options.samples > 0)
        ARCHSIM_TRY(archsim_account_for_samples(study, simulated, &seconds, err));
    else if (measured && study->algorithm->draws)
        ARCHSIM_TRY(archsim_account_for_draws(study, simulated, &seconds, err));
    else
        archsim_account_add(&simulated->account, sampling, "sampling of loops");
    if (!measured)
        simulated->account.count = 0;
    archsim_basis basis = simulated->furthest ? ARCHSIM_EXTRAPOLATED : ARCHSIM_CALIBRATED;
    simulated->forecast = archsim_account_forecast(&simulated->account, seconds,
                                                   measured ? basis : ARCHSIM_DATASHEET);
    return ARCHSIM_OK;
}

archsim_status archsim_cases_assess(archsim_study_context *study, archsim_case *cases, size_t count,
                                    archsim_error *err)
{
    for (archsim_case *one = cases; one < cases + count; one++) {
        one->account.count = 0;
        one->furthest = NULL;
        one->doublings = 0;
    }
    ARCHSIM_TRY(archsim_account_for_blocks(study, cases, count, err));
    for (size_t i = 0; i < count; i++) {
        if (cases[i].outcome.io_untimed)
            archsim_workspace_note(
                study->space,
                "Reading and writing are not in the time, since the machine has no <storage>.");
        if (!*cases[i].outcome.problem)
            ARCHSIM_TRY(assess(study, &cases[i], err));
    }
    return ARCHSIM_OK;
}

void archsim_cases_note_idle(archsim_study_context *study, const archsim_case *cases, size_t count)
{
    if (!study->algorithm->procs)
        return;
    for (const archsim_case *one = cases; one < cases + count; one++) {
        int64_t used = one->outcome.processes * one->outcome.threads;
        if (used > 0 && used < one->outcome.cores) {
            archsim_workspace_note(
                study->space,
                "The algorithm fixes its number of processes, so it uses only %" PRId64
                "%s of %" PRId64 "; the others stay idle.",
                used,
                study->algorithm->needs ? ""
                : used == 1             ? " core"
                                        : " cores",
                one->outcome.cores);
            return;
        }
    }
}

void archsim_cases_note_outside(archsim_study_context *study, const archsim_case *cases,
                                size_t count)
{
    const archsim_case *furthest = NULL;
    size_t outside = 0;
    for (const archsim_case *one = cases; one < cases + count; one++) {
        outside += one->furthest != NULL;
        if (one->furthest && (!furthest || archsim_account_spread(&one->account, 1).width >
                                               archsim_account_spread(&furthest->account, 1).width))
            furthest = one;
    }
    /* A carried calibration has a note of its own. */
    if (!furthest || archsim_evidence_applied(furthest->evidence)->carried)
        return;
    if (count == 1)
        archsim_workspace_note(study->space, "Extrapolated, so the interval is wider: %s.",
                               furthest->furthest);
    else
        archsim_workspace_note(study->space,
                               "%zu of %zu points are extrapolated, with wider intervals. At the "
                               "furthest, %s.",
                               outside, count, furthest->furthest);
}

archsim_split archsim_case_split(const archsim_case *assessed)
{
    archsim_split split = assessed->outcome.split;
    double plain_s = assessed->outcome.makespan_s;
    double seconds = assessed->forecast.seconds;
    if (seconds >= plain_s) {
        split.wait_s += seconds - plain_s;
        return split;
    }
    double scale = seconds / plain_s;
    return (archsim_split){split.compute_s * scale, split.memory_s * scale,
                           split.transfer_s * scale, split.wait_s * scale, split.io_s * scale};
}
