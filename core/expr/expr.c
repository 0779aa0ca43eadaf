/* Evaluating compiled expressions. */
#include "core/expr/expr.h"

#include <math.h>

#include "core/base/map.h"
#include "core/expr/node.h"

/* Most operands are leaves, which are worth no call. */
static inline archsim_value operand(const archsim_expr_node *node, archsim_evaluation *evaluation)
{
    if (node->opcode > ARCHSIM_OP_LOCAL)
        return archsim_expr_node_eval(node, evaluation);
    if (node->opcode == ARCHSIM_OP_CONSTANT)
        return node->value;
    const archsim_env *env = evaluation->env;
    return (node->opcode == ARCHSIM_OP_GLOBAL ? env->globals : env->locals)[node->slot];
}

static bool holds(const archsim_expr_node *node, archsim_evaluation *evaluation)
{
    return archsim_value_real(operand(node, evaluation)) != 0;
}

static inline archsim_value arithmetic(archsim_expr_opcode opcode, archsim_value a, archsim_value b,
                                       archsim_evaluation *evaluation)
{
    if (a.is_integer && b.is_integer && opcode != ARCHSIM_OP_DIVIDE) {
        int64_t result;
        bool overflow =
            opcode == ARCHSIM_OP_MULTIPLY ? __builtin_mul_overflow(a.integer, b.integer, &result)
            : opcode == ARCHSIM_OP_ADD    ? __builtin_add_overflow(a.integer, b.integer, &result)
                                          : __builtin_sub_overflow(a.integer, b.integer, &result);
        return overflow ? archsim_overflow(evaluation) : archsim_integer(result);
    }
    double x = archsim_value_real(a);
    double y = archsim_value_real(b);
    if (opcode == ARCHSIM_OP_DIVIDE)
        return y == 0 ? archsim_fault(evaluation, "divides by zero")
                      : archsim_finite(x / y, evaluation);
    return archsim_finite(opcode == ARCHSIM_OP_MULTIPLY ? x * y
                          : opcode == ARCHSIM_OP_ADD    ? x + y
                                                        : x - y,
                          evaluation);
}

archsim_value archsim_expr_node_eval(const archsim_expr_node *node, archsim_evaluation *evaluation)
{
    const archsim_expr_node *const *operands = node->operands;
    archsim_value a = operand(operands[0], evaluation);
    if (node->opcode <= ARCHSIM_OP_DIVIDE)
        return arithmetic(node->opcode, a, operand(operands[1], evaluation), evaluation);
    if (node->opcode >= ARCHSIM_OP_APPLY) {
        archsim_value b = operands[1] ? operand(operands[1], evaluation) : a;
        if (node->opcode == ARCHSIM_OP_DRAW)
            evaluation->draw_key = archsim_hash(evaluation->env->random_key, node->salt);
        return node->operation->apply(a, b, evaluation);
    }
    bool first = archsim_value_real(a) != 0;
    if (node->opcode == ARCHSIM_OP_CHOOSE)
        return operand(operands[first ? 1 : 2], evaluation);
    return archsim_integer(node->opcode == ARCHSIM_OP_AND
                               ? first && holds(operands[1], evaluation)
                               : first || holds(operands[1], evaluation));
}

static inline archsim_status evaluate(const archsim_expr *expr, const archsim_env *env,
                                      archsim_value *value, archsim_error *err)
{
    archsim_evaluation evaluation = {.env = env};
    *value = operand(&expr->root, &evaluation);
    if (evaluation.fault)
        return archsim_bad_input(err, expr->location, "'%.200s' %s", expr->text, evaluation.fault);
    return ARCHSIM_OK;
}

archsim_status archsim_expr_eval(const archsim_expr *expr, const archsim_env *env,
                                 archsim_value *value, archsim_error *err)
{
    return evaluate(expr, env, value, err);
}

archsim_status archsim_expr_amount(const archsim_expr *expr, const archsim_env *env, double *amount,
                                   archsim_error *err)
{
    archsim_value value;
    ARCHSIM_TRY(evaluate(expr, env, &value, err));
    *amount = archsim_value_real(value);
    if (*amount < 0)
        return archsim_bad_input(err, expr->location, "'%.200s' is %s, but must not be negative",
                                 expr->text,
                                 archsim_quantity_format(*amount, expr->root.dimension).text);
    return ARCHSIM_OK;
}

