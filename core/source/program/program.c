/* The source that runs a program: each process is a small state machine over shared code. */
#include "core/source/program/program.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/map.h"
#include "core/runtime/background.h"
#include "core/source/program/nests.h"

static archsim_status advance(archsim_strand *strand);

archsim_env archsim_strand_env(archsim_strand *strand, const archsim_instruction *instruction)
{
    const archsim_run_context *run = strand->program->run;
    archsim_env env = {run->globals, strand->locals, 0};
    if (instruction->draws) {
        archsim_prevent_fold(strand->program->engine, ARCHSIM_BECAUSE_OF_DRAWS);
        strand->effects++;
    } else if (!run->options->jitter) {
        return env;
    }
    env.random_key =
        archsim_hash(run->options->seed, (uint64_t)strand->rank << 32 | (uint64_t)strand->at);
    for (int32_t depth = 0; depth < instruction->depth; depth++)
        env.random_key = archsim_hash(env.random_key, (uint64_t)strand->frames[depth].loop.index);
    return env;
}

static archsim_status one_ended(archsim_strand *strand)
{
    if (--strand->pending > 0 || !strand->waiting)
        return ARCHSIM_OK;
    strand->waiting = false;
    strand->at++;
    return advance(strand);
}

static archsim_status operation_done(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)engine, (void)token;
    return one_ended(ARCHSIM_HOLDER(waiter, archsim_strand, waiter));
}

void archsim_strand_copy(archsim_strand *to, const archsim_strand *from)
{
    memcpy(to, from, from->program->strand_bytes);
    to->frames = (archsim_frame *)&to->locals[from->program->run->algorithm->program.local_count];
}

/* A copy of parent, or a new process if that is NULL. */
static archsim_strand *new_strand(archsim_program *program, archsim_strand *parent)
{
    archsim_strand *strand =
        archsim_free_list_take(&program->free_strands, &program->run->arena, program->strand_bytes);
    if (!strand)
        return NULL;
    if (parent)
        memcpy(strand, parent, program->strand_bytes);
    strand->waiter.done = operation_done;
    strand->program = program;
    strand->parent = parent;
    strand->pending = 0;
    strand->frames = (archsim_frame *)&strand->locals[program->run->algorithm->program.local_count];
    archsim_ring_append(&program->strands, &strand->ring);
    return strand;
}

static archsim_status branch(archsim_strand *parent, const archsim_instruction *instruction)
{
    archsim_strand *child = new_strand(parent->program, parent);
    if (!child)
        return archsim_no_memory(parent->program->run->err);
    child->at++;
    child->own_depth = instruction->depth;
    parent->pending++;
    ARCHSIM_TRY(advance(child));
    parent->effects++;
    return ARCHSIM_OK;
}

static archsim_status end_strand(archsim_strand *strand)
{
    archsim_strand *parent = strand->parent;
    archsim_ring_remove(&strand->program->strands, &strand->ring);
    archsim_free_list_give(&strand->program->free_strands, strand);
    return parent ? one_ended(parent) : ARCHSIM_OK;
}

static archsim_status evaluate(archsim_strand *strand, archsim_instruction *instruction,
                               archsim_value *value)
{
    if (!instruction->step->value) {
        archsim_prevent_fold(strand->program->engine, ARCHSIM_BECAUSE_OF_DRAWS);
        *value = archsim_real(archsim_now_s(strand->program->engine));
        return ARCHSIM_OK;
    }
    archsim_memo *memo = &instruction->memo;
    if (!archsim_memo_holds(memo, strand->locals)) {
        archsim_env env = archsim_strand_env(strand, instruction);
        archsim_status status = archsim_expr_eval(instruction->step->value, &env, &memo->value,
                                                  strand->program->run->err);
        memo->is_known &= status == ARCHSIM_OK;
        ARCHSIM_TRY(status);
    }
    *value = memo->value;
    return ARCHSIM_OK;
}

static archsim_status count_iterations(const archsim_strand *strand, const archsim_step *step,
                                       const archsim_env *env, int64_t *times)
{
    archsim_error *err = strand->program->run->err;
    ARCHSIM_TRY(archsim_expr_whole(step->value, env, times, err));
    if (*times < 0)
        return archsim_bad_input(err, step->location,
                                 "on rank %d, times=\"%s\" is %" PRId64 "; it must not be negative",
                                 strand->rank, archsim_expr_text(step->value), *times);
    return ARCHSIM_OK;
}

