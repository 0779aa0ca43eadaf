/* From an algorithm's tasks to nodes, arcs and durations. */
#include "core/mapping/schedule/problem.h"

#include <stdlib.h>

static const archsim_cargo no_cargo = {.bytes = -1};

static archsim_env env_of(const archsim_run_context *run, size_t task)
{
    return archsim_task_env(run, archsim_mapping_seed(run->options), task);
}

static bool computes(const archsim_problem *problem, size_t task)
{
    return problem->run->algorithm->operations.items[task].kind == ARCHSIM_COMPUTE;
}

archsim_status archsim_problem_evaluate(archsim_problem *problem)
{
    const archsim_run_context *run = problem->run;
    size_t count = run->algorithm->graph.tasks.count;
    problem->works = archsim_arena_alloc(&problem->arena, count, sizeof *problem->works);
    if (!problem->works)
        return archsim_no_memory(run->err);
    problem->holds_data = run->algorithm->data.count > 0;
    for (size_t i = 0; i < count; i++) {
        const archsim_task *task = &run->algorithm->graph.tasks.items[i];
        archsim_work *work = &problem->works[i];
        archsim_env env = env_of(run, i);
        if (computes(problem, i)) {
            ARCHSIM_TRY(archsim_work_evaluate(&task->cost, &env, work, run->err));
            problem->compute_count++;
            problem->has_traffic |= work->bytes > 0;
            problem->holds_data |= task->memory != NULL;
        } else {
            ARCHSIM_TRY(archsim_amount_bytes(&task->amount, &env, &work->bytes, run->err));
            problem->has_cargo = true;
        }
    }
    return ARCHSIM_OK;
}

/* Most transfers join two operations and nothing else, and need no node. */
static void number_nodes(archsim_problem *problem)
{
    const archsim_task *tasks = problem->run->algorithm->graph.tasks.items;
    size_t count = problem->run->algorithm->graph.tasks.count;
    int32_t *numbers = problem->node_of_task;
    for (size_t i = 0; i < count; i++) {
        const archsim_task *task = &tasks[i];
        bool is_arc = task->sender && task->receiver && task->after_count == 1 && !task->start;
        numbers[i] = is_arc ? -1 : 0;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < tasks[i].after_count; k++) {
            if (tasks[tasks[i].after[k]].receiver != &tasks[i])
                numbers[tasks[i].after[k]] = 0;
        }
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = numbers[i] < 0 ? -1 : problem->node_count++;
}

static int32_t node_of(const archsim_problem *problem, const archsim_task *task)
{
    return problem->node_of_task[task - problem->run->algorithm->graph.tasks.items];
}

static archsim_status find_site(archsim_problem *problem, size_t task, const char *path,
                                int32_t *site)
{
    const archsim_run_context *run = problem->run;
    archsim_element element;
    ARCHSIM_TRY(archsim_hardware_find(
        run->hardware, path, run->algorithm->operations.items[task].location, &element, run->err));
    return archsim_site_find(problem, element, site);
}

static archsim_status cargo_of(archsim_problem *problem, size_t number, archsim_cargo *cargo)
{
    const archsim_task *task = &problem->run->algorithm->graph.tasks.items[number];
    *cargo = (archsim_cargo){.type = task->amount.type, .bytes = problem->works[number].bytes};
    if (task->sender) {
        cargo->origin = node_of(problem, task->sender);
        return ARCHSIM_OK;
    }
    ARCHSIM_TRY(find_site(problem, number, task->from, &cargo->origin));
    cargo->origin = ~cargo->origin;
    return ARCHSIM_OK;
}

