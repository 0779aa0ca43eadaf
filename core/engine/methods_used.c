#include "core/engine/methods_used.h"

#include <stdlib.h>

#include "core/engine/state.h"

enum {
    MOST_STAGES = 3
};

typedef struct {
    archsim_map seen;
    ARCHSIM_ARRAY(archsim_method_used) list;
} methods_used;

static bool report(archsim_engine *engine, void *state, archsim_result *result)
{
    (void)engine;
    const methods_used *used = state;
    result->method_count = used->list.count;
    result->methods = archsim_arena_copy(archsim_result_arena(result), used->list.items,
                                         used->list.count, sizeof *used->list.items);
    return result->methods;
}

static void release(void *state)
{
    methods_used *used = state;
    archsim_map_clear(&used->seen);
    free(used->list.items);
}

static const archsim_extension extension = {sizeof(methods_used), .report = report,
                                            .release = release};

archsim_status archsim_method_note(archsim_engine *engine, int32_t operation,
                                   const archsim_collective *collective,
                                   const archsim_nccl_plan *plan)
{
    const archsim_members *group = &collective->comm->group;
    const archsim_collective_method *method = collective->method, *stages[MOST_STAGES];
    int32_t stage_count = archsim_works_by_node(method) ? method->phase_count : 0;
    /* The root has a part in every stage. */
    archsim_round_cursor root;
    archsim_round_cursor_begin(&root, group, method, 0, 0, collective->bytes);
    uint64_t key = archsim_hash((uint64_t)operation, (uintptr_t)method);
    key = archsim_hash(archsim_hash(key, (uintptr_t)plan->algorithm), (uintptr_t)plan->protocol);
    for (int32_t i = 0; i < stage_count; i++) {
        ARCHSIM_TRY(archsim_round_cursor_open_stage(&root, engine->err));
        key = archsim_hash(key, (uintptr_t)(stages[i] = root.of_stage));
    }
    methods_used *used = archsim_extension_join(engine, &extension);
    if (!used)
        return archsim_no_memory(engine->err);
    if (operation < 0 || archsim_map_find(&used->seen, key) >= 0)
        return ARCHSIM_OK;

    archsim_arena *arena = archsim_result_arena(engine->result);
    archsim_method_used row = {
        (size_t)operation, method->name, NULL,
        collective->by_default
            ? archsim_arena_text(arena, method->nccl ? "nccl" : group->library->name)
            : NULL};
    if (plan->algorithm)
        row.phases =
            archsim_arena_printf(arena, "%s, %s protocol", plan->algorithm, plan->protocol);
    for (int32_t i = 0; i < stage_count; i++)
        row.phases = archsim_arena_printf(arena, "%s%s%s %s", row.phases ? row.phases : "",
                                          row.phases ? ", " : "", stages[i]->name,
                                          archsim_collective_name(stages[i]->kind));
    return archsim_map_put(&used->seen, key, 0) && archsim_array_push(&used->list, row)
               ? ARCHSIM_OK
               : archsim_no_memory(engine->err);
}
