/* Intervals, against Student's t from a printed table. */
#include <string.h>

#include <math.h>

#include "tests/support/studies.h"

#define T95_2 2.919986 /* the 95th percentile at 2 degrees of freedom */
#define T95_4 2.131847
#define T99_4 3.746947

/* 9, 10 and 11 ms: a mean of 10 ms, with a standard error of 1 ms / sqrt(3). */
#define BLOCK "<block name='step'><measured count='100'>9ms 10ms 11ms</measured></block>"
#define BLOCK_RISE (T95_2 * 0.1 / sqrt(3))

static const char looped[] =
    "<param name='steps' default='1'/><param name='n' default='100'/>" BLOCK
    "<process><repeat times='steps'><compute block='step' count='n'/>"
    "<barrier/></repeat></process>";

static const char fitted[] = "<param name='n' default='100'/><param name='hard' default='0'/>"
                             "<param name='cost' default='1e6' fit='3'/>"
                             "<process><compute count='n * cost'/></process>";

/* Four errors of 0.1 give a half-width of 0.1 * T95_4. */
static const char evidence[] =
    "<parameter name='cost' value='2e7' factor='1.05' prior='1e6' prior-factor='3'/>"
    "<range name='cores' low='1' high='4'/><range name='algorithm.n' low='50' high='200'/>"
    "<range name='algorithm.hard' low='0' high='0'/>"
    "<left-out error='0.1' cores='1'/><left-out error='-0.1' cores='1'/>"
    "<left-out error='0.1' cores='1'/><left-out error='-0.1' cores='1'/>";

static double width_of(const archsim_prediction *prediction)
{
    return log(prediction->time.high_s / prediction->time.seconds);
}

static void nothing_measured_means_no_interval(void **state)
{
    (void)state;
    archsim_prediction *run =
        predicted(star(), algorithm_holding(fitted), (archsim_study_options){0});
    assert_close(run->time.seconds, 0.1, 1e-12);
    assert_string_equal(archsim_basis_name(run->time.basis), "datasheet");
    assert_true(run->time.high_s == 0 && isnan(archsim_forecast_quantile(&run->time, 0.5)));
    assert_contains(run->measure_next, "archsim fit");
    archsim_prediction_destroy(run);
}

static void the_fastest_choice_is_found_when_nothing_is_set(void **state)
{
    (void)state;
    const char *ways = "<param name='way' default='fastest()' choices='slow quick slower'/>"
                       "<process><compute time='3s - 2s * (way == quick)'/></process>";
    archsim_prediction *run =
        predicted(star(), algorithm_holding(ways), (archsim_study_options){0});
    assert_close(run->time.seconds, 1, 1e-12);
    assert_contains(notes_of(&run->subject), "The fastest way is quick");
    archsim_prediction_destroy(run);
}

static void choices_that_set_parameters_alike_may_differ_in_their_steps(void **state)
{
    (void)state;
#define WAYS "<param name='way' default='fastest()' choices='slow same quick'/>"
#define TIME "'3s - 2s * (way == quick)'"
    static const char *const programs[] = {
        WAYS "<param name='t' default=" TIME "/><process><compute time='t'/></process>",
        WAYS "<let name='t' value=" TIME "/><process><compute time='t'/></process>",
        WAYS "<process><let name='t' value=" TIME "/><compute time='t'/></process>",
        WAYS "<function name='t' args='x' value=" TIME
             "/><process><compute time='t(rank)'/></process>"};
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        archsim_prediction *run =
            predicted(star(), algorithm_holding(programs[i]), (archsim_study_options){0});
        assert_close(run->time.seconds, 1, 1e-12);
        archsim_prediction_destroy(run);
    }
}

static void cores_beyond_a_fixed_count_of_processes_are_noted(void **state)
{
    (void)state;
    archsim_prediction *run =
        predicted(star(), algorithm_holding("<process count='2'><compute time='1s'/></process>"),
                  (archsim_study_options){.run.cores = 5});
    assert_contains(notes_of(&run->subject), "uses only 2 cores");
    archsim_prediction_destroy(run);
}

