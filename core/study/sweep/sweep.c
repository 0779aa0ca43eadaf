/* Predictions over core counts, parameter values and algorithms. */
#include "archsim/sweep.h"

#include <string.h>

#include "core/study/sweep/explain.h"
#include "core/study/sweep/merge.h"
#include "core/study/sweep/overlay.h"
#include "core/study/sweep/pick.h"
#include "core/study/sweep/series.h"

/* A process that computes this share of the baseline's on every count has a problem that grows. */
#define UNSHRUNK 0.98

typedef struct {
    const archsim_machine *machine;
    const archsim_sweep_options *options;
    archsim_workspace *space;
    size_t count; /* of algorithms, each of which has one of the following */
    archsim_alternative *entries;
    archsim_study_context *studies;
    archsim_grid *grids;
    archsim_scaling *parts;
    size_t open_count; /* of the studies */
} sweeper;

static archsim_point point_of(archsim_study_context *study, const archsim_case *assessed,
                              const archsim_tariff *tariff)
{
    const archsim_outcome *outcome = &assessed->outcome;
    archsim_point point = {.cores = assessed->trial.run.cores ? assessed->trial.run.cores
                                                              : outcome->cores};
    if (*outcome->problem) {
        point.problem = archsim_workspace_text(study->space, outcome->problem);
        return point;
    }
    point.picks = archsim_workspace_text(study->space, archsim_case_picks(study, assessed));
    point.nodes = outcome->nodes;
    point.processes = outcome->processes;
    point.time = assessed->forecast;
    point.cost = archsim_tariff_bill(tariff, outcome, point.time.seconds);
    point.core_hours = point.cost.hours;
    point.energy_j = archsim_outcome_energy(outcome, point.time.seconds).total_j;
    point.split = archsim_case_split(assessed);
    point.waiting = archsim_case_waiting(assessed);
    point.distribution = outcome->distribution;
    point.lower_bound_s = outcome->lower_bound_s;
    point.above_bound = archsim_above_bound(outcome->makespan_s, outcome->lower_bound_s);
    point.load_balance = archsim_outcome_balance(outcome);
    return point;
}

/* Weak scaling as an algorithm writes it: more processes, and no less computing for each. */
static bool work_grows(const archsim_point *points, size_t count)
{
    const archsim_point *base = NULL;
    bool grows = false;
    for (const archsim_point *point = points; point < points + count; point++) {
        if (point->problem)
            continue;
        base = base ? base : point;
        if (!(point->split.compute_s > UNSHRUNK * base->split.compute_s))
            return false;
        grows = point->processes > base->processes;
    }
    return grows;
}

static const char *label_of(const archsim_grid *grid, const archsim_used_value *values)
{
    archsim_workspace *space = grid->study->space;
    const char *label = "";
    for (size_t i = 0; i < grid->fixed_count; i++)
        label = archsim_workspace_join(
            space, label, " ",
            archsim_workspace_printf(space, "%s=%s", values[i].name, values[i].text));
    return label;
}

static const char *name_of_sleeps(const archsim_algorithm *algorithm)
{
    const char *name = NULL;
    for (size_t i = 0; i < algorithm->operations.count; i++) {
        const archsim_operation *operation = &algorithm->operations.items[i];
        if (operation->kind != ARCHSIM_WAIT)
            continue;
        /* Calls put their own names in front. */
        const char *slash = strrchr(operation->name, '/'),
                   *own = slash ? slash + 1 : operation->name;
        if (name && strcmp(name, own) != 0)
            return NULL;
        name = own;
    }
    return name;
}

static archsim_status explain_limit(archsim_study_context *study, const archsim_grid_series *row,
                                    archsim_series *series, archsim_error *err)
{
    archsim_explanation *explanation =
        archsim_workspace_alloc(study->space, 1, sizeof *explanation);
    if (!explanation)
        return archsim_no_memory(err);
    series->explained = archsim_series_limit(series);
    series->explanation = explanation;
    const archsim_case *assessed = row->points[series->explained - series->points].simulated;
    archsim_run_options run = assessed->trial.run;
    run.detail = ARCHSIM_TOTALS;
    archsim_result *result;
    ARCHSIM_TRY(archsim_study_simulate(study, &run, &result, err));
    archsim_status status = archsim_explain(study, assessed, result, explanation, err);
    archsim_result_destroy(result);
    return status;
}

