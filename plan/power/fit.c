/* From a monitor's readings to models of power over load. */
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>

#include "archsim/power.h"
#include "core/base/map.h"
#include "core/curve/trend.h"
#include "core/study/workspace.h"
#include "core/text/stamp.h"
#include "plan/power/export.h"

enum {
    LAW_PIECES = 20
};

/* The rare load above this quantile is an overloaded node, not a fuller one. */
#define FULL_QUANTILE 0.99

/* Readings that come this near to idle and to full load, as a share, cover them. */
#define COVERED 0.1

typedef struct {
    const archsim_power_options *options;
    const char *path; /* the first, for messages */
    archsim_workspace *space;
    archsim_power_fit *fit;
    archsim_export_summary summary;
    archsim_monitoring *monitoring;
    archsim_reading *sample;
    archsim_trend best;
    archsim_error *err;
} fitter;

/* Reservoir sampling: every point so far is equally likely to be in the sample. */
static bool add_point(void *context, double load, double watts)
{
    fitter *f = context;
    uint64_t seen = (uint64_t)f->fit->points++;
    uint64_t slot = seen < ARCHSIM_MAX_POWER_SAMPLE ? seen : archsim_mix(seen) % (seen + 1);
    if (slot < ARCHSIM_MAX_POWER_SAMPLE)
        f->sample[slot] = (archsim_reading){load, watts};
    f->fit->sample_count += seen < ARCHSIM_MAX_POWER_SAMPLE;
    return true;
}

static bool is_wanted(const fitter *f, const archsim_node_series *node)
{
    return !f->options->nodes || fnmatch(f->options->nodes, node->name, FNM_CASEFOLD) == 0;
}

static bool is_whole(const archsim_node_minute *minute)
{
    return !isnan(minute->load) && !isnan(minute->watts);
}

static archsim_status join(fitter *f)
{
    size_t wanted = 0;
    for (size_t i = 0; i < f->monitoring->node_count; i++) {
        const archsim_node_series *node = &f->monitoring->nodes[i];
        if (!is_wanted(f, node))
            continue;
        wanted++;
        for (const archsim_node_minute *at = node->minutes; at < node->minutes + node->count;
             at++) {
            if (is_whole(at))
                add_point(f, at->load, at->watts);
            else
                f->fit->unpaired++;
        }
    }
    if (f->options->nodes && wanted == 0)
        return archsim_bad_input(f->err, (archsim_location){f->path, 0},
                                 "no node matches '%s'; the tables need times, and nodes' names "
                                 "that fit a pattern such as 'comp0*'",
                                 f->options->nodes);
    return ARCHSIM_OK;
}

/* "load runs from ... to ..., on nodes such as 'comp06'" */
static const char *extent_of(const fitter *f, bool of_load)
{
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;
    const char *name = NULL;
    for (size_t i = 0; i < f->monitoring->node_count; i++) {
        const archsim_node_series *node = &f->monitoring->nodes[i];
        for (const archsim_node_minute *at = node->minutes; at < node->minutes + node->count;
             at++) {
            if (isnan(of_load ? at->load : at->watts))
                continue;
            first = at->minute < first ? at->minute : first;
            last = at->minute > last ? at->minute : last;
            name = name ? name : node->name;
        }
    }
    if (!name)
        return "has no valid reading";
    return archsim_workspace_printf(
        f->space, "runs from %s to %s, on %s", archsim_stamp_format(60 * first).text,
        archsim_stamp_format(60 * last).text,
        *name ? archsim_workspace_printf(f->space, "nodes such as '%s'", name) : "no named node");
}

static archsim_status check_points(const fitter *f)
{
    archsim_location location = {f->path, 0};
    if (f->summary.rows == 0)
        return archsim_bad_input(f->err, location, "there are no readings under the header");
    if (!f->summary.has_load || !f->summary.has_watts)
        return archsim_bad_input(f->err, location,
                                 "there are no readings of %s; add the table that has them, or "
                                 "name their column with --column %s=HEADER",
                                 f->summary.has_load ? "power" : "load",
                                 f->summary.has_load ? "watts" : "load_pct");
    if (f->fit->points == 0 && f->fit->unpaired > 0)
        return archsim_bad_input(f->err, location,
                                 "no node has both load and power in one minute\nLoad %s.\nPower "
                                 "%s.\nCheck the nodes' names, and --timezone.",
                                 extent_of(f, true), extent_of(f, false));
    return ARCHSIM_OK;
}

