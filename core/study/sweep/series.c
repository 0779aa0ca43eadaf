#include "core/study/sweep/series.h"

#include <math.h>

#include "core/text/units.h"

#define KNEE_EFFICIENCY 0.8

/* An efficiency above this is a gain of its own, as from data that comes to fit the caches. */
#define SUPERLINEAR 1.05

/* Differences below this are rounding, and the fewer cores win. */
#define TIE 1e-9

static void compare_with_baseline(const archsim_series *series, archsim_point *point)
{
    double more_cores = (double)point->cores / (double)series->baseline->cores;
    double faster =
        point->time.seconds > 0 ? series->baseline->time.seconds / point->time.seconds : 1;
    point->speedup = series->weak ? faster * more_cores : faster;
    point->efficiency = series->weak ? faster : faster / more_cores;
    point->core_hours = point->time.seconds * (double)point->cores / 3600;
}

void archsim_series_summarise(archsim_series *series, archsim_point *points, size_t count)
{
    series->points = points;
    series->point_count = count;
    for (archsim_point *point = points; point < points + count; point++) {
        if (point->problem)
            continue;
        if (!series->baseline)
            series->baseline = series->fastest = series->cheapest = point;
        compare_with_baseline(series, point);
        if (point->time.seconds < series->fastest->time.seconds * (1 - TIE))
            series->fastest = point;
        if (point->core_hours < series->cheapest->core_hours * (1 - TIE))
            series->cheapest = point;
        if (!series->knee && point->efficiency < KNEE_EFFICIENCY - TIE)
            series->knee = point;
    }
}

archsim_ratio archsim_ratio_make(double value, archsim_spread spread)
{
    archsim_forecast bounds = archsim_forecast_make(value, ARCHSIM_CALIBRATED, spread);
    return (archsim_ratio){value, bounds.low_s, bounds.high_s};
}

const archsim_point *archsim_series_limit(const archsim_series *series)
{
    if (series->knee)
        return series->knee;
    for (size_t i = series->point_count; i-- > 0;) {
        if (!series->points[i].problem)
            return &series->points[i];
    }
    return NULL;
}

/* Where a core's time goes. The first is all the work; waiting is parted by its cause. */
enum {
    ARITHMETIC,
    MEMORY,
    TRANSFERS,
    IO,
    IMBALANCE,
    DEPENDENCIES,
    CAUSES
};

static void divide_time(const archsim_point *point, double *seconds)
{
    const archsim_split *split = &point->split;
    double work_s = split->compute_s + split->memory_s;
    double uneven_s = point->load_balance > 0 ? work_s / point->load_balance - work_s : 0;
    seconds[ARITHMETIC] = split->compute_s;
    seconds[MEMORY] = split->memory_s;
    seconds[TRANSFERS] = split->transfer_s;
    seconds[IO] = split->io_s;
    seconds[IMBALANCE] = fmin(uneven_s, split->wait_s);
    seconds[DEPENDENCIES] = split->wait_s - seconds[IMBALANCE];
}

static const char *describe(int cause, const archsim_point *base, const archsim_point *point,
                            const char *delay, archsim_workspace *space)
{
    const archsim_split *from = &base->split;
    const archsim_split *to = &point->split;
    double from_pct = 100 / base->time.seconds;
    double to_pct = 100 / point->time.seconds;
    if (point->processes == base->processes && point->time.seconds == base->time.seconds)
        return "the further cores are not used";
    switch (cause) {
    case ARITHMETIC:
        return "the computing does not shrink with the cores (it is serial or repeated)";
    case MEMORY:
        return archsim_workspace_printf(
            space, "cores wait for shared memory (%.0f%% of the time, from %.0f%%)",
            to->memory_s * to_pct, from->memory_s * from_pct);
    case TRANSFERS:
        return archsim_workspace_printf(space, "transfers take %.0f%% of the time (from %.0f%%)",
                                        to->transfer_s * to_pct, from->transfer_s * from_pct);
    case IO:
        return archsim_workspace_printf(space, "I/O takes %.0f%% of the time (from %.0f%%)",
                                        to->io_s * to_pct, from->io_s * from_pct);
    case IMBALANCE:
        return archsim_workspace_printf(
            space, "the work divides unevenly (load balance %.0f%%, from %.0f%%)",
            100 * point->load_balance, 100 * base->load_balance);
    default:
        return archsim_workspace_printf(
            space, "processes wait %s (%.0f%% of the time, from %.0f%%)",
            delay ? archsim_workspace_printf(space, "in '%s' and the like", delay)
                  : "for each other",
            to->wait_s * to_pct, from->wait_s * from_pct);
    }
}

/* What the limit is compared with: the baseline, or a superlinear peak on the way to it. */
static const archsim_point *reference(const archsim_series *series, const archsim_point *limit)
{
    const archsim_point *peak = series->baseline;
    for (const archsim_point *point = peak; point <= limit; point++)
        peak = point->efficiency > peak->efficiency * (1 + TIE) ? point : peak;
    return peak->efficiency > SUPERLINEAR ? peak : series->baseline;
}

/* The cause that adds most to the time that perfect scaling from base would take. */
static int main_cause(const archsim_series *series, const archsim_point *base,
                      const archsim_point *point)
{
    double ideal = series->weak ? 1 : (double)base->cores / (double)point->cores;
    double before_s[CAUSES];
    double lost_s[CAUSES];
    divide_time(base, before_s);
    divide_time(point, lost_s);
    int cause = 0;
    for (int i = 0; i < CAUSES; i++) {
        lost_s[i] -= ideal * before_s[i];
        if (lost_s[i] > lost_s[cause])
            cause = i;
    }
    return cause;
}

bool archsim_series_is_held_by_waits(const archsim_series *series)
{
    const archsim_point *point = archsim_series_limit(series);
    return main_cause(series, reference(series, point), point) == DEPENDENCIES;
}

const char *archsim_series_why(const archsim_series *series, const char *delay,
                               archsim_workspace *space)
{
    const archsim_point *point = archsim_series_limit(series);
    if (point == series->baseline || point->time.seconds == 0 ||
        series->baseline->time.seconds == 0)
        return NULL;
    const archsim_point *base = reference(series, point);
    archsim_quantity_text cores = archsim_count_text((double)point->cores);
    if (point->efficiency > 0.995 * base->efficiency)
        return archsim_workspace_printf(space, "Nothing limits scaling up to %s cores.",
                                        cores.text);
    const char *cause = describe(main_cause(series, base, point), base, point, delay, space);
    double percent = 100 * point->efficiency;
    if (base != series->baseline)
        return archsim_workspace_printf(
            space,
            "Efficiency peaks at %.0f%% on %s cores and falls to %.1f%% on %s, mainly because %s.",
            100 * base->efficiency, archsim_count_text((double)base->cores).text, percent,
            cores.text, cause);
    return archsim_workspace_printf(space, "Efficiency %s %.1f%% on %s cores%s %s.",
                                    series->knee ? "falls to" : "is still", percent, cores.text,
                                    series->knee ? ", mainly because" : "; it falls at all because",
                                    cause);
}
