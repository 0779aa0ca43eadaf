/* As many switches as the nodes need. Link i of level d joins i to i with bit d - 1 set. */
#include "arch/topologies/topologies.h"

static void plan(archsim_network *network)
{
    int64_t switches =
        network->endpoints > 0 ? (network->endpoints - 1) / network->per_switch + 1 : 1;
    int dimensions = 0;
    while (switches > INT64_C(1) << dimensions)
        network->links[++dimensions] = switches;
    archsim_flat_plan(network, switches, dimensions + 1);
}

/*
 * Correct the lowest bit whose link exists. In an incomplete cube one always does, since clearing a
 * bit never leaves the cube and setting the remaining ones never passes the destination.
 */
static void route(const archsim_network *network, int64_t from, int64_t to, int64_t spread,
                  archsim_walk *walk)
{
    uint32_t at = (uint32_t)archsim_flat_enter(network, from, spread, walk);
    uint32_t target = (uint32_t)archsim_flat_switch(network, to);
    while (at != target) {
        uint32_t wrong = at ^ target;
        while ((at ^ (wrong & -wrong)) >= network->switches[0])
            wrong &= wrong - 1;
        uint32_t bit = wrong & -wrong;
        archsim_walk_cross(walk, __builtin_ctz(bit) + 1, at & ~bit, at & bit, spread,
                           network->endpoints + (at ^ bit));
        at ^= bit;
    }
    archsim_flat_leave(network, to, spread, walk);
}

static void ends(const archsim_network *network, int level, int64_t link, int64_t vertices[2])
{
    archsim_flat_ends(network, level, link, link, link | (INT64_C(1) << level) / 2, vertices);
}

const archsim_topology_kind archsim_hypercube = {
    .name = "hypercube", .direct = true, .plan = plan, .route = route, .ends = ends};
