/* Collective operations, and the patterns of messages that carry them out. */
#ifndef ARCHSIM_COLLECTIVE_COLLECTIVE_H
#define ARCHSIM_COLLECTIVE_COLLECTIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/fail.h"

typedef enum {
    ARCHSIM_BARRIER,
    ARCHSIM_BROADCAST,
    ARCHSIM_REDUCE,
    ARCHSIM_ALLREDUCE,
    ARCHSIM_GATHER,
    ARCHSIM_SCATTER,
    ARCHSIM_ALLGATHER,
    ARCHSIM_ALLTOALL,
    ARCHSIM_REDUCE_SCATTER,
    ARCHSIM_SCAN,
    ARCHSIM_COLLECTIVE_KINDS
} archsim_collective_kind;

/** One member's view of a collective. Members are numbered from the root, which is 0. */
typedef struct {
    int32_t member, members;
    /* The whole vector of a broadcast, reduction or scan. Otherwise one member's block, and in an
     * all-to-all the block for one pair. */
    double bytes;
    int32_t per_node; /* how many in a row, from the first, are on one node */
} archsim_collective_view;

/** What a member does in one round; the next round starts when all of it has ended. */
typedef struct {
    /* It sends to send_count members from `to` upward, and receives likewise; both wrap round. */
    int32_t to, send_count;
    int32_t from, receive_count;
    double bytes; /* of each message sent */
} archsim_round;

typedef struct {
    archsim_collective_kind kind;
    enum {
        ARCHSIM_RELAYED, /* messages hold several members' data, so all sizes must be equal */
        ARCHSIM_DIRECT,  /* each message is one block going straight to its owner */
        ARCHSIM_TOGETHER /* direct; all start when the last enters, and leave when the last message
                            ends */
    } delivery;
    const char *name;
    /* Fill in a zeroed round; false after the last. A round may be empty. */
    bool (*round)(const archsim_collective_view *view, int32_t index, archsim_round *round);
} archsim_collective_method;

/** The element name: "allreduce". */
const char *archsim_collective_name(archsim_collective_kind kind);

/** Every method of every collective. */
const archsim_collective_method *archsim_collective_methods(size_t *count);

archsim_status archsim_collective_find(archsim_collective_kind kind, const char *name,
                                       archsim_location location,
                                       const archsim_collective_method **method,
                                       archsim_error *err);

/** The method for a collective that names none. */
const archsim_collective_method *archsim_collective_default(archsim_collective_kind kind,
                                                            int32_t members, double bytes);

/** The default where the members' sizes differ: the first direct method, or NULL. */
const archsim_collective_method *archsim_collective_uneven(archsim_collective_kind kind);

#endif
