/* Building a machine's description. */
#include "core/machine/machine.h"

#include <stdlib.h>
#include <string.h>

#include "archsim/machine.h"
#include "core/machine/topology.h"

static bool add_slowdowns(archsim_machine *machine)
{
    archsim_arena *arena = &machine->arena;
    archsim_location nowhere = {0};
    archsim_param slowdown = {
        .implicit = true,
        .value = archsim_expr_constant(archsim_real(1), ARCHSIM_NUMBER, nowhere, arena),
        .min = archsim_expr_constant(archsim_real(1e-9), ARCHSIM_NUMBER, nowhere, arena)};
    for (archsim_speed_kind kind = 0; kind < ARCHSIM_SPEED_KINDS; kind++) {
        slowdown.name = archsim_arena_printf(arena, "slowdown.%s", archsim_speed_name(kind));
        if (!slowdown.name || !slowdown.value || !slowdown.min ||
            !archsim_array_push(&machine->params.list, slowdown))
            return false;
    }
    return true;
}

archsim_status archsim_machine_create(archsim_machine **out, archsim_error *err)
{
    archsim_machine *machine = calloc(1, sizeof *machine);
    *out = NULL;
    if (!machine)
        return archsim_no_memory(err);
    machine->timing.name = "sharing";
    machine->usual_library = "mixed";
    archsim_param cores = {.name = "cores",
                           .about = "the cores that the run asks for",
                           .kind = ARCHSIM_PARAM_GIVEN,
                           .whole = true};
    if (archsim_params_add(&machine->params, &cores, &machine->arena, err) != ARCHSIM_OK ||
        !add_slowdowns(machine) || archsim_names_add(&machine->kinds, "cpu") < 0) {
        archsim_machine_destroy(machine);
        return archsim_no_memory(err);
    }
    *out = machine;
    return ARCHSIM_OK;
}

static void clear_index(archsim_member_index *index)
{
    archsim_names_clear(&index->names);
    free(index->members.items);
}

void archsim_machine_destroy(archsim_machine *machine)
{
    if (!machine)
        return;
    for (size_t i = 0; i < machine->parts.count; i++) {
        archsim_part *part = machine->parts.items[i];
        free(part->members.items);
        free(part->links.items);
        free(part->routes.items);
        free(part->numbered.items);
        clear_index(&part->plain);
        clear_index(&part->hidden);
    }
    free(machine->parts.items);
    free(machine->declaration_uses.items);
    free(machine->queues.items);
    free(machine->warnings.items);
    free(machine->files.items);
    archsim_names_clear(&machine->kinds);
    archsim_names_clear(&machine->declarations);
    archsim_params_clear(&machine->params);
    archsim_arena_clear(&machine->arena);
    free(machine);
}

const char *archsim_machine_name(const archsim_machine *machine)
{
    return machine->name;
}

const char *archsim_machine_about(const archsim_machine *machine)
{
    return machine->about ? machine->about : "";
}

const archsim_params *archsim_machine_params(const archsim_machine *machine)
{
    return &machine->params;
}

bool archsim_machine_grows(const archsim_machine *machine)
{
    return machine->grows;
}

bool archsim_machine_hosts_singly(const archsim_machine *machine)
{
    return machine->hosts_singly;
}

const char *archsim_machine_warning(const archsim_machine *machine, size_t index)
{
    return index < machine->warnings.count ? machine->warnings.items[index] : NULL;
}

const char *archsim_machine_path(const archsim_machine *machine, size_t index)
{
    return index < machine->files.count ? machine->files.items[index] : NULL;
}

archsim_status archsim_machine_warn(archsim_machine *machine, archsim_location location,
                                    archsim_error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = archsim_arena_vprintf(&machine->arena, format, arguments);
    va_end(arguments);
    if (!text)
        return archsim_no_memory(err);
    archsim_error placed;
    archsim_error_set(&placed, location, "%s", text);
    text = archsim_arena_text(&machine->arena, placed.message);
    if (!text || !archsim_array_push(&machine->warnings, text))
        return archsim_no_memory(err);
    return ARCHSIM_OK;
}

archsim_status archsim_machine_add_part(archsim_machine *machine, const char *name,
                                        archsim_location location, archsim_part **out,
                                        archsim_error *err)
{
    archsim_part part = {.name = name, .location = location, .number = machine->parts.count};
    *out = archsim_arena_copy(&machine->arena, &part, 1, sizeof part);
    if (!name || !*out || !archsim_array_push(&machine->parts, *out))
        return archsim_no_memory(err);
    return ARCHSIM_OK;
}

archsim_status archsim_machine_add_kind(archsim_machine *machine, const char *name,
                                        archsim_location location, size_t *kind, archsim_error *err)
{
    int64_t number = archsim_names_add(&machine->kinds, name);
    if (number < 0)
        return archsim_no_memory(err);
    if (number >= ARCHSIM_MAX_KINDS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, location,
                               "more than %d kinds of arithmetic element", ARCHSIM_MAX_KINDS);
    *kind = (size_t)number;
    return ARCHSIM_OK;
}

/* Text that no other declaration has: a repeated one is numbered. NULL when memory runs out. */
static const char *make_unique(archsim_machine *machine, const char *text)
{
    while (text) {
        int64_t number = archsim_names_add(&machine->declarations, text);
        if (number < 0)
            return NULL;
        if ((size_t)number == machine->declaration_uses.count)
            return archsim_array_push(&machine->declaration_uses, 1) ? text : NULL;
        text = archsim_arena_printf(&machine->arena, "%s #%d", text,
                                    ++machine->declaration_uses.items[number]);
    }
    return NULL;
}

