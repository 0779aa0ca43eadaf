/* Working out an archsim_explanation. */
#ifndef ARCHSIM_STUDY_SWEEP_EXPLAIN_H
#define ARCHSIM_STUDY_SWEEP_EXPLAIN_H

#include "core/study/uncertainty/assess.h"

/** Explain an assessed case from its result at ARCHSIM_TOTALS or more, into the workspace. */
archsim_status archsim_explain(archsim_study_context *study, const archsim_case *assessed,
                               const archsim_result *result, archsim_explanation *explanation,
                               archsim_error *err);

/** The case's waiting, made to add up to that of archsim_case_split. */
archsim_waiting archsim_case_waiting(const archsim_case *assessed);

/** The longest transfer in a result's log, with its route; *out is NULL if there is none. */
archsim_status archsim_work_out_transfer(archsim_study_context *study,
                                         const archsim_case *simulated,
                                         const archsim_result *result,
                                         const archsim_worked_transfer **out, archsim_error *err);

#endif
