/* The state of a run, for the engine's own files. */
#ifndef ARCHSIM_ENGINE_STATE_H
#define ARCHSIM_ENGINE_STATE_H

#include "core/engine/activity.h"
#include "core/engine/source.h"
#include "core/flow/fabric.h"

#define ARCHSIM_MAX_OPERATIONS 1e11
enum {
    ARCHSIM_MAX_OPEN = 50000000,
    ARCHSIM_MAX_LOG_ROWS = 100000000,
    ARCHSIM_SHORT_LOG = 4096,
    ARCHSIM_CAUSES_BETWEEN_MERGES = 32
};

/** A member's arguments and progress in a collective. */
typedef struct archsim_participant {
    archsim_collective collective;
    int64_t tag;
    int32_t round;
} archsim_participant;

/** A collective that some members of a communicator have entered. */
typedef struct archsim_collective_call {
    struct archsim_collective_call *later;
    archsim_request first; /* to enter */
    archsim_collective agreed;
    int32_t entered;
    archsim_activity **members; /* if they move together */
    double bytes;
} archsim_collective_call;

struct archsim_comm {
    const int32_t *lanes;
    int32_t size, context; /* its collectives use the context after this one */
    int32_t per_node;      /* members in a row, from the first, that are on one node */
    uint64_t slots_hash;
    int64_t *entered;                               /* collectives, by member */
    int64_t closed;                                 /* collectives that all members have entered */
    ARCHSIM_ARRAY(archsim_collective_call *) calls; /* the others, from position `first_open` on */
    size_t first_open;
    archsim_free_list free_member_lists;
};

typedef struct {
    double capacity_bytes, data_bytes, users;
} archsim_cache;

/** A link between a core and its memory. */
typedef struct {
    archsim_channel *channel;
    archsim_cache *cache; /* that stands at its end nearer the core, or NULL */
} archsim_memory_hop;

typedef struct {
    const archsim_element_spec *spec;
    archsim_element element;
    archsim_element memory; /* -1 until it is needed */
    int32_t users;          /* threads */
    uint32_t hop_count;
    archsim_memory_hop *hops; /* from the memory; NULL until some operation touches memory */
    archsim_channel *arithmetic, *pool;
    double slowdown;
    int32_t parts;          /* of computations, under way; kept while the engine follows the load */
    double since_s, busy_s; /* on the fabric's clock, which folding leaves alone */
    struct archsim_background *background; /* NULL if others never use it */
} archsim_core;

typedef struct {
    archsim_core **cores;
    int32_t core_count;
    archsim_element memory;                 /* where its messages start and end; -1 until needed */
    int32_t arithmetic, traffic, transfers; /* under way */
    int32_t open_sends;
    double since_s; /* when those counts last changed */
    archsim_split split;
    double finish_s, data_bytes;
    archsim_ring *unclaimed, *receives_from_any;
    uint32_t next_core; /* of a pool */
    bool pooled;
} archsim_lane_state;

typedef struct {
    int32_t from, to;
    archsim_route route;
} archsim_cached_route;

/** Unmatched messages or receives, hashed by sender, receiver and context. */
typedef struct {
    archsim_ring **buckets;
    size_t count, capacity;
} archsim_mailbox;

typedef struct {
    archsim_waiter *waiter;
    int64_t token;
    archsim_cause *cause;
} archsim_ready;

typedef struct {
    archsim_element element;
    archsim_location location; /* of the largest piece */
    double largest_bytes;
    double bytes[ARCHSIM_TYPE_COUNT];
} archsim_holding;

/** Solved all-to-alls. They outlive a run. Empty when zeroed. */
typedef struct {
    archsim_map numbers;
    ARCHSIM_ARRAY(struct archsim_solved {
        double duration_s;
        double transfers;
        double bytes;
        uint64_t run; /* `loads` are good in this run alone */
        struct archsim_load *loads;
        size_t load_count;
    })
    list;
    uint64_t run, machine_hash;
} archsim_exchange_cache;

/** A set of timing rules. It owns the clock and decides when operations end. */
typedef struct {
    const char *name;
    archsim_status (*compute)(archsim_engine *, const archsim_request *, const archsim_work *);
    archsim_status (*sleep)(archsim_engine *, const archsim_request *, double delay_s);
    archsim_status (*send)(archsim_engine *, const archsim_request *, archsim_envelope,
                           archsim_type, double bytes);
    archsim_status (*receive)(archsim_engine *, const archsim_request *, archsim_envelope);
    archsim_status (*transfer)(archsim_engine *, const archsim_request *, archsim_element from,
                               archsim_element to, archsim_type, double bytes);
    /* Start the source, and go on until nothing is left to happen. */
    archsim_status (*run)(archsim_engine *);
    /* Put into a snapshot what the activities and the fabric do not tell. May be NULL. */
    void (*describe)(archsim_engine *, archsim_snapshot *);
    bool has_exchanges; /* else an all-to-all's members each send as they enter */
    bool queues;
} archsim_rules;

