/*
 * NCCL's collectives. It cuts the data into chunks that follow each other through all members, over
 * several rings or trees that leave a node by different cards. So a call is a delay, while the
 * first chunk goes round, and steady streams from each member: within its node, and to the next.
 */
#ifndef ARCHSIM_COLLECTIVE_NCCL_H
#define ARCHSIM_COLLECTIVE_NCCL_H

#include "core/collective/collective.h"

/** A communicator and its links, when nothing else uses them. */
typedef struct {
    int32_t ranks, nodes;
    double inner_latency_s, inner_bytes_s; /* from one member to the next in a node */
    double outer_latency_s,
        outer_bytes_s; /* from one node to the next, by all the members' cards */
    double launch_s;
    double ll_efficiency; /* scales the two low-latency protocols within a node */
    bool switch_reduces;
} archsim_nccl_group;

typedef struct {
    const char *algorithm, *protocol;
    double delay_s;
    double inner_bytes; /* that each member sends within its node, the protocol's flags included */
    double outer_bytes; /* that each node sends */
    double seconds;     /* of the whole call on idle links */
} archsim_nccl_plan;

/** The fastest protocol, with the fastest of a set of ARCHSIM_NCCL_ algorithms. */
archsim_nccl_plan archsim_nccl_choose(const archsim_nccl_group *group, archsim_collective_kind kind,
                                      unsigned algorithms, double bytes);

#endif
