#include "core/study/uncertainty/effects.h"

#include <math.h>
#include <string.h>

#include "core/study/uncertainty/outside.h"
#include "core/study/uncertainty/sample.h"
#include "core/study/uncertainty/shares.h"

/* In a parameter's logarithm. A sampled run's error would drown the effect of the short one. */
#define STEP 0.01
#define SAMPLED_STEP 0.3

#define UNCONSTRAINED_SHARE 0.9 /* of the prior's deviation */
#define UNCORRELATED 0.3

/* An open parameter makes a run extrapolated once its width is this share of the model's. */
#define MATTERING 0.5

/* The interval reaches so far past the rival's time, which has an error of its own. */
#define RIVAL_REACH 1.2

enum {
    FEW_PROCESSES = 16
};

/*
 * One rerun for each block, with its mean at the top of its own 90% interval. A step of that size,
 * unlike a derivative, also sees a block that is just off the critical path.
 */
archsim_status archsim_account_for_blocks(archsim_study_context *study, archsim_case *cases,
                                          size_t count, archsim_error *err)
{
    size_t blocks = study->algorithm->blocks.count;
    archsim_trial *trials =
        archsim_workspace_alloc(&study->scratch, count * blocks, sizeof *trials);
    archsim_outcome *outcomes =
        archsim_workspace_alloc(&study->scratch, count * blocks, sizeof *outcomes);
    if (!trials || !outcomes)
        return archsim_no_memory(err);
    size_t used = 0;
    for (archsim_case *one = cases; one < cases + count; one++) {
        if (!archsim_ran_blocks(&one->outcome))
            continue;
        /* Each block's deviations are a window on one row with a single entry in its middle. */
        double *row = archsim_workspace_alloc(&study->scratch, 2 * blocks, sizeof *row);
        if (!row)
            return archsim_no_memory(err);
        row[blocks] = archsim_spread_of(1, archsim_block_freedom(&one->outcome)).width;
        for (size_t block = 0; block < blocks; block++) {
            trials[used] = one->trial;
            trials[used++].run.block_deviations = row + blocks - block;
        }
    }
    ARCHSIM_TRY(archsim_study_run(study, "intervals", trials, used, 1, outcomes, err));
    for (archsim_case *one = cases; one < cases + count; one++) {
        for (size_t i = 0; archsim_ran_blocks(&one->outcome) && i < blocks; i++) {
            const archsim_block *block = study->algorithm->blocks.items[i];
            archsim_term term = {.kind = ARCHSIM_DOUBT_BLOCK,
                                 .key = archsim_term_key(block->timings_hash, block->name),
                                 .width = log(outcomes++->makespan_s / one->outcome.makespan_s),
                                 .degrees_of_freedom = archsim_block_freedom(&one->outcome)};
            archsim_account_add(&one->account, term, "block %s", block->name);
        }
    }
    return ARCHSIM_OK;
}

archsim_status archsim_parameter_effect(archsim_study_context *study, const archsim_case *simulated,
                                        const char *name, double factor, double *width,
                                        archsim_error *err)
{
    *width = 0;
    double value = archsim_case_value(study, simulated, name);
    double step = simulated->outcome.sampled ? SAMPLED_STEP : STEP;
    /* A value at its upper limit steps down instead. */
    for (int side = 1; factor > 1 && simulated->outcome.makespan_s > 0 && side >= -1; side -= 2) {
        archsim_setting moved = {name, NULL, value * exp(side * step)};
        archsim_outcome outcome;
        bool ran;
        ARCHSIM_TRY(
            archsim_case_vary(study, simulated, moved, ARCHSIM_SUMMARY, &outcome, &ran, err));
        if (ran) {
            double slope = log(outcome.makespan_s / simulated->outcome.makespan_s) / (side * step);
            *width = slope * log(factor) * ARCHSIM_WIDTH_PER_DEVIATION;
            break;
        }
    }
    return ARCHSIM_OK;
}

bool archsim_fitted_is_unconstrained(const archsim_fitted *fitted)
{
    return log(fitted->factor) > UNCONSTRAINED_SHARE * log(fitted->prior_factor);
}

/* Correlated parameters may each be unconstrained while their joint cost is known. */
static bool stands_alone(const archsim_calibration *calibration, size_t index)
{
    const archsim_fitted *all = calibration->parameters;
    for (size_t i = 0; i < calibration->parameter_count; i++) {
        if (i != index && fabs(i < index ? all[index].correlations[i]
                                         : all[i].correlations[index]) > UNCORRELATED)
            return false;
    }
    return true;
}

/* Left-out errors say nothing of a cost that no measured run had. */
static bool is_open(const archsim_calibration *calibration, archsim_param_ref ref, const char *name)
{
    for (size_t i = 0; calibration && i < calibration->parameter_count; i++) {
        const archsim_fitted *fitted = &calibration->parameters[i];
        if (fitted->of_machine == ref.of_machine && strcmp(fitted->name, name) == 0)
            return archsim_fitted_is_unconstrained(fitted) && stands_alone(calibration, i);
    }
    return !calibration;
}

/* Whether the account has a term for one of these kinds of speed that is at least so wide. */
static bool speeds_cover(const archsim_case *simulated, unsigned kinds, double width)
{
    const archsim_account *account = &simulated->account;
    for (size_t i = 0; kinds && i < account->count; i++) {
        if (account->items[i].kind == ARCHSIM_DOUBT_SPEED &&
            fabs(account->items[i].width) >= MATTERING * fabs(width))
            return true;
    }
    return false;
}

