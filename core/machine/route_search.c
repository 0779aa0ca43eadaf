/*
 * Shortest routes through a part's graph. The search runs from both ends, always where that is
 * cheaper, so it costs by the route and not by the part: it meets at a hub without crossing it.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/machine/route_graph.h"

static const archsim_distance unreached = {INT64_MAX / 4, 0};

typedef struct {
    archsim_hardware *hardware;
    archsim_layout *layout;
    archsim_graph *graph;
    int32_t ends[2];
    archsim_distance best;
    bool for_homes; /* it spreads forward from every memory at once, into dead ends too */
} search;

static archsim_distance sum(archsim_distance a, archsim_distance b)
{
    return (archsim_distance){a.hops + b.hops, a.latency_ps + b.latency_ps};
}

static double picoseconds(const archsim_link_spec *link)
{
    return rint(link->latency_s * 1e12);
}

/* The length of the hops that a probe found, which it then forgets. No step is free. */
static archsim_status measure(archsim_graph *graph, archsim_status found, archsim_distance *length)
{
    archsim_hops *hops = &graph->probe;
    *length = (archsim_distance){hops->count > 0 ? (int64_t)hops->count : 1, 0};
    for (size_t i = 0; i < hops->count; i++)
        length->latency_ps += picoseconds(hops->items[i].link);
    hops->count = 0;
    if (found == ARCHSIM_ERR_INPUT)
        *length = unreached;
    return found == ARCHSIM_ERR_MEMORY ? found : ARCHSIM_OK;
}

static archsim_status inner_length(const search *s, archsim_element from, archsim_element to,
                                   archsim_distance *length)
{
    archsim_trip trip = archsim_trip_probe(s->hardware, &s->graph->probe);
    return measure(s->graph, archsim_route_inside(&trip, s->layout, 0, from, to), length);
}

static archsim_status edge_length(const search *s, int32_t half_edge, archsim_distance *length)
{
    const archsim_edge *edge = &s->layout->edges.items[half_edge / 2];
    if (!edge->is_route) {
        *length = (archsim_distance){1, picoseconds(&s->layout->bundles[edge->source].spec)};
        return ARCHSIM_OK;
    }
    archsim_trip trip = archsim_trip_probe(s->hardware, &s->graph->probe);
    return measure(s->graph, archsim_route_listed(&trip, s->layout, 0, edge), length);
}

static archsim_route_label *label_of(const search *s, int direction, int32_t vertex)
{
    archsim_route_label *label = &s->graph->sides[direction].labels[vertex];
    if (label->search != s->graph->search)
        *label =
            (archsim_route_label){.distance = unreached, .search = s->graph->search, .origin = -1};
    return label;
}

static bool is_nearer(archsim_heap_entry a, archsim_heap_entry b)
{
    return a.key != b.key ? a.key < b.key : a.note < b.note;
}

static archsim_status lower(search *s, int direction, int32_t vertex, archsim_distance distance)
{
    label_of(s, direction, vertex)->distance = distance;
    archsim_distance whole = sum(distance, label_of(s, !direction, vertex)->distance);
    if (archsim_distance_compare(whole, s->best) < 0)
        s->best = whole;
    archsim_side *side = &s->graph->sides[direction];
    if (!archsim_array_reserve(&side->heap, side->heap.count + 1))
        return ARCHSIM_ERR_MEMORY;
    archsim_heap_entry entry = {(double)distance.hops, &side->labels[vertex].queued,
                                distance.latency_ps};
    archsim_heap_rise_by(side->heap.items, side->heap.count++, entry, is_nearer);
    return ARCHSIM_OK;
}

