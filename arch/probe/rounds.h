/*
 * A collective's time on the probed machine, without simulating: a fit asks for it some 100,000
 * times. All nodes are taken to be as busy as the first, and all ranks to take each round together.
 */
#ifndef ARCHSIM_ARCH_PROBE_ROUNDS_H
#define ARCHSIM_ARCH_PROBE_ROUNDS_H

#include "arch/probe/probe.h"
#include "core/collective/schedule.h"

/** What one round puts on a node. */
typedef struct {
    double bytes, times;
    double messages[2][2]; /* within the node and between nodes; received and sent */
    archsim_round own;     /* of the busiest rank */
    bool together;
} archsim_round_load;

typedef ARCHSIM_ARRAY(archsim_round_load) archsim_round_loads;

/** The way within a node, or between two. */
typedef struct {
    double latency_s, bytes_s; /* the second holds if nothing was measured alone */
    const archsim_message_curve *alone, *loaded;
    const archsim_message_curve *direct; /* holds in place of `loaded`, at its sizes; may be NULL */
    bool cached;
} archsim_path_costs;

typedef struct {
    archsim_path_costs paths[2];
    double overhead_s, copy_bytes_s, reduction_bytes_s;
} archsim_round_costs;

/** Append the rounds of the method that the members' library chooses. */
archsim_status archsim_rounds_list(const archsim_members *members, archsim_collective_kind kind,
                                   double bytes, archsim_round_loads *loads, archsim_error *err);

double archsim_round_time_s(const archsim_round_load *load, const archsim_round_costs *costs,
                            double buffer_bytes);

#endif
