#include "core/study/sweep/grid.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/study/sweep/counts.h"
#include "core/study/sweep/pick.h"

#define CLEARLY_FASTER 0.95
#define FINEST 1.25 /* the factor between counts at which a search ends */

enum {
    MOST_SEARCHED = 8, /* of more series, only the fastest is searched for a better count */
    USUAL_COUNTS = 20, /* that a search chooses, for the limit on points */
    FEW_NODES = 4      /* a curve that ends by then also needs counts within a node */
};

static const archsim_choose_options for_speed;

typedef struct {
    archsim_grid *grid;
    archsim_study_context *study;
    const archsim_sweep_options *options;
    const char *name;
    archsim_param_ref *refs;      /* of the axes */
    size_t *order;                /* of the core counts, rising */
    size_t width;                 /* listed points in a series */
    const archsim_tariff *tariff; /* the last that was surveyed */
    bool varies_machine;
} layout;

static int compare_cores(const void *left, const void *right, void *cores)
{
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    const int64_t *counts = cores;
    return counts[a] != counts[b] ? (counts[a] > counts[b]) - (counts[a] < counts[b])
                                  : (a > b) - (a < b);
}

static archsim_status check_axis(layout *all, size_t index, archsim_error *err)
{
    const archsim_axis *axis = &all->options->axes[index];
    ARCHSIM_TRY(archsim_params_find(archsim_study_params(all->study, true),
                                    archsim_study_params(all->study, false), axis->name,
                                    &all->refs[index], err));
    if (axis->value_count == 0)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "-D %s lists no values", axis->name);
    if (all->options->weak && axis->value_count != all->width)
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "-D %s lists %zu values for %zu core counts; weak scaling needs one "
                            "for each",
                            axis->name, axis->value_count, all->width);
    if (archsim_settings_set(all->study, archsim_evidence_applied(all->grid->evidence)->settings,
                             all->refs[index]))
        archsim_workspace_note(all->study->space, "-D %s overrides its calibrated value.",
                               axis->name);
    all->varies_machine |= all->refs[index].of_machine;
    return ARCHSIM_OK;
}

static bool chooses_counts(const layout *all)
{
    const archsim_sweep_options *options = all->options;
    const archsim_algorithm *algorithm = all->study->algorithm;
    /* A graph that names its own elements is the same on any count. */
    return options->search && options->core_count == 0 && !(options->weak && options->axis_count) &&
           archsim_algorithm_scales(algorithm) &&
           (algorithm->kind != ARCHSIM_GRAPH || archsim_needs_schedule(algorithm));
}

static archsim_status check_counts(layout *all, archsim_error *err)
{
    const archsim_sweep_options *options = all->options;
    const archsim_algorithm *algorithm = all->study->algorithm;
    if (options->core_count > 1 && algorithm->kind == ARCHSIM_IMPORTED &&
        !archsim_algorithm_scales(algorithm))
        return archsim_bad_input(err, (archsim_location){.file = algorithm->location.file},
                                 "a trace has the ranks that it was recorded with, so it cannot be "
                                 "swept over core counts; leave out -n, or write the program as an "
                                 "algorithm");
    for (size_t i = 0; i < options->core_count; i++) {
        if (options->cores[i] < 1)
            return archsim_fail(err, ARCHSIM_ERR_USAGE,
                                "cannot run on %" PRId64 " cores; give at least 1",
                                options->cores[i]);
        all->order[i] = i;
    }
    qsort_r(all->order, options->core_count, sizeof *all->order, compare_cores,
            (void *)options->cores);
    return ARCHSIM_OK;
}

static archsim_status lay_out(layout *all, double *room, archsim_error *err)
{
    const archsim_sweep_options *options = all->options;
    archsim_workspace *scratch = &all->study->scratch;
    archsim_grid *grid = all->grid;
    all->width = options->core_count ? options->core_count : 1;
    all->refs = archsim_workspace_alloc(scratch, options->axis_count, sizeof *all->refs);
    all->order = archsim_workspace_alloc(scratch, all->width, sizeof *all->order);
    if (!all->refs || !all->order)
        return archsim_no_memory(err);
    double series = (double)(options->thread_count ? options->thread_count : 1) *
                    (double)(options->per_node_count ? options->per_node_count : 1);
    for (size_t i = 0; i < options->axis_count; i++) {
        ARCHSIM_TRY(check_axis(all, i, err));
        series *= options->weak ? 1 : (double)options->axes[i].value_count;
    }
    *room -= series * (double)(chooses_counts(all) ? USUAL_COUNTS : all->width);
    if (*room < 0)
        return archsim_fail(err, ARCHSIM_ERR_LIMIT,
                            "the sweep has %.0f points, and the limit is %d; shorten its lists",
                            ARCHSIM_MAX_SWEEP_POINTS - *room, ARCHSIM_MAX_SWEEP_POINTS);
    grid->series_count = (size_t)series;
    grid->series = archsim_workspace_alloc(scratch, grid->series_count, sizeof *grid->series);
    grid->axis_count = (size_t)(all->name != NULL) + (options->thread_count > 0) +
                       (options->per_node_count > 0) + options->axis_count;
    grid->fixed_count = grid->axis_count - (options->weak ? options->axis_count : 0);
    return grid->series ? check_counts(all, err) : archsim_no_memory(err);
}

