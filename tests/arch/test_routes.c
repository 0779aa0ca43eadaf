/* Routes: cases worked by hand, and properties of seeded shapes against a table of all pairs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/machines.h"

enum {
    MOST = 160,
    FAR = 1000000
};

/* The hops must lead from one element to the other, each in its direction, through no core. */
static void check_walk(archsim_hardware *hardware, const archsim_hops *hops, archsim_element at,
                       archsim_element to)
{
    for (size_t i = 0; i < hops->count; i++) {
        archsim_channel_owner channel =
            archsim_layout_channel(hardware->root, hops->items[i].channel);
        assert_that(i == 0 || archsim_layout_forwards(hardware->root, at));
        assert_string_equal(channel.bundle->spec.declaration, hops->items[i].link->declaration);
        if (channel.bundle->link->duplex == ARCHSIM_HALF_DUPLEX)
            channel.backward = channel.ends[0] != at;
        assert_that(!channel.backward || channel.bundle->link->duplex != ARCHSIM_ONE_WAY);
        assert_int_equal(channel.ends[channel.backward], at);
        at = channel.ends[!channel.backward];
    }
    assert_int_equal(at, to);
}

/* Floyd and Warshall's, through the elements that forward. */
static void close_distances(const archsim_hardware *hardware, int count, int distance[][MOST])
{
    for (int via = 0; via < count; via++) {
        for (int a = 0; a < count && archsim_layout_forwards(hardware->root, via); a++) {
            for (int b = 0; b < count; b++) {
                if (distance[a][via] + distance[via][b] < distance[a][b])
                    distance[a][b] = distance[a][via] + distance[via][b];
            }
        }
    }
}

static void clear_distances(int distance[][MOST])
{
    for (int a = 0; a < MOST; a++) {
        for (int b = 0; b < MOST; b++)
            distance[a][b] = a == b ? 0 : FAR;
    }
}

/* Every route is a walk, and none is longer than the links that routes use allow, plus slack. */
static void check_topology(const char *attributes, int nodes, size_t slack)
{
    static int distance[MOST][MOST];
    static size_t lengths[MOST][MOST];
    archsim_hardware *hardware = hardware_holding(
        text_of("<topology %s><memory name='a' count='%d'/><memory name='none' count='0'/>"
                "<memory name='b' count='%d'/><link for='b' count='3'/><link level='node'/>"
                "<link count='2' duplex='%s'/></topology>",
                attributes, nodes / 2, nodes - nodes / 2, nodes % 3 ? "full" : "half"));
    int count = (int)hardware->root->total[ARCHSIM_TALLY_ELEMENTS];
    assert_that(count <= MOST);
    clear_distances(distance);
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            if (a >= nodes && b >= nodes && strstr(attributes, "up='2") &&
                strstr(route_text(hardware, archsim_hardware_element_path(hardware, a).text,
                                  archsim_hardware_element_path(hardware, b).text),
                       "no route"))
                continue; /* only nodes join two rails */
            const archsim_hops *hops = hops_between(hardware, a, b);
            check_walk(hardware, hops, a, b);
            lengths[a][b] = hops->count;
            if (hops->count == 1)
                distance[a][b] = 1;
        }
    }
    close_distances(hardware, count, distance);
    for (int a = 0; a < nodes; a++) {
        for (int b = 0; b < nodes; b++)
            assert_in_range(lengths[a][b], distance[a][b], (size_t)distance[a][b] + slack);
    }
}

