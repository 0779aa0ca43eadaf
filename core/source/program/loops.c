/*
 * What the engine is told of each loop. Where an index or a draw may pick unusual iterations, each
 * iteration's tests, times and sizes are evaluated on all ranks, and their magnitudes classify it.
 */
#include <stdlib.h>

#include "core/base/map.h"
#include "core/source/program/walk.h"

#define MOST_EVALUATIONS 1e10
enum {
    AMOUNTS = 6,
    MOST_KNOWN = 1 << 16,
    FEW_PATTERNS = 16,
    ALL_TO_ALL_KINDS = 1 << ARCHSIM_BARRIER | 1 << ARCHSIM_ALLREDUCE | 1 << ARCHSIM_ALLGATHER |
                       1 << ARCHSIM_ALLTOALL | 1 << ARCHSIM_REDUCE_SCATTER,
    MAGNITUDE_SHIFT = 51 /* leaves a double's exponent and one more bit */
};

/** One expression's values in an iteration, over all ranks. */
typedef struct {
    const archsim_expr *expr;
    double sum, most;
} feature;

typedef struct archsim_loop_survey {
    archsim_classifier classifier;
    archsim_walk walk;
    struct archsim_loop_survey *next;
    archsim_program *program;
    const archsim_instruction *enter;
    int32_t body, end;
    bool draws; /* a draw may pick an iteration */
    ARCHSIM_ARRAY(feature) features;
    int32_t *first_feature; /* for each instruction of the body, and one past the last */
    uint64_t *shared; /* for each: the locals that follow from the index, alike on all ranks */
    ARCHSIM_ARRAY(int32_t) deciding; /* instructions with features, or with a value for one */
    ARCHSIM_ARRAY(const archsim_strand *) strands;
    archsim_strand *copy;
    archsim_map known; /* signatures, by all that the index contributes */
} survey;

static archsim_status add_values(archsim_walk *walk, archsim_strand *strand, const archsim_env *env)
{
    survey *s = ARCHSIM_HOLDER(walk, survey, walk);
    const int32_t *first = &s->first_feature[strand->at - s->body];
    for (feature *f = &s->features.items[first[0]]; f < &s->features.items[first[1]]; f++) {
        archsim_value value;
        ARCHSIM_TRY(archsim_expr_eval(f->expr, env, &value, s->program->run->err));
        double real = archsim_value_real(value);
        real = s->program->code.list.items[strand->at].opcode == ARCHSIM_DO_JUMP_UNLESS ? real != 0
                                                                                        : real;
        f->sum += real;
        f->most = real > f->most ? real : f->most;
    }
    return ARCHSIM_OK;
}

static void begin_iteration(survey *s, const archsim_strand *strand, int64_t index)
{
    archsim_strand_copy(s->copy, strand);
    s->copy->at = s->body;
    s->copy->frames[s->enter->depth].loop.index = index;
    if (s->enter->step->slot >= 0)
        s->copy->locals[s->enter->step->slot] = archsim_integer(index);
}

/* Without draws, iterations with equal keys do the same on every rank. */
static uint64_t key_of(survey *s, int64_t index)
{
    begin_iteration(s, s->strands.items[0], index);
    archsim_env env = {s->program->run->globals, s->copy->locals, 0};
    uint64_t key = 0;
    for (size_t n = 0; n < s->deciding.count; n++) {
        int32_t at = s->deciding.items[n];
        const archsim_instruction *instruction = &s->enter[2 + at];
        const archsim_step *step = instruction->step;
        if (instruction->opcode == ARCHSIM_DO_LET) {
            bool is_shared = s->shared[at + 1] >> step->slot & 1;
            if (!is_shared)
                key = archsim_hash(key, archsim_expr_fingerprint(step->value, &env, s->shared[at]));
            else if (archsim_expr_eval(step->value, &env, &s->copy->locals[step->slot], NULL) !=
                     ARCHSIM_OK)
                key = archsim_hash(key, (uint64_t)index);
        }
        for (int32_t i = s->first_feature[at]; i < s->first_feature[at + 1]; i++)
            key = archsim_hash(
                key, archsim_expr_fingerprint(s->features.items[i].expr, &env, s->shared[at]));
    }
    return key;
}

