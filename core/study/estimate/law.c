#include "core/study/estimate/law.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <string.h>

/* What is assumed until the runs show otherwise, each worth two runs: the scatter of a timing, and
 * how far a law drifts from the truth over one doubling past its runs. docs/accuracy.md has the
 * series from which the drifts come. */
static const double usual_scatter = 0.04, falling_drift = 0.19, level_drift = 0.105;
static const double assumed_runs = 2;

/* Of Student's t: timings have heavier tails than a normal curve. */
static const double error_freedom = 6;

size_t archsim_sort_distinct(double *values, size_t count)
{
    size_t kept = 0;
    gsl_sort(values, 1, count);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    }
    return kept;
}

/* At the first run's other inputs. */
static double time_on(const archsim_curve *curve, const archsim_curve_data *runs, double cores)
{
    double x[ARCHSIM_CURVE_MAX_INPUTS];
    memcpy(x, runs->x, runs->inputs * sizeof *x);
    x[0] = cores;
    return archsim_curve_at(curve, x);
}

/* A gain that is small, both in itself and for the cores that it took, is within the scatter. */
static bool ever_falls(const archsim_scaling_law *law, const archsim_curve *curve,
                       const archsim_curve_data *runs)
{
    double first_s = time_on(curve, runs, law->counts[0]);
    for (size_t i = 1; i < law->count_count; i++) {
        double ratio = time_on(curve, runs, law->counts[i]) / first_s;
        double slope = log(ratio) / log(law->counts[i] / law->counts[0]);
        if (slope < -0.5 || (slope < -0.1 && ratio < 0.9))
            return true;
    }
    return false;
}

/* Two counts cannot show an overhead that is smaller than their scatter, yet every code has one. */
static archsim_status assume_overhead(const archsim_curve_data *runs, archsim_arena *arena,
                                      archsim_scaling_law *law, archsim_error *err)
{
    double more = law->counts[1] / law->counts[0];
    double first_s = time_on(law->by_default, runs, law->counts[0]);
    double last_s = time_on(law->by_default, runs, law->counts[1]);
    double most_speedup = usual_scatter + (1 - usual_scatter) * more;
    if (first_s / last_s <= most_speedup)
        return ARCHSIM_OK;
    last_s = sqrt(first_s * last_s / most_speedup);
    archsim_curve_data bent = {.x = law->counts,
                               .y = (const double[]){last_s * most_speedup, last_s},
                               .count = 2,
                               .method = "amdahl",
                               .names = runs->names};
    return archsim_curve_fit(&bent, arena, &law->by_default, err);
}

static archsim_status fit_default(const archsim_curve_data *runs, bool weak, archsim_arena *arena,
                                  archsim_scaling_law *law, archsim_error *err)
{
    archsim_curve_data data = *runs;
    data.method = NULL;
    ARCHSIM_TRY(archsim_curve_fit(&data, arena, &law->by_default, err));
    /* A law may smooth over a dip, which lines through the runs do not. */
    const archsim_curve *shape = law->by_default;
    data.method = "linear";
    if (data.inputs == 1)
        ARCHSIM_TRY(archsim_curve_fit(&data, arena, &shape, err));
    law->falls = !weak && ever_falls(law, shape, runs);
    if (law->falls)
        return law->count_count == 2 && data.inputs == 1 ? assume_overhead(runs, arena, law, err)
                                                         : ARCHSIM_OK;
    /* A time that does not fall usually gains as much from each doubling, as a collective does.
     * Any steeper law has to be shown by several counts over which the time doubles. */
    double rise = time_on(shape, runs, law->counts[law->count_count - 1]) /
                  time_on(shape, runs, law->counts[0]);
    if (law->count_count == 1 || (law->count_count > 3 && rise >= 2) || (rise < 1 && !weak))
        return ARCHSIM_OK;
    data.method = "log";
    return archsim_curve_fit(&data, arena, &law->by_default, err);
}

static archsim_status fit_curves(const archsim_curve_data *runs, bool weak, archsim_arena *arena,
                                 archsim_scaling_law *law, archsim_error *err)
{
    *law = (archsim_scaling_law){.counts = archsim_arena_alloc(arena, runs->count, sizeof(double))};
    if (!law->counts)
        return archsim_no_memory(err);
    for (size_t row = 0; row < runs->count; row++)
        law->counts[row] = runs->x[row * runs->inputs];
    law->count_count = archsim_sort_distinct(law->counts, runs->count);
    ARCHSIM_TRY(fit_default(runs, weak, arena, law, err));
    law->curve = law->by_default;
    bool stated = runs->method && strcmp(runs->method, "auto") != 0;
    return stated ? archsim_curve_fit(runs, arena, &law->curve, err) : ARCHSIM_OK;
}

