/* The best core count for an algorithm on one machine. */
#ifndef ARCHSIM_STUDY_SWEEP_BEST_COUNT_H
#define ARCHSIM_STUDY_SWEEP_BEST_COUNT_H

#include "archsim/choose.h"
#include "core/study/uncertainty/assess.h"

/** Search the study's machine, and fill in rank, but for too_close. */
archsim_status archsim_find_best_count(archsim_study_context *study,
                                       const archsim_choose_options *options, archsim_rank *rank,
                                       archsim_error *err);

/** What a rank is judged by: of those that miss a limit, the nearest to it is best. */
archsim_goal archsim_rank_goal(const archsim_rank *rank, archsim_goal wanted);

/** What a goal minimises. Cost is in core-hours where there is no price. */
double archsim_rank_score(const archsim_rank *rank, archsim_goal goal);

#endif
