/* An algorithm as its readers build it. Everything that it points to is in its arena. */
#ifndef ARCHSIM_ALGORITHM_ALGORITHM_H
#define ARCHSIM_ALGORITHM_ALGORITHM_H

#include "archsim/simulate.h"
#include "core/algorithm/block.h"
#include "core/algorithm/pool_spec.h"
#include "core/collective/collective.h"
#include "core/expr/params.h"

/** The given global slots that every algorithm starts with. */
enum {
    ARCHSIM_GLOBAL_CORES,   /* cores: -n */
    ARCHSIM_GLOBAL_THREADS, /* threads: cores for each process */
    ARCHSIM_GLOBAL_PROCS,   /* procs */
    ARCHSIM_GIVEN_GLOBALS
};

/** The local slots that every program starts with. */
enum {
    ARCHSIM_LOCAL_RANK, /* rank */
    ARCHSIM_LOCAL_PEER, /* peer: in an all-to-all's size, the receiver's rank in the group */
    ARCHSIM_GIVEN_LOCALS
};

/** So many items of a type; untyped, so many bytes. Without an expression, nothing. */
typedef struct {
    const archsim_expr *count;
    archsim_type type;
} archsim_amount;

/** What logs, totals and messages call an operation. */
typedef struct {
    const char *name;
    archsim_kind kind;
    archsim_location location;
} archsim_operation;

/** The cost of a compute operation: a block, or a time, or operations and bytes. */
typedef struct {
    const archsim_block *block;
    const archsim_expr *time;
    const char *op;
    archsim_type type;
    archsim_chosen chosen_type;      /* where it has a text, it stands for `type` */
    const archsim_expr *count;       /* of the block's items or of op; NULL for none stated */
    const archsim_expr *bytes;       /* traffic to the home memory */
    const archsim_expr *working_set; /* what caches must hold; else the declared data, else bytes */
    bool serial;                     /* it runs on the process's first thread alone */
} archsim_cost;

typedef enum {
    ARCHSIM_STEP_SEQUENCE,
    ARCHSIM_STEP_PARALLEL, /* its children start together; it ends with the last */
    ARCHSIM_STEP_REPEAT,
    ARCHSIM_STEP_IF,
    ARCHSIM_STEP_LET,
    ARCHSIM_STEP_COMPUTE,
    ARCHSIM_STEP_SLEEP,
    ARCHSIM_STEP_READ, /* of both, the value is the number of stripes, or NULL */
    ARCHSIM_STEP_WRITE,
    ARCHSIM_STEP_SEND,
    ARCHSIM_STEP_RECEIVE,
    ARCHSIM_STEP_COLLECTIVE,
    ARCHSIM_STEP_POOL, /* its body is one compute step and those below, which only it runs */
    ARCHSIM_STEP_INPUT,
    ARCHSIM_STEP_RESULT,
    ARCHSIM_STEP_STATE,
    ARCHSIM_STEP_CONTROL
} archsim_step_kind;

/** What was written for an inserted procedure. Only for showing it. */
typedef struct {
    const char *procedure;
    const char *arguments;           /* "n = 4, halo = 1" */
    const struct archsim_step *body; /* past the lets that compute the arguments */
} archsim_call;

/** A statement of the program that every process runs. */
typedef struct archsim_step {
    archsim_step_kind kind;
    archsim_location location;
    const char *name;                /* may be NULL, except on operations */
    const struct archsim_step *next; /* its sibling */
    const struct archsim_step *body, *otherwise;
    /* repeat: times; if: the test; let: the value, or NULL for the clock; sleep: the time; send:
     * to; receive: from, or NULL for any; collective: the root, or NULL for 0. Ranks count within
     * the step's group. */
    const archsim_expr *value;
    int slot;          /* let: the local that it sets; repeat: its index, or -1 if none reads it */
    int merged_slot;   /* of a merged repeat, the local that counts its iterations; else 0 */
    bool concurrent;   /* repeat: all iterations start together */
    int32_t operation; /* in the algorithm's operations; -1 for a step that is none */
    archsim_cost cost; /* compute */
    archsim_amount
        amount; /* send, read, write; collective: for each member, in an all-to-all for each pair */
    const archsim_expr *tag; /* NULL: a send's is 0, and a receive takes any */
    int group;               /* in the algorithm's groups; -1 for all processes */
    archsim_collective_kind collective;
    const archsim_collective_method *method; /* NULL for the default, unless method_param is set */
    int method_param;         /* the global slot of a parameter whose choices name methods, or -1 */
    const char *own_name;     /* as written, without the names of enclosing calls; may be NULL */
    const char *index;        /* repeat: the name of its slot */
    const archsim_call *call; /* of a sequence that a <call> inserted; otherwise NULL */
    const archsim_pool_spec *pool;  /* pool; its value is the number of tasks, or NULL */
    archsim_defer defer;            /* send, collective, input */
    const archsim_expr *efficiency; /* all-to-all: its share of the links between nodes; or NULL */
} archsim_step;

/** Whether the step itself, its body aside, may draw at random. */
bool archsim_step_draws(const archsim_step *step);

/** Splits the processes, as MPI_Comm_split does. Those in no part skip the group's operations. */
typedef struct {
    const char *name;
    archsim_location location;
    const archsim_expr
        *where; /* who belongs; NULL for all. This and color read no local but rank */
    const archsim_expr *color; /* members with equal colours form one part; NULL for one part */
    int rank_slot, procs_slot; /* the locals NAME.rank (-1 outside) and NAME.procs (0 outside) */
} archsim_group;

