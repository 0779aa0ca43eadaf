/* The best grid with small prime factors that holds k-Wave's own. */
#include <string.h>

#include "plan/planner/solver.h"

/* Less than this is within the model's error. */
#define LEAST_SAVING 0.02

/* A longer axis gains less from its factors than it loses to its points. */
#define MOST_GROWTH 1.2

enum {
    MOST_LENGTHS = 6 /* tried on each axis */
};

static bool is_smooth(int64_t n, int64_t largest_factor)
{
    for (int64_t factor = 2; factor <= largest_factor; factor++) {
        while (n > 1 && n % factor == 0)
            n /= factor;
    }
    return n == 1;
}

int64_t archsim_fast_length(int64_t n)
{
    while (!is_smooth(n, 7))
        n++;
    return n;
}

/*
 * The axis's own length, and each longer one that has more twos than all shorter ones of its kind.
 * One kind has factors up to 7, and the other also 11 or 13, which only some libraries like.
 */
static size_t list_lengths(int64_t own, int64_t lengths[MOST_LENGTHS])
{
    int64_t twos[2] = {0, 1}; /* the most so far, as their product */
    size_t count = 0;
    for (int64_t n = own; count < MOST_LENGTHS && (double)n <= MOST_GROWTH * (double)own; n++) {
        int kind = !is_smooth(n, 7);
        bool is_better = is_smooth(n, 13) && (n & -n) > twos[kind] && (n & -n) > twos[0];
        if (is_better)
            twos[kind] = n & -n;
        if (is_better || n == own)
            lengths[count++] = n;
    }
    return count;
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
        int64_t lengths[MOST_LENGTHS];
        size_t listed = list_lengths(own[axis], lengths), count = 0;
        for (size_t i = 0; i < listed; i++) {
            if (lengths[i] != state->grid[axis])
                lengths[count++] = lengths[i];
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
