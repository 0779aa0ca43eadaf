/*
 * What a source of operations sees of the engine.
 *
 * No operation blocks. A source issues it with a request, and the request's waiter is called when
 * it has ended: always later, never from inside the call that issues it.
 */
#ifndef ARCHSIM_ENGINE_SOURCE_H
#define ARCHSIM_ENGINE_SOURCE_H

#include "core/algorithm/algorithm.h"
#include "core/base/map.h"
#include "core/machine/storage.h"
#include "core/placement/mapping_result.h"
#include "core/placement/symmetry.h"

#define ARCHSIM_MAX_OPERATIONS 1e11
enum {
    ARCHSIM_MAX_OPEN = 50000000 /* operations under way at once */
};

typedef struct archsim_engine archsim_engine;
typedef struct archsim_snapshot archsim_snapshot;

typedef enum {
    ARCHSIM_ALL_SHORT_CUTS,
    ARCHSIM_SHORT_CUTS_IN_ORDER, /* a sampled loop's iterations keep their order */
    ARCHSIM_NO_SHORT_CUTS
} archsim_short_cuts;

/** The run that a source is part of. Every failure is described in err. */
typedef struct {
    const archsim_algorithm *algorithm;
    const archsim_run_options *options;
    const archsim_value *globals;
    archsim_hardware *hardware;
    archsim_placement placement;
    archsim_arena arena; /* lasts as long as the run */
    archsim_error *err;
    const archsim_mapping_result *mapped;  /* the mapping, if archsim searched for it; else NULL */
    struct archsim_exchange_cache *solved; /* what earlier runs of the model have solved */
    bool by_pairs;                         /* an all-to-all is plain messages, each in the log */
    bool sampled;
    archsim_short_cuts short_cuts; /* a run that finds one unsound takes it away, and fails */
    bool overflows;                /* preparing failed because the data does not fit */
    archsim_symmetry symmetry;     /* with copies, only the ranks of its first block have lanes */
    void *source_state;
} archsim_run_context;

/** So many ranks of the run are as each lane is. */
static inline int32_t archsim_copies(const archsim_run_context *run)
{
    return run->symmetry.copies ? run->symmetry.copies : 1;
}

static inline size_t archsim_lane_count(const archsim_run_context *run)
{
    return run->placement.lanes.count / (size_t)archsim_copies(run);
}

typedef struct archsim_waiter {
    archsim_status (*done)(archsim_engine *engine, struct archsim_waiter *waiter, int64_t token);
    int64_t mark; /* what a snapshot calls it; `describe` sets it */
} archsim_waiter;

typedef struct {
    archsim_waiter *waiter;
    int64_t token;
    int32_t lane;
    int32_t operation; /* in the algorithm's, or -1 */
    const char *file;  /* with line, where it was written; NULL for the operation's */
    int line;
    float buffer_bytes; /* of the collective that a message is a part of; else 0 */
    uint8_t cpu, nic;   /* which of the lane's it queues for, under rules with such queues */
    bool tells_start;   /* the waiter is also called when the operation starts, with ~token */
    bool ends_exactly;  /* whatever the source's `stays_on_lane` says */
    bool synchronous;   /* a send that ends only once it is received, however short */
    float repeats;      /* in a merged loop, how many more times it is done, back to back */
    double delay_s;     /* of a send: what it waits beyond its route's latency */
} archsim_request;

static inline double archsim_times(const archsim_request *request)
{
    return 1 + (double)request->repeats;
}

/** The hooks after `start` may be NULL. */
typedef struct archsim_source_kind {
    /* Make the state and declare data, but issue nothing. */
    archsim_status (*prepare)(archsim_engine *engine, archsim_run_context *run, void **state);
    archsim_status (*start)(archsim_engine *engine, void *state);
    /* Before there are lanes: make the state, and set run->symmetry if like ranks can be one. */
    archsim_status (*open)(archsim_engine *engine, archsim_run_context *run, void **state);
    /* Before `prepare`: fill in run->placement, and perhaps make the state. Without this,
     * processes are mapped. */
    archsim_status (*map)(archsim_run_context *run, void **state);
    /* Put all that decides the source's future into a snapshot; see fold.h. */
    void (*describe)(void *state, archsim_snapshot *snapshot);
    /* The share of its operations that is done, if it has no loops to tell that. */
    double (*progress)(const void *state);
    /* Release what is not in the run's arena. Called whenever `prepare` has set a state. */
    void (*finish)(void *state);
    /* An operation's end only lets others of its lane and cpu begin. Rules under which those queue
     * may then call the waiter as soon as it has started. */
    bool stays_on_lane;
} archsim_source_kind;

/** A compute operation's cost, for all of the lane's threads together. */
typedef struct {
    const archsim_block *block;
    const char *op;
    archsim_type type;
    double count; /* of op, or of the block's items; negative for a block as measured */
    double time_s;
    double bytes;
    double working_set; /* negative if not stated */
    bool serial;
    bool alone;          /* the lane issues nothing else until it ends, which allows a short cut */
    uint64_t random_key; /* for jitter */
} archsim_work;

enum {
    ARCHSIM_ANY = -1
};

/** What a message and its receive must agree on. */
typedef struct {
    int32_t peer;    /* the other lane; a receive may give ARCHSIM_ANY */
    int32_t context; /* 0, or a communicator's */
    int64_t tag;     /* not negative; a receive may give ARCHSIM_ANY */
} archsim_envelope;

/** Lanes that run collectives together. */
typedef struct archsim_comm archsim_comm;