static archsim_status add_parameter(archsim_study_context *study, archsim_case *simulated,
                                    archsim_param_ref ref, archsim_error *err)
{
    const archsim_param *param = archsim_study_param(study, ref);
    const archsim_evidence *evidence = simulated->evidence;
    unsigned kinds;
    ARCHSIM_TRY(archsim_param_speed_kinds(study, ref, &kinds, err));
    /* A rerun of many processes is dear, and the speeds and the ranges already speak for those. */
    bool is_cheap = simulated->outcome.processes <= FEW_PROCESSES;
    if (evidence ? !is_cheap : kinds != 0)
        return ARCHSIM_OK;
    const char *name = archsim_param_full_name(study, ref, &study->scratch);
    archsim_term term = {.kind = ARCHSIM_DOUBT_PARAMETER,
                         .key = archsim_term_key(archsim_model_key(study), name),
                         .degrees_of_freedom = ARCHSIM_MOST_FREEDOM};
    ARCHSIM_TRY(
        archsim_parameter_effect(study, simulated, name, param->prior_factor, &term.width, err));
    if (speeds_cover(simulated, kinds, term.width))
        return ARCHSIM_OK;
    archsim_account_add(&simulated->account, term, "parameter %s", param->name);
    if (evidence && !simulated->furthest && fabs(term.width) > MATTERING * evidence->error.width)
        simulated->furthest = archsim_workspace_printf(
            &study->scratch, "the time depends on %s, which the measured runs say little about",
            param->name);
    return ARCHSIM_OK;
}

archsim_status archsim_account_for_parameters(archsim_study_context *study, archsim_case *simulated,
                                              archsim_error *err)
{
    const archsim_calibration *calibration =
        archsim_evidence_applied(simulated->evidence)->calibration;
    /* A fold of a cross-validation has no calibration to say what it left open. */
    for (size_t i = 0;
         (calibration || !simulated->evidence) && i < archsim_study_param_count(study); i++) {
        archsim_param_ref ref = archsim_study_ref(study, i);
        const archsim_param *param = archsim_study_param(study, ref);
        if (param->prior_factor > 1 && is_open(calibration, ref, param->name) &&
            !archsim_settings_set(study, archsim_study_defines(study), ref))
            ARCHSIM_TRY(add_parameter(study, simulated, ref, err));
    }
    return ARCHSIM_OK;
}

const char *archsim_rival_causes(archsim_study_context *study,
                                 const archsim_calibration *calibration)
{
    /* Each fit's cause is the parameter that it moves furthest, where the other does not. */
    const char *causes[2] = {"the defaults", "the defaults"};
    double furthest[2] = {0};
    for (size_t i = 0; i < calibration->parameter_count; i++) {
        const archsim_fitted *fitted = &calibration->parameters[i];
        if (!(fitted->rival > 0 && fitted->prior > 0 && fitted->prior_factor > 1))
            continue;
        double lead =
            (fabs(log(fitted->rival / fitted->prior)) - fabs(log(fitted->value / fitted->prior))) /
            log(fitted->prior_factor);
        if (fabs(lead) > furthest[lead > 0]) {
            furthest[lead > 0] = fabs(lead);
            causes[lead > 0] = fitted->name;
        }
    }
    return archsim_workspace_printf(study->space, "%s or %s", causes[0], causes[1]);
}

archsim_status archsim_account_for_rival(archsim_study_context *study, archsim_case *simulated,
                                         archsim_error *err)
{
    const archsim_applied *applied = archsim_evidence_applied(simulated->evidence);
    if (applied->rival.count == 0)
        return ARCHSIM_OK;
    simulated->unexplained = applied->calibration->unexplained;
    simulated->unexplained_causes = archsim_rival_causes(study, applied->calibration);
    /* Near the measured runs the two agree, so there only a cheap rerun is made. */
    bool is_near = simulated->doublings < 1 && !simulated->assumed;
    if ((is_near && simulated->outcome.processes > FEW_PROCESSES) ||
        simulated->outcome.makespan_s == 0)
        return ARCHSIM_OK;
    archsim_trial trial = simulated->trial;
    archsim_trial_override(study, &trial, applied->rival);
    archsim_outcome outcome;
    ARCHSIM_TRY(archsim_study_run(study, "intervals", &trial, 1, 1, &outcome, err));
    if (!(outcome.makespan_s > 0))
        return ARCHSIM_OK;
    double effect = log(outcome.makespan_s / simulated->outcome.makespan_s);
    double spanned = archsim_account_spread(&simulated->account, effect > 0 ? 1 : -1).width;
    double missing = sqrt(fmax(pow(RIVAL_REACH * effect, 2) - spanned * spanned, 0));
    archsim_term term = {.kind = ARCHSIM_DOUBT_UNEXPLAINED,
                         .key = archsim_term_key(archsim_model_key(study), "rival"),
                         .width = copysign(missing, effect),
                         .degrees_of_freedom = ARCHSIM_MOST_FREEDOM,
                         .above = effect > 0 ? missing : 0,
                         .below = effect > 0 ? 0 : missing};
    archsim_account_add(&simulated->account, term, "%s", simulated->unexplained_causes);
    return ARCHSIM_OK;
}
