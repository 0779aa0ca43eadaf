#include "core/mapping/mesh/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/map.h"

#define CONGESTION 3.0

/* Each starts from the fastest parts so far. */
static const archsim_relief rounds[] = {{true, 1},    {true, 1},   {false, 1},   {true, 0.7},
                                        {false, 0.7}, {true, 1.4}, {false, 0.4}, {false, 0}};

static void clear(archsim_split_candidate *candidate)
{
    free(candidate->parts);
    archsim_borders_clear(&candidate->borders);
    archsim_result_destroy(candidate->step);
    *candidate = (archsim_split_candidate){0};
}

archsim_status archsim_splitter_open(archsim_splitter *search, archsim_run_context *run)
{
    const archsim_mesh_model *model = run->algorithm->source_data;
    *search = (archsim_splitter){.run = run,
                                 .model = model,
                                 .count = (int32_t)run->placement.process_count,
                                 .weight = archsim_graph_weight(&model->graph)};
    if (search->count > model->graph.count && !model->mesh.parts)
        return archsim_fail_at(
            run->err, ARCHSIM_ERR_CAPACITY, run->algorithm->location,
            "%d processes need a cell each, and the mesh has %d; use at most -n %d", search->count,
            model->graph.count, model->graph.count * run->placement.lanes.items->slot_count);
    ARCHSIM_TRY(archsim_hierarchy_find(run->hardware, &run->placement, &run->arena,
                                       &search->hierarchy, run->err));
    ARCHSIM_TRY(archsim_quotas_find(search));
    if (search->overflows) {
        /* The quotas count only the memory of a process's first thread, and it may have more. */
        ARCHSIM_TRY(archsim_splitter_try(search, ARCHSIM_SPLIT_SLABS));
        search->overflows = !search->candidates[ARCHSIM_SPLIT_SLABS].step;
    }
    return ARCHSIM_OK;
}

void archsim_splitter_close(archsim_splitter *search)
{
    for (int i = 0; i < ARCHSIM_SPLIT_METHODS; i++)
        clear(&search->candidates[i]);
}

/* With a copy of those parts, or else zeroed ones. */
static archsim_status begin(const archsim_splitter *search, const int32_t *parts,
                            archsim_split_candidate *candidate)
{
    size_t count = (size_t)search->model->graph.count;
    *candidate = (archsim_split_candidate){.parts = calloc(count, sizeof *parts)};
    if (!candidate->parts)
        return archsim_no_memory(search->run->err);
    if (parts)
        memcpy(candidate->parts, parts, count * sizeof *parts);
    return ARCHSIM_OK;
}

static archsim_status find_borders(const archsim_splitter *search,
                                   archsim_split_candidate *candidate)
{
    return archsim_borders_find(&search->model->graph, search->model->sizes, candidate->parts,
                                search->count, &candidate->borders, search->run->err);
}

static archsim_status try_step(const archsim_splitter *search, archsim_split_candidate *candidate)
{
    archsim_mesh_job job = {&candidate->borders, 1, true};
    archsim_status status = archsim_mesh_solver_try(search->run, job, &candidate->step);
    candidate->step_s = candidate->step ? candidate->step->makespan_s : INFINITY;
    return status == ARCHSIM_ERR_CAPACITY ? ARCHSIM_OK : status;
}

static archsim_status adjust(const archsim_splitter *search, const archsim_split_candidate *from,
                             const archsim_relief *relief, int32_t *parts)
{
    const archsim_weighted_graph *graph = &search->model->graph;
    const int32_t *nodes = search->hierarchy.nodes;
    archsim_error *err = search->run->err;
    archsim_trim_borders(search, &from->borders, parts);
    if (from->step) {
        const archsim_quota *quotas = archsim_quotas_relieve(search, from, *relief);
        if (!quotas)
            return archsim_no_memory(err);
        ARCHSIM_TRY(archsim_nudge_parts(graph, quotas, nodes, !relief->within_nodes, search->count,
                                        parts, err));
    }
    ARCHSIM_TRY(archsim_balance_parts(graph, search->quotas, nodes, search->count, parts, err));
    return archsim_fill_empty_parts(search, search->quotas, parts);
}

