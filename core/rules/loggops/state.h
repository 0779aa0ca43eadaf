/*
 * The state of a run under the LogGOPS rules.
 *
 * LogGOPSim keeps one queue, and puts back an operation that finds its resource busy. Operations
 * that need the same clocks come due in the order of their insertion, so here they queue,
 * and only the first of each queue competes. The outcome is the same, without the retries.
 */
#ifndef ARCHSIM_RULES_LOGGOPS_STATE_H
#define ARCHSIM_RULES_LOGGOPS_STATE_H

#include "core/engine/accounting.h"
#include "core/rules/loggops/agenda.h"

/** The first three are in the order in which operations released together are inserted. */
typedef enum {
    ARCHSIM_SENDS,
    ARCHSIM_RECEIVES, /* and timers, which need no clock either */
    ARCHSIM_CALCS,
    ARCHSIM_ARRIVALS,
    ARCHSIM_QUEUES
} archsim_queue_kind;

typedef struct {
    int64_t due_ps; /* of the first, or never */
    uint64_t order;
    archsim_activity *first, *last;
} archsim_station_queue;

/** When a core's cpu and nic of one number are free. */
typedef struct {
    int64_t cpu_ps, transmit_ps, receive_ps;
    archsim_cause cause; /* of cpu_ps */
} archsim_clocks;

/** A lane's time, in which overlapping cpus count once. */
typedef struct {
    int64_t busy_ps, compute_ps, busy_until_ps, compute_until_ps;
    int64_t settled_ps; /* the busy_until_ps that the lane's finish already counts */
} archsim_busy_times;

/** What waits for one cpu and one nic of a lane. A timer has a station to itself. */
typedef struct archsim_station {
    struct archsim_station *next_free;
    archsim_clocks *cpu, *nic;
    archsim_busy_times *times;
    uint32_t number;
    archsim_station_queue queues[ARCHSIM_QUEUES];
    archsim_clocks own_clocks;
    archsim_busy_times own_times;
} archsim_station;

typedef struct {
    archsim_engine *engine;
    archsim_run_context *run;
    archsim_lane_state *lane_states;
    archsim_waiter unheard;
    int64_t now_ps, latest_ps; /* these leave out folded time, as clock_s does */
    double clock_s;
    archsim_cause latest; /* the end at latest_ps */
    int64_t L_ps, o_ps, g_ps;
    double G_ps, O_ps, S_bytes;
    bool ends_early; /* a waiter may be called once its operation has started */

    archsim_station *lanes; /* with cpu 0 and nic 0 */
    ARCHSIM_ARRAY(archsim_station *) stations;
    archsim_map numbers; /* of the other stations */
    archsim_map by_element;
    archsim_station *serving, *free_timers;
    bool served_when_due; /* the operation being served did not have to wait */
    archsim_agenda agenda;

    /* Operations released together share a batch. */
    uint64_t batch;
    uint32_t in_batch;
    int32_t batch_lane;
} archsim_loggops;

/* stations.c */

archsim_status archsim_stations_open(archsim_loggops *rules);
void archsim_stations_release(void *state);

/** These give NULL when memory runs out. */
archsim_station *archsim_station_create(archsim_loggops *rules);
archsim_station *archsim_station_find(archsim_loggops *rules, int32_t lane, uint8_t cpu,
                                      uint8_t nic);

/** Where a graph's transfer starts or ends: at the lane that computes there, if one does. */
archsim_status archsim_station_at(archsim_loggops *rules, archsim_element element,
                                  archsim_station **station);

/** Bring the lanes' times up to date with the busy times. */
void archsim_stations_settle(archsim_loggops *rules);
archsim_status archsim_stations_describe(archsim_engine *engine, void *state,
                                         archsim_snapshot *snapshot);

static inline double archsim_seconds(int64_t picoseconds)
{
    return (double)picoseconds / 1e12;
}

/** A time as the result has it, with the folded time so far. */
static inline double archsim_run_seconds(const archsim_loggops *rules, int64_t picoseconds)
{
    return archsim_with_folds_s(rules->engine, archsim_seconds(picoseconds));
}

#endif