/* Take the next value of a list of counts, if there is one. */
static void take_count(archsim_workspace *space, const char *name, const int64_t *list,
                       size_t length, size_t *rest, int64_t *count, archsim_used_value **shown)
{
    if (length == 0)
        return;
    *count = list[*rest % length];
    *rest /= length;
    *--*shown = (archsim_used_value){name, archsim_workspace_printf(space, "%" PRId64, *count),
                                     (double)*count, false, ARCHSIM_FROM_SETTING};
}

/* The last axis changes fastest from series to series. */
static archsim_status set_up(layout *all, size_t series, size_t column, archsim_grid_point *point,
                             archsim_error *err)
{
    archsim_study_context *study = all->study;
    const archsim_sweep_options *options = all->options;
    archsim_setting *own =
        archsim_workspace_alloc(&study->scratch, options->axis_count, sizeof *own);
    archsim_used_value *shown =
        archsim_workspace_alloc(&study->scratch, all->grid->axis_count, sizeof *shown);
    if (!own || !shown)
        return archsim_no_memory(err);
    point->values = shown;
    shown += all->grid->axis_count;
    for (size_t i = options->axis_count; i-- > 0;) {
        const archsim_axis *axis = &options->axes[i];
        own[i] = axis->values[options->weak ? column : series % axis->value_count];
        own[i].name = axis->name;
        series /= options->weak ? 1 : axis->value_count;
        archsim_value value;
        ARCHSIM_TRY(
            archsim_param_value(archsim_study_param(study, all->refs[i]), &own[i], &value, err));
        *--shown = archsim_value_describe(study, all->refs[i], value);
    }
    *point->simulated = archsim_case_of(study, all->grid->evidence);
    archsim_trial *trial = &point->simulated->trial;
    take_count(study->space, "per_node", options->per_node, options->per_node_count, &series,
               &trial->run.per_node, &shown);
    take_count(study->space, "threads", options->threads, options->thread_count, &series,
               &trial->run.threads, &shown);
    if (all->name)
        *--shown = (archsim_used_value){"algorithm", all->name, .from = ARCHSIM_FROM_SETTING};
    all->grid->varied = (archsim_settings){own, options->axis_count};
    archsim_trial_override(study, trial, all->grid->varied);
    trial->may_not_fit = true;
    if (options->core_count)
        trial->run.cores = options->cores[column];
    /* Not every combination of several lists makes sense. */
    if (all->grid->series_count > 1 && (all->width > 1 || all->grid->axis_count > 1))
        trial->refusals = 1 << ARCHSIM_ERR_INPUT;
    return ARCHSIM_OK;
}

static archsim_status survey(layout *all, bool is_first, archsim_grid_point *point,
                             archsim_error *err)
{
    if (!all->tariff || (all->varies_machine && (is_first || all->options->weak))) {
        archsim_tariff *tariff = archsim_workspace_alloc(&all->study->scratch, 1, sizeof *tariff);
        if (!tariff)
            return archsim_no_memory(err);
        ARCHSIM_TRY(archsim_tariff_survey(
            all->study, archsim_trial_settings(&point->simulated->trial), tariff, err));
        all->tariff = tariff;
    }
    point->tariff = all->tariff;
    return ARCHSIM_OK;
}

static archsim_status run_listed(layout *all, archsim_error *err)
{
    archsim_grid *grid = all->grid;
    archsim_workspace *scratch = &all->study->scratch;
    size_t count = grid->case_count = grid->series_count * all->width;
    archsim_grid_point *points = archsim_workspace_alloc(scratch, count, sizeof *points);
    grid->cases = archsim_workspace_alloc(scratch, count, sizeof *grid->cases);
    if (!points || !grid->cases)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        size_t series = i / all->width, at = i % all->width;
        grid->series[series] = (archsim_grid_series){points + i - at, all->width, NULL};
        points[i].simulated = &grid->cases[i];
        ARCHSIM_TRY(set_up(all, series, all->order[at], &points[i], err));
        ARCHSIM_TRY(survey(all, at == 0, &points[i], err));
    }
    ARCHSIM_TRY(archsim_cases_pick(all->study, grid->cases, count, count == 1, err));
    return archsim_cases_simulate(all->study, "sweep", grid->cases, count, err);
}

