/* Reading a series of points: its speed-ups, its landmarks, and what limits it. */
#ifndef ARCHSIM_STUDY_SWEEP_SERIES_H
#define ARCHSIM_STUDY_SWEEP_SERIES_H

#include "archsim/sweep.h"
#include "core/study/uncertainty/assess.h"
#include "core/study/workspace.h"

/**
 * Make series out of points that have their cores, which rise, and a time and a cost, or a problem.
 * Fills in the points' speedup and efficiency, and the series' landmarks. Reads series->weak.
 */
void archsim_series_summarise(archsim_series *series, archsim_point *points, size_t count);

archsim_ratio archsim_ratio_make(double value, archsim_spread spread);

/** A value that goes as a's time over b's. It has an interval if both times do. */
archsim_ratio archsim_ratio_between(double value, const archsim_case *a, const archsim_case *b);

/** Whether what lies behind the best by this ratio may be as good. */
bool archsim_ratio_is_close(archsim_ratio behind);

/* The rest is for a series in which some point fits. */

/** The last point that fits. */
const archsim_point *archsim_series_last(const archsim_series *series);

/** The knee, else the last point that fits. */
const archsim_point *archsim_series_limit(const archsim_series *series);

/** Fill in why and why_stop. `sleep` is the name that all the algorithm's sleeps have, or NULL. */
void archsim_series_explain(archsim_series *series, const char *sleep, archsim_workspace *space);

#endif
