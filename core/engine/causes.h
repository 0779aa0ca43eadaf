/*
 * The critical path. The end of each operation is appended to one list, with the end that let it
 * start. Now and then the list is compacted to what still leads to something under way.
 */
#ifndef ARCHSIM_ENGINE_CAUSES_H
#define ARCHSIM_ENGINE_CAUSES_H

#include "core/engine/state.h"

archsim_status archsim_causes_open(archsim_engine *engine);
void archsim_causes_release(archsim_engine *engine);

/** Keep *held up to date until the run ends. False when memory runs out. */
static inline bool archsim_cause_hold(archsim_engine *engine, archsim_cause *held)
{
    return archsim_array_push(&engine->causes.held, held);
}

archsim_status archsim_causes_compact(archsim_engine *engine);

/** Causes move, so call it where only activities, ready waiters and held places have any. */
static inline archsim_status archsim_causes_tidy(archsim_engine *engine)
{
    return engine->causes.ends.count < engine->causes.limit ? ARCHSIM_OK
                                                            : archsim_causes_compact(engine);
}

/** The cause of what is being issued. */
static inline archsim_cause archsim_cause_now(const archsim_engine *engine)
{
    return engine->cause;
}

static inline void archsim_cause_set(archsim_engine *engine, archsim_cause cause)
{
    engine->cause = cause;
}

static inline const archsim_end *archsim_cause_end(const archsim_engine *engine,
                                                   archsim_cause cause)
{
    return &engine->causes.ends.items[cause];
}

/** Make a stretch of an operation, from `before` to end_s, the cause of what follows. */
static inline archsim_status archsim_cause_add(archsim_engine *engine, archsim_cause before,
                                               int32_t operation, double end_s)
{
    if (!engine->keeps_totals)
        return ARCHSIM_OK;
    engine->cause = (archsim_cause)engine->causes.ends.count;
    return archsim_array_push(&engine->causes.ends, (archsim_end){end_s, before, operation})
               ? ARCHSIM_OK
               : archsim_no_memory(engine->err);
}

/** The same for an activity that took time, and ends now. */
static inline archsim_status archsim_cause_from(archsim_engine *engine,
                                                const archsim_activity *activity)
{
    return archsim_cause_add(engine, activity->cause, activity->request.operation, engine->clock_s);
}

/** The critical path ends in this cause. */
static inline void archsim_cause_conclude(archsim_engine *engine, archsim_cause last)
{
    engine->last_cause = last;
}

/** Add `times` the chain's stretch since from_s, on the clock, to the critical path. */
void archsim_credit_chain(archsim_engine *engine, archsim_cause last, double from_s, double times);

#endif
