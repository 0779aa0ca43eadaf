/* Collectives: checking that a communicator's members agree, and running a method's rounds of
 * messages. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/engine/accounting.h"
#include "core/engine/methods_used.h"
#include "core/engine/streams.h"

enum {
    FEWEST_LIKE_ROUNDS = 32
};

static archsim_element slot_of(const archsim_engine *engine, const archsim_comm *comm,
                               int32_t member)
{
    return archsim_first_slot(&engine->run->placement, (size_t)archsim_comm_lane(comm, member));
}

archsim_comm *archsim_comm_create(archsim_engine *engine, const int32_t *lanes, int32_t size)
{
    archsim_arena *arena = &engine->run->arena;
    archsim_comm *comm = archsim_arena_alloc(arena, 1, sizeof *comm);
    int64_t *entered = archsim_arena_alloc(arena, (size_t)size, sizeof *entered);
    if (!comm || !entered || !archsim_array_push(&engine->comms, comm))
        return NULL;
    *comm = (archsim_comm){.lanes = lanes,
                           .size = size,
                           .present = size,
                           .context = 2 * (int32_t)engine->comms.count - 1,
                           .entered = entered};
    const archsim_hardware *hardware = engine->run->hardware;
    int32_t *nodes = archsim_arena_alloc(arena, (size_t)size, sizeof *nodes);
    if (!nodes)
        return NULL;
    for (int32_t i = 0; i < size; i++) {
        comm->slots_hash = archsim_hash(comm->slots_hash, (uint64_t)slot_of(engine, comm, i));
        nodes[i] = archsim_hardware_node_of(hardware, slot_of(engine, comm, i));
    }
    comm->group.library = archsim_hardware_library(hardware, &comm->group.globals);
    comm->group.accelerated =
        strcmp(archsim_hardware_element(hardware, slot_of(engine, comm, 0))->kind, "cpu") != 0;
    return archsim_members_arrange(&comm->group, nodes, size, arena) ? comm : NULL;
}

int32_t archsim_comm_context(const archsim_comm *comm)
{
    return comm->context;
}

void archsim_comms_release(archsim_engine *engine)
{
    for (size_t i = 0; i < engine->comms.count; i++)
        free(engine->comms.items[i]->calls.items);
    free(engine->comms.items);
}

archsim_status archsim_pair_bytes(const archsim_collective *collective, int32_t peer, double *bytes)
{
    *bytes = collective->bytes;
    const archsim_pair_sizes *pairs = &collective->pairs;
    return pairs->bytes ? pairs->bytes(pairs->context, peer, bytes) : ARCHSIM_OK;
}

double archsim_own_time_s(const archsim_engine *engine, const archsim_comm *comm,
                          const archsim_round *round)
{
    if (!engine->rules->handle || comm->group.accelerated || engine->run->options->ideal_network)
        return 0;
    const archsim_timing *timing = archsim_hardware_timing(engine->run->hardware);
    return (round->send_count + round->receive_count) * timing->overhead_s +
           round->copied_bytes / timing->copy_bytes_s +
           round->reduced_bytes / timing->reduction_bytes_s;
}

static archsim_status leave(archsim_engine *engine, archsim_activity *member)
{
    ARCHSIM_TRY(archsim_request_end(engine, &member->request));
    archsim_free_list_give(&engine->free_participants, member->member.participant);
    archsim_activity_close(engine, member);
    return ARCHSIM_OK;
}

archsim_status archsim_collective_call_end(archsim_engine *engine, archsim_collective_call *call)
{
    archsim_comm *comm = call->agreed.comm;
    for (int32_t i = 0; i < comm->size; i++)
        ARCHSIM_TRY(leave(engine, call->members[i]));
    archsim_free_list_give(&comm->free_member_lists, call->members);
    archsim_free_list_give(&engine->free_calls, call);
    return ARCHSIM_OK;
}

static archsim_status issue_round(archsim_engine *engine, archsim_activity *member,
                                  const archsim_round *round)
{
    const archsim_participant *participant = member->member.participant;
    const archsim_collective *collective = &participant->collective;
    const archsim_comm *comm = collective->comm;
    archsim_request request = member->request;
    request.waiter = &member->member.waiter;
    request.buffer_bytes =
        (float)fmin(archsim_buffer_bytes(collective->kind, comm->size, collective->bytes), FLT_MAX);
    archsim_envelope envelope = {.context = comm->context + 1, .tag = participant->tag};

    member->parts = round->send_count + round->receive_count;
    for (int32_t i = 0; i < round->receive_count; i++) {
        envelope.peer = archsim_comm_lane(
            comm, archsim_round_cursor_peer(&participant->schedule, round->from + i));
        ARCHSIM_TRY(engine->rules->receive(engine, &request,
                                           archsim_envelope_in_block(engine, envelope, false)));
    }
    for (int32_t i = 0; i < round->send_count; i++) {
        int32_t peer = archsim_round_cursor_peer(&participant->schedule, round->to + i);
        double bytes = round->bytes;
        if (collective->pairs.bytes)
            ARCHSIM_TRY(archsim_pair_bytes(collective, peer, &bytes));
        envelope.peer = archsim_comm_lane(comm, peer);
        ARCHSIM_TRY(collective->send && envelope.peer != request.lane
                        ? collective->send(engine, collective, &request, envelope, bytes)
                        : engine->rules->send(engine, &request,
                                              archsim_envelope_in_block(engine, envelope, true),
                                              collective->type, bytes));
    }
    return ARCHSIM_OK;
}

/* The round's messages have ended, and the member does its own part of it: one timer. */
static archsim_status do_own_work(archsim_engine *engine, archsim_activity *member)
{
    archsim_participant *participant = member->member.participant;
    double seconds = participant->own_s * archsim_times(&member->request);
    archsim_request request = member->request;
    request.waiter = &member->member.waiter;
    participant->own_s = 0;
    member->parts = 1;
    return engine->rules->handle(engine, &request, seconds);
}

