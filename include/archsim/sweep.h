/* Scaling: predictions over core counts and parameter values. */
#ifndef ARCHSIM_SWEEP_H
#define ARCHSIM_SWEEP_H

#include "archsim/runs.h"
#include "archsim/study.h"

ARCHSIM_BEGIN_DECLS

enum {
    ARCHSIM_MAX_SWEEP_POINTS = 100000
};

/** A parameter and the values to try, as -D name=LIST gives them. Their own names are not read. */
typedef struct {
    const char *name;
    const archsim_setting *values;
    size_t value_count;
} archsim_axis;

/** An algorithm to compare with the sweep's own. */
typedef struct {
    const archsim_algorithm *algorithm;
    const archsim_calibration *calibration; /* may be NULL */
} archsim_alternative;

typedef struct {
    archsim_study_options study;
    const int64_t *cores; /* none: study.run.cores */
    size_t core_count;
    const archsim_axis *axes; /* every combination is a series */
    size_t axis_count;
    /* The problem grows with the cores. Each axis then has one value for each core count, and there
     * is one series. Without it, a series is still found to be weak if its work grows likewise. */
    bool weak;

    /* Without cores, choose counts that show the curve. With some, look for a better one. */
    bool search;
    const int64_t *threads, *per_node; /* further axes; none: study.run's */
    size_t thread_count, per_node_count;
    /* Each has series of its own. A setting or an axis applies to those that have its parameter. */
    const archsim_alternative *others;
    size_t other_count;
    const archsim_runs *runs; /* to show beside the predictions; may be NULL */
} archsim_sweep_options;

typedef struct {
    int64_t cores;
    const archsim_used_value *values; /* one for each axis; its text is NULL if it has none */
    const char *problem;              /* why it does not fit, and then all below is 0; else NULL */
    int64_t nodes, processes;
    archsim_forecast time;
    /* Against the series' baseline, where both are 1. Weak: efficiency is the ratio of the times,
     * and speedup is that times the ratio of the cores. */
    double speedup, efficiency;
    double core_hours;
    archsim_split split;
    double load_balance;
    double lower_bound_s, above_bound; /* of a graph that archsim placed; else 0 */
    archsim_distribution distribution;
    double energy_j;   /* NaN if the machine states no power; 0 in an estimate */
    archsim_bill cost; /* its hours are core_hours */
    archsim_waiting waiting;
    archsim_ratio speedup_interval; /* efficiency's is in proportion */
    const char *picks;              /* "tp=2 pp=4": the fastest values that were found; may be "" */
} archsim_point;

/** Points that differ only in cores, which rise. Its pointers are NULL if no point fits. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last */
typedef struct {
    const char *label; /* "nx=256 nt=10"; "" without axes */
    const archsim_point *points;
    size_t point_count;
    bool weak;
    const archsim_point *baseline; /* the fewest cores that fit */
    const archsim_point *fastest;
    const archsim_point *cheapest; /* by its cost */
    const archsim_point *knee;     /* the first with an efficiency under 80%; NULL if none */
    const char *why;               /* one sentence on what limits scaling; NULL for one point */
    /* Only when asked to explain: of the knee, else of the last point that fits. */
    const archsim_point *explained;
    const archsim_explanation *explanation;

    const char *processor;       /* as in archsim_subject */
    const archsim_point *stop;   /* past which the time stops falling; NULL if it does not */
    const char *why_stop;        /* one sentence; NULL without a stop */
    const archsim_point *better; /* a clearly faster count that the list skipped, or NULL */
    archsim_ratio behind;        /* its fastest time over the fastest of all */
    bool too_close;              /* that ratio may be 1; set on the fastest series too */
    bool weak_is_guess;          /* only its level times speak for weak scaling */
} archsim_series;

/** A measured run beside the prediction. */
typedef struct {
    int64_t cores;
    double measured_s, fitted_s;  /* in a sweep, fitted_s is NaN unless a point has these cores */
    const archsim_series *series; /* the one with the same values, or NULL */
} archsim_timing_point;

typedef struct {
    archsim_subject subject;
    const char *const *axis_names;
    size_t axis_count;
    const archsim_point *points; /* series by series */
    size_t point_count;
    const archsim_series *series;
    size_t series_count;
    const archsim_point *fastest; /* of all */
    const archsim_timing_point *runs;
    size_t run_count;
} archsim_scaling;

/** Points that do not fit are reported; it is ARCHSIM_ERR_CAPACITY only if none does. */
archsim_status archsim_sweep(const archsim_machine *machine, const archsim_algorithm *algorithm,
                             const archsim_sweep_options *options, archsim_scaling **out,
                             archsim_error *err);
void archsim_scaling_destroy(archsim_scaling *scaling);

ARCHSIM_END_DECLS

#endif
