#include "core/study/fit/surrogate.h"

#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_multifit_nlinear.h>

#include "core/curve/curve.h"

/* Errors follow Student's t with this many degrees of freedom, so a wild run counts for little. */
#define FREEDOM 4.0

/* One imaginary run is off by this much, so that a few runs never look free of noise. */
#define ASSUMED_NOISE 0.02

/* The pull, in standard deviations for each unit of logarithm, on a parameter beyond a limit. */
#define WALL 1e3

#define FINE_TOLERANCE 1e-7
#define ROUGH_TOLERANCE 1e-3

#define LARGEST_STEP 50.0 /* keeps exp finite */

enum {
    NOISE_ROUNDS = 20,
    SOLVER_ROUNDS = 100
};

typedef struct {
    const archsim_fit_problem *problem;
    const archsim_surrogate *surrogate;
    const bool *training;
    size_t run_count; /* in training */
    double noise;
    double *log_times, *slopes; /* of each case, at the position last evaluated */
} squares;

/* exp(step) - 1 and exp(-step) - 1 for each parameter, which all cases share. */
typedef struct {
    double up[ARCHSIM_MAX_FITTED], down[ARCHSIM_MAX_FITTED];
} growth;

static void find_growth(size_t count, const archsim_fit_point *from, const archsim_fit_point *to,
                        growth *grown)
{
    for (size_t j = 0; j < count; j++) {
        double step = fmax(fmin(to->of[j] - from->of[j], LARGEST_STEP), -LARGEST_STEP);
        grown->up[j] = expm1(step);
        grown->down[j] = expm1(-step);
    }
}

static double evaluate(size_t count, const archsim_surrogate *surrogate, size_t index,
                       const growth *grown, double *slopes)
{
    const double *own = surrogate->slopes + index * count;
    double total = 0;
    double added = 0;
    for (size_t j = 0; j < count; j++) {
        total += fabs(own[j]);
        added += fabs(own[j]) * (own[j] > 0 ? grown->up[j] : grown->down[j]);
    }
    total = fmax(total, 1);
    double ratio = fmax(1 + added / total, 1e-12);
    for (size_t j = 0; slopes && j < count; j++)
        slopes[j] = own[j] * (1 + (own[j] > 0 ? grown->up[j] : grown->down[j])) / ratio;
    return surrogate->log_times[index] + total * log(ratio);
}

double archsim_surrogate_at(const archsim_fit_problem *problem, const archsim_surrogate *surrogate,
                            size_t index, const archsim_fit_point *position, double *slopes)
{
    growth grown;
    find_growth(problem->count, &surrogate->at, position, &grown);
    return evaluate(problem->count, surrogate, index, &grown, slopes);
}

/* The residual whose square, halved, is the loss of an error of z times the noise. */
static double robust(double z)
{
    return copysign(sqrt((FREEDOM + 1) * log1p(z * z / FREEDOM)), z);
}

static double robust_slope(double z)
{
    if (fabs(z) < 1e-6)
        return sqrt((FREEDOM + 1) / FREEDOM);
    return (FREEDOM + 1) * z / ((FREEDOM + z * z) * robust(z));
}

static double run_error(const archsim_measured *measured, const double *log_times, size_t run)
{
    return log_times[measured->case_of[run]] - log(measured->runs[run].seconds);
}

static double within_limits(const archsim_unknown *unknown, double value)
{
    return fmin(fmax(value, unknown->low), unknown->high);
}

double archsim_fit_cost(const archsim_fit_problem *problem, const bool *training,
                        const archsim_fit_point *position, const double *log_times, double noise)
{
    const archsim_measured *measured = problem->measured;
    double sum = 0;
    for (size_t i = 0; i < measured->run_count; i++) {
        if (training[measured->case_of[i]])
            sum += pow(robust(run_error(measured, log_times, i) / noise), 2);
    }
    for (size_t j = 0; j < problem->count; j++)
        sum +=
            pow((position->of[j] - problem->unknowns[j].prior) / problem->unknowns[j].deviation, 2);
    return sum / 2;
}

