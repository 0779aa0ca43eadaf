#include "archsim/estimate.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/study/estimate/columns.h"
#include "core/study/estimate/law.h"
#include "core/study/sweep/merge.h"
#include "core/study/sweep/series.h"

enum {
    MOST_VARIANTS = 1000
};

/* For one variant. */
typedef struct {
    const archsim_estimate_options *options;
    archsim_scaling *scaling;
    archsim_workspace *space;
    archsim_arena *arena; /* the workspace's */
    archsim_timings timings;
    /* The columns that tell series apart: -D's, the variant's, and the curve's other inputs. */
    const archsim_timing_column **shown;
    size_t shown_count;
    archsim_curve_data data;
    archsim_scaling_law law;
    bool weak, weak_is_guess;
    double *cores; /* to predict, rising */
    size_t core_count;
    size_t *kinds; /* a run for each combination of the inputs that -D does not name */
    size_t kind_count;
    size_t earlier_points; /* of other variants */
} estimator;

static void *room(const estimator *work, size_t count, size_t size)
{
    return archsim_arena_alloc(work->arena, count, size);
}

static bool choose_shown(estimator *work)
{
    const archsim_timings *timings = &work->timings;
    const char **axis_names = room(work, timings->column_count, sizeof *axis_names);
    const char **names = room(work, timings->column_count + 1, sizeof *names);
    work->shown = room(work, timings->column_count, sizeof *work->shown);
    if (!axis_names || !names || !work->shown)
        return false;
    names[work->data.inputs++] = "cores";
    for (size_t i = 0; i < timings->column_count; i++) {
        const archsim_timing_column *column = &timings->columns[i];
        if (column->role == ARCHSIM_COLUMN_INPUT) {
            const char *name = column->name;
            if (column->low == 0 && !(name = archsim_arena_printf(work->arena, "(%s + 1)", name)))
                return false;
            names[work->data.inputs++] = name;
        }
        if (column->axis || column->splits || column->role == ARCHSIM_COLUMN_INPUT) {
            axis_names[work->shown_count] = column->name;
            work->shown[work->shown_count++] = column;
        }
    }
    work->data.names = names;
    work->scaling->axis_names = axis_names;
    work->scaling->axis_count = work->shown_count;
    return true;
}

/* The curve's inputs for a run, or for a series' values if there are some. Powers of zero are of no
 * use, so a column that holds one, as a flag does, counts from one. */
static void inputs_of(const estimator *work, double cores, const archsim_used_value *values,
                      size_t row, double *x)
{
    *x++ = cores;
    for (size_t i = 0; i < work->shown_count; i++) {
        const archsim_timing_column *column = work->shown[i];
        if (column->role == ARCHSIM_COLUMN_INPUT)
            *x++ = (values ? values[i] : column->cells[row]).number + (column->low == 0);
    }
}

/* By the options, or by a word that all the runs have, such as "weak-s30". */
static archsim_scaling_kind stated_scaling(const estimator *work)
{
    archsim_scaling_kind stated = work->options->scaling;
    for (size_t i = 0; stated == ARCHSIM_SCALING_UNSTATED && i < work->timings.column_count; i++) {
        const archsim_timing_column *column = &work->timings.columns[i];
        const char *word = column->role == ARCHSIM_COLUMN_FIXED ? column->cells->text : NULL;
        if (word && strncasecmp(word, "weak", strlen("weak")) == 0)
            stated = ARCHSIM_SCALING_WEAK;
        else if (word && strncasecmp(word, "strong", strlen("strong")) == 0)
            stated = ARCHSIM_SCALING_STRONG;
    }
    return stated;
}

/* Times that do not fall are those of a problem that grows, or of a program that does not scale. */
static void explain_level_times(estimator *work)
{
    const char *path = work->timings.location.file, *name = path ? basename(path) : "";
    bool says_weak = strcasestr(name, "weak"), says_strong = strcasestr(name, "strong");
    bool grows = false;
    for (size_t i = 0; i < work->timings.column_count; i++) {
        const archsim_timing_column *column = &work->timings.columns[i];
        grows |= column->role == ARCHSIM_COLUMN_FOLLOWER && column->trend[1] > 0;
    }
    work->weak = says_weak || !says_strong;
    work->weak_is_guess = says_weak == says_strong && !grows;
    archsim_workspace_note(work->space, "%s",
                           work->weak ? "Runs that get no quicker on more cores are taken for weak "
                                        "scaling; give --strong if the problem did not grow."
                                      : "The file's name says that the scaling is strong; give "
                                        "--weak if the problem grew with the cores.");
}

