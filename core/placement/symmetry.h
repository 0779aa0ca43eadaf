/* A run that looks the same from each block of whole nodes, so that the first stands for all.
 *
 * Shifting every rank by one block must turn each route into another, hop by hop. The links that
 * turn into each other form an orbit. They carry the same at every moment, so one is simulated. */
#ifndef ARCHSIM_PLACEMENT_SYMMETRY_H
#define ARCHSIM_PLACEMENT_SYMMETRY_H

#include "core/base/map.h"
#include "core/placement/placement.h"

typedef struct {
    int64_t channel; /* that stands for all */
    int32_t size;
} archsim_orbit;

/** Empty when zeroed. */
typedef struct archsim_symmetry {
    archsim_hardware *hardware;
    const archsim_placement *placement;
    int32_t ranks, per_node;
    int32_t block, copies;                         /* their product is `ranks` */
    ARCHSIM_ARRAY(archsim_element) memory_offsets; /* from the slot of each rank of a node */
    ARCHSIM_ARRAY(archsim_orbit) orbits;
    archsim_map positions; /* of each channel: its orbit in the high half, and its number there */
    archsim_map routed;    /* pairs of ports */
    archsim_hops first, shifted;
    ARCHSIM_ARRAY(int64_t) channels; /* of one route's copies, copy after copy */
} archsim_symmetry;

/** Whether all nodes are alike and hold their ranks alike, in order. Clear it even if not. */
bool archsim_symmetry_open(archsim_symmetry *symmetry, archsim_hardware *hardware,
                           const archsim_placement *placement);
void archsim_symmetry_clear(archsim_symmetry *symmetry);

/** Begin anew with blocks of so many nodes, which must divide their number. */
void archsim_symmetry_try(archsim_symmetry *symmetry, int32_t nodes);

/** Add the messages from a rank of the first block to any. False if their routes break it. */
bool archsim_symmetry_add(archsim_symmetry *symmetry, int32_t from, int32_t to);

/** The route between any two ranks, as archsim_hardware_route_ranks gives it. */
archsim_status archsim_symmetry_route(const archsim_symmetry *symmetry, int32_t from, int32_t to,
                                      archsim_hops *hops, archsim_error *err);

/** NULL for a channel that no message between nodes crosses. */
const archsim_orbit *archsim_orbit_of(const archsim_symmetry *symmetry, int64_t channel);

#endif
