/* <part>, <use> and the elements. */
#include "arch/xml/reader.h"
#include "core/text/words.h"

archsim_status archsim_machine_xml_add_entry(archsim_machine_reader *reader, const char *name,
                                             archsim_part_entry entry, archsim_location location)
{
    int64_t number = name ? archsim_names_add(&reader->part_names, name) : -1;
    if (number >= 0 && (size_t)number < reader->parts.count) {
        const archsim_part_entry *earlier = &reader->parts.items[number];
        archsim_location first = earlier->xml ? earlier->xml->location : earlier->part->location;
        return archsim_bad_input(
            reader->err, location, "the part '%s' is already defined at %s:%d%s", name, first.file,
            first.line, entry.xml ? "" : "; give the <include> a prefix with as=\"...\"");
    }
    if (number < 0 || !archsim_array_push(&reader->parts, entry))
        return archsim_no_memory(reader->err);
    return ARCHSIM_OK;
}

archsim_status archsim_machine_xml_list_parts(archsim_machine_reader *reader,
                                              const archsim_xml *element)
{
    for (const archsim_xml *child = element->children; child; child = child->next) {
        bool is_part = archsim_xml_is(child, "part");
        if (is_part) {
            const char *name;
            archsim_part_entry entry = {.xml = child, .nested = element != reader->input->xml};
            ARCHSIM_TRY(archsim_machine_xml_name(reader, child, "name", &name));
            ARCHSIM_TRY(archsim_machine_xml_add_entry(reader, name, entry, child->location));
        }
        if (is_part || archsim_xml_is(child, "topology"))
            ARCHSIM_TRY(archsim_machine_xml_list_parts(reader, child));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_machine_xml_read_entry(archsim_machine_reader *reader, size_t entry,
                                              archsim_location used_at)
{
    archsim_part_entry *listed = &reader->parts.items[entry];
    const char *name = reader->part_names.list.items[entry];
    const archsim_xml *xml = listed->xml;
    if (listed->part)
        return ARCHSIM_OK;
    if (listed->started)
        return archsim_bad_input(reader->err, used_at, "the part '%s' is used inside itself", name);
    if (++reader->depth > ARCHSIM_MAX_NESTING)
        return archsim_fail_at(reader->err, ARCHSIM_ERR_LIMIT, used_at,
                               "parts nest more than %d deep", ARCHSIM_MAX_NESTING);
    listed->started = true;
    archsim_part *part;
    ARCHSIM_TRY(archsim_machine_xml_check(
        reader, xml, "name count node port",
        "memory cache arithmetic switch use part topology link repeat route power"));
    ARCHSIM_TRY(archsim_machine_add_part(reader->machine, name, xml->location, &part, reader->err));
    part->is_node = strcmp(name, "node") == 0;
    ARCHSIM_TRY(archsim_machine_xml_body(reader, xml, part));
    listed->part = part;
    reader->depth--;
    return ARCHSIM_OK;
}

static archsim_status find_part(archsim_machine_reader *reader, const char *name,
                                archsim_location location, const archsim_part **part)
{
    int64_t entry = archsim_names_find(&reader->part_names, name);
    if (entry < 0) {
        archsim_error_set(reader->err, location, "there is no part '%s'", name);
        if (!archsim_names_suggest(&reader->part_names, name, reader->err))
            archsim_error_append(reader->err, "; define it with <part> or <include>");
        return ARCHSIM_ERR_INPUT;
    }
    ARCHSIM_TRY(archsim_machine_xml_read_entry(reader, (size_t)entry, location));
    reader->parts.items[entry].used = true;
    *part = reader->parts.items[entry].part;
    return ARCHSIM_OK;
}

static archsim_status read_use(archsim_machine_reader *reader, const archsim_xml *element,
                               archsim_member *member)
{
    bool in_place = archsim_xml_is(element, "part");
    const char *name;
    if (!in_place)
        ARCHSIM_TRY(archsim_machine_xml_check(reader, element, "part name count port", ""));
    ARCHSIM_TRY(archsim_xml_require(element, in_place ? "name" : "part", &name, reader->err));
    ARCHSIM_TRY(find_part(reader, name, element->location, &member->part));
    return archsim_machine_xml_name(
        reader, element, archsim_xml_get(element, "name") ? "name" : "part", &member->name);
}

static archsim_status read_holds(const archsim_machine_reader *reader, const archsim_xml *element,
                                 archsim_member *member)
{
    if (!element->children)
        return ARCHSIM_OK;
    const archsim_expr **holds =
        archsim_arena_alloc(reader->arena, ARCHSIM_TYPE_COUNT, sizeof *holds);
    if (!(member->holds = holds))
        return archsim_no_memory(reader->err);
    for (const archsim_xml *child = element->children; child; child = child->next) {
        const char *name;
        archsim_type type = ARCHSIM_UNTYPED;
        ARCHSIM_TRY(archsim_machine_xml_check(reader, child, "type count", ""));
        ARCHSIM_TRY(archsim_xml_require(child, "type", &name, reader->err));
        ARCHSIM_TRY(archsim_xml_type(child, &type, reader->err));
        if (holds[type])
            return archsim_bad_input(reader->err, child->location,
                                     "'%s' already says how many of '%s' it holds", member->name,
                                     name);
        ARCHSIM_TRY(archsim_machine_xml_need(reader, child, "count", ARCHSIM_NUMBER, &holds[type]));
    }
    return ARCHSIM_OK;
}

static archsim_status read_operation(const archsim_machine_reader *reader,
                                     const archsim_xml *element, const archsim_member *member,
                                     archsim_operation_rate *operation)
{
    ARCHSIM_TRY(archsim_machine_xml_check(reader, element, "name type rate", ""));
    ARCHSIM_TRY(archsim_xml_require(element, "name", &operation->name, reader->err));
    ARCHSIM_TRY(archsim_xml_type(element, &operation->type, reader->err));
    for (const archsim_operation_rate *other = member->operations; other < operation; other++) {
        if (other->type == operation->type && strcmp(other->name, operation->name) == 0)
            return archsim_bad_input(reader->err, element->location,
                                     "'%s' already offers '%s' for this type", member->name,
                                     operation->name);
    }
    return archsim_machine_xml_need(reader, element, "rate", ARCHSIM_RATE, &operation->rate);
}

static archsim_status read_arithmetic(const archsim_machine_reader *reader,
                                      const archsim_xml *element, archsim_member *member)
{
    const char *kind = archsim_xml_get(element, "kind");
    if (kind)
        ARCHSIM_TRY(archsim_machine_add_kind(reader->machine, kind, element->location,
                                             &member->kind, reader->err));
    archsim_operation_rate *operations =
        archsim_machine_xml_room(reader, element, sizeof *operations);
    if (!(member->operations = operations))
        return archsim_no_memory(reader->err);
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(read_operation(reader, child, member, &operations[member->operation_count++]));
    return ARCHSIM_OK;
}

static archsim_status read_element(const archsim_machine_reader *reader, const archsim_xml *element,
                                   archsim_member *member)
{
    static const char *const allowed[][2] = {
        [ARCHSIM_MEMORY] = {"name count capacity", "holds"},
        [ARCHSIM_CACHE] = {"name count capacity", ""},
        [ARCHSIM_ARITHMETIC] = {"name count kind", "op"},
        [ARCHSIM_SWITCH] = {"name count", ""},
    };
    ARCHSIM_TRY(archsim_machine_xml_check(reader, element, allowed[member->role][0],
                                          allowed[member->role][1]));
    ARCHSIM_TRY(archsim_machine_xml_name(reader, element, "name", &member->name));
    if (member->role == ARCHSIM_ARITHMETIC)
        return read_arithmetic(reader, element, member);
    if (member->role == ARCHSIM_CACHE)
        return archsim_machine_xml_need(reader, element, "capacity", ARCHSIM_SIZE,
                                        &member->capacity);
    ARCHSIM_TRY(
        archsim_machine_xml_expr(reader, element, "capacity", ARCHSIM_SIZE, &member->capacity));
    return read_holds(reader, element, member);
}

archsim_status archsim_machine_xml_member(archsim_machine_reader *reader,
                                          const archsim_xml *element, archsim_part *part)
{
    archsim_member member = {
        .location = element->location,
        .role = archsim_words_find("memory cache arithmetic switch", element->name)};
    if (member.role >= 0)
        ARCHSIM_TRY(read_element(reader, element, &member));
    else if (archsim_xml_is(element, "use") ||
             (archsim_xml_is(element, "part") && archsim_xml_get(element, "count")))
        ARCHSIM_TRY(read_use(reader, element, &member));
    else
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "count", ARCHSIM_NUMBER, &member.count));
    return archsim_part_add_member(reader->machine, part, &member, reader->err);
}

