/* Deferred sends: a placeholder is matched as any message is, and the data is a deferred transfer.
 */
#include "core/base/free_list.h"
#include "core/runtime/buffers.h"
#include "core/runtime/deferred.h"

typedef struct {
    archsim_waiter arrived;
    archsim_placeholder placeholder;
    archsim_deferred *transfer;
} deferred_send;

static const archsim_extension free_sends = {sizeof(archsim_free_list), .release = NULL};

static archsim_status deliver(archsim_engine *engine, deferred_send *send)
{
    archsim_deferred *transfer = send->transfer;
    ARCHSIM_TRY(archsim_buffer_change(engine, transfer->to, -transfer->bytes,
                                      archsim_request_location(engine, &transfer->request)));
    ARCHSIM_TRY(archsim_placeholder_deliver(engine, &send->placeholder));
    archsim_deferred_close(engine, transfer);
    archsim_free_list_give(archsim_extension_find(engine, &free_sends), send);
    return ARCHSIM_OK;
}

static archsim_status data_arrived(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)token;
    deferred_send *send = ARCHSIM_HOLDER(waiter, deferred_send, arrived);
    return send->placeholder.receive ? deliver(engine, send) : ARCHSIM_OK;
}

static archsim_status matched(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)token;
    deferred_send *send = ARCHSIM_HOLDER(waiter, deferred_send, placeholder.matched);
    archsim_deferred *transfer = send->transfer;
    archsim_pair *pair = archsim_pair_of(engine, transfer->request.lane, transfer->to);
    if (!pair)
        return archsim_no_memory(archsim_run_of(engine)->err);
    double work_s = archsim_lane_work_s(engine, transfer->to);
    pair->work_s = archsim_running_estimate(pair->work_s, work_s - pair->last_work_s);
    pair->last_work_s = work_s;
    pair->unreceived--;
    ARCHSIM_TRY(archsim_deferred_need(engine, transfer));
    return transfer->state == ARCHSIM_DEFERRED_ARRIVED ? deliver(engine, send) : ARCHSIM_OK;
}

/* The need comes when the receiver has done its usual work for this and each earlier message. */
static archsim_status expect_need(archsim_engine *engine, archsim_deferred *transfer)
{
    archsim_pair *pair = archsim_pair_of(engine, transfer->request.lane, transfer->to);
    if (!pair)
        return archsim_no_memory(archsim_run_of(engine)->err);
    double done_s = archsim_lane_work_s(engine, transfer->to) - pair->last_work_s;
    return archsim_deferred_expect(engine, transfer,
                                   (double)++pair->unreceived * pair->work_s - done_s, INFINITY);
}

archsim_status archsim_issue_deferred(archsim_engine *engine, archsim_deferred transfer,
                                      archsim_envelope envelope)
{
    archsim_run_context *run = archsim_run_of(engine);
    archsim_request *request = &transfer.request;
    archsim_free_list *sends = archsim_extension_join(engine, &free_sends);
    deferred_send *send = sends ? archsim_free_list_take(sends, &run->arena, sizeof *send) : NULL;
    if (!send)
        return archsim_no_memory(run->err);
    *send = (deferred_send){.arrived.done = data_arrived, .placeholder.matched.done = matched};
    ARCHSIM_TRY(archsim_issue_done(engine, request));
    request->waiter = &send->arrived;
    transfer.to = envelope.peer;
    ARCHSIM_TRY(archsim_buffer_change(engine, request->lane, transfer.bytes,
                                      archsim_request_location(engine, request)));
    ARCHSIM_TRY(archsim_deferred_open(engine, &transfer, &send->transfer));
    ARCHSIM_TRY(expect_need(engine, send->transfer));
    return archsim_placeholder_post(engine, &send->placeholder, *request, envelope);
}

archsim_status archsim_deferred_part(archsim_engine *engine, const archsim_collective *collective,
                                     const archsim_request *request, archsim_envelope envelope,
                                     double bytes)
{
    archsim_deferred transfer = {.request = *request,
                                 .policy = collective->deferral,
                                 .type = collective->type,
                                 .bytes = bytes,
                                 .delay_s = collective->delay_s};
    return archsim_issue_deferred(engine, transfer, envelope);
}
