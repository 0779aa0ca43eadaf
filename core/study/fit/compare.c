/* Predicted beside measured, and the statistics of their differences. */
#include <math.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

#include "core/study/fit/measured.h"

/* An outlier is this many robust standard deviations from the median error, and at least 10%. */
#define OUTLIER_DEVIATIONS 3.0
#define LEAST_OUTLIER 0.1

static double value_of(const archsim_case *simulated, archsim_param_ref ref)
{
    return archsim_value_real(simulated->values.of[ref.of_machine][ref.index]);
}

static bool varies(const archsim_measured *measured, archsim_param_ref ref)
{
    for (size_t i = 1; i < measured->case_count; i++) {
        if (value_of(&measured->cases[i], ref) != value_of(&measured->cases[0], ref))
            return true;
    }
    return false;
}

/* What the runs of one case share. Its label names the columns that tell the cases apart. */
static archsim_checked_run describe_case(const archsim_measured *measured, size_t index,
                                         const bool *telling)
{
    archsim_study_context *study = measured->study;
    const archsim_case *assessed = &measured->cases[index];
    archsim_setting *values =
        archsim_workspace_alloc(study->space, measured->column_count, sizeof *values);
    archsim_checked_run run = {.label = "", .values = values, .predicted = assessed->forecast};
    for (size_t i = 0; values && i < measured->column_count; i++) {
        const archsim_run_column *column = &measured->columns[i];
        if (!column->used || archsim_measured_column(measured, column->ref) != column)
            continue;
        archsim_used_value value = archsim_value_describe(
            study, column->ref, archsim_real(value_of(assessed, column->ref)));
        values[run.value_count++] = (archsim_setting){value.name, value.text, value.number};
        if (telling[i])
            run.label = archsim_workspace_printf(study->space, "%s%s%s=%s", run.label,
                                                 *run.label ? " " : "", value.name, value.text);
    }
    return run;
}

static archsim_status list_runs(const archsim_measured *measured, archsim_checked_run *runs,
                                archsim_error *err)
{
    archsim_study_context *study = measured->study;
    bool *telling =
        archsim_workspace_alloc(&study->scratch, measured->column_count, sizeof *telling);
    if (!telling)
        return archsim_no_memory(err);
    for (size_t i = 0; i < measured->column_count; i++)
        telling[i] = measured->columns[i].used && varies(measured, measured->columns[i].ref);
    for (size_t i = 0; i < measured->run_count; i++) {
        const archsim_measured_run *given = &measured->runs[i];
        size_t first = (size_t)(measured->first_runs[measured->case_of[i]] - measured->runs);
        archsim_checked_run *run = &runs[i];
        *run = first < i ? runs[first] : describe_case(measured, measured->case_of[i], telling);
        run->source = archsim_workspace_text(study->space, given->source ? given->source : "");
        run->line = given->line;
        run->cores = given->cores;
        run->threads = given->threads;
        run->per_node = given->per_node;
        run->measured_s = given->seconds;
        run->error_pct = 100 * (run->predicted.seconds - given->seconds) / given->seconds;
        run->inside = given->seconds >= run->predicted.low_s * (1 - 1e-12) &&
                      given->seconds <= run->predicted.high_s * (1 + 1e-12);
    }
    return ARCHSIM_OK;
}

static void sum_up_errors(archsim_validation *validation, double *room)
{
    size_t count = validation->run_count;
    for (size_t i = 0; i < count; i++)
        room[i] = fabs(validation->runs[i].error_pct);
    gsl_sort(room, 1, count);
    validation->median_error_pct = gsl_stats_median_from_sorted_data(room, 1, count);
    validation->p75_error_pct = gsl_stats_quantile_from_sorted_data(room, 1, count, 0.75);
    validation->mean_error_pct = gsl_stats_mean(room, 1, count);
    validation->worst_error_pct = room[count - 1];
}

static void sum_up_intervals(archsim_validation *validation, double *room)
{
    size_t count = 0;
    size_t inside = 0;
    for (size_t i = 0; i < validation->run_count; i++) {
        const archsim_forecast *predicted = &validation->runs[i].predicted;
        if (predicted->basis == ARCHSIM_DATASHEET)
            continue;
        room[count++] = 50 * (predicted->high_s - predicted->low_s) / predicted->seconds;
        inside += validation->runs[i].inside;
    }
    validation->interval_count = count;
    if (count > 0) {
        validation->inside_pct = 100 * (double)inside / (double)count;
        validation->median_half_width_pct = gsl_stats_median(room, 1, count);
    }
}

/* room holds twice the runs. */
static void find_bias_and_outliers(archsim_validation *validation, archsim_checked_run *runs,
                                   double *room)
{
    size_t count = validation->run_count;
    for (size_t i = 0; i < count; i++)
        room[i] = log(runs[i].predicted.seconds / runs[i].measured_s);
    validation->bias_pct = 100 * expm1(gsl_stats_mean(room, 1, count));
    double limit =
        fmax(OUTLIER_DEVIATIONS * gsl_stats_mad(room, 1, count, room + count), LEAST_OUTLIER);
    double median = gsl_stats_median(room, 1, count);
    for (size_t i = 0; i < count; i++) {
        runs[i].outlier =
            fabs(log(runs[i].predicted.seconds / runs[i].measured_s) - median) > limit;
        validation->outlier_count += runs[i].outlier;
    }
}

