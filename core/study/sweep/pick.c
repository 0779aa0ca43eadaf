#include "core/study/sweep/pick.h"

#include <math.h>

#define TIE (1 - 1e-9) /* which goes to the earlier choice */

/* Each case's trials lie together, in the order of the choices. */
typedef struct {
    const archsim_param *param;
    archsim_trial *trials;
    archsim_outcome *outcomes;
    size_t *wins; /* by choice */
    bool matters;
} contest;

static double seconds_of(const archsim_outcome *outcome)
{
    return *outcome->problem ? INFINITY : outcome->makespan_s;
}

static archsim_status run_choices(archsim_study_context *study, archsim_param_ref ref,
                                  const archsim_case *cases, size_t count, contest *c,
                                  archsim_error *err)
{
    size_t width = c->param->choice_count;
    c->trials = archsim_workspace_alloc(&study->scratch, count * width, sizeof *c->trials);
    c->outcomes = archsim_workspace_alloc(&study->scratch, count * width, sizeof *c->outcomes);
    c->wins = archsim_workspace_alloc(&study->scratch, width, sizeof *c->wins);
    if (!c->trials || !c->outcomes || !c->wins)
        return archsim_no_memory(err);
    const char *name = archsim_param_full_name(study, ref, &study->scratch);
    for (size_t i = 0; i < count * width; i++) {
        archsim_trial *trial = &c->trials[i];
        *trial = cases[i / width].trial;
        archsim_setting choice = {.name = name, .text = c->param->choices[i % width]};
        archsim_settings all = archsim_settings_join(study, (archsim_settings){&choice, 1},
                                                     archsim_trial_settings(trial));
        trial->run.settings = all.items;
        trial->run.setting_count = all.count;
        trial->may_not_fit = true;
    }
    return archsim_study_run(study, c->param->name, c->trials, count * width, 1, c->outcomes, err);
}

static void note_result(archsim_study_context *study, const contest *c, size_t count)
{
    archsim_workspace *scratch = &study->scratch;
    const char *list = "";
    for (size_t k = 0; k < c->param->choice_count; k++) {
        const char *figure =
            count > 1 ? archsim_workspace_printf(scratch, "for %zu", c->wins[k])
            : *c->outcomes[k].problem
                ? "does not fit"
                : archsim_workspace_text(
                      scratch,
                      archsim_quantity_format(c->outcomes[k].makespan_s, ARCHSIM_TIME).text);
        list = archsim_workspace_join(
            scratch, list, ", ",
            archsim_workspace_printf(scratch, "%s %s", c->param->choices[k], figure));
    }
    size_t best = 0;
    while (c->wins[best] == 0)
        best++;
    if (count > 1)
        archsim_workspace_note(study->space, "Each point takes its fastest %s: %s.", c->param->name,
                               list);
    else
        archsim_workspace_note(study->space, "The fastest %s is %s (%s).", c->param->name,
                               c->param->choices[best], list);
}

static void take_fastest(contest *c, archsim_case *cases, size_t count)
{
    size_t width = c->param->choice_count;
    for (size_t i = 0; i < count; i++) {
        const archsim_outcome *outcomes = &c->outcomes[i * width];
        size_t best = 0;
        for (size_t k = 1; k < width; k++) {
            best = seconds_of(&outcomes[k]) < TIE * seconds_of(&outcomes[best]) ? k : best;
            c->matters |= seconds_of(&outcomes[k]) != seconds_of(outcomes);
        }
        c->wins[best]++;
        cases[i].trial.run = c->trials[i * width + best].run;
    }
}

archsim_status archsim_cases_pick(archsim_study_context *study, archsim_case *cases, size_t count,
                                  bool noted, archsim_error *err)
{
    for (size_t i = 0; count > 0 && i < archsim_study_param_count(study); i++) {
        archsim_param_ref ref = archsim_study_ref(study, i);
        contest c = {.param = archsim_study_param(study, ref)};
        if (!c.param->takes_fastest ||
            archsim_settings_set(study, archsim_trial_settings(&cases->trial), ref))
            continue;
        ARCHSIM_TRY(run_choices(study, ref, cases, count, &c, err));
        take_fastest(&c, cases, count);
        if (noted && c.matters)
            note_result(study, &c, count);
    }
    return ARCHSIM_OK;
}
