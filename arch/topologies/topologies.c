/* The table of topologies, and what those of one tier share. */
#include "arch/topologies/topologies.h"

#include <string.h>

static const archsim_topology_kind *const kinds[] = {
    &archsim_star, &archsim_fat_tree, &archsim_torus, &archsim_hypercube, &archsim_dragonfly,
};

archsim_status archsim_topology_find(const char *name, archsim_location location,
                                     const archsim_topology_kind **kind, archsim_error *err)
{
    archsim_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < ARCHSIM_COUNT(kinds); i++) {
        *kind = kinds[i];
        if (strcmp(kinds[i]->name, name) == 0)
            return ARCHSIM_OK;
        archsim_suggestion_offer(&suggestion, kinds[i]->name);
    }
    archsim_error_set(err, location, "there is no topology '%s'", name);
    archsim_error_suggest(err, &suggestion);
    for (size_t i = 0; i < ARCHSIM_COUNT(kinds) && !suggestion.nearest; i++)
        archsim_error_append(err, "%s%s", i ? ", " : "; there are ", kinds[i]->name);
    return ARCHSIM_ERR_INPUT;
}

void archsim_flat_plan(archsim_network *network, int64_t switches, int level_count)
{
    network->switches[0] = switches;
    network->room = archsim_count_product(switches, network->per_switch);
    network->links[0] = network->endpoints;
    network->level_count = level_count;
}

int64_t archsim_flat_enter(const archsim_network *network, int64_t vertex, int64_t spread,
                           archsim_walk *walk)
{
    int64_t at = archsim_flat_switch(network, vertex);
    if (vertex < network->endpoints)
        archsim_walk_cross(walk, 0, vertex, false, spread, network->endpoints + at);
    return at;
}

void archsim_flat_leave(const archsim_network *network, int64_t vertex, int64_t spread,
                        archsim_walk *walk)
{
    if (vertex < network->endpoints)
        archsim_walk_cross(walk, 0, vertex, true, spread, vertex);
}

void archsim_flat_ends(const archsim_network *network, int level, int64_t link, int64_t from,
                       int64_t to, int64_t ends[2])
{
    ends[0] = level == 0 ? link : network->endpoints + from;
    ends[1] = network->endpoints + (level == 0 ? archsim_flat_switch(network, link) : to);
}
