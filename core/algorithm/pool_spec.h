/* What an algorithm says of pools of tasks, deferred transfers and background load. */
#ifndef ARCHSIM_ALGORITHM_POOL_SPEC_H
#define ARCHSIM_ALGORITHM_POOL_SPEC_H

#include "core/expr/expr.h"

enum {
    ARCHSIM_MAX_POOL_TASKS = 20000000
};

/** A row of a table of policies: the one that was written, or the one that a parameter names. */
typedef struct {
    const char *text; /* as written; NULL for the table's first row */
    const int *rows;  /* one, or one for each of the parameter's choices */
    int param;        /* its global slot, or -1 */
} archsim_chosen;

static inline int archsim_chosen_row(const archsim_chosen *chosen, const archsim_value *globals)
{
    if (!chosen->text)
        return 0;
    return chosen->rows[chosen->param < 0 ? 0 : (size_t)archsim_value_real(globals[chosen->param])];
}

/** Leaves *amount as it is where there is no expression. */
static inline archsim_status archsim_optional_amount(const archsim_expr *expr,
                                                     const archsim_env *env, double *amount,
                                                     archsim_error *err)
{
    return expr ? archsim_expr_amount(expr, env, amount, err) : ARCHSIM_OK;
}

/** When a transfer whose data is ready starts. */
typedef struct {
    archsim_chosen policy;
    const archsim_expr *delay; /* for the policy that has a fixed one; may be NULL */
} archsim_defer;

/** A stretch of the run in which others use a process's element. Each expression may be NULL. */
typedef struct archsim_load_interval {
    const struct archsim_load_interval *next;
    archsim_location location;
    const archsim_expr *where, *jobs;
    const archsim_expr *from, *to; /* since the start of the run, or of each period */
    const archsim_expr *every;
} archsim_load_interval;

enum {
    ARCHSIM_TASK_COLUMNS = 4
};

/** Figures for each task, from a table. */
typedef struct {
    const char *name;
    size_t row_count, column_count;
    const char *columns[ARCHSIM_TASK_COLUMNS];
    archsim_dimension dimensions[ARCHSIM_TASK_COLUMNS];
    const double *cells; /* row by row */
} archsim_task_table;

/** A <pool>. Its parts are the steps in its body. Each pointer but task and control may be NULL. */
typedef struct {
    const struct archsim_step *task, *input, *result, *state, *control;
    const archsim_task_table *table;
    int column_slots[ARCHSIM_TASK_COLUMNS];
    int index_slot; /* -1 for none */
    archsim_chosen policy;
    const archsim_expr *on, *farmer, *chunk, *threshold, *probes;
    const archsim_expr *migrate, *period, *gain, *credits, *worker_credits, *checkpoint;
    const archsim_load_interval *reclaims;
} archsim_pool_spec;

#endif
