/* Who runs the many simulations of a study. */
#ifndef ARCHSIM_WORKERS_H
#define ARCHSIM_WORKERS_H

#include <stdbool.h>
#include <stddef.h>

#include "archsim/error.h"

ARCHSIM_BEGIN_DECLS

/**
 * A numbered list of independent items.
 *
 * An item may run in another process, so all that it yields goes into its result, which holds no
 * pointers, and does not depend on which items the same worker ran before.
 */
typedef struct {
    size_t count;
    size_t result_size;
    void *results; /* count results, in item order */
    /** No two calls with one worker overlap, so each worker can keep a simulator. */
    archsim_status (*run)(void *context, size_t item, int worker, void *result, archsim_error *err);
    void *context;
    const char *label; /* for a progress bar: "sweep" */
} archsim_work_list;

/** Zeroed, it uses all cores. The number of workers never changes a result. */
typedef struct archsim_workers {
    int jobs; /* threads; 0 for one on each core */
    /** Called after each item, by one thread at a time; may be NULL. */
    void (*progress)(void *context, const char *label, size_t done, size_t total);
    /** Polled by any thread; may be NULL. */
    bool (*cancelled)(void *context);
    /** Runs a list in place of the threads, as archsim-mpi does over its ranks; may be NULL. */
    archsim_status (*execute)(const struct archsim_workers *workers, const archsim_work_list *work,
                              archsim_error *err);
    void *context;
} archsim_workers;

ARCHSIM_END_DECLS

#endif
