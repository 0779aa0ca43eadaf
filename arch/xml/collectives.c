/* <collectives>: a library's rules, in a machine or in a file of their own. */
#include <string.h>

#include "arch/xml/reader.h"
#include "core/base/builtin.h"
#include "core/base/file.h"
#include "core/collective/library.h"
#include "core/text/words.h"

enum {
    MOST_LIBRARIES = 32 /* that one file's rules use, directly or not */
};

typedef struct {
    const archsim_machine_reader *machine;
    const archsim_scope *scope;
    const archsim_xml *top; /* the machine's own element, whose rules end in the usual library */
    int libraries;
} rule_reader;

static archsim_status open_scope(rule_reader *r, const archsim_scope *outer)
{
    static const char *const names[ARCHSIM_RULE_LOCALS] = {"size", "ranks", "nodes", "accelerated"};
    r->scope = outer;
    for (int slot = 0; slot < ARCHSIM_RULE_LOCALS; slot++) {
        archsim_scope entry = {.name = names[slot],
                               .bank = ARCHSIM_LOCAL,
                               .slot = slot,
                               .dimension =
                                   slot == ARCHSIM_RULE_SIZE ? ARCHSIM_SIZE : ARCHSIM_NUMBER};
        ARCHSIM_TRY(archsim_scope_push(&r->scope, entry, r->machine->arena, r->machine->err));
    }
    return ARCHSIM_OK;
}

static archsim_status read_rules(rule_reader *r, const archsim_xml *element, const char *name,
                                 const archsim_library **out);

static archsim_status fail_missing(const rule_reader *r, const char *name,
                                   archsim_location location)
{
    archsim_error_set(r->machine->err, location,
                      "there is no library '%s'; give a .xml file of rules, or one of", name);
    for (const archsim_builtin *row = archsim_builtin_collectives; row->name; row++)
        archsim_error_append(r->machine->err, " %s", row->name);
    return ARCHSIM_ERR_INPUT;
}

/* "mpich.xml" is the user's copy, beside the file that names it; only "mpich" is the built-in. */
static archsim_status load_library(rule_reader *r, const char *name, archsim_location location,
                                   const archsim_library **out)
{
    const archsim_machine_reader *reader = r->machine;
    const archsim_builtin *row = archsim_builtin_named(archsim_builtin_collectives, name);
    const archsim_xml *root;
    if (++r->libraries > MOST_LIBRARIES)
        return archsim_fail_at(reader->err, ARCHSIM_ERR_LIMIT, location,
                               "rules may use at most %d libraries; does '%s' use itself?",
                               MOST_LIBRARIES, name);
    if (row) {
        ARCHSIM_TRY(
            archsim_xml_parse(row->file, row->bytes, row->size, reader->arena, &root, reader->err));
    } else {
        if (!strchr(name, '.'))
            return fail_missing(r, name, location);
        const char *path = archsim_path_beside(location.file, name, reader->arena);
        if (!path || !archsim_array_push(&reader->machine->files, path))
            return archsim_no_memory(reader->err);
        ARCHSIM_TRY(archsim_xml_read(path, reader->arena, &root, reader->err));
    }
    if (!archsim_xml_is(root, "collectives"))
        return archsim_bad_input(reader->err, root->location,
                                 "a library's rules start with <collectives>, not <%s>",
                                 root->name);
    ARCHSIM_TRY(
        archsim_machine_xml_check(reader, root, "library", "use " ARCHSIM_COLLECTIVE_ELEMENTS));
    return read_rules(r, root, name, out);
}

static archsim_status read_rule(rule_reader *r, const archsim_xml *element,
                                archsim_library_rule *rule)
{
    const archsim_machine_reader *reader = r->machine;
    int kind = archsim_words_find(ARCHSIM_COLLECTIVE_ELEMENTS, element->name);
    const char *name, *test = archsim_xml_get(element, "test");
    ARCHSIM_TRY(archsim_machine_xml_check(reader, element,
                                          kind < 0 ? "library test" : "algorithm test", ""));
    ARCHSIM_TRY(
        archsim_xml_require(element, kind < 0 ? "library" : "algorithm", &name, reader->err));
    if (test)
        ARCHSIM_TRY(archsim_machine_xml_compile(reader, element, test, r->scope, ARCHSIM_NUMBER,
                                                &rule->test));
    if (kind < 0)
        return load_library(r, name, element->location, &rule->library);
    return archsim_collective_find((archsim_collective_kind)kind, name, element->location,
                                   &rule->method, reader->err);
}

