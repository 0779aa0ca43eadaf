/* A mesh as an algorithm: its parameters, and the solver that runs on its parts. */
#ifndef ARCHSIM_MAPPING_MESH_MODEL_H
#define ARCHSIM_MAPPING_MESH_MODEL_H

#include "core/mapping/mesh/splits.h"
#include "core/source/mesh/solver.h"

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

/** Give an algorithm, whose source_data is a model, its parameters, operations and source. */
archsim_status archsim_mesh_declare(archsim_algorithm *algorithm, archsim_error *err);

extern const archsim_source_kind archsim_mesh_source;

/** Run a job by itself on the run's processes, at ARCHSIM_TOTALS. The caller owns *out. */
archsim_status archsim_mesh_solver_try(const archsim_run_context *run, archsim_mesh_job job,
                                       archsim_result **out);

#endif
