/* Sweeps and estimates. */
#include <math.h>
#include <string.h>

#include "archsim/estimate.h"
#include "core/study/sweep/series.h"
#include "viz/describe/describe.h"
#include "viz/text/number.h"

#define NOTABLE_LOSS 0.005 /* of the time */

enum {
    GLANCE_POINTS = 100,
    GLANCE_SERIES = 20,
    MOST_SENTENCES = 4 /* of series that each say why */
};

static const char *cores_text(archsim_document *document, const archsim_series *series,
                              const archsim_point *point)
{
    return archsim_counted(document, (double)point->cores,
                           series->processor ? series->processor : "core");
}

const char *archsim_counts_label(archsim_document *document, const archsim_scaling *scaling)
{
    const char *usual = scaling->subject.processor;
    for (size_t i = 0; usual && i < scaling->series_count; i++) {
        if (strcmp(scaling->series[i].processor, usual) != 0)
            return "Cores or GPUs";
    }
    return archsim_cores_label(document);
}

static const archsim_series *series_of(const archsim_scaling *scaling, const archsim_point *point)
{
    const archsim_series *series = scaling->series;
    while (point >= series->points + series->point_count)
        series++;
    return series;
}

static const char *point_text(archsim_document *document, const archsim_series *series,
                              const archsim_point *point)
{
    return archsim_phrase(document, "%s%s%s", cores_text(document, series, point),
                          *series->label ? " with " : "", series->label);
}

/* Of the weak series that reach the most cores, the fastest there. */
static const archsim_point *best_weak_end(const archsim_scaling *scaling, const archsim_point *best)
{
    for (size_t i = 0; i < scaling->series_count; i++) {
        const archsim_series *series = &scaling->series[i];
        const archsim_point *end =
            series->weak && series->fastest ? archsim_series_last(series) : best;
        if (end->cores > best->cores ||
            (end->cores == best->cores && end->time.seconds < best->time.seconds))
            best = end;
    }
    return best;
}

/* The fastest point of a weak series is merely its smallest problem, so it answers at its end. */
static void add_answer(archsim_document *document, const archsim_scaling *scaling)
{
    const archsim_point *point = scaling->fastest;
    const archsim_series *series = series_of(scaling, point);
    const char *form = " is fastest on";
    if (series->weak && series->point_count > 1) {
        point = best_weak_end(scaling, archsim_series_last(series));
        series = series_of(scaling, point);
        form = archsim_phrase(document,
                              series->weak_is_guess
                                  ? " gets no faster with more cores. If its problem grew with "
                                    "them, it keeps %.0f%% weak-scaling efficiency on"
                                  : " keeps %.0f%% weak-scaling efficiency on",
                              100 * point->efficiency);
    }
    const char *where = point_text(document, series, point);
    const char *time = archsim_duration(document, point->time.seconds);
    document->answer =
        (series->weak ? series->point_count : scaling->point_count) > 1
            ? archsim_phrase(document, "%s%s %s: %s", document->title, form, where, time)
            : archsim_phrase(document, "%s takes %s on %s", document->title, time, where);
    if (series->better)
        document->answer =
            archsim_phrase(document, "%s; but %s, which the list skips, would take %s",
                           document->answer, cores_text(document, series, series->better),
                           archsim_duration(document, series->better->time.seconds));
    document->caption = archsim_trust(document, &point->time);
    archsim_add_paragraph(document, document->caption);
}

