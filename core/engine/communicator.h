/* Communicators and their open collective calls, for the engine and the timing rules. */
#ifndef ARCHSIM_ENGINE_COMMUNICATOR_H
#define ARCHSIM_ENGINE_COMMUNICATOR_H

#include "core/base/free_list.h"
#include "core/collective/nccl.h"
#include "core/collective/schedule.h"
#include "core/engine/activity.h"
#include "core/engine/fold.h"

/** A member's arguments and progress in a collective. */
typedef struct archsim_participant {
    archsim_collective collective;
    int64_t tag;
    archsim_round_cursor schedule;
    archsim_loop like_rounds; /* without a watch unless it is in a long run of them */
    double own_s;             /* its own work, which follows the messages of this round */
} archsim_participant;

/** A collective that some members of a communicator have entered. */
typedef struct archsim_collective_call {
    struct archsim_collective_call *later;
    archsim_request first; /* to enter */
    archsim_collective agreed;
    int32_t entered;
    /* If they move together */
    archsim_activity **members, *activity;
    struct archsim_collective_call *twin; /* the next that shares its flows between memories */
    bool is_twin;                         /* of an earlier one */
    double bytes;
    archsim_nccl_plan plan; /* zeroed unless they stream */
} archsim_collective_call;

struct archsim_comm {
    const int32_t *lanes;
    int32_t size, context; /* its collectives use the context after this one */
    int32_t present;       /* the members that have lanes, which come first */
    archsim_members group;
    archsim_nccl_group nccl; /* zeroed until one of its collectives needs it */
    uint64_t slots_hash;
    int64_t *entered;                               /* collectives, by member */
    int64_t closed;                                 /* collectives that all members have entered */
    ARCHSIM_ARRAY(archsim_collective_call *) calls; /* the others, from position `first_open` on */
    size_t first_open;
    archsim_free_list free_member_lists;
};

static inline int32_t archsim_comm_lane(const archsim_comm *comm, int32_t member)
{
    return comm->lanes ? comm->lanes[member] : member;
}

archsim_status archsim_pair_bytes(const archsim_collective *collective, int32_t peer,
                                  double *bytes);

/** What a round takes of a member's own core, beside its messages' time on the links. */
double archsim_own_time_s(const archsim_engine *engine, const archsim_comm *comm,
                          const archsim_round *round);

/** All members of a call that move together leave it now. */
archsim_status archsim_collective_call_end(archsim_engine *engine, archsim_collective_call *call);

#endif
