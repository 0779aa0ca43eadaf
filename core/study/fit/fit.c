#include "core/study/fit/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/calibration/calibration.h"
#include "core/study/fit/coverage.h"
#include "core/study/fit/cross.h"
#include "core/study/uncertainty/effects.h"

/* So many prior deviations from its default, a value more likely makes up for a wrong model. */
#define SURPRISING 3.0

/* A quick fit ends within about one standard deviation of the best. */
#define QUICK_GAIN 0.5

typedef struct {
    archsim_study_context *study;
    archsim_measured measured;
    archsim_fit_problem problem;
    archsim_solution solution;
    archsim_calibration *calibration;
    archsim_workspace *kept; /* builds in the calibration's arena */
    bool quick;
} fitting;

static archsim_fitted describe(fitting *fit, archsim_param_ref ref, double value, size_t index)
{
    const archsim_param *param = archsim_study_param(fit->study, ref);
    archsim_fitted fitted = {.name = archsim_workspace_text(fit->kept, param->name),
                             .of_machine = ref.of_machine,
                             .value = value,
                             .factor = 1,
                             .prior = value,
                             .prior_factor = 1,
                             .correlations =
                                 archsim_workspace_alloc(fit->kept, index, sizeof(double))};
    fit->kept->failed |= !archsim_fitted_format(&fitted, param->dimension, &fit->kept->arena);
    return fitted;
}

/* Six digits are more than any fit knows, and keep the file readable. */
static double round_within(const archsim_unknown *unknown, double logarithm)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.6g", exp(logarithm));
    double rounded = strtod(digits, NULL);
    return log(rounded) >= unknown->low && log(rounded) <= unknown->high ? rounded : exp(logarithm);
}

static archsim_fitted describe_unknown(fitting *fit, size_t index)
{
    const archsim_unknown *unknown = &fit->problem.unknowns[index];
    size_t count = fit->problem.count;
    const double *covariance = fit->solution.covariance;
    archsim_fitted fitted =
        describe(fit, unknown->ref, round_within(unknown, fit->solution.at.of[index]), 0);
    double deviation = sqrt(covariance[index * count + index]);
    fitted.factor = exp(deviation);
    fitted.prior = unknown->default_value;
    fitted.prior_factor = archsim_study_param(fit->study, unknown->ref)->prior_factor;
    double *correlations = archsim_workspace_alloc(fit->kept, index, sizeof *correlations);
    for (size_t j = 0; correlations && j < index; j++)
        correlations[j] =
            covariance[index * count + j] / (deviation * sqrt(covariance[j * count + j]));
    fitted.correlations = correlations;
    return fitted;
}

/* The others were fitted around a value that -D held, so it belongs to the calibration too. */
static size_t add_held(fitting *fit, archsim_fitted *parameters, size_t count)
{
    archsim_study_context *study = fit->study;
    for (size_t i = 0; i < archsim_study_param_count(study); i++) {
        archsim_param_ref ref = archsim_study_ref(study, i);
        if (count == ARCHSIM_MAX_FITTED || archsim_study_param(study, ref)->prior_factor <= 1 ||
            !archsim_settings_set(study, archsim_study_defines(study), ref))
            continue;
        double value =
            archsim_value_real(fit->measured.cases[0].values.of[ref.of_machine][ref.index]);
        parameters[count] = describe(fit, ref, value, count);
        count++;
    }
    return count;
}

static void list_parameters(fitting *fit)
{
    archsim_fitted *parameters =
        archsim_workspace_alloc(fit->kept, ARCHSIM_MAX_FITTED, sizeof *parameters);
    if (!parameters)
        return;
    const char *unconstrained = "";
    for (size_t j = 0; j < fit->problem.count; j++) {
        const archsim_unknown *unknown = &fit->problem.unknowns[j];
        parameters[j] = describe_unknown(fit, j);
        if (archsim_fitted_is_unconstrained(&parameters[j]))
            unconstrained = archsim_workspace_join(&fit->study->scratch, unconstrained, ", ",
                                                   parameters[j].name);
        double moved = fabs(fit->solution.at.of[j] - unknown->prior);
        if (moved > SURPRISING * unknown->deviation)
            archsim_workspace_note(
                fit->study->space,
                "%s ends a factor of %.3g from its default; check the runs' units "
                "and columns, and whether the model lacks a cost.",
                parameters[j].name, exp(moved));
    }
    if (*unconstrained)
        archsim_workspace_note(fit->study->space, "The runs say little about: %s.", unconstrained);
    fit->calibration->parameters = parameters;
    fit->calibration->parameter_count = add_held(fit, parameters, fit->problem.count);
}

