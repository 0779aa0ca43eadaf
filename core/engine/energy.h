/* The energy of a run: a meter on each copy of a part that states its power and holds a used core.
 */
#ifndef ARCHSIM_ENGINE_ENERGY_H
#define ARCHSIM_ENGINE_ENERGY_H

#include "core/engine/activity.h"

typedef struct archsim_meters archsim_meters;

/**
 * Meter the run if all its nodes state their power. Rules that can tell of each change of load pass
 * `following`, which is set if they must. Others add to the busy_s of each core that shares a lane.
 */
archsim_status archsim_meters_join(archsim_engine *engine, archsim_meters **following);

/** Under way on one of a lane's cores, `change` more parts of `compute`, or with -1, one fewer. */
void archsim_meters_change(archsim_engine *engine, archsim_meters *meters,
                           const archsim_activity *compute, int32_t thread, int32_t change);

#endif
