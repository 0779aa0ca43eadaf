/* Splitting a graph among the groups of a hierarchy, and each piece among that group's own. */
#include <math.h>
#include <stdlib.h>

#include "core/partition/metis_call.h"

#define SAME_LEVEL 0.98  /* a gap this near to the widest parts groups as well */
#define MOST_UNEVEN 0.25 /* METIS's k-way method needs parts of at least this share of the mean */
#define NODE_SLACK 0.3   /* of a level's, between nodes: a node's surplus slows all its processes */

enum {
    /* Between nodes the best of several cuts is taken: so many on a level, and on all levels. */
    MOST_TRIES = 3,
    TRIES_IN_ALL = 6,
    PASSES_PER_TRY = 5, /* in annealing that cut */
    MOST_LEVELS = 16    /* that share the slack */
};

typedef struct {
    const archsim_hierarchy *hierarchy;
    const archsim_quota *quotas;
    int32_t seed, network_tries;
    int32_t *parts;
    archsim_error *err;
} descent;

/* Positions in the hierarchy's order, up to but without `end`. */
typedef struct {
    int32_t begin, end;
} stretch;

typedef struct {
    archsim_weighted_graph graph;
    const int32_t *origins; /* each vertex's number in the whole graph; NULL for the same */
} piece;

/* One split of a piece. */
typedef struct {
    archsim_arena arena;
    int32_t count;
    bool spans_nodes;
    stretch *groups;
    archsim_quota *quotas;
    int32_t *group_of;       /* by vertex */
    int32_t *members, *ends; /* the vertices group by group, and where each group's end */
    int32_t *new_numbers;    /* by vertex, within its group */
} division;

static archsim_status descend(const descent *d, const piece *whole, stretch span);

static double widest_gap(const descent *d, stretch span)
{
    double widest_s = 0;
    for (int32_t i = span.begin + 1; i < span.end; i++)
        widest_s = fmax(widest_s, d->hierarchy->gaps_s[i]);
    return widest_s;
}

static int32_t group_end(const descent *d, stretch rest, double widest_s)
{
    int32_t end = rest.begin + 1;
    while (end < rest.end && d->hierarchy->gaps_s[end] < SAME_LEVEL * widest_s)
        end++;
    return end;
}

/* How many more times a group is split, judged by its first subgroups. */
static int levels_in(const descent *d, stretch span)
{
    int levels = 0;
    for (; span.end - span.begin > 1 && levels < MOST_LEVELS; levels++)
        span.end = group_end(d, span, widest_gap(d, span));
    return levels;
}

static bool spans_nodes(const descent *d, stretch span)
{
    const int32_t *nodes = d->hierarchy->nodes, *order = d->hierarchy->order;
    return nodes[order[span.begin]] != nodes[order[span.end - 1]];
}

static int32_t network_tries(const descent *d, stretch span)
{
    int32_t levels = 0;
    for (; spans_nodes(d, span) && levels < TRIES_IN_ALL; levels++)
        span.end = group_end(d, span, widest_gap(d, span));
    return levels * MOST_TRIES <= TRIES_IN_ALL ? MOST_TRIES : TRIES_IN_ALL / levels;
}

static archsim_quota quota_of(const descent *d, stretch span)
{
    archsim_quota sum = {0};
    for (int32_t i = span.begin; i < span.end; i++) {
        sum.share += d->quotas[d->hierarchy->order[i]].share;
        sum.most += d->quotas[d->hierarchy->order[i]].most;
    }
    return sum;
}

/* A surplus from the levels above goes where there is room. Each level may use an equal part of
 * the room that is then left. Returns the least share. */
