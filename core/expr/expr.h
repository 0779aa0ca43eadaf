/* Expressions: compiled once, with dimensions checked then, and evaluated by any thread. */
#ifndef ARCHSIM_EXPR_EXPR_H
#define ARCHSIM_EXPR_EXPR_H

#include "core/base/arena.h"
#include "core/text/units.h"

typedef struct archsim_expr archsim_expr;

/** The most local slots, so that a set of them is one word. */
enum {
    ARCHSIM_MAX_LOCALS = 64
};

/** A user's function. Each call compiles the body anew, so arguments may have any dimension. */
typedef struct {
    const char *body;
    archsim_location location;
    const char *const *arguments;
    size_t argument_count;
} archsim_function;

/** A name that expressions may use. A scope is its innermost name; each links to the one before. */
typedef struct archsim_scope {
    const struct archsim_scope *outer;
    const char *name;
    enum {
        ARCHSIM_GLOBAL,
        ARCHSIM_LOCAL,
        ARCHSIM_CONSTANT,
        ARCHSIM_ALIAS,    /* stands for `alias` */
        ARCHSIM_FUNCTION, /* its body sees its arguments and `outer` */
        ARCHSIM_AMBIGUOUS /* a word that two parameters have among their choices */
    } bank;
    int slot; /* in its bank; for a constant, the value */
    archsim_dimension dimension;
    const archsim_expr *alias;
    const archsim_function *function;
} archsim_scope;

/** The innermost entry with that name, or NULL. */
const archsim_scope *archsim_scope_find(const archsim_scope *scope, const char *name);

/** Put a copy of entry inside *scope, and make it the scope. */
archsim_status archsim_scope_push(const archsim_scope **scope, archsim_scope entry,
                                  archsim_arena *arena, archsim_error *err);

/** Refuse a name that an expression could not spell. */
archsim_status archsim_name_check(const char *name, archsim_location location, archsim_error *err);

typedef struct {
    const archsim_value *globals; /* parameters, and what follows from them alone */
    const archsim_value *locals;  /* rank, loop indices, and what follows from them */
    uint64_t random_key;          /* equal keys give equal draws */
} archsim_env;

/** Compile text into arena. It must have *dimension, unless that is NULL. scope may be NULL. */
archsim_status archsim_expr_compile(const char *text, const archsim_scope *scope,
                                    const archsim_dimension *dimension, archsim_location location,
                                    archsim_arena *arena, const archsim_expr **out,
                                    archsim_error *err);

/**
 * Add the terms that were compiled for expr to a file's total, which has a limit: functions and
 * procedures are compiled anew at each call, so a short file could fill the memory.
 */
archsim_status archsim_expr_count_terms(const archsim_expr *expr, int64_t *total,
                                        archsim_error *err);

/** A fixed value, for readers of formats without expressions. NULL when memory runs out. */
const archsim_expr *archsim_expr_constant(archsim_value value, archsim_dimension dimension,
                                          archsim_location location, archsim_arena *arena);

/** Overflow, division by zero and results that are not finite are errors at the text's location. */
archsim_status archsim_expr_eval(const archsim_expr *expr, const archsim_env *env,
                                 archsim_value *value, archsim_error *err);

/** A time, size or count: it must not be negative. */
archsim_status archsim_expr_amount(const archsim_expr *expr, const archsim_env *env, double *amount,
                                   archsim_error *err);

/** A rank, index or number of repeats: it must be whole, as 8 / 2 is. */
archsim_status archsim_expr_whole(const archsim_expr *expr, const archsim_env *env, int64_t *whole,
                                  archsim_error *err);

const char *archsim_expr_text(const archsim_expr *expr);
archsim_dimension archsim_expr_dimension(const archsim_expr *expr);

/** True for a bare constant or name, which costs nothing to evaluate again. */
bool archsim_expr_is_bare(const archsim_expr *expr);

/** The set of local slots that it reads. */
uint64_t archsim_expr_locals(const archsim_expr *expr);

/** Whether it reads one global slot, or any of those that are marked. */
bool archsim_expr_reads_global(const archsim_expr *expr, int slot);
bool archsim_expr_reads_marked(const archsim_expr *expr, const bool *marks);
bool archsim_expr_is_random(const archsim_expr *expr);

/** Whether a draw, or one of those local slots, can make its value jump: in a test, say. */
bool archsim_expr_jumps(const archsim_expr *expr, uint64_t slots);

/**
 * Hash the values of the largest subexpressions that read some of the local slots in `slots` and no
 * other local slot. Two settings of those slots with equal fingerprints give expr the same value,
 * whatever the other slots hold; so n senders by n receivers need not be n * n evaluations.
 * A subexpression that fails is hashed by the slots that it reads. Not for random expressions.
 */
uint64_t archsim_expr_fingerprint(const archsim_expr *expr, const archsim_env *env, uint64_t slots);

#endif