static archsim_status merge_loop(archsim_strand *strand, const archsim_instruction *instruction,
                                 int32_t *next)
{
    archsim_env env = archsim_strand_env(strand, instruction);
    int64_t times;
    ARCHSIM_TRY(count_iterations(strand, instruction->step, &env, &times));
    strand->locals[instruction->step->merged_slot] =
        archsim_real((double)times * archsim_merged_times(strand, instruction));
    *next = times > 0 ? *next : instruction->target;
    return ARCHSIM_OK;
}

static archsim_status enter_loop(archsim_strand *strand, archsim_instruction *instruction)
{
    const archsim_step *step = instruction->step;
    archsim_env env = archsim_strand_env(strand, instruction);
    int64_t times;
    ARCHSIM_TRY(count_iterations(strand, step, &env, &times));
    if (!instruction->entered)
        ARCHSIM_TRY(archsim_nest_check(step, times, &env, strand->program->run->err));
    instruction->entered = true;
    archsim_frame *frame = &strand->frames[instruction->depth];
    archsim_loop_enter(strand->program->engine, instruction->watch, times, &frame->loop);
    frame->step = step;
    frame->effects = strand->effects - 1;
    return ARCHSIM_OK;
}

static archsim_status turn_loop(archsim_strand *strand, const archsim_instruction *instruction,
                                int32_t *next)
{
    archsim_frame *frame = &strand->frames[instruction->depth];
    int slot = instruction->step->slot;
    /* An iteration that did nothing, and cannot tell itself from the next, stands for all. */
    if (frame->loop.left == 0 || (slot < 0 && frame->effects == strand->effects)) {
        archsim_loop_leave(strand->program->engine, &frame->loop);
        *next = instruction->target;
        return ARCHSIM_OK;
    }
    frame->effects = strand->effects;
    ARCHSIM_TRY(archsim_loop_turn(strand->program->engine, &frame->loop));
    if (slot >= 0)
        strand->locals[slot] = archsim_integer(frame->loop.index);
    return ARCHSIM_OK;
}

/* Run until the strand waits or ends. */
static archsim_status advance(archsim_strand *strand)
{
    for (archsim_instruction *code = strand->program->code.list.items;;) {
        archsim_instruction *instruction = &code[strand->at];
        int32_t next = strand->at + 1;
        archsim_value test;
        switch (instruction->opcode) {
        case ARCHSIM_DO_LET:
            ARCHSIM_TRY(evaluate(strand, instruction, &strand->locals[instruction->step->slot]));
            break;
        case ARCHSIM_DO_JUMP:
            next = instruction->target;
            break;
        case ARCHSIM_DO_JUMP_UNLESS:
            ARCHSIM_TRY(evaluate(strand, instruction, &test));
            next = archsim_value_real(test) != 0 ? next : instruction->target;
            break;
        case ARCHSIM_DO_ENTER:
            ARCHSIM_TRY(enter_loop(strand, instruction));
            break;
        case ARCHSIM_DO_TURN:
            ARCHSIM_TRY(turn_loop(strand, instruction, &next));
            break;
        case ARCHSIM_DO_MERGE:
            ARCHSIM_TRY(merge_loop(strand, instruction, &next));
            break;
        case ARCHSIM_DO_BRANCH:
            ARCHSIM_TRY(branch(strand, instruction));
            next = instruction->target;
            break;
        case ARCHSIM_DO_OPERATION:
            ARCHSIM_TRY(archsim_strand_issue(strand, instruction));
            strand->waiting = instruction->blocks && strand->pending > 0;
            break;
        case ARCHSIM_DO_JOIN:
            strand->waiting = strand->pending > 0;
            break;
        case ARCHSIM_DO_END:
            return end_strand(strand);
        }
        if (strand->waiting)
            return ARCHSIM_OK;
        strand->at = next;
    }
}

archsim_status archsim_strand_set_up(archsim_program *program, archsim_strand *strand, int32_t rank)
{
    const archsim_algorithm *algorithm = program->run->algorithm;
    strand->program = program;
    strand->frames = (archsim_frame *)&strand->locals[algorithm->program.local_count];
    strand->rank = rank;
    strand->at = 0;
    strand->locals[ARCHSIM_LOCAL_RANK] = archsim_integer(rank);
    for (size_t i = 0; i < algorithm->program.groups.count; i++) {
        const archsim_membership *own =
            &program->memberships[i * (size_t)program->process_count + (size_t)rank];
        strand->locals[algorithm->program.groups.items[i].rank_slot] = archsim_integer(own->member);
        strand->locals[algorithm->program.groups.items[i].procs_slot] = archsim_integer(own->size);
    }
    for (; strand->at < program->code.start; strand->at++) {
        archsim_instruction *let = &program->code.list.items[strand->at];
        ARCHSIM_TRY(evaluate(strand, let, &strand->locals[let->step->slot]));
    }
    return ARCHSIM_OK;
}

