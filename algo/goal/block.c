#include "algo/goal/block.h"

#include <stdlib.h>

archsim_status archsim_label_store(archsim_goal_block *block, const archsim_label *label,
                                   archsim_location location, archsim_error *err)
{
    int64_t other = archsim_label_find(block, label->key);
    if (other >= 0)
        return archsim_bad_input(err, location,
                                 "the label '%.*s' is already used on line %d; choose another",
                                 label->length, label->text, block->steps.items[other].line);
    return archsim_map_put(&block->labels, label->key, (int64_t)block->steps.count)
               ? ARCHSIM_OK
               : archsim_no_memory(err);
}

static bool keep_text(archsim_goal_block *block, archsim_label *label)
{
    label->text = archsim_arena_copy(&block->texts, label->text, (size_t)label->length, 1);
    return label->text;
}

bool archsim_goal_block_defer(archsim_goal_block *block, archsim_early_edge edge)
{
    return keep_text(block, &edge.successor) && keep_text(block, &edge.required) &&
           archsim_array_push(&block->early, edge);
}

static archsim_status join_early_edges(archsim_goal_block *block, const char *file,
                                       archsim_error *err)
{
    for (size_t i = 0; i < block->early.count; i++) {
        const archsim_early_edge *edge = &block->early.items[i];
        int64_t successor = archsim_label_find(block, edge->successor.key);
        int64_t required = archsim_label_find(block, edge->required.key);
        const archsim_label *missing = successor < 0 ? &edge->successor : &edge->required;
        if (successor < 0 || required < 0)
            return archsim_bad_input(err, ((archsim_location){file, edge->line}),
                                     "no operation of this rank has the label '%.*s'; write "
                                     "'%.*s:' before one",
                                     missing->length, missing->text, missing->length,
                                     missing->text);
        if (!archsim_goal_block_join(block, successor, required, edge->needs_start))
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}

/* Release the steps as a run would. `unmet` is left above 0 for those that never start. */
static uint32_t count_released(const archsim_goal_rank *rank, uint32_t *unmet, uint32_t *queue)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rank->step_count; i++) {
        unmet[i] = rank->steps[i].requirements;
        if (unmet[i] == 0)
            queue[count++] = i;
    }
    for (uint32_t at = 0; at < count; at++) {
        const archsim_goal_step *step = &rank->steps[queue[at]];
        for (uint32_t i = step->first_successor; i < step[1].first_successor; i++) {
            if (--unmet[rank->successors[i] / 2] == 0)
                queue[count++] = rank->successors[i] / 2;
        }
    }
    return count;
}

static archsim_status check_cycles(archsim_goal_block *block, const archsim_goal_rank *rank,
                                   const char *file, archsim_error *err)
{
    uint32_t *unmet = archsim_arena_alloc(&block->texts, rank->step_count, sizeof *unmet);
    uint32_t *other = archsim_arena_alloc(&block->texts, rank->step_count, sizeof *other);
    if (!unmet || !other)
        return archsim_no_memory(err);
    if (count_released(rank, unmet, other) == rank->step_count)
        return ARCHSIM_OK;
    /* Going back from one stuck step to another leads into a cycle. */
    uint32_t stuck = 0;
    for (size_t i = 0; i < block->edges.count; i++) {
        const archsim_goal_edge *edge = &block->edges.items[i];
        if (unmet[edge->required])
            other[stuck = edge->successor / 2] = edge->required;
    }
    for (uint32_t i = 0; i < rank->step_count; i++)
        stuck = other[stuck];
    return archsim_bad_input(err, ((archsim_location){file, rank->steps[stuck].line}),
                             "this operation requires the one on line %d, which in the end "
                             "requires this one; remove a dependency of the cycle",
                             rank->steps[other[stuck]].line);
}

/* The usual case, which a run then follows without looking at the list. */
static void note_row(archsim_goal_step *step, uint32_t number, const uint32_t *successors)
{
    uint32_t length = step[1].first_successor - step->first_successor;
    if (length == 0 || length > ARCHSIM_GOAL_LONGEST_ROW)
        return;
    successors += step->first_successor;
    uint32_t first = successors[0] / 2, differences = 0;
    for (uint32_t i = 0; i < length; i++)
        differences |= successors[i] ^ 2 * (first + i);
    if (differences == 0 && first - number <= ARCHSIM_GOAL_LONGEST_ROW) {
        step->row_start = (first - number) & ARCHSIM_GOAL_LONGEST_ROW;
        step->row_length = length & ARCHSIM_GOAL_LONGEST_ROW;
    }
}

static bool copy_graph(archsim_goal_block *block, archsim_arena *arena, archsim_goal_rank *rank)
{
    rank->step_count = (uint32_t)block->steps.count;
    rank->successors = archsim_arena_alloc(arena, block->edges.count, sizeof *rank->successors);
    if (!rank->successors ||
        !archsim_array_push(&block->steps, (archsim_goal_step){.requirements = 1}))
        return false;
    /* Each list is filled from its end. */
    archsim_goal_step *steps = block->steps.items;
    for (uint32_t i = 0, total = 0; i <= rank->step_count; i++) {
        steps[i].first_successor = total += steps[i].first_successor;
        rank->root_count += steps[i].requirements == 0;
    }
    for (size_t i = block->edges.count; i-- > 0;) {
        const archsim_goal_edge *edge = &block->edges.items[i];
        rank->successors[--steps[edge->required].first_successor] = edge->successor;
    }
    for (uint32_t i = 0; i < rank->step_count; i++)
        note_row(&steps[i], i, rank->successors);
    rank->steps = archsim_arena_copy(arena, steps, block->steps.count, sizeof *steps);
    return rank->steps;
}

archsim_status archsim_goal_block_close(archsim_goal_block *block, archsim_algorithm *algorithm,
                                        archsim_goal_rank *rank, archsim_error *err)
{
    ARCHSIM_TRY(join_early_edges(block, algorithm->location.file, err));
    if (!copy_graph(block, &algorithm->arena, rank))
        return archsim_no_memory(err);
    if (block->may_have_cycle)
        ARCHSIM_TRY(check_cycles(block, rank, algorithm->location.file, err));
    block->steps.count = block->edges.count = block->early.count = block->counted = 0;
    block->may_have_cycle = false;
    archsim_map_clear(&block->labels);
    archsim_arena_clear(&block->texts);
    return ARCHSIM_OK;
}

void archsim_goal_block_release(archsim_goal_block *block)
{
    free(block->steps.items);
    free(block->edges.items);
    free(block->early.items);
    archsim_map_clear(&block->labels);
    archsim_arena_clear(&block->texts);
}
