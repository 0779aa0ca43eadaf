/*
 * Finding the fewest nodes whose ranks stand for all. Each rank's program is rehearsed into a hash,
 * with its peers as distances, and ranks one block apart must agree.
 */
#include <stdlib.h>

#include "core/base/map.h"
#include "core/engine/rules.h"
#include "core/source/program/walk.h"

enum {
    FEWEST_RANKS = 256,
    MOST_STEPS = 2048, /* of one rank; a longer rehearsal may cost more than a sample of the run */
    PROBES = 8,
    AMOUNTS = 6
};

typedef struct {
    archsim_walk walk;
    archsim_rehearsal rehearsal;
    archsim_program *program;
    archsim_symmetry *symmetry;
    archsim_strand *strand;
    uint64_t *hashes; /* by rank; 0 until it is known */
    int32_t steps;
    bool adds_routes, is_hopeless;
} search;

static void add_real(search *s, double real)
{
    s->rehearsal.hash = archsim_mix(s->rehearsal.hash + archsim_bits_of(real)) + 1;
}

static archsim_status add_message(archsim_rehearsal *rehearsal, bool sends, int32_t rank,
                                  double bytes)
{
    search *s = ARCHSIM_HOLDER(rehearsal, search, rehearsal);
    int32_t own = s->strand->rank, distance = rank - own + (rank < own ? s->symmetry->ranks : 0);
    rehearsal->hash += 2 * (uint64_t)distance + sends;
    add_real(s, bytes);
    if (s->adds_routes && sends && !archsim_symmetry_add(s->symmetry, own, rank))
        return ARCHSIM_ERR_CAPACITY;
    return ++s->steps > MOST_STEPS ? ARCHSIM_ERR_LIMIT : ARCHSIM_OK;
}

static archsim_status add_step(archsim_walk *walk, archsim_strand *strand, const archsim_env *env)
{
    search *s = ARCHSIM_HOLDER(walk, search, walk);
    const archsim_step *step = s->program->code.list.items[strand->at].step;
    bool talks = step->kind == ARCHSIM_STEP_SEND || step->kind == ARCHSIM_STEP_RECEIVE ||
                 step->kind == ARCHSIM_STEP_COLLECTIVE;
    const archsim_expr *amounts[AMOUNTS] = {
        talks ? NULL : step->value, step->amount.count, step->cost.time,
        step->cost.count,           step->cost.bytes,   step->cost.working_set};
    add_real(s, strand->at);
    for (int i = 0; i < AMOUNTS; i++) {
        double amount = 0;
        if (amounts[i] && (archsim_expr_locals(amounts[i]) || step->kind == ARCHSIM_STEP_READ ||
                           step->kind == ARCHSIM_STEP_WRITE)) {
            ARCHSIM_TRY(archsim_expr_amount(amounts[i], env, &amount, NULL));
            add_real(s, amount);
        }
        if (amount > 0 && i == 1 && !talks)
            return ARCHSIM_ERR_LIMIT; /* a file, whose routes are not looked into */
    }
    if (++s->steps > MOST_STEPS)
        return ARCHSIM_ERR_LIMIT;
    return talks ? archsim_strand_rehearse(strand, env, &s->rehearsal) : ARCHSIM_OK;
}

static archsim_status rehearse(search *s, int32_t rank)
{
    const archsim_run_context *run = s->program->run;
    s->rehearsal.hash = 0;
    s->steps = 0;
    ARCHSIM_TRY(archsim_strand_set_up(s->program, s->strand, rank));
    for (size_t i = 0; i < run->algorithm->data.count; i++) {
        double bytes;
        ARCHSIM_TRY(
            archsim_amount_bytes(&run->algorithm->data.items[i].amount,
                                 &(archsim_env){run->globals, s->strand->locals,
                                                archsim_hash(run->options->seed, (uint64_t)rank)},
                                 &bytes, NULL));
        add_real(s, bytes);
    }
    ARCHSIM_TRY(archsim_strand_walk(&s->walk, s->strand, (int32_t)s->program->code.list.count));
    s->hashes[rank] = s->rehearsal.hash | 1;
    return ARCHSIM_OK;
}

/* Whatever fails here is left for the run itself to report. */
static bool is_like_first(search *s, int32_t rank)
{
    int32_t first = rank % s->symmetry->block;
    s->is_hopeless |= (!s->hashes[rank] && rehearse(s, rank) != ARCHSIM_OK) ||
                      (!s->hashes[first] && rehearse(s, first) != ARCHSIM_OK);
    return !s->is_hopeless && s->hashes[rank] == s->hashes[first];
}

