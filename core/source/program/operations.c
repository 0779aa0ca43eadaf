/* Turning a program's operations into the engine's. */
#include <inttypes.h>

#include "core/base/map.h"
#include "core/runtime/deferred.h"
#include "core/runtime/pool/enter.h"
#include "core/source/program/program.h"

#define PEER_SLOT (1ULL << ARCHSIM_LOCAL_PEER)

typedef struct {
    archsim_strand *strand;
    archsim_instruction *instruction;
    const archsim_step *step;
    archsim_engine *engine;
    archsim_error *err;
    archsim_env env;
    archsim_request request;
} operation;

static void count_pending(const operation *o)
{
    o->strand->pending++;
    o->strand->effects++;
}

static archsim_status issue_compute(const operation *o)
{
    archsim_memo *memo = &o->instruction->memo;
    if (!archsim_memo_holds(memo, o->env.locals))
        ARCHSIM_TRY(archsim_work_evaluate(&o->step->cost, &o->env, &memo->work, o->err));
    archsim_work work = memo->work;
    work.random_key = o->env.random_key;
    if (!work.block && work.count == 0 && work.bytes == 0 && work.time_s == 0)
        return ARCHSIM_OK;
    work.alone = o->instruction->blocks && !o->strand->parent;
    count_pending(o);
    return archsim_issue_compute(o->engine, &o->request, &work);
}

static archsim_status size_of(const operation *o, double *bytes)
{
    archsim_memo *memo = &o->instruction->memo;
    if (!archsim_memo_holds(memo, o->env.locals)) {
        archsim_status status =
            archsim_amount_bytes(&o->step->amount, &o->env, &memo->bytes, o->err);
        memo->is_known &= status == ARCHSIM_OK;
        ARCHSIM_TRY(status);
    }
    *bytes = memo->bytes;
    return ARCHSIM_OK;
}

static archsim_status issue_sleep(const operation *o)
{
    double delay_s;
    ARCHSIM_TRY(archsim_expr_amount(o->step->value, &o->env, &delay_s, o->err));
    count_pending(o);
    return archsim_issue_sleep(o->engine, &o->request, archsim_times(&o->request) * delay_s);
}

static archsim_status issue_io(const operation *o)
{
    archsim_io io = {.writes = o->step->kind == ARCHSIM_STEP_WRITE};
    ARCHSIM_TRY(archsim_amount_bytes(&o->step->amount, &o->env, &io.bytes, o->err));
    if (io.bytes == 0)
        return ARCHSIM_OK;
    int64_t stripes = 0;
    if (o->step->value)
        ARCHSIM_TRY(archsim_expr_whole(o->step->value, &o->env, &stripes, o->err));
    if (stripes < -1 || stripes > ARCHSIM_MAX_STRIPES)
        return archsim_bad_input(o->err, o->step->location,
                                 "the file has %" PRId64 " stripes; give 1 to %d, or -1 for all",
                                 stripes, ARCHSIM_MAX_STRIPES);
    io.stripes = stripes > 0 ? (int32_t)stripes : 0;
    count_pending(o);
    return archsim_issue_io(o->engine, &o->request, io);
}

static archsim_status evaluate_member(const operation *o, const archsim_membership *group,
                                      const char *attribute, int32_t *member)
{
    int64_t number;
    ARCHSIM_TRY(archsim_expr_whole(o->step->value, &o->env, &number, o->err));
    if (number < 0 || number >= group->size)
        return archsim_bad_input(o->err, o->step->location,
                                 "on rank %d, %s=\"%s\" is %" PRId64 ", but the %s has ranks 0 to "
                                 "%d; wrap it with %% or guard it with <if>",
                                 o->strand->rank, attribute, archsim_expr_text(o->step->value),
                                 number, group->ranks ? "group" : "run", group->size - 1);
    *member = (int32_t)number;
    return ARCHSIM_OK;
}

static archsim_status send_deferred(const operation *o, archsim_envelope envelope, double bytes)
{
    const archsim_step *step = o->step;
    archsim_deferred transfer = {.request = o->request, .type = step->amount.type, .bytes = bytes};
    ARCHSIM_TRY(
        archsim_deferred_policy(o->engine, &step->defer, &o->env, step->location, &transfer));
    if (transfer.policy == archsim_deferrals || envelope.peer == o->request.lane)
        return archsim_issue_send(o->engine, &o->request, envelope, transfer.type, bytes);
    return archsim_issue_deferred(o->engine, transfer, envelope);
}

