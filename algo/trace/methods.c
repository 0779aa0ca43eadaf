/* The parameters that choose how a trace's collectives are carried out: -D allreduce=ring. */
#include "algo/trace/trace.h"

archsim_status archsim_trace_offer_methods(archsim_algorithm *algorithm,
                                           archsim_collective_kind kind, archsim_error *err)
{
    archsim_trace *trace = algorithm->source_data;
    if (trace->method_slots[kind])
        return ARCHSIM_OK;
    size_t count;
    const archsim_collective_method *methods = archsim_collective_methods(&count);
    const char **choices = archsim_arena_alloc(&algorithm->arena, count + 1, sizeof *choices);
    archsim_param param = {.name = archsim_collective_name(kind),
                           .about = "Its algorithm",
                           .location = algorithm->location,
                           .value = archsim_expr_constant(archsim_integer(0), ARCHSIM_NUMBER,
                                                          algorithm->location, &algorithm->arena),
                           .whole = true,
                           .choices = choices};
    if (!choices || !param.value)
        return archsim_no_memory(err);
    choices[param.choice_count++] = "default";
    for (size_t i = 0; i < count; i++) {
        if (methods[i].kind == kind)
            choices[param.choice_count++] = methods[i].name;
    }
    trace->method_slots[kind] = (int)algorithm->params.list.count;
    return archsim_params_add(&algorithm->params, &param, &algorithm->arena, err);
}

archsim_status archsim_trace_method(const archsim_run_context *run, archsim_collective_kind kind,
                                    const archsim_collective_method **method)
{
    const archsim_trace *trace = run->algorithm->source_data;
    int slot = trace->method_slots[kind];
    size_t choice = (size_t)archsim_value_real(run->globals[slot]);
    *method = NULL;
    if (choice == 0)
        return ARCHSIM_OK;
    const archsim_param *param = &run->algorithm->params.list.items[slot];
    return archsim_collective_find(kind, param->choices[choice], param->location, method, run->err);
}
