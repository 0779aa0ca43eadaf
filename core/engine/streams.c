#include "core/engine/streams.h"

#include <math.h>
#include <stdlib.h>

#include "core/engine/state.h"

/* At which a link with measured speeds is rated. */
#define LONG_MESSAGE_BYTES 1e9

static archsim_element slot_at(const archsim_engine *engine, const archsim_comm *comm,
                               int32_t position)
{
    return engine->lanes[archsim_comm_lane(comm, comm->group.by_node[position])].cores[0]->element;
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
    int32_t to, from; /* positions in the order of the nodes */
    double bytes, latency_s;
} stream;

static archsim_status issue_stream(archsim_engine *engine, const archsim_nccl_plan *plan,
                                   archsim_activity *member, stream s)
{
    const archsim_participant *participant = member->member.participant;
    const archsim_comm *comm = participant->collective.comm;
    archsim_request request = member->request;
    request.waiter = &member->member.waiter;
    request.delay_s = fmax(plan->delay_s - s.latency_s, 0);
    archsim_envelope envelope = {archsim_comm_lane(comm, comm->group.by_node[s.from]),
                                 comm->context + 1, participant->tag};
    member->parts += 2;
    ARCHSIM_TRY(engine->rules->receive(engine, &request, envelope));
    envelope.peer = archsim_comm_lane(comm, comm->group.by_node[s.to]);
    return engine->rules->send(engine, &request, envelope, participant->collective.type, s.bytes);
}

archsim_status archsim_streams_issue(archsim_engine *engine, const archsim_nccl_plan *plan,
                                     archsim_activity *member)
{
    const archsim_collective *collective = &member->member.participant->collective;
    const archsim_nccl_group *links = &collective->comm->nccl;
    const archsim_members *group = &collective->comm->group;
    int32_t node = group->node_of[collective->member], first = group->first[node];
    int32_t size = group->first[node + 1] - first, place = group->index[collective->member] - first;
    if (size > 1)
        ARCHSIM_TRY(
            issue_stream(engine, plan, member,
                         (stream){first + (place + 1) % size, first + (place + size - 1) % size,
                                  plan->inner_bytes, links->inner_latency_s}));
    if (group->nodes == 1 || place >= group->places)
        return ARCHSIM_OK;
    /* Half of an all-to-all crosses the middle of the network, as it does with this distance. */
    int32_t nodes = group->nodes, step = collective->kind == ARCHSIM_ALLTOALL ? (nodes + 3) / 4 : 1;
    return issue_stream(engine, plan, member,
                        (stream){group->first[(node + step) % nodes] + place,
                                 group->first[(node + nodes - step) % nodes] + place,
                                 plan->outer_bytes / group->places, links->outer_latency_s});
}
