/* The timing rules, each against a hand calculation. */
#include <math.h>

#include "tests/support/check.h"
#include "tests/support/simulation.h"

#define EXACT 1e-12

static const archsim_result *totals(const char *machine, const char *body, int64_t cores)
{
    return simulated(machine, text_of("<process>%s</process>", body),
                     (archsim_run_options){.cores = cores, .detail = ARCHSIM_LOG});
}

static void the_examples_give_their_stated_times(void **state)
{
    (void)state;
    const char *pair = shared_path("examples/pair.xml"),
               *handover = shared_path("examples/handover.xml");
    assert_close(makespan_of(pair, handover, 0), 0.750001, EXACT);
    archsim_setting wire = {"wire", "2GB/s", 0};
    assert_close(
        simulated(pair, handover, (archsim_run_options){.settings = &wire, .setting_count = 1})
            ->makespan_s,
        0.500001, EXACT);
    assert_close(makespan_of(pair, shared_path("examples/ring.xml"), 1), 33.554432, EXACT);
}

/* Ranks 0 to 3 send 3, 1, 2 and 1 kB to the next node. Four share its link until each has sent
 * 1 kB, two until they have sent another, and the last has it alone. */
static void unequal_messages_on_one_route_end_in_turn(void **state)
{
    (void)state;
    const archsim_result *run =
        totals(simple_cluster(4),
               "<if test='rank lt 4'><send to='rank + 4' size='rank % 2 ? 1kB : (3 - rank / 2) * "
               "1kB'/></if><else><receive from='rank - 4'/></else>",
               8);
    const double ends_ms[] = {1 + 7, 1 + 4, 1 + 6, 1 + 4};
    for (int i = 0; i < 4; i++)
        assert_close(run->lanes[4 + i].finish_s, 1e-3 * ends_ms[i], EXACT);
}

/* Rank 0 sends at once; rank 1 posts its receive after 1 s. */
static const archsim_result *late_receiver(const char *limits, const char *size)
{
    return totals(text_of("%s%s", simple_cluster(1), limits),
                  text_of("<if test='rank == 0'><send to='1' size='%s'/></if>"
                          "<else><sleep time='1s'/><receive from='0'/></else>",
                          size),
                  2);
}

static void the_limits_decide_who_waits(void **state)
{
    (void)state;
    const archsim_result *run = late_receiver("", "65535B");
    assert_that(run->lanes[0].finish_s == 0);
    assert_close(run->lanes[1].finish_s, 1, EXACT);

    run = late_receiver("", "64KiB");
    assert_close(run->lanes[0].finish_s, 1.066536, EXACT);
    assert_close(run->lanes[1].finish_s, 1.066536, EXACT);
    assert_close(run->lanes[0].split.wait_s, 1, EXACT);
    assert_close(run->lanes[0].split.transfer_s, 0.066536, EXACT);

    run = late_receiver("<messages eager='0B'/>", "1kB");
    assert_that(run->lanes[0].finish_s == 0);
    assert_close(run->lanes[1].finish_s, 1.002, EXACT);

    run = late_receiver("<messages buffered='0B'/>", "1kB");
    assert_close(run->lanes[0].finish_s, 0.002, EXACT);
    assert_close(run->lanes[1].finish_s, 1, EXACT);
}

static void only_a_message_to_oneself_is_free(void **state)
{
    (void)state;
    assert_that(totals(simple_cluster(2), "<send to='rank' size='1GB'/><receive from='rank'/>", 2)
                    ->makespan_s == 0);
    const char *swap = "<parallel><send to='1 - rank' size='1GB'/><receive/></parallel>";
    assert_close(totals(simple_cluster(2), swap, 2)->makespan_s, 0.1, EXACT);
    assert_close(makespan_of(simple_cluster(2),
                             "<transfer name='t' from='node[0]/ram' to='node[0]/ram' size='1GB'/>",
                             2),
                 0.1, EXACT);
}

