/* k-Wave's solvers and the facts of a problem, as tables. */
#ifndef ARCHSIM_ALGO_KWAVE_PROBLEM_H
#define ARCHSIM_ALGO_KWAVE_PROBLEM_H

#include "algo/kwave/report.h"
#include "core/base/fail.h"

typedef struct {
    const char *name;    /* of the built-in: "kwave-omp" */
    const char *mark;    /* in the name by which it signs its files: "-OMP" */
    const char *program; /* its executable */
} archsim_kwave_solver;

enum {
    ARCHSIM_KWAVE_OMP,
    ARCHSIM_KWAVE_CUDA,
    ARCHSIM_KWAVE_MPI,
    ARCHSIM_KWAVE_SOLVERS
};

extern const archsim_kwave_solver archsim_kwave_solvers[ARCHSIM_KWAVE_SOLVERS];

/** The solver whose built-in has that name, or NULL. */
const archsim_kwave_solver *archsim_kwave_solver_named(const char *name);

/** The same for a user's word, which may lack "kwave-". */
archsim_status archsim_kwave_solver_find(const char *word, const archsim_kwave_solver **out,
                                         archsim_error *err);

/** Fill in a run's solver and version from "kspaceFirstOrder-OMP v1.3"; false for other texts. */
bool archsim_kwave_read_signature(const char *text, archsim_kwave_run *run);

/** The whole numbers of a problem, in its order. */
enum {
    ARCHSIM_KWAVE_NX,
    ARCHSIM_KWAVE_NY,
    ARCHSIM_KWAVE_NZ,
    ARCHSIM_KWAVE_NT,
    ARCHSIM_KWAVE_NONLINEAR,
    ARCHSIM_KWAVE_ABSORBING,
    ARCHSIM_KWAVE_HETEROGENEOUS,
    ARCHSIM_KWAVE_SOURCE_STEPS,
    ARCHSIM_KWAVE_SENSOR_POINTS,
    ARCHSIM_KWAVE_AXISYMMETRIC,
    ARCHSIM_KWAVE_SOURCE_COMPONENTS,
    ARCHSIM_KWAVE_FACTS
};

/** A fact's parameter. */
const char *archsim_kwave_fact_name(int fact);

/** The fact that a parameter's name means, in any letter case, or -1. */
int archsim_kwave_fact_named(const char *name);

int64_t archsim_kwave_fact(const archsim_kwave_problem *problem, int fact);
void archsim_kwave_set_fact(archsim_kwave_problem *problem, int fact, int64_t value);

/** A problem of which nothing is stated. */
archsim_kwave_problem archsim_kwave_unstated(void);

/** The stated facts, as numbers. Returns their count. */
size_t archsim_kwave_settings(const archsim_kwave_problem *problem,
                              archsim_setting settings[ARCHSIM_KWAVE_FACTS]);

enum {
    ARCHSIM_KWAVE_DETAILS = 6,
    ARCHSIM_KWAVE_FLAGS = 18
};

/** What else an input file says of the memory that it needs, as the solvers' parameters. */
archsim_status archsim_kwave_read_details(const char *path,
                                          archsim_setting details[ARCHSIM_KWAVE_DETAILS],
                                          archsim_error *err);

/** The settings that a solver's output flags stand for. Other words are passed over. */
archsim_status archsim_kwave_read_flags(const archsim_algorithm *solver, const char *const *words,
                                        size_t word_count,
                                        archsim_setting settings[ARCHSIM_KWAVE_FLAGS],
                                        size_t *count, archsim_error *err);

#endif
