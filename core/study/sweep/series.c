#include "core/study/sweep/series.h"

#include <math.h>

#include "core/text/units.h"

#define KNEE_EFFICIENCY 0.8

/* An efficiency above this is a gain of its own, as from data that comes to fit the caches. */
#define SUPERLINEAR 1.05

/* A time within this factor of the least has stopped falling. */
#define LEVEL 1.02
#define NOTABLE_RISE 0.1

/* Differences below this are rounding, and the fewer cores win. */
#define TIE 1e-9

static void compare_with_baseline(const archsim_series *series, archsim_point *point)
{
    double more_cores = (double)point->cores / (double)series->baseline->cores;
    double faster =
        point->time.seconds > 0 ? series->baseline->time.seconds / point->time.seconds : 1;
    point->speedup = series->weak ? faster * more_cores : faster;
    point->efficiency = series->weak ? faster : faster / more_cores;
}

const archsim_point *archsim_series_last(const archsim_series *series)
{
    const archsim_point *point = series->points + series->point_count - 1;
    while (point->problem)
        point--;
    return point;
}

/* The fastest point, unless the time is level long before it, or it is the last. */
static const archsim_point *find_stop(const archsim_series *series)
{
    const archsim_point *level = series->baseline;
    while (level->problem || level->time.seconds > LEVEL * series->fastest->time.seconds)
        level++;
    if (2 * level->cores <= series->fastest->cores)
        return level;
    return archsim_series_last(series)->cores > series->fastest->cores ? series->fastest : NULL;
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
        if (point->cost.amount < series->cheapest->cost.amount * (1 - TIE))
            series->cheapest = point;
        if (!series->knee && point->efficiency < KNEE_EFFICIENCY - TIE)
            series->knee = point;
    }
    series->stop = series->fastest && !series->weak ? find_stop(series) : NULL;
}

archsim_ratio archsim_ratio_make(double value, archsim_spread spread)
{
    archsim_forecast bounds = archsim_forecast_make(value, ARCHSIM_CALIBRATED, spread);
    return (archsim_ratio){value, bounds.low_s, bounds.high_s};
}

archsim_ratio archsim_ratio_between(double value, const archsim_case *a, const archsim_case *b)
{
    if (a->forecast.basis == ARCHSIM_DATASHEET || b->forecast.basis == ARCHSIM_DATASHEET)
        return (archsim_ratio){.value = value};
    return archsim_ratio_make(value, archsim_ratio_spread(&a->account, &b->account));
}

bool archsim_ratio_is_close(archsim_ratio behind)
{
    return (behind.low > 0 ? behind.low : behind.value) <= 1 + TIE;
}

const archsim_point *archsim_series_limit(const archsim_series *series)
{
    return series->knee ? series->knee : archsim_series_last(series);
}

/* Where a core's time goes. */
enum {
    ARITHMETIC,
    MEMORY,
    TRANSFERS,
    IO,
    IDLE,
    IMBALANCE,
    OVERHEAD,
    DEPENDENCIES,
    CAUSES
};

static double busy_share(const archsim_point *point)
{
    return 1 - (double)point->waiting.idle_processes / fmax((double)point->processes, 1);
}

static void divide_time(const archsim_point *point, double *seconds)
{
    seconds[ARITHMETIC] = point->split.compute_s;
    seconds[MEMORY] = point->split.memory_s;
    seconds[TRANSFERS] = point->split.transfer_s;
    seconds[IO] = point->split.io_s;
    seconds[IDLE] = point->waiting.idle_s;
    seconds[IMBALANCE] = point->waiting.imbalance_s;
    seconds[OVERHEAD] = point->waiting.overhead_s;
    seconds[DEPENDENCIES] = point->waiting.dependency_s;
    /* An idle rank that sits in a collective is no less idle. */
    double joined_s = (1 - busy_share(point)) * point->time.seconds - seconds[IDLE];
    joined_s = fmin(fmax(joined_s, 0), seconds[TRANSFERS]);
    seconds[IDLE] += joined_s;
    seconds[TRANSFERS] -= joined_s;
}

static const char *describe(const archsim_series *series, int cause, const archsim_point *base,
                            const archsim_point *point, const char *sleep, archsim_workspace *space)
{
    if (point->processes == base->processes && point->time.seconds == base->time.seconds)
        return archsim_workspace_printf(space, "the further %ss are not used", series->processor);
    if (cause == ARITHMETIC)
        return series->weak
                   ? "each process computes for longer"
                   : "the computing does not shrink with the cores (it is serial or repeated)";
    if (cause == IDLE)
        return archsim_workspace_printf(
            space, "there are idle ranks (%s of %s)",
            archsim_count_text((double)point->waiting.idle_processes).text,
            archsim_count_text((double)point->processes).text);
    static const char *const phrases[] = {[MEMORY] = "waiting for shared memory takes",
                                          [TRANSFERS] = "transfers take",
                                          [IO] = "reading and writing files takes",
                                          [IMBALANCE] = "uneven work wastes",
                                          [OVERHEAD] = "overhead takes",
                                          [DEPENDENCIES] = "waiting for each other takes"};
    const char *phrase = cause == OVERHEAD && sleep
                             ? archsim_workspace_printf(space, "the overhead of '%s' takes", sleep)
                             : phrases[cause];
    double from_s[CAUSES], to_s[CAUSES];
    divide_time(base, from_s);
    divide_time(point, to_s);
    return archsim_workspace_printf(space, "%s %.0f%% of the time (from %.0f%%)", phrase,
                                    100 * to_s[cause] / point->time.seconds,
                                    100 * from_s[cause] / base->time.seconds);
}

