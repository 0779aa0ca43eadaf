/* From the traces' events to calls, the times before them, and what each rank sent to each. */
#include <stdlib.h>

#include "algo/learn/model.h"
#include "algo/learn/walk.h"

enum {
    NONE = -1
};

typedef struct {
    int64_t parent; /* sites are joined into trees, and the root stands for their call */
    archsim_item *call;
    /* Of a root, for the rank that is being walked. */
    int32_t rank, stage;
    bool has_sent, has_followed, has_received, just_sent;
    bool under_way; /* something that does not block has started, and nothing has arrived since */
} site;

/* Sends, or else receives, between two ranks with one tag, that nothing has matched yet. */
typedef struct {
    int64_t first, last;
    bool sends;
} channel;

typedef struct {
    int64_t site, next;
} unmatched;

typedef struct {
    int64_t owner; /* a number for the recording and the rank */
    double count;
} own_count;

typedef struct {
    archsim_learner *learner;
    size_t run;
    int32_t rank;
    ARCHSIM_ARRAY(site) sites;
    ARCHSIM_ARRAY(channel) channels;
    ARCHSIM_ARRAY(unmatched) waiting;
    ARCHSIM_ARRAY(own_count) counts; /* by item */
    archsim_map site_numbers, channel_numbers, time_numbers, pair_numbers;
    int64_t walks;
    /* The rank's latest run of blocking receives, and the sends after it. */
    archsim_trace_event last_message, received[ARCHSIM_AXES];
    int received_count;
    unsigned passed_on;

    archsim_item *first_call, *last_call;
    bool is_template; /* the recording's busiest rank, which gives the calls their places */
    double calls;
    double speed_ratio; /* of this recording's cores, over those that the model's times are for */
    archsim_trace_event computed; /* since the last call */
    double longest_s, asleep_s, watched_s;
} collector;

archsim_item *archsim_item_add(archsim_learner *learner, archsim_item_kind kind, archsim_item *call)
{
    archsim_item *item = archsim_arena_alloc(learner->arena, 1, sizeof *item);
    archsim_item_tally *tallies =
        archsim_arena_alloc(learner->arena, learner->run_count, sizeof *tallies);
    if (!item || !tallies || learner->items.count == ARCHSIM_MOST_ITEMS)
        return NULL;
    *item = (archsim_item){
        .kind = kind, .number = learner->items.count, .call = call, .tallies = tallies};
    for (size_t run = 0; run < learner->run_count && archsim_item_is_time(item); run++) {
        tallies[run].rank_s =
            archsim_arena_alloc(learner->arena, (size_t)learner->runs[run].procs, sizeof(double));
        if (!tallies[run].rank_s)
            return NULL;
    }
    return archsim_array_push(&learner->items, item) ? item : NULL;
}

static int64_t root_of(collector *c, uint64_t hash)
{
    int64_t number = archsim_map_find(&c->site_numbers, hash);
    if (number < 0) {
        number = (int64_t)c->sites.count;
        if (!archsim_array_push(&c->sites, (site){.parent = number}) ||
            !archsim_map_put(&c->site_numbers, hash, number))
            return NONE;
    }
    site *sites = c->sites.items;
    while (sites[number].parent != number)
        number = sites[number].parent = sites[sites[number].parent].parent;
    return number;
}

static void join(collector *c, int64_t root, int64_t other)
{
    while (c->sites.items[other].parent != other)
        other = c->sites.items[other].parent;
    c->sites.items[other].parent = root;
}

static bool match(collector *c, const archsim_trace_event *event, int64_t root)
{
    bool sends = event->kind == ARCHSIM_EVENT_SEND;
    uint64_t key = archsim_hash((uint64_t)(sends ? c->rank : event->peer) << 32 |
                                    (uint32_t)(sends ? event->peer : c->rank),
                                (uint64_t)event->group << 32 | (uint32_t)event->tag);
    int64_t number = archsim_map_find(&c->channel_numbers, key);
    if (number < 0) {
        number = (int64_t)c->channels.count;
        if (!archsim_array_push(&c->channels, (channel){.first = NONE}) ||
            !archsim_map_put(&c->channel_numbers, key, number))
            return false;
    }
    channel *queue = &c->channels.items[number];
    if (queue->first != NONE && queue->sends != sends) {
        join(c, root, c->waiting.items[queue->first].site);
        queue->first = c->waiting.items[queue->first].next;
        return true;
    }
    int64_t added = (int64_t)c->waiting.count;
    if (!archsim_array_push(&c->waiting, (unmatched){root, NONE}))
        return false;
    *(queue->first == NONE ? &queue->first : &c->waiting.items[queue->last].next) = added;
    queue->last = added;
    queue->sends = sends;
    return true;
}

