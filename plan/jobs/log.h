/* A job log in memory, and what its readers share. */
#ifndef ARCHSIM_JOBS_LOG_H
#define ARCHSIM_JOBS_LOG_H

#include <math.h>
#include <stdio.h>

#include "archsim/jobs.h"
#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/map.h"
#include "core/text/clock.h"
#include "core/text/lines.h"
#include "core/text/stamp.h"
#include "core/text/table.h"

#define ARCHSIM_LOG_FIRST_DATE_S 6e8 /* 1989: no log counts so many seconds from its own start */

/** Times that the log does not give are NaN. */
typedef struct {
    const char *id;
    const char *queue; /* may be NULL */
    double submit_s, start_s, run_s, limit_s;
    double eligible_s;   /* from when nothing but the queue held it back; not before submit_s */
    double suspended_s;  /* between its start and its end; 0 if not stated */
    double memory_bytes; /* of the whole job; 0 if not stated */
    size_t first_slice;  /* in these slices, a node is a host's number */
    int32_t slice_count;
    bool resumed; /* the rest of a suspended job, and no job of its own */
    int64_t cores;
} archsim_logged_job;

typedef struct {
    int32_t slots;   /* one more than the highest core number that the log names */
    bool unnumbered; /* some row gives it cores without their numbers */
    size_t slice;    /* its latest */
} archsim_logged_host;

typedef ARCHSIM_ARRAY(archsim_job_slice) archsim_job_slices;

struct archsim_job_log {
    archsim_arena arena;
    const char *name, *format, *timezone;
    ARCHSIM_ARRAY(archsim_logged_job) jobs; /* in the files' order */
    archsim_job_slices slices;
    archsim_names host_names, queues;
    ARCHSIM_ARRAY(archsim_logged_host) hosts;
    archsim_skipped skipped[ARCHSIM_SKIP_CAUSES];
    int64_t other_records;
    int64_t stated_cores; /* of the machine; 0 if not stated */
    double first_s, last_s;
    double origin_s; /* from which the log counts its times; NaN if it gives dates */
    bool dated;
};

typedef struct {
    const char *id;
    archsim_location location;
    enum {
        ARCHSIM_PBS_QUEUED,
        ARCHSIM_PBS_STARTED,
        ARCHSIM_PBS_ENDED
    } state;
} archsim_pbs_job;

/** The state of reading a log's files. Memory that ran out is remembered in `failed`. */
typedef struct {
    archsim_job_log *log;
    const archsim_job_log_options *options;
    archsim_zone *zone;
    archsim_stamp_counts counts; /* of the current file */
    uint64_t last_job;           /* a hash of the id in the row before, without its step */
    const char *first_cluster;
    const char *cluster; /* of the current row, if it is another; else NULL */
    archsim_lines lines;
    archsim_status lines_status;
    archsim_error lines_error;
    archsim_table *table; /* or else this */
    archsim_location location;
    size_t row_slices; /* where the current row's slices begin */
    archsim_map seen;
    archsim_names pbs_ids; /* a job's records may lie in several days' files */
    ARCHSIM_ARRAY(archsim_pbs_job) pbs_jobs;
    archsim_error damage; /* what is wrong with the first damaged row */
    bool failed;
} archsim_log_reader;

/** One row of the table of formats. */
typedef struct {
    const char *name;
    /** Whether a line near the start of a file shows it to be of this format. */
    bool (*claims)(const char *line);
    archsim_status (*read)(archsim_log_reader *reader, archsim_error *err);
    const char *headers; /* by which the header of a table is found; NULL for a format of lines */
    bool (*is_header)(const void *reader, const char *name); /* for others; may be NULL */
} archsim_log_format;

extern const archsim_log_format archsim_swf_format, archsim_sacct_format,
    archsim_sacct_table_format, archsim_jobcomp_format, archsim_pbs_format,
    archsim_torque_table_format;

/** The next line that is not blank, trimmed; NULL at the end. */
char *archsim_log_next_line(archsim_log_reader *reader);

/** Move to a table's next row. False at the end, and on a fault, which *status then tells. */
bool archsim_log_next_row(archsim_log_reader *reader, archsim_status *status, archsim_error *err);

/** Count the current row as unused, and forget its hosts. */
void archsim_log_skip(archsim_log_reader *reader, archsim_skip_cause cause);
void archsim_log_damaged(archsim_log_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/** Give the current row cores on a host, whose highest core number is `slot`, or -1. */
void archsim_log_add_host(archsim_log_reader *reader, const char *name, int64_t cores,
                          int64_t slot);

/** The sum of the cores that the current row has on hosts. */
int64_t archsim_log_host_cores(const archsim_log_reader *reader);

/** Share so many cores evenly among the current row's hosts, or forget them if they are more. */
void archsim_log_share_cores(archsim_log_reader *reader, int64_t cores);

/** Add the current row, with copies of its texts, or count why it cannot be used. */
void archsim_log_add_job(archsim_log_reader *reader, archsim_logged_job job);

/** Say which cluster the current row is of, whose jobs and hosts are not those of another. */
void archsim_log_set_cluster(archsim_log_reader *reader, const char *name);

/** Split each suspended job around the job that it gave way to. */
void archsim_log_split_suspended(archsim_log_reader *reader);

/** Count the jobs that PBS queued or started, and never ended. */
void archsim_pbs_finish(archsim_log_reader *reader);

enum {
    ARCHSIM_LOG_SUBMIT,
    ARCHSIM_LOG_ELIGIBLE,
    ARCHSIM_LOG_START,
    ARCHSIM_LOG_END,
    ARCHSIM_LOG_TIMES
};

/**
 * A job's moments; NaN where a text is NULL, or is a database's 0 beside dates. In an hour that the
 * clocks repeat, their order decides, and span_s, from start to end, unless it is NaN. False if the
 * row was counted as damaged.
 */
bool archsim_log_times(archsim_log_reader *reader, const char *const texts[ARCHSIM_LOG_TIMES],
                       double span_s, double times[ARCHSIM_LOG_TIMES]);

/** To the nearest 1/1024 s, in which sums are exact, so that a job ends just as the next starts. */
static inline double archsim_log_ticked(double seconds)
{
    return round(seconds * 1024) / 1024;
}

/** What a start, an end and a run time show of a suspension; a short gap is the prologue's. */
static inline double archsim_log_gap_s(double start_s, double end_s, double run_s)
{
    return end_s - start_s - run_s > 300 ? end_s - start_s - run_s : 0;
}

/* Fields as schedulers write them. Each is false if the text is anything else. */

/** "40gb", "62.50G": in powers of 1024. *rest is what follows the prefix. */
bool archsim_log_size(const char *text, double bare_bytes, double *bytes, const char **rest);

/** Share the cores evenly among the hosts of "a[01-03,7],b", or of a data frame's "['a', 'b']". */
bool archsim_log_add_slurm_hosts(archsim_log_reader *reader, const char *list, int64_t cores);

/** "a/0+a/1", "a/0-3,8+b/0" or "a/0*24". With boards, "comp06-1" is a part of comp06. */
bool archsim_log_add_pbs_hosts(archsim_log_reader *reader, const char *list, bool boards);

#endif