/* A rank's messages pair by its communicator, so each lies in one block or is the same in all. */
static bool keeps_groups(const search *s, int32_t rank)
{
    const archsim_program *program = s->program;
    for (size_t i = 0; i < program->run->algorithm->program.groups.count; i++) {
        const archsim_membership *own =
            &program->memberships[i * (size_t)program->process_count + (size_t)rank];
        if (own->comm && own->ranks[own->size - 1] >= s->symmetry->block &&
            own[s->symmetry->block].comm != own->comm)
            return false;
    }
    return true;
}

static bool routes_agree(search *s)
{
    bool agree = true;
    s->adds_routes = true;
    s->rehearsal.reach = 0;
    for (int32_t rank = s->symmetry->block - 1; agree && rank >= 0; rank--)
        agree = keeps_groups(s, rank) && rehearse(s, rank) == ARCHSIM_OK &&
                s->rehearsal.reach < s->symmetry->block;
    s->adds_routes = false;
    return agree;
}

/* The cheapest checks come first. */
static bool holds(search *s)
{
    const archsim_symmetry *symmetry = s->symmetry;
    bool alike = is_like_first(s, symmetry->block) && is_like_first(s, symmetry->ranks - 1);
    uint64_t draws = 0;
    for (int i = 0; alike && i < PROBES; i++)
        alike = is_like_first(s, archsim_draw_below(&draws, symmetry->ranks));
    alike = alike && routes_agree(s);
    for (int32_t rank = symmetry->block; alike && rank < symmetry->ranks; rank++)
        alike =
            is_like_first(s, rank) &&
            (rank % (1 << 16) != 0 || archsim_check_cancelled(s->program->engine) == ARCHSIM_OK);
    return alike;
}

/* Mark what a rehearsal must look at. False if some step's effect cannot be foreseen. */
static bool mark_steps(const archsim_code *code, int32_t *wanted_before)
{
    for (size_t at = 0; at < code->list.count; at++) {
        const archsim_instruction *instruction = &code->list.items[at];
        const archsim_step *step = instruction->step;
        bool operates = instruction->opcode == ARCHSIM_DO_OPERATION;
        if (instruction->draws || (instruction->opcode == ARCHSIM_DO_LET && !step->value) ||
            (operates && (step->defer.policy.text || archsim_reads_peer(step))))
            return false;
        wanted_before[at + 1] =
            wanted_before[at] + (operates || instruction->opcode == ARCHSIM_DO_ENTER ||
                                 instruction->opcode == ARCHSIM_DO_MERGE);
    }
    return true;
}

archsim_status archsim_program_find_symmetry(archsim_program *program)
{
    archsim_run_context *run = program->run;
    const archsim_run_options *options = run->options;
    if (program->process_count < FEWEST_RANKS || options->no_fold || options->no_merge ||
        options->detail == ARCHSIM_LOG || (options->jitter && run->algorithm->blocks.count) ||
        run->algorithm->program.loads || run->short_cuts == ARCHSIM_NO_SHORT_CUTS ||
        !archsim_rules_of(program->engine)->merges_ranks)
        return ARCHSIM_OK;
    int32_t *wanted_before =
        archsim_arena_alloc(&run->arena, program->code.list.count + 1, sizeof *wanted_before);
    search s = {{add_step, wanted_before, 0},
                {.message = add_message},
                program,
                &run->symmetry,
                archsim_arena_alloc(&run->arena, 1, program->strand_bytes),
                .hashes = calloc((size_t)program->process_count, sizeof(uint64_t))};
    bool found = false, has_room = wanted_before && s.strand && s.hashes;
    s.is_hopeless = !has_room || !mark_steps(&program->code, wanted_before) ||
                    !archsim_symmetry_open(s.symmetry, run->hardware, &run->placement);
    for (int32_t nodes = 1; !found && !s.is_hopeless && nodes <= run->placement.nodes / 2;
         nodes++) {
        if (run->placement.nodes % nodes != 0)
            continue;
        archsim_symmetry_try(s.symmetry, nodes);
        found = holds(&s);
    }
    if (!found)
        archsim_symmetry_clear(s.symmetry);
    free(s.hashes);
    return has_room ? archsim_check_cancelled(program->engine) : archsim_no_memory(run->err);
}
