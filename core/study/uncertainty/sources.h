/* Ranking the sources of a prediction's uncertainty. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_SOURCES_H
#define ARCHSIM_STUDY_UNCERTAINTY_SOURCES_H

#include "core/study/uncertainty/assess.h"

/** Fill in `doubts` and `measure_next`. To explain takes a rerun for each parameter. */
archsim_status archsim_rank_uncertainty(archsim_study_context *study, const archsim_case *assessed,
                                        archsim_prediction *prediction, archsim_error *err);

#endif
