/* A run's log in the Trace Event format, which ui.perfetto.dev opens. Each track is a thread. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "viz/gantt/log.h"
#include "viz/text/number.h"
#include "viz/write/writers.h"

enum {
    FOLD_THREAD = 1,
    FIRST_THREAD
};

/* printf would take most of the time. */
#define WRITE_TEXTS(file, ...) write_texts(file, (const char *const[]){__VA_ARGS__, NULL})

static void write_texts(FILE *file, const char *const *texts)
{
    for (; *texts; texts++)
        fputs_unlocked(*texts, file);
}

static char *put_microseconds(char *text, const char *key, int64_t nanoseconds)
{
    char *point = archsim_put_digits(stpcpy(text, key), (uint64_t)nanoseconds / 1000, 1);
    return archsim_put_digits(stpcpy(point, "."), (uint64_t)nanoseconds % 1000, 3);
}

/* Perfetto rounds a start and a duration to nanoseconds one by one, and drops a slice that then
 * overlaps its neighbour. So both ends are rounded here. */
static void write_span(const archsim_log_row *row, size_t thread, FILE *file)
{
    int64_t start_ns = llround(row->start_s * 1e9), end_ns = llround(row->end_s * 1e9);
    char text[160];
    char *end = archsim_put_digits(stpcpy(text, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":"), thread, 1);
    end = put_microseconds(end, ",\"ts\":", start_ns);
    put_microseconds(end, ",\"dur\":", end_ns > start_ns ? end_ns - start_ns : 0);
    WRITE_TEXTS(file, text, ",\"cat\":\"", archsim_kind_text(row->kind), "\",\"name\":");
}

static void write_thread(size_t thread, const char *name, FILE *file)
{
    fprintf(file,
            ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%zu,\"name\":\"thread_sort_index\","
            "\"args\":{\"sort_index\":%zu}}"
            ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%zu,\"name\":\"thread_name\",\"args\":{\"name\":",
            thread, thread, thread);
    archsim_write_escaped(file, name, ARCHSIM_AS_JSON);
    fputs("}}", file);
}

static void write_threads(archsim_document *document, const archsim_tracks *tracks, FILE *file)
{
    const archsim_result *run = document->run;
    if (run->folded_s > 0)
        write_thread(FOLD_THREAD, "folded iterations", file);
    for (size_t lane = 0; lane < run->lane_count; lane++) {
        for (size_t track = 0; track < tracks->first[lane + 1] - tracks->first[lane]; track++) {
            const char *name = run->lanes[lane].element;
            size_t own = track;
            if (track >= tracks->first_transfer[lane]) {
                name = archsim_phrase(document, "%s transfers", name);
                own -= tracks->first_transfer[lane];
            }
            write_thread(FIRST_THREAD + tracks->first[lane] + track,
                         own ? archsim_phrase(document, "%s (%zu)", name, own + 1) : name, file);
        }
    }
}

static void write_row(const archsim_log_row *row, size_t thread, const archsim_log_names *names,
                      FILE *file)
{
    write_span(row, thread, file);
    const char *name = names->operations[row->operation];
    if (row->kind == ARCHSIM_WAIT && row->operation >= 0)
        WRITE_TEXTS(file, "\"wait\",\"args\":{\"for\":", name, "}}");
    else if (archsim_moves_data(row->kind))
        WRITE_TEXTS(file, name, ",\"args\":{\"bytes\":", archsim_exact_text(row->bytes).text,
                    ",\"to\":", row->peer >= 0 ? names->elements[row->peer] : "null", "}}");
    else
        WRITE_TEXTS(file, name, "}");
}

static void write_fold(const archsim_log_row *row, FILE *file)
{
    write_span(row, FOLD_THREAD, file);
    fprintf(file, "\"folded: repeats %s more time%s\",\"args\":{\"repeats\":%" PRId64,
            archsim_count_text((double)row->repeats).text, row->repeats == 1 ? "" : "s",
            row->repeats);
    fprintf(file, ",\"period_s\":%s}}",
            archsim_exact_text((row->end_s - row->start_s) / (double)row->repeats).text);
}

archsim_status archsim_write_trace(archsim_document *document, FILE *file, archsim_error *err)
{
    const archsim_result *run = document->run;
    if (run->makespan_s * 1e9 >= 0x1p63)
        return archsim_fail(err, ARCHSIM_ERR_LIMIT,
                            "a Perfetto trace cannot last longer than 292 years\n"
                            "Simulate fewer iterations, or write .svg, .html or .h5.");
    archsim_log_names names;
    archsim_tracks tracks;
    if (!archsim_log_names_escape(run, ARCHSIM_AS_JSON, &document->arena, &names) ||
        !archsim_tracks_assign(run, ARCHSIM_WAITS_APART, &document->arena, &tracks))
        return archsim_no_memory(err);

    /* No displayTimeUnit: older versions of Perfetto take it for the unit of the times. */
    fputs("{\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":",
          file);
    archsim_write_escaped(file, document->title, ARCHSIM_AS_JSON);
    fputs("}}", file);
    write_threads(document, &tracks, file);
    for (size_t i = 0; i < run->log_count && !ferror_unlocked(file); i++) {
        const archsim_log_row *row = &run->log[i];
        if (row->kind == ARCHSIM_FOLD)
            write_fold(row, file);
        else
            write_row(row, FIRST_THREAD + tracks.first[row->lane] + tracks.of_row[i], &names, file);
    }
    fputs("\n],\"otherData\":{\"answer\":", file);
    archsim_write_escaped(file, document->answer, ARCHSIM_AS_JSON);
    fputs(",\"trust\":", file);
    archsim_write_escaped(file, document->caption, ARCHSIM_AS_JSON);
    fputs("}}\n", file);
    return ARCHSIM_OK;
}
