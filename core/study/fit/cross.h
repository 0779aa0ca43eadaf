/* Cross-validation: each problem size is predicted by a fit from the priors without it. */
#ifndef ARCHSIM_STUDY_FIT_CROSS_H
#define ARCHSIM_STUDY_FIT_CROSS_H

#include "core/study/fit/descent.h"

/**
 * Leave the cases simulated and assessed as left out, and compare them with the runs. With a single
 * configuration there is nothing to leave out: validation->fold_count is then 1, and the rest zero.
 */
archsim_status archsim_cross_validate(const archsim_fit_problem *problem,
                                      const archsim_surrogate *at_priors,
                                      archsim_validation *validation, archsim_error *err);

/**
 * The same errors, one for each run, without simulating: every fold is solved on the surrogate that
 * a descent on all runs left. *count is 0 if nothing can be left out.
 */
archsim_status archsim_cross_estimate(const archsim_fit_problem *problem,
                                      const archsim_surrogate *fitted, archsim_left_out *runs,
                                      size_t *count, archsim_error *err);

#endif