static archsim_status time_node(archsim_problem *problem, int32_t number)
{
    archsim_node *node = &problem->nodes[number];
    const archsim_work *work = &problem->works[node->task];
    double *durations_s = problem->durations_s + (size_t)number * problem->sorts.count;
    double *shortest_s = problem->shortest_s + (size_t)number * problem->sorts.count;
    for (size_t i = 0; i < problem->sorts.count; i++)
        durations_s[i] = shortest_s[i] = INFINITY;
    node->least_s = INFINITY;
    for (int32_t i = 0; i < archsim_choice_count(problem, node); i++) {
        const archsim_processor *processor = &problem->processors.items[archsim_choice_at(node, i)];
        const archsim_sort *sort = &problem->sorts.items[processor->sort];
        double seconds = archsim_task_time(problem, (size_t)node->task, sort->spec, sort->threads);
        double bytes = work->bytes / (work->serial ? 1 : sort->threads);
        durations_s[processor->sort] = fmax(seconds, bytes / sort->bandwidth_bytes_s);
        shortest_s[processor->sort] = fmax(seconds, bytes / sort->best_bandwidth_bytes_s);
        node->least_s = fmin(node->least_s, durations_s[processor->sort]);
        if (!node->allowed.items)
            i = processor->next_new_sort - 1;
    }
    return isfinite(node->least_s)
               ? ARCHSIM_OK
               : archsim_report_no_processor(problem, (size_t)node->task, node->allowed);
}

static archsim_status fill_node(archsim_problem *problem, size_t task_number,
                                archsim_processor_list allowed)
{
    const archsim_run_context *run = problem->run;
    const archsim_task *task = &run->algorithm->graph.tasks.items[task_number];
    int32_t number = problem->node_of_task[task_number];
    archsim_node *node = &problem->nodes[number];
    archsim_env env = env_of(run, task_number);
    *node = (archsim_node){.task = (int32_t)task_number,
                           .computes = computes(problem, task_number),
                           .allowed = allowed,
                           .cargo = no_cargo};
    if (task->start)
        ARCHSIM_TRY(archsim_expr_amount(task->start, &env, &node->start_s, run->err));
    if (task->memory)
        ARCHSIM_TRY(archsim_expr_amount(task->memory, &env, &node->workspace_bytes, run->err));
    if (node->computes)
        return time_node(problem, number);
    if (task->receiver) /* its time is that of the arc to the receiver */
        return ARCHSIM_OK;
    ARCHSIM_TRY(cargo_of(problem, task_number, &node->cargo));
    return find_site(problem, task_number, task->to, &node->destination);
}

static archsim_status list_arcs_before(archsim_problem *problem)
{
    const archsim_task *tasks = problem->run->algorithm->graph.tasks.items;
    archsim_arc *arc = problem->before.items;
    for (int32_t i = 0; i < problem->node_count; i++) {
        const archsim_task *task = &tasks[problem->nodes[i].task];
        for (size_t k = 0; k < task->after_count; k++, arc++) {
            const archsim_task *other = &tasks[task->after[k]];
            *arc = (archsim_arc){node_of(problem, other), no_cargo};
            if (other->receiver == task)
                ARCHSIM_TRY(cargo_of(problem, (size_t)task->after[k], &arc->cargo));
            if (arc->other < 0)
                arc->other = arc->cargo.origin;
        }
        problem->before.first[i + 1] = (int32_t)(arc - problem->before.items);
    }
    return ARCHSIM_OK;
}

/* The graph as it would run backwards, in which only data between two operations still moves. */
static void list_arcs_after(archsim_problem *problem)
{
    const archsim_arcs *before = &problem->before;
    int32_t *first = problem->after.first;
    for (int32_t i = 0; i < before->first[problem->node_count]; i++)
        first[before->items[i].other]++;
    for (int32_t i = 1; i <= problem->node_count; i++)
        first[i] += first[i - 1];
    for (int32_t i = problem->node_count; i-- > 0;) {
        for (int32_t k = before->first[i]; k < before->first[i + 1]; k++) {
            const archsim_arc *arc = &before->items[k];
            archsim_cargo cargo = arc->cargo.origin == arc->other ? arc->cargo : no_cargo;
            cargo.origin = i;
            problem->after.items[--first[arc->other]] = (archsim_arc){i, cargo};
        }
    }
}

