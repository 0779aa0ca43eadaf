/* <link>, <repeat> and <route>. */
#include "arch/xml/reader.h"
#include "core/curve/curve.h"
#include "core/text/words.h"

enum {
    MAX_LOOP_DEPTH = 8
};

typedef struct {
    const archsim_machine_reader *reader;
    archsim_part *part;
    archsim_names names; /* of the links that have no ends, */
    archsim_map numbers; /* and from each name's number to its link's */
} wirer;

static archsim_status read_speed(const archsim_machine_reader *reader, const archsim_xml *element,
                                 archsim_measured_speed *speed)
{
    ARCHSIM_TRY(archsim_machine_xml_check(reader, element, "type size bandwidth", ""));
    ARCHSIM_TRY(archsim_xml_type(element, &speed->type, reader->err));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "size", ARCHSIM_SIZE, &speed->size));
    return archsim_machine_xml_need(reader, element, "bandwidth", ARCHSIM_BANDWIDTH,
                                    &speed->bandwidth);
}

archsim_status archsim_machine_xml_link_speeds(const archsim_machine_reader *reader,
                                               const archsim_xml *element, archsim_link *link)
{
    int duplex = (int)link->duplex;
    bool shared = true;
    link->location = element->location;
    link->name = archsim_xml_get(element, "name");
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "count", ARCHSIM_NUMBER, &link->count));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "bandwidth", ARCHSIM_BANDWIDTH,
                                         &link->bandwidth));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "latency", ARCHSIM_TIME, &link->latency));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "cost", ARCHSIM_TIME, &link->cost));
    ARCHSIM_TRY(archsim_xml_choice(element, "duplex", "full half one-way", &duplex, reader->err));
    ARCHSIM_TRY(archsim_machine_xml_flag(reader, element, "shared", &shared));
    link->duplex = (__typeof__(link->duplex))duplex;
    ARCHSIM_TRY(archsim_machine_xml_flag(reader, element, "cached", &link->cached));
    link->unshared = !shared;
    if ((link->speed_method = archsim_xml_get(element, "curve")))
        ARCHSIM_TRY(archsim_curve_method_check(link->speed_method, element->location, reader->err));

    archsim_measured_speed *speeds = archsim_machine_xml_room(reader, element, sizeof *speeds);
    if (!(link->speeds = speeds))
        return archsim_no_memory(reader->err);
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(read_speed(reader, child, &speeds[link->speed_count++]));
    return ARCHSIM_OK;
}

static archsim_status read_ends(const wirer *w, const archsim_xml *element,
                                const archsim_scope *scope, archsim_endpoint *from,
                                archsim_endpoint *to)
{
    const archsim_machine_reader *reader = w->reader;
    for (int i = 0; i < 2; i++) {
        archsim_endpoint *end = i ? to : from;
        const char *path;
        ARCHSIM_TRY(archsim_xml_require(element, i ? "to" : "from", &path, reader->err));
        ARCHSIM_TRY(archsim_part_endpoint(w->part, path, scope, element->location, reader->arena,
                                          end, reader->err));
        for (const archsim_path_step *step = end->steps; step < end->steps + end->count; step++)
            reader->machine->grows |=
                step->index && archsim_expr_reads_global(step->index, ARCHSIM_MACHINE_CORES);
    }
    return ARCHSIM_OK;
}

static archsim_status read_pairs(const wirer *w, const archsim_xml *element, archsim_link *link)
{
    int pairs = -1;
    ARCHSIM_TRY(archsim_xml_choice(element, "pairs", "all matching", &pairs, w->reader->err));
    link->matching = pairs == 1;
    if (pairs < 0 && archsim_endpoint_wildcards(&link->from) > 0 &&
        archsim_endpoint_wildcards(&link->to) > 0)
        return archsim_bad_input(
            w->reader->err, element->location,
            "both ends have a [*]; add pairs=\"matching\" to join the first to "
            "the first, or pairs=\"all\" to join each to each");
    return ARCHSIM_OK;
}

static archsim_status name_link(wirer *w, const archsim_link *link)
{
    archsim_error *err = w->reader->err;
    if (!link->name || link->loop)
        return archsim_bad_input(err, link->location, "this link needs from= and to=%s",
                                 link->loop ? "" : ", or a name by which routes can list it");
    int64_t number = archsim_names_add(&w->names, link->name);
    if (number >= 0 && (size_t)number < w->numbers.count)
        return archsim_bad_input(err, link->location, "there is already a link called '%s'",
                                 link->name);
    if (number < 0 ||
        !archsim_map_put(&w->numbers, (uint64_t)number, (int64_t)w->part->links.count))
        return archsim_no_memory(err);
    return ARCHSIM_OK;
}

static archsim_status read_link(wirer *w, const archsim_xml *element, const archsim_scope *scope,
                                const archsim_link_loop *loop)
{
    archsim_link link = {.loop = loop};
    ARCHSIM_TRY(archsim_machine_xml_check(
        w->reader, element,
        "from to pairs name count bandwidth latency cost duplex shared cached curve", "speed"));
    ARCHSIM_TRY(archsim_machine_xml_link_speeds(w->reader, element, &link));
    if (archsim_xml_get(element, "from") || archsim_xml_get(element, "to")) {
        ARCHSIM_TRY(read_ends(w, element, scope, &link.from, &link.to));
        ARCHSIM_TRY(read_pairs(w, element, &link));
    } else {
        ARCHSIM_TRY(name_link(w, &link));
    }
    return archsim_part_add_link(w->reader->machine, w->part, &link, w->reader->err);
}