static void topologies_route_by_shortest_walks(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t draws = seed << 32;
        int x = 1 + draw_below(&draws, 4), y = 1 + draw_below(&draws, 3),
            z = 1 + draw_below(&draws, 3);
        int each = 1 + draw_below(&draws, 2), nodes = 1 + draw_below(&draws, x * y * z * each);
        check_topology("kind='star'", nodes, 0);
        check_topology(text_of("kind='hypercube' per_switch='%d'", each), nodes, 0);
        check_topology(text_of("kind='torus' shape='%d,%d,%d' per_switch='%d'", x, y, z, each),
                       nodes, 0);
        /* Two global links can be shorter than the one that minimal routing takes. */
        check_topology(text_of("kind='dragonfly' shape='%d,%d,%d' per_switch='%d'", x, y, z, each),
                       nodes, 3);
        check_topology(text_of("kind='fat-tree' shape='%d,%d,%d' up='%d,%d,%d'", x * each, y, z,
                               1 + draw_below(&draws, 2), 1 + draw_below(&draws, 3),
                               1 + draw_below(&draws, 2)),
                       nodes, 0);
    }
}

static const char *end_path(int element, int width)
{
    return text_of("p[%d]/%s[%d]", element / width, element % width == 0 ? "core" : "s",
                   element % width == 0 ? 0 : element % width - 1);
}

/* A hop counts 1000, and its latency in microseconds. */
static const char *random_link(uint64_t *draws, const char *from, const char *to, int *length,
                               bool *one_way)
{
    *length = 1000 + draw_below(draws, 3);
    *one_way = *one_way && draw_below(draws, 4) == 0;
    return text_of("<link from='%s' to='%s' latency='%dus' count='%d' duplex='%s'/>", from, to,
                   *length - 1000, 1 + draw_below(draws, 2), *one_way ? "one-way" : "full");
}

static void note_link(int distance[][MOST], int a, int b, int length, bool one_way)
{
    distance[a][b] = length < distance[a][b] ? length : distance[a][b];
    if (!one_way)
        note_link(distance, b, a, length, true);
}

/* Copies of a part that is a core and a chain of switches, joined by a tree and by further links.
 */
static archsim_hardware *random_machine(uint64_t *draws, int parts, int width, int distance[][MOST])
{
    const char *inner = "";
    const char *outer = "";
    int length;
    for (int i = 1; i < width; i++) {
        bool one_way = false;
        inner = text_of("%s%s", inner,
                        random_link(draws, strchr(end_path(i - 1, width), '/') + 1,
                                    strchr(end_path(i, width), '/') + 1, &length, &one_way));
        for (int p = 0; p < parts; p++)
            note_link(distance, p * width + i - 1, p * width + i, length, false);
    }
    for (int i = 1, links = parts + draw_below(draws, 2 * parts); i < links; i++) {
        int a = (i < parts ? i : draw_below(draws, parts)) * width + draw_below(draws, width);
        int b = draw_below(draws, i < parts ? i : parts) * width + draw_below(draws, width);
        bool one_way = true;
        if (a / width == b / width)
            continue;
        outer =
            text_of("%s%s", outer,
                    random_link(draws, end_path(a, width), end_path(b, width), &length, &one_way));
        note_link(distance, a, b, length, one_way);
    }
    return hardware_holding(text_of("<part name='p' count='%d'><arithmetic name='core' count='1'/>"
                                    "<switch name='s' count='%d'/>%s</part>%s",
                                    parts, width - 1, inner, outer));
}

static void searches_find_fewest_hops_then_least_latency(void **state)
{
    (void)state;
    static int distance[MOST][MOST];
    archsim_hops hops = {0};
    for (uint64_t seed = 0; seed < 150; seed++) {
        uint64_t draws = seed << 32;
        int parts = 2 + draw_below(&draws, 10), width = 2 + draw_below(&draws, 3);
        clear_distances(distance);
        archsim_hardware *hardware = random_machine(&draws, parts, width, distance);
        int count = parts * width;
        close_distances(hardware, count, distance);
        for (int i = 0; i < 2 * count * count; i++) { /* the second round is from the caches */
            int a = i % count, b = i / count % count;
            hops.count = 0;
            archsim_status status = archsim_hardware_route(hardware, a, b, &hops, NULL);
            assert_int_equal(status, distance[a][b] < FAR ? ARCHSIM_OK : ARCHSIM_ERR_INPUT);
            if (status != ARCHSIM_OK)
                continue;
            check_walk(hardware, &hops, a, b);
            long length = 0;
            for (size_t hop = 0; hop < hops.count; hop++)
                length += 1000 + lround(hops.items[hop].link->latency_s * 1e6);
            if (a / width != b / width) /* inside a part, its own links are taken */
                assert_int_equal(length, distance[a][b]);
        }
    }
    free(hops.items);
}

