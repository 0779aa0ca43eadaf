/* One run of a source on placed lanes, under one set of timing rules. */
#ifndef ARCHSIM_ENGINE_ENGINE_H
#define ARCHSIM_ENGINE_ENGINE_H

#include "core/engine/rules.h"

/** Let the source declare its data, and check that it fits. Destroy *out even if this fails. */
archsim_status archsim_engine_create(archsim_run_context *run, const archsim_rules *rules,
                                     archsim_engine **out);
void archsim_engine_destroy(archsim_engine *engine);

/** Only once. On success the caller owns *out. */
archsim_status archsim_engine_run(archsim_engine *engine, archsim_result **out);

/** What lives as long as a result. */
archsim_arena *archsim_result_arena(archsim_result *result);

#endif
