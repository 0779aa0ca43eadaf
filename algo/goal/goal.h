/* A GOAL schedule: for each rank, a graph of sends, receives and computations. */
#ifndef ARCHSIM_ALGO_GOAL_GOAL_H
#define ARCHSIM_ALGO_GOAL_GOAL_H

#include "core/engine/source.h"

typedef enum {
    ARCHSIM_GOAL_SEND,
    ARCHSIM_GOAL_RECV,
    ARCHSIM_GOAL_CALC,
    ARCHSIM_GOAL_KINDS
} archsim_goal_kind;

#define ARCHSIM_GOAL_ANY_TAG UINT32_MAX
#define ARCHSIM_GOAL_LONG_TAG 0x80000000U /* from here on, a step's tag is a place in long_tags */

enum {
    ARCHSIM_GOAL_LONGEST_ROW = 63
};

typedef struct {
    int64_t amount; /* bytes or nanoseconds */
    int32_t peer;
    uint32_t tag;
    int line;
    uint32_t requirements;
    uint32_t first_successor; /* the next step's is the end */
    uint8_t cpu, nic;
    unsigned kind : 2;
    unsigned has_start_successor : 1, has_successor_elsewhere : 1; /* on another cpu */
    /* Unless row_length is 0, its successors are so many steps in a row, from row_start after it.
     */
    unsigned row_start : 6, row_length : 6;
} archsim_goal_step;

typedef struct {
    archsim_goal_step *steps;        /* and one more, for its first_successor */
    uint32_t *successors;            /* twice a step's number, plus 1 if it needs only the start */
    uint32_t step_count, root_count; /* roots require nothing */
} archsim_goal_rank;

typedef struct {
    archsim_goal_rank *ranks;
    int32_t rank_count;
    uint32_t most_steps;                    /* of one rank */
    int32_t operations[ARCHSIM_GOAL_KINDS]; /* in the algorithm's, or -1 */
    int64_t *long_tags;
} archsim_goal_schedule;

extern const archsim_source_kind archsim_goal_source;

#endif