static void topologies_follow_their_rules(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_holding(
        "<topology kind='torus' shape='4, 3'><memory name='n' count='12'/><link/></topology>");
    assert_string_equal(route_text(h, "n[1]", "n[11]"),
                        "switch[1] -> switch[2]; switch[2] -> switch[3]; switch[3] -> switch[11]");
    assert_string_equal(route_text(h, "n[2]", "n[0]"),
                        "switch[2] -> switch[1]; switch[1] -> switch[0]");
    assert_string_equal(route_text(h, "n[3]", "n[1]"),
                        "switch[3] -> switch[0]; switch[0] -> switch[1]");

    /* From 4 to 3 of five switches: 5 and 6 are missing, so the high bit is cleared first. */
    h = hardware_holding(
        "<topology kind='hypercube'><memory name='n' count='5'/><link/></topology>");
    assert_string_equal(route_text(h, "n[4]", "n[3]"),
                        "switch[4] -> switch[0]; switch[0] -> switch[1]; switch[1] -> switch[3]");

    h = hardware_holding(
        "<topology kind='fat-tree' shape='4,4' up='1,2' routing='destination'><memory name='n' "
        "count='16'/><link level='1' count='2'/><link/></topology>");
    assert_string_equal(route_text(h, "n[0]", "n[7]"), "n[0] -> leaf[0]; leaf[0] -> spine[1] #2; "
                                                       "spine[1] -> leaf[1] #2; leaf[1] -> n[7]");

    h = hardware_holding("<topology kind='fat-tree' shape='2' up='2'><memory name='n' "
                         "count='2'/><link/></topology>");
    assert_string_equal(route_text(h, "n[0]", "n[1]"), "n[0] -> switch[1]; switch[1] -> n[1]");
    assert_contains(route_text(h, "switch[0]", "switch[1]"), "no route");

    h = hardware_holding("<topology kind='star'><memory name='n' count='2'/><link/>"
                         "<link level='switch' bandwidth='1GB/s'/></topology>"
                         "<memory name='disk'/><link from='disk' to='switch'/>");
    assert_string_equal(route_text(h, "n[1]", "disk"),
                        "n[1] -> switch[0]; backplane in switch[0]; switch[0] -> disk");
}

static void ties_go_by_the_destination_node(void **state)
{
    (void)state;
    /* A node has four elements, so element numbers would all pick the same of two or four. */
    archsim_hardware *h = hardware_holding(
        "<part name='node' count='8'><memory name='ram' count='2'/><arithmetic name='core'/>"
        "<switch name='nic'/><link from='ram[*]' to='nic'/><link from='core' to='ram[0]'/></part>"
        "<switch name='leaf' count='2'/><switch name='spine' count='2'/>"
        "<repeat times='8' index='i'><link from='node[i]/nic' to='leaf[floor(i / 4)]'/></repeat>"
        "<link from='leaf[*]' to='spine[*]' pairs='all' count='2'/>");
    for (int i = 0; i < 16; i++) {
        int node = 4 + i % 4;
        assert_contains(
            route_text(h, "node[0]/ram[0]", text_of("node[%d]/ram[%d]", node, i / 4 % 2)),
            text_of("leaf[0] -> spine[%d] #%d; spine[%d] -> leaf[1] #%d", node % 2,
                    node / 2 % 2 + 1, node % 2, node / 2 % 2 + 1));
    }

    /* The same holds for a tie inside the source's node, whose routes are cached. */
    h = hardware_holding("<topology kind='star'><part name='node' count='4'><memory name='ram'/>"
                         "<switch name='nic'/><link from='ram' to='nic' count='2'/></part><link/>"
                         "</topology>");
    for (int i = 0; i < 6; i++)
        assert_contains(route_text(h, "node[0]", text_of("node[%d]", 1 + i % 3)),
                        text_of("node[0]/ram -> node[0]/nic #%d", (1 + i % 3) % 2 + 1));

    /* Inside one node, they go by the memory. */
    h = hardware_holding("<arithmetic name='core'/><switch name='bus'/><memory name='m' count='2'/>"
                         "<link from='core' to='bus' count='2'/><link from='bus' to='m[*]'/>");
    assert_string_equal(route_text(h, "core", "m[0]"), "core -> bus #1; bus -> m[0]");
    assert_string_equal(route_text(h, "core", "m[1]"), "core -> bus #2; bus -> m[1]");
}

