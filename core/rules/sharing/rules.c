/* The ordinary timing rules, under which transfers and computations share what they use. */
#include "core/engine/accounting.h"

enum {
    ROUNDS_BETWEEN_POLLS = 256
};

static archsim_status start_sleep(archsim_engine *engine, const archsim_request *request,
                                  double delay_s)
{
    archsim_activity *sleep;
    ARCHSIM_TRY(archsim_activity_open(engine, ARCHSIM_SLEEPING, request, &sleep));
    archsim_fabric_timer(&engine->fabric, delay_s, (archsim_event){.activity = sleep});
    return ARCHSIM_OK;
}

static archsim_status end_sleep(archsim_engine *engine, archsim_activity *sleep)
{
    ARCHSIM_TRY(archsim_cause_from(engine, sleep));
    archsim_request request = sleep->request;
    double start_s = sleep->start_s;
    archsim_activity_close(engine, sleep);
    /* A timer that belongs to no operation is the source's own, and leaves no trace on the lane. */
    if (request.operation < 0) {
        double finish_s = engine->lanes[request.lane].finish_s;
        ARCHSIM_TRY(archsim_request_end(engine, &request));
        engine->lanes[request.lane].finish_s = finish_s;
        return ARCHSIM_OK;
    }
    ARCHSIM_TRY(archsim_record(engine, ARCHSIM_WAIT, &request, start_s));
    return archsim_request_end(engine, &request);
}

static archsim_status handle(archsim_engine *engine, const archsim_event *event)
{
    switch (event->activity->kind) {
    case ARCHSIM_COMPUTING:
        return archsim_compute_event(engine, event);
    case ARCHSIM_MESSAGE:
        return archsim_message_arrive(engine, event->activity);
    case ARCHSIM_PUT:
        return archsim_put_arrive(engine, event->activity);
    case ARCHSIM_EXCHANGE:
        return archsim_exchange_event(engine, event->activity);
    default:
        return end_sleep(engine, event->activity);
    }
}

static archsim_status handle_fired(archsim_engine *engine)
{
    const archsim_events *fired = &engine->fabric.fired;
    for (size_t i = 0; i < fired->count; i++) {
        if (i + ARCHSIM_LOOK_AHEAD < fired->count)
            archsim_prefetch(fired->items[i + ARCHSIM_LOOK_AHEAD].event.activity,
                             sizeof(archsim_activity));
        ARCHSIM_TRY(handle(engine, &fired->items[i].event));
    }
    return ARCHSIM_OK;
}

static archsim_status run_to_end(archsim_engine *engine)
{
    archsim_fabric *fabric = &engine->fabric;
    ARCHSIM_TRY(engine->run->algorithm->source->start(engine, engine->source));
    for (uint64_t round = 1;; round++) {
        if (round % ROUNDS_BETWEEN_POLLS == 0)
            ARCHSIM_TRY(archsim_check_cancelled(engine));
        ARCHSIM_TRY(archsim_call_ready(engine));
        if (engine->snapshot_wanted)
            ARCHSIM_TRY(archsim_fold_if_repeating(engine, false));
        if (engine->ready.count)
            continue;

        if (engine->to_launch) {
            ARCHSIM_TRY(archsim_exchanges_launch(engine));
            if (engine->snapshot_wanted)
                ARCHSIM_TRY(archsim_fold_if_repeating(engine, true));
        }
        ARCHSIM_TRY(archsim_fabric_solve(fabric, engine->err));
        if (!archsim_fabric_advance(fabric))
            break;
        engine->now_s = archsim_fabric_now_s(fabric) + engine->result->folded_s;
        ARCHSIM_TRY(handle_fired(engine));
    }
    if (fabric->pending_count || !isfinite(engine->now_s))
        return archsim_bad_input(engine->err, engine->run->algorithm->location,
                                 "the run's time is too large to hold; check the sizes and speeds");
    return ARCHSIM_OK;
}

const archsim_rules archsim_sharing_rules = {
    .name = "sharing",
    .compute = archsim_compute_start,
    .sleep = start_sleep,
    .send = archsim_message_send,
    .receive = archsim_message_receive,
    .transfer = archsim_transfer_start,
    .run = run_to_end,
    .has_exchanges = true,
};
