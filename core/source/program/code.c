#include "core/source/program/code.h"

typedef struct {
    archsim_code *code;
    archsim_error *err;
    int32_t depth;
    uint64_t uneven_locals; /* those that may differ from rank to rank */
    bool merges;
    int merged_slot;
} compiler;

static archsim_status compile_step(compiler *c, const archsim_step *step, bool overlaps);

static bool is_random(const archsim_expr *expr)
{
    return expr && archsim_expr_is_random(expr);
}

static bool is_uneven(const compiler *c, const archsim_expr *expr)
{
    return is_random(expr) || (expr && archsim_expr_locals(expr) & c->uneven_locals);
}

static void set_uneven(compiler *c, int slot, bool uneven)
{
    if (slot >= 0)
        c->uneven_locals = (c->uneven_locals & ~(1ULL << slot)) | (uint64_t)uneven << slot;
}

static int32_t here(const compiler *c)
{
    return (int32_t)c->code->list.count;
}

static archsim_instruction *last(const compiler *c)
{
    return &c->code->list.items[c->code->list.count - 1];
}

static archsim_memo memo_for(const archsim_instruction *instruction)
{
    const archsim_step *step = instruction->step;
    const archsim_expr *read[] = {instruction->opcode == ARCHSIM_DO_OPERATION ? NULL : step->value,
                                  step->amount.count,
                                  step->cost.time,
                                  step->cost.count,
                                  step->cost.bytes,
                                  step->cost.working_set};
    uint64_t slots = 0;
    for (size_t i = 0; i < ARCHSIM_COUNT(read); i++)
        slots |= read[i] ? archsim_expr_locals(read[i]) : 0;
    archsim_memo memo = {.input_count = 0};
    if (instruction->draws || slots >> ARCHSIM_LOCAL_RANK & 1 ||
        __builtin_popcountll(slots) > ARCHSIM_MEMO_INPUTS)
        return (archsim_memo){.input_count = -1};
    for (; slots; slots &= slots - 1)
        memo.slots[memo.input_count++] = (uint8_t)__builtin_ctzll(slots);
    return memo;
}

static archsim_status emit(compiler *c, archsim_opcode opcode, const archsim_step *step)
{
    archsim_instruction instruction = {
        .opcode = opcode, .step = step, .depth = c->depth, .merged_slot = c->merged_slot};
    instruction.draws = step && opcode != ARCHSIM_DO_TURN && archsim_step_draws(step);
    if (step)
        instruction.memo = memo_for(&instruction);
    return archsim_array_push(&c->code->list, instruction) ? ARCHSIM_OK : archsim_no_memory(c->err);
}

static archsim_status compile_each(compiler *c, const archsim_step *first, bool overlaps)
{
    for (const archsim_step *step = first; step; step = step->next)
        ARCHSIM_TRY(compile_step(c, step, overlaps));
    return ARCHSIM_OK;
}

/* One step alone, without its siblings, or all from first on, as a strand of their own. */
static archsim_status compile_branch(compiler *c, const archsim_step *first, bool siblings)
{
    int32_t branch = here(c);
    ARCHSIM_TRY(emit(c, ARCHSIM_DO_BRANCH, NULL));
    ARCHSIM_TRY(siblings ? compile_each(c, first, false) : compile_step(c, first, false));
    ARCHSIM_TRY(emit(c, ARCHSIM_DO_END, NULL));
    c->code->list.items[branch].target = here(c);
    return ARCHSIM_OK;
}

/* Steps in turn. Where they overlap with others, they need a strand only if one waits for another.
 */
static archsim_status compile_sequence(compiler *c, const archsim_step *first, bool overlaps)
{
    const archsim_step *step = first;
    while (step && step->kind == ARCHSIM_STEP_LET)
        step = step->next;
    if (overlaps && step && step->next)
        return compile_branch(c, first, true);
    return compile_each(c, first, overlaps);
}

static archsim_status compile_if(compiler *c, const archsim_step *step, bool overlaps)
{
    int32_t jump = here(c);
    ARCHSIM_TRY(emit(c, ARCHSIM_DO_JUMP_UNLESS, step));
    ARCHSIM_TRY(compile_sequence(c, step->body, overlaps));
    if (step->otherwise) {
        ARCHSIM_TRY(emit(c, ARCHSIM_DO_JUMP, NULL));
        c->code->list.items[jump].target = here(c);
        jump = here(c) - 1;
        ARCHSIM_TRY(compile_sequence(c, step->otherwise, overlaps));
    }
    c->code->list.items[jump].target = here(c);
    return ARCHSIM_OK;
}

