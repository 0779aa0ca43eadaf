#include "core/study/fit/measured.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/map.h"

enum {
    DRAWS = 8 /* so that a fit does not follow the luck of one seed */
};

typedef struct {
    archsim_measured *measured;
    archsim_names names; /* of the columns */
    ARCHSIM_ARRAY(archsim_run_column) columns;
    archsim_map cases; /* from a configuration's hash */
} binding;

static archsim_status match_column(archsim_study_context *study, archsim_location location,
                                   archsim_run_column *column, archsim_error *err)
{
    const char *spelling = archsim_column_spelling(study, column->name);
    archsim_status status =
        archsim_params_find(archsim_study_params(study, true), archsim_study_params(study, false),
                            spelling ? spelling : column->name, &column->ref, err);
    if (status != ARCHSIM_OK && spelling)
        return archsim_bad_input(err, (archsim_location){.file = location.file},
                                 "both files have a parameter '%s'; call the column "
                                 "'machine.%s' or 'algorithm.%s'",
                                 spelling, spelling, spelling);
    column->used = status == ARCHSIM_OK &&
                   archsim_study_param(study, column->ref)->kind == ARCHSIM_PARAM_SETTABLE;
    if (!column->used)
        return ARCHSIM_OK;
    column->full_name = archsim_param_full_name(study, column->ref, &study->scratch);
    if (archsim_settings_set(study, archsim_study_defines(study), column->ref))
        archsim_workspace_note(study->space, "-D %s overrides the column of that name.",
                               column->name);
    return ARCHSIM_OK;
}

static archsim_status find_column(binding *all, const char *name, archsim_location location,
                                  archsim_run_column **out, archsim_error *err)
{
    int64_t index = archsim_names_add(&all->names, name);
    if (index < 0)
        return archsim_no_memory(err);
    if ((size_t)index == all->columns.count) {
        archsim_run_column column = {.name = name};
        ARCHSIM_TRY(match_column(all->measured->study, location, &column, err));
        if (!archsim_array_push(&all->columns, column))
            return archsim_no_memory(err);
    }
    *out = &all->columns.items[index];
    return ARCHSIM_OK;
}

/* Keep the cells that set parameters, and fold their values into *key in any order. */
static archsim_status read_cells(binding *all, const archsim_measured_run *run,
                                 archsim_settings *settings, uint64_t *key, archsim_error *err)
{
    archsim_study_context *study = all->measured->study;
    archsim_location location = {run->source, run->line};
    archsim_setting *kept =
        archsim_workspace_alloc(&study->scratch, run->value_count, sizeof *kept);
    if (!kept)
        return archsim_no_memory(err);
    *settings = (archsim_settings){kept, 0};
    for (size_t i = 0; i < run->value_count; i++) {
        archsim_run_column *column;
        ARCHSIM_TRY(find_column(all, run->values[i].name, location, &column, err));
        if (!column->used)
            continue;
        archsim_setting cell = {column->full_name, run->values[i].text, run->values[i].number};
        archsim_value value;
        archsim_error cause;
        if (archsim_param_value(archsim_study_param(study, column->ref), &cell, &value, &cause) !=
            ARCHSIM_OK)
            return archsim_bad_input(err, location, "column '%s': %s", column->name, cause.message);
        double number = archsim_value_real(value);
        *key += archsim_hash_bytes(2 * column->ref.index + column->ref.of_machine, &number,
                                   sizeof number);
        kept[settings->count++] = cell;
    }
    return ARCHSIM_OK;
}

static archsim_status bind_run(binding *all, size_t index, archsim_error *err)
{
    archsim_measured *measured = all->measured;
    const archsim_measured_run *run = &measured->runs[index];
    int64_t layout[] = {run->cores, run->threads, run->per_node};
    uint64_t key = archsim_hash_bytes(0, layout, sizeof layout);
    archsim_settings settings;
    ARCHSIM_TRY(read_cells(all, run, &settings, &key, err));
    int64_t found = archsim_map_find(&all->cases, key);
    if (found < 0) {
        found = (int64_t)measured->case_count++;
        measured->first_runs[found] = run;
        measured->settings[found] = settings;
        if (!archsim_map_put(&all->cases, key, found))
            return archsim_no_memory(err);
    }
    measured->case_of[index] = (size_t)found;
    return ARCHSIM_OK;
}

