/* Joining operands into a node: dimensions, limits and constant folding. */
#include <stdlib.h>

#include "core/expr/node.h"

enum {
    MAX_DEPTH = 1000,
    MAX_WEIGHT = 100000,
    MAX_UNIT_POWER = 8
};

/* Operands from `first` on must agree, apart from bare zeros. */
static archsim_status common_dimension(archsim_expr_node *node, int first,
                                       const archsim_scanner *source, archsim_error *err)
{
    node->is_zero = true;
    for (int i = first; i < node->operation->arity; i++) {
        const archsim_expr_node *operand = node->operands[i];
        if (operand->is_zero)
            continue;
        if (!node->is_zero && !archsim_dimension_equal(node->dimension, operand->dimension))
            return archsim_bad_input(
                err, source->location, "in '%.200s', '%s' joins %s and %s; check their units",
                source->text, node->operation->name, archsim_dimension_name(node->dimension).text,
                archsim_dimension_name(operand->dimension).text);
        node->dimension = operand->dimension;
        node->is_zero = false;
    }
    return ARCHSIM_OK;
}

static archsim_status plain_number(const archsim_expr_node *node, int operand,
                                   const archsim_scanner *source, archsim_error *err)
{
    archsim_dimension dimension = node->operands[operand]->dimension;
    if (archsim_dimension_equal(dimension, ARCHSIM_NUMBER))
        return ARCHSIM_OK;
    return archsim_bad_input(err, source->location,
                             "in '%.200s', '%s' needs a plain number and is given %s; divide that "
                             "by its unit",
                             source->text, node->operation->name,
                             archsim_dimension_name(dimension).text);
}

/* The node's dimension is a * b^power. */
static archsim_status combine(archsim_expr_node *node, archsim_dimension a, archsim_dimension b,
                              double power, const archsim_scanner *source, archsim_error *err)
{
    const double powers[] = {a.seconds + b.seconds * power, a.bytes + b.bytes * power,
                             a.joules + b.joules * power};
    for (int i = 0; i < 3; i++) {
        int64_t whole;
        if (!archsim_value_whole(archsim_real(powers[i]), &whole) || whole < -MAX_UNIT_POWER ||
            whole > MAX_UNIT_POWER)
            return archsim_bad_input(err, source->location,
                                     "in '%.200s', '%s' raises a unit to the power %g; divide by "
                                     "the unit first",
                                     source->text, node->operation->name, powers[i]);
    }
    node->dimension = (archsim_dimension){(int8_t)powers[0], (int8_t)powers[1], (int8_t)powers[2]};
    return ARCHSIM_OK;
}

static archsim_status derive_dimension(archsim_expr_node *node, const archsim_scanner *source,
                                       archsim_error *err)
{
    const archsim_expr_node *a = node->operands[0];
    const archsim_expr_node *b = node->operands[node->operation->arity > 1];
    switch (node->operation->rule) {
    case ARCHSIM_RULE_NUMBERS:
        ARCHSIM_TRY(plain_number(node, 0, source, err));
        return plain_number(node, node->operation->arity - 1, source, err);
    case ARCHSIM_RULE_ALIKE:
        return common_dimension(node, 0, source, err);
    case ARCHSIM_RULE_COMPARE:
        ARCHSIM_TRY(common_dimension(node, 0, source, err));
        node->dimension = ARCHSIM_NUMBER;
        node->is_zero = false;
        return ARCHSIM_OK;
    case ARCHSIM_RULE_PRODUCT:
        return combine(node, a->dimension, b->dimension, 1, source, err);
    case ARCHSIM_RULE_QUOTIENT:
        return combine(node, a->dimension, b->dimension, -1, source, err);
    case ARCHSIM_RULE_POWER:
        ARCHSIM_TRY(plain_number(node, 1, source, err));
        if (b->opcode != ARCHSIM_OP_CONSTANT)
            return plain_number(node, 0, source, err);
        return combine(node, ARCHSIM_NUMBER, a->dimension, archsim_value_real(b->value), source,
                       err);
    case ARCHSIM_RULE_ROOT:
        return combine(node, ARCHSIM_NUMBER, a->dimension, 0.5, source, err);
    case ARCHSIM_RULE_CHOOSE:
        ARCHSIM_TRY(plain_number(node, 0, source, err));
        return common_dimension(node, 1, source, err);
    }
    return ARCHSIM_OK;
}

/* A constant that fails stays as it is, because a condition may keep it from being evaluated. */
static void fold(archsim_expr_node *node)
{
    const archsim_expr_node *const *operands = node->operands;
    if (operands[0]->opcode != ARCHSIM_OP_CONSTANT || node->is_random)
        return;
    archsim_expr_node folded = {.weight = 1};
    if (node->opcode == ARCHSIM_OP_CHOOSE) {
        folded = *operands[archsim_value_real(operands[0]->value) != 0 ? 1 : 2];
    } else {
        if (operands[1] && operands[1]->opcode != ARCHSIM_OP_CONSTANT)
            return;
        archsim_evaluation evaluation = {0};
        folded.value = archsim_expr_node_eval(node, &evaluation);
        if (evaluation.fault)
            return;
    }
    folded.dimension = node->dimension;
    folded.is_zero = node->is_zero;
    *node = folded;
}

archsim_status archsim_expr_node_build(const archsim_operator *operation,
                                       const archsim_expr_node *const *operands,
                                       const archsim_scanner *source, archsim_expr_node *node,
                                       archsim_error *err)
{
    *node = (archsim_expr_node){.opcode = operation->opcode,
                                .operation = operation,
                                .operands = {operands[0]},
                                .weight = 1,
                                .is_random = operation->opcode == ARCHSIM_OP_DRAW};
    for (int i = 0; i < operation->arity; i++) {
        const archsim_expr_node *operand = node->operands[i] = operands[i];
        node->locals |= operand->locals;
        node->is_random |= operand->is_random;
        node->weight += operand->weight;
        if (operand->depth >= node->depth)
            node->depth = (int16_t)(operand->depth + 1);
    }
    if (node->depth > MAX_DEPTH || node->weight > MAX_WEIGHT)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, source->location,
                               "'%.200s' is too long; split it with <let>", source->text);
    ARCHSIM_TRY(derive_dimension(node, source, err));
    fold(node);
    return ARCHSIM_OK;
}
