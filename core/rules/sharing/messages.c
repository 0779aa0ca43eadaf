/* Messages and transfers under the sharing rules. */
#include <stdlib.h>

#include "core/engine/accounting.h"

/* Ways are kept for this many pairs of lanes; a new pair takes an old one's place. */
enum {
    LANE_BITS = 6,
    CACHED_ROUTES = 1 << 2 * LANE_BITS
};

static archsim_status find_hops(archsim_engine *engine, int32_t from, int32_t to)
{
    archsim_hardware *hardware = engine->run->hardware;
    archsim_element source, destination;
    ARCHSIM_TRY(archsim_lane_memory(engine, from, &source));
    ARCHSIM_TRY(archsim_lane_memory(engine, to, &destination));
    ARCHSIM_TRY(archsim_hardware_route(hardware, source, destination, &engine->hops, engine->err));
    /* A memory may have a loopback; otherwise a message within it is a copy. */
    if (source != destination || engine->hops.count)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_hardware_route(hardware, source, engine->lanes[from].cores[0]->element,
                                       &engine->hops, engine->err));
    for (size_t i = 0; engine->keeps_totals && i < engine->hops.count; i++) {
        const archsim_hop *hop = &engine->hops.items[i];
        archsim_channel *channel = archsim_fabric_channel(&engine->fabric, hop->channel, hop->link);
        if (channel)
            channel->is_memory = true;
    }
    return ARCHSIM_OK;
}

static archsim_status follow_hops(archsim_engine *engine, archsim_fabric *fabric,
                                  archsim_route *route)
{
    if (engine->run->options->ideal_network)
        engine->hops.count = 0;
    return archsim_fabric_route(fabric, &engine->hops, route) ? ARCHSIM_OK
                                                              : archsim_no_memory(engine->err);
}

archsim_status archsim_lane_route(archsim_engine *engine, archsim_fabric *fabric, int32_t from,
                                  int32_t to, archsim_route *route)
{
    engine->hops.count = 0;
    ARCHSIM_TRY(find_hops(engine, from, to));
    return follow_hops(engine, fabric, route);
}

static archsim_status cached_route(archsim_engine *engine, int32_t from, int32_t to,
                                   const archsim_route **route)
{
    if (!engine->routes && !(engine->routes = calloc(CACHED_ROUTES, sizeof *engine->routes)))
        return archsim_no_memory(engine->err);
    /* Ranks that send the same distance, as neighbours mostly do, find their ways side by side. */
    uint32_t distance = (uint32_t)(to - from) % (1 << LANE_BITS), far = (uint32_t)to >> LANE_BITS;
    archsim_cached_route *kept =
        &engine->routes[((uint32_t)from + (distance << LANE_BITS) + far) % CACHED_ROUTES];
    *route = &kept->route;
    /* No message goes from lane 0 to lane 0, so an unused entry never matches. */
    if (kept->from == from && kept->to == to)
        return ARCHSIM_OK;
    kept->from = from;
    kept->to = to;
    return archsim_lane_route(engine, &engine->fabric, from, to, &kept->route);
}

void archsim_routes_release(archsim_engine *engine)
{
    for (size_t i = 0; engine->routes && i < CACHED_ROUTES; i++)
        free(engine->routes[i].route.channels.items);
    free(engine->routes);
    free(engine->route.channels.items);
}

static void carry(archsim_engine *engine, archsim_activity *message, const archsim_route *route)
{
    message->message.departed = true;
    engine->result->transfers++;
    engine->result->transfer_bytes += message->message.bytes;
    if (message->message.holds_sender)
        archsim_lane_transfers(engine, message->request.lane, 1);
    archsim_fabric_carry(&engine->fabric, route, message->message.type, message->message.bytes, 1,
                         (archsim_event){.activity = message});
}

static archsim_status depart(archsim_engine *engine, archsim_activity *message)
{
    if (message->message.holds_sender)
        ARCHSIM_TRY(archsim_record(engine, ARCHSIM_WAIT, &message->request, message->start_s));
    message->start_s = engine->now_s;
    archsim_cause_move(engine, &message->cause, archsim_cause_hold(engine->cause));
    const archsim_route *route;
    ARCHSIM_TRY(
        cached_route(engine, message->request.lane, message->message.envelope.peer, &route));
    carry(engine, message, route);
    return ARCHSIM_OK;
}

static archsim_status deliver(archsim_engine *engine, archsim_activity *message)
{
    const archsim_taker *taker = &message->message.taker;
    archsim_request receive = {.waiter = taker->waiter,
                               .token = taker->token,
                               .lane = message->message.envelope.peer,
                               .operation = taker->operation};
    ARCHSIM_TRY(archsim_record(engine, ARCHSIM_WAIT, &receive, taker->start_s));
    ARCHSIM_TRY(archsim_request_end(engine, &receive));
    archsim_activity_close(engine, message);
    return ARCHSIM_OK;
}

