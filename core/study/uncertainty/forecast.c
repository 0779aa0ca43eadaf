#include "core/study/uncertainty/forecast.h"

#include <math.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

#include "core/curve/curve.h"

#define UPPER_BOUND 0.95

/* Fewer left-out errors than this say little, and are made up to it with the assumed one. */
#define FEWEST_ERRORS 3
#define ASSUMED_ERROR 0.15

/* An error counts as at most this many times the upper quartile: 4 standard deviations. */
#define LARGEST_COUNTED 3.5

/* Wider than a factor of e^20 says no more, and would soon overflow. */
#define WIDEST 20.0

#define LONGEST_S 1e100

static double student(double probability, double degrees_of_freedom)
{
    archsim_gsl_quiet();
    return gsl_cdf_tdist_Pinv(probability, fmax(degrees_of_freedom, 1));
}

const char *archsim_basis_name(archsim_basis basis)
{
    static const char *const names[] = {"datasheet", "calibrated", "extrapolated"};
    return names[basis];
}

archsim_spread archsim_spread_of(double standard_error, double degrees_of_freedom)
{
    return (archsim_spread){standard_error * student(UPPER_BOUND, degrees_of_freedom),
                            degrees_of_freedom};
}

archsim_spread archsim_spread_join(archsim_spread a, archsim_spread b)
{
    if (a.width == 0 || b.width == 0)
        return a.width == 0 ? b : a;
    double width = hypot(a.width, b.width);
    double share = a.width * a.width / (width * width);
    /* The tails are those of the larger part. */
    return (archsim_spread){
        width, 1 / (share / a.degrees_of_freedom + (1 - share) / b.degrees_of_freedom)};
}

archsim_spread archsim_spread_of_errors(double *errors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        errors[i] = fabs(errors[i]);
    gsl_sort(errors, 1, count);
    double cap = LARGEST_COUNTED * gsl_stats_quantile_from_sorted_data(errors, 1, count, 0.75);
    double total = (double)(count < FEWEST_ERRORS ? FEWEST_ERRORS : count);
    double squares = (total - (double)count) * ASSUMED_ERROR * ASSUMED_ERROR;
    for (size_t i = 0; i < count; i++)
        squares += pow(fmin(errors[i], cap), 2);
    archsim_spread spread = archsim_spread_of(sqrt(squares / total), total);
    /* Heavy tails show in the ranks: the next error is under the k-th smallest
     * of n with a probability of k / (n + 1), whatever their distribution. That rests on one or two
     * errors, so it counts for half. */
    double rank = (2 * UPPER_BOUND - 1) * (total + 1);
    if (rank <= total) {
        double ranked =
            gsl_stats_quantile_from_sorted_data(errors, 1, count, (rank - 1) / (total - 1));
        spread.width = fmax(spread.width, sqrt(spread.width * fmin(ranked, cap)));
    }
    spread.degrees_of_freedom = fmin(total, ARCHSIM_MOST_FREEDOM);
    return spread;
}

double archsim_spread_quantile(archsim_spread spread, double probability)
{
    return spread.width * student(probability, spread.degrees_of_freedom) /
           student(UPPER_BOUND, spread.degrees_of_freedom);
}

archsim_status archsim_time_check(double seconds, archsim_error *err)
{
    if (seconds <= LONGEST_S)
        return ARCHSIM_OK;
    return archsim_fail(err, ARCHSIM_ERR_LIMIT,
                        "the predicted time, %.3g s, is too large to work with; check the sizes, "
                        "speeds and units",
                        seconds);
}

archsim_forecast archsim_forecast_make(double seconds, archsim_basis basis, archsim_spread spread)
{
    if (basis == ARCHSIM_DATASHEET)
        return (archsim_forecast){.seconds = seconds};
    double factor = exp(fmin(spread.width, WIDEST));
    return (archsim_forecast){seconds, basis, seconds / factor, seconds * factor,
                              fmax(spread.degrees_of_freedom, 1)};
}

double archsim_forecast_quantile(const archsim_forecast *forecast, double probability)
{
    if (forecast->basis == ARCHSIM_DATASHEET || !(probability > 0 && probability < 1))
        return NAN;
    if (forecast->seconds == 0)
        return 0;
    double bound_s = probability > 0.5 ? forecast->high_s : forecast->low_s;
    archsim_spread side = {fabs(log(bound_s / forecast->seconds)), forecast->degrees_of_freedom};
    return forecast->seconds * exp(archsim_spread_quantile(side, probability));
}
