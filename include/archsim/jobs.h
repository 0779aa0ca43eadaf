/* A cluster's job log: reading it, and replaying it under another scheduler or placement. */
#ifndef ARCHSIM_JOBS_H
#define ARCHSIM_JOBS_H

#include "archsim/monitoring.h"
#include "archsim/study.h"

ARCHSIM_BEGIN_DECLS

enum {
    ARCHSIM_MAX_LOG_JOBS = 50000000,
    ARCHSIM_MAX_REPLAY_NODES = 1000000,
    ARCHSIM_POWER_BINS = 300
};

/** Why a row of a log is not among the jobs that ran. */
typedef enum {
    ARCHSIM_SKIP_DAMAGED,
    ARCHSIM_SKIP_NEVER_STARTED,
    ARCHSIM_SKIP_UNFINISHED,
    ARCHSIM_SKIP_RERUN,
    ARCHSIM_SKIP_REPEATED,
    ARCHSIM_SKIP_NO_TIME,
    ARCHSIM_SKIP_NO_CORES,
    ARCHSIM_SKIP_OUTSIDE, /* of the window */
    ARCHSIM_SKIP_TOO_WIDE,
    ARCHSIM_SKIP_TOO_LARGE, /* in memory */
    ARCHSIM_SKIP_CAUSES
} archsim_skip_cause;

typedef struct {
    int64_t count;
    const char *first; /* "file:line", or a job's id; NULL if there is none */
} archsim_skipped;

/** Immutable, so threads may share it. */
typedef struct archsim_job_log archsim_job_log;

typedef struct {
    const char *columns;        /* of sacct's output without a header, as its --format took them */
    const char *timezone;       /* of times that name none; NULL for UTC */
    const char *const *headers; /* "FIELD=HEADER", where a table calls a field of sacct otherwise */
    size_t header_count;
} archsim_job_log_options;

/**
 * Read files, gzipped or not, as one log. Each one's format is told from its content.
 * options may be NULL. On success the caller owns *out.
 */
archsim_status archsim_job_log_load(const char *const *paths, size_t path_count,
                                    const archsim_job_log_options *options, archsim_job_log **out,
                                    archsim_error *err);
void archsim_job_log_destroy(archsim_job_log *log);

/** A date, or a time such as "36h" or "30d" after the log's start, on the log's clock. */
archsim_status archsim_job_log_moment(const archsim_job_log *log, const char *text,
                                      double *moment_s, archsim_error *err);

/** What a log tells of waiting in its queues. Immutable, so threads may share it. */
typedef struct archsim_wait_model archsim_wait_model;

/** On success the caller owns *out, which must not outlive the log. O(n log n) for n jobs. */
archsim_status archsim_wait_model_create(const archsim_job_log *log, archsim_wait_model **out,
                                         archsim_error *err);
void archsim_wait_model_destroy(archsim_wait_model *model);

/** A job that is submitted when the log ends. */
typedef struct {
    const char *queue; /* may be NULL */
    int64_t cores;     /* that it holds */
    double walltime_s;
    int64_t ahead; /* jobs with the same request that are still waiting, as in an array */
} archsim_queued_job;

typedef struct {
    double median_s;
    double bound_s;         /* that nine in ten such jobs stay within */
    size_t job_count;       /* the logged jobs behind these; 0 where there is no estimate */
    bool wider_than_logged; /* no job of the log or its queue had as many cores */
} archsim_queue_wait;

/** O(n). */
archsim_status archsim_wait_estimate(const archsim_wait_model *model, const archsim_queued_job *job,
                                     archsim_queue_wait *wait, archsim_error *err);

typedef enum {
    ARCHSIM_POLICY_LOGGED,
    ARCHSIM_POLICY_FCFS,
    ARCHSIM_POLICY_EASY,
    ARCHSIM_POLICY_CONSERVATIVE
} archsim_queue_policy;

typedef enum {
    ARCHSIM_PLACE_LOGGED, /* first fit, under another policy or where the log names no hosts */
    ARCHSIM_PLACE_FIRST_FIT,
    ARCHSIM_PLACE_SPREAD,
    ARCHSIM_PLACE_PACK,
    ARCHSIM_PLACE_ENERGY
} archsim_job_placement;