archsim_status archsim_expr_whole(const archsim_expr *expr, const archsim_env *env, int64_t *whole,
                                  archsim_error *err)
{
    archsim_value value;
    ARCHSIM_TRY(evaluate(expr, env, &value, err));
    if (archsim_value_whole(value, whole) ||
        archsim_value_whole(archsim_value_snapped(value), whole))
        return ARCHSIM_OK;
    if (fabs(value.real) >= 0x1p63)
        return archsim_bad_input(err, expr->location,
                                 "'%.200s' is %g, which overflows a 64-bit integer", expr->text,
                                 value.real);
    return archsim_bad_input(err, expr->location,
                             "'%.200s' is %s, but must be a whole number; round it with floor, "
                             "ceil or div",
                             expr->text, archsim_quantity_exact(value.real, ARCHSIM_NUMBER).text);
}

const archsim_expr *archsim_expr_constant(archsim_value value, archsim_dimension dimension,
                                          archsim_location location, archsim_arena *arena)
{
    archsim_expr expr = {
        .root = {.value = value, .dimension = dimension, .weight = 1},
        .text = archsim_arena_text(
            arena, archsim_quantity_exact(archsim_value_real(value), dimension).text),
        .location = location};
    return expr.text ? archsim_arena_copy(arena, &expr, 1, sizeof expr) : NULL;
}

const char *archsim_expr_text(const archsim_expr *expr)
{
    return expr->text;
}

archsim_dimension archsim_expr_dimension(const archsim_expr *expr)
{
    return expr->root.dimension;
}

bool archsim_expr_is_bare(const archsim_expr *expr)
{
    return expr->root.opcode <= ARCHSIM_OP_LOCAL;
}

uint64_t archsim_expr_locals(const archsim_expr *expr)
{
    return expr->root.locals;
}

static bool reads_global(const archsim_expr_node *node, int slot, const bool *marks)
{
    bool reads =
        node->opcode == ARCHSIM_OP_GLOBAL && (marks ? marks[node->slot] : node->slot == slot);
    for (int i = 0; i < 3 && node->operands[i] && !reads; i++)
        reads = reads_global(node->operands[i], slot, marks);
    return reads;
}

bool archsim_expr_reads_global(const archsim_expr *expr, int slot)
{
    return reads_global(&expr->root, slot, NULL);
}

bool archsim_expr_reads_marked(const archsim_expr *expr, const bool *marks)
{
    return reads_global(&expr->root, -1, marks);
}

bool archsim_expr_is_random(const archsim_expr *expr)
{
    return expr->root.is_random;
}

static bool jumps(const archsim_expr_node *node, uint64_t slots)
{
    if (node->opcode <= ARCHSIM_OP_LOCAL || !(node->is_random || node->locals & slots))
        return false;
    bool found = node->opcode > ARCHSIM_OP_DIVIDE && node->opcode != ARCHSIM_OP_DRAW &&
                 node->opcode != ARCHSIM_OP_CHOOSE &&
                 !(node->opcode == ARCHSIM_OP_APPLY && node->operation->chains);
    if (node->opcode == ARCHSIM_OP_CHOOSE)
        found = node->operands[0]->is_random || node->operands[0]->locals & slots;
    for (int i = 0; i < 3 && node->operands[i] && !found; i++)
        found = jumps(node->operands[i], slots);
    return found;
}

bool archsim_expr_jumps(const archsim_expr *expr, uint64_t slots)
{
    return jumps(&expr->root, slots);
}

static uint64_t hash_value(uint64_t hash, archsim_value value)
{
    return archsim_hash(hash + value.is_integer, (uint64_t)value.integer);
}

static uint64_t fingerprint(const archsim_expr_node *node, const archsim_env *env, uint64_t slots,
                            uint64_t hash)
{
    if (!(node->locals & slots))
        return hash;
    if (node->locals & ~slots) {
        for (int i = 0; i < 3 && node->operands[i]; i++)
            hash = fingerprint(node->operands[i], env, slots, hash);
        return hash;
    }
    archsim_evaluation evaluation = {.env = env};
    archsim_value value = operand(node, &evaluation);
    if (!evaluation.fault)
        return hash_value(hash, value);
    hash = archsim_mix(~hash);
    for (uint64_t rest = node->locals; rest; rest &= rest - 1)
        hash = hash_value(hash, env->locals[__builtin_ctzll(rest)]);
    return hash;
}

uint64_t archsim_expr_fingerprint(const archsim_expr *expr, const archsim_env *env, uint64_t slots)
{
    return fingerprint(&expr->root, env, slots, 0);
}
