/* <platform>, <config> and <zone>. */
#include "arch/simgrid/platform.h"

#include <stdlib.h>
#include <strings.h>

#include "core/text/words.h"

#define UNMODELLED                                                                                 \
    "prop storage storage_type trace trace_connect random bypassRoute bypassZoneRoute "            \
    "bypassASroute peer include actor process"

static archsim_status read_children(archsim_platform *platform, const archsim_xml *element,
                                    archsim_part *zone, int depth);

static archsim_status read_config(archsim_platform *platform, const archsim_xml *element)
{
    archsim_host_kind *host = &platform->plain_host;
    ARCHSIM_TRY(archsim_platform_check(platform, element, "id", "prop"));
    for (const archsim_xml *prop = element->children; prop; prop = prop->next) {
        const char *id;
        ARCHSIM_TRY(archsim_xml_require(prop, "id", &id, platform->err));
        if (strcmp(id, "network/loopback-bw") == 0)
            ARCHSIM_TRY(archsim_platform_need(platform, prop, "value", ARCHSIM_SIMGRID_BANDWIDTH,
                                              &host->loopback_bytes_s));
        else if (strcmp(id, "network/loopback-lat") == 0)
            ARCHSIM_TRY(archsim_platform_need(platform, prop, "value", ARCHSIM_SIMGRID_TIME,
                                              &host->loopback_s));
        else
            ARCHSIM_TRY(archsim_platform_warn(
                platform, prop->location,
                archsim_arena_printf(
                    platform->arena,
                    "the setting '%s' is ignored: archsim has its own timing rules", id)));
    }
    return ARCHSIM_OK;
}

static archsim_status read_point(archsim_platform *platform, const archsim_xml *element,
                                 archsim_part *zone)
{
    bool is_host = archsim_xml_is(element, "host");
    const char *name;
    archsim_host_kind kind;
    ARCHSIM_TRY(archsim_platform_check(
        platform, element,
        is_host ? "id speed core pstate coordinates speed_file availability_file state_file"
                : "id coordinates",
        "prop disk mount"));
    ARCHSIM_TRY(archsim_xml_require(element, "id", &name, platform->err));
    if (is_host)
        ARCHSIM_TRY(archsim_platform_host_kind(platform, element, &kind));
    return archsim_platform_add_point(platform, zone, name, is_host ? &kind : NULL,
                                      element->location);
}

static archsim_status read_zone(archsim_platform *platform, const archsim_xml *element,
                                archsim_part *zone, int depth)
{
    const char *routing;
    ARCHSIM_TRY(archsim_xml_require(element, "routing", &routing, platform->err));
    bool is_star = strcasecmp(routing, "Cluster") == 0;
    bool is_none = strcasecmp(routing, "None") == 0;
    if (is_star)
        zone->routing = ARCHSIM_UP_AND_DOWN;
    else if (strcasecmp(routing, "Floyd") == 0 || strncasecmp(routing, "Dijkstra", 8) == 0)
        zone->routing = ARCHSIM_SHORTEST_ONLY;
    else if (is_none || strcasecmp(routing, "Full") == 0)
        zone->routing = ARCHSIM_LISTED_ONLY;
    else
        return archsim_bad_input(platform->err, element->location,
                                 "routing=\"%s\" is not modelled; use Full, Floyd, Dijkstra, "
                                 "Cluster or None",
                                 routing);
    ARCHSIM_TRY(archsim_platform_check(
        platform, element, "id routing",
        is_star ? "host router link host_link backbone cabinet " UNMODELLED
                : "host router link route zone cluster zoneRoute AS ASroute " UNMODELLED));
    platform->machine->may_be_apart |= is_none;
    ARCHSIM_TRY(read_children(platform, element, zone, depth));
    return is_star ? archsim_platform_star(platform, element, zone) : ARCHSIM_OK;
}

