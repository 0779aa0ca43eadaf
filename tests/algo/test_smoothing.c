/* What smoothing takes out of a recording on shared cores, and what it leaves. */
#include "algo/record/recording.h"
#include "tests/support/check.h"

enum {
    RANKS = 8,
    STEPS = 21
};

static archsim_stretch stretches[RANKS][STEPS];

/* A step takes 1 ms, but a third more on rank 2, and twice as long in step 5. */
static double true_ns(int rank, int step)
{
    return 1e6 * (rank == 2 ? 4 / 3.0 : 1) * (step == 5 ? 2 : 1);
}

static void record_truth(void)
{
    for (int i = 0; i < RANKS * STEPS; i++)
        stretches[i / STEPS][i % STEPS] =
            (archsim_stretch){.own_ns = (float)true_ns(i / STEPS, i % STEPS)};
}

static void smooth(double scalar_per_s)
{
    archsim_recorded_rank ranks[RANKS];
    for (int rank = 0; rank < RANKS; rank++)
        ranks[rank] = (archsim_recorded_rank){.stretches = stretches[rank], .stretch_count = STEPS};
    archsim_recorded_phase phases[RANKS];
    for (int i = 0; i < RANKS; i++)
        phases[i] = (archsim_recorded_phase){.function = "kernel"};
    archsim_recording recording = {
        .totals.ranks = RANKS, .ranks = ranks, .phases = {.items = phases, .count = RANKS}};
    assert_true(archsim_recording_smooth(&recording, scalar_per_s));
}

static void assert_truth(double tolerance)
{
    for (int i = 0; i < RANKS * STEPS; i++)
        assert_close((double)stretches[i / STEPS][i % STEPS].own_ns, true_ns(i / STEPS, i % STEPS),
                     tolerance);
}

static void scatter_and_bursts_go_and_what_lasts_stays(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        uint64_t draws = seed;
        record_truth();
        for (int step = 0; step < STEPS; step++) {
            int unlucky = (int)(RANKS * archsim_draw(&draws));
            stretches[unlucky][step].own_ns *= (float)(1 + 0.3 * archsim_draw(&draws));
        }
        stretches[seed % RANKS][seed].own_ns += 3e6F;
        smooth(0);
        assert_truth(0.01);
    }
}

static void ranks_with_calls_of_their_own_go_by_the_function(void **state)
{
    (void)state;
    record_truth();
    for (uint32_t i = 0; i < RANKS * STEPS; i++)
        stretches[i / STEPS][i % STEPS].phase = i / STEPS;
    stretches[6][10].own_ns *= 1.5F;
    smooth(0);
    assert_truth(1e-4);
}

static void a_long_outlier_is_the_program_s_own(void **state)
{
    (void)state;
    record_truth();
    stretches[6][10].own_ns = 5e7F;
    smooth(0);
    assert_close((double)stretches[6][10].own_ns, 5e7, 1e-6);
}

static void a_core_that_was_slow_throughout_is_no_imbalance(void **state)
{
    (void)state;
    record_truth();
    for (int step = 0; step < STEPS; step++) {
        stretches[4][step].own_ns *= 1.5F;
        stretches[4][step].scalar_per_s = 2e9F;
    }
    smooth(3e9);
    assert_truth(1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scatter_and_bursts_go_and_what_lasts_stays),
        cmocka_unit_test(ranks_with_calls_of_their_own_go_by_the_function),
        cmocka_unit_test(a_long_outlier_is_the_program_s_own),
        cmocka_unit_test(a_core_that_was_slow_throughout_is_no_imbalance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
