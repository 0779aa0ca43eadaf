/* The graph that a part's links and listed routes make, and the state of a search through it. */
#ifndef ARCHSIM_MACHINE_ROUTE_GRAPH_H
#define ARCHSIM_MACHINE_ROUTE_GRAPH_H

#include "core/base/heap.h"
#include "core/machine/route.h"

/** Whole picoseconds add exactly, so equal routes tie in whatever order they are summed. */
typedef struct {
    int64_t hops;
    double latency_ps;
} archsim_distance;

enum {
    ARCHSIM_FORWARD,
    ARCHSIM_BACKWARD
};

/** half_edge is 2 * edge, plus 1 against the edge's direction; or -1, through a member. */
typedef struct {
    int32_t vertex, half_edge;
} archsim_route_arc;

typedef struct {
    archsim_distance distance;
    uint32_t search; /* the label is void unless this is the current one */
    int32_t origin;  /* the latest tie, or the memory that the distance is from */
    archsim_heap_node queued;
    bool settled;
} archsim_route_label;

/** An element where an edge ends. Those of one piece are also joined through that piece. */
typedef struct {
    archsim_element element;
    int32_t piece;
    bool forwards;
    bool dead_end; /* no route passes through it */
} archsim_vertex;

/** One direction of search. Vertex v's arcs start at first[2v], and from first[2v + 1] end dead. */
typedef struct {
    uint32_t *first;
    archsim_route_arc *arcs;
    archsim_route_label *labels;
    archsim_heap heap; /* by hops, then latency; a vertex that came nearer is in it again */
} archsim_side;

typedef struct {
    archsim_route_arc arc;
    int32_t from;     /* the vertex that it leaves */
    int32_t previous; /* the tie before it at that vertex, or -1 */
    archsim_distance length;
} archsim_tie;

typedef struct archsim_graph {
    archsim_arena arena;
    ARCHSIM_ARRAY(archsim_vertex) vertices; /* with room for a search's two ends after them */
    archsim_map vertex_of_element;
    uint32_t *first_port; /* for each piece, where its vertices start in ports */
    int32_t *ports;
    archsim_side sides[2];

    uint32_t search;
    ARCHSIM_ARRAY(archsim_tie) crossed, ties;
    ARCHSIM_ARRAY(archsim_route_arc) choices;
    archsim_hops probe;
    archsim_route_label *homes; /* made when first asked for */
} archsim_graph;

/** Make layout->graph, unless it is there. */
archsim_status archsim_graph_prepare(archsim_layout *layout);

static inline int archsim_distance_compare(archsim_distance a, archsim_distance b)
{
    if (a.hops != b.hops)
        return a.hops < b.hops ? -1 : 1;
    return (a.latency_ps > b.latency_ps) - (a.latency_ps < b.latency_ps);
}

#endif
