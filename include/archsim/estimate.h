/* Predictions from measured runs alone, without a machine or an algorithm. */
#ifndef ARCHSIM_ESTIMATE_H
#define ARCHSIM_ESTIMATE_H

#include "archsim/runs.h"
#include "archsim/sweep.h"

ARCHSIM_BEGIN_DECLS

/**
 * Add the runs of a table, as archsim_runs_read does, or of a file in Extra-P's text format.
 *
 * region and metric choose among an Extra-P file's measurements. NULL means the first region, and
 * the metric "time" or else the first.
 */
archsim_status archsim_timings_read(archsim_runs *runs, const char *path, const char *region,
                                    const char *metric, archsim_error *err);

/** Whether the problem grows with the cores. Zero leaves that to the runs. */
typedef enum {
    ARCHSIM_SCALING_UNSTATED,
    ARCHSIM_SCALING_STRONG,
    ARCHSIM_SCALING_WEAK
} archsim_scaling_kind;

typedef struct {
    const int64_t *cores; /* none: the measured counts */
    size_t core_count;
    /* -D: values for the runs' other columns; every combination is a series. A column that varies
     * and is not named here takes each of its measured values. */
    const archsim_axis *axes;
    size_t axis_count;
    const char *method; /* NULL for the simplest scaling law that fits */
    archsim_scaling_kind scaling;
} archsim_estimate_options;

/** Owns all that it points to. */
typedef struct archsim_estimation {
    /* As a sweep gives it, but the subject's machine is "", its algorithm is the runs' source, and
     * the points have no nodes, split or load balance. */
    archsim_scaling scaling;
    const char *method;  /* that was used: "amdahl" */
    const char *formula; /* for people, in seconds: "4 + 96 / cores"; one for each variant */
    double misfit_pct;   /* the typical distance of the runs from the curve */
    const archsim_timing_point *runs;
    size_t run_count;
} archsim_estimation;

archsim_status archsim_estimate(const archsim_runs *runs, const archsim_estimate_options *options,
                                archsim_estimation **out, archsim_error *err);
void archsim_estimation_destroy(archsim_estimation *result);

ARCHSIM_END_DECLS

#endif
