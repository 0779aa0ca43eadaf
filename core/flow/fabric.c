/* Starting flows and timers, and moving from one instant to the next. */
#include "core/flow/fabric.h"

#include <stdlib.h>

#include "core/flow/bundle.h"

enum {
    RECENT_BITS = 10
};

typedef archsim_queued_event queued_event;
typedef archsim_bundle bundle;

/* More flows may join the bundle only until the next solve. */
struct archsim_recent {
    uint64_t hash, epoch;
    bundle *bundle; /* the latest of its companions */
};

static void expect(archsim_fabric *fabric, bool allocated)
{
    fabric->sharing.out_of_memory |= !allocated;
}

/* Free bundles are sorted by their room. The longest share a list, and are reused if they fit. */
static archsim_free_list *free_list_for(archsim_fabric *fabric, size_t room)
{
    return &fabric->free_bundles[room < ARCHSIM_SORTED_USES ? room : ARCHSIM_SORTED_USES];
}

static inline bundle *new_bundle(archsim_fabric *fabric, size_t room)
{
    archsim_free_list *free_list = free_list_for(fabric, room);
    while (free_list->first && ((bundle *)free_list->first)->room < room)
        archsim_free_list_take(free_list, &fabric->arena, 0);
    bundle *made =
        archsim_free_list_take(free_list, &fabric->arena, sizeof *made + room * sizeof *made->uses);
    expect(fabric, made);
    if (!made)
        return NULL;
    made->last = NULL;
    made->companion = made->follower = NULL;
    made->latency_s = made->copies = 0;
    made->room = made->room ? made->room : (uint32_t)room;
    made->limit = NULL;
    made->flow.uses = made->uses;
    made->flow.use_count = 0;
    return made;
}

static inline void add_event(archsim_fabric *fabric, bundle *to, archsim_event event)
{
    queued_event *queued = &to->first;
    if (to->last) {
        queued = archsim_free_list_take(&fabric->free_events, &fabric->arena, sizeof *queued);
        expect(fabric, queued);
        if (!queued)
            return;
        to->last->next = queued;
    }
    queued->next = NULL;
    queued->event.event.activity = event.activity;
    queued->event.event.part = event.part;
    queued->event.serial = fabric->serial++;
    to->last = queued;
    fabric->pending_count++;
}

static inline void set_timer(archsim_fabric *fabric, archsim_heap *heap, bundle *waiting,
                             double delay_s)
{
    waiting->latency_s = delay_s;
    archsim_heap_entry entry = {.key = archsim_fabric_now_s(fabric) + delay_s,
                                .node = &waiting->timer};
    expect(fabric, archsim_heap_push(heap, entry));
}

void archsim_fabric_timer(archsim_fabric *fabric, double delay_s, archsim_event event)
{
    if (!fabric->last_timer || fabric->last_timer->latency_s != delay_s) {
        fabric->last_timer = new_bundle(fabric, 0);
        if (!fabric->last_timer)
            return;
        set_timer(fabric, &fabric->timers, fabric->last_timer, delay_s);
    }
    add_event(fabric, fabric->last_timer, event);
}

/* Messages are drafted with these inlined, which keeps the draft in registers. */
#define INLINED __attribute__((always_inline)) static inline

INLINED archsim_draft begin_draft(archsim_fabric *fabric, double size, size_t channel_count)
{
    /* A limit of its own takes the place of a channel that is not shared. */
    return (archsim_draft){new_bundle(fabric, channel_count), .size = size, .copies = 1};
}

INLINED void cross(archsim_draft *draft, archsim_channel *channel, double weight, double bytes,
                   bool shared)
{
    weight *= channel->slowdown;
    channel->busy_s += weight * (draft->size * draft->copies);
    channel->bytes += bytes * (draft->size * draft->copies);
    if (!shared) {
        draft->slowness = archsim_greater(weight, draft->slowness);
        return;
    }
    archsim_use *uses = draft->bundle->uses;
    if (channel->leg < draft->use_count && uses[channel->leg].resource == channel->resource) {
        uses[channel->leg].weight += weight;
        return;
    }
    channel->leg = draft->use_count++;
    uses[channel->leg].resource = channel->resource;
    uses[channel->leg].weight = weight;
    /* By ids and not addresses, so that what merges is the same on every run. */
    draft->hash = (draft->hash + (uint64_t)channel->id) * 0x9e3779b97f4a7c15U;
}

