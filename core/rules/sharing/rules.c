#include "core/rules/sharing/rules.h"

#include <stdlib.h>

#include "core/engine/energy.h"
#include "core/engine/snapshot.h"
#include "core/rules/sharing/state.h"

enum {
    ROUNDS_BETWEEN_POLLS = 256
};

archsim_status archsim_sleep_start(archsim_engine *engine, const archsim_request *request,
                                   double delay_s)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    archsim_activity *sleep;
    ARCHSIM_TRY(archsim_activity_open(engine, ARCHSIM_SLEEPING, request, &sleep));
    archsim_fabric_timer(&rules->fabric, delay_s, (archsim_event){.activity = sleep});
    return ARCHSIM_OK;
}

static archsim_status end_sleep(archsim_engine *engine, archsim_activity *sleep)
{
    ARCHSIM_TRY(archsim_cause_from(engine, sleep));
    archsim_request request = sleep->request;
    double start_s = sleep->start_s;
    archsim_activity_close(engine, sleep);
    /* A timer that belongs to no operation is the source's own, and leaves no trace on the lane. */
    if (request.operation < 0)
        return archsim_request_wake(engine, &request);
    ARCHSIM_TRY(archsim_record(engine, ARCHSIM_WAIT, &request, start_s));
    return archsim_request_end(engine, &request);
}

/* Time in the library counts as communication, as in a profile. */
static archsim_status start_handling(archsim_engine *engine, const archsim_request *request,
                                     double seconds)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    archsim_activity *handling;
    ARCHSIM_TRY(archsim_activity_open(engine, ARCHSIM_HANDLING, request, &handling));
    archsim_lane_transfers(engine, request->lane, 1);
    archsim_fabric_timer(&rules->fabric, seconds, (archsim_event){.activity = handling});
    return ARCHSIM_OK;
}

static archsim_status end_handling(archsim_engine *engine, archsim_activity *handling)
{
    ARCHSIM_TRY(archsim_record_transfer(engine, handling, -1, 0));
    ARCHSIM_TRY(archsim_cause_from(engine, handling));
    archsim_lane_transfers(engine, handling->request.lane, -1);
    ARCHSIM_TRY(archsim_request_end(engine, &handling->request));
    archsim_activity_close(engine, handling);
    return ARCHSIM_OK;
}

static void queue_exchange(archsim_engine *engine, archsim_collective_call *call)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    *(rules->to_launch ? &rules->last_to_launch->later : &rules->to_launch) = call;
    rules->last_to_launch = call;
}

static archsim_status handle(archsim_link_sharing *rules, const archsim_event *event)
{
    switch (event->activity->kind) {
    case ARCHSIM_COMPUTING:
        return archsim_compute_event(rules, event);
    case ARCHSIM_MESSAGE:
    case ARCHSIM_PUT:
        return archsim_message_arrive(rules, event->activity);
    case ARCHSIM_FILE_ACCESS:
        return archsim_io_end(rules, event->activity);
    case ARCHSIM_HANDLING:
        return end_handling(rules->engine, event->activity);
    case ARCHSIM_EXCHANGE:
        return archsim_exchange_event(rules, event->activity);
    default:
        return end_sleep(rules->engine, event->activity);
    }
}

static archsim_status handle_fired(archsim_link_sharing *rules)
{
    const archsim_events *fired = &rules->fabric.fired;
    for (size_t i = 0; i < fired->count; i++) {
        if (i + ARCHSIM_LOOK_AHEAD < fired->count)
            archsim_prefetch(fired->items[i + ARCHSIM_LOOK_AHEAD].event.activity,
                             sizeof(archsim_activity));
        ARCHSIM_TRY(handle(rules, &fired->items[i].event));
    }
    return ARCHSIM_OK;
}

static archsim_status run_to_end(archsim_engine *engine, void *state)
{
    archsim_link_sharing *rules = state;
    archsim_run_context *run = rules->run;
    archsim_fabric *fabric = &rules->fabric;
    ARCHSIM_TRY(archsim_meters_join(engine, &rules->meters));
    ARCHSIM_TRY(run->algorithm->source->start(engine, run->source_state));
    for (uint64_t round = 1;; round++) {
        if (round % ROUNDS_BETWEEN_POLLS == 0)
            ARCHSIM_TRY(archsim_check_cancelled(engine));
        ARCHSIM_TRY(archsim_call_ready(engine));
        if (archsim_wants_snapshot(engine))
            ARCHSIM_TRY(archsim_fold_if_repeating(engine, false));
        if (archsim_has_ready(engine))
            continue;

        if (rules->to_launch) {
            ARCHSIM_TRY(archsim_exchanges_launch(rules));
            if (archsim_wants_snapshot(engine))
                ARCHSIM_TRY(archsim_fold_if_repeating(engine, true));
        }
        ARCHSIM_TRY(archsim_fabric_solve(fabric, run->err));
        if (!archsim_fabric_advance(fabric))
            break;
        archsim_clock_set(engine, archsim_fabric_now_s(fabric));
        ARCHSIM_TRY(handle_fired(rules));
        ARCHSIM_TRY(archsim_causes_tidy(engine));
    }
    if (fabric->pending_count || !isfinite(archsim_now_s(engine)))
        return archsim_bad_input(run->err, run->algorithm->location,
                                 "the run's time is too large to hold; check the sizes and speeds");
    return ARCHSIM_OK;
}

