/* The Standard Workload Format: 18 numbers a job, with -1 for what is unknown. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "core/text/lines.h"
#include "plan/jobs/log.h"

enum {
    ID,
    SUBMIT,
    WAIT,
    RUN,
    CORES,
    USED_MEMORY = 6,
    ASKED_CORES,
    ASKED_TIME,
    ASKED_MEMORY,
    STATUS,
    PRECEDING = 16,
    FIELDS = 18
};

enum {
    FIRST_PART = 2, /* the statuses of a job's separate runs, which its own row sums up */
    LAST_PART = 4,
    CANCELLED = 5
};

/* Returns what follows the number, or NULL. Nearly all are whole, and strtod is slow. */
static const char *read_number(const char *at, double *number)
{
    int64_t whole;
    const char *end = archsim_scan_digits(at + (*at == '-'), &whole);
    *number = *at == '-' ? 0 - (double)whole : (double)whole;
    if (!end || (*end && !archsim_is_blank(*end))) {
        char *stop;
        *number = strtod(at, &stop);
        end = stop;
    }
    return end > at && (!*end || archsim_is_blank(*end)) && isfinite(*number) ? end : NULL;
}

/* The count of the leading numbers; *at moves past them. */
static int read_fields(const char **at, double fields[FIELDS])
{
    int count = 0;
    for (const char *end; count < FIELDS && (end = read_number(*at, &fields[count])); count++)
        *at = archsim_skip_blanks(end);
    return count;
}

static bool claims(const char *line)
{
    double fields[FIELDS];
    return (*line == ';' && archsim_is_letter(*archsim_skip_blanks(line + 1))) ||
           read_fields(&line, fields) > RUN + 1;
}

static double header_value(const char *line, const char *key)
{
    double value;
    line = archsim_skip_blanks(line + 1);
    if (strncasecmp(line, key, strlen(key)) != 0)
        return 0;
    return read_number(archsim_skip_blanks(line + strlen(key)), &value) ? fmax(value, 0) : 0;
}

/* MetaCentrum's logs add the node of each core: {12,12,14}. */
static void add_hosts(archsim_log_reader *reader, char *list)
{
    list[strcspn(list, "}")] = '\0';
    for (char *name; (name = strsep(&list, ","));)
        archsim_log_add_host(reader, name, *name != '\0', -1);
}

/* When the job with this number ended; 0 if it is not there. The format numbers them in order. */
static double end_of(const archsim_job_log *log, double number)
{
    size_t low = 0;
    if (number < 0 || log->jobs.count == 0)
        return 0;
    for (size_t span = log->jobs.count; span > 1; span -= span / 2)
        low += strtod(log->jobs.items[low + span / 2].id, NULL) <= number ? span / 2 : 0;
    const archsim_logged_job *job = &log->jobs.items[low];
    return strtod(job->id, NULL) == number ? job->start_s + job->run_s : 0;
}

static void add_row(archsim_log_reader *reader, char *line, double origin_s)
{
    double fields[FIELDS];
    const char *rest = line;
    int count = read_fields(&rest, fields);
    if (count < FIELDS) {
        if (*rest)
            archsim_log_damaged(reader, "field %d is %s, which is not a number", count + 1,
                                archsim_quote_word(rest).text);
        else
            archsim_log_damaged(reader, "the row has %d of %d fields", count, FIELDS);
        return;
    }
    if (fields[STATUS] >= FIRST_PART && fields[STATUS] <= LAST_PART) {
        reader->log->other_records++;
        return;
    }
    if (fields[STATUS] == CANCELLED && fields[RUN] < 0) {
        archsim_log_skip(reader, ARCHSIM_SKIP_NEVER_STARTED);
        return;
    }
    double cores = fields[CORES] > 0 ? fields[CORES] : fields[ASKED_CORES];
    double kib = fields[ASKED_MEMORY] > 0 ? fields[ASKED_MEMORY] : fields[USED_MEMORY];
    double memory_bytes = 1024 * kib * cores;
    if (*rest == '{') {
        add_hosts(reader, line + (rest - line) + 1);
        memory_bytes = fields[ASKED_MEMORY]; /* there, in bytes for the whole job */
    }
    bool dated = fields[SUBMIT] > ARCHSIM_LOG_FIRST_DATE_S;
    double submit_s = fields[SUBMIT] < 0 ? NAN : fields[SUBMIT] + (dated ? 0 : origin_s);
    reader->log->dated = dated || origin_s > 0;
    reader->log->origin_s = dated ? NAN : origin_s;
    line[strcspn(line, " \t")] = '\0';
    archsim_log_add_job(
        reader, (archsim_logged_job){.id = line,
                                     .submit_s = submit_s,
                                     .start_s = fields[WAIT] < 0 ? NAN : submit_s + fields[WAIT],
                                     .run_s = fields[RUN],
                                     .eligible_s = end_of(reader->log, fields[PRECEDING]),
                                     .limit_s = fields[ASKED_TIME],
                                     .memory_bytes = fmax(memory_bytes, 0),
                                     .cores = (int64_t)ceil(fmin(fmax(cores, 0), 1e15))});
}

static archsim_status read_swf(archsim_log_reader *reader, archsim_error *err)
{
    (void)err;
    double origin_s = 0, nodes = 0, cores = (double)reader->log->stated_cores;
    for (char *line; (line = archsim_log_next_line(reader));) {
        if (*line != ';' && *line != '#') {
            add_row(reader, line, origin_s);
            continue;
        }
        origin_s = fmax(origin_s, header_value(line, "UnixStartTime:"));
        cores = fmax(cores, header_value(line, "MaxProcs:"));
        nodes = fmax(nodes, header_value(line, "MaxNodes:"));
    }
    /* Nodes that stand alone in the header are single cores, unless a job shows otherwise. */
    for (size_t i = 0; cores == 0 && i < reader->log->jobs.count; i++)
        nodes = (double)reader->log->jobs.items[i].cores > nodes ? 0 : nodes;
    cores = cores > 0 ? cores : nodes;
    reader->log->stated_cores = (int64_t)fmin(cores, INT32_MAX);
    return ARCHSIM_OK;
}

const archsim_log_format archsim_swf_format = {"Standard Workload Format", claims, read_swf, NULL,
                                               NULL};
