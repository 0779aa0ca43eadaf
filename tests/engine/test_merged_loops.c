/* Merged loops, and the types that a <compute> may have. */
#include "tests/support/algorithms.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

static void a_merged_message_pays_each_latency(void **state)
{
    (void)state;
    /* 30 times 1 ms of latency and 100 ms for 100 kB, after 2 ms of arithmetic each. */
    const archsim_result *run = simulated(
        simple_cluster(1),
        "<process><repeat times='10' merged='true'><repeat times='3' merged='true'>"
        "<compute name='work' count='2e6'/><if test='rank == 0'><send to='1' size='100kB'/></if>"
        "<else><receive from='0'/></else></repeat><repeat times='0' merged='true'>"
        "<sleep time='1s'/></repeat></repeat></process>",
        (archsim_run_options){.cores = 2, .detail = ARCHSIM_TOTALS});
    assert_close(run->makespan_s, 30 * 0.103, 1e-9);
    assert_close(run->transfers, 30, 0);
    assert_close(run->transfer_bytes, 3e6, 0);
    assert_close(total_of(run, "work")->calls, 60, 0);
}

static void processes_in_step_take_as_long_unmerged(void **state)
{
    (void)state;
    static const char *const kinds[] = {"allreduce", "allgather", "alltoall", "reducescatter"};
    for (uint64_t seed = 0; seed < 24; seed++) {
        uint64_t draws = 100 * seed;
        int times = 2 + draw_below(&draws, 9), bytes = 70000 + draw_below(&draws, 1000000);
        const char *program =
            text_of("<process><repeat times='%d' merged='true'><compute count='%d' bytes='%dkB'/>"
                    "<sleep time='1ms'/><%s size='%dB'/></repeat></process>",
                    times, 10 * bytes, draw_below(&draws, 99999), kinds[seed % 4], bytes);
        archsim_run_options options = {.cores = 2 << draw_below(&draws, 3)};
        double merged_s = simulated(simple_cluster(1), program, options)->makespan_s;
        options.no_fold = true;
        assert_close(simulated(simple_cluster(1), program, options)->makespan_s, merged_s, 1e-9);
    }
}

static void unlike_iterations_are_refused(void **state)
{
    (void)state;
    assert_contains(algorithm_fault_in("<process><repeat times='9' merged='true'>"
                                       "<sleep time='exponential(1s)'/></repeat></process>"),
                    "remove merged=");
}

static void a_type_that_is_not_offered_widens(void **state)
{
    (void)state;
    const char *machine = "<memory name='ram'/><arithmetic name='core'>"
                          "<op name='flop' type='float' rate='1G/s'/>"
                          "<op name='flop' type='bf16' rate='4G/s'/></arithmetic>"
                          "<link from='core' to='ram'/>";
    const char *program = "<param name='p' default='float' choices='float tf32 bf16 fp8'/>"
                          "<process><compute type='p' count='4e9'/></process>";
    const char *types[] = {"float", "tf32", "bf16", "fp8"};
    for (int i = 0; i < 4; i++) {
        archsim_run_options options = {
            .settings = &(archsim_setting){.name = "p", .text = types[i]}, .setting_count = 1};
        assert_close(simulated(machine, program, options)->makespan_s, i < 2 ? 4 : 1, 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_merged_message_pays_each_latency),
        cmocka_unit_test(processes_in_step_take_as_long_unmerged),
        cmocka_unit_test(unlike_iterations_are_refused),
        cmocka_unit_test(a_type_that_is_not_offered_widens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
