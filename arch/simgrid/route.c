/* <link>, <route>, <zoneRoute>, and the links of a zone whose routing is "Cluster". */
#include "arch/simgrid/platform.h"
#include "core/text/words.h"

enum {
    MAX_CABINET_HOSTS = 100000
};

static archsim_status add_link(archsim_platform *platform, archsim_link *link, double bytes_s,
                               double latency_s)
{
    if (link->name && archsim_names_find(&platform->link_names, link->name) >= 0)
        return archsim_bad_input(platform->err, link->location,
                                 "there is already a link called '%s'", link->name);
    if (!link->name || archsim_names_add(&platform->link_names, link->name) < 0)
        return archsim_no_memory(platform->err);
    ARCHSIM_TRY(archsim_platform_speeds(platform, bytes_s, latency_s, link));
    return archsim_part_add_link(platform->machine, platform->whole, link, platform->err);
}

static const archsim_link *last_link(const archsim_platform *platform)
{
    return platform->whole->links.items[platform->whole->links.count - 1];
}

archsim_status archsim_platform_link(archsim_platform *platform, const archsim_xml *element)
{
    archsim_link link = {.location = element->location, .duplex = ARCHSIM_HALF_DUPLEX};
    double bytes_s;
    double latency_s = 0;
    ARCHSIM_TRY(archsim_platform_check(
        platform, element,
        "id bandwidth latency sharing_policy bandwidth_file latency_file state_file", "prop"));
    ARCHSIM_TRY(archsim_xml_require(element, "id", &link.name, platform->err));
    ARCHSIM_TRY(archsim_platform_policy(platform, element, "sharing_policy", &link));
    ARCHSIM_TRY(
        archsim_platform_need(platform, element, "bandwidth", ARCHSIM_SIMGRID_BANDWIDTH, &bytes_s));
    ARCHSIM_TRY(
        archsim_platform_value(platform, element, "latency", ARCHSIM_SIMGRID_TIME, &latency_s));
    return add_link(platform, &link, bytes_s, latency_s);
}

static archsim_status fail_unknown(const archsim_platform *platform, archsim_location location,
                                   const char *what, const char *name, const archsim_names *known)
{
    archsim_error_set(platform->err, location, "no %s called '%s' is declared before this", what,
                      name);
    archsim_names_suggest(known, name, platform->err);
    return ARCHSIM_ERR_INPUT;
}

/* The halves of a split-duplex link x are also links, called x_UP and x_DOWN. */
static archsim_status find_link(const archsim_platform *platform, const archsim_xml *element,
                                const char *attribute, archsim_via *via, bool *is_whole_duplex)
{
    const char *name;
    ARCHSIM_TRY(archsim_xml_require(element, attribute, &name, platform->err));
    int64_t number = archsim_names_find(&platform->link_names, name);
    const char *half = number < 0 ? strrchr(name, '_') : NULL;
    via->backward = half && strcmp(half, "_DOWN") == 0;
    if (via->backward || (half && strcmp(half, "_UP") == 0)) {
        const char *stem = archsim_arena_printf(platform->arena, "%.*s", (int)(half - name), name);
        if (!stem)
            return archsim_no_memory(platform->err);
        number = archsim_names_find(&platform->link_names, stem);
    }
    via->link = number < 0 ? NULL : platform->whole->links.items[number];
    if (!via->link || (half && via->link->duplex != ARCHSIM_FULL_DUPLEX))
        return fail_unknown(platform, element->location, "link", name, &platform->link_names);
    *is_whole_duplex = !half && via->link->duplex == ARCHSIM_FULL_DUPLEX;
    return ARCHSIM_OK;
}

static archsim_status read_via(const archsim_platform *platform, const archsim_xml *element,
                               archsim_via *there, archsim_via *back)
{
    int direction = 0;
    bool duplex;
    ARCHSIM_TRY(archsim_xml_check(element, "id direction", "", platform->err));
    ARCHSIM_TRY(
        archsim_xml_choice(element, "direction", "NONE UP DOWN", &direction, platform->err));
    ARCHSIM_TRY(find_link(platform, element, "id", there, &duplex));
    if (duplex && direction == 0)
        return archsim_bad_input(platform->err, element->location,
                                 "'%s' is split-duplex; add direction=\"UP\" or \"DOWN\"",
                                 there->link->name);
    there->backward |= duplex && direction == 2;
    *back = (archsim_via){there->link, there->backward != duplex};
    return ARCHSIM_OK;
}

static const archsim_netzone *find_zone(const archsim_platform *platform, const char *name)
{
    int64_t number = archsim_names_find(&platform->zone_names, name);
    return number < 0 ? NULL : &platform->zones.items[number];
}

