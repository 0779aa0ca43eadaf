/* The elements that a graph's operations may run on, and their times there. */
#include <string.h>
#include <strings.h>

#include "core/mapping/schedule/problem.h"
#include "core/text/words.h"

static bool is_core(const archsim_element_spec *spec)
{
    return strcmp(spec->kind, "cpu") == 0;
}

static bool was_timed_on(const archsim_block *block, const archsim_element_spec *spec)
{
    const archsim_block_series *series = block ? archsim_block_series_for(block, spec) : NULL;
    return series && *series->on;
}

/* A time that names no element says nothing of how fast an accelerator would be. */
static bool may_run_on(const archsim_task *task, const archsim_element_spec *spec)
{
    if (task->needs)
        return archsim_words_find(task->needs, spec->kind) >= 0 || strcmp(task->needs, "any") == 0;
    return task->on || is_core(spec) ||
           (task->cost.block ? was_timed_on(task->cost.block, spec) : !task->cost.time);
}

double archsim_task_time(const archsim_problem *problem, size_t task,
                         const archsim_element_spec *spec, int32_t threads)
{
    const archsim_work *work = &problem->works[task];
    if (!may_run_on(&problem->run->algorithm->graph.tasks.items[task], spec))
        return INFINITY;
    threads = work->serial ? 1 : threads;
    if (work->block) {
        archsim_block_time time;
        if (archsim_block_time_on(work->block, spec, work->count / threads, &time, NULL) !=
            ARCHSIM_OK)
            return INFINITY;
        return work->count < 0 ? time.mean_s / threads : time.mean_s;
    }
    if (!work->op)
        return work->time_s / threads;
    double rate_per_s = archsim_offered_rate(spec, work->op, work->type);
    return rate_per_s > 0 ? work->count / (threads * rate_per_s) : INFINITY;
}

archsim_status archsim_report_no_processor(const archsim_problem *problem, size_t task,
                                           archsim_processor_list named)
{
    const archsim_run_context *run = problem->run;
    const archsim_operation *operation = &run->algorithm->operations.items[task];
    const char *needs = run->algorithm->graph.tasks.items[task].needs;
    const archsim_work *work = &problem->works[task];
    archsim_error_set(run->err, operation->location, "%s cannot run '%s', which needs",
                      named.items ? "the element that it names" : "the machine", operation->name);
    if (needs)
        archsim_error_append(run->err, " an element of the kind '%s'%s", needs,
                             work->block || work->op ? " with" : "");
    if (work->block)
        archsim_error_append(run->err, " timings in the block '%s'", work->block->name);
    else if (work->op)
        archsim_error_append(run->err, " the operation '%s' on %s", work->op,
                             archsim_type_name(work->type));
    else if (!needs)
        archsim_error_append(run->err, " a core");
    archsim_suggestion suggestion = {.wanted = work->op};
    for (size_t i = 0; work->op && i < problem->sorts.count; i++) {
        const archsim_element_spec *spec = problem->sorts.items[i].spec;
        for (size_t k = 0; k < spec->offer_count; k++)
            archsim_suggestion_offer(&suggestion, spec->offers[k].name);
    }
    if (suggestion.nearest && strcmp(suggestion.nearest, work->op) != 0)
        archsim_error_suggest(run->err, &suggestion);
    else
        archsim_error_append(run->err, "; change that, or choose another %s",
                             named.items ? "element" : "machine");
    return ARCHSIM_ERR_CAPACITY;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return archsim_hash_bytes(hash, text, strlen(text));
}

/* Imported platforms declare every host by itself, so sorts go by speeds and not by declaration. */
static uint64_t sort_key(const archsim_problem *problem, const archsim_sort *sort)
{
    const archsim_element_spec *spec = sort->spec;
    double speeds[] = {sort->threads, sort->bandwidth_bytes_s, sort->best_bandwidth_bytes_s};
    uint64_t key = hash_text(archsim_hash_bytes(0, speeds, sizeof speeds), spec->kind);
    for (const archsim_offer *offer = spec->offers; offer < spec->offers + spec->offer_count;
         offer++)
        key = archsim_hash_bytes(hash_text(key + offer->type, offer->name), &offer->rate_per_s,
                                 sizeof offer->rate_per_s);
    return problem->run->algorithm->blocks.count ? hash_text(key, spec->declaration) : key;
}

