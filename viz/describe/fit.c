/* Validations and fits: predictions beside measured runs. */
#include <math.h>
#include <string.h>

#include "core/base/map.h"
#include "viz/describe/describe.h"
#include "viz/text/number.h"

enum {
    GLANCE_RUNS = 80,
    GLANCE_OUTLIERS = 10,
    MOST_TIPS = 1000
};

static void put_errors(archsim_section *section, const archsim_validation *check)
{
    const archsim_cell_type percent = ARCHSIM_CELL_PERCENT;
    double with_intervals = check->interval_count ? 1 : NAN;
    archsim_put(section, "median_error_pct", "Median", percent, check->median_error_pct);
    archsim_put(section, "p75_error_pct", "75th percentile", percent, check->p75_error_pct);
    archsim_put(section, "mean_error_pct", "Mean", percent, check->mean_error_pct);
    archsim_put(section, "worst_error_pct", "Worst", percent, check->worst_error_pct);
    archsim_put(section, "bias_pct", "Bias", ARCHSIM_CELL_CHANGE, check->bias_pct);
    archsim_put(section, "inside_pct", "Inside interval", percent,
                with_intervals * check->inside_pct);
    archsim_put(section, "median_half_width_pct", "Its half-width", percent,
                with_intervals * check->median_half_width_pct);
    archsim_put(section, "outliers", "Outliers", ARCHSIM_CELL_COUNT, (double)check->outlier_count);
}

/* The columns that a table of runs needs, since runs from several files may differ in them. */
typedef struct {
    archsim_names names;
    bool threads, per_node;
} run_columns;

static run_columns find_columns(archsim_document *document, const archsim_validation *check)
{
    run_columns columns = {0};
    for (const archsim_checked_run *run = check->runs; run < check->runs + check->run_count;
         run++) {
        columns.threads |= run->threads > 1;
        columns.per_node |= run->per_node > 0;
        for (size_t i = 0; i < run->value_count; i++)
            document->failed |= archsim_names_add(&columns.names, run->values[i].name) < 0;
    }
    return columns;
}

static archsim_setting value_in(const archsim_checked_run *run, const char *name)
{
    for (size_t i = 0; i < run->value_count; i++) {
        if (strcmp(run->values[i].name, name) == 0)
            return run->values[i];
    }
    return (archsim_setting){.name = name};
}

static bool is_constant(const archsim_validation *check, const char *name)
{
    const char *first = value_in(check->runs, name).text;
    for (size_t i = 1; first && i < check->run_count; i++) {
        const char *text = value_in(&check->runs[i], name).text;
        if (!text || strcmp(text, first) != 0)
            return false;
    }
    return first;
}

/* For people, what all runs share moves from the columns to the title, which is returned. */
static const char *hoist_constants(archsim_document *document, const archsim_validation *check,
                                   run_columns *columns)
{
    const char *title = "Runs";
    archsim_names varying = {0};
    for (size_t i = 0, hoisted = 0; i < columns->names.list.count; i++) {
        const char *name = columns->names.list.items[i];
        if (document->audience == ARCHSIM_FOR_PROGRAMS || !is_constant(check, name))
            document->failed |= archsim_names_add(&varying, name) < 0;
        else
            title = archsim_phrase(document, "%s,%s %s=%s", title, hoisted++ ? "" : " all with",
                                   name, value_in(check->runs, name).text);
    }
    archsim_names_clear(&columns->names);
    columns->names = varying;
    return title;
}

static void put_settings(archsim_section *table, const run_columns *columns,
                         const archsim_checked_run *run)
{
    for (size_t i = 0; i < columns->names.list.count; i++) {
        archsim_setting value = value_in(run, columns->names.list.items[i]);
        archsim_put_value(table, value.name, value.text, value.number);
    }
    archsim_put(table, "cores", table ? archsim_cores_label(table->document) : NULL,
                ARCHSIM_CELL_COUNT, (double)run->cores);
    if (columns->threads)
        archsim_put(table, "threads", "Threads", ARCHSIM_CELL_COUNT, fmax((double)run->threads, 1));
    if (columns->per_node)
        archsim_put(table, "per_node", "Per node", ARCHSIM_CELL_COUNT,
                    run->per_node ? (double)run->per_node : NAN);
}

static bool is_outside(const archsim_checked_run *run)
{
    return !run->inside && run->predicted.basis != ARCHSIM_DATASHEET;
}

