/* What machine files give: elements, nodes, speeds, includes, the built-ins and the schema. */
#include <math.h>
#include <string.h>

#include "archsim/machine.h"
#include "tests/support/machines.h"
#include "tests/support/schema.h"

#define EVERYTHING SOURCE_DIR "/tests/arch/everything.xml"
#define SCHEMA SOURCE_DIR "/arch/machine.xsd"

static void check_size(const archsim_hardware *hardware, int64_t nodes, int64_t cores)
{
    assert_int_equal(archsim_hardware_node_count(hardware, NULL), nodes);
    assert_int_equal(archsim_hardware_slot_count(hardware, "cpu"), cores);
}

static const char *slot_path(archsim_hardware *hardware, const char *kind, int64_t node,
                             size_t slot)
{
    archsim_error err;
    archsim_slots slots;
    assert_ok(archsim_hardware_node(hardware, kind, node, &slots, &err), &err);
    assert_that(slot < slots.count);
    return text_of("%s",
                   archsim_hardware_element_path(hardware, slots.first + slots.offsets[slot]).text);
}

static const archsim_link_spec *link_between(archsim_hardware *hardware, const char *from,
                                             const char *to, size_t hop)
{
    const archsim_hops *hops =
        hops_between(hardware, element_at(hardware, from), element_at(hardware, to));
    assert_that(hop < hops->count);
    return hops->items[hop].link;
}

static void the_pair_reads_as_written(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_at(shared_path("examples/pair.xml"), 0, "wire=2GB/s");
    check_size(h, 2, 4);
    const archsim_element_spec *ram = archsim_hardware_element(h, element_at(h, "node[1]"));
    assert_close(ram->capacity_bytes, 8589934592.0, 0);
    assert_close(ram->holds[ARCHSIM_DOUBLE], 1e9, 0);
    assert_true(isinf(ram->holds[ARCHSIM_FLOAT]));
    assert_close(archsim_hardware_element(h, element_at(h, "node[1]/core[1]"))->offers->rate_per_s,
                 1e10, 0);
    assert_close(link_between(h, "node[0]", "node[1]", 0)->bandwidth_bytes_s, 2e9, 0);
    assert_close(archsim_hardware_timing(h)->eager_bytes, 65536, 0);
    assert_false(archsim_machine_grows(h->machine));
    assert_string_equal(schema_objection(SCHEMA, shared_path("examples/pair.xml")), "");
}

static void every_feature_reads(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_at(EVERYTHING, 0, "size=large");
    check_size(h, 8 + 4 + 2, 2 * 12 + 64);
    assert_close(link_between(h, "tree/big[0]", "tree/blade[0]", 0)->cost_s, 0, 0);
    assert_close(link_between(h, "tree/big[0]", "tree/blade[0]", 2)->cost_s, 1e-6, 1e-15);
    assert_contains(route_text(h, "ring/blade[0]", "cluster/node[1]"),
                    "edge[0] #2; wan_UP; cluster");
    assert_close(archsim_hardware_timing(h)->eager_bytes, 4096, 0);
    const archsim_batch *batch = archsim_hardware_batch(h);
    assert_int_equal(batch->queue_count, 2);
    assert_close(batch->queues[0].most_nodes, 8, 0);
    assert_close(batch->queues[0].most_time_s, 1800, 0);
    assert_close(batch->queues[1].most_time_s, 48.5 * 3600, 0);
    assert_true(batch->queues[0].charge == 3 && batch->queues[1].charge == 2);
    assert_true(!batch->queues[0].whole_nodes && batch->queues[1].whole_nodes);
}

