/* SimGrid platforms and hwloc topologies, against the facts and results of those tools. */
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text/table.h"
#include "tests/support/machines.h"
#include "tests/support/simulation.h"

typedef void row_reader(const archsim_table *row, const char *folder, void *context);

static const char *cell(const archsim_table *row, const char *column)
{
    return text_of("%s", archsim_table_text(row, archsim_table_find(row, column)));
}

static double number(const archsim_table *row, const char *column)
{
    return strtod(cell(row, column), NULL);
}

/* A table that is not there has no rows. */
static void each_row(const char *folder, const char *name, row_reader *read, void *context)
{
    archsim_error err;
    archsim_table *table;
    if (archsim_table_open(text_of("%s/%s", folder, name), "id file", &table, &err) != ARCHSIM_OK)
        return;
    for (bool found = true; found;) {
        assert_ok(archsim_table_next(table, &found, &err), &err);
        if (found)
            read(table, folder, context);
    }
    archsim_table_destroy(table);
}

static double count_sockets(const archsim_hardware *hardware)
{
    double count = 0;
    for (size_t i = 0; i < hardware->root->group_count; i++) {
        const archsim_member_group *group = &hardware->root->groups[i];
        count += strncmp(group->member->name, "socket", 6) == 0 ? (double)group->count : 0;
    }
    return fmax(count, 1); /* a lone socket is the node itself */
}

static void check_fact(const archsim_table *row, const char *folder, void *checked)
{
    const char *file = cell(row, "file");
    const char *fact = cell(row, "fact");
    if (!strstr(file, ".xml"))
        return;
    const archsim_hardware *h = hardware_at(text_of("%s/%s", folder, file), 0, NULL);
    double gpus = (double)archsim_hardware_slot_count(h, "gpu");
    const struct {
        const char *fact;
        double value;
    } known[] = {
        {"hosts", (double)archsim_hardware_node_count(h, NULL)},
        {"cores", (double)archsim_hardware_slot_count(h, "cpu")},
        {"total_flop_per_s", h->root->peak_flop_per_s},
        {"numa_nodes", (double)h->root->total[ARCHSIM_TALLY_MEMORIES] - gpus},
        {"local_memory_bytes", isinf(h->root->memory_bytes) ? 0 : h->root->memory_bytes},
        {"packages", strcmp(fact, "packages") == 0 ? count_sockets(h) : 0},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(known); i++) {
        if (strcmp(fact, known[i].fact) == 0) {
            assert_close(known[i].value, number(row, "value"), 1e-9);
            ++*(int *)checked;
        }
    }
    if (strcmp(fact, "cpu_model") == 0)
        assert_contains(h->machine->about, cell(row, "value"));
    if (strcmp(fact, "gpu_os_devices") == 0)
        assert_close(gpus, strstr(cell(row, "value"), "nvml15") ? 16 : 2, 0);
}

static void files_give_their_facts(void **state)
{
    (void)state;
    int checked = 0;
    each_row(shared_path("data/simgrid"), "facts.csv", check_fact, &checked);
    each_row(shared_path("data/hwloc"), "facts.csv", check_fact, &checked);
    assert_true(checked >= 14 * 3 + 10 * 4);
}

typedef struct {
    const char *graph;
    const char *ends[1024][2];
    archsim_hardware *hardware;
    archsim_names links;        /* SimGrid's names, which must pair off with the channels */
    archsim_map channels, seen; /* from a name's number to its channel, and back */
    const archsim_result *result;
    int checked;
} reference;

static void add_flow(const archsim_table *row, const char *folder, void *context)
{
    (void)folder;
    reference *r = context;
    size_t id = (size_t)number(row, "id");
    assert_that(id < ARCHSIM_COUNT(r->ends));
    r->ends[id][0] = cell(row, "src");
    r->ends[id][1] = cell(row, "dst");
    r->graph =
        text_of("%s<transfer name='t%zu' from='%s' to='%s' size='%sB' start='%ss'/>", r->graph, id,
                r->ends[id][0], r->ends[id][1], cell(row, "bytes"), cell(row, "start"));
}

static void add_exec(const archsim_table *row, const char *folder, void *context)
{
    (void)folder;
    reference *r = context;
    r->graph = text_of("%s<compute name='t%s' on='%s' count='%s' start='%ss'/>", r->graph,
                       cell(row, "id"), cell(row, "host"), cell(row, "flops"), cell(row, "start"));
}

