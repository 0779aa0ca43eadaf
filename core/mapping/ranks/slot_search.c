/* Lowering the sum of traffic times distance, which also sees what a hierarchy cannot: a torus. */
#include <stdlib.h>
#include <string.h>

#include "core/base/heap.h"
#include "core/mapping/ranks/ranks.h"

#define NO_ROUTE_S 1e9F
#define HEAT 1.5 /* the first temperature, in mean costs of an edge */

enum {
    MOST_SITES = 4096,
    SWAPS_PER_RANK = 600,
    MOST_SWAP_WORK = 100000000, /* in edges looked at */
    GRADES = 4,
    SEED_RANKS = 100,
    MOST_GROWTHS = 300,
    MOST_GROWTH_WORK = 100000000
};

bool archsim_slot_search_open(archsim_slot_search *search, archsim_arena *arena)
{
    const archsim_hierarchy *hierarchy = search->hierarchy;
    size_t count = (size_t)hierarchy->count;
    int32_t **arrays[] = {&search->sites, &search->site_ends, &search->ranks, &search->filled,
                          &search->nodes};
    for (size_t i = 0; i < ARCHSIM_COUNT(arrays); i++) {
        if (!(*arrays[i] = archsim_arena_alloc(arena, count, sizeof(int32_t))))
            return false;
    }
    size_t sites = 0;
    for (int32_t i = 0, nodes = 0; i < hierarchy->count; i++) {
        const int32_t *slot = &hierarchy->order[i];
        sites += i == 0 || hierarchy->memories[*slot] != hierarchy->memories[slot[-1]];
        search->sites[*slot] = (int32_t)sites - 1;
        search->site_ends[sites - 1] = i + 1;
        nodes += i > 0 && hierarchy->nodes[*slot] != hierarchy->nodes[slot[-1]];
        search->nodes[*slot] = nodes;
    }
    sites = sites > MOST_SITES ? 0 : sites;
    search->site_count = (int32_t)sites;
    search->distances_s = archsim_arena_alloc(arena, sites * sites, sizeof(float));
    search->loads = archsim_arena_alloc(arena, count, sizeof *search->loads);
    return search->distances_s && search->loads;
}

static int32_t site_begin(const archsim_slot_search *search, int32_t site)
{
    return site ? search->site_ends[site - 1] : 0;
}

static archsim_element memory_of(const archsim_slot_search *search, int32_t site)
{
    return search->hierarchy->memories[search->hierarchy->order[site_begin(search, site)]];
}

static inline double distance_s(archsim_slot_search *search, int32_t a, int32_t b)
{
    float *known = &search->distances_s[(size_t)a * (size_t)search->site_count + (size_t)b];
    if (*known > 0 || a == b)
        return *known;
    search->hops.count = 0;
    bool routed = archsim_hardware_route(search->hardware, memory_of(search, a),
                                         memory_of(search, b), &search->hops, NULL) == ARCHSIM_OK;
    return *known = routed ? (float)archsim_route_length_s(&search->hops) : NO_ROUTE_S;
}

/* Of a rank's traffic with its placed partners but one, if it were at that site. */
static double cost_at(archsim_slot_search *search, const int32_t *slots, int32_t rank, int32_t site,
                      int32_t but)
{
    const archsim_weighted_graph *traffic = search->traffic;
    double cost = 0;
    for (int32_t k = traffic->first[rank]; k < traffic->first[rank + 1]; k++) {
        int32_t other = traffic->neighbours[k];
        if (other != but && slots[other] >= 0)
            cost +=
                traffic->edge_weights[k] * distance_s(search, search->sites[slots[other]], site);
    }
    return cost;
}

double archsim_slot_search_cost(archsim_slot_search *search, const int32_t *slots)
{
    double cost = 0;
    for (int32_t rank = 0; search->site_count && rank < search->traffic->count; rank++)
        cost += cost_at(search, slots, rank, search->sites[slots[rank]], -1) / 2;
    return cost;
}

static int32_t degree_of(const archsim_weighted_graph *traffic, int32_t rank)
{
    return traffic->first[rank + 1] - traffic->first[rank];
}

static int32_t draw_partner(archsim_slot_search *search, int32_t rank)
{
    const archsim_weighted_graph *traffic = search->traffic;
    int32_t degree = degree_of(traffic, rank);
    return degree ? traffic->neighbours[traffic->first[rank] +
                                        archsim_draw_below(&search->random, degree)]
                  : rank;
}

/* A rank at the site of a partner, or of a partner's partner. */
static int32_t draw_rival(archsim_slot_search *search, const int32_t *slots, int32_t rank)
{
    int32_t near = draw_partner(search, rank);
    if (archsim_draw_below(&search->random, 4) == 0)
        near = draw_partner(search, near);
    int32_t site = search->sites[slots[near]], begin = site_begin(search, site);
    int32_t at = begin + archsim_draw_below(&search->random, search->site_ends[site] - begin);
    return search->ranks[search->hierarchy->order[at]];
}

static void swap(archsim_slot_search *search, int32_t *slots, int32_t a, int32_t b)
{
    int32_t slot = slots[a];
    slots[a] = slots[b];
    slots[b] = slot;
    search->ranks[slots[a]] = a;
    search->ranks[slots[b]] = b;
}

