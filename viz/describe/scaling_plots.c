/* The plots of a sweep or an estimate. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "viz/describe/describe.h"
#include "viz/text/number.h"

#define VISIBLE_SHARE 0.001

enum {
    MOST_TIPS = 100 /* for a series; a longer one shows no dots */
};

typedef enum {
    TIME,
    SPEEDUP,
    EFFICIENCY,
    COST
} measure;

typedef struct {
    archsim_document *document;
    const archsim_scaling *scaling;
    bool simulated;
    size_t series_count; /* that are drawn */
    archsim_plot_axis cores;
    double most; /* cores */
} sheet;

static const char *tip_of(archsim_document *document, const archsim_point *point)
{
    return archsim_phrase(document, "%s: %s, speed-up %s, efficiency %s",
                          archsim_cores_text(document, (double)point->cores),
                          archsim_forecast_text(document, &point->time),
                          point->speedup_interval.low > 0
                              ? archsim_ratio_text(document, point->speedup_interval)
                              : archsim_number_text(point->speedup).text,
                          archsim_share_text(point->efficiency).text);
}

static archsim_plot_point dot_of(const archsim_point *point, measure what)
{
    const archsim_forecast *time = &point->time;
    const double values[] = {time->seconds, point->speedup, point->efficiency, point->cost.amount};
    archsim_plot_point dot = {.x = (double)point->cores, .y = point->problem ? NAN : values[what]};
    archsim_ratio band = what == SPEEDUP || what == EFFICIENCY
                             ? point->speedup_interval
                             : (archsim_ratio){time->seconds, time->low_s, time->high_s};
    if (band.low > 0) {
        dot.low = dot.y * (band.low / band.value);
        dot.high = dot.y * (band.high / band.value);
    }
    return dot;
}

static const char *note_on(const sheet *s, const archsim_point *point, measure what)
{
    const archsim_series *series = s->scaling->series;
    if (s->scaling->series_count > 1 || series->point_count == 1)
        return NULL;
    if (what == TIME && point == series->fastest && !series->weak && !series->better)
        return archsim_phrase(s->document, "fastest: %s",
                              archsim_duration(s->document, point->time.seconds));
    if (what == EFFICIENCY && point == series->knee)
        return archsim_phrase(s->document, "below 80%% at %s",
                              archsim_cores_text(s->document, (double)point->cores));
    return NULL;
}

/* Values that span more than a factor of 4 get a logarithmic scale, or the least would be lost. */
static bool is_wide(const archsim_plot *plot)
{
    double low = INFINITY, high = 0;
    for (const archsim_plot_series *t = plot->series; t < plot->series + plot->series_count; t++) {
        for (size_t i = 0; i < t->dot_count; i++) {
            low = fmin(low, t->dots[i].y);
            high = fmax(high, t->dots[i].y);
        }
    }
    return high > 4 * low;
}

static archsim_plot *plot_measure(const sheet *s, const char *title, archsim_axis_unit unit,
                                  measure what)
{
    archsim_plot *plot =
        archsim_add_plot(s->document, title, s->cores, (archsim_plot_axis){.unit = unit});
    for (size_t i = 0; i < s->series_count; i++) {
        const archsim_series *series = &s->scaling->series[i];
        archsim_key key = {NULL, archsim_series_colour(i), ARCHSIM_LINE};
        archsim_plot_point *dots = archsim_add_series(s->document, plot, key, series->point_count);
        for (size_t j = 0; dots && j < series->point_count; j++) {
            dots[j] = dot_of(&series->points[j], what);
            dots[j].note = note_on(s, &series->points[j], what);
            if (series->point_count <= MOST_TIPS)
                dots[j].tip = tip_of(s->document, &series->points[j]);
        }
    }
    return plot;
}

static int by_x(const void *a, const void *b)
{
    double first = ((const archsim_plot_point *)a)->x, second = ((const archsim_plot_point *)b)->x;
    return (first > second) - (first < second);
}

