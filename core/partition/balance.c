/* An overfull part passes its surplus along a chain of touching parts, to the nearest with room. */
#include <stdlib.h>

#include "core/base/heap.h"
#include "core/partition/borders.h"

/* What a cut edge counts for more. */
#define NODE_EDGE 6.0    /* between nodes */
#define NEW_CONTACT 50.0 /* between parts that do not touch yet, since it brings a new message */

/* The borders that a chain may cross, from the best. A narrow one grows with each move. */
enum {
    WIDE_IN_NODE,
    WIDE,
    ANY
};

#define WIDE_SHARE 0.4 /* of a part's widest border */

typedef struct {
    int32_t next, previous; /* among its part's vertices; -1 at the ends */
    archsim_heap_node node;
} member;

typedef struct {
    int32_t head;
    int32_t touches;              /* the latest receiver that it touched, plus 1 */
    int32_t reached_from, search; /* the latest search that reached it, and from where */
} part_state;

typedef struct {
    const archsim_weighted_graph *graph;
    const archsim_quota *quotas;
    const int32_t *nodes;
    int last_way; /* ANY if the quotas must be met */
    int32_t *parts;
    archsim_borders borders; /* its weights follow the moves, and its lists do not */
    member *members;
    part_state *states;
    int32_t *queue, searches;
    archsim_heap heap;
    bool failed;
} balancer;

static int64_t room_in(const balancer *b, int32_t part)
{
    return b->quotas[part].most - b->borders.weights[part];
}

static void enlist(balancer *b, int32_t v)
{
    int32_t *head = &b->states[b->parts[v]].head;
    b->members[v].next = *head;
    b->members[v].previous = -1;
    if (*head >= 0)
        b->members[*head].previous = v;
    *head = v;
}

static void move(balancer *b, int32_t v, int32_t to)
{
    const member *m = &b->members[v];
    *(m->previous >= 0 ? &b->members[m->previous].next : &b->states[b->parts[v]].head) = m->next;
    if (m->next >= 0)
        b->members[m->next].previous = m->previous;
    b->borders.weights[b->parts[v]] -= archsim_vertex_weight(b->graph, v);
    b->borders.weights[to] += archsim_vertex_weight(b->graph, v);
    b->parts[v] = to;
    enlist(b, v);
}

static bool in_one_node(const balancer *b, int32_t part, int32_t other)
{
    return !b->nodes || b->nodes[part] == b->nodes[other];
}

static double edge_cost(const balancer *b, int32_t part, int32_t other)
{
    return part == other ? 0 : in_one_node(b, part, other) ? 1 : NODE_EDGE;
}

/* Queue a vertex by what its move costs, if it touches the other part or `anyway`. */
static void offer(balancer *b, int32_t v, int32_t to, bool anyway)
{
    const archsim_weighted_graph *graph = b->graph;
    bool touches = false;
    for (int32_t e = graph->first[v]; e < graph->first[v + 1]; e++)
        touches |= b->parts[graph->neighbours[e]] == to;
    if (!touches && !anyway)
        return;
    double cost = touches ? 0 : NODE_EDGE * ARCHSIM_MAX_GRAPH_WEIGHT;
    for (int32_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
        int32_t part = b->parts[graph->neighbours[e]];
        bool is_new = part != to && b->states[part].touches != to + 1;
        if (is_new && b->last_way != ANY && !in_one_node(b, to, part))
            return;
        cost +=
            archsim_edge_weight(graph, e) *
            (edge_cost(b, to, part) * (is_new ? NEW_CONTACT : 1) - edge_cost(b, b->parts[v], part));
    }
    b->failed |= !archsim_heap_set(&b->heap, &b->members[v].node, cost);
}

static int32_t take_cheapest(balancer *b)
{
    archsim_heap_node *node = b->heap.items[0].node;
    archsim_heap_remove(&b->heap, node);
    return (int32_t)(ARCHSIM_HOLDER(node, member, node) - b->members);
}

/* Move about so much weight, without overfilling the receiver. Returns what was moved. */
static int64_t shift(balancer *b, int32_t from, int32_t to, int64_t wanted, bool anyway)
{
    const archsim_weighted_graph *graph = b->graph;
    int64_t moved = 0;
    for (size_t i = b->borders.first[to]; i < b->borders.first[to + 1]; i++)
        b->states[b->borders.list.items[i].peer].touches = to + 1;
    for (int32_t v = b->states[from].head; v >= 0; v = b->members[v].next)
        offer(b, v, to, anyway);
    while (b->heap.count > 0 && moved < wanted && room_in(b, to) > 0) {
        int32_t v = take_cheapest(b);
        if (archsim_vertex_weight(graph, v) > room_in(b, to))
            continue;
        move(b, v, to);
        moved += archsim_vertex_weight(graph, v);
        for (int32_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            if (b->parts[graph->neighbours[e]] == from)
                offer(b, graph->neighbours[e], to, anyway);
        }
    }
    for (; b->heap.count > 0; b->heap.count--)
        b->heap.items[b->heap.count - 1].node->position_plus_one = 0;
    return moved;
}

