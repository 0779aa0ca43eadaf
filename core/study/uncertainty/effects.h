/* Sources of uncertainty whose effect on a time is found by running it again. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_EFFECTS_H
#define ARCHSIM_STUDY_UNCERTAINTY_EFFECTS_H

#include "core/study/uncertainty/assess.h"

/** Add each block's standard error to the accounts of the simulated cases. */
archsim_status archsim_account_for_blocks(archsim_study_context *study, archsim_case *cases,
                                          size_t count, archsim_error *err);

/** Add the parameters that keep their priors: all without a calibration, else those it left open.
 */
archsim_status archsim_account_for_parameters(archsim_study_context *study, archsim_case *simulated,
                                              archsim_error *err);

/** Widen the account until it spans the time under the calibration's rival values. */
archsim_status archsim_account_for_rival(archsim_study_context *study, archsim_case *simulated,
                                         archsim_error *err);

/** The signed width that a parameter with this factor as its deviation gives a case, by a rerun. */
archsim_status archsim_parameter_effect(archsim_study_context *study, const archsim_case *simulated,
                                        const char *name, double factor, double *width,
                                        archsim_error *err);

/** Whether a fit left a parameter about as uncertain as it was. */
bool archsim_fitted_is_unconstrained(const archsim_fitted *fitted);

/** What a calibration's two fits disagree on, as "a or b", in the study's workspace. */
const char *archsim_rival_causes(archsim_study_context *study,
                                 const archsim_calibration *calibration);

#endif
