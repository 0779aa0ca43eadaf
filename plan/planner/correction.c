/*
 * The model's errors are taken for a Gaussian process (Rasmussen and Williams, 2006, eq. 2.25 and
 * 2.26) with four parts: one that all runs share, one of similar problems, one of a single problem
 * on similar cores, and noise. The last three divide the variance that the calibration found.
 */
#include "plan/planner/correction.h"

#include <math.h>

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics.h>

#include "core/curve/curve.h"

#define SIMILAR_SHARE 0.2
#define PROBLEM_SHARE 0.4
#define NOISE_SHARE 0.4
#define LEAST_COMMON_SHARE 0.05

/* No machine repeats a run more closely than this, whatever a few runs suggest. */
#define LEAST_DEVIATION 0.03

/* Nor less closely, until runs show it: a model that is far off does not make a machine noisy. */
#define MOST_PRIOR_NOISE 0.15

/* The calibration's noise weighs as much as this many runs. */
#define PRIOR_RUNS 3.0
#define MOST_FREEDOM 6.0

/* An error counts as at most so many deviations from the median: a sick node is no lesson. */
#define LARGEST_COUNTED 3.0

enum {
    FEWEST_FOR_SCATTER = 4
};

typedef struct {
    double variance, common_variance;
} kernel;

static double deviation_of(archsim_spread spread)
{
    return fmax(spread.width / archsim_spread_of(1, spread.degrees_of_freedom).width,
                LEAST_DEVIATION);
}

archsim_correction archsim_correct_by_twin(const archsim_experience *twin, archsim_spread model)
{
    double count = (double)twin->run_count, freedom = PRIOR_RUNS + count - 1;
    double prior = fmin(NOISE_SHARE * pow(deviation_of(model), 2), pow(MOST_PRIOR_NOISE, 2));
    double noise = fmax((PRIOR_RUNS * prior + twin->squares) / freedom, pow(LEAST_DEVIATION, 2));
    /* A run or two that beat the model's own interval may have been of less work. */
    double doubt = count < PRIOR_RUNS ? fmax(-twin->error - model.width, 0) / (2 * count) : 0;
    double deviation = sqrt(noise * (1 + 1 / count) + twin->sigma * twin->sigma + doubt * doubt);
    return (archsim_correction){twin->error, archsim_spread_of(deviation, MOST_FREEDOM)};
}

static double covariance(kernel shape, double distance, double cores, double other_cores)
{
    double near_cores = exp(-pow(log2(cores / other_cores), 2) / 2);
    double share = SIMILAR_SHARE * exp(-distance * distance / 2) + PROBLEM_SHARE * (distance == 0);
    return shape.common_variance + shape.variance * share * near_cores;
}

/* Fills in the neighbours' errors, with outliers drawn in. */
static kernel find_kernel(const archsim_history *history, archsim_spread model, double *errors,
                          double *mean)
{
    size_t count = history->neighbour_count;
    double work[ARCHSIM_MAX_NEIGHBOURS], deviation = deviation_of(model);
    for (size_t i = 0; i < count; i++)
        errors[i] = history->neighbours[i]->error;
    double median = archsim_history_median_error(history);
    if (count >= FEWEST_FOR_SCATTER)
        deviation = fmax(deviation, gsl_stats_mad(errors, 1, count, work));
    double reach = LARGEST_COUNTED * deviation, variance = deviation * deviation;
    for (size_t i = 0; i < count; i++)
        errors[i] = fmin(fmax(errors[i], median - reach), median + reach);
    *mean = gsl_stats_mean(errors, 1, count);
    return (kernel){variance,
                    fmax(*mean * *mean - variance / (double)count, LEAST_COMMON_SHARE * variance)};
}

/* What the medians hide: the scatter of repeats, and the facts that the runs behind a shift do not
 * state, which may be wrong in all of them alike. */
static double hidden_variance(const archsim_history *history, kernel shape, const double *weights)
{
    double squares = 0, freedom = PRIOR_RUNS, sigma = 0;
    for (size_t i = 0; i < history->neighbour_count; i++) {
        const archsim_experience *one = history->neighbours[i];
        squares += one->squares;
        freedom += (double)one->run_count - 1;
        sigma += weights[i] * one->sigma;
    }
    return fmax(squares / freedom - NOISE_SHARE * shape.variance, 0) + sigma * sigma;
}

archsim_correction archsim_correct_by_neighbours(const archsim_history *history, double cores,
                                                 archsim_spread model)
{
    size_t count = history->neighbour_count;
    double errors[ARCHSIM_MAX_NEIGHBOURS], links[ARCHSIM_MAX_NEIGHBOURS];
    double weights[ARCHSIM_MAX_NEIGHBOURS], cells[ARCHSIM_MAX_NEIGHBOURS * ARCHSIM_MAX_NEIGHBOURS];
    double mean;
    kernel shape = find_kernel(history, model, errors, &mean);
    for (size_t i = 0; i < count; i++) {
        const archsim_experience *one = history->neighbours[i];
        double own_cores = (double)one->first->cores;
        links[i] = covariance(shape, one->distance, own_cores, cores);
        for (size_t j = 0; j < count; j++) {
            const archsim_experience *other = history->neighbours[j];
            cells[i * count + j] =
                covariance(shape, archsim_history_distance(history, one->values, other->values),
                           own_cores, (double)other->first->cores);
        }
        cells[i * count + i] += NOISE_SHARE * shape.variance + one->sigma * one->sigma;
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(cells, count, count);
    gsl_vector_view link = gsl_vector_view_array(links, count);
    gsl_vector_view weight = gsl_vector_view_array(weights, count);
    gsl_vector_view error = gsl_vector_view_array(errors, count);
    archsim_gsl_quiet();
    if (gsl_linalg_cholesky_decomp1(&matrix.matrix) != 0 ||
        gsl_linalg_cholesky_solve(&matrix.matrix, &link.vector, &weight.vector) != 0)
        return (archsim_correction){mean, model};
    double shift, explained;
    gsl_blas_ddot(&weight.vector, &error.vector, &shift);
    gsl_blas_ddot(&weight.vector, &link.vector, &explained);
    double variance = shape.common_variance + shape.variance - explained;
    /* A shift that rests on few configurations may be their fault, and not the model's. */
    variance += pow(shift / (double)count, 2) / 2;
    double scale = sqrt(fmax(variance, NOISE_SHARE * shape.variance) +
                        hidden_variance(history, shape, weights));
    return (archsim_correction){shift, archsim_spread_of(scale, model.degrees_of_freedom)};
}