/* Keep an arc among the shortest routes from the vertex that it leaves to the destination. */
static archsim_status offer_tie(search *s, archsim_tie tie)
{
    archsim_distance onward = label_of(s, ARCHSIM_BACKWARD, tie.arc.vertex)->distance;
    archsim_distance distance = sum(onward, tie.length);
    archsim_route_label *label = label_of(s, ARCHSIM_BACKWARD, tie.from);
    int order = archsim_distance_compare(distance, label->distance);
    if (order > 0)
        return ARCHSIM_OK;
    tie.previous = order < 0 ? -1 : label->origin;
    label->origin = (int32_t)s->graph->ties.count;
    if (!archsim_array_push(&s->graph->ties, tie))
        return ARCHSIM_ERR_MEMORY;
    return order < 0 ? lower(s, ARCHSIM_BACKWARD, tie.from, distance) : ARCHSIM_OK;
}

/* Of equally near memories, the first declared is the home. */
static archsim_status offer_home(search *s, int32_t vertex, archsim_distance distance,
                                 archsim_element memory)
{
    archsim_route_label *label = label_of(s, ARCHSIM_FORWARD, vertex);
    int order = archsim_distance_compare(distance, label->distance);
    if (order < 0 || (order == 0 && memory < label->origin))
        label->origin = memory;
    return order < 0 ? lower(s, ARCHSIM_FORWARD, vertex, distance) : ARCHSIM_OK;
}

static archsim_status relax(search *s, int direction, int32_t from, archsim_route_arc arc,
                            archsim_distance length)
{
    const archsim_route_label *label = label_of(s, direction, from);
    archsim_distance distance = sum(label->distance, length);
    if (length.hops == unreached.hops)
        return ARCHSIM_OK;
    if (s->for_homes)
        return offer_home(s, arc.vertex, distance, label->origin);
    if (!s->graph->vertices.items[arc.vertex].forwards && arc.vertex != s->ends[!direction])
        return ARCHSIM_OK;
    if (direction == ARCHSIM_BACKWARD)
        return offer_tie(s, (archsim_tie){{from, arc.half_edge}, arc.vertex, -1, length});
    int order = archsim_distance_compare(distance, label_of(s, direction, arc.vertex)->distance);
    if (order <= 0 && !archsim_array_push(&s->graph->crossed, (archsim_tie){arc, from, -1, length}))
        return ARCHSIM_ERR_MEMORY;
    return order < 0 ? lower(s, direction, arc.vertex, distance) : ARCHSIM_OK;
}

static uint32_t arc_count(const search *s, int direction, int32_t vertex)
{
    if ((size_t)vertex >= s->graph->vertices.count)
        return 0;
    const uint32_t *first = s->graph->sides[direction].first + 2 * (size_t)vertex;
    return first[s->for_homes ? 2 : 1] - first[0];
}

static archsim_status expand(search *s, int direction, int32_t vertex)
{
    const archsim_graph *graph = s->graph;
    const archsim_side *side = &graph->sides[direction];
    archsim_distance length;
    label_of(s, direction, vertex)->settled = true;
    for (uint32_t i = 0, count = arc_count(s, direction, vertex); i < count; i++) {
        archsim_route_arc arc = side->arcs[side->first[2 * (size_t)vertex] + i];
        ARCHSIM_TRY(edge_length(s, arc.half_edge, &length));
        ARCHSIM_TRY(relax(s, direction, vertex, arc, length));
    }
    archsim_vertex here = graph->vertices.items[vertex];
    for (uint32_t i = graph->first_port[here.piece]; i < graph->first_port[here.piece + 1]; i++) {
        archsim_route_arc arc = {graph->ports[i], -1};
        if (label_of(s, direction, arc.vertex)->settled)
            continue;
        archsim_element ends[2] = {here.element, graph->vertices.items[arc.vertex].element};
        ARCHSIM_TRY(inner_length(s, ends[direction], ends[!direction], &length));
        ARCHSIM_TRY(relax(s, direction, vertex, arc, length));
    }
    return ARCHSIM_OK;
}

