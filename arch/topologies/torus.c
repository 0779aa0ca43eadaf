/* A grid of switches that wraps round. Link i of level d goes from switch i one up in dimension d.
 */
#include "arch/topologies/topologies.h"

static void plan(archsim_network *network)
{
    size_t dimensions = network->topology->dimensions;
    int64_t switches = 1;
    for (size_t i = 0; i < dimensions; i++)
        switches = archsim_count_product(switches, network->shape[i]);
    archsim_flat_plan(network, switches, (int)dimensions + 1);
    for (size_t i = 0; i < dimensions; i++)
        network->links[i + 1] = network->shape[i] > 1 ? switches : 0;
}

/* The shorter way round. Half way it is up, except from the middle, as in SimGrid. */
static bool goes_up(int64_t from, int64_t to, int64_t size)
{
    int64_t up = to > from ? to - from : to - from + size;
    return 2 * up < size || (2 * up == size && from != size / 2);
}

static void route(const archsim_network *network, int64_t from, int64_t to, int64_t spread,
                  archsim_walk *walk)
{
    int64_t at = archsim_flat_enter(network, from, spread, walk);
    uint32_t source = (uint32_t)at;
    uint32_t target = (uint32_t)archsim_flat_switch(network, to);
    int64_t stride = 1;
    for (int level = 1; source != target; level++) {
        uint32_t size = (uint32_t)network->shape[level - 1];
        int64_t x = source % size;
        int64_t goal = target % size;
        bool up = goes_up(x, goal, size);
        while (x != goal) {
            int64_t next = up ? (x + 1 == size ? 0 : x + 1) : (x == 0 ? size : x) - 1;
            int64_t neighbour = at + (next - x) * stride;
            archsim_walk_cross(walk, level, up ? at : neighbour, !up, spread,
                               network->endpoints + neighbour);
            at = neighbour;
            x = next;
        }
        stride *= size;
        source /= size;
        target /= size;
    }
    archsim_flat_leave(network, to, spread, walk);
}

static void ends(const archsim_network *network, int level, int64_t link, int64_t vertices[2])
{
    int64_t stride = 1;
    for (int i = 1; i < level; i++)
        stride *= network->shape[i - 1];
    int64_t size = level > 0 ? network->shape[level - 1] : 1;
    int64_t x = link / stride % size;
    archsim_flat_ends(network, level, link, link, link + ((x + 1) % size - x) * stride, vertices);
}

const archsim_topology_kind archsim_torus = {.name = "torus",
                                             .shape = "the switches along each dimension",
                                             .direct = true,
                                             .plan = plan,
                                             .route = route,
                                             .ends = ends};