static uint64_t magnitude(double value)
{
    return archsim_bits_of(value) >> MAGNITUDE_SHIFT;
}

static archsim_status signature_of(archsim_classifier *classifier, int64_t index,
                                   uint64_t *signature)
{
    survey *s = ARCHSIM_HOLDER(classifier, survey, classifier);
    bool may_recur = !s->draws && (s->strands.count > 1 || s->known.count < MOST_KNOWN);
    uint64_t key = may_recur ? key_of(s, index) : 0;
    int64_t known = may_recur ? archsim_map_find(&s->known, key) : -1;
    *signature = (uint64_t)known;
    if (known >= 0)
        return ARCHSIM_OK;
    for (size_t i = 0; i < s->strands.count; i++) {
        begin_iteration(s, s->strands.items[i], index);
        ARCHSIM_TRY(archsim_strand_walk(&s->walk, s->copy, s->end));
    }
    for (feature *f = s->features.items; f < s->features.items + s->features.count; f++) {
        *signature = archsim_hash(*signature, magnitude(f->sum) << 16 | magnitude(f->most)) >> 2;
        f->sum = f->most = 0;
    }
    if (may_recur && s->known.count < MOST_KNOWN &&
        !archsim_map_put(&s->known, key, (int64_t)*signature))
        return archsim_no_memory(s->program->run->err);
    return ARCHSIM_OK;
}

/* Whether all ranks evaluate the same, so that one stands for all. */
static bool is_uniform(const survey *s)
{
    bool uniform = !s->draws;
    for (int32_t at = 0; uniform && at < s->end - s->body; at++) {
        const archsim_instruction *instruction = &s->enter[2 + at];
        bool guards = archsim_is_decision(instruction);
        int32_t end =
            guards ? instruction[instruction->opcode == ARCHSIM_DO_ENTER].target - s->body : 0;
        if (guards && s->first_feature[instruction->step->otherwise ? s->end - s->body : end] >
                          s->first_feature[at])
            uniform = !(archsim_expr_locals(instruction->step->value) & ~s->shared[at]);
        for (int32_t i = s->first_feature[at]; i < s->first_feature[at + 1]; i++)
            uniform &= !(archsim_expr_locals(s->features.items[i].expr) & ~s->shared[at]);
    }
    return uniform;
}

static archsim_status has_few_patterns(survey *s, int64_t end, bool *few)
{
    archsim_map keys = {0};
    bool stored = true;
    for (int64_t index = 0; index < end && stored && keys.count <= FEW_PATTERNS; index++)
        stored = archsim_map_put(&keys, key_of(s, index), 0);
    *few = keys.count <= FEW_PATTERNS;
    archsim_map_clear(&keys);
    return stored ? ARCHSIM_OK : archsim_no_memory(s->program->run->err);
}

static archsim_status begin(archsim_classifier *classifier, int64_t iterations, bool *allowed)
{
    survey *s = ARCHSIM_HOLDER(classifier, survey, classifier);
    archsim_program *program = s->program;
    bool uniform = is_uniform(s);
    archsim_map_clear(&s->known);
    s->strands.count = 0;
    for (archsim_ring *ring = program->strands; ring && !(uniform && s->strands.count);
         ring = archsim_ring_next(program->strands, ring)) {
        const archsim_strand *strand = ARCHSIM_HOLDER(ring, archsim_strand, ring);
        if (strand->at >= s->body && strand->at < s->end && strand->own_depth <= s->enter->depth &&
            !archsim_array_push(&s->strands, strand))
            return archsim_no_memory(program->run->err);
    }
    double ranks = s->draws ? (double)s->strands.count : 1;
    *allowed = s->strands.count > 0 &&
               (double)iterations * ranks * (double)s->features.count <= MOST_EVALUATIONS;
    /* Where processes only meet their neighbours, delays on different ranks may overlap, and how
     * far they do depends on the order of the iterations. */
    if (!*allowed || classifier->synchronises || uniform || s->strands.count == 1)
        return ARCHSIM_OK;
    *allowed = false;
    return s->draws ? ARCHSIM_OK
                    : has_few_patterns(s, s->strands.items[0]->frames[s->enter->depth].loop.total,
                                       allowed);
}

