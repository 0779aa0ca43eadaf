/* The messages of an all-to-all, in batches: like senders and receivers in one memory are handled
 * as one. */
#ifndef ARCHSIM_RULES_SHARING_TRAFFIC_H
#define ARCHSIM_RULES_SHARING_TRAFFIC_H

#include "core/rules/sharing/state.h"

/** Members, as senders or as receivers, and which of them send or are sent the same. */
typedef struct {
    ARCHSIM_ARRAY(int32_t) likeness_of, examples;
} archsim_likenesses;

typedef struct {
    archsim_link_sharing *rules;
    const archsim_collective_call *call;
    archsim_likenesses senders, receivers;
    ARCHSIM_ARRAY(double) row; /* what one likeness sends to each */
    int32_t row_likeness;
    uint64_t hash; /* of who sends how much to whom; 0 if that would take long to find */
} archsim_traffic;

/** Where batches go. */
typedef struct {
    archsim_fabric *fabric;
    /* These hear of the ends of copies within a memory, and of the rest, which may be left out. */
    archsim_activity *within, *between;
    double twins;            /* so many all-to-alls send the same between memories */
    double transfers, bytes; /* of one of them, so far */
} archsim_traffic_sink;

/** Close it even if this fails. */
archsim_status archsim_traffic_open(archsim_link_sharing *rules,
                                    const archsim_collective_call *call, archsim_traffic *traffic);
void archsim_traffic_close(archsim_traffic *traffic);

/** Equal for communicators whose members have the same memories and cards, in order. */
archsim_status archsim_traffic_ports_hash(const archsim_traffic *traffic, uint64_t *hash);

archsim_status archsim_traffic_send(archsim_traffic *traffic, archsim_traffic_sink *sink);

#endif
