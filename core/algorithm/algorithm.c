#include "core/algorithm/algorithm.h"

#include <stdlib.h>

#include "archsim/algorithm.h"

archsim_status archsim_algorithm_create(const char *name, archsim_location location,
                                        archsim_algorithm **out, archsim_error *err)
{
    static const char *const given[ARCHSIM_GIVEN_GLOBALS] = {[ARCHSIM_GLOBAL_CORES] = "cores",
                                                             [ARCHSIM_GLOBAL_THREADS] = "threads",
                                                             [ARCHSIM_GLOBAL_PROCS] = "procs"};
    *out = NULL;
    archsim_algorithm *algorithm = calloc(1, sizeof *algorithm);
    if (!algorithm)
        return archsim_no_memory(err);
    algorithm->name = archsim_arena_text(&algorithm->arena, name);
    algorithm->location = (archsim_location){
        location.file ? archsim_arena_text(&algorithm->arena, location.file) : NULL, location.line};
    archsim_status status = algorithm->name && (algorithm->location.file || !location.file)
                                ? ARCHSIM_OK
                                : archsim_no_memory(err);
    for (size_t i = 0; i < ARCHSIM_GIVEN_GLOBALS && status == ARCHSIM_OK; i++) {
        archsim_param param = {.name = given[i],
                               .location = algorithm->location,
                               .kind = ARCHSIM_PARAM_GIVEN,
                               .whole = true};
        status = archsim_params_add(&algorithm->params, &param, &algorithm->arena, err);
    }
    if (status == ARCHSIM_OK)
        *out = algorithm;
    else
        archsim_algorithm_destroy(algorithm);
    return status;
}

archsim_status archsim_algorithm_warn(archsim_algorithm *algorithm, archsim_error *err,
                                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = archsim_arena_vprintf(&algorithm->arena, format, arguments);
    va_end(arguments);
    return text && archsim_array_push(&algorithm->warnings, text) ? ARCHSIM_OK
                                                                  : archsim_no_memory(err);
}

bool archsim_step_draws(const archsim_step *step)
{
    const archsim_expr *parts[] = {
        step->defer.delay, step->value,      step->tag,        step->amount.count,
        step->cost.time,   step->cost.count, step->cost.bytes, step->cost.working_set,
        step->efficiency};
    for (size_t i = 0; i < ARCHSIM_COUNT(parts); i++) {
        if (parts[i] && archsim_expr_is_random(parts[i]))
            return true;
    }
    return step->pool;
}

void archsim_algorithm_destroy(archsim_algorithm *algorithm)
{
    if (!algorithm)
        return;
    if (algorithm->kind == ARCHSIM_PROGRAM)
        free(algorithm->program.groups.items);
    else if (algorithm->kind == ARCHSIM_GRAPH)
        free(algorithm->graph.tasks.items);
    else if (algorithm->release)
        algorithm->release(algorithm->source_data);
    archsim_params_clear(&algorithm->params);
    free(algorithm->operations.items);
    free(algorithm->blocks.items);
    free(algorithm->data.items);
    free(algorithm->figures.items);
    free(algorithm->warnings.items);
    free(algorithm->files.items);
    archsim_arena_clear(&algorithm->arena);
    free(algorithm);
}

const char *archsim_algorithm_name(const archsim_algorithm *algorithm)
{
    return algorithm->name;
}

const char *archsim_algorithm_about(const archsim_algorithm *algorithm)
{
    return algorithm->about ? algorithm->about : "";
}

const char *archsim_algorithm_warning(const archsim_algorithm *algorithm, size_t index)
{
    return index < algorithm->warnings.count ? algorithm->warnings.items[index] : NULL;
}

const char *archsim_algorithm_path(const archsim_algorithm *algorithm, size_t index)
{
    if (index >= algorithm->files.count)
        return NULL;
    return algorithm->files.items[index].built_in ? "" : algorithm->files.items[index].path;
}
