/* k-Wave's input files. No array in them is ever loaded. */
#ifndef ARCHSIM_KWAVE_H
#define ARCHSIM_KWAVE_H

#include <stdbool.h>
#include <stdint.h>

#include "archsim/simulate.h"

ARCHSIM_BEGIN_DECLS

enum {
    ARCHSIM_KWAVE_UNSTATED = -1
};

/** What the cost of a run depends on: the built-in solvers' parameters of these names. */
typedef struct {
    int64_t nx, ny, nz, nt;
    /* Outputs and logs leave some of these ARCHSIM_KWAVE_UNSTATED. */
    int64_t nonlinear, absorbing, heterogeneous, source_steps, sensor_points;
    double source_bytes; /* of the sources' signals and positions; 0 if not known */
    double memory_bytes; /* of one process that holds it all; only archsim_kwave_problem_of knows */
    int64_t axisymmetric, source_components;
    double input_bytes, output_bytes; /* of the arrays in its files; known as memory_bytes is */
} archsim_kwave_problem;

/** Whether the path leads to a regular file that starts as HDF5 files do. */
bool archsim_is_hdf5(const char *path);

/** Read an input file of version 1.0 to 1.2. */
archsim_status archsim_kwave_read_input(const char *path, archsim_kwave_problem *problem,
                                        archsim_error *err);

/**
 * Write an input file of version 1.2 that costs a solver what the problem does. It holds water and
 * an even pressure, and takes under 100 kB whatever its grid. It appears whole or not at all.
 */
archsim_status archsim_kwave_write_input(const archsim_kwave_problem *problem, const char *path,
                                         archsim_error *err);

/**
 * Load a built-in solver ("omp", "cuda", "mpi" or "multigpu", with or without "kwave-") whose
 * parameters default to those of an input file. archsim_algorithm_load does this with "mpi".
 */
archsim_status archsim_kwave_load(const char *path, const char *solver, archsim_algorithm **out,
                                  archsim_error *err);

/** "omp" for a run whose cores, 0 or more, are one process on one of the machine's nodes; else
 * "mpi". */
archsim_status archsim_kwave_solver_for(const archsim_machine *machine,
                                        const archsim_run_options *run, const char **solver,
                                        archsim_error *err);

/** The problem that a built-in solver's parameters describe, under the settings that name them. */
archsim_status archsim_kwave_problem_of(const archsim_algorithm *solver,
                                        const archsim_setting *settings, size_t setting_count,
                                        archsim_kwave_problem *problem, archsim_error *err);

ARCHSIM_END_DECLS

#endif
