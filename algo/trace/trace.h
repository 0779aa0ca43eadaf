/* A time-independent trace: checked and packed when it is read, and streamed when it is run. */
#ifndef ARCHSIM_ALGO_TRACE_TRACE_H
#define ARCHSIM_ALGO_TRACE_TRACE_H

#include <string.h>

#include "algo/trace/spool.h"
#include "core/base/map.h"
#include "core/engine/source.h"

typedef enum {
    ARCHSIM_VERB_NOTHING,
    ARCHSIM_VERB_GROUP,
    ARCHSIM_VERB_VERSION,
    ARCHSIM_VERB_UNMODELLED,
    ARCHSIM_VERB_TIMED,
    ARCHSIM_VERB_THREADS,
    ARCHSIM_VERB_LABEL,
    ARCHSIM_VERB_PHASE,
    ARCHSIM_VERB_MEMORY,
    ARCHSIM_VERB_INIT,
    /* Those from here on are packed, */
    ARCHSIM_VERB_WAIT,
    ARCHSIM_VERB_TEST,
    ARCHSIM_VERB_WAIT_ALL,
    ARCHSIM_VERB_WAIT_ANY,
    ARCHSIM_VERB_AWAIT,
    ARCHSIM_VERB_FORGET,
    ARCHSIM_VERB_OVERLAP,
    ARCHSIM_VERB_WITHIN,
    /* and these are operations too. */
    ARCHSIM_VERB_COMPUTE,
    ARCHSIM_VERB_SLEEP,
    ARCHSIM_VERB_READ,
    ARCHSIM_VERB_WRITE,
    ARCHSIM_VERB_SEND,
    ARCHSIM_VERB_RECEIVE,
    ARCHSIM_VERB_SEND_RECEIVE,
    ARCHSIM_VERB_COLLECTIVE
} archsim_verb;

/** A row of the table in kinds.c. */
typedef struct {
    char name[16];
    size_t name_length;
    const char *arguments; /* a letter for each; see kinds.c */
    const char *usage;
    archsim_verb verb;
    archsim_collective_kind collective;
    bool immediate;   /* the rank goes on, and waits for it later */
    bool uneven;      /* the members' sizes may differ */
    bool synchronous; /* a send that ends only once it is received */
    bool buffered;    /* a send that nothing waits for */
} archsim_action_kind;

enum {
    ARCHSIM_ACTION_KINDS = 52,
    ARCHSIM_TRACE_VERSION = 2
};
extern const archsim_action_kind archsim_action_kinds[ARCHSIM_ACTION_KINDS];

/** The action that the text starts with, spelt as in the table; or NULL. Quick. */
const archsim_action_kind *archsim_action_at(const char *at);

/** The action of that name, in any letter case; or NULL. */
const archsim_action_kind *archsim_action_named(const char *word);

/** Whether SimGrid writes this action, and a replay leaves it out. */
bool archsim_action_is_unmodelled(const char *word);

typedef enum {
    ARCHSIM_FIELD_TO, /* or a collective's root */
    ARCHSIM_FIELD_FROM,
    ARCHSIM_FIELD_TAG,    /* or a computation's phase */
    ARCHSIM_FIELD_SIZE,   /* or the flops of its other threads */
    ARCHSIM_FIELD_AMOUNT, /* flops; seconds of sleep; nanoseconds of reading or writing */
    ARCHSIM_FIELD_TYPE,   /* SimGrid's number */
    ARCHSIM_FIELD_COUNTS, /* how many sizes follow, one for each member */
    ARCHSIM_FIELD_UNUSED,
    ARCHSIM_FIELDS
} archsim_field;

enum {
    ARCHSIM_NO_RANK = -666,      /* SimGrid's MPI_PROC_NULL */
    ARCHSIM_UNSURE_RANK = -333,  /* what smpirun writes for that, and for any source too */
    ARCHSIM_COLLECTIVE_TAG = -2, /* of a wait for a non-blocking collective */
    ARCHSIM_TRACE_DOUBLE = 0,
    ARCHSIM_TRACE_BYTE = 6,
    ARCHSIM_TRACE_TYPES = 60
};

/** By SimGrid's number for a type. */
extern const unsigned char archsim_trace_type_bytes[ARCHSIM_TRACE_TYPES];

/** Twice a whole number, which packs short; or twice the bits of a positive real, plus 1. */
typedef uint64_t archsim_trace_figure;

static inline double archsim_figure_real(archsim_trace_figure figure)
{
    double real = (double)(int64_t)(figure >> 1);
    if (figure & 1)
        memcpy(&real, &(uint64_t){figure >> 1}, sizeof real);
    return real;
}

static inline int32_t archsim_figure_whole(archsim_trace_figure figure)
{
    return (int32_t)(uint32_t)(figure >> 1);
}

