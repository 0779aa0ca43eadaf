/* Plots: what they show, apart from how they are laid out. */
#ifndef ARCHSIM_VIZ_PLOT_PLOT_H
#define ARCHSIM_VIZ_PLOT_PLOT_H

#include "viz/plot/axis.h"
#include "viz/plot/svg.h"

/** It is left out if y is not finite, and has no interval unless high is above low. */
typedef struct {
    double x, y;
    double low, high;
    const char *tip;  /* shown on hover; may be NULL */
    const char *note; /* written beside it; may be NULL */
} archsim_plot_point;

typedef struct {
    archsim_key key;
    const archsim_plot_point *dots; /* of a line, from left to right */
    size_t dot_count;
} archsim_plot_series;

typedef struct {
    const char *label, *note, *colour;
    double value, low, high;
} archsim_bar;

typedef struct {
    const char *label; /* of y, the plot's title says it */
    archsim_axis_unit unit;
    bool log;
} archsim_plot_axis;

enum {
    ARCHSIM_MAX_SERIES = 3 * ARCHSIM_SERIES_COLOURS + 4,
    ARCHSIM_MAX_BARS = 24,
    ARCHSIM_MAX_PLOTS = 4
};

/** Series over x and y, or else bars along x. */
typedef struct {
    const char *title;
    archsim_plot_axis x, y;
    bool same_scales; /* so that y = x is the diagonal */
    archsim_plot_series series[ARCHSIM_MAX_SERIES];
    size_t series_count;
    archsim_bar bars[ARCHSIM_MAX_BARS];
    size_t bar_count, bars_left_out;
} archsim_plot;

/** Once the plot is full, only the answer's bar, which is blue, takes the last place. */
void archsim_plot_add_bar(archsim_plot *plot, archsim_bar bar);

/** Plots in two columns, or in one on a narrow canvas, under the keys that they share. */
typedef struct {
    archsim_plot plots[ARCHSIM_MAX_PLOTS];
    size_t plot_count;
    archsim_key keys[ARCHSIM_MAX_SERIES];
    size_t key_count;
    const char *footnote; /* may be NULL */
} archsim_plot_grid;

void archsim_draw_figure(archsim_canvas *canvas, const archsim_plot_grid *figure);

#endif
