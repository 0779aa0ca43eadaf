#include "algo/reader/graph.h"

#include <stdlib.h>
#include <string.h>

#include "core/algorithm/cycles.h"

typedef ARCHSIM_ARRAY(archsim_dependency) dependencies;

static bool waits_for(const archsim_task *task, int32_t other)
{
    for (size_t i = 0; i < task->after_count; i++) {
        if (task->after[i] == other)
            return true;
    }
    return false;
}

/* `listed` is zeroed room to mark each transfer that its receiver waits for already. */
static bool list_ends(const archsim_algorithm *algorithm, dependencies *list, bool *listed)
{
    const archsim_task *tasks = algorithm->graph.tasks.items;
    for (int32_t i = 0; (size_t)i < algorithm->graph.tasks.count; i++) {
        for (size_t k = 0; k < tasks[i].after_count; k++)
            listed[tasks[i].after[k]] |= tasks[tasks[i].after[k]].receiver == &tasks[i];
    }
    for (int32_t i = 0; (size_t)i < algorithm->graph.tasks.count; i++) {
        const archsim_task *sender = tasks[i].sender, *receiver = tasks[i].receiver;
        if (sender && !waits_for(&tasks[i], (int32_t)(sender - tasks)) &&
            !archsim_array_push(list, (archsim_dependency){(int32_t)(sender - tasks), i}))
            return false;
        if (receiver && !listed[i] &&
            !archsim_array_push(list, (archsim_dependency){i, (int32_t)(receiver - tasks)}))
            return false;
    }
    return true;
}

/* `ends` is zeroed room for a number for each task. */
static bool add_all(archsim_algorithm *algorithm, const dependencies *list, size_t *ends)
{
    archsim_task *tasks = algorithm->graph.tasks.items;
    size_t total = list->count;
    for (size_t i = 0; i < list->count; i++)
        ends[list->items[i].after]++;
    for (size_t i = 0; i < algorithm->graph.tasks.count; i++)
        total += ends[i] ? tasks[i].after_count : 0;
    int32_t *all = archsim_arena_alloc(&algorithm->arena, total, sizeof *all);
    if (!all)
        return false;
    for (size_t i = 0, used = 0; i < algorithm->graph.tasks.count; i++) {
        size_t own = tasks[i].after_count, added = ends[i];
        if (added == 0)
            continue;
        if (own)
            memcpy(all + used, tasks[i].after, own * sizeof *all);
        tasks[i].after = all + used;
        tasks[i].after_count += added;
        ends[i] = used + own;
        used += own + added;
    }
    for (size_t i = 0; i < list->count; i++)
        all[ends[list->items[i].after]++] = list->items[i].before;
    return true;
}

archsim_status archsim_graph_finish(archsim_algorithm *algorithm, const archsim_dependency *more,
                                    size_t count, archsim_error *err)
{
    dependencies list = {0};
    size_t *ends = calloc(algorithm->graph.tasks.count + 1, sizeof *ends);
    bool *listed = calloc(algorithm->graph.tasks.count + 1, sizeof *listed);
    bool done = ends && listed;
    for (size_t i = 0; done && i < count; i++)
        done = archsim_array_push(&list, more[i]);
    done = done && list_ends(algorithm, &list, listed) && add_all(algorithm, &list, ends);
    free(list.items);
    free(ends);
    free(listed);
    return done ? archsim_refuse_cycles(algorithm, NULL, NULL, err) : archsim_no_memory(err);
}
