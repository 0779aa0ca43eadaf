#include "core/flow/share.h"

#include <stdlib.h>
#include <string.h>

/* Rates this close, relative, are equal. */
#define SAME_RATE 1e-13

/* Knuth's two-sum. */
static void add(archsim_exact_sum *total, double term)
{
    double sum = total->sum + term;
    double taken = sum - total->sum;
    total->error += (total->sum - (sum - taken)) + (term - taken);
    total->sum = sum;
}

static double value(archsim_exact_sum total)
{
    return total.sum + total.error;
}

static archsim_flow *flow_of(const archsim_heap_entry *entry)
{
    return ARCHSIM_HOLDER(entry->node, archsim_flow, node);
}

static double clock_now(const archsim_sharing *sharing, const archsim_resource *resource)
{
    return resource->clock + resource->level * (sharing->now_s - resource->clock_at_s);
}

static inline void list_changed(archsim_sharing *sharing, archsim_resource *resource)
{
    if (resource->listed)
        return;
    resource->listed = true;
    sharing->out_of_memory |= !archsim_array_push(&sharing->changed, resource);
}

static bool has_open_flows(const archsim_resource *resource)
{
    return resource->owned.count || resource->new_count;
}

static double spare(const archsim_resource *resource)
{
    return resource->capacity - value(resource->reserved);
}

static bool may_be_unsettled(const archsim_resource *resource)
{
    return has_open_flows(resource) || spare(resource) < -SAME_RATE * resource->capacity;
}

/* As the rates rise from zero, nothing happens at this resource below the rate returned. */
static inline double earliest_event(const archsim_resource *resource)
{
    double rate = resource->capacity / value(resource->total_weight);
    if (has_open_flows(resource))
        rate = archsim_greater(rate, spare(resource) / value(resource->open_weight));
    return resource->owned.count ? archsim_lesser(rate, resource->level) : rate;
}

static void queue_at(archsim_sharing *sharing, archsim_resource *resource, double rate)
{
    archsim_heap_node *node = &resource->unsettled;
    if (!node->position_plus_one || rate < archsim_heap_at(&sharing->unsettled, node)->key)
        sharing->out_of_memory |= !archsim_heap_set(&sharing->unsettled, node, rate);
}

static void reconsider(archsim_sharing *sharing, archsim_resource *resource)
{
    if (may_be_unsettled(resource))
        queue_at(sharing, resource, earliest_event(resource));
}

static inline void allow(archsim_use *limited, double rate)
{
    if (limited->slack_rate > 0)
        add(&limited->resource->reserved, -limited->weight * limited->slack_rate);
    add(&limited->resource->reserved, limited->weight * rate);
    limited->slack_rate = rate;
}

static inline void add_limited(archsim_sharing *sharing, archsim_use *use)
{
    add(&use->resource->open_weight, -use->weight);
    use->slack_rate = 0;
    use->limited_index = use->resource->limited_elsewhere.count;
    sharing->out_of_memory |= !archsim_array_push(&use->resource->limited_elsewhere, use);
}

static inline void remove_limited(archsim_use *limited)
{
    archsim_resource *resource = limited->resource;
    add(&resource->reserved, -limited->weight * limited->slack_rate);
    archsim_use *last = resource->limited_elsewhere.items[--resource->limited_elsewhere.count];
    resource->limited_elsewhere.items[limited->limited_index] = last;
    last->limited_index = limited->limited_index;
}

/* A rate up to `extra` higher, as round as may be in binary. Flows then share their ceilings, so
 * that a rising level passes many at once and not one at each event. */
static inline double with_headroom(double rate, double extra)
{
    const uint64_t exponent_bits = 0x7ffULL << 52;
    uint64_t bits;
    memcpy(&bits, &extra, sizeof bits);
    bits &= exponent_bits;
    double step;
    memcpy(&step, &bits, sizeof step);
    double rounder = step * 0x1p52;
    return archsim_greater(rate, (rate + extra - step / 2 + rounder) - rounder);
}