static archsim_status open_rules(archsim_engine *engine, void *state)
{
    archsim_link_sharing *rules = state;
    archsim_run_context *run = archsim_run_of(engine);
    *rules = (archsim_link_sharing){
        engine, run, archsim_hardware_timing(run->hardware), archsim_lanes(engine),
        .fabric = {.doubled = run->options->doubled,
                   .no_merge = run->options->no_merge,
                   .symmetry = run->symmetry.copies ? &run->symmetry : NULL}};
    rules->cores = archsim_cores(engine, &rules->core_count);
    rules->channels = archsim_arena_alloc(&run->arena, rules->core_count, sizeof *rules->channels);
    if (!rules->channels)
        return archsim_no_memory(run->err);
    /* Links have the channel numbers from 0 up; cores and then their pools count down. */
    for (size_t i = 0; i < archsim_lane_count(run); i++) {
        const archsim_lane_state *lane = &rules->lanes[i];
        if (!lane->pooled)
            continue;
        archsim_channel *pool =
            archsim_fabric_channel(&rules->fabric, -1 - (int64_t)(rules->core_count + i), NULL);
        if (!pool)
            return archsim_no_memory(run->err);
        pool->resource->capacity = lane->core_count;
        for (int32_t k = 0; k < lane->core_count; k++)
            rules->channels[lane->cores[k] - rules->cores].pool = pool;
    }
    return ARCHSIM_OK;
}

static void describe_event(const archsim_event *event, uint64_t later_events, bool flowing,
                           double left_s, void *snapshot)
{
    archsim_snapshot_event(snapshot, event->activity, 2 * event->part + flowing, later_events,
                           left_s);
}

static archsim_status describe(archsim_engine *engine, void *state, archsim_snapshot *snapshot)
{
    archsim_link_sharing *rules = state;
    ARCHSIM_TRY(archsim_fabric_solve(&rules->fabric, archsim_run_of(engine)->err));
    archsim_fabric_visit(&rules->fabric, describe_event, snapshot);
    return ARCHSIM_OK;
}

static void visit_totals(archsim_engine *engine, void *state, archsim_total_visitor *visit,
                         void *context)
{
    archsim_link_sharing *rules = state;
    bool all = archsim_run_of(engine)->options->detail >= ARCHSIM_TOTALS;
    /* A flow that has just begun would count as one iteration more in a short sample. The next
     * solve reports a failure of this one. */
    if (all && archsim_fabric_solve(&rules->fabric, NULL) == ARCHSIM_OK) {
        archsim_fabric_book_rests(&rules->fabric, -1);
        for (size_t i = 0; i < rules->fabric.channels.count; i++) {
            visit(&rules->fabric.channels.items[i]->busy_s, context);
            visit(&rules->fabric.channels.items[i]->bytes, context);
        }
        archsim_fabric_book_rests(&rules->fabric, 1);
    }
    for (size_t i = 0; !all && i < rules->core_count; i++) {
        if (rules->cores[i].before_work && rules->channels[i].arithmetic)
            visit(&rules->channels[i].arithmetic->busy_s, context);
    }
}

static int busiest_first(const void *a, const void *b)
{
    const archsim_channel *first = *(archsim_channel *const *)a;
    const archsim_channel *second = *(archsim_channel *const *)b;
    if (first->busy_s != second->busy_s)
        return first->busy_s < second->busy_s ? 1 : -1;
    return (first->id > second->id) - (first->id < second->id);
}

static bool report(archsim_engine *engine, void *state, archsim_result *result)
{
    const archsim_fabric *fabric = &((archsim_link_sharing *)state)->fabric;
    if (!result->lanes || !fabric->channels.items)
        return true;
    qsort(fabric->channels.items, fabric->channels.count, sizeof *fabric->channels.items,
          busiest_first);
    for (size_t i = 0; i < fabric->channels.count; i++) {
        const archsim_channel *channel = fabric->channels.items[i];
        if (!channel->link || channel->busy_s == 0)
            continue;
        archsim_resource_total total = {NULL, channel->link->declaration, channel->is_memory,
                                        channel->busy_s, channel->bytes * channel->copies};
        if (!archsim_result_add_link(engine, channel->id, total, !channel->link->unshared))
            return false;
    }
    return true;
}

static void release(void *state)
{
    archsim_link_sharing *rules = state;
    free(rules->route.channels.items);
    free(rules->hops.items);
    archsim_fabric_release(&rules->fabric);
}

const archsim_rules archsim_sharing_rules = {
    .name = "sharing",
    .extension = {sizeof(archsim_link_sharing), describe, visit_totals, .report = report,
                  .release = release},
    .open = open_rules,
    .run = run_to_end,
    .compute = archsim_compute_start,
    .sleep = archsim_sleep_start,
    .send = archsim_message_send,
    .receive = archsim_message_receive,
    .put = archsim_message_put,
    .transfer = archsim_transfer_start,
    .merges_ranks = true,
    .exchange = queue_exchange,
    .handle = start_handling,
    .await = archsim_lane_transfers,
    .idle_transfer = archsim_idle_transfer,
    .preemption = &archsim_sharing_preemption,
    .io = archsim_io_start,
};