static archsim_fit_point move_to(squares *all, const gsl_vector *x)
{
    size_t count = all->problem->count;
    archsim_fit_point position = {0};
    for (size_t j = 0; j < count; j++)
        position.of[j] = gsl_vector_get(x, j);
    growth grown;
    find_growth(count, &all->surrogate->at, &position, &grown);
    for (size_t i = 0; i < all->problem->measured->case_count; i++) {
        if (all->training[i])
            all->log_times[i] = evaluate(count, all->surrogate, i, &grown, all->slopes + i * count);
    }
    return position;
}

/* One residual for each run, then for each parameter one for its prior and one for its limits. */
static int residuals(const gsl_vector *x, void *context, gsl_vector *f)
{
    squares *all = context;
    const archsim_measured *measured = all->problem->measured;
    archsim_fit_point position = move_to(all, x);
    size_t row = 0;
    for (size_t i = 0; i < measured->run_count; i++) {
        if (all->training[measured->case_of[i]])
            gsl_vector_set(f, row++, robust(run_error(measured, all->log_times, i) / all->noise));
    }
    for (size_t j = 0; j < all->problem->count; j++) {
        const archsim_unknown *unknown = &all->problem->unknowns[j];
        double value = position.of[j];
        gsl_vector_set(f, row++, (value - unknown->prior) / unknown->deviation);
        gsl_vector_set(f, row++, WALL * (value - within_limits(unknown, value)));
    }
    return GSL_SUCCESS;
}

static int jacobian(const gsl_vector *x, void *context, gsl_matrix *df)
{
    squares *all = context;
    const archsim_measured *measured = all->problem->measured;
    size_t count = all->problem->count;
    archsim_fit_point position = move_to(all, x);
    gsl_matrix_set_zero(df);
    size_t row = 0;
    for (size_t i = 0; i < measured->run_count; i++) {
        size_t index = measured->case_of[i];
        if (!all->training[index])
            continue;
        double scale =
            robust_slope(run_error(measured, all->log_times, i) / all->noise) / all->noise;
        for (size_t j = 0; j < count; j++)
            gsl_matrix_set(df, row, j, scale * all->slopes[index * count + j]);
        row++;
    }
    for (size_t j = 0; j < count; j++) {
        const archsim_unknown *unknown = &all->problem->unknowns[j];
        gsl_matrix_set(df, row++, j, 1 / unknown->deviation);
        gsl_matrix_set(df, row++, j,
                       position.of[j] == within_limits(unknown, position.of[j]) ? 0 : WALL);
    }
    return GSL_SUCCESS;
}

/* The EM update of a t distribution's scale; `spent` runs went into fixing the parameters. */
static double estimate_noise(const squares *all, double spent)
{
    const archsim_measured *measured = all->problem->measured;
    double sum = ASSUMED_NOISE * ASSUMED_NOISE;
    for (size_t i = 0; i < measured->run_count; i++) {
        if (!all->training[measured->case_of[i]])
            continue;
        double error = run_error(measured, all->log_times, i);
        sum += error * error * (FREEDOM + 1) / (FREEDOM + pow(error / all->noise, 2));
    }
    return sqrt(sum / (fmax((double)all->run_count - spent, 0) + 1));
}

/* How many parameters the runs determine, where the priors do not (MacKay, 1992). */
static double determined(const archsim_fit_problem *problem, const gsl_matrix *covariance)
{
    double count = 0;
    for (size_t j = 0; j < problem->count; j++)
        count += 1 - gsl_matrix_get(covariance, j, j) / pow(problem->unknowns[j].deviation, 2);
    return count;
}

static int find_covariance(squares *all, const gsl_vector *x,
                           gsl_multifit_nlinear_workspace *solver, gsl_matrix *covariance)
{
    jacobian(x, all, gsl_multifit_nlinear_jac(solver));
    return gsl_multifit_nlinear_covar(gsl_multifit_nlinear_jac(solver), 0, covariance);
}