/* What the limit is compared with: the baseline, or a superlinear peak on the way to it. */
static const archsim_point *reference(const archsim_series *series, const archsim_point *limit)
{
    const archsim_point *peak = series->baseline;
    for (const archsim_point *point = peak; point <= limit; point++)
        peak = point->efficiency > peak->efficiency * (1 + TIE) ? point : peak;
    return peak->efficiency > SUPERLINEAR ? peak : series->baseline;
}

/* The cause whose time exceeds `expected` times the base's by most. */
static int main_cause(const archsim_point *base, const archsim_point *point, double expected,
                      bool with_idle)
{
    double before_s[CAUSES], lost_s[CAUSES];
    divide_time(base, before_s);
    divide_time(point, lost_s);
    int cause = 0;
    for (int i = 0; i < CAUSES; i++) {
        lost_s[i] -= expected * before_s[i];
        if (lost_s[i] > lost_s[cause] && (with_idle || i != IDLE))
            cause = i;
    }
    return cause;
}

/* What keeps a point from perfect scaling. */
static int scaling_cause(const archsim_series *series, const archsim_point *base,
                         const archsim_point *point)
{
    return main_cause(base, point, series->weak ? 1 : (double)base->cores / (double)point->cores,
                      true);
}

static const char *cores_text(const archsim_series *series, const archsim_point *point,
                              archsim_workspace *space)
{
    return archsim_workspace_printf(space, "%s %s%s", archsim_count_text((double)point->cores).text,
                                    series->processor, point->cores == 1 ? "" : "s");
}

static const char *why_efficiency_falls(const archsim_series *series, const char *sleep,
                                        archsim_workspace *space)
{
    const archsim_point *point = archsim_series_limit(series), *base = reference(series, point);
    if (point == series->baseline)
        return NULL;
    const char *cores = cores_text(series, point, space);
    if (point->efficiency > 0.995 * base->efficiency)
        return archsim_workspace_printf(space, "Nothing limits scaling up to %s.", cores);
    const char *cause =
        describe(series, scaling_cause(series, base, point), base, point, sleep, space);
    double percent = 100 * point->efficiency;
    if (base != series->baseline)
        return archsim_workspace_printf(
            space, "Efficiency peaks at %.0f%% on %s and falls to %.1f%% on %s, mainly because %s.",
            100 * base->efficiency, cores_text(series, base, space), percent,
            archsim_count_text((double)point->cores).text, cause);
    return archsim_workspace_printf(
        space, "Efficiency %s %.1f%% on %s%s %s.", series->knee ? "falls to" : "is still", percent,
        cores, series->knee ? ", mainly because" : "; it falls at all because", cause);
}

static const char *why_time_stops(const archsim_series *series, const char *sleep,
                                  archsim_workspace *space)
{
    const archsim_point *stop = series->stop, *next = stop + 1, *last = archsim_series_last(series);
    while (next->problem || next->cores == stop->cores)
        next++;
    int cause = scaling_cause(series, stop, next);
    const char *sentence = archsim_workspace_printf(
        space, "The time stops falling past %s, because on %s %s", cores_text(series, stop, space),
        cores_text(series, next, space), describe(series, cause, stop, next, sleep, space));
    /* Idle ranks make no run longer, so a rise comes from something that the busy ones do. */
    double rise = last->time.seconds / stop->time.seconds - 1;
    int later = main_cause(stop, last, busy_share(last) / busy_share(stop), false);
    if (rise > NOTABLE_RISE && later != cause)
        return archsim_workspace_printf(space, "%s. On %s it is %.0f%% longer, as %s.", sentence,
                                        archsim_count_text((double)last->cores).text, 100 * rise,
                                        describe(series, later, stop, last, sleep, space));
    return archsim_workspace_printf(space, "%s.", sentence);
}

void archsim_series_explain(archsim_series *series, const char *sleep, archsim_workspace *space)
{
    if (series->fastest->time.seconds == 0)
        return;
    series->why = why_efficiency_falls(series, sleep, space);
    series->why_stop = series->stop ? why_time_stops(series, sleep, space) : NULL;
}
