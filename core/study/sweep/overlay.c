#include "core/study/sweep/overlay.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* The name of a column in which a run differs from a case; NULL if there is none. */
static const char *difference(const archsim_study_context *study, const archsim_case *predicted,
                              const archsim_measured_run *run)
{
    if (run->threads > 0 && run->threads != predicted->outcome.threads &&
        !study->algorithm->all_threads)
        return "threads";
    int64_t per_node = predicted->trial.run.per_node;
    if (run->per_node > 0 && per_node > 0 && run->per_node != per_node)
        return "per_node";
    for (const archsim_setting *cell = run->values; cell < run->values + run->value_count; cell++) {
        if (strcasecmp(cell->name, "algorithm") == 0 && cell->text &&
            strcmp(cell->text, study->algorithm->name) != 0)
            return cell->name;
        archsim_param_ref ref;
        archsim_value value;
        const char *spelling = archsim_column_spelling(study, cell->name);
        if (!archsim_study_find(study, spelling ? spelling : cell->name, &ref))
            continue;
        double used = archsim_value_real(predicted->values.of[ref.of_machine][ref.index]);
        if (archsim_param_value(archsim_study_param(study, ref), cell, &value, NULL) !=
                ARCHSIM_OK ||
            fabs(archsim_value_real(value) - used) > 1e-9 * fabs(used))
            return cell->name;
    }
    return NULL;
}

/* In weak scaling the values change from point to point, so the run's own count is best. */
static const archsim_point *point_for(const archsim_series *series, int64_t cores)
{
    for (size_t i = 0; i < series->point_count; i++) {
        if (series->points[i].cores == cores && !series->points[i].problem)
            return &series->points[i];
    }
    return series->fastest;
}

/* Returns why the run belongs to no series, or NULL. */
static const char *place(const archsim_measured_run *run, const archsim_grid *grids,
                         size_t grid_count, const archsim_series *series, archsim_timing_point *out)
{
    *out = (archsim_timing_point){run->cores, run->seconds, NAN, NULL};
    const char *reason = NULL;
    for (const archsim_grid *grid = grids; grid < grids + grid_count; grid++) {
        for (size_t i = 0; i < grid->series_count; i++, series++) {
            const archsim_point *point = point_for(series, run->cores);
            if (!point)
                continue;
            const char *column = difference(
                grid->study, grid->series[i].points[point - series->points].simulated, run);
            if (column) {
                reason = column;
            } else if (out->series) {
                *out = (archsim_timing_point){run->cores, run->seconds, NAN, NULL};
                return "";
            } else {
                out->series = series;
                out->fitted_s = point->cores == run->cores ? point->time.seconds : NAN;
            }
        }
    }
    return out->series ? NULL : reason;
}

archsim_status archsim_overlay_runs(const archsim_runs *runs, const archsim_grid *grids,
                                    size_t grid_count, archsim_scaling *scaling, archsim_error *err)
{
    archsim_workspace *space = grids->study->space;
    const archsim_measured_run *items = archsim_runs_items(runs, &scaling->run_count);
    archsim_timing_point *placed =
        archsim_workspace_alloc(space, scaling->run_count, sizeof *placed);
    if (!placed)
        return archsim_no_memory(err);
    scaling->runs = placed;
    size_t astray = 0;
    const char *first = NULL;
    for (size_t i = 0; i < scaling->run_count; i++) {
        const char *reason = place(&items[i], grids, grid_count, scaling->series, &placed[i]);
        astray += reason != NULL;
        first = first ? first : reason;
    }
    archsim_note_unfinished(space, runs);
    if (first)
        archsim_workspace_note(
            space,
            "%zu of %zu measured runs belong to no series, and are not drawn: the first %s%s.",
            astray, scaling->run_count,
            *first ? "differs in " : "lacks a column for something that the sweep varies", first);
    return ARCHSIM_OK;
}
