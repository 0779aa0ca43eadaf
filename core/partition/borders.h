/* Which parts of a graph touch, and how much passes between them. */
#ifndef ARCHSIM_PARTITION_BORDERS_H
#define ARCHSIM_PARTITION_BORDERS_H

#include "core/partition/partition.h"

/** From one part towards another. */
typedef struct {
    int32_t peer;
    int64_t cut;    /* the weight of the edges between them */
    int64_t volume; /* the size of this part's vertices that have a neighbour in the other */
} archsim_border;

/** Empty when zeroed. */
typedef struct {
    int32_t part_count;
    int64_t *weights; /* by part */
    size_t *first;    /* where each part's borders begin; one more entry ends the last */
    ARCHSIM_ARRAY(archsim_border) list;
} archsim_borders;

/** sizes may be NULL, for 1 each. Clear the borders even if this fails. O(vertices + edges). */
archsim_status archsim_borders_find(const archsim_weighted_graph *graph, const int32_t *sizes,
                                    const int32_t *parts, int32_t part_count,
                                    archsim_borders *borders, archsim_error *err);
void archsim_borders_clear(archsim_borders *borders);

/** The weight of the edges between parts on different nodes; for NULL, between all parts. */
int64_t archsim_borders_cut(const archsim_borders *borders, const int32_t *nodes);

#endif