/** The sizes of one member's messages in a collective, where they depend on the receiver. */
typedef struct {
    archsim_status (*bytes)(void *context, int32_t peer, double *bytes);
    void *context;             /* must stay valid until the collective has ended */
    uint64_t sender_key;       /* members with equal keys send equal sizes */
    const uint64_t *peer_keys; /* peers with equal keys are sent equal sizes; may be NULL */
} archsim_pair_sizes;

/** A process's rank in one communicator. */
typedef struct {
    archsim_comm *comm;   /* NULL outside it */
    const int32_t *ranks; /* NULL for all */
    int32_t member, size;
} archsim_membership;

typedef struct archsim_collective {
    archsim_comm *comm;
    int32_t member, root;
    archsim_collective_kind kind;
    const archsim_collective_method *method; /* NULL for the default */
    archsim_type type;
    double bytes;
    bool uneven;       /* the members' sizes may differ, so the default is a direct method */
    double efficiency; /* the share of their bandwidth that it reaches between nodes; 0 for all */
    archsim_pair_sizes pairs; /* in place of bytes, if its function is set */
    /* Sends its messages to other lanes in place of the rules, with the next two; may be NULL. */
    archsim_status (*send)(archsim_engine *, const struct archsim_collective *,
                           const archsim_request *, archsim_envelope, double bytes);
    const struct archsim_deferral *deferral;
    double delay_s;
    bool by_default; /* the engine has chosen the method */
} archsim_collective;

archsim_run_context *archsim_run_of(const archsim_engine *engine);
archsim_location archsim_request_location(const archsim_engine *engine,
                                          const archsim_request *request);

/** Poll in a long stretch of work. It also tells of the progress, and checks the limit. */
archsim_status archsim_check_cancelled(const archsim_engine *engine);

/** The time of the run. */
double archsim_now_s(const archsim_engine *engine);

/** Where a graph's task, or its data, with that number draws from. */
static inline archsim_env archsim_task_env(const archsim_run_context *run, uint64_t seed,
                                           size_t number)
{
    return (archsim_env){run->globals, NULL, archsim_hash(seed, number)};
}

/** Evaluate a cost or an amount. */
archsim_status archsim_work_evaluate(const archsim_cost *cost, const archsim_env *env,
                                     archsim_work *work, archsim_error *err);
archsim_status archsim_amount_bytes(const archsim_amount *amount, const archsim_env *env,
                                    double *bytes, archsim_error *err);

/** The time that one thread's arithmetic takes when it has its core to itself. */
archsim_status archsim_arithmetic_time(archsim_engine *engine, const archsim_request *request,
                                       const archsim_work *work, int32_t thread, int32_t threads,
                                       double *seconds);

/** Declare data that a lane holds, in equal parts in its threads' memories, or that a memory does.
 */
archsim_status archsim_lane_hold(archsim_engine *engine, int32_t lane, archsim_type type,
                                 double bytes, archsim_location location);
archsim_status archsim_memory_hold(archsim_engine *engine, archsim_element memory,
                                   archsim_type type, double bytes, archsim_location location);

/** lanes is borrowed for the run; NULL means the first `size` lanes. NULL if memory runs out. */
archsim_comm *archsim_comm_create(archsim_engine *engine, const int32_t *lanes, int32_t size);

/** The context for a communicator's own point-to-point messages. */
int32_t archsim_comm_context(const archsim_comm *comm);

archsim_status archsim_issue_compute(archsim_engine *engine, const archsim_request *request,
                                     const archsim_work *work);
archsim_status archsim_issue_sleep(archsim_engine *engine, const archsim_request *request,
                                   double delay_s);
archsim_status archsim_issue_send(archsim_engine *engine, const archsim_request *request,
                                  archsim_envelope envelope, archsim_type type, double bytes);
archsim_status archsim_issue_receive(archsim_engine *engine, const archsim_request *request,
                                     archsim_envelope envelope);
/** Is told of operations that are only rehearsed. */
typedef struct archsim_rehearsal {
    archsim_status (*message)(struct archsim_rehearsal *, bool sends, int32_t rank, double bytes);
    uint64_t hash; /* of all else that they do */
    int32_t reach; /* the highest rank that moves together with one that rehearsed */
} archsim_rehearsal;

/** Go through a member's rounds without simulating them. Like rounds are told of once. */
archsim_status archsim_rehearse_collective(archsim_engine *engine, const archsim_request *request,
                                           archsim_collective collective,
                                           archsim_rehearsal *rehearsal);

archsim_status archsim_issue_collective(archsim_engine *engine, const archsim_request *request,
                                        const archsim_collective *collective);

/** Send a message that needs no receive. The request ends when it has arrived. */
archsim_status archsim_issue_put(archsim_engine *engine, const archsim_request *request, int32_t to,
                                 archsim_type type, double bytes);

/** End a request now, with nothing done and no trace on its lane. */
archsim_status archsim_issue_nothing(archsim_engine *engine, const archsim_request *request);

/** Move data between two elements, with no receive. */
archsim_status archsim_issue_transfer(archsim_engine *engine, const archsim_request *request,
                                      archsim_element from, archsim_element to, archsim_type type,
                                      double bytes);

/** Read or write. On a machine with no storage that takes no time, and the result says so. */
archsim_status archsim_issue_io(archsim_engine *engine, const archsim_request *request,
                                archsim_io io);

/** Whether operations wait their turn for a cpu, so that the order of their issue matters. */
bool archsim_operations_queue(const archsim_engine *engine);

/** Log that a lane, now idle, has been so since its last operation ended. */
archsim_status archsim_log_idle(archsim_engine *engine, int32_t lane);

#endif
