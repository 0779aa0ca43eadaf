/*
 * Trends through many noisy readings of one input, such as power over load. They have the least
 * mean relative error, so a stray reading pulls no harder than any other.
 */
#ifndef ARCHSIM_CURVE_TREND_H
#define ARCHSIM_CURVE_TREND_H

#include "core/curve/curve.h"

/** From the simplest to the freest. */
typedef enum {
    ARCHSIM_TREND_LINEAR,
    ARCHSIM_TREND_LOGARITHMIC,
    ARCHSIM_TREND_POWER_LAW,
    ARCHSIM_TREND_CUBIC,
    ARCHSIM_TREND_MONOTONE, /* straight lines between knots, never falling */
    ARCHSIM_TREND_KINDS
} archsim_trend_kind;

enum {
    ARCHSIM_TREND_MAX_KNOTS = 24,
    ARCHSIM_TREND_FOLDS = 10
};

/** x is not negative, and y is positive. */
typedef struct {
    double x, y;
} archsim_reading;

typedef struct {
    archsim_trend_kind kind;
    double low, high; /* the range of x that was read */
    double least;     /* the smallest x above 0, which stands for 0 in a logarithm or a power */
    size_t count;
    double knots[ARCHSIM_TREND_MAX_KNOTS];
    double values[ARCHSIM_TREND_MAX_KNOTS]; /* at the knots, or a law's coefficients */
    double error;                           /* mean and relative, on readings left out of the fit */
} archsim_trend;

const char *archsim_trend_name(archsim_trend_kind kind);

void archsim_readings_sort(archsim_reading *readings, size_t count);

/** Fit and cross-validate on sorted readings. If they are too few, the error is NaN. */
archsim_status archsim_trend_fit(archsim_trend_kind kind, const archsim_reading *readings,
                                 size_t count, archsim_trend *trend, archsim_error *err);

/** Never negative. Outside the readings, a cubic or monotone one rises as its nearer half does. */
double archsim_trend_at(const archsim_trend *trend, double x);

/** For people: "143 + 3.508 x". NULL when memory runs out. */
const char *archsim_trend_formula(const archsim_trend *trend, archsim_arena *arena);

#endif
