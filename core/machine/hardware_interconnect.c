/* Sizing a part's topology, and giving each of its levels a link. */
#include "core/machine/hardware_layout.h"

static archsim_status evaluate_size(const archsim_hardware *hardware, const archsim_expr *expr,
                                    archsim_location location, int64_t *size, archsim_error *err)
{
    *size = 1;
    if (expr)
        ARCHSIM_TRY(archsim_expr_whole(expr, &hardware->env, size, err));
    if (*size < 1 || *size > ARCHSIM_MAX_ELEMENTS)
        return archsim_bad_input(err, location, "a topology's sizes are from 1 to 10^9, not %lld",
                                 (long long)*size);
    return ARCHSIM_OK;
}

archsim_status archsim_interconnect_plan(archsim_hardware *hardware, archsim_layout *layout,
                                         archsim_error *err)
{
    const archsim_topology *topology = layout->part->topology;
    archsim_location location = topology->location;
    layout->interconnect = archsim_arena_alloc(&hardware->arena, 1, sizeof *layout->interconnect);
    if (!layout->interconnect)
        return archsim_no_memory(err);
    archsim_network *network = &layout->interconnect->network;
    network->topology = topology;
    network->up[0] = 1;
    ARCHSIM_TRY(evaluate_size(hardware, topology->per_switch, location, &network->per_switch, err));
    for (size_t i = 0; i < topology->dimensions; i++) {
        ARCHSIM_TRY(evaluate_size(hardware, topology->shape[i], location, &network->shape[i], err));
        ARCHSIM_TRY(evaluate_size(hardware, topology->up ? topology->up[i] : NULL, location,
                                  &network->up[i], err));
    }
    /* Refuses too many endpoints, before any sum of them can overflow. */
    ARCHSIM_TRY(archsim_layout_add_up(hardware, layout, 0, 1, err));
    for (size_t i = 0; i < topology->port_count; i++) {
        archsim_member_group *group = &layout->groups[i];
        if (group->inner->total[ARCHSIM_TALLY_ELEMENTS] == 0)
            return archsim_bad_input(err, group->member->location,
                                     "'%s' has no elements, so it cannot be wired",
                                     group->member->name);
        group->first_piece = network->endpoints;
        network->endpoints += group->count;
    }
    topology->kind->plan(network);
    if (network->endpoints > network->room)
        return archsim_bad_input(
            err, location, "this %s has room for %lld nodes, not %lld; give it a larger shape",
            topology->kind->name, (long long)network->room, (long long)network->endpoints);
    int64_t vertex = network->endpoints;
    for (size_t i = topology->port_count; i < layout->group_count; i++) {
        archsim_member_group *group = &layout->groups[i];
        group->count = network->switches[i - topology->port_count];
        group->first_piece = vertex;
        vertex += group->count <= ARCHSIM_MAX_ELEMENTS ? group->count : 0; /* else it is refused */
    }
    return ARCHSIM_OK;
}

static const archsim_link_group *find_bundle(const archsim_layout *layout, int level,
                                             const archsim_member *only)
{
    for (size_t i = 0; i < layout->part->links.count; i++) {
        const archsim_link *link = layout->bundles[i].link;
        if (link->level == level && link->only == only)
            return &layout->bundles[i];
    }
    return NULL;
}

static archsim_status level_bundle(const archsim_layout *layout, int level,
                                   const archsim_link_group **bundle, archsim_error *err)
{
    const archsim_topology *topology = layout->part->topology;
    *bundle = find_bundle(layout, level, NULL);
    if (*bundle || (level == 0 && topology->kind->direct && !topology->per_switch))
        return ARCHSIM_OK;
    if ((*bundle = find_bundle(layout, ARCHSIM_LEVEL_REST, NULL)))
        return ARCHSIM_OK;
    if (level == 0)
        return archsim_bad_input(err, topology->location,
                                 "nothing joins this %s's nodes to its switches; add a <link>",
                                 topology->kind->name);
    return archsim_bad_input(err, topology->location,
                             "level %d of this %s has no link; add a <link level=\"%d\">, or one "
                             "with no level",
                             level, topology->kind->name, level);
}

