/* The nodes that a log is replayed on, and the jobs that it asks them to run. */
#ifndef ARCHSIM_JOBS_CLUSTER_H
#define ARCHSIM_JOBS_CLUSTER_H

#include <math.h>

#include "core/machine/power.h"
#include "core/study/workspace.h"
#include "plan/jobs/log.h"

typedef struct {
    const char *name;
    int32_t cores; /* that jobs may use */
    int32_t size;  /* all its cores, of which its load is a share */
    double memory_bytes;
    const archsim_power *power;
    double scale; /* of its watts and joules */
} archsim_cluster_node;

typedef struct {
    archsim_cluster_node *nodes;
    int32_t node_count;
    int64_t cores;
    int32_t *node_of_host; /* -1 for a host of the log that has no node */
    bool states_power;
    double pue, shared_w;
    double longest_boot_s;
} archsim_cluster;

static inline double archsim_node_watts(const archsim_cluster_node *node, double busy_cores)
{
    return node->scale * archsim_power_watts(node->power, busy_cores / node->size);
}

/** A job as the scheduler sees it. */
typedef struct {
    const archsim_logged_job *logged;
    double run_s, limit_s; /* of a carried job, what is left of them */
    double core_bytes;     /* the memory that goes with each core */
    double load;           /* the share of its cores that it keeps busy */
    int32_t cores;
    int32_t least_held; /* cores: more than it asks for, if it gets whole nodes */
    bool whole_nodes, carried, measured;
} archsim_job_demand;

typedef struct {
    const archsim_job_log *log;
    archsim_job_demand *jobs; /* in order of submission; each fits the empty cluster */
    size_t count;
    double from_s, to_s; /* the window; infinite where it is open */
    bool by_count;       /* a job fits whenever least_held cores are free */
} archsim_workload;

/** When a job started in the log, or else when it was submitted. */
static inline double archsim_logged_start(const archsim_logged_job *job)
{
    return job->start_s >= job->submit_s ? job->start_s : job->submit_s;
}

/** The memory that goes with each of its cores: whole bytes, so that sums are exact. */
static inline double archsim_core_bytes(const archsim_logged_job *job)
{
    return floor(job->memory_bytes / (double)job->cores);
}

/** What is free on a node. */
typedef struct {
    double bytes;
    int32_t cores;
} archsim_node_room;

/** How many of a job's cores the node can take. */
static inline int32_t archsim_node_takes(const archsim_cluster_node *node, archsim_node_room room,
                                         const archsim_job_demand *job)
{
    if (job->whole_nodes && room.cores < node->cores)
        return 0;
    return room.cores * job->core_bytes <= room.bytes ? room.cores
                                                      : (int32_t)(room.bytes / job->core_bytes);
}

/** A job's start or end, for sorting. */
typedef struct {
    double time_s;
    size_t job;
    int sign; /* 1 at its start, -1 at its end */
} archsim_log_edge;

/** The edges of the logged jobs that took time, in order, ends first. The caller frees them. */
archsim_log_edge *archsim_log_edges(const archsim_job_log *log, size_t *count);

/** The cluster lives in the workspace, and borrows *hardware, which the caller always frees. */
archsim_status archsim_cluster_build(const archsim_machine *machine, const archsim_job_log *log,
                                     const archsim_replay_options *options,
                                     archsim_workspace *space, archsim_hardware **hardware,
                                     archsim_cluster *cluster, archsim_error *err);

/** Choose the jobs of the window that fit, and count the others. The caller frees work->jobs. */
archsim_status archsim_workload_build(const archsim_job_log *log, const archsim_cluster *cluster,
                                      const archsim_batch *batch,
                                      const archsim_replay_options *options,
                                      archsim_workspace *space, archsim_skipped *skipped,
                                      archsim_workload *work, archsim_error *err);

/** Set loads[i] for each logged job that the monitoring data covers, and the others to NaN. */
archsim_status archsim_loads_infer(const archsim_job_log *log, const archsim_cluster *cluster,
                                   const archsim_monitoring *monitoring, double *loads,
                                   archsim_error *err);

#endif