static void a_blocks_error_does_not_average_out_over_a_loop(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = algorithm_holding(looped);
    static const char *const steps[] = {"1", "1000000"};
    for (size_t i = 0; i < 2; i++) {
        archsim_prediction *run = predicted(
            star(), algorithm, (archsim_study_options){.run = {SETTINGS(SET("steps", steps[i]))}});
        assert_int_equal(run->time.basis, ARCHSIM_CALIBRATED);
        assert_close(run->time.high_s / run->time.seconds, 1 + BLOCK_RISE, 1e-6);
        assert_close(run->time.seconds / run->time.low_s, 1 + BLOCK_RISE, 1e-6);
        archsim_prediction_destroy(run);
    }
}

static void a_block_far_from_its_count_is_extrapolated(void **state)
{
    (void)state;
    archsim_prediction *run =
        predicted(star(), algorithm_holding(looped),
                  (archsim_study_options){.run = {SETTINGS(SET("n", "1600"))}});
    assert_int_equal(run->time.basis, ARCHSIM_EXTRAPOLATED);
    assert_close(width_of(run), hypot(log1p(BLOCK_RISE), 4 * 0.03), 1e-6);
    assert_contains(notes_of(&run->subject), "16 times outside");
    archsim_prediction_destroy(run);
}

static void the_noisier_block_is_the_one_to_measure(void **state)
{
    (void)state;
    archsim_prediction *run = predicted(
        star(),
        algorithm_holding("<block name='calm'><measured>99.9ms 100ms 100.1ms</measured></block>"
                          "<block name='wild'><measured>9.7ms 10ms 10.3ms</measured></block>"
                          "<process><compute block='calm'/><compute block='wild'/></process>"),
        (archsim_study_options){0});
    assert_int_equal(run->doubt_count, 2);
    assert_string_equal(run->doubts[0].name, "block wild");
    assert_close(run->doubts[0].share, 0.9, 1e-3); /* 3^2 against 1^2 */
    assert_contains(run->measure_next, "wild");
    archsim_prediction_destroy(run);
}

static void what_blocks_cannot_show_keeps_its_prior(void **state)
{
    (void)state;
    archsim_prediction *run =
        predicted(star(),
                  algorithm_holding("<block name='once'><measured>10ms</measured></block><process>"
                                    "<compute block='once'/><allreduce size='1GB'/></process>"),
                  (archsim_study_options){.run.cores = 2});
    /* Nearly all of it is the wire, which is uncertain by a factor of 2. */
    assert_int_equal(run->time.basis, ARCHSIM_EXTRAPOLATED);
    assert_close(width_of(run), 1.645 * log(2), 0.02);
    assert_string_equal(run->doubts[0].name, "network bandwidth");
    archsim_prediction_destroy(run);
}

static archsim_prediction *calibrated(const archsim_machine *machine, archsim_study_options options)
{
    archsim_calibration *calibration = calibration_holding(evidence);
    options.calibration = calibration;
    archsim_prediction *run = predicted(machine, algorithm_holding(fitted), options);
    archsim_calibration_destroy(calibration);
    return run;
}

static void left_out_errors_give_the_interval_and_any_quantile(void **state)
{
    (void)state;
    archsim_prediction *run = calibrated(star(), (archsim_study_options){0});
    assert_close(run->time.seconds, 2, 1e-12);
    assert_int_equal(run->time.basis, ARCHSIM_CALIBRATED);
    assert_close(width_of(run), 0.1 * T95_4, 1e-4);
    assert_close(archsim_forecast_quantile(&run->time, 0.99), 2 * exp(0.1 * T99_4), 1e-4);
    assert_close(archsim_forecast_quantile(&run->time, 0.05), run->time.low_s, 1e-9);
    assert_int_equal(run->subject.values[2].from, ARCHSIM_FROM_CALIBRATION);
    archsim_prediction_destroy(run);
}

