/* Fitting from several starts, since runs may have more than one explanation. */
#ifndef ARCHSIM_STUDY_FIT_STARTS_H
#define ARCHSIM_STUDY_FIT_STARTS_H

#include "core/study/fit/descent.h"

/** A fit to all runs. */
typedef struct {
    archsim_fit_point start;
    archsim_solution solution;
    archsim_surrogate surrogate; /* near the solution */
} archsim_optimum;

typedef struct {
    archsim_optimum best;
    archsim_fit_point rival; /* as good as the best, by another cause */
    double unexplained;      /* the share of the time that the two disagree on; 0 without a rival */
} archsim_optima;

/** All that *optima points to is in the study's scratch. */
archsim_status archsim_fit_from_starts(const archsim_fit_problem *problem,
                                       const archsim_surrogate *at_priors, double least_gain,
                                       archsim_optima *optima, archsim_error *err);

#endif
