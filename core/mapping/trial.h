/* Mappings that archsim finds, and the trial runs that choose between them. */
#ifndef ARCHSIM_MAPPING_TRIAL_H
#define ARCHSIM_MAPPING_TRIAL_H

#include "core/engine/source.h"

void archsim_mapping_result_clear(archsim_mapping_result *mapped);

/** The seed of a mapping. A sample keeps the mapping of the run that it is a sample of. */
static inline uint64_t archsim_mapping_seed(const archsim_run_options *options)
{
    return options->jitter ? options->noiseless_seed : options->seed;
}

/** Whether a trial gives the same result as a run with these options. */
static inline bool archsim_trial_can_serve(const archsim_run_options *options)
{
    return !options->jitter && !options->block_deviations && !options->doubled &&
           options->timed_factor == 0 && !options->ideal_network && !options->no_merge &&
           !options->no_fold && !options->sample_iterations;
}

/** Give the run a copy of the placement, and let its source place the rest. */
archsim_status archsim_mapping_adopt(const archsim_mapping_result *mapped,
                                     archsim_run_context *run);

/** archsim_engine_run, with the run's mapping in the result. */
archsim_status archsim_mapped_run(archsim_engine *engine, archsim_result **out);

/** A whole run on an engine of its own, for a search inside another run. Clears the run's arena. */
archsim_status archsim_trial_run(archsim_run_context *run, archsim_result **out);

/** Flags for a trial. */
enum {
    ARCHSIM_TRY_LOG = 1,
    ARCHSIM_TRY_AS_ASKED = 2, /* in the detail of the run that searches */
    ARCHSIM_TRY_PAIRS = 4,    /* the log has a row for each message of an all-to-all */
    ARCHSIM_TRY_BRIEFLY = 8   /* a few iterations of a loop stand for all */
};

/** Run the algorithm on a candidate, without noise or what-ifs. The caller owns *out. */
archsim_status archsim_mapping_try(const archsim_mapping_result *candidate,
                                   const archsim_run_context *run, unsigned how,
                                   archsim_result **out);

#endif