/* A tried candidate with those parts; if they are `from`'s, adjusted by that relief. */
static archsim_status derive(const archsim_splitter *search, const int32_t *parts,
                             const archsim_split_candidate *from, const archsim_relief *relief,
                             archsim_split_candidate *to)
{
    ARCHSIM_TRY(begin(search, parts, to));
    if (from)
        ARCHSIM_TRY(adjust(search, from, relief, to->parts));
    ARCHSIM_TRY(find_borders(search, to));
    return try_step(search, to);
}

/* What a step must gain to be worth more edges between nodes. Others' traffic may make the real
 * network several times slower than the simulated one. */
static double price_s(const archsim_splitter *search, const archsim_split_candidate *from,
                      const archsim_split_candidate *to)
{
    double before = (double)archsim_borders_cut(&from->borders, search->hierarchy.nodes);
    double after = (double)archsim_borders_cut(&to->borders, search->hierarchy.nodes);
    if (!from->step || after <= before)
        return 0;
    return CONGESTION * (from->step_s - from->step->most_work_s) * (after - before) / after;
}

/* The faster stays as *best, and the other is cleared. */
static void keep_faster(archsim_split_candidate *best, archsim_split_candidate *rival,
                        double handicap_s)
{
    if (!best->parts || rival->step_s + handicap_s < best->step_s) {
        archsim_split_candidate beaten = *best;
        *best = *rival;
        *rival = beaten;
    }
    clear(rival);
}

/* Tune a copy of those parts, and keep it if it is the fastest so far. */
static archsim_status tune_parts(archsim_splitter *search, const int32_t *parts)
{
    archsim_split_candidate own, next = {0};
    archsim_status status = derive(search, parts, NULL, NULL, &own);
    for (size_t i = 0; status == ARCHSIM_OK && search->count > 1 && i < ARCHSIM_COUNT(rounds);
         i++) {
        status = derive(search, own.parts, &own, &rounds[i], &next);
        if (status == ARCHSIM_OK)
            keep_faster(&own, &next, price_s(search, &own, &next));
    }
    clear(&next);
    keep_faster(&search->candidates[ARCHSIM_SPLIT_TUNED], &own, 0);
    return status;
}

static archsim_status tune_another_split(archsim_splitter *search, uint64_t attempt)
{
    archsim_split_candidate other;
    archsim_status status = begin(search, NULL, &other);
    if (status == ARCHSIM_OK)
        status = archsim_split_cells(search, ARCHSIM_SPLIT_LEVELS, attempt, other.parts);
    if (status == ARCHSIM_OK)
        status = tune_parts(search, other.parts);
    clear(&other);
    return status;
}

/* From the split by levels, and again from any other that is faster than what comes of it. */
static archsim_status tune(archsim_splitter *search)
{
    const archsim_split_candidate *best = &search->candidates[ARCHSIM_SPLIT_TUNED];
    for (archsim_split_method method = ARCHSIM_SPLIT_LEVELS; method <= ARCHSIM_SPLIT_SLABS;
         method++) {
        const archsim_split_candidate *rival = &search->candidates[method];
        ARCHSIM_TRY(archsim_splitter_try(search, method));
        /* METIS's luck moves a step by as much as the levels gain, where they gain little. */
        for (uint64_t attempt = 1; method == ARCHSIM_SPLIT_METIS &&
                                   attempt < ARCHSIM_SPLIT_ATTEMPTS && rival->step_s < best->step_s;
             attempt++)
            ARCHSIM_TRY(tune_another_split(search, attempt));
        if (best->parts && best->step_s <= rival->step_s)
            continue;
        search->tuned_from = method;
        ARCHSIM_TRY(tune_parts(search, rival->parts));
    }
    return ARCHSIM_OK;
}

