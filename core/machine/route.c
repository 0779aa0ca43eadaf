/* Routes through the nested parts: each part finds the route between its own members. */
#include "core/machine/route.h"

#include <stdlib.h>

enum {
    MAX_CACHED_ROUTES = 1 << 17, /* for each part; past this, the cache starts again */
    MAX_CACHED_HOPS = 32         /* a longer route costs as much to copy as to find */
};

typedef struct {
    uint64_t ends;
    int64_t spread; /* -1 if the route is the same for any */
    uint32_t first, count;
} cached_route;

struct archsim_route_cache {
    archsim_map index;
    ARCHSIM_ARRAY(cached_route) routes;
    archsim_hops hops;
};

void archsim_route_cache_destroy(struct archsim_route_cache *cache)
{
    if (!cache)
        return;
    archsim_map_clear(&cache->index);
    free(cache->routes.items);
    free(cache->hops.items);
    free(cache);
}

/*
 * Between nodes this is the destination node's number, so that all its sockets are reached the same
 * way. Otherwise it is the destination's number among the memories, or the elements like it.
 */
static int64_t destination_number(const archsim_trip *trip)
{
    const archsim_layout *layout = trip->scope;
    int64_t element = trip->destination;
    int64_t nodes = 0;
    int64_t memories = 0;
    int64_t copies = 0;
    while (layout->part) {
        archsim_spot spot = archsim_layout_spot(layout, element);
        nodes += archsim_layout_before(layout, ARCHSIM_TALLY_NODES, spot);
        if (spot.group->inner->is_node && !trip->scope->is_node)
            return nodes;
        memories += archsim_layout_before(layout, ARCHSIM_TALLY_MEMORIES, spot);
        copies = copies * spot.group->count + spot.copy;
        layout = spot.group->inner;
        element = spot.rest;
    }
    return layout->spec->role == ARCHSIM_MEMORY ? memories : copies;
}

int64_t archsim_trip_spread(archsim_trip *trip)
{
    trip->tied = true;
    if (trip->spread < 0)
        trip->spread = destination_number(trip);
    return trip->spread;
}

archsim_status archsim_route_listed(archsim_trip *trip, const archsim_layout *layout, int64_t base,
                                    const archsim_edge *edge)
{
    const archsim_listed_route *route = &layout->part->routes.items[edge->source];
    for (size_t i = 0; i < route->via_count; i++) {
        archsim_via via = route->via[edge->reversed ? route->via_count - 1 - i : i];
        const archsim_layout *owner = layout;
        int64_t owner_base = base;
        while (owner->part != via.link->part) {
            size_t member = owner->part->host_member;
            owner = trip->hardware->layouts[owner->part->host->number];
            owner_base -= archsim_layout_first(owner, ARCHSIM_TALLY_CHANNELS)[member];
        }
        const archsim_link_group *bundle = &owner->bundles[via.link->number];
        int64_t cable = bundle->cables > 1 ? archsim_trip_spread(trip) % bundle->cables : 0;
        int64_t channel =
            archsim_link_group_channel(bundle, 0, cable, via.backward != edge->reversed);
        ARCHSIM_TRY(archsim_trip_add(trip, owner_base + channel, &bundle->spec));
    }
    return ARCHSIM_OK;
}

static archsim_status route_in_copy(archsim_trip *trip, const archsim_layout *layout, int64_t base,
                                    archsim_spot copy, int64_t from, int64_t to)
{
    if (from == to)
        return ARCHSIM_OK;
    return archsim_route_within(trip, copy.group->inner,
                                base + archsim_layout_before(layout, ARCHSIM_TALLY_CHANNELS, copy),
                                from, to);
}

archsim_status archsim_route_inside(archsim_trip *trip, const archsim_layout *layout, int64_t base,
                                    int64_t from, int64_t to)
{
    archsim_spot spot = archsim_layout_spot(layout, from);
    return route_in_copy(trip, layout, base, spot, spot.rest, spot.rest + to - from);
}

/* Between an element of an endpoint or a spoke and its port. */
static archsim_status route_to_port(archsim_trip *trip, const archsim_layout *layout, int64_t base,
                                    archsim_spot spot, bool leaving)
{
    const archsim_member_group *group = spot.group;
    if (spot.rest != group->port && !group->port_forwards)
        return ARCHSIM_ERR_INPUT;
    return route_in_copy(trip, layout, base, spot, leaving ? spot.rest : group->port,
                         leaving ? group->port : spot.rest);
}

