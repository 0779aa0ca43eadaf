/* A run's log as CSV, with its folds expanded. */
#include "core/base/map.h"
#include "viz/gantt/log.h"
#include "viz/text/number.h"
#include "viz/write/writers.h"

enum {
    REMEMBERED_TIMES = 1 << 14
};

typedef struct {
    double seconds;
    archsim_quantity_text digits;
} remembered_time;

typedef struct {
    const archsim_log_row *log;
    const double *rows_before; /* for each row of the log, the expanded rows before it */
    archsim_log_names names;
    /* Printing numbers is most of the work, and most rows start when another ends. */
    remembered_time *times;
    FILE *file;
} log_writer;

static void write_field(log_writer *writer, const char *text, char after)
{
    fputs_unlocked(text, writer->file);
    putc_unlocked(after, writer->file);
}

static const char *time_text(log_writer *writer, double seconds)
{
    remembered_time *slot =
        &writer->times[archsim_mix(archsim_bits_of(seconds)) % REMEMBERED_TIMES];
    if (slot->seconds != seconds || !slot->digits.text[0])
        *slot = (remembered_time){seconds, archsim_exact_text(seconds)};
    return slot->digits.text;
}

static void write_rows(log_writer *writer, size_t first, size_t end, double offset_s)
{
    for (size_t i = first; i < end && !ferror_unlocked(writer->file); i++) {
        const archsim_log_row *row = &writer->log[i];
        if (row->kind != ARCHSIM_FOLD) {
            write_field(writer, writer->names.elements[row->lane], ',');
            write_field(writer, writer->names.operations[row->operation], ',');
            write_field(writer, archsim_kind_text(row->kind), ',');
            write_field(writer, time_text(writer, row->start_s + offset_s), ',');
            write_field(writer, time_text(writer, row->end_s + offset_s), '\n');
        } else if (writer->rows_before[i] > writer->rows_before[row->first]) {
            double period_s = (row->end_s - row->start_s) / (double)row->repeats;
            for (int64_t repeat = 1; repeat <= row->repeats; repeat++)
                write_rows(writer, row->first, i, offset_s + (double)repeat * period_s);
        }
    }
}

static void count_rows(const archsim_result *run, double *before)
{
    for (size_t i = 0; i < run->log_count; i++) {
        const archsim_log_row *row = &run->log[i];
        bool fold = row->kind == ARCHSIM_FOLD;
        before[i + 1] =
            before[i] + (fold ? (double)row->repeats * (before[i] - before[row->first]) : 1);
    }
}

archsim_status archsim_write_log_csv(archsim_document *document, FILE *file, archsim_error *err)
{
    const archsim_result *run = document->run;
    double *rows_before = archsim_document_alloc(document, run->log_count + 1, sizeof(double));
    log_writer writer = {.log = run->log, .rows_before = rows_before, .file = file};
    writer.times = archsim_document_alloc(document, REMEMBERED_TIMES, sizeof *writer.times);
    if (!rows_before || !writer.times ||
        !archsim_log_names_escape(run, ARCHSIM_AS_CSV, &document->arena, &writer.names))
        return archsim_no_memory(err);

    count_rows(run, rows_before);
    if (!(rows_before[run->log_count] <= ARCHSIM_MAX_CSV_LOG_ROWS))
        return archsim_fail(err, ARCHSIM_ERR_LIMIT,
                            "the CSV log would have %s rows, and the limit is %s\n"
                            "Simulate fewer iterations, or write .h5 or .json, which keep loops "
                            "folded.",
                            archsim_count_text(rows_before[run->log_count]).text,
                            archsim_count_text(ARCHSIM_MAX_CSV_LOG_ROWS).text);
    fputs("element,operation,kind,start_s,end_s\n", file);
    write_rows(&writer, 0, run->log_count, 0);
    return ARCHSIM_OK;
}
