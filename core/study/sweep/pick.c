#include "core/study/sweep/pick.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/map.h"
#include "core/study/sweep/combinations.h"

#define TIE (1 - 1e-9) /* which goes to the earlier combination */

/* Of the screened combinations, so many are simulated in full, or fewer where that takes long. */
enum {
    RANKED = 10,
    SHORTLISTED = 3,
    CORES_FOR_BRIEF_TRIALS = 1 << 14, /* from there on, one settled iteration ranks the choices */
    MOST_PROCESSES_IN_FULL = 16000
};

typedef struct {
    size_t combination;
    double seconds; /* infinite if it does not fit */
    double peak_bytes;
    bool screened; /* its time is from a sample of the processes */
} entry;

/* The search for one case. */
typedef struct {
    archsim_study_context *study;
    const archsim_searched *searched;
    archsim_trial base;
    archsim_combinations list;
    int64_t processes; /* of a full run, if the algorithm can be screened */
    entry *entries;    /* once they have run, the fastest first */
    size_t fitting;
    const char *problem; /* of the last one that did not fit */
    bool same_problem;   /* the first had it too, so the settings are not its cause */
} contest;

static archsim_trial trial_of(const contest *c, size_t combination, archsim_workspace *space)
{
    size_t own = c->searched->count, given = c->base.run.setting_count;
    archsim_trial trial = c->base;
    archsim_setting *settings = archsim_workspace_alloc(space, own + given, sizeof *settings);
    for (size_t i = 0; settings && i < own + given; i++)
        settings[i] =
            i >= own ? c->base.run.settings[i - own]
                     : (archsim_setting){.name = c->searched->names[i],
                                         .number = (double)c->list.items[combination].values[i]};
    trial.run.settings = settings;
    trial.run.setting_count = settings ? own + given : 0;
    return trial;
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    if (a->seconds < TIE * b->seconds || b->seconds < TIE * a->seconds)
        return a->seconds < b->seconds ? -1 : 1;
    return (a->combination > b->combination) - (a->combination < b->combination);
}

static void take_outcomes(contest *c, const archsim_outcome *outcomes, size_t count, bool screening)
{
    for (size_t i = 0; i < count; i++) {
        c->entries[i].seconds = *outcomes[i].problem ? INFINITY : outcomes[i].makespan_s;
        c->entries[i].peak_bytes = outcomes[i].distribution.peak_bytes;
        c->entries[i].screened =
            screening && outcomes[i].processes < c->processes && !*outcomes[i].problem;
        c->fitting -= *outcomes[i].problem != 0;
    }
    if (*outcomes[count - 1].problem)
        c->problem = archsim_workspace_text(&c->study->scratch, outcomes[count - 1].problem);
    c->same_problem = count > 1 && strcmp(outcomes->problem, outcomes[count - 1].problem) == 0;
    qsort(c->entries, c->list.count, sizeof *c->entries, compare_entries);
}

static const archsim_param *only_choice(const contest *c)
{
    const archsim_param *param = archsim_study_param(c->study, c->searched->refs[0]);
    return c->searched->count == 1 && param->choice_count > 0 && !c->study->algorithm->sample
               ? param
               : NULL;
}

/* Choices that only set other parameters, and set them alike, are the same run. */
static uint64_t hash_of_run(const contest *c, const archsim_trial *trial, size_t number)
{
    archsim_param_ref ref = c->searched->refs[0];
    archsim_outcome counts;
    archsim_values values;
    if (!only_choice(c) || ref.of_machine || archsim_study_param(c->study, ref)->read_by_steps ||
        archsim_study_count(c->study, &trial->run, &counts, NULL) != ARCHSIM_OK ||
        archsim_values_resolve(c->study, &trial->run, &counts, &values, NULL) != ARCHSIM_OK)
        return number;
    uint64_t hash = 0;
    for (size_t i = 0; i < c->study->algorithm->params.list.count; i++)
        hash = archsim_hash(hash, i == ref.index ? 0 : (uint64_t)values.of[false][i].integer);
    return hash;
}

static archsim_trial entry_trial(const contest *c, size_t i, bool screening,
                                 archsim_workspace *space)
{
    archsim_trial trial = trial_of(c, c->entries[i].combination, space);
    trial.may_not_fit = true;
    trial.run.screening = screening;
    if (trial.run.cores >= CORES_FOR_BRIEF_TRIALS && !trial.run.no_fold &&
        !trial.run.sample_iterations)
        trial.run.sample_iterations = 1;
    return trial;
}

