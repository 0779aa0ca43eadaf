/* Fitting a node's power to its load, from measurements. */
#ifndef ARCHSIM_POWER_H
#define ARCHSIM_POWER_H

#include "archsim/monitoring.h"
#include "archsim/study.h"

ARCHSIM_BEGIN_DECLS

enum {
    ARCHSIM_MAX_POWER_SAMPLE = 10000 /* more points are thinned to this, evenly at random */
};

/** Zeroed options are the defaults. */
typedef struct {
    archsim_monitoring_options tables;
    const char *nodes; /* a shell pattern for the nodes to use; NULL for all */
    int64_t cores;     /* of a node: the load average at full load; 0 to take it from the data */
} archsim_power_options;

/** The load is as the tables give it: in per cent, or a load average. */
typedef struct {
    double load, watts;
} archsim_power_reading;

typedef struct {
    const char *name;    /* "linear", "logarithmic", "power-law", "cubic" or "monotone" */
    const char *formula; /* for people, with x for the load */
    double error_pct;    /* the mean on points left out of the fit; NaN if they are too few */
    /* From no load to full load, for straight lines to join. None if the error is NaN. */
    const archsim_power_reading *curve;
    size_t curve_count;
} archsim_power_model;

typedef struct {
    const char *name;
    int64_t minutes; /* that have both readings */
    double mean_load, mean_watts;
    double bias_pct; /* by which the best model is above what the node drew */
} archsim_power_node;

/** Owns all that it points to. */
typedef struct {
    archsim_subject subject; /* only its notes */
    const archsim_power_model *models;
    size_t model_count;
    const archsim_power_model *best; /* the least error; of equals, the simplest */
    bool load_is_pct;
    double full_load; /* 100, or a node's cores */

    int64_t rows, gaps;       /* as in archsim_monitoring */
    int64_t points, unpaired; /* pairs of load and power; node-minutes with only one of them */
    const archsim_power_reading *sample; /* the points that were fitted, in order of load */
    size_t sample_count;
    const archsim_power_node *nodes; /* none unless readings were averaged per node and minute */
    size_t node_count;
} archsim_power_fit;

/**
 * Fit every model to tables of load and power. One that holds both and lacks times or nodes gives a
 * point for each row; the others are averaged per node and minute, and joined. options may be NULL.
 * On success the caller owns *out.
 */
archsim_status archsim_power_fit_tables(const char *const *paths, size_t path_count,
                                        const archsim_power_options *options,
                                        archsim_power_fit **out, archsim_error *err);
void archsim_power_fit_destroy(archsim_power_fit *fit);

ARCHSIM_END_DECLS

#endif
