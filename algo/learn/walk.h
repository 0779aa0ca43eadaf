/* A rank's actions as plain events, with groups and requests resolved. */
#ifndef ARCHSIM_ALGO_LEARN_WALK_H
#define ARCHSIM_ALGO_LEARN_WALK_H

#include "algo/trace/trace.h"

typedef enum {
    ARCHSIM_EVENT_COMPUTE,
    ARCHSIM_EVENT_SLEEP,
    ARCHSIM_EVENT_READ,
    ARCHSIM_EVENT_WRITE,
    ARCHSIM_EVENT_COLLECTIVE,
    ARCHSIM_EVENT_SEND,
    ARCHSIM_EVENT_RECEIVE,  /* it is posted */
    ARCHSIM_EVENT_RECEIVED, /* the rank has waited for it */
    ARCHSIM_EVENT_ENDED     /* the same, for a send or a collective */
} archsim_event_kind;

typedef struct {
    archsim_event_kind kind;
    const archsim_action_kind *action;
    const archsim_trace_phase *phase;
    uint64_t site;   /* in a trace without phases, the kind of action stands for it */
    uint64_t origin; /* of a wait, the site that posted; of a send, that of one still open; or 0 */
    int32_t peer;    /* among all ranks; negative if it is not known */
    int32_t tag, group;
    bool blocks;
    double bytes; /* of a collective, the mean for a member */
    double seconds, serial_s;
} archsim_trace_event;

/** False when memory runs out. */
typedef bool archsim_event_handler(void *context, const archsim_trace_event *event);

archsim_status archsim_trace_walk(const archsim_trace *trace, int32_t rank,
                                  archsim_event_handler *handle, void *context, archsim_error *err);

#endif