static void find_full_load(fitter *f)
{
    archsim_power_fit *fit = f->fit;
    double highest = f->sample[(size_t)ceil(FULL_QUANTILE * (double)(fit->sample_count - 1))].x;
    fit->full_load = fit->load_is_pct ? 100 : (double)f->options->cores;
    if (fit->full_load == 0) {
        fit->full_load = fmax(round(highest), 1);
        archsim_workspace_note(f->space,
                               "Full load is taken to be a load average of %g, from the readings; "
                               "-n gives a node's cores.",
                               fit->full_load);
    }
    double lowest = f->sample[0].x;
    highest = f->sample[fit->sample_count - 1].x;
    if (lowest > COVERED * fit->full_load || highest < (1 - COVERED) * fit->full_load)
        archsim_workspace_note(f->space,
                               "The loads lie between %.3g and %.3g%s; outside them the curve is "
                               "extrapolated.",
                               lowest, highest, fit->load_is_pct ? "%" : "");
}

/* A law's points stand closer at low load, where a logarithm or a power bends most. */
static void trace(const fitter *f, const archsim_trend *trend, archsim_power_model *model)
{
    double full = f->fit->full_load;
    bool has_knots = trend->kind == ARCHSIM_TREND_MONOTONE;
    size_t inner = has_knots ? trend->count : trend->kind == ARCHSIM_TREND_LINEAR ? 0 : LAW_PIECES;
    archsim_power_reading *curve = archsim_workspace_alloc(f->space, inner + 2, sizeof *curve);
    if (!(model->curve = curve))
        return;
    size_t count = 1;
    for (size_t i = 0; i < inner; i++) {
        double share = has_knots ? trend->knots[i] / full : pow((double)i / LAW_PIECES, 2);
        double load = full * round(share * 1e4) / 1e4; /* as a machine file gets it */
        if (load > curve[count - 1].load && load < full)
            curve[count++].load = load;
    }
    curve[count++].load = full;
    for (size_t i = 0; i < count; i++)
        curve[i].watts = archsim_trend_at(trend, curve[i].load);
    model->curve_count = count;
}

static archsim_status fit_models(fitter *f)
{
    archsim_power_fit *fit = f->fit;
    archsim_power_model *models =
        archsim_workspace_alloc(f->space, ARCHSIM_TREND_KINDS, sizeof *models);
    if (!(fit->models = models))
        return archsim_no_memory(f->err);
    for (archsim_trend_kind kind = 0; kind < ARCHSIM_TREND_KINDS; kind++) {
        archsim_trend trend;
        archsim_power_model *model = &models[fit->model_count++];
        ARCHSIM_TRY(archsim_trend_fit(kind, f->sample, fit->sample_count, &trend, f->err));
        /* Rounded, so that models which all fit exactly are equals. */
        *model = (archsim_power_model){.name = archsim_trend_name(kind),
                                       .formula = "too few different loads",
                                       .error_pct = round(1e8 * trend.error) / 1e6};
        if (isnan(trend.error))
            continue;
        if (!fit->best)
            find_full_load(f);
        if (!(model->formula = archsim_trend_formula(&trend, &f->space->arena)))
            return archsim_no_memory(f->err);
        trace(f, &trend, model);
        if (!fit->best || model->error_pct < fit->best->error_pct) {
            fit->best = model;
            f->best = trend;
        }
    }
    if (!fit->best)
        return archsim_bad_input(f->err, (archsim_location){f->path, 0},
                                 "too few different loads to fit and check a curve (points with "
                                 "load and power: %" PRId64 "); measure at three loads or more",
                                 fit->points);
    return ARCHSIM_OK;
}

