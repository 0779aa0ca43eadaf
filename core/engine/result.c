/* Turning the state of an ended run into its result. */
#include <stdlib.h>

#include "core/engine/accounting.h"
#include "core/engine/energy.h"
#include "core/mapping/trial.h"
#include "core/runtime/buffers.h"

enum {
    RESOURCES_PER_DECLARATION = 4
};

typedef struct {
    archsim_result result;
    archsim_arena arena;
} owned_result;

archsim_result *archsim_result_create(void)
{
    owned_result *owned = calloc(1, sizeof *owned);
    return owned ? &owned->result : NULL;
}

void archsim_result_destroy(archsim_result *result)
{
    if (!result)
        return;
    archsim_arena_clear(&((owned_result *)result)->arena);
    free(result->log);
    free(result);
}

static void sum_lanes(archsim_engine *engine)
{
    archsim_result *result = engine->result;
    for (size_t i = 0; i < engine->lane_count; i++)
        result->makespan_s = fmax(result->makespan_s, engine->lanes[i].finish_s);
    size_t counted = result->process_count ? result->process_count : engine->lane_count;
    for (size_t i = 0; i < engine->lane_count; i++) {
        archsim_split *split = &engine->lanes[i].split;
        double work_s = split->compute_s + split->memory_s;
        double rest_s = result->makespan_s - work_s - split->transfer_s;
        split->wait_s = rest_s > ARCHSIM_SAME_INSTANT * result->makespan_s ? rest_s : 0;
        if (i >= counted)
            continue;
        result->most_work_s = fmax(result->most_work_s, work_s);
        result->mean.compute_s += split->compute_s / (double)counted;
        result->mean.memory_s += split->memory_s / (double)counted;
        result->mean.transfer_s += split->transfer_s / (double)counted;
        result->mean.wait_s += split->wait_s / (double)counted;
    }
}

/* All arithmetic on a loaded core crosses its channel, which so knows the time without load. */
static double slowed_s(const archsim_lane_state *lane)
{
    const archsim_core *core = lane->core_count ? lane->cores[0] : NULL;
    return core && core->background ? fmax(lane->split.compute_s - core->arithmetic->busy_s, 0) : 0;
}

static void sum_distribution(const archsim_engine *engine)
{
    archsim_result *result = engine->result;
    archsim_distribution *totals = &result->distribution;
    const archsim_split *mean = &result->mean;
    totals->messages = result->transfers;
    for (size_t i = 0; i < engine->lane_count; i++)
        totals->slowed_s += slowed_s(&engine->lanes[i]);
    if (result->makespan_s == 0)
        return;
    double wasted_s = (totals->lost_s + totals->slowed_s) / fmax((double)result->process_count, 1);
    totals->efficiency = fmax(mean->compute_s + mean->memory_s - wasted_s, 0) / result->makespan_s;
    totals->waiting_share = (mean->transfer_s + mean->wait_s) / result->makespan_s;
}

static bool list_lanes(const archsim_engine *engine, archsim_arena *arena)
{
    archsim_result *result = engine->result;
    result->lanes = archsim_arena_alloc(arena, engine->lane_count, sizeof *result->lanes);
    for (size_t i = 0; result->lanes && i < engine->lane_count; i++) {
        const archsim_lane_state *lane = &engine->lanes[i];
        const char *name = engine->run->placement.lanes.items[i].name;
        if (name)
            name = archsim_arena_text(arena, name);
        else
            name = archsim_arena_text(
                arena,
                archsim_hardware_element_path(engine->run->hardware, lane->cores[0]->element).text);
        if (!name)
            return false;
        result->lanes[result->lane_count++] = (archsim_lane){.element = name,
                                                             .finish_s = lane->finish_s,
                                                             .data_bytes = lane->data_bytes,
                                                             .split = lane->split};
    }
    return result->lanes;
}

static bool list_operations(archsim_engine *engine, archsim_arena *arena)
{
    archsim_result *result = engine->result;
    const archsim_algorithm *algorithm = engine->run->algorithm;
    archsim_credit_chain(engine, engine->last_cause, 0, 1);
    result->critical_idle_s = engine->operations[-1].critical_s;
    result->operations = archsim_arena_copy(arena, engine->operations, algorithm->operations.count,
                                            sizeof *result->operations);
    for (size_t i = 0; result->operations && i < algorithm->operations.count; i++) {
        archsim_operation_total *total = &result->operations[result->operation_count++];
        total->kind = algorithm->operations.items[i].kind;
        total->name = archsim_arena_text(arena, algorithm->operations.items[i].name);
        if (!total->name)
            return false;
    }
    return result->operations;
}