static archsim_status fit_curve(estimator *work, archsim_error *err)
{
    archsim_curve_data *data = &work->data;
    double *x = room(work, work->timings.run_count, data->inputs * sizeof *x);
    if (!x)
        return archsim_no_memory(err);
    for (size_t row = 0; row < work->timings.run_count; row++)
        inputs_of(work, work->timings.cores[row], NULL, row, &x[row * data->inputs]);
    data->x = x;
    data->y = work->timings.seconds;
    data->count = work->timings.run_count;
    data->method = work->options->method;
    data->location = work->timings.location;
    archsim_scaling_kind stated = stated_scaling(work);
    work->weak = stated == ARCHSIM_SCALING_WEAK;
    ARCHSIM_TRY(archsim_scaling_law_fit(data, work->weak, work->arena, &work->law, err));
    if (stated == ARCHSIM_SCALING_UNSTATED && !work->law.falls && work->law.count_count > 1)
        explain_level_times(work);
    return ARCHSIM_OK;
}

static archsim_status choose_cores(estimator *work, archsim_error *err)
{
    const archsim_estimate_options *options = work->options;
    const archsim_timings *timings = &work->timings;
    double *measured = work->law.counts;
    double *asked = room(work, options->core_count, sizeof *asked);
    if (!asked)
        return archsim_no_memory(err);
    size_t measured_count = work->law.count_count;
    for (size_t i = 0; i < options->core_count; i++) {
        asked[i] = (double)options->cores[i];
        if (asked[i] < 1 || asked[i] > 1e15)
            return archsim_fail(err, ARCHSIM_ERR_USAGE,
                                "a count of cores is %g; give one from 1 to 1e15", asked[i]);
        if (measured_count == 1 && asked[i] != measured[0])
            return archsim_bad_input(err, timings->location,
                                     "every run is on %.0f cores, so they say nothing of %.0f; "
                                     "add runs on another count",
                                     measured[0], asked[i]);
    }
    work->cores = options->core_count ? asked : measured;
    work->core_count =
        options->core_count ? archsim_sort_distinct(asked, options->core_count) : measured_count;
    return ARCHSIM_OK;
}

/* Stands for the values of the inputs, in a series or a run; or only of those that -D leaves. */
static uint64_t key_of(const estimator *work, const archsim_used_value *values, size_t row,
                       bool unnamed_only)
{
    uint64_t key = 0;
    for (size_t i = 0; i < work->shown_count; i++) {
        const archsim_timing_column *column = work->shown[i];
        const archsim_used_value *cell = values ? &values[i] : &column->cells[row];
        if (column->role == ARCHSIM_COLUMN_INPUT && !(unnamed_only && column->axis))
            key = archsim_hash_bytes(key, &cell->number, sizeof cell->number);
    }
    return key;
}

static bool find_kinds(estimator *work)
{
    archsim_map seen = {0};
    bool done = (work->kinds = room(work, work->timings.run_count, sizeof *work->kinds)) != NULL;
    for (size_t row = 0; done && row < work->timings.run_count; row++) {
        uint64_t key = key_of(work, NULL, row, true);
        if (archsim_map_find(&seen, key) < 0) {
            work->kinds[work->kind_count++] = row;
            done = archsim_map_put(&seen, key, 0);
        }
    }
    archsim_map_clear(&seen);
    return done && work->kind_count > 0;
}

/* The values of one series; the last column changes fastest. NULL when memory runs out. */
static const archsim_used_value *values_of(const estimator *work, size_t series, const char **label)
{
    archsim_used_value *values = room(work, work->shown_count, sizeof *values);
    size_t row = work->kinds[series % work->kind_count], rest = series / work->kind_count;
    *label = "";
    for (size_t i = work->shown_count; values && i-- > 0;) {
        const archsim_timing_column *column = work->shown[i];
        values[i] = column->cells[row];
        if (column->axis) {
            const archsim_setting *setting =
                &column->axis->values[rest % column->axis->value_count];
            rest /= column->axis->value_count;
            if (!archsim_timings_cell(column->name, setting, work->arena, &values[i]))
                return NULL;
        }
        *label = archsim_arena_printf(work->arena, "%s=%s%s%s", column->name, values[i].text,
                                      **label ? " " : "", *label);
        if (!*label)
            return NULL;
    }
    return values;
}

