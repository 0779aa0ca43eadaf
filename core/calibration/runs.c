#include "core/calibration/runs.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/file.h"
#include "core/text/table.h"

/* Beside one of the others, a column called time is likely the time of day. */
#define SECONDS_NAMES "seconds time_s runtime elapsed time walltime wall_time"
#define CORES_NAMES "cores ncpus"

enum {
    MOST_CORES = 1000000000
};

struct archsim_runs {
    archsim_arena arena;
    ARCHSIM_ARRAY(archsim_measured_run) list;
    size_t unfinished;
};

/* Where the fixed columns are; -1 for one that is absent. */
typedef struct {
    int seconds, cores, threads, per_node, state;
} layout;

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

/* "2d" and "yes" mean as much without the table, and may be a parameter's choices. */
static bool stands_alone(const char *text, archsim_dimension dimension, double number)
{
    archsim_value value;
    if (!isalpha((unsigned char)text[strlen(text) - 1]))
        return false;
    return isalpha((unsigned char)*text) ||
           (archsim_quantity_parse(text, dimension, (archsim_location){0}, &value, NULL) ==
                ARCHSIM_OK &&
            archsim_value_real(value) == number);
}

/*
 * A cell whose parameter is not known yet. A quantity is respelt, so that the table's decimal mark
 * and its header's unit apply; anything else stays as written, and its number is NaN.
 */
static archsim_setting read_cell(archsim_table *table, int column, archsim_quantity_text *spelling)
{
    const archsim_dimension dimensions[] = {ARCHSIM_NUMBER, ARCHSIM_TIME,      ARCHSIM_SIZE,
                                            ARCHSIM_RATE,   ARCHSIM_BANDWIDTH, ARCHSIM_ENERGY,
                                            ARCHSIM_POWER};
    archsim_setting cell = {archsim_table_name(table, column), archsim_table_text(table, column),
                            NAN};
    if (strcasecmp(cell.name, "version") == 0)
        return cell; /* 1.10 is not 1.1 */
    for (size_t i = 0; i < ARCHSIM_COUNT(dimensions); i++) {
        archsim_value value;
        if (archsim_table_quantity(table, column, dimensions[i], NULL, &value, NULL) != ARCHSIM_OK)
            continue;
        cell.number = archsim_value_real(value);
        if (stands_alone(cell.text, dimensions[i], cell.number))
            break;
        if (i == 0 && value.is_integer)
            snprintf(spelling->text, sizeof spelling->text, "%" PRId64, value.integer);
        else
            *spelling = archsim_quantity_exact(cell.number, dimensions[i]);
        cell.text = spelling->text;
        break;
    }
    return cell;
}

static archsim_status read_optional(archsim_table *table, int column, int64_t *whole,
                                    archsim_error *err)
{
    if (column < 0 || !*archsim_table_text(table, column))
        return ARCHSIM_OK;
    return archsim_table_whole(table, column, whole, err);
}

/* Slurm's job states but COMPLETED. It cuts a long one short, and adds who cancelled a job. */
static bool is_unfinished(const char *state)
{
    static const char *const starts[] = {"BOOT_FAIL", "CANCEL",  "DEADLINE", "FAIL",    "NODE_FAIL",
                                         "OUT_OF_M",  "PENDING", "PREEMPT",  "REQUEUE", "REVOKED",
                                         "RESIZING",  "RUNNING", "SUSPEND",  "TIMEOUT"};
    for (size_t i = 0; i < ARCHSIM_COUNT(starts); i++) {
        if (strncasecmp(state, starts[i], strlen(starts[i])) == 0)
            return true;
    }
    return false;
}

size_t archsim_runs_unfinished(const archsim_runs *runs)
{
    return runs->unfinished;
}

/* cells and spellings have room for every column. */
static archsim_status read_row(archsim_runs *runs, archsim_table *table, const layout *at,
                               archsim_setting *cells, archsim_quantity_text *spellings,
                               archsim_error *err)
{
    if (at->state >= 0 && is_unfinished(archsim_table_text(table, at->state))) {
        runs->unfinished++;
        return ARCHSIM_OK;
    }
    archsim_location location = archsim_table_location(table);
    archsim_measured_run run = {.source = location.file, .line = location.line, .values = cells};
    archsim_value seconds;
    ARCHSIM_TRY(archsim_table_quantity(table, at->seconds, ARCHSIM_TIME, "s", &seconds, err));
    run.seconds = archsim_value_real(seconds);
    ARCHSIM_TRY(archsim_table_whole(table, at->cores, &run.cores, err));
    ARCHSIM_TRY(read_optional(table, at->threads, &run.threads, err));
    ARCHSIM_TRY(read_optional(table, at->per_node, &run.per_node, err));
    for (int i = 0; i < archsim_table_column_count(table); i++) {
        bool fixed = i == at->seconds || i == at->cores || i == at->threads || i == at->per_node;
        if (fixed || !*archsim_table_name(table, i) || !*archsim_table_text(table, i))
            continue;
        /* Left as written, a doubtful point would later be taken for a decimal one. */
        if (strchr(archsim_table_text(table, i), '.'))
            ARCHSIM_TRY(archsim_table_check_marks(table, i, err));
        cells[run.value_count++] = read_cell(table, i, &spellings[i]);
    }
    return archsim_runs_add(runs, &run, err);
}

static archsim_status read_rows(archsim_runs *runs, archsim_table *table, archsim_error *err)
{
    layout at = {.threads = archsim_table_find(table, "threads"),
                 .per_node = archsim_table_find(table, "per_node"),
                 .state = archsim_table_find(table, "state status")};
    ARCHSIM_TRY(archsim_table_require(table, SECONDS_NAMES, &at.seconds, err));
    ARCHSIM_TRY(archsim_table_require(table, CORES_NAMES, &at.cores, err));

    size_t columns = (size_t)archsim_table_column_count(table);
    archsim_setting *cells = calloc(columns, sizeof *cells);
    archsim_quantity_text *spellings = calloc(columns, sizeof *spellings);
    archsim_status status = cells && spellings ? ARCHSIM_OK : archsim_no_memory(err);
    for (bool found = true; status == ARCHSIM_OK && found;) {
        status = archsim_table_next_measurement(table, &found, err);
        if (status == ARCHSIM_OK && found)
            status = read_row(runs, table, &at, cells, spellings, err);
    }
    free(cells);
    free(spellings);
    return status;
}

archsim_status archsim_runs_read_stream(archsim_runs *runs, FILE *stream, const char *path,
                                        archsim_error *err)
{
    if (!stream)
        return archsim_file_fail(path, "read", err);
    archsim_table *table;
    ARCHSIM_TRY(
        archsim_table_open_stream(stream, path, SECONDS_NAMES " " CORES_NAMES, &table, err));
    size_t before = runs->list.count;
    archsim_status status = read_rows(runs, table, err);
    if (status == ARCHSIM_OK && runs->list.count == before)
        status = archsim_bad_input(err, (archsim_location){.file = path},
                                   "the table has no runs%s; add one row for each",
                                   runs->unfinished ? " that completed" : "");
    if (status != ARCHSIM_OK)
        runs->list.count = before;
    archsim_table_destroy(table);
    return status;
}

archsim_status archsim_runs_read(archsim_runs *runs, const char *path, archsim_error *err)
{
    return archsim_runs_read_stream(runs, fopen(path, "re"), path, err);
}
