/* The links and caches between each core and its memory. */
#include <stdlib.h>

#include "core/rules/sharing/state.h"

typedef struct {
    archsim_map numbers;
    ARCHSIM_ARRAY(archsim_cache *) list;
} cache_index;

static archsim_cache *cache_for(archsim_run_context *run, cache_index *caches,
                                archsim_element element)
{
    int64_t number = archsim_map_find(&caches->numbers, (uint64_t)element);
    if (number >= 0 && caches->list.items)
        return caches->list.items[number];
    archsim_cache *cache = archsim_arena_alloc(&run->arena, 1, sizeof *cache);
    if (!cache ||
        !archsim_map_put(&caches->numbers, (uint64_t)element, (int64_t)caches->list.count) ||
        !archsim_array_push(&caches->list, cache))
        return NULL;
    cache->capacity_bytes = archsim_hardware_element(run->hardware, element)->capacity_bytes;
    return cache;
}

static archsim_status route_core(archsim_link_sharing *rules, size_t number, cache_index *caches)
{
    archsim_core_channels *core = &rules->channels[number];
    archsim_run_context *run = rules->run;
    archsim_home home;
    rules->hops.count = 0;
    ARCHSIM_TRY(archsim_hardware_home(run->hardware, rules->cores[number].element, &home,
                                      &rules->hops, rules->run->err));
    core->hop_count = (uint32_t)rules->hops.count;
    core->hops = archsim_arena_alloc(&run->arena, core->hop_count, sizeof *core->hops);
    if (!core->hops)
        return archsim_no_memory(rules->run->err);
    for (size_t i = 0; i < core->hop_count; i++) {
        const archsim_hop *hop = &rules->hops.items[i];
        core->hops[i].channel = archsim_fabric_channel(&rules->fabric, hop->channel, hop->link);
        if (!core->hops[i].channel)
            return archsim_no_memory(rules->run->err);
        core->hops[i].channel->is_memory = true;
    }
    for (size_t i = 0; i < home.cache_count; i++) {
        archsim_cache *cache = cache_for(run, caches, home.caches[i].element);
        if (!cache)
            return archsim_no_memory(rules->run->err);
        core->hops[home.caches[i].hops_before - 1].cache = cache;
    }
    return ARCHSIM_OK;
}

static void join_caches(const archsim_link_sharing *rules, const archsim_lane_state *lane)
{
    for (int32_t i = 0; i < lane->core_count; i++) {
        const archsim_core_channels *core = &rules->channels[lane->cores[i] - rules->cores];
        for (size_t hop = 0; hop < core->hop_count; hop++) {
            archsim_cache *cache = core->hops[hop].cache;
            if (cache) {
                cache->users++;
                cache->data_bytes += lane->data_bytes / lane->core_count;
            }
        }
    }
}

archsim_status archsim_cores_route(archsim_link_sharing *rules)
{
    cache_index caches = {0};
    archsim_status status = ARCHSIM_OK;
    for (size_t i = 0; i < rules->core_count && status == ARCHSIM_OK; i++)
        status = route_core(rules, i, &caches);
    for (size_t i = 0; i < archsim_lane_count(rules->run) && status == ARCHSIM_OK; i++)
        join_caches(rules, &rules->lanes[i]);
    archsim_map_clear(&caches.numbers);
    free(caches.list.items);
    rules->memory_routed = true;
    return status;
}