/* Fit at one level of noise, estimate the noise anew, and repeat. The first level is generous. */
static int anneal(squares *all, gsl_multifit_nlinear_workspace *solver, gsl_matrix *covariance,
                  archsim_solution *solution)
{
    const archsim_fit_problem *problem = all->problem;
    gsl_multifit_nlinear_fdf system = {
        .f = residuals, .df = jacobian, .n = solver->f->size, .p = problem->count, .params = all};
    solution->at = all->surrogate->at;
    gsl_vector_view x = gsl_vector_view_array(solution->at.of, problem->count);
    move_to(all, &x.vector);
    all->noise = INFINITY;
    solution->noise = estimate_noise(all, 0);
    for (int round = 0; round < NOISE_ROUNDS && fabs(solution->noise / all->noise - 1) > 0.01;
         round++) {
        all->noise = solution->noise;
        int status = gsl_multifit_nlinear_init(&x.vector, &system, solver);
        if (status != GSL_SUCCESS)
            return status;
        /* Running out of rounds or of progress still leaves the best position found. */
        int reason;
        double tolerance = solution->rough ? ROUGH_TOLERANCE : FINE_TOLERANCE;
        gsl_multifit_nlinear_driver(SOLVER_ROUNDS, tolerance, tolerance, 0, NULL, NULL, &reason,
                                    solver);
        gsl_vector_memcpy(&x.vector, gsl_multifit_nlinear_position(solver));
        status = find_covariance(all, &x.vector, solver, covariance);
        if (status != GSL_SUCCESS)
            return status;
        solution->noise = estimate_noise(all, determined(problem, covariance));
    }
    solution->noise = all->noise;
    for (size_t j = 0; j < problem->count; j++)
        solution->at.of[j] = within_limits(&problem->unknowns[j], solution->at.of[j]);
    /* What is reported goes by the errors' standard deviation, which is larger than t's scale. */
    all->noise *= sqrt(FREEDOM / (FREEDOM - 2));
    return solution->covariance ? find_covariance(all, &x.vector, solver, covariance) : GSL_SUCCESS;
}

archsim_status archsim_surrogate_solve(const archsim_fit_problem *problem,
                                       const archsim_surrogate *surrogate, const bool *training,
                                       archsim_solution *solution, archsim_error *err)
{
    size_t count = problem->count;
    if (count == 0)
        return ARCHSIM_OK;
    const archsim_measured *measured = problem->measured;
    squares all = {.problem = problem, .surrogate = surrogate, .training = training};
    for (size_t i = 0; i < measured->run_count; i++)
        all.run_count += training[measured->case_of[i]];

    archsim_gsl_quiet();
    gsl_multifit_nlinear_parameters method = gsl_multifit_nlinear_default_parameters();
    method.scale = gsl_multifit_nlinear_scale_levenberg; /* logarithms are on one scale already */
    method.solver = gsl_multifit_nlinear_solver_cholesky;
    gsl_multifit_nlinear_workspace *solver = gsl_multifit_nlinear_alloc(
        gsl_multifit_nlinear_trust, &method, all.run_count + 2 * count, count);
    double *room = calloc(measured->case_count * (count + 1) + count * count, sizeof *room);
    int status = GSL_ENOMEM;
    if (solver && room) {
        all.log_times = room + count * count;
        all.slopes = all.log_times + measured->case_count;
        gsl_matrix_view covariance =
            gsl_matrix_view_array(solution->covariance ? solution->covariance : room, count, count);
        status = anneal(&all, solver, &covariance.matrix, solution);
    }
    free(room);
    if (solver)
        gsl_multifit_nlinear_free(solver);
    if (status == GSL_ENOMEM)
        return archsim_no_memory(err);
    if (status != GSL_SUCCESS)
        return archsim_fail(err, ARCHSIM_ERR_INPUT, "the fit failed: %s", gsl_strerror(status));
    return ARCHSIM_OK;
}
