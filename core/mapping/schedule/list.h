/* List scheduling: each node in turn takes the processor, and the gap, where it ends earliest. */
#ifndef ARCHSIM_MAPPING_SCHEDULE_LIST_H
#define ARCHSIM_MAPPING_SCHEDULE_LIST_H

#include "core/base/heap.h"
#include "core/mapping/schedule/problem.h"

/** Where and when nodes run, if no transfer slows another. The arrays are by node. */
typedef struct {
    int32_t *processors, *turns; /* turns: the order in which they were placed */
    double *starts_s, *ends_s;
    double makespan_s; /* infinite if some node found no place */
} archsim_timetable;

/** Margins for the sharing of links. */
typedef struct {
    double stretch; /* a factor on the times of transfers */
    /* A node is charged so many times what its inputs take of shared links. That keeps data at home
     * even where it would arrive in time. */
    double toll;
} archsim_crowding;

typedef struct {
    const double *keys;    /* of the nodes that are ready, the one with the least goes first */
    const int32_t *forced; /* a processor for each node, or -1; may be NULL */
    archsim_crowding crowding;
    bool backward;
    bool snug; /* of equally early places, take that with the least gap before it, not the first */
} archsim_listing;

typedef struct {
    archsim_problem *problem;
    struct archsim_line *lines; /* by processor */
    archsim_room *rooms;        /* by site */
    double *openings_s;         /* by block of processors: none of them is free before this */
    int32_t *waits;
    archsim_heap_node *tickets;
    archsim_heap ready;
    double shortest_s; /* no node can use a shorter gap */
    int32_t stuck;     /* the node that last found no place */
    int64_t work;      /* arcs and processors looked at so far */
} archsim_lister;

/* Both live in the problem's arena, and are false when memory runs out. */
bool archsim_lister_open(archsim_lister *lister, archsim_problem *problem);
bool archsim_timetable_open(archsim_timetable *table, archsim_problem *problem);

void archsim_timetable_copy(archsim_timetable *to, const archsim_timetable *from, int32_t count);
void archsim_list(archsim_lister *lister, const archsim_listing *how, archsim_timetable *table);

/* upward.c */

/** Minus HEFT's upward ranks: the longest path to the end, by mean times. */
void archsim_upward_keys(archsim_problem *problem, double stretch, double *keys);

/* improve.c */

/** Replace *best by shorter timetables until it reaches goal_s or the work is spent. */
archsim_status archsim_improve(archsim_lister *lister, archsim_crowding crowding, double goal_s,
                               int64_t work, archsim_timetable *best);

#endif
