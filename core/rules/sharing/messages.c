/* Messages and transfers under the sharing rules. */
#include <math.h>

#include "core/rules/sharing/state.h"

archsim_status archsim_idle_transfer(archsim_engine *engine, int32_t from, int32_t to,
                                     archsim_type type, double bytes, double *seconds,
                                     double *latency_s)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    archsim_route *route = &rules->route;
    ARCHSIM_TRY(archsim_lane_route(rules, &rules->fabric, from, to, route));
    double slowest_s = 0;
    for (size_t i = 0; i < route->channels.count; i++) {
        const archsim_channel *channel = route->channels.items[i];
        double own_s =
            channel->link->cost_s + bytes / archsim_link_bandwidth(channel->link, type, bytes);
        slowest_s = fmax(slowest_s, own_s * channel->slowdown / channel->copies);
    }
    *latency_s = route->latency_s;
    *seconds = route->latency_s + slowest_s;
    return ARCHSIM_OK;
}

static void carry(archsim_link_sharing *rules, archsim_activity *message,
                  const archsim_route *route)
{
    message->message.departed = true;
    double times = archsim_times(&message->request);
    archsim_count_transfers(rules->engine, times, times * message->message.bytes);
    if (message->message.holds_sender)
        archsim_lane_transfers(rules->engine, message->request.lane, 1);
    archsim_route delayed = *route;
    delayed.latency_s += message->request.delay_s;
    archsim_fabric_carry_in_turn(&rules->fabric, &delayed, message->message.type,
                                 message->message.bytes, 1, times,
                                 (archsim_event){.activity = message});
}

static archsim_status depart(archsim_link_sharing *rules, archsim_activity *message)
{
    if (message->message.holds_sender)
        ARCHSIM_TRY(
            archsim_record(rules->engine, ARCHSIM_WAIT, &message->request, message->start_s));
    archsim_activity_restart(rules->engine, message);
    message->cause = archsim_cause_now(rules->engine);
    archsim_route *route;
    ARCHSIM_TRY(archsim_cached_route(rules, message->request.lane,
                                     archsim_destination(rules->engine, message->message.envelope),
                                     &route));
    route->buffer_bytes = message->request.buffer_bytes;
    carry(rules, message, route);
    return ARCHSIM_OK;
}

static archsim_status deliver(archsim_link_sharing *rules, archsim_activity *message)
{
    const archsim_taker *taker = &message->message.taker;
    archsim_request receive = {.waiter = taker->waiter,
                               .token = taker->token,
                               .lane = message->message.envelope.peer,
                               .operation = taker->operation};
    ARCHSIM_TRY(archsim_record(rules->engine, ARCHSIM_WAIT, &receive, taker->start_s));
    ARCHSIM_TRY(archsim_request_end(rules->engine, &receive));
    archsim_activity_close(rules->engine, message);
    return ARCHSIM_OK;
}

static inline archsim_status pair_up(archsim_link_sharing *rules, archsim_activity *message,
                                     archsim_activity *receive)
{
    message->message.matched = true;
    message->message.taker = (archsim_taker){receive->request.waiter, receive->request.token,
                                             receive->start_s, receive->request.operation};
    archsim_activity_close(rules->engine, receive);
    if (message->message.arrived)
        return deliver(rules, message);
    archsim_lane_transfers(rules->engine, message->message.envelope.peer, 1);
    return message->message.departed ? ARCHSIM_OK : depart(rules, message);
}

archsim_status archsim_message_send(archsim_engine *engine, const archsim_request *request,
                                    archsim_envelope envelope, archsim_type type, double bytes)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    archsim_activity *message, *receive;
    ARCHSIM_TRY(archsim_tell_start(engine, request));
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_MESSAGE, request, envelope, &message));
    bool to_itself = archsim_destination(engine, envelope) == request->lane;
    message->message.bytes = bytes;
    message->message.type = type;
    message->message.departed = message->message.arrived = to_itself;
    message->message.holds_sender =
        !to_itself && (request->synchronous || bytes >= rules->timing->buffered_bytes);
    rules->lanes[request->lane].open_sends += !to_itself;
    if (!message->message.holds_sender)
        ARCHSIM_TRY(archsim_request_end(engine, request));

    ARCHSIM_TRY(archsim_match_message(engine, message, &receive));
    if (receive)
        return pair_up(rules, message, receive);
    bool eager = !to_itself && !request->synchronous && bytes < rules->timing->eager_bytes;
    return eager ? depart(rules, message) : ARCHSIM_OK;
}

archsim_status archsim_message_receive(archsim_engine *engine, const archsim_request *request,
                                       archsim_envelope envelope)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    archsim_activity *receive, *message;
    ARCHSIM_TRY(archsim_tell_start(engine, request));
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_RECEIVING, request, envelope, &receive));
    ARCHSIM_TRY(archsim_match_receive(engine, receive, &message));
    if (message && message->message.is_placeholder)
        return archsim_placeholder_match(engine, message, receive);
    return message ? pair_up(rules, message, receive) : ARCHSIM_OK;
}

archsim_status archsim_message_put(archsim_engine *engine, const archsim_request *request,
                                   int32_t to, archsim_type type, double bytes)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    archsim_activity *put;
    ARCHSIM_TRY(
        archsim_envelope_open(engine, ARCHSIM_PUT, request, (archsim_envelope){.peer = to}, &put));
    put->message.bytes = bytes;
    put->message.type = type;
    rules->lanes[request->lane].open_sends++;
    return depart(rules, put);
}

archsim_status archsim_transfer_start(archsim_engine *engine, const archsim_request *request,
                                      archsim_element from, archsim_element to, archsim_type type,
                                      double bytes)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    archsim_hardware *hardware = rules->run->hardware;
    archsim_activity *transfer;
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_MESSAGE, request,
                                      (archsim_envelope){.peer = -1}, &transfer));
    transfer->message.bytes = bytes;
    transfer->message.type = type;
    transfer->message.holds_sender = true;
    rules->lanes[request->lane].open_sends++;
    rules->hops.count = 0;
    if (archsim_hardware_route(hardware, from, to, &rules->hops, rules->run->err) != ARCHSIM_OK)
        return archsim_bad_input(rules->run->err, archsim_request_location(engine, request), "%s",
                                 rules->run->err ? rules->run->err->message : "");
    ARCHSIM_TRY(archsim_hops_follow(rules, &rules->fabric, &rules->route));
    carry(rules, transfer, &rules->route);
    return ARCHSIM_OK;
}

archsim_status archsim_message_arrive(archsim_link_sharing *rules, archsim_activity *message)
{
    int32_t peer = message->message.envelope.peer;
    ARCHSIM_TRY(archsim_record_transfer(rules->engine, message, peer,
                                        archsim_times(&message->request) * message->message.bytes));
    ARCHSIM_TRY(archsim_cause_from(rules->engine, message));
    message->message.arrived = true;
    rules->lanes[message->request.lane].open_sends--;
    if (message->message.holds_sender) {
        archsim_lane_transfers(rules->engine, message->request.lane, -1);
        ARCHSIM_TRY(archsim_request_end(rules->engine, &message->request));
        message->message.holds_sender = false;
    }
    if (message->message.matched) {
        archsim_lane_transfers(rules->engine, peer, -1);
        return deliver(rules, message);
    }
    if (message->kind == ARCHSIM_PUT)
        ARCHSIM_TRY(archsim_request_end(rules->engine, &message->request));
    if (peer < 0 || message->kind == ARCHSIM_PUT)
        archsim_activity_close(rules->engine, message);
    return ARCHSIM_OK;
}
