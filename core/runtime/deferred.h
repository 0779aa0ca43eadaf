/* Deferred transfers: data that is ready before its consumer, and the policies for sending it. */
#ifndef ARCHSIM_RUNTIME_DEFERRED_H
#define ARCHSIM_RUNTIME_DEFERRED_H

#include <math.h>

#include "core/engine/extension.h"

/** What the sender knows when the data is ready. */
typedef struct {
    double delay_s;    /* that the algorithm states */
    double lag_s;      /* from ready to needed, as the pair has had it; infinity the first time */
    double transfer_s; /* on an idle route */
} archsim_outlook;

typedef struct archsim_deferral {
    const char *name;
    /* How long the sender keeps the data unasked. NULL for a policy that defers nothing. */
    double (*hold_s)(const archsim_outlook *outlook);
    bool describes;  /* a descriptor goes first, so that the receiver can ask */
    bool asks_ahead; /* the receiver asks when it expects the need, not when that has come */
} archsim_deferral;

/** The name of a policy; NULL past the last row. */
const char *archsim_deferral_name(int row);

/** The first row leaves a message to the machine's own rules. */
extern const archsim_deferral archsim_deferrals[];

/**
 * Data on its way from request.lane to `to`, whose waiter is told when it has arrived. It takes
 * the receiver's memory when it leaves and frees the sender's when it arrives. The caller takes the
 * sender's first and frees the receiver's last, and fills in the fields up to `described`.
 */
typedef struct archsim_deferred {
    archsim_waiter waiter;
    archsim_request request;
    const archsim_deferral *policy;
    int32_t to;
    archsim_type type;
    double bytes, delay_s;
    bool described; /* the receiver knows of it */

    enum {
        ARCHSIM_DEFERRED_HELD,
        ARCHSIM_DEFERRED_MOVING,
        ARCHSIM_DEFERRED_ARRIVED,
        ARCHSIM_DEFERRED_CLOSED
    } state;
    bool expected, wanted, asked, needed, awaited;
    int32_t holders; /* its owner, and its events to come */
    double ready_s;
} archsim_deferred;

/** Fill in a deferred transfer's policy and delay. */
archsim_status archsim_deferred_policy(archsim_engine *engine, const archsim_defer *defer,
                                       const archsim_env *env, archsim_location location,
                                       archsim_deferred *transfer);

/** The data is ready now. The transfer is copied, and the copy lives until it is closed.
 */
archsim_status archsim_deferred_open(archsim_engine *engine, const archsim_deferred *transfer,
                                     archsim_deferred **out);
void archsim_deferred_close(archsim_engine *engine, archsim_deferred *transfer);

/** The receiver cannot go on without it. */
archsim_status archsim_deferred_need(archsim_engine *engine, archsim_deferred *transfer);

/** The receiver expects the need in so long. It plans to ask, unless that is beyond the horizon. */
archsim_status archsim_deferred_expect(archsim_engine *engine, archsim_deferred *transfer,
                                       double need_s, double horizon_s);

/** The consumer of a transfer that is still held has moved, and taken the descriptor along. */
void archsim_deferred_redirect(archsim_deferred *transfer, int32_t to);

/** What two lanes have learnt of each other. */
typedef struct archsim_pair {
    double lag_s;
    double work_s;      /* that the receiver does between two needs; infinity while unknown */
    double last_work_s; /* all that it had done at the last one */
    int64_t unreceived;
} archsim_pair;

/** NULL when memory runs out. It is valid until the next call. */
archsim_pair *archsim_pair_of(archsim_engine *engine, int32_t from, int32_t to);

/** The latest observation counts half. */
static inline double archsim_running_estimate(double known, double observed)
{
    return isfinite(known) ? (known + observed) / 2 : observed;
}

/* deferred_send.c */

/** Send a deferred transfer as a message. The sender goes on at once. */
archsim_status archsim_issue_deferred(archsim_engine *engine, archsim_deferred transfer,
                                      archsim_envelope envelope);

/** The same as a collective's `send`, by its policy. */
archsim_status archsim_deferred_part(archsim_engine *engine, const archsim_collective *collective,
                                     const archsim_request *request, archsim_envelope envelope,
                                     double bytes);

#endif
