/* Opening a job log, telling its format, and collecting its rows. */
#include "plan/jobs/log.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "core/base/file.h"
#include "core/text/lines.h"
#include "core/text/words.h"

#define LATEST_S 1e11 /* the year 5138 */
#define DAY_S 86400.0

enum {
    HEAD_BYTES = 1 << 18
};

static const archsim_log_format *const formats[] = {
    &archsim_pbs_format, &archsim_jobcomp_format, &archsim_torque_table_format,
    &archsim_swf_format, &archsim_sacct_format,   &archsim_sacct_table_format};

static bool may_go_on(const archsim_log_reader *reader)
{
    return !reader->failed && reader->log->jobs.count <= ARCHSIM_MAX_LOG_JOBS;
}

bool archsim_log_next_row(archsim_log_reader *reader, archsim_status *status, archsim_error *err)
{
    bool found = false;
    *status = may_go_on(reader) ? archsim_table_next(reader->table, &found, err) : ARCHSIM_OK;
    reader->location.line = archsim_table_location(reader->table).line;
    return found && *status == ARCHSIM_OK;
}

char *archsim_log_next_line(archsim_log_reader *reader)
{
    archsim_lines *lines = &reader->lines;
    while (may_go_on(reader)) {
        lines->location = reader->location;
        if (lines->at == lines->end)
            reader->lines_status = archsim_lines_fill(lines, &reader->lines_error);
        if (reader->lines_status != ARCHSIM_OK || lines->at == lines->end)
            break;
        /* Logs that were joined have a byte order mark at each seam. */
        char *start = (char *)archsim_skip_blanks(archsim_text_start(lines->at));
        char *end = rawmemchr(start, '\n');
        lines->at = end + 1;
        reader->location.line++;
        while (end > start && isspace((unsigned char)end[-1]))
            end--;
        *end = '\0';
        if (*start)
            return start;
    }
    return NULL;
}

static const char *keep(archsim_log_reader *reader, const char *text)
{
    const char *copy = archsim_arena_text(&reader->log->arena, text);
    reader->failed |= !copy;
    return copy;
}

/* The name's number; -1 when memory runs out. */
static int64_t number_name(archsim_log_reader *reader, archsim_names *names, const char *name)
{
    int64_t number = archsim_names_keep(names, name, &reader->log->arena);
    reader->failed |= number < 0;
    return number;
}

void archsim_log_skip(archsim_log_reader *reader, archsim_skip_cause cause)
{
    archsim_job_log *log = reader->log;
    log->slices.count = reader->row_slices;
    if (log->skipped[cause].count++ > 0)
        return;
    log->skipped[cause].first =
        archsim_arena_printf(&log->arena, "%s:%d", reader->location.file, reader->location.line);
    reader->failed |= !log->skipped[cause].first;
}

void archsim_log_damaged(archsim_log_reader *reader, const char *format, ...)
{
    archsim_skipped *damaged = &reader->log->skipped[ARCHSIM_SKIP_DAMAGED];
    archsim_log_skip(reader, ARCHSIM_SKIP_DAMAGED);
    if (damaged->count > 1)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *what = archsim_arena_vprintf(&reader->log->arena, format, arguments);
    va_end(arguments);
    archsim_error_set(&reader->damage, reader->location, "%s", what ? what : "");
    damaged->first = keep(reader, reader->damage.message);
}

void archsim_log_set_cluster(archsim_log_reader *reader, const char *name)
{
    if (*name && !reader->first_cluster)
        reader->first_cluster = keep(reader, name);
    bool is_other = *name && reader->first_cluster && strcmp(name, reader->first_cluster) != 0;
    reader->cluster = is_other ? name : NULL;
}

void archsim_log_add_host(archsim_log_reader *reader, const char *name, int64_t cores, int64_t slot)
{
    archsim_job_log *log = reader->log;
    char full_name[512];
    if (reader->cluster) {
        snprintf(full_name, sizeof full_name, "%.200s/%.300s", reader->cluster, name);
        name = full_name;
    }
    int64_t number = cores > 0 ? number_name(reader, &log->host_names, name) : -1;
    if (number == (int64_t)log->hosts.count)
        reader->failed |= !archsim_array_push(&log->hosts, (archsim_logged_host){0});
    if (number < 0 || reader->failed)
        return;
    archsim_logged_host *host = &log->hosts.items[number];
    host->unnumbered |= slot < 0;
    if (slot >= host->slots)
        host->slots = (int32_t)slot + 1;
    if (host->slice < reader->row_slices || host->slice >= log->slices.count ||
        log->slices.items[host->slice].node != number) {
        host->slice = log->slices.count;
        reader->failed |=
            !archsim_array_push(&log->slices, (archsim_job_slice){(int32_t)number, 0});
    }
    if (reader->failed)
        return;
    int32_t *held = &log->slices.items[host->slice].cores;
    *held = (int32_t)fmin((double)(*held + cores), INT32_MAX);
}

