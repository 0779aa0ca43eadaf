#include "core/engine/streams.h"

#include <math.h>
#include <stdlib.h>

#include "core/engine/state.h"

/* At which a link with measured speeds is rated. */
#define LONG_MESSAGE_BYTES 1e9

static archsim_element slot_at(const archsim_engine *engine, const archsim_comm *comm,
                               int32_t position)
{
    return archsim_first_slot(&engine->run->placement,
                              (size_t)archsim_comm_lane(comm, comm->group.by_node[position]));
}

/* From the first member to the one at a position in the order of the nodes. */
static archsim_status rate_route(archsim_engine *engine, const archsim_comm *comm, int32_t position,
                                 double *latency_s, double *bytes_s)
{
    double seconds;
    ARCHSIM_TRY(
        engine->rules->idle_transfer(engine, archsim_comm_lane(comm, comm->group.by_node[0]),
                                     archsim_comm_lane(comm, comm->group.by_node[position]),
                                     ARCHSIM_UNTYPED, LONG_MESSAGE_BYTES, &seconds, latency_s));
    *bytes_s = LONG_MESSAGE_BYTES / (seconds - *latency_s);
    return ARCHSIM_OK;
}

static archsim_status survey(archsim_engine *engine, archsim_comm *comm)
{
    const archsim_members *group = &comm->group;
    archsim_hardware *hardware = engine->run->hardware;
    archsim_nccl_group *links = &comm->nccl;
    const archsim_timing *timing = archsim_hardware_timing(hardware);
    *links = (archsim_nccl_group){.ranks = group->members,
                                  .nodes = group->nodes,
                                  .inner_bytes_s = INFINITY,
                                  .outer_bytes_s = INFINITY,
                                  .launch_s = timing->launch_s,
                                  .ll_efficiency = timing->ll_efficiency,
                                  .switch_reduces = timing->switch_reduces != 0};
    if (group->first[1] > 1)
        ARCHSIM_TRY(rate_route(engine, comm, 1, &links->inner_latency_s, &links->inner_bytes_s));
    if (group->nodes == 1)
        return ARCHSIM_OK;
    ARCHSIM_TRY(
        rate_route(engine, comm, group->first[1], &links->outer_latency_s, &links->outer_bytes_s));
    int cards = 1;
    for (int32_t place = 1; place < group->places; place++)
        cards += archsim_hardware_card(hardware, slot_at(engine, comm, place)) !=
                 archsim_hardware_card(hardware, slot_at(engine, comm, place - 1));
    links->outer_bytes_s *= cards;
    return ARCHSIM_OK;
}

archsim_status archsim_streams_plan(archsim_engine *engine, const archsim_request *request,
                                    const archsim_collective *collective, archsim_nccl_plan *plan)
{
    archsim_comm *comm = collective->comm;
    if (!engine->rules->idle_transfer)
        return archsim_rules_refuse(engine, archsim_request_location(engine, request),
                                    "NCCL's collectives");
    if (comm->nccl.ranks == 0)
        ARCHSIM_TRY(survey(engine, comm));
    *plan = archsim_nccl_choose(&comm->nccl, collective->kind, collective->method->nccl,
                                collective->bytes);
    if (engine->run->options->ideal_network)
        plan->delay_s = 0;
    return ARCHSIM_OK;
}

typedef struct {
    int32_t to, from; /* ranks */
    bool is_outer;
} stream;

static stream stream_between(const archsim_comm *comm, int32_t to, int32_t from, bool is_outer)
{
    return (stream){archsim_comm_lane(comm, comm->group.by_node[to]),
                    archsim_comm_lane(comm, comm->group.by_node[from]), is_outer};
}

/* Returns how many a member has. */
static int list_streams(const archsim_collective *collective, stream streams[2])
{
    const archsim_members *group = &collective->comm->group;
    int32_t node = group->node_of[collective->member], first = group->first[node];
    int32_t size = group->first[node + 1] - first, place = group->index[collective->member] - first;
    /* Half of an all-to-all crosses the middle of the network, as it does with this distance. */
    int32_t nodes = group->nodes, step = collective->kind == ARCHSIM_ALLTOALL ? (nodes + 3) / 4 : 1;
    int count = 0;
    if (size > 1)
        streams[count++] = stream_between(collective->comm, first + (place + 1) % size,
                                          first + (place + size - 1) % size, false);
    if (nodes > 1 && place < group->places)
        streams[count++] =
            stream_between(collective->comm, group->first[(node + step) % nodes] + place,
                           group->first[(node + nodes - step) % nodes] + place, true);
    return count;
}

archsim_status archsim_streams_issue(archsim_engine *engine, const archsim_nccl_plan *plan,
                                     archsim_activity *member)
{
    const archsim_participant *participant = member->member.participant;
    const archsim_comm *comm = participant->collective.comm;
    archsim_request request = member->request;
    request.waiter = &member->member.waiter;
    stream streams[2];
    for (int i = 0, count = list_streams(&participant->collective, streams); i < count; i++) {
        bool is_outer = streams[i].is_outer;
        request.delay_s = fmax(
            plan->delay_s - (is_outer ? comm->nccl.outer_latency_s : comm->nccl.inner_latency_s),
            0);
        archsim_envelope envelope = {streams[i].from, comm->context + 1, participant->tag};
        member->parts += 2;
        ARCHSIM_TRY(engine->rules->receive(engine, &request,
                                           archsim_envelope_in_block(engine, envelope, false)));
        envelope.peer = streams[i].to;
        ARCHSIM_TRY(engine->rules->send(
            engine, &request, archsim_envelope_in_block(engine, envelope, true),
            participant->collective.type,
            is_outer ? plan->outer_bytes / comm->group.places : plan->inner_bytes));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_streams_rehearse(const archsim_collective *collective,
                                        archsim_rehearsal *rehearsal)
{
    const archsim_members *group = &collective->comm->group;
    rehearsal->hash =
        archsim_hash(rehearsal->hash, (uint64_t)group->nodes << 32 | (uint64_t)group->places);
    stream streams[2];
    for (int i = 0, count = list_streams(collective, streams); i < count; i++) {
        ARCHSIM_TRY(rehearsal->message(rehearsal, false, streams[i].from, 0));
        ARCHSIM_TRY(rehearsal->message(rehearsal, true, streams[i].to, collective->bytes));
    }
    return ARCHSIM_OK;
}
