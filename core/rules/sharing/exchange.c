/* All-to-alls whose members move together. One that has the machine to itself is solved once, and
 * several that send the same between the same memories share their flows. */
#include <math.h>
#include <stdlib.h>

#include "core/rules/sharing/rules.h"
#include "core/rules/sharing/traffic.h"

enum {
    MOST_SOLVED = 1 << 16
};

struct archsim_load {
    archsim_channel *channel;
    double busy_s, bytes;
};

static archsim_status keep_loads(archsim_link_sharing *rules, const archsim_fabric *alone,
                                 struct archsim_solved *solved)
{
    solved->load_count = rules->run->options->detail >= ARCHSIM_TOTALS ? alone->channels.count : 0;
    solved->loads =
        archsim_arena_alloc(&rules->run->arena, solved->load_count, sizeof *solved->loads);
    for (size_t i = 0; solved->loads && i < solved->load_count; i++) {
        const archsim_channel *used = alone->channels.items[i];
        archsim_channel *channel = archsim_fabric_channel(&rules->fabric, used->id, used->link);
        if (!channel)
            return archsim_no_memory(rules->run->err);
        solved->loads[i] = (struct archsim_load){channel, used->busy_s, used->bytes};
    }
    return solved->loads ? ARCHSIM_OK : archsim_no_memory(rules->run->err);
}

/* On a fabric of its own, from time 0, so that the answer does not depend on when it is asked. */
static archsim_status solve_alone(archsim_traffic *traffic, struct archsim_solved *solved)
{
    archsim_link_sharing *rules = traffic->rules;
    archsim_fabric alone = {.doubled = rules->fabric.doubled, .symmetry = rules->fabric.symmetry};
    archsim_activity unheard = {.parts = 0};
    archsim_traffic_sink sink = {&alone, &unheard, &unheard, .twins = 1};
    archsim_status status = archsim_traffic_send(traffic, &sink);
    do {
        if (status == ARCHSIM_OK)
            status = archsim_check_cancelled(rules->engine);
        if (status == ARCHSIM_OK)
            status = archsim_fabric_solve(&alone, rules->run->err);
    } while (status == ARCHSIM_OK && archsim_fabric_advance(&alone));

    *solved = (struct archsim_solved){
        .duration_s = alone.pending_count ? INFINITY : archsim_fabric_now_s(&alone),
        .transfers = sink.transfers,
        .bytes = sink.bytes,
        .run = rules->run->solved->run};
    if (status == ARCHSIM_OK)
        status = keep_loads(rules, &alone, solved);
    archsim_fabric_release(&alone);
    return status;
}

static archsim_status replay_alone(archsim_traffic *traffic, struct archsim_solved *solved)
{
    archsim_run_context *run = traffic->rules->run;
    archsim_exchange_cache *cache = run->solved;
    bool keeps_loads = run->options->detail >= ARCHSIM_TOTALS;
    uint64_t key =
        archsim_hash(cache->machine_hash + traffic->hash + (uint64_t)run->symmetry.copies,
                     traffic->call->agreed.comm->slots_hash);
    int64_t number = traffic->hash ? archsim_map_find(&cache->numbers, key) : -1;
    if (number >= 0 && (!keeps_loads || cache->list.items[number].run == cache->run)) {
        *solved = cache->list.items[number];
    } else {
        ARCHSIM_TRY(solve_alone(traffic, solved));
        if (cache->list.count == MOST_SOLVED) {
            archsim_map_clear(&cache->numbers);
            cache->list.count = 0;
        }
        if (!archsim_map_put(&cache->numbers, key, (int64_t)cache->list.count) ||
            !archsim_array_push(&cache->list, *solved))
            return archsim_no_memory(run->err);
    }
    for (size_t i = 0; keeps_loads && i < solved->load_count; i++) {
        solved->loads[i].channel->busy_s += solved->loads[i].busy_s;
        solved->loads[i].channel->bytes += solved->loads[i].bytes;
    }
    return ARCHSIM_OK;
}

/* The first of some twins sends their messages between memories, on an activity for them all. */
static archsim_status send_with_twins(archsim_traffic *traffic, archsim_collective_call *call,
                                      struct archsim_solved *sent)
{
    archsim_link_sharing *rules = traffic->rules;
    archsim_traffic_sink sink = {&rules->fabric, call->activity,
                                 call->is_twin ? NULL : call->activity, .twins = 1};
    call->activity->parts += call->is_twin || call->twin;
    if (call->twin && !call->is_twin) {
        ARCHSIM_TRY(
            archsim_activity_open(rules->engine, ARCHSIM_EXCHANGE, &call->first, &sink.between));
        sink.between->call = call;
        sink.between->parts = 1;
        archsim_fabric_timer(&rules->fabric, 0, (archsim_event){.activity = sink.between});
        for (const archsim_collective_call *twin = call->twin; twin; twin = twin->twin)
            sink.twins++;
    }
    ARCHSIM_TRY(archsim_traffic_send(traffic, &sink));
    *sent = (struct archsim_solved){.transfers = sink.transfers, .bytes = sink.bytes};
    return ARCHSIM_OK;
}

