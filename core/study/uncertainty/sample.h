/* Monte Carlo: many runs of one case, each with its own draws. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_SAMPLE_H
#define ARCHSIM_STUDY_UNCERTAINTY_SAMPLE_H

#include "core/study/uncertainty/assess.h"

/** The 5th, 50th and 95th percentiles of the sampled times. */
typedef struct {
    double low_s, median_s, high_s;
} archsim_sampled;

/** Run the options' samples, with each block's mean drawn once a run and its jitter at each use. */
archsim_status archsim_case_sample(archsim_study_context *study, const archsim_case *simulated,
                                   archsim_sampled *sampled, archsim_error *err);

/** The degrees of freedom of the blocks' standard errors. */
double archsim_block_freedom(const archsim_outcome *outcome);

#endif