static archsim_status wire_endpoint(archsim_hardware *hardware, archsim_layout *layout,
                                    size_t member, archsim_error *err)
{
    archsim_member_group *group = &layout->groups[member];
    archsim_link_group *level = &layout->interconnect->levels[0];
    if (group->count == 0)
        return ARCHSIM_OK;
    if (group->inner->part)
        ARCHSIM_TRY(archsim_layout_check_joined(group->inner, err));
    ARCHSIM_TRY(archsim_layout_resolve(group->inner, &layout->part->topology->ports[member], 0,
                                       &hardware->env, group->member->location, &group->port, err));
    group->port_forwards = archsim_layout_forwards(group->inner, group->port);
    group->access = find_bundle(layout, 0, group->member);
    if (!group->access)
        ARCHSIM_TRY(level_bundle(layout, 0, &group->access, err));
    if (group->access && group->access->cables > level->cables)
        *level = *group->access;
    return ARCHSIM_OK;
}

static archsim_status check_levels(const archsim_layout *layout, archsim_error *err)
{
    const archsim_network *network = &layout->interconnect->network;
    if (!network->topology->kind->shape && network->topology->kind->direct)
        return ARCHSIM_OK; /* its levels come and go with the number of nodes */
    for (size_t i = 0; i < layout->part->links.count; i++) {
        const archsim_link *link = layout->bundles[i].link;
        if (link->level >= network->level_count)
            return archsim_bad_input(
                err, link->location,
                "this %s has no level %d: its highest is %d, and 0 is the nodes'",
                network->topology->kind->name, link->level, network->level_count - 1);
    }
    return ARCHSIM_OK;
}

static void pool_links(archsim_interconnect *interconnect, int level)
{
    const archsim_network *network = &interconnect->network;
    const archsim_topology *topology = network->topology;
    archsim_link_group *links = &interconnect->levels[level];
    if (topology->routing == ARCHSIM_BY_DESTINATION)
        return;
    if (level == 0) {
        interconnect->has_cards = links->cables > 1 || network->up[0] > 1;
        return;
    }
    double count = (double)links->cables;
    if (topology->routing == ARCHSIM_ADAPTIVE)
        count *= (double)topology->kind->pool(network, level);
    links->spec.pooled = count > 1 ? count : 0;
    interconnect->far_ends[level] = links->spec;
    interconnect->far_ends[level].latency_s = 0;
}

archsim_status archsim_interconnect_wire(archsim_hardware *hardware, archsim_layout *layout,
                                         archsim_error *err)
{
    archsim_interconnect *interconnect = layout->interconnect;
    const archsim_network *network = &interconnect->network;
    ARCHSIM_TRY(check_levels(layout, err));
    for (size_t i = 0; i < network->topology->port_count; i++)
        ARCHSIM_TRY(wire_endpoint(hardware, layout, i, err));
    for (int i = 0; i < network->level_count; i++) {
        archsim_link_group *level = &interconnect->levels[i];
        const archsim_link_group *bundle = NULL;
        if (i > 0 && network->links[i] > 0)
            ARCHSIM_TRY(level_bundle(layout, i, &bundle, err));
        if (bundle)
            *level = *bundle;
        interconnect->network.cables[i] = level->cables;
        pool_links(interconnect, i);
        level->copies = level->link ? network->links[i] : 0;
        ARCHSIM_TRY(archsim_layout_take_channels(layout, level, err));
    }
    const archsim_link_group *backplane = find_bundle(layout, ARCHSIM_LEVEL_SWITCH, NULL);
    if (backplane) {
        const archsim_member_group *last = &layout->groups[layout->group_count - 1];
        interconnect->backplane = *backplane;
        interconnect->backplane.copies = last->first_piece + last->count - network->endpoints;
    }
    return archsim_layout_take_channels(layout, &interconnect->backplane, err);
}

archsim_spot archsim_interconnect_spot(const archsim_layout *layout, int64_t vertex)
{
    size_t low = 0;
    for (size_t span = layout->group_count; span > 1; span -= span / 2)
        low += layout->groups[low + span / 2].first_piece <= vertex ? span / 2 : 0;
    const archsim_member_group *group = &layout->groups[low];
    return (archsim_spot){group, vertex - group->first_piece, group->port};
}