static bool mirrors(const collector *c, const archsim_trace_event *a, const archsim_trace_event *b)
{
    return a->kind != b->kind && a->peer + b->peer == 2 * c->rank;
}

/* Blocking calls that make one exchange share no request. Where even ranks send first and odd ones
 * receive first, a send and a receive go opposite ways. In a wavefront, a rank receives along each
 * axis and then passes on along each. */
static void join_neighbouring(collector *c, const archsim_trace_event *event, int64_t root)
{
    if (event->blocks && c->last_message.blocks && mirrors(c, event, &c->last_message))
        join(c, root, root_of(c, c->last_message.site));
    if (event->kind == ARCHSIM_EVENT_RECEIVE) {
        if (c->last_message.kind != ARCHSIM_EVENT_RECEIVE || c->received_count == ARCHSIM_AXES)
            c->received_count = 0;
        c->received[c->received_count] = *event;
        c->received_count += event->blocks;
        c->passed_on = 0;
    }
    for (int i = 0; i < c->received_count; i++)
        c->passed_on |= (unsigned)mirrors(c, event, &c->received[i]) << i;
    if (c->received_count > 1 && c->passed_on + 1 == 1U << c->received_count) {
        while (c->received_count > 0)
            join(c, root, root_of(c, c->received[--c->received_count].site));
    }
    c->last_message = *event;
}

static bool join_sites(void *context, const archsim_trace_event *event)
{
    collector *c = context;
    if (event->kind < ARCHSIM_EVENT_SEND)
        return true;
    int64_t origin = event->origin ? root_of(c, event->origin) : 0, root = root_of(c, event->site);
    if (origin == NONE || root == NONE)
        return false;
    if (event->origin)
        join(c, root, origin);
    if (event->kind > ARCHSIM_EVENT_RECEIVE || event->peer < 0)
        return true;
    join_neighbouring(c, event, root);
    return match(c, event, root);
}

static bool count_once(collector *c, archsim_item *item)
{
    while (c->counts.count <= item->number) {
        if (!archsim_array_push(&c->counts, (own_count){0}))
            return false;
    }
    own_count *own = &c->counts.items[item->number];
    archsim_item_tally *tally = &item->tallies[c->run];
    if (own->owner != c->walks) {
        *own = (own_count){c->walks, 0};
        tally->takers++;
        tally->beyond_root |= c->rank > 0;
    }
    if (++own->count > tally->count)
        tally->count = own->count;
    if (c->is_template) {
        tally->first = own->count == 1 ? c->calls : tally->first;
        tally->last = c->calls;
    }
    return true;
}

static archsim_item *add_time(collector *c, archsim_item_kind kind, archsim_item *call,
                              double seconds)
{
    archsim_learner *learner = c->learner;
    uint64_t key = (call ? call->number + 1 : 0) << 34 |
                   (c->last_call ? c->last_call->number + 1 : 0) << 4 | kind;
    int64_t number = archsim_map_find(&c->time_numbers, key);
    archsim_item *item =
        number >= 0 ? learner->items.items[number] : archsim_item_add(learner, kind, call);
    if (!item || (number < 0 && !archsim_map_put(&c->time_numbers, key, (int64_t)item->number)))
        return NULL;
    item->previous = c->last_call;
    item->tallies[c->run].rank_s[c->rank] += seconds;
    item->tallies[c->run].amounts[0] += seconds / learner->runs[c->run].procs;
    if (!count_once(c, item))
        return NULL;
    bool stored = kind < ARCHSIM_ITEM_COMPUTE ||
                  archsim_tally_occurrence(learner, &item->tallies[c->run],
                                           (size_t)c->counts.items[item->number].count - 1,
                                           seconds / learner->runs[c->run].procs);
    return stored ? item : NULL;
}

/* A name that has most of the time wins such a vote. */
static void vote(archsim_item *item, const char *name, double seconds)
{
    bool agrees = item->name && (item->name == name || strcmp(item->name, name) == 0);
    item->votes_s += agrees ? seconds : -seconds;
    if (item->votes_s < 0) {
        item->name = name;
        item->votes_s = -item->votes_s;
    }
}

