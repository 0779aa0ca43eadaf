/* <cluster>: ranges of hosts in a topology, so that its size costs nothing. */
#include "arch/simgrid/platform.h"
#include "arch/topologies/topologies.h"

enum {
    MAX_LISTS = 4
};

typedef struct {
    archsim_platform *platform;
    const archsim_xml *element;
    archsim_part *part;
    archsim_topology topology;
    archsim_link link; /* what all its links have in common */
    double bytes_s, latency_s, limiter_bytes_s;
    double hosts, room;

    /* topo_parameters: lists between semicolons, of numbers between commas */
    double lists[MAX_LISTS][ARCHSIM_MAX_DIMENSIONS];
    size_t lengths[MAX_LISTS], list_count;
} cluster;

static archsim_status fail_parameters(const cluster *c, const char *form)
{
    return archsim_bad_input(c->platform->err, c->element->location,
                             "topo_parameters must be %s, all above 0", form);
}

static archsim_status read_parameters(cluster *c, size_t lists, const char *form)
{
    const char *at;
    ARCHSIM_TRY(archsim_xml_require(c->element, "topo_parameters", &at, c->platform->err));
    for (;; at++) {
        size_t length = strcspn(at, ",;");
        size_t list = c->list_count;
        if (list == lists || c->lengths[list] == ARCHSIM_MAX_DIMENSIONS)
            return fail_parameters(c, form);
        double *number = &c->lists[list][c->lengths[list]++];
        if (archsim_platform_number(c->platform, c->element, at, length, ARCHSIM_SIMGRID_COUNT,
                                    number) != ARCHSIM_OK ||
            *number < 1)
            return fail_parameters(c, form);
        at += length;
        c->list_count += *at != ',';
        if (!*at)
            return c->list_count == lists ? ARCHSIM_OK : fail_parameters(c, form);
    }
}

static archsim_status constant(const cluster *c, double number, const archsim_expr **out)
{
    return archsim_platform_constant(c->platform, c->element->location, number, ARCHSIM_NUMBER,
                                     out);
}

static archsim_status constants(const cluster *c, const double *numbers, size_t count,
                                const archsim_expr *const **out)
{
    const archsim_expr **list = archsim_arena_alloc(c->platform->arena, count, sizeof *list);
    if (!(*out = list))
        return archsim_no_memory(c->platform->err);
    for (size_t i = 0; i < count; i++)
        ARCHSIM_TRY(constant(c, numbers[i], &list[i]));
    return ARCHSIM_OK;
}

static archsim_status set_shape(cluster *c, const double *shape, size_t count)
{
    c->topology.dimensions = count;
    c->room = 1;
    for (size_t i = 0; i < count; i++)
        c->room *= shape[i];
    return constants(c, shape, count, &c->topology.shape);
}

static archsim_status add_level(const cluster *c, int level, double cables, double bandwidth_factor)
{
    archsim_link link = c->link;
    link.level = level;
    ARCHSIM_TRY(constant(c, cables, &link.count));
    ARCHSIM_TRY(
        archsim_platform_speeds(c->platform, c->bytes_s * bandwidth_factor, c->latency_s, &link));
    return archsim_part_add_link(c->platform->machine, c->part, &link, c->platform->err);
}

static archsim_status add_backplane(const cluster *c, const char *name, double bytes_s,
                                    double latency_s)
{
    archsim_link link = {.name = name,
                         .location = c->element->location,
                         .level = ARCHSIM_LEVEL_SWITCH,
                         .duplex = ARCHSIM_HALF_DUPLEX};
    if (bytes_s <= 0 && latency_s <= 0)
        return ARCHSIM_OK;
    if (c->topology.kind == &archsim_star)
        ARCHSIM_TRY(archsim_platform_policy(c->platform, c->element, "bb_sharing_policy", &link));
    ARCHSIM_TRY(archsim_platform_speeds(c->platform, bytes_s, latency_s, &link));
    return archsim_part_add_link(c->platform->machine, c->part, &link, c->platform->err);
}

