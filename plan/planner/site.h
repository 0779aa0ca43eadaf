/* What a machine's batch system offers one algorithm, and what a run must ask of it. */
#ifndef ARCHSIM_PLANNER_SITE_H
#define ARCHSIM_PLANNER_SITE_H

#include "archsim/plan.h"
#include "core/machine/hardware.h"
#include "core/study/context.h"

typedef struct {
    const char *scheduler;
    bool needs_account;
    bool spread;                 /* as in a request */
    const archsim_queue *queues; /* that may be used: at least one, whose name may be NULL */
    size_t queue_count;
    const char *accelerator; /* the kind that the algorithm needs, or NULL */
    bool all_accelerated;    /* every node of the machine has several */
    int64_t node_cores;
    int64_t node_slots;         /* cores, or accelerators; 0 if the machine has none */
    double storage_bytes_per_s; /* of all nodes together; 0 without storage */
    double node_storage_bytes_per_s;
    int64_t most_nodes;
    const char *limiter; /* of most_nodes, for people: "--max-nodes" */
} archsim_plan_site;

/** Its texts are in the study's workspace. */
archsim_status archsim_plan_site_survey(archsim_study_context *study,
                                        const archsim_plan_options *options,
                                        archsim_plan_site *site, archsim_error *err);

/** The request of a simulated run, but for its queue and its walltime. */
archsim_plan_request archsim_plan_site_request(const archsim_plan_site *site,
                                               const archsim_outcome *outcome, int64_t per_node);

/**
 * Give an option whose request, time, bound, start-up and io_s are set its queue, walltime, jobs
 * and charge. save_s is what writing or reading a checkpoint takes. False if no queue will do.
 */
bool archsim_plan_site_book(const archsim_plan_site *site, double save_s,
                            archsim_plan_option *option);

#endif