/* problem->hops lead from the home to the element. */
static archsim_status find_sort(archsim_problem *problem, archsim_sort sort,
                                const archsim_home *home, int32_t *number)
{
    size_t past_caches = home->cache_count ? home->caches[home->cache_count - 1].hops_before : 0;
    sort.bandwidth_bytes_s = sort.best_bandwidth_bytes_s = INFINITY;
    for (size_t i = 0; i < problem->hops.count; i++) {
        const archsim_link_spec *link = problem->hops.items[i].link;
        sort.bandwidth_bytes_s = fmin(sort.bandwidth_bytes_s, link->bandwidth_bytes_s);
        if (i >= past_caches && !link->speeds)
            sort.best_bandwidth_bytes_s =
                fmin(sort.best_bandwidth_bytes_s, link->bandwidth_bytes_s);
    }
    uint64_t key = sort_key(problem, &sort);
    *number = (int32_t)archsim_map_find(&problem->sort_numbers, key);
    if (*number < 0) {
        *number = (int32_t)problem->sorts.count;
        if (!archsim_array_push(&problem->sorts, sort) ||
            !archsim_map_put(&problem->sort_numbers, key, *number))
            return archsim_no_memory(problem->run->err);
    }
    problem->sorts.items[*number].count++;
    return ARCHSIM_OK;
}

/* A graph that moves no data also runs on elements that have no memory. */
static archsim_status find_home(archsim_problem *problem, archsim_element element,
                                archsim_home *home)
{
    const archsim_run_context *run = problem->run;
    problem->hops.count = 0;
    *home = (archsim_home){.memory = element};
    if (!problem->has_cargo && !problem->has_traffic && !problem->holds_data)
        return ARCHSIM_OK;
    return archsim_hardware_home(run->hardware, element, home, &problem->hops, run->err);
}

/* Describe the first lane that is no processor yet. */
static archsim_status add_processor(archsim_problem *problem)
{
    const archsim_run_context *run = problem->run;
    int64_t number = (int64_t)problem->processors.count;
    const archsim_position *lane = &problem->placement->lanes.items[number];
    const archsim_element *slots = problem->placement->slots.items + lane->first_slot;
    for (int32_t i = 0; i < lane->slot_count; i++) {
        if (!archsim_map_put(&problem->processor_of_slot, (uint64_t)slots[i], number))
            return archsim_no_memory(run->err);
    }
    archsim_home home;
    archsim_processor added = {0};
    archsim_sort sort = {.spec = archsim_hardware_element(run->hardware, *slots),
                         .threads = lane->slot_count};
    ARCHSIM_TRY(find_home(problem, *slots, &home));
    ARCHSIM_TRY(archsim_site_find(problem, home.memory, &added.site));
    ARCHSIM_TRY(find_sort(problem, sort, &home, &added.sort));
    ARCHSIM_TRY(archsim_passage_add(problem, &added.copy));
    problem->hops.count = 0;
    ARCHSIM_TRY(
        archsim_hardware_route(run->hardware, home.memory, home.memory, &problem->hops, run->err));
    if (problem->hops.count) /* a loopback */
        ARCHSIM_TRY(archsim_passage_add(problem, &added.copy));
    return archsim_array_push(&problem->processors, added) ? ARCHSIM_OK
                                                           : archsim_no_memory(run->err);
}

static archsim_status add_slot(archsim_problem *problem, const archsim_slots *slots, size_t slot)
{
    ARCHSIM_TRY(archsim_placement_add(problem->placement, slots, slot, 1, 1, problem->run->err));
    return add_processor(problem);
}

static int32_t processor_at(const archsim_problem *problem, const archsim_slots *slots, size_t slot)
{
    return (int32_t)archsim_map_find(&problem->processor_of_slot,
                                     (uint64_t)slots->first + (uint64_t)slots->offsets[slot]);
}

archsim_status archsim_processors_named(archsim_problem *problem, const char *path,
                                        const char *kind, archsim_location location,
                                        archsim_processor_list *list)
{
    const archsim_run_context *run = problem->run;
    archsim_slots slots;
    ARCHSIM_TRY(archsim_hardware_find_slots(run->hardware, path, kind, location, &slots, run->err));
    *list = (archsim_processor_list){
        .items = archsim_arena_alloc(&problem->arena, slots.count, sizeof *list->items)};
    if (!list->items)
        return archsim_no_memory(run->err);
    for (size_t i = 0; i < slots.count; i++) {
        if (processor_at(problem, &slots, i) < 0)
            ARCHSIM_TRY(add_slot(problem, &slots, i));
        list->items[list->count++] = processor_at(problem, &slots, i);
    }
    return ARCHSIM_OK;
}

typedef enum {
    USELESS,
    USEFUL,
    WANTED /* worth a node that the run's cores are not in */
} demand;

static bool runs_somewhere(const archsim_problem *problem, size_t task)
{
    for (size_t i = 0; i < problem->sorts.count; i++) {
        if (isfinite(archsim_task_time(problem, task, problem->sorts.items[i].spec, 1)))
            return true;
    }
    return false;
}

