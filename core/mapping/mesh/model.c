#include "core/mapping/mesh/model.h"

#include <stdlib.h>

#include "core/mapping/mesh/search.h"
#include "core/mapping/trial.h"

/* The defaults are assumed, for a finite-volume flow solver with five unknowns in a cell. */
static const char declarations[] =
    "<mesh>"
    "<param name='steps' default='1' type='whole' min='1' about='Steps of the solver'/>"
    "<param name='method' default='tuned' choices='tuned levels metis bisection slabs'"
    " about='How the mesh is split, unless a file gives the parts'/>"
    "<param name='cell_flops' default='2000' min='0' about='To update one cell'/>"
    "<param name='cell_traffic' default='400B' min='0B' fit='3'"
    " about='Memory traffic to update one cell'/>"
    "<param name='halo_size' default='40B' min='0B'"
    " about='What a cell sends to each part that it touches'/>"
    "<param name='cell_memory' default='1kB' min='0B' about='Memory that one cell takes'/>"
    "<param name='cell_time' default='0s' min='0s'"
    " about='The measured time of one update, in place of the flops and the traffic'/>"
    "<param name='efficiency' default='0.05' min='1e-9' max='1' fit='4'"
    " about='The share of the peak rate that the update reaches'/>"
    "<param name='message_time' default='1us' min='0s' fit='3'"
    " about='The time that a process takes to pack and post one message and its receive'/>"
    "<param name='halo_work' default='0.1' min='0'"
    " about='The share of an update that a halo cell adds: both sides compute a cut face'/>"
    "<param name='residual' default='1' type='flag' about='Each step ends in an all-reduce'/>"
    "</mesh>";

static archsim_status prepare(archsim_engine *engine, archsim_run_context *run, void **state)
{
    archsim_splitter search;
    archsim_status status = archsim_splitter_open(&search, run);
    archsim_split_method method =
        search.model->mesh.parts ? ARCHSIM_SPLIT_FILE
                                 : (archsim_split_method)run->globals[ARCHSIM_MESH_METHOD].integer;
    if (status == ARCHSIM_OK)
        status = archsim_splitter_prepare(&search, method, engine, state);
    archsim_splitter_close(&search);
    return status;
}

const archsim_source_kind archsim_mesh_source = {.prepare = prepare,
                                                 .start = archsim_mesh_solver_start,
                                                 .describe = archsim_mesh_solver_describe};

static void release(void *source_data)
{
    archsim_mesh_model *model = source_data;
    archsim_weighted_graph_clear(&model->graph);
    archsim_splits_destroy(model->splits);
    free(model->sizes);
    free((void *)model->mesh.nodes);
    free((void *)model->mesh.first_corner);
    free((void *)model->mesh.corners);
}

archsim_status archsim_mesh_declare(archsim_algorithm *algorithm, archsim_error *err)
{
    algorithm->source = &archsim_mesh_source;
    algorithm->release = release;
    archsim_mesh_model *model = algorithm->source_data;
    if (!(model->splits = archsim_splits_create()))
        return archsim_no_memory(err);
    const archsim_operation operations[] = {{"update", ARCHSIM_COMPUTE, algorithm->location},
                                            {"posting", ARCHSIM_COMPUTE, algorithm->location},
                                            {"halo", ARCHSIM_TRANSFER, algorithm->location},
                                            {"residual", ARCHSIM_TRANSFER, algorithm->location}};
    for (size_t i = 0; i < ARCHSIM_COUNT(operations); i++) {
        if (!archsim_array_push(&algorithm->operations, operations[i]))
            return archsim_no_memory(err);
    }
    const archsim_xml *root;
    ARCHSIM_TRY(archsim_xml_parse("mesh", declarations, sizeof declarations - 1, &algorithm->arena,
                                  &root, err));
    for (const archsim_xml *child = root->children; child; child = child->next) {
        archsim_xml param = *child;
        param.location = algorithm->location;
        ARCHSIM_TRY(archsim_params_read(&algorithm->params, &param, &algorithm->arena, err));
    }
    return ARCHSIM_OK;
}

const archsim_mesh *archsim_mesh_of(const archsim_algorithm *algorithm)
{
    bool is_mesh = algorithm->source == &archsim_mesh_source;
    return is_mesh ? &((const archsim_mesh_model *)algorithm->source_data)->mesh : NULL;
}

/* A trial's source finds its job behind the run. */
typedef struct {
    archsim_run_context run;
    archsim_mesh_job job;
} trial;

static archsim_status prepare_trial(archsim_engine *engine, archsim_run_context *run, void **state)
{
    return archsim_mesh_solver_prepare(engine, run, ARCHSIM_HOLDER(run, trial, run)->job, state);
}

archsim_status archsim_mesh_solver_try(const archsim_run_context *run, archsim_mesh_job job,
                                       archsim_result **out)
{
    static const archsim_source_kind source = {.prepare = prepare_trial,
                                               .start = archsim_mesh_solver_start};
    archsim_algorithm algorithm = *run->algorithm;
    algorithm.source = &source;
    /* Without the run's what-ifs, so that they all get the same parts. */
    archsim_run_options options = {.detail = ARCHSIM_TOTALS,
                                   .no_fold = true,
                                   .cancelled = run->options->cancelled,
                                   .context = run->options->context};
    trial own = {*run, job};
    own.run.algorithm = &algorithm;
    own.run.options = &options;
    own.run.arena = (archsim_arena){0};
    return archsim_trial_run(&own.run, out);
}
