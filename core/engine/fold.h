/*
 * Long loops. Once the whole state repeats, the rest of a loop is folded: added and not simulated.
 * A long one that does not repeat is sampled.
 */
#ifndef ARCHSIM_ENGINE_FOLD_H
#define ARCHSIM_ENGINE_FOLD_H

#include "core/engine/source.h"

/** What the engine knows of one loop in a program's text. */
typedef struct archsim_watch archsim_watch;

/** One process's passage through a loop. */
typedef struct {
    archsim_watch *watch;
    struct archsim_sampler *sampler; /* NULL unless it is being sampled */
    uint64_t serial;
    int64_t total;
    int64_t left;  /* iterations that have not begun; folding and sampling lower it */
    int64_t index; /* of the one that runs; a sample may take them in another order */
} archsim_loop;

/** Tells how the iterations of a loop differ, without simulating them. */
typedef struct archsim_classifier {
    /* All processes are in the loop. Set *allowed if so many iterations may run in another order.
     */
    archsim_status (*begin)(struct archsim_classifier *, int64_t iterations, bool *allowed);
    /* Iterations with equal signatures do about the same work. */
    archsim_status (*signature)(struct archsim_classifier *, int64_t index, uint64_t *signature);
    bool
        synchronises; /* all processes meet in each iteration, so none leaves a trace in the next */
} archsim_classifier;

/** What a source knows of a loop beforehand. Zeroed, its iterations differ by chance alone. */
typedef struct {
    bool reads_index;               /* so it never folds */
    bool is_whole;                  /* every iteration must be simulated, unless the loop folds */
    archsim_classifier *classifier; /* if an index or a draw may pick unusual iterations */
    /* It holds an all-to-all of all processes. Just after one has begun, the state is at its
     * simplest and has forgotten how the run started, so a snapshot there folds sooner. */
    bool prefers_exchange;
} archsim_loop_traits;

/** NULL when memory runs out. */
archsim_watch *archsim_watch_create(archsim_engine *engine, archsim_location location,
                                    archsim_loop_traits traits);

void archsim_loop_enter(archsim_engine *engine, archsim_watch *watch, int64_t total,
                        archsim_loop *loop);

/** Begin an iteration. Fails if the loop would take more operations than the limit. */
archsim_status archsim_loop_turn(archsim_engine *engine, archsim_loop *loop);
void archsim_loop_leave(archsim_engine *engine, archsim_loop *loop);

/** Something has happened that snapshots do not hold, so no stretch of time with it repeats. */
void archsim_prevent_fold(archsim_engine *engine, const char *because);
#define ARCHSIM_BECAUSE_OF_DRAWS "it draws at random or reads the clock"

/** The same for all stretches that begin before a time of the run. */
void archsim_prevent_fold_until(archsim_engine *engine, double until_s, const char *because);

/* For a source's `describe`. The order of the calls matters only within a lane. */

/** Add a word that must be equal. Returns a mark for the waiter that the word describes. */
int64_t archsim_snapshot_word(archsim_snapshot *snapshot, int32_t lane, uint64_t word);

/** Add a loop, which may have moved on. */
void archsim_snapshot_loop(archsim_snapshot *snapshot, int32_t lane, archsim_loop *loop);

#endif