static demand demand_for(const archsim_problem *problem, const archsim_element_spec *spec)
{
    const archsim_algorithm *algorithm = problem->run->algorithm;
    demand most = USELESS;
    for (size_t i = 0; i < algorithm->graph.tasks.count; i++) {
        const archsim_task *task = &algorithm->graph.tasks.items[i];
        if (task->on || algorithm->operations.items[i].kind != ARCHSIM_COMPUTE ||
            !isfinite(archsim_task_time(problem, i, spec, 1)))
            continue;
        if (task->needs || was_timed_on(task->cost.block, spec) || !runs_somewhere(problem, i))
            return WANTED;
        most = USEFUL;
    }
    return most;
}

static archsim_status add_all(archsim_problem *problem, const archsim_slots *slots)
{
    for (size_t i = 0; i < slots->count; i++)
        ARCHSIM_TRY(add_slot(problem, slots, i));
    return ARCHSIM_OK;
}

/* Those in the run's nodes; failing that, if they are wanted, those of as many other nodes. */
static archsim_status add_accelerators(archsim_problem *problem, const char *kind,
                                       const archsim_map *nodes)
{
    archsim_hardware *hardware = problem->run->hardware;
    archsim_error *err = problem->run->err;
    int64_t count = archsim_hardware_node_count(hardware, kind), found = 0;
    if (count == 0)
        return ARCHSIM_OK;
    archsim_slots slots;
    ARCHSIM_TRY(archsim_hardware_node(hardware, kind, 0, &slots, err));
    demand request =
        demand_for(problem, archsim_hardware_element(hardware, slots.first + slots.offsets[0]));
    for (int64_t i = 0; request != USELESS && i < count && found < (int64_t)nodes->count; i++) {
        ARCHSIM_TRY(archsim_hardware_node(hardware, kind, i, &slots, err));
        if (archsim_map_find(nodes, (uint64_t)slots.first) < 0)
            continue;
        found++;
        ARCHSIM_TRY(add_all(problem, &slots));
    }
    int64_t others = nodes->count ? (int64_t)nodes->count : count;
    bool all_cores =
        (int64_t)problem->placement->slots.count >= archsim_hardware_slot_count(hardware, "cpu");
    if (found > 0 || request == USELESS || (request == USEFUL && !all_cores))
        return ARCHSIM_OK;
    for (int64_t i = 0; i < count && (i < others || all_cores); i++) {
        ARCHSIM_TRY(archsim_hardware_node(hardware, kind, i, &slots, err));
        ARCHSIM_TRY(add_all(problem, &slots));
        problem->placement->nodes++;
    }
    return ARCHSIM_OK;
}

static archsim_status open_accelerators(archsim_problem *problem, archsim_map *nodes)
{
    archsim_hardware *hardware = problem->run->hardware;
    int64_t count = archsim_hardware_node_count(hardware, "cpu");
    for (int64_t i = 0; i < count && (int64_t)nodes->count < problem->placement->nodes; i++) {
        archsim_slots slots;
        ARCHSIM_TRY(archsim_hardware_node(hardware, "cpu", i, &slots, problem->run->err));
        if (processor_at(problem, &slots, 0) >= 0 &&
            !archsim_map_put(nodes, (uint64_t)slots.first, i))
            return archsim_no_memory(problem->run->err);
    }
    for (size_t i = 0; archsim_hardware_accelerator_kind(hardware, i); i++)
        ARCHSIM_TRY(
            add_accelerators(problem, archsim_hardware_accelerator_kind(hardware, i), nodes));
    return ARCHSIM_OK;
}

archsim_status archsim_processors_open(archsim_problem *problem,
                                       const archsim_placement_request *request)
{
    const archsim_run_context *run = problem->run;
    archsim_placement_request in_order = *request;
    in_order.mapping = NULL;
    if (archsim_hardware_slot_count(run->hardware, "cpu") > 0)
        ARCHSIM_TRY(archsim_map_processes(run->hardware, &in_order, problem->placement, run->err));
    while (problem->processors.count < problem->placement->lanes.count)
        ARCHSIM_TRY(add_processor(problem));
    if (problem->processor_of_slot.count < problem->placement->slots.count)
        return archsim_bad_input(run->err, (archsim_location){.file = request->hostfile},
                                 "its nodes have only %zu cores; list more, or lower -n",
                                 problem->processor_of_slot.count);
    archsim_map nodes = {0};
    archsim_status status = open_accelerators(problem, &nodes);
    archsim_map_clear(&nodes);

    archsim_processor *all = problem->processors.items;
    problem->open_count = (int32_t)problem->processors.count;
    for (int32_t i = problem->open_count; i-- > 0;) {
        bool same = i + 1 < problem->open_count && all[i + 1].site == all[i].site;
        all[i].site_end = same ? all[i + 1].site_end : i + 1;
    }
    return status;
}
