/* What a set of runs covers: the ranges outside which a prediction is extrapolated. */
#ifndef ARCHSIM_STUDY_FIT_COVERAGE_H
#define ARCHSIM_STUDY_FIT_COVERAGE_H

#include "core/study/fit/measured.h"

typedef struct {
    const archsim_measured *measured;
    const char **names; /* "cores", "algorithm.nx" */
    size_t count;
    double *values; /* a row for each case */
} archsim_coverage;

/**
 * Tabulate the simulated cases' cores, threads and parameters. Those that `fitted` sets are left
 * out, and so are run lengths: parameters that only repeat the same work more often.
 */
archsim_status archsim_coverage_find(const archsim_measured *measured, archsim_settings fitted,
                                     archsim_coverage *coverage, archsim_error *err);

/** The ranges over the chosen cases, or all for NULL; in workspace, with the names borrowed. */
archsim_measured_range *archsim_coverage_ranges(const archsim_coverage *coverage,
                                                const bool *chosen, archsim_workspace *space);

#endif