static archsim_status launch(archsim_traffic *traffic, archsim_collective_call *call, bool alone)
{
    archsim_link_sharing *rules = traffic->rules;
    const archsim_comm *comm = call->agreed.comm;
    ARCHSIM_TRY(
        archsim_activity_open(rules->engine, ARCHSIM_EXCHANGE, &call->first, &call->activity));
    call->activity->call = call;
    for (int32_t i = 0; i < comm->size; i++) {
        archsim_activity *member = call->members[i];
        ARCHSIM_TRY(archsim_record(rules->engine, ARCHSIM_WAIT, &member->request, member->start_s));
        archsim_activity_restart(rules->engine, member);
        archsim_lane_transfers(rules->engine, member->request.lane, 1);
        rules->lanes[member->request.lane].open_sends++;
    }
    struct archsim_solved sent;
    ARCHSIM_TRY(alone ? replay_alone(traffic, &sent) : send_with_twins(traffic, call, &sent));
    /* The members post their messages while others flow. */
    int32_t each = (int32_t)(sent.transfers / comm->size);
    double own_s = archsim_own_time_s(rules->engine, comm,
                                      &(archsim_round){.send_count = each, .receive_count = each});
    if (call->activity->parts == 0 || own_s > 0) {
        call->activity->parts++;
        archsim_fabric_timer(&rules->fabric, fmax(sent.duration_s, own_s),
                             (archsim_event){.activity = call->activity});
    }
    call->bytes = sent.bytes;
    archsim_count_transfers(rules->engine, sent.transfers, sent.bytes);
    return ARCHSIM_OK;
}

/** The all-to-alls that begin in one instant. */
typedef struct {
    ARCHSIM_ARRAY(archsim_traffic) traffic;
    ARCHSIM_ARRAY(archsim_collective_call *) latest; /* of each set of twins */
    archsim_map numbers;
} instant;

static archsim_status find_twin(instant *now, const archsim_traffic *traffic,
                                archsim_collective_call *call)
{
    uint64_t key = traffic->hash;
    ARCHSIM_TRY(archsim_traffic_ports_hash(traffic, &key));
    int64_t number = archsim_map_find(&now->numbers, key);
    if (number >= 0 && now->latest.items) {
        call->is_twin = true;
        now->latest.items[number] = now->latest.items[number]->twin = call;
        return ARCHSIM_OK;
    }
    bool stored = archsim_map_put(&now->numbers, key, (int64_t)now->latest.count) &&
                  archsim_array_push(&now->latest, call);
    return stored ? ARCHSIM_OK : archsim_no_memory(traffic->rules->run->err);
}

static archsim_status launch_all(archsim_link_sharing *rules, instant *now)
{
    bool merges = !rules->fabric.no_merge, several = rules->to_launch->later;
    for (archsim_collective_call *call = rules->to_launch; call; call = call->later) {
        if (!archsim_array_push(&now->traffic, (archsim_traffic){0}))
            return archsim_no_memory(rules->run->err);
        archsim_traffic *traffic = &now->traffic.items[now->traffic.count - 1];
        ARCHSIM_TRY(archsim_traffic_open(rules, call, traffic));
        if (merges && several && traffic->hash)
            ARCHSIM_TRY(find_twin(now, traffic, call));
    }
    /* With no other event to come, nothing can happen until this exchange has ended. */
    bool alone = merges && !several && rules->fabric.pending_count == 0;
    for (size_t i = 0; i < now->traffic.count; i++, rules->to_launch = rules->to_launch->later)
        ARCHSIM_TRY(launch(&now->traffic.items[i], rules->to_launch, alone));
    return ARCHSIM_OK;
}

archsim_status archsim_exchanges_launch(archsim_link_sharing *rules)
{
    instant now = {0};
    archsim_status status = launch_all(rules, &now);
    for (size_t i = 0; i < now.traffic.count; i++)
        archsim_traffic_close(&now.traffic.items[i]);
    free(now.traffic.items);
    free(now.latest.items);
    archsim_map_clear(&now.numbers);
    return status;
}

archsim_status archsim_exchange_event(archsim_link_sharing *rules, archsim_activity *ended)
{
    if (--ended->parts > 0)
        return ARCHSIM_OK;
    archsim_collective_call *call = ended->call;
    if (ended != call->activity) {
        archsim_activity_close(rules->engine, ended);
        for (archsim_collective_call *next; call; call = next) {
            next = call->twin;
            ARCHSIM_TRY(archsim_exchange_event(rules, call->activity));
        }
        return ARCHSIM_OK;
    }
    archsim_comm *comm = call->agreed.comm;
    ARCHSIM_TRY(archsim_cause_from(rules->engine, ended));
    for (int32_t i = 0; i < comm->size; i++) {
        archsim_activity *member = call->members[i];
        ARCHSIM_TRY(archsim_record_transfer(rules->engine, member, -1, call->bytes / comm->size));
        archsim_lane_transfers(rules->engine, member->request.lane, -1);
        rules->lanes[member->request.lane].open_sends--;
    }
    archsim_activity_close(rules->engine, ended);
    return archsim_collective_call_end(rules->engine, call);
}

void archsim_exchange_cache_release(archsim_exchange_cache *cache)
{
    archsim_map_clear(&cache->numbers);
    free(cache->list.items);
}