static void sort_nodes(archsim_problem *problem, int32_t *waits)
{
    int32_t count = 0;
    for (int32_t i = 0; i < problem->node_count; i++) {
        waits[i] = problem->before.first[i + 1] - problem->before.first[i];
        if (waits[i] == 0)
            problem->sorted[count++] = i;
    }
    for (int32_t i = 0; i < count; i++) {
        const int32_t *first = &problem->after.first[problem->sorted[i]];
        for (int32_t k = first[0]; k < first[1]; k++) {
            if (--waits[problem->after.items[k].other] == 0)
                problem->sorted[count++] = problem->after.items[k].other;
        }
    }
}

static bool allocate(archsim_problem *problem)
{
    const archsim_algorithm *algorithm = problem->run->algorithm;
    archsim_arena *arena = &problem->arena;
    size_t count = (size_t)problem->node_count, arcs = 0;
    for (size_t i = 0; i < algorithm->graph.tasks.count; i++)
        arcs += problem->node_of_task[i] < 0 ? 0 : algorithm->graph.tasks.items[i].after_count;
    archsim_arcs *both[] = {&problem->before, &problem->after};
    for (size_t i = 0; i < ARCHSIM_COUNT(both); i++) {
        *both[i] = (archsim_arcs){archsim_arena_alloc(arena, count + 1, sizeof(int32_t)),
                                  archsim_arena_alloc(arena, arcs, sizeof(archsim_arc))};
        if (!both[i]->first || !both[i]->items)
            return false;
    }
    problem->nodes = archsim_arena_alloc(arena, count, sizeof *problem->nodes);
    problem->sorted = archsim_arena_alloc(arena, count, sizeof *problem->sorted);
    problem->durations_s = archsim_arena_alloc(arena, count * problem->sorts.count, sizeof(double));
    problem->shortest_s = archsim_arena_alloc(arena, count * problem->sorts.count, sizeof(double));
    return problem->nodes && problem->sorted && problem->durations_s && problem->shortest_s;
}

/* Sorts are numbered in the order of their first processors. */
static void link_new_sorts(archsim_problem *problem)
{
    archsim_processor *all = problem->processors.items;
    for (int32_t i = 0, last = 0; i < problem->open_count; i++) {
        all[i].next_new_sort = problem->open_count;
        if (all[i].sort > all[last].sort) {
            all[last].next_new_sort = i;
            last = i;
        }
    }
}

archsim_status archsim_problem_build(archsim_problem *problem, const archsim_processor_list *named)
{
    size_t count = problem->run->algorithm->graph.tasks.count;
    int32_t *waits = archsim_arena_alloc(&problem->arena, count, sizeof *waits);
    problem->node_of_task = archsim_arena_alloc(&problem->arena, count, sizeof(int32_t));
    if (!waits || !problem->node_of_task)
        return archsim_no_memory(problem->run->err);
    number_nodes(problem);
    if (!allocate(problem))
        return archsim_no_memory(problem->run->err);
    link_new_sorts(problem);
    for (size_t i = 0; i < count; i++) {
        if (problem->node_of_task[i] >= 0)
            ARCHSIM_TRY(fill_node(problem, i, named[i]));
    }
    ARCHSIM_TRY(list_arcs_before(problem));
    list_arcs_after(problem);
    sort_nodes(problem, waits);
    ARCHSIM_TRY(archsim_memory_declare(problem));
    return archsim_passages_open(problem);
}

void archsim_problem_clear(archsim_problem *problem)
{
    free(problem->processors.items);
    free(problem->sorts.items);
    free(problem->sites.items);
    free(problem->passages.items);
    free(problem->hops.items);
    archsim_map_clear(&problem->processor_of_slot);
    archsim_map_clear(&problem->sort_numbers);
    archsim_map_clear(&problem->site_numbers);
    archsim_map_clear(&problem->passage_numbers);
    archsim_arena_clear(&problem->arena);
}
