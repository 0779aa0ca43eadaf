/* Where the steps of a program, a mesh's solver or a trace begin on rank 0, in a run's log. */
#ifndef ARCHSIM_VIZ_GANTT_STEPS_H
#define ARCHSIM_VIZ_GANTT_STEPS_H

#include "viz/document/document.h"
#include "viz/gantt/timeline.h"

#define ARCHSIM_STEPS_REMARK "Dotted lines are where rank 0 begins a step."

typedef struct {
    double start_s;
    double number; /* from 1; 0 past a sampled stretch, whose steps ran in no one order */
    size_t row;    /* of the log, by which it was counted */
} archsim_step_mark;

typedef struct {
    archsim_step_mark *marks;
    size_t count;
} archsim_steps;

/**
 * The log names no loops, so steps are counted by a computation that each does exactly once. There
 * are none if no such computation can be found. The timeline is that of the whole run, or of a
 * part.
 */
archsim_steps archsim_steps_find(archsim_document *document, const archsim_timeline *timeline);

/** For an algorithm without loops: where rank 0's calls repeat. O(n log n) for n calls. */
archsim_steps archsim_steps_by_recurrence(archsim_document *document);

#endif