static void measured_speeds_are_interpolated(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_at(EVERYTHING, 0, NULL);
    const archsim_link_spec *link = link_between(h, "ring/blade[0]/ram", "ring/blade[0]/l2", 0);
    assert_close(archsim_link_bandwidth(link, ARCHSIM_DOUBLE, 1500), 1.25e9, 1e-12);
    assert_close(archsim_link_bandwidth(link, ARCHSIM_DOUBLE, 0), 1e9, 1e-12);
    assert_close(archsim_link_bandwidth(link, ARCHSIM_DOUBLE, 1e9), 2e9, 1e-12);
    assert_close(archsim_link_bandwidth(link, ARCHSIM_INT, 1500), 5e9, 0);

    /* A type that was not measured is never infinitely fast. */
    static const char form[] = "<memory name='a'/><memory name='b'/><link from='a' to='b'>"
                               "<speed type='int' bandwidth='1GB/s'/>%s</link>";
    link = link_between(hardware_holding(text_of(form, "")), "a", "b", 0);
    assert_close(archsim_link_bandwidth(link, ARCHSIM_FLOAT, 8), 1e9, 1e-12);
    link = link_between(hardware_holding(text_of(form, "<speed bandwidth='3GB/s'/>")), "a", "b", 0);
    assert_close(archsim_link_bandwidth(link, ARCHSIM_FLOAT, 8), 3e9, 1e-12);
    assert_close(archsim_link_bandwidth(link, ARCHSIM_INT, 8), 1e9, 1e-12);
}

#define BOX "<memory name='ram'/><arithmetic name='core' count='2'/><link from='core[*]' to='ram'/>"
#define JOIN(name) "<switch name='s'/><link from='" name "[*]' to='s'/>"

static void nodes_are_marked_or_found(void **state)
{
    (void)state;
    check_size(hardware_holding(BOX), 1, 2);
    check_size(hardware_holding("<part name='box' count='3'>" BOX "</part>" JOIN("box")), 3, 6);
    static const char form[] = "<part name='rack' count='2' %s><part name='box' count='3' %s>" BOX
                               "</part>" JOIN("box") "</part>" JOIN("rack");
    check_size(hardware_holding(text_of(form, "", "")), 2, 12);
    check_size(hardware_holding(text_of(form, "", "node='true'")), 6, 12);
    check_size(hardware_holding(text_of(form, "node='true'", "node='true'")), 2, 12);
    check_size(hardware_holding(NODE_PART "<use part='node' count='2'/><arithmetic name='front'/>"
                                          "<link from='node[*]' to='front'/>"),
               3, 5);
}

static void plain_nodes_come_first(void **state)
{
    (void)state;
    archsim_error err;
    archsim_slots slots;
    archsim_hardware *h = hardware_at("anselm", 0, NULL);
    assert_string_equal(slot_path(h, "cpu", 179, 8), "node[179]/socket[1]/core[0]");
    assert_string_equal(slot_path(h, "cpu", 180, 0), "fat_node[0]/socket[0]/core[0]");
    assert_string_equal(slot_path(h, "cpu", 182, 0), "gpu_node[0]/socket[0]/core[0]");
    assert_string_equal(slot_path(h, "gpu", 22, 0), "gpu_node[22]/card[0]/gpu");
    assert_int_equal(archsim_hardware_node_count(h, "fpga"), 0);
    assert_int_equal(archsim_hardware_node(h, "gpu", 23, &slots, &err), ARCHSIM_ERR_CAPACITY);
    assert_contains(err.message, "anselm has 23 nodes with a 'gpu'");
}

static const char *slots_text(archsim_hardware *hardware, const char *path, const char *kind)
{
    archsim_error err;
    archsim_slots slots;
    if (archsim_hardware_find_slots(hardware, path, kind, (archsim_location){"a.xml", 3}, &slots,
                                    &err) != ARCHSIM_OK)
        return text_of("%s", err.message);
    return text_of("%zu from %s", slots.count,
                   archsim_hardware_element_path(hardware, slots.first + slots.offsets[0]).text);
}

