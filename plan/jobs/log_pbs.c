/* PBS and TORQUE accounting: "date time;type;id;key=value ...". A job is its E record. */
#include <math.h>
#include <stdlib.h>

#include "core/text/lines.h"
#include "plan/jobs/log.h"

#define CLOCK_SLACK_S 60.0 /* a node times the job, and the server its start and end */

enum {
    QUEUE,
    CREATED,
    QUEUED,
    ELIGIBLE,
    START,
    END,
    HOSTS,
    ASKED_CORES,
    CRAY_CORES,
    ASKED_MEMORY,
    ASKED_CORE_MEMORY,
    ASKED_TIME,
    USED_TIME,
    ARRAY_RANGE,
    KEYS
};

static const char *const keys[KEYS] = {
    [QUEUE] = "queue",
    [CREATED] = "ctime",
    [QUEUED] = "qtime",
    [ELIGIBLE] = "etime",
    [START] = "start",
    [END] = "end",
    [HOSTS] = "exec_host",
    [ASKED_CORES] = "Resource_List.ncpus",
    [CRAY_CORES] = "Resource_List.mppwidth",
    [ASKED_MEMORY] = "Resource_List.mem",
    [ASKED_CORE_MEMORY] = "Resource_List.pmem",
    [ASKED_TIME] = "Resource_List.walltime",
    [USED_TIME] = "resources_used.walltime",
    [ARRAY_RANGE] = "array_indices",
};

static bool claims(const char *line)
{
    const char *end = line + strspn(line, "0123456789/: ");
    return end - line >= 14 && memchr(line, '/', 3) && *end == ';' && archsim_is_letter(end[1]) &&
           end[2] == ';';
}

/* Values may be quoted, and then hold blanks. */
static void find_values(char *at, const char *values[KEYS])
{
    while (*at) {
        char *key = at;
        at += strcspn(at, "= ");
        if (*at != '=') {
            at += *at != '\0';
            continue;
        }
        *at++ = '\0';
        char *close = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
        const char *value = close ? at + 1 : at;
        at = close ? close : at + strcspn(at, " ");
        if (*at)
            *at++ = '\0';
        for (int i = 0; i < KEYS; i++) {
            if (*key == *keys[i] && strcmp(key, keys[i]) == 0)
                values[i] = value;
        }
    }
}

static bool read_value(int key, const char *text, double *number)
{
    int64_t whole;
    const char *rest;
    if (key == ASKED_TIME || key == USED_TIME)
        return archsim_pbs_duration(text, number);
    if (key == ASKED_MEMORY || key == ASKED_CORE_MEMORY) {
        bool read = archsim_log_size(text, 1, number, &rest);
        *number *= read && (*rest | 0x20) == 'w' ? 8 : 1; /* words */
        return read;
    }
    rest = archsim_scan_digits(text, &whole);
    *number = (double)whole;
    return rest && !*rest;
}

