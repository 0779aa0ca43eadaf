/* What the engine knows of a loop, for the files that fold and sample it. */
#ifndef ARCHSIM_ENGINE_WATCH_H
#define ARCHSIM_ENGINE_WATCH_H

#include "core/engine/sampler.h"

/* Snapshots are taken as one process, the anchor, begins an iteration. */
struct archsim_watch {
    archsim_watch *next, *next_wanted;
    archsim_ring running; /* while it has an anchor or a sampler */
    archsim_location location;
    archsim_loop_traits traits;
    bool wanted, wants_sampler, has_saved, warned, is_running;
    archsim_loop *anchor; /* may be NULL */
    uint64_t anchored_at; /* the engine's serial then */
    int64_t turns;        /* that the anchor has simulated */
    uint64_t draws;       /* the engine's, at the anchor's last turn */
    int64_t misses;       /* snapshots that found no repetition; each lengthens the next interval */
    int64_t next_turn, next_sampler_turn;
    uint64_t next_serial;
    archsim_snapshot saved;
    archsim_sampler *sampler;
    /* Of all processes, since the loop was last empty: */
    uint64_t entered_at; /* the engine's serial then */
    int64_t inside;
    double iterations, left;
};

/** Of those that are running; NULL if none is. */
const archsim_watch *archsim_outermost_loop(const archsim_engine *engine);

#endif
