/* What differs between the scripts for PBS Pro and for Slurm. */
#ifndef ARCHSIM_SCRIPT_SCHEDULER_H
#define ARCHSIM_SCRIPT_SCHEDULER_H

#include "archsim/plan.h"

/** What the directives say. Its texts have passed archsim_directive_check. */
typedef struct {
    const char *name, *account; /* account may be NULL */
    const archsim_plan_request *request;
    size_t array_size; /* numbered from 1; 0 for a single job */
} archsim_directives;

typedef struct {
    const char *extension;
    const char *submit; /* the command */
    void (*write_directives)(const archsim_directives *job, FILE *file);
    /* Variables that a job is given. */
    const char *folder_variable, *index_variable;
    /* Shell text. `bind` comes before `launch`, and both read $nodes, $processes and $threads. */
    const char *bind, *launch;
    const char *fill_nodes; /* ends `launch` if each node is to be full before the next is used */
    /* Options of `submit`: the running job's account; to follow that job as leg $leg + 1. */
    const char *same_account, *next_leg;
} archsim_scheduler_kind;

extern const archsim_scheduler_kind archsim_schedulers[];

/** The cores that each process gets: its threads', or its accelerator's share of the node. */
int64_t archsim_process_cores(const archsim_plan_request *request);

/** Refuse a text that a directive cannot hold as it is. `what` names it; text may be NULL. */
archsim_status archsim_directive_check(const char *what, const char *text, archsim_error *err);

#endif
