/* Running a command with the tracing library preloaded. */
#ifndef ARCHSIM_ALGO_RECORD_LAUNCH_H
#define ARCHSIM_ALGO_RECORD_LAUNCH_H

#include "archsim/record.h"
#include "core/base/arena.h"

/** Returns when the command has ended; it is an error if that failed. */
archsim_status archsim_record_launch(const archsim_record_options *options, const char *folder,
                                     archsim_arena *arena, archsim_error *err);

#endif