/* The nearest vertex that is still to be expanded, or -1. */
static int32_t frontier(const search *s, int direction)
{
    archsim_side *side = &s->graph->sides[direction];
    for (archsim_heap *heap = &side->heap; heap->count > 0;) {
        const archsim_route_label *label =
            ARCHSIM_HOLDER(heap->items[0].node, archsim_route_label, queued);
        if (!label->settled)
            return (int32_t)(label - side->labels);
        archsim_heap_fill_by(heap, 0, heap->items[--heap->count], is_nearer);
    }
    return -1;
}

static archsim_status meet(search *s)
{
    for (int direction = 0; direction < 2; direction++)
        ARCHSIM_TRY(lower(s, direction, s->ends[direction], (archsim_distance){0, 0}));
    for (int direction = 0; direction < 2; direction++)
        ARCHSIM_TRY(expand(s, direction, s->ends[direction]));
    for (uint64_t work[2] = {0, 0};;) {
        int32_t next[2] = {frontier(s, 0), frontier(s, 1)};
        if (next[0] < 0 || next[1] < 0 ||
            archsim_distance_compare(
                sum(label_of(s, 0, next[0])->distance, label_of(s, 1, next[1])->distance),
                s->best) >= 0)
            break;
        uint64_t after[2];
        for (int i = 0; i < 2; i++)
            after[i] = work[i] + 1 + arc_count(s, i, next[i]);
        int direction = after[1] < after[0];
        work[direction] = after[direction];
        ARCHSIM_TRY(expand(s, direction, next[direction]));
    }
    if (s->best.hops >= unreached.hops)
        return ARCHSIM_ERR_INPUT;
    /* Carry the distances to the destination back through the forward half. */
    for (size_t i = s->graph->crossed.count; i-- > 0;)
        ARCHSIM_TRY(offer_tie(s, s->graph->crossed.items[i]));
    return ARCHSIM_OK;
}

static int compare_arcs(const void *first, const void *second)
{
    const archsim_route_arc *a = first;
    const archsim_route_arc *b = second;
    return a->vertex != b->vertex ? a->vertex - b->vertex : a->half_edge - b->half_edge;
}

static int64_t cables_of(const search *s, archsim_route_arc arc)
{
    const archsim_edge *edge =
        arc.half_edge < 0 ? NULL : &s->layout->edges.items[arc.half_edge / 2];
    return edge && !edge->is_route ? s->layout->bundles[edge->source].cables : 1;
}

/* The distinct shortest arcs from a vertex, in an order that does not depend on the search. */
static archsim_status list_choices(const search *s, int32_t vertex, int64_t *cables,
                                   int64_t *neighbours)
{
    archsim_graph *graph = s->graph;
    graph->choices.count = 0;
    for (int32_t i = label_of(s, ARCHSIM_BACKWARD, vertex)->origin; i >= 0;
         i = graph->ties.items[i].previous) {
        if (!archsim_array_push(&graph->choices, graph->ties.items[i].arc))
            return ARCHSIM_ERR_MEMORY;
    }
    archsim_route_arc *arcs = graph->choices.items;
    if (graph->choices.count > 1)
        qsort(arcs, graph->choices.count, sizeof *arcs, compare_arcs);
    size_t kept = 1;
    *cables = cables_of(s, arcs[0]);
    *neighbours = 1;
    for (size_t i = 1; i < graph->choices.count; i++) {
        if (compare_arcs(&arcs[i], &arcs[kept - 1]) == 0)
            continue;
        *neighbours += arcs[i].vertex != arcs[kept - 1].vertex;
        *cables += cables_of(s, arcs[i]);
        arcs[kept++] = arcs[i];
    }
    graph->choices.count = kept;
    return ARCHSIM_OK;
}

/* Counting first every arc's first cable, then every arc's second, and so on. */
static archsim_route_arc nth_choice(const search *s, int64_t number, int64_t *cable)
{
    for (*cable = 0;; ++*cable) {
        for (size_t i = 0; i < s->graph->choices.count; i++) {
            archsim_route_arc arc = s->graph->choices.items[i];
            if (cables_of(s, arc) > *cable && number-- == 0)
                return arc;
        }
    }
}

