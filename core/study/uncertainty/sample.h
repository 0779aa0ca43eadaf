/* Monte Carlo: many runs of one case, each with its own draws. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_SAMPLE_H
#define ARCHSIM_STUDY_UNCERTAINTY_SAMPLE_H

#include "core/study/uncertainty/assess.h"

/**
 * Run the options' samples, with each block's mean drawn once a run and its jitter at each use.
 * *seconds becomes their median, and the account gains what they show beyond the blocks' errors.
 */
archsim_status archsim_account_for_samples(archsim_study_context *study, archsim_case *simulated,
                                           double *seconds, archsim_error *err);

/** For an algorithm that draws at random: the mean time over some seeds, and their spread. */
archsim_status archsim_account_for_draws(archsim_study_context *study, archsim_case *simulated,
                                         double *seconds, archsim_error *err);

static inline bool archsim_ran_blocks(const archsim_outcome *outcome)
{
    return outcome->block_stretch > 0 && outcome->makespan_s > 0;
}

/** The degrees of freedom of the blocks' standard errors. */
double archsim_block_freedom(const archsim_outcome *outcome);

#endif
