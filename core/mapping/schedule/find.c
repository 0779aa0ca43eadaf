/*
 * Choosing a graph's mapping. List schedules ignore that transfers and memory traffic share links,
 * so they only propose, and the simulator decides.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/mapping/schedule/find.h"
#include "core/mapping/schedule/list.h"

#define SAME_TIME 1e-9
#define CONTENDED 1.01 /* a run this much longer than its timetable was slowed by sharing */

/* The search is bounded by these and never by the clock. */
enum {
    LEAST_WORK = 6000000, /* in the lister's units */
    WORK_PER_NODE = 3000,
    MOST_WORK = 30000000,
    MOST_SIMULATED = 600000, /* operations, over all trials but the first two */
    MOST_CLIMBED = 100000,   /* of those, in moving single operations */
    TRIAL_OVERHEAD = 50      /* setting up a trial takes as long as so many operations */
};

static const archsim_crowding uncrowded = {.stretch = 1};

/* The likeliest first. Tolls are for each processor of a node, since those share its link. */
static const archsim_crowding crowdings[] = {{1, 1},  {4, 0},  {1, 4},  {1, 0.25}, {2, 0},   {4, 1},
                                             {16, 0}, {1, 16}, {64, 0}, {1, 256},  {4096, 0}};

typedef struct {
    archsim_problem *problem;
    archsim_mapping_result *mapped;
    archsim_lister lister;
    archsim_timetable table;
    double *keys;
    int32_t *order;
    archsim_mapping_result candidate; /* it borrows the placement */
    double best_s;
    bool large; /* it has time for one trial beside HEFT's */
    int64_t simulated;
} search;

/* Nodes that take no time may start together, and then keep the order of their turns. */
static int earlier_first(const void *left, const void *right, void *context)
{
    const archsim_timetable *table = context;
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    if (table->starts_s[a] != table->starts_s[b])
        return table->starts_s[a] < table->starts_s[b] ? -1 : 1;
    if (table->ends_s[a] != table->ends_s[b])
        return table->ends_s[a] < table->ends_s[b] ? -1 : 1;
    return table->turns[a] - table->turns[b];
}

static void assign(search *s, archsim_assignment *assignments)
{
    const archsim_node *nodes = s->problem->nodes;
    size_t count = 0;
    for (int32_t i = 0; i < s->problem->node_count; i++) {
        if (nodes[i].computes)
            s->order[count++] = i;
    }
    qsort_r(s->order, count, sizeof *s->order, earlier_first, &s->table);
    for (size_t i = 0; i < count; i++)
        assignments[i] =
            (archsim_assignment){nodes[s->order[i]].task, s->table.processors[s->order[i]]};
}

static void list_by_rank(search *s, archsim_crowding crowding)
{
    archsim_upward_keys(s->problem, crowding.stretch, s->keys);
    archsim_list(&s->lister, &(archsim_listing){.keys = s->keys, .crowding = crowding}, &s->table);
}

static archsim_status run_heft(search *s)
{
    archsim_problem *problem = s->problem;
    list_by_rank(s, uncrowded);
    if (!isfinite(s->table.makespan_s) && problem->tight) {
        s->mapped->overflows = true;
        ARCHSIM_TRY(archsim_memory_pack(problem));
        s->mapped->overflows = false;
        list_by_rank(s, uncrowded);
    }
    if (!isfinite(s->table.makespan_s)) {
        const archsim_operation *stuck =
            &problem->run->algorithm->operations.items[problem->nodes[s->lister.stuck].task];
        return archsim_bad_input(problem->run->err, stuck->location,
                                 "no route brings the data of '%s' to where it is needed; link the "
                                 "memories, or place the operations with on=",
                                 stuck->name);
    }
    assign(s, s->mapped->assignments);
    return ARCHSIM_OK;
}

static int64_t trial_cost(const search *s)
{
    return (int64_t)(s->problem->run->algorithm->graph.tasks.count + s->problem->processors.count) +
           TRIAL_OVERHEAD;
}

static bool may_go_on(const search *s, int64_t most_simulated)
{
    return s->simulated + trial_cost(s) <= most_simulated &&
           s->best_s > s->mapped->lower_bound_s * (1 + SAME_TIME);
}

/* The best trial of a large graph serves as the run itself, unless that is a what-if. */
static unsigned trial_flags(const search *s)
{
    return s->large && archsim_trial_can_serve(s->problem->run->options) ? ARCHSIM_TRY_AS_ASKED : 0;
}

