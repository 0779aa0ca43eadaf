/* One pass of a workload through a cluster: when and where each job runs, and what that draws. */
#ifndef ARCHSIM_JOBS_SCHEDULE_H
#define ARCHSIM_JOBS_SCHEDULE_H

#include "plan/jobs/backlog.h"
#include "plan/jobs/floor.h"
#include "plan/jobs/profile.h"

/** A job is handed its cores, or gives them back. */
typedef struct {
    uint32_t job;
    bool ends;
} archsim_job_event;

/** A running job, with the end that its requested time promises. */
typedef struct {
    double end_s;
    uint32_t job;
    int32_t held; /* cores */
} archsim_promise;

typedef struct {
    size_t position;
    double start_s;
} archsim_reservation;

/** A position counts jobs in the order in which they join the queue. */
typedef struct {
    const archsim_workload *work;
    archsim_schedule *schedule;
    archsim_scheduled_job *jobs; /* like the workload's, in order of submission */
    archsim_floor floor;
    double now_s;
    double margin_s; /* for a boot, on top of every requested time */
    uint32_t *job_at;
    size_t head, arrived; /* positions: no job before head waits, and none from arrived on */
    archsim_heap ends;
    archsim_heap_node *end_nodes;
    ARCHSIM_ARRAY(archsim_job_event) events;

    archsim_backlog backlog;
    ARCHSIM_ARRAY(archsim_promise) promises; /* the latest first */
    archsim_node_room *rooms;                /* as they will be when the first job can start */

    archsim_profile profile;
    ARCHSIM_ARRAY(archsim_reservation) reservations;
    size_t reserved; /* the first position that has had no reservation */
    bool ended_early;
    double alarm_s; /* the policy wants to act then, whether or not a job ends */
} archsim_job_queue;

/** One row of the table of policies. All but `act` may be NULL. */
typedef struct {
    bool indexed; /* it needs the backlog */
    void (*started)(archsim_job_queue *scheduler, uint32_t job);
    void (*ended)(archsim_job_queue *scheduler, uint32_t job);
    /** Start what may start now. */
    void (*act)(archsim_job_queue *scheduler);
} archsim_policy_kind;

extern const archsim_policy_kind archsim_logged_policy, archsim_fcfs_policy, archsim_easy_policy,
    archsim_conservative_policy;

static inline const archsim_job_demand *archsim_job_at(const archsim_job_queue *scheduler,
                                                       size_t position)
{
    return &scheduler->work->jobs[scheduler->job_at[position]];
}

/** How long the job may hold its cores. Never 0, so that a reservation takes room. */
static inline double archsim_planned_s(const archsim_job_queue *scheduler,
                                       const archsim_job_demand *job)
{
    return fmax(job->limit_s, 0x1p-8) + scheduler->margin_s;
}

/** Choose nodes for the job at a position; false if it does not fit now. */
bool archsim_job_queue_choose(archsim_job_queue *scheduler, size_t position);

/** Start it on those nodes. */
void archsim_job_queue_start(archsim_job_queue *scheduler, size_t position);

/**
 * Fill in a schedule whose policy, placement and power_off are set. Its jobs go into the workspace,
 * and the caller frees its slices. check is NULL unless GLPK is to solve too.
 */
archsim_status archsim_schedule_run(const archsim_cluster *cluster, const archsim_workload *work,
                                    double idle_s, archsim_placement_check *check,
                                    archsim_workspace *space, archsim_schedule *schedule,
                                    archsim_error *err);

/** Work out the schedule's energy, power and utilisation. False when memory runs out. */
bool archsim_schedule_meter(const archsim_job_queue *scheduler, double began_s);

#endif