/* What a swap adds to the cost; 0 within rounding. */
static double added_cost(archsim_slot_search *search, const int32_t *slots, int32_t a, int32_t b)
{
    int32_t a_site = search->sites[slots[a]], b_site = search->sites[slots[b]];
    double now = cost_at(search, slots, a, a_site, b) + cost_at(search, slots, b, b_site, a);
    double then = cost_at(search, slots, a, b_site, b) + cost_at(search, slots, b, a_site, a);
    return fabs(then - now) > 1e-9 * now ? then - now : 0;
}

static int64_t swap_count(const archsim_slot_search *search)
{
    const archsim_weighted_graph *traffic = search->traffic;
    int64_t wanted = (int64_t)SWAPS_PER_RANK * traffic->count;
    int64_t allowed =
        MOST_SWAP_WORK / (1 + 4 * (int64_t)traffic->first[traffic->count] / traffic->count);
    return wanted < allowed ? wanted : allowed;
}

/* Annealing: at first a swap may cost a little, which lets ragged borders become flat. */
static void shorten_routes(archsim_slot_search *search, int32_t *slots, double heat)
{
    const archsim_weighted_graph *traffic = search->traffic;
    double edge_cost = 2 * archsim_slot_search_cost(search, slots) / traffic->first[traffic->count];
    int64_t swaps = swap_count(search);
    for (int64_t i = 0; i < swaps; i++) {
        int32_t a = archsim_draw_below(&search->random, traffic->count);
        int32_t b = draw_rival(search, slots, a);
        if (search->sites[slots[a]] == search->sites[slots[b]])
            continue;
        double added = added_cost(search, slots, a, b);
        double warmth = heat * edge_cost * (1 - (double)i / (double)swaps);
        if (added <= 0 ||
            (added < 10 * warmth && archsim_draw(&search->random) < exp(-added / warmth)))
            swap(search, slots, a, b);
    }
}

static int32_t node_of(const archsim_slot_search *search, const int32_t *slots, int32_t rank)
{
    return search->nodes[slots[rank]];
}

/* What a rank adds to a node's outside traffic by being in it, while `gone` is not. */
static double brought(const archsim_slot_search *search, const int32_t *slots, int32_t rank,
                      int32_t node, int32_t gone)
{
    const archsim_weighted_graph *traffic = search->traffic;
    int64_t weight = 0;
    for (int32_t k = traffic->first[rank]; k < traffic->first[rank + 1]; k++) {
        int32_t other = traffic->neighbours[k];
        bool inside = other != gone && node_of(search, slots, other) == node;
        weight += inside ? -traffic->edge_weights[k] : traffic->edge_weights[k];
    }
    return (double)weight;
}

static double strain(double load)
{
    double square = load * load;
    return square * square * square * square;
}

/* A step ends with its slowest node, so take outside traffic from the nodes that have most. */
static void level_nodes(archsim_slot_search *search, int32_t *slots)
{
    const archsim_weighted_graph *traffic = search->traffic;
    double *loads = memset(search->loads, 0, (size_t)traffic->count * sizeof *loads);
    for (int32_t rank = 0; rank < traffic->count; rank++) {
        int32_t node = node_of(search, slots, rank);
        for (int32_t k = traffic->first[rank]; k < traffic->first[rank + 1]; k++) {
            if (node_of(search, slots, traffic->neighbours[k]) != node)
                loads[node] += traffic->edge_weights[k];
        }
    }
    for (int64_t swaps = swap_count(search) / 4; swaps > 0; swaps--) {
        int32_t a = archsim_draw_below(&search->random, traffic->count);
        int32_t b = draw_rival(search, slots, a);
        int32_t a_node = node_of(search, slots, a), b_node = node_of(search, slots, b);
        double a_load = loads[a_node], b_load = loads[b_node];
        if (a_node != b_node) {
            a_load += brought(search, slots, b, a_node, a) - brought(search, slots, a, a_node, a);
            b_load += brought(search, slots, a, b_node, b) - brought(search, slots, b, b_node, b);
        }
        double now = strain(loads[a_node]) + strain(loads[b_node]);
        double then = strain(a_load) + strain(b_load);
        if (then > now || (then == now && added_cost(search, slots, a, b) > 0))
            continue;
        swap(search, slots, a, b);
        loads[a_node] = a_load;
        loads[b_node] = b_load;
    }
}

void archsim_slot_search_refine(archsim_slot_search *search, int32_t *slots, bool anneals)
{
    if (!search->site_count)
        return;
    for (int32_t rank = 0; rank < search->traffic->count; rank++)
        search->ranks[slots[rank]] = rank;
    shorten_routes(search, slots, anneals ? HEAT : 0);
    level_nodes(search, slots);
}