static bool end_times(collector *c, archsim_item *call, bool overlaps)
{
    if (c->asleep_s > 0 && !add_time(c, ARCHSIM_ITEM_SLEEP, call, c->asleep_s))
        return false;
    if (c->computed.seconds > 0) {
        archsim_item *item = add_time(c, overlaps ? ARCHSIM_ITEM_OVERLAP : ARCHSIM_ITEM_COMPUTE,
                                      call, c->computed.seconds);
        if (!item)
            return false;
        int32_t procs = c->learner->runs[c->run].procs;
        item->tallies[c->run].watched_s += c->watched_s / procs;
        item->tallies[c->run].touched_bytes += c->computed.bytes / procs;
        item->tallies[c->run].serial_s += c->computed.serial_s / procs;
        if (c->computed.phase && c->computed.phase->function)
            vote(item, c->computed.phase->function, c->computed.seconds);
    }
    c->computed = (archsim_trace_event){0};
    c->asleep_s = c->longest_s = c->watched_s = 0;
    return true;
}

/* A call that is new follows the one before it. */
static archsim_item *add_call(collector *c, const archsim_trace_event *event)
{
    archsim_item *call =
        archsim_item_add(c->learner,
                         event->kind == ARCHSIM_EVENT_READ         ? ARCHSIM_ITEM_READ
                         : event->kind == ARCHSIM_EVENT_WRITE      ? ARCHSIM_ITEM_WRITE
                         : event->kind == ARCHSIM_EVENT_COLLECTIVE ? ARCHSIM_ITEM_COLLECTIVE
                                                                   : ARCHSIM_ITEM_MESSAGES,
                         NULL);
    if (!call)
        return NULL;
    call->collective = event->action->collective;
    call->name = event->phase->caller ? event->phase->caller : event->action->name;
    archsim_item **link = c->last_call ? &c->last_call->successor : &c->first_call;
    call->successor = *link;
    return *link = call;
}

static void note_group(const collector *c, int32_t number, archsim_item_tally *tally)
{
    const archsim_trace *trace = c->learner->runs[c->run].trace;
    const archsim_trace_group *group = number ? &trace->groups.items[number - 1] : NULL;
    int32_t members = group ? group->size : trace->rank_count;
    if (members <= tally->members)
        return;
    tally->members = members;
    tally->stride = group && members > 1 && members < trace->rank_count
                        ? abs(group->ranks[1] - group->ranks[0])
                        : 1;
}

static bool add_message(collector *c, site *root, const archsim_trace_event *event)
{
    archsim_recorded_run *run = &c->learner->runs[c->run];
    root->call->tallies[c->run].followers += !root->has_followed && root->has_received;
    root->has_followed = true;
    if (event->peer == c->rank)
        return true;
    uint64_t key =
        archsim_hash(root->call->number, (uint64_t)c->rank << 32 | (uint32_t)event->peer);
    int64_t number = archsim_map_find(&c->pair_numbers, key);
    if (number < 0) {
        number = (int64_t)run->pairs.count;
        root->stage += root->has_sent && !root->just_sent;
        root->has_sent = true;
        archsim_rank_pair pair = {root->call, c->rank, event->peer, .stage = root->stage};
        if (!archsim_array_push(&run->pairs, pair) ||
            !archsim_map_put(&c->pair_numbers, key, number))
            return false;
    }
    run->pairs.items[number].messages++;
    run->pairs.items[number].bytes += event->bytes;
    return true;
}

static bool tally_call(collector *c, const archsim_trace_event *event)
{
    int64_t number = root_of(c, event->site);
    if (number == NONE)
        return false;
    site *root = &c->sites.items[number];
    if (!root->call && !(root->call = add_call(c, event)))
        return false;
    if (root->rank != (int32_t)c->walks)
        *root = (site){.parent = number, .call = root->call, .rank = (int32_t)c->walks};
    c->calls++;
    bool ends = event->kind >= ARCHSIM_EVENT_RECEIVED;
    if (!end_times(c, root->call, ends && root->under_way))
        return false;
    c->last_call = root->call;
    if (ends) {
        root->has_received |= event->kind == ARCHSIM_EVENT_RECEIVED;
        root->just_sent &= event->kind != ARCHSIM_EVENT_RECEIVED;
        root->under_way &= root->just_sent && root->call->kind != ARCHSIM_ITEM_COLLECTIVE;
        return true;
    }
    archsim_item_tally *tally = &root->call->tallies[c->run];
    note_group(c, event->group, tally);
    if (event->kind != ARCHSIM_EVENT_SEND)
        tally->amounts[0] += event->bytes;
    else if (!add_message(c, root, event))
        return false;
    root->just_sent = true;
    root->under_way = !event->blocks;
    return count_once(c, root->call);
}

