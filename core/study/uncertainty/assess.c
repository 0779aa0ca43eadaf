#include "core/study/uncertainty/assess.h"

#include <inttypes.h>
#include <math.h>

#include "core/study/uncertainty/effects.h"
#include "core/study/uncertainty/outside.h"
#include "core/study/uncertainty/sample.h"

/* What a block that was timed once is taken to be off by, as a share of its time. */
#define SINGLE_TIMING_ERROR 0.05

/* Fewer samples cannot show a 5th and a 95th percentile. */
#define FEWEST_SAMPLES 20

/* The share of a time that may rest on unmeasured figures before a note says so. */
#define UNMEASURED_SHARE 0.2

archsim_status archsim_evidence_of(archsim_study_context *study,
                                   const archsim_calibration *calibration,
                                   const archsim_evidence **out, archsim_error *err)
{
    *out = NULL;
    if (!calibration)
        return ARCHSIM_OK;
    archsim_evidence *evidence = archsim_workspace_alloc(&study->scratch, 1, sizeof *evidence);
    double *errors =
        archsim_workspace_alloc(&study->scratch, calibration->left_out_count, sizeof *errors);
    if (!evidence || !errors)
        return archsim_no_memory(err);
    for (size_t i = 0; i < calibration->left_out_count; i++)
        errors[i] = calibration->left_out[i].error;
    evidence->error = archsim_spread_of_errors(errors, calibration->left_out_count);
    evidence->ranges = calibration->ranges;
    evidence->range_count = calibration->range_count;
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
    archsim_result *result;
    archsim_status status = archsim_study_simulate(study, &trial.run, &result, err);
    *ran = status == ARCHSIM_OK;
    if (*ran)
        *outcome = archsim_outcome_of(result);
    archsim_result_destroy(result);
    return status == ARCHSIM_ERR_MEMORY || status == ARCHSIM_ERR_CANCELLED ? status : ARCHSIM_OK;
}

static bool ran_blocks(const archsim_case *simulated)
{
    return simulated->outcome.block_stretch > 0 && simulated->outcome.makespan_s > 0;
}

/*
 * One rerun for each block, with its mean at the top of its own 90% interval. A step of that size,
 * unlike a derivative, also sees a block that is just off the critical path.
 */
static archsim_status rerun_blocks(archsim_study_context *study, archsim_case *cases, size_t count,
                                   archsim_error *err)
{
    size_t blocks = study->algorithm->blocks.count;
    archsim_trial *trials =
        archsim_workspace_alloc(&study->scratch, count * blocks, sizeof *trials);
    archsim_outcome *outcomes =
        archsim_workspace_alloc(&study->scratch, count * blocks, sizeof *outcomes);
    if (!trials || !outcomes)
        return archsim_no_memory(err);
    size_t used = 0;
    for (archsim_case *one = cases; blocks > 0 && one < cases + count; one++) {
        if (!ran_blocks(one))
            continue;
        /* Each block's deviations are a window on one row with a single entry in its middle. */
        double *row = archsim_workspace_alloc(&study->scratch, 2 * blocks, sizeof *row);
        one->block_widths =
            archsim_workspace_alloc(&study->scratch, blocks, sizeof *one->block_widths);
        if (!row || !one->block_widths)
            return archsim_no_memory(err);
        row[blocks] = archsim_spread_of(1, archsim_block_freedom(&one->outcome)).width;
        for (size_t block = 0; block < blocks; block++) {
            trials[used] = one->trial;
            trials[used++].run.block_deviations = row + blocks - block;
        }
    }
    ARCHSIM_TRY(archsim_study_run(study, "intervals", trials, used, 1, outcomes, err));
    for (archsim_case *one = cases; one < cases + count; one++) {
        for (size_t block = 0; one->block_widths && block < blocks; block++)
            one->block_widths[block] = fabs(log(outcomes++->makespan_s / one->outcome.makespan_s));
    }
    return ARCHSIM_OK;
}

static archsim_spread block_spread(const archsim_study_context *study,
                                   const archsim_case *simulated)
{
    archsim_spread spread = {0, archsim_block_freedom(&simulated->outcome)};
    for (size_t i = 0; simulated->block_widths && i < study->algorithm->blocks.count; i++)
        spread.width = hypot(spread.width, simulated->block_widths[i]);
    return spread;
}