static archsim_status add_zone(archsim_platform *platform, const archsim_xml *element,
                               archsim_part *around, int depth)
{
    const char *name;
    archsim_netzone zone = {0};
    ARCHSIM_TRY(archsim_xml_require(element, "id", &name, platform->err));
    if (depth >= ARCHSIM_MAX_NESTING)
        return archsim_fail_at(platform->err, ARCHSIM_ERR_LIMIT, element->location,
                               "zones nest more than %d deep", ARCHSIM_MAX_NESTING);
    ARCHSIM_TRY(archsim_machine_add_part(platform->machine, name, element->location, &zone.part,
                                         platform->err));
    ARCHSIM_TRY(archsim_xml_is(element, "cluster")
                    ? archsim_platform_cluster(platform, element, &zone)
                    : read_zone(platform, element, zone.part, depth + 1));
    if (archsim_names_find(&platform->zone_names, name) >= 0)
        return archsim_bad_input(platform->err, element->location,
                                 "there is already a zone or cluster called '%s'", name);
    if (archsim_names_add(&platform->zone_names, name) < 0 ||
        !archsim_array_push(&platform->zones, zone))
        return archsim_no_memory(platform->err);
    zone.part->host = around;
    zone.part->host_member = around->members.count;
    return archsim_part_add_member(
        platform->machine, around,
        &(archsim_member){.part = zone.part, .location = element->location}, platform->err);
}

static archsim_status read_children(archsim_platform *platform, const archsim_xml *element,
                                    archsim_part *zone, int depth)
{
    for (const archsim_xml *child = element->children; child; child = child->next) {
        if (archsim_words_find("host router", child->name) >= 0)
            ARCHSIM_TRY(read_point(platform, child, zone));
        else if (archsim_xml_is(child, "link"))
            ARCHSIM_TRY(archsim_platform_link(platform, child));
        else if (archsim_words_find("route zoneRoute ASroute", child->name) >= 0)
            ARCHSIM_TRY(archsim_platform_route(platform, child, zone));
        else if (archsim_words_find("zone cluster AS", child->name) >= 0)
            ARCHSIM_TRY(add_zone(platform, child, zone, depth));
        else if (archsim_xml_is(child, "config"))
            ARCHSIM_TRY(read_config(platform, child));
    }
    return ARCHSIM_OK;
}

static archsim_status read_platform(archsim_platform *platform, const archsim_xml *root)
{
    const char *version = archsim_xml_get(root, "version");
    if (version && version[0] != '4')
        return archsim_bad_input(platform->err, root->location,
                                 "this platform has version %s, and archsim reads 4 and 4.1; "
                                 "SimGrid's simgrid_update_xml converts older ones",
                                 version);
    ARCHSIM_TRY(
        archsim_platform_check(platform, root, "version", "config zone cluster AS " UNMODELLED));
    ARCHSIM_TRY(read_children(platform, root, platform->whole, 0));
    if (platform->host_kinds.count == 0)
        return archsim_bad_input(platform->err, root->location,
                                 "the platform has no host; is this a deployment file?");
    return archsim_platform_check_ranges(platform);
}

archsim_status archsim_read_simgrid_platform(archsim_machine_input *input, archsim_error *err)
{
    archsim_machine *machine = input->machine;
    archsim_platform platform = {.machine = machine,
                                 .arena = &machine->arena,
                                 .err = err,
                                 .whole = input->whole,
                                 .plain_host = {.cores = 1, .loopback_bytes_s = 10e9}};
    machine->hosts_singly = !input->outer;
    machine->may_be_apart |=
        !input->outer; /* as in SimGrid, only a route that is used must exist */
    archsim_status status = read_platform(&platform, input->xml);
    if (status == ARCHSIM_OK && !input->outer)
        status = archsim_platform_constant(&platform, input->xml->location, 0, ARCHSIM_SIZE,
                                           &machine->timing.eager);
    archsim_map_clear(&platform.host_kinds);
    archsim_names_clear(&platform.link_names);
    archsim_names_clear(&platform.zone_names);
    archsim_names_clear(&platform.point_names);
    if (!input->outer)
        machine->usual_library = "textbook";
    archsim_names_clear(&platform.warned);
    free(platform.zones.items);
    free(platform.ranges.items);
    return status;
}
