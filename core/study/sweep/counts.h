/* Searching for the best core count of one configuration on one machine. */
#ifndef ARCHSIM_STUDY_SWEEP_COUNTS_H
#define ARCHSIM_STUDY_SWEEP_COUNTS_H

#include "archsim/choose.h"
#include "core/study/tariff.h"
#include "core/study/uncertainty/assess.h"

typedef struct {
    archsim_study_context *study;
    const archsim_choose_options *aim; /* its goal and limits; zeroed for the fastest */
    archsim_case start;                /* but for its cores */
    archsim_tariff tariff;

    archsim_case **tried; /* by rising cores */
    size_t tried_count;
    archsim_case *best; /* NULL while none fits */
    archsim_rank best_rank;
} archsim_count_search;

/** There is room for `listed` counts beside the search's own. All is in the study's scratch. */
archsim_status archsim_counts_open(archsim_study_context *study, const archsim_choose_options *aim,
                                   const archsim_case *start, size_t listed,
                                   archsim_count_search *search, archsim_error *err);

/** Take in a case that has been simulated. */
void archsim_counts_add(archsim_count_search *search, archsim_case *simulated);

/** Simulate counts that the user listed. */
archsim_status archsim_counts_try(archsim_count_search *search, const int64_t *cores, size_t count,
                                  archsim_error *err);

/** Try more and more nodes until they stop helping. Counts that the algorithm refuses are skipped.
 */
archsim_status archsim_counts_climb(archsim_count_search *search, archsim_error *err);

/** Try the powers of two that fill only part of a node. */
archsim_status archsim_counts_within_node(archsim_count_search *search, archsim_error *err);

/** Look between the counts that were tried, until the best one's neighbours are within a factor. */
archsim_status archsim_counts_refine(archsim_count_search *search, double factor,
                                     archsim_error *err);

/** Whether the number of cores changes what the algorithm does. */
bool archsim_algorithm_scales(const archsim_algorithm *algorithm);

/** The figures and the verdict of a case that fits, if it takes that time. */
archsim_rank archsim_counts_appraise(const archsim_count_search *search,
                                     const archsim_outcome *outcome, archsim_forecast time);

/** What a rank is judged by: of those that miss a limit, the nearest to it is best. */
archsim_goal archsim_rank_goal(const archsim_rank *rank, archsim_goal wanted);

/** What a goal minimises. */
double archsim_rank_score(const archsim_rank *rank, archsim_goal goal);

#endif