static archsim_status shape_flat(cluster *c)
{
    const archsim_xml *element = c->element;
    const char *router = archsim_xml_get(element, "router_id");
    const archsim_member *host = c->part->members.items[0];
    if (!router || !router[0])
        router = archsim_arena_printf(c->platform->arena, "%s%s_router%s", host->name,
                                      c->part->name, host->suffix);
    if (!(c->topology.switch_name = router))
        return archsim_no_memory(c->platform->err);
    double bytes_s = 0;
    double latency_s = 0;
    ARCHSIM_TRY(
        archsim_platform_value(c->platform, element, "bb_bw", ARCHSIM_SIMGRID_BANDWIDTH, &bytes_s));
    ARCHSIM_TRY(
        archsim_platform_value(c->platform, element, "bb_lat", ARCHSIM_SIMGRID_TIME, &latency_s));
    c->room = c->hosts;
    c->topology.loop_counts_once = true;
    ARCHSIM_TRY(add_level(c, 0, 1, 1));
    return add_backplane(c, "backbone", bytes_s, latency_s);
}

static archsim_status shape_torus(cluster *c)
{
    ARCHSIM_TRY(read_parameters(c, 1, "the sizes of the dimensions, such as 4,4,2"));
    ARCHSIM_TRY(set_shape(c, c->lists[0], c->lengths[0]));
    return add_level(c, ARCHSIM_LEVEL_REST, 1, 1);
}

static archsim_status shape_fat_tree(cluster *c)
{
    static const char form[] = "levels;children;parents;cables, such as 2;4,4;1,2;1,2";
    ARCHSIM_TRY(read_parameters(c, 4, form));
    size_t levels = (size_t)c->lists[0][0];
    if (c->lengths[0] != 1 || c->lengths[1] != levels || c->lengths[2] != levels ||
        c->lengths[3] != levels)
        return fail_parameters(c, form);
    ARCHSIM_TRY(set_shape(c, c->lists[1], levels));
    ARCHSIM_TRY(constants(c, c->lists[2], levels, &c->topology.up));
    c->topology.down_by_source = true;
    for (size_t i = 0; i < levels; i++)
        ARCHSIM_TRY(add_level(c, (int)i, c->lists[3][i], 1));
    return ARCHSIM_OK;
}

/* SimGrid makes one wide link of a dragonfly's parallel ones. */
static archsim_status shape_dragonfly(cluster *c)
{
    static const char form[] =
        "groups,links;chassis,links;routers,links;nodes, such as 3,4;4,3;5,1;2";
    ARCHSIM_TRY(read_parameters(c, 4, form));
    if (c->lengths[0] != 2 || c->lengths[1] != 2 || c->lengths[2] != 2 || c->lengths[3] != 1)
        return fail_parameters(c, form);
    ARCHSIM_TRY(set_shape(c, (double[]){c->lists[0][0], c->lists[1][0], c->lists[2][0]}, 3));
    ARCHSIM_TRY(constant(c, c->lists[3][0], &c->topology.per_switch));
    c->room *= c->lists[3][0];
    for (int level = 0; level <= 3; level++)
        ARCHSIM_TRY(add_level(c, level, 1, level > 0 ? c->lists[3 - level][1] : 1));
    return archsim_platform_warn(c->platform, c->element->location,
                                 "SimGrid's dragonfly routes can skip a hop; archsim's cross every "
                                 "link on the way, so times can differ");
}

