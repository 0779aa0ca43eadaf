#include "core/rules/sharing/traffic.h"

#include <stdlib.h>

#include "core/base/map.h"

/* Past so many sizes on one route, near ones are sent as their mean, which keeps the total. */
enum {
    MOST_SIZES = 64,
    HASHED_SIZES_PER_MEMBER = 64
};

/** The members that have one likeness and one port, which is a home memory and a network card. */
typedef struct {
    archsim_element memory;
    int32_t card, likeness, member, count; /* member is the first of them */
    int32_t port;                          /* numbered in order */
} cluster;

/** The messages on one route, by size. */
typedef struct {
    int32_t count, shift;            /* sizes that differ only in so many low bits are one */
    uint8_t numbers[4 * MOST_SIZES]; /* a hash table of positions, from 1 */
    struct {
        uint64_t key;
        double copies, bytes; /* the mean */
    } sizes[MOST_SIZES];
} histogram;

static const archsim_collective *collective_of(const archsim_traffic *traffic, int32_t member)
{
    return &traffic->call->members[member]->member.participant->collective;
}

static uint64_t sender_key(const archsim_traffic *traffic, int32_t member)
{
    const archsim_collective *collective = collective_of(traffic, member);
    return collective->pairs.bytes ? collective->pairs.sender_key
                                   : archsim_bits_of(collective->bytes);
}

static archsim_status classify(archsim_traffic *traffic, archsim_likenesses *to, bool senders)
{
    /* Peers' keys hold only if every member has the same ones. */
    const archsim_pair_sizes *first = &collective_of(traffic, 0)->pairs;
    bool agreed = true;
    for (int32_t i = 1; !senders && i < traffic->call->agreed.comm->size; i++) {
        const archsim_pair_sizes *pairs = &collective_of(traffic, i)->pairs;
        agreed &= pairs->peer_keys == first->peer_keys && pairs->bytes == first->bytes;
    }
    bool stored = archsim_array_reserve(&to->likeness_of, (size_t)traffic->call->agreed.comm->size);
    archsim_map seen = {0};
    uint64_t last_key = 0;
    int64_t likeness = -1;
    for (int32_t i = 0; i < traffic->call->agreed.comm->size && stored; i++) {
        uint64_t key = senders                      ? sender_key(traffic, i)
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
            traffic->hash = archsim_hash(traffic->hash, (uint64_t)i << 32 | (uint64_t)likeness);
        }
        to->likeness_of.items[i] = (int32_t)likeness;
    }
    archsim_map_clear(&seen);
    return stored ? ARCHSIM_OK : archsim_no_memory(traffic->rules->run->err);
}

static archsim_status load_row(archsim_traffic *traffic, int32_t likeness)
{
    if (!archsim_array_reserve(&traffic->row, traffic->receivers.examples.count))
        return archsim_no_memory(traffic->rules->run->err);
    for (size_t i = 0; likeness != traffic->row_likeness && i < traffic->receivers.examples.count;
         i++)
        ARCHSIM_TRY(
            archsim_pair_bytes(collective_of(traffic, traffic->senders.examples.items[likeness]),
                               traffic->receivers.examples.items[i], &traffic->row.items[i]));
    traffic->row_likeness = likeness;
    return ARCHSIM_OK;
}

archsim_status archsim_traffic_open(archsim_link_sharing *rules,
                                    const archsim_collective_call *call, archsim_traffic *traffic)
{
    *traffic = (archsim_traffic){
        rules, call, .row_likeness = -1,
        .hash = archsim_hash_bytes(call->agreed.type, &call->agreed.efficiency, sizeof(double))};
    ARCHSIM_TRY(classify(traffic, &traffic->senders, true));
    ARCHSIM_TRY(classify(traffic, &traffic->receivers, false));
    size_t rows = traffic->senders.examples.count, columns = traffic->receivers.examples.count;
    if (rows * columns > HASHED_SIZES_PER_MEMBER * (size_t)call->agreed.comm->size) {
        traffic->hash = 0;
        return ARCHSIM_OK;
    }
    for (size_t likeness = 0; likeness < rows; likeness++) {
        ARCHSIM_TRY(load_row(traffic, (int32_t)likeness));
        traffic->hash = archsim_hash_bytes(traffic->hash, traffic->row.items,
                                           columns * sizeof *traffic->row.items);
    }
    return ARCHSIM_OK;
}

