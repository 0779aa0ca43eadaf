/*
 * What measurements leave open of a machine's speeds.
 *
 * To first order, ln(time) moves by the sum of each speed's share times the logarithm of its
 * slowdown. The slowdowns have priors, and each measured configuration is one noisy observation of
 * that sum. What a run's shares have in common with the measured ones is then known, and the rest
 * keeps its prior.
 */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_SPEEDS_H
#define ARCHSIM_STUDY_UNCERTAINTY_SPEEDS_H

#include "core/study/uncertainty/assess.h"

/**
 * Add the speeds to a case's account, and say whether it is `assumed`. *seen_width is the width
 * that they give the measured runs themselves, whose left-out errors hold that much already.
 */
archsim_status archsim_account_for_speeds(archsim_study_context *study, archsim_case *simulated,
                                          double *seen_width, archsim_error *err);

/** Whether speeds that a file states as measured decide most of a simulated time. */
bool archsim_rests_on_measured_speeds(const archsim_study_context *study,
                                      const archsim_case *simulated);

#endif
