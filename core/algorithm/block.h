/* Measured timings of a piece of code, for each kind of element. */
#ifndef ARCHSIM_ALGORITHM_BLOCK_H
#define ARCHSIM_ALGORITHM_BLOCK_H

#include "core/machine/hardware.h"

/** The timings for one kind of element. */
typedef struct archsim_block_series {
    const char *on; /* a kind, name or declaration of an element; "" for any other */
    size_t timing_count, size_count;
    double least_count, most_count;    /* 0 if no count was stated */
    double mean_s, jitter_s;           /* with one size */
    const struct archsim_curve *curve; /* with several */
} archsim_block_series;

typedef struct {
    const char *name;
    archsim_location location;
    size_t index; /* in the algorithm's blocks */
    const archsim_block_series *series;
    size_t series_count;
    uint64_t timings_hash;
} archsim_block;

typedef struct {
    double mean_s;
    double error_s;  /* the standard error of the mean; 0 for a single repeat */
    double jitter_s; /* the standard deviation of the repeats */
    /* The factor by which count lies outside the measured counts; 1 inside them. */
    double stretch;
    double repeats; /* timings behind the mean; along a curve, the average for one size */
} archsim_block_time;

/** One repeat of a measurement. */
typedef struct {
    const char *on; /* as in a series; it must live as long as the block */
    double count;   /* 0 for none stated */
    double seconds;
} archsim_block_timing;

/** Fill in a block's series from timings, which get sorted. method names a curve, or is NULL. */
archsim_status archsim_block_build(archsim_block *block, archsim_block_timing *timings,
                                   size_t count, const char *method, archsim_arena *arena,
                                   archsim_error *err);

/** The timings that serve an element, or NULL. */
const archsim_block_series *archsim_block_series_for(const archsim_block *block,
                                                     const archsim_element_spec *element);

/**
 * The block's time for count items on one element; a negative count means as measured.
 * ARCHSIM_ERR_CAPACITY if it has no timings for that element.
 */
archsim_status archsim_block_time_on(const archsim_block *block,
                                     const archsim_element_spec *element, double count,
                                     archsim_block_time *time, archsim_error *err);

#endif