static void list_unused(const archsim_measured *measured, archsim_validation *validation)
{
    archsim_study_context *study = measured->study;
    const char **names =
        archsim_workspace_alloc(study->space, measured->column_count, sizeof *names);
    const char *list = "";
    for (size_t i = 0; names && i < measured->column_count; i++) {
        if (measured->columns[i].used)
            continue;
        const char *name = archsim_workspace_text(study->space, measured->columns[i].name);
        names[validation->unused_column_count++] = name;
        archsim_suggestion suggestion = {.wanted = name};
        for (size_t j = 0; j < study->algorithm->params.list.count; j++) {
            const archsim_param *param = &study->algorithm->params.list.items[j];
            if (param->kind == ARCHSIM_PARAM_SETTABLE &&
                !archsim_measured_column(measured, (archsim_param_ref){false, j}))
                archsim_suggestion_offer(&suggestion, param->name);
        }
        if (suggestion.nearest)
            name = archsim_workspace_printf(&study->scratch, "%s (did you mean %s?)", name,
                                            suggestion.nearest);
        list = archsim_workspace_join(&study->scratch, list, ", ", name);
    }
    validation->unused_columns = names;
    if (*list)
        archsim_workspace_note(study->space, "Columns that were not used: %s.", list);
}

/* The first case in which a parameter took its default, or NULL. */
static const archsim_case *defaulting_case(const archsim_measured *measured, archsim_param_ref ref)
{
    for (size_t i = 0; i < measured->case_count; i++) {
        archsim_settings settings = archsim_trial_settings(&measured->cases[i].trial);
        if (!archsim_settings_set(measured->study, settings, ref))
            return &measured->cases[i];
    }
    return NULL;
}

/* The subject shows those that no run sets, so only the others need a note. */
static void list_defaulted(const archsim_measured *measured, archsim_validation *validation)
{
    archsim_study_context *study = measured->study;
    size_t count = study->algorithm->params.list.count;
    const char **names = archsim_workspace_alloc(study->space, count, sizeof *names);
    const char *list = "";
    for (size_t i = 0; names && i < count; i++) {
        archsim_param_ref ref = {false, i};
        if (archsim_study_param(study, ref)->kind != ARCHSIM_PARAM_SETTABLE)
            continue;
        const archsim_case *unset = defaulting_case(measured, ref);
        if (!unset)
            continue;
        archsim_used_value value = archsim_value_describe(study, ref, unset->values.of[false][i]);
        names[validation->defaulted_count++] = value.name;
        if (archsim_measured_column(measured, ref))
            list = archsim_workspace_printf(&study->scratch, "%s%s%s=%s", list, *list ? ", " : "",
                                            value.name, value.text);
    }
    validation->defaulted = names;
    if (*list)
        archsim_workspace_note(study->space,
                               "Runs without a value of their own took the default: %s.", list);
}

/* The subject leaves out the columns, and values that were fitted anew for each run. */
static void describe_subject(const archsim_measured *measured, const archsim_applied *applied,
                             archsim_validation *validation)
{
    archsim_study_context *study = measured->study;
    archsim_settings varied = {0};
    for (size_t i = 0; i < measured->column_count; i++) {
        archsim_setting *name = archsim_workspace_alloc(&study->scratch, 1, sizeof *name);
        if (name && measured->columns[i].used) {
            name->name = measured->columns[i].full_name;
            varied = archsim_settings_join(study, varied, (archsim_settings){name, 1});
        }
    }
    if (!applied->calibration)
        varied = archsim_settings_join(study, varied, applied->settings);
    archsim_subject_fill(study, applied, &measured->cases[0].values, varied, &validation->subject);
}

archsim_status archsim_measured_compare(const archsim_measured *measured,
                                        const archsim_applied *applied,
                                        archsim_validation *validation, archsim_error *err)
{
    archsim_study_context *study = measured->study;
    archsim_checked_run *runs =
        archsim_workspace_alloc(study->space, measured->run_count, sizeof *runs);
    double *room = archsim_workspace_alloc(&study->scratch, 2 * measured->run_count, sizeof *room);
    if (!runs || !room)
        return archsim_no_memory(err);
    ARCHSIM_TRY(list_runs(measured, runs, err));
    validation->runs = runs;
    validation->run_count = measured->run_count;
    sum_up_errors(validation, room);
    sum_up_intervals(validation, room);
    find_bias_and_outliers(validation, runs, room);
    list_unused(measured, validation);
    list_defaulted(measured, validation);
    describe_subject(measured, applied, validation);
    return ARCHSIM_OK;
}
