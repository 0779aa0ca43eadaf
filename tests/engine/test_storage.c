/* Reads and writes, each against a hand calculation. */
#include "archsim/machine.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

#define EXACT 1e-12

/* On nodes of two cores. */
static const archsim_result *with_storage(const char *attributes, const char *body, int64_t cores)
{
    return simulated(text_of("%s<storage %s/>", simple_cluster(2), attributes),
                     text_of("<process>%s</process>", body),
                     (archsim_run_options){.cores = cores, .detail = ARCHSIM_LOG});
}

static void the_narrowest_limit_decides(void **state)
{
    (void)state;
    const char *limits = "bandwidth='10MB/s' node_bandwidth='4MB/s' stripe_bandwidth='1MB/s'";
    assert_close(with_storage(limits, "<write size='2MB'/>", 1)->makespan_s, 2 / 4.0, EXACT);
    assert_close(with_storage(limits, "<write size='2MB'/>", 4)->makespan_s, 4 / 4.0, EXACT);
    assert_close(with_storage(limits, "<read size='2MB'/>", 8)->makespan_s, 16 / 10.0, EXACT);
    assert_close(with_storage(limits, "<write size='2MB' stripes='3'/>", 8)->makespan_s, 16 / 3.0,
                 EXACT);
    assert_close(with_storage(limits, "<write size='2MB' stripes='-1'/>", 8)->makespan_s, 16 / 10.0,
                 EXACT);
}

static void reads_share_the_limit_unless_they_have_their_own(void **state)
{
    (void)state;
    const char *both = "<parallel><read size='6MB'/><write size='1MB'/></parallel>";
    assert_close(with_storage("bandwidth='1MB/s'", both, 1)->makespan_s, 7, EXACT);
    assert_close(with_storage("bandwidth='1MB/s' read_bandwidth='3MB/s'", both, 1)->makespan_s, 2,
                 EXACT);
}

/* Rank 0 writes while rank 1 sends to the next node. A write leaves by the message's link, and a
 * read comes the other way. With half the latency, the write starts 0.5 ms sooner. */
static void writes_share_the_network_with_messages(void **state)
{
    (void)state;
    const char *message = "<if test='rank == 1'><send to='2' size='1MB'/></if>"
                          "<if test='rank == 2'><receive/></if>";
    assert_close(with_storage("at='hub'",
                              text_of("%s<if test='rank == 0'><write size='1MB'/></if>", message),
                              4)
                     ->makespan_s,
                 2.0005, EXACT);
    assert_close(with_storage("at='hub'",
                              text_of("%s<if test='rank == 0'><read size='1MB'/></if>", message), 4)
                     ->makespan_s,
                 1.001, EXACT);
}

static void io_is_its_own_part_of_the_time_and_folds(void **state)
{
    (void)state;
    const archsim_result *run =
        with_storage("bandwidth='1MB/s' latency='10ms'",
                     "<repeat times='1000000'><parallel><compute time='30ms'/>"
                     "<write name='dump' size='45kB'/></parallel></repeat>",
                     2);
    assert_that(run->folded_s > 0);
    assert_close(run->makespan_s, 1e6 * 0.1, 1e-9);
    assert_close(run->mean.compute_s, 1e6 * 0.03, 1e-9);
    assert_close(run->mean.io_s, 1e6 * 0.07, 1e-9);
    assert_that(run->mean.transfer_s == 0 && run->transfers == 0 && !run->io_untimed);
    assert_close(run->io_bytes, 1e6 * 90e3, 1e-9);
    assert_that(total_of(run, "dump")->kind == ARCHSIM_IO);
    assert_close(total_of(run, "dump")->critical_s, 1e6 * 0.1, 1e-9);
    assert_string_equal(run->resources[0].name, "storage");
    assert_close(run->resources[0].busy_s, 1e6 * 0.09, 1e-9);
}

static void without_storage_it_takes_no_time_and_says_so(void **state)
{
    (void)state;
    const char *machines[] = {simple_cluster(1), "loggops"};
    for (int i = 0; i < 2; i++) {
        const archsim_result *run =
            simulated(machines[i], "<process><write size='1GB'/><compute time='1s'/></process>",
                      (archsim_run_options){.cores = 2});
        assert_close(run->makespan_s, 1, EXACT);
        assert_that(run->io_untimed && run->io_bytes == 2e9);
    }
}

static void every_built_in_node_reaches_the_storage(void **state)
{
    (void)state;
    const struct {
        const char *name;
        int64_t nodes;
        double bandwidth;
    } machines[] = {{"anselm", 209, 6e9},
                    {"salomon", 1008, 30e9},
                    {"barbora", 201, 5e9},
                    {"karolina", 829, 700e9}};
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++) {
        archsim_run_options options = {.cores = machines[i].nodes, .per_node = 1};
        assert_close(
            simulated(machines[i].name, "<process><write size='100GB'/></process>", options)
                ->makespan_s,
            (double)machines[i].nodes * 100e9 / machines[i].bandwidth, 1e-5);
    }
}

static void faults_name_their_cause(void **state)
{
    (void)state;
    const char *cases[][2] = {{"<storage at='nas'/>", "has no 'nas'"},
                              {"<storage at='ram[5]'/>", "indices go from 0 to 1"},
                              {"<storage bandwidth='0B/s'/>", "must be above 0"},
                              {"<storage/><storage/>", "a second <storage>"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        archsim_machine *machine;
        archsim_error err;
        const char *text =
            text_of("<machine><memory name='ram' count='2'/>%s</machine>", cases[i][0]);
        assert_that(archsim_machine_load(scratch_file("m.xml", text), &machine, &err) ==
                    ARCHSIM_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
    assert_contains(simulation_fault(simple_cluster(1),
                                     "<process><write size='1B' stripes='2001'/></process>",
                                     (archsim_run_options){.cores = 1}, ARCHSIM_ERR_INPUT),
                    "give 1 to 2000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_narrowest_limit_decides),
        cmocka_unit_test(reads_share_the_limit_unless_they_have_their_own),
        cmocka_unit_test(writes_share_the_network_with_messages),
        cmocka_unit_test(io_is_its_own_part_of_the_time_and_folds),
        cmocka_unit_test(without_storage_it_takes_no_time_and_says_so),
        cmocka_unit_test(every_built_in_node_reaches_the_storage),
        cmocka_unit_test(faults_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
