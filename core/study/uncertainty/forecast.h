/* Intervals. Widths are natural logarithms of the ratio between a bound and the prediction. */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_FORECAST_H
#define ARCHSIM_STUDY_UNCERTAINTY_FORECAST_H

#include "archsim/study.h"

/** Measured times have heavier tails than a normal curve, however many of them there are. */
#define ARCHSIM_MOST_FREEDOM 6.0

/** The normal distribution's 95th percentile, from standard deviations to widths. */
#define ARCHSIM_WIDTH_PER_DEVIATION 1.6448536269514722

/** An error in a time's logarithm that follows Student's t. None when zeroed. */
typedef struct {
    double width; /* half of its 90% interval */
    double degrees_of_freedom;
} archsim_spread;

archsim_spread archsim_spread_of(double standard_error, double degrees_of_freedom);

/** The sum of two independent errors. */
archsim_spread archsim_spread_join(archsim_spread a, archsim_spread b);

/** The error to expect next, from those of count left-out runs. It reorders and changes them. */
archsim_spread archsim_spread_of_errors(double *errors, size_t count);

/** The error at a probability in (0, 1). */
double archsim_spread_quantile(archsim_spread spread, double probability);

/** Refuse a time so long that its interval, its core-hours or its cost might overflow. */
archsim_status archsim_time_check(double seconds, archsim_error *err);

archsim_forecast archsim_forecast_make(double seconds, archsim_basis basis, archsim_spread spread);

#endif
