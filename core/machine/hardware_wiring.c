/* Turning a part's links and listed routes into spokes and edges. */
#include "core/machine/hardware_layout.h"

typedef struct {
    archsim_hardware *hardware;
    archsim_layout *layout;
    archsim_error *err;
    archsim_value indices[ARCHSIM_MAX_LOCALS];
    archsim_env env;
    int *touches; /* for each member, how many ends of links and routes lie in it */
} wiring;

static void touch(wiring *w, const archsim_endpoint *endpoint)
{
    if (endpoint->count > 0)
        w->touches[endpoint->steps[0].member]++;
}

/* A plain star needs no edges, so a member of any size costs the same. */
static bool is_spoke(const wiring *w, const archsim_link *link, const archsim_endpoint *end,
                     const archsim_endpoint *hub)
{
    const archsim_member_group *group = &w->layout->groups[end->steps[0].member];
    return !link->loop && end->steps[0].every && archsim_endpoint_wildcards(end) == 1 &&
           archsim_endpoint_wildcards(hub) == 0 && w->touches[end->steps[0].member] == 1 &&
           group->count > 0 && group->inner->island_count == 1;
}

static archsim_status wire_spoke(wiring *w, archsim_link_group *bundle, bool leaves_hub)
{
    const archsim_link *link = bundle->link;
    const archsim_endpoint *end = leaves_hub ? &link->to : &link->from;
    archsim_member_group *group = &w->layout->groups[end->steps[0].member];
    archsim_element port;
    ARCHSIM_TRY(archsim_layout_resolve(w->layout, end, 0, &w->env, link->location, &port, w->err));
    ARCHSIM_TRY(archsim_layout_resolve(w->layout, leaves_hub ? &link->from : &link->to, 0, &w->env,
                                       link->location, &group->hub, w->err));
    group->port = (archsim_element)archsim_layout_spot(w->layout, port).rest;
    group->port_forwards = archsim_layout_forwards(group->inner, group->port);
    group->is_spoke = true;
    group->leaves_hub = leaves_hub;
    group->access = bundle;
    bundle->spoke = group;
    bundle->copies = group->count;
    return ARCHSIM_OK;
}

static archsim_status check_room(const wiring *w, int64_t more, archsim_location location)
{
    if (more <= ARCHSIM_MAX_LISTED_LINKS - w->hardware->listed_links)
        return ARCHSIM_OK;
    return archsim_fail_at(w->err, ARCHSIM_ERR_LIMIT, location,
                           "more than 10^7 links are written out; wire these with a <topology>");
}

static archsim_status resolve_edge(wiring *w, const archsim_endpoint *from, int64_t i,
                                   const archsim_endpoint *to, int64_t j, archsim_location location,
                                   archsim_edge *edge)
{
    ARCHSIM_TRY(archsim_layout_resolve(w->layout, from, i, &w->env, location, &edge->from, w->err));
    return archsim_layout_resolve(w->layout, to, j, &w->env, location, &edge->to, w->err);
}

static archsim_status push_edge(wiring *w, archsim_edge edge)
{
    return archsim_array_push(&w->layout->edges, edge) ? ARCHSIM_OK : archsim_no_memory(w->err);
}

/* Whether both ends stand for the same elements, so that each pair is wanted once. */
static archsim_status same_ends(wiring *w, const archsim_link *link, int64_t count, bool *same)
{
    *same = true;
    for (int64_t i = 0; i < count && *same; i++) {
        archsim_edge edge;
        ARCHSIM_TRY(resolve_edge(w, &link->from, i, &link->to, i, link->location, &edge));
        *same = edge.from == edge.to;
    }
    return ARCHSIM_OK;
}

static archsim_status wire_pair(wiring *w, const archsim_link *link, int64_t i, int64_t j)
{
    archsim_edge edge = {.source = (int32_t)link->number};
    ARCHSIM_TRY(resolve_edge(w, &link->from, i, &link->to, j, link->location, &edge));
    if (edge.from != edge.to)
        return push_edge(w, edge);
    if (link->loop ||
        archsim_endpoint_wildcards(&link->from) + archsim_endpoint_wildcards(&link->to) > 0)
        return ARCHSIM_OK; /* as in a ring of one */
    return archsim_bad_input(w->err, link->location, "this link joins '%s' to itself",
                             archsim_layout_path(w->layout, edge.from).text);
}

