#include "core/calibration/runs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/calibration/extrap.h"

enum {
    MOST_CORES = 1000000000
};

struct archsim_runs {
    archsim_arena arena;
    ARCHSIM_ARRAY(archsim_measured_run) list;
    ARCHSIM_ARRAY(const char *) notes;
    size_t unfinished;
};

archsim_status archsim_runs_create(archsim_runs **out, archsim_error *err)
{
    *out = calloc(1, sizeof **out);
    return *out ? ARCHSIM_OK : archsim_no_memory(err);
}

void archsim_runs_destroy(archsim_runs *runs)
{
    if (!runs)
        return;
    archsim_arena_clear(&runs->arena);
    free(runs->list.items);
    free(runs->notes.items);
    free(runs);
}

const archsim_measured_run *archsim_runs_items(const archsim_runs *runs, size_t *count)
{
    *count = runs->list.count;
    return runs->list.items;
}

/* Replace a borrowed text, which may be NULL, by a copy. */
static bool own_text(archsim_arena *arena, const char **text)
{
    if (!*text)
        return true;
    *text = archsim_arena_text(arena, *text);
    return *text != NULL;
}

static archsim_status check_run(const archsim_measured_run *run, archsim_error *err)
{
    archsim_location location = {run->source, run->line};
    if (!(run->seconds > 0) || !isfinite(run->seconds))
        return archsim_bad_input(err, location,
                                 "a run cannot take %g seconds; correct the row or remove it",
                                 run->seconds);
    if (run->cores < 1)
        return archsim_bad_input(err, location,
                                 "a run cannot use %" PRId64 " cores; give at least 1", run->cores);
    if (run->threads < 0 || run->per_node < 0)
        return archsim_bad_input(err, location, "threads and per_node cannot be negative");
    if (run->cores > MOST_CORES || run->threads > MOST_CORES || run->per_node > MOST_CORES)
        return archsim_bad_input(err, location,
                                 "cores, threads and per_node are at most 10^9; correct the row");
    return ARCHSIM_OK;
}

archsim_status archsim_runs_add(archsim_runs *runs, const archsim_measured_run *run,
                                archsim_error *err)
{
    ARCHSIM_TRY(check_run(run, err));
    archsim_measured_run copy = *run;
    archsim_setting *values =
        archsim_arena_copy(&runs->arena, run->values, run->value_count, sizeof *values);
    bool ok = values && own_text(&runs->arena, &copy.source);
    for (size_t i = 0; ok && i < run->value_count; i++)
        ok = own_text(&runs->arena, &values[i].name) && own_text(&runs->arena, &values[i].text);
    copy.values = values;
    return ok && archsim_array_push(&runs->list, copy) ? ARCHSIM_OK : archsim_no_memory(err);
}

archsim_status archsim_runs_note(archsim_runs *runs, archsim_location location, archsim_error *err,
                                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = archsim_arena_vprintf(&runs->arena, format, arguments);
    va_end(arguments);
    note = note ? archsim_arena_printf(&runs->arena, "%s: %s", location.file, note) : NULL;
    return note && archsim_array_push(&runs->notes, note) ? ARCHSIM_OK : archsim_no_memory(err);
}

archsim_status archsim_runs_note_instant(archsim_runs *runs, archsim_location location,
                                         size_t count, archsim_error *err)
{
    if (count == 0)
        return ARCHSIM_OK;
    return archsim_runs_note(runs, location, err, "%zu run%s of 0 s %s left out", count,
                             count == 1 ? "" : "s", count == 1 ? "is" : "are");
}

const char *const *archsim_runs_notes(const archsim_runs *runs, size_t *count)
{
    *count = runs->notes.count;
    return runs->notes.items;
}

size_t archsim_runs_unfinished(const archsim_runs *runs)
{
    return runs->unfinished;
}

archsim_status archsim_runs_parse(archsim_runs *runs, char *text, size_t size, const char *path,
                                  const archsim_runs_options *options, archsim_error *err)
{
    options = options ? options : &(const archsim_runs_options){0};
    size_t before = runs->list.count, notes = runs->notes.count, unfinished = 0;
    archsim_location location = {.file = path};
    archsim_status status;
    if (archsim_is_extrap(text))
        status = archsim_extrap_read(runs, text, path, options, err);
    else if (options->region || options->metric)
        status = archsim_fail_at(err, ARCHSIM_ERR_USAGE, location,
                                 "only Extra-P files have regions and metrics; choose a table's "
                                 "rows with -D column=value");
    else
        status = archsim_run_table_read(runs, fmemopen(text, size, "r"), path, options, &unfinished,
                                        err);
    if (status == ARCHSIM_OK && runs->list.count == before)
        status = archsim_bad_input(err, location, "the table has no runs%s; add one row for each",
                                   unfinished ? " that completed" : "");
    if (status == ARCHSIM_OK) {
        runs->unfinished += unfinished;
    } else {
        runs->list.count = before;
        runs->notes.count = notes;
    }
    return status;
}

archsim_status archsim_runs_load(archsim_runs *runs, const char *path,
                                 const archsim_runs_options *options, archsim_error *err)
{
    char *text;
    size_t size;
    ARCHSIM_TRY(archsim_file_read(path, &text, &size, err));
    archsim_status status = archsim_runs_parse(runs, text, size, path, options, err);
    free(text);
    return status;
}

archsim_status archsim_runs_read(archsim_runs *runs, const char *path, archsim_error *err)
{
    return archsim_runs_load(runs, path, NULL, err);
}