/* File names only: a calibration is passed on, and its maker's folders mean nothing elsewhere. */
static void list_sources(fitting *fit)
{
    const archsim_measured *measured = &fit->measured;
    const char **sources = archsim_workspace_alloc(fit->kept, measured->run_count, sizeof *sources);
    size_t count = 0;
    for (size_t i = 0; sources && i < measured->run_count; i++) {
        if (!measured->runs[i].source)
            continue;
        const char *name = basename(measured->runs[i].source);
        size_t known = count;
        while (known > 0 && strcmp(sources[known - 1], name) != 0)
            known--;
        if (known == 0)
            sources[count++] = archsim_workspace_text(fit->kept, name);
    }
    fit->calibration->sources = sources;
    fit->calibration->source_count = count;
    fit->calibration->run_count = measured->run_count;
}

static void list_left_out(fitting *fit)
{
    const archsim_measured *measured = &fit->measured;
    archsim_left_out *runs = archsim_workspace_alloc(fit->kept, measured->run_count, sizeof *runs);
    for (size_t i = 0; runs && i < measured->run_count; i++)
        runs[i] = (archsim_left_out){archsim_measured_error(measured, i),
                                     (double)measured->runs[i].cores};
    fit->calibration->left_out = runs;
    fit->calibration->left_out_count = runs ? measured->run_count : 0;
}

static archsim_status cross_validate(fitting *fit, const archsim_surrogate *at_priors,
                                     archsim_validation *validation, archsim_error *err)
{
    ARCHSIM_TRY(archsim_cross_validate(&fit->problem, at_priors, validation, err));
    if (validation->cross)
        list_left_out(fit);
    else
        archsim_workspace_note(fit->study->space,
                               "All runs have one configuration, so none could be "
                               "left out, and the model's error is only assumed.");
    return ARCHSIM_OK;
}

/* Simulate the runs as fitted, record what they cover, and compare. */
static archsim_status check_fit(fitting *fit, archsim_validation *validation, archsim_error *err)
{
    archsim_study_context *study = fit->study;
    archsim_measured *measured = &fit->measured;
    archsim_applied applied;
    ARCHSIM_TRY(archsim_calibration_apply(study, fit->calibration, &applied, err));
    archsim_settings fitted = applied.settings;
    for (size_t i = 0; i < measured->case_count; i++)
        measured->cases[i] = (archsim_case){.trial = archsim_measured_trial(measured, i, fitted)};
    ARCHSIM_TRY(archsim_cases_simulate(study, "fit", measured->cases, measured->case_count, err));

    archsim_coverage coverage;
    ARCHSIM_TRY(archsim_coverage_find(measured, fitted, &coverage, err));
    archsim_measured_range *ranges = archsim_coverage_ranges(&coverage, NULL, fit->kept);
    if (!ranges)
        return archsim_no_memory(err);
    for (size_t i = 0; i < coverage.count; i++)
        ranges[i].name = archsim_workspace_text(fit->kept, ranges[i].name);
    fit->calibration->ranges = ranges;
    fit->calibration->range_count = coverage.count;

    const archsim_evidence *evidence;
    ARCHSIM_TRY(archsim_evidence_of(study, fit->calibration, &evidence, err));
    for (size_t i = 0; i < measured->case_count; i++)
        measured->cases[i].evidence = evidence;
    ARCHSIM_TRY(archsim_cases_assess(study, measured->cases, measured->case_count, err));
    return archsim_measured_compare(measured, archsim_evidence_applied(evidence), validation, err);
}