static void add_landmarks(archsim_document *document, const archsim_series *series)
{
    const char *speedup = "";
    if (!series->weak && series->fastest != series->baseline &&
        series->fastest->speedup_interval.low > 0)
        speedup = archsim_phrase(document, ", to a speed-up of %s",
                                 archsim_ratio_text(document, series->fastest->speedup_interval));
    const char *cheapest =
        series->weak ? ""
                     : archsim_phrase(document, " Cheapest on %s: %s.",
                                      cores_text(document, series, series->cheapest),
                                      archsim_cost_text(document, &series->cheapest->cost));
    archsim_add_paragraph(document,
                          archsim_phrase(document, "%s scaling from a baseline of %s (%s)%s.%s",
                                         series->weak ? "Weak" : "Strong",
                                         cores_text(document, series, series->baseline),
                                         archsim_duration(document, series->baseline->time.seconds),
                                         speedup, cheapest));
    if (series->why)
        return; /* which tells of the efficiency */
    archsim_add_paragraph(
        document, series->knee ? archsim_phrase(document, "Efficiency falls below 80%% at %s.",
                                                cores_text(document, series, series->knee))
                               : "Efficiency stays above 80%.");
}

static void add_rivals(archsim_document *document, const archsim_scaling *scaling)
{
    const archsim_series *winner = series_of(scaling, scaling->fastest);
    const char *list = "";
    size_t count = 0;
    for (size_t i = 0; i < scaling->series_count; i++) {
        const archsim_series *series = &scaling->series[i];
        if (series != winner && series->too_close && count++ < MOST_SENTENCES)
            list = archsim_joined(document, list, "; ", series->label);
    }
    if (count > MOST_SENTENCES)
        list = archsim_phrase(document, "%s; and %zu more", list, count - MOST_SENTENCES);
    if (count > 0)
        archsim_add_paragraph(document,
                              archsim_phrase(document, "It is too close to call with %s.", list));
}

static void add_reasons(archsim_document *document, const archsim_scaling *scaling)
{
    add_rivals(document, scaling);
    if (scaling->series_count == 1 && scaling->point_count > 1)
        add_landmarks(document, scaling->series);
    for (size_t i = 0; scaling->series_count <= MOST_SENTENCES && i < scaling->series_count; i++) {
        const archsim_series *series = &scaling->series[i];
        const char *why = archsim_joined(document, series->why_stop, " ", series->why);
        if (*why)
            archsim_add_paragraph(document, archsim_joined(document, series->label, ": ", why));
    }
}

static void put_cores(archsim_section *table, const char *key, const char *label,
                      const archsim_point *point)
{
    archsim_put(table, key, label, ARCHSIM_CELL_COUNT, point ? (double)point->cores : NAN);
}

static void put_time(archsim_section *table, const char *key, const char *label,
                     const archsim_point *point)
{
    archsim_put(table, key, label, ARCHSIM_CELL_SECONDS, point ? point->time.seconds : NAN);
}

static void put_bounds(archsim_section *table, const char *low_key, const char *high_key,
                       archsim_ratio ratio, double scale)
{
    archsim_put(table, low_key, NULL, ARCHSIM_CELL_NUMBER, ratio.low > 0 ? scale * ratio.low : NAN);
    archsim_put(table, high_key, NULL, ARCHSIM_CELL_NUMBER,
                ratio.low > 0 ? scale * ratio.high : NAN);
}

static void put_behind(archsim_section *table, const archsim_series *series)
{
    archsim_put_spelt(table, "Over the best", series->behind.value,
                      archsim_ratio_text(table->document, series->behind));
}

