/* The routes of messages between lanes, and a cache of them. */
#include <stdlib.h>

#include "core/rules/sharing/state.h"

enum {
    ROUTES_OF_A_PORT = 64,
    MOST_CACHED_ROUTES = 1 << 15,
    /* If the ports are more, their routes cannot all be kept, and a small table is quicker. */
    MOST_PORTS = MOST_CACHED_ROUTES / 8
};

/* The lanes that have one memory and one network card are one port, and share their routes. */
typedef struct archsim_route_end {
    archsim_element memory;
    int32_t port;        /* numbered from 1 */
    archsim_route *copy; /* to a lane in its own memory; NULL until it is needed */
} route_end;

typedef struct archsim_cached_route {
    int32_t from, to; /* ports */
    archsim_route route;
} cached_route;

/* A graph's lane may be a memory alone. */
static archsim_element slot_of(const archsim_lane_state *lane)
{
    return lane->core_count > 0 ? lane->cores[0]->element : lane->memory;
}

static archsim_status find_hops(archsim_link_sharing *rules, int32_t from, int32_t to)
{
    archsim_hardware *hardware = rules->run->hardware;
    const archsim_symmetry *symmetry = rules->fabric.symmetry;
    if (symmetry && to >= symmetry->block)
        return archsim_symmetry_route(symmetry, from, to, &rules->hops, rules->run->err);
    archsim_element source, destination;
    ARCHSIM_TRY(archsim_lane_memory(rules->engine, from, &source));
    ARCHSIM_TRY(archsim_lane_memory(rules->engine, to, &destination));
    const archsim_element slots[2] = {slot_of(&rules->lanes[from]), slot_of(&rules->lanes[to])};
    ARCHSIM_TRY(archsim_hardware_route_ranks(hardware, (archsim_element[]){source, destination},
                                             slots, &rules->hops, rules->run->err));
    /* A memory may have a loopback; otherwise a message within it is a copy. */
    if (source != destination || rules->hops.count)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_hardware_route(hardware, source, rules->lanes[from].cores[0]->element,
                                       &rules->hops, rules->run->err));
    for (size_t i = 0; rules->run->options->detail >= ARCHSIM_TOTALS && i < rules->hops.count;
         i++) {
        const archsim_hop *hop = &rules->hops.items[i];
        archsim_channel *channel = archsim_fabric_channel(&rules->fabric, hop->channel, hop->link);
        if (channel)
            channel->is_memory = true;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_hops_follow(archsim_link_sharing *rules, archsim_fabric *fabric,
                                   archsim_route *route)
{
    if (rules->run->options->ideal_network)
        rules->hops.count = 0;
    return archsim_fabric_route(fabric, &rules->hops, route) ? ARCHSIM_OK
                                                             : archsim_no_memory(rules->run->err);
}

archsim_status archsim_lane_route(archsim_link_sharing *rules, archsim_fabric *fabric, int32_t from,
                                  int32_t to, archsim_route *route)
{
    rules->hops.count = 0;
    ARCHSIM_TRY(find_hops(rules, from, to));
    return archsim_hops_follow(rules, fabric, route);
}

/* Neighbouring lanes mostly share a port, and only they are looked for. */
static archsim_status open_cache(archsim_link_sharing *rules)
{
    size_t lanes = archsim_lane_count(rules->run), count = 1;
    route_end *ends = archsim_arena_alloc(&rules->run->arena, lanes, sizeof *ends);
    if (!ends)
        return archsim_no_memory(rules->run->err);
    size_t ports = 0;
    for (int64_t lane = 0, last_card = -1; (size_t)lane < lanes; lane++) {
        route_end *own = &ends[lane];
        /* One without a memory is reported if it ever sends or receives. */
        if (archsim_lane_memory(rules->engine, (int32_t)lane, &own->memory) != ARCHSIM_OK)
            own->memory = -1 - (archsim_element)lane;
        int64_t card = archsim_hardware_card(rules->run->hardware, slot_of(&rules->lanes[lane]));
        ports += card != last_card || lane == 0 || own->memory != own[-1].memory;
        own->port = (int32_t)ports;
        last_card = card;
    }
    size_t most = ports > MOST_PORTS ? MOST_PORTS / 2 : MOST_CACHED_ROUTES;
    while (count < ROUTES_OF_A_PORT * ports && count < most)
        count *= 2;
    rules->route_ends = ends;
    rules->route_count = count;
    rules->routes = archsim_arena_alloc(&rules->run->arena, count, sizeof *rules->routes);
    return rules->routes ? ARCHSIM_OK : archsim_no_memory(rules->run->err);
}

/* Its channels' room is in the arena, and is replaced only by a larger one. */
static archsim_status keep_route(archsim_link_sharing *rules, int32_t from, int32_t to,
                                 archsim_route *kept)
{
    const archsim_route *found = &rules->route;
    ARCHSIM_TRY(archsim_lane_route(rules, &rules->fabric, from, to, &rules->route));
    if (found->channels.count > kept->channels.capacity) {
        kept->channels.capacity = found->channels.count;
        kept->channels.items = archsim_arena_alloc(&rules->run->arena, kept->channels.capacity,
                                                   sizeof *kept->channels.items);
        if (!kept->channels.items)
            return archsim_no_memory(rules->run->err);
    }
    kept->latency_s = found->latency_s;
    kept->channels.count = found->channels.count;
    for (size_t i = 0; i < found->channels.count; i++)
        kept->channels.items[i] = found->channels.items[i];
    return ARCHSIM_OK;
}

static archsim_status copy_route(archsim_link_sharing *rules, int32_t from, int32_t to,
                                 archsim_route **route)
{
    route_end *own = &rules->route_ends[from];
    if ((*route = own->copy))
        return ARCHSIM_OK;
    *route = own->copy = archsim_arena_alloc(&rules->run->arena, 1, sizeof *own->copy);
    return own->copy ? keep_route(rules, from, to, own->copy) : archsim_no_memory(rules->run->err);
}

archsim_status archsim_cached_route(archsim_link_sharing *rules, int32_t from, int32_t to,
                                    archsim_route **route)
{
    if (!rules->routes)
        ARCHSIM_TRY(open_cache(rules));
    const route_end *ends = rules->route_ends;
    const archsim_symmetry *symmetry = rules->fabric.symmetry;
    bool has_lane = !symmetry || to < symmetry->block;
    if (has_lane && ends[from].memory == ends[to].memory)
        return copy_route(rules, from, to, route);
    int32_t source = ends[from].port;
    int32_t target = has_lane
                         ? ends[to].port
                         : ends[to % symmetry->block].port + to / symmetry->block * symmetry->block;
    /* Ports that send the same distance, as neighbours mostly do, find their routes side by side.
     * A few ports' routes all have a place of their own. */
    uint32_t distance = (uint32_t)(target - source), mask = (uint32_t)rules->route_count - 1;
    uint32_t start = mask < ROUTES_OF_A_PORT * ROUTES_OF_A_PORT && has_lane
                         ? (uint32_t)target * ROUTES_OF_A_PORT
                         : distance * 0x9e3779b9U >> 16;
    cached_route *kept = &rules->routes[(start + (uint32_t)source) & mask];
    *route = &kept->route;
    if (kept->from == source && kept->to == target)
        return ARCHSIM_OK;
    kept->from = source;
    kept->to = target;
    return keep_route(rules, from, to, &kept->route);
}
