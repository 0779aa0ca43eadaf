/*
 * Deferred sends. An envelope that never moves stands in the mailbox, so they match as any message
 * does; the data travels as a deferred transfer.
 */
#include "core/engine/accounting.h"
#include "core/runtime/buffers.h"
#include "core/runtime/deferred.h"

/* The token by which such an envelope is known. */
#define DEFERRED INT64_MIN

struct archsim_deferring {
    archsim_rules rules;
    archsim_free_list spare;
};

typedef struct {
    archsim_waiter waiter;
    archsim_activity *envelope, *receive;
    archsim_deferred *transfer;
} deferred;

static archsim_status deliver(archsim_engine *engine, deferred *send)
{
    const archsim_request *request = &send->receive->request;
    ARCHSIM_TRY(archsim_buffer_change(engine, request->lane, -send->transfer->bytes,
                                      archsim_request_location(engine, request)));
    ARCHSIM_TRY(archsim_record(engine, ARCHSIM_WAIT, request, send->receive->start_s));
    ARCHSIM_TRY(archsim_request_end(engine, request));
    archsim_activity_close(engine, send->receive);
    archsim_activity_close(engine, send->envelope);
    archsim_deferred_close(engine, send->transfer);
    archsim_free_list_give(&engine->deferring->spare, send);
    return ARCHSIM_OK;
}

static archsim_status data_arrived(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)token;
    deferred *send = ARCHSIM_HOLDER(waiter, deferred, waiter);
    return send->receive ? deliver(engine, send) : ARCHSIM_OK;
}

static double work_done_s(archsim_engine *engine, int32_t lane)
{
    archsim_lane_state *state = &engine->lanes[lane];
    archsim_lane_book(state, engine->now_s);
    return state->split.compute_s + state->split.memory_s;
}

static archsim_status claim(archsim_engine *engine, deferred *send, archsim_activity *receive)
{
    archsim_deferred *transfer = send->transfer;
    archsim_pair *pair = archsim_pair_of(engine, transfer->request.lane, transfer->to);
    if (!pair)
        return archsim_no_memory(engine->err);
    double work_s = work_done_s(engine, transfer->to);
    pair->work_s = archsim_learn(pair->work_s, work_s - pair->last_work_s);
    pair->last_work_s = work_s;
    pair->unreceived--;
    send->receive = receive;
    ARCHSIM_TRY(archsim_deferred_need(engine, transfer));
    return transfer->state == ARCHSIM_DEFERRED_ARRIVED ? deliver(engine, send) : ARCHSIM_OK;
}

/* The need comes when the receiver has done its usual work for this and each earlier message. */
static archsim_status expect_need(archsim_engine *engine, archsim_deferred *transfer)
{
    archsim_pair *pair = archsim_pair_of(engine, transfer->request.lane, transfer->to);
    if (!pair)
        return archsim_no_memory(engine->err);
    double done_s = work_done_s(engine, transfer->to) - pair->last_work_s;
    return archsim_deferred_expect(engine, transfer,
                                   (double)++pair->unreceived * pair->work_s - done_s, INFINITY);
}

archsim_status archsim_issue_deferred(archsim_engine *engine, archsim_deferred transfer,
                                      archsim_envelope envelope)
{
    archsim_request *request = &transfer.request;
    deferred *send =
        archsim_free_list_take(&engine->deferring->spare, &engine->run->arena, sizeof *send);
    if (!send)
        return archsim_no_memory(engine->err);
    *send = (deferred){.waiter.done = data_arrived};
    ARCHSIM_TRY(archsim_request_end(engine, request));
    request->waiter = &send->waiter;
    request->token = DEFERRED;
    transfer.to = envelope.peer;
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_MESSAGE, request, envelope, &send->envelope));
    ARCHSIM_TRY(archsim_buffer_change(engine, request->lane, transfer.bytes,
                                      archsim_request_location(engine, request)));
    ARCHSIM_TRY(archsim_deferred_open(engine, &transfer, &send->transfer));
    ARCHSIM_TRY(expect_need(engine, send->transfer));
    archsim_activity *receive;
    ARCHSIM_TRY(archsim_match_message(engine, send->envelope, &receive));
    return receive ? claim(engine, send, receive) : ARCHSIM_OK;
}

static archsim_status receive_either(archsim_engine *engine, const archsim_request *request,
                                     archsim_envelope envelope)
{
    archsim_activity *receive, *message;
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_RECEIVING, request, envelope, &receive));
    ARCHSIM_TRY(archsim_match_receive(engine, receive, &message));
    if (!message)
        return ARCHSIM_OK;
    if (message->request.token != DEFERRED)
        return archsim_message_pair(engine, message, receive);
    return claim(engine, ARCHSIM_HOLDER(message->request.waiter, deferred, waiter), receive);
}

/* A collective's messages come from its member, which knows their policy. */
static archsim_status send_either(archsim_engine *engine, const archsim_request *request,
                                  archsim_envelope envelope, archsim_type type, double bytes)
{
    if (!archsim_comm_of(engine, envelope.context) || envelope.peer == request->lane)
        return archsim_message_send(engine, request, envelope, type, bytes);
    const archsim_collective *collective =
        &ARCHSIM_HOLDER(request->waiter, archsim_activity, member.waiter)
             ->member.participant->collective;
    if (!collective->deferral)
        return archsim_message_send(engine, request, envelope, type, bytes);
    archsim_deferred transfer = {.request = *request,
                                 .policy = collective->deferral,
                                 .type = type,
                                 .bytes = bytes,
                                 .delay_s = collective->delay_s};
    return archsim_issue_deferred(engine, transfer, envelope);
}

archsim_status archsim_deferral_enable(archsim_engine *engine)
{
    if (engine->rules->queues)
        return ARCHSIM_OK;
    engine->deferring = archsim_arena_alloc(&engine->run->arena, 1, sizeof *engine->deferring);
    if (!engine->deferring)
        return archsim_no_memory(engine->err);
    engine->deferring->rules = *engine->rules;
    engine->deferring->rules.send = send_either;
    engine->deferring->rules.receive = receive_either;
    engine->rules = &engine->deferring->rules;
    return ARCHSIM_OK;
}
