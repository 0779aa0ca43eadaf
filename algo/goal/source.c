/* The source that runs a GOAL schedule: a step is issued when all that it requires is met. */
#include "algo/goal/goal.h"

enum {
    STEPS_AHEAD = 8,
    LONGEST_STABLE_SORT = 16
};

typedef struct {
    archsim_waiter waiter;
    const archsim_algorithm *algorithm;
    const archsim_goal_step *steps;
    const uint32_t *successors;
    uint32_t *met;      /* requirements, for each step */
    uint32_t *released; /* room for all its steps, which the processes share */
    int32_t number;
    uint32_t issued;
} process;

static archsim_status issue(archsim_engine *engine, process *p, uint32_t number)
{
    const archsim_goal_step *step = &p->steps[number];
    const archsim_goal_schedule *goal = p->algorithm->source_data;
    /* The processor cannot follow hundreds of ranks, each going through its own arrays. */
    __builtin_prefetch(step + STEPS_AHEAD);
    p->issued++;
    archsim_request request = {.waiter = &p->waiter,
                               .token = number,
                               .lane = p->number,
                               .operation = goal->operations[step->kind],
                               .file = p->algorithm->location.file,
                               .line = step->line,
                               .cpu = step->cpu,
                               .nic = step->nic,
                               .tells_start = step->has_start_successor,
                               .ends_exactly = step->has_successor_elsewhere};
    if (step->kind == ARCHSIM_GOAL_CALC) {
        archsim_work work = {.time_s = (double)step->amount / 1e9, .working_set = -1};
        return archsim_issue_compute(engine, &request, &work);
    }
    archsim_envelope envelope = {step->peer, 0, step->tag};
    if (step->tag >= ARCHSIM_GOAL_LONG_TAG)
        envelope.tag = step->tag == ARCHSIM_GOAL_ANY_TAG
                           ? ARCHSIM_ANY
                           : goal->long_tags[step->tag - ARCHSIM_GOAL_LONG_TAG];
    if (step->kind == ARCHSIM_GOAL_RECV)
        return archsim_issue_receive(engine, &request, envelope);
    return archsim_issue_send(engine, &request, envelope, ARCHSIM_UNTYPED, (double)step->amount);
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

static uint32_t *median(const archsim_goal_step *steps, uint32_t *a, uint32_t *b, uint32_t *c)
{
    int x = steps[*a].kind, y = steps[*b].kind, z = steps[*c].kind;
    if (x < y)
        return y < z ? b : x < z ? c : a;
    return x < z ? a : y < z ? c : b;
}

/* LogGOPSim sorts what it releases by kind, with a quicksort that leaves short parts alone. Which
 * send then goes first moves a makespan by some per cent, so the same parting is done here. */
static void part_as_loggopsim(const archsim_goal_step *steps, uint32_t *first, uint32_t *end)
{
    while (end - first > LONGEST_STABLE_SORT) {
        swap(first, median(steps, first + 1, first + (end - first) / 2, end - 1));
        int pivot = steps[*first].kind;
        uint32_t *low = first, *high = end;
        for (;; swap(low, high)) {
            do
                low++;
            while (steps[*low].kind < pivot);
            do
                high--;
            while (pivot < steps[*high].kind);
            if (low >= high)
                break;
        }
        part_as_loggopsim(steps, low, end);
        end = low;
    }
}

static inline archsim_status issue_released(archsim_engine *engine, process *p, uint32_t *end)
{
    if (end - p->released > LONGEST_STABLE_SORT && archsim_operations_queue(engine))
        part_as_loggopsim(p->steps, p->released, end);
    for (const uint32_t *number = p->released; number < end; number++)
        ARCHSIM_TRY(issue(engine, p, *number));
    return ARCHSIM_OK;
}

/* Meet one of a step's requirements, and add it at `end` if that was the last. */
static inline uint32_t *meet_one(process *p, uint32_t number, uint32_t *end)
{
    uint32_t requirements = p->steps[number].requirements;
    *end = number;
    return end + (requirements == 1 || ++p->met[number] == requirements);
}

static archsim_status step_done(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    process *p = ARCHSIM_HOLDER(waiter, process, waiter);
    uint32_t only_started = token < 0, number = (uint32_t)(only_started ? ~token : token);
    const archsim_goal_step *step = &p->steps[number];
    uint32_t *end = p->released;
    for (uint32_t i = 0; i < step->row_length; i++)
        end = meet_one(p, number + step->row_start + i, end);
    for (uint32_t i = step->first_successor; !step->row_length && i < step[1].first_successor;
         i++) {
        if (p->successors[i] % 2 == only_started)
            end = meet_one(p, p->successors[i] / 2, end);
    }
    return issue_released(engine, p, end);
}

static archsim_status prepare(archsim_engine *engine, archsim_run_context *run, void **state)
{
    (void)engine;
    const archsim_goal_schedule *goal = run->algorithm->source_data;
    process *processes =
        archsim_arena_alloc(&run->arena, (size_t)goal->rank_count, sizeof *processes);
    uint32_t *released = archsim_arena_alloc(&run->arena, goal->most_steps, sizeof *released);
    if (!processes || !released)
        return archsim_no_memory(run->err);
    for (int32_t i = 0; i < goal->rank_count; i++) {
        const archsim_goal_rank *rank = &goal->ranks[i];
        processes[i] =
            (process){.waiter.done = step_done,
                      .algorithm = run->algorithm,
                      .steps = rank->steps,
                      .successors = rank->successors,
                      .met = archsim_arena_alloc(&run->arena, rank->step_count, sizeof(uint32_t)),
                      .released = released,
                      .number = i};
        if (!processes[i].met)
            return archsim_no_memory(run->err);
    }
    *state = processes;
    return ARCHSIM_OK;
}

static archsim_status start(archsim_engine *engine, void *state)
{
    process *processes = state;
    const archsim_goal_schedule *goal = processes->algorithm->source_data;
    for (int32_t i = 0; i < goal->rank_count; i++) {
        const archsim_goal_rank *rank = &goal->ranks[i];
        uint32_t *roots = processes[i].released;
        for (uint32_t k = 0, found = 0; found < rank->root_count; k++) {
            if (rank->steps[k].requirements == 0)
                roots[found++] = k;
        }
        ARCHSIM_TRY(issue_released(engine, &processes[i], roots + rank->root_count));
    }
    return ARCHSIM_OK;
}

/* By some of the ranks, since it is asked often. */
static double progress(const void *state)
{
    const process *processes = state;
    const archsim_goal_schedule *goal = processes->algorithm->source_data;
    double issued = 0, all = 0;
    for (int32_t i = 0; i < goal->rank_count; i += 1 + goal->rank_count / 64) {
        issued += processes[i].issued;
        all += goal->ranks[i].step_count;
    }
    return all > 0 ? issued / all : 0;
}

const archsim_source_kind archsim_goal_source = {
    .prepare = prepare, .start = start, .progress = progress, .stays_on_lane = true};
