/* Which columns of a table, or parameters of an Extra-P file, give a run's time and its cores. */
#ifndef ARCHSIM_CALIBRATION_RUN_LAYOUT_H
#define ARCHSIM_CALIBRATION_RUN_LAYOUT_H

#include "archsim/runs.h"
#include "core/base/fail.h"
#include "core/calibration/run_headers.h"

typedef struct {
    const archsim_runs_options *options;
    archsim_location location;
    const char *const *names;
    int count;
    int at[ARCHSIM_RUN_ROLES];     /* -1 for a role that is absent, or not needed */
    bool given[ARCHSIM_RUN_ROLES]; /* by the user */
} archsim_run_layout;

/** Whether the user gave a role to this header, or its name suggests one. */
bool archsim_run_header_is_known(const void *options, const char *name);

/** Fill in the roles that the user gave, and the counts. With none, the first name may stand in. */
archsim_status archsim_run_layout_find(archsim_run_layout *layout, bool first_stands_in,
                                       archsim_runs *runs, archsim_error *err);

/** Give a role to the name with the highest score, if it is not 0. A tie is an error. */
archsim_status archsim_run_layout_choose(archsim_run_layout *layout, archsim_run_role role,
                                         const int *scores, archsim_error *err);

/** The error for a role that no name has. */
archsim_status archsim_run_layout_lacks(const archsim_run_layout *layout, archsim_run_role role,
                                        archsim_error *err);

/** Whether a column is a parameter of the run, and not its time or one of its counts. */
bool archsim_run_layout_is_value(const archsim_run_layout *layout, int column);

/** Set a run's cores, threads and per_node from the count in each role; 0 for none. */
void archsim_run_layout_apply(const archsim_run_layout *layout,
                              const int64_t counts[ARCHSIM_ROLE_SECONDS],
                              archsim_measured_run *run);

#endif
