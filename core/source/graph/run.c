/* The source that runs an explicit graph: each task starts when those before it have ended. */
#include <stdlib.h>
#include <string.h>

#include "core/engine/cores.h"
#include "core/source/graph/graph.h"

typedef archsim_task_state task_state;
typedef archsim_graph_run graph;

static archsim_env env_of(const archsim_run_context *run, size_t task)
{
    return archsim_task_env(run, run->options->seed, task);
}

/* As with a message, the copy takes the memory's loopback, or else the sender's links. */
static archsim_status find_lane_copier(archsim_engine *engine, graph *g, int32_t lane,
                                       archsim_element memory)
{
    archsim_hops hops = {0};
    archsim_status status =
        archsim_hardware_route(g->run->hardware, memory, memory, &hops, g->run->err);
    g->copiers[lane] = hops.count ? memory : archsim_lanes(engine)[lane].cores[0]->element;
    free(hops.items);
    return status;
}

/* Find the memories of the ends that are operations. Data that is already there does not move. */
static archsim_status find_ends(archsim_engine *engine, graph *g, const archsim_task *task,
                                task_state *state, bool *moves)
{
    *moves = !task->sender || !task->receiver || state->to_lane != state->lane;
    if (!*moves || (!task->sender && !task->receiver))
        return ARCHSIM_OK;
    if (task->sender)
        ARCHSIM_TRY(archsim_lane_memory(engine, state->lane, &state->from));
    if (task->receiver)
        ARCHSIM_TRY(archsim_lane_memory(engine, state->to_lane, &state->to));
    if (state->from != state->to)
        return ARCHSIM_OK;
    *moves = task->sender && task->receiver;
    if (*moves && g->copiers[state->lane] < 0)
        ARCHSIM_TRY(find_lane_copier(engine, g, state->lane, state->from));
    state->to = g->copiers[state->lane];
    return ARCHSIM_OK;
}

static archsim_status start_task(archsim_engine *engine, graph *g, size_t number)
{
    const archsim_run_context *run = g->run;
    const archsim_task *task = &run->algorithm->graph.tasks.items[number];
    task_state *state = &g->tasks[number];
    archsim_env env = env_of(run, number);
    archsim_request request = {.waiter = &g->ended,
                               .token = (int64_t)number,
                               .lane = state->lane,
                               .operation = (int32_t)number};
    if (run->algorithm->operations.items[number].kind == ARCHSIM_TRANSFER) {
        double bytes;
        bool moves;
        ARCHSIM_TRY(find_ends(engine, g, task, state, &moves));
        ARCHSIM_TRY(archsim_amount_bytes(&task->amount, &env, &bytes, run->err));
        if (state->deferred)
            return archsim_needs_defer(engine, g, &request, &env, bytes);
        if (g->needs)
            ARCHSIM_TRY(archsim_needs_start(engine, g, &request, NULL));
        if (!moves)
            return archsim_issue_nothing(engine, &request);
        return archsim_issue_transfer(engine, &request, state->from, state->to, task->amount.type,
                                      bytes);
    }
    archsim_work work;
    ARCHSIM_TRY(archsim_work_evaluate(&task->cost, &env, &work, run->err));
    work.alone =
        run->mapped && work.bytes == 0; /* traffic shares links with the lane's transfers */
    ARCHSIM_TRY(archsim_log_idle(engine, state->lane));
    if (g->needs)
        ARCHSIM_TRY(archsim_needs_start(engine, g, &request, &work));
    return archsim_issue_compute(engine, &request, &work);
}

static archsim_status one_wait_ended(archsim_engine *engine, graph *g, size_t task)
{
    return --g->tasks[task].waits == 0 ? start_task(engine, g, task) : ARCHSIM_OK;
}

static archsim_status task_ended(archsim_engine *engine, archsim_waiter *waiter, int64_t task)
{
    graph *g = ARCHSIM_HOLDER(waiter, graph, ended);
    g->ended_count++;
    if (g->needs)
        ARCHSIM_TRY(archsim_needs_end(engine, g, (size_t)task));
    for (size_t i = g->tasks[task].first_successor; i < g->tasks[task + 1].first_successor; i++)
        ARCHSIM_TRY(one_wait_ended(engine, g, (size_t)g->successors[i]));
    int32_t next = g->tasks[task].next_on_lane;
    return next < 0 ? ARCHSIM_OK : one_wait_ended(engine, g, (size_t)next);
}

static archsim_status task_due(archsim_engine *engine, archsim_waiter *waiter, int64_t task)
{
    graph *g = ARCHSIM_HOLDER(waiter, graph, due);
    if (g->needs)
        ARCHSIM_TRY(archsim_needs_pass(engine, g, (size_t)task));
    return one_wait_ended(engine, g, (size_t)task);
}

