/* <topology>. It becomes a part of its own, whose members show through unless it has a name. */
#include <stdlib.h>

#include "arch/topologies/topologies.h"
#include "arch/xml/reader.h"

static archsim_status read_kind(const archsim_machine_reader *reader, const archsim_xml *element,
                                archsim_topology *topology)
{
    const char *name;
    ARCHSIM_TRY(archsim_xml_require(element, "kind", &name, reader->err));
    ARCHSIM_TRY(archsim_topology_find(name, element->location, &topology->kind, reader->err));
    bool tiered = topology->kind->tier != NULL;
    if (!tiered && archsim_xml_get(element, "up"))
        return archsim_bad_input(reader->err, element->location, "only a fat tree takes up=");
    if ((tiered || topology->kind == &archsim_star) && archsim_xml_get(element, "per_switch"))
        return archsim_bad_input(reader->err, element->location, "a %s takes no per_switch=%s",
                                 name, tiered ? "; that is the first number of its shape" : "");
    return archsim_machine_xml_expr(reader, element, "per_switch", ARCHSIM_NUMBER,
                                    &topology->per_switch);
}

/* Expressions between the commas that are outside parentheses. */
static archsim_status read_list(const archsim_machine_reader *reader, const archsim_xml *element,
                                const char *attribute, const archsim_expr *const **out,
                                size_t *count)
{
    const char *text = archsim_xml_get(element, attribute);
    if (!text)
        return ARCHSIM_OK;
    char *item = archsim_arena_text(reader->arena, text);
    const archsim_expr **list = archsim_arena_alloc(reader->arena, strlen(text) + 1, sizeof *list);
    if (!item || !(*out = list))
        return archsim_no_memory(reader->err);
    int depth = 0;
    for (char *at = item; item; at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at && (*at != ',' || depth > 0))
            continue;
        char *next = *at ? at + 1 : NULL;
        *at = '\0';
        ARCHSIM_TRY(archsim_machine_xml_compile(reader, element, item, NULL, ARCHSIM_NUMBER,
                                                &list[(*count)++]));
        item = next;
    }
    return ARCHSIM_OK;
}

static archsim_status read_shape(const archsim_machine_reader *reader, const archsim_xml *element,
                                 archsim_topology *topology)
{
    size_t ups = 0;
    ARCHSIM_TRY(read_list(reader, element, "shape", &topology->shape, &topology->dimensions));
    ARCHSIM_TRY(read_list(reader, element, "up", &topology->up, &ups));
    if (topology->up && ups != topology->dimensions)
        return archsim_bad_input(reader->err, element->location,
                                 "up= has %zu numbers and shape= has %zu; give one for each tier, "
                                 "starting with a node's links, such as up=\"1,8\"",
                                 ups, topology->dimensions);
    return ARCHSIM_OK;
}

/* Unless one is named, a part's port is its `nic`, or else its first memory. */
static archsim_status read_port(const archsim_machine_reader *reader, const archsim_xml *use,
                                const char *path, const archsim_member *member,
                                archsim_endpoint *port)
{
    port->text = member->name;
    if (!member->part)
        return ARCHSIM_OK;
    if (archsim_xml_get(use, "port"))
        path = archsim_xml_get(use, "port");
    if (!path && archsim_member_find(&member->part->plain, "nic") >= 0)
        path = "nic";
    if (path)
        ARCHSIM_TRY(archsim_part_endpoint(member->part, path, reader->machine->params.scope,
                                          use->location, reader->arena, port, reader->err));
    if (archsim_endpoint_wildcards(port) > 0)
        return archsim_bad_input(reader->err, use->location,
                                 "a port is one element; put a number for the * in '%s'", path);
    return ARCHSIM_OK;
}

static archsim_status read_endpoints(archsim_machine_reader *reader, const archsim_xml *element,
                                     archsim_part *part, archsim_topology *topology)
{
    archsim_endpoint *ports = archsim_machine_xml_room(reader, element, sizeof *ports);
    if (!(topology->ports = ports))
        return archsim_no_memory(reader->err);
    for (const archsim_xml *child = element->children; child; child = child->next) {
        ARCHSIM_TRY(archsim_machine_xml_member(reader, child, part));
        size_t i = topology->port_count;
        if (part->members.count > i)
            ARCHSIM_TRY(read_port(reader, child, archsim_xml_get(element, "port"),
                                  part->members.items[i], &ports[i]));
        topology->port_count = part->members.count;
    }
    if (topology->port_count == 0)
        return archsim_bad_input(reader->err, element->location,
                                 "this topology wires nothing; put a <use> inside it");
    return ARCHSIM_OK;
}

