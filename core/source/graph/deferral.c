/* When a graph's deferred transfers are needed, and when that can be foreseen. */
#include "core/runtime/buffers.h"
#include "core/runtime/deferred.h"
#include "core/source/graph/graph.h"

struct archsim_need {
    /* As a consumer: its waits for anything but deferred transfers, and when they should end. */
    size_t unended, unforeseen;
    double foreseen_s;
    /* As a deferred transfer */
    archsim_deferred *transfer;
    bool needed;
    double expected_s;
};

archsim_status archsim_needs_prepare(archsim_graph_run *graph)
{
    const archsim_algorithm *algorithm = graph->run->algorithm;
    graph->needs =
        archsim_arena_alloc(&graph->run->arena, algorithm->graph.tasks.count, sizeof *graph->needs);
    if (!graph->needs)
        return archsim_no_memory(graph->run->err);
    for (size_t i = 0; i < algorithm->graph.tasks.count; i++) {
        const archsim_task *task = &algorithm->graph.tasks.items[i];
        size_t waits = 1;
        for (size_t k = 0; k < task->after_count; k++)
            waits += !graph->tasks[task->after[k]].deferred;
        bool is_last = graph->tasks[i].first_successor == graph->tasks[i + 1].first_successor;
        graph->needs[i] = (struct archsim_need){
            .unended = waits, .unforeseen = waits, .needed = is_last, .expected_s = INFINITY};
    }
    for (size_t i = 0; i < algorithm->graph.tasks.count; i++) {
        int32_t next = graph->tasks[i].next_on_lane;
        if (next >= 0)
            graph->needs[next].unforeseen = ++graph->needs[next].unended;
    }
    return ARCHSIM_OK;
}

/* Bring a transfer's deferred transfer up to date. Its buffer is free once it is both needed and
 * there. */
static archsim_status follow(archsim_engine *engine, struct archsim_need *need)
{
    archsim_deferred *transfer = need->transfer;
    if (!transfer)
        return ARCHSIM_OK;
    if (!need->needed)
        return archsim_deferred_expect(engine, transfer, need->expected_s - archsim_now_s(engine),
                                       INFINITY);
    ARCHSIM_TRY(archsim_deferred_need(engine, transfer));
    if (transfer->state != ARCHSIM_DEFERRED_ARRIVED)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_buffer_change(engine, transfer->to, -transfer->bytes,
                                      archsim_request_location(engine, &transfer->request)));
    archsim_deferred_close(engine, transfer);
    need->transfer = NULL;
    return ARCHSIM_OK;
}

static archsim_status tell_transfers(archsim_engine *engine, archsim_graph_run *graph,
                                     size_t consumer)
{
    const archsim_task *task = &graph->run->algorithm->graph.tasks.items[consumer];
    for (size_t k = 0; k < task->after_count; k++) {
        struct archsim_need *need = &graph->needs[task->after[k]];
        need->needed |= graph->needs[consumer].unended == 0;
        need->expected_s = fmin(need->expected_s, graph->needs[consumer].foreseen_s);
        ARCHSIM_TRY(follow(engine, need));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_needs_foresee(archsim_engine *engine, archsim_graph_run *graph, size_t task,
                                     double end_s)
{
    struct archsim_need *need = &graph->needs[task];
    need->foreseen_s = fmax(need->foreseen_s, end_s);
    return --need->unforeseen == 0 ? tell_transfers(engine, graph, task) : ARCHSIM_OK;
}

archsim_status archsim_needs_pass(archsim_engine *engine, archsim_graph_run *graph, size_t task)
{
    return --graph->needs[task].unended == 0 ? tell_transfers(engine, graph, task) : ARCHSIM_OK;
}

archsim_status archsim_needs_defer(archsim_engine *engine, archsim_graph_run *graph,
                                   const archsim_request *request, const archsim_env *env,
                                   double bytes)
{
    size_t number = (size_t)request->operation;
    const archsim_task *task = &graph->run->algorithm->graph.tasks.items[number];
    archsim_location location = archsim_request_location(engine, request);
    archsim_deferred transfer = {.request = *request,
                                 .to = graph->tasks[number].to_lane,
                                 .type = task->amount.type,
                                 .bytes = bytes};
    ARCHSIM_TRY(archsim_deferred_policy(engine, &task->defer, env, location, &transfer));
    ARCHSIM_TRY(archsim_buffer_change(engine, request->lane, bytes, location));
    ARCHSIM_TRY(archsim_deferred_open(engine, &transfer, &graph->needs[number].transfer));
    return follow(engine, &graph->needs[number]);
}

archsim_status archsim_needs_start(archsim_engine *engine, archsim_graph_run *graph,
                                   const archsim_request *request, const archsim_work *work)
{
    const archsim_task_state *state = &graph->tasks[request->operation];
    double seconds = 0;
    if (work)
        ARCHSIM_TRY(archsim_arithmetic_time(engine, request, work, 0, 1, &seconds));
    for (size_t i = state->first_successor; i < state[1].first_successor; i++)
        ARCHSIM_TRY(archsim_needs_foresee(engine, graph, (size_t)graph->successors[i],
                                          archsim_now_s(engine) + seconds));
    return state->next_on_lane < 0
               ? ARCHSIM_OK
               : archsim_needs_foresee(engine, graph, (size_t)state->next_on_lane,
                                       archsim_now_s(engine) + seconds);
}

archsim_status archsim_needs_end(archsim_engine *engine, archsim_graph_run *graph, size_t task)
{
    const archsim_task_state *state = &graph->tasks[task];
    if (state->deferred)
        return follow(engine, &graph->needs[task]);
    for (size_t i = state->first_successor; i < state[1].first_successor; i++)
        ARCHSIM_TRY(archsim_needs_pass(engine, graph, (size_t)graph->successors[i]));
    return state->next_on_lane < 0 ? ARCHSIM_OK
                                   : archsim_needs_pass(engine, graph, (size_t)state->next_on_lane);
}
