#include "core/collective/library.h"

static archsim_status first_match(const archsim_library *library, const archsim_env *env,
                                  const archsim_collective_case *call,
                                  const archsim_collective_method **method, archsim_error *err)
{
    bool has_levels = 1 < call->nodes && call->nodes < call->ranks;
    for (size_t i = 0; i < library->rule_count && !*method; i++) {
        const archsim_library_rule *rule = &library->rules[i];
        if (rule->method && (rule->method->kind != call->kind ||
                             (archsim_works_by_node(rule->method) && !has_levels)))
            continue;
        archsim_value holds = archsim_integer(1);
        if (rule->test)
            ARCHSIM_TRY(archsim_expr_eval(rule->test, env, &holds, err));
        if (archsim_value_real(holds) == 0)
            continue;
        *method = rule->method;
        if (rule->library)
            ARCHSIM_TRY(first_match(rule->library, env, call, method, err));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_library_choose(const archsim_library *library, const archsim_value *globals,
                                      const archsim_collective_case *call,
                                      const archsim_collective_method **method, archsim_error *err)
{
    const archsim_value locals[ARCHSIM_RULE_LOCALS] = {
        archsim_real(call->bytes), archsim_integer(call->ranks), archsim_integer(call->nodes),
        archsim_integer(call->accelerated)};
    *method = NULL;
    ARCHSIM_TRY(first_match(library, &(archsim_env){globals, locals, 0}, call, method, err));
    if (!*method)
        *method = archsim_collective_named(call->kind, NULL);
    return ARCHSIM_OK;
}