static void the_further_out_the_wider(void **state)
{
    (void)state;
    const struct {
        archsim_setting setting;
        double doublings;
        const char *note;
    } cases[] = {
        {SET("n", "400"), 1, "the parameter n is 400, and measurements cover 50 to 200"},
        {SET("n", "6.25"), 3, "n is 6.25"},
        {SET("hard", "1"), 1, "the parameter hard is 1, and measurements cover only 0"},
        {SET("cost", "8e7"), 2, "-D cost overrides its calibrated value"},
    };
    double inside = 0.1 * T95_4;
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_prediction *run =
            calibrated(star(), (archsim_study_options){.run = {SETTINGS(cases[i].setting)}});
        assert_int_equal(run->time.basis, ARCHSIM_EXTRAPOLATED);
        assert_close(width_of(run), hypot(inside, 0.2 * sqrt(cases[i].doublings)), 1e-4);
        assert_contains(notes_of(&run->subject), cases[i].note);
        archsim_prediction_destroy(run);
    }
}

static void explaining_parts_the_parameters_from_the_model(void **state)
{
    (void)state;
    archsim_prediction *run = calibrated(star(), (archsim_study_options){.explain = true});
    assert_string_equal(run->doubts[1].name, "parameter cost");
    assert_close(run->doubts[1].share, pow(1.644854 * log(1.05) / (0.1 * T95_4), 2), 1e-4);
    assert_close(width_of(run), 0.1 * T95_4, 1e-4);
    archsim_prediction_destroy(run);
}

static void a_carried_calibration_scales_each_part_by_its_own_figure(void **state)
{
    (void)state;
    archsim_calibration *calibration = calibration_holding(
        "<parameter name='cost' value='2' factor='1.1' prior='1' prior-factor='3'/>"
        "<parameter name='wire' of='machine' value='1GB/s' factor='1.1' prior='4GB/s' "
        "prior-factor='2'/>"
        "<parameter name='absent' of='machine' value='1' factor='1.1' prior='1' "
        "prior-factor='2'/>");
    archsim_machine *faster = star_machine("faster", "4G/s", "");
    archsim_prediction *run = predicted(
        faster,
        algorithm_holding(
            "<param name='cost' default='1' fit='3'/><process><compute count='cost * 1e9'/>"
            "<compute bytes='cost * 5GB'/><broadcast size='1GB'/></process>"),
        (archsim_study_options){.run.cores = 2, .calibration = calibration});
    /* 2 Gflop at 4 G/s, 10 GB at 10 GB/s, and 1 GB at a quarter of this machine's 1 GB/s. */
    assert_close(run->time.seconds, 0.5 + 1 + 4.002, 1e-9);
    assert_int_equal(run->time.basis, ARCHSIM_EXTRAPOLATED);
    assert_contains(notes_of(&run->subject), "made on star. Carried");
    archsim_prediction_destroy(run);
    archsim_machine_destroy(faster);
    archsim_calibration_destroy(calibration);
}

static void a_calibration_of_another_model_is_refused(void **state)
{
    (void)state;
    archsim_calibration *calibration = calibration_holding(evidence);
    archsim_study_options options = {.calibration = calibration};
    archsim_prediction *run;
    archsim_error err;
    const char *in_seconds =
        "<param name='cost' default='1s'/><process><compute time='cost'/></process>";
    assert_int_equal(archsim_predict(star(), algorithm_holding(in_seconds), &options, &run, &err),
                     ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "fit.xml: the calibration sets algorithm.cost");
    assert_int_equal(archsim_predict(star(), algorithm_at("kwave-omp"), &options, &run, &err),
                     ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "is for the algorithm 'a', not 'kwave-omp'");
    assert_null(run);
    archsim_calibration_destroy(calibration);
}

static archsim_prediction *sampled(int64_t cores, uint64_t seed, int jobs)
{
    archsim_workers workers = {.jobs = jobs};
    return predicted(
        star(),
        algorithm_holding(BLOCK "<process><repeat times='100000'><compute block='step'/>"
                                "<barrier/></repeat></process>"),
        (archsim_study_options){.run = {.cores = cores, .seed = seed, .ideal_network = true},
                                .samples = 60,
                                .workers = &workers});
}

