/* A phase is the code between two call sites. Which functions does it run, and how much memory does
 * it touch? */
#ifndef ARCHSIM_CLI_PMPI_PHASES_H
#define ARCHSIM_CLI_PMPI_PHASES_H

#include <stdbool.h>
#include <stdio.h>

#include "cli/pmpi/stacks.h"

void trace_phases_start(int rank);

/** The program leaves MPI. True if that took long, because its memory is now being watched. */
bool trace_phase_begin(void);

/** It enters MPI again, after so much CPU time of all its threads. */
void trace_phase_pause(int64_t all_ns);

/** Before the clocks are read for that, so that no sample names the tracer's own code. */
void trace_sampling_pause(void);

/** The number of the phase that ends at this site; -1 when memory runs out. */
int64_t trace_phase_end(trace_site site, int64_t all_ns);

/** Write an archsim_rank_note for each phase and for its functions. */
void trace_phases_finish(FILE *notes);

/** The most memory that the program has held, beyond what it had at the start. */
int64_t trace_memory_bytes(void);

#endif
