/* A running graph, for the files that make up its source. */
#ifndef ARCHSIM_SOURCE_GRAPH_GRAPH_H
#define ARCHSIM_SOURCE_GRAPH_GRAPH_H

#include "core/engine/source.h"

extern const archsim_source_kind archsim_graph_source;

typedef struct {
    int32_t lane;
    int32_t next_on_lane; /* the task that a mapping puts after it, or -1 */
    int32_t to_lane;      /* of a deferred transfer */
    bool deferred;
    archsim_element from, to;
    size_t waits;           /* for tasks, and for its start time */
    size_t first_successor; /* the next task's is the end */
} archsim_task_state;

typedef struct {
    archsim_waiter ended, due;
    archsim_run_context *run;
    archsim_task_state *tasks;
    size_t ended_count;
    int32_t *successors;
    archsim_element *copiers;   /* by lane: where a copy within its memory goes; -1 until needed */
    struct archsim_need *needs; /* for each task; NULL unless the algorithm defers */
} archsim_graph_run;

static inline archsim_location archsim_task_location(const archsim_run_context *run, size_t task)
{
    return run->algorithm->operations.items[task].location;
}

/** The source's hook `map`, which makes the archsim_graph_run. */
archsim_status archsim_graph_map(archsim_run_context *run, void **state);

/* deferral.c. A deferred transfer is needed once a task waits for nothing but such. */

archsim_status archsim_needs_prepare(archsim_graph_run *graph);

/** Start a deferred transfer, whose data is ready. */
archsim_status archsim_needs_defer(archsim_engine *engine, archsim_graph_run *graph,
                                   const archsim_request *request, const archsim_env *env,
                                   double bytes);

/** Any other task starts, with that work if it computes. */
archsim_status archsim_needs_start(archsim_engine *engine, archsim_graph_run *graph,
                                   const archsim_request *request, const archsim_work *work);

/** A task has ended. */
archsim_status archsim_needs_end(archsim_engine *engine, archsim_graph_run *graph, size_t task);

/** One of a task's other waits, such as that for its start time, is expected to end then; has. */
archsim_status archsim_needs_foresee(archsim_engine *engine, archsim_graph_run *graph, size_t task,
                                     double end_s);
archsim_status archsim_needs_pass(archsim_engine *engine, archsim_graph_run *graph, size_t task);

#endif