static inline archsim_status address(const operation *o, const archsim_membership *group,
                                     archsim_envelope *out)
{
    const archsim_step *step = o->step;
    bool sends = step->kind == ARCHSIM_STEP_SEND;
    archsim_envelope envelope = {ARCHSIM_ANY, archsim_comm_context(group->comm),
                                 sends ? 0 : ARCHSIM_ANY};
    if (step->value) {
        ARCHSIM_TRY(evaluate_member(o, group, sends ? "to" : "from", &envelope.peer));
        envelope.peer = group->ranks ? group->ranks[envelope.peer] : envelope.peer;
    }
    if (step->tag) {
        ARCHSIM_TRY(archsim_expr_whole(step->tag, &o->env, &envelope.tag, o->err));
        if (envelope.tag < 0)
            return archsim_bad_input(o->err, step->location,
                                     "on rank %d the tag is %" PRId64 "; it must not be negative",
                                     o->strand->rank, envelope.tag);
    }
    *out = envelope;
    return ARCHSIM_OK;
}

static archsim_status issue_message(const operation *o, const archsim_membership *group)
{
    const archsim_step *step = o->step;
    archsim_envelope envelope;
    ARCHSIM_TRY(address(o, group, &envelope));
    count_pending(o);
    if (step->kind != ARCHSIM_STEP_SEND)
        return archsim_issue_receive(o->engine, &o->request, envelope);
    double bytes;
    ARCHSIM_TRY(size_of(o, &bytes));
    if (step->defer.policy.text)
        return send_deferred(o, envelope, bytes);
    return archsim_issue_send(o->engine, &o->request, envelope, step->amount.type, bytes);
}

/* The strand waits in the all-to-all's instruction. */
static archsim_status bytes_for_peer(void *context, int32_t peer, double *bytes)
{
    archsim_strand *strand = context;
    const archsim_instruction *instruction = &strand->program->code.list.items[strand->at];
    archsim_env env = archsim_strand_env(strand, instruction);
    env.random_key += (uint64_t)peer;
    strand->locals[ARCHSIM_LOCAL_PEER] = archsim_integer(peer);
    return archsim_amount_bytes(&instruction->step->amount, &env, bytes, strand->program->run->err);
}

static archsim_status describe_pairs(const operation *o, archsim_pair_sizes *pairs)
{
    archsim_program *program = o->strand->program;
    const archsim_expr *size = o->step->amount.count;
    *pairs = (archsim_pair_sizes){bytes_for_peer, o->strand, o->env.random_key, NULL};
    if (o->instruction->draws)
        return ARCHSIM_OK;
    if (!o->instruction->peer_keys) {
        uint64_t *keys =
            archsim_arena_alloc(&program->run->arena, (size_t)program->process_count, sizeof *keys);
        if (!keys)
            return archsim_no_memory(o->err);
        for (int32_t peer = 0; peer < program->process_count; peer++) {
            o->strand->locals[ARCHSIM_LOCAL_PEER] = archsim_integer(peer);
            keys[peer] = archsim_expr_fingerprint(size, &o->env, PEER_SLOT);
        }
        o->instruction->peer_keys = keys;
    }
    pairs->peer_keys = o->instruction->peer_keys;
    pairs->sender_key =
        archsim_hash((uint64_t)o->strand->at, archsim_expr_fingerprint(size, &o->env, ~PEER_SLOT));
    return ARCHSIM_OK;
}

/* Messages that move together cannot wait one by one, so such an all-to-all is a linear one. */
static archsim_status defer_collective(const operation *o, archsim_collective *collective)
{
    archsim_deferred transfer = {0};
    ARCHSIM_TRY(
        archsim_deferred_policy(o->engine, &o->step->defer, &o->env, o->step->location, &transfer));
    if (transfer.policy == archsim_deferrals)
        return ARCHSIM_OK;
    collective->send = archsim_deferred_part;
    collective->deferral = transfer.policy;
    collective->delay_s = transfer.delay_s;
    if (collective->kind != ARCHSIM_ALLTOALL ||
        (collective->method && collective->method->delivery != ARCHSIM_TOGETHER))
        return ARCHSIM_OK;
    return archsim_collective_find(ARCHSIM_ALLTOALL, "linear", o->step->location,
                                   &collective->method, o->err);
}

