/* The series of one algorithm in a sweep: one for each combination of the lists. */
#ifndef ARCHSIM_STUDY_SWEEP_GRID_H
#define ARCHSIM_STUDY_SWEEP_GRID_H

#include "archsim/sweep.h"
#include "core/study/tariff.h"
#include "core/study/uncertainty/assess.h"

typedef struct {
    archsim_case *simulated;
    const archsim_used_value *values; /* one for each axis */
    const archsim_tariff *tariff;
} archsim_grid_point;

typedef struct {
    archsim_grid_point *points; /* by rising cores */
    size_t count;
    archsim_case *better; /* a clearly faster count that the list skipped; else NULL */
} archsim_grid_series;

/** All in the study's scratch, but for the values' texts. */
typedef struct {
    archsim_study_context *study;
    const archsim_evidence *evidence;
    archsim_grid_series *series;
    size_t series_count;
    size_t axis_count;
    size_t fixed_count;      /* of the axes, the first so many keep one value in a series */
    archsim_settings varied; /* one for each parameter that is an axis */
    archsim_case *cases;     /* of all points, in their order */
    size_t case_count;
} archsim_grid;

/**
 * Simulate and assess the points. `name` is the value of a first axis "algorithm", or NULL for
 * none. *room is how many points the sweep may still have. If no point fits, that is no error.
 */
archsim_status archsim_grid_run(archsim_study_context *study, const archsim_sweep_options *options,
                                const char *name, double *room, archsim_grid *grid,
                                archsim_error *err);

#endif