static void add_series(archsim_document *document, const archsim_scaling *scaling)
{
    size_t count = scaling->series_count;
    bool telling = count > 1 && scaling->point_count > count;
    archsim_section *table = archsim_add_table(
        document, "series", telling ? "Core counts of each series" : NULL, count, GLANCE_SERIES);
    for (const archsim_series *series = scaling->series; archsim_add_row(table); series++) {
        archsim_put_text(table, "label", "Series", series->label);
        archsim_put_text(table, "scaling", "Scaling", series->weak ? "weak" : "strong");
        put_cores(table, "baseline_cores", "Baseline", series->baseline);
        /* Where the problem grows, the fewest cores are best only because they do least. */
        const archsim_point *fastest = series->weak ? NULL : series->fastest;
        put_cores(table, "cheapest_cores", NULL, series->cheapest);
        put_cores(table, NULL, "Cheapest", series->weak ? NULL : series->cheapest);
        put_cores(table, "below_80_pct_cores", "Below 80%", series->knee);
        put_cores(table, "fastest_cores", NULL, series->fastest);
        put_time(table, "fastest_s", NULL, series->fastest);
        put_cores(table, NULL, "Fastest", fastest);
        put_time(table, NULL, "Its time", fastest);
        put_behind(table, series);
        archsim_put(table, "behind", NULL, ARCHSIM_CELL_NUMBER,
                    series->behind.value > 0 ? series->behind.value : NAN);
        put_bounds(table, "behind_low", "behind_high", series->behind, 1);
        archsim_put(table, "too_close", NULL, ARCHSIM_CELL_FLAG, series->too_close);
        put_cores(table, "better_cores", "Better count", series->better);
        put_time(table, "better_s", "Time there", series->better);
        put_cores(table, "stop_cores", NULL, series->stop);
        archsim_put_text(table, "why", NULL, series->why);
        archsim_put_text(table, "why_stop", NULL, series->why_stop);
        if (count > MOST_SENTENCES)
            archsim_put_text(table, NULL, "Why", series->why_stop ? series->why_stop : series->why);
    }
}

/* If all the points have one basis, the opening says it once. */
static bool bases_differ(const archsim_scaling *scaling)
{
    for (size_t i = 0; i < scaling->point_count; i++) {
        const archsim_point *point = &scaling->points[i];
        if (!point->problem && point->time.basis != scaling->fastest->time.basis)
            return true;
    }
    return false;
}

static const char *remark_on(archsim_document *document, bool with_basis,
                             const archsim_series *series, const archsim_point *point)
{
    if (point->problem)
        return "does not fit";
    bool several = series->point_count > 1;
    const char *marks[] = {
        several && point == series->fastest && !series->weak ? "fastest" : NULL,
        several && point == series->cheapest && !series->weak ? "cheapest" : NULL,
        point == series->knee ? "below 80%" : NULL,
        with_basis && point->time.basis == ARCHSIM_EXTRAPOLATED ? "extrapolated" : NULL};
    return archsim_listed(document, marks, ARCHSIM_COUNT(marks));
}

/* The parts of the time that are not work. */
static const char *const loss_labels[] = {"Transfer",  "I/O",      "Idle",
                                          "Imbalance", "Overhead", "Dependencies"};

static double loss_of(const archsim_point *point, size_t part)
{
    const double seconds[] = {point->split.transfer_s,   point->split.io_s,
                              point->waiting.idle_s,     point->waiting.imbalance_s,
                              point->waiting.overhead_s, point->waiting.dependency_s};
    return point->problem ? NAN : seconds[part] / archsim_split_total(&point->split);
}

/* What all rows of the table of points have in common. */
typedef struct {
    bool simulated, compared;
    const char *cores_label;
    const archsim_bill *usual_cost;
    bool shows_loss[ARCHSIM_COUNT(loss_labels)];
} point_columns;

static point_columns columns_of(archsim_document *document, const archsim_scaling *scaling,
                                bool simulated)
{
    point_columns columns = {simulated,
                             scaling->point_count > scaling->series_count,
                             archsim_counts_label(document, scaling),
                             &scaling->fastest->cost,
                             {false}};
    for (size_t i = 0; i < scaling->point_count; i++) {
        for (size_t part = 0; part < ARCHSIM_COUNT(loss_labels); part++)
            columns.shows_loss[part] |= loss_of(&scaling->points[i], part) >= NOTABLE_LOSS;
    }
    return columns;
}

