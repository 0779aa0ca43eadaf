/* A run on a mesh that also tries every method of splitting it, and scores each. */
#ifndef ARCHSIM_MAPPING_MESH_COMPARE_H
#define ARCHSIM_MAPPING_MESH_COMPARE_H

#include "archsim/partition.h"
#include "core/base/arena.h"

/** As in archsim_partitioning. */
typedef struct {
    archsim_arena *arena; /* for all the rest; set it before the run */
    const int32_t *ranks;
    archsim_mesh_part *parts;
    size_t part_count;
    archsim_partition_score *scores;
    size_t score_count;
} archsim_split_comparison;

/**
 * A stand-in for a mesh, in the arena; NULL when memory runs out. Its first run fills
 * in the comparison, and later ones keep the parts that were chosen.
 */
const archsim_algorithm *archsim_comparing(const archsim_algorithm *mesh,
                                           archsim_split_comparison *comparison,
                                           archsim_arena *arena);

#endif
