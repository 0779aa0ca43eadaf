/* Reading a table of runs that is already open. */
#ifndef ARCHSIM_CALIBRATION_RUNS_H
#define ARCHSIM_CALIBRATION_RUNS_H

#include <stdio.h>

#include "archsim/runs.h"

/** As archsim_runs_read, and closes the stream. NULL is a failure to open it, told by errno. */
archsim_status archsim_runs_read_stream(archsim_runs *runs, FILE *stream, const char *path,
                                        archsim_error *err);

/** How many rows were left out because their state is FAILED, TIMEOUT or the like. */
size_t archsim_runs_unfinished(const archsim_runs *runs);

#endif