static void a_copy_shares_its_link_with_the_senders_own_traffic(void **state)
{
    (void)state;
    /* 10 kB and 30 kB on 10 GB/s. */
    const char *body = "<if test='rank == 0'><send to='1' size='10kB'/><compute "
                       "bytes='30kB'/></if><else><receive/></else>";
    const archsim_result *run = totals(simple_cluster(2), body, 2);
    assert_close(run->lanes[1].finish_s, 2e-6, EXACT);
    assert_close(run->lanes[0].finish_s, 4e-6, EXACT);
}

/* The two share the wire: the 1 kB arrives at 3 ms, and the 9 kB at 11 ms. */
static double time_with_first_receive(const char *attributes)
{
    const char *body = text_of("<if test='rank == 0'><send to='1' size='9kB' tag='1'/><send to='1' "
                               "size='1kB' tag='2'/></if>"
                               "<else><receive %s/><compute time='1s'/><receive/></else>",
                               attributes);
    return totals(simple_cluster(1), body, 2)->makespan_s;
}

static void messages_match_by_tag_and_in_order(void **state)
{
    (void)state;
    assert_close(time_with_first_receive("tag='2'"), 1.003, EXACT);
    assert_close(time_with_first_receive("from='0'"), 1.011, EXACT);
}

static void a_receive_from_any_takes_the_first_to_be_sent(void **state)
{
    (void)state;
    const char *body =
        "<if test='rank == 0'><repeat times='3'><receive/><compute time='1s'/></repeat></if>"
        "<else><sleep time='1s * (4 - rank)'/><send to='0' size='1kB'/></else>";
    assert_close(totals(simple_cluster(1), body, 4)->makespan_s, 4.002, EXACT);
}

static const char *linked_pair(const char *link)
{
    return text_of("<part name='node'><memory name='ram'/><arithmetic name='core'/><link "
                   "from='core' to='ram'/></part>"
                   "<use part='node' count='2'/><link from='node[0]/ram' to='node[1]/ram' %s",
                   link);
}

static void links_share_as_declared(void **state)
{
    (void)state;
    const char *both_ways = "<transfer name='a' from='node[0]/ram' to='node[1]/ram' size='1GB'/>"
                            "<transfer name='b' from='node[1]/ram' to='node[0]/ram' size='1GB'/>"
                            "<transfer name='c' from='node[1]/ram' to='node[0]/ram' size='1GB'/>";
    assert_close(makespan_of(linked_pair("bandwidth='1GB/s'/>"), both_ways, 0), 2, EXACT);
    assert_close(makespan_of(linked_pair("bandwidth='1GB/s' duplex='half'/>"), both_ways, 0), 3,
                 EXACT);
    assert_close(makespan_of(linked_pair("bandwidth='1GB/s' shared='false'/>"), both_ways, 0), 1,
                 EXACT);
    assert_close(
        makespan_of(linked_pair("bandwidth='1GB/s' cost='0.5s' latency='0.25s'/>"), both_ways, 0),
        3.25, EXACT);
}

static void an_empty_message_pays_the_links_cost(void **state)
{
    (void)state;
    const char *body = "<repeat times='10' concurrent='true'><if "
                       "test='rank'><receive/></if><else><send to='1'/></else></repeat>";
    assert_close(
        totals(linked_pair("bandwidth='1GB/s' cost='1ms' latency='5ms'/>"), body, 2)->makespan_s,
        0.015, EXACT);
}

static const char socket[] = "<memory name='ram'/><cache name='l3' capacity='1MB'/>"
                             "<arithmetic name='core' count='4'><op name='flop' type='double' "
                             "rate='1G/s'/><op name='flop' type='float' rate='2G/s'/></arithmetic>"
                             "<link name='bus' from='ram' to='l3' bandwidth='1GB/s'/><link "
                             "from='l3' to='core[*]' bandwidth='4GB/s'/>";