/* Run the first entries, and sort all. */
static archsim_status run_entries(contest *c, size_t count, bool screening, archsim_error *err)
{
    archsim_workspace space = {0};
    archsim_trial *trials = archsim_workspace_alloc(&space, count, sizeof *trials);
    archsim_outcome *outcomes = archsim_workspace_alloc(&space, count, sizeof *outcomes);
    size_t *trial_numbers = archsim_workspace_alloc(&space, count, sizeof *trial_numbers);
    archsim_map seen = {0};
    size_t distinct = 0;
    for (size_t i = 0; i < count && !space.failed; i++) {
        trials[distinct] = entry_trial(c, i, screening, &space);
        uint64_t hash = hash_of_run(c, &trials[distinct], i);
        int64_t same = archsim_map_find(&seen, hash);
        trial_numbers[i] = same >= 0 ? (size_t)same : distinct++;
        space.failed |= !archsim_map_put(&seen, hash, (int64_t)trial_numbers[i]);
    }
    archsim_map_clear(&seen);
    archsim_status status = space.failed
                                ? archsim_no_memory(err)
                                : archsim_study_run(c->study, screening ? "screening" : "search",
                                                    trials, distinct, 1, outcomes, err);
    for (size_t i = count; status == ARCHSIM_OK && i-- > 0;)
        outcomes[i] = outcomes[trial_numbers[i]];
    if (status == ARCHSIM_OK)
        take_outcomes(c, outcomes, count, screening);
    archsim_arena_clear(&space.arena);
    return status;
}

static archsim_status screen(contest *c, size_t in_full, archsim_error *err)
{
    archsim_outcome counts;
    ARCHSIM_TRY(archsim_study_count(c->study, &c->base.run, &counts, err));
    c->processes = counts.processes;
    ARCHSIM_TRY(run_entries(c, c->list.count, true, err));
    size_t affordable = (size_t)(1 + MOST_PROCESSES_IN_FULL / (1 + c->processes));
    in_full = in_full < affordable ? in_full : affordable;
    while (in_full > 0 && (in_full > c->fitting || !c->entries[in_full - 1].screened))
        in_full--;
    if (in_full > 0)
        ARCHSIM_TRY(run_entries(c, in_full, false, err));
    /* A screening misses contention, so the next may now be ahead. */
    while (c->entries->screened)
        ARCHSIM_TRY(run_entries(c, 1, false, err));
    return ARCHSIM_OK;
}

/* A single combination needs no trial, and counts as not fitting. */
static archsim_status hold(contest *c, size_t in_full, archsim_error *err)
{
    ARCHSIM_TRY(archsim_combinations_list(c->study, c->searched, &c->base.run, &c->list, err));
    if (c->list.count < 2)
        return ARCHSIM_OK;
    if (!(c->entries = calloc(c->list.count, sizeof *c->entries)))
        return archsim_no_memory(err);
    c->fitting = c->list.count;
    for (size_t i = 0; i < c->list.count; i++)
        c->entries[i].combination = i;
    return c->study->algorithm->sample ? screen(c, in_full, err)
                                       : run_entries(c, c->list.count, false, err);
}

/* If none fits, the last is taken, to fail with: it splits the work most. */
static void take_fastest(const contest *c, archsim_case *one)
{
    if (c->list.count > 0)
        one->trial = trial_of(c, c->fitting > 0 ? c->entries->combination : c->list.count - 1,
                              &c->study->scratch);
}

static void release(contest *c)
{
    free(c->list.items);
    free(c->entries);
}

static bool matters(const contest *c)
{
    return c->fitting > 0 && c->entries->seconds != c->entries[c->list.count - 1].seconds;
}

static const char *choice_in(const contest *c, const entry *one)
{
    return only_choice(c)->choices[c->list.items[one->combination].values[0]];
}

static void note_choices(const contest *c)
{
    archsim_workspace *scratch = &c->study->scratch;
    const char *list = "";
    for (size_t k = 0; k < c->list.count; k++) {
        const entry *one = c->entries;
        while (one->combination != k)
            one++;
        list = archsim_workspace_join(
            scratch, list, ", ",
            archsim_workspace_printf(
                scratch, "%s %s", choice_in(c, one),
                isinf(one->seconds) ? "does not fit"
                                    : archsim_quantity_format(one->seconds, ARCHSIM_TIME).text));
    }
    archsim_workspace_note(c->study->space, "The fastest %s is %s (%s).", only_choice(c)->name,
                           choice_in(c, c->entries), list);
}

