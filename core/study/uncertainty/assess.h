/* From a simulated time to a forecast: what is uncertain about it, and by how much. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_ASSESS_H
#define ARCHSIM_STUDY_UNCERTAINTY_ASSESS_H

#include "core/study/uncertainty/account.h"
#include "core/study/values.h"

/** What measured runs say about a model. */
typedef struct {
    archsim_spread error; /* on runs that its fit did not see */
    const archsim_measured_range *ranges;
    size_t range_count;
    archsim_applied applied;
    const archsim_fitted_run *runs; /* for the speeds that they exercised */
    size_t run_count;
    double noise;     /* one standard deviation of such a run about the model */
    bool is_tested;   /* `error` comes from left-out runs, and is not assumed */
    bool is_repeated; /* this very configuration was measured, so `error` is all there is */
} archsim_evidence;

/** One configuration. The first three members are given, and assessing fills in the rest. */
typedef struct {
    archsim_trial trial;
    archsim_outcome outcome;
    const archsim_evidence *evidence; /* NULL without a calibration */

    size_t picked; /* so many of its trial's first settings come from a search */
    archsim_values values;
    archsim_forecast forecast;
    archsim_account account;
    uint64_t key;         /* of the errors that no other configuration shares */
    const char *furthest; /* why it is extrapolated: "nx is 2048, and..."; else NULL */
    double doublings;     /* by which it lies outside the furthest range */
    bool assumed;         /* most of the time rests on speeds that nothing measured */
    double unexplained;   /* the share that the fit could put down to either of two causes */
    const char *unexplained_causes; /* "a or b", or NULL */

    double shares[ARCHSIM_SPEED_KINDS]; /* of the time, that each speed decides */
    bool has_shares;                    /* they were found before assessing */
    double timed_part;                  /* of the share of computing */
} archsim_case;

/** Keys of terms: for a part of something, for all that runs on the machine, and for the model. */
uint64_t archsim_term_key(uint64_t whole, const char *part);
uint64_t archsim_machine_key(const archsim_study_context *study);
uint64_t archsim_model_key(const archsim_study_context *study);

/** Set `error`, `noise` and `is_tested` from left-out errors, which it reorders and changes. */
void archsim_evidence_set_errors(archsim_evidence *evidence, double *errors, size_t count);

/** Apply the options' calibration. *out is NULL without one; otherwise it is in the scratch. */
archsim_status archsim_evidence_of(archsim_study_context *study,
                                   const archsim_calibration *calibration,
                                   const archsim_evidence **out, archsim_error *err);

/** The calibration in evidence; an empty one for NULL. */
const archsim_applied *archsim_evidence_applied(const archsim_evidence *evidence);

/** The study's run under evidence, which may be NULL; not yet simulated. */
archsim_case archsim_case_of(archsim_study_context *study, const archsim_evidence *evidence);

/** Run the cases' trials, and fill in their outcomes and, of those that fit, their values. */
archsim_status archsim_cases_simulate(archsim_study_context *study, const char *label,
                                      archsim_case *cases, size_t count, archsim_error *err);

/** Rerun a case with one value changed. *ran is false if the model refuses that value. */
archsim_status archsim_case_vary(archsim_study_context *study, const archsim_case *simulated,
                                 archsim_setting setting, archsim_detail detail,
                                 archsim_outcome *outcome, bool *ran, archsim_error *err);

/** Give each simulated case that fits its account and its forecast. */
archsim_status archsim_cases_assess(archsim_study_context *study, archsim_case *cases, size_t count,
                                    archsim_error *err);

/** Note why some of the assessed cases are extrapolated, if they are. */
void archsim_cases_note_outside(archsim_study_context *study, const archsim_case *cases,
                                size_t count);

/** Note the first case that has more cores than its fixed number of processes can use. */
void archsim_cases_note_idle(archsim_study_context *study, const archsim_case *cases, size_t count);

/** The case's split, made to add up to its forecast: jitter's cost is waiting. */
archsim_split archsim_case_split(const archsim_case *assessed);

#endif
