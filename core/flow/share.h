/*
 * Max-min fair sharing of resources among flows, kept up to date as flows come and go.
 *
 * A flow at rate r takes r * weight of each resource that it uses. Each flow is *owned* by its
 * bottleneck, and runs at that resource's *level*; on its other resources it is *limited
 * elsewhere*. docs/architecture.md explains how a solve visits only what changes.
 */
#ifndef ARCHSIM_FLOW_SHARE_H
#define ARCHSIM_FLOW_SHARE_H

#include "core/base/heap.h"

/** Events this close, relative, are one instant. */
#define ARCHSIM_SAME_INSTANT 1e-12

/* fmin and fmax are calls, for the sake of NaN. */
static inline double archsim_lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double archsim_greater(double a, double b)
{
    return a > b ? a : b;
}

/** A running sum that keeps its rounding error, so that taking a term out again leaves nothing. */
typedef struct {
    double sum, error;
} archsim_exact_sum;

typedef struct archsim_use {
    struct archsim_resource *resource;
    double weight;
    struct archsim_flow *flow;
    /* The rate up to which the flow need not tell the resource. If the resource owns flows, it
     * is the flow's very rate. */
    double slack_rate;
    size_t limited_index;
    struct archsim_use *next_new;
} archsim_use;

/** Zero it and set the capacity. It must stay where it is until it is released. */
typedef struct archsim_resource {
    double capacity;
    double level;
    /* By finishing point on the clock. An entry's note is the flow's ceiling: the level above
     * which its other resources must be told, or 0 if they must hear of every change. */
    archsim_heap owned;
    ARCHSIM_ARRAY(archsim_use *) limited_elsewhere;
    archsim_exact_sum reserved;     /* weight * slack_rate over those */
    archsim_exact_sum open_weight;  /* of the owned flows and the new ones */
    archsim_exact_sum total_weight; /* of all flows */
    double fastest_limited;         /* none of those is faster, while it owns flows */
    double ceiling;                 /* no owned flow's is lower */
    double clock, clock_at_s;       /* the work done by a flow that it had always owned */
    archsim_use *new_uses;          /* of flows started since the last solve */
    double earliest;    /* the rate at which it may first matter, in the current wave of a solve */
    uint32_t new_count; /* those of them that have no owner yet */
    uint32_t visits;    /* in the current solve */
    archsim_heap_node unsettled, due;
    bool listed; /* in the sharing's `changed` */
} archsim_resource;

/** The caller provides the memory, and fills in the first three fields. */
typedef struct archsim_flow {
    double size;
    archsim_use *uses; /* resource and weight of each; no resource twice */
    uint32_t use_count;
    archsim_heap_node node;
    archsim_use *bottleneck;
    archsim_resource *owner;
} archsim_flow;

typedef struct {
    double rate, weight;
} archsim_demand;

/** Empty when zeroed. */
typedef struct {
    double now_s; /* set by the caller, who solves before moving it on */
    archsim_heap unsettled, due;
    ARCHSIM_ARRAY(archsim_resource *) changed;
    ARCHSIM_ARRAY(archsim_demand) demands;
    bool out_of_memory; /* once set, only releasing is safe */
} archsim_sharing;

void archsim_sharing_start(archsim_sharing *sharing, archsim_flow *flow);

/** Bring all rates up to date. */
void archsim_sharing_solve(archsim_sharing *sharing);

/** When the next flow ends; infinity if there is none. */
static inline double archsim_sharing_next_s(const archsim_sharing *sharing)
{
    return archsim_heap_least(&sharing->due);
}

/** Take out one flow that ends by limit_s, or return NULL. */
archsim_flow *archsim_sharing_finish(archsim_sharing *sharing, double limit_s);

/** After a solve, take out a flow that has not ended. */
void archsim_sharing_withdraw(archsim_sharing *sharing, archsim_flow *flow);

/** Give a resource another capacity, which is positive. */
void archsim_sharing_resize(archsim_sharing *sharing, archsim_resource *resource, double capacity);

/** The time that a flow still needs at its present rate. */
double archsim_sharing_left_s(const archsim_sharing *sharing, const archsim_flow *flow);

void archsim_resource_release(archsim_resource *resource);
void archsim_sharing_release(archsim_sharing *sharing);

#endif