archsim_status archsim_measured_group(archsim_study_context *study, const archsim_runs *runs,
                                      archsim_measured *measured, archsim_error *err)
{
    archsim_note_unfinished(study->space, runs);
    *measured = (archsim_measured){.study = study};
    measured->runs = archsim_runs_items(runs, &measured->run_count);
    if (measured->run_count == 0)
        return archsim_fail(err, ARCHSIM_ERR_INPUT, "there are no measured runs");
    archsim_workspace *scratch = &measured->study->scratch;
    size_t count = measured->run_count;
    measured->case_of = archsim_workspace_alloc(scratch, count, sizeof *measured->case_of);
    measured->first_runs = archsim_workspace_alloc(scratch, count, sizeof *measured->first_runs);
    measured->settings = archsim_workspace_alloc(scratch, count, sizeof *measured->settings);
    if (!measured->case_of || !measured->first_runs || !measured->settings)
        return archsim_no_memory(err);
    binding all = {.measured = measured};
    archsim_status status = ARCHSIM_OK;
    for (size_t i = 0; status == ARCHSIM_OK && i < count; i++)
        status = bind_run(&all, i, err);
    measured->column_count = all.columns.count;
    measured->columns = archsim_arena_copy(&scratch->arena, all.columns.items, all.columns.count,
                                           sizeof *measured->columns);
    archsim_names_clear(&all.names);
    archsim_map_clear(&all.cases);
    free(all.columns.items);
    return status != ARCHSIM_OK || measured->columns ? status : archsim_no_memory(err);
}

archsim_trial archsim_measured_trial(const archsim_measured *measured, size_t index,
                                     archsim_settings fitted)
{
    const archsim_measured_run *run = measured->first_runs[index];
    archsim_trial trial = archsim_study_trial(
        measured->study, archsim_settings_join(measured->study, fitted, measured->settings[index]));
    trial.location = (archsim_location){run->source, run->line};
    trial.draws = measured->study->algorithm->draws ? DRAWS : 1;
    trial.run.cores = run->cores;
    /* It did fit, and how much a GPU holds depends on the software: allow twice the estimate. */
    if (measured->study->algorithm->needs)
        trial.run.reserved_share = -1;
    if (run->threads)
        trial.run.threads = run->threads;
    if (run->per_node)
        trial.run.per_node = run->per_node;
    return trial;
}

archsim_status archsim_measured_bind(archsim_study_context *study, const archsim_runs *runs,
                                     const archsim_evidence *evidence, archsim_measured *measured,
                                     archsim_error *err)
{
    ARCHSIM_TRY(archsim_measured_group(study, runs, measured, err));
    size_t count = measured->case_count;
    archsim_case *cases = archsim_workspace_alloc(&study->scratch, count, sizeof *cases);
    if (!cases)
        return archsim_no_memory(err);
    measured->cases = cases;
    for (size_t i = 0; i < count; i++) {
        cases[i].evidence = evidence;
        cases[i].trial =
            archsim_measured_trial(measured, i, archsim_evidence_applied(evidence)->settings);
    }
    ARCHSIM_TRY(archsim_cases_simulate(study, "runs", cases, count, err));
    for (size_t i = 0; i < count; i++) {
        if (cases[i].outcome.makespan_s == 0)
            return archsim_bad_input(err, cases[i].trial.location,
                                     "the model takes no time for this run, so the two cannot be "
                                     "compared; check the run's columns");
    }
    return ARCHSIM_OK;
}

const archsim_run_column *archsim_measured_column(const archsim_measured *measured,
                                                  archsim_param_ref ref)
{
    for (size_t i = 0; i < measured->column_count; i++) {
        const archsim_run_column *column = &measured->columns[i];
        if (column->used && column->ref.of_machine == ref.of_machine &&
            column->ref.index == ref.index)
            return column;
    }
    return NULL;
}

double archsim_measured_error(const archsim_measured *measured, size_t run)
{
    return log(measured->runs[run].seconds /
               measured->cases[measured->case_of[run]].outcome.makespan_s);
}
