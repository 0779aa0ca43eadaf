/* Resolving paths such as "rack[2]/node[i]/ram" against a machine's description. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/machine/machine.h"

typedef struct {
    const char *path;
    const archsim_scope *scope;
    archsim_location location;
    archsim_arena *arena;
    archsim_error *err;
    archsim_path_step steps[ARCHSIM_MAX_NESTING + 1];
    size_t count;
    int64_t copy; /* that a numbered name gives, else -1 */
} resolver;

/* The copy of a numbered member that has this name, or -1. Its count is a constant. */
static int64_t numbered_copy(const archsim_member *member, const char *name)
{
    size_t prefix = strlen(member->name);
    size_t suffix = strlen(member->suffix);
    size_t length = strlen(name);
    if (length <= prefix + suffix || strncmp(name, member->name, prefix) != 0 ||
        strcmp(name + length - suffix, member->suffix) != 0)
        return -1;
    size_t digits = length - prefix - suffix;
    if (digits > 18 || strspn(name + prefix, "0123456789") < digits ||
        (digits > 1 && name[prefix] == '0'))
        return -1;
    int64_t number = 0;
    for (size_t i = 0; i < digits; i++)
        number = 10 * number + (name[prefix + i] - '0');
    int64_t count;
    if (archsim_expr_whole(member->count, &(archsim_env){0}, &count, NULL) != ARCHSIM_OK)
        return -1;
    number -= member->first_number;
    return number >= 0 && number < count ? number : -1;
}

/* Add the steps to the member of that name, through any nameless ones. */
static const archsim_member *descend(resolver *r, const archsim_part *part, const char *name)
{
    size_t depth = r->count++;
    int64_t named = archsim_member_find(&part->plain, name);
    if (named < 0)
        named = archsim_member_find(&part->hidden, name);
    if (named >= 0) {
        const archsim_member *member = part->members.items[named];
        r->steps[depth] = (archsim_path_step){.member = (size_t)named};
        return member->name ? member : descend(r, member->part, name);
    }
    for (size_t i = 0; i < part->numbered.count; i++) {
        r->steps[depth] = (archsim_path_step){.member = part->numbered.items[i]};
        const archsim_member *member = part->members.items[r->steps[depth].member];
        if (!member->name)
            member = descend(r, member->part, name);
        else if ((r->copy = numbered_copy(member, name)) < 0)
            member = NULL;
        if (member)
            return member;
    }
    r->count--;
    return NULL;
}

/* Offer every name, and list the first few. */
static void offer_names(const archsim_part *part, archsim_suggestion *suggestion, int *listed,
                        archsim_error *list)
{
    for (size_t i = 0; i < part->members.count; i++) {
        const archsim_member *member = part->members.items[i];
        if (!member->name) {
            offer_names(member->part, suggestion, listed, list);
            continue;
        }
        if (!member->suffix)
            archsim_suggestion_offer(suggestion, member->name);
        if (++*listed > 8)
            continue;
        archsim_error_append(list, "%s%s", *listed > 1 ? ", " : "", member->name);
        if (member->suffix)
            archsim_error_append(list, "%lld%s...", (long long)member->first_number,
                                 member->suffix);
    }
}

static archsim_status fail_unknown(const resolver *r, const archsim_part *part, const char *name)
{
    archsim_suggestion suggestion = {.wanted = name};
    archsim_error list = {{0}};
    int listed = 0;
    offer_names(part, &suggestion, &listed, &list);
    archsim_error_set(r->err, r->location, "'%s' has no '%s'", part->name, name);
    if (strcmp(name, r->path) != 0)
        archsim_error_append(r->err, ", which '%s' names", r->path);
    if (suggestion.nearest)
        archsim_error_suggest(r->err, &suggestion);
    else if (listed > 0)
        archsim_error_append(r->err, "; it has %s%s", list.message, listed > 8 ? " and more" : "");
    return ARCHSIM_ERR_INPUT;
}

static char *trim(char *text)
{
    text += strspn(text, " \t\n");
    for (size_t end = strlen(text); end > 0 && strchr(" \t\n", text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

/* Cut "name[index]/rest" apart in place. False if it has not that form. */
static bool split_step(char *text, char **name, char **index, char **rest)
{
    char *end = text + strcspn(text, "[/");
    *index = NULL;
    if (*end == '[') {
        char *close = strchr(end, ']');
        if (!close)
            return false;
        *end = *close = '\0';
        *index = trim(end + 1);
        end = close + 1 + strspn(close + 1, " ");
    }
    if (*end && *end != '/')
        return false;
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    *name = trim(text);
    return true;
}

static archsim_status set_index(resolver *r, const char *index)
{
    archsim_path_step *step = &r->steps[r->count - 1];
    if (r->copy >= 0 && index)
        return archsim_bad_input(r->err, r->location, "'%s' has an index on a name that takes none",
                                 r->path);
    if (r->copy >= 0) {
        step->index =
            archsim_expr_constant(archsim_integer(r->copy), ARCHSIM_NUMBER, r->location, r->arena);
        return step->index ? ARCHSIM_OK : archsim_no_memory(r->err);
    }
    step->every = index && strcmp(index, "*") == 0;
    if (!index || step->every)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_expr_compile(index, r->scope, &ARCHSIM_NUMBER, r->location, r->arena,
                                     &step->index, r->err));
    if (archsim_expr_is_random(step->index))
        return archsim_bad_input(r->err, r->location, "'%s' draws at random, which a path cannot",
                                 r->path);
    return ARCHSIM_OK;
}

static archsim_status resolve(resolver *r, const archsim_part *part, char *text)
{
    while (text) {
        char *name;
        char *index;
        if (!split_step(text, &name, &index, &text))
            return archsim_bad_input(r->err, r->location,
                                     "'%s' is not a path; write one like node[0]/ram", r->path);
        r->copy = -1;
        const archsim_member *member = descend(r, part, name);
        if (!member)
            return fail_unknown(r, part, name);
        ARCHSIM_TRY(set_index(r, index));
        part = member->part;
        if (text && !part)
            return archsim_bad_input(r->err, r->location,
                                     "'%s' goes on after '%s', which is an element and not a part",
                                     r->path, name);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_part_endpoint(const archsim_part *part, const char *path,
                                     const archsim_scope *scope, archsim_location location,
                                     archsim_arena *arena, archsim_endpoint *endpoint,
                                     archsim_error *err)
{
    resolver r = {
        .path = path, .scope = scope, .location = location, .arena = arena, .err = err, .copy = -1};
    /* A foreign name may hold brackets and slashes, so the whole text is tried first. */
    if (descend(&r, part, path)) {
        ARCHSIM_TRY(set_index(&r, NULL));
    } else {
        char *text = archsim_arena_text(arena, path);
        if (!text)
            return archsim_no_memory(err);
        ARCHSIM_TRY(resolve(&r, part, text));
    }
    *endpoint =
        (archsim_endpoint){.steps = archsim_arena_copy(arena, r.steps, r.count, sizeof r.steps[0]),
                           .count = r.count,
                           .text = path};
    return endpoint->steps ? ARCHSIM_OK : archsim_no_memory(err);
}

size_t archsim_endpoint_wildcards(const archsim_endpoint *endpoint)
{
    size_t count = 0;
    for (size_t i = 0; i < endpoint->count; i++)
        count += endpoint->steps[i].every;
    return count;
}
