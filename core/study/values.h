/* Which value each parameter takes in a study: -D, else a column, else the calibration. */
#ifndef ARCHSIM_STUDY_VALUES_H
#define ARCHSIM_STUDY_VALUES_H

#include "core/study/context.h"

typedef struct {
    const archsim_setting *items;
    size_t count;
} archsim_settings;

/** Every parameter's value in one run: the algorithm's, then the machine's. */
typedef struct {
    archsim_value *of[2];
} archsim_values;

/** A calibration as it applies to the study's machine. Empty when zeroed. */
typedef struct {
    const archsim_calibration *calibration;
    bool carried;    /* from another machine */
    bool unphysical; /* some value is one that no hardware has */
    bool edited;     /* the model is no longer the one that was fitted */
    archsim_settings settings;
    archsim_settings rival; /* the values of another fit that is as good, but for those of -D */
} archsim_applied;

/** Check a calibration, which may be NULL, against the model, and note what -D overrides. */
archsim_status archsim_calibration_apply(archsim_study_context *study,
                                         const archsim_calibration *calibration,
                                         archsim_applied *applied, archsim_error *err);

/** a, then b, which wins; in the study's scratch, or b itself if a is empty. Empty when memory
 * runs out, which the study notes. */
archsim_settings archsim_settings_join(archsim_study_context *study, archsim_settings a,
                                       archsim_settings b);

/** The options' own settings. */
archsim_settings archsim_study_defines(const archsim_study_context *study);

/** The study's run, at ARCHSIM_SUMMARY, with these settings beneath -D's. */
archsim_trial archsim_study_trial(archsim_study_context *study, archsim_settings beneath);

archsim_settings archsim_trial_settings(const archsim_trial *trial);

/** Give a trial more settings, which win over those that it has. */
void archsim_trial_override(archsim_study_context *study, archsim_trial *trial,
                            archsim_settings above);

/** The model's parameters in one row: the algorithm's, then the machine's. */
size_t archsim_study_param_count(const archsim_study_context *study);
archsim_param_ref archsim_study_ref(const archsim_study_context *study, size_t index);

/** Whether name means a parameter of the model, and which. */
bool archsim_study_find(const archsim_study_context *study, const char *name,
                        archsim_param_ref *ref);
const archsim_param *archsim_study_param(const archsim_study_context *study, archsim_param_ref ref);
bool archsim_settings_set(const archsim_study_context *study, archsim_settings settings,
                          archsim_param_ref ref);

/** The parameter that a header names: in any letter case, unless one is spelt exactly so; or NULL.
 */
const char *archsim_column_spelling(const archsim_study_context *study, const char *header);

/** "machine.wire" or "algorithm.n", in workspace. */
const char *archsim_param_full_name(const archsim_study_context *study, archsim_param_ref ref,
                                    archsim_workspace *space);

/** Room for one file's values, in the scratch, with those that the run gives filled in. */
archsim_status archsim_values_given(archsim_study_context *study, bool of_machine,
                                    const archsim_outcome *outcome, archsim_value **out,
                                    archsim_error *err);

/** The values that a run had; in the study's scratch. */
archsim_status archsim_values_resolve(archsim_study_context *study, const archsim_run_options *run,
                                      const archsim_outcome *outcome, archsim_values *values,
                                      archsim_error *err);

/** The machine's values before any run: for the cores that the options ask for, else for one. */
archsim_status archsim_machine_values(archsim_study_context *study, archsim_settings settings,
                                      archsim_value **values, archsim_error *err);

/** A parameter's min and max, given the values in its file; infinite where it has none. */
archsim_status archsim_param_limits(const archsim_param *param, const archsim_value *values,
                                    double *low, double *high, archsim_error *err);

/** A value for people, in the study's workspace. */
archsim_used_value archsim_value_describe(archsim_study_context *study, archsim_param_ref ref,
                                          archsim_value value);

/** Fill in all of a subject but its notes. The parameters that `varied` sets are left out. */
void archsim_subject_fill(archsim_study_context *study, const archsim_applied *applied,
                          const archsim_values *values, archsim_settings varied,
                          archsim_subject *subject);

#endif
