#include "viz/plot/axis.h"

#include <math.h>
#include <stdio.h>

#include "core/base/array.h"

double archsim_round_step(double least)
{
    double decade = pow(10, floor(log10(least))), ratio = least / decade * (1 - 1e-9);
    return decade * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static const archsim_time_unit long_units[] = {{"min", 60}, {"h", 3600}, {"d", 86400}};

/* The largest unit that is no longer than `least_s`, or for less than a minute suits `seconds`. */
static archsim_time_unit time_unit(double least_s, double seconds)
{
    for (size_t i = ARCHSIM_COUNT(long_units); i-- > 0;) {
        if (least_s * (1 + 1e-9) >= long_units[i].seconds)
            return long_units[i];
    }
    return archsim_clock_unit(seconds);
}

static void add_tick(archsim_scale *scale, double value)
{
    double slack = 1e-9 * fabs(value);
    if (value >= scale->low - slack && value <= scale->high + slack &&
        scale->tick_count < ARCHSIM_MAX_TICKS)
        scale->ticks[scale->tick_count++] = value;
}

/* Even steps of time are round in one unit, in which they are all named. */
static double linear_step(archsim_scale *scale, int room)
{
    if (scale->unit == ARCHSIM_OF_SECONDS)
        scale->time_unit = time_unit(scale->high / 3, scale->high);
    double unit = scale->time_unit.name ? scale->time_unit.seconds : 1;
    double step = unit * archsim_round_step((scale->high - scale->low) / unit / room);
    return scale->unit == ARCHSIM_OF_COUNTS ? fmax(step, 1) : step;
}

static void add_linear_ticks(archsim_scale *scale, double step)
{
    scale->tick_count = 0;
    for (int i = 0; i < ARCHSIM_MAX_TICKS; i++)
        add_tick(scale, (ceil(scale->low / step - 1e-9) + i) * step + 0.0); /* never -0 */
}

/* 1, 2 and 5 in each decade, or with a stride only 1 in every so many. Times count in seconds up to
 * a minute, then in minutes, hours and days. */
static void add_log_ticks(archsim_scale *scale, int stride)
{
    static const double multiples[] = {1, 2, 5}, units[] = {1, 60, 3600, 86400, INFINITY};
    bool timed = scale->unit == ARCHSIM_OF_SECONDS;
    scale->tick_count = 0;
    for (size_t u = 0; u < (timed ? ARCHSIM_COUNT(units) - 1 : 1); u++) {
        int first = u > 0 ? 0 : (int)floor(log10(scale->low));
        for (int power = first; power <= log10(scale->high); power++) {
            for (size_t m = 0; m < (stride ? 1 : 3) && (!stride || power % stride == 0); m++) {
                double value = multiples[m] * pow(10, power) * units[u];
                if (!timed || value < units[u + 1] / 2)
                    add_tick(scale, value);
            }
        }
    }
}

archsim_scale archsim_scale_over(archsim_axis_unit unit, bool log, double low, double high,
                                 int room)
{
    archsim_scale scale = {.unit = unit, .log = log && low > 0 && high >= low};
    if (scale.log) {
        /* So that the ends, their ratio and the margin stay finite. */
        low = fmin(fmax(low, 1e-100), 1e100);
        high = fmin(fmax(high, low), 1e100);
        double margin = pow(fmax(high / low, 2), 0.04);
        scale.low = low / margin;
        scale.high = high * margin;
        add_log_ticks(&scale, 0);
        for (int stride = 1; scale.tick_count > (size_t)room + 2; stride++)
            add_log_ticks(&scale, stride);
        if (scale.tick_count < 3 && high < 10 * low)
            add_linear_ticks(&scale, linear_step(&scale, room));
        return scale;
    }
    scale.low = fmin(low, 0);
    scale.high = high > scale.low ? high : scale.low + 1;
    double step = linear_step(&scale, room), top = ceil(scale.high / step - 1e-9) * step;
    /* End at a tick, unless that leaves most of a step empty. */
    scale.high = top - scale.high < 0.6 * step ? top : scale.high + 0.15 * step;
    scale.low -= scale.low < 0 ? 0.15 * step : 0;
    add_linear_ticks(&scale, step);
    return scale;
}

double archsim_scale_place(const archsim_scale *scale, double value)
{
    double position = scale->log ? log(value / scale->low) / log(scale->high / scale->low)
                                 : (value - scale->low) / (scale->high - scale->low);
    return fmin(fmax(position, 0), 1);
}

static archsim_dimension dimension_of(archsim_axis_unit unit)
{
    return unit == ARCHSIM_OF_SECONDS      ? ARCHSIM_TIME
           : unit == ARCHSIM_OF_BYTES      ? ARCHSIM_SIZE
           : unit == ARCHSIM_OF_BANDWIDTHS ? ARCHSIM_BANDWIDTH
                                           : ARCHSIM_ENERGY;
}

archsim_axis_unit archsim_axis_unit_of(const char *text)
{
    archsim_value value;
    for (archsim_axis_unit unit = ARCHSIM_OF_SECONDS; unit <= ARCHSIM_OF_JOULES; unit++) {
        if (archsim_quantity_parse(text, dimension_of(unit), (archsim_location){0}, &value, NULL) ==
            ARCHSIM_OK)
            return unit;
    }
    return ARCHSIM_OF_NUMBERS;
}

archsim_quantity_text archsim_tick_text(const archsim_scale *scale, double value)
{
    archsim_quantity_text out;
    if (scale->unit == ARCHSIM_OF_SHARES) {
        snprintf(out.text, sizeof out.text, "%g%%", 100 * value);
    } else if (scale->unit == ARCHSIM_OF_SECONDS && value != 0) {
        archsim_time_unit unit = scale->time_unit.name ? scale->time_unit : time_unit(value, value);
        snprintf(out.text, sizeof out.text, "%g %s", value / unit.seconds, unit.name);
    } else if (scale->unit >= ARCHSIM_OF_BYTES && value != 0) {
        out = archsim_quantity_format(value, dimension_of(scale->unit));
    } else if (fabs(value) >= 1000 && fabs(value) < 1e7) {
        out = archsim_count_text(value);
    } else {
        snprintf(out.text, sizeof out.text, "%g", value);
    }
    return out;
}
