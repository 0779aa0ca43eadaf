/* Time, and the work that takes it: timers, and flows through the machine's links and cores. */
#ifndef ARCHSIM_FLOW_FABRIC_H
#define ARCHSIM_FLOW_FABRIC_H

#include "core/base/free_list.h"
#include "core/base/map.h"
#include "core/base/ring.h"
#include "core/flow/share.h"
#include "core/placement/symmetry.h"

/** Something that flows share: one direction of a link, a core, or a part's cores together. */
typedef struct archsim_channel {
    struct archsim_channel *next_in_bucket;
    bool is_memory;                /* it lies between a core and its memory */
    int32_t copies;                /* of each flow, under a symmetry */
    int64_t id;                    /* the hardware's channel; negative for cores */
    const archsim_link_spec *link; /* NULL for cores */
    double slowdown;               /* 1, or 0.5 where a study doubles its speed; times the copies */
    double busy_s, bytes;
    uint32_t leg;                /* where the draft has it, if it does */
    archsim_resource resource[]; /* one, or none if the link is unshared */
} archsim_channel;

/** Of a channel's link, which is NULL for cores. */
static inline bool archsim_link_is_shared(const archsim_link_spec *link)
{
    return !link || !link->unshared;
}

/** A route as the fabric needs it: only the links that take time to cross. Empty when zeroed. */
typedef struct {
    double latency_s;
    ARCHSIM_ARRAY(archsim_channel *) channels;
    double buffer_bytes; /* that the next message is a part of, in a collective; else 0 */
} archsim_route;

/** What the caller is told when a timer or a flow has ended. */
typedef struct {
    struct archsim_activity *activity;
    int part;
} archsim_event;

typedef struct {
    archsim_event event;
    uint64_t serial; /* the order of creation */
} archsim_numbered_event;

typedef ARCHSIM_ARRAY(archsim_numbered_event) archsim_events;

/** Is shown an event that is still to come. Unless flowing, it waits out a latency or a timer. */
typedef void archsim_event_visitor(const archsim_event *event, uint64_t later_events, bool flowing,
                                   double left_s, void *context);

typedef ARCHSIM_ARRAY(struct archsim_bundle *) archsim_bundles;

/** Equal flows that are being described. */
typedef struct {
    struct archsim_bundle *bundle; /* NULL if memory ran out */
    uint32_t use_count;
    double size, copies;
    double slowness; /* the most time for a unit on any channel that they do not share */
    uint64_t hash;
} archsim_draft;

enum {
    ARCHSIM_SORTED_USES = 32
};

/** Empty when zeroed; then set the first three fields. */
typedef struct {
    const char *doubled;
    bool no_merge;
    const archsim_symmetry *symmetry; /* by which a channel stands for its orbit; may be NULL */

    archsim_sharing sharing;
    /* Apart, since a latency is short and would go through all levels of the timers' heap. */
    archsim_heap timers, latencies;
    archsim_events fired;
    ARCHSIM_ARRAY(archsim_channel *) channels;
    size_t pending_count;

    archsim_arena arena;
    ARCHSIM_ARRAY(archsim_channel *) buckets; /* their capacity is a power of two */
    archsim_events sorting;
    archsim_bundles starting, chaining;
    ARCHSIM_ARRAY(archsim_resource *) limits;
    struct archsim_recent *recent;
    struct archsim_bundle *last_timer; /* what a new flow or timer may merge with */
    uint64_t serial, epoch;
    archsim_free_list free_bundles[ARCHSIM_SORTED_USES + 1], free_events, free_limits;
} archsim_fabric;

/* Running out of memory is reported once, by archsim_fabric_solve. */

static inline double archsim_fabric_now_s(const archsim_fabric *fabric)
{
    return fabric->sharing.now_s;
}

/** NULL when memory runs out. A new channel has capacity 1. */
archsim_channel *archsim_fabric_channel(archsim_fabric *fabric, int64_t id,
                                        const archsim_link_spec *link);

void archsim_fabric_timer(archsim_fabric *fabric, double delay_s, archsim_event event);

/** Begin describing a flow of a positive size, which will cross at most so many channels. */
archsim_draft archsim_fabric_draft(archsim_fabric *fabric, double size, size_t channel_count);

/**
 * Each unit of the drafted flow takes `weight` of the channel's time and puts `bytes` on it.
 * Unless `shared`, the channel limits each flow alone.
 */
void archsim_draft_cross(archsim_draft *draft, archsim_channel *channel, double weight,
                         double bytes, bool shared);

/** Start the drafted flow now. */
void archsim_fabric_launch(archsim_fabric *fabric, const archsim_draft *draft, archsim_event event);

/**
 * Let nothing more merge with what has been launched. Between two seals, launch one timer or one
 * flow without latency: the second seal returns it, as a handle that is good until it ends.
 */
struct archsim_bundle *archsim_fabric_seal(archsim_fabric *fabric);

/** After a solve: the share of a sealed timer or flow that is left. */
double archsim_fabric_left(const archsim_fabric *fabric, const struct archsim_bundle *sealed);

/** After a solve, end it with no event. Its channels' busy times lose what is left of it. */
void archsim_fabric_withdraw(archsim_fabric *fabric, struct archsim_bundle *sealed);

/** Look up the channels of a route's hops. False when memory runs out. */
bool archsim_fabric_route(archsim_fabric *fabric, const archsim_hops *hops, archsim_route *route);

/** Send equal messages along a route, so many times in a row. One event tells of them all. */
void archsim_fabric_carry_in_turn(archsim_fabric *fabric, const archsim_route *route,
                                  archsim_type type, double bytes, double copies, double times,
                                  archsim_event event);

static inline void archsim_fabric_carry(archsim_fabric *fabric, const archsim_route *route,
                                        archsim_type type, double bytes, double copies,
                                        archsim_event event)
{
    archsim_fabric_carry_in_turn(fabric, route, type, bytes, copies, 1, event);
}

/** Start what was launched, and bring all rates up to date. */
archsim_status archsim_fabric_solve(archsim_fabric *fabric, archsim_error *err);

/** After a solve, move to the next instant and list its events in `fired`. False if none. */
bool archsim_fabric_advance(archsim_fabric *fabric);

/** After a solve, visit all events to come, in any order. */
void archsim_fabric_visit(const archsim_fabric *fabric, archsim_event_visitor *visit,
                          void *context);

/**
 * A flow is booked to its channels whole when it starts. After a solve, take from their totals
 * what has yet to flow, with a sign of -1, or give it back.
 */
void archsim_fabric_book_rests(archsim_fabric *fabric, double sign);

void archsim_fabric_release(archsim_fabric *fabric);

#endif
