/* Predictions over core counts and parameter values. */
#include "archsim/sweep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/study/sweep/explain.h"
#include "core/study/sweep/pick.h"
#include "core/study/sweep/series.h"

/* A process that computes this share of the baseline's on every count has a problem that grows. */
#define UNSHRUNK 0.98

typedef struct {
    archsim_study_context *study;
    const archsim_sweep_options *options;
    const archsim_evidence *evidence;
    archsim_param_ref *axes;
    size_t *order; /* of the core counts, rising */
    size_t width;  /* points in a series */
    size_t series_count;
    archsim_case *cases;
    archsim_point *points;
} grid;

static int compare_cores(const void *left, const void *right, void *cores)
{
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    const int64_t *counts = cores;
    return counts[a] != counts[b] ? (counts[a] > counts[b]) - (counts[a] < counts[b])
                                  : (a > b) - (a < b);
}

static archsim_status check_axis(grid *all, size_t index, archsim_error *err)
{
    const archsim_axis *axis = &all->options->axes[index];
    ARCHSIM_TRY(archsim_params_find(archsim_study_params(all->study, true),
                                    archsim_study_params(all->study, false), axis->name,
                                    &all->axes[index], err));
    if (axis->value_count == 0)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "-D %s lists no values", axis->name);
    if (all->options->weak && axis->value_count != all->width)
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "-D %s lists %zu values for %zu core counts; weak scaling needs one "
                            "for each",
                            axis->name, axis->value_count, all->width);
    if (archsim_settings_set(all->study, archsim_evidence_applied(all->evidence)->settings,
                             all->axes[index]))
        archsim_workspace_note(all->study->space, "-D %s overrides its calibrated value.",
                               axis->name);
    return ARCHSIM_OK;
}

static archsim_status lay_out(grid *all, archsim_error *err)
{
    const archsim_sweep_options *options = all->options;
    all->width = options->core_count ? options->core_count : 1;
    all->axes =
        archsim_workspace_alloc(&all->study->scratch, options->axis_count, sizeof *all->axes);
    all->order = archsim_workspace_alloc(&all->study->scratch, all->width, sizeof *all->order);
    if (!all->axes || !all->order)
        return archsim_no_memory(err);
    double series = 1;
    for (size_t i = 0; i < options->axis_count; i++) {
        ARCHSIM_TRY(check_axis(all, i, err));
        series *= options->weak ? 1 : (double)options->axes[i].value_count;
    }
    if (series * (double)all->width > ARCHSIM_MAX_SWEEP_POINTS)
        return archsim_fail(err, ARCHSIM_ERR_LIMIT,
                            "the sweep has %.0f points, and the limit is %d; shorten its lists",
                            series * (double)all->width, ARCHSIM_MAX_SWEEP_POINTS);
    all->series_count = (size_t)series;
    for (size_t i = 0; i < options->core_count; i++) {
        if (options->cores[i] < 1)
            return archsim_fail(err, ARCHSIM_ERR_USAGE,
                                "cannot run on %" PRId64 " cores; give at least 1",
                                options->cores[i]);
        all->order[i] = i;
    }
    qsort_r(all->order, options->core_count, sizeof *all->order, compare_cores,
            (void *)options->cores);
    return ARCHSIM_OK;
}

/* The last axis changes fastest from series to series. */
static archsim_status set_up_point(grid *all, size_t index, archsim_error *err)
{
    archsim_study_context *study = all->study;
    const archsim_sweep_options *options = all->options;
    size_t column = all->order[index % all->width];
    archsim_setting *own =
        archsim_workspace_alloc(&study->scratch, options->axis_count, sizeof *own);
    archsim_used_value *shown =
        archsim_workspace_alloc(study->space, options->axis_count, sizeof *shown);
    if (!own || !shown)
        return archsim_no_memory(err);
    for (size_t i = options->axis_count, rest = index / all->width; i-- > 0;) {
        const archsim_axis *axis = &options->axes[i];
        own[i] = axis->values[options->weak ? column : rest % axis->value_count];
        own[i].name = axis->name;
        rest /= axis->value_count;
        archsim_value value;
        ARCHSIM_TRY(
            archsim_param_value(archsim_study_param(study, all->axes[i]), &own[i], &value, err));
        shown[i] = archsim_value_describe(study, all->axes[i], value);
    }
    all->cases[index] = archsim_case_of(study, all->evidence);
    archsim_trial *trial = &all->cases[index].trial;
    archsim_trial_override(study, trial, (archsim_settings){own, options->axis_count});
    trial->may_not_fit = true;
    if (options->core_count)
        trial->run.cores = options->cores[column];
    all->points[index].values = shown;
    return ARCHSIM_OK;
}

static void fill_point(archsim_workspace *space, const archsim_case *assessed, archsim_point *point)
{
    const archsim_outcome *outcome = &assessed->outcome;
    point->cores = assessed->trial.run.cores ? assessed->trial.run.cores : outcome->cores;
    if (*outcome->problem) {
        point->problem = archsim_workspace_text(space, outcome->problem);
        return;
    }
    point->nodes = outcome->nodes;
    point->processes = outcome->processes;
    point->time = assessed->forecast;
    point->energy_j = archsim_outcome_energy(outcome, point->time.seconds).total_j;
    point->split = archsim_case_split(assessed);
    point->distribution = outcome->distribution;
    point->lower_bound_s = outcome->lower_bound_s;
    point->above_bound = archsim_above_bound(outcome->makespan_s, outcome->lower_bound_s);
    point->load_balance = archsim_outcome_balance(outcome);
}