static void a_cache_serves_its_share_of_the_traffic(void **state)
{
    (void)state;
    const char *body = "<data name='d' size='1MB'/><compute count='1e8' bytes='1GB'/>";
    /* Alone, all of it fits. Four miss three quarters of their 4 GB. */
    assert_close(totals(socket, body, 1)->makespan_s, 0.25, EXACT);
    const archsim_result *run = totals(socket, body, 4);
    assert_close(run->makespan_s, 3, EXACT);
    assert_close(run->mean.compute_s, 0.1, EXACT);
    assert_close(run->mean.memory_s, 2.9, EXACT);
    assert_contains(run->resources[0].declaration, "bus");
    assert_that(run->resources[0].is_memory);
    assert_close(run->resources[0].bytes, 3e9, EXACT);
    assert_close(run->resources[0].busy_s, 3, EXACT);

    assert_close(totals(socket, "<compute bytes='1GB' working_set='1MB'/>", 2)->makespan_s, 1,
                 EXACT);
    assert_close(totals(socket, "<compute bytes='4MB'/>", 1)->makespan_s, 0.003, EXACT);
}

static void threads_split_the_work(void **state)
{
    (void)state;
    const char *program = "<block name='b'><measured count='10'>1s</measured></block>"
                          "<process><compute type='float' count='8e9'/><compute time='2s'/>"
                          "<compute block='b' count='40'/><compute block='b'/><compute time='1s' "
                          "serial='true'/></process>";
    const archsim_result *run =
        simulated(socket, program, (archsim_run_options){.cores = 4, .threads = 4});
    assert_int_equal(run->process_count, 1);
    assert_close(run->makespan_s, 1 + 0.5 + 1 + 0.25 + 1, EXACT);
}

static void operations_on_one_element_share_it(void **state)
{
    (void)state;
    const archsim_result *run = totals(
        socket, "<parallel><compute name='a' time='1s'/><compute name='b' time='3s'/></parallel>",
        1);
    assert_close(total_of(run, "a")->busy_s, 2, EXACT);
    assert_close(run->makespan_s, 4, EXACT);
    assert_close(makespan_of(socket, "<process count='4'><compute time='1s'/></process>", 2), 2,
                 EXACT);

    /* Three on a part with two cores: each has two thirds of one, until the last is left alone. */
    const char *graph =
        "<compute name='a' on='node[0]' time='1s'/><compute name='b' on='node[0]' time='1s'/>"
        "<compute name='c' on='node[0]' time='2s'/>";
    assert_close(makespan_of(simple_cluster(2), graph, 2), 2.5, EXACT);
}

static void the_critical_path_follows_what_was_waited_for(void **state)
{
    (void)state;
    const char *body =
        "<if test='rank == 0'><compute name='make' time='2s'/><send name='ship' to='1' size='1kB'/>"
        "<compute name='aside' time='0.5s'/></if>"
        "<else><compute name='early' time='1s'/><receive name='get'/><compute name='use' "
        "time='3s'/></else>";
    const archsim_result *run = totals(simple_cluster(1), body, 2);
    assert_close(total_of(run, "make")->critical_s, 2, EXACT);
    assert_close(total_of(run, "ship")->critical_s, 0.002, EXACT);
    assert_close(total_of(run, "use")->critical_s, 3, EXACT);
    assert_that(total_of(run, "early")->critical_s == 0 && total_of(run, "aside")->critical_s == 0);
    assert_close(total_of(run, "get")->wait_s, 1.002, EXACT);
    assert_close(run->lanes[1].split.wait_s, 1, EXACT);
}

