/* Sweeps and estimates. */
#include <math.h>

#include "archsim/estimate.h"
#include "viz/describe/describe.h"
#include "viz/text/number.h"

enum {
    GLANCE_POINTS = 100,
    GLANCE_SERIES = 20,
    MOST_SENTENCES = 4 /* of series that each say why */
};

static const char *cores_text(archsim_document *document, const archsim_point *point)
{
    return archsim_counted(document, (double)point->cores, "core");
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
    return archsim_phrase(document, "%s%s%s", cores_text(document, point),
                          *series->label ? " with " : "", series->label);
}

static const archsim_point *last_that_fits(const archsim_series *series)
{
    const archsim_point *point = series->points + series->point_count - 1;
    while (point->problem)
        point--;
    return point;
}

/* The fastest point of a weak series is merely its smallest problem, so it answers at its end. */
static void add_answer(archsim_document *document, const archsim_scaling *scaling)
{
    const archsim_point *point = scaling->fastest;
    const archsim_series *series = series_of(scaling, point);
    const char *form = " is fastest on";
    if (scaling->series_count == 1 && series->weak && series->point_count > 1) {
        point = last_that_fits(series);
        form = archsim_phrase(document, " keeps %.0f%% weak-scaling efficiency on",
                              100 * point->efficiency);
    }
    const char *where = point_text(document, series, point);
    const char *time = archsim_duration(document, point->time.seconds);
    document->answer =
        scaling->point_count > 1
            ? archsim_phrase(document, "%s%s %s: %s", document->title, form, where, time)
            : archsim_phrase(document, "%s takes %s on %s", document->title, time, where);
    document->caption = archsim_trust(document, &point->time);
    archsim_add_paragraph(document, document->caption);
}

static void add_landmarks(archsim_document *document, const archsim_series *series)
{
    const char *knee = "Efficiency stays above 80%.";
    if (series->knee)
        knee = archsim_phrase(document, "Efficiency falls below 80%% at %s.",
                              cores_text(document, series->knee));
    archsim_add_paragraph(
        document,
        archsim_phrase(document,
                       "%s scaling from a baseline of %s (%s). Cheapest on %s: %s core-hours.",
                       series->weak ? "Weak" : "Strong", cores_text(document, series->baseline),
                       archsim_duration(document, series->baseline->time.seconds),
                       cores_text(document, series->cheapest),
                       archsim_number_text(series->cheapest->core_hours).text));
    archsim_add_paragraph(document, knee);
}

static void add_reasons(archsim_document *document, const archsim_scaling *scaling)
{
    if (scaling->series_count == 1 && scaling->point_count > 1)
        add_landmarks(document, scaling->series);
    for (size_t i = 0; scaling->series_count <= MOST_SENTENCES && i < scaling->series_count; i++) {
        const archsim_series *series = &scaling->series[i];
        if (series->why)
            archsim_add_paragraph(
                document, *series->label
                              ? archsim_phrase(document, "%s: %s", series->label, series->why)
                              : series->why);
    }
}

