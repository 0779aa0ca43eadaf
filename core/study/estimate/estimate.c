#include "archsim/estimate.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <string.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/curve/curve.h"
#include "core/study/estimate/columns.h"
#include "core/study/sweep/series.h"
#include "core/study/uncertainty/forecast.h"

/* What is assumed until the runs show otherwise, each worth two runs: the scatter of a timing, and
 * how far a law drifts from the truth over one doubling past its runs. */
static const double usual_scatter = 0.04, usual_drift = 0.15, assumed_runs = 2;

/* Of Student's t: timings have heavier tails than a normal curve. */
static const double error_freedom = 6;

typedef struct {
    const archsim_estimate_options *options;
    archsim_estimation *result;
    archsim_workspace *space;
    archsim_arena *arena; /* the workspace's */
    archsim_timings timings;
    /* The columns that tell series apart: those that -D names, and the curve's other inputs. */
    const archsim_timing_column **shown;
    size_t shown_count;
    archsim_curve_data data;
    const archsim_curve *curve;
    const archsim_curve *law; /* what the default method gives */
    double scatter, drift;    /* standard deviations of the time's logarithm */
    double *cores;            /* to predict, rising */
    size_t core_count;
    size_t *kinds; /* a run for each combination of the inputs that -D does not name */
    size_t kind_count;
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
        if (column->axis || column->role == ARCHSIM_COLUMN_INPUT) {
            axis_names[work->shown_count] = column->name;
            work->shown[work->shown_count++] = column;
        }
    }
    work->data.names = names;
    work->result->scaling.axis_names = axis_names;
    work->result->scaling.axis_count = work->shown_count;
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
    return archsim_curve_fit(data, work->arena, &work->curve, err);
}

static double blend(double usual, double measured, double runs)
{
    return sqrt((assumed_runs * usual * usual + runs * measured * measured) /
                (assumed_runs + runs));
}

/* Predict the largest runs from the others, to see how far this method drifts on this table. */
static archsim_status measure_drift(estimator *work, double most_cores, archsim_error *err)
{
    const archsim_curve_data *all = &work->data;
    double *x = room(work, all->count, all->inputs * sizeof *x);
    double *y = room(work, all->count, sizeof *y);
    if (!x || !y)
        return archsim_no_memory(err);
    archsim_curve_data smaller = {.x = x, .y = y, .inputs = all->inputs, .method = all->method};
    for (size_t row = 0; row < all->count; row++) {
        if (work->timings.cores[row] < most_cores) {
            memcpy(&x[smaller.count * all->inputs], &all->x[row * all->inputs],
                   all->inputs * sizeof *x);
            y[smaller.count++] = all->y[row];
        }
    }
    const archsim_curve *curve;
    ARCHSIM_TRY(archsim_curve_fit(&smaller, work->arena, &curve, err));
    double squares = 0;
    for (size_t row = 0; row < all->count; row++) {
        const double *at = &all->x[row * all->inputs];
        if (work->timings.cores[row] == most_cores)
            squares += pow(log(all->y[row] / archsim_curve_at(curve, at)), 2) /
                       fmax(1, log2(archsim_curve_stretch(curve, at)));
    }
    work->drift = blend(usual_drift, sqrt(squares / (double)(all->count - smaller.count)), 1);
    return ARCHSIM_OK;
}

static archsim_status measure_scatter(estimator *work, archsim_error *err)
{
    const archsim_curve_data *data = &work->data;
    /* An interpolation meets every run, so it is the default law that shows their scatter. */
    const archsim_curve *law = work->curve;
    if (data->method) {
        archsim_curve_data plain = *data;
        plain.method = NULL;
        ARCHSIM_TRY(archsim_curve_fit(&plain, work->arena, &law, err));
    }
    work->law = law;
    double squares = 0, count = (double)data->count;
    for (size_t row = 0; row < data->count; row++)
        squares += pow(log(data->y[row] / archsim_curve_at(law, &data->x[row * data->inputs])), 2);
    double fitted = (double)data->inputs + 1, spare = fmax(0, count - fitted);
    double measured = spare > 0 ? sqrt(squares / spare) : 0;
    work->scatter = blend(usual_scatter, measured, spare) * sqrt(1 + fmin(1, fitted / count));
    work->result->misfit_pct = 100 * archsim_curve_misfit(work->curve);
    return ARCHSIM_OK;
}

static size_t sort_distinct(double *values, size_t count)
{
    size_t kept = 0;
    gsl_sort(values, 1, count);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    }
    return kept;
}

static archsim_status choose_cores(estimator *work, archsim_error *err)
{
    const archsim_estimate_options *options = work->options;
    const archsim_timings *timings = &work->timings;
    double *measured =
        archsim_arena_copy(work->arena, timings->cores, timings->run_count, sizeof *measured);
    double *asked = room(work, options->core_count, sizeof *asked);
    if (!measured || !asked)
        return archsim_no_memory(err);
    size_t measured_count = sort_distinct(measured, timings->run_count);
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
        options->core_count ? sort_distinct(asked, options->core_count) : measured_count;
    work->drift = usual_drift;
    return measured_count > 2 ? measure_drift(work, measured[measured_count - 1], err) : ARCHSIM_OK;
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
    return done;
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
    /* Each doubling past the runs adds a drift of its own. */
    double doublings = log2(archsim_curve_stretch(work->curve, x));
    double deviation = hypot(work->scatter, work->drift * sqrt(doublings));
    /* Where another method parts from the default, either may be right. */
    double seconds = archsim_curve_at(work->curve, x);
    ARCHSIM_TRY(archsim_time_check(seconds, err));
    deviation = hypot(deviation, (log(seconds) - log(archsim_curve_at(work->law, x))) / 2);
    archsim_basis basis = doublings > 0 ? ARCHSIM_EXTRAPOLATED : ARCHSIM_CALIBRATED;
    *point = (archsim_point){.cores = (int64_t)cores, .values = values};
    point->time =
        archsim_forecast_make(seconds, basis, archsim_spread_of(deviation, error_freedom));
    return ARCHSIM_OK;
}