/* The curve where it passes the runs, which the points that were asked for need not cover. */
static void add_fitted(const sheet *s, archsim_plot *plot)
{
    archsim_key key = {"fitted", ARCHSIM_BLUE, ARCHSIM_GUIDE};
    archsim_plot_point *dots = archsim_add_series(s->document, plot, key, s->scaling->run_count);
    if (!dots)
        return;
    for (size_t i = 0; i < s->scaling->run_count; i++) {
        const archsim_timing_point *run = &s->scaling->runs[i];
        dots[i] =
            (archsim_plot_point){.x = (double)run->cores, .y = run->series ? run->fitted_s : NAN};
    }
    qsort(dots, s->scaling->run_count, sizeof *dots, by_x);
}

static void add_measured(const sheet *s, archsim_plot *plot)
{
    for (size_t i = 0; i < s->series_count; i++) {
        archsim_key key = {i == 0 ? "measured" : NULL, archsim_series_colour(i), ARCHSIM_RINGS};
        if (s->series_count == 1)
            key.colour = ARCHSIM_ORANGE;
        archsim_plot_point *dots =
            archsim_add_series(s->document, plot, key, s->scaling->run_count);
        for (size_t j = 0; dots && j < s->scaling->run_count; j++) {
            const archsim_timing_point *run = &s->scaling->runs[j];
            bool own = run->series == &s->scaling->series[i];
            dots[j] =
                (archsim_plot_point){.x = (double)run->cores, .y = own ? run->measured_s : NAN};
        }
    }
}

static void add_better(const sheet *s, archsim_plot *plot, size_t index)
{
    const archsim_point *better = s->scaling->series[index].better;
    archsim_key key = {NULL, archsim_series_colour(index), ARCHSIM_DOTS};
    archsim_plot_point *dot = better ? archsim_add_series(s->document, plot, key, 1) : NULL;
    if (!dot)
        return;
    *dot = (archsim_plot_point){.x = (double)better->cores, .y = better->time.seconds};
    dot->tip =
        archsim_phrase(s->document, "not listed: %s on %s", archsim_duration(s->document, dot->y),
                       archsim_cores_text(s->document, dot->x));
    dot->note = s->series_count == 1 ? dot->tip : NULL;
}

static double share_of(const archsim_point *point, size_t part)
{
    const archsim_split *split = &point->split;
    const archsim_waiting *waiting = &point->waiting;
    const double parts[] = {split->compute_s,     split->memory_s,     split->transfer_s,
                            split->io_s,          waiting->overhead_s, waiting->dependency_s,
                            waiting->imbalance_s, waiting->idle_s};
    return parts[part] / archsim_split_total(split);
}

static void plot_split(const sheet *s)
{
    static const archsim_key keys[] = {
        {"compute", ARCHSIM_BLUE, ARCHSIM_AREA},    {"memory", ARCHSIM_TEAL, ARCHSIM_AREA},
        {"transfer", ARCHSIM_ORANGE, ARCHSIM_AREA}, {"I/O", ARCHSIM_PLUM, ARCHSIM_AREA},
        {"overhead", ARCHSIM_RED, ARCHSIM_AREA},    {"dependencies", ARCHSIM_MUTED, ARCHSIM_AREA},
        {"imbalance", ARCHSIM_RULE, ARCHSIM_AREA},  {"idle", ARCHSIM_IDLE, ARCHSIM_AREA}};
    const archsim_series *series = s->scaling->series;
    archsim_plot *plot = archsim_add_plot(s->document, "Share of time", s->cores,
                                          (archsim_plot_axis){.unit = ARCHSIM_OF_SHARES});
    const archsim_plot_point *under = NULL;
    for (size_t part = 0; part < ARCHSIM_COUNT(keys); part++) {
        double most = 0;
        for (size_t i = 0; i < series->point_count; i++)
            most = fmax(most, share_of(&series->points[i], part));
        if (part > 0 && most < VISIBLE_SHARE)
            continue;
        archsim_plot_point *dots =
            archsim_add_series(s->document, plot, keys[part], series->point_count);
        for (size_t i = 0; dots && i < series->point_count; i++) {
            double low = under ? under[i].high : 0, high = low + share_of(&series->points[i], part);
            dots[i] =
                (archsim_plot_point){(double)series->points[i].cores, high, low, high, NULL, NULL};
        }
        under = dots;
    }
}