static bool go_together(const bundle *a, const bundle *b)
{
    bool together = a->flow.use_count == b->flow.use_count && a->latency_s == b->latency_s &&
                    a->slowness == b->slowness;
    for (size_t i = 0; together && i < a->flow.use_count; i++)
        together = a->uses[i].resource == b->uses[i].resource;
    return together;
}

/* Of two that go together. */
static bool are_alike(const bundle *a, const bundle *b)
{
    bool alike = a->flow.size == b->flow.size;
    for (size_t i = 0; alike && i < a->flow.use_count; i++)
        alike = a->uses[i].weight == b->uses[i].weight;
    return alike;
}

INLINED void launch(archsim_fabric *fabric, const archsim_draft *draft, double latency_s,
                    archsim_event event)
{
    bundle *made = draft->bundle;
    if (draft->use_count == 0) {
        archsim_free_list_give(free_list_for(fabric, made->room), made);
        archsim_fabric_timer(fabric, latency_s + draft->size * draft->slowness, event);
        return;
    }
    if (!fabric->recent)
        fabric->recent =
            archsim_arena_alloc(&fabric->arena, 1 << RECENT_BITS, sizeof *fabric->recent);
    expect(fabric, fabric->recent);
    if (!fabric->recent)
        return;
    made->flow.size = draft->size;
    made->flow.use_count = draft->use_count;
    made->slowness = draft->slowness;
    made->latency_s = latency_s;
    uint64_t hash = (archsim_bits_of(made->slowness) + draft->hash) * 0x9e3779b97f4a7c15U;
    struct archsim_recent *recent = &fabric->recent[hash >> (64 - RECENT_BITS)];
    bool joins = recent->hash == hash && recent->epoch == fabric->epoch && recent->bundle &&
                 !fabric->no_merge && go_together(recent->bundle, made);
    if (joins && are_alike(recent->bundle, made)) {
        archsim_free_list_give(free_list_for(fabric, made->room), made);
        made = recent->bundle;
    } else if (joins) {
        recent->bundle->companion = made;
    } else if (latency_s > 0) {
        set_timer(fabric, &fabric->latencies, made, latency_s);
    } else {
        expect(fabric, archsim_array_push(&fabric->starting, made));
    }
    *recent = (struct archsim_recent){hash, fabric->epoch, made};
    made->copies += draft->copies;
    add_event(fabric, made, event);
}

archsim_draft archsim_fabric_draft(archsim_fabric *fabric, double size, size_t channel_count)
{
    return begin_draft(fabric, size, channel_count);
}

void archsim_draft_cross(archsim_draft *draft, archsim_channel *channel, double weight,
                         double bytes, bool shared)
{
    if (draft->bundle && channel && weight != 0)
        cross(draft, channel, weight, bytes, shared);
}

void archsim_fabric_launch(archsim_fabric *fabric, const archsim_draft *draft, archsim_event event)
{
    if (draft->bundle)
        launch(fabric, draft, 0, event);
}

/* A link's time for each byte. An empty message pays the cost, and competes as one byte would. */
static inline double weight_on(const archsim_link_spec *link, archsim_type type, double bytes,
                               double buffer_bytes)
{
    if (bytes == 0)
        return link->cost_s;
    double bandwidth =
        link->speeds ? archsim_link_bandwidth(link, type, bytes) : link->bandwidth_bytes_s;
    if (link->speeds && link->cached && buffer_bytes > bytes)
        bandwidth = archsim_lesser(bandwidth, archsim_link_bandwidth(link, type, buffer_bytes));
    return link->cost_s > 0 ? link->cost_s / bytes + 1 / bandwidth : 1 / bandwidth;
}