static archsim_status find_better(layout *all, size_t index, archsim_error *err)
{
    archsim_grid_series *series = &all->grid->series[index];
    archsim_case start;
    archsim_count_search search;
    ARCHSIM_TRY(set_up(all, index, 0, &(archsim_grid_point){.simulated = &start}, err));
    ARCHSIM_TRY(archsim_counts_open(all->study, &for_speed, &start, series->count, &search, err));
    for (size_t i = 0; i < series->count; i++)
        archsim_counts_add(&search, series->points[i].simulated);
    double listed_s = search.best_rank.time.seconds;
    ARCHSIM_TRY(archsim_counts_refine(&search, FINEST, err));
    if (!(search.best_rank.time.seconds < CLEARLY_FASTER * listed_s))
        return ARCHSIM_OK;
    series->better = search.best;
    return archsim_cases_assess(all->study, search.best, 1, err);
}

static archsim_status find_better_counts(layout *all, archsim_error *err)
{
    const archsim_grid *grid = all->grid;
    if (!all->options->search || all->options->weak || all->width < 2 ||
        !archsim_algorithm_scales(all->study->algorithm))
        return ARCHSIM_OK;
    size_t fastest = 0;
    for (size_t i = 0; i < grid->case_count; i++) {
        const archsim_outcome *one = &grid->cases[i].outcome, *best = &grid->cases[fastest].outcome;
        if (!*one->problem && (*best->problem || one->makespan_s < best->makespan_s))
            fastest = i;
    }
    for (size_t i = 0; i < grid->series_count; i++) {
        if (grid->series_count <= MOST_SEARCHED || i == fastest / all->width)
            ARCHSIM_TRY(find_better(all, i, err));
    }
    return ARCHSIM_OK;
}

/* The points are the counts that fit, without the search's misses; or else one that says why not.
 */
static archsim_status search_series(layout *all, size_t index, archsim_error *err)
{
    archsim_case start;
    archsim_grid_point like = {.simulated = &start};
    archsim_count_search search;
    ARCHSIM_TRY(set_up(all, index, 0, &like, err));
    ARCHSIM_TRY(survey(all, true, &like, err));
    ARCHSIM_TRY(archsim_counts_open(all->study, &for_speed, &start, 0, &search, err));
    ARCHSIM_TRY(archsim_counts_climb(&search, err));
    if (search.best && search.best->outcome.nodes <= FEW_NODES)
        ARCHSIM_TRY(archsim_counts_within_node(&search, err));
    size_t count = search.tried_count;
    archsim_grid_series *series = &all->grid->series[index];
    series->points = archsim_workspace_alloc(&all->study->scratch, count + 1, sizeof like);
    if (!series->points)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        like.simulated = search.tried[i];
        if (!*like.simulated->outcome.problem || (!search.best && i + 1 == count))
            series->points[series->count++] = like;
    }
    const archsim_case *rung = search.best;
    ARCHSIM_TRY(archsim_counts_refine(&search, FINEST, err));
    if (search.best != rung) {
        size_t at = series->count++;
        for (; at > 0 && series->points[at - 1].simulated->outcome.cores > search.best_rank.cores;
             at--)
            series->points[at] = series->points[at - 1];
        like.simulated = search.best;
        series->points[at] = like;
    }
    all->grid->case_count += series->count;
    return ARCHSIM_OK;
}

static archsim_status run_searched(layout *all, archsim_error *err)
{
    archsim_grid *grid = all->grid;
    for (size_t i = 0; i < grid->series_count; i++)
        ARCHSIM_TRY(search_series(all, i, err));
    archsim_case *next = grid->cases =
        archsim_workspace_alloc(&all->study->scratch, grid->case_count, sizeof *grid->cases);
    if (!next)
        return archsim_no_memory(err);
    for (archsim_grid_series *one = grid->series; one < grid->series + grid->series_count; one++) {
        for (size_t i = 0; i < one->count; i++) {
            *next = *one->points[i].simulated;
            one->points[i].simulated = next++;
        }
    }
    return ARCHSIM_OK;
}

archsim_status archsim_grid_run(archsim_study_context *study, const archsim_sweep_options *options,
                                const char *name, double *room, archsim_grid *grid,
                                archsim_error *err)
{
    *grid = (archsim_grid){.study = study};
    layout all = {grid, study, options, .name = name};
    ARCHSIM_TRY(archsim_evidence_of(study, study->options.calibration, &grid->evidence, err));
    ARCHSIM_TRY(lay_out(&all, room, err));
    ARCHSIM_TRY(chooses_counts(&all) ? run_searched(&all, err) : run_listed(&all, err));
    ARCHSIM_TRY(archsim_cases_assess(study, grid->cases, grid->case_count, err));
    archsim_cases_note_outside(study, grid->cases, grid->case_count);
    archsim_cases_note_idle(study, grid->cases, grid->case_count);
    return find_better_counts(&all, err);
}
