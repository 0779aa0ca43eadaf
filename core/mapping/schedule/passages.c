/* The times of transfers that have their routes to themselves. */
#include "core/mapping/schedule/problem.h"

enum {
    MOST_KNOWN = 1 << 22
};

struct archsim_known_passage {
    int32_t from_plus_one, to, passage;
};

archsim_status archsim_site_find(archsim_problem *problem, archsim_element element, int32_t *site)
{
    *site = (int32_t)archsim_map_find(&problem->site_numbers, (uint64_t)element);
    if (*site >= 0)
        return ARCHSIM_OK;
    const archsim_element_spec *spec = archsim_hardware_element(problem->run->hardware, element);
    archsim_site added = {element, {.bytes = spec->capacity_bytes}};
    for (archsim_type type = 0; type < ARCHSIM_TYPE_COUNT; type++)
        added.room.typed_bytes[type] = spec->holds[type] * archsim_type_bytes(type);
    *site = (int32_t)problem->sites.count;
    return archsim_array_push(&problem->sites, added) &&
                   archsim_map_put(&problem->site_numbers, (uint64_t)element, *site)
               ? ARCHSIM_OK
               : archsim_no_memory(problem->run->err);
}

static bool never_slower(const archsim_link_spec *link, const archsim_link_spec *other)
{
    return link == other || (!link->speeds && !other->speeds && link->cost_s <= other->cost_s &&
                             link->bandwidth_bytes_s >= other->bandwidth_bytes_s);
}

static void add_link(archsim_passage *passage, const archsim_link_spec *link)
{
    passage->latency_s += link->latency_s;
    if (!link->unshared)
        passage->shared_s_per_byte = fmax(passage->shared_s_per_byte, 1 / link->bandwidth_bytes_s);
    for (size_t i = 0; i < passage->link_count; i++) {
        if (never_slower(link, passage->links[i]))
            return;
        if (never_slower(passage->links[i], link)) {
            passage->links[i] = link;
            return;
        }
    }
    passage->links[passage->link_count++] = link;
}

archsim_status archsim_passage_add(archsim_problem *problem, int32_t *passage)
{
    const archsim_hops *hops = &problem->hops;
    uint64_t key = 0;
    for (size_t i = 0; i < hops->count; i++)
        key = archsim_hash(key, (uintptr_t)hops->items[i].link);
    *passage = (int32_t)archsim_map_find(&problem->passage_numbers, key);
    if (*passage >= 0)
        return ARCHSIM_OK;
    archsim_passage added = {
        .links = archsim_arena_alloc(&problem->arena, hops->count, sizeof *added.links)};
    for (size_t i = 0; added.links && i < hops->count; i++)
        add_link(&added, hops->items[i].link);
    *passage = (int32_t)problem->passages.count;
    return added.links && archsim_array_push(&problem->passages, added) &&
                   archsim_map_put(&problem->passage_numbers, key, *passage)
               ? ARCHSIM_OK
               : archsim_no_memory(problem->run->err);
}

archsim_status archsim_passages_open(archsim_problem *problem)
{
    size_t size = 1;
    while (problem->has_cargo && size < MOST_KNOWN &&
           size < problem->sites.count * problem->sites.count)
        size *= 2;
    problem->known_mask = size - 1;
    problem->no_passage = (int32_t)problem->passages.count;
    problem->known = archsim_arena_alloc(&problem->arena, size, sizeof *problem->known);
    return problem->known &&
                   archsim_array_push(&problem->passages, (archsim_passage){.latency_s = INFINITY})
               ? ARCHSIM_OK
               : archsim_no_memory(problem->run->err);
}

double archsim_passage_time(const archsim_passage *passage, const archsim_cargo *cargo)
{
    double longest_s = 0;
    for (size_t i = 0; i < passage->link_count; i++) {
        const archsim_link_spec *link = passage->links[i];
        double bandwidth = link->speeds ? archsim_link_bandwidth(link, cargo->type, cargo->bytes)
                                        : link->bandwidth_bytes_s;
        double seconds = link->cost_s + cargo->bytes / bandwidth;
        longest_s = seconds > longest_s ? seconds : longest_s;
    }
    return passage->latency_s + longest_s;
}

static int32_t find_passage(archsim_problem *problem, int32_t from, int32_t to)
{
    const archsim_site *sites = problem->sites.items;
    int32_t passage = 0;
    problem->hops.count = 0;
    archsim_status status =
        from == to ? ARCHSIM_OK
                   : archsim_hardware_route(problem->run->hardware, sites[from].element,
                                            sites[to].element, &problem->hops, NULL);
    if (status == ARCHSIM_OK)
        status = archsim_passage_add(problem, &passage);
    problem->out_of_memory |= status == ARCHSIM_ERR_MEMORY;
    return status == ARCHSIM_OK ? passage : problem->no_passage;
}

int32_t archsim_passage_between(archsim_problem *problem, int32_t from, int32_t site)
{
    int32_t start = from < 0 ? ~from : problem->processors.items[from].site;
    if (from >= 0 && start == site)
        return problem->processors.items[from].copy;
    struct archsim_known_passage *known =
        &problem
             ->known[((size_t)start * problem->sites.count + (size_t)site) & problem->known_mask];
    if (known->from_plus_one != start + 1 || known->to != site)
        *known =
            (struct archsim_known_passage){start + 1, site, find_passage(problem, start, site)};
    return known->passage;
}
