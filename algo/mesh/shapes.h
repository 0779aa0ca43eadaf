/* Gmsh's types of element, and the graph of the cells that share a face. */
#ifndef ARCHSIM_ALGO_MESH_SHAPES_H
#define ARCHSIM_ALGO_MESH_SHAPES_H

#include "core/mapping/mesh/model.h"

enum {
    ARCHSIM_GMSH_TYPES = 138, /* the highest known, and one */
    ARCHSIM_MOST_CORNERS = 8
};

typedef struct {
    const char *name;
    int dimensions, corners; /* the corners are an element's first nodes */
    const char *faces[7];    /* the digits of each one's corners; NULL after the last */
} archsim_table_value_shape;

typedef struct {
    const archsim_table_value_shape *shape; /* NULL for an unknown type */
    int nodes;
} archsim_element_type;

archsim_element_type archsim_gmsh_type(int64_t number);

typedef struct {
    int32_t ends[2];
} archsim_index_pair;

typedef ARCHSIM_ARRAY(archsim_index_pair) archsim_index_pairs;

/**
 * From the mesh's corners, and the pairs of nodes that periodic boundaries make one. Cells that
 * share one face are joined in a chain, and *crowded counts the faces that have more than two.
 * False when memory runs out.
 */
bool archsim_join_cells(const archsim_mesh *mesh, const archsim_index_pairs *twins,
                        archsim_weighted_graph *graph, int64_t *crowded);

#endif
