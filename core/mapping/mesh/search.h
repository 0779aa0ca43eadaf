/* The ways to split a mesh for one run, each tried out in the simulator. */
#ifndef ARCHSIM_MAPPING_MESH_SEARCH_H
#define ARCHSIM_MAPPING_MESH_SEARCH_H

#include "core/mapping/mesh/model.h"

enum {
    ARCHSIM_SPLIT_ATTEMPTS = 3 /* at a split by levels that beats plain METIS */
};

typedef struct {
    int32_t *parts; /* NULL until it is made */
    archsim_borders borders;
    archsim_result *step; /* NULL until it is tried, and if it does not fit */
    double step_s;        /* 0 until it is tried; infinite if it does not fit */
} archsim_split_candidate;

typedef struct {
    archsim_run_context *run;
    const archsim_mesh_model *model;
    int32_t count; /* of processes */
    int64_t weight;
    archsim_hierarchy hierarchy;
    archsim_quota *quotas;
    bool overflows; /* the memories cannot hold the mesh, and the quotas go by speed alone */
    archsim_split_method tuned_from;
    archsim_split_candidate candidates[ARCHSIM_SPLIT_METHODS];
} archsim_splitter;

/** Find the processes' hierarchy and quotas. Close the search even if this fails. */
archsim_status archsim_splitter_open(archsim_splitter *search, archsim_run_context *run);
void archsim_splitter_close(archsim_splitter *search);

/** Make a method's candidate and simulate a step of it, unless that is done. */
archsim_status archsim_splitter_try(archsim_splitter *search, archsim_split_method method);

/** Prepare the run's own run on a method's parts. */
archsim_status archsim_splitter_prepare(archsim_splitter *search, archsim_split_method method,
                                        archsim_engine *engine, void **state);

/* methods.c */

/** By any method but tuning or a file. Each attempt at `levels` has another seed. */
archsim_status archsim_split_cells(const archsim_splitter *search, archsim_split_method method,
                                   uint64_t attempt, int32_t *parts);

/** A hash of all that those parts depend on. */
uint64_t archsim_split_key(const archsim_splitter *search, archsim_split_method method,
                           uint64_t attempt);

/**
 * Where the parts have a cell or two, rounding may leave one none. It takes a spare one, unless its
 * quota is less. The quotas may be NULL.
 */
archsim_status archsim_fill_empty_parts(const archsim_splitter *search, const archsim_quota *quotas,
                                        int32_t *parts);

/* quotas.c */

/** Set the quotas in proportion to the processes' speeds, as far as their memories allow. */
archsim_status archsim_quotas_find(archsim_splitter *search);

typedef struct {
    bool within_nodes; /* each keeps its weight, so that no more edges cross the network */
    double of_tails;   /* how early a node's busiest senders are to finish; 1 is the estimate */
} archsim_relief;

/** Quotas that even out the work in a tried candidate, in the run's arena, or NULL. */
archsim_quota *archsim_quotas_relieve(const archsim_splitter *search,
                                      const archsim_split_candidate *from, archsim_relief relief);

/* trim.c */

/** Move cells within their nodes, so that narrow borders between nodes vanish. Unbalances. */
void archsim_trim_borders(const archsim_splitter *search, const archsim_borders *borders,
                          int32_t *parts);

/* geometry.c */

/** Equal parts, by recursive coordinate bisection or else in slabs. */
archsim_status archsim_split_by_position(const archsim_mesh_model *model, bool slabs,
                                         int32_t part_count, int32_t *parts, archsim_error *err);

#endif