static archsim_status read_level(const archsim_machine_reader *reader, const archsim_xml *element,
                                 const archsim_part *part, archsim_link *link)
{
    const char *level = archsim_xml_get(element, "level");
    const char *only = archsim_xml_get(element, "for");
    if (!level)
        link->level = only ? 0 : ARCHSIM_LEVEL_REST;
    else if (strcmp(level, "switch") == 0)
        link->level = ARCHSIM_LEVEL_SWITCH;
    else if (level[0] && strlen(level) < 3 && strspn(level, "0123456789") == strlen(level))
        link->level = (int)strtol(level, NULL, 10);
    else if (strcmp(level, "node") != 0)
        return archsim_bad_input(reader->err, element->location,
                                 "level=\"%s\" must be node, switch, or a number from 1", level);
    if (!only)
        return ARCHSIM_OK;
    archsim_endpoint member;
    ARCHSIM_TRY(archsim_part_endpoint(part, only, NULL, element->location, reader->arena, &member,
                                      reader->err));
    link->only = part->members.items[member.steps[0].member];
    if (link->level != 0 || strcmp(link->only->name, only) != 0)
        return archsim_bad_input(reader->err, element->location,
                                 "for= takes the plain name of a wired member, on a link of "
                                 "level=\"node\"");
    return ARCHSIM_OK;
}

static archsim_status read_link(const archsim_machine_reader *reader, const archsim_xml *element,
                                archsim_part *part)
{
    archsim_link link = {0};
    ARCHSIM_TRY(archsim_machine_xml_check(
        reader, element, "level for name count bandwidth latency cost duplex shared cached curve",
        "speed"));
    ARCHSIM_TRY(read_level(reader, element, part, &link));
    if (link.level == ARCHSIM_LEVEL_SWITCH)
        link.duplex = ARCHSIM_HALF_DUPLEX;
    ARCHSIM_TRY(archsim_machine_xml_link_speeds(reader, element, &link));
    if (link.duplex == ARCHSIM_ONE_WAY)
        return archsim_bad_input(reader->err, element->location,
                                 "a topology's links cannot be one-way; write them in a <repeat>");
    if (link.level == ARCHSIM_LEVEL_SWITCH && link.count)
        return archsim_bad_input(reader->err, element->location,
                                 "a switch has one backplane; remove count=");
    for (size_t i = 0; i < part->links.count; i++) {
        const archsim_link *other = part->links.items[i];
        if (other->level == link.level && other->only == link.only)
            return archsim_bad_input(reader->err, element->location,
                                     "line %d already gives this level's link; for parallel links "
                                     "use count=",
                                     other->location.line);
    }
    return archsim_part_add_link(reader->machine, part, &link, reader->err);
}

static archsim_status read_routing(const archsim_machine_reader *reader, const archsim_xml *element,
                                   archsim_topology *topology)
{
    int routing = ARCHSIM_STATIC;
    ARCHSIM_TRY(archsim_xml_choice(element, "routing", "destination static adaptive", &routing,
                                   reader->err));
    topology->routing = (__typeof__(topology->routing))routing;
    if (routing == ARCHSIM_ADAPTIVE && !topology->kind->pool)
        return archsim_bad_input(reader->err, element->location,
                                 "only a fat-tree or a dragonfly routes adaptively, not a %s",
                                 topology->kind->name);
    return ARCHSIM_OK;
}

archsim_status archsim_machine_xml_topology(archsim_machine_reader *reader,
                                            const archsim_xml *element, archsim_part *around)
{
    archsim_topology topology = {.location = element->location};
    archsim_member use = {.location = element->location};
    archsim_part *part;
    ARCHSIM_TRY(archsim_machine_xml_check(reader, element,
                                          "kind name shape up per_switch port routing",
                                          "use part memory arithmetic link"));
    if (archsim_xml_get(element, "name"))
        ARCHSIM_TRY(archsim_machine_xml_name(reader, element, "name", &use.name));
    ARCHSIM_TRY(read_kind(reader, element, &topology));
    ARCHSIM_TRY(read_shape(reader, element, &topology));
    ARCHSIM_TRY(read_routing(reader, element, &topology));
    ARCHSIM_TRY(archsim_machine_add_part(reader->machine, use.name ? use.name : topology.kind->name,
                                         element->location, &part, reader->err));
    part->about = archsim_xml_get(element, "about");
    ARCHSIM_TRY(read_endpoints(reader, element, part, &topology));
    for (const archsim_xml *child = element->children; child; child = child->next) {
        if (archsim_xml_is(child, "link"))
            ARCHSIM_TRY(read_link(reader, child, part));
    }
    ARCHSIM_TRY(archsim_part_set_topology(reader->machine, part, &topology, reader->err));
    use.part = part;
    return archsim_part_add_member(reader->machine, around, &use, reader->err);
}