/* The path from a zone to a gateway in one of the zones directly inside it. */
static archsim_status find_gateway(const archsim_platform *platform, const archsim_xml *element,
                                   int side, const archsim_netzone *inner, archsim_endpoint *end)
{
    const char *attribute = side ? "gw_dst" : "gw_src";
    const char *name = inner->gateway;
    if (archsim_xml_get(element, attribute) || !name)
        ARCHSIM_TRY(archsim_xml_require(element, attribute, &name, platform->err));
    archsim_status status = archsim_part_endpoint(inner->part, name, NULL, element->location,
                                                  platform->arena, end, platform->err);
    if (status == ARCHSIM_ERR_INPUT) {
        const char *far = archsim_xml_get(element, side ? "src" : "dst");
        const archsim_netzone *other = far ? find_zone(platform, far) : NULL;
        if (other && archsim_part_endpoint(other->part, name, NULL, element->location,
                                           platform->arena, end, NULL) == ARCHSIM_OK)
            return archsim_bad_input(platform->err, element->location,
                                     "the gateway '%s' lies in '%s', not in '%s'; swap gw_src and "
                                     "gw_dst",
                                     name, far, inner->part->name);
    }
    ARCHSIM_TRY(status);
    archsim_path_step *steps = archsim_arena_alloc(platform->arena, end->count + 1, sizeof *steps);
    if (!steps)
        return archsim_no_memory(platform->err);
    steps[0].member = inner->part->host_member;
    memcpy(steps + 1, end->steps, end->count++ * sizeof *steps);
    end->steps = steps;
    return ARCHSIM_OK;
}

static archsim_status find_end(const archsim_platform *platform, const archsim_xml *element,
                               const archsim_part *zone, int side, archsim_endpoint *end)
{
    const char *name;
    ARCHSIM_TRY(archsim_xml_require(element, side ? "dst" : "src", &name, platform->err));
    const archsim_netzone *inner = find_zone(platform, name);
    if (inner && inner->part->host == zone)
        return find_gateway(platform, element, side, inner, end);
    if (!archsim_xml_is(element, "route") && archsim_member_find(&zone->plain, name) < 0)
        return inner
                   ? archsim_bad_input(platform->err, element->location,
                                       "'%s' is not directly inside '%s', so this route cannot "
                                       "end there",
                                       name, zone->name)
                   : fail_unknown(platform, element->location, "zone", name, &platform->zone_names);
    return archsim_part_endpoint(zone, name, NULL, element->location, platform->arena, end,
                                 platform->err);
}

static archsim_status add_route(const archsim_platform *platform, archsim_part *zone,
                                archsim_listed_route route)
{
    return archsim_array_push(&zone->routes, route) ? ARCHSIM_OK : archsim_no_memory(platform->err);
}

archsim_status archsim_platform_route(archsim_platform *platform, const archsim_xml *element,
                                      archsim_part *zone)
{
    int symmetry = 0;
    archsim_listed_route route = {.location = element->location};
    ARCHSIM_TRY(
        archsim_xml_check(element, "src dst gw_src gw_dst symmetrical", "link_ctn", platform->err));
    ARCHSIM_TRY(
        archsim_xml_choice(element, "symmetrical", "YES yes NO no", &symmetry, platform->err));
    ARCHSIM_TRY(find_end(platform, element, zone, 0, &route.from));
    ARCHSIM_TRY(find_end(platform, element, zone, 1, &route.to));
    for (const archsim_xml *child = element->children; child; child = child->next)
        route.via_count++;
    archsim_via *via = archsim_arena_alloc(platform->arena, 2 * route.via_count, sizeof *via);
    if (!(route.via = via))
        return archsim_no_memory(platform->err);
    size_t i = 0;
    for (const archsim_xml *child = element->children; child; child = child->next, i++)
        ARCHSIM_TRY(read_via(platform, child, &via[i], &via[2 * route.via_count - 1 - i]));
    ARCHSIM_TRY(add_route(platform, zone, route));
    if (symmetry >= 2 ||
        strcmp(archsim_xml_get(element, "src"), archsim_xml_get(element, "dst")) == 0)
        return ARCHSIM_OK;
    archsim_listed_route back = route;
    back.from = route.to;
    back.to = route.from;
    back.via += route.via_count;
    return add_route(platform, zone, back);
}

/* All traffic goes up to one switch, over the backbone to a second, and down from there. */
typedef struct {
    archsim_platform *platform;
    archsim_part *zone;
    const char *in, *out;
} star;

