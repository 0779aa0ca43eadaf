/* The default all-to-all. Alike senders and receivers in one memory are handled as one, and an
 * exchange that has the machine to itself is solved once. */
#include <math.h>
#include <stdlib.h>

#include "core/rules/sharing/rules.h"
#include "core/rules/sharing/state.h"

enum {
    MOST_SOLVED = 1 << 16
};

struct archsim_load {
    archsim_channel *channel;
    double busy_s, bytes;
};

/* The members that have one likeness, one home memory and one network card. */
typedef struct {
    archsim_element memory;
    int32_t card, likeness, member, count; /* member is the first of them */
} cluster;

/* Members, as senders or as receivers, and which of them send or are sent the same. */
typedef struct {
    ARCHSIM_ARRAY(int32_t) likeness_of, examples;
    ARCHSIM_ARRAY(cluster) clusters;
} side;

typedef struct {
    archsim_link_sharing *rules;
    archsim_collective_call *call;
    const archsim_comm *comm;
    side senders, receivers;
    ARCHSIM_ARRAY(double) row; /* what one likeness sends to each */
    int32_t row_likeness;
    uint64_t hash; /* of all that decides how long it takes alone */
    archsim_fabric *fabric;
    archsim_activity *activity;
    double transfers, bytes, duration_s;
} exchange;

static const archsim_collective *collective_of(const exchange *x, int32_t member)
{
    return &x->call->members[member]->member.participant->collective;
}

static uint64_t sender_key(const exchange *x, int32_t member)
{
    const archsim_collective *collective = collective_of(x, member);
    uint64_t bits;
    memcpy(&bits, &collective->bytes, sizeof bits);
    return collective->pairs.bytes ? collective->pairs.sender_key : bits;
}

static archsim_status classify(exchange *x, side *to, bool senders)
{
    /* Peers' keys hold only if every member has the same ones. */
    const archsim_pair_sizes *first = &collective_of(x, 0)->pairs;
    bool agreed = true;
    for (int32_t i = 1; !senders && i < x->comm->size; i++) {
        const archsim_pair_sizes *pairs = &collective_of(x, i)->pairs;
        agreed &= pairs->peer_keys == first->peer_keys && pairs->bytes == first->bytes;
    }
    bool stored = archsim_array_reserve(&to->likeness_of, (size_t)x->comm->size);
    archsim_map seen = {0};
    uint64_t last_key = 0;
    int64_t likeness = -1;
    for (int32_t i = 0; i < x->comm->size && stored; i++) {
        uint64_t key = senders                      ? sender_key(x, i)
                       : agreed && !first->bytes    ? 0
                       : agreed && first->peer_keys ? first->peer_keys[i]
                                                    : (uint64_t)i;
        if (likeness < 0 || key != last_key) {
            last_key = key;
            likeness = archsim_map_find(&seen, key);
            if (likeness < 0) {
                likeness = (int64_t)to->examples.count;
                stored =
                    archsim_map_put(&seen, key, likeness) && archsim_array_push(&to->examples, i);
            }
            x->hash = archsim_hash(x->hash, (uint64_t)i << 32 | (uint64_t)likeness);
        }
        to->likeness_of.items[i] = (int32_t)likeness;
    }
    archsim_map_clear(&seen);
    return stored ? ARCHSIM_OK : archsim_no_memory(x->rules->run->err);
}

static archsim_status load_row(exchange *x, int32_t likeness)
{
    if (!archsim_array_reserve(&x->row, x->receivers.examples.count))
        return archsim_no_memory(x->rules->run->err);
    for (size_t i = 0; likeness != x->row_likeness && i < x->receivers.examples.count; i++)
        ARCHSIM_TRY(archsim_pair_bytes(collective_of(x, x->senders.examples.items[likeness]),
                                       x->receivers.examples.items[i], &x->row.items[i]));
    x->row_likeness = likeness;
    return ARCHSIM_OK;
}

static int by_place_then_likeness(const void *a, const void *b)
{
    const cluster *first = a, *second = b;
    if (first->memory != second->memory)
        return first->memory < second->memory ? -1 : 1;
    if (first->card != second->card)
        return first->card - second->card;
    return first->likeness != second->likeness ? first->likeness - second->likeness
                                               : first->member - second->member;
}

