/* Splitting by position: recursive coordinate bisection, and slabs. */
#include <math.h>
#include <stdlib.h>

#include "core/base/map.h"
#include "core/mapping/mesh/search.h"

typedef struct {
    float at[3];
    int32_t cell;
} spot;

typedef struct {
    const archsim_weighted_graph *graph;
    int32_t *parts;
    int axis; /* of every cut, or -1 for each piece's longest */
} cutter;

static void find_centres(const archsim_mesh *mesh, spot *spots)
{
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        int32_t first = mesh->first_corner[cell], count = mesh->first_corner[cell + 1] - first;
        for (int axis = 0; axis < 3; axis++) {
            double sum = 0; /* from the first node, so that far-off meshes keep their digits */
            for (int32_t i = first; i < first + count; i++)
                sum += mesh->nodes[mesh->corners[i]][axis] - mesh->nodes[0][axis];
            spots[cell].at[axis] = (float)(sum / count);
        }
    }
}

/* Hops from a cell. A piece that it does not reach follows on. Returns the last cell reached. */
static int32_t count_hops(const archsim_weighted_graph *graph, int32_t start, int32_t *hops,
                          int32_t *queue)
{
    for (int32_t v = 0; v < graph->count; v++)
        hops[v] = -1;
    queue[0] = start;
    hops[start] = 0;
    for (int32_t at = 0, end = 1, unreached = 0; end < graph->count; at++) {
        if (at == end) {
            while (hops[unreached] >= 0)
                unreached++;
            hops[unreached] = hops[queue[at - 1]] + 1;
            queue[end++] = unreached;
        }
        for (int32_t v = queue[at], e = graph->first[v]; e < graph->first[v + 1]; e++) {
            if (hops[graph->neighbours[e]] < 0) {
                hops[graph->neighbours[e]] = hops[v] + 1;
                queue[end++] = graph->neighbours[e];
            }
        }
    }
    return queue[graph->count - 1];
}

static float nearest_start(const spot *s, int axes)
{
    return axes == 1 ? s->at[0] : fminf(s->at[0], s->at[1]);
}

/* A graph has no coordinates, so the hops from three cells that lie far apart stand in. */
static bool invent_coordinates(const archsim_weighted_graph *graph, int axes, spot *spots)
{
    int32_t *hops = calloc(2 * (size_t)graph->count, sizeof *hops);
    if (!hops)
        return false;
    int32_t start = count_hops(graph, 0, hops, hops + graph->count);
    for (int axis = 0; axis < axes; axis++) {
        count_hops(graph, start, hops, hops + graph->count);
        for (int32_t v = 0; v < graph->count; v++)
            spots[v].at[axis] = (float)hops[v];
        for (int32_t v = 0; axis + 1 < axes && v < graph->count; v++) {
            if (nearest_start(&spots[v], axis + 1) > nearest_start(&spots[start], axis + 1))
                start = v;
        }
    }
    free(hops);
    return true;
}

static int longest_axis(const spot *spots, int32_t count)
{
    int longest = 0;
    float length = 0;
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (int32_t i = 0; i < count; i++) {
            low = spots[i].at[axis] < low ? spots[i].at[axis] : low;
            high = spots[i].at[axis] > high ? spots[i].at[axis] : high;
        }
        if (high - low > length) {
            length = high - low;
            longest = axis;
        }
    }
    return longest;
}

static bool comes_before(const spot *a, const spot *b, int axis)
{
    if (a->at[axis] != b->at[axis])
        return a->at[axis] < b->at[axis];
    int next = (axis + 1) % 3;
    return a->at[next] != b->at[next] ? a->at[next] < b->at[next] : a->cell < b->cell;
}

static void swap(spot *a, spot *b)
{
    spot kept = *a;
    *a = *b;
    *b = kept;
}

/* Quickselect by weight: bring the lowest spots, of about that weight, to the front. */
static int32_t select_lowest(const cutter *c, spot *spots, int32_t count, int axis, double weight)
{
    int32_t low = 0, high = count;
    for (uint64_t draw = 1; low < high; draw++) {
        spot *pivot = &spots[high - 1];
        swap(&spots[low + (int32_t)(archsim_mix(draw) % (uint64_t)(high - low))], pivot);
        int32_t middle = low;
        int64_t below = 0;
        for (int32_t i = low; i < high - 1; i++) {
            if (comes_before(&spots[i], pivot, axis)) {
                below += archsim_vertex_weight(c->graph, spots[i].cell);
                swap(&spots[i], &spots[middle++]);
            }
        }
        swap(&spots[middle], pivot);
        double own = archsim_vertex_weight(c->graph, spots[middle].cell);
        if ((double)below + own / 2 > weight) {
            high = middle;
        } else {
            weight -= (double)below + own;
            low = middle + 1;
        }
    }
    return low;
}

static void cut(const cutter *c, spot *spots, int32_t count, int32_t first_part, int32_t part_count)
{
    int64_t weight = 0;
    for (int32_t i = 0; i < count; i++) {
        c->parts[spots[i].cell] = first_part;
        weight += archsim_vertex_weight(c->graph, spots[i].cell);
    }
    if (part_count == 1)
        return;
    int32_t half = part_count / 2;
    int axis = c->axis >= 0 ? c->axis : longest_axis(spots, count);
    int32_t low = select_lowest(c, spots, count, axis, (double)weight * half / part_count);
    cut(c, spots, low, first_part, half);
    cut(c, spots + low, count - low, first_part + half, part_count - half);
}

archsim_status archsim_split_by_position(const archsim_mesh_model *model, bool slabs,
                                         int32_t part_count, int32_t *parts, archsim_error *err)
{
    const archsim_weighted_graph *graph = &model->graph;
    spot *spots = calloc((size_t)graph->count, sizeof *spots);
    if (spots && model->mesh.nodes) {
        find_centres(&model->mesh, spots);
    } else if (!spots || !invent_coordinates(graph, slabs ? 1 : 3, spots)) {
        free(spots);
        return archsim_no_memory(err);
    }
    for (int32_t i = 0; i < graph->count; i++)
        spots[i].cell = i;
    cutter c = {graph, parts, slabs ? longest_axis(spots, graph->count) : -1};
    cut(&c, spots, graph->count, 0, part_count);
    free(spots);
    return ARCHSIM_OK;
}