static archsim_status add_hosts(cluster *c)
{
    archsim_platform *platform = c->platform;
    const archsim_xml *element = c->element;
    archsim_host_kind kind;
    double bytes_s = 0;
    double latency_s = 0;
    ARCHSIM_TRY(archsim_platform_host_kind(platform, element, &kind));
    ARCHSIM_TRY(archsim_platform_value(platform, element, "loopback_bw", ARCHSIM_SIMGRID_BANDWIDTH,
                                       &bytes_s));
    ARCHSIM_TRY(archsim_platform_value(platform, element, "loopback_lat", ARCHSIM_SIMGRID_TIME,
                                       &latency_s));
    /* A torus's hosts are its switches, so their limiter is the backplane alone. */
    bool torus = c->topology.kind == &archsim_torus;
    kind.limiter_bytes_s = torus ? 0 : c->limiter_bytes_s;
    if (bytes_s > 0 || latency_s > 0) {
        kind.loopback_bytes_s = bytes_s;
        kind.loopback_s = latency_s;
    } else {
        c->topology.loops_at_switch = !torus;
    }

    archsim_member member = {.location = element->location};
    size_t first = platform->ranges.count;
    ARCHSIM_TRY(archsim_platform_host_part(platform, &kind, element->location, &member.part));
    ARCHSIM_TRY(archsim_platform_radical(platform, element));
    c->topology.port_count = platform->ranges.count - first;
    archsim_endpoint *ports =
        archsim_arena_alloc(platform->arena, c->topology.port_count, sizeof *ports);
    if (!(c->topology.ports = ports))
        return archsim_no_memory(platform->err);
    ARCHSIM_TRY(archsim_part_endpoint(member.part, kind.limiter_bytes_s > 0 ? "nic" : "ram", NULL,
                                      element->location, platform->arena, ports, platform->err));
    for (size_t i = 0; i < c->topology.port_count; i++) {
        const archsim_host_range *range = &platform->ranges.items[first + i];
        double count = (double)(range->last - range->first + 1);
        member.name = range->prefix;
        member.suffix = range->suffix;
        member.first_number = range->first;
        ports[i] = ports[0];
        c->hosts += count;
        ARCHSIM_TRY(constant(c, count, &member.count));
        ARCHSIM_TRY(archsim_part_add_member(platform->machine, c->part, &member, platform->err));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_platform_cluster(archsim_platform *platform, const archsim_xml *element,
                                        archsim_netzone *zone)
{
    static const struct {
        const archsim_topology_kind *kind;
        archsim_status (*shape)(cluster *c);
    } rows[] = {{&archsim_star, shape_flat},
                {&archsim_torus, shape_torus},
                {&archsim_fat_tree, shape_fat_tree},
                {&archsim_dragonfly, shape_dragonfly}};
    int row = 0;
    ARCHSIM_TRY(archsim_platform_check(
        platform, element,
        "id prefix suffix radical speed core bw lat sharing_policy topology topo_parameters bb_bw "
        "bb_lat bb_sharing_policy router_id limiter_link loopback_bw loopback_lat",
        "prop"));
    ARCHSIM_TRY(archsim_xml_choice(element, "topology", "FLAT TORUS FAT_TREE DRAGONFLY", &row,
                                   platform->err));
    cluster c = {.platform = platform,
                 .element = element,
                 .part = zone->part,
                 .topology = {.kind = rows[row].kind, .location = element->location},
                 .link = {.location = element->location}};
    ARCHSIM_TRY(
        archsim_platform_need(platform, element, "bw", ARCHSIM_SIMGRID_BANDWIDTH, &c.bytes_s));
    ARCHSIM_TRY(
        archsim_platform_need(platform, element, "lat", ARCHSIM_SIMGRID_TIME, &c.latency_s));
    ARCHSIM_TRY(archsim_platform_value(platform, element, "limiter_link", ARCHSIM_SIMGRID_BANDWIDTH,
                                       &c.limiter_bytes_s));
    ARCHSIM_TRY(archsim_platform_policy(platform, element, "sharing_policy", &c.link));
    ARCHSIM_TRY(add_hosts(&c));
    ARCHSIM_TRY(rows[row].shape(&c));
    if (row > 0)
        ARCHSIM_TRY(add_backplane(&c, "limiter", c.limiter_bytes_s, 0));
    if (c.hosts != c.room)
        return archsim_bad_input(
            platform->err, element->location,
            "topo_parameters make room for %.0f hosts, but the radical lists %.0f", c.room,
            c.hosts);
    zone->gateway = c.topology.switch_name;
    return archsim_part_set_topology(platform->machine, c.part, &c.topology, platform->err);
}