static archsim_status enter_like_rounds(archsim_engine *engine, archsim_activity *member,
                                        int32_t count)
{
    size_t operations = engine->run->algorithm->operations.count;
    if (!engine->round_watches && !(engine->round_watches = archsim_arena_alloc(
                                        &engine->run->arena, operations, sizeof(archsim_watch *))))
        return archsim_no_memory(engine->err);
    archsim_watch **watch = &engine->round_watches[member->request.operation];
    if (!*watch &&
        !(*watch = archsim_watch_create(engine, archsim_request_location(engine, &member->request),
                                        (archsim_loop_traits){0})))
        return archsim_no_memory(engine->err);
    archsim_loop_enter(engine, *watch, count, &member->member.participant->like_rounds);
    return ARCHSIM_OK;
}

/* A long run of like rounds, as in a ring, is a loop: it may fold, or be sampled. */
static archsim_status find_round(archsim_engine *engine, archsim_activity *member,
                                 archsim_round *round, bool *ended)
{
    archsim_round_cursor *schedule = &member->member.participant->schedule;
    archsim_loop *loop = &member->member.participant->like_rounds;
    if (loop->watch && loop->left == 0) {
        archsim_loop_leave(engine, loop);
        loop->watch = NULL;
        schedule->round += (int32_t)loop->total - 1;
    } else if (loop->watch) {
        schedule->round--;
    }
    ARCHSIM_TRY(archsim_round_cursor_next(schedule, round, ended, engine->err));
    if (!*ended && !loop->watch && round->alike >= FEWEST_LIKE_ROUNDS &&
        !member->member.participant->collective.pairs.bytes)
        ARCHSIM_TRY(enter_like_rounds(engine, member, round->alike + 1));
    return loop->watch ? archsim_loop_turn(engine, loop) : ARCHSIM_OK;
}

static archsim_status next_round(archsim_engine *engine, archsim_activity *member)
{
    archsim_participant *participant = member->member.participant;
    while (member->parts == 0) {
        if (participant->own_s > 0)
            return do_own_work(engine, member);
        archsim_round round;
        bool ended;
        ARCHSIM_TRY(find_round(engine, member, &round, &ended));
        if (ended)
            return leave(engine, member);
        participant->own_s = archsim_own_time_s(engine, participant->collective.comm, &round);
        ARCHSIM_TRY(issue_round(engine, member, &round));
    }
    return ARCHSIM_OK;
}

static archsim_status message_done(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)token;
    archsim_activity *member = ARCHSIM_HOLDER(waiter, archsim_activity, member.waiter);
    return --member->parts == 0 ? next_round(engine, member) : ARCHSIM_OK;
}