/* One entry for each member, sorted; `count` is 0 in all but a cluster's first. */
static archsim_status form_clusters(exchange *x, side *of, bool first_only)
{
    if (!archsim_array_reserve(&of->clusters, (size_t)x->comm->size))
        return archsim_no_memory(x->rules->run->err);
    cluster *all = of->clusters.items;
    for (int32_t i = 0; i < x->comm->size; i++) {
        archsim_element slot = x->rules->lanes[archsim_comm_lane(x->comm, i)].cores[0]->element;
        all[i] = (cluster){.card = (int32_t)archsim_hardware_card(x->rules->run->hardware, slot),
                           .likeness = of->likeness_of.items[i],
                           .member = i};
        ARCHSIM_TRY(
            archsim_lane_memory(x->rules->engine, archsim_comm_lane(x->comm, i), &all[i].memory));
    }
    qsort(all, (size_t)x->comm->size, sizeof *all, by_place_then_likeness);
    size_t head = 0;
    for (int32_t i = 0; i < x->comm->size; i++) {
        bool begins = i == 0 || all[i].memory != all[head].memory ||
                      all[i].card != all[head].card || all[i].likeness != all[head].likeness;
        if (begins)
            head = of->clusters.count;
        if (begins || !first_only)
            all[of->clusters.count++] = all[i];
        all[head].count++;
    }
    return ARCHSIM_OK;
}

static archsim_status carry(exchange *x, int32_t from, int32_t to, double bytes, double copies,
                            double efficiency)
{
    archsim_link_sharing *rules = x->rules;
    if (bytes == 0 || copies == 0)
        return ARCHSIM_OK;
    x->transfers += copies;
    x->bytes += copies * bytes;
    if (rules->run->options->ideal_network)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_lane_route(rules, x->fabric, archsim_comm_lane(x->comm, from),
                                   archsim_comm_lane(x->comm, to), &rules->route));
    rules->route.buffer_bytes = bytes * x->comm->size;
    for (double step = x->fabric->no_merge ? 1 : copies; copies > 0; x->activity->parts++) {
        archsim_fabric_carry(x->fabric, &rules->route, collective_of(x, from)->type,
                             bytes / efficiency, step, (archsim_event){.activity = x->activity});
        copies -= step;
    }
    return ARCHSIM_OK;
}

static double efficiency_between(const exchange *x, const cluster *from, const cluster *to)
{
    const archsim_hardware *hardware = x->rules->run->hardware;
    double efficiency = x->call->agreed.efficiency;
    return efficiency > 0 && archsim_hardware_node_of(hardware, from->memory) !=
                                 archsim_hardware_node_of(hardware, to->memory)
               ? efficiency
               : 1;
}

static archsim_status send_from_cluster(exchange *x, const cluster *from)
{
    ARCHSIM_TRY(load_row(x, from->likeness));
    for (size_t i = 0; i < x->receivers.clusters.count; i++) {
        const cluster *to = &x->receivers.clusters.items[i];
        double bytes = x->row.items[to->likeness];
        if (to->memory != from->memory) {
            ARCHSIM_TRY(carry(x, from->member, to->member, bytes, (double)from->count * to->count,
                              efficiency_between(x, from, to)));
            continue;
        }
        /* A copy crosses the sender's own link. */
        for (const cluster *sender = from; sender < from + from->count; sender++) {
            bool among_them = to->card == from->card &&
                              x->receivers.likeness_of.items[sender->member] == to->likeness;
            ARCHSIM_TRY(carry(x, sender->member, to->member, bytes, to->count - among_them, 1));
        }
    }
    return ARCHSIM_OK;
}

static archsim_status send_all(exchange *x, archsim_fabric *fabric)
{
    x->fabric = fabric;
    ARCHSIM_TRY(form_clusters(x, &x->senders, false));
    ARCHSIM_TRY(form_clusters(x, &x->receivers, true));
    const side *senders = &x->senders;
    for (size_t i = 0; i < senders->clusters.count; i += (size_t)senders->clusters.items[i].count)
        ARCHSIM_TRY(send_from_cluster(x, &senders->clusters.items[i]));
    return ARCHSIM_OK;
}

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
static archsim_status solve_alone(exchange *x, struct archsim_solved *solved)
{
    archsim_link_sharing *rules = x->rules;
    archsim_fabric alone = {.doubled = rules->fabric.doubled, .no_merge = rules->fabric.no_merge};
    archsim_status status = send_all(x, &alone);
    do {
        if (status == ARCHSIM_OK)
            status = archsim_check_cancelled(rules->engine);
        if (status == ARCHSIM_OK)
            status = archsim_fabric_solve(&alone, rules->run->err);
    } while (status == ARCHSIM_OK && archsim_fabric_advance(&alone));

    *solved = (struct archsim_solved){
        .duration_s = alone.pending_count ? INFINITY : archsim_fabric_now_s(&alone),
        .transfers = x->transfers,
        .bytes = x->bytes,
        .run = rules->run->solved->run};
    if (status == ARCHSIM_OK)
        status = keep_loads(rules, &alone, solved);
    archsim_fabric_release(&alone);
    return status;
}

