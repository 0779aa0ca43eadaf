#include "core/study/fit/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_statistics.h>

#include "core/calibration/calibration.h"
#include "core/study/fit/coverage.h"
#include "core/study/fit/cross.h"
#include "core/study/fit/slopes.h"
#include "core/study/fit/starts.h"
#include "core/study/uncertainty/effects.h"
#include "core/study/uncertainty/shares.h"

/* A fit that leaves most runs off by this factor has failed. */
#define UNREACHED 1.25

/* In a parameter's own deviations. */
#define UNMOVED 0.1

/* A quick fit ends within about one standard deviation of the best. */
#define QUICK_GAIN 0.5

typedef struct {
    archsim_study_context *study;
    archsim_measured measured;
    archsim_fit_problem problem;
    archsim_optima optima;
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
    const double *covariance = fit->optima.best.solution.covariance;
    double deviation = sqrt(covariance[index * count + index]);
    double at = fit->optima.best.solution.at.of[index];
    /* A slowdown that the runs do not ask for leaves the machine as its file has it. */
    if (archsim_study_param(fit->study, unknown->ref)->implicit && fabs(at) < UNMOVED * deviation)
        at = 0;
    archsim_fitted fitted = describe(fit, unknown->ref, round_within(unknown, at), 0);
    fitted.factor = exp(deviation);
    if (fit->optima.unexplained > 0)
        fitted.rival = round_within(unknown, fit->optima.rival.of[index]);
    fitted.prior = unknown->default_value;
    fitted.prior_factor = exp(unknown->deviation);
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
        parameters[j] = describe_unknown(fit, j);
        if (archsim_fitted_is_unconstrained(&parameters[j]))
            unconstrained = archsim_workspace_join(&fit->study->scratch, unconstrained, ", ",
                                                   parameters[j].name);
    }
    if (*unconstrained)
        archsim_workspace_note(fit->study->space, "The runs say little about: %s.", unconstrained);
    fit->calibration->parameters = parameters;
    fit->calibration->parameter_count = add_held(fit, parameters, fit->problem.count);
    fit->calibration->unexplained = fit->optima.unexplained;
    if (fit->optima.unexplained > 0)
        archsim_workspace_note(fit->study->space,
                               "The runs fit two causes equally well, %s, so %.0f%% of their time "
                               "is unexplained. Intervals span both; runs of other sizes or on "
                               "other nodes would tell them apart.",
                               archsim_rival_causes(fit->study, fit->calibration),
                               100 * fit->optima.unexplained);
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

static archsim_status list_fitted_runs(fitting *fit, archsim_error *err)
{
    archsim_measured *measured = &fit->measured;
    size_t count = measured->case_count;
    archsim_fitted_run *runs = archsim_workspace_alloc(fit->kept, count, sizeof *runs);
    double *errors =
        archsim_workspace_alloc(&fit->study->scratch, measured->run_count, sizeof *errors);
    if (!runs || !errors)
        return archsim_no_memory(err);
    ARCHSIM_TRY(archsim_cases_find_shares(fit->study, measured->cases, count, err));
    for (size_t i = 0; i < count; i++) {
        size_t repeats = 0;
        for (size_t run = 0; run < measured->run_count; run++) {
            if (measured->case_of[run] == i)
                errors[repeats++] = archsim_measured_error(measured, run);
        }
        runs[i].error = gsl_stats_median(errors, 1, repeats);
        memcpy(runs[i].shares, measured->cases[i].shares, sizeof runs[i].shares);
    }
    fit->calibration->fitted_runs = runs;
    fit->calibration->fitted_run_count = count;
    for (size_t i = 0; i < count; i++)
        errors[i] = fabs(runs[i].error);
    double missed = gsl_stats_median(errors, 1, count);
    if (missed > log(UNREACHED))
        archsim_workspace_note(fit->study->space,
                               "The fit cannot reach its own runs: half of them stay a factor of "
                               "%.3g or more away. Check their units and columns, and whether the "
                               "model lacks a cost.",
                               exp(missed));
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

    ARCHSIM_TRY(list_fitted_runs(fit, err));

    archsim_coverage coverage;
    ARCHSIM_TRY(archsim_coverage_find(measured, fitted, &coverage, err));
    archsim_measured_range *ranges = archsim_coverage_ranges(&coverage, NULL, fit->kept);
    if (!ranges)
        return archsim_no_memory(err);
    for (size_t i = 0; i < coverage.count; i++)
        ranges[i].name = archsim_workspace_text(fit->kept, ranges[i].name);
    fit->calibration->ranges = ranges;
    fit->calibration->range_count = coverage.count;

    ARCHSIM_TRY(archsim_machine_hash(study->machine, &fit->calibration->machine_hash, err));
    ARCHSIM_TRY(archsim_algorithm_hash(study->algorithm, &fit->calibration->algorithm_hash, err));

    const archsim_evidence *evidence;
    ARCHSIM_TRY(archsim_evidence_of(study, fit->calibration, &evidence, err));
    for (size_t i = 0; i < measured->case_count; i++)
        measured->cases[i].evidence = evidence;
    ARCHSIM_TRY(archsim_cases_assess(study, measured->cases, measured->case_count, err));
    return archsim_measured_compare(measured, archsim_evidence_applied(evidence), validation, err);
}

/* Folds start where the best fit did, which is at the priors unless a hidden cost won. */
static archsim_status find_errors(fitting *fit, archsim_surrogate *start,
                                  archsim_validation *validation, archsim_error *err)
{
    const archsim_optimum *best = &fit->optima.best;
    if (!fit->quick) {
        bool moved = false;
        for (size_t j = 0; j < fit->problem.count; j++)
            moved |= start->at.of[j] != best->start.of[j];
        start->at = best->start;
        if (moved)
            ARCHSIM_TRY(archsim_surrogate_build(&fit->problem, NULL, start, err));
        return cross_validate(fit, start, validation, err);
    }
    archsim_left_out *runs =
        archsim_workspace_alloc(fit->kept, fit->measured.run_count, sizeof *runs);
    fit->calibration->left_out = runs;
    return runs ? archsim_cross_estimate(&fit->problem, &best->surrogate, runs,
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
    ARCHSIM_TRY(archsim_fit_from_starts(
        &fit->problem, &surrogate, fit->quick ? QUICK_GAIN : ARCHSIM_FINE_GAIN, &fit->optima, err));
    ARCHSIM_TRY(find_errors(fit, &surrogate, &validations[1], err));
    result->left_out = validations[1].cross ? &validations[1] : NULL;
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