int64_t archsim_log_host_cores(const archsim_log_reader *reader)
{
    int64_t cores = 0;
    for (size_t i = reader->row_slices; i < reader->log->slices.count; i++)
        cores += reader->log->slices.items[i].cores;
    return cores;
}

void archsim_log_share_cores(archsim_log_reader *reader, int64_t cores)
{
    archsim_job_slices *slices = &reader->log->slices;
    int64_t count = (int64_t)(slices->count - reader->row_slices);
    if (count > cores || cores > INT32_MAX)
        slices->count = reader->row_slices;
    for (size_t i = reader->row_slices; i < slices->count; i++) {
        archsim_job_slice *slice = &slices->items[i];
        slice->cores =
            (int32_t)(cores / count + ((int64_t)(i - reader->row_slices) < cores % count));
        reader->log->hosts.items[slice->node].unnumbered = true;
    }
}

/* Exports of adjoining periods both hold the jobs that span their border. */
static bool is_repeated(archsim_log_reader *reader, const archsim_logged_job *job)
{
    if (!*job->id)
        return false;
    double facts[] = {job->submit_s, job->start_s, job->run_s, (double)job->cores};
    uint64_t key =
        archsim_hash_bytes(archsim_hash_bytes(0, job->id, strlen(job->id)), facts, sizeof facts);
    if (reader->cluster)
        key = archsim_hash_bytes(key, reader->cluster, strlen(reader->cluster));
    if (archsim_map_find(&reader->seen, key) >= 0)
        return true;
    reader->failed |= !archsim_map_put(&reader->seen, key, 0);
    return false;
}

static void store_job(archsim_log_reader *reader, archsim_logged_job job)
{
    archsim_job_log *log = reader->log;
    if (archsim_log_host_cores(reader) != job.cores)
        log->slices.count = reader->row_slices;
    job.first_slice = reader->row_slices;
    job.slice_count = (int32_t)(log->slices.count - reader->row_slices);
    reader->row_slices = log->slices.count;
    job.id = keep(reader, job.id);
    int64_t queue = job.queue ? number_name(reader, &log->queues, job.queue) : -1;
    job.queue = queue < 0 ? NULL : log->queues.list.items[queue];
    job.limit_s = job.limit_s > 0 && job.limit_s < LATEST_S ? job.limit_s : NAN;
    job.eligible_s =
        job.eligible_s > job.submit_s ? fmin(job.eligible_s, job.start_s) : job.submit_s;
    job.eligible_s = job.eligible_s < LATEST_S ? job.eligible_s : job.submit_s;
    job.suspended_s = job.suspended_s > 0 && job.suspended_s < LATEST_S ? job.suspended_s : 0;
    log->first_s = fmin(log->first_s, job.submit_s);
    log->last_s = fmax(log->last_s, fmax(job.submit_s, job.start_s) + job.run_s);
    reader->failed |= !archsim_array_push(&log->jobs, job);
}

void archsim_log_add_job(archsim_log_reader *reader, archsim_logged_job job)
{
    job.submit_s = fmin(job.submit_s, job.start_s); /* also where the log gives no submission */
    if (!(job.run_s >= 0 && job.submit_s >= 0 &&
          fmax(job.submit_s, job.start_s) + job.run_s < LATEST_S))
        archsim_log_skip(reader, ARCHSIM_SKIP_NO_TIME);
    else if (job.cores <= 0)
        archsim_log_skip(reader, ARCHSIM_SKIP_NO_CORES);
    else if (is_repeated(reader, &job))
        archsim_log_skip(reader, ARCHSIM_SKIP_REPEATED);
    else
        store_job(reader, job);
}

/* A file through zlib, whose head was read to tell its format, and is served again. */
typedef struct {
    gzFile packed;
    size_t size, served;
    char head[HEAD_BYTES + 1];
} source;

static ssize_t read_source(void *cookie, char *bytes, size_t size)
{
    source *from = cookie;
    size = size < HEAD_BYTES ? size : HEAD_BYTES;
    if (from->served == from->size)
        return gzread(from->packed, bytes, (unsigned)size);
    size = size < from->size - from->served ? size : from->size - from->served;
    memcpy(bytes, from->head + from->served, size);
    from->served += size;
    return (ssize_t)size;
}

