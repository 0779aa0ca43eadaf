/*
 * Studies: answers that take several simulations. This header has what they share, and one
 * prediction; sweep.h, fit.h and choose.h have the others.
 *
 * Every result owns all that it points to and is the same for any number of jobs. On success the
 * caller owns *out, on failure it is NULL, and each _destroy accepts NULL.
 */
#ifndef ARCHSIM_STUDY_H
#define ARCHSIM_STUDY_H

#include "archsim/calibration.h"
#include "archsim/explanation.h"
#include "archsim/simulate.h"
#include "archsim/workers.h"

ARCHSIM_BEGIN_DECLS

enum {
    ARCHSIM_MAX_SAMPLES = 1000000
};

/** Zeroed options are the defaults. */
typedef struct {
    /* Its settings are -D's, which win over a table's columns and the calibration. */
    archsim_run_options run;
    const archsim_calibration *calibration; /* may be NULL; fit does not read it */
    int64_t samples;                        /* Monte Carlo runs for each interval; 0 for none */
    bool explain;                           /* also find the gains and a transfer's route */
    const archsim_workers *workers; /* threads, progress and cancelling; NULL for this thread */
} archsim_study_options;

typedef enum {
    ARCHSIM_DATASHEET, /* nothing was measured, so there is no interval */
    ARCHSIM_CALIBRATED,
    ARCHSIM_EXTRAPOLATED
} archsim_basis;

/** "datasheet", "calibrated" or "extrapolated". */
const char *archsim_basis_name(archsim_basis basis);

/** A predicted time and how far to trust it. */
typedef struct {
    double seconds;
    archsim_basis basis;
    double low_s, high_s;      /* the 90% interval; both 0 for ARCHSIM_DATASHEET */
    double degrees_of_freedom; /* of Student's t, which the time's logarithm follows */
} archsim_forecast;

/** The time that a run stays under with a probability in (0, 1). NaN for ARCHSIM_DATASHEET. */
double archsim_forecast_quantile(const archsim_forecast *forecast, double probability);

/** A ratio of two times. Its 90% interval leaves out the error that both share; 0 for none. */
typedef struct {
    double value, low, high;
} archsim_ratio;

/** What a run costs: what its centre bills, or the hours that it holds if no charge is stated. */
typedef struct {
    double amount;
    const char *unit; /* "core-hours", "GPU-hours", "EUR"; NULL if the charge names none */
    bool priced;      /* the machine states a charge */
    double hours;     /* of the cores or accelerators that are billed, before the charge */
} archsim_bill;

/** A parameter's value in a study. */
typedef struct {
    const char *name; /* as -D takes it */
    const char *text; /* for people */
    double number;    /* in seconds, bytes and joules */
    bool of_machine;
    enum {
        ARCHSIM_FROM_DEFAULT,
        ARCHSIM_FROM_CALIBRATION,
        ARCHSIM_FROM_SETTING,
        ARCHSIM_FROM_INPUT /* a k-Wave input file, or a config.json */
    } from;
} archsim_used_value;

/** What a result is about. */
typedef struct {
    const char *machine, *algorithm;
    const char *calibration; /* for people: "shipped, from 33 runs on salomon"; NULL for none */
    const archsim_used_value *values; /* all that can be set, but for those that the study varies */
    size_t value_count;
    uint64_t seed;
    int64_t samples;
    const char *const *notes; /* whole sentences that every output should show */
    size_t note_count;
    const char *processor; /* what counts of cores count: "core" or NULL, "GPU", "accelerator" */
    /* Some of the machine's speeds, or its power, are assumed defaults that nothing replaced. */
    bool assumed_speeds, assumed_power;
} archsim_subject;

typedef enum {
    ARCHSIM_DOUBT_BLOCK,
    ARCHSIM_DOUBT_PARAMETER,
    ARCHSIM_DOUBT_MODEL,
    ARCHSIM_DOUBT_EXTRAPOLATION,
    ARCHSIM_DOUBT_JITTER,
    ARCHSIM_DOUBT_SPEED, /* of the machine, where measurements leave it open */
    ARCHSIM_DOUBT_DRAWS,
    ARCHSIM_DOUBT_SAMPLING,
    ARCHSIM_DOUBT_UNEXPLAINED
} archsim_doubt_kind;

/** One source of a prediction's uncertainty. */
typedef struct {
    archsim_doubt_kind kind;
    const char *name; /* for people: "block relax" */
    double share;     /* of the variance; the shares add up to 1 */
} archsim_doubt;

/** One of the best settings that a search found. */
typedef struct {
    const archsim_used_value *values; /* of the parameters that were searched */
    archsim_forecast time;            /* its interval is as wide as that of the fastest */
    double peak_bytes;                /* the most that a process holds */
    bool screened;                    /* the time is from the algorithm's sample of the processes */
} archsim_ranked;

/** Empty unless the run left several parameters, or a number, to fastest(). */
typedef struct {
    const archsim_ranked *rows; /* the fastest first */
    size_t count, value_count;
    size_t tried, fitting;
} archsim_ranking;

/** What an algorithm's <report> works out from the time. */
typedef struct {
    const char *name, *about;
    double value;     /* NaN if it needs a cost that the machine does not state */
    double low, high; /* over the time's interval; NaN without one */
} archsim_figure;

typedef struct {
    archsim_subject subject;
    archsim_forecast time;  /* result->makespan_s; or the samples' median, or the draws' mean */
    archsim_energy energy;  /* for that time */
    archsim_result *result; /* the run without noise, at ARCHSIM_TOTALS or the detail asked for */
    const archsim_doubt *doubts; /* the largest first */
    size_t doubt_count;
    const char *measure_next; /* one sentence; never NULL */
    archsim_explanation explanation;
    archsim_ranking ranking;
    const archsim_figure *figures;
    size_t figure_count;
} archsim_prediction;

/** One run, with its interval and explanation. */
archsim_status archsim_predict(const archsim_machine *machine, const archsim_algorithm *algorithm,
                               const archsim_study_options *options, archsim_prediction **out,
                               archsim_error *err);
void archsim_prediction_destroy(archsim_prediction *prediction);

ARCHSIM_END_DECLS

#endif