/* Runs that get no quicker on more cores are taken for weak scaling. */
static bool is_weak(const estimator *work)
{
    double x[ARCHSIM_CURVE_MAX_INPUTS], fewest = INFINITY, most = 0;
    for (size_t row = 0; row < work->timings.run_count; row++) {
        fewest = fmin(fewest, work->timings.cores[row]);
        most = fmax(most, work->timings.cores[row]);
    }
    inputs_of(work, fewest, NULL, 0, x);
    double first = archsim_curve_at(work->curve, x);
    x[0] = most;
    return most >= 4 * fewest && archsim_curve_at(work->curve, x) > 0.9 * first;
}

static archsim_status make_series(estimator *work, archsim_error *err)
{
    archsim_scaling *scaling = &work->result->scaling;
    double count = (double)work->kind_count;
    for (size_t i = 0; i < work->shown_count; i++)
        count *= work->shown[i]->axis ? (double)work->shown[i]->axis->value_count : 1;
    if (count * (double)work->core_count > ARCHSIM_MAX_SWEEP_POINTS)
        return archsim_fail(
            err, ARCHSIM_ERR_LIMIT,
            "that is %.0f points, and the limit is %d; ask for fewer with -n and -D",
            count * (double)work->core_count, ARCHSIM_MAX_SWEEP_POINTS);
    scaling->series_count = (size_t)count;
    scaling->point_count = scaling->series_count * work->core_count;
    archsim_series *series = room(work, scaling->series_count, sizeof *series);
    archsim_point *points = room(work, scaling->point_count, sizeof *points);
    if (!series || !points)
        return archsim_no_memory(err);
    scaling->series = series;
    scaling->points = points;
    bool weak = is_weak(work);
    for (size_t s = 0; s < scaling->series_count; s++, series++, points += work->core_count) {
        const archsim_used_value *values = values_of(work, s, &series->label);
        if (!values)
            return archsim_no_memory(err);
        for (size_t i = 0; i < work->core_count; i++)
            ARCHSIM_TRY(predict(work, work->cores[i], values, &points[i], err));
        series->weak = weak;
        archsim_series_summarise(series, points, work->core_count);
        if (!scaling->fastest || series->fastest->time.seconds < scaling->fastest->time.seconds)
            scaling->fastest = series->fastest;
    }
    return ARCHSIM_OK;
}

static bool list_runs(const estimator *work)
{
    const archsim_scaling *scaling = &work->result->scaling;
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
            .fitted_s = archsim_curve_at(work->curve, &work->data.x[row * work->data.inputs]),
            .series = s < 0 ? NULL : &scaling->series[s]};
    }
    archsim_map_clear(&series);
    work->result->runs = runs;
    work->result->run_count = work->data.count;
    return done;
}

static bool describe(const estimator *work)
{
    const archsim_timings *timings = &work->timings;
    archsim_used_value *values = room(work, timings->column_count, sizeof *values);
    if (!values)
        return false;
    archsim_subject *subject = &work->result->scaling.subject;
    *subject =
        (archsim_subject){.machine = "", .algorithm = timings->location.file, .values = values};
    for (size_t i = 0; i < timings->column_count; i++) {
        const archsim_timing_column *column = &timings->columns[i];
        if (column->role == ARCHSIM_COLUMN_FIXED && !column->axis)
            values[subject->value_count++] = column->cells[0];
        else if (column->role == ARCHSIM_COLUMN_UNUSED)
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
    if (work->result->scaling.series->weak)
        archsim_workspace_note(
            work->space,
            "The runs get no quicker on more cores, so efficiency is that of weak scaling.");
    work->result->method = archsim_curve_method(work->curve);
    work->result->formula = archsim_curve_formula(work->curve);
    return true;
}

static archsim_status estimate(estimator *work, const archsim_runs *runs, archsim_error *err)
{
    if (archsim_curve_method_check(work->options->method, (archsim_location){0}, err) != ARCHSIM_OK)
        return ARCHSIM_ERR_USAGE;
    ARCHSIM_TRY(archsim_timings_arrange(runs, work->options, work->arena, &work->timings, err));
    if (!choose_shown(work) || !find_kinds(work))
        return archsim_no_memory(err);
    ARCHSIM_TRY(fit_curve(work, err));
    ARCHSIM_TRY(measure_scatter(work, err));
    ARCHSIM_TRY(choose_cores(work, err));
    ARCHSIM_TRY(make_series(work, err));
    if (!list_runs(work) || !describe(work))
        return archsim_no_memory(err);
    return archsim_workspace_finish(work->space, &work->result->scaling.subject, err);
}

archsim_status archsim_estimate(const archsim_runs *runs, const archsim_estimate_options *options,
                                archsim_estimation **out, archsim_error *err)
{
    *out = NULL;
    estimator work = {.options = options};
    work.result = archsim_workspace_create(sizeof *work.result, &work.space);
    if (!work.result)
        return archsim_no_memory(err);
    work.arena = &work.space->arena;
    archsim_status status = estimate(&work, runs, err);
    if (status == ARCHSIM_OK)
        *out = work.result;
    else
        archsim_estimation_destroy(work.result);
    return status;
}

void archsim_estimation_destroy(archsim_estimation *result)
{
    archsim_workspace_destroy(result);
}