static void paths_name_slots(void **state)
{
    (void)state;
    archsim_hardware *h = hardware_at("anselm", 0, NULL);
    assert_string_equal(slots_text(h, "node[2] / socket[1]", "cpu"),
                        "8 from node[2]/socket[1]/core[0]");
    assert_string_equal(slots_text(h, "gpu_node[1]/card/gpu", "cpu"),
                        "1 from gpu_node[1]/card[0]/gpu");
    assert_contains(slots_text(h, "node[0]", "gpu"),
                    "a.xml:3: 'node[0]' has no arithmetic element");
    assert_contains(slots_text(h, "node[0]/nic", "cpu"), "cannot compute");
    assert_contains(slots_text(h, "node[*]", "cpu"), "must name one thing");
    assert_contains(slots_text(h, "nod[0]", "cpu"), "did you mean 'node'?");
}

static void the_built_ins_match_their_documentation(void **state)
{
    (void)state;
    static const struct {
        const char *name, *kind;
        int64_t nodes, plain, cores, cards;
        double gibibytes, gflops;
    } rows[] = {{"salomon", "phi", 1008, 576, 24, 864, 128, 960},
                {"anselm", "gpu", 209, 180, 16, 23, 64, 307.2},
                {"barbora", "gpu", 201, 192, 36, 32, 192, 2995.2},
                {"karolina", "gpu", 829, 720 + 36, 128, 576, 256, 5324.8}};
    for (size_t i = 0; i < ARCHSIM_COUNT(rows); i++) {
        archsim_error err;
        const archsim_node_kind *kinds;
        size_t count;
        archsim_hardware *h = hardware_at(rows[i].name, 0, NULL);
        assert_ok(archsim_hardware_node_kinds(h, &kinds, &count, &err), &err);
        assert_int_equal(archsim_hardware_node_count(h, "cpu"), rows[i].nodes);
        assert_int_equal(archsim_hardware_slot_count(h, rows[i].kind), rows[i].cards);
        assert_int_equal(kinds[0].count, rows[i].plain);
        assert_int_equal(kinds[0].cores, rows[i].cores);
        assert_close(kinds[0].memory_bytes, ldexp(rows[i].gibibytes, 30), 0);
        assert_close(kinds[0].peak_flop_per_s, rows[i].gflops * 1e9, 1e-12);
        assert_true(!kinds[0].accelerated && kinds[1].accelerated);
    }
    archsim_hardware *h = hardware_at("karolina", 0, NULL);
    assert_close(h->root->peak_flop_per_s, (756 * 5324.8 + 72 * 5017.6 + 71270.4) * 1e9, 1e-12);
    assert_close(
        link_between(h, "gpu_node[0]/card[0]", "gpu_node[0]/card[7]", 0)->bandwidth_bytes_s, 300e9,
        0);
    h = hardware_at("salomon", 0, NULL);
    check_size(h, 1008, 24192);
    assert_contains(slots_text(h, "switch[112]", "cpu"), "the indices go from 0 to 111");
    size_t lines = 0;
    for (const char *at = h->machine->source; (at = strchr(at, '\n')); at++)
        lines++;
    assert_in_range(lines, 1, 99);
}

static void some_machines_grow(void **state)
{
    (void)state;
    check_size(hardware_at("generic", 0, NULL), 1, 32);
    check_size(hardware_at("generic", 33, NULL), 2, 64);
    check_size(hardware_at("generic", 33, "nodes=5"), 5, 160);
    assert_int_equal(archsim_hardware_slot_count(hardware_at("generic", 0, "gpus=0"), "gpu"), 0);
    archsim_hardware *h = hardware_at("generic", 640000000, NULL);
    assert_true(archsim_machine_grows(h->machine));
    assert_string_equal(slot_path(h, "cpu", 19999999, 31), "node[19999999]/socket[1]/core[15]");
    h = hardware_at("loggops", 7, "G=8ns");
    check_size(h, 7, 7);
    assert_string_equal(archsim_hardware_timing(h)->name, "loggops");
    assert_close(archsim_hardware_timing(h)->G_s, 8e-9, 1e-15);
    assert_close(archsim_hardware_timing(h)->S_bytes, 65535, 0);

    /* A file may have a parameter of that name. */
    h = hardware_at(machine_file("<param name='cores' default='2'/><memory name='m'/><arithmetic "
                                 "name='c' count='cores'/><link from='c[*]' to='m'/>"),
                    99, "cores=999999999");
    check_size(h, 1, 999999999);
    assert_false(archsim_machine_grows(h->machine));
}

