/* The best grid with small prime factors that holds k-Wave's own. */
#include <string.h>

#include "plan/planner/solver.h"

/* Less than this is within the model's error. */
#define LEAST_SAVING 0.02

/* A longer axis gains less from its factors than it loses to its points. */
#define MOST_GROWTH 1.2

enum {
    MOST_LENGTHS = 4 /* tried on each axis */
};

int64_t archsim_fast_length(int64_t n)
{
    static const int64_t primes[] = {2, 3, 5, 7};
    for (;; n++) {
        int64_t rest = n;
        for (size_t i = 0; i < ARCHSIM_COUNT(primes); i++) {
            while (rest > 1 && rest % primes[i] == 0)
                rest /= primes[i];
        }
        if (rest == 1)
            return n;
    }
}

typedef struct {
    archsim_solver *solver;
    const archsim_plan_request *request;
    int64_t grid[3]; /* the best so far, */
    double model_s;  /* and its simulated time; 0 while none fits */
} search;

/* More planes may want more ranks, and the job pays for the spare cores of its nodes anyway. */
static int64_t cores_for(const search *state, const int64_t grid[3])
{
    const archsim_plan_request *request = state->request;
    if (state->solver->options->run.cores || !request->whole_nodes || request->processes == 1)
        return request->cores;
    int64_t ranks = request->per_node ? request->per_node : request->node_cores / request->threads;
    return archsim_needed_ranks(grid, request->nodes * ranks) * request->threads;
}

/* Try lengths on one axis of the best grid. */
static archsim_status try_lengths(search *state, int axis, const int64_t *lengths, size_t count,
                                  archsim_error *err)
{
    archsim_trial trials[MOST_LENGTHS] = {0};
    archsim_outcome outcomes[MOST_LENGTHS];
    int64_t grid[3];
    memcpy(grid, state->grid, sizeof grid);
    for (size_t i = 0; i < count; i++) {
        grid[axis] = lengths[i];
        trials[i] =
            archsim_solver_trial(state->solver, cores_for(state, grid), state->request->per_node);
        archsim_solver_regrid(state->solver, &trials[i], grid, 0);
    }
    ARCHSIM_TRY(
        archsim_study_run(&state->solver->study, "padding", trials, count, 1, outcomes, err));
    for (size_t i = 0; i < count; i++) {
        double model_s = outcomes[i].makespan_s;
        if (model_s > 0 && (state->model_s == 0 || model_s < state->model_s)) {
            state->model_s = model_s;
            state->grid[axis] = lengths[i];
        }
    }
    return ARCHSIM_OK;
}

/* From the least fast grid, one axis at a time. An axis may also be best left as it is. */
static archsim_status descend(search *state, const int64_t own[3], archsim_error *err)
{
    for (int axis = 0; axis < 3; axis++)
        state->grid[axis] = archsim_fast_length(own[axis]);
    int64_t least = state->grid[0];
    ARCHSIM_TRY(try_lengths(state, 0, &least, 1, err));
    for (int axis = 0; axis < 3; axis++) {
        int64_t lengths[MOST_LENGTHS] = {own[axis]}, length = archsim_fast_length(own[axis]);
        size_t count = length != own[axis];
        while (count > 0 && count < MOST_LENGTHS) {
            length = archsim_fast_length(length + 1);
            if ((double)length > MOST_GROWTH * (double)own[axis])
                break;
            lengths[count++] = length;
        }
        ARCHSIM_TRY(try_lengths(state, axis, lengths, count, err));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_solver_pad(archsim_solver *solver, const archsim_plan_option *choice,
                                  const archsim_padding **out, archsim_error *err)
{
    *out = NULL;
    const int64_t own[] = {solver->problem.nx, solver->problem.ny, solver->problem.nz};
    bool is_fast = true;
    for (int axis = 0; axis < 3; axis++)
        is_fast &= archsim_fast_length(own[axis]) == own[axis];
    if (is_fast)
        return ARCHSIM_OK;
    search unpadded = {solver, &choice->request, {own[0], own[1], own[2]}, 0}, padded = unpadded;
    ARCHSIM_TRY(try_lengths(&unpadded, 0, own, 1, err));
    ARCHSIM_TRY(descend(&padded, own, err));
    if (padded.model_s == 0 || padded.model_s > (1 - LEAST_SAVING) * unpadded.model_s)
        return ARCHSIM_OK;
    archsim_padding *padding = archsim_workspace_alloc(solver->study.space, 1, sizeof *padding);
    if (!padding)
        return archsim_no_memory(err);
    memcpy(padding->grid, padded.grid, sizeof padding->grid);
    padding->seconds = choice->time.seconds * padded.model_s / unpadded.model_s;
    padding->saved_s = choice->time.seconds - padding->seconds;
    *out = padding;
    return ARCHSIM_OK;
}