/* Tell a resource the rate of a flow limited elsewhere, if it needs to know. True if it did. */
static inline bool tell(archsim_use *limited, double rate)
{
    archsim_resource *resource = limited->resource;
    if (resource->owned.count ? rate == limited->slack_rate : rate <= limited->slack_rate)
        return false;
    /* A part of the spare capacity lets the flow speed up later without a word. Where many new
     * flows still wait, leaving none gives a better bound on their level. */
    bool is_tight = resource->owned.count ||
                    8 * (size_t)resource->new_count > resource->limited_elsewhere.count;
    double room = is_tight ? 0 : spare(resource) - limited->weight * (rate - limited->slack_rate);
    allow(limited, room > 0 ? with_headroom(rate, room / value(resource->total_weight)) : rate);
    resource->fastest_limited = archsim_greater(resource->fastest_limited, rate);
    return true;
}

static double ceiling_of(const archsim_use *limited)
{
    return limited->resource->owned.count ? 0 : limited->slack_rate;
}

/* An owner that waits in the queue is not moved by what flows limited elsewhere do above its key.
 */
static inline void reconsider_after(archsim_sharing *sharing, const archsim_use *limited,
                                    double before)
{
    archsim_resource *resource = limited->resource;
    if (!resource->owned.count || !resource->unsettled.position_plus_one) {
        reconsider(sharing, resource);
        return;
    }
    double key = archsim_heap_at(&sharing->unsettled, &resource->unsettled)->key;
    double added = limited->weight * (archsim_lesser(limited->slack_rate, key) - before);
    if (added > 0)
        queue_at(
            sharing, resource,
            archsim_greater(earliest_event(resource), key - added / value(resource->open_weight)));
}

/* Tell a flow's other resources of its rate. Returns its ceiling. */
static double announce(archsim_sharing *sharing, archsim_flow *flow, double rate)
{
    double ceiling = INFINITY;
    for (archsim_use *use = flow->uses, *end = use + flow->use_count; use < end; use++) {
        if (use == flow->bottleneck)
            continue;
        double before = use->slack_rate;
        if (tell(use, rate))
            reconsider_after(sharing, use, before);
        ceiling = archsim_lesser(ceiling, ceiling_of(use));
    }
    return ceiling;
}

static void lower_ceiling(archsim_flow *flow, double ceiling)
{
    archsim_heap_entry *entry = archsim_heap_at(&flow->owner->owned, &flow->node);
    entry->note = archsim_lesser(entry->note, ceiling);
    flow->owner->ceiling = archsim_lesser(flow->owner->ceiling, ceiling);
}

static void set_level(archsim_sharing *sharing, archsim_resource *resource, double level)
{
    resource->clock = resource->owned.count ? clock_now(sharing, resource) : 0;
    resource->clock_at_s = sharing->now_s;
    resource->level = level;
    if (resource->owned.count && level <= resource->ceiling)
        return;
    double ceiling = INFINITY;
    for (size_t i = 0; i < resource->owned.count; i++) {
        archsim_heap_entry *entry = &resource->owned.items[i];
        if (level > entry->note)
            entry->note = announce(sharing, flow_of(entry), level);
        ceiling = archsim_lesser(ceiling, entry->note);
    }
    resource->ceiling = ceiling;
}

static inline void own(archsim_sharing *sharing, archsim_use *use, double left, double ceiling)
{
    archsim_resource *owner = use->resource;
    use->flow->owner = owner;
    owner->ceiling = archsim_lesser(owner->ceiling, ceiling);
    archsim_heap_entry entry = {clock_now(sharing, owner) + left, &use->flow->node, ceiling};
    sharing->out_of_memory |= !archsim_heap_push(&owner->owned, entry);
}

static double work_left(const archsim_sharing *sharing, const archsim_flow *flow)
{
    double finish = archsim_heap_at(&flow->owner->owned, &flow->node)->key;
    return archsim_greater(0, finish - clock_now(sharing, flow->owner));
}

