/*
 * A local search over list schedules. A step shakes the order of the nodes, and then either packs
 * them towards the end and back towards the start, which closes gaps, or forces a few onto
 * processors that the greedy choice would pass over.
 */
#include <string.h>

#include "core/mapping/schedule/list.h"

enum {
    PATIENCE = 100 /* steps without a gain, after which a longer timetable is taken up */
};

typedef struct {
    archsim_lister *lister;
    const archsim_problem *problem;
    archsim_crowding crowding;
    double mean_s;
    uint64_t random;
    double *keys;
    int32_t *forced, *next_forced;
    archsim_timetable current, next;
} walk;

static void list(walk *w, bool backward)
{
    archsim_listing how = {w->keys, w->next_forced, w->crowding, backward, .snug = true};
    archsim_list(w->lister, &how, &w->next);
}

static void pack_both_ways(walk *w, double noise_s)
{
    int32_t count = w->problem->node_count;
    for (int32_t i = 0; i < count; i++)
        w->keys[i] = noise_s * archsim_draw(&w->random) - w->current.ends_s[i];
    list(w, true);
    if (!isfinite(w->next.makespan_s))
        return;
    for (int32_t i = 0; i < count; i++)
        w->keys[i] = -w->next.ends_s[i];
    list(w, false);
}

/* Force a node to any processor, or to that of a neighbour, or set it free. */
static void force_one(walk *w)
{
    const archsim_problem *problem = w->problem;
    int32_t number = archsim_draw_below(&w->random, problem->node_count),
            way = archsim_draw_below(&w->random, 4);
    const archsim_node *node = &problem->nodes[number];
    const archsim_arcs *arcs = way == 1 ? &problem->before : &problem->after;
    int32_t degree = arcs->first[number + 1] - arcs->first[number];
    if (way == 0 || !node->computes)
        w->next_forced[number] = -1;
    else if (way == 3 || degree == 0 || node->allowed.items)
        w->next_forced[number] = archsim_choice_at(
            node, archsim_draw_below(&w->random, archsim_choice_count(problem, node)));
    else
        w->next_forced[number] =
            w->current.processors
                [arcs->items[arcs->first[number] + archsim_draw_below(&w->random, degree)].other];
    if (!node->allowed.items && w->next_forced[number] >= problem->open_count)
        w->next_forced[number] = -1;
}

static void force_some(walk *w, double noise_s)
{
    for (int32_t i = 0; i < w->problem->node_count; i++)
        w->keys[i] = w->current.starts_s[i] + noise_s * archsim_draw(&w->random);
    for (int32_t moves = 1 + archsim_draw_below(&w->random, 3); moves > 0; moves--)
        force_one(w);
    list(w, false);
}

static void step(walk *w, bool shakes, bool restarts)
{
    size_t size = (size_t)w->problem->node_count * sizeof *w->forced;
    bool unequal = w->problem->has_cargo || w->problem->sorts.count > 1 || w->problem->tight;
    double noise_s = shakes ? w->mean_s * exp2(5 * archsim_draw(&w->random) - 2) : 0;
    if (restarts)
        memset(w->next_forced, -1, size);
    else
        memcpy(w->next_forced, w->forced, size);
    if (unequal && shakes && !restarts && archsim_draw_below(&w->random, 3) > 0)
        force_some(w, noise_s / 8);
    else
        pack_both_ways(w, restarts ? 4 * noise_s : noise_s);
}

static bool open_walk(walk *w, const archsim_timetable *start)
{
    archsim_problem *problem = w->lister->problem;
    size_t count = (size_t)problem->node_count;
    w->keys = archsim_arena_alloc(&problem->arena, count, sizeof *w->keys);
    w->forced = archsim_arena_alloc(&problem->arena, 2 * count, sizeof *w->forced);
    if (!w->keys || !w->forced || !archsim_timetable_open(&w->current, problem) ||
        !archsim_timetable_open(&w->next, problem))
        return false;
    w->next_forced = w->forced + count;
    memset(w->forced, -1, count * sizeof *w->forced);
    archsim_timetable_copy(&w->current, start, problem->node_count);
    for (size_t i = 0; i < count; i++)
        w->mean_s += (start->ends_s[i] - start->starts_s[i]) / (double)count;
    return true;
}

archsim_status archsim_improve(archsim_lister *lister, archsim_crowding crowding, double goal_s,
                               int64_t work, archsim_timetable *best)
{
    const archsim_problem *problem = lister->problem;
    walk w = {lister, problem, crowding, .random = archsim_mapping_seed(problem->run->options)};
    if (!open_walk(&w, best))
        return archsim_no_memory(problem->run->err);
    int64_t end = lister->work + work;
    bool shakes = false;
    for (int idle = 0; lister->work < end && best->makespan_s > goal_s; idle++) {
        bool restarts = idle >= PATIENCE;
        step(&w, shakes, restarts);
        bool gained = w.next.makespan_s < w.current.makespan_s * (1 - 1e-12);
        shakes |= !gained;
        if (!isfinite(w.next.makespan_s) ||
            (!restarts && w.next.makespan_s > w.current.makespan_s * (1 + 1e-12)))
            continue;
        idle = gained || restarts ? 0 : idle;
        archsim_timetable_copy(&w.current, &w.next, problem->node_count);
        memcpy(w.forced, w.next_forced, (size_t)problem->node_count * sizeof *w.forced);
        if (w.current.makespan_s < best->makespan_s * (1 - 1e-12))
            archsim_timetable_copy(best, &w.current, problem->node_count);
    }
    return ARCHSIM_OK;
}