static archsim_status cross_spoke(archsim_trip *trip, int64_t base, archsim_spot spot, bool to_hub)
{
    const archsim_link_group *bundle = spot.group->access;
    bool backward = to_hub == spot.group->leaves_hub;
    if (backward && bundle->link->duplex == ARCHSIM_ONE_WAY)
        return ARCHSIM_ERR_INPUT;
    int64_t cable = bundle->cables > 1 ? archsim_trip_card(trip, spot, !to_hub, bundle->cables) : 0;
    if (cable < 0)
        cable = archsim_trip_spread(trip) % bundle->cables;
    return archsim_trip_add(
        trip, base + archsim_link_group_channel(bundle, spot.copy, cable, backward), &bundle->spec);
}

/* The part of a route that goes from `from` to a gateway, or from one to `to`. */
static archsim_status route_at_gateway(archsim_trip *trip, const archsim_layout *layout,
                                       int64_t base, int64_t from, int64_t to, int64_t gateway)
{
    if (from != to && !archsim_layout_forwards(layout, gateway))
        return ARCHSIM_ERR_INPUT;
    return archsim_route_inside(trip, layout, base, from, to);
}

static const archsim_edge *listed_edge(const archsim_layout *layout, int64_t from, int64_t to)
{
    if (layout->listed.count == 0)
        return NULL;
    int64_t edge =
        archsim_map_find(&layout->listed, archsim_pair_key(archsim_layout_piece(layout, from),
                                                           archsim_layout_piece(layout, to)));
    return edge < 0 ? NULL : &layout->edges.items[edge];
}

/* As in SimGrid, a route that ends on the half-duplex link that it started on crosses it once. */
static void count_ends_once(archsim_hops *hops, size_t first)
{
    if (hops->count > first + 1)
        hops->count -= hops->items[first].channel == hops->items[hops->count - 1].channel;
}

/* Neither end lies in a spoke. */
static archsim_status route_between_hubs(archsim_trip *trip, archsim_layout *layout, int64_t base,
                                         archsim_element from, archsim_element to)
{
    const archsim_edge *edge =
        layout->part->routing >= ARCHSIM_SHORTEST_ONLY ? NULL : listed_edge(layout, from, to);
    if (edge && edge->from != edge->to) {
        ARCHSIM_TRY(route_at_gateway(trip, layout, base, from, edge->from, edge->from));
        ARCHSIM_TRY(archsim_route_listed(trip, layout, base, edge));
        return route_at_gateway(trip, layout, base, edge->to, to, edge->to);
    }
    if (layout->part->routing == ARCHSIM_LISTED_ONLY)
        return ARCHSIM_ERR_INPUT;
    size_t first = trip->hops->count;
    ARCHSIM_TRY(archsim_route_search(trip, layout, base, from, to));
    if (layout->part->routing == ARCHSIM_UP_AND_DOWN)
        count_ends_once(trip->hops, first);
    return ARCHSIM_OK;
}

static archsim_status route_by_links(archsim_trip *trip, archsim_layout *layout, int64_t base,
                                     archsim_spot from, archsim_spot to)
{
    archsim_element source = archsim_layout_element(layout, from);
    archsim_element target = archsim_layout_element(layout, to);
    if (!from.group->is_spoke && !to.group->is_spoke)
        return route_between_hubs(trip, layout, base, source, target);
    archsim_element start = from.group->is_spoke ? from.group->hub : source;
    archsim_element end = to.group->is_spoke ? to.group->hub : target;
    if ((start != source && start != target && !archsim_layout_forwards(layout, start)) ||
        (end != source && end != target && !archsim_layout_forwards(layout, end)))
        return ARCHSIM_ERR_INPUT;
    if (from.group->is_spoke) {
        ARCHSIM_TRY(route_to_port(trip, layout, base, from, true));
        ARCHSIM_TRY(cross_spoke(trip, base, from, true));
    }
    ARCHSIM_TRY(archsim_route_within(trip, layout, base, start, end));
    if (!to.group->is_spoke)
        return ARCHSIM_OK;
    ARCHSIM_TRY(cross_spoke(trip, base, to, false));
    return route_to_port(trip, layout, base, to, false);
}

