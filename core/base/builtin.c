#include "core/base/builtin.h"

#include <string.h>

const archsim_builtin *archsim_builtin_find(const archsim_builtin *table, const char *name)
{
    for (const archsim_builtin *row = table; row->name; row++) {
        if (strcmp(row->name, name) == 0 || strcmp(row->file, name) == 0)
            return row;
    }
    return NULL;
}

const archsim_builtin *archsim_builtin_named(const archsim_builtin *table, const char *name)
{
    const archsim_builtin *row = archsim_builtin_find(table, name);
    return row && strcmp(row->name, name) == 0 ? row : NULL;
}