static void put_run(archsim_section *table, const run_columns *columns,
                    const archsim_checked_run *run)
{
    put_settings(table, columns, run);
    archsim_put(table, "measured_s", "Measured", ARCHSIM_CELL_SECONDS, run->measured_s);
    archsim_put_forecast(table, "predicted_s", "Predicted", &run->predicted);
    archsim_put(table, "error_pct", "Error", ARCHSIM_CELL_CHANGE, run->error_pct);
    archsim_put(table, "inside", NULL, ARCHSIM_CELL_FLAG,
                run->predicted.basis == ARCHSIM_DATASHEET ? NAN : (double)run->inside);
    archsim_put(table, "outlier", NULL, ARCHSIM_CELL_FLAG, run->outlier);
    archsim_put_text(table, "source", NULL, run->source);
    archsim_put(table, "line", NULL, ARCHSIM_CELL_COUNT, run->line);
    archsim_put_text(table, NULL, "",
                     run->outlier      ? "outlier"
                     : is_outside(run) ? "outside"
                                       : NULL);
}

static void add_outliers(archsim_document *document, const archsim_validation *check)
{
    archsim_section *table =
        archsim_add_table(document, NULL, "Outliers", check->outlier_count, GLANCE_OUTLIERS);
    for (const archsim_checked_run *run = check->runs; run < check->runs + check->run_count;
         run++) {
        if (!run->outlier || !archsim_add_row(table))
            continue;
        archsim_put_text(table, NULL, "Problem", run->label);
        archsim_put(table, NULL, table ? archsim_cores_label(table->document) : NULL,
                    ARCHSIM_CELL_COUNT, (double)run->cores);
        archsim_put(table, NULL, "Error", ARCHSIM_CELL_CHANGE, run->error_pct);
        archsim_put_text(table, NULL, "Row",
                         run->source ? archsim_phrase(document, "%s:%d", run->source, run->line)
                                     : NULL);
    }
}

static archsim_section *add_runs(archsim_document *document, const archsim_validation *check,
                                 size_t glance_rows)
{
    add_outliers(document, check);
    run_columns columns = find_columns(document, check);
    archsim_section *table =
        archsim_add_table(document, "runs", hoist_constants(document, check, &columns),
                          check->run_count, glance_rows);
    for (const archsim_checked_run *run = check->runs; archsim_add_row(table); run++)
        put_run(table, &columns, run);
    archsim_names_clear(&columns.names);
    return table;
}

static const char *tip_of(archsim_document *document, const archsim_checked_run *run)
{
    return archsim_phrase(document, "%s%s%s: measured %s, predicted %s, error %+.1f%%", run->label,
                          *run->label ? " on " : "",
                          archsim_cores_text(document, (double)run->cores),
                          archsim_duration(document, run->measured_s),
                          archsim_forecast_text(document, &run->predicted), run->error_pct);
}

static void plot_group(archsim_document *document, const archsim_validation *check, bool outside)
{
    archsim_plot_grid *figure = &document->figure;
    archsim_key key = {NULL, outside ? ARCHSIM_RED : ARCHSIM_BLUE,
                       outside ? ARCHSIM_RINGS : ARCHSIM_DOTS};
    archsim_plot_point *times =
        archsim_add_series(document, &figure->plots[0], key, check->run_count);
    archsim_plot_point *errors =
        archsim_add_series(document, &figure->plots[1], key, check->run_count);
    for (size_t i = 0; times && errors && i < check->run_count; i++) {
        const archsim_checked_run *run = &check->runs[i];
        const archsim_forecast *time = &run->predicted;
        double shown = is_outside(run) == outside ? 1 : NAN;
        const char *tip = check->run_count <= MOST_TIPS ? tip_of(document, run) : NULL;
        times[i] = (archsim_plot_point){run->measured_s, shown * time->seconds, time->low_s,
                                        time->high_s, .tip = tip};
        errors[i] =
            (archsim_plot_point){(double)run->cores, shown * run->error_pct / 100, .tip = tip};
    }
    key.label = outside ? "measured outside its interval" : "measured inside its interval";
    if (check->interval_count)
        figure->keys[figure->key_count++] = key;
}

static void plot_runs(archsim_document *document, const archsim_validation *check)
{
    double fewest = INFINITY, most = 0;
    for (size_t i = 0; i < check->run_count; i++) {
        fewest = fmin(fewest, (double)check->runs[i].cores);
        most = fmax(most, (double)check->runs[i].cores);
    }
    document->cores = (int64_t)most;
    archsim_plot_axis seconds = {"measured time", ARCHSIM_OF_SECONDS, true};
    archsim_plot *times = archsim_add_plot(document, "Predicted time", seconds, seconds);
    archsim_plot *errors = archsim_add_plot(
        document, "Error", (archsim_plot_axis){"cores", ARCHSIM_OF_COUNTS, most >= 8 * fewest},
        (archsim_plot_axis){.unit = ARCHSIM_OF_SHARES});
    times->same_scales = true;
    archsim_add_guide(document, times, "equal to measured",
                      (archsim_plot_point){.x = 1e-100, .y = 1e-100},
                      (archsim_plot_point){.x = 1e100, .y = 1e100});
    archsim_add_guide(document, errors, NULL, (archsim_plot_point){0},
                      (archsim_plot_point){.x = INFINITY});
    plot_group(document, check, false);
    plot_group(document, check, true);
    if (check->interval_count)
        document->figure.footnote = "Whiskers are 90% intervals. A positive error is a prediction "
                                    "that was too long.";
}

