/* Measured runs, bound to a model: each distinct configuration is one case. */
#ifndef ARCHSIM_STUDY_FIT_MEASURED_H
#define ARCHSIM_STUDY_FIT_MEASURED_H

#include "archsim/fit.h"
#include "core/study/uncertainty/assess.h"

typedef struct {
    const char *name; /* as the first run that has it spells it */
    bool used;
    archsim_param_ref ref;
    const char *full_name;
} archsim_run_column;

typedef struct {
    archsim_study_context *study;
    const archsim_measured_run *runs;
    size_t run_count;
    size_t *case_of; /* for each run */

    archsim_case *cases;
    const archsim_measured_run **first_runs; /* of each case */
    archsim_settings *settings;              /* of each case, from its columns */
    size_t case_count;

    archsim_run_column *columns;
    size_t column_count;
} archsim_measured;

/** Match the runs' columns to parameters, and find their cases. `cases` is left NULL. */
archsim_status archsim_measured_group(archsim_study_context *study, const archsim_runs *runs,
                                      archsim_measured *measured, archsim_error *err);

/** The same, and simulate each case under evidence, or NULL. */
archsim_status archsim_measured_bind(archsim_study_context *study, const archsim_runs *runs,
                                     const archsim_evidence *evidence, archsim_measured *measured,
                                     archsim_error *err);

/** A case's trial, with fitted values beneath its columns. */
archsim_trial archsim_measured_trial(const archsim_measured *measured, size_t index,
                                     archsim_settings fitted);

/** The column that sets a parameter, or NULL. */
const archsim_run_column *archsim_measured_column(const archsim_measured *measured,
                                                  archsim_param_ref ref);

/** ln(measured / simulated) of one run. */
double archsim_measured_error(const archsim_measured *measured, size_t run);

/** Compare the runs with their assessed cases. All of *validation but its notes is filled in. */
archsim_status archsim_measured_compare(const archsim_measured *measured,
                                        const archsim_applied *applied,
                                        archsim_validation *validation, archsim_error *err);

#endif