static double set_quotas(const descent *d, stretch span, double weight, division *split)
{
    archsim_quota all = quota_of(d, span);
    double surplus = weight - all.share, room = (double)all.most - all.share, least = weight;
    for (int32_t i = 0; i < split->count; i++) {
        archsim_quota own = quota_of(d, split->groups[i]);
        double part = surplus > 0 && surplus <= room ? ((double)own.most - own.share) / room
                                                     : own.share / all.share;
        double share = own.share + surplus * part;
        double slack = fmax((double)own.most - share, 0) / (1 + levels_in(d, split->groups[i]));
        slack *= split->spans_nodes ? NODE_SLACK : 1;
        split->quotas[i] = (archsim_quota){share, (int64_t)ceil(share + slack - 1e-6)};
        least = fmin(least, share);
    }
    return least;
}

static archsim_status choose_groups(const descent *d, const archsim_weighted_graph *graph,
                                    stretch span, division *split)
{
    size_t most = (size_t)(span.end - span.begin);
    split->groups = archsim_arena_alloc(&split->arena, most, sizeof *split->groups);
    split->quotas = archsim_arena_alloc(&split->arena, most, sizeof *split->quotas);
    if (!split->groups || !split->quotas)
        return archsim_no_memory(d->err);
    double widest_s = widest_gap(d, span), weight = (double)archsim_graph_weight(graph);
    for (stretch rest = span; rest.begin < rest.end; split->count++) {
        split->groups[split->count] = (stretch){rest.begin, group_end(d, rest, widest_s)};
        rest.begin = split->groups[split->count].end;
    }
    split->spans_nodes = spans_nodes(d, span);
    double least = set_quotas(d, span, weight, split);
    if (split->count == 2 ||
        (least >= MOST_UNEVEN * weight / split->count && archsim_metis_can_make(graph, least / 4)))
        return ARCHSIM_OK;

    /* Small or very unequal parts come out better by halving. */
    int32_t middle = split->groups[split->count / 2].begin;
    split->groups[0] = (stretch){span.begin, middle};
    split->groups[1] = (stretch){middle, span.end};
    split->count = 2;
    set_quotas(d, span, weight, split);
    return ARCHSIM_OK;
}

static archsim_status cut(const descent *d, const archsim_weighted_graph *graph, division *split)
{
    bool has_choice = graph->first[graph->count] > 0 && archsim_graph_weight(graph) > 0;
    int32_t tries = split->spans_nodes ? d->network_tries : 1;
    if (has_choice)
        ARCHSIM_TRY(archsim_metis_split(graph, split->quotas, split->count, d->seed, tries,
                                        split->group_of, d->err));
    ARCHSIM_TRY(
        archsim_balance_parts(graph, split->quotas, NULL, split->count, split->group_of, d->err));
    if (!has_choice || !split->spans_nodes)
        return ARCHSIM_OK;
    return archsim_anneal_parts(graph, split->quotas, split->count, d->seed, PASSES_PER_TRY * tries,
                                split->group_of, d->err);
}

static archsim_status divide(const descent *d, const archsim_weighted_graph *graph, division *split)
{
    size_t count = (size_t)graph->count;
    split->group_of = archsim_arena_alloc(&split->arena, count, sizeof(int32_t));
    split->members = archsim_arena_alloc(&split->arena, count, sizeof(int32_t));
    split->new_numbers = archsim_arena_alloc(&split->arena, count, sizeof(int32_t));
    split->ends = archsim_arena_alloc(&split->arena, (size_t)split->count, sizeof(int32_t));
    if (!split->group_of || !split->members || !split->new_numbers || !split->ends)
        return archsim_no_memory(d->err);
    ARCHSIM_TRY(cut(d, graph, split));

    for (size_t v = 0; v < count; v++)
        split->new_numbers[v] = split->ends[split->group_of[v]]++;
    for (int32_t i = 1; i < split->count; i++)
        split->ends[i] += split->ends[i - 1];
    for (int32_t v = 0; v < graph->count; v++) {
        int32_t group = split->group_of[v];
        split->members[(group ? split->ends[group - 1] : 0) + split->new_numbers[v]] = v;
    }
    return ARCHSIM_OK;
}