void archsim_traffic_close(archsim_traffic *traffic)
{
    free(traffic->senders.likeness_of.items);
    free(traffic->senders.examples.items);
    free(traffic->receivers.likeness_of.items);
    free(traffic->receivers.examples.items);
    free(traffic->row.items);
}

static archsim_status find_port(const archsim_traffic *traffic, int32_t member, cluster *own)
{
    int32_t lane = archsim_comm_lane(traffic->call->agreed.comm, member);
    *own = (cluster){
        .member = member,
        .card = (int32_t)archsim_hardware_card(traffic->rules->run->hardware,
                                               traffic->rules->lanes[lane].cores[0]->element)};
    return archsim_lane_memory(traffic->rules->engine, lane, &own->memory);
}

archsim_status archsim_traffic_ports_hash(const archsim_traffic *traffic, uint64_t *hash)
{
    for (int32_t i = 0; i < traffic->call->agreed.comm->size; i++) {
        cluster own;
        ARCHSIM_TRY(find_port(traffic, i, &own));
        *hash = archsim_hash(*hash + (uint64_t)own.card, (uint64_t)own.memory);
    }
    return ARCHSIM_OK;
}

static int by_port_then_likeness(const void *a, const void *b)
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
static archsim_status form_clusters(const archsim_traffic *traffic, const archsim_likenesses *of,
                                    cluster *all)
{
    int32_t size = traffic->call->agreed.comm->size;
    for (int32_t i = 0; i < size; i++) {
        ARCHSIM_TRY(find_port(traffic, i, &all[i]));
        all[i].likeness = of->likeness_of.items[i];
    }
    qsort(all, (size_t)size, sizeof *all, by_port_then_likeness);
    for (cluster *head = all, *own = all; own < all + size; own++) {
        own->port = head->port + (own->memory != head->memory || own->card != head->card);
        head = own->port != head->port || own->likeness != head->likeness ? own : head;
        head->count++;
    }
    return ARCHSIM_OK;
}

static void empty(histogram *sizes)
{
    sizes->count = 0;
    memset(sizes->numbers, 0, sizeof sizes->numbers);
}

static inline void add_size(histogram *h, double bytes, double copies);

static void coarsen(histogram *h)
{
    histogram fine = *h;
    empty(h);
    h->shift = h->shift ? h->shift + 1 : 40;
    for (int32_t i = 0; i < fine.count; i++)
        add_size(h, fine.sizes[i].bytes, fine.sizes[i].copies);
}

static inline void add_size(histogram *h, double bytes, double copies)
{
    uint64_t bits = archsim_bits_of(bytes);
    while (h->count == MOST_SIZES)
        coarsen(h);
    uint64_t key = bits >> h->shift;
    uint8_t at = (uint8_t)(key * 0x9e3779b97f4a7c15U >> 56);
    while (h->numbers[at] && h->sizes[h->numbers[at] - 1].key != key)
        at++;
    if (!h->numbers[at]) {
        h->numbers[at] = (uint8_t)++h->count;
        h->sizes[h->count - 1] = (__typeof__(*h->sizes)){key, 0, bytes};
    }
    __typeof__(*h->sizes) *size = &h->sizes[h->numbers[at] - 1];
    size->copies += copies;
    if (bytes != size->bytes)
        size->bytes += (bytes - size->bytes) * copies / size->copies;
}

/** An all-to-all that is being sent. */
typedef struct {
    archsim_traffic *traffic;
    archsim_traffic_sink *sink;
    cluster *senders, *receivers, *receivers_end;
    histogram *by_port;
} sending;

