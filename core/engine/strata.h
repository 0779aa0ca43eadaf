/* A loop's iterations in blocks, and the blocks sorted into strata of like ones. */
#ifndef ARCHSIM_ENGINE_STRATA_H
#define ARCHSIM_ENGINE_STRATA_H

#include "core/engine/fold.h"

typedef struct {
    int64_t blocks;
    ARCHSIM_ARRAY(int64_t)
    starts; /* of all its blocks, or of evenly spaced ones if they are many */
    int64_t stride;
} archsim_stratum;

/** Empty when zeroed. */
typedef struct {
    int64_t block_length;
    int64_t tail; /* the first of the last iterations, which are in no block */
    ARCHSIM_ARRAY(archsim_stratum) list; /* in the order of their first blocks */
} archsim_strata;

/**
 * Sort the iterations from `first` up to `end`, in blocks of at least `shortest`. The list stays
 * empty if they are too unlike.
 */
archsim_status archsim_strata_find(archsim_engine *engine, archsim_classifier *classifier,
                                   int64_t first, int64_t end, int64_t shortest,
                                   archsim_strata *strata);

/** Where the nth block to be run begins. The first few are spread over the whole stratum. */
int64_t archsim_stratum_pick(const archsim_stratum *stratum, int64_t n);

void archsim_strata_clear(archsim_strata *strata);

#endif