static archsim_status predict(const estimator *work, double cores, const archsim_used_value *values,
                              archsim_point *point, archsim_error *err)
{
    for (size_t i = 0; i < work->shown_count; i++)
        ARCHSIM_TRY(archsim_timings_check(&work->timings, work->shown[i], &values[i], cores, err));
    double x[ARCHSIM_CURVE_MAX_INPUTS];
    inputs_of(work, cores, values, 0, x);
    *point = (archsim_point){.cores = (int64_t)cores, .values = values};
    ARCHSIM_TRY(archsim_scaling_law_forecast(&work->law, x, &point->time, err));
    point->core_hours = cores * point->time.seconds / 3600;
    point->cost = (archsim_bill){point->core_hours, "core-hours", false, point->core_hours};
    return ARCHSIM_OK;
}

static archsim_status make_series(estimator *work, archsim_error *err)
{
    archsim_scaling *scaling = work->scaling;
    double count = (double)work->kind_count;
    for (size_t i = 0; i < work->shown_count; i++)
        count *= work->shown[i]->axis ? (double)work->shown[i]->axis->value_count : 1;
    double total = count * (double)work->core_count + (double)work->earlier_points;
    if (total > ARCHSIM_MAX_SWEEP_POINTS)
        return archsim_fail(
            err, ARCHSIM_ERR_LIMIT,
            "that is %.0f points, and the limit is %d; ask for fewer with -n and -D", total,
            ARCHSIM_MAX_SWEEP_POINTS);
    scaling->series_count = (size_t)count;
    scaling->point_count = scaling->series_count * work->core_count;
    archsim_series *series = room(work, scaling->series_count, sizeof *series);
    archsim_point *points = room(work, scaling->point_count, sizeof *points);
    if (!series || !points)
        return archsim_no_memory(err);
    scaling->series = series;
    scaling->points = points;
    for (size_t s = 0; s < scaling->series_count; s++, series++, points += work->core_count) {
        const archsim_used_value *values = values_of(work, s, &series->label);
        if (!values)
            return archsim_no_memory(err);
        for (size_t i = 0; i < work->core_count; i++)
            ARCHSIM_TRY(predict(work, work->cores[i], values, &points[i], err));
        series->weak = work->weak;
        series->weak_is_guess = work->weak_is_guess;
        archsim_series_summarise(series, points, work->core_count);
        for (size_t i = 0; i < work->core_count; i++)
            points[i].speedup_interval = archsim_ratio_make(
                points[i].speedup,
                archsim_scaling_law_ratio(&work->law, work->cores[0], work->cores[i]));
    }
    return ARCHSIM_OK;
}

static bool list_runs(const estimator *work)
{
    const archsim_scaling *scaling = work->scaling;
    archsim_timing_point *runs = room(work, work->data.count, sizeof *runs);
    archsim_map series = {0};
    bool done = runs != NULL;
    for (size_t s = 0; done && s < scaling->series_count; s++)
        done = archsim_map_put(&series, key_of(work, scaling->series[s].points->values, 0, false),
                               (int64_t)s);
    for (size_t row = 0; done && row < work->data.count; row++) {
        int64_t s = archsim_map_find(&series, key_of(work, NULL, row, false));
        runs[row] = (archsim_timing_point){
            .cores = (int64_t)work->timings.cores[row],
            .measured_s = work->data.y[row],
            .fitted_s = archsim_curve_at(work->law.curve, &work->data.x[row * work->data.inputs]),
            .series = s < 0 ? NULL : &scaling->series[s]};
    }
    archsim_map_clear(&series);
    work->scaling->runs = runs;
    work->scaling->run_count = work->data.count;
    return done;
}

static void note_columns(const estimator *work)
{
    for (size_t i = 0; i < work->timings.column_count; i++) {
        const archsim_timing_column *column = &work->timings.columns[i];
        if (column->role == ARCHSIM_COLUMN_UNUSED)
            archsim_workspace_note(
                work->space,
                "The column %s was not used; name it with -D if the time depends on it.",
                column->name);
        else if (column->role == ARCHSIM_COLUMN_FOLLOWER)
            archsim_workspace_note(
                work->space,
                "The column %s changes along with the cores, and is taken to go on so.",
                column->name);
    }
}

