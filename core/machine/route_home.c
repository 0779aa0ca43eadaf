/* The memory that an arithmetic element works from, and the caches on the way. */
#include <stdlib.h>

#include "core/machine/route.h"

/* For an endpoint with no memory of its own: that of the endpoint which is the fewest hops away. */
static archsim_status nearest_endpoint(archsim_hardware *hardware, archsim_layout *layout,
                                       int64_t element, archsim_element *memory)
{
    archsim_hops hops = {0};
    archsim_trip trip = archsim_trip_probe(hardware, &hops);
    archsim_status status = ARCHSIM_OK;
    size_t fewest = SIZE_MAX;
    for (int64_t i = 0; i < layout->total[ARCHSIM_TALLY_MEMORIES] && status != ARCHSIM_ERR_MEMORY;
         i++) {
        archsim_element candidate = archsim_layout_nth(layout, ARCHSIM_TALLY_MEMORIES, i);
        hops.count = 0;
        status = archsim_route_within(&trip, layout, 0, candidate, element);
        if (status == ARCHSIM_OK && hops.count < fewest) {
            fewest = hops.count;
            *memory = candidate;
        }
    }
    free(hops.items);
    return status == ARCHSIM_ERR_MEMORY ? status : ARCHSIM_OK;
}

archsim_status archsim_layout_home(archsim_hardware *hardware, archsim_layout *layout,
                                   int64_t element, archsim_element *memory)
{
    *memory = -1;
    if (layout->total[ARCHSIM_TALLY_MEMORIES] == 0)
        return ARCHSIM_OK;
    if (!layout->part) {
        *memory = 0;
        return ARCHSIM_OK;
    }
    archsim_spot spot = archsim_layout_spot(layout, element);
    ARCHSIM_TRY(archsim_layout_home(hardware, spot.group->inner, spot.rest, memory));
    if (*memory >= 0) {
        *memory += (archsim_element)(element - spot.rest);
        return ARCHSIM_OK;
    }
    if (layout->interconnect)
        return nearest_endpoint(hardware, layout, element, memory);
    if (!spot.group->is_spoke)
        return archsim_search_memory(hardware, layout, (archsim_element)element, memory);
    if (!archsim_layout_forwards(layout, spot.group->hub))
        return ARCHSIM_OK;
    return archsim_layout_home(hardware, layout, spot.group->hub, memory);
}

static archsim_status list_caches(const archsim_hardware *hardware, const archsim_hop *hops,
                                  size_t count, archsim_home *home, archsim_error *err)
{
    archsim_element at = home->memory;
    for (size_t i = 0; i + 1 < count; i++) {
        archsim_channel_owner channel = archsim_layout_channel(hardware->root, hops[i].channel);
        archsim_element next = channel.ends[channel.ends[0] == at];
        if (channel.ends[0] != at && channel.ends[1] != at)
            next = channel.ends[!channel.backward]; /* after links that have no ends */
        if (next < 0 || next == at)
            continue;
        at = next;
        const archsim_element_spec *spec = archsim_layout_spec(hardware->root, at);
        if (spec->role != ARCHSIM_CACHE)
            continue;
        if (home->cache_count == ARCHSIM_MAX_CACHE_LEVELS)
            return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, spec->location,
                                   "more than %d caches lie between a core and its memory",
                                   ARCHSIM_MAX_CACHE_LEVELS);
        home->caches[home->cache_count].element = at;
        home->caches[home->cache_count++].hops_before = i + 1;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_hardware_home(archsim_hardware *hardware, archsim_element arithmetic,
                                     archsim_home *home, archsim_hops *hops, archsim_error *err)
{
    home->cache_count = 0;
    if (archsim_layout_home(hardware, hardware->root, arithmetic, &home->memory) != ARCHSIM_OK)
        return archsim_no_memory(err);
    if (home->memory < 0)
        return archsim_bad_input(err, archsim_layout_spec(hardware->root, arithmetic)->location,
                                 "no memory reaches '%s'; link it to a <memory>",
                                 archsim_layout_path(hardware->root, arithmetic).text);
    archsim_hops own = {0};
    hops = hops ? hops : &own;
    size_t before = hops->count;
    archsim_status status = archsim_hardware_route(hardware, home->memory, arithmetic, hops, err);
    if (status == ARCHSIM_OK && hops->count > before)
        status = list_caches(hardware, hops->items + before, hops->count - before, home, err);
    free(own.items);
    return status;
}
