/* The channels that a run has used, by id. */
#include "core/flow/fabric.h"

/* Neighbouring links stay neighbours here, which the processor's caches like. */
static archsim_channel **bucket_of(const archsim_fabric *fabric, int64_t id)
{
    uint64_t block = ((uint64_t)id >> 6) * 0x9e3779b97f4a7c15U >> 32;
    return &fabric->buckets.items[(block + (uint64_t)id) & (fabric->buckets.capacity - 1)];
}

static void file_channel(archsim_fabric *fabric, archsim_channel *channel)
{
    channel->next_in_bucket = *bucket_of(fabric, channel->id);
    *bucket_of(fabric, channel->id) = channel;
}

static bool make_room_for_channel(archsim_fabric *fabric)
{
    if (4 * fabric->channels.count < fabric->buckets.capacity)
        return true;
    size_t capacity = fabric->buckets.capacity ? 4 * fabric->buckets.capacity : 64;
    if (!archsim_array_reserve(&fabric->buckets, capacity))
        return false;
    memset(fabric->buckets.items, 0, capacity * sizeof *fabric->buckets.items);
    for (size_t i = 0; i < fabric->channels.count; i++)
        file_channel(fabric, fabric->channels.items[i]);
    return true;
}

static archsim_channel *new_channel(archsim_fabric *fabric, int64_t id,
                                    const archsim_link_spec *link)
{
    archsim_channel *channel = archsim_arena_alloc(&fabric->arena, 1,
                                                   sizeof *channel + archsim_link_is_shared(link) *
                                                                         sizeof *channel->resource);
    if (!channel || !make_room_for_channel(fabric) ||
        !archsim_array_push(&fabric->channels, channel)) {
        fabric->sharing.out_of_memory = true;
        return NULL;
    }
    bool doubled = link && fabric->doubled && strcmp(link->declaration, fabric->doubled) == 0;
    if (archsim_link_is_shared(link))
        channel->resource->capacity = 1;
    channel->id = id;
    channel->link = link;
    const archsim_orbit *orbit = fabric->symmetry ? archsim_orbit_of(fabric->symmetry, id) : NULL;
    channel->copies =
        orbit && archsim_link_is_shared(link) ? fabric->symmetry->copies / orbit->size : 1;
    channel->slowdown = (doubled ? 0.5 : 1) * channel->copies;
    file_channel(fabric, channel);
    return channel;
}

archsim_channel *archsim_fabric_channel(archsim_fabric *fabric, int64_t id,
                                        const archsim_link_spec *link)
{
    const archsim_orbit *orbit = fabric->symmetry ? archsim_orbit_of(fabric->symmetry, id) : NULL;
    id = orbit ? orbit->channel : id;
    archsim_channel *channel = fabric->buckets.items ? *bucket_of(fabric, id) : NULL;
    while (channel && channel->id != id)
        channel = channel->next_in_bucket;
    return channel ? channel : new_channel(fabric, id, link);
}

bool archsim_fabric_route(archsim_fabric *fabric, const archsim_hops *hops, archsim_route *route)
{
    if (!archsim_array_reserve(&route->channels, hops->count))
        return false;
    archsim_channel **end = route->channels.items;
    double latency_s = 0;
    for (const archsim_hop *hop = hops->items; hop && hop < hops->items + hops->count; hop++) {
        const archsim_link_spec *link = hop->link;
        latency_s += link->latency_s;
        if (link->bandwidth_bytes_s < INFINITY || link->cost_s > 0 || link->speeds)
            *end++ = archsim_fabric_channel(fabric, hop->channel, link);
    }
    route->latency_s = latency_s;
    route->buffer_bytes = 0;
    route->channels.count = (size_t)(end - route->channels.items);
    return !fabric->sharing.out_of_memory;
}
