/* What timing rules call: opening, matching and ending activities, and booking them in the totals,
 * the log and the critical path. Much is inline, since every message passes through it. */
#ifndef ARCHSIM_ENGINE_ACCOUNTING_H
#define ARCHSIM_ENGINE_ACCOUNTING_H

#include "core/engine/causes.h"

static inline void *archsim_rules_state(const archsim_engine *engine)
{
    return engine->rules_state;
}

static inline void archsim_clock_set(archsim_engine *engine, double clock_s)
{
    engine->clock_s = clock_s;
    engine->now_s = clock_s + engine->folded_s;
}

/** A time on the clock as the result has it, with all that was folded so far. */
static inline double archsim_with_folds_s(const archsim_engine *engine, double clock_s)
{
    return clock_s + engine->folded_s;
}

static inline bool archsim_has_ready(const archsim_engine *engine)
{
    return engine->ready.count;
}

/** Call the waiters that are ready, but not those that become so meanwhile. */
archsim_status archsim_call_ready(archsim_engine *engine);

static inline bool archsim_wants_snapshot(const archsim_engine *engine)
{
    return engine->snapshot_wanted;
}

/** at_exchange: an exchange has just begun, or the timing rules have none to wait for. */
archsim_status archsim_fold_if_repeating(archsim_engine *engine, bool at_exchange);

/** The oldest waiting activity that matches, taken out; or NULL, and this one waits. */
archsim_status archsim_match_message(archsim_engine *engine, archsim_activity *message,
                                     archsim_activity **receive);
archsim_status archsim_match_receive(archsim_engine *engine, archsim_activity *receive,
                                     archsim_activity **message);
archsim_status archsim_placeholder_match(archsim_engine *engine, const archsim_activity *envelope,
                                         archsim_activity *receive);

/** The rank that a message goes to, which under a symmetry may have no lane. */
static inline int32_t archsim_destination(const archsim_engine *engine, archsim_envelope envelope)
{
    const archsim_symmetry *symmetry = &engine->run->symmetry;
    return envelope.peer + (symmetry->copies && envelope.tag >> 32
                                ? symmetry->block * ((int32_t)(envelope.tag >> 32) - 1)
                                : 0);
}

static inline void archsim_count_transfers(archsim_engine *engine, double count, double bytes)
{
    engine->result->transfers += count;
    engine->result->transfer_bytes += bytes;
}

/** Book a lane's time up to now. Call it before changing what the lane has under way. */
static inline void archsim_lane_book(const archsim_engine *engine, archsim_lane_state *lane)
{
    double span_s = engine->now_s - lane->since_s;
    lane->since_s = engine->now_s;
    if (lane->arithmetic)
        lane->split.compute_s += span_s;
    else if (lane->traffic)
        lane->split.memory_s += span_s;
    else if (lane->transfers)
        lane->split.transfer_s += span_s;
    else if (lane->io)
        lane->split.io_s += span_s;
}

static inline void archsim_lane_transfers(archsim_engine *engine, int32_t lane, int32_t change)
{
    archsim_lane_book(engine, &engine->lanes[lane]);
    engine->lanes[lane].transfers += change;
}

archsim_status archsim_log_append(archsim_engine *engine, archsim_log_row row);

/** Put the log in order of ending, as far as the rows that each fold repeats stay the same. */
archsim_status archsim_log_sort(archsim_engine *engine);

/** Book an operation's stretch of time in its totals and the log. Empty waits are left out. */
static inline archsim_status archsim_record_span(archsim_engine *engine, archsim_kind kind,
                                                 const archsim_request *request, double start_s,
                                                 double end_s, int32_t peer, double bytes)
{
    if (!engine->keeps_totals || (kind == ARCHSIM_WAIT && end_s <= start_s))
        return ARCHSIM_OK;
    archsim_operation_total *total = &engine->operations[request->operation];
    *(kind == ARCHSIM_WAIT ? &total->wait_s : &total->busy_s) += end_s - start_s;
    if (!engine->keeps_log)
        return ARCHSIM_OK;
    archsim_log_row row = {
        start_s, end_s, kind, {{request->lane, request->operation, peer, bytes}}};
    return archsim_log_append(engine, row);
}

/** The same for a computation or a wait that ends now, and for a transfer. */
static inline archsim_status archsim_record(archsim_engine *engine, archsim_kind kind,
                                            const archsim_request *request, double start_s)
{
    return archsim_record_span(engine, kind, request, start_s, engine->now_s, -1, 0);
}

static inline archsim_status archsim_record_transfer(archsim_engine *engine,
                                                     const archsim_activity *transfer, int32_t peer,
                                                     double bytes)
{
    return archsim_record_span(engine, ARCHSIM_TRANSFER, &transfer->request, transfer->start_s,
                               engine->now_s, peer, bytes);
}

void archsim_report_too_many(const archsim_engine *engine, const archsim_request *request);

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
    activity->cause = engine->cause;
    archsim_ring_append(&engine->open, &activity->open);
    engine->open_count++;
    *out = activity;
    return ARCHSIM_OK;
}

static inline archsim_status archsim_envelope_open(archsim_engine *engine,
                                                   archsim_activity_kind kind,
                                                   const archsim_request *request,
                                                   archsim_envelope envelope,
                                                   archsim_activity **out)
{
    ARCHSIM_TRY(archsim_activity_open(engine, kind, request, out));
    (*out)->message = (archsim_message){.envelope = envelope};
    return ARCHSIM_OK;
}

/** It has only waited so far, and starts now. */
static inline void archsim_activity_restart(const archsim_engine *engine,
                                            archsim_activity *activity)
{
    activity->start_s = engine->now_s;
}

/** A number that is later than all given out before. */
static inline uint64_t archsim_next_serial(archsim_engine *engine)
{
    return engine->serial++;
}

static inline void archsim_activity_close(archsim_engine *engine, archsim_activity *activity)
{
    archsim_ring_remove(&engine->open, &activity->open);
    archsim_free_list_give(&engine->free_activities, activity);
    engine->open_count--;
}

/** Call the request's waiter in this instant. */
static inline archsim_status archsim_request_wake(archsim_engine *engine,
                                                  const archsim_request *request)
{
    archsim_ready ready = {request->waiter, request->token, engine->cause};
    return archsim_array_push(&engine->ready, ready) ? ARCHSIM_OK : archsim_no_memory(engine->err);
}

/** The same for one that its lane has worked or waited for until now. */
static inline archsim_status archsim_request_end(archsim_engine *engine,
                                                 const archsim_request *request)
{
    archsim_lane_state *lane = &engine->lanes[request->lane];
    lane->finish_s = engine->now_s > lane->finish_s ? engine->now_s : lane->finish_s;
    return archsim_request_wake(engine, request);
}

/** Name a link in the result. The busiest few of each declaration get a row. False without memory.
 */
bool archsim_result_add_link(archsim_engine *engine, int64_t channel, archsim_resource_total total,
                             bool shared);

#endif