static archsim_status cross(const search *s, archsim_trip *trip, int64_t base, int32_t from,
                            archsim_route_arc arc, int64_t cable)
{
    const archsim_vertex *vertices = s->graph->vertices.items;
    if (arc.half_edge < 0)
        return archsim_route_inside(trip, s->layout, base, vertices[from].element,
                                    vertices[arc.vertex].element);
    const archsim_edge *edge = &s->layout->edges.items[arc.half_edge / 2];
    if (edge->is_route)
        return archsim_route_listed(trip, s->layout, base, edge);
    const archsim_link_group *bundle = &s->layout->bundles[edge->source];
    int64_t copy = arc.half_edge / 2 - (int64_t)bundle->first_edge;
    return archsim_trip_add(
        trip, base + archsim_link_group_channel(bundle, copy, cable, arc.half_edge % 2),
        &bundle->spec);
}

/* As in a fat tree, a tie uses up a digit of the destination, so that later ones are independent.
 */
static archsim_status follow_ties(const search *s, archsim_trip *trip, int64_t base)
{
    int64_t used = 1;
    for (int32_t vertex = s->ends[0]; vertex != s->ends[1];) {
        int64_t cables;
        int64_t neighbours;
        int64_t cable;
        ARCHSIM_TRY(list_choices(s, vertex, &cables, &neighbours));
        int64_t number = cables > 1 ? archsim_trip_spread(trip) / used % cables : 0;
        archsim_route_arc arc = nth_choice(s, number, &cable);
        used = archsim_count_product(used, neighbours);
        ARCHSIM_TRY(cross(s, trip, base, vertex, arc, cable));
        vertex = arc.vertex;
    }
    return ARCHSIM_OK;
}

static archsim_status start(search *s, archsim_hardware *hardware, archsim_layout *layout)
{
    ARCHSIM_TRY(archsim_graph_prepare(layout));
    archsim_graph *graph = layout->graph;
    *s = (search){.hardware = hardware, .layout = layout, .graph = graph, .best = unreached};
    if (++graph->search == 0) {
        for (int i = 0; i < 2; i++)
            memset(graph->sides[i].labels, 0,
                   (graph->vertices.count + 2) * sizeof(archsim_route_label));
        graph->search = 1;
    }
    graph->sides[0].heap.count = graph->sides[1].heap.count = 0;
    graph->crossed.count = graph->ties.count = 0;
    return ARCHSIM_OK;
}

/* The element's vertex, the only vertex of its piece, or else one made for this search. */
static int32_t vertex_for(const search *s, archsim_element element, int end)
{
    archsim_graph *graph = s->graph;
    int64_t found = archsim_map_find(&graph->vertex_of_element, (uint64_t)element);
    if (found >= 0)
        return (int32_t)found;
    int32_t piece = (int32_t)archsim_layout_piece(s->layout, element);
    const uint32_t *first = graph->first_port + piece;
    if (first[1] - first[0] == 1 && graph->vertices.items[graph->ports[first[0]]].forwards)
        return graph->ports[first[0]];
    int32_t extra = (int32_t)graph->vertices.count + end;
    graph->vertices.items[extra] = (archsim_vertex){.element = element, .piece = piece};
    return extra;
}

archsim_status archsim_route_search(archsim_trip *trip, archsim_layout *layout, int64_t base,
                                    archsim_element from, archsim_element to)
{
    search s;
    ARCHSIM_TRY(start(&s, trip->hardware, layout));
    s.ends[0] = vertex_for(&s, from, 0);
    s.ends[1] = vertex_for(&s, to, 1);
    if (s.ends[0] != s.ends[1])
        ARCHSIM_TRY(meet(&s));
    const archsim_vertex *vertices = s.graph->vertices.items;
    ARCHSIM_TRY(archsim_route_inside(trip, layout, base, from, vertices[s.ends[0]].element));
    ARCHSIM_TRY(follow_ties(&s, trip, base));
    return archsim_route_inside(trip, layout, base, vertices[s.ends[1]].element, to);
}

