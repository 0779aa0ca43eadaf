/* Measured runs: what fit and validate compare a model with. */
#ifndef ARCHSIM_RUNS_H
#define ARCHSIM_RUNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "archsim/model.h"

ARCHSIM_BEGIN_DECLS

typedef struct {
    double seconds;
    int64_t cores;
    int64_t threads, per_node;     /* 0 if not stated */
    const archsim_setting *values; /* its other columns; those that name a parameter set it */
    size_t value_count;
    const char *source; /* the file, or another name for where it came from; may be NULL */
    int line;           /* in source; 0 for none */
} archsim_measured_run;

typedef struct archsim_runs archsim_runs;

/** An empty set. On success the caller owns *out. */
archsim_status archsim_runs_create(archsim_runs **out, archsim_error *err);
void archsim_runs_destroy(archsim_runs *runs);

/** Add a deep copy of a run, whose time and cores must be positive. */
archsim_status archsim_runs_add(archsim_runs *runs, const archsim_measured_run *run,
                                archsim_error *err);

/**
 * Add the rows of a table with the columns seconds and cores, optionally threads and per_node, and
 * any others. An empty cell in another column leaves that parameter unset. A row whose state
 * is FAILED, TIMEOUT or the like is left out. On failure none is added.
 */
archsim_status archsim_runs_read(archsim_runs *runs, const char *path, archsim_error *err);

/** How to read runs. Zeroed, the headers tell all. */
typedef struct {
    /* "ROLE=HEADER", where ROLE is seconds, cores, ranks, gpus, nodes, threads, per_node or
     * cores_per_node. An empty HEADER says that no column has the role. */
    const char *const *columns;
    size_t column_count;
    const char *region, *metric; /* of an Extra-P file; NULL for the first, and for "time" */
    int64_t threads, per_node;   /* that count the cores where no column does; may be 0 */
    int64_t node_cores;          /* of a full node, for runs that only count nodes; may be 0 */
    bool without_machine;        /* runs will not be placed, so nodes may stand for cores */
} archsim_runs_options;

/** The same, and for sacct's output and Extra-P's formats too. options may be NULL. */
archsim_status archsim_runs_load(archsim_runs *runs, const char *path,
                                 const archsim_runs_options *options, archsim_error *err);

/** What reading had to assume or leave out; valid until the next read. */
const char *const *archsim_runs_notes(const archsim_runs *runs, size_t *count);

/** The runs in order of arrival; valid until the next is added. */
const archsim_measured_run *archsim_runs_items(const archsim_runs *runs, size_t *count);

ARCHSIM_END_DECLS

#endif