static double blend(double usual, double measured, double runs)
{
    return sqrt((assumed_runs * usual * usual + runs * measured * measured) /
                (assumed_runs + runs));
}

static double squared_error(const archsim_curve *curve, const archsim_curve_data *runs, size_t row)
{
    return pow(log(runs->y[row] / archsim_curve_at(curve, &runs->x[row * runs->inputs])), 2);
}

/* Predict the largest runs from the others, to see how far this method drifts on this table. */
static archsim_status measure_drift(const archsim_curve_data *all, bool weak, archsim_arena *arena,
                                    archsim_scaling_law *law, archsim_error *err)
{
    double most_cores = law->counts[law->count_count - 1];
    double *x = archsim_arena_alloc(arena, all->count, all->inputs * sizeof *x);
    double *y = archsim_arena_alloc(arena, all->count, sizeof *y);
    if (!x || !y)
        return archsim_no_memory(err);
    archsim_curve_data smaller = {.x = x, .y = y, .inputs = all->inputs, .method = all->method};
    for (size_t row = 0; row < all->count; row++) {
        if (all->x[row * all->inputs] < most_cores) {
            memcpy(&x[smaller.count * all->inputs], &all->x[row * all->inputs],
                   all->inputs * sizeof *x);
            y[smaller.count++] = all->y[row];
        }
    }
    archsim_scaling_law early;
    ARCHSIM_TRY(fit_curves(&smaller, weak, arena, &early, err));
    double squares = 0;
    for (size_t row = 0; row < all->count; row++) {
        const double *at = &all->x[row * all->inputs];
        if (*at == most_cores)
            squares += squared_error(early.curve, all, row) /
                       fmax(1, log2(archsim_curve_stretch(early.curve, at)));
    }
    law->drift = blend(law->drift, sqrt(squares / (double)(all->count - smaller.count)), 1);
    return ARCHSIM_OK;
}

/* An interpolation meets every run, so it is the default law that shows their scatter. */
static void measure_scatter(const archsim_curve_data *runs, archsim_scaling_law *law)
{
    double squares = 0, own_squares = 0, count = (double)runs->count;
    for (size_t row = 0; row < runs->count; row++) {
        squares += squared_error(law->by_default, runs, row);
        own_squares += squared_error(law->curve, runs, row);
    }
    double fitted = (double)runs->inputs + 1, spare = fmax(0, count - fitted);
    double measured = spare > 0 ? sqrt(squares / spare) : 0;
    law->scatter = blend(usual_scatter, measured, spare) * sqrt(1 + fmin(1, fitted / count));
    law->misfit = sqrt(own_squares / count);
}

archsim_status archsim_scaling_law_fit(const archsim_curve_data *runs, bool weak,
                                       archsim_arena *arena, archsim_scaling_law *law,
                                       archsim_error *err)
{
    ARCHSIM_TRY(fit_curves(runs, weak, arena, law, err));
    measure_scatter(runs, law);
    law->drift = law->falls || law->count_count == 1 ? falling_drift : level_drift;
    return law->count_count > 2 ? measure_drift(runs, weak, arena, law, err) : ARCHSIM_OK;
}

archsim_status archsim_scaling_law_forecast(const archsim_scaling_law *law, const double *x,
                                            archsim_forecast *time, archsim_error *err)
{
    /* Each doubling past the runs adds a drift of its own. */
    double doublings = log2(archsim_curve_stretch(law->curve, x));
    double deviation = hypot(law->scatter, law->drift * sqrt(doublings));
    double seconds = archsim_curve_at(law->curve, x);
    ARCHSIM_TRY(archsim_time_check(seconds, err));
    /* Where another method parts from the default, either may be right. */
    deviation = hypot(deviation, (log(seconds) - log(archsim_curve_at(law->by_default, x))) / 2);
    *time =
        archsim_forecast_make(seconds, doublings > 0 ? ARCHSIM_EXTRAPOLATED : ARCHSIM_CALIBRATED,
                              archsim_spread_of(deviation, error_freedom));
    return ARCHSIM_OK;
}

/* The drift up to the nearer count is shared. Scatter is not, but for counts that lie close. */
archsim_spread archsim_scaling_law_ratio(const archsim_scaling_law *law, double from_cores,
                                         double to_cores)
{
    double low = law->counts[0], high = law->counts[law->count_count - 1];
    double doublings = fabs(log2(to_cores / from_cores));
    double inside = fabs(log2(fmin(fmax(to_cores, low), high) / fmin(fmax(from_cores, low), high)));
    double deviation = hypot(law->scatter * sqrt(fmin(doublings, 1)),
                             law->drift * sqrt(fmax(doublings - inside, 0)));
    return archsim_spread_of(deviation, error_freedom);
}
