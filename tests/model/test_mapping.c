#include "core/base/array.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

static const char program[] = "<process><sleep time='1s'/></process>";

static const char *elements(const char *machine, archsim_run_options options)
{
    options.detail = ARCHSIM_TOTALS;
    const archsim_result *run = simulated(machine, program, options);
    const char *list = "";
    for (size_t i = 0; i < run->process_count; i++)
        list = text_of("%s%s%s", list, i ? " " : "", run->lanes[i].element);
    return list;
}

static void the_orders_fill_the_fewest_nodes(void **state)
{
    (void)state;
    assert_string_equal(elements(simple_cluster(2), (archsim_run_options){.cores = 3}),
                        "node[0]/core[0] node[0]/core[1] node[1]/core[0]");
    assert_string_equal(
        elements(simple_cluster(2), (archsim_run_options){.cores = 3, .mapping = "cyclic"}),
        "node[0]/core[0] node[1]/core[0] node[0]/core[1]");
    assert_string_equal(
        elements(simple_cluster(2), (archsim_run_options){.cores = 3, .per_node = 1}),
        "node[0]/core[0] node[1]/core[0] node[2]/core[0]");
    assert_string_equal(
        elements(simple_cluster(5), (archsim_run_options){.cores = 6, .threads = 2}),
        "node[0]/core[0] node[0]/core[2] node[1]/core[0]");
    assert_string_equal(elements("salomon", (archsim_run_options){.threads = 12}),
                        "node[0]/socket[0]/core[0] node[0]/socket[1]/core[0]");
}

static void plain_nodes_come_first(void **state)
{
    (void)state;
    const archsim_result *run =
        simulated("salomon", program,
                  (archsim_run_options){.cores = 577, .per_node = 1, .detail = ARCHSIM_TOTALS});
    assert_int_equal(run->nodes, 577);
    assert_string_equal(run->lanes[576].element, "phi_node[0]/socket[0]/core[0]");
}

static void a_rankfile_slots_each_rank(void **state)
{
    (void)state;
    const char *file = scratch_file(
        "ranks",
        "\xEF\xBB\xBF# comment\r\nrank 1 = +n2 slot=1:3\r\n\r\nRank 0=node[7] slot=13-14,2\n"
        "rank 2=node[0]/socket[1] slot=*\nrank 3=node[0] slot=0");
    assert_string_equal(
        elements("salomon", (archsim_run_options){.cores = 3, .mapping = file}),
        "node[7]/socket[1]/core[1] node[2]/socket[1]/core[3] node[0]/socket[1]/core[0]");
    file = scratch_file("ranks", "rank 0=+n0 slot=0\nrank 1=+n0 slot=0\n");
    assert_close(simulated("salomon", "<process><compute time='1s'/></process>",
                           (archsim_run_options){.cores = 2, .mapping = file})
                     ->makespan_s,
                 2, 1e-12);
}

static void a_hostfile_is_filled_in_order(void **state)
{
    (void)state;
    const char *file = scratch_file("hosts", "node[2]:1\nnode[0] slots=2 max_slots=4\n");
    assert_string_equal(
        elements(simple_cluster(2), (archsim_run_options){.cores = 5, .hostfile = file}),
        "node[2]/core[0] node[0]/core[0] node[0]/core[1] node[2]/core[1] node[0]/core[0]");
}

static const char *on_hosts(const char *machine, const char *hosts)
{
    return elements(machine,
                    (archsim_run_options){.cores = 3, .hostfile = scratch_file("hosts", hosts)});
}

static void a_bare_name_is_a_full_node_or_one_process(void **state)
{
    (void)state;
    assert_string_equal(on_hosts(simple_cluster(2), "node[1]\rnode[0]\r"),
                        "node[1]/core[0] node[1]/core[1] node[0]/core[0]");
    assert_string_equal(on_hosts(simple_cluster(2), "node[1]\r\nnode[0]\r\nnode[0]\r\n"),
                        "node[1]/core[0] node[0]/core[0] node[0]/core[1]");
    const char *platform = scratch_file(
        "platform.xml", "<platform version='4.1'><cluster id='c' prefix='h' radical='0-1' core='4' "
                        "speed='1Gf' bw='1GBps' lat='0s'/></platform>");
    assert_string_equal(on_hosts(platform, "h1\nh0\n"), "h1/core[0] h0/core[0] h1/core[1]");
    assert_string_equal(on_hosts(platform, "h1:2\nh0\n"), "h1/core[0] h1/core[1] h0/core[0]");
}

