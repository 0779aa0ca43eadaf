/* What the routing files share. Elements and channels are numbered within the layout at hand. */
#ifndef ARCHSIM_MACHINE_ROUTE_H
#define ARCHSIM_MACHINE_ROUTE_H

#include "core/machine/hardware_layout.h"

/** One request for a route. The functions that take one return ARCHSIM_ERR_INPUT for no route. */
typedef struct {
    archsim_hardware *hardware;
    archsim_hops *hops;
    /* The destination, in the node that holds both ends, or else in the machine. */
    const archsim_layout *scope;
    archsim_element destination;
    int64_t spread;               /* the destination's number there; -1 until it is needed */
    const archsim_element *slots; /* at its two ends, in the machine; may be NULL */
    bool by_card;                 /* the hops so far depend on those */
    bool tied;                    /* the hops so far depend on the spread */
} archsim_trip;

/** A trip whose ties all go the first way, to measure the distance between two elements. */
static inline archsim_trip archsim_trip_probe(archsim_hardware *hardware, archsim_hops *hops)
{
    return (archsim_trip){.hardware = hardware, .hops = hops};
}

/** The number that breaks ties. Asking for it marks the trip as tied. */
int64_t archsim_trip_spread(archsim_trip *trip);

/**
 * Which of its `cards` the node at a spot uses for one end of the trip, 0 or 1; or -1 if the
 * destination is to decide, as where the spot is no node.
 */
int64_t archsim_trip_card(archsim_trip *trip, archsim_spot spot, int end, int64_t cards);

static inline archsim_status archsim_trip_add(archsim_trip *trip, int64_t channel,
                                              const archsim_link_spec *link)
{
    return archsim_array_push(trip->hops, (archsim_hop){channel, link}) ? ARCHSIM_OK
                                                                        : ARCHSIM_ERR_MEMORY;
}

/** Append the route between two elements of a copy of layout, whose channels start at base. */
archsim_status archsim_route_within(archsim_trip *trip, archsim_layout *layout, int64_t base,
                                    int64_t from, int64_t to);

/** The same, inside the copy of a member that holds both. */
archsim_status archsim_route_inside(archsim_trip *trip, const archsim_layout *layout, int64_t base,
                                    int64_t from, int64_t to);

/** Append the links of a listed route. */
archsim_status archsim_route_listed(archsim_trip *trip, const archsim_layout *layout, int64_t base,
                                    const archsim_edge *edge);

void archsim_route_cache_destroy(struct archsim_route_cache *cache);

/* route_interconnect.c */

/** Between two vertices of a topology, by its rule. */
archsim_status archsim_route_interconnect(archsim_trip *trip, const archsim_layout *layout,
                                          int64_t base, archsim_spot from, archsim_spot to);

/* route_search.c; neither end may lie in a spoke */

/** By fewest hops, then least latency. */
archsim_status archsim_route_search(archsim_trip *trip, archsim_layout *layout, int64_t base,
                                    archsim_element from, archsim_element to);

/** The nearest memory outside the element's own piece, or -1. */
archsim_status archsim_search_memory(archsim_hardware *hardware, archsim_layout *layout,
                                     archsim_element element, archsim_element *memory);

/* route_graph.c */

void archsim_graph_destroy(struct archsim_graph *graph);

/* route_home.c */

/** The memory that is nearest to an element, in the innermost part where one reaches it, or -1. */
archsim_status archsim_layout_home(archsim_hardware *hardware, archsim_layout *layout,
                                   int64_t element, archsim_element *memory);

#endif
