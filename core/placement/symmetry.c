#include "core/placement/symmetry.h"

#include <stdlib.h>

static bool holds_ranks_as_first(const archsim_symmetry *s, int32_t node,
                                 const archsim_slots *first)
{
    const archsim_placement *placement = s->placement;
    const char *kind =
        archsim_hardware_element(s->hardware, archsim_first_slot(placement, 0))->kind;
    archsim_slots own;
    if (archsim_hardware_node(s->hardware, kind, node, &own, NULL) != ARCHSIM_OK ||
        own.offsets != first->offsets)
        return false;
    for (int32_t i = 0; i < s->per_node; i++) {
        const archsim_position *model = &placement->lanes.items[i],
                               *lane = model + (int64_t)node * s->per_node;
        if (lane->slot_count != model->slot_count)
            return false;
        for (int32_t k = 0; k < lane->slot_count; k++) {
            if (placement->slots.items[lane->first_slot + k] - own.first !=
                placement->slots.items[model->first_slot + k] - first->first)
                return false;
        }
    }
    return true;
}

static bool finds_memories_in_node(archsim_symmetry *s, archsim_element node)
{
    for (int32_t rank = 0; rank < s->per_node; rank++) {
        archsim_element slot = archsim_first_slot(s->placement, (size_t)rank);
        archsim_home home;
        if (archsim_hardware_home(s->hardware, slot, &home, NULL, NULL) != ARCHSIM_OK ||
            archsim_hardware_node_of(s->hardware, slot) != node ||
            archsim_hardware_node_of(s->hardware, home.memory) != node ||
            !archsim_array_push(&s->memory_offsets, home.memory - slot))
            return false;
    }
    return true;
}

bool archsim_symmetry_open(archsim_symmetry *s, archsim_hardware *hardware,
                           const archsim_placement *placement)
{
    int32_t ranks = (int32_t)placement->process_count, nodes = (int32_t)placement->nodes;
    if (nodes < 2 || ranks % nodes != 0)
        return false;
    *s = (archsim_symmetry){hardware, placement, ranks, .per_node = ranks / nodes};
    archsim_slots first;
    const char *kind = archsim_hardware_element(hardware, archsim_first_slot(placement, 0))->kind;
    bool alike = archsim_hardware_node(hardware, kind, 0, &first, NULL) == ARCHSIM_OK &&
                 finds_memories_in_node(s, first.first);
    for (int32_t node = nodes - 1; alike && node > 0; node--)
        alike = holds_ranks_as_first(s, node, &first);
    return alike;
}

void archsim_symmetry_try(archsim_symmetry *symmetry, int32_t nodes)
{
    symmetry->block = nodes * symmetry->per_node;
    symmetry->copies = symmetry->ranks / symmetry->block;
    symmetry->orbits.count = 0;
    archsim_map_clear(&symmetry->positions);
    archsim_map_clear(&symmetry->routed);
}

void archsim_symmetry_clear(archsim_symmetry *symmetry)
{
    archsim_map_clear(&symmetry->positions);
    archsim_map_clear(&symmetry->routed);
    free(symmetry->memory_offsets.items);
    free(symmetry->orbits.items);
    free(symmetry->first.items);
    free(symmetry->shifted.items);
    free(symmetry->channels.items);
    *symmetry = (archsim_symmetry){0};
}

static archsim_element memory_of(const archsim_symmetry *s, int32_t rank)
{
    return archsim_first_slot(s->placement, (size_t)rank) +
           s->memory_offsets.items[rank % s->per_node];
}

archsim_status archsim_symmetry_route(const archsim_symmetry *s, int32_t from, int32_t to,
                                      archsim_hops *hops, archsim_error *err)
{
    const archsim_element memories[] = {memory_of(s, from), memory_of(s, to)};
    const archsim_element slots[] = {archsim_first_slot(s->placement, (size_t)from),
                                     archsim_first_slot(s->placement, (size_t)to)};
    hops->count = 0;
    return archsim_hardware_route_ranks(s->hardware, memories, slots, hops, err);
}

const archsim_orbit *archsim_orbit_of(const archsim_symmetry *symmetry, int64_t channel)
{
    int64_t position = archsim_map_find(&symmetry->positions, (uint64_t)channel);
    return position < 0 ? NULL : &symmetry->orbits.items[position >> 32];
}

/* The copies of one hop must go round an orbit, a known one or else one of their own. */
static bool follows_orbit(archsim_symmetry *s, const int64_t *channels, size_t stride)
{
    int64_t first = archsim_map_find(&s->positions, (uint64_t)*channels);
    if (first < 0) {
        first = (int64_t)s->orbits.count << 32;
        archsim_orbit orbit = {*channels, 0};
        for (; orbit.size < s->copies &&
               archsim_map_find(&s->positions, (uint64_t)channels[(size_t)orbit.size * stride]) < 0;
             orbit.size++) {
            if (!archsim_map_put(&s->positions, (uint64_t)channels[(size_t)orbit.size * stride],
                                 first + orbit.size))
                return false;
        }
        if (orbit.size == 0 || s->copies % orbit.size != 0 ||
            !archsim_array_push(&s->orbits, orbit))
            return false;
    }
    int64_t size = s->orbits.items[first >> 32].size, number = first & INT32_MAX;
    for (int32_t copy = 1; copy < s->copies; copy++) {
        if (archsim_map_find(&s->positions, (uint64_t)channels[(size_t)copy * stride]) !=
            first - number + (number + copy) % size)
            return false;
    }
    return true;
}

static uint64_t port_of(const archsim_symmetry *s, int32_t rank)
{
    return archsim_hash((uint64_t)memory_of(s, rank),
                        (uint64_t)archsim_hardware_card(
                            s->hardware, archsim_first_slot(s->placement, (size_t)rank)));
}

static bool list_copies(archsim_symmetry *s, int32_t from, int32_t to)
{
    s->channels.count = 0;
    for (int32_t shift = 0; shift < s->ranks; shift += s->block) {
        archsim_hops *hops = shift ? &s->shifted : &s->first;
        if (archsim_symmetry_route(s, from + shift, (to + shift) % s->ranks, hops, NULL) !=
                ARCHSIM_OK ||
            hops->count != s->first.count)
            return false;
        for (size_t i = 0; i < hops->count; i++) {
            if (hops->items[i].link != s->first.items[i].link ||
                !archsim_array_push(&s->channels, hops->items[i].channel))
                return false;
        }
    }
    return true;
}

bool archsim_symmetry_add(archsim_symmetry *s, int32_t from, int32_t to)
{
    if (from / s->per_node == to / s->per_node)
        return true;
    uint64_t ports = archsim_hash(port_of(s, from), port_of(s, to));
    if (archsim_map_find(&s->routed, ports) >= 0)
        return true;
    bool holds = archsim_map_put(&s->routed, ports, 0) && list_copies(s, from, to);
    for (size_t i = 0; holds && i < s->first.count; i++)
        holds = follows_orbit(s, &s->channels.items[i], s->first.count);
    return holds;
}
