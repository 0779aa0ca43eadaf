/* Timing rules own the clock, and decide when operations end. */
#ifndef ARCHSIM_ENGINE_RULES_H
#define ARCHSIM_ENGINE_RULES_H

#include "core/engine/extension.h"

/** A computation that can be stopped. Give it room for two parts for each thread of its lane. */
typedef struct archsim_running {
    struct archsim_activity *activity; /* NULL once it has ended */
    struct archsim_bundle **parts;     /* each is NULL once it has ended */
    double portion;
} archsim_running;

/** What rules can do if a core's work may slow down or stop once it has begun. */
typedef struct {
    /* Start a portion of some work. */
    archsim_status (*start)(archsim_engine *, const archsim_request *, const archsim_work *,
                            double portion, archsim_running *);
    /* The share of the whole work that is left. After a stop, the waiter is not called. */
    archsim_status (*left)(archsim_engine *, const archsim_running *, double *left);
    archsim_status (*stop)(archsim_engine *, archsim_running *, double *left);
    /* For a core with `before_work`: leave the run this share of it. */
    archsim_status (*resize)(archsim_engine *, const archsim_core *, double share);
    archsim_status (*is_busy)(archsim_engine *, const archsim_core *, bool *busy);
    /* The time that its arithmetic so far would have taken on all of it. */
    double (*work_s)(archsim_engine *, const archsim_core *);
} archsim_preemption;

struct archsim_collective_call;

typedef struct {
    const char *name;
    archsim_extension extension;
    archsim_status (*open)(archsim_engine *, void *state); /* before the source prepares */
    /* Start the source, and go on until nothing is left to happen. */
    archsim_status (*run)(archsim_engine *, void *state);
    archsim_status (*compute)(archsim_engine *, const archsim_request *, const archsim_work *);
    archsim_status (*sleep)(archsim_engine *, const archsim_request *, double delay_s);
    archsim_status (*send)(archsim_engine *, const archsim_request *, archsim_envelope,
                           archsim_type, double bytes);
    archsim_status (*receive)(archsim_engine *, const archsim_request *, archsim_envelope);
    archsim_status (*put)(archsim_engine *, const archsim_request *, int32_t to, archsim_type,
                          double bytes);
    archsim_status (*transfer)(archsim_engine *, const archsim_request *, archsim_element from,
                               archsim_element to, archsim_type, double bytes);
    bool merges_ranks; /* it can run under a symmetry */
    bool queues;       /* as archsim_operations_queue */

    /* The rest may be NULL. */

    /* All members have entered an all-to-all. Without this, each sends as it enters. */
    void (*exchange)(archsim_engine *, struct archsim_collective_call *);
    /* A rank spends that long on a collective's messages. Without this, that takes no time. */
    archsim_status (*handle)(archsim_engine *, const archsim_request *, double seconds);
    void (*await)(archsim_engine *, int32_t lane, int32_t change); /* as archsim_lane_awaits */
    /* How long a message takes on an idle route, and how much of that is latency. Rules that can
     * tell also match placeholders. */
    archsim_status (*idle_transfer)(archsim_engine *, int32_t from, int32_t to, archsim_type,
                                    double bytes, double *seconds, double *latency_s);
    const archsim_preemption *preemption;
    archsim_status (*io)(archsim_engine *, const archsim_request *, archsim_io);
} archsim_rules;

const archsim_rules *archsim_rules_of(const archsim_engine *engine);

/** Needs the rules' `preemption`. */
archsim_status archsim_issue_stoppable(archsim_engine *engine, const archsim_request *request,
                                       const archsim_work *work, double portion,
                                       archsim_running *running);

/** Report that the run's rules lack the hook that `what` needs. */
#define archsim_rules_refuse(engine, location, what)                                               \
    archsim_bad_input(archsim_run_of(engine)->err, location,                                       \
                      "the timing rules '%s' cannot express %s; choose another machine",           \
                      archsim_rules_of(engine)->name, what)

#endif