struct archsim_engine {
    archsim_run_context *run;
    archsim_error *err;
    const archsim_rules *rules;
    void *rules_state;
    const archsim_timing *timing;
    void *source;
    archsim_fabric fabric;
    double now_s; /* the fabric's clock, and all folded time */

    archsim_lane_state *lanes;
    size_t lane_count;
    archsim_core *cores;
    size_t core_count;
    bool memory_routed;
    archsim_hops hops;
    archsim_route route;
    archsim_cached_route *routes;
    ARCHSIM_ARRAY(archsim_holding) holdings;
    archsim_map holding_numbers;
    bool overflows; /* preparing failed because the data does not fit */

    archsim_ring *open;
    size_t open_count;
    uint64_t serial; /* also counts the operations simulated */
    ARCHSIM_ARRAY(archsim_ready) ready;
    archsim_mailbox messages, receives;
    ARCHSIM_ARRAY(archsim_comm *) comms;
    archsim_collective_call *to_launch, *last_to_launch;
    archsim_exchange_cache *solved;
    archsim_free_list free_activities, free_causes, free_participants, free_calls;

    struct archsim_folding *folding;
    bool snapshot_wanted;
    bool order_matters; /* a receive from any sender may depend on the order within an instant */
    uint64_t draws;
    double steady_from_s; /* nothing folds before the last change that is set for a time */

    archsim_result *result;              /* its scalars are filled in as the run goes */
    archsim_operation_total *operations; /* index -1 is for what belongs to no operation */
    bool keeps_totals, keeps_log;
    bool follows_load; /* each core's busy time is kept, for the meters */
    ARCHSIM_ARRAY(archsim_log_row) log;
    archsim_cause *cause, *last_cause; /* of what is being issued; of the latest end */

    /* Each is NULL until a run needs it. */
    struct archsim_pools *pools;
    struct archsim_deferred_transfers *deferred_transfers;
    struct archsim_deferring *deferring;
    struct archsim_buffers *buffers;
    struct archsim_meters *meters;
    archsim_waiter unheard;
};

/* engine.c */

archsim_status archsim_engine_prepare(archsim_engine *engine);
archsim_status archsim_engine_run(archsim_engine *engine);
void archsim_engine_release(archsim_engine *engine);

archsim_location archsim_request_location(const archsim_engine *engine,
                                          const archsim_request *request);
void archsim_report_too_many(const archsim_engine *engine, const archsim_request *request);

/** Call the waiters that are ready, but not those that become so meanwhile. */
archsim_status archsim_call_ready(archsim_engine *engine);
archsim_status archsim_check_cancelled(const archsim_engine *engine);

/* found.c */

/**
 * A whole run on an engine of its own, for a search inside another run. It first adopts
 * `candidate`, unless that is NULL. With by_pairs, an all-to-all is plain messages. Clears the
 * run's arena.
 */
archsim_status archsim_engine_try(archsim_run_context *run,
                                  const struct archsim_mapping_result *candidate, bool by_pairs,
                                  archsim_result **out);

/* sharing_rules.c */
extern const archsim_rules archsim_sharing_rules;

/* core/loggops */
extern const archsim_rules archsim_loggops_rules;

/* cores.c */

archsim_status archsim_cores_bind(archsim_engine *engine);
archsim_status archsim_lane_memory(archsim_engine *engine, int32_t lane, archsim_element *memory);
/** What computations share on a core. NULL when memory runs out. */
archsim_channel *archsim_core_channel(archsim_engine *engine, archsim_core *core);
archsim_status archsim_cores_route(archsim_engine *engine);
archsim_status archsim_check_capacity(archsim_engine *engine);

/* compute.c */

/** The time that one thread's arithmetic takes when it has its core to itself. */
archsim_status archsim_arithmetic_time(archsim_engine *engine, const archsim_request *request,
                                       const archsim_work *work, int32_t thread, int32_t threads,
                                       double *seconds);
archsim_status archsim_compute_start(archsim_engine *engine, const archsim_request *request,
                                     const archsim_work *work);
archsim_status archsim_compute_event(archsim_engine *engine, const archsim_event *event);

/** A computation that can be stopped. Give it room for two parts for each thread of its lane. */
typedef struct archsim_running {
    archsim_activity *activity;    /* NULL once it has ended */
    struct archsim_bundle **parts; /* each is NULL once it has ended */
    double portion;
} archsim_running;