static const char *how_checked(archsim_document *document, const archsim_validation *check)
{
    if (check->cross)
        return archsim_phrase(document,
                              "Cross-validated in %s: each run was predicted by a fit that had not "
                              "seen it.",
                              archsim_counted(document, (double)check->fold_count, "fold"));
    if (check->subject.calibration)
        return archsim_phrase(document, "Predicted with a calibration (%s).",
                              check->subject.calibration);
    return "Predicted without a calibration.";
}

void archsim_describe_validation(archsim_document *document)
{
    const archsim_validation *check = document->report->validation;
    archsim_set_subject(document, &check->subject);
    document->answer =
        archsim_phrase(document, "%s: median error %.1f%%, mean %.1f%%, over %s", document->title,
                       check->median_error_pct, check->mean_error_pct,
                       archsim_counted(document, (double)check->run_count, "run"));
    document->caption = how_checked(document, check);
    archsim_add_paragraph(document, document->caption);
    archsim_add_lead(document);
    archsim_section *top = archsim_add_record(document, "", "Error");
    put_errors(top, check);
    archsim_put(top, "cross", NULL, ARCHSIM_CELL_FLAG, check->cross);
    archsim_put(top, "folds", NULL, ARCHSIM_CELL_COUNT, (double)check->fold_count);
    document->main_table = add_runs(document, check, GLANCE_RUNS);
    archsim_add_list(document, "unused_columns", NULL, check->unused_columns,
                     check->unused_column_count);
    archsim_add_list(document, "defaulted", NULL, check->defaulted, check->defaulted_count);
    plot_runs(document, check);
}

static void add_parameters(archsim_document *document, const archsim_calibration *calibration)
{
    size_t count = calibration->parameter_count;
    archsim_section *table =
        archsim_add_table(document, "parameters", "Fitted parameters", count, count);
    document->main_table = table;
    for (const archsim_fitted *fitted = calibration->parameters; archsim_add_row(table); fitted++) {
        archsim_put_text(table, "name", "Name", fitted->name);
        archsim_put_text(table, "of", "Of", fitted->of_machine ? "machine" : "algorithm");
        archsim_put(table, "value", NULL, ARCHSIM_CELL_NUMBER, fitted->value);
        archsim_put_text(table, "unit", NULL, fitted->unit);
        archsim_put_text(table, NULL, "Value", fitted->text);
        archsim_put(table, "factor", "Known to a factor of", ARCHSIM_CELL_NUMBER, fitted->factor);
        archsim_put(table, "prior", NULL, ARCHSIM_CELL_NUMBER, fitted->prior);
        archsim_put(table, "prior_factor", NULL, ARCHSIM_CELL_NUMBER, fitted->prior_factor);

        archsim_put(table, NULL, "From prior", ARCHSIM_CELL_CHANGE,
                    100 * (fitted->value / fitted->prior - 1));
    }
}

void archsim_describe_fit(archsim_document *document)
{
    const archsim_fit_result *fit = document->report->fit;
    const archsim_validation *shown = fit->left_out ? fit->left_out : fit->fitted;
    archsim_set_subject(document, &fit->subject);
    document->answer = archsim_phrase(
        document, "%s: %s fitted to %s, with a median error of %.1f%%%s", document->title,
        archsim_counted(document, (double)fit->calibration->parameter_count, "parameter"),
        archsim_counted(document, (double)shown->run_count, "run"), shown->median_error_pct,
        fit->left_out ? " on runs left out" : "");
    document->caption =
        fit->left_out ? how_checked(document, shown) : "No run was left to check the fit against.";
    archsim_add_paragraph(document, document->caption);
    archsim_add_lead(document);
    add_parameters(document, fit->calibration);
    put_errors(archsim_add_record(document, "fitted", "Error on the runs as fitted"), fit->fitted);
    if (fit->left_out)
        put_errors(archsim_add_record(document, "left_out", "Error on runs left out"), shown);
    add_runs(document, shown, 0);
    plot_runs(document, shown);
}
