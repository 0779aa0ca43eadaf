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
    ARCHSIM_VERB_INIT,
    /* Those from here on are packed, */
    ARCHSIM_VERB_WAIT,
    ARCHSIM_VERB_TEST,
    ARCHSIM_VERB_WAIT_ALL,
    ARCHSIM_VERB_AWAIT,
    ARCHSIM_VERB_FORGET,
    ARCHSIM_VERB_OVERLAP,
    ARCHSIM_VERB_WITHIN,
    /* and these are operations too. */
    ARCHSIM_VERB_COMPUTE,
    ARCHSIM_VERB_SLEEP,
    ARCHSIM_VERB_SEND,
    ARCHSIM_VERB_RECEIVE,
    ARCHSIM_VERB_SEND_RECEIVE,
    ARCHSIM_VERB_COLLECTIVE
} archsim_verb;

/** A row of the table in actions.c. */
typedef struct {
    char name[16];
    size_t name_length;
    const char *arguments; /* a letter for each; see actions.c */
    const char *usage;
    archsim_verb verb;
    archsim_collective_kind collective;
    bool immediate; /* the rank goes on, and waits for it later */
    bool uneven;    /* the members' sizes may differ */
} archsim_action_kind;

enum {
    ARCHSIM_ACTION_KINDS = 38,
    ARCHSIM_TRACE_VERSION = 1
};
extern const archsim_action_kind archsim_action_kinds[ARCHSIM_ACTION_KINDS];

typedef enum {
    ARCHSIM_FIELD_TO, /* or a collective's root */
    ARCHSIM_FIELD_FROM,
    ARCHSIM_FIELD_TAG,
    ARCHSIM_FIELD_SIZE,
    ARCHSIM_FIELD_AMOUNT, /* flops or seconds */
    ARCHSIM_FIELD_TYPE,   /* SimGrid's number */
    ARCHSIM_FIELD_COUNTS, /* how many sizes follow, one for each member */
    ARCHSIM_FIELD_UNUSED,
    ARCHSIM_FIELDS
} archsim_field;

enum {
    ARCHSIM_NO_RANK = -666, /* SimGrid's MPI_PROC_NULL */
    ARCHSIM_TRACE_DOUBLE = 0,
    ARCHSIM_TRACE_BYTE = 6,
    ARCHSIM_TRACE_TYPES = 50
};

/** By SimGrid's number for a type. */
extern const unsigned char archsim_trace_type_bytes[ARCHSIM_TRACE_TYPES];

/** Twice a whole number, which packs short; or twice the bits of a positive real, plus 1. */
typedef uint64_t archsim_figure;

static inline double archsim_figure_real(archsim_figure figure)
{
    double real = (double)(int64_t)(figure >> 1);
    if (figure & 1)
        memcpy(&real, &(uint64_t){figure >> 1}, sizeof real);
    return real;
}

static inline int32_t archsim_figure_whole(archsim_figure figure)
{
    return (int32_t)(uint32_t)(figure >> 1);
}

/** What a line says after its rank. */
typedef struct {
    const archsim_action_kind *kind;
    archsim_figure fields[ARCHSIM_FIELDS];
} archsim_action;

typedef struct {
    archsim_stream stream;
    const char *file;
    int line;           /* of the last action packed */
    bool sizes_double;  /* its default type */
    int32_t group_size; /* of the group that it uses; 0 for all ranks */
} archsim_trace_rank;

typedef struct {
    const int32_t *ranks;
    int32_t size;
} archsim_trace_group;

typedef struct {
    archsim_spool spool;
    archsim_trace_rank *ranks;
    int32_t rank_count;
    int32_t operations[ARCHSIM_ACTION_KINDS], reduction; /* in the algorithm's, or -1 */
    int method_slots[ARCHSIM_COLLECTIVE_KINDS];          /* of their parameters, or 0 */
    ARCHSIM_ARRAY(archsim_trace_group) groups;
    archsim_map group_numbers, members; /* by a group's name; by its number and a rank */
} archsim_trace;

/** Parses lines. Start it with archsim_parser_for; release it with free(counts.items). */
typedef struct {
    archsim_trace *trace;
    const archsim_location *location;
    archsim_trace_rank *rank;
    archsim_action action;
    archsim_location derived_type; /* where the first stood */
    unsigned given;                /* a bit for each field that the line has */
    ARCHSIM_ARRAY(archsim_figure) counts;
    int64_t limits[ARCHSIM_FIELDS]; /* whole numbers below these need no second look */
    archsim_algorithm *algorithm;
    archsim_error *err;
} archsim_action_parser;

archsim_action_parser archsim_parser_for(archsim_trace *trace, const archsim_location *location,
                                         archsim_error *err);

/** Parse what follows a line's rank, add it to the rank's stream, and move towards its end. */
archsim_status archsim_action_read(archsim_action_parser *parser, const char **position);

/** Parse the arguments of `group`, `within`, `version` or `unmodelled`. */
archsim_status archsim_extension_read(archsim_action_parser *parser, const char **at);

/** Give the algorithm a parameter for the method of that collective, unless it has one. */
archsim_status archsim_trace_offer_methods(archsim_algorithm *algorithm,
                                           archsim_collective_kind kind, archsim_error *err);

/** What that parameter chooses in a run; NULL for the default. */
archsim_status archsim_trace_method(const archsim_run_context *run, archsim_collective_kind kind,
                                    const archsim_collective_method **method);

extern const archsim_source_kind archsim_trace_source;

#endif