/* The members of a nameless topology are named as if they were the part's own. */
static archsim_status check_hidden_names(const archsim_machine_reader *reader,
                                         const archsim_part *part)
{
    int nameless = 0;
    for (size_t i = 0; i < part->members.count; i++) {
        const archsim_member *member = part->members.items[i];
        if (!member->name && nameless++ > 0)
            return archsim_bad_input(reader->err, member->location,
                                     "a second <topology> in one part needs a name");
        int64_t other = member->name ? archsim_member_find(&part->hidden, member->name) : -1;
        if (other >= 0)
            return archsim_bad_input(reader->err, member->location,
                                     "the topology on line %d also has a '%s'; rename this one",
                                     part->members.items[other]->location.line, member->name);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_machine_xml_body(archsim_machine_reader *reader, const archsim_xml *element,
                                        archsim_part *part)
{
    part->about = archsim_xml_get(element, "about");
    ARCHSIM_TRY(archsim_machine_xml_flag(reader, element, "node", &part->is_node));
    for (const archsim_xml *child = element->children; child; child = child->next) {
        ARCHSIM_TRY(archsim_xml_is(child, "topology")
                        ? archsim_machine_xml_topology(reader, child, part)
                        : archsim_machine_xml_member(reader, child, part));
        if (archsim_xml_is(child, "power"))
            ARCHSIM_TRY(archsim_machine_xml_power(reader, child, part));
        if (archsim_xml_get(child, "port") && !archsim_xml_is(child, "topology"))
            return archsim_bad_input(reader->err, child->location,
                                     "port= has a meaning only inside a <topology>");
    }
    ARCHSIM_TRY(check_hidden_names(reader, part));
    return archsim_machine_xml_wiring(reader, element, part);
}
