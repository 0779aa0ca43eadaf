/* A plan in the making: the solvers that were tried, and the options that they gave. */
#ifndef ARCHSIM_PLANNER_PLANNING_H
#define ARCHSIM_PLANNER_PLANNING_H

#include "algo/kwave/problem.h"
#include "plan/planner/solver.h"

typedef struct {
    const archsim_machine *machine;
    archsim_plan_options options;
    archsim_plan *plan;
    archsim_workspace *space;
    archsim_solver solvers[ARCHSIM_KWAVE_SOLVERS];
    size_t solver_count;
    bool of_several; /* the user named no solver */
    archsim_plan_option *shown;
    archsim_error *err;
} archsim_planning;

/** One node is the OpenMP solver's ground, unless stored runs speak for the MPI solver there. */
bool archsim_planning_outdoes(const archsim_planning *job, const archsim_solver *solver,
                              const archsim_plan_option *option);

/** List the options that can be booked. If there are any, choose one. */
archsim_status archsim_planning_choose(archsim_planning *job);

/** Note what the plan leaves out or rests on. */
void archsim_planning_note(const archsim_planning *job, archsim_solver *leader,
                           const archsim_case *chosen);

#endif