static void includes_bring_parts_and_parameters(void **state)
{
    (void)state;
    const char *library = scratch_file("node.xml", "<machine><param name='bus' default='1GB/s'/>"
                                                   "<part name='node'>" BOX "</part></machine>");
    archsim_hardware *h =
        hardware_at(machine_file("<include file='node.xml'/><use part='node' count='2'/>"
                                 "<link from='node[0]' to='node[1]' bandwidth='bus'/>"),
                    0, "bus=3GB/s");
    assert_close(link_between(h, "node[0]", "node[1]", 0)->bandwidth_bytes_s, 3e9, 0);
    assert_string_equal(archsim_machine_path(h->machine, 1), library);
    assert_null(archsim_machine_path(h->machine, 2));

    /* Two machines whose parameters have the same names keep their own values. */
    h = hardware_at(machine_file("<param name='fast' default='9GB/s'/>"
                                 "<include file='salomon' as='s'><set name='net_bandwidth' "
                                 "value='fast'/></include><include file='anselm' as='a'/>"
                                 "<use part='s'/><use part='a'/><use part='a.node' name='login'/>"
                                 "<link from='s/switch[0]' to='a/spine[3]'/>"
                                 "<link from='login/nic' to='a/leaf[0]'/>"),
                    0, "a.net_bandwidth=1GB/s");
    check_size(h, 1008 + 209 + 1, 24192 + 3344 + 16);
    assert_close(link_between(h, "s/node[0]/nic", "a/node[0]", 0)->bandwidth_bytes_s, 9e9, 0);
    assert_close(link_between(h, "a/node[0]/nic", "s/node[0]", 0)->bandwidth_bytes_s, 1e9, 0);
}

static void machines_are_told_by_content(void **state)
{
    (void)state;
    assert_true(archsim_is_machine("salomon"));
    assert_true(archsim_is_machine(scratch_file("a.txt", "<!-- <algorithm> --><platform><broken")));
    assert_false(archsim_is_machine(scratch_file("b.xml", "<algorithm><machine/></algorithm>")));
    assert_false(archsim_is_machine(scratch_file("c.xml", "0 init")));
    assert_false(archsim_is_machine("kwave-mpi"));
}

static void the_schema_accepts_what_the_reader_does(void **state)
{
    (void)state;
    size_t count = 0;
    for (const char *name; (name = archsim_machine_builtin(count)); count++) {
        assert_string_equal(
            schema_objection(SCHEMA, text_of(SOURCE_DIR "/arch/machines/%s.xml", name)), "");
        assert_string_equal(archsim_machine_name(hardware_at(name, 0, NULL)->machine), name);
    }
    assert_true(count >= 6);
    assert_string_equal(schema_objection(SCHEMA, EVERYTHING), "");
    assert_contains(schema_objection(SCHEMA, machine_file("<memory name='m' size='1B'/>")), "size");
    assert_contains(schema_objection(SCHEMA, machine_file("<topology kind='tree'/>")), "tree");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pair_reads_as_written),
        cmocka_unit_test(every_feature_reads),
        cmocka_unit_test(measured_speeds_are_interpolated),
        cmocka_unit_test(nodes_are_marked_or_found),
        cmocka_unit_test(plain_nodes_come_first),
        cmocka_unit_test(paths_name_slots),
        cmocka_unit_test(the_built_ins_match_their_documentation),
        cmocka_unit_test(some_machines_grow),
        cmocka_unit_test(includes_bring_parts_and_parameters),
        cmocka_unit_test(machines_are_told_by_content),
        cmocka_unit_test(the_schema_accepts_what_the_reader_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
