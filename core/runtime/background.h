/* Other people's use of the elements: background load, and owners who take theirs back. */
#ifndef ARCHSIM_RUNTIME_BACKGROUND_H
#define ARCHSIM_RUNTIME_BACKGROUND_H

#include "core/engine/source.h"

typedef struct {
    double jobs;    /* that others run now */
    double until_s; /* when that may next change; infinity for never */
} archsim_usage_now;

/** What a list of load intervals means for one process at present. The locals are that process's.
 */
archsim_status archsim_load_now(archsim_engine *engine, const archsim_load_interval *intervals,
                                const archsim_value *locals, archsim_usage_now *now);

/** Put the algorithm's background load on a process's cores. The locals are copied. */
archsim_status archsim_load_attach(archsim_engine *engine, int32_t lane,
                                   const archsim_value *locals);

/** The share of its first core that background load leaves a lane now. */
archsim_status archsim_lane_share(archsim_engine *engine, int32_t lane, double *share);

#endif
