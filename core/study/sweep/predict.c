/* One run, with its interval and its explanation. */
#include "core/study/sweep/explain.h"
#include "core/study/sweep/figures.h"
#include "core/study/sweep/pick.h"
#include "core/study/uncertainty/sources.h"

static void release(void *result)
{
    archsim_result_destroy(((archsim_prediction *)result)->result);
}

/* The settings are near neighbours, so they share the fastest's uncertainty. */
static void spread_ranking(const archsim_ranking *ranking, const archsim_case *fastest)
{
    for (size_t i = 0; i < ranking->count; i++) {
        archsim_forecast *time = (archsim_forecast *)&ranking->rows[i].time;
        double ratio = i > 0 ? time->seconds / fastest->outcome.makespan_s : 1;
        *time = fastest->forecast;
        time->seconds *= ratio;
        time->low_s *= ratio;
        time->high_s *= ratio;
    }
}

static archsim_status predict(archsim_study_context *study, const void *input, void *result,
                              archsim_error *err)
{
    (void)input;
    archsim_prediction *prediction = result;
    const archsim_evidence *evidence;
    ARCHSIM_TRY(archsim_evidence_of(study, study->options.calibration, &evidence, err));
    archsim_case only = archsim_case_of(study, evidence);
    ARCHSIM_TRY(archsim_case_rank(study, &only, &prediction->ranking, err));
    archsim_run_options run = only.trial.run;
    run.detail = study->options.run.detail == ARCHSIM_LOG ? ARCHSIM_LOG : ARCHSIM_TOTALS;
    ARCHSIM_TRY(archsim_study_simulate(study, &run, &prediction->result, err));
    only.outcome = archsim_outcome_of(prediction->result);
    ARCHSIM_TRY(archsim_values_resolve(study, &run, &only.outcome, &only.values, err));

    ARCHSIM_TRY(archsim_cases_assess(study, &only, 1, err));
    archsim_cases_note_outside(study, &only, 1);
    archsim_cases_note_idle(study, &only, 1);
    prediction->time = only.forecast;
    spread_ranking(&prediction->ranking, &only);
    ARCHSIM_TRY(archsim_figures_evaluate(study, &only, prediction, err));
    prediction->energy = archsim_outcome_energy(&only.outcome, only.forecast.seconds);
    archsim_subject_fill(study, archsim_evidence_applied(evidence), &only.values,
                         (archsim_settings){0}, &prediction->subject);
    ARCHSIM_TRY(archsim_rank_uncertainty(study, &only, prediction, err));
    return archsim_explain(study, &only, prediction->result, &prediction->explanation, err);
}

archsim_status archsim_predict(const archsim_machine *machine, const archsim_algorithm *algorithm,
                               const archsim_study_options *options, archsim_prediction **out,
                               archsim_error *err)
{
    const archsim_study_kind kind = {sizeof **out, predict, release};
    return archsim_study_perform(&kind, machine, algorithm, options, NULL, out, err);
}

void archsim_prediction_destroy(archsim_prediction *prediction)
{
    if (prediction)
        release(prediction);
    archsim_workspace_destroy(prediction);
}
