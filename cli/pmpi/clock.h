/* Where a rank's time goes: on a core, waiting for one, asleep, or in reading and writing. */
#ifndef ARCHSIM_CLI_PMPI_CLOCK_H
#define ARCHSIM_CLI_PMPI_CLOCK_H

#include <stdint.h>
#include <time.h>

typedef struct {
    int64_t own_ns, helpers_ns; /* CPU time of the calling thread, and of the others */
    int64_t queued_ns, asleep_ns;
    int64_t io_ns, read_bytes, written_bytes;
} trace_lap;

int64_t trace_clock_ns(clockid_t clock);

void trace_clock_start(void);

/** What has happened since the last lap, or the start. */
trace_lap trace_clock_lap(void);

/** What has been written since the last lap is the trace. */
void trace_clock_overlook_io(void);

/** How many threads have shared the work so far. */
int trace_clock_threads(void);

/** The core's scalar speed just now, which its other users lower. Takes a few microseconds. */
double trace_scalar_per_s(void);

#endif
