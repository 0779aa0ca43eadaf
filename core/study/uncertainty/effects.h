/* What the uncertainty of fitted parameters does to one prediction. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_EFFECTS_H
#define ARCHSIM_STUDY_UNCERTAINTY_EFFECTS_H

#include "core/study/uncertainty/assess.h"

/**
 * The signed width that one fitted parameter's uncertainty gives a simulated case, by one rerun.
 * The case's calibration is not a carried one.
 */
archsim_status archsim_parameter_effect(archsim_study_context *study, const archsim_case *simulated,
                                        size_t index, double *width, archsim_error *err);

/**
 * Left-out errors say nothing of a cost that no measured run had. Where one matters to a case, make
 * that case extrapolated. This takes reruns, so it is done only for cases of few processes.
 */
archsim_status archsim_case_check_unconstrained(archsim_study_context *study,
                                                archsim_case *simulated, archsim_error *err);

/** Whether a fit left a parameter about as uncertain as it was. */
bool archsim_fitted_is_unconstrained(const archsim_fitted *fitted);

#endif