/** Start a portion of some work, under the sharing rules. */
archsim_status archsim_issue_stoppable(archsim_engine *engine, const archsim_request *request,
                                       const archsim_work *work, double portion,
                                       archsim_running *running);

/** The share of the whole work that is left. After a stop, the request's waiter is not called. */
archsim_status archsim_running_left(archsim_engine *engine, const archsim_running *running,
                                    double *left);
archsim_status archsim_running_stop(archsim_engine *engine, archsim_running *running, double *left);

/* put.c */

/** Send a message that needs no receive. The request ends when it has arrived. */
archsim_status archsim_issue_put(archsim_engine *engine, const archsim_request *request, int32_t to,
                                 archsim_type type, double bytes);
archsim_status archsim_put_arrive(archsim_engine *engine, archsim_activity *put);

/** Fail unless the run has the sharing rules, which `what` needs. */
archsim_status archsim_need_sharing(const archsim_engine *engine, archsim_location location,
                                    const char *what);

/* pool.c */

/** Once nothing is left to happen, report a pool that has not ended. */
archsim_status archsim_pools_check(const archsim_engine *engine);
void archsim_pools_release(archsim_engine *engine);

/* mailbox.c */

/** The oldest waiting activity that matches, taken out; or NULL, and this one waits. */
archsim_status archsim_match_message(archsim_engine *engine, archsim_activity *message,
                                     archsim_activity **receive);
archsim_status archsim_match_receive(archsim_engine *engine, archsim_activity *receive,
                                     archsim_activity **message);

/* messages.c */

archsim_status archsim_envelope_open(archsim_engine *engine, archsim_activity_kind kind,
                                     const archsim_request *request, archsim_envelope envelope,
                                     archsim_activity **out);

/** The way of a message between two lanes, on the engine's fabric or on another. */
archsim_status archsim_lane_route(archsim_engine *engine, archsim_fabric *fabric, int32_t from,
                                  int32_t to, archsim_route *route);
void archsim_routes_release(archsim_engine *engine);
archsim_status archsim_message_send(archsim_engine *engine, const archsim_request *request,
                                    archsim_envelope envelope, archsim_type type, double bytes);
archsim_status archsim_message_receive(archsim_engine *engine, const archsim_request *request,
                                       archsim_envelope envelope);
archsim_status archsim_transfer_start(archsim_engine *engine, const archsim_request *request,
                                      archsim_element from, archsim_element to, archsim_type type,
                                      double bytes);
archsim_status archsim_message_depart(archsim_engine *engine, archsim_activity *message);
archsim_status archsim_message_pair(archsim_engine *engine, archsim_activity *message,
                                    archsim_activity *receive);
archsim_status archsim_message_arrive(archsim_engine *engine, archsim_activity *message);

/* communicators.c */

static inline int32_t archsim_comm_lane(const archsim_comm *comm, int32_t member)
{
    return comm->lanes ? comm->lanes[member] : member;
}

static inline bool archsim_moves_together(const archsim_engine *engine,
                                          const archsim_collective *collective)
{
    return collective->method->delivery == ARCHSIM_TOGETHER && engine->rules->has_exchanges;
}

/** The communicator whose collectives use a context, or NULL. */
static inline archsim_comm *archsim_comm_of(const archsim_engine *engine, int32_t context)
{
    return context > 0 && context % 2 == 0 ? engine->comms.items[context / 2 - 1] : NULL;
}

archsim_status archsim_pair_bytes(const archsim_collective *collective, int32_t peer,
                                  double *bytes);
archsim_status archsim_member_leave(archsim_engine *engine, archsim_activity *member);
void archsim_comms_release(archsim_engine *engine);

/* exchange.c */

/** Start the exchanges whose last member entered in this instant. */
archsim_status archsim_exchanges_launch(archsim_engine *engine);
archsim_status archsim_exchange_event(archsim_engine *engine, archsim_activity *ended);
void archsim_exchange_cache_release(archsim_exchange_cache *cache);

/* fold.c */

/** at_exchange: an exchange has just begun, or the timing rules have none to wait for. */
archsim_status archsim_fold_if_repeating(archsim_engine *engine, bool at_exchange);
void archsim_folding_release(archsim_engine *engine);

/** Something has happened that snapshots do not hold, so no stretch of time with it repeats. */
static inline void archsim_prevent_fold(archsim_engine *engine)
{
    engine->draws++;
}

/* deadlock.c */

/** Once nothing is left to happen, report whatever has not ended. */
archsim_status archsim_check_ended(archsim_engine *engine);

/* result.c */

archsim_result *archsim_result_create(void);
archsim_status archsim_result_fill(archsim_engine *engine);

#endif