static archsim_status compile_loop(compiler *c, const archsim_step *step)
{
    ARCHSIM_TRY(emit(c, ARCHSIM_DO_ENTER, step));
    last(c)->uneven_locals = c->uneven_locals;
    int32_t turn = here(c);
    ARCHSIM_TRY(emit(c, ARCHSIM_DO_TURN, step));
    set_uneven(c, step->slot, false);
    if (++c->depth > c->code->deepest)
        c->code->deepest = c->depth;
    ARCHSIM_TRY(compile_sequence(c, step->body, step->concurrent));
    ARCHSIM_TRY(emit(c, ARCHSIM_DO_JUMP, NULL));
    last(c)->target = turn;
    c->depth--;
    for (int32_t at = turn; at < here(c); at++)
        c->code->list.items[turn - 1].body_draws |= c->code->list.items[at].draws;
    c->code->list.items[turn].target = here(c);
    return ARCHSIM_OK;
}

static archsim_status compile_merged(compiler *c, const archsim_step *step, bool overlaps)
{
    int32_t merge = here(c);
    ARCHSIM_TRY(emit(c, ARCHSIM_DO_MERGE, step));
    c->merged_slot = step->merged_slot;
    ARCHSIM_TRY(compile_sequence(c, step->body, overlaps));
    c->merged_slot = c->code->list.items[merge].merged_slot;
    c->code->list.items[merge].target = here(c);
    return ARCHSIM_OK;
}

static archsim_status compile_step(compiler *c, const archsim_step *step, bool overlaps)
{
    switch (step->kind) {
    case ARCHSIM_STEP_LET:
        set_uneven(c, step->slot, !step->value || is_uneven(c, step->value));
        return emit(c, ARCHSIM_DO_LET, step);
    case ARCHSIM_STEP_SEQUENCE:
        return compile_sequence(c, step->body, overlaps);
    case ARCHSIM_STEP_IF:
        return compile_if(c, step, overlaps);
    case ARCHSIM_STEP_PARALLEL:
        ARCHSIM_TRY(compile_each(c, step->body, true));
        return overlaps ? ARCHSIM_OK : emit(c, ARCHSIM_DO_JOIN, NULL);
    case ARCHSIM_STEP_REPEAT:
        if (step->merged_slot && c->merges)
            return compile_merged(c, step, overlaps);
        if (overlaps && !step->concurrent)
            return compile_branch(c, step, false);
        ARCHSIM_TRY(compile_loop(c, step));
        return overlaps || !step->concurrent ? ARCHSIM_OK : emit(c, ARCHSIM_DO_JOIN, NULL);
    default:
        /* Sizes by peer are evaluated later, so the strand's locals must stay as they are. */
        if (overlaps && archsim_reads_peer(step))
            return compile_branch(c, step, false);
        ARCHSIM_TRY(emit(c, ARCHSIM_DO_OPERATION, step));
        last(c)->blocks = !overlaps;
        last(c)->uneven = is_uneven(c, step->amount.count);
        return ARCHSIM_OK;
    }
}

archsim_status archsim_code_compile(const archsim_engine *engine, const archsim_run_context *run,
                                    archsim_code *code)
{
    const archsim_algorithm *algorithm = run->algorithm;
    compiler c = {.code = code, .err = run->err};
    c.merges = !run->options->no_fold && !archsim_operations_queue(engine) &&
               !(run->options->jitter && algorithm->blocks.count);
    set_uneven(&c, ARCHSIM_LOCAL_RANK, true);
    for (size_t i = 0; i < algorithm->program.groups.count; i++)
        set_uneven(&c, algorithm->program.groups.items[i].rank_slot, true);
    ARCHSIM_TRY(compile_each(&c, algorithm->program.setup, false));
    code->start = here(&c);
    ARCHSIM_TRY(compile_each(&c, algorithm->program.steps, false));
    return emit(&c, ARCHSIM_DO_END, NULL);
}
