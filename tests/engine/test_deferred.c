/* Deferred transfers. Between two nodes of the simple cluster, n kB take 1 + n ms. */
#include "core/algorithm/algorithm.h"
#include "core/base/map.h"
#include "core/runtime/deferred.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

#define EXACT 1e-9

static const archsim_result *run_on(int per_node, const char *statements)
{
    return simulated(simple_cluster(per_node), text_of("<process>%s</process>", statements),
                     (archsim_run_options){.cores = 2, .detail = ARCHSIM_LOG});
}

/* A message of 0.1 s is ready at once, and needed after 1 s. */
static const char *one_message(const char *defer)
{
    return text_of("<if test='rank == 0'><send to='1' size='99kB' defer='%s' delay='0.5s'/></if>"
                   "<else><compute time='1s'/><receive from='0'/></else>",
                   defer);
}

static void each_policy_starts_the_transfer_at_its_time(void **state)
{
    (void)state;
    static const struct {
        const char *defer;
        double start_s, end_s, messages;
    } cases[] = {{"immediate", 0, 1, 1},
                 {"delay", 0.5, 1, 1},
                 {"request", 1.001, 1.101, 3},
                 /* With nothing to learn from, these wait to be asked. */
                 {"history", 1.001, 1.101, 3},
                 {"estimate", 1.001, 1.101, 3}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        const archsim_result *run = run_on(1, one_message(cases[i].defer));
        double start_s = cases[i].start_s, end_s = cases[i].end_s;
        assert_close(run->makespan_s, end_s, EXACT);
        assert_true(run->transfers == cases[i].messages);
        assert_close(run->lanes[0].mean_bytes, 99e3 * (start_s + 0.1) / end_s, EXACT);
        assert_close(run->lanes[1].mean_bytes, 99e3 * (end_s - start_s) / end_s, EXACT);
        assert_close(run->distribution.peak_bytes, 99e3, EXACT);
        assert_close(run->distribution.waiting_share, 1 - 0.5 / end_s, EXACT);
    }
    /* The machine's own rules hold a long message until its receive. */
    assert_close(run_on(1, one_message("none"))->makespan_s, 1.1, EXACT);
}

static double last_departure_s(const archsim_result *run)
{
    double start_s = 0;
    for (size_t i = 0; i < run->log_count; i++) {
        if (run->log[i].kind == ARCHSIM_TRANSFER && run->log[i].bytes > 0)
            start_s = run->log[i].start_s;
    }
    return start_s;
}

static void history_and_estimates_come_just_in_time(void **state)
{
    (void)state;
    const char *policies[] = {"history", "estimate"};
    for (size_t i = 0; i < ARCHSIM_COUNT(policies); i++) {
        /* The second message is ready at 2 s and needed at 3 s. */
        const archsim_result *run =
            run_on(1, text_of("<repeat times='2' index='k'>%s<if test='k == 0'><sleep time='rank ? "
                              "0.899s : 2s'/></if></repeat>",
                              one_message(policies[i])));
        assert_close(last_departure_s(run), 2.9, EXACT);
        assert_close(run->makespan_s, 3, EXACT);
    }
}

static void nothing_waits_inside_a_node_or_on_a_full_sender(void **state)
{
    (void)state;
    assert_true(run_on(2, one_message("request"))->distribution.deferred == 0);
    const char *process = one_message("request");
    assert_true(
        run_on(1, text_of("<data size='rank ? 1MB : 5MB'/>%s", process))->distribution.deferred ==
        0);
    assert_true(
        run_on(1, text_of("<data size='rank ? 1MB : 4MB'/>%s", process))->distribution.deferred ==
        1);
}

static void deferred_and_plain_messages_keep_their_order(void **state)
{
    (void)state;
    const archsim_result *run =
        run_on(1, "<if test='rank == 0'><send to='1' size='9kB' defer='delay' delay='1s'/>"
                  "<send to='1' size='1kB'/></if><else><sleep time='0.1s'/><receive/>"
                  "<compute time='1s'/><receive/></else>");
    assert_close(run->makespan_s, 2.01, EXACT);
}

static void a_task_moves_without_its_deferred_input(void **state)
{
    (void)state;
    const char *policies[] = {"immediate", "request"};
    for (int i = 0; i < 2; i++) {
        /* Rank 2 runs out of work at 1 s and steals one of rank 1's tasks. */
        const archsim_result *run = simulated(
            simple_cluster(1),
            text_of("<process><pool tasks='4' index='i' on='i lt 2 ? 1 : 2 * (i - 2)' "
                    "policy='stealing'><input from='i lt 2 ? 0 : 2 * (i - 2)' size='i == 1 ? 9kB : "
                    "0B' defer='%s'/><compute time='i == 3 ? 1s : 10s'/></pool></process>",
                    policies[i]),
            (archsim_run_options){.cores = 3, .detail = ARCHSIM_TOTALS});
        assert_true(run->distribution.moves == 1);
        assert_close(run->transfer_bytes, i ? 9e3 : 18e3, EXACT);
        assert_true(run->lanes[1].peak_bytes == (i ? 0 : 9e3));
    }
}

static void a_pools_inputs_arrive_just_in_time(void **state)
{
    (void)state;
    const char *policies[] = {"request", "estimate"};
    /* The first input waits for its descriptor and its request. */
    const double seconds[] = {0.001 + 4 * (0.101 + 1), 0.001 + 0.101 + 4};
    for (int i = 0; i < 2; i++)
        assert_close(run_on(1, text_of("<data size='1MB'/><pool tasks='4' on='1'><input from='0' "
                                       "size='99kB' defer='%s'/><compute time='1s'/></pool>",
                                       policies[i]))
                         ->makespan_s,
                     seconds[i], EXACT);
}

