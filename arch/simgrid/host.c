/* Hosts and routers. A host is a node with a memory, and its loopback as its cores' memory link. */
#include <stdlib.h>

#include "arch/simgrid/platform.h"

archsim_status archsim_platform_host_kind(const archsim_platform *platform,
                                          const archsim_xml *element, archsim_host_kind *kind)
{
    const char *speed;
    double pstate = 0;
    *kind = platform->plain_host;
    ARCHSIM_TRY(archsim_xml_require(element, "speed", &speed, platform->err));
    ARCHSIM_TRY(
        archsim_platform_value(platform, element, "pstate", ARCHSIM_SIMGRID_COUNT, &pstate));
    for (int64_t i = 0; i < (int64_t)pstate; i++) {
        if (!(speed = strchr(speed, ',')))
            return archsim_bad_input(platform->err, element->location,
                                     "pstate %.0f is past the last speed; they count from 0",
                                     pstate);
        speed++;
    }
    ARCHSIM_TRY(archsim_platform_number(platform, element, speed, strcspn(speed, ","),
                                        ARCHSIM_SIMGRID_SPEED, &kind->flop_per_s));
    ARCHSIM_TRY(
        archsim_platform_value(platform, element, "core", ARCHSIM_SIMGRID_COUNT, &kind->cores));
    if (kind->flop_per_s <= 0 || kind->cores <= 0)
        return archsim_bad_input(platform->err, element->location,
                                 "a host's speed and its number of cores must be above 0");
    return archsim_platform_wattage(platform, element, (int64_t)pstate, kind);
}

/* From the host's memory to another of its members. */
static archsim_status add_inner_link(const archsim_platform *platform, archsim_part *host,
                                     const char *to, double bytes_s, double latency_s,
                                     archsim_link link)
{
    link.location = host->location;
    link.duplex = ARCHSIM_HALF_DUPLEX;
    ARCHSIM_TRY(archsim_platform_speeds(platform, bytes_s, latency_s, &link));
    ARCHSIM_TRY(archsim_part_endpoint(host, "ram", NULL, link.location, platform->arena, &link.from,
                                      platform->err));
    ARCHSIM_TRY(archsim_part_endpoint(host, to, NULL, link.location, platform->arena, &link.to,
                                      platform->err));
    return archsim_part_add_link(platform->machine, host, &link, platform->err);
}

static archsim_status fill_host(const archsim_platform *platform, const archsim_host_kind *kind,
                                archsim_part *host)
{
    archsim_location location = host->location;
    archsim_operation_rate *flop = archsim_arena_alloc(platform->arena, 1, sizeof *flop);
    if (!flop)
        return archsim_no_memory(platform->err);
    flop->name = "flop";
    archsim_member members[] = {
        {.name = "ram", .location = location, .role = ARCHSIM_MEMORY},
        {.name = "core",
         .location = location,
         .role = ARCHSIM_ARITHMETIC,
         .operations = flop,
         .operation_count = 1},
        {.name = "nic", .location = location, .role = ARCHSIM_SWITCH},
    };
    ARCHSIM_TRY(
        archsim_platform_constant(platform, location, kind->flop_per_s, ARCHSIM_RATE, &flop->rate));
    ARCHSIM_TRY(archsim_platform_constant(platform, location, kind->cores, ARCHSIM_NUMBER,
                                          &members[1].count));
    bool limited = kind->limiter_bytes_s > 0;
    for (size_t i = 0; i < (limited ? 3 : 2); i++)
        ARCHSIM_TRY(archsim_part_add_member(platform->machine, host, &members[i], platform->err));
    if (limited)
        ARCHSIM_TRY(add_inner_link(platform, host, "nic", kind->limiter_bytes_s, 0,
                                   (archsim_link){.name = "limiter"}));
    return add_inner_link(platform, host, "core[*]", kind->loopback_bytes_s, kind->loopback_s,
                          (archsim_link){.name = "loopback", .unshared = true});
}