/* Simulate the candidate, and keep it if it is shorter than the best by that margin. */
static archsim_status judge(search *s, double margin, bool *kept)
{
    archsim_result *result;
    size_t size = s->mapped->assignment_count * sizeof *s->mapped->assignments;
    s->simulated += trial_cost(s);
    *kept = false;
    if (memcmp(s->mapped->assignments, s->candidate.assignments, size) == 0)
        return ARCHSIM_OK;
    archsim_status status =
        archsim_mapping_try(&s->candidate, s->problem->run, trial_flags(s), &result);
    if (status != ARCHSIM_OK) /* a move may overfill a memory, or lack a route */
        return status == ARCHSIM_ERR_CAPACITY || status == ARCHSIM_ERR_INPUT ? ARCHSIM_OK : status;
    *kept = result->makespan_s <= s->best_s * (1 - margin);
    archsim_result_destroy(*kept ? s->mapped->result : result);
    if (*kept) {
        s->mapped->result = result;
        s->best_s = result->makespan_s;
        memcpy(s->mapped->assignments, s->candidate.assignments, size);
    }
    return ARCHSIM_OK;
}

static archsim_status judge_table(search *s, bool *kept)
{
    *kept = false;
    if (!isfinite(s->table.makespan_s))
        return ARCHSIM_OK;
    assign(s, s->candidate.assignments);
    return judge(s, SAME_TIME, kept);
}

static archsim_crowding crowding_at(const archsim_problem *problem, size_t index)
{
    archsim_crowding crowding = crowdings[index];
    crowding.toll *= problem->open_count / fmax((double)problem->placement->nodes, 1);
    return crowding;
}

static archsim_status try_crowdings(search *s, int64_t work)
{
    int64_t end = s->lister.work + MOST_WORK;
    size_t best = 0;
    bool kept;
    for (size_t i = 0; i < ARCHSIM_COUNT(crowdings); i++) {
        list_by_rank(s, crowding_at(s->problem, i));
        ARCHSIM_TRY(judge_table(s, &kept));
        best = kept ? i : best;
        if (s->large || !may_go_on(s, MOST_SIMULATED) || s->lister.work > end)
            return ARCHSIM_OK;
    }
    list_by_rank(s, crowding_at(s->problem, best));
    if (isfinite(s->table.makespan_s))
        ARCHSIM_TRY(
            archsim_improve(&s->lister, crowding_at(s->problem, best), 0, work / 2, &s->table));
    return judge_table(s, &kept);
}

/* Move single operations to other processors. The order of all stays, so none can deadlock. */
static archsim_status climb(search *s)
{
    const archsim_problem *problem = s->problem;
    uint64_t random = archsim_mapping_seed(problem->run->options);
    size_t count = s->mapped->assignment_count;
    for (int64_t end = s->simulated + MOST_CLIMBED; may_go_on(s, end);) {
        memcpy(s->candidate.assignments, s->mapped->assignments,
               count * sizeof(archsim_assignment));
        archsim_assignment *moved =
            &s->candidate.assignments[archsim_draw_below(&random, (int32_t)count)];
        int32_t number = problem->node_of_task[moved->operation];
        const archsim_node *node = &problem->nodes[number];
        int32_t lane = archsim_choice_at(
            node, archsim_draw_below(&random, archsim_choice_count(problem, node)));
        if (isfinite(archsim_node_time(problem, number, lane)))
            moved->lane = lane;
        bool kept;
        ARCHSIM_TRY(judge(s, 0, &kept));
    }
    return ARCHSIM_OK;
}

static archsim_status improve_on_heft(search *s)
{
    archsim_problem *problem = s->problem;
    archsim_mapping_result *mapped = s->mapped;
    bool shares = problem->has_cargo || problem->has_traffic, kept;
    s->best_s = s->table.makespan_s;
    s->large = 2 * trial_cost(s) > MOST_SIMULATED || 2 * s->lister.work > MOST_WORK;
    if (shares) {
        ARCHSIM_TRY(archsim_mapping_try(mapped, problem->run, trial_flags(s), &mapped->result));
        s->best_s = mapped->result->makespan_s;
    }
    mapped->unsearched_s = s->best_s;
    double planned_s = s->table.makespan_s;
    bool contended = s->best_s > CONTENDED * planned_s;
    int64_t work = LEAST_WORK + (int64_t)WORK_PER_NODE * problem->node_count;
    work = work < MOST_WORK ? work : MOST_WORK;

    /* A large graph's one trial is best spent on its worst fault. */
    bool large = s->large;
    if (!large || (!contended && planned_s > CONTENDED * mapped->lower_bound_s)) {
        ARCHSIM_TRY(archsim_improve(&s->lister, uncrowded, mapped->lower_bound_s * (1 + SAME_TIME),
                                    large ? 1 : work, &s->table));
        if (s->table.makespan_s < planned_s)
            ARCHSIM_TRY(judge_table(s, &kept));
        contended |= !large && s->best_s > CONTENDED * s->table.makespan_s;
    }
    if (contended && problem->has_cargo)
        ARCHSIM_TRY(try_crowdings(s, work));
    if (contended)
        ARCHSIM_TRY(climb(s));
    if (!trial_flags(s)) {
        archsim_result_destroy(mapped->result);
        mapped->result = NULL;
    }
    return ARCHSIM_OK;
}

