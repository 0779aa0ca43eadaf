/* Every node on one switch. */
#include "arch/topologies/topologies.h"

static void plan(archsim_network *network)
{
    network->per_switch = network->endpoints > 0 ? network->endpoints : 1;
    archsim_flat_plan(network, 1, 1);
}

static void route(const archsim_network *network, int64_t from, int64_t to, int64_t spread,
                  archsim_walk *walk)
{
    archsim_flat_enter(network, from, spread, walk);
    archsim_flat_leave(network, to, spread, walk);
}

static void ends(const archsim_network *network, int level, int64_t link, int64_t vertices[2])
{
    archsim_flat_ends(network, level, link, 0, 0, vertices);
}

const archsim_topology_kind archsim_star = {
    .name = "star", .plan = plan, .route = route, .ends = ends};