/* Weak scaling as an algorithm writes it: more processes, and no less computing for each. */
static bool work_grows(const archsim_point *points, size_t count)
{
    const archsim_point *base = NULL;
    bool grows = false;
    for (const archsim_point *point = points; point < points + count; point++) {
        if (point->problem)
            continue;
        base = base ? base : point;
        if (!(point->split.compute_s > UNSHRUNK * base->split.compute_s))
            return false;
        grows = point->processes > base->processes;
    }
    return grows;
}

static const char *label_of(const grid *all, const archsim_point *first)
{
    archsim_workspace *space = all->study->space;
    const char *label = "";
    for (size_t i = 0; !all->options->weak && i < all->options->axis_count; i++)
        label = archsim_workspace_join(
            space, label, " ",
            archsim_workspace_printf(space, "%s=%s", first->values[i].name, first->values[i].text));
    return label;
}

/* The limiting point is simulated again, in detail, if the user or the sentence on why needs it. */
static archsim_status explain_series(grid *all, archsim_series *series, archsim_error *err)
{
    archsim_study_context *study = all->study;
    const archsim_point *limit = archsim_series_limit(series);
    const archsim_case *assessed = &all->cases[limit - all->points];
    archsim_result *result = NULL;
    if (study->options.explain || archsim_series_is_held_by_waits(series)) {
        archsim_run_options run = assessed->trial.run;
        run.detail = ARCHSIM_TOTALS;
        ARCHSIM_TRY(archsim_study_simulate(study, &run, &result, err));
    }
    series->why = archsim_series_why(
        series, result && result->sleep_s > 0 ? archsim_main_delay(result) : NULL, study->space);
    archsim_status status = ARCHSIM_OK;
    if (study->options.explain) {
        archsim_explanation *explanation =
            archsim_workspace_alloc(study->space, 1, sizeof *explanation);
        series->explained = limit;
        series->explanation = explanation;
        status = explanation ? archsim_explain(study, assessed, result, explanation, err)
                             : archsim_no_memory(err);
    }
    archsim_result_destroy(result);
    return status;
}

static archsim_status read_series(grid *all, archsim_scaling *scaling, archsim_error *err)
{
    archsim_workspace *space = all->study->space;
    archsim_series *list = archsim_workspace_alloc(space, all->series_count, sizeof *list);
    if (!list)
        return archsim_no_memory(err);
    scaling->series = list;
    scaling->series_count = all->series_count;
    for (size_t i = 0; i < all->series_count; i++) {
        archsim_series *series = &list[i];
        archsim_point *points = &all->points[i * all->width];
        series->label = label_of(all, points);
        series->weak = all->options->weak || work_grows(points, all->width);
        if (series->weak && !all->options->weak)
            archsim_workspace_note(space,
                                   "Each process computes as much on every core count, so this "
                                   "is weak scaling: efficiency is the ratio of the times.");
        archsim_series_summarise(series, points, all->width);
        if (!series->fastest)
            continue;
        if (!scaling->fastest || series->fastest->time.seconds < scaling->fastest->time.seconds)
            scaling->fastest = series->fastest;
        ARCHSIM_TRY(explain_series(all, series, err));
    }
    return ARCHSIM_OK;
}

static archsim_status describe(grid *all, archsim_scaling *scaling, archsim_error *err)
{
    size_t count = all->options->axis_count;
    const char **names = archsim_workspace_alloc(all->study->space, count, sizeof *names);
    if (!names)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        names[i] = all->points[0].values[i].name;
    scaling->axis_names = names;
    scaling->axis_count = count;
    const archsim_case *fastest = &all->cases[scaling->fastest - all->points];
    const archsim_run_options *run = &fastest->trial.run;
    archsim_settings varied = {count ? run->settings + run->setting_count - count : NULL, count};
    archsim_subject_fill(all->study, archsim_evidence_applied(all->evidence), &fastest->values,
                         varied, &scaling->subject);
    return ARCHSIM_OK;
}

static archsim_status sweep(archsim_study_context *study, const void *options, void *result,
                            archsim_error *err)
{
    archsim_scaling *scaling = result;
    grid *all = &(grid){.study = study, .options = options};
    ARCHSIM_TRY(archsim_evidence_of(study, study->options.calibration, &all->evidence, err));
    ARCHSIM_TRY(lay_out(all, err));
    size_t count = all->series_count * all->width;
    all->cases = archsim_workspace_alloc(&study->scratch, count, sizeof *all->cases);
    all->points = archsim_workspace_alloc(study->space, count, sizeof *all->points);
    if (!all->cases || !all->points)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        ARCHSIM_TRY(set_up_point(all, i, err));
    ARCHSIM_TRY(archsim_cases_pick(study, all->cases, count, true, err));
    ARCHSIM_TRY(archsim_cases_simulate(study, "sweep", all->cases, count, err));
    ARCHSIM_TRY(archsim_cases_assess(study, all->cases, count, err));
    archsim_cases_note_outside(study, all->cases, count);
    archsim_cases_note_idle(study, all->cases, count);
    for (size_t i = 0; i < count; i++)
        fill_point(study->space, &all->cases[i], &all->points[i]);
    scaling->points = all->points;
    scaling->point_count = count;
    ARCHSIM_TRY(read_series(all, scaling, err));
    if (!scaling->fastest)
        return archsim_fail(err, ARCHSIM_ERR_CAPACITY, "%s", all->points[0].problem);
    return describe(all, scaling, err);
}

archsim_status archsim_sweep(const archsim_machine *machine, const archsim_algorithm *algorithm,
                             const archsim_sweep_options *options, archsim_scaling **out,
                             archsim_error *err)
{
    const archsim_study_kind kind = {sizeof **out, sweep, NULL};
    return archsim_study_perform(&kind, machine, algorithm, &options->study, options, out, err);
}

void archsim_scaling_destroy(archsim_scaling *scaling)
{
    archsim_workspace_destroy(scaling);
}