static archsim_status replay_alone(exchange *x)
{
    archsim_link_sharing *rules = x->rules;
    archsim_exchange_cache *cache = rules->run->solved;
    for (size_t likeness = 0; likeness < x->senders.examples.count; likeness++) {
        ARCHSIM_TRY(load_row(x, (int32_t)likeness));
        x->hash = archsim_hash_bytes(x->hash, x->row.items,
                                     x->receivers.examples.count * sizeof *x->row.items);
    }
    x->hash = archsim_hash_bytes(x->hash, &x->call->agreed.efficiency, sizeof(double));
    int64_t number = archsim_map_find(&cache->numbers, x->hash);
    if (number < 0 || (rules->run->options->detail >= ARCHSIM_TOTALS &&
                       cache->list.items[number].run != cache->run)) {
        struct archsim_solved fresh;
        ARCHSIM_TRY(solve_alone(x, &fresh));
        if (cache->list.count == MOST_SOLVED) {
            archsim_map_clear(&cache->numbers);
            cache->list.count = 0;
        }
        number = (int64_t)cache->list.count;
        if (!archsim_array_push(&cache->list, fresh) ||
            !archsim_map_put(&cache->numbers, x->hash, number))
            return archsim_no_memory(rules->run->err);
    }

    const struct archsim_solved *solved = &cache->list.items[number];
    for (size_t i = 0; rules->run->options->detail >= ARCHSIM_TOTALS && i < solved->load_count;
         i++) {
        solved->loads[i].channel->busy_s += solved->loads[i].busy_s;
        solved->loads[i].channel->bytes += solved->loads[i].bytes;
    }
    x->transfers = solved->transfers;
    x->bytes = solved->bytes;
    x->activity->parts = 0;
    x->duration_s = solved->duration_s;
    return ARCHSIM_OK;
}

static archsim_status launch(exchange *x, bool alone)
{
    archsim_link_sharing *rules = x->rules;
    ARCHSIM_TRY(
        archsim_activity_open(rules->engine, ARCHSIM_EXCHANGE, &x->call->first, &x->activity));
    x->activity->call = x->call;
    for (int32_t i = 0; i < x->comm->size; i++) {
        archsim_activity *member = x->call->members[i];
        ARCHSIM_TRY(archsim_record(rules->engine, ARCHSIM_WAIT, &member->request, member->start_s));
        archsim_activity_restart(rules->engine, member);
        archsim_lane_transfers(rules->engine, member->request.lane, 1);
        rules->lanes[member->request.lane].open_sends++;
    }
    ARCHSIM_TRY(classify(x, &x->senders, true));
    ARCHSIM_TRY(classify(x, &x->receivers, false));
    ARCHSIM_TRY(alone ? replay_alone(x) : send_all(x, &rules->fabric));
    /* The members post their messages while others flow. */
    int32_t each = (int32_t)(x->transfers / x->comm->size);
    double own_s = archsim_own_time_s(rules->engine, x->comm,
                                      &(archsim_round){.send_count = each, .receive_count = each});
    if (x->activity->parts == 0 || own_s > 0) {
        x->activity->parts++;
        archsim_fabric_timer(&rules->fabric, fmax(x->duration_s, own_s),
                             (archsim_event){.activity = x->activity});
    }
    x->call->bytes = x->bytes;
    archsim_count_transfers(rules->engine, x->transfers, x->bytes);
    return ARCHSIM_OK;
}

static void release_side(side *released)
{
    free(released->likeness_of.items);
    free(released->examples.items);
    free(released->clusters.items);
}

archsim_status archsim_exchanges_launch(archsim_link_sharing *rules)
{
    /* With no other event to come, nothing can happen until this exchange has ended. */
    bool alone =
        !rules->to_launch->later && rules->fabric.pending_count == 0 && !rules->fabric.no_merge;
    archsim_status status = ARCHSIM_OK;
    for (; rules->to_launch && status == ARCHSIM_OK; rules->to_launch = rules->to_launch->later) {
        const archsim_collective *agreed = &rules->to_launch->agreed;
        exchange x = {.rules = rules,
                      .call = rules->to_launch,
                      .comm = agreed->comm,
                      .row_likeness = -1,
                      .hash = archsim_hash(rules->run->solved->machine_hash + agreed->type,
                                           agreed->comm->slots_hash)};
        status = launch(&x, alone);
        release_side(&x.senders);
        release_side(&x.receivers);
        free(x.row.items);
    }
    return status;
}

archsim_status archsim_exchange_event(archsim_link_sharing *rules, archsim_activity *ended)
{
    if (--ended->parts > 0)
        return ARCHSIM_OK;
    archsim_collective_call *call = ended->call;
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
