/* Explanations of runs that can be worked out by hand. */
#include "tests/support/studies.h"

/*
 * Rank 0 computes for 3 s and sends 1 GB, which takes 1.002 s; rank 1 then computes for 1 s.
 * So the makespan is 5.002 s, and 4 s on an ideal network.
 */
static const char relay[] =
    "<process><if test='rank eq 0'><compute name='make' count='3e9'/>"
    "<send name='ship' to='1' size='1GB'/></if>"
    "<else><receive name='take' from='0'/><compute name='use' count='1e9'/></else></process>";

static archsim_prediction *explained(const char *content, int64_t cores)
{
    return predicted(star(), algorithm_holding(content),
                     (archsim_study_options){.run.cores = cores, .explain = true});
}

static void efficiencies_are_the_pop_metrics(void **state)
{
    (void)state;
    archsim_prediction *run =
        predicted(star(), algorithm_holding(relay), (archsim_study_options){.run.cores = 2});
    const archsim_efficiencies *pop = &run->explanation.efficiency;
    assert_close(pop->load_balance, 2.0 / 3, 1e-9);
    assert_close(pop->serialisation, 3.0 / 4, 1e-9);
    assert_close(pop->transfer, 4 / 5.002, 1e-9);
    assert_close(pop->parallel, 2 / 5.002, 1e-9);
    assert_true(run->explanation.gain_count == 0 && !run->explanation.transfer);
    archsim_prediction_destroy(run);
}

static void the_critical_path_adds_up_to_the_makespan(void **state)
{
    (void)state;
    archsim_prediction *run = explained(relay, 2);
    const archsim_explanation *why = &run->explanation;
    assert_int_equal(why->critical_count, 3);
    assert_string_equal(why->critical_path[0].name, "make");
    assert_close(why->critical_path[0].share, 3 / 5.002, 1e-9);
    assert_close(why->critical_path[1].seconds, 1.002, 1e-9);
    assert_close(why->critical_path[2].seconds, 1, 1e-9);
    assert_close(why->busiest[0].utilisation, 1 / 5.002, 1e-9);
    archsim_prediction_destroy(run);
}

static void doubling_each_resource_shows_its_gain(void **state)
{
    (void)state;
    archsim_prediction *run = explained(relay, 2);
    const archsim_gain *gains = run->explanation.gains;
    assert_contains(gains[0].declaration, "core");
    assert_close(gains[0].makespan_s, 3.002, 1e-9);
    assert_contains(gains[1].declaration, "cable");
    assert_close(gains[1].gain, 0.5 / 5.002, 1e-9);
    archsim_prediction_destroy(run);
}

static void a_transfer_is_worked_out_along_its_route(void **state)
{
    (void)state;
    archsim_prediction *run = explained(relay, 2);
    const archsim_worked_transfer *worked = run->explanation.transfer;
    assert_that(worked);
    assert_int_equal(worked->hop_count, 2);
    assert_close(worked->latency_s, 0.002, 1e-12);
    assert_close(worked->alone_s, 1.002, 1e-12);
    assert_close(worked->took_s, 1.002, 1e-9);
    assert_string_equal(worked->arithmetic, "2.00 ms + 1 GB / 1 GB/s = 1.00 s");
    archsim_prediction_destroy(run);
}

static void an_all_to_all_shows_one_of_its_messages(void **state)
{
    (void)state;
    archsim_prediction *run = explained("<process><alltoall size='100MB'/></process>", 5);
    const archsim_worked_transfer *worked = run->explanation.transfer;
    assert_that(worked);
    assert_close(worked->bytes, 1e8, 1e-12);
    assert_close(worked->alone_s, 0.102, 1e-12);
    assert_close(worked->took_s, 0.402, 1e-9); /* four messages share a node's link */
    archsim_prediction_destroy(run);
}

static void the_summary_names_the_bound(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<compute name='sum' count='1e9'/>",
         "Compute-bound: arithmetic takes 100% of the time, and 'sum'"},
        {"<compute count='1e8' bytes='10GB'/>", "Memory-bound: memory traffic takes 90%"},
        {"<alltoall size='1GB'/>", "Transfer-bound: transfers take 100%"},
        {"<if test='rank eq 0'><compute count='1e9'/></if>",
         "Waiting takes 75% of the time, because 3 of 4 ranks are idle"},
        {"<compute count='rank eq 0 ? 9e9 : 1e9'/>", "because the work is spread unevenly"},
        {"<compute count='0'/>", "no time"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_prediction *run = explained(text_of("<process>%s</process>", cases[i][0]), 4);
        assert_contains(run->explanation.summary, cases[i][1]);
        archsim_prediction_destroy(run);
    }
}

static void a_sleep_is_not_taken_for_a_dependency(void **state)
{
    (void)state;
    archsim_prediction *run =
        explained("<process><compute time='1s'/><sleep name='polling' time='3s'/></process>", 2);
    assert_contains(run->explanation.summary, "75% of the time, mostly in 'polling'");
    archsim_prediction_destroy(run);
}

/* Rank 0 works 4 s, ranks 1 and 2 work 2 s, and rank 3 not at all; all then sleep for 1 s. */
static void waiting_is_split_by_cause(void **state)
{
    (void)state;
    archsim_prediction *run = explained(
        "<process><repeat times='1000'><compute time='rank eq 0 ? 4ms : rank lt 3 ? 2ms : 0s'/>"
        "<sleep time='1ms'/></repeat></process>",
        4);
    const archsim_waiting *waiting = &run->explanation.waiting;
    assert_int_equal(waiting->idle_processes, 1);
    assert_close(waiting->idle_s, 5.0 / 4, 1e-9);
    assert_close(waiting->imbalance_s, 2 * 2.0 / 4, 1e-9);
    assert_close(waiting->overhead_s, 3 * 1.0 / 4, 1e-9);
    assert_true(waiting->dependency_s == 0);
    archsim_prediction_destroy(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(efficiencies_are_the_pop_metrics),
        cmocka_unit_test(the_critical_path_adds_up_to_the_makespan),
        cmocka_unit_test(doubling_each_resource_shows_its_gain),
        cmocka_unit_test(a_transfer_is_worked_out_along_its_route),
        cmocka_unit_test(an_all_to_all_shows_one_of_its_messages),
        cmocka_unit_test(the_summary_names_the_bound),
        cmocka_unit_test(waiting_is_split_by_cause),
        cmocka_unit_test(a_sleep_is_not_taken_for_a_dependency),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
