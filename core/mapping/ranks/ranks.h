/* Placing ranks by their traffic. A slot is the place of one process under the block mapping. */
#ifndef ARCHSIM_MAPPING_RANKS_RANKS_H
#define ARCHSIM_MAPPING_RANKS_RANKS_H

#include "core/mapping/trial.h"
#include "core/partition/partition.h"

/** Place processes by their traffic. Clear *mapped even if this fails. */
archsim_status archsim_ranks_find(const archsim_run_context *run,
                                  const archsim_placement_request *request,
                                  archsim_mapping_result *mapped);

/** Who sends how much to whom in a run's log, folded loops included. The caller clears the graph.
 */
archsim_status archsim_traffic_graph(const archsim_result *trial, archsim_weighted_graph *graph,
                                     archsim_error *err);

/** Works on arrays that give each rank's slot. */
typedef struct {
    const archsim_weighted_graph *traffic;
    const archsim_hierarchy *hierarchy;
    archsim_hardware *hardware;
    int32_t site_count;     /* memories; 0 if there are too many for their distances to be kept */
    int32_t *sites, *nodes; /* by slot */
    double *loads;          /* by node: its traffic with the others */
    int32_t *site_ends;     /* in the hierarchy's order */
    float *distances_s;     /* between sites; 0 until it is needed */
    int32_t *ranks;         /* by slot */
    int32_t *filled;        /* by site: up to where in the hierarchy's order */
    archsim_hops hops;
    uint64_t random;
} archsim_slot_search;

/** The first three fields must be set. Free hops.items afterwards. False when memory runs out. */
bool archsim_slot_search_open(archsim_slot_search *search, archsim_arena *arena);

/** The sum of traffic times distance. */
double archsim_slot_search_cost(archsim_slot_search *search, const int32_t *slots);

/** Swap ranks to lower the cost, and then the traffic of the busiest nodes. */
void archsim_slot_search_refine(archsim_slot_search *search, int32_t *slots, bool anneals);

/**
 * Place the ranks one by one, each nearest to its placed partners, which lays a grid on a torus.
 * *found is false, and the slots are of no use, unless that costs less than `ceiling`.
 */
archsim_status archsim_slot_search_grow(archsim_slot_search *search, double ceiling, int32_t *slots,
                                        bool *found, archsim_error *err);

#endif
