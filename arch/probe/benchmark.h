/* The tables that the Intel MPI Benchmarks and the OSU Micro-Benchmarks print. */
#ifndef ARCHSIM_ARCH_PROBE_BENCHMARK_H
#define ARCHSIM_ARCH_PROBE_BENCHMARK_H

#include "arch/probe/probe.h"

/* In rising order of what they tell about a link under load. */
typedef enum {
    ARCHSIM_PING_PONG, /* one way, between ranks 0 and 1 */
    ARCHSIM_RING,      /* each rank sends one message to the next */
    ARCHSIM_PAIRS, /* the first half streams to the second; the time is for one of all messages */
    ARCHSIM_EACH_TO_ALL,
    ARCHSIM_RELAYING /* any other collective */
} archsim_pattern;

typedef struct {
    archsim_pattern pattern;
    int64_t ranks;      /* that took part; 0 if the table does not say */
    int64_t idle_ranks; /* of the same job. A log may hold several jobs */
    archsim_message_curve curve;
    int line;
    archsim_collective_kind collective; /* of the last two patterns */
    bool understates;                   /* as in archsim_collective_table */
} archsim_benchmark_table;

typedef ARCHSIM_ARRAY(archsim_benchmark_table) archsim_benchmark_tables;

/** Tables and rows that are of no use get a note in the probe. */
archsim_status archsim_benchmark_read(archsim_probe *probe, const char *path,
                                      archsim_benchmark_tables *tables, archsim_error *err);

#endif
