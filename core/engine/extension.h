/* How timing rules, task pools and all else that keeps state of its own join a run. */
#ifndef ARCHSIM_ENGINE_EXTENSION_H
#define ARCHSIM_ENGINE_EXTENSION_H

#include "core/engine/cores.h"

typedef void archsim_total_visitor(double *total, void *context);

/** Each hook may be NULL. */
typedef struct {
    size_t state_bytes;
    /* Put all that decides its future into a snapshot; or else it must prevent folds. */
    archsim_status (*describe)(archsim_engine *engine, void *state, archsim_snapshot *snapshot);
    /* Bring each running total up to now, and visit it: folding and sampling scale these and no
     * others. Totals may be added as the run goes, but they keep their addresses and order. */
    void (*visit_totals)(archsim_engine *engine, void *state, archsim_total_visitor *visit,
                         void *context);
    /* Once nothing is left to happen, report whatever of its own has not ended. */
    archsim_status (*check_ended)(archsim_engine *engine, void *state);
    /* Add to a result that has its makespan and lanes. False when memory runs out. */
    bool (*report)(archsim_engine *engine, void *state, archsim_result *result);
    void (*release)(void *state);
    /* The share of its present work that is done, for when no loop is running. */
    double (*progress)(const void *state);
} archsim_extension;

/** Its state in this run, which the first call makes, zeroed. NULL when memory runs out. */
void *archsim_extension_join(archsim_engine *engine, const archsim_extension *extension);

/** The same, but NULL if it has not joined. */
void *archsim_extension_find(const archsim_engine *engine, const archsim_extension *extension);

/** The time that has been simulated. Unlike the run's, it does not jump at a fold. */
double archsim_clock_s(const archsim_engine *engine);

/* For an extension whose operations are made of others. */

/** Book that a request has waited from start_s until now. */
archsim_status archsim_wait_record(archsim_engine *engine, const archsim_request *request,
                                   double start_s);

/** A request has ended now; its waiter is called in this instant. */
archsim_status archsim_issue_done(archsim_engine *engine, const archsim_request *request);

/** A lane begins (1) or ceases (-1) to wait for data that another lane has put. */
void archsim_lane_awaits(archsim_engine *engine, int32_t lane, int32_t change);

/** The time that a lane has computed so far. */
double archsim_lane_work_s(archsim_engine *engine, int32_t lane);

/** What is being handled has no effect, so the critical path must not end in it. */
void archsim_cause_ignore(archsim_engine *engine);

/** An envelope that is matched as any message is, while its data travels some other way. */
typedef struct {
    archsim_waiter matched;                      /* called at the match itself */
    struct archsim_activity *envelope, *receive; /* the second is NULL until then */
} archsim_placeholder;

archsim_status archsim_placeholder_post(archsim_engine *engine, archsim_placeholder *placeholder,
                                        archsim_request request, archsim_envelope envelope);

/** After the match: the data is there, and the receive ends. */
archsim_status archsim_placeholder_deliver(archsim_engine *engine,
                                           const archsim_placeholder *placeholder);

#endif
