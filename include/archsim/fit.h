/* Fitting a model to measured runs, and checking it against them. */
#ifndef ARCHSIM_FIT_H
#define ARCHSIM_FIT_H

#include "archsim/runs.h"
#include "archsim/study.h"

ARCHSIM_BEGIN_DECLS

typedef struct {
    const char *label; /* its problem size: "nx=40 ny=98 nz=40"; may be "" */
    const char *source;
    int line;
    int64_t cores, threads, per_node;
    const archsim_setting *values; /* the columns that were used, each with text and number */
    size_t value_count;
    double measured_s;
    archsim_forecast predicted;
    double error_pct; /* 100 * (predicted - measured) / measured */
    bool inside;      /* measured_s is in the interval */
    bool outlier;     /* it is much further off than the others */
} archsim_checked_run;

typedef struct {
    archsim_subject subject;
    bool cross; /* each run was predicted by a fit that did not see its problem size */
    size_t fold_count;
    const archsim_checked_run *runs; /* in the order given */
    size_t run_count;
    double median_error_pct, p75_error_pct, mean_error_pct, worst_error_pct; /* without sign */
    double bias_pct;              /* the geometric mean of predicted / measured, less 100% */
    size_t interval_count;        /* runs that have an interval; if none, the next two are 0 */
    double inside_pct;            /* of those */
    double median_half_width_pct; /* (high - low) / 2, over the prediction */
    size_t outlier_count;
    const char *const *unused_columns; /* a note lists them too */
    size_t unused_column_count;
    const char *const *defaulted; /* the algorithm's parameters that some run left unset */
    size_t defaulted_count;
} archsim_validation;

/** With cross, the fits start from the priors, and options->calibration is not read. */
archsim_status archsim_validate(const archsim_machine *machine, const archsim_algorithm *algorithm,
                                const archsim_runs *runs, const archsim_study_options *options,
                                bool cross, archsim_validation **out, archsim_error *err);
void archsim_validation_destroy(archsim_validation *validation);

typedef struct {
    archsim_subject subject;
    archsim_calibration *calibration;
    /* These two are parts of the result, and their notes are in its subject. */
    archsim_validation *fitted;   /* the runs as the calibration predicts them */
    archsim_validation *left_out; /* cross-validated; NULL for a single configuration */
} archsim_fit_result;

/** Estimate the parameters that the two files mark, but for those that -D or a column sets. */
archsim_status archsim_fit(const archsim_machine *machine, const archsim_algorithm *algorithm,
                           const archsim_runs *runs, const archsim_study_options *options,
                           archsim_fit_result **out, archsim_error *err);
void archsim_fit_result_destroy(archsim_fit_result *fit);

ARCHSIM_END_DECLS

#endif
