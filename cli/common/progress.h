/* What standard error shows of slow work: a progress bar on a terminal, and a warning. */
#ifndef ARCHSIM_CLI_COMMON_PROGRESS_H
#define ARCHSIM_CLI_COMMON_PROGRESS_H

#include "archsim/workers.h"

/** Let the workers draw the bar. It does not use their context. */
void cli_progress_attach(archsim_workers *workers);

/** For a run's `progress`, where the workers have theirs. */
void cli_progress_of_run(void *context, double share);

/** Say, once, why the wait will be long. For a run's `slow_loop`. */
void cli_warn_of_slow_loop(void *context, const char *file, int line, double operations);

/** Wipe the bar, if it shows. Safe in a signal handler. */
void cli_progress_clear(void);

#endif