static void take_limited(archsim_sharing *sharing, archsim_use *limited)
{
    archsim_flow *flow = limited->flow;
    double left = work_left(sharing, flow);
    archsim_heap_remove(&flow->owner->owned, &flow->node);
    list_changed(sharing, flow->owner);
    add_limited(sharing, flow->bottleneck);
    remove_limited(limited);
    add(&limited->resource->open_weight, limited->weight);
    flow->bottleneck = limited;
    own(sharing, limited, left, announce(sharing, flow, limited->resource->level));
}

/* Their other resources are still to be settled, and only gain by this, so none is queued here. */
static void take_new_flows(archsim_sharing *sharing, archsim_resource *resource)
{
    for (archsim_use *use = resource->new_uses; use && resource->new_count; use = use->next_new) {
        archsim_flow *flow = use->flow;
        if (flow->bottleneck)
            continue;
        flow->bottleneck = use;
        double ceiling = INFINITY;
        for (archsim_use *other = flow->uses, *end = other + flow->use_count; other < end;
             other++) {
            other->resource->new_count--;
            if (other == use)
                continue;
            add_limited(sharing, other);
            tell(other, resource->level);
            ceiling = archsim_lesser(ceiling, ceiling_of(other));
        }
        own(sharing, use, flow->size, ceiling);
    }
}

/* The level at which the resource is full if no flow limited elsewhere exceeds it or its present
 * rate. */
static double fill(archsim_sharing *sharing, archsim_resource *resource, double open_weight)
{
    size_t count = resource->limited_elsewhere.count;
    if (!archsim_array_reserve(&sharing->demands, count)) {
        sharing->out_of_memory = true;
        return INFINITY;
    }
    archsim_demand *demands = sharing->demands.items;
    double load = 0, fastest = 0;
    for (size_t i = 0; i < count; i++) {
        const archsim_use *limited = resource->limited_elsewhere.items[i];
        demands[i] = (archsim_demand){limited->flow->owner->level, limited->weight};
        load += demands[i].rate * demands[i].weight;
        fastest = archsim_greater(fastest, demands[i].rate);
    }
    resource->fastest_limited = fastest;
    double left = resource->capacity;
    if (open_weight == 0 && load <= left * (1 + SAME_RATE))
        return INFINITY;
    if (open_weight > 0 && left - load >= fastest * open_weight)
        return (left - load) / open_weight;

    double level = left / value(resource->total_weight);
    for (size_t before = count + 1; count < before;) {
        double weight = open_weight;
        before = count;
        count = 0;
        for (size_t i = 0; i < before; i++) {
            if (demands[i].rate <= level) {
                left -= demands[i].rate * demands[i].weight;
            } else {
                weight += demands[i].weight;
                demands[count++] = demands[i];
            }
        }
        level = weight > 0 ? archsim_greater(level, left / weight) : INFINITY;
    }
    return level;
}

static double fair_level(archsim_sharing *sharing, archsim_resource *resource)
{
    if (!has_open_flows(resource))
        return fill(sharing, resource, 0);
    double open_weight = value(resource->open_weight);
    if (resource->limited_elsewhere.count == 0) {
        resource->fastest_limited = 0;
        return resource->capacity / open_weight;
    }
    double level = spare(resource) / open_weight;
    if (resource->owned.count && resource->fastest_limited <= level * (1 + SAME_RATE))
        return level;
    return fill(sharing, resource, open_weight);
}

/* Cut all slack. A resource about to own flows hears of each change in the others. */
static void pin_limited(archsim_resource *resource, bool watch)
{
    for (size_t i = 0; i < resource->limited_elsewhere.count; i++) {
        archsim_use *limited = resource->limited_elsewhere.items[i];
        allow(limited, limited->flow->owner->level);
        lower_ceiling(limited->flow, watch ? 0 : limited->slack_rate);
    }
}

