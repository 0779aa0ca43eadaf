/* The curve through measured runs, and how far to trust it. */
#ifndef ARCHSIM_STUDY_ESTIMATE_LAW_H
#define ARCHSIM_STUDY_ESTIMATE_LAW_H

#include "core/curve/curve.h"
#include "core/study/uncertainty/forecast.h"

typedef struct {
    const archsim_curve *curve;
    const archsim_curve *by_default; /* what the default method gives */
    double *counts;                  /* of cores that were measured, rising */
    size_t count_count;
    bool falls;            /* more cores make the runs clearly quicker, at least at first */
    double scatter, drift; /* standard deviations of the time's logarithm */
    double misfit;         /* the same of the runs about the curve */
} archsim_scaling_law;

/** The first input is the cores. With `weak`, the time is known not to fall with them. */
archsim_status archsim_scaling_law_fit(const archsim_curve_data *runs, bool weak,
                                       archsim_arena *arena, archsim_scaling_law *law,
                                       archsim_error *err);

archsim_status archsim_scaling_law_forecast(const archsim_scaling_law *law, const double *x,
                                            archsim_forecast *time, archsim_error *err);

/** The error of the ratio of two forecasts that differ in their cores alone. */
archsim_spread archsim_scaling_law_ratio(const archsim_scaling_law *law, double from_cores,
                                         double to_cores);

/** Sort, and drop repeats. Returns how many are left. */
size_t archsim_sort_distinct(double *values, size_t count);

#endif