static void add_ended(archsim_log_reader *reader, const char *id, const char *values[KEYS])
{
    double numbers[KEYS];
    for (int key = 0; key < KEYS; key++) {
        numbers[key] = NAN;
        if (!values[key] || key == QUEUE || key == ARRAY_RANGE)
            continue;
        if (key == HOSTS ? !archsim_log_add_pbs_hosts(reader, values[key], false)
                         : !read_value(key, values[key], &numbers[key])) {
            archsim_log_damaged(reader, "cannot read %s=%.40s", keys[key], values[key]);
            return;
        }
    }
    if (!(numbers[START] > 0)) {
        archsim_log_skip(reader, ARCHSIM_SKIP_NEVER_STARTED);
        return;
    }
    /* exec_host may name a host once for all of ncpus, and on a Cray it is only the login node. */
    double cores = (double)archsim_log_host_cores(reader);
    if (numbers[ASKED_CORES] > cores)
        archsim_log_share_cores(reader, (int64_t)numbers[ASKED_CORES]);
    if (numbers[CRAY_CORES] > 0)
        archsim_log_share_cores(reader, 0);
    cores = fmax(cores, fmax(numbers[ASKED_CORES], numbers[CRAY_CORES]));
    double memory_bytes = fmax(numbers[ASKED_MEMORY], numbers[ASKED_CORE_MEMORY] * cores);
    /* The time used leaves out the prologue and any suspension, but sums a rerun job's runs. */
    double run_s = numbers[END] - numbers[START];
    if (isnan(run_s) || numbers[USED_TIME] <= run_s + CLOCK_SLACK_S)
        run_s = numbers[USED_TIME];
    archsim_log_add_job(
        reader,
        (archsim_logged_job){.id = id,
                             .queue = values[QUEUE],
                             .submit_s = numbers[QUEUED] > 0 ? numbers[QUEUED] : numbers[CREATED],
                             .start_s = numbers[START],
                             .run_s = run_s,
                             .eligible_s = numbers[ELIGIBLE],
                             .suspended_s = archsim_log_gap_s(numbers[START], numbers[END], run_s),
                             .limit_s = numbers[ASKED_TIME],
                             .memory_bytes = fmax(memory_bytes, 0),
                             .cores = (int64_t)cores});
}

static void follow(archsim_log_reader *reader, const char *id, unsigned state)
{
    int64_t number = archsim_names_find(&reader->pbs_ids, id);
    if (number < 0) {
        archsim_pbs_job job = {.id = archsim_arena_text(&reader->log->arena, id)};
        if (!job.id || !archsim_array_push(&reader->pbs_jobs, job) ||
            (number = archsim_names_add(&reader->pbs_ids, job.id)) < 0) {
            reader->failed = true;
            return;
        }
    }
    archsim_pbs_job *job = &reader->pbs_jobs.items[number];
    if (state >= job->state)
        *job = (archsim_pbs_job){job->id, reader->location, state};
}

void archsim_pbs_finish(archsim_log_reader *reader)
{
    for (size_t i = 0; i < reader->pbs_jobs.count; i++) {
        const archsim_pbs_job *job = &reader->pbs_jobs.items[i];
        reader->location = job->location;
        if (job->state != ARCHSIM_PBS_ENDED)
            archsim_log_skip(reader, job->state == ARCHSIM_PBS_STARTED
                                         ? ARCHSIM_SKIP_UNFINISHED
                                         : ARCHSIM_SKIP_NEVER_STARTED);
    }
}

static void add_record(archsim_log_reader *reader, char *line)
{
    char *rest = strchr(line, ';') + 3;
    char type = rest[-2];
    const char *id = strsep(&rest, ";"), *values[KEYS] = {0};
    bool of_job = strchr("QSER", type) && !strstr(id, "[]"); /* an array's own record is none */
    if (of_job && type == 'E' && rest)
        find_values(rest, values);
    if (of_job && type != 'R')
        follow(reader, id,
               type == 'Q'   ? ARCHSIM_PBS_QUEUED
               : type == 'S' ? ARCHSIM_PBS_STARTED
                             : ARCHSIM_PBS_ENDED);
    if (!of_job || type == 'Q' || type == 'S' || values[ARRAY_RANGE])
        reader->log->other_records++;
    else if (type == 'R')
        archsim_log_skip(reader, ARCHSIM_SKIP_RERUN);
    else if (!values[END] && !values[USED_TIME])
        archsim_log_damaged(reader, "the E record has no end=");
    else
        add_ended(reader, id, values);
}

static archsim_status read_pbs(archsim_log_reader *reader, archsim_error *err)
{
    (void)err;
    for (char *line; (line = archsim_log_next_line(reader));) {
        if (claims(line))
            add_record(reader, line);
        else if (*line != '#')
            archsim_log_damaged(reader, "the line does not start with 'date time;type;'");
    }
    return ARCHSIM_OK;
}

const archsim_log_format archsim_pbs_format = {"PBS accounting", claims, read_pbs, NULL, NULL};