/* Rank 0 is the later one in even steps, and rank 1 in odd steps. */
static void a_long_critical_path_keeps_each_operations_share(void **state)
{
    (void)state;
    const char *program =
        "<process><repeat times='20000' index='i'>"
        "<if test='rank == 0'><compute name='uneven' time='2s - (i % 2) * 1s'/></if>"
        "<else><compute name='even' time='1.5s'/></else>"
        "<parallel><send name='ship' to='1 - rank' size='1kB'/><receive/></parallel>"
        "</repeat></process>";
    const archsim_result *run =
        simulated(simple_cluster(1), program,
                  (archsim_run_options){.cores = 2, .no_fold = true, .detail = ARCHSIM_TOTALS});
    assert_close(total_of(run, "uneven")->critical_s, 10000 * 2, 1e-9);
    assert_close(total_of(run, "even")->critical_s, 10000 * 1.5, 1e-9);
    assert_close(total_of(run, "ship")->critical_s, 20000 * 0.002, 1e-6);
}

static void studies_can_change_one_thing(void **state)
{
    (void)state;
    const char *program =
        "<block name='b'><measured>0.9s 1.1s</measured></block><process><compute block='b'/>"
        "<parallel><send to='1 - rank' size='1MB'/><receive/></parallel></process>";
    const char *machine = simple_cluster(1);
    const archsim_result *run =
        simulated(machine, program, (archsim_run_options){.cores = 2, .detail = ARCHSIM_TOTALS});
    assert_close(run->makespan_s, 2.001, EXACT);
    const char *core = text_of("%s", run->declarations[0]),
               *wire = text_of("%s", run->resources[0].declaration);
    assert_close(
        simulated(machine, program, (archsim_run_options){.cores = 2, .doubled = wire})->makespan_s,
        1.501, EXACT);
    assert_close(
        simulated(machine, program, (archsim_run_options){.cores = 2, .doubled = core})->makespan_s,
        1.501, EXACT);
    assert_close(
        simulated(machine, program, (archsim_run_options){.cores = 2, .ideal_network = true})
            ->makespan_s,
        1, EXACT);
    /* The mean's standard error is 0.1 s. */
    assert_close(simulated(machine, program,
                           (archsim_run_options){.cores = 2, .block_deviations = &(double){2}})
                     ->makespan_s,
                 2.201, EXACT);
}

static void jitter_has_the_blocks_mean_and_spread(void **state)
{
    (void)state;
    const char *program = "<block name='b'><measured>0.9s 1s "
                          "1.1s</measured></block><process><compute block='b'/></process>";
    const archsim_result *run =
        simulated(simple_cluster(1), program,
                  (archsim_run_options){.cores = 4000, .jitter = true, .detail = ARCHSIM_TOTALS});
    double squares = 0;
    for (size_t i = 0; i < run->lane_count; i++)
        squares += pow(run->lanes[i].finish_s - 1, 2);
    assert_close(run->mean.compute_s, 1, 0.005);
    assert_close(sqrt(squares / 4000), 0.1, 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_give_their_stated_times),
        cmocka_unit_test(unequal_messages_on_one_route_end_in_turn),
        cmocka_unit_test(the_limits_decide_who_waits),
        cmocka_unit_test(only_a_message_to_oneself_is_free),
        cmocka_unit_test(a_copy_shares_its_link_with_the_senders_own_traffic),
        cmocka_unit_test(messages_match_by_tag_and_in_order),
        cmocka_unit_test(a_receive_from_any_takes_the_first_to_be_sent),
        cmocka_unit_test(links_share_as_declared),
        cmocka_unit_test(an_empty_message_pays_the_links_cost),
        cmocka_unit_test(a_cache_serves_its_share_of_the_traffic),
        cmocka_unit_test(threads_split_the_work),
        cmocka_unit_test(operations_on_one_element_share_it),
        cmocka_unit_test(the_critical_path_follows_what_was_waited_for),
        cmocka_unit_test(a_long_critical_path_keeps_each_operations_share),
        cmocka_unit_test(studies_can_change_one_thing),
        cmocka_unit_test(jitter_has_the_blocks_mean_and_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
