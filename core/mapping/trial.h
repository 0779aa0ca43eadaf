/* Mappings that archsim finds, and the trial runs that choose between them. */
#ifndef ARCHSIM_MAPPING_TRIAL_H
#define ARCHSIM_MAPPING_TRIAL_H

#include "core/base/map.h"
#include "core/engine/source.h"

/** Empty when zeroed. */
typedef struct archsim_mapping_result {
    archsim_placement placement;
    const char *method;   /* "search", "heft" or "file" */
    double unsearched_s;  /* the time of the mapping that a search began with; 0 if not tried */
    double lower_bound_s; /* this and the assignments are a graph's */
    archsim_assignment *assignments; /* each lane runs its operations in this order */
    size_t assignment_count;
    char *rankfile;         /* of processes */
    archsim_result *result; /* of a trial that the first run may take as its own; may be NULL */
    bool overflows;         /* finding it failed because the data does not fit */
} archsim_mapping_result;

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
           !options->ideal_network && !options->no_merge && !options->no_fold &&
           !options->sample_iterations;
}

/** The next of a stream of draws, from 0 up to but without 1; and likewise up to count. */
static inline double archsim_draw(uint64_t *state)
{
    return (double)(archsim_mix(*state += 0x9e3779b97f4a7c15U) >> 11) * 0x1p-53;
}

static inline int32_t archsim_draw_below(uint64_t *state, int32_t count)
{
    return (int32_t)(archsim_draw(state) * count);
}

/** Where a graph's task, or its data, with that number draws from. */
static inline archsim_env archsim_task_env(const archsim_run_context *run, uint64_t seed,
                                           size_t number)
{
    return (archsim_env){run->globals, NULL, archsim_hash(seed, number)};
}

/** Describe the run's found mapping in its result, whose arena this is. False without memory. */
bool archsim_mapping_report(const archsim_run_context *run, archsim_result *result,
                            archsim_arena *arena);

/** Give the run a copy of the placement, and let its source place the rest. */
archsim_status archsim_mapping_adopt(const archsim_mapping_result *mapped, archsim_run_context *run,
                                     void **state);

/** Flags for a trial. */
enum {
    ARCHSIM_TRY_LOG = 1,
    ARCHSIM_TRY_AS_ASKED = 2, /* in the detail of the run's own run */
    ARCHSIM_TRY_PAIRS = 4,    /* the log has a row for each message of an all-to-all */
    ARCHSIM_TRY_BRIEFLY = 8   /* a few iterations of a loop stand for all */
};

/** Run the run's algorithm on a candidate, without noise or what-ifs. The caller owns *out. */
archsim_status archsim_mapping_try(const archsim_mapping_result *candidate,
                                   const archsim_run_context *run, unsigned how,
                                   archsim_result **out);

/** Place and order a graph's operations. Clear *found even if this fails. */
archsim_status archsim_schedule_find(const archsim_run_context *run,
                                     const archsim_placement_request *request,
                                     archsim_mapping_result *mapped);

/** Place processes by their traffic. Clear *found even if this fails. */
archsim_status archsim_ranks_find(const archsim_run_context *run,
                                  const archsim_placement_request *request,
                                  archsim_mapping_result *mapped);

#endif
