/* Measured runs beside a sweep's predictions. */
#ifndef ARCHSIM_STUDY_SWEEP_OVERLAY_H
#define ARCHSIM_STUDY_SWEEP_OVERLAY_H

#include "core/study/sweep/grid.h"

/** Give a scaling the runs, each with the one series that has its values. The grids made it. */
archsim_status archsim_overlay_runs(const archsim_runs *runs, const archsim_grid *grids,
                                    size_t grid_count, archsim_scaling *scaling,
                                    archsim_error *err);

#endif