static void jitter_grows_with_the_processes_that_wait_for_each_other(void **state)
{
    (void)state;
    archsim_prediction *one = sampled(1, 0, 1);
    archsim_prediction *eight = sampled(8, 0, 1);
    assert_close(one->time.seconds, 1000, 0.015);
    assert_close(one->time.high_s, 1000 * (1 + BLOCK_RISE), 0.04);
    /* The largest of eight normal draws is 1.4236 deviations up, on average. */
    assert_close(eight->time.seconds, 1142.36, 0.02);
    assert_contains(notes_of(&eight->subject), "Long loops were sampled");
    const archsim_split *split = &eight->explanation.split;
    assert_close(split->compute_s + split->memory_s + split->transfer_s + split->wait_s,
                 eight->time.seconds, 1e-9);
    assert_close(eight->explanation.efficiency.parallel, 1000 / 1142.36, 0.02);
    archsim_prediction_destroy(one);
    archsim_prediction_destroy(eight);
}

static void samples_follow_the_seed_and_not_the_jobs(void **state)
{
    (void)state;
    archsim_prediction *runs[] = {sampled(2, 1, 1), sampled(2, 1, 3), sampled(2, 2, 1)};
    assert_true(runs[0]->time.high_s == runs[1]->time.high_s);
    assert_true(runs[0]->time.high_s != runs[2]->time.high_s);
    for (size_t i = 0; i < ARCHSIM_COUNT(runs); i++)
        archsim_prediction_destroy(runs[i]);

    archsim_error err;
    archsim_study_options too_many = {.samples = ARCHSIM_MAX_SAMPLES + 1};
    assert_int_equal(archsim_predict(star(), algorithm_holding(looped), &too_many, runs, &err),
                     ARCHSIM_ERR_USAGE);
    assert_contains(err.message, "--samples must be");
}

static void a_carried_value_stays_within_its_limits(void **state)
{
    (void)state;
    archsim_calibration *calibration = calibration_holding(
        "<parameter name='share' of='machine' value='0.75' factor='1.1' prior='0.5' "
        "prior-factor='2'/>");
    archsim_machine *other =
        star_machine("other", "1G/s", "<param name='share' default='0.9' max='1' fit='2'/>");
    archsim_prediction *run =
        predicted(other, algorithm_holding("<process><compute time='1s'/></process>"),
                  (archsim_study_options){.calibration = calibration});
    size_t share = 0;
    while (strcmp(run->subject.values[share].name, "share") != 0)
        assert_that(++share < run->subject.value_count);
    assert_close(run->subject.values[share].number, 1, 0);
    assert_contains(run->measure_next, "Time a few runs on other");
    archsim_prediction_destroy(run);
    archsim_machine_destroy(other);
    archsim_calibration_destroy(calibration);
}

static void an_absurd_time_is_refused(void **state)
{
    (void)state;
    archsim_prediction *run;
    archsim_error err;
    assert_int_equal(
        archsim_predict(star(), algorithm_holding("<process><compute time='1e300s'/></process>"),
                        NULL, &run, &err),
        ARCHSIM_ERR_LIMIT);
    assert_contains(err.message, "1e+300 s, is too large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_measured_means_no_interval),
        cmocka_unit_test(the_fastest_choice_is_found_when_nothing_is_set),
        cmocka_unit_test(choices_that_set_parameters_alike_may_differ_in_their_steps),
        cmocka_unit_test(cores_beyond_a_fixed_count_of_processes_are_noted),
        cmocka_unit_test(a_blocks_error_does_not_average_out_over_a_loop),
        cmocka_unit_test(a_block_far_from_its_count_is_extrapolated),
        cmocka_unit_test(the_noisier_block_is_the_one_to_measure),
        cmocka_unit_test(what_blocks_cannot_show_keeps_its_prior),
        cmocka_unit_test(left_out_errors_give_the_interval_and_any_quantile),
        cmocka_unit_test(the_further_out_the_wider),
        cmocka_unit_test(explaining_parts_the_parameters_from_the_model),
        cmocka_unit_test(a_carried_calibration_scales_each_part_by_its_own_figure),
        cmocka_unit_test(a_calibration_of_another_model_is_refused),
        cmocka_unit_test(jitter_grows_with_the_processes_that_wait_for_each_other),
        cmocka_unit_test(samples_follow_the_seed_and_not_the_jobs),
        cmocka_unit_test(a_carried_value_stays_within_its_limits),
        cmocka_unit_test(an_absurd_time_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
