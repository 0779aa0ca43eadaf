/* One simulation of an algorithm on a machine. */
#ifndef ARCHSIM_SIMULATE_H
#define ARCHSIM_SIMULATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "archsim/model.h"

ARCHSIM_BEGIN_DECLS

/** How much a result holds. Each level includes those before it. */
typedef enum {
    ARCHSIM_SUMMARY, /* the scalars and the mean split */
    ARCHSIM_TOTALS,  /* lanes, operations and resources */
    ARCHSIM_LOG      /* every operation's start and end */
} archsim_detail;

/** Zeroed options are the defaults. */
typedef struct {
    int64_t cores;                   /* 0: what the algorithm fixes, else one node's */
    int64_t threads;                 /* cores for each process */
    int64_t per_node;                /* the most processes on a node */
    const char *mapping;             /* "block", "cyclic", "search", "heft", or a file's path */
    const char *hostfile;            /* the nodes to fill, in order */
    const archsim_setting *settings; /* the last one for a name wins */
    size_t setting_count;
    uint64_t seed;
    archsim_detail detail;
    bool no_fold, no_merge;
    /* A long loop that does not fold is sampled until its mean iteration is known to 0.5%, or to 2%
     * where that takes long, unless no_fold is set. With this, so many iterations are run to settle
     * it, and so many more scaled.
     */
    int64_t sample_iterations;

    /* For studies, which rerun a model with something changed. */
    const double *block_deviations; /* for each block, standard errors added to its mean */
    bool jitter;                    /* draw each use of a block from its repeats' spread */
    uint64_t noiseless_seed; /* with jitter, the seed of the run whose found mapping is kept */
    const char *doubled;     /* a resource's `declaration`, to run at twice its speed */
    bool ideal_network;      /* transfers take no time */

    /* These may be NULL, and a study calls them from any of its threads. */
    bool (*cancelled)(void *context); /* polled now and then */
    /* Told of a loop that neither folds nor can be sampled, and has many operations left. */
    void (*slow_loop)(void *context, const char *file, int line, double operations);
    void *context;
    void (*progress)(void *context, double share); /* of the running loop or trace; 0 if unknown */

    bool screening;      /* simulate only the processes that the algorithm gives as its `sample` */
    double timed_factor; /* for studies: measured code takes so many times as long; 0 for 1 */
    double reserved_share; /* of each memory, which the data must leave to the system */
    bool rough;            /* for studies: it is enough to sample long loops to 2% */
} archsim_run_options;

/** The kinds of computing that a run did, as bits. */
enum {
    ARCHSIM_WORK_COUNTED = 1,  /* operations, at the machine's rates */
    ARCHSIM_WORK_STATED = 2,   /* times that the algorithm states */
    ARCHSIM_WORK_TIMED = 4,    /* blocks and other measured times, */
    ARCHSIM_WORK_CARRIED = 8,  /* which were measured on another machine, */
    ARCHSIM_WORK_UNSCALED = 16 /* and one of the two states no scalar speed */
};

/** Where time went. Each moment counts once, under the first of these that applies. */
typedef struct {
    double compute_s;  /* arithmetic or a measured block was running */
    double memory_s;   /* only an operation's memory traffic was left */
    double transfer_s; /* a transfer that it needs was under way */
    double wait_s;     /* anything but these and io_s, up to the makespan */
    double io_s;       /* a read or a write was under way */
} archsim_split;

/** The mean wait_s of the processes, by cause. */
typedef struct {
    double idle_s;       /* of processes that have under 1% of the most work */
    double imbalance_s;  /* by which the others have less than the most work */
    double overhead_s;   /* in sleeps, which stand for message overhead and the like */
    double dependency_s; /* the rest: for each other's results and transfers */
    int64_t idle_processes;
} archsim_waiting;

/** What a run draws, from its start to its makespan. All NaN unless its nodes state their power. */
typedef struct {
    double total_j;  /* the sum of the other four */
    double idle_j;   /* its nodes, whole, had they done nothing */
    double load_j;   /* what its busy cores and accelerators add */
    double shared_j; /* its nodes' share of what lies outside all nodes, such as switches */
    double site_j;   /* cooling and losses, by the PUE */
} archsim_energy;

/** A process, or in a graph an element on which operations run or from which transfers leave. */
typedef struct {
    const char *element; /* of a process with threads, the first core */
    double finish_s;
    double data_bytes;
    archsim_split split;           /* adds up to the makespan */
    double mean_bytes, peak_bytes; /* its data, and the buffers of pools and deferred transfers */
} archsim_lane;

/** How the work was handed out, and what that cost. */
typedef struct {
    bool used;            /* a pool of tasks or a deferred transfer ran */
    double efficiency;    /* work that counted, over all processes' time */
    double waiting_share; /* of all processes' time, transfers included */
    double messages, control_messages;
    double tasks;      /* that pools finished */
    double moves;      /* of waiting tasks from worker to worker */
    double migrations; /* of running ones */
    double restarts;   /* on reclaimed elements */
    double lost_s;     /* work that restarts undid */
    double slowed_s;   /* by which background load lengthened the computing */
    double deferred;   /* transfers that left later than they could have */
    double mean_bytes; /* of a process, over time and processes */
    double peak_bytes; /* the most that any process held */
} archsim_distribution;

/** The memory of a process in a stretch of the run. */
typedef struct {
    double start_s, end_s;
    double mean_bytes, most_bytes;
} archsim_memory_slice;

typedef enum {
    ARCHSIM_COMPUTE,
    ARCHSIM_TRANSFER,
    ARCHSIM_WAIT,
    ARCHSIM_FOLD,
    ARCHSIM_IO
} archsim_kind;