static void check_route(const archsim_table *row, const char *folder, void *context)
{
    (void)folder;
    reference *r = context;
    const char *const *ends = r->ends[(size_t)number(row, "id")];
    const archsim_hops *hops = hops_between(r->hardware, element_at(r->hardware, ends[0]),
                                            element_at(r->hardware, ends[1]));
    double latency_s = 0;
    size_t i = 0;
    for (char *rest = (char *)cell(row, "links"); rest; i++) {
        assert_that(i < hops->count);
        int64_t link = archsim_names_add(&r->links, strsep(&rest, " "));
        int64_t channel = hops->items[i].channel;
        if (archsim_map_find(&r->channels, (uint64_t)link) < 0) {
            assert_int_equal(archsim_map_find(&r->seen, (uint64_t)channel), -1);
            assert_that(archsim_map_put(&r->channels, (uint64_t)link, channel) &&
                        archsim_map_put(&r->seen, (uint64_t)channel, link));
        }
        assert_int_equal(archsim_map_find(&r->channels, (uint64_t)link), channel);
        latency_s += hops->items[i].link->latency_s;
    }
    assert_int_equal(i, hops->count);
    assert_close(latency_s, number(row, "latency"), 1e-12);
    r->checked++;
}

static void check_finish(const archsim_table *row, const char *folder, void *context)
{
    (void)folder;
    reference *r = context;
    const archsim_operation_total *total = total_of(r->result, text_of("t%s", cell(row, "id")));
    double end_s = 0;
    for (size_t i = 0; i < r->result->log_count; i++) {
        const archsim_log_row *logged = &r->result->log[i];
        if (logged->kind < ARCHSIM_WAIT && logged->operation == total - r->result->operations)
            end_s = fmax(end_s, logged->end_s);
    }
    assert_close(end_s, number(row, "finish"), 1e-9);
    r->checked++;
}