static archsim_status choose_method(archsim_engine *engine, const archsim_request *request,
                                    archsim_collective *collective)
{
    collective->by_default = !collective->method;
    if (!collective->method && collective->uneven && !collective->pairs.bytes &&
        collective->comm->group.accelerated) {
        const archsim_collective_method *usual;
        ARCHSIM_TRY(archsim_members_choose(&collective->comm->group, collective->kind, 0, &usual,
                                           engine->err));
        collective->method = usual->nccl ? usual : NULL;
    }
    if (!collective->method && (collective->uneven || collective->pairs.bytes))
        collective->method = archsim_collective_uneven(collective->kind);
    if (!collective->method)
        ARCHSIM_TRY(archsim_members_choose(&collective->comm->group, collective->kind,
                                           collective->bytes, &collective->method, engine->err));
    /* Messages that move together are solved apart from their requests. */
    if (request->repeats > 0 && collective->method->delivery == ARCHSIM_TOGETHER)
        ARCHSIM_TRY(archsim_collective_find(collective->kind, "linear", (archsim_location){0},
                                            &collective->method, engine->err));
    if (collective->pairs.bytes && collective->method->delivery == ARCHSIM_RELAYED)
        return archsim_bad_input(engine->err, archsim_request_location(engine, request),
                                 "the algorithm '%s' needs one size for all pairs; choose another",
                                 collective->method->name);
    return ARCHSIM_OK;
}

static archsim_status check_agreement(archsim_engine *engine, const archsim_collective_call *call,
                                      const archsim_request *request, const archsim_collective *own)
{
    const archsim_collective *agreed = &call->agreed;
    const char *name = archsim_collective_name(own->kind), *difference = NULL;
    /* In a scatter only the root's size counts, so another's would be ignored in silence. */
    bool sizes_may_differ =
        own->method->delivery != ARCHSIM_RELAYED && (own->kind != ARCHSIM_SCATTER || own->uneven);
    sizes_may_differ |= own->method->nccl && archsim_collective_uneven(own->kind);
    if (own->kind != agreed->kind)
        difference = "all members of a group must enter the same collectives in the same order";
    else if (own->root != agreed->root)
        difference = "their roots differ; give all members the same";
    else if (own->bytes != agreed->bytes && !sizes_may_differ)
        difference = "their sizes differ; give all members the same";
    else if (own->method != agreed->method)
        difference = "their algorithms differ; give all members the same";
    if (!difference)
        return ARCHSIM_OK;
    archsim_location other = archsim_request_location(engine, &call->first);
    return archsim_fail_at(
        engine->err, own->kind != agreed->kind ? ARCHSIM_ERR_DEADLOCK : ARCHSIM_ERR_INPUT,
        archsim_request_location(engine, request),
        "rank %d enters %s, but rank %d waits for rank %d in %s at %s:%d: %s", request->lane, name,
        call->first.lane, request->lane, archsim_collective_name(agreed->kind), other.file,
        other.line, difference);
}

static archsim_status open_call(archsim_engine *engine, const archsim_request *request,
                                const archsim_collective *collective)
{
    archsim_comm *comm = collective->comm;
    archsim_arena *arena = &engine->run->arena;
    archsim_collective_call *call =
        archsim_free_list_take(&engine->free_calls, arena, sizeof *call);
    if (!call || !archsim_array_push(&comm->calls, call))
        return archsim_no_memory(engine->err);
    *call = (archsim_collective_call){.first = *request, .agreed = *collective};
    if (collective->method->nccl && comm->size > 1)
        ARCHSIM_TRY(archsim_streams_plan(engine, request, collective, &call->plan));
    if (engine->keeps_totals)
        ARCHSIM_TRY(archsim_method_note(engine, request->operation, collective, &call->plan));
    if (!archsim_moves_together(engine, collective))
        return ARCHSIM_OK;
    call->members = archsim_free_list_take(&comm->free_member_lists, arena,
                                           (size_t)comm->size * sizeof *call->members);
    return call->members ? ARCHSIM_OK : archsim_no_memory(engine->err);
}

static archsim_status start_streams(archsim_engine *engine, archsim_collective_call *call)
{
    archsim_comm *comm = call->agreed.comm;
    /* Every block goes round the whole ring, so blocks that differ count as their mean. */
    double surplus_bytes = 0;
    for (int32_t i = 0; i < comm->present; i++)
        surplus_bytes +=
            call->members[i]->member.participant->collective.bytes - call->agreed.bytes;
    call->agreed.bytes += surplus_bytes / comm->present;
    if (surplus_bytes != 0)
        ARCHSIM_TRY(archsim_streams_plan(engine, &call->first, &call->agreed, &call->plan));
    for (int32_t i = 0; i < comm->present; i++)
        ARCHSIM_TRY(archsim_streams_issue(engine, &call->plan, call->members[i]));
    archsim_free_list_give(&comm->free_member_lists, call->members);
    archsim_free_list_give(&engine->free_calls, call);
    return ARCHSIM_OK;
}