/* The scale is logarithmic if the counts crowd at the low end, or the fastest one lies there. */
static void choose_core_axis(sheet *s)
{
    double fewest = INFINITY, crowded = INFINITY;
    for (const archsim_series *one = s->scaling->series; one < s->scaling->series + s->series_count;
         one++) {
        fewest = fmin(fewest, (double)one->points[0].cores);
        s->most = fmax(s->most, (double)one->points[one->point_count - 1].cores);
        size_t half = (one->point_count - 1) / 2;
        crowded = fmin(crowded, (double)one->points[half].cores);
        if (one->stop && one->stop != one->baseline)
            crowded = fmin(crowded, (double)one->stop->cores);
    }
    bool log = s->most >= 8 * fewest && crowded - fewest < 0.3 * (s->most - fewest);
    for (size_t i = 0; i < s->scaling->run_count; i++)
        log |= s->most > 30 * (double)s->scaling->runs[i].cores;
    const char *label = archsim_counts_label(s->document, s->scaling);
    s->cores =
        (archsim_plot_axis){strcmp(label, "Cores") == 0 ? "cores" : label, ARCHSIM_OF_COUNTS, log};
}

/* One for each baseline, in enough steps to bend with the axes. */
static void add_ideals(const sheet *s, archsim_plot *plot)
{
    enum {
        STEPS = 64
    };
    int64_t drawn = 0;
    for (size_t i = 0; i < s->series_count; i++) {
        const archsim_point *baseline = s->scaling->series[i].baseline;
        if (!baseline || baseline->cores == drawn)
            continue;
        archsim_key key = {drawn ? NULL : "ideal", ARCHSIM_MUTED, ARCHSIM_GUIDE};
        archsim_plot_point *dots = archsim_add_series(s->document, plot, key, STEPS + 1);
        drawn = baseline->cores;
        for (int step = 0; dots && step <= STEPS; step++) {
            double factor = pow(s->most / (double)drawn, (double)step / STEPS);
            dots[step] = (archsim_plot_point){.x = factor * (double)drawn, .y = factor};
        }
    }
}

static void plot_comparisons(const sheet *s)
{
    archsim_plot *speedup = plot_measure(s, "Speed-up", ARCHSIM_OF_NUMBERS, SPEEDUP);
    speedup->y.log = s->cores.log && is_wide(speedup);
    add_ideals(s, speedup);
    archsim_plot *efficiency = plot_measure(s, "Efficiency", ARCHSIM_OF_SHARES, EFFICIENCY);
    archsim_add_guide(s->document, efficiency, "80%", (archsim_plot_point){.x = 0, .y = 0.8},
                      (archsim_plot_point){.x = INFINITY, .y = 0.8});
    if (s->scaling->series_count == 1 && s->simulated) {
        plot_split(s);
        return;
    }
    archsim_plot *cost = plot_measure(
        s, archsim_cost_label(s->document, &s->scaling->fastest->cost), ARCHSIM_OF_NUMBERS, COST);
    cost->y.log = is_wide(cost);
}

static void add_lower_bound(const sheet *s, archsim_plot *plot)
{
    const archsim_series *series = s->scaling->series;
    archsim_key key = {"lower bound", ARCHSIM_MUTED, ARCHSIM_GUIDE};
    archsim_plot_point *dots = archsim_add_series(s->document, plot, key, series->point_count);
    for (size_t i = 0; dots && i < series->point_count; i++) {
        const archsim_point *point = &series->points[i];
        dots[i] = (archsim_plot_point){.x = (double)point->cores,
                                       .y = point->problem ? NAN : point->lower_bound_s};
    }
}