static archsim_status schedule(archsim_problem *problem, archsim_mapping_result *mapped)
{
    archsim_arena *arena = &problem->arena;
    size_t count = (size_t)problem->node_count;
    search s = {.problem = problem,
                .mapped = mapped,
                .keys = archsim_arena_alloc(arena, count, sizeof *s.keys),
                .order = archsim_arena_alloc(arena, count, sizeof *s.order),
                .candidate = *mapped};
    s.candidate.assignments = archsim_arena_alloc(arena, count, sizeof(archsim_assignment));
    if (!s.keys || !s.order || !s.candidate.assignments ||
        !archsim_lister_open(&s.lister, problem) || !archsim_timetable_open(&s.table, problem))
        return archsim_no_memory(problem->run->err);
    ARCHSIM_TRY(run_heft(&s));
    return strcmp(mapped->method, "search") == 0 ? improve_on_heft(&s) : ARCHSIM_OK;
}

static archsim_status choose_method(const archsim_placement_request *request, const char **method,
                                    archsim_error *err)
{
    static const char *const methods[] = {"search", "heft"};
    archsim_suggestion suggestion = {.wanted = request->mapping ? request->mapping : methods[0]};
    for (size_t i = 0; i < ARCHSIM_COUNT(methods); i++) {
        *method = methods[i];
        if (strcmp(suggestion.wanted, *method) == 0)
            return ARCHSIM_OK;
        archsim_suggestion_offer(&suggestion, *method);
    }
    *method = "file";
    if (access(suggestion.wanted, F_OK) == 0)
        return ARCHSIM_OK;
    archsim_error_set(err, (archsim_location){0},
                      "a graph's mapping is search, heft or an existing file, and '%s' is none",
                      suggestion.wanted);
    archsim_error_suggest(err, &suggestion);
    return strpbrk(suggestion.wanted, "./") ? ARCHSIM_ERR_INPUT : ARCHSIM_ERR_USAGE;
}

static archsim_status find_named(archsim_problem *problem, archsim_processor_list *named)
{
    const archsim_algorithm *algorithm = problem->run->algorithm;
    for (size_t i = 0; i < algorithm->graph.tasks.count; i++) {
        const char *on = algorithm->graph.tasks.items[i].on;
        if (on)
            ARCHSIM_TRY(archsim_processors_named(
                problem, on, "cpu", algorithm->operations.items[i].location, &named[i]));
    }
    return ARCHSIM_OK;
}

static archsim_status find(archsim_problem *problem, const archsim_placement_request *request,
                           archsim_mapping_result *mapped)
{
    const archsim_run_context *run = problem->run;
    ARCHSIM_TRY(choose_method(request, &mapped->method, run->err));
    ARCHSIM_TRY(archsim_problem_evaluate(problem));
    archsim_processor_list *named =
        archsim_arena_alloc(&problem->arena, run->algorithm->graph.tasks.count, sizeof *named);
    mapped->assignment_count = (size_t)problem->compute_count;
    mapped->assignments = calloc(mapped->assignment_count, sizeof *mapped->assignments);
    if (!named || !mapped->assignments)
        return archsim_no_memory(run->err);
    ARCHSIM_TRY(archsim_processors_open(problem, request));
    ARCHSIM_TRY(find_named(problem, named));
    bool from_file = strcmp(mapped->method, "file") == 0;
    if (from_file) {
        ARCHSIM_TRY(archsim_mapping_read(problem, request->mapping, named, mapped));
        problem->open_count = (int32_t)problem->processors.count;
    }
    ARCHSIM_TRY(archsim_problem_build(problem, named));
    ARCHSIM_TRY(archsim_lower_bound(problem, &mapped->lower_bound_s));
    if (!from_file)
        ARCHSIM_TRY(schedule(problem, mapped));
    return problem->out_of_memory ? archsim_no_memory(run->err) : ARCHSIM_OK;
}

archsim_status archsim_schedule_find(const archsim_run_context *run,
                                     const archsim_placement_request *request,
                                     archsim_mapping_result *mapped)
{
    archsim_problem problem = {.run = run, .placement = &mapped->placement};
    archsim_status status = find(&problem, request, mapped);
    archsim_problem_clear(&problem);
    return status;
}