static archsim_status list_successors(graph *g)
{
    const archsim_task *tasks = g->run->algorithm->graph.tasks.items;
    size_t count = g->run->algorithm->graph.tasks.count, edges = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < tasks[i].after_count; k++)
            g->tasks[tasks[i].after[k]].first_successor++;
    }
    /* Each list is filled from its end. */
    for (size_t i = 0; i <= count; i++)
        g->tasks[i].first_successor = edges += g->tasks[i].first_successor;
    g->successors = archsim_arena_alloc(&g->run->arena, edges, sizeof *g->successors);
    if (!g->successors)
        return archsim_no_memory(g->run->err);
    for (size_t i = count; i-- > 0;) {
        g->tasks[i].waits += tasks[i].after_count + 1;
        for (size_t k = 0; k < tasks[i].after_count; k++)
            g->successors[--g->tasks[tasks[i].after[k]].first_successor] = (int32_t)i;
    }
    return ARCHSIM_OK;
}

static archsim_status hold_data(archsim_engine *engine, const graph *g, size_t number)
{
    const archsim_run_context *run = g->run;
    const archsim_data *data = &run->algorithm->data.items[number];
    archsim_env env = env_of(run, number);
    archsim_element memory;
    double bytes;
    ARCHSIM_TRY(
        data->owner
            ? archsim_lane_memory(
                  engine, g->tasks[data->owner - run->algorithm->graph.tasks.items].lane, &memory)
            : archsim_hardware_find(run->hardware, data->on, data->location, &memory, run->err));
    if (archsim_hardware_element(run->hardware, memory)->role > ARCHSIM_CACHE)
        return archsim_bad_input(run->err, data->location,
                                 "'%s' is not a memory; put the data on one", data->on);
    ARCHSIM_TRY(archsim_amount_bytes(&data->amount, &env, &bytes, run->err));
    return archsim_memory_hold(engine, memory, data->amount.type, bytes, data->location);
}

/* A lane keeps the largest workspace of its operations. */
static archsim_status hold_workspace(archsim_engine *engine, const graph *g, size_t task,
                                     double *held_bytes)
{
    const archsim_run_context *run = g->run;
    archsim_env env = env_of(run, task);
    archsim_element memory;
    double bytes;
    ARCHSIM_TRY(archsim_expr_amount(run->algorithm->graph.tasks.items[task].memory, &env, &bytes,
                                    run->err));
    if (bytes <= *held_bytes)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_lane_memory(engine, g->tasks[task].lane, &memory));
    ARCHSIM_TRY(archsim_memory_hold(engine, memory, ARCHSIM_UNTYPED, bytes - *held_bytes,
                                    archsim_task_location(run, task)));
    *held_bytes = bytes;
    return ARCHSIM_OK;
}

static archsim_status prepare(archsim_engine *engine, archsim_run_context *run, void **state)
{
    graph *g = *state;
    g->ended.done = task_ended;
    g->due.done = task_due;
    g->copiers = archsim_arena_alloc(&run->arena, run->placement.lanes.count, sizeof *g->copiers);
    double *workspaces =
        archsim_arena_alloc(&run->arena, run->placement.lanes.count, sizeof *workspaces);
    if (!g->copiers || !workspaces)
        return archsim_no_memory(run->err);
    memset(g->copiers, -1, run->placement.lanes.count * sizeof *g->copiers);
    for (size_t i = 0; i < run->algorithm->data.count; i++)
        ARCHSIM_TRY(hold_data(engine, g, i));
    for (size_t i = 0; i < run->algorithm->graph.tasks.count; i++) {
        if (run->algorithm->graph.tasks.items[i].memory)
            ARCHSIM_TRY(hold_workspace(engine, g, i, &workspaces[g->tasks[i].lane]));
    }
    ARCHSIM_TRY(list_successors(g));
    return run->algorithm->graph.defers ? archsim_needs_prepare(g) : ARCHSIM_OK;
}

static archsim_status start(archsim_engine *engine, void *state)
{
    graph *g = state;
    for (size_t i = 0; i < g->run->algorithm->graph.tasks.count; i++) {
        const archsim_expr *earliest = g->run->algorithm->graph.tasks.items[i].start;
        archsim_env env = env_of(g->run, i);
        archsim_request timer = {
            .waiter = &g->due, .token = (int64_t)i, .lane = g->tasks[i].lane, .operation = -1};
        double start_s = 0;
        if (earliest)
            ARCHSIM_TRY(archsim_expr_amount(earliest, &env, &start_s, g->run->err));
        if (g->needs)
            ARCHSIM_TRY(archsim_needs_foresee(engine, g, i, start_s));
        ARCHSIM_TRY(start_s > 0 ? archsim_issue_sleep(engine, &timer, start_s)
                                : task_due(engine, &g->due, (int64_t)i));
    }
    return ARCHSIM_OK;
}

static double progress(const void *state)
{
    const graph *g = state;
    return g->ended_count ? (double)g->ended_count / (double)g->run->algorithm->graph.tasks.count
                          : 0;
}

const archsim_source_kind archsim_graph_source = {
    .prepare = prepare, .start = start, .map = archsim_graph_map, .progress = progress};
