/* Making a calibration. */
#ifndef ARCHSIM_STUDY_FIT_FIT_H
#define ARCHSIM_STUDY_FIT_FIT_H

#include "archsim/fit.h"

/** As archsim_fit, without a descent for each fold. The left-out errors are estimated, and left_out
 * is NULL. */
archsim_status archsim_fit_quickly(const archsim_machine *machine,
                                   const archsim_algorithm *algorithm, const archsim_runs *runs,
                                   const archsim_study_options *options, archsim_fit_result **out,
                                   archsim_error *err);

#endif
