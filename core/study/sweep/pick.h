/* Parameters whose default is whichever of their values runs fastest. */
#ifndef ARCHSIM_STUDY_SWEEP_PICK_H
#define ARCHSIM_STUDY_SWEEP_PICK_H

#include "core/study/uncertainty/assess.h"

/** Before the cases are simulated, give each the fastest values that it does not set itself. */
archsim_status archsim_cases_pick(archsim_study_context *study, archsim_case *cases, size_t count,
                                  bool noted, archsim_error *err);

/** The same for one case. Where several parameters are searched, it also ranks the best settings;
 * their times have no intervals yet. */
archsim_status archsim_case_rank(archsim_study_context *study, archsim_case *one,
                                 archsim_ranking *ranking, archsim_error *err);

/** "tp=2 pp=4", in the study's scratch: what a search gave the case. "" if there was none. */
const char *archsim_case_picks(archsim_study_context *study, const archsim_case *one);

#endif
