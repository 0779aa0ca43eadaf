/* What the readers of runs share. */
#ifndef ARCHSIM_CALIBRATION_RUNS_H
#define ARCHSIM_CALIBRATION_RUNS_H

#include <stdio.h>

#include "archsim/runs.h"
#include "core/base/fail.h"

/** As archsim_runs_load, from a text that ends in a zero and may be cut up. */
archsim_status archsim_runs_parse(archsim_runs *runs, char *text, size_t size, const char *path,
                                  const archsim_runs_options *options, archsim_error *err);

/** It closes the stream. NULL is a failure to open it, told by errno. */
archsim_status archsim_run_table_read(archsim_runs *runs, FILE *stream, const char *path,
                                      const archsim_runs_options *options, size_t *unfinished,
                                      archsim_error *err);

archsim_status archsim_runs_note(archsim_runs *runs, archsim_location location, archsim_error *err,
                                 const char *format, ...) __attribute__((format(printf, 4, 5)));

/** Say that so many runs of 0 s were left out, if any were. */
archsim_status archsim_runs_note_instant(archsim_runs *runs, archsim_location location,
                                         size_t count, archsim_error *err);

/** How many rows were left out because their state is FAILED, TIMEOUT or the like. */
size_t archsim_runs_unfinished(const archsim_runs *runs);

/** The cores of the machine's first plain node; 0 for an algorithm that needs accelerators. */
int64_t archsim_runs_node_cores(const archsim_machine *machine, const archsim_algorithm *algorithm,
                                const archsim_setting *settings, size_t setting_count);

#endif