static void arithmetic_elements_never_forward(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_holding("<arithmetic name='gpu'/><memory name='m' count='2'/>"
                                           "<link from='m[*]' to='gpu'/>");
    assert_string_equal(route_text(h, "m[1]", "gpu"), "m[1] -> gpu");
    assert_contains(route_text(h, "m[0]", "m[1]"), "m.xml:1: no route leads from 'm[0]' to 'm[1]'");
    h = hardware_holding(NODE_PART "<topology kind='star' port='core[0]'><use part='node' "
                                   "count='2'/><link/></topology>");
    assert_contains(route_text(h, "node[0]/core[0]", "node[1]/core[0]"), "switch[0] ->");
    assert_contains(route_text(h, "node[0]/ram", "node[1]/core[0]"), "no route");
}

static void one_way_links_are_not_crossed_backward(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_holding(
        "<part name='p'><memory name='m' count='2'/><link from='m[0]' to='m[1]' duplex='one-way'/>"
        "</part><use part='p'/><switch name='s'/><link from='p/m[*]' to='s'/>"
        "<memory name='sink' count='2'/><link from='s' to='sink[*]' duplex='one-way'/>");
    assert_string_equal(route_text(h, "p/m[0]", "p/m[1]"), "p/m[0] -> p/m[1]");
    assert_string_equal(route_text(h, "p/m[1]", "p/m[0]"), "p/m[1] -> s; s -> p/m[0]");
    assert_string_equal(route_text(h, "s", "sink[1]"), "s -> sink[1]");
    assert_contains(route_text(h, "sink[1]", "s"), "no route");
}

static void listed_routes_come_first_and_chain(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_holding(
        NODE_PART
        "<use part='node' count='3'/><link name='a'/><link name='b' duplex='half'/>"
        "<link name='c'/><link from='node[0]' to='node[1]'/>"
        "<route from='node[0]/ram' to='node[1]/ram'><via link='a'/><via link='b'/></route>"
        "<route from='node[1]' to='node[2]' symmetric='false'>"
        "<via link='c' direction='down'/></route>");
    assert_string_equal(route_text(h, "node[0]/core[1]", "node[1]"),
                        "node[0]/core[1] -> node[0]/ram; a_UP; b");
    assert_string_equal(route_text(h, "node[1]", "node[0]"), "b; a_DOWN");
    assert_string_equal(route_text(h, "node[0]", "node[2]"), "node[0]/ram -> node[1]/ram; c_DOWN");
    assert_contains(route_text(h, "node[2]", "node[1]"), "no route");
}

static void a_part_may_be_joined_only_from_outside(void **state)
{
    (void)state;
    archsim_hardware *h =
        hardware_holding(NODE_PART "<part name='rack' count='2'><use part='node' count='3'/></part>"
                                   "<switch name='s'/><link from='rack[*]/node[*]' to='s'/>");
    assert_int_equal(archsim_hardware_node_count(h, "cpu"), 6);
    assert_string_equal(route_text(h, "rack[1]/node[0]", "rack[1]/node[2]"),
                        "rack[1]/node[0]/ram -> s; s -> rack[1]/node[2]/ram");
}