/* The model's own error: from left-out runs, or else what the blocks' repeats cannot show. */
static archsim_spread model_spread(archsim_study_context *study, const archsim_case *simulated)
{
    if (simulated->evidence)
        return simulated->evidence->error;
    const archsim_outcome *outcome = &simulated->outcome;
    if (!ran_blocks(simulated))
        return (archsim_spread){0};
    double unmeasured_s = outcome->split.transfer_s + outcome->split.memory_s + outcome->split.io_s;
    if (unmeasured_s > UNMEASURED_SHARE * outcome->makespan_s)
        archsim_workspace_note(
            study->space,
            "The interval covers the measured blocks only. Much of the time is "
            "transfers, I/O or memory traffic at the machine's stated speeds; archsim "
            "fit on a few whole runs would cover those too.");
    if (outcome->block_repeats >= 2)
        return (archsim_spread){0};
    archsim_workspace_note(study->space,
                           "A block was timed only once, so its error is assumed to be %g%%.",
                           100 * SINGLE_TIMING_ERROR);
    double share = outcome->most_work_s / outcome->makespan_s;
    return archsim_spread_of(SINGLE_TIMING_ERROR * share, archsim_block_freedom(outcome));
}

/* Replace the blocks' part of the interval by what sampling shows on each side of its median. */
static archsim_status sample(archsim_study_context *study, archsim_case *assessed,
                             archsim_spread others, archsim_error *err)
{
    archsim_sampled sampled;
    ARCHSIM_TRY(archsim_case_sample(study, assessed, &sampled, err));
    archsim_forecast *forecast = &assessed->forecast;
    forecast->seconds = sampled.median_s;
    if (forecast->basis == ARCHSIM_DATASHEET || sampled.low_s <= 0) {
        forecast->low_s = forecast->basis == ARCHSIM_DATASHEET ? 0 : sampled.low_s;
        return ARCHSIM_OK;
    }
    double blocks = block_spread(study, assessed).width;
    double least = study->options.samples < FEWEST_SAMPLES ? blocks : 0;
    double below = fmax(log(sampled.median_s / sampled.low_s), least);
    double above = fmax(log(sampled.high_s / sampled.median_s), least);
    forecast->low_s = sampled.median_s / exp(hypot(below, others.width));
    forecast->high_s = sampled.median_s * exp(hypot(above, others.width));
    assessed->jitter_width = sqrt(fmax(above * above - blocks * blocks, 0));
    return ARCHSIM_OK;
}

static archsim_status assess(archsim_study_context *study, archsim_case *simulated,
                             archsim_error *err)
{
    ARCHSIM_TRY(archsim_case_measure_outside(study, simulated, err));
    ARCHSIM_TRY(archsim_case_check_unconstrained(study, simulated, err));
    archsim_basis basis = simulated->furthest ? ARCHSIM_EXTRAPOLATED : ARCHSIM_CALIBRATED;
    if (!simulated->evidence && !ran_blocks(simulated))
        basis = ARCHSIM_DATASHEET;
    archsim_spread model = model_spread(study, simulated);
    simulated->model_width = model.width;
    archsim_spread others =
        archsim_spread_join(model, (archsim_spread){simulated->outside_width, 4});
    ARCHSIM_TRY(archsim_time_check(simulated->outcome.makespan_s, err));
    simulated->forecast =
        archsim_forecast_make(simulated->outcome.makespan_s, basis,
                              archsim_spread_join(others, block_spread(study, simulated)));
    return study->options.samples > 0 ? sample(study, simulated, others, err) : ARCHSIM_OK;
}

archsim_status archsim_cases_assess(archsim_study_context *study, archsim_case *cases, size_t count,
                                    archsim_error *err)
{
    ARCHSIM_TRY(rerun_blocks(study, cases, count, err));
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
    if (!study->algorithm->procs || study->algorithm->needs)
        return;
    for (const archsim_case *one = cases; one < cases + count; one++) {
        int64_t used = one->outcome.processes * one->outcome.threads;
        if (used > 0 && used < one->outcome.cores) {
            archsim_workspace_note(
                study->space,
                "The algorithm fixes its number of processes, so it uses only %" PRId64
                " core%s of %" PRId64 "; the others stay idle.",
                used, used == 1 ? "" : "s", one->outcome.cores);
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
        if (one->furthest && (!furthest || one->outside_width > furthest->outside_width))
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
