/* A border of a few cells costs a whole message, so it pays to hand them to another part. */
#include "core/mapping/mesh/search.h"

#define NARROW_SHARE 0.25 /* of the mean border */

typedef struct {
    const archsim_weighted_graph *graph;
    const archsim_borders *borders;
    const int32_t *nodes;
    int32_t *parts;
    double narrow; /* a cut under this */
} trimmer;

/* Whether an edge between two parts adds no message that is worth removing. */
static bool is_sound(const trimmer *t, int32_t part, int32_t other)
{
    const archsim_borders *borders = t->borders;
    if (part == other)
        return true;
    for (size_t i = borders->first[part]; i < borders->first[part + 1]; i++) {
        if (borders->list.items[i].peer == other)
            return t->nodes[part] == t->nodes[other] ||
                   (double)borders->list.items[i].cut >= t->narrow;
    }
    return false;
}

/* The weight of a cell's edges into a part, or -1 if any of its edges would be unsound there. */
static int64_t fit_in(const trimmer *t, int32_t cell, int32_t part)
{
    int64_t inside = 0;
    for (int32_t e = t->graph->first[cell]; e < t->graph->first[cell + 1]; e++) {
        int32_t other = t->parts[t->graph->neighbours[e]];
        if (!is_sound(t, part, other))
            return -1;
        inside += other == part ? archsim_edge_weight(t->graph, e) : 0;
    }
    return inside;
}

static void rehouse(const trimmer *t, int32_t cell)
{
    int32_t home = t->parts[cell], best = home;
    int64_t best_fit = -1;
    for (size_t i = t->borders->first[home]; i < t->borders->first[home + 1]; i++) {
        int32_t part = t->borders->list.items[i].peer;
        int64_t fit = t->nodes[part] == t->nodes[home] ? fit_in(t, cell, part) : -1;
        if (fit > 0 && fit > best_fit) {
            best_fit = fit;
            best = part;
        }
    }
    t->parts[cell] = best;
}

void archsim_trim_borders(const archsim_splitter *search, const archsim_borders *borders,
                          int32_t *parts)
{
    trimmer t = {&search->model->graph, borders, search->hierarchy.nodes, parts, 0};
    for (size_t i = 0; i < borders->list.count; i++)
        t.narrow += NARROW_SHARE * (double)borders->list.items[i].cut / (double)borders->list.count;
    for (int32_t cell = 0; cell < t.graph->count; cell++) {
        if (fit_in(&t, cell, parts[cell]) < 0)
            rehouse(&t, cell);
    }
}
