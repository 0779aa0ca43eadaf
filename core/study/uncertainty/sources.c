#include "core/study/uncertainty/sources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/study/uncertainty/effects.h"
#include "core/study/uncertainty/outside.h"

typedef struct {
    archsim_doubt *items; /* while they are collected, share is a squared width */
    size_t count;
} source_list;

static void add(source_list *all, archsim_doubt source)
{
    for (archsim_doubt *known = all->items; known < all->items + all->count; known++) {
        if (strcmp(known->name, source.name) == 0) {
            known->share += source.share;
            return;
        }
    }
    if (source.share > 0)
        all->items[all->count++] = source;
}

static int compare_shares(const void *left, const void *right)
{
    const archsim_doubt *a = left;
    const archsim_doubt *b = right;
    return a->share != b->share ? (a->share < b->share) - (a->share > b->share)
                                : strcmp(a->name, b->name);
}

/*
 * Left-out errors already hold the parameters' uncertainty, so their part is taken out of the
 * model's. Correlated parameters share their joint variance by their own squared effects.
 */
static archsim_status add_parameters(archsim_study_context *study, const archsim_case *assessed,
                                     source_list *all, double *model_squared, archsim_error *err)
{
    const archsim_settings *settings = &assessed->evidence->applied.settings;
    const archsim_calibration *calibration = assessed->evidence->applied.calibration;
    const archsim_fitted *fitted = calibration->parameters;
    double effects[ARCHSIM_MAX_FITTED] = {0};
    double joint = 0;
    double apart = 0;
    for (size_t i = 0; i < calibration->parameter_count; i++) {
        const char *name = settings->items[i].name;
        /* One that the fit left open has a term of its own, and one that -D sets is no longer
         * fitted. */
        if (!archsim_fitted_is_unconstrained(&fitted[i]) &&
            archsim_case_value(study, assessed, name) == fitted[i].value)
            ARCHSIM_TRY(archsim_parameter_effect(study, assessed, name, fitted[i].factor,
                                                 &effects[i], err));
        apart += effects[i] * effects[i];
        for (size_t j = 0; j < i; j++)
            joint += 2 * effects[i] * effects[j] * fitted[i].correlations[j];
    }
    joint = fmin(fmax(joint + apart, 0), *model_squared);
    for (size_t i = 0; apart > 0 && i < calibration->parameter_count; i++)
        add(all,
            (archsim_doubt){ARCHSIM_DOUBT_PARAMETER,
                            archsim_workspace_printf(study->space, "parameter %s", fitted[i].name),
                            joint * effects[i] * effects[i] / apart});
    *model_squared -= joint;
    return ARCHSIM_OK;
}

static const char *advise(archsim_study_context *study, const archsim_case *assessed,
                          const source_list *all)
{
    if (assessed->forecast.basis == ARCHSIM_DATASHEET)
        return "Time a few real runs and give them to archsim fit, or time the main loop as a "
               "<block>.";
    if (all->count == 0)
        return "Time a few whole runs and give them to archsim fit: the blocks' repeats agree "
               "exactly.";
    const archsim_doubt *first = &all->items[0];
    switch (first->kind) {
    case ARCHSIM_DOUBT_BLOCK:
        return archsim_workspace_printf(study->space,
                                        "Time %s more often: four times the repeats halve "
                                        "its error.",
                                        first->name);
    case ARCHSIM_DOUBT_PARAMETER:
        return archsim_workspace_printf(
            study->space, "Add runs whose time depends on %s, and fit again.", first->name);
    case ARCHSIM_DOUBT_EXTRAPOLATION:
        if (archsim_evidence_applied(assessed->evidence)->edited)
            return "Fit the edited model again.";
        if (archsim_evidence_applied(assessed->evidence)->carried)
            return archsim_workspace_printf(study->space, "Time a few runs on %s, and fit those.",
                                            archsim_machine_name(study->machine));
        return archsim_workspace_printf(study->space, "Measure nearer to this run: %s.",
                                        assessed->furthest);
    case ARCHSIM_DOUBT_SPEED:
        return archsim_workspace_printf(
            study->space,
            "Time a few short runs on %s in which the %s counts as much, and fit them.",
            archsim_machine_name(study->machine), first->name);
    case ARCHSIM_DOUBT_UNEXPLAINED:
        return archsim_workspace_printf(
            study->space, "Time a run nearer to this one, to tell whether it is %s.", first->name);
    case ARCHSIM_DOUBT_SAMPLING:
        return "Simulate more iterations, with --sample-loops or --no-fold.";
    case ARCHSIM_DOUBT_DRAWS:
        return "Most of the spread is the algorithm's own chance, which more measuring will not "
               "remove.";
    case ARCHSIM_DOUBT_JITTER:
        return "Most of the spread is noise from call to call, which more measuring will not "
               "remove.";
    default:
        return assessed->evidence ? "Time a short run of this very configuration, and fit again."
                                  : "Time the code several times, or a few whole runs.";
    }
}

archsim_status archsim_rank_uncertainty(archsim_study_context *study, const archsim_case *assessed,
                                        archsim_prediction *prediction, archsim_error *err)
{
    const archsim_account *account = &assessed->account;
    source_list all = {archsim_workspace_alloc(study->space, account->count + ARCHSIM_MAX_FITTED,
                                               sizeof *all.items),
                       0};
    if (!all.items)
        return archsim_no_memory(err);
    for (const archsim_term *term = account->items; term < account->items + account->count; term++)
        add(&all, (archsim_doubt){term->kind, archsim_workspace_text(study->space, term->name),
                                  pow((term->above + term->below) / 2, 2)});
    const archsim_applied *applied = archsim_evidence_applied(assessed->evidence);
    bool by_parameter =
        study->options.explain && applied->calibration && !applied->carried && !applied->edited;
    for (size_t i = 0, count = all.count; by_parameter && i < count; i++) {
        if (all.items[i].kind == ARCHSIM_DOUBT_MODEL)
            ARCHSIM_TRY(add_parameters(study, assessed, &all, &all.items[i].share, err));
    }

    double total = 0;
    for (size_t i = 0; i < all.count; i++)
        total += all.items[i].share;
    for (size_t i = 0; i < all.count; i++)
        all.items[i].share /= total;
    qsort(all.items, all.count, sizeof *all.items, compare_shares);
    while (all.count > 0 && all.items[all.count - 1].share == 0)
        all.count--;
    prediction->doubts = all.items;
    prediction->doubt_count = all.count;
    prediction->measure_next = advise(study, assessed, &all);
    return ARCHSIM_OK;
}