static void plot_over_cores(sheet *s)
{
    archsim_plot_grid *figure = &s->document->figure;
    for (size_t i = 0; s->scaling->series_count > 1 && i < s->series_count; i++)
        figure->keys[figure->key_count++] =
            (archsim_key){s->scaling->series[i].label, archsim_series_colour(i), ARCHSIM_LINE};
    choose_core_axis(s);
    archsim_plot *time = plot_measure(s, "Time", ARCHSIM_OF_SECONDS, TIME);
    if (!s->simulated && s->series_count == 1)
        add_fitted(s, time);
    if (s->scaling->run_count > 0)
        add_measured(s, time);
    if (s->series_count == 1 && s->scaling->fastest->lower_bound_s > 0)
        add_lower_bound(s, time);
    for (size_t i = 0; i < s->series_count; i++)
        add_better(s, time, i);
    time->y.log = is_wide(time);
    if (s->scaling->point_count > s->scaling->series_count)
        plot_comparisons(s);
}

/* One core count, and more values of one parameter than there is room for bars. */
static void plot_over_parameter(const sheet *s)
{
    const archsim_scaling *scaling = s->scaling;
    const archsim_point *last = &scaling->points[scaling->point_count - 1];
    archsim_plot_axis x = {scaling->axis_names[0],
                           .unit = archsim_axis_unit_of(last->values->text)};
    archsim_plot *plot =
        archsim_add_plot(s->document, "Time", x, (archsim_plot_axis){.unit = ARCHSIM_OF_SECONDS});
    archsim_key key = {NULL, ARCHSIM_BLUE, ARCHSIM_LINE};
    archsim_plot_point *dots = archsim_add_series(s->document, plot, key, scaling->point_count);
    if (!dots)
        return;
    for (size_t i = 0; i < scaling->point_count; i++) {
        dots[i] = dot_of(&scaling->points[i], TIME);
        dots[i].x = scaling->points[i].values->number;
    }
    qsort(dots, scaling->point_count, sizeof *dots, by_x);
    plot->x.log = dots[scaling->point_count / 2].x < 0.2 * dots[scaling->point_count - 1].x;
    plot->y.log = is_wide(plot);
}

static void plot_bars(const sheet *s)
{
    const archsim_scaling *scaling = s->scaling;
    archsim_plot *plot =
        archsim_add_plot(s->document, "Time", (archsim_plot_axis){.unit = ARCHSIM_OF_SECONDS},
                         (archsim_plot_axis){0});
    for (size_t i = 0; i < scaling->series_count; i++) {
        const archsim_point *point = scaling->series[i].points;
        archsim_plot_point dot = dot_of(point, TIME);
        const char *label = scaling->series[i].label;
        if (!*label)
            label = archsim_cores_text(s->document, (double)point->cores);
        archsim_plot_add_bar(
            plot,
            (archsim_bar){
                label, point->problem ? "does not fit" : archsim_duration(s->document, dot.y),
                point == scaling->fastest ? ARCHSIM_BLUE : ARCHSIM_PALE, dot.y, dot.low, dot.high});
    }
}

void archsim_plot_scaling(archsim_document *document, const archsim_scaling *scaling,
                          bool simulated)
{
    sheet s = {document, scaling, simulated, .series_count = scaling->series_count};
    if (s.series_count > ARCHSIM_SERIES_COLOURS)
        s.series_count = ARCHSIM_SERIES_COLOURS;
    bool over_cores = scaling->point_count > scaling->series_count ||
                      (scaling->runs && scaling->series_count == 1);
    if (over_cores)
        plot_over_cores(&s);
    else if (scaling->axis_count == 1 && scaling->series_count > ARCHSIM_MAX_BARS / 2)
        plot_over_parameter(&s);
    else
        plot_bars(&s);

    const char *bands = "", *rest = "";
    if (scaling->fastest->time.basis != ARCHSIM_DATASHEET)
        bands = "Bands and whiskers are 90% intervals. ";
    if (over_cores && s.series_count < scaling->series_count)
        rest = archsim_phrase(document, "Only the first %zu of %zu series are drawn. ",
                              s.series_count, scaling->series_count);
    const char *why =
        scaling->series_count == 1 && document->audience != ARCHSIM_FOR_PAGE
            ? archsim_joined(document, scaling->series->why_stop, " ", scaling->series->why)
            : NULL;
    document->figure.footnote = archsim_phrase(document, "%s%s%s", bands, rest, why ? why : "");
}