static void a_collectives_messages_can_be_deferred(void **state)
{
    (void)state;
    const char *collectives[] = {"broadcast", "alltoall"};
    for (size_t i = 0; i < ARCHSIM_COUNT(collectives); i++) {
        static const char form[] = "<compute time='rank * 1s'/><%s size='99kB' defer='%s'/>";
        /* Rank 1's own message to rank 0 needs a descriptor and a request too. */
        assert_close(run_on(1, text_of(form, collectives[i], "request"))->makespan_s,
                     i ? 1.102 : 1.101, EXACT);
        assert_close(run_on(1, text_of(form, collectives[i], "immediate"))->makespan_s, i ? 1.1 : 1,
                     EXACT);
    }
}

static void a_graphs_transfer_waits_for_its_consumer(void **state)
{
    (void)state;
    static const struct {
        const char *defer;
        double start_s, end_s;
    } cases[] = {{"none", 1, 4},
                 {"immediate", 1, 4},
                 {"delay", 1.5, 4},
                 {"request", 3.001, 4.101},
                 {"history", 3.001, 4.101},
                 {"estimate", 2.9, 4}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        const archsim_result *run =
            simulated(simple_cluster(1),
                      text_of("<compute name='make' on='node[0]' time='1s'/><compute name='other' "
                              "on='node[1]' time='3s'/>"
                              "<transfer name='ship' from='node[0]/ram' to='node[1]/ram' "
                              "size='99kB' after='make' defer='%s' delay='0.5s'/>"
                              "<compute on='node[1]' time='1s' after='ship other'/>",
                              cases[i].defer),
                      (archsim_run_options){.cores = 2, .detail = ARCHSIM_LOG});
        assert_close(last_departure_s(run), cases[i].start_s, EXACT);
        assert_close(run->makespan_s, cases[i].end_s, EXACT);
    }
}

static void memory_over_time_adds_up_to_the_mean(void **state)
{
    (void)state;
    const char *workloads[] = {"uniform", "polynomial", "random"};
    for (int row = 1; archsim_deferral_name(row); row++) {
        const archsim_setting settings[] = {{"defer", archsim_deferral_name(row), 0},
                                            {"workload", workloads[row % 3], 0},
                                            {"policy", "stealing", 0}};
        const archsim_result *run = simulated("generic", "exchange",
                                              (archsim_run_options){.cores = 9,
                                                                    .per_node = 1,
                                                                    .settings = settings,
                                                                    .setting_count = 3,
                                                                    .detail = ARCHSIM_TOTALS});
        double byte_seconds = 0, most_bytes = 0;
        for (const archsim_memory_slice *slice = run->memory;
             slice < run->memory + run->memory_count; slice++) {
            byte_seconds += slice->mean_bytes * (slice->end_s - slice->start_s);
            most_bytes = slice->most_bytes > most_bytes ? slice->most_bytes : most_bytes;
        }
        assert_true(run->distribution.tasks == 10 * 9 * 2);
        assert_close(byte_seconds / run->makespan_s, run->distribution.mean_bytes, EXACT);
        assert_close(most_bytes, run->distribution.peak_bytes, EXACT);
    }
}

static void loops_with_deferred_messages_agree_with_unfolded_ones(void **state)
{
    (void)state;
    for (int row = 0; archsim_deferral_name(row); row++) {
        const char *process =
            text_of("<process><repeat times='50'><send to='(rank + 1) %% procs' size='9kB' "
                    "defer='%s' delay='3ms'/><compute time='(rank + 1) * 10ms'/><receive/></repeat>"
                    "<repeat times='1000'><barrier/></repeat></process>",
                    archsim_deferral_name(row));
        archsim_run_options options = {.cores = 3, .no_fold = true};
        const archsim_result plain = *simulated(simple_cluster(1), process, options);
        options.no_fold = false;
        const archsim_result *run = simulated(simple_cluster(1), process, options);
        assert_true(run->folded_s > 0);
        assert_close(run->makespan_s, plain.makespan_s, EXACT);
        assert_close(run->distribution.mean_bytes, plain.distribution.mean_bytes, EXACT);
    }
}

static void faults_are_explained(void **state)
{
    (void)state;
    archsim_run_options two = {.cores = 2};
    assert_contains(simulation_fault("generic", "<process><send to='0' defer='delay'/></process>",
                                     two, ARCHSIM_ERR_INPUT),
                    "the policy 'delay' needs to know how long");
    const char *unreceived = "<process><send to='1 - rank' defer='request'/></process>";
    assert_contains(simulation_fault(simple_cluster(1), unreceived, two, ARCHSIM_ERR_INPUT),
                    "rank 1 never receives this message from rank 0");
    assert_contains(simulation_fault("loggops", unreceived, two, ARCHSIM_ERR_INPUT),
                    "cannot express a deferred transfer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_policy_starts_the_transfer_at_its_time),
        cmocka_unit_test(history_and_estimates_come_just_in_time),
        cmocka_unit_test(nothing_waits_inside_a_node_or_on_a_full_sender),
        cmocka_unit_test(deferred_and_plain_messages_keep_their_order),
        cmocka_unit_test(a_task_moves_without_its_deferred_input),
        cmocka_unit_test(a_pools_inputs_arrive_just_in_time),
        cmocka_unit_test(a_collectives_messages_can_be_deferred),
        cmocka_unit_test(a_graphs_transfer_waits_for_its_consumer),
        cmocka_unit_test(memory_over_time_adds_up_to_the_mean),
        cmocka_unit_test(loops_with_deferred_messages_agree_with_unfolded_ones),
        cmocka_unit_test(faults_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
