/* How far a run lies outside what was measured. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_OUTSIDE_H
#define ARCHSIM_STUDY_UNCERTAINTY_OUTSIDE_H

#include "core/study/uncertainty/assess.h"

/** What a range's name means in a simulated case: "cores", "threads" or a parameter. Else NaN. */
double archsim_case_value(const archsim_study_context *study, const archsim_case *simulated,
                          const char *name);

/** Set outside_width and furthest, from the case's evidence and its blocks. */
archsim_status archsim_case_measure_outside(archsim_study_context *study, archsim_case *simulated,
                                            archsim_error *err);

/** Where a ratio means nothing, as for a switch or a choice, any step outside is one doubling. */
double archsim_doublings_outside(double value, const archsim_measured_range *range, bool is_choice);

#endif
