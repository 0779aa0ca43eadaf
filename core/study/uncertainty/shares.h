/* How much a time depends on each kind of speed, and what is known of those before any whole run.
 */
#ifndef ARCHSIM_STUDY_UNCERTAINTY_SHARES_H
#define ARCHSIM_STUDY_UNCERTAINTY_SHARES_H

#include "core/study/uncertainty/assess.h"

/** From a run's split, at no cost. It cannot see a cost that another hides. */
void archsim_shares_estimate(const archsim_outcome *outcome, double shares[ARCHSIM_SPEED_KINDS]);

/** Correct a case's estimated shares, by a rerun for each of the kinds, which are bits. */
archsim_status archsim_shares_rerun(archsim_study_context *study, archsim_case *simulated,
                                    unsigned kinds, archsim_error *err);

/** Find all shares of simulated cases by reruns. */
archsim_status archsim_cases_find_shares(archsim_study_context *study, archsim_case *cases,
                                         size_t count, archsim_error *err);

/** The kinds of speed that follow a machine's parameter with a prior, as bits; 0 for any other. */
archsim_status archsim_param_speed_kinds(archsim_study_context *study, archsim_param_ref ref,
                                         unsigned *kinds, archsim_error *err);

/** What the algorithm states of a speed, or else the machine. */
const archsim_stated_error *archsim_stated_speed(const archsim_study_context *study,
                                                 archsim_speed_kind kind);

/** One standard deviation of each slowdown's logarithm, in a case with shares. Sets timed_part. */
archsim_status archsim_speed_priors(archsim_study_context *study, archsim_case *simulated,
                                    bool with_whole_runs, double deviations[ARCHSIM_SPEED_KINDS],
                                    archsim_error *err);

/** The machine's parameter slowdown.compute, and so on. */
static inline archsim_param_ref archsim_slowdown_ref(archsim_speed_kind kind)
{
    return (archsim_param_ref){true, ARCHSIM_MACHINE_SLOWDOWNS + (size_t)kind};
}

#endif
