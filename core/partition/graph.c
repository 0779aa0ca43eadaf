#include <stdlib.h>

#include "core/partition/partition.h"

int64_t archsim_graph_weight(const archsim_weighted_graph *graph)
{
    int64_t weight = 0;
    for (int32_t v = 0; v < graph->count; v++)
        weight += archsim_vertex_weight(graph, v);
    return weight;
}

bool archsim_weighted_graph_open(archsim_weighted_graph *graph, int32_t count, size_t entries)
{
    *graph = (archsim_weighted_graph){.count = count,
                                      .first = calloc((size_t)count + 1, sizeof(int32_t)),
                                      .neighbours = calloc(entries + 1, sizeof(int32_t)),
                                      .edge_weights = calloc(entries + 1, sizeof(int32_t))};
    return graph->first && graph->neighbours && graph->edge_weights;
}

void archsim_weighted_graph_clear(archsim_weighted_graph *graph)
{
    free(graph->first);
    free(graph->neighbours);
    free(graph->weights);
    free(graph->edge_weights);
    *graph = (archsim_weighted_graph){0};
}
