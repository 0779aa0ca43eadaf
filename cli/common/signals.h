/* Ctrl-C and its kin end the program at once, and leave no staged file behind. */
#ifndef ARCHSIM_CLI_COMMON_SIGNALS_H
#define ARCHSIM_CLI_COMMON_SIGNALS_H

#include "core/base/file.h"

void cli_signals_install(void);

/** The files to remove on a signal. Open, commit and discard them only while signals are held. */
void cli_signals_guard(const archsim_outfile *files, size_t count);

/** Signals that come between these two wait for the second. */
void cli_signals_hold(void);
void cli_signals_release(void);

/** Whether one is waiting. For a `cancelled` hook. */
bool cli_signals_waiting(void *context);

#endif
