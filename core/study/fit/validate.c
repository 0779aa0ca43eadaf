/* Checking a model against measured runs. */
#include <string.h>

#include "core/study/fit/cross.h"

static archsim_status validate_across(archsim_study_context *study, const void *runs,
                                      void *validation, archsim_error *err)
{
    archsim_measured measured;
    archsim_fit_problem problem;
    archsim_surrogate at_priors;
    ARCHSIM_TRY(archsim_measured_bind(study, runs, NULL, &measured, err));
    if (measured.case_count < 2)
        return archsim_bad_input(err, (archsim_location){.file = measured.runs[0].source},
                                 "all runs have one configuration, so none can be left out; add "
                                 "runs of other sizes or core counts, or drop --cross");
    ARCHSIM_TRY(archsim_fit_pose(&measured, &problem, &at_priors, err));
    return archsim_cross_validate(&problem, &at_priors, validation, err);
}

/* A fit flatters the runs that it saw. */
static void note_seen_runs(const archsim_measured *measured, const archsim_calibration *calibration)
{
    size_t seen = 0;
    for (size_t i = 0; calibration && i < calibration->source_count; i++) {
        for (size_t j = 0; j < measured->run_count; j++) {
            const char *source = measured->runs[j].source;
            seen += source && strcmp(basename(source), calibration->sources[i]) == 0;
        }
    }
    if (seen > 0)
        archsim_workspace_note(measured->study->space,
                               "The calibration was fitted to a table of this name, which flatters "
                               "it; --cross shows the error on runs that a fit has not seen.");
}

static archsim_status validate(archsim_study_context *study, const void *runs, void *validation,
                               archsim_error *err)
{
    const archsim_evidence *evidence;
    archsim_measured measured;
    ARCHSIM_TRY(archsim_evidence_of(study, study->options.calibration, &evidence, err));
    ARCHSIM_TRY(archsim_measured_bind(study, runs, evidence, &measured, err));
    ARCHSIM_TRY(archsim_cases_assess(study, measured.cases, measured.case_count, err));
    note_seen_runs(&measured, study->options.calibration);
    return archsim_measured_compare(&measured, archsim_evidence_applied(evidence), validation, err);
}

archsim_status archsim_validate(const archsim_machine *machine, const archsim_algorithm *algorithm,
                                const archsim_runs *runs, const archsim_study_options *options,
                                bool cross, archsim_validation **out, archsim_error *err)
{
    const archsim_study_kind kind = {sizeof **out, cross ? validate_across : validate, NULL};
    return archsim_study_perform(&kind, machine, algorithm, options, runs, out, err);
}

void archsim_validation_destroy(archsim_validation *validation)
{
    archsim_workspace_destroy(validation);
}
