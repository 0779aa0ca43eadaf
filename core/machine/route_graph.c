/* Building the graph of a part, in time linear in its edges. */
#include "core/machine/route_graph.h"

#include <stdlib.h>

enum {
    NO_NEIGHBOUR = -1,
    MANY_NEIGHBOURS = -2
};

void archsim_graph_destroy(archsim_graph *graph)
{
    if (!graph)
        return;
    archsim_arena_clear(&graph->arena);
    archsim_map_clear(&graph->vertex_of_element);
    free(graph->vertices.items);
    free(graph->sides[0].heap.items);
    free(graph->sides[1].heap.items);
    free(graph->crossed.items);
    free(graph->ties.items);
    free(graph->choices.items);
    free(graph->probe.items);
    free(graph);
}

/* -1 when memory runs out. */
static int32_t add_vertex(const archsim_layout *layout, archsim_graph *graph,
                          archsim_element element)
{
    int64_t found = archsim_map_find(&graph->vertex_of_element, (uint64_t)element);
    if (found >= 0)
        return (int32_t)found;
    archsim_vertex vertex = {.element = element,
                             .piece = (int32_t)archsim_layout_piece(layout, element),
                             .forwards = archsim_layout_forwards(layout, element)};
    int32_t number = (int32_t)graph->vertices.count;
    return archsim_array_push(&graph->vertices, vertex) &&
                   archsim_map_put(&graph->vertex_of_element, (uint64_t)element, number)
               ? number
               : -1;
}

/* ends has the two vertices of each edge. */
static bool add_vertices(const archsim_layout *layout, archsim_graph *graph, int32_t *ends)
{
    for (size_t i = 0; i < layout->edges.count; i++) {
        if ((ends[2 * i] = add_vertex(layout, graph, layout->edges.items[i].from)) < 0 ||
            (ends[2 * i + 1] = add_vertex(layout, graph, layout->edges.items[i].to)) < 0)
            return false;
    }
    for (size_t i = 0; i < layout->group_count; i++) {
        if (layout->groups[i].is_spoke && add_vertex(layout, graph, layout->groups[i].hub) < 0)
            return false;
    }
    return archsim_array_reserve(&graph->vertices, graph->vertices.count + 2);
}

/* Counts at first[i + 2] become starts at first[i + 1]; filling then moves them to first[i]. */
static void sum_counts(uint32_t *first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        first[i + 2] += first[i + 1];
}

static bool group_ports(const archsim_layout *layout, archsim_graph *graph)
{
    size_t pieces = (size_t)layout->piece_count;
    graph->first_port = archsim_arena_alloc(&graph->arena, pieces + 2, sizeof *graph->first_port);
    graph->ports = archsim_arena_alloc(&graph->arena, graph->vertices.count, sizeof *graph->ports);
    if (!graph->first_port || !graph->ports)
        return false;
    for (size_t i = 0; i < graph->vertices.count; i++)
        graph->first_port[graph->vertices.items[i].piece + 2]++;
    sum_counts(graph->first_port, pieces);
    for (size_t i = 0; i < graph->vertices.count; i++)
        graph->ports[graph->first_port[graph->vertices.items[i].piece + 1]++] = (int32_t)i;
    return true;
}

/* A search skips these, or it would visit every node of a star on its way through the middle. */
static bool mark_dead_ends(const archsim_layout *layout, archsim_graph *graph, const int32_t *ends)
{
    int32_t *sole = archsim_arena_alloc(&graph->arena, graph->vertices.count, sizeof *sole);
    if (!sole)
        return false;
    for (size_t i = 0; i < graph->vertices.count; i++) {
        const uint32_t *ports = graph->first_port + graph->vertices.items[i].piece;
        sole[i] = ports[1] - ports[0] > 1 ? MANY_NEIGHBOURS : NO_NEIGHBOUR;
    }
    for (size_t i = 0; i < 2 * layout->edges.count; i++) {
        int32_t *neighbour = &sole[ends[i]];
        int32_t other = ends[i ^ 1];
        if (other != ends[i])
            *neighbour =
                *neighbour == NO_NEIGHBOUR || *neighbour == other ? other : MANY_NEIGHBOURS;
    }
    for (size_t i = 0; i < graph->vertices.count; i++)
        graph->vertices.items[i].dead_end = sole[i] >= 0 && sole[sole[i]] == MANY_NEIGHBOURS;
    return true;
}

static bool is_open(const archsim_layout *layout, size_t half_edge)
{
    const archsim_edge *edge = &layout->edges.items[half_edge / 2];
    if (edge->from == edge->to)
        return false;
    return half_edge % 2 == 0 ||
           (!edge->is_route && layout->bundles[edge->source].link->duplex != ARCHSIM_ONE_WAY);
}

static bool list_arcs(const archsim_layout *layout, archsim_graph *graph, const int32_t *ends,
                      size_t direction)
{
    archsim_side *side = &graph->sides[direction];
    size_t lists = 2 * graph->vertices.count;
    size_t half_edges = 2 * layout->edges.count;
    side->first = archsim_arena_alloc(&graph->arena, lists + 2, sizeof *side->first);
    side->arcs = archsim_arena_alloc(&graph->arena, half_edges, sizeof *side->arcs);
    side->labels =
        archsim_arena_alloc(&graph->arena, graph->vertices.count + 2, sizeof *side->labels);
    if (!side->first || !side->arcs || !side->labels)
        return false;
    for (int filling = 0; filling < 2; filling++) {
        for (size_t half_edge = 0; half_edge < half_edges; half_edge++) {
            int32_t far = ends[half_edge ^ direction ^ 1];
            size_t list =
                2 * (size_t)ends[half_edge ^ direction] + graph->vertices.items[far].dead_end;
            if (!is_open(layout, half_edge))
                continue;
            if (filling)
                side->arcs[side->first[list + 1]++] = (archsim_route_arc){far, (int32_t)half_edge};
            else
                side->first[list + 2]++;
        }
        if (!filling)
            sum_counts(side->first, lists);
    }
    return true;
}

archsim_status archsim_graph_prepare(archsim_layout *layout)
{
    if (layout->graph)
        return ARCHSIM_OK;
    archsim_graph *graph = calloc(1, sizeof *graph);
    int32_t *ends = calloc(2 * layout->edges.count + 1, sizeof *ends);
    bool built = graph && ends && add_vertices(layout, graph, ends) && group_ports(layout, graph) &&
                 mark_dead_ends(layout, graph, ends) &&
                 list_arcs(layout, graph, ends, ARCHSIM_FORWARD) &&
                 list_arcs(layout, graph, ends, ARCHSIM_BACKWARD);
    free(ends);
    if (!built) {
        archsim_graph_destroy(graph);
        return ARCHSIM_ERR_MEMORY;
    }
    layout->graph = graph;
    return ARCHSIM_OK;
}