/* Start from the home that a port has inside its own member, `beyond` hops before a vertex. */
static archsim_status seed_home(search *s, archsim_spot port, int32_t vertex,
                                archsim_distance beyond)
{
    archsim_element memory;
    ARCHSIM_TRY(archsim_layout_home(s->hardware, port.group->inner, port.rest, &memory));
    if (memory < 0)
        return ARCHSIM_OK;
    archsim_element end = archsim_layout_element(s->layout, port);
    archsim_distance length = {0, 0};
    memory += end - (archsim_element)port.rest;
    if (memory != end)
        ARCHSIM_TRY(inner_length(s, memory, end, &length));
    return offer_home(s, vertex, sum(length, beyond), memory);
}

static archsim_status find_homes(search *s)
{
    archsim_graph *graph = s->graph;
    const archsim_layout *layout = s->layout;
    s->for_homes = true;
    for (int32_t i = 0; (size_t)i < graph->vertices.count; i++) {
        archsim_spot port = archsim_layout_spot(layout, graph->vertices.items[i].element);
        label_of(s, ARCHSIM_FORWARD, i);
        ARCHSIM_TRY(seed_home(s, port, i, (archsim_distance){0, 0}));
    }
    for (const archsim_member_group *g = layout->groups; g < layout->groups + layout->group_count;
         g++) {
        if (!g->is_spoke || !g->port_forwards ||
            (g->leaves_hub && g->access->link->duplex == ARCHSIM_ONE_WAY))
            continue;
        ARCHSIM_TRY(seed_home(s, (archsim_spot){g, 0, g->port}, vertex_for(s, g->hub, 0),
                              (archsim_distance){1, picoseconds(&g->access->spec)}));
    }
    for (int32_t next; (next = frontier(s, ARCHSIM_FORWARD)) >= 0;) {
        if (graph->vertices.items[next].forwards)
            ARCHSIM_TRY(expand(s, ARCHSIM_FORWARD, next));
        else
            label_of(s, ARCHSIM_FORWARD, next)->settled = true;
    }
    graph->homes = archsim_arena_copy(&graph->arena, graph->sides[ARCHSIM_FORWARD].labels,
                                      graph->vertices.count, sizeof *graph->homes);
    return graph->homes ? ARCHSIM_OK : ARCHSIM_ERR_MEMORY;
}

archsim_status archsim_search_memory(archsim_hardware *hardware, archsim_layout *layout,
                                     archsim_element element, archsim_element *memory)
{
    search s;
    ARCHSIM_TRY(start(&s, hardware, layout));
    const archsim_graph *graph = s.graph;
    if (!graph->homes)
        ARCHSIM_TRY(find_homes(&s));
    int32_t vertex = vertex_for(&s, element, 0);
    if ((size_t)vertex < graph->vertices.count) {
        *memory = graph->homes[vertex].origin;
        return ARCHSIM_OK;
    }
    *memory = -1;
    const uint32_t *first = graph->first_port + graph->vertices.items[vertex].piece;
    for (uint32_t i = first[0]; i < first[1]; i++) {
        archsim_vertex port = graph->vertices.items[graph->ports[i]];
        const archsim_route_label *home = &graph->homes[graph->ports[i]];
        archsim_distance length;
        ARCHSIM_TRY(inner_length(&s, port.element, element, &length));
        length = sum(length, home->distance);
        if (port.forwards && archsim_distance_compare(length, s.best) < 0) {
            s.best = length;
            *memory = home->origin;
        }
    }
    return ARCHSIM_OK;
}