/* The element's own rules, and then those of its `library`. */
static archsim_status read_rules(rule_reader *r, const archsim_xml *element, const char *name,
                                 const archsim_library **out)
{
    size_t room = 1;
    for (const archsim_xml *child = element->children; child; child = child->next)
        room++;
    archsim_library *library = archsim_arena_alloc(r->machine->arena, 1, sizeof *library);
    archsim_library_rule *rules = archsim_arena_alloc(r->machine->arena, room, sizeof *rules);
    if (!library || !rules)
        return archsim_no_memory(r->machine->err);
    *library = (archsim_library){name, rules, 0};
    *out = library;
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(read_rule(r, child, &rules[library->rule_count++]));
    const char *base = archsim_xml_get(element, "library");
    if (!base && element == r->top)
        base = r->machine->machine->usual_library;
    return base ? load_library(r, base, element->location, &rules[library->rule_count++].library)
                : ARCHSIM_OK;
}

archsim_status archsim_machine_xml_collectives(const archsim_machine_reader *reader,
                                               const archsim_xml *element)
{
    archsim_machine *machine = reader->machine;
    __typeof__(machine->timing) *timing = &machine->timing;
    ARCHSIM_TRY(archsim_machine_xml_check(
        reader, element, "library overhead copy reduction launch ll_efficiency switch_reduces",
        "use " ARCHSIM_COLLECTIVE_ELEMENTS));
    ARCHSIM_TRY(
        archsim_machine_xml_expr(reader, element, "overhead", ARCHSIM_TIME, &timing->overhead));
    ARCHSIM_TRY(
        archsim_machine_xml_expr(reader, element, "copy", ARCHSIM_BANDWIDTH, &timing->copy));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "reduction", ARCHSIM_BANDWIDTH,
                                         &timing->reduction));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "launch", ARCHSIM_TIME, &timing->launch));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "ll_efficiency", ARCHSIM_NUMBER,
                                         &timing->ll_efficiency));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "switch_reduces", ARCHSIM_NUMBER,
                                         &timing->switch_reduces));
    const char *name = archsim_xml_get(element, "library");
    if (!element->children && (!name || archsim_builtin_named(archsim_builtin_collectives, name))) {
        machine->usual_library = name ? name : machine->usual_library;
        return ARCHSIM_OK;
    }
    rule_reader r = {reader, .top = element};
    ARCHSIM_TRY(open_scope(&r, machine->params.scope));
    return read_rules(&r, element, "machine", &machine->own_library);
}

archsim_status archsim_offer_libraries(archsim_machine *machine, archsim_error *err)
{
    archsim_machine_reader reader = {.machine = machine, .arena = &machine->arena, .err = err};
    size_t room = 1, count = 0, usual = 0;
    while (archsim_builtin_collectives[room - 1].name)
        room++;
    const archsim_library **libraries = archsim_arena_alloc(reader.arena, room, sizeof *libraries);
    const char **choices = archsim_arena_alloc(reader.arena, room, sizeof *choices);
    if (!libraries || !choices)
        return archsim_no_memory(err);
    rule_reader r = {.machine = &reader};
    ARCHSIM_TRY(open_scope(&r, NULL));
    for (; count + 1 < room; count++) {
        choices[count] = archsim_builtin_collectives[count].name;
        ARCHSIM_TRY(load_library(&r, choices[count], machine->root->location, &libraries[count]));
        usual = strcmp(choices[count], machine->usual_library) == 0 ? count : usual;
    }
    if (machine->own_library) {
        libraries[usual = count] = machine->own_library;
        choices[count++] = machine->own_library->name;
    }
    machine->libraries = libraries;
    machine->library_slot = machine->params.list.count;
    bool taken = archsim_scope_find(machine->params.scope, "collectives") != NULL;
    archsim_param param = {.name = taken ? "collective_rules" : "collectives",
                           .about = "Whose rules choose the collectives' algorithms",
                           .location = machine->root->location,
                           .whole = true,
                           .choices = choices,
                           .choice_count = count};
    archsim_scope word = {.name = choices[usual], .bank = ARCHSIM_CONSTANT, .slot = (int)usual};
    ARCHSIM_TRY(archsim_expr_compile(word.name, &word, NULL, param.location, reader.arena,
                                     &param.value, err));
    return archsim_params_add(&machine->params, &param, reader.arena, err);
}