static archsim_status flush(const sending *s, const cluster *from, const cluster *to)
{
    archsim_link_sharing *rules = s->traffic->rules;
    archsim_traffic_sink *sink = s->sink;
    const archsim_collective *agreed = &s->traffic->call->agreed;
    histogram *h = &s->by_port[to->port];
    bool within = from->memory == to->memory;
    archsim_activity *activity = rules->run->options->ideal_network ? NULL
                                 : within                           ? sink->within
                                                                    : sink->between;
    if (activity && h->count)
        ARCHSIM_TRY(archsim_lane_route(rules, sink->fabric,
                                       archsim_comm_lane(agreed->comm, from->member),
                                       archsim_comm_lane(agreed->comm, to->member), &rules->route));
    const archsim_hardware *hardware = rules->run->hardware;
    bool is_slowed = agreed->efficiency > 0 && archsim_hardware_node_of(hardware, from->memory) !=
                                                   archsim_hardware_node_of(hardware, to->memory);
    double efficiency = is_slowed ? agreed->efficiency : 1;
    for (int32_t i = 0; i < h->count; i++) {
        double bytes = h->sizes[i].bytes, copies = h->sizes[i].copies;
        rules->route.buffer_bytes = bytes * agreed->comm->size;
        sink->transfers += copies;
        sink->bytes += copies * bytes;
        copies *= within ? 1 : sink->twins;
        for (double step = sink->fabric->no_merge ? 1 : copies; activity && copies > 0;
             activity->parts++) {
            archsim_fabric_carry(sink->fabric, &rules->route, agreed->type, bytes / efficiency,
                                 step, (archsim_event){.activity = activity});
            copies -= step;
        }
    }
    if (h->count)
        empty(h);
    h->shift = 0;
    return ARCHSIM_OK;
}

static archsim_status add_messages(const sending *s, const cluster *from, const cluster *to,
                                   double copies)
{
    double bytes = s->traffic->row.items[to->likeness];
    if (bytes > 0 && copies > 0)
        add_size(&s->by_port[to->port], bytes, copies);
    return s->sink->fabric->no_merge ? flush(s, from, to) : ARCHSIM_OK;
}

/* A copy crosses the sender's own link. */
static archsim_status send_copies(const sending *s, const cluster *sender, const cluster *first)
{
    int32_t own_likeness = s->traffic->receivers.likeness_of.items[sender->member];
    for (const cluster *to = first; to < s->receivers_end && to->memory == sender->memory; to++) {
        ARCHSIM_TRY(add_messages(
            s, sender, to, to->count - (to->card == sender->card && to->likeness == own_likeness)));
        if (to + 1 == s->receivers_end || to[1].port != to->port)
            ARCHSIM_TRY(flush(s, sender, to));
    }
    return ARCHSIM_OK;
}

static archsim_status send_from_cluster(const sending *s, const cluster *from, bool ends_port)
{
    ARCHSIM_TRY(load_row(s->traffic, from->likeness));
    for (const cluster *to = s->receivers; to < s->receivers_end; to++) {
        if (to->memory != from->memory) {
            ARCHSIM_TRY(add_messages(s, from, to, (double)from->count * to->count));
            if (ends_port && (to + 1 == s->receivers_end || to[1].port != to->port))
                ARCHSIM_TRY(flush(s, from, to));
        } else if (to == s->receivers || to[-1].memory != from->memory) {
            for (const cluster *sender = from; sender < from + from->count; sender++)
                ARCHSIM_TRY(send_copies(s, sender, to));
        }
    }
    return archsim_check_cancelled(s->traffic->rules->engine);
}

static archsim_status send_all(sending *s, int32_t size)
{
    ARCHSIM_TRY(form_clusters(s->traffic, &s->traffic->senders, s->senders));
    ARCHSIM_TRY(form_clusters(s->traffic, &s->traffic->receivers, s->receivers));
    s->receivers_end = s->receivers;
    for (int32_t i = 0; i < size; i++) {
        if (s->receivers[i].count)
            *s->receivers_end++ = s->receivers[i];
    }
    if (!(s->by_port = calloc((size_t)s->senders[size - 1].port + 1, sizeof *s->by_port)))
        return archsim_no_memory(s->traffic->rules->run->err);
    for (const cluster *from = s->senders, *end = from + size, *next; from < end; from = next) {
        next = from + from->count;
        ARCHSIM_TRY(send_from_cluster(s, from, next == end || next->port != from->port));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_traffic_send(archsim_traffic *traffic, archsim_traffic_sink *sink)
{
    int32_t size = traffic->call->agreed.comm->size;
    cluster *clusters = malloc(2 * (size_t)size * sizeof *clusters);
    if (!clusters)
        return archsim_no_memory(traffic->rules->run->err);
    sending s = {traffic, sink, clusters, .receivers = clusters + size};
    archsim_status status = send_all(&s, size);
    free(s.by_port);
    free(clusters);
    return status;
}