static const char *declare(archsim_machine *machine, const archsim_part *part, const char *what)
{
    if (what && part != machine->root)
        what = archsim_arena_printf(&machine->arena, "%s/%s", part->name, what);
    return make_unique(machine, what);
}

/* Of two members with one name, the first stays. False when memory runs out. */
static bool enter(archsim_member_index *index, const char *name, size_t member)
{
    int64_t number = archsim_names_add(&index->names, name);
    return number >= 0 &&
           ((size_t)number < index->members.count || archsim_array_push(&index->members, member));
}

static bool enter_all(archsim_member_index *index, const archsim_member_index *inner, size_t member)
{
    bool stored = true;
    for (size_t i = 0; i < inner->members.count && stored; i++)
        stored = enter(index, inner->names.list.items[i], member);
    return stored;
}

static archsim_status index_member(archsim_part *part, const archsim_member *member,
                                   archsim_error *err)
{
    size_t number = part->members.count;
    const archsim_part *inner = member->part;
    bool stored;
    if (member->suffix) {
        stored = archsim_array_push(&part->numbered, number);
    } else if (!member->name) {
        stored = enter_all(&part->hidden, &inner->plain, number) &&
                 enter_all(&part->hidden, &inner->hidden, number) &&
                 (inner->numbered.count == 0 || archsim_array_push(&part->numbered, number));
    } else {
        int64_t earlier = archsim_member_find(&part->plain, member->name);
        if (earlier >= 0)
            return archsim_bad_input(
                err, member->location,
                "'%s' is already declared on line %d; give this one another name", member->name,
                part->members.items[earlier]->location.line);
        stored = enter(&part->plain, member->name, number);
    }
    return stored ? ARCHSIM_OK : archsim_no_memory(err);
}

archsim_status archsim_part_add_member(archsim_machine *machine, archsim_part *part,
                                       const archsim_member *member, archsim_error *err)
{
    if (member->part && member->part->depth >= part->depth)
        part->depth = member->part->depth + 1;
    if (part->depth > ARCHSIM_MAX_NESTING)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, member->location,
                               "parts nest more than %d deep", ARCHSIM_MAX_NESTING);
    ARCHSIM_TRY(index_member(part, member, err));
    archsim_member *copy = archsim_arena_copy(&machine->arena, member, 1, sizeof *member);
    if (!copy || !archsim_array_push(&part->members, copy))
        return archsim_no_memory(err);
    if (copy->part)
        return ARCHSIM_OK;
    copy->declaration = declare(machine, part, copy->name);
    return copy->declaration ? ARCHSIM_OK : archsim_no_memory(err);
}

static const char *link_title(archsim_arena *arena, const archsim_link *link)
{
    if (link->name)
        return link->name;
    if (link->from.count > 0)
        return archsim_arena_printf(arena, "%s - %s", link->from.text, link->to.text);
    if (link->level > 0)
        return archsim_arena_printf(arena, "level %d", link->level);
    if (link->level == 0)
        return archsim_arena_printf(arena, "%s - switch", link->only ? link->only->name : "node");
    return link->level == ARCHSIM_LEVEL_SWITCH ? "backplane" : "links";
}

archsim_status archsim_part_add_link(archsim_machine *machine, archsim_part *part,
                                     const archsim_link *link, archsim_error *err)
{
    archsim_link *copy = archsim_arena_copy(&machine->arena, link, 1, sizeof *link);
    if (!copy || !archsim_array_push(&part->links, copy))
        return archsim_no_memory(err);
    copy->part = part;
    copy->number = part->links.count - 1;
    copy->declaration = declare(machine, part, link_title(&machine->arena, link));
    return copy->declaration ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_status check_shape(const archsim_topology *topology, archsim_error *err)
{
    const archsim_topology_kind *kind = topology->kind;
    if (!kind->shape && topology->dimensions > 0)
        return archsim_bad_input(err, topology->location, "a %s takes no shape", kind->name);
    if (kind->shape && (topology->dimensions == 0 ||
                        (kind->dimensions > 0 && topology->dimensions != kind->dimensions)))
        return archsim_bad_input(err, topology->location, "a %s needs a shape that lists %s",
                                 kind->name, kind->shape);
    if (topology->dimensions > ARCHSIM_MAX_DIMENSIONS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, topology->location,
                               "a shape has at most %d numbers", ARCHSIM_MAX_DIMENSIONS);
    return ARCHSIM_OK;
}

archsim_status archsim_part_set_topology(archsim_machine *machine, archsim_part *part,
                                         const archsim_topology *topology, archsim_error *err)
{
    ARCHSIM_TRY(check_shape(topology, err));
    part->topology = archsim_arena_copy(&machine->arena, topology, 1, sizeof *topology);
    /* The count is the topology's to give; this one only says that paths have an index. */
    archsim_member tier = {.location = topology->location,
                           .role = ARCHSIM_SWITCH,
                           .count = archsim_expr_constant(archsim_integer(1), ARCHSIM_NUMBER,
                                                          topology->location, &machine->arena)};
    if (!part->topology || !tier.count)
        return archsim_no_memory(err);
    const char *const *names = topology->kind->tier;
    size_t tiers = names ? topology->dimensions : 1;
    for (size_t i = 0; i < tiers; i++) {
        if (tiers == 1)
            tier.name = topology->switch_name ? topology->switch_name : "switch";
        else if (i == 0 || i + 1 == tiers)
            tier.name = names[i > 0];
        else
            tier.name = archsim_arena_printf(&machine->arena, "tier%zu", i + 1);
        if (!tier.name)
            return archsim_no_memory(err);
        if (topology->switch_name)
            tier.count = NULL;
        ARCHSIM_TRY(archsim_part_add_member(machine, part, &tier, err));
    }
    return ARCHSIM_OK;
}