/* The ranks' times in a step of the split by levels stand for the machine and the solver. */
static uint64_t tuning_key(const archsim_splitter *search)
{
    const archsim_result *step = search->candidates[ARCHSIM_SPLIT_LEVELS].step;
    uint64_t key = archsim_split_key(search, ARCHSIM_SPLIT_TUNED, 0);
    for (int slot = ARCHSIM_MESH_CELL_FLOPS; slot <= ARCHSIM_MESH_RESIDUAL; slot++)
        key = archsim_hash(key, (uint64_t)search->run->globals[slot].integer);
    for (int32_t i = 0; i < search->count; i++)
        key = archsim_hash_bytes(key, &step->lanes[i].split, sizeof step->lanes[i].split);
    return key;
}

static archsim_status recall_or_tune(archsim_splitter *search)
{
    ARCHSIM_TRY(archsim_splitter_try(search, ARCHSIM_SPLIT_LEVELS));
    if (!search->candidates[ARCHSIM_SPLIT_LEVELS].step)
        return tune(search);
    archsim_split_candidate *best = &search->candidates[ARCHSIM_SPLIT_TUNED];
    archsim_splits *splits = search->model->splits;
    size_t count = (size_t)search->model->graph.count;
    uint64_t key = tuning_key(search);
    ARCHSIM_TRY(begin(search, NULL, best));
    int origin = archsim_splits_recall(splits, key, best->parts, count);
    if (origin >= 0) {
        search->tuned_from = (archsim_split_method)origin;
        return find_borders(search, best);
    }
    clear(best);
    ARCHSIM_TRY(tune(search));
    archsim_splits_keep(splits, key, best->parts, count, (int)search->tuned_from);
    return ARCHSIM_OK;
}

static archsim_status make(archsim_splitter *search, archsim_split_method method)
{
    archsim_split_candidate *candidate = &search->candidates[method];
    if (candidate->parts)
        return ARCHSIM_OK;
    if (method == ARCHSIM_SPLIT_TUNED)
        return recall_or_tune(search);
    bool is_given = method == ARCHSIM_SPLIT_FILE;
    ARCHSIM_TRY(begin(search, is_given ? search->model->mesh.parts : NULL, candidate));
    if (!is_given)
        ARCHSIM_TRY(archsim_split_cells(search, method, 0, candidate->parts));
    return find_borders(search, candidate);
}

archsim_status archsim_splitter_try(archsim_splitter *search, archsim_split_method method)
{
    ARCHSIM_TRY(make(search, method));
    archsim_split_candidate *candidate = &search->candidates[method];
    return candidate->step || candidate->step_s > 0 ? ARCHSIM_OK : try_step(search, candidate);
}

archsim_status archsim_splitter_prepare(archsim_splitter *search, archsim_split_method method,
                                        archsim_engine *engine, void **state)
{
    /* Where nothing fits, the quickest split lets the engine say which memory overflows. */
    if (search->overflows && method != ARCHSIM_SPLIT_FILE)
        method = ARCHSIM_SPLIT_SLABS;
    ARCHSIM_TRY(make(search, method));
    archsim_run_context *run = search->run;
    archsim_arena *arena = &run->arena;
    archsim_borders kept = search->candidates[method].borders;
    kept.weights = archsim_arena_copy(arena, kept.weights, (size_t)search->count, sizeof(int64_t));
    kept.first = archsim_arena_copy(arena, kept.first, (size_t)search->count + 1, sizeof(size_t));
    kept.list.items =
        archsim_arena_copy(arena, kept.list.items, kept.list.count, sizeof(archsim_border));
    archsim_mesh_job job = {archsim_arena_copy(arena, &kept, 1, sizeof kept),
                            run->globals[ARCHSIM_MESH_STEPS].integer, true};
    if (!kept.weights || !kept.first || !kept.list.items || !job.borders)
        return archsim_no_memory(run->err);
    return archsim_mesh_solver_prepare(engine, run, job, state);
}
