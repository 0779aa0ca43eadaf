/* The methods that split a mesh in one go. */
#include <stdlib.h>

#include "core/mapping/mesh/search.h"
#include "core/mapping/trial.h"
#include "core/partition/metis_call.h"

archsim_status archsim_fill_empty_parts(const archsim_splitter *search, const archsim_quota *quotas,
                                        int32_t *parts)
{
    int32_t cell_count = search->model->graph.count;
    int32_t *counts = calloc((size_t)search->count, sizeof *counts);
    if (!counts)
        return archsim_no_memory(search->run->err);
    for (int32_t v = 0; v < cell_count; v++)
        counts[parts[v]]++;
    for (int32_t part = 0, v = 0; part < search->count; part++) {
        if (counts[part] > 0 || (quotas && quotas[part].share < 1))
            continue;
        while (v < cell_count && counts[parts[v]] < 2)
            v++;
        if (v < cell_count) {
            counts[parts[v]]--;
            parts[v] = part;
        }
    }
    free(counts);
    return ARCHSIM_OK;
}

static archsim_status split_by_levels(const archsim_splitter *search, uint64_t attempt,
                                      int32_t *parts)
{
    const archsim_run_context *run = search->run;
    uint64_t seed = archsim_mapping_seed(run->options) * ARCHSIM_SPLIT_ATTEMPTS + attempt;
    ARCHSIM_TRY(archsim_place_graph(&search->model->graph, &search->hierarchy, search->quotas,
                                    (int32_t)(seed % INT32_MAX), parts, run->err));
    return archsim_fill_empty_parts(search, search->quotas, parts);
}

/* What METIS cannot split at once is halved again and again, as on a machine without levels. */
static archsim_status split_plainly(const archsim_splitter *search, int32_t *parts)
{
    const archsim_weighted_graph *graph = &search->model->graph;
    archsim_run_context *run = search->run;
    if (search->count > 1 && graph->first[graph->count] > 0 &&
        archsim_metis_can_make(graph, (double)search->weight / search->count))
        return archsim_metis_split(graph, NULL, search->count, 0, 1, parts, run->err);
    archsim_hierarchy flat = search->hierarchy;
    flat.gaps_s = archsim_arena_alloc(&run->arena, (size_t)flat.count, sizeof(double));
    if (!flat.gaps_s)
        return archsim_no_memory(run->err);
    ARCHSIM_TRY(archsim_place_graph(graph, &flat, NULL, 0, parts, run->err));
    return archsim_fill_empty_parts(search, NULL, parts);
}

uint64_t archsim_split_key(const archsim_splitter *search, archsim_split_method method,
                           uint64_t attempt)
{
    const archsim_hierarchy *hierarchy = &search->hierarchy;
    size_t count = (size_t)search->count;
    uint64_t key = archsim_hash_bytes(method, hierarchy->order, count * sizeof *hierarchy->order);
    key = archsim_hash_bytes(key, hierarchy->nodes, count * sizeof *hierarchy->nodes);
    if (method > ARCHSIM_SPLIT_LEVELS)
        return key;
    key = archsim_hash_bytes(key, hierarchy->gaps_s, count * sizeof *hierarchy->gaps_s);
    key = archsim_hash_bytes(key, search->quotas, count * sizeof *search->quotas);
    return archsim_hash(archsim_hash(key, archsim_mapping_seed(search->run->options)), attempt);
}

archsim_status archsim_split_cells(const archsim_splitter *search, archsim_split_method method,
                                   uint64_t attempt, int32_t *parts)
{
    const archsim_mesh_model *model = search->model;
    archsim_error *err = search->run->err;
    uint64_t key = archsim_split_key(search, method, attempt);
    if (archsim_splits_recall(model->splits, key, parts, (size_t)model->graph.count) >= 0)
        return ARCHSIM_OK;
    if (method == ARCHSIM_SPLIT_LEVELS)
        ARCHSIM_TRY(split_by_levels(search, attempt, parts));
    else if (method == ARCHSIM_SPLIT_METIS)
        ARCHSIM_TRY(split_plainly(search, parts));
    else
        ARCHSIM_TRY(archsim_split_by_position(model, method == ARCHSIM_SPLIT_SLABS, search->count,
                                              parts, err));
    archsim_splits_keep(model->splits, key, parts, (size_t)model->graph.count, (int)method);
    return ARCHSIM_OK;
}
