/* Checking an algorithm's parameters, and choosing its writer. */
#include "viz/algorithm/write.h"
#include "viz/algorithm/outline.h"
#include "viz/show/show.h"
#include "viz/show/xml_copy.h"

/* Switch off the checks, and the lets, that hang on a number of cores that was not given. */
static void set_aside_unknown(archsim_params *params, const bool *unknown)
{
    for (size_t i = ARCHSIM_GIVEN_GLOBALS; i < params->list.count; i++) {
        archsim_param *param = &params->list.items[i];
        if (unknown[i] || (param->min && archsim_expr_reads_marked(param->min, unknown)))
            param->min = NULL;
        if (unknown[i] || (param->max && archsim_expr_reads_marked(param->max, unknown)))
            param->max = NULL;
        if (unknown[i])
            param->value = NULL;
    }
}

static archsim_status resolve(const archsim_algorithm *algorithm,
                              const archsim_run_options *options, archsim_arena *arena,
                              archsim_shown_values *shown, archsim_error *err)
{
    archsim_params params = algorithm->params;
    size_t count = params.list.count;
    params.list.items = archsim_arena_copy(arena, params.list.items, count, sizeof(archsim_param));
    shown->values = archsim_arena_alloc(arena, count, sizeof *shown->values);
    shown->unknown = archsim_arena_alloc(arena, count, sizeof *shown->unknown);
    if (!params.list.items || !shown->values || !shown->unknown)
        return archsim_no_memory(err);

    int64_t cores = options->cores > 0 ? options->cores : 1;
    int64_t threads = algorithm->all_threads ? cores : options->threads > 0 ? options->threads : 1;
    shown->values[ARCHSIM_GLOBAL_CORES] = archsim_integer(cores);
    shown->values[ARCHSIM_GLOBAL_THREADS] = archsim_integer(threads);
    shown->values[ARCHSIM_GLOBAL_PROCS] = archsim_integer(cores / threads);
    for (size_t i = 0; i < ARCHSIM_GIVEN_GLOBALS; i++)
        shown->unknown[i] = options->cores < threads || algorithm->procs || algorithm->needs;
    for (size_t i = 0; i < options->setting_count; i++) {
        archsim_param_ref ref;
        ARCHSIM_TRY(archsim_params_find(NULL, &params, options->settings[i].name, &ref, err));
        params.list.items[ref.index].value = NULL; /* so it follows from nothing */
    }
    archsim_params_mark_followers(&params, shown->unknown);
    set_aside_unknown(&params, shown->unknown);
    return archsim_params_resolve(NULL, &params, false, options->settings, options->setting_count,
                                  shown->values, err);
}

static archsim_status write_dot(const void *algorithm, FILE *file, archsim_error *err)
{
    return archsim_algorithm_write_dot(algorithm, file, err);
}

static archsim_status write_format(const archsim_algorithm *algorithm,
                                   const archsim_shown_values *shown, archsim_format format,
                                   FILE *file, archsim_error *err)
{
    switch (format) {
    case ARCHSIM_FORMAT_JSON:
        return archsim_algorithm_write_json(algorithm, shown, file, err);
    case ARCHSIM_FORMAT_DOT:
        return archsim_algorithm_write_dot(algorithm, file, err);
    case ARCHSIM_FORMAT_SVG:
        return archsim_show_svg(write_dot, algorithm, file, err);
    case ARCHSIM_FORMAT_XML:
        return archsim_algorithm_write_copy(algorithm, file, err);
    default:
        return archsim_algorithm_write_text(algorithm, shown, file, err);
    }
}

archsim_status archsim_algorithm_write(const archsim_algorithm *algorithm,
                                       const archsim_run_options *options, archsim_format format,
                                       FILE *file, archsim_error *err)
{
    archsim_arena arena = {0};
    archsim_shown_values shown;
    archsim_status status =
        resolve(algorithm, options ? options : &(archsim_run_options){0}, &arena, &shown, err);
    if (status == ARCHSIM_OK)
        status = write_format(algorithm, &shown, format, file, err);
    archsim_arena_clear(&arena);
    return status;
}
