/*
 * Stored runs, as they bear on one job. There may be far too many to simulate, so they are grouped
 * by configuration, and only those nearest to the job are compared with the model.
 */
#ifndef ARCHSIM_PLANNER_HISTORY_H
#define ARCHSIM_PLANNER_HISTORY_H

#include "archsim/run_store.h"
#include "core/study/fit/measured.h"
#include "plan/planner/site.h"

enum {
    ARCHSIM_MAX_NEIGHBOURS = 64
};

/** The stored runs of one configuration. Errors and uncertainties are natural logarithms. */
typedef struct {
    size_t index;                      /* of its case in the history's `measured` */
    const archsim_measured_run *first; /* for its layout and its location */
    size_t run_count;
    double median_s;
    double squares;    /* of the runs' errors against that median */
    double sigma;      /* a standard deviation, for facts that the runs do not state */
    double overhead_s; /* the runs' median; NaN if none states it */
    double *values;    /* one for each of the history's features */
    double distance;   /* from the job's problem, in doublings */
    bool identical;    /* also in what the distance leaves out */
    double error;      /* of the model; NaN until it is simulated, and if it does not fit */
    int64_t nodes;     /* as simulated */
    bool is_slip;      /* too few runs, too far from the model, to be believed */
    bool used;
} archsim_experience;

/** A parameter that tells configurations apart. */
typedef struct {
    archsim_param_ref ref;
    const char *name;
    bool defined;             /* by the job's -D */
    double planned, unstated; /* its value in the job, and in a run that does not state it */
    bool counts;              /* in a distance; a run's length does not */
} archsim_feature;

/** Empty when zeroed. */
typedef struct {
    archsim_workspace space;
    archsim_study_context study; /* without the job's -D, which does not apply to stored runs */
    archsim_runs *runs;
    archsim_measured measured;
    archsim_feature *features;
    size_t feature_count;
    archsim_experience *groups; /* the nearest first */
    size_t group_count;
    archsim_experience *neighbours[ARCHSIM_MAX_NEIGHBOURS]; /* those with an error */
    size_t neighbour_count;
    archsim_fit_result *fit; /* if there was no calibration for the machine */
    const archsim_evidence *evidence;
    bool has_timed_code;
    double slip_ratio; /* of a run that was left out as a slip to the model; 0 if there is none */
} archsim_history;

/** What a history is about. problem is NULL unless the job is k-Wave's. */
typedef struct {
    archsim_study_context *study;
    const archsim_plan_site *site;
    const archsim_kwave_problem *problem;
} archsim_history_job;

/**
 * Group the stored runs and compare the nearest with the model, under *calibration. If that is NULL
 * or another machine's, they are fitted first, and it becomes the history's own.
 */
archsim_status archsim_history_open(archsim_history *history, archsim_history_job job,
                                    const archsim_run_list *stored,
                                    const archsim_calibration **calibration, archsim_error *err);
void archsim_history_close(archsim_history *history);

/** In doublings, over the features that count. b may be NULL, for the values of the job. */
double archsim_history_distance(const archsim_history *history, const double *a, const double *b);

/**
 * The runs of the job's own problem in a simulated case's layout, with their error; NULL if there
 * are none.
 */
archsim_status archsim_history_twin(archsim_history *history, const archsim_plan_site *site,
                                    const archsim_case *simulated, const archsim_experience **out,
                                    archsim_error *err);

/** The median of the neighbours' errors; 0 if there are none. */
double archsim_history_median_error(const archsim_history *history);

/** How many runs have had a part in some prediction. */
size_t archsim_history_used(const archsim_history *history);

#endif