/** What a line says after its rank. */
typedef struct {
    const archsim_action_kind *kind;
    archsim_trace_figure fields[ARCHSIM_FIELDS];
} archsim_action;

typedef struct {
    archsim_stream stream;
    archsim_stream
        spared;       /* a waitall's line, and the from, to and tag of a wait that follows it */
    int waitall_line; /* of the first since the rank last began a request; else 0 */
    const char *file;
    int line;            /* of the last action packed */
    bool sizes_double;   /* its default type */
    int32_t group_size;  /* of the group that it uses; 0 for all ranks */
    int32_t phase;       /* of the last computation packed */
    double memory_bytes; /* that it holds; 0 if that is not known */
    int64_t surplus;     /* its receives, less the messages that are sent to it */
    int64_t unsure; /* its irecvs from ARCHSIM_UNSURE_RANK, which are null if it has a surplus */
} archsim_trace_rank;

/** The code that leads up to a call. Phase 0 is all that a trace says nothing about. */
typedef struct {
    uint64_t site;                 /* of the call; the same in every recording of a program */
    const char *caller, *function; /* that makes the call; that computes most, or NULL */
    double memory_bytes_s;         /* that it drew, at the least */
    int32_t *operations;           /* in the algorithm's, or -1, by the kind of action */
} archsim_trace_phase;

typedef struct {
    const char *name;
    double value;
} archsim_trace_label;

typedef struct {
    const int32_t *ranks;
    int32_t size;
} archsim_trace_group;

typedef struct {
    archsim_spool spool;
    archsim_trace_rank *ranks;
    int32_t rank_count;
    bool untagged;     /* as SimGrid wrote them up to 3.19: a wait is for the newest request */
    bool is_binary;    /* its lines were made from a file that has none */
    int32_t threads;   /* of each rank, when it was recorded */
    double core_flops; /* that turned its seconds into flops; 0 if they were not timed */
    ARCHSIM_ARRAY(archsim_trace_label) labels;
    ARCHSIM_ARRAY(archsim_trace_phase) phases;
    int32_t reduction;                          /* in the algorithm's operations, or -1 */
    int method_slots[ARCHSIM_COLLECTIVE_KINDS]; /* of their parameters, or 0 */
    ARCHSIM_ARRAY(archsim_trace_group) groups;
    archsim_map group_numbers, members; /* by a group's name; by its number and a rank */
} archsim_trace;

/** The part of a computation that the first thread did alone, if the others had equal shares. */
static inline double archsim_serial_flops(const archsim_trace *trace, const archsim_action *compute)
{
    double own = archsim_figure_real(compute->fields[ARCHSIM_FIELD_AMOUNT]);
    double share = archsim_figure_real(compute->fields[ARCHSIM_FIELD_SIZE]) / (trace->threads - 1);
    return own > share ? own - share : 0;
}

/** Parses lines. Start it with archsim_parser_for; release it with free(counts.items). */
typedef struct {
    archsim_trace *trace;
    const archsim_location *location;
    archsim_trace_rank *rank;
    archsim_action action;
    archsim_location derived_type; /* where the first stood */
    archsim_location omitted;      /* where the first action stood that is not modelled */
    unsigned given;                /* a bit for each field that the line has */
    ARCHSIM_ARRAY(archsim_trace_figure) counts;
    int64_t limits[ARCHSIM_FIELDS]; /* whole numbers below these need no second look */
    archsim_algorithm *algorithm;
    archsim_error *err;
} archsim_action_parser;

archsim_action_parser archsim_parser_for(archsim_trace *trace, const archsim_location *location,
                                         archsim_error *err);

/** Parse what follows a line's rank, add it to the rank's stream, and move towards its end. */
archsim_status archsim_action_read(archsim_action_parser *parser, const char **position);

/** Whether that can name a parameter of a model. */
bool archsim_is_label_name(const char *name, size_t length);

/** Add the next phase. Its names must outlive the trace. */
archsim_status archsim_trace_add_phase(archsim_algorithm *algorithm, archsim_trace_phase phase,
                                       archsim_error *err);

/** Parse the arguments of `within`, or of a line that declares something. */
archsim_status archsim_extension_read(archsim_action_parser *parser, const char **at);

/** Give the algorithm a parameter for the method of that collective, unless it has one. */
archsim_status archsim_trace_offer_methods(archsim_algorithm *algorithm,
                                           archsim_collective_kind kind, archsim_error *err);

/** What that parameter chooses in a run; NULL for the default. */
archsim_status archsim_trace_method(const archsim_run_context *run, archsim_collective_kind kind,
                                    const archsim_collective_method **method);

extern const archsim_source_kind archsim_trace_source;

#endif
