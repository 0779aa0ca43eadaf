/* Turning the state of an ended run into its result. */
#include <math.h>
#include <stdlib.h>

#include "core/engine/accounting.h"
#include "core/engine/snapshot.h"
#include "core/flow/share.h"

#define IDLE_WORK 0.01 /* of the most work */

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

archsim_arena *archsim_result_arena(archsim_result *result)
{
    return &((owned_result *)result)->arena;
}

void archsim_result_destroy(archsim_result *result)
{
    if (!result)
        return;
    archsim_arena_clear(archsim_result_arena(result));
    free(result->log);
    free(result);
}

static void sum_lanes(archsim_engine *engine)
{
    archsim_result *result = engine->result;
    for (size_t i = 0; i < engine->lane_count; i++)
        result->makespan_s = fmax(result->makespan_s, engine->lanes[i].finish_s);
    size_t counted = result->process_count ? result->simulated_processes : engine->lane_count;
    for (size_t i = 0; i < engine->lane_count; i++) {
        archsim_split *split = &engine->lanes[i].split;
        double work_s = split->compute_s + split->memory_s;
        double rest_s = result->makespan_s - work_s - split->transfer_s - split->io_s;
        split->wait_s = rest_s > ARCHSIM_SAME_INSTANT * result->makespan_s ? rest_s : 0;
        if (i >= counted)
            continue;
        result->distribution.mean_bytes += engine->lanes[i].data_bytes / (double)counted;
        result->distribution.peak_bytes =
            fmax(result->distribution.peak_bytes, engine->lanes[i].data_bytes);
        result->most_work_s = fmax(result->most_work_s, work_s);
        result->mean.compute_s += split->compute_s / (double)counted;
        result->mean.memory_s += split->memory_s / (double)counted;
        result->mean.transfer_s += split->transfer_s / (double)counted;
        result->mean.io_s += split->io_s / (double)counted;
        result->mean.wait_s += split->wait_s / (double)counted;
    }
}

static void split_waiting(const archsim_engine *engine)
{
    archsim_result *result = engine->result;
    archsim_waiting *waiting = &result->waiting;
    size_t counted = result->process_count ? result->process_count : engine->lane_count;
    for (size_t i = 0; i < counted; i++) {
        const archsim_split *split = &engine->lanes[i % engine->lane_count].split;
        double work_s = split->compute_s + split->memory_s;
        if (work_s < IDLE_WORK * result->most_work_s) {
            waiting->idle_processes++;
            waiting->idle_s += split->wait_s / (double)counted;
        } else {
            waiting->imbalance_s +=
                fmin(result->most_work_s - work_s, split->wait_s) / (double)counted;
        }
    }
    double rest_s = result->mean.wait_s - waiting->idle_s - waiting->imbalance_s;
    if (rest_s <= ARCHSIM_SAME_INSTANT * result->makespan_s)
        return;
    /* Sleeps are summed over all processes, and those of the idle ones are counted already. */
    double busy_share = 1 - (double)waiting->idle_processes / (double)counted;
    waiting->overhead_s = fmin(busy_share * result->sleep_s / (double)counted, rest_s);
    rest_s -= waiting->overhead_s;
    waiting->dependency_s = rest_s > ARCHSIM_SAME_INSTANT * result->makespan_s ? rest_s : 0;
}

static void sum_distribution(const archsim_engine *engine)
{
    archsim_result *result = engine->result;
    archsim_distribution *totals = &result->distribution;
    const archsim_split *mean = &result->mean;
    totals->messages = result->transfers;
    if (result->makespan_s == 0)
        return;
    double wasted_s = (totals->lost_s + totals->slowed_s) / fmax((double)result->process_count, 1);
    totals->efficiency = fmax(mean->compute_s + mean->memory_s - wasted_s, 0) / result->makespan_s;
    totals->waiting_share = (mean->transfer_s + mean->io_s + mean->wait_s) / result->makespan_s;
}

