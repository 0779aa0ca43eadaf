/* The tree behind an expression, shared by its parser, builder and evaluator. */
#ifndef ARCHSIM_EXPR_NODE_H
#define ARCHSIM_EXPR_NODE_H

#include "core/expr/expr.h"

typedef enum {
    ARCHSIM_OP_CONSTANT,
    ARCHSIM_OP_GLOBAL,
    ARCHSIM_OP_LOCAL,
    ARCHSIM_OP_ADD,
    ARCHSIM_OP_SUBTRACT,
    ARCHSIM_OP_MULTIPLY,
    ARCHSIM_OP_DIVIDE,
    ARCHSIM_OP_AND,
    ARCHSIM_OP_OR,
    ARCHSIM_OP_CHOOSE,
    ARCHSIM_OP_APPLY, /* through the operator's function */
    ARCHSIM_OP_DRAW   /* likewise, with a key of its own */
} archsim_expr_opcode;

/** One evaluation in progress. After a fault it goes on with harmless values. */
typedef struct {
    const archsim_env *env;
    const char *fault; /* the first, or NULL */
    uint64_t draw_key;
} archsim_evaluation;

/** How an operator's dimension follows from its operands'. */
typedef enum {
    ARCHSIM_RULE_NUMBERS, /* plain numbers in and out */
    ARCHSIM_RULE_ALIKE,   /* one dimension in and out */
    ARCHSIM_RULE_COMPARE, /* one dimension in, a plain number out */
    ARCHSIM_RULE_PRODUCT,
    ARCHSIM_RULE_QUOTIENT,
    ARCHSIM_RULE_POWER,
    ARCHSIM_RULE_ROOT,
    ARCHSIM_RULE_CHOOSE
} archsim_dimension_rule;

typedef struct {
    const char *name;
    int arity;
    archsim_dimension_rule rule;
    archsim_expr_opcode opcode;
    bool chains; /* it takes any number of arguments, two at a time */
    archsim_value (*apply)(archsim_value a, archsim_value b, archsim_evaluation *evaluation);
} archsim_operator;

/** Every operator and built-in function. */
const archsim_operator *archsim_operators(size_t *count);

typedef struct archsim_expr_node {
    archsim_expr_opcode opcode;
    int slot;
    union {
        archsim_value value; /* of a constant */
        struct {
            const archsim_operator *operation;
            uint64_t salt; /* tells a draw from the others */
        };
    };
    const struct archsim_expr_node *operands[3];
    uint64_t locals;
    int32_t weight; /* nodes visited by one evaluation */
    int16_t depth;
    archsim_dimension dimension;
    bool is_zero; /* a zero without a unit, which fits every dimension */
    bool is_random;
    int32_t terms; /* of a root: those compiled for it, folded ones too */
} archsim_expr_node;

struct archsim_expr {
    archsim_expr_node root;
    const char *text;
    archsim_location location;
};

archsim_value archsim_expr_node_eval(const archsim_expr_node *node, archsim_evaluation *evaluation);

/** Apply an operator to operands: check their dimensions, and fold the result if it is constant. */
archsim_status archsim_expr_node_build(const archsim_operator *operation,
                                       const archsim_expr_node *const *operands,
                                       const archsim_scanner *source, archsim_expr_node *node,
                                       archsim_error *err);

static inline archsim_value archsim_fault(archsim_evaluation *evaluation, const char *fault)
{
    if (!evaluation->fault)
        evaluation->fault = fault;
    return archsim_integer(1);
}

static inline archsim_value archsim_overflow(archsim_evaluation *evaluation)
{
    return archsim_fault(evaluation,
                         "overflows a 64-bit integer; start it with 1.0 * to compute in "
                         "real numbers");
}

static inline archsim_value archsim_finite(double real, archsim_evaluation *evaluation)
{
    return __builtin_isfinite(real) ? archsim_real(real)
                                    : archsim_fault(evaluation, "has no finite value");
}

#endif
