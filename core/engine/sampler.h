/* Sampling a loop: iterations are simulated until their mean is known, and scaled to the rest.
 *
 * Where iterations differ, they run stratum by stratum, and each stratum is sampled by itself. The
 * process that leads decides which iteration comes next, and the one that lags most times them. */
#ifndef ARCHSIM_ENGINE_SAMPLER_H
#define ARCHSIM_ENGINE_SAMPLER_H

#include "core/engine/snapshot.h"

/** A loop with fewer operations left than this is simulated to its end. */
#define ARCHSIM_LONG_LOOP_OPERATIONS 5e5

typedef struct archsim_sampler archsim_sampler;

/**
 * Begin to sample the anchor's loop on all processes, as a snapshot of now has them. *out is NULL
 * if they are not all in such a loop, or it cannot be sampled; then *never tells which.
 */
archsim_status archsim_sampler_create(archsim_engine *engine, const archsim_snapshot *now,
                                      const archsim_loop *anchor, uint64_t first_serial,
                                      archsim_sampler **out, bool *never);
void archsim_sampler_destroy(archsim_sampler *sampler);

/** A process has begun an iteration: set its index. Sets engine->snapshot_wanted if it lags most.
 */
archsim_status archsim_sampler_turn(archsim_engine *engine, archsim_loop *loop);

/** When a snapshot could be taken: keep the totals, or scale them, if either is due. */
archsim_status archsim_sampler_inspect(archsim_engine *engine, archsim_sampler *sampler);

/** The loop has folded, so nothing more is to be sampled. */
void archsim_sampler_stop(archsim_sampler *sampler);

/** A process has left the loop. If it was the last, the watch that has the sampler; else NULL. */
archsim_watch *archsim_sampler_leave(archsim_sampler *sampler);

/** The latest time on the clock, up to limit_s, from which it may yet scale the critical path. */
double archsim_sampler_mark_s(const archsim_sampler *sampler, double limit_s);

#endif
