/* One rank's block of a GOAL schedule, while it is being read. */
#ifndef ARCHSIM_ALGO_GOAL_BLOCK_H
#define ARCHSIM_ALGO_GOAL_BLOCK_H

#include "algo/goal/goal.h"
#include "core/base/map.h"

/** A word of the text. Words that count up, as l1, l2, l3 do, have keys that count up. */
typedef struct {
    uint64_t key;
    const char *text;
    int length;
} archsim_label;

typedef struct {
    uint32_t required, successor; /* the second as in archsim_goal_rank */
} archsim_goal_edge;

/** A dependency that names a label before its step. */
typedef struct {
    archsim_label successor, required;
    int line;
    bool needs_start;
} archsim_early_edge;

/** Empty when zeroed, and again after it is closed. */
typedef struct {
    ARCHSIM_ARRAY(archsim_goal_step) steps;
    ARCHSIM_ARRAY(archsim_goal_edge) edges;
    bool may_have_cycle;

    /* The first `counted` steps' labels count up from first_key; the others' are in the map. */
    uint64_t first_key, counted;
    archsim_map labels;

    ARCHSIM_ARRAY(archsim_early_edge) early;
    archsim_arena texts;
} archsim_goal_block;

/** The step with that label, or -1. */
static inline int64_t archsim_label_find(const archsim_goal_block *block, uint64_t key)
{
    uint64_t distance = key - block->first_key;
    return distance < block->counted ? (int64_t)distance : archsim_map_find(&block->labels, key);
}

archsim_status archsim_label_store(archsim_goal_block *block, const archsim_label *label,
                                   archsim_location location, archsim_error *err);

/** Give the label to the step that is added next. */
static inline archsim_status archsim_label_define(archsim_goal_block *block,
                                                  const archsim_label *label,
                                                  archsim_location location, archsim_error *err)
{
    if (block->steps.count == 0)
        block->first_key = label->key;
    if (block->counted != block->steps.count || label->key != block->first_key + block->counted)
        return archsim_label_store(block, label, location, err);
    block->counted++;
    return ARCHSIM_OK;
}

static inline bool archsim_goal_block_join(archsim_goal_block *block, int64_t successor,
                                           int64_t required, bool needs_start)
{
    archsim_goal_step *first = &block->steps.items[required],
                      *then = &block->steps.items[successor];
    first->first_successor++; /* a count, until the block is closed */
    then->requirements++;
    if (needs_start)
        first->has_start_successor = true;
    else if (first->cpu != then->cpu)
        first->has_successor_elsewhere = true;
    block->may_have_cycle |= successor <= required;
    archsim_goal_edge edge = {(uint32_t)required, 2 * (uint32_t)successor + needs_start};
    return archsim_array_push(&block->edges, edge);
}

/** Keep a dependency until the block is closed. False when memory runs out. */
bool archsim_goal_block_defer(archsim_goal_block *block, archsim_early_edge edge);

/** Check the block, and copy it into the algorithm's arena. */
archsim_status archsim_goal_block_close(archsim_goal_block *block, archsim_algorithm *algorithm,
                                        archsim_goal_rank *rank, archsim_error *err);
void archsim_goal_block_release(archsim_goal_block *block);

#endif
