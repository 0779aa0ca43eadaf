/* Planning for one algorithm: what the search, the padding and the benchmark share. */
#ifndef ARCHSIM_PLANNER_SOLVER_H
#define ARCHSIM_PLANNER_SOLVER_H

#include "plan/planner/history.h"

/** Empty when zeroed. */
typedef struct {
    const archsim_plan_options *options; /* with their defaults filled in */
    archsim_algorithm *own_algorithm;    /* NULL if the caller gave it */
    archsim_calibration *own_calibration;
    archsim_study_context study; /* whose workspace is the plan's */
    const char *name;
    bool is_kwave;
    archsim_kwave_problem problem;
    archsim_plan_site site;
    size_t stored_run_count;
    archsim_history history;
    const archsim_evidence *evidence; /* NULL without a calibration or stored runs */

    ARCHSIM_ARRAY(archsim_plan_option) found; /* by cores; a datasheet's too, which are not shown */
    ARCHSIM_ARRAY(const archsim_case *) cases; /* that were simulated for them, in no order */
    const char *problem_text;                  /* why the last layout that did not fit did not */
    archsim_forecast too_wide; /* of the first layout whose interval is too wide to plan by */
} archsim_solver;

/** Whether enough was measured to book a walltime. Other options only size a benchmark. */
static inline bool archsim_option_is_measured(const archsim_plan_option *option)
{
    return option->time.basis != ARCHSIM_DATASHEET;
}

bool archsim_solver_is_measured(const archsim_solver *solver);

/** Whether -n has no say in the algorithm's processes. */
static inline bool archsim_solver_is_fixed(const archsim_solver *solver)
{
    return solver->study.algorithm->procs || solver->study.algorithm->kind != ARCHSIM_PROGRAM;
}

/** The job's trial on so many cores, which may not fit. */
archsim_trial archsim_solver_trial(archsim_solver *solver, int64_t cores, int64_t per_node);

/** Give a k-Wave trial another grid, and unless they are 0 other steps. */
void archsim_solver_regrid(archsim_solver *solver, archsim_trial *trial, const int64_t grid[3],
                           int64_t steps);

/** The bytes that the job loads and saves; NaN unless the algorithm states them. */
archsim_status archsim_solver_state(const archsim_solver *solver, const archsim_case *simulated,
                                    double *bytes, archsim_error *err);

/** Set an option's start-up and io_s from its request and time. Returns a checkpoint's time. */
double archsim_solver_overheads(const archsim_solver *solver, int64_t steps, double state_bytes,
                                archsim_plan_option *option);

/** Give cases the fastest layout, where the algorithm has a search for one. */
archsim_status archsim_solver_pick(archsim_solver *solver, archsim_case *cases, size_t count,
                                   archsim_error *err);

/** Simulate layouts, and add those that fit to `found`. */
archsim_status archsim_solver_try(archsim_solver *solver, const archsim_trial *trials, size_t count,
                                  archsim_error *err);

/** Try the layouts that are worth it. */
archsim_status archsim_solver_search(archsim_solver *solver, archsim_error *err);

/** The fewest MPI ranks that cut k-Wave's grid into slabs as thin as so many do. */
int64_t archsim_needed_ranks(const int64_t grid[3], int64_t ranks);

/** The least length from n up whose prime factors are at most 7. */
int64_t archsim_fast_length(int64_t n);

/* These leave their results in the plan's workspace. */

/** *out is NULL if no padded grid is faster. */
archsim_status archsim_solver_pad(archsim_solver *solver, const archsim_plan_option *choice,
                                  const archsim_padding **out, archsim_error *err);

/** Short runs around the intended option. */
archsim_status archsim_solver_benchmark(archsim_solver *solver, const archsim_plan_option *intended,
                                        const archsim_plan_benchmark **out, archsim_error *err);

#endif
