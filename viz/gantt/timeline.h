/* What every Gantt chart of a run shares: where a moment lies, and an operation's colour. */
#ifndef ARCHSIM_VIZ_GANTT_TIMELINE_H
#define ARCHSIM_VIZ_GANTT_TIMELINE_H

#include "archsim/simulate.h"
#include "core/base/arena.h"
#include "viz/plot/svg.h"

/** Time that was added, not simulated. It is drawn shorter than it is if it would crowd the rest.
 */
typedef struct {
    double start_s, end_s;
    double from, to; /* places */
    int64_t repeats;
} archsim_fold;

enum {
    ARCHSIM_MAX_PAINTS = 17
};

typedef struct {
    archsim_key key;
    archsim_kind kind;
    bool dark; /* takes white text */
} archsim_paint;

typedef struct {
    const archsim_result *run;
    const archsim_fold *folds; /* in order of time */
    size_t fold_count;
    double places_per_s;                      /* outside the folds */
    archsim_paint paints[ARCHSIM_MAX_PAINTS]; /* the longest operations have their own */
    size_t paint_count;                       /* the last is for waiting */
    const uint8_t *operation_paints;
} archsim_timeline;

/** False when memory runs out. */
bool archsim_timeline_build(const archsim_result *run, archsim_arena *arena,
                            archsim_timeline *timeline);

/** From 0 at the start to 1 at the makespan. O(log folds). */
double archsim_timeline_place(const archsim_timeline *timeline, double seconds);

/** Where a row's bar begins. What was under way at a fold is logged as its last repeat, which
 * starts inside the fold; its bar also stands for the one that started before. */
double archsim_timeline_start_s(const archsim_timeline *timeline, const archsim_log_row *row);

size_t archsim_timeline_paint(const archsim_timeline *timeline, const archsim_log_row *row);

#endif