static archsim_status read_series(const archsim_grid *grid, const archsim_grid_series *row,
                                  archsim_point *points, archsim_series *series, archsim_error *err)
{
    archsim_study_context *study = grid->study;
    for (size_t i = 0; i < row->count; i++) {
        points[i] = point_of(study, row->points[i].simulated, row->points[i].tariff);
        points[i].values = row->points[i].values;
    }
    series->label = label_of(grid, points->values);
    series->processor = archsim_processor_name(row->points->tariff->node.accelerator);
    if (!series->weak && work_grows(points, row->count)) {
        series->weak = true;
        archsim_workspace_note(study->space,
                               "Each process computes as much on every core count, so this "
                               "is weak scaling: efficiency is the ratio of the times.");
    }
    archsim_series_summarise(series, points, row->count);
    if (!series->fastest)
        return ARCHSIM_OK;
    const archsim_case *baseline = row->points[series->baseline - points].simulated;
    for (size_t i = 0; i < row->count; i++) {
        if (!points[i].problem)
            points[i].speedup_interval =
                archsim_ratio_between(points[i].speedup, baseline, row->points[i].simulated);
    }
    if (row->better && !series->weak) {
        archsim_point *better = archsim_workspace_alloc(study->space, 1, sizeof *better);
        if (!better)
            return archsim_no_memory(err);
        *better = point_of(study, row->better, row->points->tariff);
        series->better = better;
    }
    archsim_series_explain(series, name_of_sleeps(study->algorithm), study->space);
    return study->options.explain ? explain_limit(study, row, series, err) : ARCHSIM_OK;
}

static archsim_status read_grid(const archsim_grid *grid, bool weak, archsim_scaling *part,
                                archsim_error *err)
{
    archsim_workspace *scratch = &grid->study->scratch;
    archsim_point *points = archsim_workspace_alloc(scratch, grid->case_count, sizeof *points);
    archsim_series *series = archsim_workspace_alloc(scratch, grid->series_count, sizeof *series);
    const char **names = archsim_workspace_alloc(scratch, grid->axis_count, sizeof *names);
    if (!points || !series || !names)
        return archsim_no_memory(err);
    for (size_t i = 0; i < grid->axis_count; i++)
        names[i] = grid->series->points->values[i].name;
    *part = (archsim_scaling){.axis_names = names,
                              .axis_count = grid->axis_count,
                              .points = points,
                              .point_count = grid->case_count,
                              .series = series,
                              .series_count = grid->series_count};
    for (size_t i = 0; i < grid->series_count; points += grid->series[i++].count) {
        series[i].weak = weak;
        ARCHSIM_TRY(read_series(grid, &grid->series[i], points, &series[i], err));
    }
    return ARCHSIM_OK;
}

/* A name that no algorithm has is left to the first, which reports it. */
static bool applies(const sweeper *work, size_t index, const char *name)
{
    bool elsewhere = false;
    for (size_t i = 0; i < work->count; i++) {
        archsim_param_ref ref;
        if (archsim_params_find(archsim_machine_params(work->machine),
                                &work->entries[i].algorithm->params, name, &ref,
                                NULL) != ARCHSIM_OK)
            continue;
        if (i == index)
            return true;
        elsewhere = true;
    }
    return !elsewhere;
}

/* Its file stands for an algorithm whose name another has too. */
static const char *name_of(const sweeper *work, size_t index)
{
    const archsim_algorithm *algorithm = work->entries[index].algorithm;
    for (size_t i = 0; i < work->count; i++) {
        if (i != index && strcmp(work->entries[i].algorithm->name, algorithm->name) == 0 &&
            algorithm->location.file)
            return archsim_workspace_text(work->space, algorithm->location.file);
    }
    return archsim_workspace_text(work->space, algorithm->name);
}

static archsim_status sweep_algorithm(sweeper *work, size_t index, double *room, archsim_error *err)
{
    archsim_sweep_options own = *work->options;
    archsim_run_options *run = &own.study.run;
    archsim_setting *settings =
        archsim_workspace_alloc(work->space, run->setting_count, sizeof *settings);
    archsim_axis *axes = archsim_workspace_alloc(work->space, own.axis_count, sizeof *axes);
    if (!settings || !axes)
        return archsim_no_memory(err);
    size_t setting_count = 0, axis_count = 0;
    for (size_t i = 0; i < run->setting_count; i++) {
        if (applies(work, index, run->settings[i].name))
            settings[setting_count++] = run->settings[i];
    }
    for (size_t i = 0; i < own.axis_count; i++) {
        if (applies(work, index, own.axes[i].name))
            axes[axis_count++] = own.axes[i];
    }
    run->settings = settings;
    run->setting_count = setting_count;
    own.axes = axes;
    own.axis_count = axis_count;
    own.study.calibration = work->entries[index].calibration;
    archsim_study_context *study = &work->studies[work->open_count++];
    ARCHSIM_TRY(archsim_study_open(study, work->machine, work->entries[index].algorithm, &own.study,
                                   work->space, err));
    const char *name = work->count > 1 ? name_of(work, index) : NULL;
    ARCHSIM_TRY(archsim_grid_run(study, &own, name, room, &work->grids[index], err));
    return read_grid(&work->grids[index], own.weak, &work->parts[index], err);
}

