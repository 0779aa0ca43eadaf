#include "core/curve/curve.h"

#include <float.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/array.h"
#include "core/curve/method.h"

typedef struct {
    const char *name;
    archsim_curve_builder *build;
    /* With fewer points, PCHIP takes its place. 0 for a law, which also takes several inputs. */
    size_t fewest_points;
    const char *summary;
} curve_method;

static const curve_method methods[] = {
    {"auto", archsim_curve_simplest, 0, "the simplest law that fits"},
    {"amdahl", archsim_curve_amdahl, 0, "a + b / x"},
    {"power", archsim_curve_power, 0, "a * x^b"},
    {"log", archsim_curve_log, 0, "a + b * log2(x)"},
    {"terms", archsim_curve_terms, 0, "a constant and up to two terms of powers and logarithms"},
    {"polynomial", archsim_curve_polynomial, 0, "polynomial regression, up to a cubic"},
    {"spline", archsim_curve_spline, 5, "spline regression"},
    {"linear", archsim_curve_linear, 2, "linear interpolation"},
    {"cubic", archsim_curve_cubic, 3, "natural cubic interpolation"},
    {"akima", archsim_curve_akima, 5, "Akima interpolation"},
    {"pchip", archsim_curve_pchip, 2, "monotone cubic interpolation"},
};

static const curve_method *find_method(const char *name)
{
    for (size_t i = 0; i < ARCHSIM_COUNT(methods); i++) {
        if (!name || strcmp(methods[i].name, name) == 0)
            return &methods[i];
    }
    return NULL;
}

archsim_status archsim_curve_method_check(const char *method, archsim_location location,
                                          archsim_error *err)
{
    if (find_method(method))
        return ARCHSIM_OK;
    archsim_suggestion suggestion = {.wanted = method};
    archsim_error_set(err, location, "there is no curve method '%s'; the methods are", method);
    for (size_t i = 0; i < ARCHSIM_COUNT(methods); i++) {
        archsim_error_append(err, "%s %s", i ? "," : "", methods[i].name);
        archsim_suggestion_offer(&suggestion, methods[i].name);
    }
    archsim_error_suggest(err, &suggestion);
    return ARCHSIM_ERR_INPUT;
}

static int compare_inputs(const archsim_curve_point *a, const archsim_curve_point *b)
{
    for (size_t i = 0; i < ARCHSIM_CURVE_MAX_INPUTS; i++) {
        if (a->x[i] != b->x[i])
            return a->x[i] < b->x[i] ? -1 : 1;
    }
    return 0;
}

/* Repeats are ordered too, so that their sum does not depend on the order of the rows. */
static int compare_points(const void *first, const void *second)
{
    const archsim_curve_point *a = first, *b = second;
    int order = compare_inputs(a, b);
    return order ? order : (a->y > b->y) - (a->y < b->y);
}

static archsim_status copy_points(const archsim_curve_data *data, archsim_curve *curve,
                                  archsim_error *err)
{
    for (size_t row = 0; row < data->count; row++) {
        archsim_curve_point *point = &curve->points[row];
        point->y = data->y[row];
        if (!(point->y > 0) || !isfinite(point->y))
            return archsim_bad_input(err, data->location,
                                     "a measurement is %g; it must be above zero", point->y);
        curve->least_y = row ? fmin(curve->least_y, point->y) : point->y;
        for (size_t i = 0; i < curve->inputs; i++) {
            double x = point->x[i] = data->x[row * curve->inputs + i];
            if (!(x >= 0) || !isfinite(x))
                return archsim_bad_input(err, data->location, "%s is %g; it must be zero or more",
                                         data->names ? data->names[i] : "a measured size", x);
            curve->low[i] = row ? fmin(curve->low[i], x) : x;
            curve->high[i] = fmax(curve->high[i], x);
        }
    }
    return ARCHSIM_OK;
}

static void average_repeats(archsim_curve *curve, size_t rows)
{
    archsim_curve_point *points = curve->points;
    const size_t stride = sizeof *points / sizeof points->y;
    qsort(points, rows, sizeof *points, compare_points);
    for (size_t first = 0, repeats; first < rows; first += repeats) {
        repeats = 1;
        while (first + repeats < rows && !compare_inputs(&points[first], &points[first + repeats]))
            repeats++;
        archsim_curve_point mean = points[first];
        if (repeats > 1) {
            mean.y = gsl_stats_mean(&points[first].y, stride, repeats);
            mean.jitter = gsl_stats_sd_m(&points[first].y, stride, repeats, mean.y) / mean.y;
            mean.error = mean.jitter / sqrt((double)repeats);
        }
        points[curve->count++] = mean;
    }
}

