#include "core/partition/borders.h"

#include <stdlib.h>

/* What is known of one part while another is being scanned. Numbers are one too high, so that 0 is
 * none. */
typedef struct {
    int32_t head;        /* its first vertex on a border */
    int32_t last_vertex; /* that counted towards a volume for it */
    size_t border;       /* the latest towards it */
} part_notes;

static bool on_border(const archsim_weighted_graph *graph, const int32_t *parts, int32_t v)
{
    bool found = false;
    for (int32_t e = graph->first[v]; e < graph->first[v + 1]; e++)
        found |= parts[graph->neighbours[e]] != parts[v];
    return found;
}

static bool add_vertex(const archsim_weighted_graph *graph, const int32_t *parts, int32_t v,
                       int32_t size, part_notes *notes, archsim_borders *borders)
{
    for (int32_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
        int32_t peer = parts[graph->neighbours[e]];
        if (peer == parts[v])
            continue;
        if (!borders->list.items || notes[peer].border <= borders->first[parts[v]]) {
            if (!archsim_array_push(&borders->list, (archsim_border){.peer = peer}))
                return false;
            notes[peer].border = borders->list.count;
        }
        archsim_border *border = &borders->list.items[notes[peer].border - 1];
        border->cut += archsim_edge_weight(graph, e);
        border->volume += notes[peer].last_vertex == v + 1 ? 0 : size;
        notes[peer].last_vertex = v + 1;
    }
    return true;
}

archsim_status archsim_borders_find(const archsim_weighted_graph *graph, const int32_t *sizes,
                                    const int32_t *parts, int32_t part_count,
                                    archsim_borders *borders, archsim_error *err)
{
    *borders = (archsim_borders){.part_count = part_count,
                                 .weights = calloc((size_t)part_count, sizeof(int64_t)),
                                 .first = calloc((size_t)part_count + 1, sizeof(size_t))};
    part_notes *notes = calloc((size_t)part_count, sizeof *notes);
    int32_t *next = malloc(((size_t)graph->count + 1) * sizeof *next);
    bool good = borders->weights && borders->first && notes && next;
    for (int32_t v = graph->count; good && v-- > 0;) {
        borders->weights[parts[v]] += archsim_vertex_weight(graph, v);
        if (on_border(graph, parts, v)) {
            next[v] = notes[parts[v]].head;
            notes[parts[v]].head = v + 1;
        }
    }
    for (int32_t part = 0; good && part < part_count; part++) {
        for (int32_t v = notes[part].head - 1; good && v >= 0; v = next[v] - 1)
            good = add_vertex(graph, parts, v, sizes ? sizes[v] : 1, notes, borders);
        borders->first[part + 1] = borders->list.count;
    }
    free(notes);
    free(next);
    return good ? ARCHSIM_OK : archsim_no_memory(err);
}

void archsim_borders_clear(archsim_borders *borders)
{
    free(borders->weights);
    free(borders->first);
    free(borders->list.items);
    *borders = (archsim_borders){0};
}

int64_t archsim_borders_cut(const archsim_borders *borders, const int32_t *nodes)
{
    int64_t cut = 0;
    for (int32_t part = 0; part < borders->part_count; part++) {
        for (size_t i = borders->first[part]; i < borders->first[part + 1]; i++) {
            const archsim_border *border = &borders->list.items[i];
            cut += !nodes || nodes[border->peer] != nodes[part] ? border->cut : 0;
        }
    }
    return cut / 2;
}
