#include "algo/mesh/shapes.h"

#include <stdlib.h>
#include <string.h>

enum {
    POINT,
    LINE,
    TRI,
    QUAD,
    TET,
    PYRAMID,
    PRISM,
    HEX
};

static const archsim_table_value_shape shapes[] = {
    [POINT] = {"point", 0, 1, {NULL}},
    [LINE] = {"line", 1, 2, {"0", "1"}},
    [TRI] = {"tri", 2, 3, {"01", "12", "20"}},
    [QUAD] = {"quad", 2, 4, {"01", "12", "23", "30"}},
    [TET] = {"tet", 3, 4, {"012", "013", "023", "123"}},
    [PYRAMID] = {"pyramid", 3, 5, {"0123", "014", "124", "234", "304"}},
    [PRISM] = {"prism", 3, 6, {"012", "345", "0143", "1254", "2035"}},
    [HEX] = {"hex", 3, 8, {"0123", "4567", "0154", "1265", "2376", "3047"}},
};

/* Numbered as in Gmsh's GmshDefines.h. */
static const struct {
    int16_t shape, nodes;
} types[ARCHSIM_GMSH_TYPES] = {
    [1] = {LINE, 2},       [2] = {TRI, 3},       [3] = {QUAD, 4},       [4] = {TET, 4},
    [5] = {HEX, 8},        [6] = {PRISM, 6},     [7] = {PYRAMID, 5},    [8] = {LINE, 3},
    [9] = {TRI, 6},        [10] = {QUAD, 9},     [11] = {TET, 10},      [12] = {HEX, 27},
    [13] = {PRISM, 18},    [14] = {PYRAMID, 14}, [15] = {POINT, 1},     [16] = {QUAD, 8},
    [17] = {HEX, 20},      [18] = {PRISM, 15},   [19] = {PYRAMID, 13},  [20] = {TRI, 9},
    [21] = {TRI, 10},      [22] = {TRI, 12},     [23] = {TRI, 15},      [24] = {TRI, 15},
    [25] = {TRI, 21},      [26] = {LINE, 4},     [27] = {LINE, 5},      [28] = {LINE, 6},
    [29] = {TET, 20},      [30] = {TET, 35},     [31] = {TET, 56},      [32] = {TET, 22},
    [33] = {TET, 28},      [36] = {QUAD, 16},    [37] = {QUAD, 25},     [38] = {QUAD, 36},
    [39] = {QUAD, 12},     [40] = {QUAD, 16},    [41] = {QUAD, 20},     [90] = {PRISM, 40},
    [91] = {PRISM, 75},    [92] = {HEX, 64},     [93] = {HEX, 125},     [94] = {HEX, 216},
    [99] = {HEX, 32},      [106] = {PRISM, 126}, [118] = {PYRAMID, 30}, [119] = {PYRAMID, 55},
    [120] = {PYRAMID, 91}, [137] = {TET, 16},
};

archsim_element_type archsim_gmsh_type(int64_t number)
{
    if (number < 0 || number >= ARCHSIM_GMSH_TYPES || types[number].nodes == 0)
        return (archsim_element_type){0};
    return (archsim_element_type){&shapes[types[number].shape], types[number].nodes};
}

enum {
    NOT_PERIODIC = -1
};

typedef struct {
    int32_t nodes[4]; /* rising; INT32_MAX where it has fewer */
    int32_t cell;
} face;

static const archsim_table_value_shape *shape_of(const archsim_mesh *mesh, int32_t cell)
{
    const archsim_table_value_shape *shape = shapes;
    while (shape->dimensions != mesh->dimensions ||
           shape->corners != mesh->first_corner[cell + 1] - mesh->first_corner[cell])
        shape++;
    return shape;
}

/* With stand-ins for the nodes, if they are given. */
static face face_of(const archsim_mesh *mesh, const int32_t *stand_ins, int32_t cell,
                    const char *digits)
{
    face f = {{INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX}, cell};
    for (int i = 0; digits[i]; i++) {
        int32_t node = mesh->corners[mesh->first_corner[cell] + digits[i] - '0'];
        node = stand_ins ? stand_ins[node] : node;
        int at = i;
        for (; at > 0 && f.nodes[at - 1] > node; at--)
            f.nodes[at] = f.nodes[at - 1];
        f.nodes[at] = node;
    }
    return f;
}

static int compare_nodes(const face *a, const face *b)
{
    for (int i = 1; i < 4; i++) {
        if (a->nodes[i] != b->nodes[i])
            return a->nodes[i] < b->nodes[i] ? -1 : 1;
    }
    return 0;
}

static int compare_faces(const void *left, const void *right)
{
    const face *a = left, *b = right;
    int order = compare_nodes(a, b);
    return order ? order : (a->cell > b->cell) - (a->cell < b->cell);
}

