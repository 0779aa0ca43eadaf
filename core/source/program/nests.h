/* Refusing a nest of loops that is too long, before its outer loop has made a single turn. */
#ifndef ARCHSIM_SOURCE_PROGRAM_NESTS_H
#define ARCHSIM_SOURCE_PROGRAM_NESTS_H

#include "core/engine/source.h"

/** Fails if a repeat, entered under env, is sure to pass a limit on operations. */
archsim_status archsim_nest_check(const archsim_step *repeat, int64_t times, const archsim_env *env,
                                  archsim_error *err);

#endif
