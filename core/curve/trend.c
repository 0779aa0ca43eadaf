/* Least absolute error is reached by least squares, reweighted by each round's residuals. */
#include "core/curve/trend.h"

#include <math.h>
#include <stdlib.h>

#include "core/curve/method.h"

enum {
    ROUNDS = 12,
    MONOTONE_STEPS = 60,
    FEWEST_KNOTS = 11 /* unless the readings are fewer: a datasheet's steps of 10% all count */
};

/* A smaller relative residual earns no more weight. */
#define FINEST_RESIDUAL 1e-3

static const struct {
    const char *name;
    size_t freedom;
} kinds[] = {
    [ARCHSIM_TREND_LINEAR] = {"linear", 2},       [ARCHSIM_TREND_LOGARITHMIC] = {"logarithmic", 2},
    [ARCHSIM_TREND_POWER_LAW] = {"power-law", 2}, [ARCHSIM_TREND_CUBIC] = {"cubic", 4},
    [ARCHSIM_TREND_MONOTONE] = {"monotone", 2},
};

typedef struct {
    archsim_reading *readings; /* those that the fit may see */
    size_t count;
    archsim_squares squares;
} sample;

const char *archsim_trend_name(archsim_trend_kind kind)
{
    return kinds[kind].name;
}

static int compare_readings(const void *first, const void *second)
{
    const archsim_reading *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

void archsim_readings_sort(archsim_reading *readings, size_t count)
{
    qsort(readings, count, sizeof *readings, compare_readings);
}

/* The laws are polynomials in this. */
static double variable(const archsim_trend *trend, double x)
{
    bool logs = trend->kind == ARCHSIM_TREND_LOGARITHMIC || trend->kind == ARCHSIM_TREND_POWER_LAW;
    return logs ? log(fmax(x, trend->least)) : x;
}

static double polynomial_at(const archsim_trend *trend, double u)
{
    double sum = 0;
    for (size_t j = trend->count; j-- > 0;)
        sum = sum * u + trend->values[j];
    return sum;
}

/* Move *knot on to the start of x's piece, and return how far along that piece x lies. */
static double place_between(const archsim_trend *trend, double x, size_t *knot)
{
    while (*knot + 2 < trend->count && trend->knots[*knot + 1] <= x)
        ++*knot;
    return (x - trend->knots[*knot]) / (trend->knots[*knot + 1] - trend->knots[*knot]);
}

static double shape_at(const archsim_trend *trend, double x)
{
    if (trend->kind != ARCHSIM_TREND_MONOTONE) {
        double sum = polynomial_at(trend, variable(trend, x));
        return trend->kind == ARCHSIM_TREND_POWER_LAW ? exp(sum) : sum;
    }
    size_t knot = 0;
    double share = place_between(trend, x, &knot);
    return (1 - share) * trend->values[knot] + share * trend->values[knot + 1];
}

double archsim_trend_at(const archsim_trend *trend, double x)
{
    double inside = fmin(fmax(x, trend->low), trend->high);
    if (x == inside || trend->kind < ARCHSIM_TREND_CUBIC)
        return fmax(shape_at(trend, x), 0);
    double middle = (trend->low + trend->high) / 2;
    double slope = (shape_at(trend, inside) - shape_at(trend, middle)) / (inside - middle);
    return fmax(shape_at(trend, inside) + (x - inside) * fmax(slope, 0), 0);
}

static double weight_of(double relative_residual, int round)
{
    return round == 0 ? 1 : 1 / fmax(fabs(relative_residual), FINEST_RESIDUAL);
}

/* A power law is a line through the logarithms, whose differences are relative already. */
static void fit_law(sample *seen, archsim_trend *trend)
{
    archsim_squares *squares = &seen->squares;
    bool logs = trend->kind == ARCHSIM_TREND_POWER_LAW;
    squares->rows = seen->count;
    squares->columns = trend->count = kinds[trend->kind].freedom;
    for (int round = 0; round < ROUNDS; round++) {
        double *cell = squares->matrix;
        for (size_t i = 0; i < seen->count; i++) {
            archsim_reading reading = seen->readings[i];
            double u = variable(trend, reading.x);
            double target = logs ? log(reading.y) : reading.y;
            double scale = logs ? 1 : 1 / reading.y;
            scale *= sqrt(weight_of(scale * (polynomial_at(trend, u) - target), round));
            squares->target[i] = scale * target;
            for (size_t j = 0; j < trend->count; j++) {
                *cell++ = scale;
                scale *= u;
            }
        }
        if (!isfinite(archsim_squares_solve(squares)))
            return;
        for (size_t j = 0; j < trend->count; j++)
            trend->values[j] = squares->solution[j];
    }
}

/* Spaced half by rank and half by distance: close where readings crowd, yet all along the range. */
static void place_knots(const sample *seen, archsim_trend *trend)
{
    double last = (double)(seen->count - 1);
    double pieces = floor(fmin(fmax(sqrt(last) / 2, FEWEST_KNOTS), ARCHSIM_TREND_MAX_KNOTS)) - 1;
    double passed = 0;
    trend->knots[0] = trend->low;
    trend->count = 1;
    for (size_t i = 1; seen->readings[i].x < trend->high; i++) {
        double x = seen->readings[i].x;
        double way = ((double)i / last + (x - trend->low) / (trend->high - trend->low)) / 2;
        double step = fmin(floor(way * pieces + 1e-9), pieces - 1);
        if (step > passed && x > trend->knots[trend->count - 1]) {
            passed = step;
            trend->knots[trend->count++] = x;
        }
    }
    trend->knots[trend->count++] = trend->high;
}

/* The nearest values that never fall, by pooling neighbours that do. */
static void pool_violators(double *values, const double *weights, size_t count)
{
    struct {
        double mean, weight;
        size_t end;
    } pools[ARCHSIM_TREND_MAX_KNOTS];
    size_t top = 0;
    for (size_t i = 0; i < count; i++) {
        double mean = values[i], weight = weights[i];
        for (; top > 0 && pools[top - 1].mean > mean; top--) {
            weight += pools[top - 1].weight;
            mean += (pools[top - 1].mean - mean) * pools[top - 1].weight / weight;
        }
        pools[top++] = (__typeof__(*pools)){mean, weight, i + 1};
    }
    for (size_t pool = 0, i = 0; pool < top; pool++) {
        for (; i < pools[pool].end; i++)
            values[i] = pools[pool].mean;
    }
}

/* The normal equations of the knots' values. A knot is tied only to its neighbours. */
typedef struct {
    double weights[ARCHSIM_TREND_MAX_KNOTS]; /* the sums of the rows */
    double ties[ARCHSIM_TREND_MAX_KNOTS];    /* to the next knot */
    double targets[ARCHSIM_TREND_MAX_KNOTS];
} equations;

static equations equations_of(const sample *seen, const archsim_trend *trend, int round)
{
    equations sums = {0};
    size_t knot = 0;
    for (size_t i = 0; i < seen->count; i++) {
        double y = seen->readings[i].y;
        double upper = place_between(trend, seen->readings[i].x, &knot), lower = 1 - upper;
        double fitted = lower * trend->values[knot] + upper * trend->values[knot + 1];
        double weight = weight_of(fitted / y - 1, round) / (y * y);
        sums.weights[knot] += weight * lower;
        sums.weights[knot + 1] += weight * upper;
        sums.ties[knot] += weight * lower * upper;
        sums.targets[knot] += weight * lower * y;
        sums.targets[knot + 1] += weight * upper * y;
    }
    return sums;
}

/* Gradient steps, each projected on the curves that never fall. */
static void fit_monotone(const sample *seen, archsim_trend *trend)
{
    place_knots(seen, trend);
    double *values = trend->values;
    for (int round = 0; round < ROUNDS; round++) {
        equations sums = equations_of(seen, trend, round);
        for (int step = 0; step < MONOTONE_STEPS; step++) {
            double from_below = 0;
            for (size_t j = 0; j < trend->count; j++) {
                double from_above =
                    j + 1 < trend->count ? sums.ties[j] * (values[j + 1] - values[j]) : 0;
                values[j] = (sums.targets[j] + from_below - from_above) / sums.weights[j];
                from_below = from_above;
            }
            pool_violators(values, sums.weights, trend->count);
        }
    }
}

/* Fit to all readings but those of one fold. False if they do not settle the trend. */
static bool fit_without(sample *seen, const archsim_reading *readings, size_t count, size_t fold,
                        archsim_trend *trend)
{
    *trend = (archsim_trend){.kind = trend->kind, .error = NAN};
    size_t distinct = 0;
    seen->count = 0;
    for (size_t i = 0; i < count; i++) {
        trend->least = trend->least > 0 ? trend->least : readings[i].x;
        if (i % ARCHSIM_TREND_FOLDS == fold)
            continue;
        distinct += seen->count == 0 || readings[i].x > trend->high;
        trend->high = readings[i].x;
        seen->readings[seen->count++] = readings[i];
    }
    if (distinct < kinds[trend->kind].freedom)
        return false;
    trend->low = seen->readings[0].x;
    if (trend->kind == ARCHSIM_TREND_MONOTONE)
        fit_monotone(seen, trend);
    else
        fit_law(seen, trend);
    return true;
}

static void cross_validate(sample *seen, const archsim_reading *readings, size_t count,
                           archsim_trend *trend)
{
    double sum = 0;
    for (size_t fold = 0; fold < ARCHSIM_TREND_FOLDS && fold < count; fold++) {
        if (!fit_without(seen, readings, count, fold, trend))
            return;
        for (size_t i = fold; i < count; i += ARCHSIM_TREND_FOLDS)
            sum += fabs(archsim_trend_at(trend, readings[i].x) / readings[i].y - 1);
    }
    if (fit_without(seen, readings, count, ARCHSIM_TREND_FOLDS, trend) && isfinite(sum))
        trend->error = sum / (double)count;
}

archsim_status archsim_trend_fit(archsim_trend_kind kind, const archsim_reading *readings,
                                 size_t count, archsim_trend *trend, archsim_error *err)
{
    *trend = (archsim_trend){.kind = kind, .error = NAN};
    sample seen = {.readings = calloc(count + 1, sizeof *seen.readings)};
    bool ready = archsim_squares_init(&seen.squares, count) && seen.readings;
    archsim_gsl_quiet();
    if (ready)
        cross_validate(&seen, readings, count, trend);
    free(seen.readings);
    free(seen.squares.matrix);
    return ready ? ARCHSIM_OK : archsim_no_memory(err);
}

const char *archsim_trend_formula(const archsim_trend *trend, archsim_arena *arena)
{
    static const char *const powers[] = {"", "x", "x^2", "x^3"};
    const double *values = trend->values;
    if (trend->kind == ARCHSIM_TREND_MONOTONE)
        return archsim_arena_printf(arena, "straight lines through %zu points", trend->count);
    if (trend->kind == ARCHSIM_TREND_POWER_LAW)
        return archsim_arena_printf(arena, "%.5g x^%.4g", exp(values[0]), values[1]);
    const char *text = archsim_arena_printf(arena, "%.5g", values[0]);
    for (size_t j = 1; text && j < trend->count && j < sizeof powers / sizeof *powers; j++)
        text = archsim_arena_printf(arena, "%s %c %.5g %s", text, values[j] < 0 ? '-' : '+',
                                    fabs(values[j]),
                                    trend->kind == ARCHSIM_TREND_LOGARITHMIC ? "ln x" : powers[j]);
    return text;
}