/* Hand out half of the spare capacity, and keep the rest for flows to come. */
static void share_out_spare(archsim_resource *resource)
{
    double load = 0;
    for (size_t i = 0; i < resource->limited_elsewhere.count; i++)
        load += resource->limited_elsewhere.items[i]->weight *
                resource->limited_elsewhere.items[i]->flow->owner->level;
    double extra =
        archsim_greater(0, resource->capacity - load) / (2 * value(resource->total_weight));
    for (size_t i = 0; i < resource->limited_elsewhere.count; i++) {
        archsim_use *limited = resource->limited_elsewhere.items[i];
        allow(limited, with_headroom(limited->flow->owner->level, extra));
        lower_ceiling(limited->flow, limited->slack_rate);
    }
}

static void take_limited_above(archsim_sharing *sharing, archsim_resource *resource, double limit)
{
    double fastest = 0;
    /* Downward, because taking one moves the last into its place. */
    for (size_t i = resource->limited_elsewhere.count; i-- > 0 && !sharing->out_of_memory;) {
        archsim_use *limited = resource->limited_elsewhere.items[i];
        if (limited->slack_rate > limit)
            take_limited(sharing, limited);
        else
            fastest = archsim_greater(fastest, limited->slack_rate);
    }
    resource->fastest_limited = fastest;
}

/* Nothing outside the queue happens below `horizon`. */
static void settle(archsim_sharing *sharing, archsim_resource *resource, double horizon)
{
    double level = fair_level(sharing, resource);
    if (level == INFINITY) {
        share_out_spare(resource);
        return;
    }
    /* Where rounding alone makes two resources trade a flow, a growing margin ends it. */
    double margin = 1 + SAME_RATE * (1 + resource->visits / 4.0);
    bool owns = resource->owned.count > 0;
    bool rises = owns && level > resource->level * margin;
    bool falls = owns && level * margin < resource->level;
    bool takes_limited = resource->fastest_limited > level * margin;
    /* A rise is made known at once, since it may fill another resource on the way up. */
    if (rises) {
        list_changed(sharing, resource);
        set_level(sharing, resource, level);
    }
    if (!falls && !takes_limited && !resource->new_count)
        return;

    /* The rest must wait until all that happens at lower rates is known. */
    bool waits = level > archsim_lesser(horizon, archsim_heap_least(&sharing->unsettled)) * margin;
    if (!owns)
        pin_limited(resource, !waits);
    if (waits) {
        queue_at(sharing, resource, level);
        return;
    }
    list_changed(sharing, resource);
    resource->visits++;
    if (!owns || falls)
        set_level(sharing, resource, level);
    if (takes_limited)
        take_limited_above(sharing, resource, level * margin);
    take_new_flows(sharing, resource);
}

static inline void update_due(archsim_sharing *sharing, archsim_resource *resource)
{
    if (resource->owned.count) {
        double left_s = (resource->owned.items[0].key - resource->clock) / resource->level;
        sharing->out_of_memory |=
            !archsim_heap_set(&sharing->due, &resource->due, resource->clock_at_s + left_s);
    } else if (resource->due.position_plus_one) {
        archsim_heap_remove(&sharing->due, &resource->due);
    }
}

static void settle_queue(archsim_sharing *sharing, double horizon)
{
    archsim_heap *queue = &sharing->unsettled;
    while (queue->count && queue->items[0].key <= horizon && !sharing->out_of_memory) {
        archsim_heap_node *first = queue->items[0].node;
        archsim_resource *resource = ARCHSIM_HOLDER(first, archsim_resource, unsettled);
        archsim_heap_remove(queue, first);
        if (!may_be_unsettled(resource))
            continue;
        double rate = earliest_event(resource);
        if (rate > archsim_lesser(horizon, archsim_heap_least(queue)) * (1 + SAME_RATE))
            queue_at(sharing, resource, rate);
        else
            settle(sharing, resource, horizon);
    }
}

/*
 * Settle those of the first `count` changed resources that come earliest, and return how many are
 * left, now at the front. Most resources of a new flow lose interest once its bottleneck has taken
 * it, so they need never enter the queue. With `all`, they do.
 */