static archsim_status route_uncached(archsim_trip *trip, archsim_layout *layout, int64_t base,
                                     int64_t source, int64_t target)
{
    archsim_spot from = archsim_layout_spot(layout, source);
    archsim_spot to = archsim_layout_spot(layout, target);
    if (from.group == to.group && from.copy == to.copy) {
        size_t before = trip->hops->count;
        archsim_status status = route_in_copy(trip, layout, base, from, from.rest, to.rest);
        if (status != ARCHSIM_ERR_INPUT || layout->interconnect || from.group->is_spoke)
            return status;
        trip->hops->count = before; /* this part's own links may yet join them */
    }
    if (!layout->interconnect)
        return route_by_links(trip, layout, base, from, to);
    ARCHSIM_TRY(route_to_port(trip, layout, base, from, true));
    ARCHSIM_TRY(archsim_route_interconnect(trip, layout, base, from, to));
    return route_to_port(trip, layout, base, to, false);
}

static const cached_route *recall(archsim_trip *trip, const struct archsim_route_cache *cache,
                                  uint64_t ends)
{
    int64_t found = cache ? archsim_map_find(&cache->index, ends) : -1;
    if (found < 0)
        return NULL;
    const cached_route *route = &cache->routes.items[found];
    if (route->spread >= 0 && route->spread != archsim_trip_spread(trip)) {
        found = archsim_map_find(&cache->index, archsim_hash(ends, (uint64_t)trip->spread));
        route = found < 0 ? NULL : &cache->routes.items[found];
        if (route && route->spread != trip->spread)
            return NULL;
    }
    return route && route->ends == ends ? route : NULL;
}

static archsim_status remember(const archsim_trip *trip, archsim_layout *layout, int64_t base,
                               uint64_t ends, size_t first_hop)
{
    size_t count = trip->hops->count - first_hop;
    if (count > MAX_CACHED_HOPS)
        return ARCHSIM_OK;
    if (layout->cache && layout->cache->routes.count == MAX_CACHED_ROUTES) {
        archsim_route_cache_destroy(layout->cache);
        layout->cache = NULL;
    }
    if (!layout->cache && !(layout->cache = calloc(1, sizeof *layout->cache)))
        return ARCHSIM_ERR_MEMORY;
    struct archsim_route_cache *cache = layout->cache;
    cached_route route = {ends, trip->tied ? trip->spread : -1, (uint32_t)cache->hops.count,
                          (uint32_t)count};
    uint64_t key = archsim_map_find(&cache->index, ends) < 0
                       ? ends
                       : archsim_hash(ends, (uint64_t)trip->spread);
    if (!archsim_array_reserve(&cache->hops, cache->hops.count + count) ||
        !archsim_array_push(&cache->routes, route))
        return ARCHSIM_ERR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        archsim_hop hop = trip->hops->items[first_hop + i];
        cache->hops.items[cache->hops.count++] = (archsim_hop){hop.channel - base, hop.link};
    }
    return archsim_map_put(&cache->index, key, (int64_t)cache->routes.count - 1)
               ? ARCHSIM_OK
               : ARCHSIM_ERR_MEMORY;
}

/* Arithmetic beats a look-up in a large table, so only what needs a search is kept for large parts.
 */
static bool keeps_routes(const archsim_layout *layout)
{
    return !layout->interconnect &&
           (layout->graph || layout->total[ARCHSIM_TALLY_ELEMENTS] <= 1 << 10);
}

archsim_status archsim_route_within(archsim_trip *trip, archsim_layout *layout, int64_t base,
                                    int64_t from, int64_t to)
{
    if (from == to)
        return ARCHSIM_OK;
    if (!keeps_routes(layout))
        return route_uncached(trip, layout, base, from, to);
    archsim_hops *hops = trip->hops;
    uint64_t ends = archsim_pair_key(from, to);
    const cached_route *route = recall(trip, layout->cache, ends);
    if (route) {
        if (!archsim_array_reserve(hops, hops->count + route->count))
            return ARCHSIM_ERR_MEMORY;
        const archsim_hop *kept = layout->cache->hops.items + route->first;
        for (size_t i = 0; i < route->count; i++)
            hops->items[hops->count++] = (archsim_hop){kept[i].channel + base, kept[i].link};
        return ARCHSIM_OK;
    }
    size_t first_hop = hops->count;
    bool tied = trip->tied, by_card = trip->by_card;
    trip->tied = trip->by_card = false;
    archsim_status status = route_uncached(trip, layout, base, from, to);
    if (status == ARCHSIM_OK && !trip->by_card)
        status = remember(trip, layout, base, ends, first_hop);
    trip->tied |= tied;
    trip->by_card |= by_card;
    return status;
}

