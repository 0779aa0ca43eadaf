/*
 * Meshes. archsim_algorithm_load reads one as an algorithm: a solver that updates its cells and
 * exchanges those on the borders between its parts.
 */
#ifndef ARCHSIM_MESH_H
#define ARCHSIM_MESH_H

#include <stdint.h>

#include "archsim/model.h"

ARCHSIM_BEGIN_DECLS

typedef struct {
    const char *name; /* "tri", "tet10" */
    int64_t count;
} archsim_mesh_elements;

/** Cells are a graph's vertices, or a Gmsh file's elements of the highest dimension, in order. */
typedef struct {
    const char *format; /* "METIS graph", "Gmsh 4.1 binary" */
    int32_t cell_count;
    /* Cell i touches neighbours[first[i]] up to but without neighbours[first[i + 1]]. */
    const int32_t *first, *neighbours;

    /* Without geometry, these are 0. */
    int dimensions; /* of the cells */
    int32_t node_count;
    const double (*nodes)[3];
    const int32_t *first_corner, *corners; /* each cell's nodes, listed as its neighbours are */
    const archsim_mesh_elements *elements; /* all in the file, by type */
    size_t element_type_count;

    const int32_t *parts; /* by cell, from a partition file; else NULL */
    int32_t part_count;
} archsim_mesh;

/** NULL if the algorithm is no mesh. It lives as long as the algorithm. */
const archsim_mesh *archsim_mesh_of(const archsim_algorithm *algorithm);

/**
 * Read a file whose line i holds the rank that owns cell i. That fixes the parts and the number of
 * processes. Call it before any thread uses the algorithm.
 */
archsim_status archsim_mesh_read_parts(archsim_algorithm *algorithm, const char *path,
                                       archsim_error *err);

ARCHSIM_END_DECLS

#endif