static bool list_lanes(const archsim_engine *engine, archsim_arena *arena)
{
    archsim_result *result = engine->result;
    const archsim_placement *placement = &engine->run->placement;
    result->lanes = archsim_arena_alloc(arena, placement->lanes.count, sizeof *result->lanes);
    for (size_t i = 0; result->lanes && i < placement->lanes.count; i++) {
        const archsim_lane_state *lane = &engine->lanes[i % engine->lane_count];
        const char *name = placement->lanes.items[i].name;
        if (name)
            name = archsim_arena_text(arena, name);
        else
            name = archsim_arena_text(
                arena, archsim_hardware_element_path(engine->run->hardware,
                                                     archsim_first_slot(placement, i))
                           .text);
        if (!name)
            return false;
        result->lanes[result->lane_count++] = (archsim_lane){.element = name,
                                                             .finish_s = lane->finish_s,
                                                             .data_bytes = lane->data_bytes,
                                                             .split = lane->split,
                                                             .mean_bytes = lane->data_bytes,
                                                             .peak_bytes = lane->data_bytes};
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

typedef struct {
    archsim_map numbers; /* by the address of a spec's declaration */
    ARCHSIM_ARRAY(const char *) names;
    ARCHSIM_ARRAY(int) listed;
    ARCHSIM_ARRAY(archsim_resource_total) resources;
} inventory;

static void release_inventory(void *state)
{
    inventory *used = state;
    archsim_map_clear(&used->numbers);
    free(used->names.items);
    free(used->listed.items);
    free(used->resources.items);
}

/* It joins last, so the rules have added their links by now. */
static bool list_resources(archsim_engine *engine, void *state, archsim_result *result)
{
    const inventory *used = state;
    archsim_arena *arena = archsim_result_arena(result);
    result->resource_count = used->resources.count;
    result->resources = archsim_arena_copy(arena, used->resources.items, used->resources.count,
                                           sizeof *result->resources);
    result->declaration_count = used->names.count;
    result->declarations =
        archsim_arena_copy(arena, used->names.items, used->names.count, sizeof(const char *));
    return result->resources && result->declarations && list_operations(engine, arena);
}

static const archsim_extension inventory_hooks = {sizeof(inventory), .report = list_resources,
                                                  .release = release_inventory};

/* The declaration's number, or -1 when memory runs out. */
static int64_t declare(archsim_engine *engine, inventory *used, const char *declaration)
{
    int64_t number = archsim_map_find(&used->numbers, (uintptr_t)declaration);
    if (number >= 0)
        return number;
    number = (int64_t)used->names.count;
    const char *name = archsim_arena_text(archsim_result_arena(engine->result), declaration);
    bool stored = name && archsim_array_push(&used->names, name) &&
                  archsim_array_push(&used->listed, 0) &&
                  archsim_map_put(&used->numbers, (uintptr_t)declaration, number);
    return stored ? number : -1;
}

bool archsim_result_add_link(archsim_engine *engine, int64_t channel, archsim_resource_total total,
                             bool shared)
{
    inventory *used = archsim_extension_find(engine, &inventory_hooks);
    int64_t number = declare(engine, used, total.declaration);
    if (number < 0 || !used->listed.items)
        return false;
    if (!shared || used->listed.items[number]++ >= RESOURCES_PER_DECLARATION)
        return true;
    total.declaration = used->names.items[number];
    total.name =
        archsim_arena_text(archsim_result_arena(engine->result),
                           archsim_hardware_channel_path(engine->run->hardware, channel).text);
    return total.name && archsim_array_push(&used->resources, total);
}

static bool declare_cores(archsim_engine *engine)
{
    inventory *used = archsim_extension_join(engine, &inventory_hooks);
    for (size_t i = 0; used && i < engine->core_count; i++) {
        if (declare(engine, used, engine->cores[i].spec->declaration) < 0)
            return false;
    }
    return used;
}

archsim_status archsim_result_fill(archsim_engine *engine)
{
    archsim_result *result = engine->result;
    result->process_count = engine->run->placement.process_count;
    result->nodes = engine->run->placement.nodes;
    result->simulated_operations = (double)engine->serial;
    result->simulated_processes = result->process_count / (size_t)archsim_copies(engine->run);
    result->folded_s = engine->folded_s;
    result->energy = (archsim_energy){NAN, NAN, NAN, NAN, NAN};
    result->data_bytes *= archsim_copies(engine->run);
    archsim_totals_copy(engine);
    sum_lanes(engine);
    split_waiting(engine);
    bool stored = !engine->keeps_totals ||
                  (list_lanes(engine, archsim_result_arena(result)) && declare_cores(engine));
    for (size_t i = 0; stored && i < engine->extensions.count; i++) {
        archsim_extension_state joined = engine->extensions.items[i];
        stored = !joined.hooks->report || joined.hooks->report(engine, joined.state, result);
    }
    sum_distribution(engine);
    if (engine->keeps_log) {
        result->log = engine->log.items;
        result->log_count = engine->log.count;
        engine->log.items = NULL;
    }
    return stored ? ARCHSIM_OK : archsim_no_memory(engine->err);
}
