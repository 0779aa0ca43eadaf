#include "core/study/uncertainty/effects.h"

#include <math.h>

#include "core/study/uncertainty/outside.h"

/* In a parameter's logarithm. */
#define STEP 0.01

/* The normal distribution's 95th percentile, from standard deviations to widths. */
#define WIDTH_PER_DEVIATION 1.6448536269514722

#define UNCONSTRAINED_SHARE 0.9 /* of the prior's deviation */
#define UNCORRELATED 0.3

/* An unconstrained cost matters once its width is this share of the model's. */
#define MATTERING 0.5

enum {
    FEW_PROCESSES = 16
};

archsim_status archsim_parameter_effect(archsim_study_context *study, const archsim_case *simulated,
                                        size_t index, double *width, archsim_error *err)
{
    const archsim_applied *applied = &simulated->evidence->applied;
    const archsim_setting *fitted = &applied->settings.items[index];
    double deviation = log(applied->calibration->parameters[index].factor);
    *width = 0;
    if (deviation == 0 || simulated->outcome.makespan_s == 0 ||
        archsim_case_value(study, simulated, fitted->name) != fitted->number)
        return ARCHSIM_OK;
    /* A value at its upper limit steps down instead. */
    for (int side = 1; side >= -1; side -= 2) {
        archsim_setting moved = {fitted->name, NULL, fitted->number * exp(side * STEP)};
        archsim_outcome outcome;
        bool ran;
        ARCHSIM_TRY(
            archsim_case_vary(study, simulated, moved, ARCHSIM_SUMMARY, &outcome, &ran, err));
        if (ran) {
            double slope = log(outcome.makespan_s / simulated->outcome.makespan_s) / (side * STEP);
            *width = slope * deviation * WIDTH_PER_DEVIATION;
            break;
        }
    }
    return ARCHSIM_OK;
}

bool archsim_fitted_is_unconstrained(const archsim_fitted *fitted)
{
    return log(fitted->factor) > UNCONSTRAINED_SHARE * log(fitted->prior_factor);
}

/* Correlated parameters may each be unconstrained while their joint cost is known. */
static bool stands_alone(const archsim_calibration *calibration, size_t index)
{
    const archsim_fitted *all = calibration->parameters;
    for (size_t i = 0; i < calibration->parameter_count; i++) {
        if (i != index && fabs(i < index ? all[index].correlations[i]
                                         : all[i].correlations[index]) > UNCORRELATED)
            return false;
    }
    return true;
}

archsim_status archsim_case_check_unconstrained(archsim_study_context *study,
                                                archsim_case *simulated, archsim_error *err)
{
    const archsim_applied *applied = archsim_evidence_applied(simulated->evidence);
    const archsim_calibration *calibration = applied->calibration;
    if (!calibration || applied->carried || simulated->outcome.processes > FEW_PROCESSES)
        return ARCHSIM_OK;
    for (size_t i = 0; i < calibration->parameter_count; i++) {
        if (!archsim_fitted_is_unconstrained(&calibration->parameters[i]) ||
            !stands_alone(calibration, i))
            continue;
        double width;
        ARCHSIM_TRY(archsim_parameter_effect(study, simulated, i, &width, err));
        if (fabs(width) <= MATTERING * simulated->evidence->error.width + 1e-9)
            continue;
        if (fabs(width) > simulated->outside_width)
            simulated->furthest = archsim_workspace_printf(
                &study->scratch, "the time depends on %s, which the measured runs say little about",
                calibration->parameters[i].name);
        simulated->outside_width = hypot(simulated->outside_width, width);
    }
    return ARCHSIM_OK;
}