static void put_cores(archsim_section *table, const char *key, const char *label,
                      const archsim_point *point)
{
    archsim_put(table, key, label, ARCHSIM_CELL_COUNT, point ? (double)point->cores : NAN);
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
        put_cores(table, "cheapest_cores", "Cheapest", series->cheapest);
        put_cores(table, "below_80_pct_cores", "Below 80%", series->knee);
        put_cores(table, "fastest_cores", "Fastest", series->fastest);
        archsim_put(table, "fastest_s", "Its time", ARCHSIM_CELL_SECONDS,
                    series->fastest ? series->fastest->time.seconds : NAN);
        archsim_put_text(table, "why", count > MOST_SENTENCES ? "Why" : NULL, series->why);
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

static void put_point(archsim_section *table, const archsim_series *series,
                      const archsim_point *point, bool simulated)
{
    double known = point->problem ? NAN : 1;
    bool compared = series->point_count > 1;
    put_cores(table, "cores", "Cores", point);
    archsim_put_forecast(table, "makespan_s", "Time", point->problem ? NULL : &point->time);
    archsim_put(table, "speedup", compared ? "Speed-up" : NULL, ARCHSIM_CELL_NUMBER,
                known * point->speedup);
    archsim_put(table, "efficiency", compared ? "Efficiency" : NULL, ARCHSIM_CELL_SHARE,
                known * point->efficiency);
    archsim_put(table, "core_hours", "Core-hours", ARCHSIM_CELL_NUMBER, known * point->core_hours);
    if (simulated) {
        archsim_put(table, "energy_j", "Energy", ARCHSIM_CELL_ENERGY, known * point->energy_j);
        archsim_put(table, "nodes", NULL, ARCHSIM_CELL_COUNT, known * (double)point->nodes);
        archsim_put(table, "processes", NULL, ARCHSIM_CELL_COUNT, known * (double)point->processes);
        archsim_put_split(table, point->problem ? NULL : &point->split, false);
        archsim_put(table, "load_balance", NULL, ARCHSIM_CELL_SHARE, known * point->load_balance);
        archsim_put(table, NULL, "Transfer", ARCHSIM_CELL_SHARE,
                    known * point->split.transfer_s / archsim_split_total(&point->split));
        archsim_put(table, NULL, "I/O", ARCHSIM_CELL_SHARE,
                    point->split.io_s > 0 ? point->split.io_s / archsim_split_total(&point->split)
                                          : NAN);
        archsim_put(table, NULL, "Wait", ARCHSIM_CELL_SHARE,
                    known * point->split.wait_s / archsim_split_total(&point->split));
        archsim_put_text(table, "problem", NULL, point->problem);
    }
}

static void add_points(archsim_document *document, const archsim_scaling *scaling, bool simulated)
{
    bool ranked = archsim_add_ranking(document, scaling);
    archsim_section *table = archsim_add_table(document, "points", "Points", scaling->point_count,
                                               ranked ? 0 : GLANCE_POINTS);
    document->main_table = ranked ? document->main_table : table;
    bool with_basis = bases_differ(scaling);
    const archsim_series *series = scaling->series;
    for (const archsim_point *point = scaling->points; archsim_add_row(table); point++) {
        while (point >= series->points + series->point_count)
            series++;
        for (size_t i = 0; i < scaling->axis_count; i++)
            archsim_put_value(table, scaling->axis_names[i], point->values[i].text,
                              point->values[i].number);
        put_point(table, series, point, simulated);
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

void archsim_describe_sweep(archsim_document *document)
{
    const archsim_scaling *scaling = document->report->sweep;
    archsim_set_subject(document, &scaling->subject);
    add_answer(document, scaling);
    add_reasons(document, scaling);
    archsim_add_lead(document);
    add_series(document, scaling);
    add_points(document, scaling, true);
    add_explanations(document, scaling);
    document->cores = last_that_fits(series_of(scaling, scaling->fastest))->cores;
    archsim_plot_scaling(document, scaling, NULL);
}

static void add_timings(archsim_document *document, const archsim_estimation *estimate)
{
    archsim_section *table =
        archsim_add_table(document, "runs", "Measured runs", estimate->run_count, 0);
    for (const archsim_timing_point *run = estimate->runs; archsim_add_row(table); run++) {
        archsim_put_text(table, "series", "Series", run->series ? run->series->label : NULL);
        archsim_put(table, "cores", "Cores", ARCHSIM_CELL_COUNT, (double)run->cores);
        archsim_put(table, "measured_s", "Measured", ARCHSIM_CELL_SECONDS, run->measured_s);
        archsim_put(table, "fitted_s", "Curve", ARCHSIM_CELL_SECONDS, run->fitted_s);
        archsim_put(table, "error_pct", "Error", ARCHSIM_CELL_CHANGE,
                    100 * (run->fitted_s / run->measured_s - 1));
    }
}

void archsim_describe_estimate(archsim_document *document)
{
    const archsim_estimation *estimate = document->report->estimate;
    const archsim_scaling *scaling = &estimate->scaling;
    archsim_set_subject(document, &scaling->subject);
    add_answer(document, scaling);
    archsim_add_paragraph(
        document,
        archsim_phrase(document, "Curve (%s), in seconds: %s. The %s lie about %.1f%% from it.",
                       estimate->method, estimate->formula,
                       archsim_counted(document, (double)estimate->run_count, "run"),
                       estimate->misfit_pct));
    add_reasons(document, scaling);
    archsim_add_lead(document);
    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_text(top, "method", NULL, estimate->method);
    archsim_put_text(top, "formula", NULL, estimate->formula);
    archsim_put(top, "misfit_pct", NULL, ARCHSIM_CELL_PERCENT, estimate->misfit_pct);
    add_series(document, scaling);
    add_points(document, scaling, false);
    add_timings(document, estimate);
    archsim_plot_scaling(document, scaling, estimate);
}