static const archsim_log_format *tell_format(char *head)
{
    const archsim_log_format *found = NULL;
    for (char *line = head; *line && !found;) {
        char *end = line + strcspn(line, "\n");
        char ending = *end;
        *end = '\0';
        for (size_t i = 0; i < ARCHSIM_COUNT(formats) && !found; i++) {
            if (formats[i]->claims(archsim_skip_blanks(archsim_text_start(line))))
                found = formats[i];
        }
        *end = ending;
        line = end + (ending != '\0');
    }
    return found;
}

static archsim_status check_source(const source *from, const char *path, archsim_error *err)
{
    int code;
    gzerror(from->packed, &code);
    if (code == Z_ERRNO)
        return archsim_file_fail(path, "read", err);
    if (code == Z_MEM_ERROR)
        return archsim_no_memory(err);
    if (code != Z_OK)
        return archsim_bad_input(err, ((archsim_location){path, 0}),
                                 "the gzip data is damaged or cut off\nCopy the file again.");
    return ARCHSIM_OK;
}

static archsim_status read_stream(archsim_log_reader *reader, const archsim_log_format *format,
                                  FILE *file, archsim_error *err)
{
    if (!file)
        return archsim_no_memory(err);
    archsim_headers known = {format->headers, format->is_header, reader};
    if (format->headers)
        ARCHSIM_TRY(
            archsim_table_open_by(file, reader->location.file, &known, &reader->table, err));
    else
        reader->lines.file = file;
    reader->counts = ARCHSIM_COUNTS_UNSEEN;
    archsim_status status = format->read(reader, err);
    reader->cluster = NULL;
    if (format->headers) {
        archsim_table_destroy(reader->table);
        reader->table = NULL;
        return status;
    }
    archsim_lines_release(&reader->lines);
    if (reader->lines_status == ARCHSIM_OK)
        return status;
    return archsim_fail(err, reader->lines_status, "%s", reader->lines_error.message);
}

static archsim_status read_rows(archsim_log_reader *reader, source *from, archsim_error *err)
{
    int size = gzread(from->packed, from->head, HEAD_BYTES);
    ARCHSIM_TRY(check_source(from, reader->location.file, err));
    from->size = (size_t)size;
    if (memchr(from->head, '\0', from->size < 4 ? from->size : 4))
        return archsim_bad_input(err, reader->location,
                                 "this is not plain text\nSave the log as UTF-8.");
    const archsim_log_format *format = tell_format(from->head);
    if (!format && reader->options->header_count > 0)
        format = &archsim_sacct_table_format;
    if (!(format && format->headers) && strchr(from->head, '\r') && !strchr(from->head, '\n'))
        return archsim_bad_input(err, reader->location,
                                 "the lines end in a carriage return alone\nSave the log with Unix "
                                 "or Windows line ends.");
    if (!format && !from->head[strspn(from->head, " \t\r\n")])
        return ARCHSIM_OK; /* PBS leaves an empty file for a quiet day */
    if (!format)
        return archsim_bad_input(
            err, reader->location,
            "this is not a job log\nGive a Standard Workload Format file, the "
            "output of sacct, a PBS or TORQUE accounting file, or a table with "
            "the columns start, end and cores. Name other headers as in "
            "--column start=HEADER.");
    if (reader->options->header_count > 0 && format != &archsim_sacct_format &&
        format != &archsim_sacct_table_format)
        return archsim_fail_at(err, ARCHSIM_ERR_USAGE, reader->location,
                               "--column is for tables, but this is %s; leave it out",
                               format->name);
    reader->log->format = format->name;
    archsim_status status = read_stream(
        reader, format, fopencookie(from, "r", (cookie_io_functions_t){.read = read_source}), err);
    ARCHSIM_TRY(check_source(from, reader->location.file, err));
    if (reader->log->jobs.count > ARCHSIM_MAX_LOG_JOBS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, reader->location,
                               "a log may hold at most %d jobs; split it", ARCHSIM_MAX_LOG_JOBS);
    return status;
}

static archsim_status read_file(archsim_log_reader *reader, const char *path, archsim_error *err)
{
    source *from = calloc(1, sizeof *from);
    if (!from)
        return archsim_no_memory(err);
    reader->location = (archsim_location){path, 0};
    from->packed = gzopen(path, "rbe");
    archsim_status status =
        from->packed ? read_rows(reader, from, err) : archsim_file_fail(path, "read", err);
    gzclose(from->packed);
    free(from);
    return status;
}

