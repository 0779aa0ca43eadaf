/* A table of runs, or the output of sacct. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/file.h"
#include "core/calibration/run_layout.h"
#include "core/calibration/runs.h"
#include "core/text/table.h"

typedef struct {
    archsim_runs *runs;
    archsim_table *table;
    archsim_arena arena;
    archsim_run_layout layout;
    int state, job;         /* -1 without such a column */
    char last_job[64];      /* whose steps may follow */
    archsim_setting *cells; /* these two have room for every column */
    archsim_quantity_text *spellings;
    size_t unfinished, instant;
} reader;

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

/* 12.batch and 12.0 are parts of job 12. Without a row for that job, its numbered steps are runs.
 */
static bool is_step(reader *r)
{
    const char *id = archsim_table_text(r->table, r->job);
    size_t length = strcspn(id, ".");
    if (!id[length]) {
        snprintf(r->last_job, sizeof r->last_job, "%s", id);
        return false;
    }
    return (strncmp(id, r->last_job, length) == 0 && strlen(r->last_job) == length) ||
           strncmp(id + length, ".batch", 6) == 0 || strncmp(id + length, ".extern", 7) == 0;
}

static archsim_status read_count(reader *r, archsim_run_role role, int64_t *count,
                                 archsim_error *err)
{
    const int *at = r->layout.at;
    *count = 0;
    if (at[role] < 0)
        return ARCHSIM_OK;
    const char *text = archsim_table_text(r->table, at[role]);
    bool optional = role == ARCHSIM_ROLE_THREADS || role == ARCHSIM_ROLE_PER_NODE ||
                    archsim_run_layout_is_value(&r->layout, at[role]);
    if (optional && !*text)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_table_whole(r->table, at[role], count, err));
    if (r->job >= 0 && *text && text[strlen(text) - 1] == 'K') /* sacct's 1.50K is 1,536 */
        *count = llround(fmin((double)*count * 1.024, 1e18));
    return ARCHSIM_OK;
}

static archsim_status read_row(reader *r, archsim_error *err)
{
    archsim_table *table = r->table;
    if (r->job >= 0 && is_step(r))
        return ARCHSIM_OK;
    if (r->state >= 0 && is_unfinished(archsim_table_text(table, r->state))) {
        r->unfinished++;
        return ARCHSIM_OK;
    }
    archsim_location location = archsim_table_location(table);
    archsim_measured_run run = {.source = location.file, .line = location.line, .values = r->cells};
    archsim_value seconds;
    ARCHSIM_TRY(archsim_table_quantity(table, r->layout.at[ARCHSIM_ROLE_SECONDS], ARCHSIM_TIME, "s",
                                       &seconds, err));
    run.seconds = archsim_value_real(seconds);
    int64_t counts[ARCHSIM_ROLE_SECONDS];
    for (archsim_run_role role = 0; role < ARCHSIM_ROLE_SECONDS; role++)
        ARCHSIM_TRY(read_count(r, role, &counts[role], err));
    archsim_run_layout_apply(&r->layout, counts, &run);
    /* One rank has nothing to communicate, and sacct counts whole seconds. */
    if (run.seconds == 0 && (run.cores == 1 || r->job >= 0)) {
        r->instant++;
        return ARCHSIM_OK;
    }
    for (int i = 0; i < r->layout.count; i++) {
        if (!archsim_run_layout_is_value(&r->layout, i) || !*archsim_table_name(table, i) ||
            !*archsim_table_text(table, i))
            continue;
        /* Left as written, a doubtful point would later be taken for a decimal one. */
        if (strchr(archsim_table_text(table, i), '.'))
            ARCHSIM_TRY(archsim_table_check_marks(table, i, err));
        r->cells[run.value_count++] = read_cell(table, i, &r->spellings[i]);
    }
    return archsim_runs_add(r->runs, &run, err);
}

static archsim_time_header time_header(const archsim_table *table, int column)
{
    return archsim_time_header_read(archsim_table_name(table, column),
                                    archsim_table_unit(table, column));
}

static archsim_status find_time(reader *r, archsim_error *err)
{
    archsim_run_layout *layout = &r->layout;
    int *scores = archsim_arena_alloc(&r->arena, (size_t)layout->count, sizeof *scores);
    if (!scores)
        return archsim_no_memory(err);
    bool has_greatest = false; /* beside time_max, time_min is not in minutes */
    for (int i = 0; i < layout->count; i++)
        has_greatest |= time_header(r->table, i).is_greatest;
    for (int i = 0; i < layout->count; i++) {
        archsim_time_header header = time_header(r->table, i);
        scores[i] = has_greatest && header.may_be_least && header.score > ARCHSIM_HEADER_LIKELY
                        ? ARCHSIM_HEADER_LIKELY
                        : header.score;
    }
    ARCHSIM_TRY(archsim_run_layout_choose(layout, ARCHSIM_ROLE_SECONDS, scores, err));
    int column = layout->at[ARCHSIM_ROLE_SECONDS];
    if (column < 0)
        return archsim_run_layout_lacks(layout, ARCHSIM_ROLE_SECONDS, err);
    archsim_time_header header = time_header(r->table, column);
    if (has_greatest && header.may_be_least)
        header.unit = NULL;
    if (header.unit || header.score > 0)
        archsim_table_set_unit(r->table, column, header.unit);
    if (header.score != ARCHSIM_HEADER_POSSIBLE || layout->given[ARCHSIM_ROLE_SECONDS])
        return ARCHSIM_OK;
    return archsim_runs_note(
        r->runs, layout->location, err,
        "'%s' is taken for the whole time; --column seconds=HEADER names another",
        layout->names[column]);
}

static archsim_status read_rows(reader *r, archsim_error *err)
{
    size_t count = (size_t)archsim_table_column_count(r->table);
    const char **names = archsim_arena_alloc(&r->arena, count, sizeof *names);
    r->cells = archsim_arena_alloc(&r->arena, count, sizeof *r->cells);
    r->spellings = archsim_arena_alloc(&r->arena, count, sizeof *r->spellings);
    if (!names || !r->cells || !r->spellings)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        names[i] = archsim_table_name(r->table, (int)i);
    r->layout.names = names;
    r->layout.count = (int)count;
    r->layout.location = archsim_table_location(r->table);
    r->state = archsim_table_find(r->table, "state status");
    r->job = archsim_table_find(r->table, "jobid jobidraw");
    ARCHSIM_TRY(archsim_run_layout_find(&r->layout, false, r->runs, err));
    ARCHSIM_TRY(find_time(r, err));
    for (bool found = true; found;) {
        ARCHSIM_TRY(archsim_table_next_measurement(r->table, &found, err));
        if (found)
            ARCHSIM_TRY(read_row(r, err));
    }
    return archsim_runs_note_instant(r->runs, r->layout.location, r->instant, err);
}

archsim_status archsim_run_table_read(archsim_runs *runs, FILE *stream, const char *path,
                                      const archsim_runs_options *options, size_t *unfinished,
                                      archsim_error *err)
{
    if (!stream)
        return archsim_file_fail(path, "read", err);
    reader r = {.runs = runs, .layout.options = options};
    archsim_headers known = {"seconds cores", archsim_run_header_is_known, options};
    ARCHSIM_TRY(archsim_table_open_by(stream, path, &known, &r.table, err));
    archsim_status status = read_rows(&r, err);
    *unfinished = r.unfinished;
    archsim_table_destroy(r.table);
    archsim_arena_clear(&r.arena);
    return status;
}