typedef struct archsim_task archsim_task;

typedef struct {
    const char *name;
    archsim_location location;
    archsim_amount amount;     /* in a program, for each process */
    const char *on;            /* in a graph, the memory that holds it */
    const archsim_task *owner; /* if `on` names an operation: the data lies where that runs */
} archsim_data;

/** An operation of an explicit graph. Task i is the algorithm's operation i. */
struct archsim_task {
    archsim_cost cost;
    archsim_amount amount;
    const char *needs;          /* compute: the kinds of element that may run it, or "any" */
    const archsim_expr *memory; /* compute: its workspace; may be NULL */
    /* The operations that from and to name, or NULL. It is after the one, and the other after it.
     */
    const archsim_task *sender, *receiver;
    const char *on;            /* compute: an arithmetic element or a part; NULL to be placed */
    const char *from, *to;     /* transfer */
    archsim_defer defer;       /* transfer */
    const archsim_expr *start; /* not before this time; may be NULL */
    const int32_t *after;      /* tasks that must end first; there is no cycle */
    size_t after_count;
};

/** The local slots that a figure may read. */
enum {
    ARCHSIM_FIGURE_TIME,
    ARCHSIM_FIGURE_COST,
    ARCHSIM_FIGURE_PEAK, /* the flop rate of all the run's elements, for the figure's type */
    ARCHSIM_FIGURE_LOCALS
};

typedef struct {
    const char *name, *about; /* about may be NULL */
    const archsim_expr *value;
    archsim_chosen type;
} archsim_figure_spec;

/** A file that an algorithm was read from. */
typedef struct {
    const char *path;
    const char *bytes; /* of XML, unless it was included before; otherwise NULL */
    size_t size;
    bool built_in;
} archsim_algorithm_file;

typedef enum {
    ARCHSIM_IMPORTED, /* a trace, a GOAL schedule or a mesh, in its reader's own form */
    ARCHSIM_PROGRAM,
    ARCHSIM_GRAPH
} archsim_algorithm_kind;

typedef struct {
    const archsim_step *setup; /* the lets at the top, which data may read */
    const archsim_step *steps;
    int local_count;
    const archsim_load_interval *loads;
    ARCHSIM_ARRAY(archsim_group) groups;
} archsim_program_spec;

typedef struct {
    ARCHSIM_ARRAY(archsim_task) tasks;
    bool unplaced; /* some compute task has no `on` */
    bool defers;   /* some transfer names a policy for deferring it */
} archsim_graph_spec;

struct archsim_algorithm {
    archsim_arena arena;
    const char *name;
    const char *about; /* may be NULL */
    archsim_location location;
    bool builtin; /* loaded by its built-in name */
    archsim_params params;
    archsim_provenance provenance;
    bool draws; /* some expression draws at random */
    ARCHSIM_ARRAY(archsim_operation) operations;
    ARCHSIM_ARRAY(const archsim_block *) blocks;
    ARCHSIM_ARRAY(archsim_data) data;
    ARCHSIM_ARRAY(archsim_figure_spec) figures;
    ARCHSIM_ARRAY(const char *) warnings; /* about what its reader left out */
    /* All that was read. For XML: its own file, then one for each `file` attribute, in order. */
    ARCHSIM_ARRAY(archsim_algorithm_file) files;

    const archsim_expr *procs;  /* a fixed number of processes, over parameters; NULL for -n's */
    bool all_threads;           /* one process, with all the cores as its threads */
    bool spread;                /* those threads stand evenly over the node, not socket by socket */
    const char *needs;          /* the kind of element that processes run on; NULL for cores */
    bool or_cores;              /* on a machine without that kind, they run on cores */
    bool per_memory;            /* by default, the elements of one memory are a process's threads */
    const archsim_expr *sample; /* how many processes suffice to screen settings; may be NULL */
    const archsim_expr *state;  /* bytes that a whole job loads and saves; NULL for all its data */
    const archsim_expr *margin; /* least walltime over predicted time; its one local is the risk */
    const char *tallied;        /* the operation whose calls are part of the answer; may be NULL */

    const struct archsim_source_kind *source; /* what hands its operations to the engine */
    archsim_algorithm_kind kind;
    union {
        archsim_program_spec program;
        archsim_graph_spec graph;
        struct {
            void *source_data;
            void (*release)(void *source_data); /* may be NULL */
        };
    };
};

static inline bool archsim_needs_schedule(const archsim_algorithm *algorithm)
{
    return algorithm->kind == ARCHSIM_GRAPH && algorithm->graph.unplaced;
}

/** The kind of accelerator that its processes run on in a machine; NULL for cores. */
static inline const char *archsim_accelerator_on(const archsim_algorithm *algorithm,
                                                 const archsim_hardware *hardware)
{
    return algorithm->or_cores && archsim_hardware_slot_count(hardware, algorithm->needs) == 0
               ? NULL
               : algorithm->needs;
}

/** An empty algorithm with the given globals, for a reader to fill in. */
archsim_status archsim_algorithm_create(const char *name, archsim_location location,
                                        archsim_algorithm **out, archsim_error *err);

archsim_status archsim_algorithm_warn(archsim_algorithm *algorithm, archsim_error *err,
                                      const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