static archsim_status set_up_process(archsim_program *program, int32_t rank)
{
    const archsim_run_context *run = program->run;
    const archsim_algorithm *algorithm = run->algorithm;
    archsim_strand *strand = new_strand(program, NULL);
    if (!strand)
        return archsim_no_memory(run->err);
    ARCHSIM_TRY(archsim_strand_set_up(program, strand, rank));
    archsim_env env = {run->globals, strand->locals,
                       archsim_hash(run->options->seed, (uint64_t)rank)};
    for (size_t i = 0; i < algorithm->data.count; i++) {
        const archsim_data *data = &algorithm->data.items[i];
        double bytes;
        ARCHSIM_TRY(archsim_amount_bytes(&data->amount, &env, &bytes, run->err));
        ARCHSIM_TRY(
            archsim_lane_hold(program->engine, rank, data->amount.type, bytes, data->location));
    }
    return algorithm->program.loads ? archsim_load_attach(program->engine, rank, strand->locals)
                                    : ARCHSIM_OK;
}

static archsim_status open_program(archsim_engine *engine, archsim_run_context *run, void **state)
{
    archsim_program *program = archsim_arena_alloc(&run->arena, 1, sizeof *program);
    if (!program)
        return archsim_no_memory(run->err);
    *program = (archsim_program){
        .engine = engine, .run = run, .process_count = (int32_t)run->placement.process_count};
    *state = program;
    ARCHSIM_TRY(archsim_code_compile(engine, run, &program->code));
    program->strand_bytes = sizeof(archsim_strand) +
                            (size_t)run->algorithm->program.local_count * sizeof(archsim_value) +
                            (size_t)program->code.deepest * sizeof(archsim_frame);
    ARCHSIM_TRY(archsim_groups_form(program));
    ARCHSIM_TRY(archsim_loops_watch(program));
    return archsim_program_find_symmetry(program);
}

static archsim_status prepare(archsim_engine *engine, archsim_run_context *run, void **state)
{
    (void)engine;
    for (int32_t rank = 0; (size_t)rank < archsim_lane_count(run); rank++)
        ARCHSIM_TRY(set_up_process(*state, rank));
    return ARCHSIM_OK;
}

static archsim_status start(archsim_engine *engine, void *state)
{
    (void)engine;
    archsim_program *program = state;
    /* Branches join the list behind the processes. */
    archsim_ring *ring = program->strands;
    for (int32_t rank = 0; (size_t)rank < archsim_lane_count(program->run); rank++) {
        archsim_strand *strand = ARCHSIM_HOLDER(ring, archsim_strand, ring);
        ring = ring->next;
        ARCHSIM_TRY(advance(strand));
    }
    return ARCHSIM_OK;
}

/* Locals need no word: they follow from the rank, the indices that are read, and the draws. */
static void describe(void *state, archsim_snapshot *snapshot)
{
    archsim_program *program = state;
    for (archsim_ring *ring = program->strands; ring;
         ring = archsim_ring_next(program->strands, ring)) {
        archsim_strand *strand = ARCHSIM_HOLDER(ring, archsim_strand, ring);
        uint64_t parent = strand->parent ? (uint64_t)strand->parent->waiter.mark : 0;
        strand->waiter.mark =
            archsim_snapshot_word(snapshot, strand->rank, parent ^ (uint64_t)strand->at << 32);
        for (int32_t depth = 0; depth < program->code.list.items[strand->at].depth; depth++) {
            archsim_frame *frame = &strand->frames[depth];
            if (frame->step->slot >= 0)
                archsim_snapshot_word(snapshot, strand->rank, (uint64_t)frame->loop.index);
            if (depth >= strand->own_depth)
                archsim_snapshot_loop(snapshot, strand->rank, &frame->loop);
        }
    }
}

static void finish(void *state)
{
    archsim_loops_release(state);
    free(((archsim_program *)state)->code.list.items);
}

const archsim_source_kind archsim_program_source = {.open = open_program,
                                                    .prepare = prepare,
                                                    .start = start,
                                                    .describe = describe,
                                                    .finish = finish,
                                                    .stays_on_lane = true};
