/* The names that expressions may use. */
#include <ctype.h>
#include <string.h>

#include "core/expr/expr.h"
#include "core/text/words.h"

enum {
    LONGEST_NAME = 60
};

const archsim_scope *archsim_scope_find(const archsim_scope *scope, const char *name)
{
    while (scope && strcmp(scope->name, name) != 0)
        scope = scope->outer;
    return scope;
}

archsim_status archsim_scope_push(const archsim_scope **scope, archsim_scope entry,
                                  archsim_arena *arena, archsim_error *err)
{
    entry.outer = *scope;
    const archsim_scope *copy = archsim_arena_copy(arena, &entry, 1, sizeof entry);
    if (!copy || !entry.name)
        return archsim_no_memory(err);
    *scope = copy;
    return ARCHSIM_OK;
}

archsim_status archsim_name_check(const char *name, archsim_location location, archsim_error *err)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    if (length == 0 || length > LONGEST_NAME || name[length] || isdigit((unsigned char)name[0]))
        return archsim_bad_input(err, location,
                                 "'%.200s' cannot be a name; use up to %d letters, digits and _, "
                                 "starting with a letter",
                                 name, LONGEST_NAME);
    if (archsim_words_find("and or not lt le gt ge eq ne true false", name) >= 0)
        return archsim_bad_input(err, location,
                                 "'%s' is a word of expressions; choose another name", name);
    return ARCHSIM_OK;
}
