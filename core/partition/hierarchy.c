/* Elements are numbered part by part, so the routes between successive memories show the nesting.
 */
#include <stdlib.h>

#include "core/base/map.h"
#include "core/partition/partition.h"

#define TYPICAL_BYTES 4096.0
#define LEAST_HOP_S 1e-9 /* so that links without stated speeds still count */

static int compare_memories(const void *left, const void *right, void *context)
{
    const archsim_element *memories = context;
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return memories[a] != memories[b] ? (memories[a] > memories[b]) - (memories[a] < memories[b])
                                      : (a > b) - (a < b);
}

double archsim_route_length_s(const archsim_hops *hops)
{
    double sum_s = 0;
    for (size_t i = 0; i < hops->count; i++) {
        const archsim_link_spec *link = hops->items[i].link;
        sum_s += LEAST_HOP_S + link->latency_s + link->cost_s +
                 TYPICAL_BYTES / archsim_link_bandwidth(link, ARCHSIM_UNTYPED, TYPICAL_BYTES);
    }
    return sum_s;
}

static archsim_status measure_gaps(archsim_hardware *hardware, archsim_hierarchy *hierarchy,
                                   archsim_error *err)
{
    archsim_hops hops = {0};
    archsim_status status = ARCHSIM_OK;
    for (int32_t i = 1; i < hierarchy->count && status == ARCHSIM_OK; i++) {
        archsim_element from = hierarchy->memories[hierarchy->order[i - 1]];
        archsim_element to = hierarchy->memories[hierarchy->order[i]];
        hops.count = 0;
        if (from != to)
            status = archsim_hardware_route(hardware, from, to, &hops, err);
        hierarchy->gaps_s[i] = archsim_route_length_s(&hops);
    }
    free(hops.items);
    return status;
}

/* Set each of the map's elements, which are of that kind, to the number of its node. */
static archsim_status number_nodes(archsim_hardware *hardware, const char *kind, archsim_map *cores,
                                   archsim_error *err)
{
    int64_t node_count = archsim_hardware_node_count(hardware, kind);
    size_t found = 0;
    for (int64_t node = 0; node < node_count && found < cores->count; node++) {
        archsim_slots slots;
        ARCHSIM_TRY(archsim_hardware_node(hardware, kind, node, &slots, err));
        for (size_t i = 0; i < slots.count; i++) {
            uint64_t core = (uint64_t)slots.first + (uint64_t)slots.offsets[i];
            if (archsim_map_find(cores, core) < 0)
                continue;
            found++;
            if (!archsim_map_put(cores, core, node))
                return archsim_no_memory(err);
        }
    }
    return ARCHSIM_OK;
}

static archsim_status find_nodes(archsim_hardware *hardware, const archsim_placement *placement,
                                 int32_t *nodes, archsim_error *err)
{
    const char *kind = archsim_hardware_element(hardware, archsim_first_slot(placement, 0))->kind;
    archsim_map cores = {0};
    bool listed = true;
    for (size_t i = 0; listed && i < placement->process_count; i++)
        listed = archsim_map_put(&cores, (uint64_t)archsim_first_slot(placement, i), 0);
    archsim_status status =
        listed ? number_nodes(hardware, kind, &cores, err) : archsim_no_memory(err);
    for (size_t i = 0; i < placement->process_count; i++)
        nodes[i] = (int32_t)archsim_map_find(&cores, (uint64_t)archsim_first_slot(placement, i));
    archsim_map_clear(&cores);
    return status;
}

archsim_status archsim_hierarchy_find(archsim_hardware *hardware,
                                      const archsim_placement *placement, archsim_arena *arena,
                                      archsim_hierarchy *hierarchy, archsim_error *err)
{
    size_t count = placement->process_count;
    *hierarchy =
        (archsim_hierarchy){.count = (int32_t)count,
                            .order = archsim_arena_alloc(arena, count, sizeof(int32_t)),
                            .gaps_s = archsim_arena_alloc(arena, count, sizeof(double)),
                            .nodes = archsim_arena_alloc(arena, count, sizeof(int32_t)),
                            .memories = archsim_arena_alloc(arena, count, sizeof(archsim_element))};
    if (!hierarchy->order || !hierarchy->gaps_s || !hierarchy->nodes || !hierarchy->memories)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        archsim_home home;
        ARCHSIM_TRY(
            archsim_hardware_home(hardware, archsim_first_slot(placement, i), &home, NULL, err));
        hierarchy->memories[i] = home.memory;
        hierarchy->order[i] = (int32_t)i;
    }
    qsort_r(hierarchy->order, count, sizeof(int32_t), compare_memories, hierarchy->memories);
    ARCHSIM_TRY(find_nodes(hardware, placement, hierarchy->nodes, err));
    return measure_gaps(hardware, hierarchy, err);
}
