/* Making a machine file from this computer, and from the output of MPI benchmarks. */
#ifndef ARCHSIM_PROBE_H
#define ARCHSIM_PROBE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "archsim/error.h"

ARCHSIM_BEGIN_DECLS

/** What the Intel MPI Benchmarks or the OSU Micro-Benchmarks printed; the content tells which. */
typedef struct {
    const char *path;
    int64_t nodes; /* that it ran on; 0 to infer them */
} archsim_benchmark;

/** All may be zero. */
typedef struct {
    const char *name; /* the machine's */
    const archsim_benchmark *benchmarks;
    size_t benchmark_count;
    int64_t per_node;     /* ranks on each node in the benchmarks */
    const char *topology; /* hwloc's XML for another computer, which is then not measured */
    double seconds;       /* to measure for, about; 6 by default */
    /* The built-in rules that fit the benchmarks' MPI, such as "openmpi". If NULL, they are told
     * from the files' paths, else from the collectives' times. */
    const char *library;
} archsim_probe_options;

typedef struct archsim_probe archsim_probe;

/** Measure. This keeps every core busy. On failure *out is NULL. */
archsim_status archsim_probe_create(const archsim_probe_options *options, archsim_probe **out,
                                    archsim_error *err);

/** NULL is allowed. */
void archsim_probe_destroy(archsim_probe *probe);

/** What was inferred, left out or disturbed; NULL past the last. */
const char *archsim_probe_note(const archsim_probe *probe, size_t index);

typedef enum {
    ARCHSIM_PROBE_TEXT,
    ARCHSIM_PROBE_JSON,
    ARCHSIM_PROBE_XML /* the machine, for archsim_machine_load */
} archsim_probe_format;

archsim_status archsim_probe_write(const archsim_probe *probe, archsim_probe_format format,
                                   FILE *file, archsim_error *err);

/** Write a "slurm" or "pbs" job that runs the benchmarks on up to so many nodes, and then probes.
 */
archsim_status archsim_probe_script(const char *scheduler, int64_t nodes, int64_t per_node,
                                    FILE *file, archsim_error *err);

ARCHSIM_END_DECLS

#endif