/* Posting a receive does not end a computation, since a rank without that neighbour posts none. */
static bool tally_event(void *context, const archsim_trace_event *event)
{
    collector *c = context;
    if (event->kind == ARCHSIM_EVENT_COMPUTE) {
        c->computed.seconds += c->speed_ratio * event->seconds;
        c->computed.serial_s += c->speed_ratio * event->serial_s;
        c->computed.bytes += event->bytes;
        c->watched_s += event->bytes > 0 ? c->speed_ratio * event->seconds : 0;
        if (event->seconds > c->longest_s) {
            c->longest_s = event->seconds;
            c->computed.phase = event->phase;
        }
        return true;
    }
    /* Opening, closing and flushing a file move no bytes of their own. */
    bool is_io = event->kind == ARCHSIM_EVENT_READ || event->kind == ARCHSIM_EVENT_WRITE;
    if (event->kind == ARCHSIM_EVENT_SLEEP || (is_io && event->bytes == 0)) {
        c->asleep_s += event->seconds;
        return true;
    }
    return event->kind == ARCHSIM_EVENT_RECEIVE || tally_call(c, event);
}

static archsim_status join_run(collector *c)
{
    const archsim_trace *trace = c->learner->runs[c->run].trace;
    archsim_map_clear(&c->channel_numbers);
    c->channels.count = c->waiting.count = 0;
    for (c->rank = 0; c->rank < trace->rank_count; c->rank++) {
        c->last_message = (archsim_trace_event){0};
        c->received_count = 0;
        ARCHSIM_TRY(archsim_trace_walk(trace, c->rank, join_sites, c, c->learner->err));
    }
    return ARCHSIM_OK;
}

static int32_t busiest_rank(const archsim_trace *trace)
{
    int32_t busiest = 0;
    for (int32_t rank = 1; rank < trace->rank_count; rank++) {
        if (trace->ranks[rank].stream.full_blocks > trace->ranks[busiest].stream.full_blocks)
            busiest = rank;
    }
    return busiest;
}

static int by_call_and_ranks(const void *first, const void *second)
{
    const archsim_rank_pair *a = first, *b = second;
    if (a->call != b->call)
        return a->call->number < b->call->number ? -1 : 1;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

static archsim_status tally_run(collector *c)
{
    archsim_recorded_run *run = &c->learner->runs[c->run];
    double own_per_s = run->algorithm->provenance.scalar_per_s,
           model_per_s = c->learner->runs[c->learner->largest].algorithm->provenance.scalar_per_s;
    c->speed_ratio = own_per_s > 0 && model_per_s > 0 ? own_per_s / model_per_s : 1;
    archsim_map_clear(&c->pair_numbers);
    for (int32_t i = 0, busiest = busiest_rank(run->trace); i < run->procs; i++) {
        c->rank = (busiest + i) % run->procs;
        c->is_template = i == 0;
        c->last_call = NULL;
        c->calls = 0;
        c->walks++;
        ARCHSIM_TRY(archsim_trace_walk(run->trace, c->rank, tally_event, c, c->learner->err));
        if (!end_times(c, NULL, false))
            return archsim_no_memory(c->learner->err);
    }
    if (run->pairs.count > 0)
        qsort(run->pairs.items, run->pairs.count, sizeof *run->pairs.items, by_call_and_ranks);
    for (size_t i = run->pairs.count; i-- > 0;) {
        archsim_item_tally *tally = &run->pairs.items[i].call->tallies[c->run];
        tally->pairs = &run->pairs.items[i];
        tally->pair_count++;
    }
    return ARCHSIM_OK;
}

static archsim_status collect(collector *c)
{
    archsim_learner *learner = c->learner;
    for (c->run = 0; c->run < learner->run_count; c->run++)
        ARCHSIM_TRY(join_run(c));
    for (size_t i = 0; i < learner->run_count; i++) {
        c->run = (learner->largest + i) % learner->run_count;
        ARCHSIM_TRY(tally_run(c));
    }
    size_t position = 0;
    for (archsim_item *call = c->first_call; call; call = call->successor)
        call->position = position++;
    return ARCHSIM_OK;
}

archsim_status archsim_learn_items(archsim_learner *learner)
{
    collector c = {.learner = learner};
    archsim_status status = collect(&c);
    free(c.sites.items);
    free(c.channels.items);
    free(c.waiting.items);
    free(c.counts.items);
    archsim_map_clear(&c.site_numbers);
    archsim_map_clear(&c.channel_numbers);
    archsim_map_clear(&c.time_numbers);
    archsim_map_clear(&c.pair_numbers);
    return status;
}
