/* Each step of the solver updates a part's cells, exchanges its halos and sums a residual. */
#include "core/source/mesh/solver.h"
#include "core/engine/fold.h"

/* Also the algorithm's operations. */
typedef enum {
    UPDATE,
    POSTING,
    HALO,
    RESIDUAL
} phase;

typedef struct {
    archsim_waiter waiter;
    struct solver *solver;
    archsim_loop loop;
    int32_t rank;
    phase phase;
    int64_t open; /* operations that have not ended */
} process;

typedef struct solver {
    const archsim_run_context *run;
    archsim_mesh_job job;
    archsim_comm *comm; /* NULL if nothing is summed */
    archsim_watch *watch;
    process *processes;
} solver;

static double value_of(const archsim_run_context *run, int slot)
{
    return archsim_value_real(run->globals[slot]);
}

double archsim_halo_bytes(const archsim_run_context *run, const archsim_border *border)
{
    const archsim_mesh_model *model = run->algorithm->source_data;
    bool by_edges = model->graph.edge_weights && !model->sizes;
    return value_of(run, ARCHSIM_MESH_HALO_SIZE) *
           (double)(by_edges ? border->cut : border->volume);
}

/* A part's own, and what its halos add. */
static double cells_to_update(const archsim_run_context *run, const archsim_borders *borders,
                              int32_t part)
{
    double halo = 0;
    if (borders->first) {
        for (size_t i = borders->first[part]; i < borders->first[part + 1]; i++)
            halo += (double)borders->list.items[i].volume;
    }
    return (double)borders->weights[part] + value_of(run, ARCHSIM_MESH_HALO_WORK) * halo;
}

static archsim_request begin_phase(process *p, phase next, int64_t operations)
{
    p->phase = next;
    p->open = operations;
    return (archsim_request){.waiter = &p->waiter, .lane = p->rank, .operation = (int32_t)next};
}

static archsim_status begin_step(archsim_engine *engine, process *p)
{
    const archsim_run_context *run = p->solver->run;
    double cells = cells_to_update(run, p->solver->job.borders, p->rank);
    archsim_work work = {.time_s = cells * value_of(run, ARCHSIM_MESH_CELL_TIME),
                         .working_set = cells * value_of(run, ARCHSIM_MESH_CELL_MEMORY),
                         .alone = true};
    if (work.time_s == 0) {
        work.count =
            cells * value_of(run, ARCHSIM_MESH_CELL_FLOPS) / value_of(run, ARCHSIM_MESH_EFFICIENCY);
        work.op = work.count > 0 ? "flop" : NULL;
        work.type = ARCHSIM_DOUBLE;
        work.bytes = cells * value_of(run, ARCHSIM_MESH_CELL_TRAFFIC);
    }
    archsim_request request = begin_phase(p, UPDATE, 1);
    return archsim_issue_compute(engine, &request, &work);
}

static archsim_status go_on(archsim_engine *engine, process *p)
{
    if (p->loop.left == 0) {
        archsim_loop_leave(engine, &p->loop);
        return ARCHSIM_OK;
    }
    ARCHSIM_TRY(archsim_loop_turn(engine, &p->loop));
    return begin_step(engine, p);
}

static archsim_status sum_residual(archsim_engine *engine, process *p)
{
    if (!p->solver->comm)
        return go_on(engine, p);
    archsim_request request = begin_phase(p, RESIDUAL, 1);
    return archsim_issue_collective(engine, &request,
                                    &(archsim_collective){.comm = p->solver->comm,
                                                          .member = p->rank,
                                                          .kind = ARCHSIM_ALLREDUCE,
                                                          .type = ARCHSIM_DOUBLE,
                                                          .bytes = sizeof(double)});
}

static archsim_status exchange(archsim_engine *engine, process *p)
{
    const archsim_borders *borders = p->solver->job.borders;
    size_t first = borders->first[p->rank], end = borders->first[p->rank + 1];
    archsim_request request = begin_phase(p, HALO, 2 * (int64_t)(end - first));
    for (size_t i = first; i < end; i++) {
        const archsim_border *border = &borders->list.items[i];
        archsim_envelope envelope = {.peer = border->peer};
        ARCHSIM_TRY(archsim_issue_receive(engine, &request, envelope));
        ARCHSIM_TRY(archsim_issue_send(engine, &request, envelope, ARCHSIM_UNTYPED,
                                       archsim_halo_bytes(p->solver->run, border)));
    }
    return ARCHSIM_OK;
}

static archsim_status post(archsim_engine *engine, process *p)
{
    const size_t *first = p->solver->job.borders->first;
    double messages = first ? (double)(first[p->rank + 1] - first[p->rank]) : 0;
    if (messages == 0)
        return sum_residual(engine, p);
    archsim_work work = {.time_s = messages * value_of(p->solver->run, ARCHSIM_MESH_MESSAGE_TIME),
                         .serial = true,
                         .alone = true};
    archsim_request request = begin_phase(p, POSTING, 1);
    return archsim_issue_compute(engine, &request, &work);
}

static archsim_status operation_done(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)token;
    process *p = ARCHSIM_HOLDER(waiter, process, waiter);
    if (--p->open > 0)
        return ARCHSIM_OK;
    static archsim_status (*const after[])(archsim_engine *, process *) = {
        [UPDATE] = post, [POSTING] = exchange, [HALO] = sum_residual, [RESIDUAL] = go_on};
    return after[p->phase](engine, p);
}

archsim_status archsim_mesh_solver_prepare(archsim_engine *engine, archsim_run_context *run,
                                           archsim_mesh_job job, void **state)
{
    int32_t count = job.borders->part_count;
    bool sums = count > 1 && job.borders->first && value_of(run, ARCHSIM_MESH_RESIDUAL) != 0;
    solver made = {run, job, sums ? archsim_comm_create(engine, NULL, count) : NULL,
                   archsim_watch_create(engine, run->algorithm->location, (archsim_loop_traits){0}),
                   archsim_arena_alloc(&run->arena, (size_t)count, sizeof(process))};
    *state = archsim_arena_copy(&run->arena, &made, 1, sizeof made);
    if (!*state || !made.watch || !made.processes || (sums && !made.comm))
        return archsim_no_memory(run->err);
    for (int32_t i = 0; i < count; i++) {
        made.processes[i] = (process){.waiter.done = operation_done, .solver = *state, .rank = i};
        double bytes = (double)job.borders->weights[i] * value_of(run, ARCHSIM_MESH_CELL_MEMORY);
        if (job.holds_data && bytes > 0)
            ARCHSIM_TRY(
                archsim_lane_hold(engine, i, ARCHSIM_UNTYPED, bytes, run->algorithm->location));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_mesh_solver_start(archsim_engine *engine, void *state)
{
    solver *s = state;
    for (int32_t i = 0; i < s->job.borders->part_count; i++) {
        process *p = &s->processes[i];
        archsim_loop_enter(engine, s->watch, s->job.steps, &p->loop);
        ARCHSIM_TRY(go_on(engine, p));
    }
    return ARCHSIM_OK;
}

void archsim_mesh_solver_describe(void *state, archsim_snapshot *snapshot)
{
    solver *s = state;
    for (int32_t i = 0; i < s->job.borders->part_count; i++) {
        process *p = &s->processes[i];
        p->waiter.mark = archsim_snapshot_word(snapshot, i, (uint64_t)p->open << 2 | p->phase);
        if (p->open > 0 || p->loop.left > 0)
            archsim_snapshot_loop(snapshot, i, &p->loop);
    }
}