static void routes_and_times_are_simgrids(void **state)
{
    (void)state;
    glob_t found;
    int checked = 0;
    assert_that(glob(text_of("%s/*/", shared_path("data/fair-sharing")), 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *folder = found.gl_pathv[i];
        const char *platform = text_of("%splatform.xml", folder);
        if (strstr(folder, "dragonfly"))
            continue;
        reference r = {.graph = "", .hardware = hardware_at(platform, 0, NULL)};
        each_row(folder, "flows.csv", add_flow, &r);
        each_row(folder, "execs.csv", add_exec, &r);
        each_row(folder, "routes.csv", check_route, &r);
        r.result = simulated(platform, r.graph, (archsim_run_options){.detail = ARCHSIM_LOG});
        each_row(folder, "expected.csv", check_finish, &r);
        assert_that(r.checked > 0);
        checked += r.checked;
        archsim_names_clear(&r.links);
        archsim_map_clear(&r.channels);
        archsim_map_clear(&r.seen);
    }
    assert_that(found.gl_pathc >= 22 && checked > 400);
    globfree(&found);
}

static void zones_are_crossed_by_their_gateways(void **state)
{
    (void)state;
    archsim_hardware *h =
        hardware_at(shared_path("data/simgrid/platforms/routing_cluster.xml"), 0, NULL);
    assert_string_equal(route_text(h, "host2", "host3"), "l2_UP; backbone1; l3");
    assert_string_equal(route_text(h, "host1", "host5"),
                        "l1_UP; backbone1; link1-2; backbone2; l5_DOWN");
    h = hardware_at(shared_path("data/simgrid/platforms/g5k.xml"), 0, NULL);
    assert_contains(route_text(h, "edel-3.grenoble.grid5000.fr", "griffon-9.nancy.grid5000.fr"),
                    "link_edel; link_gw_grenoble; Lyon_Grenoble; Paris_Lyon; Paris_Nancy; "
                    "link_gw_nancy; link_griffon; switch-griffon; backbone in");
}

#define CLUSTER(more)                                                                              \
    "<cluster id='c' prefix='h' suffix='.x' speed='2Gf,1Gf' bw='8Gbps' lat='1us' " more "/>"
#define HOSTS "<host id='a' speed='1Gf'/><host id='b' speed='1Gf'/>"
#define ZONE(inside) "<zone id='z' routing='Full'>" inside "</zone>"
#define ROUTE(link) "<route src='a' dst='b'><link_ctn id='" link "'/></route>"
#define SITES                                                                                      \
    "<zone id='A' routing='Full'><host id='a' speed='1f'/></zone>"                                 \
    "<zone id='B' routing='Full'><host id='b' speed='1f'/></zone>"

static void listed_routes_chain_and_join_zones(void **state)
{
    (void)state;
    static const char chain[] =
        HOSTS "<router id='r'/>"
              "<link id='l' bandwidth='1Bps'/><link id='m' bandwidth='1Bps'/>"
              "<route src='a' dst='r'><link_ctn id='l'/></route>"
              "<route src='r' dst='b'><link_ctn id='m'/></route>";
    static const char *const routings[] = {"Floyd", "Dijkstra", "DijkstraCache"};
    for (size_t i = 0; i < ARCHSIM_COUNT(routings); i++) {
        const char *zone = text_of("<zone id='A' routing='%s'>%s</zone>", routings[i], chain);
        archsim_hardware *h =
            hardware_at(platform_file(text_of(
                            ZONE("%s"
                                 "<zone id='B' routing='Full'><host id='c' speed='1f'/></zone>"
                                 "<link id='far' bandwidth='1Bps'/>"
                                 "<zoneRoute src='A' dst='B' gw_src='b' gw_dst='c'><link_ctn "
                                 "id='far'/></zoneRoute>"),
                            zone)),
                        0, NULL);
        assert_string_equal(route_text(h, "a", "b"), "l; m");
        assert_string_equal(route_text(h, "c", "a"), "far; m; l");
    }
}

/* smpirun takes twice as long for such a message as in a flat cluster. */
static void a_fat_trees_host_reaches_itself_over_each_link_twice(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_at(
        platform_file(CLUSTER("radical='0-1' topology='FAT_TREE' topo_parameters='1;2;1;1' "
                              "sharing_policy='SHARED' limiter_link='1KiBps'")),
        0, NULL);
    const archsim_hops *hops = hops_between(h, element_at(h, "h1.x"), element_at(h, "h1.x"));
    assert_int_equal(hops->count, 5);
    assert_int_equal(hops->items[0].channel, hops->items[4].channel);
    assert_int_equal(hops->items[1].channel, hops->items[3].channel);
}

static void clusters_keep_their_hosts_names(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_at(
        platform_file(CLUSTER("radical='7-9, 1' core='2' limiter_link='1KiBps' bb_bw='1GBps'")), 0,
        NULL);
    assert_string_equal(route_text(h, "h8.x", "h1.x"),
                        "h8.x/ram <-> h8.x/nic; h8.x/nic -> hc_router.x; backbone in hc_router.x; "
                        "hc_router.x -> h1.x/nic; h1.x/ram <-> h1.x/nic");
    const archsim_hops *hops = hops_between(h, element_at(h, "h7.x"), element_at(h, "h7.x"));
    assert_int_equal(hops->count, 4); /* with no loopback, a host reaches itself by the switch */
    assert_close(hops->items[0].link->bandwidth_bytes_s, 1024, 0);
    assert_close(hops->items[1].link->bandwidth_bytes_s, 1e9, 0);
    assert_close(h->root->peak_flop_per_s, 16e9, 0);
    assert_true(h->timing.eager_bytes == 0 && h->timing.buffered_bytes == 65536);
    archsim_element element;
    archsim_error err;
    static const char *const strangers[] = {"h2.x", "h07.x", "h7", "h7.x[0]"};
    for (size_t i = 0; i < ARCHSIM_COUNT(strangers); i++)
        assert_int_equal(
            archsim_hardware_find(h, strangers[i], (archsim_location){0}, &element, &err),
            ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "an index on a name that takes none");

    /* The way down goes by the source's number. */
    h = hardware_at(platform_file(CLUSTER("radical='0-15' topology='FAT_TREE' "
                                          "topo_parameters='2;4,4;1,2;1,2'")),
                    0, NULL);
    assert_contains(route_text(h, "h0.x", "h7.x"), "-> spine[1] #2; spine[1] -> leaf[1] #1");
}

static void cabinets_and_settings_are_read(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_at(
        platform_file("<config><prop id='network/loopback-bw' value='3GBps'/>\n"
                      "<prop id='network/model' value='SMPI'/></config>"
                      "<zone id='z' routing='Cluster'><backbone id='bb' bandwidth='1GBps'/>"
                      "<cabinet id='k' prefix='n' suffix='' radical='1-2' speed='1kiloflops' "
                      "bw='1MBps' lat='0'/><host id='d' speed='1f,5f' pstate='1'><disk/></host>"
                      "<link id='l' bandwidth='1Bps'/><host_link id='d' up='l' down='l'/></zone>"),
        0, NULL);
    assert_string_equal(route_text(h, "n2", "n1"), "link_n2_UP; bb; link_n1_DOWN");
    assert_close(h->root->peak_flop_per_s, 2005, 0);
    const archsim_hops *hops = hops_between(h, element_at(h, "d"), element_at(h, "d/core"));
    assert_close(hops->items[0].link->bandwidth_bytes_s, 3e9, 0);
    assert_contains(archsim_machine_warning(h->machine, 0), "p.xml:2: the setting 'network/model'");
    assert_contains(archsim_machine_warning(h->machine, 1), "disks are not modelled");
    assert_null(archsim_machine_warning(h->machine, 2));
    h = hardware_at(
        platform_file(
            "<zone id='z' routing='Cluster'>" HOSTS "<link id='l' bandwidth='1Bps'/>"
            "<host_link id='a' up='l' down='l'/><host_link id='b' up='l' down='l'/></zone>"),
        0, NULL);
    assert_string_equal(route_text(h, "a", "b"), "l"); /* once, as in SimGrid */
    h = hardware_at(platform_file("<zone id='z' routing='None'>" HOSTS "</zone>"), 0, NULL);
    assert_contains(route_text(h, "a", "b"), "no route");
}

static void bad_platforms_are_refused(void **state)
{
    (void)state;
    assert_contains(machine_fault_at(scratch_file("old.xml", "<platform version='3'/>")),
                    "simgrid_update_xml");
    CHECK_REFUSALS(
        platform_file, {"<actor/>", "has no host"},
        {ZONE(SITES "<zoneRoute src='A' dst='B' gw_src='b' gw_dst='a'/>"),
         "the gateway 'b' lies in 'B', not in 'A'; swap"},
        {ZONE(SITES "<zoneRoute src='A' dst='C' gw_src='a' gw_dst='b'/>"), "no zone called 'C'"},
        {SITES ZONE("<zoneRoute src='A' dst='B'/>"), "not directly inside"},
        {SITES SITES, "already a host or router called 'a'"}, {ZONE("") ZONE(""), "already a zone"},
        {"<zone id='z' routing='Vivaldi'/>", "routing=\"Vivaldi\" is not modelled"},
        {ZONE("<host id='a' speed='1Gf' speed_file='f'/>"), "remove speed_file="},
        {ZONE("<bypassRoute/>"), "would change the result; remove <bypassRoute>"},
        {ZONE("<host id='a' speed='1GHz'/>"), "'1GHz' where it needs a speed"},
        {ZONE("<host id='a' speed='0f'/>"), "must be above 0"},
        {ZONE("<host id='a' speed='1f' pstate='1'/>"), "past the last speed"},
        {ZONE("<link id='l' bandwidth='0Bps'/>"), "must be above 0"},
        {ZONE("<link id='l' bandwidth='1Bps' sharing_policy='WIFI'/>"), "Wi-Fi"},
        {ZONE("<link id='l' bandwidth='1Bps'/><link id='l' bandwidth='1Bps'/>"), "already a link"},
        {ZONE(HOSTS "<link id='wire' bandwidth='1Bps'/>" ROUTE("wirr")), "did you mean 'wire'?"},
        {ZONE(HOSTS "<link id='l' bandwidth='1Bps' sharing_policy='SPLITDUPLEX'/>" ROUTE("l")),
         "add direction="},
        {CLUSTER("radical='5-1'"), "rising ranges"},
        {CLUSTER("radical='0-5,5'"), "the host 'h5.x' is also declared"},
        {CLUSTER("radical='0-2000000000'"), "more than 10^9 elements"},
        {CLUSTER("radical='0-4' topology='TORUS' topo_parameters='2,2'"), "room for 4 hosts"},
        {CLUSTER("radical='0-3' topology='FAT_TREE' topo_parameters='2;4;1;1'"), "levels;children"},
        {CLUSTER("radical='0-3' topology='DRAGONFLY' topo_parameters='2;2;1;1'"), "groups,links"},
        {"<zone id='z' routing='Cluster'><cabinet prefix='' radical='0-999999'/></zone>",
         "use a <cluster>"});
}

#define SETS(mask)                                                                                 \
    " cpuset='" mask "' complete_cpuset='" mask "' nodeset='0x1' complete_nodeset='0x1'"
#define THREAD(index, mask) "<object type='PU' os_index='" index "'" SETS(mask) "/>"

static const char *topology_file(const char *content)
{
    return scratch_file("t.xml", text_of("<topology version='2.0'>%s</topology>", content));
}

static void a_topology_is_a_part(void **state)
{
    (void)state;
    topology_file("<object type='Machine'" SETS(
        "0x3") ">"
               "<object type='NUMANode' os_index='0' local_memory='4096'" SETS(
                   "0x3") "/>"
                          "<object type='Core'" SETS("0x3") ">" THREAD("0", "0x1")
                              THREAD("1", "0x2") "</object></object>");
    archsim_hardware *h =
        hardware_at(machine_file("<include file='t.xml' as='box'/><topology kind='star'>"
                                 "<use part='box' count='3'/><link/></topology>"),
                    0, "box.core_flops=7Gflop/s");
    assert_int_equal(archsim_hardware_node_count(h, "cpu"), 3);
    assert_close(h->root->peak_flop_per_s, 21e9, 0); /* two threads are one core */
    assert_close(h->root->memory_bytes, 3 * 4096, 0);
    assert_string_equal(route_text(h, "box[0]", "box[2]"),
                        "box[0]/ram -> switch[0]; switch[0] -> box[2]/ram");
}

/* Format 1 has the cores inside their memory, and format 3 beside it. */
static void older_and_newer_topologies_are_read(void **state)
{
    (void)state;
    static const char top[] = "<object type='Machine'" SETS("0x3") ">";
    static const char memory[] =
        "<object type='NUMANode' os_index='0' local_memory='4096'" SETS("0x3");
    static const char threads[] = THREAD("0", "0x1") THREAD("1", "0x2");
    const char *texts[] = {
        text_of("<topology>%s%s>%s</object></object></topology>", top, memory, threads),
        text_of("<topology version='3.0'>%s%s/>%s</object></topology>", top, memory, threads)};
    for (size_t i = 0; i < ARCHSIM_COUNT(texts); i++) {
        archsim_hardware *h = hardware_at(scratch_file("t.xml", texts[i]), 0, NULL);
        assert_int_equal(archsim_hardware_slot_count(h, "cpu"), 2);
        assert_close(h->root->memory_bytes, 4096, 0);
    }
}

static void a_gpu_has_the_memory_that_the_file_states(void **state)
{
    (void)state;
    static const char node[] =
        "<object type='NUMANode' os_index='0'" SETS("0x1") "/>" THREAD("0", "0x1");
    static const char card[] =
        "<object type='PCIDev' pci_busid='0000:01:00.0' pci_type='0302 [10de:20b2] [10de:1463] a1'>"
        "<object type='OSDev' name='nvml0'/><object type='OSDev' name='cuda0'>"
        "<info name='CUDAGlobalMemorySize' value='83886080KiB'/></object></object>";
    archsim_hardware *h = hardware_at(
        topology_file(text_of("<object type='Machine'" SETS("0x1") ">%s%s</object>", node, card)),
        0, NULL);
    assert_int_equal(archsim_hardware_slot_count(h, "gpu"), 1);
    assert_close(archsim_hardware_element(h, element_at(h, "card/ram"))->capacity_bytes,
                 80 * 0x1p30, 0);
}

static void bad_topologies_are_refused(void **state)
{
    (void)state;
    assert_contains(machine_fault_at(scratch_file("new.xml", "<topology version='4.0'/>")),
                    "has format 4.0");
    CHECK_REFUSALS(
        topology_file, {"", "starts with <object type=\"Machine\">"},
        {"<object type='Machine' cpuset='0x1'/>", "complete_cpuset"},
        {"<object type='Machine'" SETS("all") "/>", "must be a mask"},
        {text_of("<object type='Machine' cpuset='0x1%s0x1'/>",
                 (char *)memset((char[2049]){0}, ',', 2048)),
         "of at most 65536 bits"},
        {"<object type='Machine'" SETS("0x1") ">" THREAD("4000000000", "0x1") "</object>",
         "must be under 65536"},
        {"<object type='Machine'" SETS("0x1") "><object type='numa'/></object>", "os_index"},
        {"<object type='Machine'" SETS("0x1") "><object type='Engine'" SETS("0x1") "/></object>",
         "hwloc refuses"});
}

int main(void)
{
    setenv("HWLOC_PLUGINS_PATH", "", 1); /* they are slow to load */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_give_their_facts),
        cmocka_unit_test(routes_and_times_are_simgrids),
        cmocka_unit_test(zones_are_crossed_by_their_gateways),
        cmocka_unit_test(listed_routes_chain_and_join_zones),
        cmocka_unit_test(clusters_keep_their_hosts_names),
        cmocka_unit_test(a_fat_trees_host_reaches_itself_over_each_link_twice),
        cmocka_unit_test(cabinets_and_settings_are_read),
        cmocka_unit_test(bad_platforms_are_refused),
        cmocka_unit_test(a_topology_is_a_part),
        cmocka_unit_test(older_and_newer_topologies_are_read),
        cmocka_unit_test(a_gpu_has_the_memory_that_the_file_states),
        cmocka_unit_test(bad_topologies_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