static archsim_status join(const star *s, const char *from, const char *to, archsim_via via,
                           archsim_location location)
{
    const archsim_platform *platform = s->platform;
    archsim_listed_route route = {.location = location,
                                  .via = archsim_arena_copy(platform->arena, &via, 1, sizeof via),
                                  .via_count = via.link != NULL};
    if (!route.via)
        return archsim_no_memory(platform->err);
    ARCHSIM_TRY(archsim_part_endpoint(s->zone, from, NULL, location, platform->arena, &route.from,
                                      platform->err));
    ARCHSIM_TRY(archsim_part_endpoint(s->zone, to, NULL, location, platform->arena, &route.to,
                                      platform->err));
    return add_route(platform, s->zone, route);
}

static archsim_status attach(const star *s, const char *name, archsim_via up, archsim_via down,
                             archsim_location location)
{
    ARCHSIM_TRY(join(s, name, s->in, up, location));
    return join(s, s->out, name, down, location);
}

static archsim_status read_host_link(const star *s, const archsim_xml *element)
{
    const char *host;
    archsim_via up = {0};
    archsim_via down = {0};
    bool duplex = false;
    ARCHSIM_TRY(archsim_xml_check(element, "id up down", "", s->platform->err));
    ARCHSIM_TRY(archsim_xml_require(element, "id", &host, s->platform->err));
    ARCHSIM_TRY(find_link(s->platform, element, "up", &up, &duplex));
    ARCHSIM_TRY(find_link(s->platform, element, "down", &down, &duplex));
    down.backward |= duplex;
    return attach(s, host, up, down, element->location);
}

static archsim_status add_cabinet_host(const star *s, const archsim_xml *element,
                                       const archsim_host_range *range, int64_t number)
{
    archsim_platform *platform = s->platform;
    archsim_host_kind kind;
    double bytes_s;
    double latency_s;
    const char *name = archsim_arena_printf(platform->arena, "%s%lld%s", range->prefix,
                                            (long long)number, range->suffix);
    ARCHSIM_TRY(archsim_platform_host_kind(platform, element, &kind));
    ARCHSIM_TRY(
        archsim_platform_need(platform, element, "bw", ARCHSIM_SIMGRID_BANDWIDTH, &bytes_s));
    ARCHSIM_TRY(archsim_platform_need(platform, element, "lat", ARCHSIM_SIMGRID_TIME, &latency_s));
    ARCHSIM_TRY(archsim_platform_add_point(platform, s->zone, name, &kind, element->location));
    archsim_link link = {.name = archsim_arena_printf(platform->arena, "link_%s", name),
                         .location = element->location};
    ARCHSIM_TRY(add_link(platform, &link, bytes_s, latency_s));
    return attach(s, name, (archsim_via){last_link(platform), false},
                  (archsim_via){last_link(platform), true}, element->location);
}

static archsim_status read_cabinet(const star *s, const archsim_xml *element)
{
    archsim_platform *platform = s->platform;
    size_t first = platform->ranges.count;
    ARCHSIM_TRY(
        archsim_xml_check(element, "id prefix suffix radical speed bw lat", "", platform->err));
    ARCHSIM_TRY(archsim_platform_radical(platform, element));
    for (size_t i = first; i < platform->ranges.count; i++) {
        const archsim_host_range *range = &platform->ranges.items[i];
        if (range->last - range->first + (int64_t)platform->point_names.list.count >=
            MAX_CABINET_HOSTS)
            return archsim_fail_at(platform->err, ARCHSIM_ERR_LIMIT, element->location,
                                   "cabinets hold more than %d hosts; use a <cluster>",
                                   MAX_CABINET_HOSTS);
        for (int64_t number = range->first; number <= range->last; number++)
            ARCHSIM_TRY(add_cabinet_host(s, element, range, number));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_platform_star(archsim_platform *platform, const archsim_xml *element,
                                     archsim_part *zone)
{
    star s = {platform, zone, archsim_arena_printf(platform->arena, "%s_in", zone->name),
              archsim_arena_printf(platform->arena, "%s_out", zone->name)};
    archsim_via none = {0};
    archsim_via backbone = none;
    ARCHSIM_TRY(archsim_platform_add_point(platform, zone, s.in, NULL, element->location));
    ARCHSIM_TRY(archsim_platform_add_point(platform, zone, s.out, NULL, element->location));
    for (const archsim_xml *child = element->children; child; child = child->next) {
        if (archsim_xml_is(child, "host_link")) {
            ARCHSIM_TRY(read_host_link(&s, child));
        } else if (archsim_xml_is(child, "cabinet")) {
            ARCHSIM_TRY(read_cabinet(&s, child));
        } else if (archsim_xml_is(child, "router")) {
            ARCHSIM_TRY(attach(&s, archsim_xml_get(child, "id"), none, none, child->location));
        } else if (archsim_xml_is(child, "backbone")) {
            ARCHSIM_TRY(archsim_platform_link(platform, child));
            backbone.link = last_link(platform);
        }
    }
    return join(&s, s.in, s.out, backbone, element->location);
}
