/* Sizing a batch job, and writing its script. */
#ifndef ARCHSIM_PLAN_H
#define ARCHSIM_PLAN_H

#include "archsim/jobs.h"
#include "archsim/kwave.h"
#include "archsim/study.h"

ARCHSIM_BEGIN_DECLS

enum {
    ARCHSIM_MAX_CHAIN_JOBS = 1000,
    ARCHSIM_MAX_PLANNED_INPUTS = 10000,
    ARCHSIM_MAX_ARRAY_TASKS = 1000, /* the highest index that Slurm allows by default */
    ARCHSIM_BENCHMARK_STEPS = 100
};

typedef enum {
    ARCHSIM_PLAN_DEFAULT, /* the cheapest within a deadline; without one, the best product */
    ARCHSIM_PLAN_PRODUCT, /* of time and charge */
    ARCHSIM_PLAN_COST,
    ARCHSIM_PLAN_TIME
} archsim_plan_goal;

/** Zeroed options are the defaults. */
typedef struct {
    archsim_run_options run; /* its cores, if set, are fixed */
    const archsim_workers *workers;
    const char *input;       /* a k-Wave input file, beneath the settings */
    const char *solver;      /* the only one of k-Wave's to consider */
    const char *calibration; /* as for archsim_calibration_select */
    const char *store;       /* as for archsim_run_store_select, */
    const char *version;     /* and so is this */
    const char *queue;       /* the only one to use, restricted or not */
    int64_t max_nodes;
    archsim_plan_goal goal;
    double deadline_s;     /* for the waits and walltimes of all of an option's jobs */
    double risk;           /* of being killed, in (0, 0.5]; 0 for 0.01 */
    double io_bytes_per_s; /* 0 for 200 MB/s, or what the storage allows */
    bool benchmark;        /* plan one even where runs have been measured */
    /* The program's own arguments. k-Wave's output flags among them set its parameters. */
    const char *const *arguments;
    size_t argument_count;
    const archsim_wait_model *waits; /* without it, jobs start at once */
    int64_t jobs_ahead;              /* like this one, and submitted just before it */
} archsim_plan_options;

/** What one job asks of the batch system. */
typedef struct {
    const char *queue; /* NULL for the default */
    int64_t nodes, cores, processes, threads;
    int64_t per_node;   /* the most processes on a node; 0 for as many as fit */
    int64_t node_cores; /* that it takes of each node */
    bool whole_nodes;
    const char *accelerator; /* the kind that each process needs, or NULL */
    double memory_bytes;     /* over all processes */
    double walltime_s;       /* whole minutes, or the queue's limit */
    bool spread;             /* a process's threads stand evenly over its node, not side by side */
} archsim_plan_request;

/** One way to run the job. */
typedef struct {
    const char *solver; /* the algorithm's name */
    archsim_plan_request request;
    archsim_forecast time;
    size_t repeats;    /* stored runs of this very configuration, whose median the time is */
    double core_hours; /* of the time, on whole nodes where the queue charges for them */
    double charge;     /* NaN if the machine states none */
    double efficiency; /* the least core-hours of any option, over these */

    /* A single job's walltime is these three, rounded up. */
    double bound_s; /* the time's quantile at the risk */
    double startup_s, io_s;
    int64_t jobs;        /* more than 1 for a chain */
    double checkpoint_s; /* in a chain, how long after its start the solver stops */

    bool cheapest, fastest, best_product, cheapest_in_time;
    archsim_bill cost;       /* core_hours and charge, with the unit */
    archsim_queue_wait wait; /* of each of its jobs; zeroed without a job log */
} archsim_plan_option;

/** A grid with small prime factors that holds the job's own. */
typedef struct {
    int64_t grid[3];
    double seconds, saved_s; /* on the chosen option's nodes */
} archsim_padding;

typedef struct {
    int64_t grid[3]; /* zeros unless it is k-Wave's */
    bool own_grid;
    int64_t nodes, cores, processes, threads;
} archsim_plan_benchmark_run;

/** A job array whose runs all make the same request. */
typedef struct {
    const char *solver;
    archsim_plan_request request;
    const archsim_plan_benchmark_run *runs;
    size_t run_count;
} archsim_plan_benchmark;

