/* The lanes that operations run on, their cores, and the memories that hold their data. */
#ifndef ARCHSIM_ENGINE_CORES_H
#define ARCHSIM_ENGINE_CORES_H

#include "core/base/ring.h"
#include "core/engine/source.h"

typedef struct {
    const archsim_element_spec *spec;
    archsim_element element;
    archsim_element memory; /* -1 until it is needed */
    int32_t users;          /* threads */
    int32_t parts;          /* of computations under way; kept while the meters follow the load */
    bool pooled;
    double slowdown;
    double timed_slowdown;       /* of measured code, against where it was timed */
    unsigned timed_kinds;        /* the ARCHSIM_WORK_ bits of such code here */
    double since_s, busy_s;      /* on the clock that folding leaves alone */
    archsim_waiter *before_work; /* if others use the core too: called as work is about to start */
} archsim_core;

typedef struct {
    archsim_core **cores;
    int32_t core_count;
    archsim_element memory; /* where its messages start and end; -1 until needed */
    int32_t arithmetic, traffic, transfers, io; /* under way */
    int32_t open_sends;
    double since_s; /* when those counts last changed */
    archsim_split split;
    double finish_s, data_bytes;
    archsim_ring *unclaimed, *receives_from_any;
    uint32_t next_core; /* of a lane that pools its cores */
    bool pooled;
} archsim_lane_state;

/** One for each of the placement's lanes. */
archsim_lane_state *archsim_lanes(const archsim_engine *engine);

/** All that the lanes use, each once. */
archsim_core *archsim_cores(const archsim_engine *engine, size_t *count);

archsim_status archsim_lane_memory(archsim_engine *engine, int32_t lane, archsim_element *memory);

/** What the declared data leaves of a memory. */
double archsim_memory_free_bytes(const archsim_engine *engine, archsim_element memory);

#endif
