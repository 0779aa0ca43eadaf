/*
 * A stand-in for the simulator near one point, and the fit on it. Parameters are their logarithms.
 *
 * A time is mostly a sum of costs, each proportional to one parameter or to its inverse. So from
 * the slopes s of ln(time) at one point the surrogate takes
 *
 *     time = time0 * (1 + sum |s| / S * (exp(sign(s) * step) - 1)) ^ S,   S = max(1, sum |s|),
 *
 * which is exact for such sums, right to first order for any model, and always positive.
 */
#ifndef ARCHSIM_STUDY_FIT_SURROGATE_H
#define ARCHSIM_STUDY_FIT_SURROGATE_H

#include "core/study/fit/measured.h"

typedef struct {
    double of[ARCHSIM_MAX_FITTED];
} archsim_fit_point;

/** A parameter to estimate. */
typedef struct {
    archsim_param_ref ref;
    const char *name;     /* in full */
    double default_value; /* not a logarithm */
    double prior, deviation;
    double low, high; /* may be infinite */
} archsim_unknown;

typedef struct {
    archsim_measured *measured;
    archsim_unknown unknowns[ARCHSIM_MAX_FITTED]; /* the algorithm's first */
    size_t count;
} archsim_fit_problem;

typedef struct {
    archsim_fit_point at;
    double *log_times; /* for each case */
    double *slopes;    /* a row for each case */
} archsim_surrogate;

/** The most probable position, given the runs. */
typedef struct {
    archsim_fit_point at;
    double noise;       /* the scale of the runs' errors, as logarithms */
    bool rough;         /* given: only its errors are wanted, so the solver may stop early */
    double *covariance; /* given: room for count rows of count, or NULL */
} archsim_solution;

/** One case's ln(time) at a position, and unless it is NULL its slopes there. */
double archsim_surrogate_at(const archsim_fit_problem *problem, const archsim_surrogate *surrogate,
                            size_t index, const archsim_fit_point *position, double *slopes);

/** Fit the runs of the cases for which `training` is true. */
archsim_status archsim_surrogate_solve(const archsim_fit_problem *problem,
                                       const archsim_surrogate *surrogate, const bool *training,
                                       archsim_solution *solution, archsim_error *err);

/** What the fit minimises, the negative logarithm of the posterior, given each case's ln(time). */
double archsim_fit_cost(const archsim_fit_problem *problem, const bool *training,
                        const archsim_fit_point *position, const double *log_times, double noise);

#endif
