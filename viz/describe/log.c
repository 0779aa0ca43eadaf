/* A run's log for people: by start time, with what several elements do together on one line. */
#include <math.h>
#include <stdlib.h>

#include "viz/describe/describe.h"
#include "viz/gantt/log.h"
#include "viz/text/number.h"

enum {
    SHORT_LOG = 5000, /* rows; a longer log is only in the whole text */
    GLANCE_LINES = 16
};

/* In seconds however long it is, as the moments beside it are. */
static void put_seconds(archsim_section *table, const char *label, double seconds)
{
    const char *text =
        archsim_phrase(table->document, "%s", archsim_quantity_format(seconds, ARCHSIM_TIME).text);
    archsim_put_spelt(table, label, seconds, text);
}

/* A fold has no lane or operation. Among rows that start together it comes first. */
static int compare_action(const archsim_log_row *a, const archsim_log_row *b)
{
    if (a->start_s != b->start_s)
        return a->start_s < b->start_s ? -1 : 1;
    if (a->kind == ARCHSIM_FOLD || b->kind == ARCHSIM_FOLD)
        return a->kind != b->kind ? (int)b->kind - (int)a->kind : (a > b) - (a < b);
    if (a->end_s != b->end_s)
        return a->end_s < b->end_s ? -1 : 1;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    return (a->operation > b->operation) - (a->operation < b->operation);
}

static int compare_rows(const void *first, const void *second)
{
    const archsim_log_row *a = *(const archsim_log_row *const *)first;
    const archsim_log_row *b = *(const archsim_log_row *const *)second;
    int order = compare_action(a, b);
    if (order == 0 && a != b)
        order = a->lane != b->lane ? a->lane - b->lane : (a > b) - (a < b);
    return order;
}

typedef struct {
    const archsim_log_row *row;
    size_t lanes; /* that do the same */
} log_line;

/* Lines of the whole log must lose nothing, so there only what all lanes compute is joined. */
static size_t join_rows(const archsim_document *document, const archsim_result *run,
                        const archsim_log_row *const *rows, log_line *lines)
{
    size_t count = 0;
    for (size_t start = 0, end; start < run->log_count; start = end) {
        bool distinct = true;
        for (end = start + 1; end < run->log_count && !compare_action(rows[start], rows[end]);
             end++)
            distinct &= rows[end]->lane != rows[end - 1]->lane;
        bool lossless = end - start == run->lane_count && !archsim_moves_data(rows[start]->kind);
        if (distinct && (lossless || document->audience != ARCHSIM_FOR_READING)) {
            lines[count++] = (log_line){rows[start], end - start};
            continue;
        }
        for (size_t i = start; i < end; i++)
            lines[count++] = (log_line){rows[i], 1};
    }
    return count;
}

static const char *name_elements(archsim_document *document, const archsim_result *run,
                                 log_line line)
{
    if (line.row->kind == ARCHSIM_FOLD)
        return "(folded)";
    const char *first = run->lanes[line.row->lane].element;
    if (line.lanes == 1)
        return first;
    if (line.lanes == run->lane_count)
        return line.lanes == 2 ? "both" : "all";
    return archsim_phrase(document, "%s and %zu more", first, line.lanes - 1);
}

static const char *name_action(archsim_document *document, const archsim_result *run,
                               const archsim_log_row *row)
{
    if (row->kind == ARCHSIM_FOLD)
        return archsim_phrase(
            document, "the last %s repeats %s",
            archsim_duration(document, (row->end_s - row->start_s) / (double)row->repeats),
            archsim_counted(document, (double)row->repeats, "time"));
    if (row->kind == ARCHSIM_WAIT && row->operation >= 0)
        return archsim_phrase(document, "wait for %s", archsim_row_operation(run, row));
    return archsim_row_operation(run, row);
}

static void put_moment(archsim_section *table, const char *label, double seconds)
{
    double precision = table->document->audience == ARCHSIM_FOR_READING ? 1e-8 : 1e-5;
    archsim_put_cell(table, NULL, label, ARCHSIM_CELL_MOMENT,
                     (archsim_cell){.number = seconds, .other = seconds * precision});
}

static void put_line(archsim_section *table, const archsim_result *run, log_line line)
{
    const archsim_log_row *row = line.row;
    double took_s = row->end_s - row->start_s;
    bool sends = archsim_moves_data(row->kind) && line.lanes == 1;
    archsim_put_text(table, NULL, "Element", name_elements(table->document, run, line));
    archsim_put_text(table, NULL, "Operation", name_action(table->document, run, row));
    put_moment(table, "Start", row->start_s);
    put_moment(table, "End", row->end_s);
    put_seconds(table, "Took", took_s);
    archsim_put(table, NULL, "Share", ARCHSIM_CELL_SHARE, took_s / run->makespan_s);
    archsim_put(table, NULL, "Sent", ARCHSIM_CELL_BYTES, sends ? row->bytes : NAN);
    archsim_put_text(table, NULL, "To",
                     sends && row->peer >= 0 ? run->lanes[row->peer].element : NULL);
}

void archsim_add_log(archsim_document *document, const archsim_result *run)
{
    if (document->audience == ARCHSIM_FOR_PROGRAMS ||
        (document->audience != ARCHSIM_FOR_READING && run->log_count > SHORT_LOG))
        return;
    const archsim_log_row **rows = calloc(run->log_count + 1, sizeof *rows);
    log_line *lines = calloc(run->log_count + 1, sizeof *lines);
    document->failed |= !rows || !lines;
    if (rows && lines) {
        for (size_t i = 0; i < run->log_count; i++)
            rows[i] = &run->log[i];
        qsort(rows, run->log_count, sizeof *rows, compare_rows);
        size_t count = join_rows(document, run, rows, lines);
        archsim_section *table =
            archsim_add_table(document, NULL, "Log", count, count <= GLANCE_LINES ? count : 0);
        for (size_t i = 0; i < count && archsim_add_row(table); i++)
            put_line(table, run, lines[i]);
    }
    free(lines);
    free(rows);
}