/* The grids' cases lie in the order of the points. */
static const archsim_case *case_at(const sweeper *work, size_t point, const archsim_grid **grid)
{
    for (*grid = work->grids; point >= (*grid)->case_count; ++*grid)
        point -= (*grid)->case_count;
    return &(*grid)->cases[point];
}

static void compare_series(const sweeper *work, const archsim_scaling *scaling)
{
    const archsim_grid *grid;
    const archsim_case *best = case_at(work, (size_t)(scaling->fastest - scaling->points), &grid);
    archsim_series *list = (archsim_series *)scaling->series, *winner = list;
    bool any = false;
    for (archsim_series *series = list; series < list + scaling->series_count; series++) {
        if (!series->fastest)
            continue;
        double least_s = best->forecast.seconds;
        series->behind = archsim_ratio_between(
            least_s > 0 ? series->fastest->time.seconds / least_s : 1,
            case_at(work, (size_t)(series->fastest - scaling->points), &grid), best);
        if (series->fastest == scaling->fastest)
            winner = series;
        else
            series->too_close = series->behind.low > 0 && archsim_ratio_is_close(series->behind);
        any |= series->too_close;
    }
    winner->too_close = any;
}

/* A point that was refused is simulated again without that allowance, for its own error. */
static archsim_status report_failure(const sweeper *work, archsim_error *err)
{
    archsim_case *first = work->grids->cases;
    if (first->outcome.refused) {
        first->trial.refusals = 0;
        ARCHSIM_TRY(archsim_cases_simulate(work->studies, "sweep", first, 1, err));
    }
    return archsim_fail(err, ARCHSIM_ERR_CAPACITY, "%s", first->outcome.problem);
}

static archsim_status sweep(sweeper *work, archsim_scaling *scaling, archsim_error *err)
{
    double room = ARCHSIM_MAX_SWEEP_POINTS;
    const char *names = "";
    for (size_t i = 0; i < work->count; i++) {
        ARCHSIM_TRY(sweep_algorithm(work, i, &room, err));
        names = archsim_workspace_join(work->space, names, " or ", name_of(work, i));
    }
    ARCHSIM_TRY(archsim_scaling_merge(work->parts, work->count, work->space, scaling, err));
    if (!scaling->fastest)
        return report_failure(work, err);
    compare_series(work, scaling);
    const archsim_grid *grid;
    const archsim_case *best = case_at(work, (size_t)(scaling->fastest - scaling->points), &grid);
    archsim_subject_fill(grid->study, archsim_evidence_applied(grid->evidence), &best->values,
                         grid->varied, &scaling->subject);
    scaling->subject.algorithm = names;
    if (!work->options->runs)
        return ARCHSIM_OK;
    return archsim_overlay_runs(work->options->runs, work->grids, work->count, scaling, err);
}

static archsim_status open_and_sweep(sweeper *work, const archsim_algorithm *algorithm,
                                     archsim_scaling *scaling, archsim_error *err)
{
    archsim_workspace *space = work->space;
    work->entries = archsim_workspace_alloc(space, work->count, sizeof *work->entries);
    work->studies = archsim_workspace_alloc(space, work->count, sizeof *work->studies);
    work->grids = archsim_workspace_alloc(space, work->count, sizeof *work->grids);
    work->parts = archsim_workspace_alloc(space, work->count, sizeof *work->parts);
    if (!work->entries || !work->studies || !work->grids || !work->parts)
        return archsim_no_memory(err);
    work->entries[0] = (archsim_alternative){algorithm, work->options->study.calibration};
    for (size_t i = 1; i < work->count; i++)
        work->entries[i] = work->options->others[i - 1];
    archsim_status status = sweep(work, scaling, err);
    for (size_t i = 0; i < work->open_count; i++)
        archsim_study_close(&work->studies[i]);
    return status == ARCHSIM_OK ? archsim_workspace_finish(space, &scaling->subject, err) : status;
}

archsim_status archsim_sweep(const archsim_machine *machine, const archsim_algorithm *algorithm,
                             const archsim_sweep_options *options, archsim_scaling **out,
                             archsim_error *err)
{
    sweeper work = {machine, options, .count = 1 + options->other_count};
    *out = archsim_workspace_create(sizeof **out, &work.space);
    archsim_status status =
        *out ? open_and_sweep(&work, algorithm, *out, err) : archsim_no_memory(err);
    if (status != ARCHSIM_OK) {
        archsim_scaling_destroy(*out);
        *out = NULL;
    }
    return status;
}

void archsim_scaling_destroy(archsim_scaling *scaling)
{
    archsim_workspace_destroy(scaling);
}
