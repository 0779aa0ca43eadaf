/* Turning the steps of a topology's rule into hops. */
#include "core/machine/route.h"

struct archsim_walk {
    archsim_trip *trip;
    const archsim_interconnect *interconnect;
    int64_t base;
    const archsim_link_group
        *access[2]; /* of the endpoint that is left, and of the one that is reached */
    archsim_status status;
};

static void add_hop(archsim_walk *walk, int64_t channel, const archsim_link_spec *link)
{
    if (archsim_trip_add(walk->trip, walk->base + channel, link) != ARCHSIM_OK)
        walk->status = ARCHSIM_ERR_MEMORY;
}

static void visit(archsim_walk *walk, int64_t vertex)
{
    const archsim_link_group *backplane = &walk->interconnect->backplane;
    int64_t number = vertex - walk->interconnect->network.endpoints;
    if (backplane->link && number >= 0)
        add_hop(walk, archsim_link_group_channel(backplane, number, 0, false), &backplane->spec);
}

void archsim_walk_cross(archsim_walk *walk, int level, int64_t link, bool backward, int64_t cable,
                        int64_t vertex)
{
    const archsim_link_group *block = &walk->interconnect->levels[level];
    const archsim_link_group *bundle = level == 0 ? walk->access[backward] : block;
    if (level > 0 || walk->access[backward]) { /* else the endpoint is wired directly */
        cable = bundle->cables > 1 ? (uint32_t)cable % (uint32_t)bundle->cables : 0;
        backward &= bundle->link->duplex == ARCHSIM_FULL_DUPLEX;
        add_hop(walk, archsim_link_group_channel(block, link, cable, false) + backward,
                &bundle->spec);
    }
    visit(walk, vertex);
}

void archsim_walk_give_up(archsim_walk *walk)
{
    walk->status = ARCHSIM_ERR_INPUT;
}

archsim_status archsim_route_interconnect(archsim_trip *trip, const archsim_layout *layout,
                                          int64_t base, archsim_spot from, archsim_spot to)
{
    archsim_walk walk = {.trip = trip,
                         .interconnect = layout->interconnect,
                         .base = base,
                         .access = {from.group->access, to.group->access}};
    int64_t source = from.group->first_piece + from.copy;
    int64_t target = to.group->first_piece + to.copy;
    /* Where the topology is the whole machine, the node is known without a descent. */
    const archsim_layout *root = trip->hardware->root;
    bool by_endpoint =
        trip->scope == root && to.group->inner->is_node &&
        layout->total[ARCHSIM_TALLY_ELEMENTS] == root->total[ARCHSIM_TALLY_ELEMENTS] &&
        !root->is_node;
    int64_t spread = by_endpoint ? archsim_layout_before(layout, ARCHSIM_TALLY_NODES, to)
                                 : archsim_trip_spread(trip);
    visit(&walk, source);
    layout->part->topology->kind->route(&walk.interconnect->network, source, target, spread, &walk);
    return walk.status;
}