/** What the locals depend on, at one instruction of a loop. */
typedef struct {
    uint64_t picked; /* by the index, or by a draw that can jump */
    uint64_t drawn, uneven;
} dependence;

static bool is_picked(const archsim_expr *expr, const dependence *d, bool decides, bool *by_draw)
{
    if (!expr)
        return false;
    bool drawn = archsim_expr_is_random(expr) || archsim_expr_locals(expr) & d->drawn;
    bool picked = archsim_expr_locals(expr) & d->picked ||
                  (drawn && (decides || archsim_expr_jumps(expr, d->drawn)));
    *by_draw |= picked && drawn;
    return picked;
}

static void set_slot(uint64_t *slots, int slot, bool member)
{
    *slots = (*slots & ~(1ULL << slot)) | (uint64_t)member << slot;
}

static void follow_let(const archsim_step *let, dependence *d)
{
    bool ignored = false, is_random = archsim_expr_is_random(let->value);
    uint64_t reads = archsim_expr_locals(let->value);
    set_slot(&d->picked, let->slot, is_picked(let->value, d, false, &ignored));
    set_slot(&d->uneven, let->slot, is_random || reads & d->uneven);
    set_slot(&d->drawn, let->slot, is_random || reads & d->drawn);
}

static bool list_features(survey *s, const archsim_instruction *instruction, dependence *d)
{
    const archsim_step *step = instruction->step;
    bool operates = instruction->opcode == ARCHSIM_DO_OPERATION;
    if (instruction->opcode == ARCHSIM_DO_LET)
        follow_let(step, d);
    if (!operates && !archsim_is_decision(instruction))
        return true;
    /* Peers, roots and tags change who talks, not how much. */
    bool is_amount = !operates || step->kind == ARCHSIM_STEP_SLEEP || step->pool;
    const archsim_expr *amounts[AMOUNTS] = {is_amount ? step->value : NULL,
                                            step->amount.count,
                                            step->cost.time,
                                            step->cost.count,
                                            step->cost.bytes,
                                            step->cost.working_set};
    for (int i = 0; i < AMOUNTS; i++) {
        if (is_picked(amounts[i], d, !operates, &s->draws) &&
            !archsim_array_push(&s->features, (feature){.expr = amounts[i]}))
            return false;
    }
    if (instruction->opcode == ARCHSIM_DO_ENTER && step->slot >= 0) {
        set_slot(&d->picked, step->slot, false);
        set_slot(&d->drawn, step->slot, false);
        set_slot(&d->uneven, step->slot, true);
    }
    return true;
}

static bool list_deciding(survey *s)
{
    const archsim_instruction *body = s->enter + 2;
    uint64_t needed = 0;
    for (size_t i = 0; i < s->features.count; i++)
        needed |= archsim_expr_locals(s->features.items[i].expr);
    for (int32_t at = s->end - s->body; at-- > 0;) {
        if (body[at].opcode == ARCHSIM_DO_LET && needed >> body[at].step->slot & 1)
            needed |= archsim_expr_locals(body[at].step->value);
    }
    for (int32_t at = 0; at < s->end - s->body; at++) {
        bool decides = body[at].opcode == ARCHSIM_DO_LET
                           ? needed >> body[at].step->slot & 1
                           : s->first_feature[at + 1] > s->first_feature[at];
        if (decides && !archsim_array_push(&s->deciding, at))
            return false;
    }
    return true;
}

static bool synchronises(const archsim_step *step)
{
    for (; step; step = step->next) {
        bool is_block = step->kind == ARCHSIM_STEP_SEQUENCE || step->kind == ARCHSIM_STEP_PARALLEL;
        bool by_all = step->kind == ARCHSIM_STEP_COLLECTIVE && step->group < 0;
        if ((is_block && synchronises(step->body)) ||
            (by_all && ALL_TO_ALL_KINDS >> step->collective & 1))
            return true;
    }
    return false;
}

