/* What a graph's operations need of memory. A processor keeps the workspace of its largest one. */
#include <stdlib.h>

#include "core/mapping/schedule/problem.h"

#define ROUNDING (1 - 1e-13) /* parts of a whole may add up to a hair more than it */

static double held_bytes(const archsim_node *node)
{
    return node->held ? node->held->bytes : 0;
}

static double added_bytes(const archsim_node *node, double workspace_bytes)
{
    double more_bytes = node->workspace_bytes - workspace_bytes;
    return held_bytes(node) + (more_bytes > 0 ? more_bytes : 0);
}

bool archsim_node_fits(const archsim_node *node, const archsim_room *room, double workspace_bytes)
{
    for (archsim_type type = 0; node->held && type < ARCHSIM_TYPE_COUNT; type++) {
        if (node->held->typed_bytes[type] * ROUNDING > fmax(room->typed_bytes[type], 0))
            return false;
    }
    double bytes = added_bytes(node, workspace_bytes);
    return bytes == 0 || bytes * ROUNDING <= room->bytes;
}

void archsim_node_settle(const archsim_node *node, archsim_room *room, double *workspace_bytes)
{
    for (archsim_type type = 0; node->held && type < ARCHSIM_TYPE_COUNT; type++)
        room->typed_bytes[type] -= node->held->typed_bytes[type];
    room->bytes -= added_bytes(node, *workspace_bytes);
    *workspace_bytes = fmax(*workspace_bytes, node->workspace_bytes);
}

static archsim_status declare(archsim_problem *problem, size_t number)
{
    const archsim_run_context *run = problem->run;
    const archsim_data *data = &run->algorithm->data.items[number];
    archsim_env env = archsim_task_env(run, archsim_mapping_seed(run->options), number);
    double bytes;
    archsim_room *room;
    ARCHSIM_TRY(archsim_amount_bytes(&data->amount, &env, &bytes, run->err));
    if (data->owner) {
        archsim_node *node =
            &problem->nodes[problem->node_of_task[data->owner - run->algorithm->graph.tasks.items]];
        if (!node->held && !(node->held = archsim_arena_alloc(&problem->arena, 1, sizeof *room)))
            return archsim_no_memory(run->err);
        room = node->held;
    } else {
        archsim_element memory;
        int32_t site;
        ARCHSIM_TRY(
            archsim_hardware_find(run->hardware, data->on, data->location, &memory, run->err));
        ARCHSIM_TRY(archsim_site_find(problem, memory, &site));
        room = &problem->sites.items[site].room;
        bytes = -bytes;
    }
    room->bytes += bytes;
    room->typed_bytes[data->amount.type] += bytes;
    return ARCHSIM_OK;
}

archsim_status archsim_memory_declare(archsim_problem *problem)
{
    for (size_t i = 0; i < problem->run->algorithm->data.count; i++)
        ARCHSIM_TRY(declare(problem, i));
    for (int32_t i = 0; i < problem->node_count; i++)
        problem->tight |= added_bytes(&problem->nodes[i], 0) > 0;
    return ARCHSIM_OK;
}

/* Those with the fewest places to go come first, and then the largest. */
static int hardest_first(const void *left, const void *right, void *context)
{
    const archsim_problem *problem = context;
    const archsim_node *a = &problem->nodes[*(const int32_t *)left];
    const archsim_node *b = &problem->nodes[*(const int32_t *)right];
    if (a->choices != b->choices)
        return a->choices - b->choices;
    double a_bytes = added_bytes(a, 0), b_bytes = added_bytes(b, 0);
    return a_bytes != b_bytes ? (a_bytes < b_bytes) - (a_bytes > b_bytes) : a->task - b->task;
}

static archsim_status report_no_room(const archsim_problem *problem, const archsim_node *node,
                                     const archsim_site *roomiest)
{
    const archsim_run_context *run = problem->run;
    const archsim_operation *operation = &run->algorithm->operations.items[node->task];
    double bytes = added_bytes(node, 0);
    return archsim_fail_at(
        run->err, ARCHSIM_ERR_CAPACITY, operation->location,
        "the data of '%s' fits no memory where it can run: it needs %s, and %s has %s left%s",
        operation->name, archsim_quantity_format(bytes, ARCHSIM_SIZE).text,
        archsim_hardware_element_path(run->hardware, roomiest->element).text,
        archsim_quantity_format(fmax(roomiest->room.bytes, 0), ARCHSIM_SIZE).text,
        bytes <= roomiest->room.bytes ? ", but not for that type" : "");
}

/* A node whose data is settled may still take any processor of that site. */
static archsim_status keep_to_site(archsim_problem *problem, archsim_node *node, int32_t site)
{
    archsim_processor_list list = {0};
    for (int pass = 0; pass < 2; pass++) {
        if (pass && !(list.items = archsim_arena_alloc(&problem->arena, (size_t)list.count,
                                                       sizeof *list.items)))
            return archsim_no_memory(problem->run->err);
        list.count = 0;
        for (int32_t i = 0; i < archsim_choice_count(problem, node); i++) {
            if (problem->processors.items[archsim_choice_at(node, i)].site != site)
                continue;
            if (list.items)
                list.items[list.count] = archsim_choice_at(node, i);
            list.count++;
        }
    }
    node->allowed = list;
    node->held = NULL;
    return ARCHSIM_OK;
}

/* Take the processor where the node adds least, and of those the one with the least room left. */
static archsim_status pack(archsim_problem *problem, int32_t number)
{
    archsim_node *node = &problem->nodes[number];
    archsim_site *sites = problem->sites.items;
    int32_t roomiest = -1;
    archsim_processor *best = NULL;
    for (int32_t i = 0; i < archsim_choice_count(problem, node); i++) {
        archsim_processor *other = &problem->processors.items[archsim_choice_at(node, i)];
        const archsim_room *room = &sites[other->site].room;
        if (!isfinite(archsim_node_time(problem, number, archsim_choice_at(node, i))))
            continue;
        if (roomiest < 0 || room->bytes > sites[roomiest].room.bytes)
            roomiest = other->site;
        if (!archsim_node_fits(node, room, other->workspace_bytes))
            continue;
        double saved = best ? added_bytes(node, best->workspace_bytes) -
                                  added_bytes(node, other->workspace_bytes)
                            : 1;
        if (saved > 0 || (saved == 0 && best && room->bytes < sites[best->site].room.bytes))
            best = other;
        if (added_bytes(node, other->workspace_bytes) == 0)
            break;
    }
    if (!best)
        return report_no_room(problem, node, &sites[roomiest]);
    archsim_node_settle(node, &sites[best->site].room, &best->workspace_bytes);
    return node->held ? keep_to_site(problem, node, best->site) : ARCHSIM_OK;
}

archsim_status archsim_memory_pack(archsim_problem *problem)
{
    int32_t *order =
        archsim_arena_alloc(&problem->arena, (size_t)problem->node_count, sizeof *order);
    if (!order)
        return archsim_no_memory(problem->run->err);
    size_t count = 0;
    for (int32_t i = 0; i < problem->node_count; i++) {
        archsim_node *node = &problem->nodes[i];
        if (added_bytes(node, 0) == 0)
            continue;
        order[count++] = i;
        for (int32_t k = 0; k < archsim_choice_count(problem, node); k++)
            node->choices += isfinite(archsim_node_time(problem, i, archsim_choice_at(node, k)));
    }
    qsort_r(order, count, sizeof *order, hardest_first, problem);
    for (size_t i = 0; i < count; i++)
        ARCHSIM_TRY(pack(problem, order[i]));
    return ARCHSIM_OK;
}
