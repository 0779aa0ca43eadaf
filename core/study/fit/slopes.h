/* Simulating a fit's cases at points, and the slopes of their times there. */
#ifndef ARCHSIM_STUDY_FIT_SLOPES_H
#define ARCHSIM_STUDY_FIT_SLOPES_H

#include "core/study/fit/surrogate.h"

/** The ln(time) of the chosen cases, or of all if that is NULL. The others' entries are kept. */
archsim_status archsim_fit_simulate(const archsim_fit_problem *problem, const bool *chosen,
                                    const archsim_fit_point *position, double *log_times,
                                    archsim_error *err);

/** How far a case's ln(time) may move by chance, as it does if it is sampled or draws. */
double archsim_case_scatter(const archsim_fit_problem *problem, size_t index);

/** Measure the chosen cases' times and slopes at the surrogate's position. */
archsim_status archsim_surrogate_build(const archsim_fit_problem *problem, const bool *chosen,
                                       archsim_surrogate *surrogate, archsim_error *err);

/** Add the slopes of the unknowns that follow the `known` ones. */
archsim_status archsim_slopes_extend(const archsim_fit_problem *problem, size_t known,
                                     archsim_surrogate *surrogate, archsim_error *err);

/** Measure the slopes where the times are right, and the slopes are those of a point nearby. */
archsim_status archsim_slopes_update(const archsim_fit_problem *problem, const bool *chosen,
                                     archsim_surrogate *surrogate, archsim_error *err);

#endif