/* Count each face under its lowest node and, unless faces is NULL, file it there. */
static void file_faces(const archsim_mesh *mesh, const int32_t *stand_ins, size_t *ends,
                       face *faces)
{
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        for (const char *const *digits = shape_of(mesh, cell)->faces; *digits; digits++) {
            face f = face_of(mesh, stand_ins, cell, *digits);
            if (f.nodes[0] == NOT_PERIODIC)
                continue;
            size_t at = ends[f.nodes[0]]++;
            if (faces)
                faces[at] = f;
        }
    }
}

static bool match_faces(face *faces, size_t count, archsim_index_pairs *found, int64_t *crowded)
{
    qsort(faces, count, sizeof *faces, compare_faces);
    for (size_t i = 1, sharing = 1; i < count; i++) {
        sharing = compare_nodes(&faces[i - 1], &faces[i]) == 0 ? sharing + 1 : 1;
        *crowded += sharing == 3;
        if (sharing > 1 && faces[i - 1].cell != faces[i].cell &&
            !archsim_array_push(found, (archsim_index_pair){{faces[i - 1].cell, faces[i].cell}}))
            return false;
    }
    return true;
}

static bool find_joints(const archsim_mesh *mesh, const int32_t *stand_ins,
                        archsim_index_pairs *found, int64_t *crowded)
{
    size_t *ends = calloc((size_t)mesh->node_count, sizeof *ends), total = 0;
    if (!ends)
        return false;
    file_faces(mesh, stand_ins, ends, NULL);
    for (int32_t node = 0; node < mesh->node_count; node++) {
        total += ends[node];
        ends[node] = total - ends[node];
    }
    face *faces = calloc(total + 1, sizeof *faces);
    bool good = faces;
    if (good)
        file_faces(mesh, stand_ins, ends, faces);
    for (size_t node = 0, begin = 0; good && node < (size_t)mesh->node_count; begin = ends[node++])
        good = match_faces(faces + begin, ends[node] - begin, found, crowded);
    free(faces);
    free(ends);
    return good;
}

static int32_t stand_in_of(int32_t *stand_ins, int32_t node)
{
    if (stand_ins[node] == NOT_PERIODIC)
        stand_ins[node] = node;
    for (; stand_ins[node] != node; node = stand_ins[node])
        stand_ins[node] = stand_ins[stand_ins[node]];
    return node;
}

/* One node stands in for all its twins, and then the faces that have only such nodes are matched.
 */
static bool find_periodic_joints(const archsim_mesh *mesh, const archsim_index_pairs *twins,
                                 archsim_index_pairs *found)
{
    size_t size = (size_t)mesh->node_count * sizeof(int32_t);
    int32_t *stand_ins = malloc(size);
    if (!stand_ins)
        return false;
    memset(stand_ins, NOT_PERIODIC, size);
    for (size_t i = 0; i < twins->count; i++) {
        int32_t first = stand_in_of(stand_ins, twins->items[i].ends[0]);
        stand_ins[first] = stand_in_of(stand_ins, twins->items[i].ends[1]);
    }
    for (size_t i = 0; i < 2 * twins->count; i++) {
        int32_t node = twins->items[i / 2].ends[i % 2];
        stand_ins[node] = stand_in_of(stand_ins, node);
    }
    int64_t crowded = 0;
    bool good = find_joints(mesh, stand_ins, found, &crowded);
    free(stand_ins);
    return good;
}

/* Two cells may share several faces. */
static void drop_repeats(archsim_weighted_graph *graph)
{
    int32_t kept = 0;
    for (int32_t cell = 0; cell < graph->count; cell++) {
        int32_t e = graph->first[cell];
        for (graph->first[cell] = kept; e < graph->first[cell + 1]; e++) {
            int32_t at = graph->first[cell];
            graph->neighbours[kept] = graph->neighbours[e];
            while (graph->neighbours[at] != graph->neighbours[kept])
                at++;
            kept += at == kept;
        }
    }
    graph->first[graph->count] = kept;
}

bool archsim_join_cells(const archsim_mesh *mesh, const archsim_index_pairs *twins,
                        archsim_weighted_graph *graph, int64_t *crowded)
{
    archsim_index_pairs found = {0};
    *crowded = 0;
    bool good = find_joints(mesh, NULL, &found, crowded) &&
                (twins->count == 0 || find_periodic_joints(mesh, twins, &found));
    *graph =
        (archsim_weighted_graph){.count = mesh->cell_count,
                                 .first = calloc((size_t)mesh->cell_count + 1, sizeof(int32_t)),
                                 .neighbours = calloc(2 * found.count + 1, sizeof(int32_t))};
    good = good && graph->first && graph->neighbours;
    for (size_t i = 0; good && i < 2 * found.count; i++)
        graph->first[found.items[i / 2].ends[i % 2]]++;
    for (int32_t cell = 0; good && cell < graph->count; cell++)
        graph->first[cell + 1] += graph->first[cell];
    for (size_t i = 0; good && i < 2 * found.count; i++) {
        const int32_t *cells = found.items[i / 2].ends;
        graph->neighbours[--graph->first[cells[i % 2]]] = cells[1 - i % 2];
    }
    if (good)
        drop_repeats(graph);
    free(found.items);
    return good;
}
