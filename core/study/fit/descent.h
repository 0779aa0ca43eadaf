/* Fitting through the simulator: steps that are found on a surrogate, and checked by real runs. */
#ifndef ARCHSIM_STUDY_FIT_DESCENT_H
#define ARCHSIM_STUDY_FIT_DESCENT_H

#include "core/study/fit/surrogate.h"

/** Gains in cost below which a descent ends. One standard deviation of a parameter costs 0.5. */
#define ARCHSIM_FINE_GAIN 0.05
#define ARCHSIM_ROUGH_GAIN 3.0

/**
 * Find the parameters to estimate, and build the surrogate at their priors. measured was bound
 * without evidence. What a surrogate points to is in the study's scratch.
 */
archsim_status archsim_fit_pose(archsim_measured *measured, archsim_fit_problem *problem,
                                archsim_surrogate *at_priors, archsim_error *err);

/** A position as settings, in the study's scratch. */
archsim_settings archsim_fit_settings(const archsim_fit_problem *problem,
                                      const archsim_fit_point *position);

archsim_status archsim_surrogate_copy(const archsim_fit_problem *problem,
                                      const archsim_surrogate *from, archsim_surrogate *to,
                                      archsim_error *err);

/** Fit the training cases. The surrogate moves along, and then holds for those cases only. */
archsim_status archsim_descend(const archsim_fit_problem *problem, const bool *training,
                               double least_gain, archsim_surrogate *surrogate,
                               archsim_solution *solution, archsim_error *err);

#endif
