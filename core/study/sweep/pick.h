/* Parameters whose default is whichever of their choices runs fastest. */
#ifndef ARCHSIM_STUDY_SWEEP_PICK_H
#define ARCHSIM_STUDY_SWEEP_PICK_H

#include "core/study/uncertainty/assess.h"

/** Before the cases are simulated, give each the fastest choices that it does not set itself. */
archsim_status archsim_cases_pick(archsim_study_context *study, archsim_case *cases, size_t count,
                                  bool noted, archsim_error *err);

#endif
