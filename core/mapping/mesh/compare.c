#include "core/mapping/mesh/compare.h"

#include <math.h>

#include "core/mapping/mesh/search.h"

static const struct {
    const char *name, *about, *tuned;
} methods[] = {
    [ARCHSIM_SPLIT_TUNED] = {"tuned", NULL, NULL},
    [ARCHSIM_SPLIT_LEVELS] = {"levels", "By levels", "By levels, tuned"},
    [ARCHSIM_SPLIT_METIS] = {"metis", "Plain METIS", "METIS, tuned"},
    [ARCHSIM_SPLIT_BISECTION] = {"bisection", "Coordinate bisection", "Bisection, tuned"},
    [ARCHSIM_SPLIT_SLABS] = {"slabs", "Slabs", "Slabs, tuned"},
    [ARCHSIM_SPLIT_FILE] = {"file", "Your file", NULL},
};

typedef struct {
    archsim_mesh_model model; /* first, as the source_data of `algorithm` */
    archsim_algorithm algorithm;
    archsim_split_comparison *result;
} stand_in;

static archsim_partition_score score(const archsim_splitter *search, archsim_split_method method)
{
    const archsim_split_candidate *candidate = &search->candidates[method];
    const archsim_borders *borders = &candidate->borders;
    archsim_partition_score s = {.method = methods[method].name,
                                 .about = method == ARCHSIM_SPLIT_TUNED
                                              ? methods[search->tuned_from].tuned
                                              : methods[method].about,
                                 .step_s = candidate->step_s,
                                 .cut = archsim_borders_cut(borders, NULL),
                                 .node_cut = archsim_borders_cut(borders, search->hierarchy.nodes),
                                 .messages = (int64_t)borders->list.count};
    for (int32_t part = 0; part < search->count; part++) {
        double excess = (double)borders->weights[part] / search->quotas[part].share - 1;
        s.imbalance = fmax(s.imbalance, excess > 1e-9 ? excess : 0);
    }
    for (size_t i = 0; i < borders->list.count; i++)
        s.halo_bytes += archsim_halo_bytes(search->run, &borders->list.items[i]);
    return s;
}

static bool describe_parts(const archsim_splitter *search, const archsim_split_candidate *chosen,
                           archsim_split_comparison *result)
{
    const archsim_borders *borders = &chosen->borders;
    for (int32_t i = 0; chosen->step && i < search->count; i++) {
        const archsim_lane *lane = &chosen->step->lanes[i];
        archsim_mesh_part *part = &result->parts[i];
        part->node = search->hierarchy.nodes[i];
        part->weight = borders->weights[i];
        part->share = search->quotas[i].share;
        part->neighbours = (int64_t)(borders->first[i + 1] - borders->first[i]);
        part->work_s = lane->split.compute_s + lane->split.memory_s;
        part->transfer_s = lane->split.transfer_s;
        if (!(part->element = archsim_arena_text(result->arena, lane->element)))
            return false;
    }
    result->ranks = archsim_arena_copy(result->arena, chosen->parts,
                                       (size_t)search->model->graph.count, sizeof(int32_t));
    return result->ranks;
}

static archsim_status compare(archsim_splitter *search, archsim_split_method chosen,
                              archsim_split_comparison *result)
{
    result->part_count = (size_t)search->count;
    result->parts = archsim_arena_alloc(result->arena, result->part_count, sizeof *result->parts);
    result->score_count = 1;
    result->scores =
        archsim_arena_alloc(result->arena, ARCHSIM_SPLIT_METHODS, sizeof *result->scores);
    if (!result->parts || !result->scores)
        return archsim_no_memory(search->run->err);
    for (archsim_split_method method = 0; method < ARCHSIM_SPLIT_METHODS; method++) {
        if (method == ARCHSIM_SPLIT_FILE && !search->model->mesh.parts)
            continue;
        ARCHSIM_TRY(archsim_splitter_try(search, method));
        result->scores[method == chosen ? 0 : result->score_count++] = score(search, method);
    }
    return describe_parts(search, &search->candidates[chosen], result)
               ? ARCHSIM_OK
               : archsim_no_memory(search->run->err);
}

static archsim_status prepare(archsim_engine *engine, archsim_run_context *run, void **state)
{
    archsim_split_method chosen = (archsim_split_method)run->globals[ARCHSIM_MESH_METHOD].integer;
    stand_in *self = run->algorithm->source_data;
    archsim_splitter search;
    archsim_status status = archsim_splitter_open(&search, run);
    if (status == ARCHSIM_OK && !search.overflows)
        status = compare(&search, chosen, self->result);
    if (status == ARCHSIM_OK)
        status = archsim_splitter_prepare(&search, chosen, engine, state);
    self->algorithm.source = &archsim_mesh_source;
    if (search.candidates[chosen].step)
        self->model.mesh.parts = self->result->ranks;
    archsim_splitter_close(&search);
    return status;
}

const archsim_algorithm *archsim_comparing(const archsim_algorithm *mesh,
                                           archsim_split_comparison *comparison,
                                           archsim_arena *arena)
{
    static const archsim_source_kind source = {.prepare = prepare};
    stand_in *self = archsim_arena_alloc(arena, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (stand_in){*(archsim_mesh_model *)mesh->source_data, *mesh, comparison};
    self->algorithm.source = &source;
    self->algorithm.source_data = self;
    return &self->algorithm;
}