archsim_status archsim_platform_host_part(archsim_platform *platform, const archsim_host_kind *kind,
                                          archsim_location location, const archsim_part **part)
{
    uint64_t key = archsim_hash_bytes(0, kind, sizeof *kind);
    int64_t known = archsim_map_find(&platform->host_kinds, key);
    if (known >= 0) {
        *part = platform->machine->parts.items[known];
        return ARCHSIM_OK;
    }
    archsim_part *host;
    ARCHSIM_TRY(
        archsim_machine_add_part(platform->machine, "host", location, &host, platform->err));
    if (!archsim_map_put(&platform->host_kinds, key, (int64_t)host->number))
        return archsim_no_memory(platform->err);
    host->is_node = true;
    *part = host;
    ARCHSIM_TRY(archsim_platform_host_power(platform, kind, host));
    return fill_host(platform, kind, host);
}

archsim_status archsim_platform_add_point(archsim_platform *platform, archsim_part *zone,
                                          const char *name, const archsim_host_kind *kind,
                                          archsim_location location)
{
    archsim_member member = {.name = name, .location = location, .role = ARCHSIM_SWITCH};
    if (name && archsim_names_find(&platform->point_names, name) >= 0)
        return archsim_bad_input(platform->err, location,
                                 "there is already a host or router called '%s'", name);
    if (!name || archsim_names_add(&platform->point_names, name) < 0)
        return archsim_no_memory(platform->err);
    if (kind)
        ARCHSIM_TRY(archsim_platform_host_part(platform, kind, location, &member.part));
    return archsim_part_add_member(platform->machine, zone, &member, platform->err);
}

/* A number of at most 18 digits, with blanks around it. NULL if there is none. */
static const char *read_radical_number(const char *text, int64_t *number)
{
    text += strspn(text, " ");
    size_t digits = strspn(text, "0123456789");
    *number = strtoll(text, NULL, 10);
    return digits > 0 && digits <= 18 ? text + digits + strspn(text + digits, " ") : NULL;
}

archsim_status archsim_platform_radical(archsim_platform *platform, const archsim_xml *element)
{
    archsim_host_range range = {.location = element->location};
    const char *radical;
    ARCHSIM_TRY(archsim_xml_require(element, "radical", &radical, platform->err));
    ARCHSIM_TRY(archsim_xml_require(element, "prefix", &range.prefix, platform->err));
    range.suffix = archsim_xml_get(element, "suffix") ? archsim_xml_get(element, "suffix") : "";
    for (const char *at = radical;; at++) {
        at = read_radical_number(at, &range.first);
        range.last = range.first;
        if (at && *at == '-')
            at = read_radical_number(at + 1, &range.last);
        if (!at || (*at && *at != ',') || range.last < range.first)
            return archsim_bad_input(platform->err, element->location,
                                     "radical=\"%.60s\" must list numbers and rising ranges, such "
                                     "as 0-9,12",
                                     radical);
        if (!archsim_array_push(&platform->ranges, range))
            return archsim_no_memory(platform->err);
        if (!*at)
            return ARCHSIM_OK;
    }
}

static int compare_names(const archsim_host_range *a, const archsim_host_range *b)
{
    int order = strcmp(a->prefix, b->prefix);
    return order ? order : strcmp(a->suffix, b->suffix);
}

static int compare_ranges(const void *first, const void *second)
{
    const archsim_host_range *a = first;
    const archsim_host_range *b = second;
    int order = compare_names(a, b);
    return order ? order : (a->first > b->first) - (a->first < b->first);
}

archsim_status archsim_platform_check_ranges(archsim_platform *platform)
{
    archsim_host_range *ranges = platform->ranges.items;
    if (platform->ranges.count > 1)
        qsort(ranges, platform->ranges.count, sizeof *ranges, compare_ranges);
    for (size_t i = 1; i < platform->ranges.count; i++) {
        const archsim_host_range *range = &ranges[i];
        if (compare_names(range - 1, range) == 0 && range[-1].last >= range->first)
            return archsim_bad_input(
                platform->err, range->location, "the host '%s%lld%s' is also declared on line %d",
                range->prefix, (long long)range->first, range->suffix, range[-1].location.line);
    }
    return ARCHSIM_OK;
}