void archsim_fabric_carry_in_turn(archsim_fabric *fabric, const archsim_route *route,
                                  archsim_type type, double bytes, double copies, double times,
                                  archsim_event event)
{
    archsim_draft draft =
        begin_draft(fabric, times * (bytes > 0 ? bytes : 1), route->channels.count);
    if (!draft.bundle)
        return;
    draft.copies = copies;
    const archsim_link_spec *link = NULL;
    double weight = 0;
    for (size_t i = 0, count = route->channels.count; i < count; i++) {
        archsim_channel *channel = route->channels.items[i];
        if (!link || channel->link != link) {
            weight = weight_on(link = channel->link, type, bytes, route->buffer_bytes);
            /* Pooled links share the load, but one message is no faster than one of them. */
            if (link->pooled > 0) {
                draft.slowness = archsim_greater(weight * channel->slowdown, draft.slowness);
                weight /= link->pooled;
            }
        }
        if (weight > 0)
            cross(&draft, channel, weight, bytes > 0, !link->unshared);
    }
    launch(fabric, &draft, times * route->latency_s, event);
}

static void add_limit(archsim_fabric *fabric, bundle *limited)
{
    /* A free record loses its capacity alone, so a limit keeps its arrays for its next flow. */
    bool reused = fabric->free_limits.first;
    archsim_resource *limit =
        archsim_free_list_take(&fabric->free_limits, &fabric->arena, sizeof *limit);
    if (!limit || !(reused || archsim_array_push(&fabric->limits, limit))) {
        expect(fabric, false);
        return;
    }
    limit->capacity = 1;
    limited->limit = limit;
    limited->uses[limited->flow.use_count++] =
        (archsim_use){.resource = limit, .weight = limited->slowness};
}

static void start_flow(archsim_fabric *fabric, bundle *starting)
{
    if (starting->companion && !(starting = archsim_bundle_chain(starting, &fabric->chaining))) {
        expect(fabric, false);
        return;
    }
    archsim_bundle_weigh(starting);
    bool limit_can_bind = starting->slowness > 0;
    for (uint32_t i = 0; limit_can_bind && i < starting->flow.use_count; i++) {
        const archsim_use *use = &starting->uses[i];
        limit_can_bind = use->weight < starting->slowness * use->resource->capacity;
    }
    if (limit_can_bind)
        add_limit(fabric, starting);
    archsim_sharing_start(&fabric->sharing, &starting->flow);
}

archsim_status archsim_fabric_solve(archsim_fabric *fabric, archsim_error *err)
{
    for (size_t i = 0; i < fabric->starting.count; i++)
        start_flow(fabric, fabric->starting.items[i]);
    fabric->starting.count = 0;
    fabric->last_timer = NULL;
    fabric->epoch++;
    if (fabric->sharing.changed.count && !fabric->sharing.out_of_memory)
        archsim_sharing_solve(&fabric->sharing);
    return fabric->sharing.out_of_memory ? archsim_no_memory(err) : ARCHSIM_OK;
}

static inline void fire(archsim_fabric *fabric, bundle *ended)
{
    expect(fabric, archsim_array_push(&fabric->fired, ended->first.event));
    for (queued_event *queued = ended->first.next, *next; queued; queued = next) {
        next = queued->next;
        expect(fabric, archsim_array_push(&fabric->fired, queued->event));
        archsim_free_list_give(&fabric->free_events, queued);
    }
    if (ended->limit)
        archsim_free_list_give(&fabric->free_limits, ended->limit);
    archsim_free_list_give(free_list_for(fabric, ended->room), ended);
}

bundle *archsim_fabric_seal(archsim_fabric *fabric)
{
    bundle *last = fabric->last_timer;
    if (!last && fabric->starting.count)
        last = fabric->starting.items[fabric->starting.count - 1];
    fabric->last_timer = NULL;
    fabric->epoch++;
    return last;
}

void archsim_fabric_withdraw(archsim_fabric *fabric, bundle *sealed)
{
    double left = archsim_fabric_left(fabric, sealed) * sealed->flow.size;
    for (uint32_t i = 0; i < sealed->flow.use_count; i++) {
        const archsim_use *use = &sealed->uses[i];
        if (use->resource != sealed->limit)
            ARCHSIM_HOLDER(use->resource, archsim_channel, resource)->busy_s -= left * use->weight;
    }
    if (sealed->flow.use_count)
        archsim_sharing_withdraw(&fabric->sharing, &sealed->flow);
    else
        archsim_heap_remove(&fabric->timers, &sealed->timer);
    fabric->pending_count--;
    size_t fired = fabric->fired.count;
    fire(fabric, sealed);
    fabric->fired.count = fired;
}

