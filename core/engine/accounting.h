/* Opening and ending activities, and booking them in the totals, the log and the critical path. */
#ifndef ARCHSIM_ENGINE_ACCOUNTING_H
#define ARCHSIM_ENGINE_ACCOUNTING_H

#include "core/engine/state.h"

/** Book a lane's time up to now. Call it before changing what the lane has under way. */
static inline void archsim_lane_book(archsim_lane_state *lane, double now_s)
{
    double span_s = now_s - lane->since_s;
    lane->since_s = now_s;
    if (lane->arithmetic)
        lane->split.compute_s += span_s;
    else if (lane->traffic)
        lane->split.memory_s += span_s;
    else if (lane->transfers)
        lane->split.transfer_s += span_s;
}

static inline void archsim_lane_transfers(archsim_engine *engine, int32_t lane, int32_t change)
{
    archsim_lane_book(&engine->lanes[lane], engine->now_s);
    engine->lanes[lane].transfers += change;
}

/** The same for a transfer that the rules know nothing of. Those that queue keep their own books.
 */
static inline void archsim_lane_awaits(archsim_engine *engine, int32_t lane, int32_t change)
{
    if (!engine->rules->queues)
        archsim_lane_transfers(engine, lane, change);
}

static inline archsim_cause *archsim_cause_hold(archsim_cause *cause)
{
    if (cause)
        cause->holders++;
    return cause;
}

static inline void archsim_cause_drop(archsim_engine *engine, archsim_cause *cause)
{
    while (cause && --cause->holders == 0) {
        archsim_cause *before = cause->before;
        archsim_free_list_give(&engine->free_causes, cause);
        cause = before;
    }
}

/** Replace *held by a cause that is already held for it. */
static inline void archsim_cause_move(archsim_engine *engine, archsim_cause **held,
                                      archsim_cause *cause)
{
    archsim_cause *old = *held;
    *held = cause;
    archsim_cause_drop(engine, old);
}

/** What is being handled has no effect, so the critical path must not end in it. */
static inline void archsim_cause_ignore(archsim_engine *engine)
{
    archsim_cause_move(engine, &engine->cause, archsim_cause_hold(engine->last_cause));
}

/** Merge what only this cause leads back to, so that chains do not grow with the run. */
void archsim_cause_shorten(archsim_engine *engine, archsim_cause *last);

/** Make a stretch of an operation, from `before` to end_s, the cause of what follows. */
static inline archsim_status archsim_cause_add(archsim_engine *engine, archsim_cause *before,
                                               int32_t operation, double end_s)
{
    archsim_cause *cause =
        archsim_free_list_take(&engine->free_causes, &engine->run->arena, sizeof *cause);
    if (!cause)
        return archsim_no_memory(engine->err);
    *cause = (archsim_cause){archsim_cause_hold(before), end_s, operation, 1,
                             before ? before->depth + 1 : 1};
    if (cause->depth % ARCHSIM_CAUSES_BETWEEN_MERGES == 0)
        archsim_cause_shorten(engine, cause);
    archsim_cause_move(engine, &engine->cause, cause);
    return ARCHSIM_OK;
}

/** Make the end of an activity that took time the cause of what follows. */
archsim_status archsim_cause_from(archsim_engine *engine, const archsim_activity *activity);

/** Add `times` the chain's stretch since from_s, on the fabric's clock, to the critical path. */
void archsim_credit_chain(archsim_engine *engine, const archsim_cause *last, double from_s,
                          double times);

archsim_status archsim_log_append(archsim_engine *engine, archsim_log_row row);

/** Put the log in order of ending, as far as the rows that each fold repeats stay the same. */
archsim_status archsim_log_sort(archsim_engine *engine);

static inline bool archsim_total_add(archsim_engine *engine, archsim_kind kind, int32_t operation,
                                     double span_s)
{
    if (!engine->keeps_totals || (kind == ARCHSIM_WAIT && span_s <= 0))
        return false;
    archsim_operation_total *total = &engine->operations[operation];
    *(kind == ARCHSIM_WAIT ? &total->wait_s : &total->busy_s) += span_s;
    return true;
}

/** A row for a request that ends now. */
static inline archsim_log_row archsim_row(const archsim_engine *engine, archsim_kind kind,
                                          const archsim_request *request, double start_s)
{
    return (archsim_log_row){.start_s = start_s,
                             .end_s = engine->now_s,
                             .kind = kind,
                             .lane = request->lane,
                             .operation = request->operation,
                             .peer = -1};
}

/** Book a computation or a wait that ends now. Waits that take no time are left out. */
static inline archsim_status archsim_record(archsim_engine *engine, archsim_kind kind,
                                            const archsim_request *request, double start_s)
{
    if (!archsim_total_add(engine, kind, request->operation, engine->now_s - start_s) ||
        !engine->keeps_log)
        return ARCHSIM_OK;
    return archsim_log_append(engine, archsim_row(engine, kind, request, start_s));
}

static inline archsim_status archsim_record_transfer(archsim_engine *engine,
                                                     const archsim_activity *transfer, int32_t peer,
                                                     double bytes)
{
    if (!archsim_total_add(engine, ARCHSIM_TRANSFER, transfer->request.operation,
                           engine->now_s - transfer->start_s) ||
        !engine->keeps_log)
        return ARCHSIM_OK;
    archsim_log_row row =
        archsim_row(engine, ARCHSIM_TRANSFER, &transfer->request, transfer->start_s);
    row.peer = peer;
    row.bytes = bytes;
    return archsim_log_append(engine, row);
}

/* The life of an activity, inline because every message passes through it twice. */

static inline archsim_status archsim_activity_open(archsim_engine *engine,
                                                   archsim_activity_kind kind,
                                                   const archsim_request *request,
                                                   archsim_activity **out)
{
    if (engine->open_count >= ARCHSIM_MAX_OPEN) {
        archsim_report_too_many(engine, request);
        return ARCHSIM_ERR_LIMIT;
    }
    archsim_activity *activity =
        archsim_free_list_take(&engine->free_activities, &engine->run->arena, sizeof *activity);
    if (!activity)
        return archsim_no_memory(engine->err);
    activity->request = *request;
    activity->kind = kind;
    activity->parts = 0;
    activity->serial = engine->serial++;
    activity->start_s = engine->now_s;
    activity->cause = archsim_cause_hold(engine->cause);
    archsim_ring_append(&engine->open, &activity->open);
    engine->open_count++;
    *out = activity;
    return ARCHSIM_OK;
}

static inline void archsim_activity_close(archsim_engine *engine, archsim_activity *activity)
{
    archsim_cause_drop(engine, activity->cause);
    archsim_ring_remove(&engine->open, &activity->open);
    archsim_free_list_give(&engine->free_activities, activity);
    engine->open_count--;
}

/** The request has ended now; its waiter is called in this instant. */
static inline archsim_status archsim_request_end(archsim_engine *engine,
                                                 const archsim_request *request)
{
    archsim_lane_state *lane = &engine->lanes[request->lane];
    lane->finish_s = engine->now_s > lane->finish_s ? engine->now_s : lane->finish_s;
    archsim_ready ready = {request->waiter, request->token, archsim_cause_hold(engine->cause)};
    return archsim_array_push(&engine->ready, ready) ? ARCHSIM_OK : archsim_no_memory(engine->err);
}

#endif
