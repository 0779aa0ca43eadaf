/*
 * Groups of chassis of switches, as in a Cray XC. Level 1 joins all switches of a chassis, level 2
 * the like switches of a group's chassis, and level 3 all groups: switch g of each group, modulo
 * their number, holds the link to group g. Static routes are minimal.
 *
 * A link is numbered by the switch at its lower end, and the coordinate of its upper end.
 */
#include "arch/topologies/topologies.h"

enum {
    IN_CHASSIS = 1,
    IN_GROUP,
    GLOBAL
};

/* How many things a level joins each to each. The shape lists the outermost first. */
static int64_t size_of(const archsim_network *network, int level)
{
    return network->shape[GLOBAL - level];
}

static int64_t stride_of(const archsim_network *network, int level)
{
    return (level > IN_CHASSIS ? size_of(network, IN_CHASSIS) : 1) *
           (level > IN_GROUP ? size_of(network, IN_GROUP) : 1);
}

static int64_t coordinate(const archsim_network *network, int level, int64_t at)
{
    return at / stride_of(network, level) % size_of(network, level);
}

static int64_t gateway(const archsim_network *network, int64_t group, int64_t toward)
{
    int64_t switches = stride_of(network, GLOBAL);
    return group * switches + toward % switches;
}

/* The switch that a level's link leads to, from one switch toward a coordinate. */
static int64_t across(const archsim_network *network, int level, int64_t at, int64_t toward)
{
    int64_t own = coordinate(network, level, at);
    return level == GLOBAL ? gateway(network, toward, own)
                           : at + (toward - own) * stride_of(network, level);
}

static void plan(archsim_network *network)
{
    int64_t switches = archsim_count_product(stride_of(network, GLOBAL), size_of(network, GLOBAL));
    archsim_flat_plan(network, switches, GLOBAL + 1);
    for (int level = IN_CHASSIS; level <= GLOBAL; level++) {
        int64_t size = size_of(network, level);
        network->links[level] = size > 1 ? archsim_count_product(switches, size) : 0;
    }
}

static int64_t step(const archsim_network *network, int level, int64_t at, int64_t target,
                    int64_t spread, archsim_walk *walk)
{
    int64_t own = coordinate(network, level, at);
    int64_t goal = coordinate(network, level, target);
    if (own == goal)
        return at;
    int64_t next = across(network, level, at, goal);
    int64_t size = size_of(network, level);
    archsim_walk_cross(walk, level, own < goal ? at * size + goal : next * size + own, own > goal,
                       spread, network->endpoints + next);
    return next;
}

static int64_t within_group(const archsim_network *network, int64_t at, int64_t target,
                            int64_t spread, archsim_walk *walk)
{
    at = step(network, IN_CHASSIS, at, target, spread, walk);
    return step(network, IN_GROUP, at, target, spread, walk);
}

/* The pool of all a switch's or a group's links of a level has the number of a link to itself. */
static void use_pool(const archsim_network *network, int level, int64_t at, bool arriving,
                     bool crosses, archsim_walk *walk)
{
    int64_t own = coordinate(network, level, at), size = size_of(network, level);
    if (size > 1)
        archsim_walk_pool(walk, level,
                          (level == GLOBAL ? gateway(network, own, own) : at) * size + own,
                          arriving, crosses);
}

/* Packets leave by all of a switch's and a group's links, and arrive by all of the other's. */
static void spread_out(const archsim_network *network, int64_t at, int64_t target,
                       archsim_walk *walk)
{
    bool far = coordinate(network, GLOBAL, at) != coordinate(network, GLOBAL, target);
    for (int level = IN_CHASSIS; level <= GLOBAL; level++) {
        if (!far && coordinate(network, level, at) == coordinate(network, level, target))
            continue;
        use_pool(network, level, at, false, true, walk);
        use_pool(network, level, target, true, far && level < GLOBAL, walk);
    }
}

static int64_t pool(const archsim_network *network, int level)
{
    return size_of(network, level) - 1;
}

static void route(const archsim_network *network, int64_t from, int64_t to, int64_t spread,
                  archsim_walk *walk)
{
    int64_t at = archsim_flat_enter(network, from, spread, walk);
    int64_t target = archsim_flat_switch(network, to);
    int64_t group = coordinate(network, GLOBAL, at);
    int64_t goal = coordinate(network, GLOBAL, target);
    if (network->topology->routing == ARCHSIM_ADAPTIVE) {
        spread_out(network, at, target, walk);
        at = target;
    } else if (group != goal) {
        at = within_group(network, at, gateway(network, group, goal), spread, walk);
        at = step(network, GLOBAL, at, target, spread, walk);
    }
    within_group(network, at, target, spread, walk);
    archsim_flat_leave(network, to, spread, walk);
}

static void ends(const archsim_network *network, int level, int64_t link, int64_t vertices[2])
{
    int64_t size = level > 0 ? size_of(network, level) : 1;
    int64_t far = level > 0 ? across(network, level, link / size, link % size) : 0;
    archsim_flat_ends(network, level, link, link / size, far, vertices);
}

const archsim_topology_kind archsim_dragonfly = {
    .name = "dragonfly",
    .shape = "the groups, the chassis in a group, and the switches in a chassis",
    .dimensions = 3,
    .plan = plan,
    .route = route,
    .ends = ends,
    .pool = pool};