static void rank(const contest *c, archsim_ranking *ranking)
{
    archsim_workspace *space = c->study->space;
    size_t width = c->searched->count;
    archsim_ranked *rows = archsim_workspace_alloc(space, RANKED, sizeof *rows);
    *ranking = (archsim_ranking){rows, 0, width, c->list.count, c->fitting};
    for (size_t i = 0; rows && i < RANKED && i < c->fitting; i++) {
        const entry *one = &c->entries[i];
        archsim_used_value *values = archsim_workspace_alloc(space, width, sizeof *values);
        for (size_t k = 0; values && k < width; k++)
            values[k] =
                archsim_value_describe(c->study, c->searched->refs[k],
                                       archsim_integer(c->list.items[one->combination].values[k]));
        rows[ranking->count++] =
            (archsim_ranked){values, {.seconds = one->seconds}, one->peak_bytes, one->screened};
    }
}

static archsim_status conclude(const contest *c, archsim_case *one, archsim_ranking *ranking,
                               archsim_error *err)
{
    take_fastest(c, one);
    if (only_choice(c)) {
        if (matters(c))
            note_choices(c);
    } else if (c->fitting > 0) {
        rank(c, ranking);
    } else if (c->same_problem) {
        return archsim_fail(err, ARCHSIM_ERR_CAPACITY, "%s", c->problem);
    } else if (c->list.count > 1) {
        return archsim_fail(err, ARCHSIM_ERR_CAPACITY,
                            "none of the %zu settings that were tried fits, so ask for more with "
                            "-n; with %s, %s",
                            c->list.count, archsim_case_picks(c->study, one), c->problem);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_case_rank(archsim_study_context *study, archsim_case *one,
                                 archsim_ranking *ranking, archsim_error *err)
{
    archsim_searched searched;
    ARCHSIM_TRY(archsim_searched_find(study, archsim_trial_settings(&one->trial), &searched, err));
    if (searched.count == 0)
        return ARCHSIM_OK;
    contest c = {study, &searched, one->trial, .problem = ""};
    archsim_status status = hold(&c, RANKED, err);
    one->picked = c.list.count > 0 ? searched.count : 0;
    if (status == ARCHSIM_OK)
        status = conclude(&c, one, ranking, err);
    release(&c);
    return status;
}

const char *archsim_case_picks(archsim_study_context *study, const archsim_case *one)
{
    const char *list = "";
    for (size_t i = 0; i < one->picked && i < one->trial.run.setting_count; i++) {
        const archsim_setting *setting = &one->trial.run.settings[i];
        archsim_param_ref ref;
        if (!archsim_study_find(study, setting->name, &ref))
            continue;
        archsim_used_value value =
            archsim_value_describe(study, ref, archsim_real(setting->number));
        list = archsim_workspace_join(
            &study->scratch, list, " ",
            archsim_workspace_printf(&study->scratch, "%s=%s", value.name, value.text));
    }
    return list;
}

static void note_wins(archsim_study_context *study, const archsim_param *param,
                      const archsim_case *cases, size_t count)
{
    const char *list = "";
    for (size_t k = 0; k < param->choice_count; k++) {
        size_t wins = 0;
        for (size_t i = 0; i < count; i++)
            wins += cases[i].picked && cases[i].trial.run.settings &&
                    cases[i].trial.run.settings->number == (double)k;
        list = archsim_workspace_join(
            &study->scratch, list, ", ",
            archsim_workspace_printf(&study->scratch, "%s for %zu", param->choices[k], wins));
    }
    archsim_workspace_note(study->space, "Each point takes its fastest %s: %s.", param->name, list);
}

archsim_status archsim_cases_pick(archsim_study_context *study, archsim_case *cases, size_t count,
                                  bool noted, archsim_error *err)
{
    archsim_searched searched = {.count = 0};
    if (count > 0)
        ARCHSIM_TRY(
            archsim_searched_find(study, archsim_trial_settings(&cases->trial), &searched, err));
    const archsim_param *counted = NULL;
    for (size_t i = 0; i < count && searched.count > 0; i++) {
        contest c = {study, &searched, cases[i].trial, .problem = ""};
        archsim_status status = hold(&c, SHORTLISTED, err);
        if (status == ARCHSIM_OK) {
            take_fastest(&c, &cases[i]);
            cases[i].picked = c.list.count > 0 ? searched.count : 0;
            if (noted && c.fitting > 0 && !only_choice(&c))
                archsim_workspace_note(study->space, "With -n %" PRId64 " it takes %s.",
                                       cases[i].trial.run.cores,
                                       archsim_case_picks(study, &cases[i]));
            else if (noted && matters(&c) && count == 1)
                note_choices(&c);
            else if (noted && matters(&c))
                counted = only_choice(&c);
        }
        release(&c);
        ARCHSIM_TRY(status);
    }
    if (counted)
        note_wins(study, counted, cases, count);
    return ARCHSIM_OK;
}