static archsim_status read_links(wirer *w, const archsim_xml *element, const archsim_scope *scope,
                                 const archsim_link_loop *loop);

static archsim_status read_repeat(wirer *w, const archsim_xml *element, const archsim_scope *scope,
                                  const archsim_link_loop *outer)
{
    const archsim_machine_reader *reader = w->reader;
    archsim_link_loop *loop = archsim_arena_alloc(reader->arena, 1, sizeof *loop);
    if (!loop)
        return archsim_no_memory(reader->err);
    *loop = (archsim_link_loop){.outer = outer, .depth = outer ? outer->depth + 1 : 0};
    if (loop->depth == MAX_LOOP_DEPTH)
        return archsim_fail_at(reader->err, ARCHSIM_ERR_LIMIT, element->location,
                               "repeats nest more than %d deep", MAX_LOOP_DEPTH);
    const char *times;
    archsim_scope index = {.bank = ARCHSIM_LOCAL, .slot = loop->depth};
    ARCHSIM_TRY(archsim_machine_xml_check(reader, element, "times index", "link repeat"));
    ARCHSIM_TRY(archsim_xml_require(element, "times", &times, reader->err));
    ARCHSIM_TRY(archsim_xml_require(element, "index", &index.name, reader->err));
    ARCHSIM_TRY(archsim_name_check(index.name, element->location, reader->err));
    ARCHSIM_TRY(
        archsim_machine_xml_compile(reader, element, times, scope, ARCHSIM_NUMBER, &loop->times));
    ARCHSIM_TRY(archsim_scope_push(&scope, index, reader->arena, reader->err));
    return read_links(w, element, scope, loop);
}

static archsim_status read_links(wirer *w, const archsim_xml *element, const archsim_scope *scope,
                                 const archsim_link_loop *loop)
{
    for (const archsim_xml *child = element->children; child; child = child->next) {
        if (archsim_xml_is(child, "link"))
            ARCHSIM_TRY(read_link(w, child, scope, loop));
        else if (archsim_xml_is(child, "repeat"))
            ARCHSIM_TRY(read_repeat(w, child, scope, loop));
    }
    return ARCHSIM_OK;
}

static archsim_status read_via(const wirer *w, const archsim_xml *element, bool symmetric,
                               archsim_via *via)
{
    archsim_error *err = w->reader->err;
    const char *name;
    int direction = 0;
    ARCHSIM_TRY(archsim_machine_xml_check(w->reader, element, "link direction", ""));
    ARCHSIM_TRY(archsim_xml_require(element, "link", &name, err));
    ARCHSIM_TRY(archsim_xml_choice(element, "direction", "up down", &direction, err));
    int64_t number = archsim_names_find(&w->names, name);
    if (number < 0) {
        archsim_error_set(err, element->location,
                          "'%s' has no link called '%s' that is without ends", w->part->name, name);
        archsim_names_suggest(&w->names, name, err);
        return ARCHSIM_ERR_INPUT;
    }
    via->link = w->part->links.items[archsim_map_find(&w->numbers, (uint64_t)number)];
    via->backward = direction == 1;
    if (via->link->duplex == ARCHSIM_ONE_WAY && (via->backward || symmetric))
        return archsim_bad_input(err, element->location,
                                 "'%s' is one-way, so its route needs symmetric=\"false\", and it "
                                 "cannot be crossed down",
                                 name);
    return ARCHSIM_OK;
}

static archsim_status read_route(const wirer *w, const archsim_xml *element)
{
    const archsim_machine_reader *reader = w->reader;
    archsim_via *via = archsim_machine_xml_room(reader, element, sizeof *via);
    archsim_listed_route route = {.location = element->location, .via = via, .symmetric = true};
    if (!via)
        return archsim_no_memory(reader->err);
    ARCHSIM_TRY(archsim_machine_xml_check(reader, element, "from to symmetric", "via"));
    ARCHSIM_TRY(archsim_machine_xml_flag(reader, element, "symmetric", &route.symmetric));
    ARCHSIM_TRY(read_ends(w, element, reader->machine->params.scope, &route.from, &route.to));
    if (archsim_endpoint_wildcards(&route.from) + archsim_endpoint_wildcards(&route.to) > 0)
        return archsim_bad_input(reader->err, element->location,
                                 "a route joins one element to one other; put numbers for the *");
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(read_via(w, child, route.symmetric, &via[route.via_count++]));
    return archsim_array_push(&w->part->routes, route) ? ARCHSIM_OK
                                                       : archsim_no_memory(reader->err);
}

archsim_status archsim_machine_xml_wiring(const archsim_machine_reader *reader,
                                          const archsim_xml *element, archsim_part *part)
{
    wirer w = {.reader = reader, .part = part};
    archsim_status status = read_links(&w, element, reader->machine->params.scope, NULL);
    for (const archsim_xml *child = element->children; child && status == ARCHSIM_OK;
         child = child->next) {
        if (archsim_xml_is(child, "route"))
            status = read_route(&w, child);
    }
    archsim_names_clear(&w.names);
    archsim_map_clear(&w.numbers);
    return status;
}