static void put_point(archsim_section *table, const point_columns *columns,
                      const archsim_point *point)
{
    double known = point->problem ? NAN : 1;
    put_cores(table, "cores", columns->cores_label, point);
    archsim_put_forecast(table, "makespan_s", "Time", point->problem ? NULL : &point->time);
    archsim_put(table, "speedup", columns->compared ? "Speed-up" : NULL, ARCHSIM_CELL_NUMBER,
                known * point->speedup);
    archsim_put(table, "efficiency", columns->compared ? "Efficiency" : NULL, ARCHSIM_CELL_SHARE,
                known * point->efficiency);
    archsim_put_cost(table, point->problem ? NULL : &point->cost, columns->usual_cost);
    put_bounds(table, "speedup_low", "speedup_high", point->speedup_interval, 1);
    put_bounds(table, "efficiency_low", "efficiency_high", point->speedup_interval,
               point->efficiency / point->speedup);
    if (!columns->simulated)
        return;
    archsim_put(table, "energy_j", archsim_energy_label(table->document), ARCHSIM_CELL_ENERGY,
                known * point->energy_j);
    archsim_put(table, "nodes", NULL, ARCHSIM_CELL_COUNT, known * (double)point->nodes);
    archsim_put(table, "processes", NULL, ARCHSIM_CELL_COUNT, known * (double)point->processes);
    archsim_put_split(table, point->problem ? NULL : &point->split, false);
    archsim_put_waiting(table, point->problem ? NULL : &point->waiting);
    archsim_put(table, "load_balance", NULL, ARCHSIM_CELL_SHARE, known * point->load_balance);
    for (size_t part = 0; part < ARCHSIM_COUNT(loss_labels); part++) {
        if (columns->shows_loss[part])
            archsim_put(table, NULL, loss_labels[part], ARCHSIM_CELL_SHARE, loss_of(point, part));
    }
    archsim_put(table, NULL, "Idle ranks", ARCHSIM_CELL_COUNT,
                point->waiting.idle_processes ? (double)point->waiting.idle_processes : NAN);
    archsim_put_text(table, "picks", "With", point->picks);
    archsim_put_text(table, "problem", NULL, point->problem);
}

static void add_points(archsim_document *document, const archsim_scaling *scaling, bool simulated)
{
    point_columns columns = columns_of(document, scaling, simulated);
    bool ranked = archsim_add_ranking(document, scaling);
    archsim_section *table = archsim_add_table(document, "points", "Points", scaling->point_count,
                                               ranked ? 0 : GLANCE_POINTS);
    document->main_table = ranked ? document->main_table : table;
    document->last_keys = ranked ? NULL
                                 : "cost cost_unit speedup_low speedup_high "
                                   "efficiency_low efficiency_high io_s idle_s "
                                   "imbalance_s overhead_s dependency_s "
                                   "idle_processes picks";
    bool with_basis = bases_differ(scaling);
    const archsim_series *series = scaling->series;
    for (const archsim_point *point = scaling->points; archsim_add_row(table); point++) {
        while (point >= series->points + series->point_count)
            series++;
        for (size_t i = 0; i < scaling->axis_count; i++)
            archsim_put_value(table, scaling->axis_names[i], point->values[i].text,
                              point->values[i].number);
        put_point(table, &columns, point);
        if (!columns.compared && scaling->series_count > 1)
            put_behind(table, series);
        if (scaling->fastest->lower_bound_s > 0) {
            archsim_put(table, "lower_bound_s", "Lower bound", ARCHSIM_CELL_SECONDS,
                        point->problem ? NAN : point->lower_bound_s);
            archsim_put(table, "above_bound", "Above it", ARCHSIM_CELL_SHARE,
                        point->problem ? NAN : point->above_bound);
        }
        archsim_put_text(table, NULL, "", remark_on(document, with_basis, series, point));
    }
    for (size_t i = 0; i < scaling->point_count; i++) {
        const archsim_point *point = &scaling->points[i];
        if (!point->problem)
            continue;
        const char *where = point_text(document, series_of(scaling, point), point);
        archsim_add_paragraph(document,
                              archsim_phrase(document, "On %s: %s", where, point->problem));
        break;
    }
}

