/* The figures of an algorithm's <report>. */
#ifndef ARCHSIM_STUDY_SWEEP_FIGURES_H
#define ARCHSIM_STUDY_SWEEP_FIGURES_H

#include "core/study/uncertainty/assess.h"

/** Fill in a prediction's figures, from its assessed case. */
archsim_status archsim_figures_evaluate(archsim_study_context *study, const archsim_case *assessed,
                                        archsim_prediction *prediction, archsim_error *err);

#endif
