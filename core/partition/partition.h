/* Placing a weighted graph on a run's processes, level by level down the machine's hierarchy. */
#ifndef ARCHSIM_PARTITION_PARTITION_H
#define ARCHSIM_PARTITION_PARTITION_H

#include "core/placement/placement.h"

enum {
    ARCHSIM_MAX_GRAPH_WEIGHT = 1 << 30 /* of all vertices, and of all entries of `neighbours` */
};

/** Undirected: each edge stands once at either end, with one weight. There are no loops. */
typedef struct {
    int32_t count;
    int32_t *first; /* where each vertex's neighbours begin; one more entry ends the last */
    int32_t *neighbours;
    int32_t *weights;      /* NULL for 1 each */
    int32_t *edge_weights; /* positive, beside `neighbours`; NULL for 1 each */
} archsim_weighted_graph;

static inline int32_t archsim_vertex_weight(const archsim_weighted_graph *graph, int32_t vertex)
{
    return graph->weights ? graph->weights[vertex] : 1;
}

static inline int32_t archsim_edge_weight(const archsim_weighted_graph *graph, int32_t entry)
{
    return graph->edge_weights ? graph->edge_weights[entry] : 1;
}

int64_t archsim_graph_weight(const archsim_weighted_graph *graph);

/** Zeroed room for a graph with edge weights. False when memory runs out; clear it even then. */
bool archsim_weighted_graph_open(archsim_weighted_graph *graph, int32_t count, size_t entries);

/** For a graph whose arrays came from malloc. */
void archsim_weighted_graph_clear(archsim_weighted_graph *graph);

/**
 * Processes in the order of their memories, and how far each is from the one before. Any stretch of
 * them falls into groups at its widest gaps, which gives switches, nodes and sockets in turn.
 */
typedef struct {
    int32_t count;
    int32_t *order;
    double *gaps_s;            /* beside `order`; 0 within one memory */
    archsim_element *memories; /* by process */
    int32_t *nodes;            /* by process, numbered as archsim_hardware_node does */
} archsim_hierarchy;

/** The time of a typical message if it crossed the links one after the other. */
double archsim_route_length_s(const archsim_hops *hops);

/** Of the placement's processes, with one route for each memory. It lives in the arena. */
archsim_status archsim_hierarchy_find(archsim_hardware *hardware,
                                      const archsim_placement *placement, archsim_arena *arena,
                                      archsim_hierarchy *hierarchy, archsim_error *err);

/** The weight that a process should get, and the most that it may. */
typedef struct {
    double share;
    int64_t most;
} archsim_quota;

/**
 * Give each vertex a process, cutting least where the gaps are widest.
 *
 * The shares are positive and add up to the graph's weight. With vertices of weight 1, no process
 * gets more than its most, if those add up to enough; heavier vertices come as near as they can.
 * NULL for the quotas means equal parts, so that as many vertices as processes get one each.
 * Equal arguments give equal parts.
 */
archsim_status archsim_place_graph(const archsim_weighted_graph *graph,
                                   const archsim_hierarchy *hierarchy, const archsim_quota *quotas,
                                   int32_t seed, int32_t *parts, archsim_error *err);

/**
 * Move vertices over the parts' borders until none has more than its most, cutting little, and
 * least between nodes. nodes is by part, and may be NULL.
 */
archsim_status archsim_balance_parts(const archsim_weighted_graph *graph,
                                     const archsim_quota *quotas, const int32_t *nodes,
                                     int32_t part_count, int32_t *parts, archsim_error *err);

/**
 * The same, but only as far as it takes no new message between nodes and no narrow border. Unless
 * `across_nodes`, each node keeps its vertices.
 */
archsim_status archsim_nudge_parts(const archsim_weighted_graph *graph, const archsim_quota *quotas,
                                   const int32_t *nodes, bool across_nodes, int32_t part_count,
                                   int32_t *parts, archsim_error *err);

/**
 * Move vertices over the parts' borders to cut less, never more, and fill no part past its most.
 * It takes as long as so many passes over the graph, which must have an edge.
 */
archsim_status archsim_anneal_parts(const archsim_weighted_graph *graph,
                                    const archsim_quota *quotas, int32_t part_count, int32_t seed,
                                    int passes, int32_t *parts, archsim_error *err);

#endif
