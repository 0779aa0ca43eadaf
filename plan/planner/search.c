/* Which core counts are worth simulating. */
#include <math.h>
#include <stdlib.h>

#include "plan/planner/solver.h"

/* The search goes on while a wave of larger counts still gains this share. */
#define WORTHWHILE 0.01

/* Of the node counts within this factor, the one that divides the slabs best is tried. */
#define SLAB_SPACING 1.3

enum {
    WAVE = 4, /* counts tried at once; fixed, so that --jobs changes nothing */
    MOST_COUNTS = 128,
    MOST_MEASURED_COUNTS = 8
};

typedef struct {
    int64_t cores[MOST_COUNTS];
    size_t count;
} count_list;

static void add_count(count_list *list, int64_t cores)
{
    if (list->count < MOST_COUNTS && (list->count == 0 || list->cores[list->count - 1] < cores))
        list->cores[list->count++] = cores;
}

static int64_t ceil_div(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

/* How k-Wave's MPI solver cuts real space, and the spectrum. */
typedef struct {
    int64_t planes, columns;
} slabs;

static slabs slabs_of(const int64_t grid[3])
{
    return grid[2] > 1 ? (slabs){grid[2], grid[1]} : (slabs){grid[1], grid[0] / 2 + 1};
}

/* The fewest ranks whose thickest slabs are as thin as those of `ranks`. */
static int64_t needed_ranks(slabs cut, int64_t ranks)
{
    int64_t for_planes = ceil_div(cut.planes, ceil_div(cut.planes, ranks));
    int64_t for_columns = ceil_div(cut.columns, ceil_div(cut.columns, ranks));
    return for_planes > for_columns ? for_planes : for_columns;
}

int64_t archsim_needed_ranks(const int64_t grid[3], int64_t ranks)
{
    return needed_ranks(slabs_of(grid), ranks);
}

/* What the thickest slabs leave unused of `ranks`, from 1 for nothing upward. */
static double waste(slabs cut, int64_t ranks)
{
    return (double)ranks *
           ((double)ceil_div(cut.planes, ranks) / (double)cut.planes +
            (double)ceil_div(cut.columns, ranks) / (double)cut.columns) /
           2;
}

static void list_slab_counts(const archsim_solver *solver, int64_t node_ranks, int64_t threads,
                             count_list *list)
{
    const archsim_kwave_problem *problem = &solver->problem;
    slabs cut = slabs_of((const int64_t[]){problem->nx, problem->ny, problem->nz});
    int64_t most = ceil_div(needed_ranks(cut, solver->site.most_nodes * node_ranks), node_ranks);
    for (int64_t first = 1, end; first <= most; first = end) {
        end = (int64_t)ceil((double)first * SLAB_SPACING);
        int64_t best = first;
        for (int64_t nodes = first; nodes < end && nodes <= most; nodes++) {
            if (waste(cut, nodes * node_ranks) < waste(cut, best * node_ranks))
                best = nodes;
        }
        add_count(list, needed_ranks(cut, best * node_ranks) * threads);
    }
    add_count(list, needed_ranks(cut, most * node_ranks) * threads);
}

/* Less than a node only pays where nodes are shared. */
static void list_plain_counts(const archsim_solver *solver, int64_t node_cores, int64_t threads,
                              int64_t most_nodes, count_list *list)
{
    bool shared = false;
    for (size_t i = 0; i < solver->site.queue_count; i++)
        shared |= !solver->site.queues[i].whole_nodes;
    for (int64_t cores = threads; shared && cores < node_cores; cores *= 2)
        add_count(list, cores);
    /* 1, 2, 3, 4, 6, 8, 12... */
    for (int64_t nodes = 1; nodes < most_nodes; nodes *= 2) {
        add_count(list, nodes * node_cores);
        if (nodes > 1 && nodes / 2 * 3 < most_nodes)
            add_count(list, nodes / 2 * 3 * node_cores);
    }
    add_count(list, most_nodes * node_cores);
}

static count_list list_counts(const archsim_solver *solver, int64_t per_node)
{
    const archsim_run_options *run = &solver->options->run;
    const archsim_plan_site *site = &solver->site;
    int64_t threads = run->threads ? run->threads : 1, node_ranks = site->node_slots / threads;
    node_ranks = per_node && per_node < node_ranks ? per_node : node_ranks;
    count_list list = {0};
    if (run->cores || archsim_solver_is_fixed(solver) || node_ranks == 0)
        add_count(&list, run->cores);
    else if (solver->study.algorithm->all_threads)
        list_plain_counts(solver, site->node_slots, 1, 1, &list);
    else if (solver->is_kwave)
        list_slab_counts(solver, node_ranks, threads, &list);
    else
        list_plain_counts(solver, node_ranks * threads, threads, site->most_nodes, &list);
    return list;
}

static double shortest_time(const archsim_solver *solver)
{
    double shortest_s = INFINITY;
    for (size_t i = 0; i < solver->found.count; i++)
        shortest_s = fmin(shortest_s, solver->found.items[i].time.seconds);
    return shortest_s;
}

static archsim_status climb(archsim_solver *solver, int64_t per_node, archsim_error *err)
{
    count_list list = list_counts(solver, per_node);
    for (size_t next = 0; next < list.count;) {
        archsim_trial trials[WAVE];
        size_t count = 0;
        while (count < WAVE && next < list.count)
            trials[count++] = archsim_solver_trial(solver, list.cores[next++], per_node);
        double before_s = shortest_time(solver);
        ARCHSIM_TRY(archsim_solver_try(solver, trials, count, err));
        if (solver->found.count > 0 && (!archsim_solver_is_measured(solver) ||
                                        shortest_time(solver) > (1 - WORTHWHILE) * before_s))
            break;
    }
    return ARCHSIM_OK;
}

static bool has_cores(const archsim_solver *solver, int64_t cores)
{
    for (size_t i = 0; i < solver->found.count; i++) {
        if (solver->found.items[i].request.cores == cores)
            return true;
    }
    return false;
}

/* A count on which this very problem has run is the best known of all. */
static archsim_status try_measured(archsim_solver *solver, archsim_error *err)
{
    const archsim_history *history = &solver->history;
    const archsim_run_options *run = &solver->options->run;
    if (run->cores || run->threads || run->per_node || archsim_solver_is_fixed(solver))
        return ARCHSIM_OK;
    for (size_t i = 0, tried = 0; i < history->neighbour_count && tried < MOST_MEASURED_COUNTS;
         i++) {
        const archsim_experience *group = history->neighbours[i];
        if (group->distance > 0 || has_cores(solver, group->first->cores))
            continue;
        archsim_trial trial =
            archsim_solver_trial(solver, group->first->cores, group->first->per_node);
        trial.run.threads = group->first->threads;
        ARCHSIM_TRY(archsim_solver_try(solver, &trial, 1, err));
        tried++;
    }
    return ARCHSIM_OK;
}

static int by_cores(const void *left, const void *right)
{
    const archsim_plan_option *a = left, *b = right;
    return (a->request.cores > b->request.cores) - (a->request.cores < b->request.cores);
}

/* Only k-Wave is known to write checkpoints, so another algorithm is chained as a last resort. */
static void drop_chains(archsim_solver *solver)
{
    size_t kept = 0;
    for (size_t i = 0; i < solver->found.count; i++) {
        if (solver->found.items[i].jobs == 1)
            solver->found.items[kept++] = solver->found.items[i];
    }
    solver->found.count = kept ? kept : solver->found.count;
}

archsim_status archsim_solver_search(archsim_solver *solver, archsim_error *err)
{
    int64_t per_node = solver->options->run.per_node;
    ARCHSIM_TRY(climb(solver, per_node, err));
    /* Half-empty nodes give each process more memory. If none fit, the first reason is the best. */
    const char *problem = solver->problem_text;
    bool may_spread = !per_node && !solver->study.algorithm->all_threads &&
                      solver->study.algorithm->kind == ARCHSIM_PROGRAM;
    for (per_node = solver->site.node_slots / 2;
         may_spread && per_node > 0 && solver->found.count == 0; per_node /= 2)
        ARCHSIM_TRY(climb(solver, per_node, err));
    solver->problem_text = problem;
    ARCHSIM_TRY(try_measured(solver, err));
    if (solver->found.count == 0)
        return ARCHSIM_OK;
    if (!solver->is_kwave)
        drop_chains(solver);
    qsort(solver->found.items, solver->found.count, sizeof *solver->found.items, by_cores);
    return ARCHSIM_OK;
}