static bool make_survey(archsim_program *program, int32_t entry, archsim_loop_traits *traits)
{
    archsim_arena *arena = &program->run->arena;
    const archsim_instruction *enter = &program->code.list.items[entry];
    size_t length = (size_t)(enter[1].target - entry - 3);
    survey *s = archsim_arena_alloc(arena, 1, sizeof *s);
    if (!s)
        return false;
    *s = (survey){{begin, signature_of, synchronises(enter->step->body)},
                  .next = program->surveys,
                  program,
                  enter,
                  entry + 2,
                  enter[1].target - 1,
                  .first_feature = archsim_arena_alloc(arena, length + 1, sizeof(int32_t)),
                  .shared = archsim_arena_alloc(arena, length + 1, sizeof(uint64_t)),
                  .copy = archsim_arena_alloc(arena, 1, program->strand_bytes)};
    program->surveys = s;
    s->walk = (archsim_walk){add_values, s->first_feature, s->body};
    if (!s->first_feature || !s->shared || !s->copy)
        return false;
    dependence d = {.picked = enter->step->slot < 0 ? 0 : 1ULL << enter->step->slot,
                    .uneven = enter->uneven_locals | 1ULL << ARCHSIM_LOCAL_PEER};
    d.uneven &= ~d.picked;
    for (size_t at = 0; at < length; at++) {
        s->shared[at] = ~d.uneven;
        if (!list_features(s, &enter[2 + at], &d))
            return false;
        s->first_feature[at + 1] = (int32_t)s->features.count;
    }
    s->shared[length] = ~d.uneven;
    if (s->features.count > 0 || traits->reads_index)
        traits->classifier = &s->classifier;
    return list_deciding(s);
}

static bool is_exchange_of_all(const archsim_program *program, const archsim_step *step)
{
    if (step->kind != ARCHSIM_STEP_COLLECTIVE || step->collective != ARCHSIM_ALLTOALL ||
        (step->method && step->method->delivery != ARCHSIM_TOGETHER))
        return false;
    return step->group < 0 ||
           program->memberships[(int64_t)step->group * program->process_count].size ==
               program->process_count;
}

static archsim_loop_traits traits_of(const archsim_program *program,
                                     const archsim_instruction *enter, int32_t length)
{
    archsim_loop_traits traits = {.reads_index = enter->step->slot >= 0 || enter->step->concurrent,
                                  .is_whole = enter->step->concurrent};
    for (const archsim_instruction *within = enter + 2; within < enter + length; within++) {
        const archsim_step *step = within->step;
        if (!step)
            continue;
        bool reads_clock = within->opcode == ARCHSIM_DO_LET && !step->value;
        traits.is_whole |= reads_clock || (step->pool && traits.reads_index);
        traits.prefers_exchange |= is_exchange_of_all(program, step);
    }
    return traits;
}

archsim_status archsim_loops_watch(archsim_program *program)
{
    for (int32_t at = 0; (size_t)at < program->code.list.count; at++) {
        archsim_instruction *enter = &program->code.list.items[at];
        if (enter->opcode != ARCHSIM_DO_ENTER)
            continue;
        archsim_loop_traits traits = traits_of(program, enter, enter[1].target - at);
        bool may_vary = !traits.is_whole && (traits.reads_index || enter->body_draws);
        if ((may_vary && !make_survey(program, at, &traits)) ||
            !(enter->watch = archsim_watch_create(program->engine, enter->step->location, traits)))
            return archsim_no_memory(program->run->err);
    }
    return ARCHSIM_OK;
}

void archsim_loops_release(archsim_program *program)
{
    for (survey *s = program->surveys; s; s = s->next) {
        free(s->features.items);
        free(s->deciding.items);
        free(s->strands.items);
        archsim_map_clear(&s->known);
    }
}
