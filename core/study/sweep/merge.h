/* Scalings that were worked out apart, as one. */
#ifndef ARCHSIM_STUDY_SWEEP_MERGE_H
#define ARCHSIM_STUDY_SWEEP_MERGE_H

#include "archsim/sweep.h"
#include "core/study/workspace.h"

/**
 * Put the series and runs of one or more parts in a row, under the first one's subject. The axes
 * are those of all parts; where a point has no value of one, its text is NULL.
 */
archsim_status archsim_scaling_merge(const archsim_scaling *parts, size_t count,
                                     archsim_workspace *space, archsim_scaling *all,
                                     archsim_error *err);

#endif