static void switch_off_gsl_handler(void)
{
    gsl_set_error_handler_off();
}

void archsim_gsl_quiet(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, switch_off_gsl_handler);
}

static archsim_status build(const archsim_curve_data *data, archsim_curve *curve,
                            archsim_arena *arena, archsim_error *err)
{
    const curve_method *method = find_method(data->method);
    if (method->fewest_points && curve->inputs > 1)
        return archsim_bad_input(err, data->location,
                                 "the method '%s' follows one parameter, but %zu vary here; "
                                 "use auto or another scaling law",
                                 method->name, curve->inputs);
    if (curve->count < method->fewest_points)
        method = find_method(curve->count > 1 ? "pchip" : "auto");
    curve->method = method->name;
    archsim_gsl_quiet();
    if (!method->build(curve, arena))
        return archsim_no_memory(err);
    curve->formula =
        curve->pieces ? method->summary : archsim_law_formula(curve, data->names, arena);
    return curve->formula ? ARCHSIM_OK : archsim_no_memory(err);
}

archsim_status archsim_curve_fit(const archsim_curve_data *data, archsim_arena *arena,
                                 const archsim_curve **out, archsim_error *err)
{
    *out = NULL;
    ARCHSIM_TRY(archsim_curve_method_check(data->method, data->location, err));
    if (data->count == 0)
        return archsim_bad_input(err, data->location,
                                 "there are no measurements; add at least one");
    if (data->inputs > ARCHSIM_CURVE_MAX_INPUTS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, data->location,
                               "%zu parameters vary, and a curve follows at most %d; remove some",
                               data->inputs, ARCHSIM_CURVE_MAX_INPUTS);
    archsim_curve *curve = archsim_arena_alloc(arena, 1, sizeof *curve);
    archsim_curve_point *points = archsim_arena_alloc(arena, data->count, sizeof *points);
    if (!curve || !points)
        return archsim_no_memory(err);
    curve->points = points;
    curve->inputs = data->inputs ? data->inputs : 1;
    curve->hold_ends = data->hold_ends;
    ARCHSIM_TRY(copy_points(data, curve, err));
    average_repeats(curve, data->count);
    ARCHSIM_TRY(build(data, curve, arena, err));
    *out = curve;
    return ARCHSIM_OK;
}

size_t archsim_curve_locate(const archsim_curve *curve, double x)
{
    size_t low = 0, high = curve->count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (curve->points[middle].x[0] <= x)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static double within_range(const archsim_curve *curve, size_t input, double x)
{
    return fmin(curve->high[input], fmax(curve->low[input], x));
}

double archsim_curve_at(const archsim_curve *curve, const double *x)
{
    if (curve->count == 1)
        return curve->points[0].y;
    double held[ARCHSIM_CURVE_MAX_INPUTS] = {0};
    for (size_t i = 0; i < curve->inputs; i++)
        held[i] = curve->hold_ends ? within_range(curve, i, x[i]) : fmax(0, x[i]);
    double y = curve->pieces ? archsim_pieces_at(curve, held[0]) : archsim_law_at(curve, held);
    return fmin(DBL_MAX, fmax(DBL_MIN, y));
}

double archsim_curve_stretch(const archsim_curve *curve, const double *x)
{
    const double furthest = 1e12; /* zero is infinitely far from any size */
    double stretch = 1;
    for (size_t i = 0; i < curve->inputs; i++) {
        double edge = within_range(curve, i, x[i]);
        if (x[i] != edge)
            stretch *= fmax(x[i], edge) / fmax(0, fmin(x[i], edge));
    }
    return fmin(stretch, furthest);
}

archsim_curve_spread archsim_curve_spread_at(const archsim_curve *curve, const double *x)
{
    archsim_curve_spread spread = {.stretch = archsim_curve_stretch(curve, x)};
    if (curve->inputs == 1 && curve->count > 1) {
        const archsim_curve_point *a = &curve->points[archsim_curve_locate(curve, x[0])];
        const archsim_curve_point *b = a + 1;
        double share = (within_range(curve, 0, x[0]) - a->x[0]) / (b->x[0] - a->x[0]);
        spread.error = a->error + share * (b->error - a->error);
        spread.jitter = a->jitter + share * (b->jitter - a->jitter);
        return spread;
    }
    for (size_t i = 0; i < curve->count; i++) {
        spread.error += curve->points[i].error / (double)curve->count;
        spread.jitter += curve->points[i].jitter / (double)curve->count;
    }
    return spread;
}

const char *archsim_curve_method(const archsim_curve *curve)
{
    return curve->method;
}

const char *archsim_curve_formula(const archsim_curve *curve)
{
    return curve->formula;
}
