#include "core/mapping/trial.h"

#include <stdlib.h>

#include "core/rules/rules.h"
#include "core/rules/sharing/rules.h"

enum {
    BRIEF_ITERATIONS = 2
};

void archsim_mapping_result_clear(archsim_mapping_result *mapped)
{
    archsim_placement_clear(&mapped->placement);
    free(mapped->assignments);
    free(mapped->rankfile);
    archsim_result_destroy(mapped->result);
    *mapped = (archsim_mapping_result){0};
}

/* Transfers between operations are issued without a peer, since nothing receives them. */
static bool name_peers(const archsim_run_context *run, archsim_result *result)
{
    const archsim_task *tasks = run->algorithm->graph.tasks.items;
    int32_t *lanes = calloc(run->algorithm->graph.tasks.count, sizeof *lanes);
    if (!lanes)
        return false;
    for (size_t i = 0; i < run->mapped->assignment_count; i++)
        lanes[run->mapped->assignments[i].operation] = run->mapped->assignments[i].lane;
    for (size_t i = 0; i < result->log_count; i++) {
        archsim_log_row *row = &result->log[i];
        if (row->kind == ARCHSIM_TRANSFER && tasks[row->operation].receiver)
            row->peer = lanes[tasks[row->operation].receiver - tasks];
    }
    free(lanes);
    return true;
}

static bool report(const archsim_run_context *run, archsim_result *result, archsim_arena *arena)
{
    const archsim_mapping_result *mapped = run->mapped;
    if (!mapped)
        return true;
    archsim_found_mapping *mapping = &result->mapping;
    *mapping = (archsim_found_mapping){.method = mapped->method,
                                       .unsearched_s = mapped->unsearched_s,
                                       .lower_bound_s = mapped->lower_bound_s};
    if (run->options->detail == ARCHSIM_SUMMARY)
        return true;
    if (mapped->rankfile)
        return (mapping->rankfile = archsim_arena_text(arena, mapped->rankfile));
    if (!mapped->assignments)
        return true;
    mapping->assignment_count = mapped->assignment_count;
    mapping->assignments = archsim_arena_copy(arena, mapped->assignments, mapped->assignment_count,
                                              sizeof *mapped->assignments);
    return mapping->assignments && (!result->log || name_peers(run, result));
}

archsim_status archsim_mapping_adopt(const archsim_mapping_result *mapped, archsim_run_context *run)
{
    run->mapped = mapped;
    ARCHSIM_TRY(archsim_placement_copy(&mapped->placement, &run->placement, run->err));
    const archsim_source_kind *source = run->algorithm->source;
    return source->map ? source->map(run, &run->source_state) : ARCHSIM_OK;
}

archsim_status archsim_mapped_run(archsim_engine *engine, archsim_result **out)
{
    const archsim_run_context *run = archsim_run_of(engine);
    ARCHSIM_TRY(archsim_engine_run(engine, out));
    if (report(run, *out, archsim_result_arena(*out)))
        return ARCHSIM_OK;
    archsim_result_destroy(*out);
    *out = NULL;
    return archsim_no_memory(run->err);
}

archsim_status archsim_trial_run(archsim_run_context *run, archsim_result **out)
{
    archsim_exchange_cache solved = {.run = 1};
    archsim_engine *engine = NULL;
    *out = NULL;
    run->solved = &solved;
    archsim_status status = archsim_engine_for(run, &engine);
    if (status == ARCHSIM_OK)
        status = archsim_mapped_run(engine, out);
    archsim_engine_destroy(engine);
    archsim_exchange_cache_release(&solved);
    archsim_arena_clear(&run->arena);
    run->solved = NULL;
    return status;
}

archsim_status archsim_mapping_try(const archsim_mapping_result *candidate,
                                   const archsim_run_context *run, unsigned how,
                                   archsim_result **out)
{
    archsim_run_options options = {.seed = archsim_mapping_seed(run->options),
                                   .detail = how & ARCHSIM_TRY_LOG ? ARCHSIM_LOG : ARCHSIM_SUMMARY,
                                   .sample_iterations =
                                       how & ARCHSIM_TRY_BRIEFLY ? BRIEF_ITERATIONS : 0,
                                   .cancelled = run->options->cancelled,
                                   .context = run->options->context};
    if (how & ARCHSIM_TRY_AS_ASKED)
        options.detail = run->options->detail;
    archsim_run_context own = {.algorithm = run->algorithm,
                               .options = &options,
                               .globals = run->globals,
                               .hardware = run->hardware,
                               .err = run->err,
                               .short_cuts = how & ARCHSIM_TRY_BRIEFLY
                                                 ? ARCHSIM_ALL_SHORT_CUTS
                                                 : ARCHSIM_SHORT_CUTS_IN_ORDER,
                               .by_pairs = how & ARCHSIM_TRY_PAIRS};
    *out = NULL;
    archsim_status status = archsim_mapping_adopt(candidate, &own);
    if (status == ARCHSIM_OK)
        status = archsim_trial_run(&own, out);
    archsim_arena_clear(&own.arena);
    archsim_placement_clear(&own.placement);
    return status;
}