static archsim_status wire_pairs(wiring *w, const archsim_link *link)
{
    int64_t froms = archsim_layout_spread(w->layout, &link->from);
    int64_t tos = archsim_layout_spread(w->layout, &link->to);
    if (link->matching && froms != tos)
        return archsim_bad_input(
            w->err, link->location,
            "matching pairs need equal counts, but '%s' is %lld and '%s' is %lld", link->from.text,
            (long long)froms, link->to.text, (long long)tos);
    int64_t pairs = link->matching ? froms : archsim_count_product(froms, tos);
    ARCHSIM_TRY(check_room(w, pairs, link->location));
    w->hardware->listed_links += pairs > 0 ? pairs : 1;
    bool once = false;
    if (froms == tos && froms > 1 && !link->matching && link->duplex != ARCHSIM_ONE_WAY)
        ARCHSIM_TRY(same_ends(w, link, froms, &once));
    for (int64_t i = 0; i < froms && pairs > 0; i++) {
        int64_t end = link->matching ? i + 1 : tos;
        for (int64_t j = link->matching || once ? i : 0; j < end; j++)
            ARCHSIM_TRY(wire_pair(w, link, i, j));
    }
    return ARCHSIM_OK;
}

static archsim_status wire_loops(wiring *w, const archsim_link *link, int depth)
{
    const archsim_link_loop *loop = link->loop;
    if (!loop || depth > loop->depth)
        return wire_pairs(w, link);
    while (loop->depth > depth)
        loop = loop->outer;
    int64_t times;
    ARCHSIM_TRY(archsim_expr_whole(loop->times, &w->env, &times, w->err));
    if (times < 0)
        return archsim_bad_input(w->err, link->location, "this link is repeated %lld times",
                                 (long long)times);
    ARCHSIM_TRY(check_room(w, times, link->location));
    w->hardware->listed_links += times == 0;
    for (int64_t i = 0; i < times; i++) {
        w->indices[depth] = archsim_integer(i);
        ARCHSIM_TRY(wire_loops(w, link, depth + 1));
    }
    return ARCHSIM_OK;
}

static archsim_status wire_link(wiring *w, archsim_link_group *bundle)
{
    const archsim_link *link = bundle->link;
    bundle->first_edge = w->layout->edges.count;
    if (link->from.count == 0) {
        bundle->copies = 1;
        return ARCHSIM_OK;
    }
    if (is_spoke(w, link, &link->from, &link->to))
        return wire_spoke(w, bundle, false);
    if (is_spoke(w, link, &link->to, &link->from))
        return wire_spoke(w, bundle, true);
    ARCHSIM_TRY(wire_loops(w, link, 0));
    bundle->copies = (int64_t)(w->layout->edges.count - bundle->first_edge);
    return ARCHSIM_OK;
}

static archsim_status wire_route(wiring *w, size_t number)
{
    const archsim_listed_route *route = &w->layout->part->routes.items[number];
    archsim_edge edge = {.source = (int32_t)number, .is_route = true};
    ARCHSIM_TRY(resolve_edge(w, &route->from, 0, &route->to, 0, route->location, &edge));
    ARCHSIM_TRY(push_edge(w, edge));
    if (!route->symmetric || edge.from == edge.to)
        return ARCHSIM_OK;
    archsim_edge back = edge;
    back.from = edge.to;
    back.to = edge.from;
    back.reversed = true;
    return push_edge(w, back);
}

archsim_status archsim_layout_wire(archsim_hardware *hardware, archsim_layout *layout,
                                   archsim_error *err)
{
    const archsim_part *part = layout->part;
    wiring w = {.hardware = hardware, .layout = layout, .err = err, .env = hardware->env};
    w.env.locals = w.indices;
    w.touches = archsim_arena_alloc(&hardware->arena, layout->group_count, sizeof *w.touches);
    if (!w.touches)
        return archsim_no_memory(err);
    for (size_t i = 0; i < part->links.count; i++) {
        touch(&w, &part->links.items[i]->from);
        touch(&w, &part->links.items[i]->to);
    }
    for (size_t i = 0; i < part->routes.count; i++) {
        touch(&w, &part->routes.items[i].from);
        touch(&w, &part->routes.items[i].to);
    }
    for (size_t i = 0; i < part->links.count; i++) {
        ARCHSIM_TRY(wire_link(&w, &layout->bundles[i]));
        ARCHSIM_TRY(archsim_layout_take_channels(layout, &layout->bundles[i], err));
    }
    for (size_t i = 0; i < part->routes.count; i++)
        ARCHSIM_TRY(wire_route(&w, i));
    return ARCHSIM_OK;
}