static int busiest_first(const void *a, const void *b)
{
    const archsim_channel *first = *(archsim_channel *const *)a;
    const archsim_channel *second = *(archsim_channel *const *)b;
    if (first->busy_s != second->busy_s)
        return first->busy_s < second->busy_s ? 1 : -1;
    return (first->id > second->id) - (first->id < second->id);
}

typedef struct {
    archsim_map numbers; /* by the address of a spec's declaration */
    ARCHSIM_ARRAY(const char *) names;
    ARCHSIM_ARRAY(int) listed;
    ARCHSIM_ARRAY(archsim_resource_total) resources;
} inventory;

/* The declaration's number, or -1 when memory runs out. */
static int64_t declare(inventory *found, const char *declaration, archsim_arena *arena)
{
    int64_t number = archsim_map_find(&found->numbers, (uintptr_t)declaration);
    if (number >= 0)
        return number;
    number = (int64_t)found->names.count;
    const char *name = archsim_arena_text(arena, declaration);
    bool stored = name && archsim_array_push(&found->names, name) &&
                  archsim_array_push(&found->listed, 0) &&
                  archsim_map_put(&found->numbers, (uintptr_t)declaration, number);
    return stored ? number : -1;
}

static bool take_inventory(archsim_engine *engine, inventory *found, archsim_arena *arena)
{
    for (size_t i = 0; i < engine->core_count; i++) {
        if (declare(found, engine->cores[i].spec->declaration, arena) < 0)
            return false;
    }
    archsim_channel **channels = engine->fabric.channels.items;
    if (channels)
        qsort(channels, engine->fabric.channels.count, sizeof *channels, busiest_first);
    for (size_t i = 0; channels && i < engine->fabric.channels.count; i++) {
        const archsim_channel *channel = channels[i];
        if (!channel->link || channel->busy_s == 0)
            continue;
        int64_t number = declare(found, channel->link->declaration, arena);
        if (number < 0 || !found->listed.items)
            return false;
        if (channel->link->unshared || found->listed.items[number]++ >= RESOURCES_PER_DECLARATION)
            continue;
        archsim_resource_total total = {
            archsim_arena_text(
                arena, archsim_hardware_channel_path(engine->run->hardware, channel->id).text),
            found->names.items[number], channel->is_memory, channel->busy_s, channel->bytes};
        if (!total.name || !archsim_array_push(&found->resources, total))
            return false;
    }
    return true;
}

static bool list_resources(archsim_engine *engine, archsim_arena *arena)
{
    archsim_result *result = engine->result;
    inventory found = {0};
    if (take_inventory(engine, &found, arena)) {
        result->resources = archsim_arena_copy(arena, found.resources.items, found.resources.count,
                                               sizeof *result->resources);
        result->resource_count = found.resources.count;
        result->declarations =
            archsim_arena_copy(arena, found.names.items, found.names.count, sizeof(const char *));
        result->declaration_count = found.names.count;
    }
    archsim_map_clear(&found.numbers);
    free(found.names.items);
    free(found.listed.items);
    free(found.resources.items);
    return result->resources && result->declarations;
}

archsim_status archsim_result_fill(archsim_engine *engine)
{
    archsim_result *result = engine->result;
    archsim_arena *arena = &((owned_result *)result)->arena;
    result->process_count = engine->run->placement.process_count;
    result->nodes = engine->run->placement.nodes;
    sum_lanes(engine);
    result->energy = archsim_meters_read(engine);
    sum_distribution(engine);
    if ((engine->keeps_totals && !list_lanes(engine, arena)) ||
        !archsim_buffers_report(engine, arena))
        return archsim_no_memory(engine->err);
    if (engine->keeps_log) {
        result->log = engine->log.items;
        result->log_count = engine->log.count;
        engine->log.items = NULL;
    }
    if (!archsim_mapping_report(engine->run, result, arena))
        return archsim_no_memory(engine->err);
    if (!engine->keeps_totals)
        return ARCHSIM_OK;
    if (!list_operations(engine, arena) || !list_resources(engine, arena))
        return archsim_no_memory(engine->err);
    return ARCHSIM_OK;
}