/** Zeroed, the whole log is rebuilt as it ran. */
typedef struct {
    int64_t cores; /* 0 for all; a machine that grows then takes the size of the log's */
    const archsim_setting *settings;
    size_t setting_count;
    archsim_queue_policy policy;
    archsim_job_placement placement;
    bool exact;                           /* solve the energy placements with GLPK too */
    bool power_off;                       /* switch off a node that has been idle */
    double idle_s;                        /* for longer than this */
    const double *from_s, *to_s;          /* the window, on the log's clock; either may be NULL */
    const archsim_monitoring *monitoring; /* for each job's own load; may be NULL */
} archsim_replay_options;

typedef struct {
    int32_t node, cores;
} archsim_job_slice;

/** One job in a schedule. Times are on the log's clock. */
typedef struct {
    const char *id;
    double submit_s;
    double held_s; /* from when its cores are its own: before its start if a node must boot */
    double start_s, end_s;
    double load;     /* the share of its cores that it keeps busy */
    double energy_j; /* its share of its nodes' energy within the period, with the PUE */
    size_t first_slice;
    int32_t slice_count, cores;
    bool whole_nodes; /* it holds its nodes' other cores too */
    bool carried;     /* it was running when the window began; its wait does not count */
    bool killed;      /* at its requested time */
    bool measured;    /* its load comes from monitoring */
    bool resumed;     /* it is the rest of a suspended job; its wait does not count */
} archsim_scheduled_job;

/** The parts include the PUE, and add up to the total. All are NaN if no power is stated. */
typedef struct {
    double total_j;
    double jobs_j, idle_j, off_j, boot_j;
    double shared_j; /* of what lies outside the nodes */
} archsim_energy_parts;

typedef struct {
    const char *label; /* what sets it apart from the schedule before: "energy placement" */
    archsim_queue_policy policy;
    archsim_job_placement placement;
    bool power_off;
    const archsim_scheduled_job *jobs; /* in order of submission */
    const archsim_job_slice *slices;
    double from_s, to_s; /* the period of the energy and the utilisation */
    double makespan_s, mean_wait_s, max_wait_s;
    double mean_slowdown; /* bounded: max(1, (wait + run) / max(run, 10 s)) */
    double core_seconds, utilisation;
    int64_t killed, boots;
    int64_t delayed, moved; /* jobs that could not keep their logged start, or hosts */
    archsim_energy_parts energy;
    double watts[ARCHSIM_POWER_BINS]; /* the mean in equal parts of the period */
} archsim_schedule;

typedef struct {
    const char *name;
    int32_t cores;
} archsim_replay_node;

/** The default energy placement's added power over GLPK's, in the decisions that GLPK solved. */
typedef struct {
    int64_t solved, unsolved;
    double mean_gap_pct, worst_gap_pct;
} archsim_placement_check;

typedef struct archsim_replay {
    archsim_subject subject;
    const char *format; /* of the log */
    bool dated;         /* its clock counts seconds since 1970 UTC */
    size_t job_count, measured_count;
    archsim_skipped skipped[ARCHSIM_SKIP_CAUSES];
    int64_t other_records; /* that are no jobs: Slurm's steps, PBS's other events */
    const archsim_replay_node *nodes;
    size_t node_count;
    int64_t cores;
    double idle_s;
    /* First as logged; then one for each of policy, placement and power-off that was asked for,
     * with those before it. The last is the answer. */
    const archsim_schedule *schedules;
    size_t schedule_count;
    archsim_placement_check check;
    size_t resumed_count; /* of job_count, those that are the rest of a suspended job */
} archsim_replay;

/** options may be NULL. On success the caller owns *out, which must not outlive the log. */
archsim_status archsim_jobs_replay(const archsim_machine *machine, const archsim_job_log *log,
                                   const archsim_replay_options *options, archsim_replay **out,
                                   archsim_error *err);
void archsim_replay_destroy(archsim_replay *replay);

ARCHSIM_END_DECLS

#endif
