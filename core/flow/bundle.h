/* Flows and timers that the fabric handles as one. */
#ifndef ARCHSIM_FLOW_BUNDLE_H
#define ARCHSIM_FLOW_BUNDLE_H

#include "core/flow/fabric.h"

typedef struct archsim_queued_event {
    struct archsim_queued_event *next;
    archsim_numbered_event event;
} archsim_queued_event;

/** Alike flows that began in one instant, or timers that end together. */
typedef struct archsim_bundle {
    archsim_queued_event first, *last;
    /* Until it starts, a list of others that start with it on the same channels. */
    struct archsim_bundle *companion;
    struct archsim_bundle *follower; /* starts when this one ends */
    double latency_s, slowness, copies;
    archsim_heap_node timer;
    uint32_t room;           /* for uses */
    archsim_resource *limit; /* private to the bundle, where unshared links hold it back */
    archsim_flow flow;       /* a timer has no uses */
    archsim_use uses[];
} archsim_bundle;

/** Make its weights those of all its copies together. */
static inline void archsim_bundle_weigh(archsim_bundle *bundle)
{
    for (uint32_t i = 0; bundle->copies != 1 && i < bundle->flow.use_count; i++)
        bundle->uses[i].weight *= bundle->copies;
    bundle->copies = 1;
}

/**
 * Flows on the same channels run at the same rate, whatever their sizes. So a bundle and its
 * companions become a chain, from the smallest up, of which only the first is a flow: each has the
 * weight of all from it on, and the size that it has beyond the one before. Without this, each end
 * would change the rate of all the others, at a cost that grows with the square of their number.
 *
 * Returns the first, or NULL when memory runs out. O(n log n).
 */
archsim_bundle *archsim_bundle_chain(archsim_bundle *bundle, archsim_bundles *scratch);

#endif
