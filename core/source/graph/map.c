/* Giving each task of a graph its lane, and each transfer its ends. */
#include <stdlib.h>
#include <string.h>

#include "core/base/map.h"
#include "core/engine/source.h"
#include "core/source/graph/graph.h"

typedef struct {
    archsim_run_context *run;
    archsim_map lanes; /* by what they stand on */
} placer;

static archsim_status place_compute(placer *p, size_t task, int32_t *lane)
{
    archsim_run_context *run = p->run;
    const char *on = run->algorithm->graph.tasks.items[task].on;
    archsim_slots slots;
    ARCHSIM_TRY(archsim_hardware_find_slots(run->hardware, on, "cpu",
                                            archsim_task_location(run, task), &slots, run->err));
    uint64_t key = (uint64_t)slots.count << 32 | (uint64_t)(slots.first + slots.offsets[0]);
    *lane = (int32_t)archsim_map_find(&p->lanes, key);
    if (*lane >= 0)
        return ARCHSIM_OK;
    *lane = (int32_t)run->placement.lanes.count;
    if (!archsim_map_put(&p->lanes, key, *lane))
        return archsim_no_memory(run->err);
    ARCHSIM_TRY(archsim_placement_add(&run->placement, &slots, 0, slots.count, 1, run->err));
    run->placement.lanes.items[*lane].pooled = slots.count > 1;
    run->placement.lanes.items[*lane].name = on;
    return ARCHSIM_OK;
}

/* Within a memory that has no loopback, data is copied over the link to a core whose home that
 * memory is. */
static archsim_status find_copier(const archsim_run_context *run, size_t task,
                                  archsim_task_state *state)
{
    archsim_hops loopback = {0};
    archsim_status status =
        archsim_hardware_route(run->hardware, state->from, state->from, &loopback, run->err);
    free(loopback.items);
    if (status != ARCHSIM_OK || loopback.count)
        return status;
    for (int64_t i = 0; i < archsim_hardware_node_count(run->hardware, "cpu"); i++) {
        archsim_slots slots;
        ARCHSIM_TRY(archsim_hardware_node(run->hardware, "cpu", i, &slots, run->err));
        for (size_t k = 0; k < slots.count && slots.first <= state->from; k++) {
            archsim_home home;
            state->to = slots.first + slots.offsets[k];
            ARCHSIM_TRY(archsim_hardware_home(run->hardware, state->to, &home, NULL, run->err));
            if (home.memory == state->from)
                return ARCHSIM_OK;
        }
    }
    return archsim_bad_input(run->err, archsim_task_location(run, task),
                             "the transfer goes from '%s' to itself, and no core could copy it "
                             "there; give it two different ends",
                             run->algorithm->graph.tasks.items[task].from);
}

/* The lane of an element from which something is sent. */
static archsim_status place_end(placer *p, archsim_element element, const char *name, int32_t *lane)
{
    archsim_run_context *run = p->run;
    *lane = (int32_t)archsim_map_find(&p->lanes, (uint64_t)element);
    if (*lane >= 0)
        return ARCHSIM_OK;
    *lane = (int32_t)run->placement.lanes.count;
    archsim_position position = {.origin = element, .name = name};
    if (!archsim_map_put(&p->lanes, (uint64_t)element, *lane) ||
        !archsim_array_push(&run->placement.lanes, position))
        return archsim_no_memory(run->err);
    return ARCHSIM_OK;
}

/* An end that is an operation stands for now as its first core. */
static archsim_status find_end(const placer *p, const archsim_task_state *states, size_t task,
                               const archsim_task *operation, const char *path,
                               archsim_element *element, int32_t *lane)
{
    const archsim_run_context *run = p->run;
    if (!operation)
        return archsim_hardware_find(run->hardware, path, archsim_task_location(run, task), element,
                                     run->err);
    *lane = states[operation - run->algorithm->graph.tasks.items].lane;
    *element = run->placement.slots.items[run->placement.lanes.items[*lane].first_slot];
    return ARCHSIM_OK;
}

static archsim_status place_transfer(placer *p, archsim_task_state *states, size_t task)
{
    archsim_run_context *run = p->run;
    const archsim_task *transfer = &run->algorithm->graph.tasks.items[task];
    archsim_task_state *state = &states[task];
    ARCHSIM_TRY(
        find_end(p, states, task, transfer->sender, transfer->from, &state->from, &state->lane));
    ARCHSIM_TRY(
        find_end(p, states, task, transfer->receiver, transfer->to, &state->to, &state->to_lane));
    if (!transfer->sender && !transfer->receiver && state->from == state->to)
        ARCHSIM_TRY(find_copier(run, task, state));
    state->deferred = archsim_chosen_row(&transfer->defer.policy, run->globals) > 0 &&
                      archsim_hardware_node_of(run->hardware, state->from) !=
                          archsim_hardware_node_of(run->hardware, state->to);
    if (!transfer->sender)
        ARCHSIM_TRY(place_end(p, state->from, transfer->from, &state->lane));
    return state->deferred && !transfer->receiver
               ? place_end(p, state->to, transfer->to, &state->to_lane)
               : ARCHSIM_OK;
}

static archsim_status follow_mapping(archsim_graph_run *g, const archsim_mapping_result *mapped)
{
    int32_t *next =
        archsim_arena_alloc(&g->run->arena, mapped->placement.lanes.count, sizeof *next);
    if (!next)
        return archsim_no_memory(g->run->err);
    memset(next, -1, mapped->placement.lanes.count * sizeof *next);
    for (size_t i = mapped->assignment_count; i-- > 0;) {
        archsim_assignment own = mapped->assignments[i];
        g->tasks[own.operation].lane = own.lane;
        g->tasks[own.operation].next_on_lane = next[own.lane];
        if (next[own.lane] >= 0)
            g->tasks[next[own.lane]].waits++;
        next[own.lane] = own.operation;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_graph_map(archsim_run_context *run, void **state)
{
    const archsim_algorithm *algorithm = run->algorithm;
    archsim_graph_run *g = archsim_arena_alloc(&run->arena, 1, sizeof *g);
    archsim_task_state *tasks =
        archsim_arena_alloc(&run->arena, algorithm->graph.tasks.count + 1, sizeof *tasks);
    if (!g || !tasks)
        return archsim_no_memory(run->err);
    *g = (archsim_graph_run){.run = run, .tasks = tasks};
    *state = g;

    placer p = {.run = run};
    for (size_t i = 0; i < algorithm->graph.tasks.count; i++)
        tasks[i].next_on_lane = -1;
    archsim_status status = run->mapped ? follow_mapping(g, run->mapped) : ARCHSIM_OK;
    for (size_t i = 0; !run->mapped && i < algorithm->graph.tasks.count && status == ARCHSIM_OK;
         i++) {
        if (algorithm->operations.items[i].kind == ARCHSIM_COMPUTE)
            status = place_compute(&p, i, &tasks[i].lane);
    }
    for (size_t i = 0; i < algorithm->graph.tasks.count && status == ARCHSIM_OK; i++) {
        if (algorithm->operations.items[i].kind == ARCHSIM_TRANSFER)
            status = place_transfer(&p, tasks, i);
    }
    archsim_map_clear(&p.lanes);
    return status;
}