/* A radix sort: qsort took a twentieth of a run in which thousands of flows end together. */
static void sort_fired(archsim_fabric *fabric)
{
    size_t count = fabric->fired.count;
    uint64_t least = UINT64_MAX, most = 0;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        uint64_t serial = fabric->fired.items[i].serial;
        sorted &= serial >= most;
        least = serial < least ? serial : least;
        most = serial > most ? serial : most;
    }
    if (sorted)
        return;
    expect(fabric, archsim_array_reserve(&fabric->sorting, count));
    unsigned bits = count < 32 ? 3 : count < 256 ? 6 : 8, mask = (1U << bits) - 1;
    for (unsigned shift = 0; (most - least) >> shift && !fabric->sharing.out_of_memory;
         shift += bits) {
        archsim_events from = fabric->fired, to = fabric->sorting;
        uint32_t starts[257];
        memset(starts, 0, (mask + 2) * sizeof *starts);
        for (size_t i = 0; i < count; i++)
            starts[((from.items[i].serial - least) >> shift & mask) + 1]++;
        for (unsigned digit = 1; digit <= mask; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to.items[starts[(from.items[i].serial - least) >> shift & mask]++] = from.items[i];
        to.count = count;
        fabric->fired = to;
        fabric->sorting = from;
    }
}

/* Take out a bundle that has waited long enough by limit_s, or return NULL. */
static inline bundle *take_due(archsim_heap *heap, double limit_s)
{
    if (!heap->count || heap->items[0].key > limit_s)
        return NULL;
    bundle *waited = ARCHSIM_HOLDER(heap->items[0].node, bundle, timer);
    archsim_heap_remove(heap, &waited->timer);
    return waited;
}

/* Its followers end too if they would within the instant; the first that does not, starts. */
static inline void end_flow(archsim_fabric *fabric, bundle *ended, double instant_s)
{
    double size = instant_s * ended->flow.owner->level;
    bundle *follower = ended->follower;
    fire(fabric, ended);
    while (follower && (size -= follower->flow.size) >= 0) {
        ended = follower;
        follower = ended->follower;
        fire(fabric, ended);
    }
    if (follower)
        expect(fabric, archsim_array_push(&fabric->starting, follower));
}

bool archsim_fabric_advance(archsim_fabric *fabric)
{
    archsim_sharing *sharing = &fabric->sharing;
    double next_s = archsim_lesser(
        archsim_lesser(archsim_heap_least(&fabric->timers), archsim_heap_least(&fabric->latencies)),
        archsim_sharing_next_s(sharing));
    fabric->fired.count = 0;
    if (!isfinite(next_s * (1 + ARCHSIM_SAME_INSTANT)))
        return false;
    sharing->now_s = archsim_greater(next_s, sharing->now_s);

    double limit_s = sharing->now_s * (1 + ARCHSIM_SAME_INSTANT);
    for (bundle *waited; (waited = take_due(&fabric->latencies, limit_s));)
        expect(fabric, archsim_array_push(&fabric->starting, waited));
    for (bundle *ended; (ended = take_due(&fabric->timers, limit_s));)
        fire(fabric, ended);
    for (archsim_flow *ended; (ended = archsim_sharing_finish(sharing, limit_s));)
        end_flow(fabric, ARCHSIM_HOLDER(ended, bundle, flow), limit_s - sharing->now_s);

    fabric->pending_count -= fabric->fired.count;
    if (fabric->fired.count > 1)
        sort_fired(fabric);
    return true;
}

void archsim_fabric_release(archsim_fabric *fabric)
{
    for (size_t i = 0; i < fabric->channels.count; i++) {
        if (archsim_link_is_shared(fabric->channels.items[i]->link))
            archsim_resource_release(fabric->channels.items[i]->resource);
    }
    for (size_t i = 0; i < fabric->limits.count; i++)
        archsim_resource_release(fabric->limits.items[i]);
    archsim_sharing_release(&fabric->sharing);
    free(fabric->buckets.items);
    free(fabric->sorting.items);
    archsim_arena_clear(&fabric->arena);
    free(fabric->timers.items);
    free(fabric->latencies.items);
    free(fabric->fired.items);
    free(fabric->channels.items);
    free(fabric->starting.items);
    free(fabric->chaining.items);
    free(fabric->limits.items);
}