static archsim_status find_solution(fitting *fit, archsim_surrogate *surrogate, archsim_error *err)
{
    archsim_workspace *scratch = &fit->study->scratch;
    size_t count = fit->problem.count;
    bool *all = archsim_workspace_alloc(scratch, fit->measured.case_count, sizeof *all);
    fit->solution.covariance = archsim_workspace_alloc(scratch, count * count, sizeof(double));
    if (!all || !fit->solution.covariance)
        return archsim_no_memory(err);
    memset(all, true, fit->measured.case_count * sizeof *all);
    ARCHSIM_TRY(archsim_descend(&fit->problem, all, fit->quick ? QUICK_GAIN : ARCHSIM_FINE_GAIN,
                                surrogate, &fit->solution, err));
    if (!fit->quick)
        return ARCHSIM_OK;
    archsim_left_out *runs =
        archsim_workspace_alloc(fit->kept, fit->measured.run_count, sizeof *runs);
    fit->calibration->left_out = runs;
    return runs ? archsim_cross_estimate(&fit->problem, surrogate, runs,
                                         &fit->calibration->left_out_count, err)
                : archsim_no_memory(err);
}

static archsim_status calibrate(fitting *fit, const archsim_runs *runs, archsim_fit_result *result,
                                archsim_error *err)
{
    archsim_study_context *study = fit->study;
    archsim_validation *validations = archsim_workspace_alloc(study->space, 2, sizeof *validations);
    if (!validations)
        return archsim_no_memory(err);
    archsim_surrogate surrogate;
    ARCHSIM_TRY(archsim_measured_bind(study, runs, NULL, &fit->measured, err));
    ARCHSIM_TRY(archsim_fit_pose(&fit->measured, &fit->problem, &surrogate, err));
    if (!fit->quick)
        ARCHSIM_TRY(cross_validate(fit, &surrogate, &validations[1], err));
    result->left_out = validations[1].cross ? &validations[1] : NULL;
    ARCHSIM_TRY(find_solution(fit, &surrogate, err));
    fit->calibration->machine =
        archsim_workspace_text(fit->kept, archsim_machine_name(study->machine));
    fit->calibration->algorithm = archsim_workspace_text(fit->kept, study->algorithm->name);
    list_sources(fit);
    list_parameters(fit);
    if (fit->kept->failed)
        return archsim_no_memory(err);
    result->fitted = &validations[0];
    ARCHSIM_TRY(check_fit(fit, result->fitted, err));
    result->subject = result->fitted->subject;
    return fit->kept->failed ? archsim_no_memory(err) : ARCHSIM_OK;
}

static void release(void *result)
{
    archsim_calibration_destroy(((archsim_fit_result *)result)->calibration);
}

typedef struct {
    const archsim_runs *runs;
    bool quick;
} request;

static archsim_status run_fit(archsim_study_context *study, const void *given, void *filled,
                              archsim_error *err)
{
    const request *asked = given;
    archsim_fit_result *result = filled;
    archsim_arena *arena;
    result->calibration = archsim_calibration_create(&arena);
    if (!result->calibration)
        return archsim_no_memory(err);
    study->options.samples = 0;
    archsim_workspace kept = {0};
    fitting fit = {
        .study = study, .calibration = result->calibration, .kept = &kept, .quick = asked->quick};
    archsim_status status = calibrate(&fit, asked->runs, result, err);
    *arena = kept.arena;
    return status;
}

static archsim_status fit_runs(const archsim_machine *machine, const archsim_algorithm *algorithm,
                               const archsim_runs *runs, const archsim_study_options *options,
                               bool quick, archsim_fit_result **out, archsim_error *err)
{
    const archsim_study_kind kind = {sizeof **out, run_fit, release};
    return archsim_study_perform(&kind, machine, algorithm, options, &(request){runs, quick}, out,
                                 err);
}

archsim_status archsim_fit(const archsim_machine *machine, const archsim_algorithm *algorithm,
                           const archsim_runs *runs, const archsim_study_options *options,
                           archsim_fit_result **out, archsim_error *err)
{
    return fit_runs(machine, algorithm, runs, options, false, out, err);
}

archsim_status archsim_fit_quickly(const archsim_machine *machine,
                                   const archsim_algorithm *algorithm, const archsim_runs *runs,
                                   const archsim_study_options *options, archsim_fit_result **out,
                                   archsim_error *err)
{
    return fit_runs(machine, algorithm, runs, options, true, out, err);
}

void archsim_fit_result_destroy(archsim_fit_result *fit)
{
    if (fit)
        release(fit);
    archsim_workspace_destroy(fit);
}
