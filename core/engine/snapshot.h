/* The whole state of a run, relative to now, and the totals so far. */
#ifndef ARCHSIM_ENGINE_SNAPSHOT_H
#define ARCHSIM_ENGINE_SNAPSHOT_H

#include "core/engine/activity.h"
#include "core/engine/fold.h"

typedef struct {
    archsim_loop *live; /* good only until the run goes on */
    archsim_loop copy;
    int32_t lane;
} archsim_seen_loop;

typedef struct {
    const double *live;
    double value;
} archsim_seen_total;

/**
 * One lane's state. Its times are summed with weights that differ from activity to activity, so
 * that a snapshot is as small as the lanes are few, and equal sums mean equal times.
 */
typedef struct {
    uint64_t hash; /* of all that is discrete */
    uint32_t words;
    bool is_active;             /* it has something under way that will end by itself */
    double left_s, left_weight; /* over its events */
    double age_s, age_weight;   /* over its activities */
    double standing_weight;     /* of those that the earlier snapshot had too */
} archsim_seen_lane;

/** Empty when zeroed. */
struct archsim_snapshot {
    uint64_t hash; /* of what belongs to no lane */
    ARCHSIM_ARRAY(archsim_seen_lane) lanes;
    ARCHSIM_ARRAY(archsim_seen_loop) loops;
    ARCHSIM_ARRAY(archsim_seen_total) totals;
    double now_s, clock_s;
    uint64_t serial;
    size_t log_count, event_count;
    bool order_matters, out_of_memory;
};

static inline bool archsim_has_taker(const archsim_activity *activity)
{
    return activity->kind == ARCHSIM_MESSAGE && activity->message.matched;
}

/** For the rules' `describe`: one part of an activity ends so soon, if nothing changes. */
void archsim_snapshot_event(archsim_snapshot *snapshot, const archsim_activity *activity, int part,
                            uint64_t later_events, double left_s);

/** `earlier` is the one that it will be compared with. */
archsim_status archsim_snapshot_take(archsim_engine *engine, const archsim_snapshot *earlier,
                                     archsim_snapshot *snapshot);

/** Take only what archsim_skip_time needs. */
archsim_status archsim_totals_keep(archsim_engine *engine, archsim_snapshot *snapshot);

/** Whether the run does from `later` on what it did from `earlier` on, while its loops last. */
bool archsim_snapshot_repeats(const archsim_snapshot *earlier, const archsim_snapshot *later);

/** Processes that run ahead of the last do more than their share of work in a stretch of time. */
typedef struct {
    double time, work;
    const double *lanes; /* for each one's own time; NULL for `time` */
} archsim_scale_factors;

/**
 * Add a multiple of the stretch since a snapshot to the run's time, its totals and its log. The
 * clock stays, and so do all events. `repeated` is the snapshot of now that equals it, or NULL.
 */
archsim_status archsim_skip_time(archsim_engine *engine, const archsim_snapshot *since,
                                 const archsim_snapshot *repeated, archsim_scale_factors by);

/** At the end of the run: count the ranks that a symmetry has left out. */
void archsim_totals_copy(archsim_engine *engine);

void archsim_snapshot_release(archsim_snapshot *snapshot);

#endif
