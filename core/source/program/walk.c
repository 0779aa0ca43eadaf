#include "core/source/program/walk.h"

static bool wants_any(const archsim_walk *walk, int32_t from, int32_t end)
{
    return walk->wanted_before[end - walk->first] > walk->wanted_before[from - walk->first];
}

/* The strand stands at the loop's entry. The jump back is its last instruction. */
static archsim_status walk_loop(archsim_walk *walk, archsim_strand *strand, const archsim_env *env)
{
    const archsim_instruction *enter = &strand->program->code.list.items[strand->at];
    int32_t body = strand->at + 2, end = enter[1].target;
    int64_t times = 0;
    if (wants_any(walk, body, end))
        ARCHSIM_TRY(archsim_expr_whole(enter->step->value, env, &times, strand->program->run->err));
    for (int64_t index = 0;
         index < times && (index == 0 || enter->step->slot >= 0 || enter->body_draws); index++) {
        strand->frames[enter->depth].loop.index = index;
        if (enter->step->slot >= 0)
            strand->locals[enter->step->slot] = archsim_integer(index);
        strand->at = body;
        ARCHSIM_TRY(archsim_strand_walk(walk, strand, end - 1));
    }
    strand->at = end;
    return ARCHSIM_OK;
}

archsim_status archsim_strand_walk(archsim_walk *walk, archsim_strand *copy, int32_t end)
{
    archsim_error *err = copy->program->run->err;
    while (copy->at < end && wants_any(walk, copy->at, end)) {
        const archsim_instruction *instruction = &copy->program->code.list.items[copy->at];
        archsim_opcode opcode = instruction->opcode;
        bool is_wanted = wants_any(walk, copy->at, copy->at + 1);
        if (!is_wanted && opcode != ARCHSIM_DO_LET && !archsim_is_decision(instruction)) {
            copy->at = opcode == ARCHSIM_DO_JUMP ? instruction->target : copy->at + 1;
            continue;
        }
        archsim_env env = archsim_strand_env(copy, instruction);
        archsim_value value = archsim_integer(1);
        if (is_wanted)
            ARCHSIM_TRY(walk->visit(walk, copy, &env));
        if (opcode == ARCHSIM_DO_ENTER) {
            ARCHSIM_TRY(walk_loop(walk, copy, &env));
            continue;
        }
        if (opcode != ARCHSIM_DO_OPERATION)
            ARCHSIM_TRY(archsim_expr_eval(instruction->step->value, &env, &value, err));
        if (opcode == ARCHSIM_DO_MERGE)
            copy->locals[instruction->step->merged_slot] =
                archsim_real(archsim_value_real(value) * archsim_merged_times(copy, instruction));
        if (opcode == ARCHSIM_DO_LET)
            copy->locals[instruction->step->slot] = value;
        copy->at = archsim_is_decision(instruction) && archsim_value_real(value) == 0
                       ? instruction->target
                       : copy->at + 1;
    }
    return ARCHSIM_OK;
}
