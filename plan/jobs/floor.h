/* The nodes at one moment of a replay, and the choice of nodes for a job. */
#ifndef ARCHSIM_JOBS_FLOOR_H
#define ARCHSIM_JOBS_FLOOR_H

#include "core/base/heap.h"
#include "plan/jobs/allot.h"
#include "plan/jobs/cluster.h"

typedef struct {
    archsim_node_room room;
    double busy_cores;
    double idle_since_s; /* if it is empty */
    double ready_s;      /* when its last boot ends */
    int32_t series_end;  /* the first later node that is not like this one */
    archsim_heap_node ranked, used;
} archsim_node_state;

/** Memory that ran out is remembered in `failed`. */
typedef struct {
    const archsim_cluster *cluster;
    archsim_job_placement placement;
    double off_after_s;             /* infinite without power-off */
    archsim_placement_check *check; /* NULL unless GLPK is to solve too */
    archsim_node_state *nodes;
    uint64_t *open;       /* a bit for each node with a free core */
    uint64_t *idle, *off; /* the empty nodes; one counts as idle until it is seen to be off */
    archsim_heap used;    /* the other open nodes, by rank. First fit keeps only `open` */
    int64_t free_cores;
    archsim_job_slices slices; /* of all jobs so far */
    archsim_job_slices chosen; /* for the latest job */
    archsim_heap ranking;      /* of the nodes on offer to the latest job */
    archsim_allotment allotment;
    bool failed;
} archsim_floor;

/** Fill in the rest of a floor whose first four members are set. False when memory runs out. */
bool archsim_floor_open(archsim_floor *floor, double now_s);
void archsim_floor_close(archsim_floor *floor);

/** Choose nodes for a job; false if it does not fit now. */
bool archsim_floor_choose(archsim_floor *floor, const archsim_job_demand *job, double now_s);

/** Choose the job's hosts in the log; false if they have no room. */
bool archsim_floor_choose_logged(archsim_floor *floor, const archsim_job_log *log,
                                 const archsim_job_demand *job);

/** Give the job the chosen nodes. Returns when they will all be up. */
double archsim_floor_take(archsim_floor *floor, const archsim_job_demand *job, double now_s);
void archsim_floor_release(archsim_floor *floor, const archsim_job_demand *job,
                           const archsim_job_slice *slices, size_t count, double now_s);

/** Take a slice's cores and memory from a node's room, or with sign -1 give them back. */
static inline void archsim_room_take(archsim_node_room *room, const archsim_cluster_node *node,
                                     const archsim_job_demand *job, int32_t cores, int sign)
{
    room->cores -= sign * (job->whole_nodes ? node->cores : cores);
    room->bytes -= sign * job->core_bytes * cores;
}

#endif