/* Each member enters in order, so the call that fills is the oldest. */
static archsim_status close_call(archsim_engine *engine, archsim_comm *comm,
                                 archsim_collective_call *call)
{
    comm->closed++;
    if (2 * ++comm->first_open >= comm->calls.count) {
        comm->calls.count -= comm->first_open;
        memmove(comm->calls.items, comm->calls.items + comm->first_open,
                comm->calls.count * sizeof *comm->calls.items);
        comm->first_open = 0;
    }
    if (call->members && call->plan.algorithm)
        return start_streams(engine, call);
    if (call->members)
        engine->rules->exchange(engine, call);
    else
        archsim_free_list_give(&engine->free_calls, call);
    return ARCHSIM_OK;
}

static archsim_status rehearse_round(const archsim_comm *comm, const archsim_round_cursor *schedule,
                                     archsim_round round, archsim_rehearsal *rehearsal)
{
    for (int32_t i = 0; i < round.receive_count + round.send_count; i++) {
        bool sends = i >= round.receive_count;
        int32_t peer = archsim_round_cursor_peer(
            schedule, sends ? round.to + i - round.receive_count : round.from + i);
        ARCHSIM_TRY(
            rehearsal->message(rehearsal, sends, archsim_comm_lane(comm, peer), round.bytes));
    }
    round.to = round.from = 0;
    rehearsal->hash = archsim_hash_bytes(rehearsal->hash, &round, sizeof round);
    return ARCHSIM_OK;
}

archsim_status archsim_rehearse_collective(archsim_engine *engine, const archsim_request *request,
                                           archsim_collective collective,
                                           archsim_rehearsal *rehearsal)
{
    const archsim_comm *comm = collective.comm;
    ARCHSIM_TRY(choose_method(engine, request, &collective));
    rehearsal->hash = archsim_hash(rehearsal->hash, (uintptr_t)collective.method);
    if (collective.method->nccl)
        return archsim_streams_rehearse(&collective, rehearsal);
    int32_t last = archsim_comm_lane(comm, comm->size - 1);
    if (archsim_moves_together(engine, &collective) && last > rehearsal->reach)
        rehearsal->reach = last;
    archsim_round_cursor schedule;
    archsim_round_cursor_begin(&schedule, &comm->group, collective.method, collective.member,
                               collective.root, collective.bytes);
    for (;;) {
        archsim_round round;
        bool ended;
        ARCHSIM_TRY(archsim_round_cursor_next(&schedule, &round, &ended, engine->err));
        if (ended)
            return ARCHSIM_OK;
        ARCHSIM_TRY(rehearse_round(comm, &schedule, round, rehearsal));
        schedule.round += round.alike;
    }
}

archsim_status archsim_issue_collective(archsim_engine *engine, const archsim_request *request,
                                        const archsim_collective *collective)
{
    archsim_comm *comm = collective->comm;
    archsim_participant *participant = archsim_free_list_take(
        &engine->free_participants, &engine->run->arena, sizeof *participant);
    if (!participant)
        return archsim_no_memory(engine->err);
    *participant = (archsim_participant){.collective = *collective,
                                         .tag = comm->entered[collective->member]++};
    ARCHSIM_TRY(choose_method(engine, request, &participant->collective));
    archsim_round_cursor_begin(&participant->schedule, &comm->group, participant->collective.method,
                               collective->member, collective->root, collective->bytes);
    engine->operations[request->operation].calls += archsim_times(request);

    size_t position = comm->first_open + (size_t)(participant->tag - comm->closed);
    if (position == comm->calls.count)
        ARCHSIM_TRY(open_call(engine, request, &participant->collective));
    archsim_collective_call *call = comm->calls.items[position];
    ARCHSIM_TRY(check_agreement(engine, call, request, &participant->collective));

    archsim_activity *member;
    ARCHSIM_TRY(archsim_activity_open(engine, ARCHSIM_MEMBER, request, &member));
    member->member.waiter.done = message_done;
    member->member.participant = participant;
    bool together = call->members;
    if (together)
        call->members[collective->member] = member;
    if (++call->entered == comm->present)
        ARCHSIM_TRY(close_call(engine, comm, call));
    return together ? ARCHSIM_OK : next_round(engine, member);
}