static archsim_status loop_at_switch(archsim_trip *trip, const archsim_layout *layout, int64_t base,
                                     archsim_spot spot)
{
    archsim_hops *hops = trip->hops;
    ARCHSIM_TRY(route_to_port(trip, layout, base, spot, true));
    size_t out = hops->count;
    ARCHSIM_TRY(archsim_route_interconnect(trip, layout, base, spot, spot));
    if (!layout->part->topology->loop_counts_once)
        return route_to_port(trip, layout, base, spot, false);
    count_ends_once(hops, out);
    return ARCHSIM_OK;
}

/* Inside a node, a route that is listed from an element to itself is that element's loopback. */
static archsim_status route_to_itself(archsim_trip *trip, const archsim_layout *layout,
                                      int64_t base, int64_t element)
{
    while (layout->part) {
        archsim_spot spot = archsim_layout_spot(layout, element);
        const archsim_edge *edge =
            spot.group->is_spoke ? NULL : listed_edge(layout, element, element);
        if (edge && edge->from == element && edge->to == element)
            return archsim_route_listed(trip, layout, base, edge);
        base += archsim_layout_before(layout, ARCHSIM_TALLY_CHANNELS, spot);
        layout = spot.group->inner;
        element = spot.rest;
    }
    return ARCHSIM_OK;
}

/* Goes down to the outermost node that holds both ends, unless a loopback on the way serves them.
 */
static archsim_status route_from_top(archsim_trip *trip, int64_t from, int64_t to)
{
    archsim_layout *layout = trip->hardware->root;
    int64_t base = 0, a = from;
    for (int64_t b = to; layout->part && !trip->scope->is_node;) {
        archsim_spot spot = archsim_layout_spot(layout, a);
        const archsim_layout *inner = spot.group->inner;
        if ((uint64_t)(spot.rest + b - a) >= (uint64_t)inner->total[ARCHSIM_TALLY_ELEMENTS])
            break;
        const archsim_edge *edge = spot.group->is_spoke ? NULL : listed_edge(layout, a, b);
        if (edge && edge->from == edge->to && inner->part)
            return archsim_route_listed(trip, layout, base, edge);
        if (layout->interconnect && layout->part->topology->loops_at_switch && a == b &&
            inner->part) {
            return loop_at_switch(trip, layout, base, spot);
        }
        base += archsim_layout_before(layout, ARCHSIM_TALLY_CHANNELS, spot);
        layout = spot.group->inner;
        b = spot.rest + b - a;
        a = spot.rest;
        if (layout->is_node) {
            trip->scope = layout;
            trip->destination = (archsim_element)b;
        }
    }
    if (from == to)
        return route_to_itself(trip, layout, base, a);
    return archsim_route_within(trip, trip->hardware->root, 0, from, to);
}

archsim_status archsim_hardware_route(archsim_hardware *hardware, archsim_element from,
                                      archsim_element to, archsim_hops *hops, archsim_error *err)
{
    const archsim_element ends[2] = {from, to};
    return archsim_hardware_route_ranks(hardware, ends, ends, hops, err);
}

archsim_status archsim_hardware_route_ranks(archsim_hardware *hardware,
                                            const archsim_element memories[2],
                                            const archsim_element slots[2], archsim_hops *hops,
                                            archsim_error *err)
{
    archsim_element from = memories[0], to = memories[1];
    archsim_trip trip = {.hardware = hardware,
                         .hops = hops,
                         .scope = hardware->root,
                         .destination = to,
                         .slots = slots,
                         .spread = -1};
    size_t before = hops->count;
    archsim_status status = route_from_top(&trip, from, to);
    if (status == ARCHSIM_OK)
        return ARCHSIM_OK;
    hops->count = before;
    if (status == ARCHSIM_ERR_MEMORY)
        return archsim_no_memory(err);
    return archsim_bad_input(err, hardware->machine->root->location,
                             "no route leads from '%s' to '%s'; add a link or a route, and mind "
                             "that arithmetic elements never forward",
                             archsim_layout_path(hardware->root, from).text,
                             archsim_layout_path(hardware->root, to).text);
}