static size_t settle_wave(archsim_sharing *sharing, size_t count, bool all)
{
    archsim_resource **changed = sharing->changed.items;
    double least = INFINITY, horizon = INFINITY;
    for (size_t i = 0; i < count; i++) {
        changed[i]->earliest = may_be_unsettled(changed[i]) ? earliest_event(changed[i]) : INFINITY;
        least = archsim_lesser(least, changed[i]->earliest);
    }
    size_t left = 0;
    for (size_t i = 0; i < count && least < INFINITY; i++) {
        archsim_resource *resource = changed[i];
        if (resource->earliest == INFINITY)
            continue;
        if (all || resource->earliest <= least * (1 + SAME_RATE)) {
            queue_at(sharing, resource, resource->earliest);
            continue;
        }
        horizon = archsim_lesser(horizon, resource->earliest);
        changed[i] = changed[left];
        changed[left++] = resource;
    }
    settle_queue(sharing, horizon);
    return left;
}

void archsim_sharing_solve(archsim_sharing *sharing)
{
    /* Waves go on while they have cost less than the queue would. */
    size_t left = sharing->changed.count, budget = 3 * left;
    for (size_t spent = 0; left > 0 && !sharing->out_of_memory; spent += left)
        left = settle_wave(sharing, left, spent + left > budget);

    for (size_t i = 0; i < sharing->changed.count; i++) {
        archsim_resource *resource = sharing->changed.items[i];
        resource->listed = false;
        resource->visits = 0;
        resource->new_uses = NULL;
        update_due(sharing, resource);
    }
    sharing->changed.count = 0;
}

void archsim_sharing_start(archsim_sharing *sharing, archsim_flow *flow)
{
    flow->bottleneck = NULL;
    for (archsim_use *use = flow->uses, *end = use + flow->use_count; use < end; use++) {
        archsim_resource *resource = use->resource;
        use->flow = flow;
        use->next_new = resource->new_uses;
        resource->new_uses = use;
        resource->new_count++;
        add(&resource->open_weight, use->weight);
        add(&resource->total_weight, use->weight);
        list_changed(sharing, resource);
    }
}

__attribute__((always_inline)) static inline void
remove_flow(archsim_sharing *sharing, archsim_resource *owner, archsim_flow *flow)
{
    archsim_heap_remove(&owner->owned, &flow->node);
    add(&owner->open_weight, -flow->bottleneck->weight);
    for (archsim_use *use = flow->uses, *end = use + flow->use_count; use < end; use++) {
        add(&use->resource->total_weight, -use->weight);
        if (use != flow->bottleneck)
            remove_limited(use);
        if (use->resource->owned.count)
            list_changed(sharing, use->resource);
    }
    update_due(sharing, owner);
}

archsim_flow *archsim_sharing_finish(archsim_sharing *sharing, double limit_s)
{
    if (!(archsim_sharing_next_s(sharing) <= limit_s))
        return NULL;
    archsim_resource *owner = ARCHSIM_HOLDER(sharing->due.items[0].node, archsim_resource, due);
    archsim_flow *flow = flow_of(&owner->owned.items[0]);
    remove_flow(sharing, owner, flow);
    return flow;
}

void archsim_sharing_withdraw(archsim_sharing *sharing, archsim_flow *flow)
{
    remove_flow(sharing, flow->owner, flow);
}

void archsim_sharing_resize(archsim_sharing *sharing, archsim_resource *resource, double capacity)
{
    if (capacity != resource->capacity && resource->owned.count)
        list_changed(sharing, resource);
    resource->capacity = capacity;
}

double archsim_sharing_left_s(const archsim_sharing *sharing, const archsim_flow *flow)
{
    return work_left(sharing, flow) / flow->owner->level;
}

void archsim_resource_release(archsim_resource *resource)
{
    free(resource->owned.items);
    free(resource->limited_elsewhere.items);
}

void archsim_sharing_release(archsim_sharing *sharing)
{
    free(sharing->unsettled.items);
    free(sharing->due.items);
    free(sharing->changed.items);
    free(sharing->demands.items);
}