static int64_t widest_border(const archsim_borders *borders, int32_t part)
{
    int64_t widest = 0;
    for (size_t i = borders->first[part]; i < borders->first[part + 1]; i++)
        widest = borders->list.items[i].cut > widest ? borders->list.items[i].cut : widest;
    return widest;
}

/* The nearest part with room, or -1. `reached_from` leads back from it. */
static int32_t find_room(balancer *b, int32_t source, int way)
{
    b->queue[0] = source;
    b->states[source].search = ++b->searches;
    for (int32_t at = 0, end = 1; at < end; at++) {
        int32_t part = b->queue[at];
        if (room_in(b, part) > 0)
            return part;
        double least = way == ANY ? 0 : WIDE_SHARE * (double)widest_border(&b->borders, part);
        for (size_t i = b->borders.first[part]; i < b->borders.first[part + 1]; i++) {
            int32_t peer = b->borders.list.items[i].peer;
            if (b->states[peer].search == b->searches ||
                (double)b->borders.list.items[i].cut < least ||
                (way == WIDE_IN_NODE && !in_one_node(b, part, peer)))
                continue;
            b->states[peer].search = b->searches;
            b->states[peer].reached_from = part;
            b->queue[end++] = peer;
        }
    }
    return -1;
}

/* From the far end backwards, so that each move finds room. */
static int64_t pass_along(balancer *b, int32_t source)
{
    int64_t moved = -room_in(b, source);
    int32_t to = -1;
    for (int way = b->nodes ? WIDE_IN_NODE : WIDE; to < 0 && way <= b->last_way; way++)
        to = find_room(b, source, way);
    if (to < 0)
        return 0;
    for (; to != source && moved > 0; to = b->states[to].reached_from)
        moved = shift(b, b->states[to].reached_from, to, moved, false);
    return moved;
}

/* Where no chain will do, as between the pieces of a graph that falls apart. */
static int64_t hand_over(balancer *b, int32_t source)
{
    int32_t roomiest = source;
    for (int32_t part = 0; part < b->borders.part_count; part++)
        roomiest = room_in(b, part) > room_in(b, roomiest) ? part : roomiest;
    return room_in(b, roomiest) > 0 ? shift(b, source, roomiest, -room_in(b, source), true) : 0;
}

static void relieve_all(balancer *b)
{
    int32_t count = b->borders.part_count;
    for (int32_t part = 0; part < count; part++)
        b->states[part].head = -1;
    for (int32_t v = 0; v < b->graph->count; v++)
        enlist(b, v);
    for (int32_t part = 0; part < count; part++) {
        while (!b->failed && room_in(b, part) < 0 &&
               (pass_along(b, part) || (b->last_way == ANY && hand_over(b, part))))
            continue;
    }
}

/* Far quicker than finding the borders. Without memory, it leaves the answer to the balancer. */
static bool is_balanced(const archsim_weighted_graph *graph, const archsim_quota *quotas,
                        int32_t part_count, const int32_t *parts)
{
    int64_t *weights = calloc((size_t)part_count, sizeof *weights);
    bool balanced = weights;
    for (int32_t v = 0; balanced && v < graph->count; v++)
        balanced = (weights[parts[v]] += archsim_vertex_weight(graph, v)) <= quotas[parts[v]].most;
    free(weights);
    return balanced;
}

static archsim_status balance(const archsim_weighted_graph *graph, const archsim_quota *quotas,
                              const int32_t *nodes, int last_way, int32_t part_count,
                              int32_t *parts, archsim_error *err)
{
    if (is_balanced(graph, quotas, part_count, parts))
        return ARCHSIM_OK;
    balancer b = {.graph = graph,
                  .quotas = quotas,
                  .nodes = nodes,
                  .last_way = last_way,
                  .parts = parts,
                  .members = calloc((size_t)graph->count + 1, sizeof *b.members),
                  .states = calloc((size_t)part_count, sizeof *b.states),
                  .queue = calloc((size_t)part_count, sizeof *b.queue)};
    b.failed = !b.members || !b.states || !b.queue ||
               archsim_borders_find(graph, NULL, parts, part_count, &b.borders, err) != ARCHSIM_OK;
    if (!b.failed)
        relieve_all(&b);
    archsim_borders_clear(&b.borders);
    free(b.members);
    free(b.states);
    free(b.queue);
    free(b.heap.items);
    return b.failed ? archsim_no_memory(err) : ARCHSIM_OK;
}

archsim_status archsim_balance_parts(const archsim_weighted_graph *graph,
                                     const archsim_quota *quotas, const int32_t *nodes,
                                     int32_t part_count, int32_t *parts, archsim_error *err)
{
    return balance(graph, quotas, nodes, ANY, part_count, parts, err);
}

archsim_status archsim_nudge_parts(const archsim_weighted_graph *graph, const archsim_quota *quotas,
                                   const int32_t *nodes, bool across_nodes, int32_t part_count,
                                   int32_t *parts, archsim_error *err)
{
    return balance(graph, quotas, nodes, across_nodes ? WIDE : WIDE_IN_NODE, part_count, parts,
                   err);
}