static void add_formula(const estimator *work, archsim_estimation *result)
{
    const char *variant = "", *formula = archsim_curve_formula(work->law.curve);
    const char *method = archsim_curve_method(work->law.curve);
    for (size_t i = 0; i < work->shown_count; i++) {
        if (work->shown[i]->splits)
            variant =
                archsim_workspace_join(work->space, variant, " ", work->shown[i]->cells->text);
    }
    if (*variant)
        formula = archsim_workspace_printf(work->space, "%s for %s", formula, variant);
    result->formula = archsim_workspace_join(work->space, result->formula, "; ", formula);
    if (!strstr(result->method, method))
        result->method = archsim_workspace_join(work->space, result->method, ", ", method);
}

static archsim_status estimate_variant(estimator *work, archsim_error *err)
{
    if (!choose_shown(work) || !find_kinds(work))
        return archsim_no_memory(err);
    note_columns(work);
    ARCHSIM_TRY(fit_curve(work, err));
    ARCHSIM_TRY(choose_cores(work, err));
    ARCHSIM_TRY(make_series(work, err));
    return list_runs(work) ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_subject subject_of(const archsim_timings *timings, archsim_workspace *space)
{
    archsim_used_value *values =
        archsim_workspace_alloc(space, timings->column_count, sizeof *values);
    archsim_subject subject = {
        .machine = "", .algorithm = timings->location.file, .values = values};
    for (size_t i = 0; values && i < timings->column_count; i++) {
        if (timings->columns[i].role == ARCHSIM_COLUMN_FIXED && !timings->columns[i].axis)
            values[subject.value_count++] = timings->columns[i].cells[0];
    }
    return subject;
}

static archsim_status estimate(const archsim_runs *runs, const archsim_estimate_options *options,
                               archsim_workspace *space, archsim_estimation *result,
                               archsim_error *err)
{
    if (archsim_curve_method_check(options->method, (archsim_location){0}, err) != ARCHSIM_OK)
        return ARCHSIM_ERR_USAGE;
    archsim_timings timings, *variants;
    size_t count, point_count = 0;
    ARCHSIM_TRY(archsim_timings_arrange(runs, options, &space->arena, &timings, err));
    ARCHSIM_TRY(archsim_timings_split(&timings, &space->arena, &variants, &count, err));
    if (count > MOST_VARIANTS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, timings.location,
                               "the table has %zu variants, and the limit is %d; pick some with -D",
                               count, MOST_VARIANTS);
    archsim_scaling *parts = archsim_workspace_alloc(space, count, sizeof *parts);
    if (!parts)
        return archsim_no_memory(err);
    archsim_note_unfinished(space, runs);
    result->method = result->formula = "";
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        estimator work = {options,       &parts[i],   space,
                          &space->arena, variants[i], .earlier_points = point_count};
        ARCHSIM_TRY(estimate_variant(&work, err));
        add_formula(&work, result);
        point_count += parts[i].point_count;
        squares += pow(work.law.misfit, 2) * (double)variants[i].run_count;
    }
    parts->subject = subject_of(&timings, space);
    ARCHSIM_TRY(archsim_scaling_merge(parts, count, space, &result->scaling, err));
    result->misfit_pct = 100 * sqrt(squares / (double)timings.run_count);
    result->runs = result->scaling.runs;
    result->run_count = result->scaling.run_count;
    return archsim_workspace_finish(space, &result->scaling.subject, err);
}

archsim_status archsim_estimate(const archsim_runs *runs, const archsim_estimate_options *options,
                                archsim_estimation **out, archsim_error *err)
{
    archsim_workspace *space;
    *out = archsim_workspace_create(sizeof **out, &space);
    archsim_status status =
        *out ? estimate(runs, options, space, *out, err) : archsim_no_memory(err);
    if (status != ARCHSIM_OK) {
        archsim_estimation_destroy(*out);
        *out = NULL;
    }
    return status;
}

void archsim_estimation_destroy(archsim_estimation *result)
{
    archsim_workspace_destroy(result);
}
