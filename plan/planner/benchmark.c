/* Short runs on either side of the intended job. */
#include <math.h>

#include "plan/planner/solver.h"

/* Half and twice the points of a 3-D grid. */
#define SIDE_FACTOR 1.25

/* The model is what is being tested, so its times get a wide margin. */
#define DATASHEET_MARGIN 10.0
#define MEASURED_MARGIN 4.0
#define LEAST_BOUND_S 300.0

#define LONG_RUN_S 3600.0

enum {
    GRIDS = 3,
    COUNTS = 3,
    LONGEST_SIDE = 1000000
};

typedef struct {
    archsim_plan_benchmark_run runs[GRIDS * COUNTS];
    archsim_trial trials[GRIDS * COUNTS];
    archsim_outcome outcomes[GRIDS * COUNTS];
    size_t count;
} design;

/* The intended count lies in the middle, unless it is fixed. A guess starts at the least. */
static int64_t most_cores(const archsim_solver *solver, const archsim_plan_option *intended,
                          int64_t node_cores)
{
    const archsim_plan_request *request = &intended->request;
    if (solver->options->run.cores || archsim_solver_is_fixed(solver))
        return request->cores;
    if (solver->study.algorithm->all_threads)
        return solver->site.node_slots;
    int64_t nodes = request->nodes * (intended->time.basis == ARCHSIM_DATASHEET ? 4 : 2);
    return node_cores * (nodes < solver->site.most_nodes ? nodes : solver->site.most_nodes);
}

static size_t list_counts(const archsim_solver *solver, const archsim_plan_option *intended,
                          int64_t counts[COUNTS])
{
    const archsim_plan_request *request = &intended->request;
    int64_t threads = solver->study.algorithm->all_threads ? 1 : request->threads;
    int64_t node_cores =
        threads * (request->per_node ? request->per_node : solver->site.node_slots / threads);
    counts[0] = most_cores(solver, intended, node_cores);
    size_t count = 1;
    while (count < COUNTS && !archsim_solver_is_fixed(solver)) {
        int64_t half = counts[count - 1] / 2;
        half -= half % (node_cores > 0 && half >= node_cores ? node_cores : threads);
        if (half == 0)
            break;
        counts[count++] = half;
    }
    return count;
}

static int64_t scaled_side(int64_t side, double factor)
{
    if (side == 1 || factor == 1)
        return side;
    return archsim_fast_length((int64_t)fmin(fmax(round((double)side * factor), 2), LONGEST_SIDE));
}

static void lay_out(archsim_solver *solver, const archsim_plan_option *intended, design *all)
{
    const double factors[GRIDS] = {1, 1 / SIDE_FACTOR, SIDE_FACTOR};
    const archsim_kwave_problem *problem = &solver->problem;
    int64_t counts[COUNTS];
    size_t count = list_counts(solver, intended, counts);
    for (size_t grid = 0; grid < (solver->is_kwave ? GRIDS : 1); grid++) {
        for (size_t i = count; i-- > 0; all->count++) {
            archsim_plan_benchmark_run *run = &all->runs[all->count];
            archsim_trial *trial = &all->trials[all->count];
            *trial = archsim_solver_trial(solver, counts[i], intended->request.per_node);
            run->own_grid = grid == 0;
            if (!solver->is_kwave)
                continue;
            run->grid[0] = scaled_side(problem->nx, factors[grid]);
            run->grid[1] = scaled_side(problem->ny, factors[grid]);
            run->grid[2] = scaled_side(problem->nz, factors[grid]);
            archsim_solver_regrid(solver, trial, run->grid, ARCHSIM_BENCHMARK_STEPS);
        }
    }
}

/* Keep the runs that fit. The job's request is that of the widest, for as long as the longest. */
static void keep_fitting(const archsim_solver *solver, int64_t per_node, design *all,
                         archsim_plan_option *job)
{
    size_t kept = 0;
    double most_bytes = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (*all->outcomes[i].problem)
            continue;
        archsim_plan_request request =
            archsim_plan_site_request(&solver->site, &all->outcomes[i], per_node);
        archsim_plan_benchmark_run *run = &all->runs[kept++];
        *run = all->runs[i];
        run->nodes = request.nodes;
        run->cores = request.cores;
        run->processes = request.processes;
        run->threads = request.threads;
        job->request = request.cores > job->request.cores ? request : job->request;
        job->time.seconds = fmax(job->time.seconds, all->outcomes[i].makespan_s);
        most_bytes = fmax(most_bytes, request.memory_bytes / (double)request.nodes);
    }
    job->request.memory_bytes = most_bytes * (double)job->request.nodes;
    all->count = kept;
    /* PBS has no array of one job, and a repeat shows the noise. */
    for (; kept == 1 && all->count < COUNTS; all->count++)
        all->runs[all->count] = all->runs[0];
}

/* A benchmark is never chained: where its margin does not fit a queue, it takes what there is. */
static bool book(const archsim_solver *solver, double state_bytes, archsim_plan_option *job)
{
    double margin = solver->evidence ? MEASURED_MARGIN : DATASHEET_MARGIN, longest_s = 0;
    for (size_t i = 0; i < solver->site.queue_count; i++) {
        if ((double)job->request.nodes <= solver->site.queues[i].most_nodes)
            longest_s = fmax(longest_s, solver->site.queues[i].most_time_s);
    }
    archsim_solver_overheads(solver, ARCHSIM_BENCHMARK_STEPS, state_bytes, job);
    double wanted_s = fmax(margin * (job->time.seconds + job->io_s), LEAST_BOUND_S);
    job->bound_s = fmin(wanted_s + margin * job->startup_s / 2, floor(longest_s));
    job->startup_s = job->io_s = 0;
    return job->time.seconds <= job->bound_s && archsim_plan_site_book(&solver->site, 0, job);
}

archsim_status archsim_solver_benchmark(archsim_solver *solver, const archsim_plan_option *intended,
                                        const archsim_plan_benchmark **out, archsim_error *err)
{
    archsim_workspace *space = solver->study.space;
    design *all = archsim_workspace_alloc(space, 1, sizeof *all);
    archsim_plan_benchmark *benchmark = archsim_workspace_alloc(space, 1, sizeof *benchmark);
    if (!all || !benchmark)
        return archsim_no_memory(err);
    lay_out(solver, intended, all);
    for (size_t i = 0; i < all->count; i++) {
        archsim_case one = {.trial = all->trials[i]};
        ARCHSIM_TRY(archsim_solver_pick(solver, &one, 1, err));
        all->trials[i] = one.trial;
    }
    ARCHSIM_TRY(archsim_study_run(&solver->study, "benchmark", all->trials, all->count, 1,
                                  all->outcomes, err));
    archsim_plan_option job = {0};
    keep_fitting(solver, intended->request.per_node, all, &job);
    double state_bytes;
    ARCHSIM_TRY(archsim_solver_state(solver, solver->cases.items[0], &state_bytes, err));
    if (all->count == 0 || !book(solver, state_bytes, &job))
        return archsim_fail(err, ARCHSIM_ERR_CAPACITY,
                            "no benchmark of %s fits in one job on %s; shorten it with -D",
                            solver->name, archsim_machine_name(solver->study.machine));
    if (job.time.seconds > LONG_RUN_S)
        archsim_workspace_note(space, "A run of this benchmark may take %s; shorten it with -D.",
                               archsim_duration_text(job.time.seconds).text);
    *benchmark = (archsim_plan_benchmark){solver->name, job.request, all->runs, all->count};
    *out = benchmark;
    return ARCHSIM_OK;
}
