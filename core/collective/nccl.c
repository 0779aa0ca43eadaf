#include "core/collective/nccl.h"

#include <math.h>

/*
 * The terms are those of NCCL's src/graph/tuning.cc, with a tree's loss at middle sizes written as
 * the time that a chunk takes on each hop. The values are fitted to nccl-tests on six systems; the
 * hops' are what a protocol adds to the route's latency.
 */
typedef struct {
    const char *name;
    double start_s, inner_hop_s, ring_hop_s, tree_hop_s;
    double inner_efficiency, outer_efficiency;
    double chunks, largest_chunk_bytes; /* over all trees together */
    bool low_latency;
} protocol;

static const protocol protocols[] = {
    {"LL", 0, 0, 0, 1.8e-6, 0.32, 0.087, 1, 64e3, true},
    {"LL128", 13e-6, 0.1e-6, 2.5e-6, 2.8e-6, 0.8, 0.5, 1, 600e3, true},
    {"Simple", 54e-6, 2e-6, 12e-6, 32e-6, 1, 1, 7.5, 4.9e6, false}};

#define SIMPLE (&protocols[2])
#define TREE_EFFICIENCY 0.95
#define INNER_CHUNK_COST 1.5 /* a hop in a node also adds the chunk up */
#define SWITCH_START_S 29e-6
#define SWITCH_EFFICIENCY 0.8
#define SWITCH_CHUNKS 3.3 /* NVLS tree's chunk, in Simple's */

typedef struct {
    const archsim_nccl_group *group;
    double bytes, per_node, nodes, levels;
} call;

static double inner_efficiency(const call *c, const protocol *p)
{
    return p->inner_efficiency * (p->low_latency ? c->group->ll_efficiency : 1);
}

static double chunk_bytes(const call *c, const protocol *p)
{
    return fmin(c->bytes / p->chunks, p->largest_chunk_bytes);
}

/* Each link of the rings carries `bytes`. One hop in per_node leaves the node. */
static archsim_nccl_plan ring(const call *c, const protocol *p, double laps, double bytes)
{
    const archsim_nccl_group *g = c->group;
    double leaving = c->nodes > 1 ? 1 : 0;
    return (archsim_nccl_plan){
        "ring",
        p->name,
        p->start_s + laps * ((g->ranks - c->nodes) * (g->inner_latency_s + p->inner_hop_s) +
                             (c->nodes - 1) * (g->outer_latency_s + p->ring_hop_s)),
        bytes * (1 - leaving / c->per_node) / inner_efficiency(c, p),
        bytes * leaving / p->outer_efficiency,
        0};
}

/* Up and down two binary trees of nodes. In each a node sends its half at most three times, and in
 * the other once; two nodes just swap their sums. */
static void add_trees(const call *c, const protocol *p, double chunk, archsim_nccl_plan *plan)
{
    const archsim_nccl_group *g = c->group;
    if (c->nodes == 1)
        return;
    plan->delay_s +=
        2 * c->levels *
        (g->outer_latency_s + p->tree_hop_s + chunk / (p->outer_efficiency * g->outer_bytes_s));
    plan->outer_bytes = fmin(c->nodes - 1, 2) * c->bytes / (p->outer_efficiency * TREE_EFFICIENCY);
}

/* Within a node the members form a chain. */
static archsim_nccl_plan tree(const call *c, const protocol *p)
{
    const archsim_nccl_group *g = c->group;
    double efficiency = inner_efficiency(c, p), chunk = chunk_bytes(c, p);
    double hop_s = g->inner_latency_s + p->inner_hop_s +
                   INNER_CHUNK_COST * chunk / (efficiency * g->inner_bytes_s);
    archsim_nccl_plan plan = {"tree",
                              p->name,
                              p->start_s + 2 * (c->per_node - 1) * hop_s,
                              2 * c->bytes * (1 - 1 / c->per_node) / (efficiency * TREE_EFFICIENCY),
                              0,
                              0};
    add_trees(c, p, chunk, &plan);
    return plan;
}

/* NVLS: each member sends its vector to the switch, and its share of the sum back out. */
static archsim_nccl_plan in_switch(const call *c)
{
    archsim_nccl_plan plan = {c->nodes > 1 ? "NVLS tree" : "NVLS",
                              SIMPLE->name,
                              SWITCH_START_S * (c->nodes > 1 ? 2 : 1),
                              c->bytes * (1 + 1 / c->per_node) / SWITCH_EFFICIENCY,
                              0,
                              0};
    add_trees(c, SIMPLE, SWITCH_CHUNKS * chunk_bytes(c, SIMPLE), &plan);
    return plan;
}

/* Sends and receives in one group, each block straight to its owner. */
static archsim_nccl_plan direct(const call *c, const protocol *p)
{
    const archsim_nccl_group *g = c->group;
    return (archsim_nccl_plan){
        "direct",
        p->name,
        p->start_s + (c->nodes > 1 ? g->outer_latency_s + p->ring_hop_s : g->inner_latency_s),
        (c->per_node - 1) * c->bytes / inner_efficiency(c, p),
        c->per_node * (g->ranks - c->per_node) * c->bytes / p->outer_efficiency,
        0};
}

static archsim_nccl_plan plain(const call *c, archsim_collective_kind kind, const protocol *p)
{
    double others = c->group->ranks - 1;
    switch (kind) {
    case ARCHSIM_ALLTOALL:
        return direct(c, p);
    case ARCHSIM_ALLGATHER:
    case ARCHSIM_REDUCE_SCATTER:
        return ring(c, p, 1, others * c->bytes);
    case ARCHSIM_BROADCAST:
    case ARCHSIM_REDUCE:
        return ring(c, p, 1, c->bytes);
    default:
        return ring(c, p, 2, 2 * c->bytes * others / c->group->ranks);
    }
}

static void keep_faster(const archsim_nccl_group *g, archsim_nccl_plan plan,
                        archsim_nccl_plan *best)
{
    plan.delay_s += g->launch_s;
    plan.seconds = plan.delay_s +
                   fmax(plan.inner_bytes / g->inner_bytes_s, plan.outer_bytes / g->outer_bytes_s);
    if (!best->algorithm || plan.seconds < best->seconds)
        *best = plan;
}

archsim_nccl_plan archsim_nccl_choose(const archsim_nccl_group *group, archsim_collective_kind kind,
                                      unsigned algorithms, double bytes)
{
    call c = {group, bytes, (double)group->ranks / group->nodes, group->nodes,
              ceil(log2(group->nodes))};
    archsim_nccl_plan best = {0};
    for (const protocol *p = protocols; p <= SIMPLE; p++) {
        if (algorithms & ARCHSIM_NCCL_RING)
            keep_faster(group, plain(&c, kind, p), &best);
        if (algorithms & ARCHSIM_NCCL_TREE)
            keep_faster(group, tree(&c, p), &best);
    }
    if (algorithms == ARCHSIM_NCCL_SWITCH ||
        (algorithms & ARCHSIM_NCCL_SWITCH && group->switch_reduces && c.per_node > 2))
        keep_faster(group, in_switch(&c), &best);
    return best;
}
