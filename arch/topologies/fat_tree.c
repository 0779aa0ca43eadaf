/*
 * A generalised fat tree with D-mod-K routing. Height 0 is the nodes. Each thing at height h has
 * up[h] parents, and each of those has shape[h] children.
 *
 * A thing is numbered plane + planes * subtree, where the plane says which parent was taken at each
 * height below it. Link i of level h goes from thing i / up[h] to its parent i % up[h].
 */
#include <string.h>

#include "arch/topologies/topologies.h"

/* 32 bits hold all of these, and divide faster. */
typedef struct {
    int height;
    uint32_t plane, subtree;
    uint32_t planes; /* at its height */
    int64_t first;   /* the first vertex of its height */
} thing;

static void plan(archsim_network *network)
{
    size_t tiers = network->topology->dimensions;
    network->level_count = (int)tiers;
    network->room = 1;
    for (size_t tier = 0; tier < tiers; tier++) {
        int64_t count = 1;
        for (size_t i = 0; i < tiers; i++)
            count = archsim_count_product(count, i <= tier ? network->up[i] : network->shape[i]);
        network->switches[tier] = count;
        network->links[tier] = archsim_count_product(
            tier > 0 ? network->switches[tier - 1] : network->endpoints, network->up[tier]);
        network->room = archsim_count_product(network->room, network->shape[tier]);
    }
}

static int64_t count_at(const archsim_network *network, int height)
{
    return height > 0 ? network->switches[height - 1] : network->endpoints;
}

static int64_t number_of(thing at)
{
    return at.plane + (int64_t)at.planes * at.subtree;
}

static thing parent(const archsim_network *network, thing at, uint32_t which)
{
    uint32_t children = (uint32_t)network->shape[at.height];
    return (thing){.height = at.height + 1,
                   .plane = at.plane + at.planes * which,
                   .subtree = at.subtree / children,
                   .planes = at.planes * (uint32_t)network->up[at.height],
                   .first = at.first + count_at(network, at.height)};
}

static thing thing_of(const archsim_network *network, int64_t vertex)
{
    thing at = {.planes = 1};
    while (vertex >= at.first + count_at(network, at.height))
        at = parent(network, at, 0);
    at.plane = (uint32_t)(vertex - at.first) % at.planes;
    at.subtree = (uint32_t)(vertex - at.first) / at.planes;
    return at;
}

typedef struct {
    const archsim_network *network;
    archsim_walk *walk;
    thing at, goal;
    uint32_t source, spread;
    uint32_t subtrees[ARCHSIM_MAX_DIMENSIONS + 1]; /* at each height, one that leads to the goal */
    int64_t port;                                  /* the last that was taken down, or -1 */
} climb;

/*
 * SimGrid starts at the cable that the source picks. But it scans a switch's ports on from the port
 * that it took one tier up, and picks anew only if that finds none.
 */
static int64_t cable_by_source(climb *c, int level, int64_t child)
{
    int64_t children = c->network->shape[level];
    int64_t cables = c->network->cables[level];
    int64_t cable = c->port < child ? 0 : (c->port - child) / children + 1;
    if (c->port < 0 || cable >= cables)
        cable = c->source % cables;
    c->port = cable * children + child;
    return cable;
}

static void go_down(climb *c)
{
    const archsim_network *network = c->network;
    int level = c->at.height - 1;
    uint32_t children = (uint32_t)network->shape[level];
    uint32_t child = c->subtrees[level] % children;
    uint32_t planes = c->at.planes / (uint32_t)network->up[level];
    thing below = {.height = level,
                   .plane = c->at.plane % planes,
                   .subtree = c->at.subtree * children + child,
                   .planes = planes,
                   .first = c->at.first - count_at(network, level)};
    int64_t cable = network->topology->down_by_source ? cable_by_source(c, level, child)
                                                      : c->spread / c->at.planes;
    archsim_walk_cross(c->walk, level, number_of(below) * network->up[level] + c->at.plane / planes,
                       true, cable, below.first + number_of(below));
    c->at = below;
}

static void go_up(climb *c)
{
    int level = c->at.height;
    uint32_t parents = (uint32_t)c->network->up[level];
    uint32_t digits = c->spread / c->at.planes;
    uint32_t which = (level < c->goal.height ? c->goal.plane / c->at.planes : digits) % parents;
    /* The links from a subtree, which adaptive routing fills evenly, are pooled in the first. */
    if (c->network->topology->routing == ARCHSIM_ADAPTIVE && level > 0 && level >= c->goal.height)
        which = 0;
    thing above = parent(c->network, c->at, which);
    archsim_walk_cross(c->walk, level, number_of(c->at) * parents + which, false, digits / parents,
                       above.first + number_of(above));
    c->at = above;
}

static bool shares_plane(thing a, thing b)
{
    uint32_t planes = a.planes < b.planes ? a.planes : b.planes;
    return planes == 1 || a.plane % planes == b.plane % planes;
}

static void route(const archsim_network *network, int64_t from, int64_t to, int64_t spread,
                  archsim_walk *walk)
{
    climb c;
    c.network = network;
    c.walk = walk;
    c.at = thing_of(network, from);
    c.goal = thing_of(network, to);
    c.source = (uint32_t)from;
    c.spread = (uint32_t)(network->topology->down_by_source ? to : spread);
    c.port = -1;
    memset(c.subtrees, 0, sizeof c.subtrees);
    c.subtrees[c.goal.height] = c.goal.subtree;
    for (int height = c.goal.height; height < network->level_count; height++)
        c.subtrees[height + 1] = c.subtrees[height] / (uint32_t)network->shape[height];

    if (c.at.height > 0 && c.goal.height > 0 &&
        c.at.plane % network->up[0] != c.goal.plane % network->up[0]) {
        archsim_walk_give_up(walk); /* only nodes join two rails */
        return;
    }
    /* Only a route between two switches may have to change planes, which it does lower down. */
    while (!shares_plane(c.at, c.goal))
        go_down(&c);
    if (from == to)
        go_up(&c);
    while (c.at.height < c.goal.height || c.at.subtree != c.subtrees[c.at.height])
        go_up(&c);
    while (c.at.height > c.goal.height)
        go_down(&c);
}

static void ends(const archsim_network *network, int level, int64_t link, int64_t vertices[2])
{
    vertices[0] = link / network->up[level];
    for (int height = 0; height < level; height++)
        vertices[0] += count_at(network, height);
    thing above =
        parent(network, thing_of(network, vertices[0]), (uint32_t)(link % network->up[level]));
    vertices[1] = above.first + number_of(above);
}

static int64_t pool(const archsim_network *network, int level)
{
    int64_t links = 1;
    for (int height = 1; height <= level; height++)
        links = archsim_count_product(links, network->up[height]);
    return links;
}

const archsim_topology_kind archsim_fat_tree = {
    .name = "fat-tree",
    .shape = "how many nodes or switches hang below a switch of each tier, lowest first",
    .tier = (const char *const[]){"leaf", "spine"},
    .plan = plan,
    .route = route,
    .ends = ends,
    .pool = pool};