static archsim_status describe_collective(const operation *o, const archsim_membership *group,
                                          archsim_collective *out)
{
    const archsim_step *step = o->step;
    archsim_collective collective = {
        .comm = group->comm,
        .member = group->member,
        .kind = step->collective,
        .method = step->method,
        .type = step->amount.type,
        /* A scatter's root cannot know the sizes that the others would work out. */
        .uneven = o->instruction->uneven && step->collective != ARCHSIM_SCATTER};
    if (step->method_param >= 0) {
        const archsim_param *param =
            &o->strand->program->run->algorithm->params.list.items[step->method_param];
        size_t choice = (size_t)archsim_value_real(o->env.globals[step->method_param]);
        ARCHSIM_TRY(archsim_collective_find(step->collective, param->choices[choice],
                                            step->location, &collective.method, o->err));
    }
    if (step->defer.policy.text)
        ARCHSIM_TRY(defer_collective(o, &collective));
    if (step->value)
        ARCHSIM_TRY(evaluate_member(o, group, "root", &collective.root));
    if (step->efficiency) {
        ARCHSIM_TRY(archsim_expr_amount(step->efficiency, &o->env, &collective.efficiency, o->err));
        if (!(collective.efficiency > 0 && collective.efficiency <= 1))
            return archsim_bad_input(o->err, step->location,
                                     "efficiency is %g; it must be above 0, and at most 1",
                                     collective.efficiency);
    }
    if (archsim_reads_peer(step))
        ARCHSIM_TRY(describe_pairs(o, &collective.pairs));
    else
        ARCHSIM_TRY(size_of(o, &collective.bytes));
    *out = collective;
    return ARCHSIM_OK;
}

static archsim_status issue_collective(const operation *o, const archsim_membership *group)
{
    archsim_collective collective;
    ARCHSIM_TRY(describe_collective(o, group, &collective));
    count_pending(o);
    return archsim_issue_collective(o->engine, &o->request, &collective);
}

static archsim_status enter_pool(const operation *o, archsim_membership group)
{
    count_pending(o);
    archsim_pool_entry entry = {o->step,
                                o->strand->at,
                                group,
                                o->request,
                                o->strand->locals,
                                o->env.random_key,
                                o->instruction->blocks && !o->strand->parent};
    return archsim_pool_enter(o->engine, &entry);
}

static inline operation operation_at(archsim_strand *strand, archsim_instruction *instruction,
                                     archsim_env env)
{
    const archsim_step *step = instruction->step;
    return (operation){strand,
                       instruction,
                       step,
                       strand->program->engine,
                       strand->program->run->err,
                       env,
                       {.waiter = &strand->waiter,
                        .lane = strand->rank,
                        .operation = step->operation,
                        .file = step->location.file,
                        .line = step->location.line,
                        .repeats = (float)(archsim_merged_times(strand, instruction) - 1)}};
}

static archsim_membership membership_of(const operation *o)
{
    const archsim_program *program = o->strand->program;
    if (o->step->group < 0)
        return (archsim_membership){program->world, NULL, o->strand->rank, program->process_count};
    return program->memberships[(int64_t)o->step->group * program->process_count + o->strand->rank];
}

archsim_status archsim_strand_issue(archsim_strand *strand, archsim_instruction *instruction)
{
    const archsim_step *step = instruction->step;
    operation o = operation_at(strand, instruction, archsim_strand_env(strand, instruction));
    if (step->kind == ARCHSIM_STEP_COMPUTE)
        return issue_compute(&o);
    if (step->kind == ARCHSIM_STEP_SLEEP)
        return issue_sleep(&o);
    if (step->kind == ARCHSIM_STEP_READ || step->kind == ARCHSIM_STEP_WRITE)
        return issue_io(&o);

    archsim_membership group = membership_of(&o);
    if (!group.comm)
        return ARCHSIM_OK;
    if (step->kind < ARCHSIM_STEP_COLLECTIVE)
        return issue_message(&o, &group);
    return step->pool ? enter_pool(&o, group) : issue_collective(&o, &group);
}

archsim_status archsim_strand_rehearse(archsim_strand *strand, const archsim_env *env,
                                       archsim_rehearsal *rehearsal)
{
    operation o = operation_at(strand, &strand->program->code.list.items[strand->at], *env);
    archsim_membership group = membership_of(&o);
    if (!group.comm)
        return ARCHSIM_OK;
    rehearsal->hash = archsim_hash(rehearsal->hash, (uint64_t)group.size);
    if (o.step->kind == ARCHSIM_STEP_COLLECTIVE) {
        archsim_collective collective;
        ARCHSIM_TRY(describe_collective(&o, &group, &collective));
        return archsim_rehearse_collective(o.engine, &o.request, collective, rehearsal);
    }
    archsim_envelope envelope;
    ARCHSIM_TRY(address(&o, &group, &envelope));
    rehearsal->hash += (uint64_t)envelope.tag;
    if (envelope.peer == ARCHSIM_ANY || envelope.tag > UINT32_MAX)
        return ARCHSIM_ERR_LIMIT;
    return rehearsal->message(rehearsal, o.step->kind == ARCHSIM_STEP_SEND, envelope.peer, 0);
}
