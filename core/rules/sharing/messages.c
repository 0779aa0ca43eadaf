/* Messages and transfers under the sharing rules. */
#include <math.h>
#include <stdlib.h>

#include "core/rules/sharing/state.h"

enum {
    ROUTES_OF_A_LANE = 64,
    MOST_CACHED_ROUTES = 1 << 14
};

/* A graph's lane may be a memory alone. */
static archsim_element slot_of(const archsim_lane_state *lane)
{
    return lane->core_count > 0 ? lane->cores[0]->element : lane->memory;
}

static archsim_status find_hops(archsim_link_sharing *rules, int32_t from, int32_t to)
{
    archsim_hardware *hardware = rules->run->hardware;
    const archsim_symmetry *symmetry = rules->fabric.symmetry;
    if (symmetry && to >= symmetry->block)
        return archsim_symmetry_route(symmetry, from, to, &rules->hops, rules->run->err);
    archsim_element source, destination;
    ARCHSIM_TRY(archsim_lane_memory(rules->engine, from, &source));
    ARCHSIM_TRY(archsim_lane_memory(rules->engine, to, &destination));
    const archsim_element slots[2] = {slot_of(&rules->lanes[from]), slot_of(&rules->lanes[to])};
    ARCHSIM_TRY(archsim_hardware_route_ranks(hardware, (archsim_element[]){source, destination},
                                             slots, &rules->hops, rules->run->err));
    /* A memory may have a loopback; otherwise a message within it is a copy. */
    if (source != destination || rules->hops.count)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_hardware_route(hardware, source, rules->lanes[from].cores[0]->element,
                                       &rules->hops, rules->run->err));
    for (size_t i = 0; rules->run->options->detail >= ARCHSIM_TOTALS && i < rules->hops.count;
         i++) {
        const archsim_hop *hop = &rules->hops.items[i];
        archsim_channel *channel = archsim_fabric_channel(&rules->fabric, hop->channel, hop->link);
        if (channel)
            channel->is_memory = true;
    }
    return ARCHSIM_OK;
}

static archsim_status follow_hops(archsim_link_sharing *rules, archsim_fabric *fabric,
                                  archsim_route *route)
{
    if (rules->run->options->ideal_network)
        rules->hops.count = 0;
    return archsim_fabric_route(fabric, &rules->hops, route) ? ARCHSIM_OK
                                                             : archsim_no_memory(rules->run->err);
}

archsim_status archsim_lane_route(archsim_link_sharing *rules, archsim_fabric *fabric, int32_t from,
                                  int32_t to, archsim_route *route)
{
    rules->hops.count = 0;
    ARCHSIM_TRY(find_hops(rules, from, to));
    return follow_hops(rules, fabric, route);
}

/* A new pair of lanes takes an old one's place in the cache. */
static archsim_status cached_route(archsim_link_sharing *rules, int32_t from, int32_t to,
                                   archsim_route **route)
{
    if (!rules->routes) {
        size_t lanes = archsim_lane_count(rules->run), count = 1;
        /* A large run's routes cannot all be kept, and a small table stays in the processor's
         * cache. */
        size_t most = lanes > MOST_CACHED_ROUTES / 8 ? MOST_CACHED_ROUTES / 8 : MOST_CACHED_ROUTES;
        while (count < ROUTES_OF_A_LANE * lanes && count < most)
            count *= 2;
        if (!(rules->routes = calloc(count, sizeof *rules->routes)))
            return archsim_no_memory(rules->run->err);
        rules->route_count = count;
    }
    /* Ranks that send the same distance, as neighbours mostly do, find their routes side by side.
     */
    uint32_t start = (uint32_t)(to - from) * 0x9e3779b9U >> 16;
    struct archsim_cached_route *kept =
        &rules->routes[(start + (uint32_t)from) & (rules->route_count - 1)];
    *route = &kept->route;
    /* No message goes from lane 0 to lane 0, so an unused entry never matches. */
    if (kept->from == from && kept->to == to)
        return ARCHSIM_OK;
    kept->from = from;
    kept->to = to;
    return archsim_lane_route(rules, &rules->fabric, from, to, &kept->route);
}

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
    archsim_cause_keep(rules->engine, &message->cause);
    archsim_route *route;
    ARCHSIM_TRY(cached_route(rules, message->request.lane,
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
    ARCHSIM_TRY(follow_hops(rules, &rules->fabric, &rules->route));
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
