/* Checking an algorithm's parameters, and choosing its writer. */
#include "viz/algorithm/write.h"
#include "viz/algorithm/flow.h"
#include "viz/show/show.h"
#include "viz/show/xml_copy.h"

enum {
    TYPICAL_CORES = 16 /* a picture is for so many, unless -n says otherwise */
};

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

/* `processes` may be 0. Where they are given, what a study would pick counts as unknown. */
static archsim_status resolve(const archsim_algorithm *algorithm,
                              const archsim_run_options *options, size_t processes,
                              archsim_arena *arena, archsim_shown_values *shown, archsim_error *err)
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
    shown->values[ARCHSIM_GLOBAL_PROCS] =
        archsim_integer(processes ? (int64_t)processes : cores / threads);
    for (size_t i = 0; i < ARCHSIM_GIVEN_GLOBALS; i++)
        shown->unknown[i] =
            !processes && (options->cores < threads || algorithm->procs || algorithm->needs);
    for (size_t i = ARCHSIM_GIVEN_GLOBALS; processes && i < count; i++)
        shown->unknown[i] = params.list.items[i].takes_fastest;
    for (size_t i = 0; i < options->setting_count; i++) {
        archsim_param_ref ref;
        ARCHSIM_TRY(archsim_params_find(NULL, &params, options->settings[i].name, &ref, err));
        params.list.items[ref.index].value = NULL; /* so it follows from nothing */
        shown->unknown[ref.index] = false;
    }
    archsim_params_mark_followers(&params, shown->unknown);
    set_aside_unknown(&params, shown->unknown);
    return archsim_params_resolve(NULL, &params, false, options->settings, options->setting_count,
                                  shown->values, err);
}

archsim_status archsim_values_of_run(archsim_document *document, archsim_shown_values *shown,
                                     archsim_error *err)
{
    const archsim_subject *subject = document->subject;
    const archsim_algorithm *algorithm = document->report->algorithm;
    archsim_setting *settings =
        archsim_document_alloc(document, subject->value_count + 1, sizeof *settings);
    if (!settings)
        return archsim_no_memory(err);
    archsim_run_options options = {
        .cores = document->run->cores, .threads = document->run->threads, .settings = settings};
    for (size_t i = 0; i < subject->value_count; i++) {
        const archsim_used_value *value = &subject->values[i];
        if (!value->of_machine)
            settings[options.setting_count++] = (archsim_setting){value->name, NULL, value->number};
    }
    return resolve(algorithm, &options, document->run->process_count, &document->arena, shown, err);
}

archsim_status archsim_write_run_dot(archsim_document *document, FILE *file, archsim_error *err)
{
    const archsim_algorithm *algorithm = document->report->algorithm;
    if (!algorithm)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "a .dot file needs the report's algorithm");
    archsim_shown_values shown = {0};
    if (algorithm->kind == ARCHSIM_PROGRAM)
        ARCHSIM_TRY(archsim_values_of_run(document, &shown, err));
    return archsim_algorithm_write_dot(algorithm, &shown, document->run, file, err);
}

typedef struct {
    const archsim_algorithm *algorithm;
    const archsim_shown_values *shown;
} drawing;

static archsim_status write_dot(const void *subject, FILE *file, archsim_error *err)
{
    const drawing *d = subject;
    return archsim_algorithm_write_dot(d->algorithm, d->shown, NULL, file, err);
}

static archsim_status write_format(const archsim_algorithm *algorithm,
                                   const archsim_shown_values *shown, archsim_format format,
                                   FILE *file, archsim_error *err)
{
    switch (format) {
    case ARCHSIM_FORMAT_JSON:
        return archsim_algorithm_write_json(algorithm, shown, file, err);
    case ARCHSIM_FORMAT_DOT:
        return archsim_algorithm_write_dot(algorithm, shown, NULL, file, err);
    case ARCHSIM_FORMAT_SVG:
        return archsim_show_svg(write_dot, &(drawing){algorithm, shown}, file, err);
    case ARCHSIM_FORMAT_XML:
        return archsim_algorithm_write_copy(algorithm, file, err);
    default:
        return archsim_algorithm_write_text(algorithm, shown, file, err);
    }
}

/* With a count of processes, most tests can be decided. If the count does not suit, they stay. */
static void resolve_for_picture(const archsim_algorithm *algorithm, archsim_run_options options,
                                archsim_arena *arena, archsim_shown_values *shown)
{
    int64_t threads = options.threads > 0 ? options.threads : 1;
    options.cores = options.cores > 0 ? options.cores : TYPICAL_CORES * threads;
    int64_t processes = algorithm->all_threads ? 1 : options.cores / threads;
    if (algorithm->procs) {
        archsim_env env = {.globals = shown->values};
        if (archsim_expr_reads_marked(algorithm->procs, shown->unknown) ||
            archsim_expr_whole(algorithm->procs, &env, &processes, NULL) != ARCHSIM_OK)
            return;
    }
    archsim_shown_values decided;
    if (processes > 0 &&
        resolve(algorithm, &options, (size_t)processes, arena, &decided, NULL) == ARCHSIM_OK)
        *shown = decided;
}

archsim_status archsim_algorithm_write(const archsim_algorithm *algorithm,
                                       const archsim_run_options *options, archsim_format format,
                                       FILE *file, archsim_error *err)
{
    archsim_arena arena = {0};
    archsim_shown_values shown;
    archsim_run_options given = options ? *options : (archsim_run_options){0};
    archsim_status status = resolve(algorithm, &given, 0, &arena, &shown, err);
    if (status == ARCHSIM_OK && (format == ARCHSIM_FORMAT_DOT || format == ARCHSIM_FORMAT_SVG))
        resolve_for_picture(algorithm, given, &arena, &shown);
    if (status == ARCHSIM_OK)
        status = write_format(algorithm, &shown, format, file, err);
    archsim_arena_clear(&arena);
    return status;
}
