/* Finding collectives and their methods by name. */
#include "core/collective/collective.h"

#include <string.h>

const char *archsim_collective_name(archsim_collective_kind kind)
{
    static const char *const names[ARCHSIM_COLLECTIVE_KINDS] = {
        "barrier", "broadcast", "reduce",   "allreduce",     "gather",
        "scatter", "allgather", "alltoall", "reducescatter", "scan"};
    return names[kind];
}

const archsim_collective_method *archsim_collective_named(archsim_collective_kind kind,
                                                          const char *name)
{
    size_t count;
    const archsim_collective_method *methods = archsim_collective_methods(&count);
    for (size_t i = 0; i < count; i++) {
        if (methods[i].kind == kind && (!name || strcmp(methods[i].name, name) == 0))
            return &methods[i];
    }
    return NULL;
}

archsim_status archsim_collective_find(archsim_collective_kind kind, const char *name,
                                       archsim_location location,
                                       const archsim_collective_method **method, archsim_error *err)
{
    *method = archsim_collective_named(kind, name);
    if (*method)
        return ARCHSIM_OK;
    archsim_suggestion suggestion = {.wanted = name};
    archsim_error_set(err, location, "%s has no algorithm '%s'; it has",
                      archsim_collective_name(kind), name);
    size_t count;
    const archsim_collective_method *methods = archsim_collective_methods(&count);
    for (size_t i = 0; i < count; i++) {
        if (methods[i].kind != kind)
            continue;
        archsim_error_append(err, "%s %s",
                             &methods[i] == archsim_collective_named(kind, NULL) ? "" : ",",
                             methods[i].name);
        archsim_suggestion_offer(&suggestion, methods[i].name);
    }
    archsim_error_suggest(err, &suggestion);
    return ARCHSIM_ERR_INPUT;
}

const archsim_collective_method *archsim_collective_uneven(archsim_collective_kind kind)
{
    size_t count;
    const archsim_collective_method *methods = archsim_collective_methods(&count);
    for (size_t i = 0; i < count; i++) {
        if (methods[i].kind == kind && methods[i].delivery != ARCHSIM_RELAYED)
            return &methods[i];
    }
    return NULL;
}
