/* A mesh as an algorithm: its parameters, and the solver that runs on its parts. */
#ifndef ARCHSIM_MAPPING_MESH_MODEL_H
#define ARCHSIM_MAPPING_MESH_MODEL_H

#include "archsim/mesh.h"
#include "core/engine/source.h"
#include "core/mapping/mesh/splits.h"
#include "core/partition/borders.h"

/** Its global slots, in the order of their declaration. */
enum {
    ARCHSIM_MESH_STEPS = ARCHSIM_GIVEN_GLOBALS,
    ARCHSIM_MESH_METHOD,
    ARCHSIM_MESH_CELL_FLOPS,
    ARCHSIM_MESH_CELL_TRAFFIC,
    ARCHSIM_MESH_HALO_SIZE,
    ARCHSIM_MESH_CELL_MEMORY,
    ARCHSIM_MESH_CELL_TIME,
    ARCHSIM_MESH_EFFICIENCY,
    ARCHSIM_MESH_MESSAGE_TIME,
    ARCHSIM_MESH_HALO_WORK,
    ARCHSIM_MESH_RESIDUAL
};

/** The choices of the parameter `method`, then one that it does not have. */
typedef enum {
    ARCHSIM_SPLIT_TUNED,
    ARCHSIM_SPLIT_LEVELS,
    ARCHSIM_SPLIT_METIS,
    ARCHSIM_SPLIT_BISECTION,
    ARCHSIM_SPLIT_SLABS,
    ARCHSIM_SPLIT_FILE,
    ARCHSIM_SPLIT_METHODS
} archsim_split_method;

/** An algorithm's source_data. It owns the arrays of its mesh, which borrows the graph's. */
typedef struct {
    archsim_mesh mesh;
    archsim_weighted_graph graph;
    int32_t *sizes; /* what a cell sends, in halo_size; NULL for 1 each */
    archsim_splits *splits;
} archsim_mesh_model;

/** Give an algorithm, whose source_data is a model, its parameters, operations and source. */
archsim_status archsim_mesh_declare(archsim_algorithm *algorithm, archsim_error *err);

extern const archsim_source_kind archsim_mesh_source;

/** What the solver is to do. */
typedef struct {
    const archsim_borders *borders; /* without `first`, nothing is exchanged or summed */
    int64_t steps;
    bool holds_data;
} archsim_mesh_job;

/* The hooks of a source that runs a job. The borders must last as long as the run. */
archsim_status archsim_mesh_solver_prepare(archsim_engine *engine, archsim_run_context *run,
                                           archsim_mesh_job job, void **state);
archsim_status archsim_mesh_solver_start(archsim_engine *engine, void *state);
void archsim_mesh_solver_describe(void *state, archsim_snapshot *snapshot);

/** The bytes that cross a border in one step. */
double archsim_halo_bytes(const archsim_run_context *run, const archsim_border *border);

/** Run a job by itself on the run's processes, at ARCHSIM_TOTALS. The caller owns *out. */
archsim_status archsim_mesh_solver_try(const archsim_run_context *run, archsim_mesh_job job,
                                       archsim_result **out);

#endif
