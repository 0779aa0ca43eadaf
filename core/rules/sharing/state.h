/* The state of a run under the sharing rules, for the files that make them up. */
#ifndef ARCHSIM_RULES_SHARING_STATE_H
#define ARCHSIM_RULES_SHARING_STATE_H

#include "core/engine/accounting.h"
#include "core/flow/fabric.h"

typedef struct {
    double capacity_bytes, data_bytes, users;
} archsim_cache;

/** A link between a core and its memory. */
typedef struct {
    archsim_channel *channel;
    archsim_cache *cache; /* that stands at its end nearer the core, or NULL */
} archsim_memory_hop;

/** What a core's work flows through. */
typedef struct {
    archsim_memory_hop *hops; /* from the memory; NULL until some operation touches memory */
    uint32_t hop_count;
    archsim_channel *arithmetic, *pool;
} archsim_core_channels;

typedef struct {
    archsim_engine *engine;
    archsim_run_context *run;
    const archsim_timing *timing;
    archsim_lane_state *lanes;
    archsim_core *cores;
    archsim_core_channels *channels; /* beside the cores */
    size_t core_count;
    archsim_fabric fabric;
    bool memory_routed;
    struct archsim_meters *meters; /* NULL unless they must hear of each change of load */
    archsim_hops hops;
    archsim_route route;
    struct archsim_route_end *route_ends; /* by lane */
    struct archsim_cached_route *routes;  /* NULL until a message is sent */
    size_t route_count;                   /* a power of two */
    archsim_collective_call *to_launch, *last_to_launch;
} archsim_link_sharing;

archsim_status archsim_sleep_start(archsim_engine *engine, const archsim_request *request,
                                   double delay_s);

/** An operation starts as it is issued. */
static inline archsim_status archsim_tell_start(archsim_engine *engine,
                                                const archsim_request *request)
{
    if (!request->tells_start)
        return ARCHSIM_OK;
    archsim_request started = {request->waiter, ~request->token, request->lane, .operation = -1};
    return archsim_sleep_start(engine, &started, 0);
}

/* memory.c */

archsim_status archsim_cores_route(archsim_link_sharing *rules);

/* compute.c */

extern const archsim_preemption archsim_sharing_preemption;
archsim_status archsim_compute_start(archsim_engine *engine, const archsim_request *request,
                                     const archsim_work *work);
archsim_status archsim_compute_event(archsim_link_sharing *rules, const archsim_event *event);

/* routes.c */

/** The route of the hops that were last found. */
archsim_status archsim_hops_follow(archsim_link_sharing *rules, archsim_fabric *fabric,
                                   archsim_route *route);

/** The route of a message between two lanes, on the run's fabric or on another. */
archsim_status archsim_lane_route(archsim_link_sharing *rules, archsim_fabric *fabric, int32_t from,
                                  int32_t to, archsim_route *route);

/** The same on the run's fabric. It is good until the next call. */
archsim_status archsim_cached_route(archsim_link_sharing *rules, int32_t from, int32_t to,
                                    archsim_route **route);

/* messages.c */

archsim_status archsim_idle_transfer(archsim_engine *engine, int32_t from, int32_t to,
                                     archsim_type type, double bytes, double *seconds,
                                     double *latency_s);
archsim_status archsim_message_send(archsim_engine *engine, const archsim_request *request,
                                    archsim_envelope envelope, archsim_type type, double bytes);
archsim_status archsim_message_receive(archsim_engine *engine, const archsim_request *request,
                                       archsim_envelope envelope);
archsim_status archsim_message_put(archsim_engine *engine, const archsim_request *request,
                                   int32_t to, archsim_type type, double bytes);
archsim_status archsim_transfer_start(archsim_engine *engine, const archsim_request *request,
                                      archsim_element from, archsim_element to, archsim_type type,
                                      double bytes);
archsim_status archsim_message_arrive(archsim_link_sharing *rules, archsim_activity *message);

/* io.c */

archsim_status archsim_io_start(archsim_engine *engine, const archsim_request *request,
                                archsim_io io);
archsim_status archsim_io_end(archsim_link_sharing *rules, archsim_activity *access);

/* exchange.c */

/** Start the exchanges whose last member entered in this instant. */
archsim_status archsim_exchanges_launch(archsim_link_sharing *rules);
archsim_status archsim_exchange_event(archsim_link_sharing *rules, archsim_activity *ended);

#endif
