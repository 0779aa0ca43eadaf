/* Operations that are under way. */
#ifndef ARCHSIM_ENGINE_ACTIVITY_H
#define ARCHSIM_ENGINE_ACTIVITY_H

#include "core/engine/cores.h"

/** The end that let something start, as a place in the critical path's list; 0 for time 0. */
typedef uint32_t archsim_cause;

typedef enum {
    ARCHSIM_COMPUTING,
    ARCHSIM_SLEEPING,
    ARCHSIM_HANDLING, /* a rank's own work on a collective's messages */
    ARCHSIM_MESSAGE,
    ARCHSIM_RECEIVING,
    ARCHSIM_PUT,         /* a message that needs no receive */
    ARCHSIM_FILE_ACCESS, /* a read or a write, whose size is in `message` */
    ARCHSIM_MEMBER,      /* one lane's part in a collective */
    ARCHSIM_EXCHANGE     /* all the transfers of a collective whose members move together */
} archsim_activity_kind;

/** An operation's place in a queue of the LogGOPS rules. */
typedef struct {
    struct archsim_activity *next;
    struct archsim_station *destination; /* of a message */
    int64_t next_due_ps; /* kept here, so that the next is not touched before its turn */
    uint64_t next_order;
} archsim_queued;

/** What is left of a receive while its message is on the way. */
typedef struct {
    archsim_waiter *waiter;
    int64_t token;
    double start_s;
    int32_t operation;
} archsim_taker;

/** A message, a receive, or a graph's transfer, which has no peer. */
typedef struct {
    archsim_envelope envelope;
    union {
        struct {
            archsim_ring by_pair, by_lane; /* while it is unmatched */
        };
        archsim_queued queued;
        archsim_taker taker; /* once it is matched */
    };
    int64_t time_ps; /* LogGOPS: a computation's length; when a message has been taken in */
    double bytes;
    archsim_type type;
    bool holds_sender, departed, arrived, matched;
    bool is_placeholder; /* its request's waiter is an archsim_placeholder's */
} archsim_message;

/** An operation that has been issued and has not ended. */
typedef struct archsim_activity {
    archsim_ring open; /* in the engine's list, oldest first */
    archsim_request request;
    archsim_activity_kind kind;
    int32_t parts; /* events or inner operations that it still waits for */
    uint32_t mark; /* what a snapshot calls it, within its lane */
    archsim_cause cause;
    uint64_t serial;
    double start_s;
    union {
        archsim_message message;
        struct {
            archsim_waiter waiter;
            struct archsim_participant *participant;
        } member;
        struct archsim_collective_call *call;
        struct archsim_running *running; /* of a computation; NULL unless it can be stopped */
    };
} archsim_activity;

#endif
