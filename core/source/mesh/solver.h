/* The solver that runs on the parts of a mesh. */
#ifndef ARCHSIM_SOURCE_MESH_SOLVER_H
#define ARCHSIM_SOURCE_MESH_SOLVER_H

#include "archsim/mesh.h"
#include "core/engine/source.h"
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

/** An algorithm's source_data. It owns the arrays of its mesh, which borrows the graph's. */
typedef struct {
    archsim_mesh mesh;
    archsim_weighted_graph graph;
    int32_t *sizes; /* what a cell sends, in halo_size; NULL for 1 each */
    struct archsim_splits *splits;
} archsim_mesh_model;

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

#endif