static void add_explanations(archsim_document *document, const archsim_scaling *scaling)
{
    archsim_explained *runs = archsim_document_alloc(document, scaling->series_count, sizeof *runs);
    size_t count = 0;
    for (size_t i = 0; runs && i < scaling->series_count; i++) {
        const archsim_series *series = &scaling->series[i];
        if (series->explanation)
            runs[count++] = (archsim_explained){point_text(document, series, series->explained),
                                                series->explanation};
    }
    if (count == 0)
        return;
    const char *title =
        count > 1 ? "Efficiency" : archsim_phrase(document, "Efficiency on %s", runs->label);
    archsim_section *table = archsim_add_table(document, "efficiencies", title, count, count);
    for (size_t i = 0; i < count && archsim_add_row(table); i++) {
        archsim_put_text(table, "point", count > 1 ? "Point" : NULL, runs[i].label);
        archsim_put_efficiencies(table, &runs[i].explanation->efficiency);
    }
    archsim_add_explanations(document, runs, count);
}

static void add_timings(archsim_document *document, const archsim_scaling *scaling,
                        size_t glance_rows)
{
    archsim_section *table =
        archsim_add_table(document, "runs", "Measured runs", scaling->run_count, glance_rows);
    for (const archsim_timing_point *run = scaling->runs; archsim_add_row(table); run++) {
        archsim_put_text(table, "series", "Series", run->series ? run->series->label : NULL);
        archsim_put(table, "cores", archsim_cores_label(document), ARCHSIM_CELL_COUNT,
                    (double)run->cores);
        archsim_put(table, "measured_s", "Measured", ARCHSIM_CELL_SECONDS, run->measured_s);
        archsim_put(table, "fitted_s", "Predicted", ARCHSIM_CELL_SECONDS, run->fitted_s);
        archsim_put(table, "error_pct", "Error", ARCHSIM_CELL_CHANGE,
                    100 * (run->fitted_s / run->measured_s - 1));
    }
}

void archsim_describe_sweep(archsim_document *document)
{
    const archsim_scaling *scaling = document->report->sweep;
    archsim_set_subject(document, &scaling->subject);
    add_answer(document, scaling);
    add_reasons(document, scaling);
    archsim_add_lead(document);
    add_series(document, scaling);
    add_points(document, scaling, true);
    if (scaling->runs)
        add_timings(document, scaling, GLANCE_SERIES);
    add_explanations(document, scaling);
    document->cores = archsim_series_last(series_of(scaling, scaling->fastest))->cores;
    archsim_plot_scaling(document, scaling, true);
}

void archsim_describe_estimate(archsim_document *document)
{
    const archsim_estimation *estimate = document->report->estimate;
    const archsim_scaling *scaling = &estimate->scaling;
    archsim_set_subject(document, &scaling->subject);
    add_answer(document, scaling);
    const char *misfit =
        estimate->run_count < 2
            ? ""
            : archsim_phrase(document, " The %s lie about %.1f%% from it.",
                             archsim_counted(document, (double)estimate->run_count, "run"),
                             estimate->misfit_pct);
    archsim_add_paragraph(document, archsim_phrase(document, "Curve (%s), in seconds: %s.%s",
                                                   estimate->method, estimate->formula, misfit));
    add_reasons(document, scaling);
    archsim_add_lead(document);
    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_text(top, "method", NULL, estimate->method);
    archsim_put_text(top, "formula", NULL, estimate->formula);
    archsim_put(top, "misfit_pct", NULL, ARCHSIM_CELL_PERCENT, estimate->misfit_pct);
    add_series(document, scaling);
    add_points(document, scaling, false);
    add_timings(document, scaling, 0);
    archsim_plot_scaling(document, scaling, false);
}