/* A log of which nothing could be read is a fault; one whose jobs never ran is not. */
static archsim_status check_rows(const archsim_log_reader *reader, archsim_error *err)
{
    const archsim_job_log *log = reader->log;
    int64_t rows = (int64_t)log->jobs.count;
    for (int cause = 0; cause < ARCHSIM_SKIP_CAUSES; cause++)
        rows += log->skipped[cause].count;
    if (rows == 0)
        return archsim_bad_input(err, ((archsim_location){reader->location.file, 0}),
                                 "the log holds no jobs");
    if (log->jobs.count == 0 && log->skipped[ARCHSIM_SKIP_DAMAGED].count > 0)
        return archsim_fail(err, ARCHSIM_ERR_INPUT, "%s\nNo job of the log could be read as %s.",
                            reader->damage.message, log->format);
    return ARCHSIM_OK;
}

static archsim_status read_files(archsim_log_reader *reader, const char *const *paths, size_t count,
                                 archsim_error *err)
{
    archsim_job_log *log = reader->log;
    ARCHSIM_TRY(archsim_zone_create(log->timezone, &reader->zone, err));
    for (size_t i = 0; i < count; i++)
        ARCHSIM_TRY(read_file(reader, paths[i], err));
    archsim_pbs_finish(reader);
    archsim_log_split_suspended(reader);
    ARCHSIM_TRY(reader->failed ? archsim_no_memory(err) : check_rows(reader, err));
    log->name = count == 1 ? keep(reader, basename(paths[0]))
                           : archsim_arena_printf(&log->arena, "%s and %zu more",
                                                  basename(paths[0]), count - 1);
    return log->name ? ARCHSIM_OK : archsim_no_memory(err);
}

archsim_status archsim_job_log_load(const char *const *paths, size_t path_count,
                                    const archsim_job_log_options *options, archsim_job_log **out,
                                    archsim_error *err)
{
    *out = NULL;
    options = options ? options : &(const archsim_job_log_options){0};
    archsim_log_reader reader = {.log = malloc(sizeof *reader.log), .options = options};
    if (!reader.log)
        return archsim_no_memory(err);
    *reader.log = (archsim_job_log){.first_s = NAN, .last_s = NAN, .origin_s = NAN, .dated = true};
    if (options->timezone)
        reader.log->timezone = keep(&reader, options->timezone);
    archsim_status status = read_files(&reader, paths, path_count, err);
    if (status == ARCHSIM_OK)
        *out = reader.log;
    else
        archsim_job_log_destroy(reader.log);
    archsim_zone_destroy(reader.zone);
    archsim_map_clear(&reader.seen);
    archsim_names_clear(&reader.pbs_ids);
    free(reader.pbs_jobs.items);
    return status;
}

void archsim_job_log_destroy(archsim_job_log *log)
{
    if (!log)
        return;
    free(log->jobs.items);
    free(log->slices.items);
    free(log->hosts.items);
    archsim_names_clear(&log->host_names);
    archsim_names_clear(&log->queues);
    archsim_arena_clear(&log->arena);
    free(log);
}

/* "30d", "36h", or seconds as the log itself counts them. */
static bool read_offset(const archsim_job_log *log, const char *text, double *moment_s)
{
    char *unit;
    double number = strtod(text, &unit),
           start_s = isnan(log->origin_s) ? log->first_s : log->origin_s;
    archsim_value value;
    if (unit == text || !(number >= 0 && number < LATEST_S))
        return false;
    if (!*unit)
        *moment_s = number >= start_s && start_s > 0 ? number : start_s + number;
    else if (strcmp(archsim_skip_blanks(unit), "d") == 0)
        *moment_s = start_s + number * DAY_S;
    else if (archsim_quantity_parse(text, ARCHSIM_TIME, (archsim_location){0}, &value, NULL))
        return false;
    else
        *moment_s = start_s + archsim_value_real(value);
    return true;
}

archsim_status archsim_job_log_moment(const archsim_job_log *log, const char *text,
                                      double *moment_s, archsim_error *err)
{
    if (read_offset(log, text, moment_s))
        return ARCHSIM_OK;
    archsim_zone *zone;
    archsim_stamp stamp = {0};
    ARCHSIM_TRY(archsim_zone_create(log->timezone, &zone, err));
    bool read = archsim_stamp_read(text, zone, &stamp);
    archsim_zone_destroy(zone);
    *moment_s = (double)stamp.seconds;
    if (read && log->dated)
        return ARCHSIM_OK;
    return archsim_fail(err, ARCHSIM_ERR_USAGE,
                        "'%s' is not a moment of %s%s\nWrite %sa time after its start, such as 36h "
                        "or 30d.",
                        text, log->name, log->dated ? "" : ", which has no dates",
                        log->dated ? "a date, such as 2024-03-01 or 2024-03-01T08:00, or " : "");
}