/* The graph among the members, which are all of one group. False when memory runs out. */
static bool extract(const archsim_weighted_graph *graph, const division *split,
                    const int32_t *members, int32_t count, archsim_weighted_graph *out)
{
    size_t entries = 1, size = (size_t)count + 1;
    for (int32_t i = 0; i < count; i++)
        entries += (size_t)(graph->first[members[i] + 1] - graph->first[members[i]]);
    *out = (archsim_weighted_graph){count, calloc(size, sizeof(int32_t)),
                                    malloc(entries * sizeof(int32_t)),
                                    graph->weights ? malloc(size * sizeof(int32_t)) : NULL,
                                    graph->edge_weights ? malloc(entries * sizeof(int32_t)) : NULL};
    if (!out->first || !out->neighbours || (graph->weights && !out->weights) ||
        (graph->edge_weights && !out->edge_weights))
        return false;
    for (int32_t i = 0, at = 0; i < count; out->first[++i] = at) {
        int32_t v = members[i];
        if (graph->weights)
            out->weights[i] = graph->weights[v];
        for (int32_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            if (split->group_of[graph->neighbours[e]] != split->group_of[v])
                continue;
            if (graph->edge_weights)
                out->edge_weights[at] = graph->edge_weights[e];
            out->neighbours[at++] = split->new_numbers[graph->neighbours[e]];
        }
    }
    return true;
}

static archsim_status descend_into(const descent *d, const piece *whole, const division *split,
                                   int32_t group)
{
    int32_t begin = group ? split->ends[group - 1] : 0, *members = split->members + begin;
    stretch span = split->groups[group];
    piece own = {.graph.count = split->ends[group] - begin, .origins = members};
    bool ready = span.end - span.begin == 1 ||
                 extract(&whole->graph, split, members, own.graph.count, &own.graph);
    for (int32_t i = 0; whole->origins && i < own.graph.count; i++)
        members[i] = whole->origins[members[i]];
    archsim_status status = ready ? descend(d, &own, span) : archsim_no_memory(d->err);
    archsim_weighted_graph_clear(&own.graph);
    return status;
}

static archsim_status descend(const descent *d, const piece *whole, stretch span)
{
    if (span.end - span.begin == 1 || whole->graph.count == 0) {
        for (int32_t v = 0; v < whole->graph.count; v++)
            d->parts[whole->origins ? whole->origins[v] : v] = d->hierarchy->order[span.begin];
        return ARCHSIM_OK;
    }
    division split = {0};
    archsim_status status = choose_groups(d, &whole->graph, span, &split);
    if (status == ARCHSIM_OK)
        status = divide(d, &whole->graph, &split);
    for (int32_t i = 0; i < split.count && status == ARCHSIM_OK; i++)
        status = descend_into(d, whole, &split, i);
    archsim_arena_clear(&split.arena);
    return status;
}

archsim_status archsim_place_graph(const archsim_weighted_graph *graph,
                                   const archsim_hierarchy *hierarchy, const archsim_quota *quotas,
                                   int32_t seed, int32_t *parts, archsim_error *err)
{
    archsim_quota *equal = NULL;
    if (!quotas) {
        quotas = equal = calloc((size_t)hierarchy->count, sizeof *equal);
        if (!equal)
            return archsim_no_memory(err);
        double share = (double)archsim_graph_weight(graph) / hierarchy->count;
        for (int32_t i = 0; i < hierarchy->count; i++)
            equal[i] = (archsim_quota){share, (int64_t)ceil(share)};
    }
    descent d = {
        .hierarchy = hierarchy, .quotas = quotas, .seed = seed, .parts = parts, .err = err};
    stretch all = {0, hierarchy->count};
    d.network_tries = network_tries(&d, all);
    archsim_status status = descend(&d, &(piece){.graph = *graph}, all);
    free(equal);
    return status;
}
