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

/** Their names in XML, in that order. */
#define ARCHSIM_COLLECTIVE_ELEMENTS                                                                \
    "barrier broadcast reduce allreduce gather scatter allgather alltoall reducescatter scan"

/** One member's view of a collective, or of one phase of it. Members are numbered from the root. */
typedef struct {
    int32_t member, members;
    /* The whole vector of a broadcast, reduction or scan. Otherwise one member's block, and in an
     * all-to-all the block for one pair. */
    double bytes;
} archsim_collective_view;

/** What a member does in one round; the next round starts when all of it has ended. */
typedef struct {
    /* It sends to send_count members from `to` upward, and receives likewise; both wrap round. */
    int32_t to, send_count;
    int32_t from, receive_count;
    double bytes; /* of each message sent */
    /* Its own work once those have ended: combining what came, and packing blocks. */
    double reduced_bytes, copied_bytes;
    int32_t alike; /* so many rounds after this one are the same as it, for every member */
} archsim_round;

/** Who runs a phase together. A member's place is its number among those of its node. */
typedef enum {
    ARCHSIM_AMONG_ALL,
    ARCHSIM_IN_NODE,
    ARCHSIM_AMONG_LEADERS, /* place 0 of each node; on the root's node, that is the root */
    ARCHSIM_ACROSS_NODES   /* those with one place, for each place that every node has */
} archsim_subgroup;

/** A collective within another. */
typedef struct {
    archsim_collective_kind kind;
    archsim_subgroup among;
    const char *method; /* NULL for the one that the library would choose for the subgroup */
    enum {
        ARCHSIM_SAME_SIZE,
        ARCHSIM_MEMBER_SHARE, /* the size over the subgroup's members */
        ARCHSIM_PLACE_SHARE,  /* the size over the places that every node has */
        ARCHSIM_NODE_BLOCKS,  /* the blocks of a mean node */
        ARCHSIM_ALL_BLOCKS
    } size;
} archsim_phase;

enum {
    ARCHSIM_NCCL_RING = 1,
    ARCHSIM_NCCL_TREE = 2,
    ARCHSIM_NCCL_SWITCH = 4
};

/** Has rounds or else phases. Phases that are all among all members name methods with rounds. */
typedef struct {
    archsim_collective_kind kind;
    enum {
        ARCHSIM_RELAYED, /* messages hold several members' data, so all sizes must be equal */
        ARCHSIM_DIRECT,  /* each message is one block going straight to its owner */
        ARCHSIM_TOGETHER /* direct; all start when the last enters, and leave when the last message
                            ends */
    } delivery;
    const char *name;
    /* Fill in a zeroed round; false after the last. A round may be empty. O(1). */
    bool (*round)(const archsim_collective_view *view, int32_t index, archsim_round *round);
    const archsim_phase *phases;
    int32_t phase_count;
    unsigned
        nccl; /* it streams in place of rounds, by the fastest of these algorithms; see nccl.h */
} archsim_collective_method;

static inline bool archsim_works_by_node(const archsim_collective_method *method)
{
    return method->phases && method->phases[0].among != ARCHSIM_AMONG_ALL;
}

/** The data that a member goes through in a call of that size. */
static inline double archsim_buffer_bytes(archsim_collective_kind kind, int32_t members,
                                          double bytes)
{
    return kind >= ARCHSIM_GATHER && kind <= ARCHSIM_REDUCE_SCATTER ? bytes * members : bytes;
}

/** The element name: "allreduce". */
const char *archsim_collective_name(archsim_collective_kind kind);

/** Every method of every collective. */
const archsim_collective_method *archsim_collective_methods(size_t *count);

/** NULL if there is none. With NULL for the name, the kind's first. */
const archsim_collective_method *archsim_collective_named(archsim_collective_kind kind,
                                                          const char *name);

archsim_status archsim_collective_find(archsim_collective_kind kind, const char *name,
                                       archsim_location location,
                                       const archsim_collective_method **method,
                                       archsim_error *err);

/** The default where the members' sizes differ: the first direct method, or NULL. */
const archsim_collective_method *archsim_collective_uneven(archsim_collective_kind kind);

#endif