/* Each next rank is the one with most traffic to those before it; of equals, the first reached. */
static bool order_by_ties(const archsim_weighted_graph *traffic, int32_t *order)
{
    archsim_heap heap = {0};
    archsim_heap_node *nodes = calloc((size_t)traffic->count, sizeof *nodes);
    bool done = nodes;
    for (int32_t rank = 0; done && rank < traffic->count; rank++)
        done = archsim_heap_set(&heap, &nodes[rank], rank ? 0.5 : 0);
    for (int32_t turn = 0; done && turn < traffic->count; turn++) {
        archsim_heap_node *next = heap.items[0].node;
        int32_t rank = order[turn] = (int32_t)(next - nodes);
        archsim_heap_remove(&heap, next);
        for (int32_t k = traffic->first[rank]; done && k < traffic->first[rank + 1]; k++) {
            archsim_heap_node *other = &nodes[traffic->neighbours[k]];
            if (!other->position_plus_one)
                continue;
            double key = archsim_heap_at(&heap, other)->key;
            key = key > 0 ? turn / (2.0 * traffic->count) : key;
            done = archsim_heap_set(&heap, other, key - traffic->edge_weights[k]);
        }
    }
    free(heap.items);
    free(nodes);
    return done;
}

/* Place a rank at the cheapest site with room, drawing among equals, and return that cost. */
static double assign_nearest(archsim_slot_search *search, int32_t rank, int32_t *slots)
{
    double least = INFINITY;
    int32_t best = 0, equals = 0;
    for (int32_t site = 0; site < search->site_count; site++) {
        if (search->filled[site] == search->site_ends[site])
            continue;
        double cost = cost_at(search, slots, rank, site, -1);
        equals = cost < least * (1 - 1e-6) ? 0 : equals;
        if (cost <= least * (1 + 1e-6) && archsim_draw_below(&search->random, ++equals) == 0)
            best = site;
        least = fmin(least, cost);
    }
    slots[rank] = search->hierarchy->order[search->filled[best]++];
    return least;
}

static int64_t work_of(const archsim_slot_search *search, int32_t rank)
{
    return (int64_t)search->site_count * (1 + degree_of(search->traffic, rank));
}

/* Place the first ranks of the order and return their cost, or stop once that reaches the ceiling.
 */
static double grow(archsim_slot_search *search, const int32_t *order, int32_t count, double ceiling,
                   int32_t *slots, int64_t *work)
{
    memset(slots, -1, (size_t)search->traffic->count * sizeof *slots);
    for (int32_t site = 0; site < search->site_count; site++)
        search->filled[site] = site_begin(search, site);
    double cost = 0;
    for (int32_t turn = 0; turn < count && cost < ceiling; turn++) {
        cost += assign_nearest(search, order[turn], slots);
        *work += work_of(search, order[turn]);
    }
    return cost;
}

static bool grow_best(archsim_slot_search *search, int32_t *slots)
{
    const archsim_weighted_graph *traffic = search->traffic;
    int64_t work = 0;
    int32_t *order = search->ranks;
    if (!order_by_ties(traffic, order))
        return false;
    /* The first few ranks fix how the grid lies, so try many starts and finish the best. */
    int32_t few = traffic->count < SEED_RANKS ? traffic->count : SEED_RANKS;
    uint64_t best_random = search->random;
    double least = INFINITY;
    for (int i = 0; i < MOST_GROWTHS && work < MOST_GROWTH_WORK; i++) {
        uint64_t random = search->random;
        double cost = grow(search, order, few, least, slots, &work);
        if (cost < least) {
            least = cost * (1 - 1e-6);
            best_random = random;
        }
    }
    search->random = best_random;
    grow(search, order, traffic->count, INFINITY, slots, &work);
    return true;
}

/* In few grades, without the light edges, so that a reduction does not settle ties in a grid. */
static bool coarsen(const archsim_weighted_graph *graph, archsim_weighted_graph *out)
{
    size_t entries = (size_t)graph->first[graph->count];
    if (!archsim_weighted_graph_open(out, graph->count, entries))
        return false;
    int32_t most = 1;
    for (size_t k = 0; k < entries; k++)
        most = graph->edge_weights[k] > most ? graph->edge_weights[k] : most;
    for (int32_t rank = 0, at = 0; rank < graph->count; out->first[++rank] = at) {
        for (int32_t k = graph->first[rank]; k < graph->first[rank + 1]; k++) {
            out->neighbours[at] = graph->neighbours[k];
            out->edge_weights[at] = (GRADES * graph->edge_weights[k] + most / 2) / most;
            at += out->edge_weights[at] > 0;
        }
    }
    return true;
}

archsim_status archsim_slot_search_grow(archsim_slot_search *search, double ceiling, int32_t *slots,
                                        bool *found, archsim_error *err)
{
    const archsim_weighted_graph *traffic = search->traffic;
    archsim_weighted_graph coarse;
    bool done = coarsen(traffic, &coarse);
    *found = done && search->site_count &&
             (int64_t)coarse.first[coarse.count] * search->site_count <= 2L * MOST_GROWTH_WORK;
    search->traffic = &coarse;
    done = done && (!*found || grow_best(search, slots));
    search->traffic = traffic;
    archsim_weighted_graph_clear(&coarse);
    *found = done && *found && archsim_slot_search_cost(search, slots) < ceiling;
    return done ? ARCHSIM_OK : archsim_no_memory(err);
}
