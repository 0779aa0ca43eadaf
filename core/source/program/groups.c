/* Splitting a program's processes into its groups. */
#include <stdlib.h>

#include "core/base/map.h"
#include "core/source/program/program.h"

typedef struct {
    int32_t *ranks;
    int32_t size;
} part;

typedef struct {
    archsim_map by_color;
    ARCHSIM_ARRAY(part) parts;
    ARCHSIM_ARRAY(int64_t) part_of; /* by rank; -1 outside */
} split;

static archsim_status assign(const archsim_run_context *run, const archsim_group *group,
                             int32_t rank, split *s, archsim_membership *membership)
{
    archsim_value locals[ARCHSIM_GIVEN_LOCALS] = {[ARCHSIM_LOCAL_RANK] = archsim_integer(rank)};
    archsim_env env = {run->globals, locals, archsim_hash(run->options->seed, (uint64_t)rank)};
    archsim_value belongs = archsim_integer(1);
    int64_t color = 0, number = -1;
    membership->member = -1;
    if (group->where)
        ARCHSIM_TRY(archsim_expr_eval(group->where, &env, &belongs, run->err));
    if (archsim_value_real(belongs) != 0) {
        if (group->color)
            ARCHSIM_TRY(archsim_expr_whole(group->color, &env, &color, run->err));
        number = archsim_map_find(&s->by_color, (uint64_t)color);
        if (number < 0 || !s->parts.items) {
            number = (int64_t)s->parts.count;
            if (!archsim_array_push(&s->parts, (part){0}) ||
                !archsim_map_put(&s->by_color, (uint64_t)color, number))
                return archsim_no_memory(run->err);
        }
        membership->member = s->parts.items[number].size++;
    }
    return archsim_array_push(&s->part_of, number) ? ARCHSIM_OK : archsim_no_memory(run->err);
}

static archsim_status form_group(archsim_program *program, const archsim_group *group, split *s,
                                 archsim_membership *memberships)
{
    archsim_run_context *run = program->run;
    for (int32_t rank = 0; rank < program->process_count; rank++)
        ARCHSIM_TRY(assign(run, group, rank, s, &memberships[rank]));

    /* Downward, so that a part is complete when its first member is reached. */
    for (size_t rank = s->part_of.count; rank-- > 0;) {
        if (s->part_of.items[rank] < 0)
            continue;
        part *own = &s->parts.items[s->part_of.items[rank]];
        if (!own->ranks)
            own->ranks = archsim_arena_alloc(&run->arena, (size_t)own->size, sizeof *own->ranks);
        if (!own->ranks)
            return archsim_no_memory(run->err);
        own->ranks[memberships[rank].member] = (int32_t)rank;
        if (memberships[rank].member > 0)
            continue;
        archsim_comm *comm = archsim_comm_create(program->engine, own->ranks, own->size);
        if (!comm)
            return archsim_no_memory(run->err);
        for (int32_t member = 0; member < own->size; member++)
            memberships[own->ranks[member]] =
                (archsim_membership){comm, own->ranks, member, own->size};
    }
    return ARCHSIM_OK;
}

archsim_status archsim_groups_form(archsim_program *program)
{
    archsim_run_context *run = program->run;
    size_t count = run->algorithm->program.groups.count, ranks = (size_t)program->process_count;
    program->world = archsim_comm_create(program->engine, NULL, program->process_count);
    program->memberships =
        archsim_arena_alloc(&run->arena, count * ranks, sizeof *program->memberships);
    if (!program->world || !program->memberships)
        return archsim_no_memory(run->err);

    archsim_status status = ARCHSIM_OK;
    for (size_t i = 0; i < count && status == ARCHSIM_OK; i++) {
        split s = {0};
        status = form_group(program, &run->algorithm->program.groups.items[i], &s,
                            &program->memberships[i * ranks]);
        archsim_map_clear(&s.by_color);
        free(s.parts.items);
        free(s.part_of.items);
    }
    return status;
}
