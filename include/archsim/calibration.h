/* What a fit learnt about one algorithm on one machine. Immutable, so threads may share it. */
#ifndef ARCHSIM_CALIBRATION_H
#define ARCHSIM_CALIBRATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "archsim/model.h"

ARCHSIM_BEGIN_DECLS

enum {
    ARCHSIM_MAX_FITTED = 64 /* parameters in one calibration */
};

/** The speeds that a time depends on. */
typedef enum {
    ARCHSIM_SPEED_COMPUTE,
    ARCHSIM_SPEED_MEMORY,    /* with all other links inside a node */
    ARCHSIM_SPEED_BANDWIDTH, /* of the network */
    ARCHSIM_SPEED_LATENCY,   /* of the network, with its cost for each message */
    ARCHSIM_SPEED_STORAGE,
    ARCHSIM_SPEED_KINDS
} archsim_speed_kind;

/** Numbers are in seconds, bytes and joules. */
typedef struct {
    const char *name;
    bool of_machine;
    const char *unit; /* of the numbers, such as "s" or "B/s"; "" for none */
    double value;
    double factor;              /* one standard deviation of value, as a factor: 1.05 is 5% */
    double prior, prior_factor; /* the same before the fit */
    const char *text;           /* value for people: "1.50 ms" */
    const double *correlations; /* of its logarithm with those of the parameters before it */
    double rival; /* its value in another fit that is as good, if there is one; else 0 */
} archsim_fitted;

/** What the runs covered of "cores" or of a parameter. */
typedef struct {
    const char *name;
    double low, high;
} archsim_measured_range;

/** A run, as predicted by a fit that did not see its problem size. */
typedef struct {
    double error; /* ln(measured / predicted) */
    double cores;
} archsim_left_out;

/** A measured configuration, as the fit left it. */
typedef struct {
    double error;                       /* ln(measured / fitted), of its median run */
    double shares[ARCHSIM_SPEED_KINDS]; /* of its time, that each speed decides */
} archsim_fitted_run;

/** Owns all that it points to. */
typedef struct {
    const char *machine, *algorithm;
    const char *origin; /* the file that it was read from, or NULL */
    bool shipped;
    const char *const *sources; /* of the runs */
    size_t source_count;
    size_t run_count;
    const archsim_fitted *parameters;
    size_t parameter_count;
    const archsim_measured_range *ranges;
    size_t range_count;
    const archsim_left_out *left_out;
    size_t left_out_count;

    /* These are zero in a file of version 1. */
    const archsim_fitted_run *fitted_runs;
    size_t fitted_run_count;
    uint64_t machine_hash, algorithm_hash; /* of the model that was fitted */
    double unexplained; /* the share of the time that the rival values put down to another cause */
} archsim_calibration;

/** On success the caller owns *out. */
archsim_status archsim_calibration_load(const char *path, archsim_calibration **out,
                                        archsim_error *err);

/**
 * The calibration that `--calibration choice` means: a file; "none"; a built-in machine's name, for
 * the one shipped for that machine; or NULL, for the one shipped for this pair of built-ins.
 * *out is NULL where there is none.
 */
archsim_status archsim_calibration_select(const archsim_machine *machine,
                                          const archsim_algorithm *algorithm, const char *choice,
                                          archsim_calibration **out, archsim_error *err);

/** As XML that archsim_calibration_load reads. */
archsim_status archsim_calibration_write(const archsim_calibration *calibration, FILE *file,
                                         archsim_error *err);
void archsim_calibration_destroy(archsim_calibration *calibration);

ARCHSIM_END_DECLS

#endif
