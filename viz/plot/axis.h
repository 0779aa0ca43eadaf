/* Scales and their ticks. */
#ifndef ARCHSIM_VIZ_PLOT_AXIS_H
#define ARCHSIM_VIZ_PLOT_AXIS_H

#include <stddef.h>

#include "viz/text/number.h"

typedef enum {
    ARCHSIM_OF_NUMBERS,
    ARCHSIM_OF_COUNTS,
    ARCHSIM_OF_SECONDS,
    ARCHSIM_OF_BYTES,
    ARCHSIM_OF_BANDWIDTHS,
    ARCHSIM_OF_JOULES,
    ARCHSIM_OF_SHARES
} archsim_axis_unit;

enum {
    ARCHSIM_MAX_TICKS = 32
};

typedef struct {
    archsim_axis_unit unit;
    bool log;
    double low, high;
    size_t tick_count;
    double ticks[ARCHSIM_MAX_TICKS];
    archsim_time_unit time_unit; /* of all ticks; without a name, each has its own */
} archsim_scale;

/** The smallest of 1, 2 or 5 times a power of ten that is at least `least`. */
double archsim_round_step(double least);

/**
 * A scale over the data from low to high, with round ticks, at most about `room` of them.
 * A linear scale starts at 0, unless the data is negative.
 */
archsim_scale archsim_scale_over(archsim_axis_unit unit, bool log, double low, double high,
                                 int room);

/** From 0 at the scale's low end to 1 at its high end, and held between them. */
double archsim_scale_place(const archsim_scale *scale, double value);

/** The unit for values such as this one: "2 GB/s". */
archsim_axis_unit archsim_axis_unit_of(const char *text);

archsim_quantity_text archsim_tick_text(const archsim_scale *scale, double value);

#endif
