/* The rules by which a communication library chooses a collective's method. */
#ifndef ARCHSIM_COLLECTIVE_LIBRARY_H
#define ARCHSIM_COLLECTIVE_LIBRARY_H

#include "core/collective/collective.h"
#include "core/expr/expr.h"

/** The local slots that a rule's test may read. */
enum {
    ARCHSIM_RULE_SIZE,
    ARCHSIM_RULE_RANKS,
    ARCHSIM_RULE_NODES,
    ARCHSIM_RULE_ACCELERATED,
    ARCHSIM_RULE_LOCALS
};

typedef struct archsim_library archsim_library;

/** Names a method, or else hands over to another library's rules. */
typedef struct {
    const archsim_expr *test; /* NULL if it always holds */
    const archsim_collective_method *method;
    const archsim_library *library;
} archsim_library_rule;

struct archsim_library {
    const char *name;
    const archsim_library_rule *rules;
    size_t rule_count;
};

/** A collective, or a phase of one, as the rules see it. */
typedef struct {
    archsim_collective_kind kind;
    int32_t ranks, nodes;
    double bytes;
    bool accelerated;
} archsim_collective_case;

/**
 * The method of the first rule that holds, else the kind's first. A method that works node by node
 * is passed over unless there are several nodes, and some have several ranks.
 */
archsim_status archsim_library_choose(const archsim_library *library, const archsim_value *globals,
                                      const archsim_collective_case *call,
                                      const archsim_collective_method **method, archsim_error *err);

#endif