/** An operation as the algorithm writes it, summed over processes and iterations. */
typedef struct {
    const char *name;
    archsim_kind kind; /* compute, transfer or I/O */
    double calls;
    double busy_s, wait_s;
    double critical_s; /* its part of the critical path */
} archsim_operation_total;

/** How a collective was carried out. One whose size or group varies may have several of these. */
typedef struct {
    size_t operation;      /* its index in the result's operations */
    const char *algorithm; /* "bruck" */
    const char *phases;    /* of one that works node by node: "binomial reduce, ..."; else NULL */
    const char *library;   /* whose rules chose it; NULL if the algorithm named it */
} archsim_method_used;

/** One direction of a link that carried traffic. */
typedef struct {
    const char *name;        /* "node[0]/nic -> switch[0]" */
    const char *declaration; /* shared by all copies of it in the machine */
    bool is_memory;          /* it lies between a core and that core's memory */
    double busy_s;           /* time at full load that would carry the same */
    double bytes;
} archsim_resource_total;

/**
 * A row of the log, in order of ending. Times include all folding before the row.
 *
 * A row of kind ARCHSIM_FOLD covers the time that was added without simulating: the rows from
 * `first` up to this one, inner folds included, happen `repeats` more times, each time
 * (end_s - start_s) / repeats later than the last.
 */
typedef struct {
    double start_s, end_s;
    archsim_kind kind;
    __extension__ union { /* ISO C++ has no anonymous structs */
        struct {
            int32_t lane;
            int32_t operation; /* -1 for a wait that belongs to none */
            int32_t peer;      /* the lane that a transfer goes to, or -1 */
            double bytes;
        };
        struct {
            size_t first;
            int64_t repeats;
        };
    };
} archsim_log_row;

typedef struct {
    int32_t operation, lane;
} archsim_assignment;

/** A mapping that archsim found, or a graph's that it read. Its arrays need ARCHSIM_TOTALS. */
typedef struct {
    const char *method;   /* "search", "heft" or "file"; NULL if there was nothing to find */
    double unsearched_s;  /* after a search, the time with heft, or with processes in blocks */
    double lower_bound_s; /* of a graph: no mapping to the same elements is faster; else 0 */
    const archsim_assignment *assignments; /* of a graph; each lane runs its own in this order */
    size_t assignment_count;
    const char *rankfile; /* of processes: its text, for Open MPI */
} archsim_found_mapping;

/** The share by which a time exceeds a lower bound; 0 within rounding, and without a bound. */
static inline double archsim_above_bound(double seconds, double bound_s)
{
    return bound_s > 0 && seconds > bound_s * (1 + 1e-9) ? seconds / bound_s - 1 : 0;
}

/** Owns all that it points to. */
typedef struct {
    double makespan_s;
    int64_t cores, nodes, threads;
    size_t process_count;
    double data_bytes;  /* declared, over all processes */
    archsim_split mean; /* over the processes; adds up to the makespan */
    double most_work_s; /* the largest compute_s + memory_s of any process */
    double transfers, transfer_bytes;
    archsim_energy energy;
    double folded_s; /* the part of the makespan that was added, not simulated */
    bool sampled;    /* some loop was sampled, so the result is an estimate */
    /* Over the blocks that ran, and 0 if none did: the largest factor by which a count lay outside
     * the measured ones, and the fewest repeats behind a mean. */
    double block_stretch, block_repeats;
    archsim_distribution distribution;
    archsim_found_mapping mapping;

    archsim_lane *lanes; /* the first process_count are the processes, in rank order */
    size_t lane_count;
    archsim_operation_total *operations;
    size_t operation_count;
    double critical_idle_s;            /* the part of the critical path that is in no operation */
    archsim_resource_total *resources; /* the busiest few of each declaration, busiest first */
    size_t resource_count;
    const char **declarations; /* of every link and arithmetic element that was used */
    size_t declaration_count;

    archsim_memory_slice *memory; /* none if it never changes */
    size_t memory_count;

    archsim_log_row *log;
    size_t log_count;

    double sampling_error_s; /* the standard error that sampling adds to the makespan */

    archsim_method_used *methods; /* in order of first use; listed where the operations are */
    size_t method_count;
    double io_bytes; /* read and written */
    bool io_untimed; /* the machine has no storage, so that took no time */
    double sleep_s;  /* summed over the processes */
    archsim_waiting waiting;
    size_t simulated_processes; /* fewer than process_count where the others are like them */
    unsigned work_kinds;
    double simulated_operations; /* without those that folding and sampling skipped */
} archsim_result;

/** Reruns one algorithm on one machine, and keeps what it can between runs. For one thread. */
typedef struct archsim_simulator archsim_simulator;

/** The machine and the algorithm must outlive the simulator. */
archsim_status archsim_simulator_create(const archsim_machine *machine,
                                        const archsim_algorithm *algorithm, archsim_simulator **out,
                                        archsim_error *err);
void archsim_simulator_destroy(archsim_simulator *simulator);

/** The cores, the threads of a process and the processes that a run would have. */
archsim_status archsim_simulator_count(archsim_simulator *simulator,
                                       const archsim_run_options *options, int64_t *cores,
                                       int64_t *threads, int64_t *processes, archsim_error *err);

/** On success the caller owns *out. Earlier runs never change the result. */
archsim_status archsim_simulate(archsim_simulator *simulator, const archsim_run_options *options,
                                archsim_result **out, archsim_error *err);
void archsim_result_destroy(archsim_result *result);

ARCHSIM_END_DECLS

#endif
