/* Reading a series of points: its speed-ups, its landmarks, and what limits it. */
#ifndef ARCHSIM_STUDY_SWEEP_SERIES_H
#define ARCHSIM_STUDY_SWEEP_SERIES_H

#include "archsim/sweep.h"
#include "core/study/uncertainty/forecast.h"
#include "core/study/workspace.h"

/**
 * Make series out of points that have their cores, which rise, and a time or a problem. Fills in
 * the points' speedup, efficiency and core_hours, and the series' landmarks. Reads series->weak.
 */
void archsim_series_summarise(archsim_series *series, archsim_point *points, size_t count);

archsim_ratio archsim_ratio_make(double value, archsim_spread spread);

/** The knee, else the last point that fits; NULL if none does. */
const archsim_point *archsim_series_limit(const archsim_series *series);

/** Whether what limits the series is waiting, other than for uneven work. */
bool archsim_series_is_held_by_waits(const archsim_series *series);

/**
 * One sentence on where the cores' time goes, from the splits; NULL for fewer than two points.
 * delay is archsim_main_delay of the limit, or NULL.
 */
const char *archsim_series_why(const archsim_series *series, const char *delay,
                               archsim_workspace *space);

#endif
