/* Long loops that do not fold, against sums by hand and against --no-fold. */
#include <math.h>

#include "tests/support/check.h"
#include "tests/support/simulation.h"

static const archsim_result *run_of(const char *body, int64_t cores, bool exact)
{
    archsim_run_options options = {.cores = cores, .no_fold = exact, .detail = ARCHSIM_TOTALS};
    return simulated(simple_cluster(2), text_of("<process>%s</process>", body), options);
}

static void assert_totals_add_up(const archsim_result *run)
{
    double critical_s = run->critical_idle_s;
    for (size_t i = 0; i < run->operation_count; i++)
        critical_s += run->operations[i].critical_s;
    assert_close(critical_s, run->makespan_s, 1e-9);
    for (size_t i = 0; i < run->lane_count; i++) {
        const archsim_split *split = &run->lanes[i].split;
        assert_close(split->compute_s + split->memory_s + split->transfer_s + split->wait_s,
                     run->makespan_s, 1e-9);
    }
}

static void a_random_loop_is_sampled_to_its_stated_error(void **state)
{
    (void)state;
    /* The larger of two uniform draws has the mean 2/3. */
    const archsim_result *run = run_of(
        "<repeat times='1e9'><compute time='uniform(0s, 1s)'/><barrier/></repeat>", 2, false);
    assert_that(run->sampled && run->sampling_error_s > 0 &&
                run->sampling_error_s < 0.005 * run->makespan_s);
    assert_that(fabs(run->makespan_s - 1e9 * 2 / 3) < 4 * run->sampling_error_s);
    assert_close(run->operations[0].calls, 2e9, 1e-3);
    assert_totals_add_up(run);
}

static void a_short_loop_is_exact(void **state)
{
    (void)state;
    const char *body = "<repeat times='1000'><compute time='uniform(0s, 1s)'/><barrier/></repeat>";
    double exact_s = run_of(body, 8, true)->makespan_s;
    const archsim_result *run = run_of(body, 8, false);
    assert_that(!run->sampled && run->makespan_s == exact_s);
}

static void iterations_that_an_index_picks_keep_their_weight(void **state)
{
    (void)state;
    const struct {
        const char *rare;
        double seconds;
    } cases[] = {
        {"<if test='i % 1000 == 999'><compute time='500s'/></if>", 200 * 500},
        {"<if test='i == 123456'><compute time='1e5s'/></if>", 1e5},
        {"<if test='rank == 3'><compute time='i % 7000 == 5 ? 1000s : 0s'/></if>", 29 * 1000},
        {"<let name='phase' value='i % 10'/><if test='phase == 0 and rank == 1'><compute "
         "time='9s'/></if>",
         2e4 * 9},
        {"<repeat times='i % 5000 == 0 ? 300 : 0'><compute time='2s'/></repeat>", 40 * 600},
        {"<compute time='i * 1e-5s'/>", 1e-5 * 2e5 * (2e5 - 1) / 2}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const archsim_result *run = run_of(
            text_of("<repeat times='2e5' index='i'><compute time='1s'/>%s<barrier/></repeat>",
                    cases[i].rare),
            8, false);
        assert_that(run->sampled && run->folded_s > run->makespan_s / 3);
        assert_close(run->makespan_s, 2e5 + cases[i].seconds, 0.005);
        assert_totals_add_up(run);
    }
}

static void iterations_that_a_draw_picks_keep_their_weight(void **state)
{
    (void)state;
    const char *const stalls[] = {
        "<if test='rank == 0 and uniform(0, 1) lt 2e-4'><compute time='6000s'/></if>",
        "<let name='u' value='uniform(0, 1)'/><compute time='u lt 2e-5 ? 6000s : 0s'/>"};
    for (size_t i = 0; i < 2; i++) {
        const char *body =
            text_of("<repeat times='3e4'><compute time='1s'/>%s<barrier/></repeat>", stalls[i]);
        double exact_s = run_of(body, 8, true)->makespan_s;
        const archsim_result *run = run_of(body, 8, false);
        assert_that(run->sampled && exact_s > 3e4 + 6000);
        assert_close(run->makespan_s, exact_s, 1e-3);
    }
}

/* Each rank's stalls add up by themselves, which no order but the true one would keep. */
static void stalls_of_ranks_that_never_meet_are_all_simulated(void **state)
{
    (void)state;
    const char *body =
        "<repeat times='5e4'><compute time='uniform(0, 1) lt 1e-4 ? 1000s : 1s'/></repeat>";
    double exact_s = run_of(body, 8, true)->makespan_s;
    assert_that(run_of(body, 8, false)->makespan_s == exact_s);
}

static void messages_that_pair_across_iterations_keep_their_order(void **state)
{
    (void)state;
    const archsim_result *run =
        run_of("<repeat times='1e5' index='i'><compute time='1s'/><barrier/>"
               "<if test='rank == 0'><if test='i lt 1e5 - 1'><send to='1' tag='i'/></if></if>"
               "<else test='i gt 0'><receive from='0' tag='i - 1'/></else></repeat>",
               2, false);
    assert_that(!run->sampled);
    assert_close(run->makespan_s, 1e5, 1e-3);
}

static void ranks_in_different_loops_are_sampled_together(void **state)
{
    (void)state;
    const archsim_result *run =
        run_of("<if test='rank == 0'><repeat times='1e8'><compute time='uniform(1s, 3s)'/><send "
               "to='1'/><receive from='1'/></repeat></if>"
               "<else test='rank == 1'><repeat times='1e8'><receive from='0'/><compute "
               "time='1s'/><send to='0'/></repeat></else><barrier/>",
               3, false);
    assert_that(run->sampled);
    assert_close(run->makespan_s, 3e8, 0.01);
}

static void a_stall_that_leaves_ranks_out_of_step_keeps_its_place(void **state)
{
    (void)state;
    const char *program =
        "<process><repeat times='926' index='i'><compute time='39us * (1 + rank % 5 / 20)'/>"
        "<if test='i % 333 == 1'><gather size='6897B'/>"
        "<if test='rank == 0'><compute time='33300us'/></if></if><parallel>"
        "<send to='(rank + 7) % procs' size='3059B'/><receive from='(rank - 7) % procs'/>"
        "<send to='(rank + 7) % procs' size='62430B'/><receive from='(rank - 7) % procs'/>"
        "</parallel></repeat></process>";
    archsim_run_options options = {.cores = 108, .mapping = "cyclic"};
    double sampled_s = simulated("barbora", program, options)->makespan_s;
    options.no_fold = true;
    assert_close(sampled_s, simulated("barbora", program, options)->makespan_s, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_random_loop_is_sampled_to_its_stated_error),
        cmocka_unit_test(a_short_loop_is_exact),
        cmocka_unit_test(iterations_that_an_index_picks_keep_their_weight),
        cmocka_unit_test(iterations_that_a_draw_picks_keep_their_weight),
        cmocka_unit_test(stalls_of_ranks_that_never_meet_are_all_simulated),
        cmocka_unit_test(messages_that_pair_across_iterations_keep_their_order),
        cmocka_unit_test(ranks_in_different_loops_are_sampled_together),
        cmocka_unit_test(a_stall_that_leaves_ranks_out_of_step_keeps_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
