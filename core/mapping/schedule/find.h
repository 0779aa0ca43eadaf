/* The search for a task graph's schedule. */
#ifndef ARCHSIM_MAPPING_SCHEDULE_FIND_H
#define ARCHSIM_MAPPING_SCHEDULE_FIND_H

#include "core/mapping/trial.h"

/** Place and order a graph's operations. Clear *mapped even if this fails. */
archsim_status archsim_schedule_find(const archsim_run_context *run,
                                     const archsim_placement_request *request,
                                     archsim_mapping_result *mapped);

#endif
