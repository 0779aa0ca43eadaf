/* Turning the steps of a topology's rule into hops. */
#include "core/machine/route.h"

struct archsim_walk {
    archsim_trip *trip;
    const archsim_interconnect *interconnect;
    int64_t base;
    const archsim_link_group
        *access[2];    /* of the endpoint that is left, and of the one that is reached */
    int64_t cables[2]; /* that those two take, or -1 */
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
        if (level == 0 && walk->cables[backward] >= 0)
            cable = walk->cables[backward];
        bool chooses = bundle->cables > 1 && bundle->spec.pooled == 0;
        cable = chooses ? (uint32_t)cable % (uint32_t)bundle->cables : 0;
        backward &= bundle->link->duplex == ARCHSIM_FULL_DUPLEX;
        add_hop(walk, archsim_link_group_channel(block, link, cable, false) + backward,
                &bundle->spec);
    }
    visit(walk, vertex);
}

void archsim_walk_pool(archsim_walk *walk, int level, int64_t link, bool arriving, bool crosses)
{
    const archsim_link_group *block = &walk->interconnect->levels[level];
    add_hop(walk, archsim_link_group_channel(block, link, 0, arriving),
            crosses ? &block->spec : &walk->interconnect->far_ends[level]);
}

void archsim_walk_give_up(archsim_walk *walk)
{
    walk->status = ARCHSIM_ERR_INPUT;
}

/*
 * A node's cards are its cables on each rail. The source's card picks the rail. Each card is a
 * destination of its own, as in InfiniBand, so that they are reached through different switches.
 */
static int64_t take_cards(archsim_walk *walk, const archsim_spot spots[2], int64_t spread)
{
    int64_t rails = walk->interconnect->network.up[0], rail = spread % rails, node = spread;
    for (int end = 0; end < 2; end++) {
        int64_t cables = walk->access[end] ? walk->access[end]->cables : 1;
        int64_t card = rails * cables > 1
                           ? archsim_trip_card(walk->trip, spots[end], end, rails * cables)
                           : -1;
        if (card >= 0)
            walk->cables[end] = card % cables;
        if (card >= 0 && end == 0)
            rail = card / cables;
        if (card >= 0 && end == 1)
            node = node * cables + card % cables;
    }
    return walk->cables[0] < 0 && walk->cables[1] < 0 ? spread : node * rails + rail;
}

archsim_status archsim_route_interconnect(archsim_trip *trip, const archsim_layout *layout,
                                          int64_t base, archsim_spot from, archsim_spot to)
{
    archsim_walk walk = {.trip = trip,
                         .interconnect = layout->interconnect,
                         .base = base,
                         .access = {from.group->access, to.group->access},
                         .cables = {-1, -1}};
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
    if (layout->interconnect->has_cards)
        spread = take_cards(&walk, (archsim_spot[]){from, to}, spread);
    visit(&walk, source);
    layout->part->topology->kind->route(&walk.interconnect->network, source, target, spread, &walk);
    return walk.status;
}
