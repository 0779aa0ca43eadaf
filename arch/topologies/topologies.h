/* The topologies. A new one takes a file, a line here and a row in topologies.c. */
#ifndef ARCHSIM_ARCH_TOPOLOGIES_H
#define ARCHSIM_ARCH_TOPOLOGIES_H

#include "core/machine/topology.h"

extern const archsim_topology_kind archsim_star, archsim_fat_tree, archsim_torus, archsim_hypercube,
    archsim_dragonfly;

archsim_status archsim_topology_find(const char *name, archsim_location location,
                                     const archsim_topology_kind **kind, archsim_error *err);

/* For topologies of one tier, whose switches each take per_switch endpoints in order. */

/** Count the switches and the room; levels above 0 are the caller's to fill. */
void archsim_flat_plan(archsim_network *network, int64_t switches, int level_count);

/** Walk from a vertex to its switch, unless it is one, and return that switch. */
int64_t archsim_flat_enter(const archsim_network *network, int64_t vertex, int64_t spread,
                           archsim_walk *walk);

/** Walk to a vertex from its switch, unless it is one. */
void archsim_flat_leave(const archsim_network *network, int64_t vertex, int64_t spread,
                        archsim_walk *walk);

static inline int64_t archsim_flat_switch(const archsim_network *network, int64_t vertex)
{
    return vertex < network->endpoints ? (uint32_t)vertex / (uint32_t)network->per_switch
                                       : vertex - network->endpoints;
}

/** The ends of a link of level 0, or of one that joins two switches. */
void archsim_flat_ends(const archsim_network *network, int level, int64_t link, int64_t from,
                       int64_t to, int64_t ends[2]);

#endif
