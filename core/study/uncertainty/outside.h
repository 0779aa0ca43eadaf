/* How far a run lies outside what was measured. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_OUTSIDE_H
#define ARCHSIM_STUDY_UNCERTAINTY_OUTSIDE_H

#include "core/study/uncertainty/assess.h"

/** What a range's name means in a simulated case: cores, procs, threads, nodes or a parameter. */
double archsim_case_value(const archsim_study_context *study, const archsim_case *simulated,
                          const char *name);

/** Add the distance from the measured ranges to a case's account, and set `furthest`. */
archsim_status archsim_account_for_distance(archsim_study_context *study, archsim_case *simulated,
                                            archsim_error *err);

/** Where a ratio means nothing, as for a switch or a choice, any step outside is one doubling. */
double archsim_doublings_outside(double value, const archsim_measured_range *range, bool is_choice);

#endif