/** Owns all that it points to. */
typedef struct {
    archsim_subject subject;
    const archsim_setting *settings; /* as given */
    size_t setting_count;
    const archsim_kwave_problem *problem; /* NULL for other algorithms */
    const char *input;                    /* as an absolute path, or NULL */
    const char *scheduler;                /* the machine's: "pbs", "slurm" or NULL */
    double memory_bytes;    /* k-Wave's in one process; else over the chosen option's processes */
    archsim_plan_goal goal; /* never the default */
    double risk, deadline_s;
    size_t stored_run_count, used_run_count;

    const archsim_plan_option *options; /* by solver, then by cores */
    size_t option_count;
    const archsim_plan_option *choice;       /* NULL, with no options, if nothing was measured */
    const archsim_padding *padding;          /* NULL if padding saves nothing */
    const archsim_plan_benchmark *benchmark; /* if asked for, or if there is no choice; else NULL */
    bool needs_account;                      /* the machine takes no job without one */
} archsim_plan;

/**
 * Plan a job of an algorithm or, if that is NULL, of k-Wave's solvers. It is ARCHSIM_ERR_CAPACITY
 * if nothing fits the memory, the queues or the deadline. On success the caller owns *out.
 */
archsim_status archsim_plan_create(const archsim_machine *machine,
                                   const archsim_algorithm *algorithm,
                                   const archsim_plan_options *options, archsim_plan **out,
                                   archsim_error *err);
void archsim_plan_destroy(archsim_plan *plan);

/** Jobs that make the same request. One of a single task is a plain job, or a chain. */
typedef struct {
    archsim_plan_request request;
    size_t task_count;
    const archsim_plan_option *longest; /* by its walltime */
    archsim_bill cost;                  /* of all tasks */
} archsim_plan_array;

typedef struct {
    const char *input;        /* as an absolute path */
    const char *name;         /* of its output, before "_output.h5"; unique */
    const archsim_plan *plan; /* shared by the inputs of one problem */
    size_t array;             /* in the campaign's */
    size_t task;              /* in that array, from 1 */
} archsim_planned_input;

/** The jobs of many k-Wave inputs. Owns all that it points to. */
typedef struct {
    archsim_subject subject;
    const archsim_planned_input *inputs; /* in the given order */
    size_t input_count;
    const archsim_plan *lead; /* of the largest input that has a benchmark, or else of all */
    const archsim_plan_array *arrays; /* none if the lead has a benchmark */
    size_t array_count;
    archsim_bill cost; /* of all; its amount is NaN if the arrays' units differ */
} archsim_campaign;

/** Plan each input, as if all the others were queued before it. The caller owns *out. */
archsim_status archsim_campaign_create(const archsim_machine *machine, const char *const *inputs,
                                       size_t input_count, const archsim_plan_options *options,
                                       archsim_campaign **out, archsim_error *err);
void archsim_campaign_destroy(archsim_campaign *campaign);

typedef enum {
    ARCHSIM_PBS,
    ARCHSIM_SLURM
} archsim_scheduler;

/** Whether a path ends in .pbs or .slurm, and which. */
bool archsim_scheduler_of(const char *path, archsim_scheduler *scheduler);

/** Every text may be NULL. Relative paths start from the folder in which the job is submitted. */
typedef struct {
    archsim_scheduler scheduler;
    const char *account;
    const char *program; /* by default k-Wave's own, or "./" and the algorithm's name */
    const char *const *arguments;
    size_t argument_count;
    const char *const *modules; /* to load first */
    size_t module_count;
    const char *result; /* k-Wave's output file; by default named after the input */

    /* For the `archsim runs add` with which the job ends. */
    const char *machine, *algorithm; /* their files, unless they are built in */
    const char *store;
    const char *archsim_folder; /* searched after the job's PATH */
} archsim_script_options;

/** The script of the plan's benchmark if it has one, else of its choice. */
archsim_status archsim_plan_write_script(const archsim_plan *plan,
                                         const archsim_script_options *options, FILE *file,
                                         archsim_error *err);

/** Its benchmark, its one array, or a script that submits its several. `result` must be NULL. */
archsim_status archsim_campaign_write_script(const archsim_campaign *campaign,
                                             const archsim_script_options *options, FILE *file,
                                             archsim_error *err);

ARCHSIM_END_DECLS

#endif
