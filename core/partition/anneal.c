/* METIS only makes moves that gain at once. Annealing also finds those that first lose a little. */
#include <math.h>
#include <string.h>

#include "core/base/map.h"
#include "core/partition/partition.h"

#define HEAT 0.45       /* the first temperature, in edge weights times the root of the degree */
#define LAST_WARMTH 0.3 /* of that; below it hardly a move loses */

enum {
    VISIT_WORK = 4, /* a vertex takes as long as so many edges */
    COLD_SWEEPS = 3,
    QUANTILES = 256
};

typedef struct {
    const archsim_weighted_graph *graph;
    int32_t *parts;
    int64_t *rooms;  /* by part */
    int32_t *border; /* the vertices that may touch another part */
    int32_t border_count;
    bool *listed;
    uint64_t random;
    int64_t added_cut, work;
    double losses[QUANTILES]; /* of the exponential distribution */
} annealer;

static void enlist(annealer *a, int32_t v)
{
    if (!a->listed[v])
        a->border[a->border_count++] = v;
    a->listed[v] = true;
}

/* Offer a vertex to the part across one of its cut edges. False if it has none. */
static bool offer(annealer *a, int32_t v, double warmth)
{
    const archsim_weighted_graph *graph = a->graph;
    int32_t home = a->parts[v], to = home, begin = graph->first[v], end = graph->first[v + 1];
    int64_t to_home = 0, to_other = 0;
    for (int32_t e = begin; e < end; e++) {
        int32_t part = a->parts[graph->neighbours[e]];
        to = to == home ? part : to;
        to_home += part == home ? archsim_edge_weight(graph, e) : 0;
        to_other += part == to && part != home ? archsim_edge_weight(graph, e) : 0;
    }
    a->work += end - begin + VISIT_WORK;
    int32_t weight = archsim_vertex_weight(graph, v);
    double allowed = warmth * a->losses[archsim_draw_below(&a->random, QUANTILES)];
    if (to == home || (double)(to_home - to_other) > allowed || weight > a->rooms[to])
        return to != home;
    a->parts[v] = to;
    a->rooms[to] -= weight;
    a->rooms[home] += weight;
    a->added_cut += to_home - to_other;
    for (int32_t e = begin; e < end; e++)
        enlist(a, graph->neighbours[e]);
    return true;
}

static void sweep(annealer *a, double warmth)
{
    for (int32_t i = 0; i < a->border_count;) {
        if (offer(a, a->border[i], warmth)) {
            i++;
        } else {
            a->listed[a->border[i]] = false;
            a->border[i] = a->border[--a->border_count];
        }
    }
}

static void cool(annealer *a, int passes)
{
    const archsim_weighted_graph *graph = a->graph;
    double entries = graph->first[graph->count], weight = 0;
    for (int32_t e = 0; e < graph->first[graph->count]; e++)
        weight += archsim_edge_weight(graph, e);
    for (int i = 0; i < QUANTILES; i++)
        a->losses[i] = -log((i + 0.5) / QUANTILES);
    double heat = HEAT * weight / entries * sqrt(entries / graph->count);
    double work = passes * (entries + VISIT_WORK * (double)graph->count);
    while (a->border_count > 0 && (double)a->work < work)
        sweep(a, heat * (1 - (1 - LAST_WARMTH) * (double)a->work / work));
    for (int i = 0; i < COLD_SWEEPS; i++)
        sweep(a, 0);
}

archsim_status archsim_anneal_parts(const archsim_weighted_graph *graph,
                                    const archsim_quota *quotas, int32_t part_count, int32_t seed,
                                    int passes, int32_t *parts, archsim_error *err)
{
    size_t count = (size_t)graph->count;
    archsim_arena arena = {0};
    annealer a = {.graph = graph,
                  .parts = archsim_arena_copy(&arena, parts, count, sizeof *parts),
                  .rooms = archsim_arena_alloc(&arena, (size_t)part_count, sizeof *a.rooms),
                  .border = archsim_arena_alloc(&arena, count, sizeof *a.border),
                  .listed = archsim_arena_alloc(&arena, count, sizeof *a.listed),
                  .random = (uint64_t)seed};
    bool ready = a.parts && a.rooms && a.border && a.listed;
    for (int32_t part = 0; ready && part < part_count; part++)
        a.rooms[part] = quotas[part].most;
    for (int32_t v = 0; ready && v < graph->count; v++) {
        a.rooms[parts[v]] -= archsim_vertex_weight(graph, v);
        enlist(&a, v);
    }
    if (ready)
        cool(&a, passes);
    if (a.added_cut < 0)
        memcpy(parts, a.parts, count * sizeof *parts);
    archsim_arena_clear(&arena);
    return ready ? ARCHSIM_OK : archsim_no_memory(err);
}