/* A search that scanned a hub, or the whole ring, would take minutes here. */
static void large_stars_and_rings_cost_by_the_route(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_holding(
        "<memory name='m' count='1e5'/><switch name='s' count='2'/><link from='s[0]' to='s[1]'/>"
        "<repeat times='1e5' index='i'><link from='m[i]' to='s[i % 2]'/></repeat>");
    for (int i = 0; i < 50000; i++)
        assert_int_equal(hops_between(h, i, 99999 - i)->count, 3);
    h = hardware_holding("<memory name='m' count='1e5'/><repeat times='1e5' index='i'>"
                         "<link from='m[i]' to='m[(i + 1) % 1e5]'/></repeat>");
    for (int i = 0; i < 100000; i += 2)
        assert_int_equal(hops_between(h, i, (i + 2) % 100000)->count, 2);
    assert_int_equal(hops_between(h, 10, 60010)->count, 40000);
}

static const char *home_text(archsim_hardware *hardware, const char *core)
{
    archsim_error err;
    archsim_home home;
    if (archsim_hardware_home(hardware, element_at(hardware, core), &home, NULL, &err) !=
        ARCHSIM_OK)
        return text_of("%s", err.message);
    const char *text = text_of("%s", archsim_hardware_element_path(hardware, home.memory).text);
    for (size_t i = 0; i < home.cache_count; i++)
        text = text_of("%s %zu:%s", text, home.caches[i].hops_before,
                       archsim_hardware_element_path(hardware, home.caches[i].element).text);
    return text;
}

static void a_home_is_the_nearest_memory(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_holding(
        "<part name='tile' count='2'><cache name='l2' capacity='1MB'/><arithmetic name='core'/>"
        "<link from='core' to='l2' duplex='half'/></part><cache name='l3' capacity='9MB'/>"
        "<memory name='far'/><memory name='slow'/><memory name='near' count='2'/>"
        "<link from='tile[*]/l2' to='l3'/><link from='l3' to='slow' latency='2us'/>"
        "<link from='near[*]' to='l3' latency='1us'/><link from='far' to='slow'/>");
    assert_string_equal(home_text(h, "tile[1]/core"), "near[0] 1:l3 2:tile[1]/l2");
    h = hardware_holding("<arithmetic name='c' count='3'/><memory name='m' count='3'/>"
                         "<link from='c[*]' to='m[*]' pairs='matching'/>"
                         "<link from='m[*]' to='m[*]' pairs='all'/>");
    assert_string_equal(home_text(h, "c[2]"), "m[2]");
    assert_int_equal(h->root->bundles[1].copies, 3);
    h = hardware_holding("<topology kind='torus' shape='8'><memory name='a'/>"
                         "<arithmetic name='c' count='4'/><memory name='b'/><link/></topology>");
    assert_string_equal(home_text(h, "c[0]"), "a");
    assert_string_equal(home_text(h, "c[3]"), "b");
    assert_contains(home_text(hardware_holding("<arithmetic name='c'/>"), "c"),
                    "m.xml:1: no memory reaches 'c'");
    h = hardware_holding(
        "<memory name='m'/><cache name='l' count='7' capacity='1B'/>"
        "<arithmetic name='c'/><link from='m' to='l[0]'/><link from='l[6]' to='c'/>"
        "<repeat times='6' index='i'><link from='l[i]' to='l[i + 1]'/></repeat>");
    assert_contains(home_text(h, "c"), "more than 6 caches");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(topologies_route_by_shortest_walks),
        cmocka_unit_test(searches_find_fewest_hops_then_least_latency),
        cmocka_unit_test(topologies_follow_their_rules),
        cmocka_unit_test(ties_go_by_the_destination_node),
        cmocka_unit_test(arithmetic_elements_never_forward),
        cmocka_unit_test(one_way_links_are_not_crossed_backward),
        cmocka_unit_test(listed_routes_come_first_and_chain),
        cmocka_unit_test(a_part_may_be_joined_only_from_outside),
        cmocka_unit_test(large_stars_and_rings_cost_by_the_route),
        cmocka_unit_test(a_home_is_the_nearest_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
