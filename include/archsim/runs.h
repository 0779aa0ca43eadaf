/* Measured runs: what fit and validate compare a model with. */
#ifndef ARCHSIM_RUNS_H
#define ARCHSIM_RUNS_H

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

/** The runs in order of arrival; valid until the next is added. */
const archsim_measured_run *archsim_runs_items(const archsim_runs *runs, size_t *count);

ARCHSIM_END_DECLS

#endif