static archsim_power_node sum_up(const fitter *f, const archsim_node_series *series)
{
    archsim_power_node node = {.name = archsim_workspace_text(f->space, series->name)};
    double fitted = 0;
    for (size_t i = 0; i < series->count; i++) {
        const archsim_node_minute *minute = &series->minutes[i];
        if (!is_whole(minute))
            continue;
        node.minutes++;
        node.mean_load += minute->load;
        node.mean_watts += minute->watts;
        fitted += archsim_trend_at(&f->best, minute->load);
    }
    double minutes = node.minutes > 0 ? (double)node.minutes : NAN;
    node.mean_load /= minutes;
    node.mean_watts /= minutes;
    node.bias_pct = 100 * (fitted / minutes / node.mean_watts - 1);
    return node;
}

static void hand_over(const fitter *f)
{
    archsim_power_fit *fit = f->fit;
    archsim_power_node *nodes =
        archsim_workspace_alloc(f->space, f->monitoring->node_count, sizeof *nodes);
    archsim_power_reading *sample =
        archsim_workspace_alloc(f->space, fit->sample_count, sizeof *sample);
    for (size_t i = 0; nodes && i < f->monitoring->node_count; i++) {
        if (is_wanted(f, &f->monitoring->nodes[i]))
            nodes[fit->node_count++] = sum_up(f, &f->monitoring->nodes[i]);
    }
    for (size_t i = 0; sample && i < fit->sample_count; i++)
        sample[i] = (archsim_power_reading){f->sample[i].x, f->sample[i].y};
    fit->nodes = nodes;
    fit->sample = sample;
    if (archsim_monitoring_find(f->monitoring, ""))
        archsim_workspace_note(f->space,
                               "Readings without a node's name are taken to be of one node; "
                               "--column node=HEADER tells nodes apart.");
    if (f->summary.zoned && f->summary.unzoned && !f->options->tables.timezone)
        archsim_workspace_note(f->space,
                               "Some times name their zone, and the others are taken as UTC; "
                               "if those are local times, give --timezone.");
}

static archsim_status conduct(fitter *f, const char *const *paths, size_t path_count)
{
    archsim_power_fit *fit = f->fit;
    f->sample = archsim_workspace_alloc(f->space, ARCHSIM_MAX_POWER_SAMPLE, sizeof *f->sample);
    if (!f->sample)
        return archsim_no_memory(f->err);
    archsim_export_sink paired = {.paired = add_point, .context = f};
    ARCHSIM_TRY(archsim_monitoring_gather(paths, path_count, &f->options->tables, &paired,
                                          &f->summary, &f->monitoring, f->err));
    fit->rows = f->summary.rows;
    fit->gaps = f->summary.gaps;
    fit->load_is_pct = f->summary.load_is_pct;
    ARCHSIM_TRY(join(f));
    ARCHSIM_TRY(check_points(f));
    archsim_readings_sort(f->sample, fit->sample_count);
    if (fit->load_is_pct && fit->sample_count > 0 && f->sample[fit->sample_count - 1].x <= 1)
        return archsim_bad_input(f->err, (archsim_location){f->path, 0},
                                 "no load is above 1%%; if the loads are shares from 0 to 1, give "
                                 "--column load=HEADER -n 1");
    ARCHSIM_TRY(fit_models(f));
    hand_over(f);
    return archsim_workspace_finish(f->space, &fit->subject, f->err);
}

archsim_status archsim_power_fit_tables(const char *const *paths, size_t path_count,
                                        const archsim_power_options *options,
                                        archsim_power_fit **out, archsim_error *err)
{
    const archsim_power_options defaults = {0};
    fitter f = {
        .options = options ? options : &defaults, .path = path_count ? paths[0] : NULL, .err = err};
    *out = NULL;
    f.fit = archsim_workspace_create(sizeof *f.fit, &f.space);
    archsim_status status = f.fit ? conduct(&f, paths, path_count) : archsim_no_memory(err);
    archsim_monitoring_destroy(f.monitoring);
    if (status == ARCHSIM_OK)
        *out = f.fit;
    else
        archsim_power_fit_destroy(f.fit);
    return status;
}

void archsim_power_fit_destroy(archsim_power_fit *fit)
{
    archsim_workspace_destroy(fit);
}