static inline archsim_status pair_up(archsim_engine *engine, archsim_activity *message,
                                     archsim_activity *receive)
{
    message->message.matched = true;
    message->message.taker = (archsim_taker){receive->request.waiter, receive->request.token,
                                             receive->start_s, receive->request.operation};
    archsim_activity_close(engine, receive);
    if (message->message.arrived)
        return deliver(engine, message);
    archsim_lane_transfers(engine, message->message.envelope.peer, 1);
    return message->message.departed ? ARCHSIM_OK : depart(engine, message);
}

archsim_status archsim_message_depart(archsim_engine *engine, archsim_activity *message)
{
    return depart(engine, message);
}

archsim_status archsim_message_pair(archsim_engine *engine, archsim_activity *message,
                                    archsim_activity *receive)
{
    return pair_up(engine, message, receive);
}

archsim_status archsim_envelope_open(archsim_engine *engine, archsim_activity_kind kind,
                                     const archsim_request *request, archsim_envelope envelope,
                                     archsim_activity **out)
{
    ARCHSIM_TRY(archsim_activity_open(engine, kind, request, out));
    (*out)->message = (archsim_message){.envelope = envelope};
    return ARCHSIM_OK;
}

archsim_status archsim_message_send(archsim_engine *engine, const archsim_request *request,
                                    archsim_envelope envelope, archsim_type type, double bytes)
{
    archsim_activity *message, *receive;
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_MESSAGE, request, envelope, &message));
    bool to_itself = envelope.peer == request->lane;
    message->message.bytes = bytes;
    message->message.type = type;
    message->message.departed = message->message.arrived = to_itself;
    message->message.holds_sender = !to_itself && bytes >= engine->timing->buffered_bytes;
    engine->lanes[request->lane].open_sends += !to_itself;
    if (!message->message.holds_sender)
        ARCHSIM_TRY(archsim_request_end(engine, request));

    ARCHSIM_TRY(archsim_match_message(engine, message, &receive));
    if (receive)
        return pair_up(engine, message, receive);
    return !to_itself && bytes < engine->timing->eager_bytes ? depart(engine, message) : ARCHSIM_OK;
}

archsim_status archsim_message_receive(archsim_engine *engine, const archsim_request *request,
                                       archsim_envelope envelope)
{
    archsim_activity *receive, *message;
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_RECEIVING, request, envelope, &receive));
    ARCHSIM_TRY(archsim_match_receive(engine, receive, &message));
    return message ? pair_up(engine, message, receive) : ARCHSIM_OK;
}

archsim_status archsim_transfer_start(archsim_engine *engine, const archsim_request *request,
                                      archsim_element from, archsim_element to, archsim_type type,
                                      double bytes)
{
    archsim_hardware *hardware = engine->run->hardware;
    archsim_activity *transfer;
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_MESSAGE, request,
                                      (archsim_envelope){.peer = -1}, &transfer));
    transfer->message.bytes = bytes;
    transfer->message.type = type;
    transfer->message.holds_sender = true;
    engine->lanes[request->lane].open_sends++;
    engine->hops.count = 0;
    if (archsim_hardware_route(hardware, from, to, &engine->hops, engine->err) != ARCHSIM_OK)
        return archsim_bad_input(engine->err, archsim_request_location(engine, request), "%s",
                                 engine->err ? engine->err->message : "");
    ARCHSIM_TRY(follow_hops(engine, &engine->fabric, &engine->route));
    carry(engine, transfer, &engine->route);
    return ARCHSIM_OK;
}

archsim_status archsim_message_arrive(archsim_engine *engine, archsim_activity *message)
{
    int32_t peer = message->message.envelope.peer;
    ARCHSIM_TRY(archsim_record_transfer(engine, message, peer, message->message.bytes));
    ARCHSIM_TRY(archsim_cause_from(engine, message));
    message->message.arrived = true;
    engine->lanes[message->request.lane].open_sends--;
    if (message->message.holds_sender) {
        archsim_lane_transfers(engine, message->request.lane, -1);
        ARCHSIM_TRY(archsim_request_end(engine, &message->request));
        message->message.holds_sender = false;
    }
    if (message->message.matched) {
        archsim_lane_transfers(engine, peer, -1);
        return deliver(engine, message);
    }
    if (peer < 0)
        archsim_activity_close(engine, message);
    return ARCHSIM_OK;
}