static void real_hosts_stand_for_the_nodes_in_turn(void **state)
{
    (void)state;
    assert_string_equal(on_hosts(simple_cluster(2), "cn17.example\n10.0.0.2\ncn17.example\n"),
                        "node[0]/core[0] node[1]/core[0] node[0]/core[1]");
    const char *file = scratch_file("ranks", "rank 1=b slot=1\nrank 0=a slot=0\nrank 2=b slot=0\n");
    assert_string_equal(
        elements(simple_cluster(2), (archsim_run_options){.cores = 3, .mapping = file}),
        "node[1]/core[0] node[0]/core[1] node[0]/core[0]");
}

static void bad_files_name_their_line(void **state)
{
    (void)state;
    const struct {
        bool is_hostfile;
        const char *text, *message;
    } cases[] = {
        {false, "node[0]", "f:1: cannot read the rank"},
        {false, "rank 0=node[0]", "f:1: the slot is missing"},
        {false, "rank 0=+n5000 slot=0", "f:1: there is no node +n5000"},
        {false, "\nrank 0=nod[0] slot=0", "f:2: "},
        {false, "rank 0=+n0 slot=24", "f:1: there is no slot 24; they run from 0 to 23"},
        {false, "rank 0=+n0 slot=2:0", "f:1: there is no socket 2; the node has 2"},
        {false, "rank 0=+n0 slot=3-1", "f:1: cannot read the slots"},
        {false, "rank 0=+n0 slot=0-1 x", "f:1: 'x' follows the slots"},
        {false, "rank 0=+n0 slot=0", "f:1: each process has 2 threads"},
        {false, "rank 0=+n0 slot=0-1\nrank 0=+n0 slot=0-1", "f:2: rank 0 stands twice"},
        {false, "rank 0=+n0 slot=0-1", "f: rank 1 is missing"},
        {false, "# old\r\r\nrank 0=node[0]\r", "f:3: the slot is missing"},
        {true, "node[0]\ncn17", "f:2: "},
        {true, "cn17\nnode[0]", "f: the machine has no node 'cn17'"},
        {true, "# none", "f: it names no node"},
        {true, "node[0] slots=0", "f:1: cannot read the line"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_run_options options = {.cores = 4, .threads = 2};
        *(cases[i].is_hostfile ? &options.hostfile : &options.mapping) =
            scratch_file("f", cases[i].text);
        assert_contains(simulation_fault("salomon", program, options, ARCHSIM_ERR_INPUT),
                        cases[i].message);
    }
}

static void impossible_requests_are_refused(void **state)
{
    (void)state;
    const struct {
        archsim_run_options options;
        archsim_status status;
        const char *message;
    } cases[] = {
        {{.cores = 24193}, ARCHSIM_ERR_CAPACITY, "needs 24193 cores, and the machine has 24192"},
        {{.cores = 1009, .per_node = 1}, ARCHSIM_ERR_CAPACITY, "use at most -n 1008"},
        {{.cores = 25, .threads = 25}, ARCHSIM_ERR_CAPACITY, "the largest has 24 cores"},
        {{.cores = 5, .threads = 2}, ARCHSIM_ERR_INPUT, "5 cores do not make whole processes"},
        {{.cores = 1000000000000000}, ARCHSIM_ERR_LIMIT, "at most 16777216 cores"},
        {{.cores = -1}, ARCHSIM_ERR_USAGE, "must not be negative"},
        {{.mapping = "cyclik"}, ARCHSIM_ERR_USAGE, "did you mean 'cyclic'?"},
        {{.mapping = "block", .hostfile = "hosts"}, ARCHSIM_ERR_USAGE, "not both"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_contains(simulation_fault("salomon", program, cases[i].options, cases[i].status),
                        cases[i].message);
    assert_contains(simulation_fault("salomon", "<process needs='gpu'><barrier/></process>",
                                     (archsim_run_options){0}, ARCHSIM_ERR_CAPACITY),
                    "an element of kind 'gpu', and the machine has none");
    assert_contains(
        simulation_fault("salomon",
                         "<param name='k' default='0'/><process count='k'><barrier/></process>",
                         (archsim_run_options){0}, ARCHSIM_ERR_INPUT),
        "the number of processes is 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_orders_fill_the_fewest_nodes),
        cmocka_unit_test(plain_nodes_come_first),
        cmocka_unit_test(a_rankfile_slots_each_rank),
        cmocka_unit_test(a_hostfile_is_filled_in_order),
        cmocka_unit_test(real_hosts_stand_for_the_nodes_in_turn),
        cmocka_unit_test(a_bare_name_is_a_full_node_or_one_process),
        cmocka_unit_test(bad_files_name_their_line),
        cmocka_unit_test(impossible_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
