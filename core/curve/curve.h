/* Curves through measurements: block timings, link speeds and estimates all use these. */
#ifndef ARCHSIM_CURVE_CURVE_H
#define ARCHSIM_CURVE_CURVE_H

#include <stdbool.h>

#include "core/base/arena.h"
#include "core/base/fail.h"

/** Lives in an arena and is immutable, so threads may share it. */
typedef struct archsim_curve archsim_curve;

enum {
    ARCHSIM_CURVE_MAX_INPUTS = 8
};

/** Measurements in any order. Those with equal inputs are repeats, and are averaged. */
typedef struct {
    const double *x; /* count rows of `inputs` values, none negative */
    const double *y; /* all positive */
    size_t count;
    size_t inputs; /* 0 means 1; only the laws take more */
    /* NULL or "auto": the simplest scaling law that fits, which need not pass through the means.
     * "linear", "cubic", "akima" and "pchip" do pass through them. */
    const char *method;
    /* Outside the measured range the nearest end's value holds, as suits a link's speed. Otherwise
     * a law goes on as it is, and other methods go on as the power law through the outer points. */
    bool hold_ends;
    const char *const *names;  /* of the inputs, for the formula; may be NULL */
    archsim_location location; /* for messages */
} archsim_curve_data;

/** One distinct point gives a constant. The data is copied. */
archsim_status archsim_curve_fit(const archsim_curve_data *data, archsim_arena *arena,
                                 const archsim_curve **out, archsim_error *err);

/** Always positive and finite. x has one value for each input. O(log points), no allocation. */
double archsim_curve_at(const archsim_curve *curve, const double *x);

/** What the repeats say near x. The first two are shares of the curve's value there. */
typedef struct {
    double error;   /* the standard error of the mean; 0 without repeats */
    double jitter;  /* the standard deviation of the repeats */
    double stretch; /* the factor by which x lies outside the measured range; 1 inside it */
} archsim_curve_spread;

archsim_curve_spread archsim_curve_spread_at(const archsim_curve *curve, const double *x);

double archsim_curve_stretch(const archsim_curve *curve, const double *x);

/** The method that was used, and for people what it gave: "4 + 96 / cores". */
const char *archsim_curve_method(const archsim_curve *curve);
const char *archsim_curve_formula(const archsim_curve *curve);

/** An unknown method is an error that suggests the nearest. */
archsim_status archsim_curve_method_check(const char *method, archsim_location location,
                                          archsim_error *err);

/** Make GSL report errors instead of aborting. Process-wide; call it before using GSL. */
void archsim_gsl_quiet(void);

#endif
