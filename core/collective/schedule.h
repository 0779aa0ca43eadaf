/* A member's way through a collective: its phases in turn, and the rounds of each. */
#ifndef ARCHSIM_COLLECTIVE_SCHEDULE_H
#define ARCHSIM_COLLECTIVE_SCHEDULE_H

#include "core/collective/library.h"

/** A communicator's members by node, and the rules that choose their methods. */
typedef struct {
    int32_t members, nodes;
    int32_t places;         /* the members of the node that has fewest */
    const int32_t *node_of; /* each member's; nodes are numbered by their lowest members */
    const int32_t *by_node; /* the members, node after node */
    const int32_t *first;   /* where each node starts in by_node, and where the last ends */
    const int32_t *index;   /* each member's position in by_node */
    bool accelerated;
    const archsim_library *library;
    const archsim_value *globals;
    struct archsim_choice *recent; /* members ask the same in turn, so a few answers are kept */
} archsim_members;

/** Fill in all but the library. nodes[i] identifies member i's node, and becomes node_of. */
bool archsim_members_arrange(archsim_members *group, int32_t *nodes, int32_t members,
                             archsim_arena *arena);

/** The library's method for a collective of the whole group. */
archsim_status archsim_members_choose(const archsim_members *group, archsim_collective_kind kind,
                                      double bytes, const archsim_collective_method **method,
                                      archsim_error *err);

/**
 * A method that works node by node has stages, each a collective of a subgroup; any other is its
 * own only stage. A stage's method may in turn have phases among all of that subgroup.
 */
typedef struct {
    const archsim_members *group;
    const archsim_collective_method *method;
    int32_t member, root;
    double bytes;

    int32_t stage, phase, round; /* the next of each to begin */
    archsim_subgroup among;
    const archsim_collective_method *of_stage, *of_phase; /* NULL between two */
    double stage_bytes;
    archsim_collective_view view; /* of the phase */
} archsim_round_cursor;

static inline void archsim_round_cursor_begin(archsim_round_cursor *schedule,
                                              const archsim_members *group,
                                              const archsim_collective_method *method,
                                              int32_t member, int32_t root, double bytes)
{
    *schedule = (archsim_round_cursor){group, method, member, root, .bytes = bytes};
}

/** Go on to the next stage, and set of_stage unless the member has no part in it. */
archsim_status archsim_round_cursor_open_stage(archsim_round_cursor *schedule, archsim_error *err);

/** The next round in which the member sends or receives. Adding to `round` skips some. */
archsim_status archsim_round_cursor_next(archsim_round_cursor *schedule, archsim_round *round,
                                         bool *ended, archsim_error *err);

/** The group's member that has this number in the latest round; numbers wrap round once. */
int32_t archsim_round_cursor_peer(const archsim_round_cursor *schedule, int32_t number);

/** Differs for each round of a call. */
static inline int64_t archsim_round_cursor_position(const archsim_round_cursor *schedule)
{
    return ((int64_t)schedule->round * 4 + schedule->phase) * 4 + schedule->stage;
}

#endif
