/* Fits to runs that are made from a formula, so that the right answer is known. */
#include <math.h>

#include <gsl/gsl_randist.h>

#include "archsim/fit.h"
#include "tests/support/studies.h"

static const char model[] =
    "<param name='n' default='100'/><param name='steps' default='10'/>"
    "<param name='cost' default='1e6' fit='3'/><param name='start' default='0.1s' fit='3'/>"
    "<process><compute time='start'/><repeat times='steps'><compute count='n * cost / procs'/>"
    "<alltoall size='n * 100kB'/></repeat></process>";

/* The model with cost = 3e6, start = 0.5 s and wire = 0.4 GB/s. */
static double truth_s(double n, int64_t cores)
{
    double exchange_s = cores > 1 ? 0.002 + (double)(cores - 1) * n * 1e5 / 0.4e9 : 0;
    return 0.5 + 10 * (n * 3e6 / (double)cores / 1e9 + exchange_s);
}

static void add_run(archsim_runs *runs, double n, int64_t cores, double seconds)
{
    archsim_setting size = {"n", NULL, n};
    archsim_measured_run run = {
        .seconds = seconds, .cores = cores, .values = &size, .value_count = 1};
    archsim_error err;
    assert_ok(archsim_runs_add(runs, &run, &err), &err);
}

/* Each size on 1 core and on `most`, with log-normal noise; run `odd` is off by a factor. */
typedef struct {
    int sizes;
    int64_t most;
    double noise;
    unsigned long seed;
    int odd;
    double factor;
} recipe;

static archsim_runs *made_runs(recipe from)
{
    archsim_runs *runs;
    assert_int_equal(archsim_runs_create(&runs, NULL), ARCHSIM_OK);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, from.seed);
    for (int i = 0; i < 2 * from.sizes; i++) {
        int size = i / 2;
        double n = round(10 * pow(30, (double)size / from.sizes));
        int64_t cores = i % 2 ? from.most : 1;
        double error = exp(gsl_ran_gaussian(random, from.noise));
        add_run(runs, n, cores,
                truth_s(n, cores) * error * (from.factor > 0 && i == from.odd ? from.factor : 1));
    }
    gsl_rng_free(random);
    return runs;
}

static archsim_runs *table(const char *text)
{
    archsim_runs *runs;
    archsim_error err;
    assert_ok(archsim_runs_create(&runs, &err), &err);
    assert_ok(archsim_runs_read(runs, scratch_file("runs.csv", text), &err), &err);
    return runs;
}

/* These three take over the runs. */

static archsim_fit_result *fitted(const char *content, archsim_runs *runs,
                                  archsim_study_options options)
{
    archsim_fit_result *fit;
    archsim_error err;
    assert_ok(archsim_fit(star(), algorithm_holding(content), runs, &options, &fit, &err), &err);
    archsim_runs_destroy(runs);
    return fit;
}

static archsim_validation *validated(const char *content, archsim_runs *runs,
                                     archsim_study_options options, bool cross)
{
    archsim_validation *validation;
    archsim_error err;
    assert_ok(archsim_validate(star(), algorithm_holding(content), runs, &options, cross,
                               &validation, &err),
              &err);
    archsim_runs_destroy(runs);
    return validation;
}

static const char *refusal(const char *content, archsim_runs *runs)
{
    archsim_validation *validation;
    archsim_error err;
    assert_int_not_equal(
        archsim_validate(star(), algorithm_holding(content), runs, NULL, true, &validation, &err),
        ARCHSIM_OK);
    archsim_runs_destroy(runs);
    return text_of("%s", err.message);
}

static const archsim_study_options plain;

static void check_truth(archsim_fit_result *fit, double tolerance)
{
    const archsim_fitted *found = fit->calibration->parameters;
    assert_int_equal(fit->calibration->parameter_count, 3);
    assert_close(found[0].value, 3e6, tolerance);
    assert_close(found[1].value, 0.5, tolerance);
    assert_close(found[2].value, 0.4e9, tolerance);
    archsim_fit_result_destroy(fit);
}

static void exact_runs_give_back_their_parameters(void **state)
{
    (void)state;
    archsim_fit_result *fit = fitted(model, made_runs((recipe){.sizes = 6, .most = 4}), plain);
    assert_true(fit->left_out->worst_error_pct < 0.1);
    assert_int_equal(fit->left_out->fold_count, 6);
    assert_int_equal(fit->calibration->left_out_count, 12);
    check_truth(fit, 1e-3);
}

static void a_wild_run_is_named_and_moves_nothing(void **state)
{
    (void)state;
    archsim_fit_result *fit =
        fitted(model, made_runs((recipe){.sizes = 6, .most = 4, .odd = 5, .factor = 60}), plain);
    assert_true(fit->left_out->outlier_count == 1 && fit->left_out->runs[5].outlier);
    assert_true(fit->left_out->median_half_width_pct < 10);
    check_truth(fit, 5e-3);
}

static void a_product_under_a_roofline_is_found_from_far_away(void **state)
{
    (void)state;
    /* Memory-bound below n = 400 and compute-bound above: max(n^2 * 5e4 / 1e9, n * 2e8 / 1e10). */
    archsim_fit_result *fit = fitted(
        "<param name='n' default='1'/><param name='flop' default='1e4' fit='10'/>"
        "<param name='touch' default='1e7' fit='10'/>"
        "<process><compute count='n * n * flop' bytes='n * touch * 1B'/></process>",
        table("n,cores,seconds\n20,1,0.4\n50,1,1\n200,1,4\n800,1,32\n1000,1,50\n2000,1,200\n"),
        plain);
    assert_close(fit->calibration->parameters[0].value, 5e4, 2e-3);
    assert_close(fit->calibration->parameters[1].value, 2e8, 2e-3);
    archsim_fit_result_destroy(fit);
}

static void priors_and_limits_hold_where_runs_say_nothing_or_too_much(void **state)
{
    (void)state;
    archsim_fit_result *fit =
        fitted("<param name='n' default='1'/><param name='share' default='0.5' max='1' fit='1.1'/>"
               "<process><compute count='n * 1e9 / share'/></process>",
               table("n,cores,seconds\n1,1,0.9\n2,1,1.8\n3,1,2.7\n4,1,3.6\n5,1,4.5\n"
                     "6,1,5.4\n7,1,6.3\n8,1,7.2\n9,1,8.1\n10,1,9\n11,1,9.9\n12,1,10.8\n"
                     "13,1,11.7\n14,1,12.6\n15,1,13.5\n16,1,14.4\n17,1,15.3\n18,1,16.2\n"
                     "19,1,17.1\n20,1,18\n21,1,18.9\n22,1,19.8\n23,1,20.7\n24,1,21.6\n"),
               plain);
    const archsim_fitted *found = fit->calibration->parameters;
    assert_true(found[0].value <= 1 && found[0].value > 0.999);
    assert_close(found[1].value, 1e9, 0);
    assert_close(found[1].factor, 2, 1e-9);
    assert_contains(notes_of(&fit->subject), "say little about: wire");
    assert_contains(notes_of(&fit->subject), "a factor of 2 from its default and far outside");
    archsim_fit_result_destroy(fit);
}

static void a_define_holds_a_parameter_and_the_calibration_keeps_it(void **state)
{
    (void)state;
    archsim_fit_result *fit =
        fitted(model, made_runs((recipe){.sizes = 4, .most = 4}),
               (archsim_study_options){.run = {SETTINGS(SET("wire", "0.4GB/s"))}});
    assert_close(fit->calibration->parameters[2].factor, 1, 0);
    check_truth(fit, 2e-3);
}

static void a_longer_run_is_no_extrapolation_but_a_larger_one_is(void **state)
{
    (void)state;
    archsim_fit_result *fit = fitted(model, made_runs((recipe){.sizes = 4, .most = 4}), plain);
    static const archsim_setting changes[] = {SET("steps", "1000000"), SET("n", "1000")};
    for (size_t i = 0; i < 2; i++) {
        archsim_prediction *run = predicted(
            star(), algorithm_holding(model),
            (archsim_study_options){{SETTINGS(changes[i])}, .calibration = fit->calibration});
        assert_int_equal(run->time.basis, i ? ARCHSIM_EXTRAPOLATED : ARCHSIM_CALIBRATED);
        archsim_prediction_destroy(run);
    }
    archsim_fit_result_destroy(fit);
}

static void a_cost_that_no_run_had_makes_a_prediction_extrapolated(void **state)
{
    (void)state;
    static const char odd_costs_more[] =
        "<param name='n' default='3'/><param name='odd' default='3s' fit='2'/>"
        "<process><compute time='n * 1s + n % 2 * odd'/></process>";
    archsim_fit_result *fit =
        fitted(odd_costs_more, table("n,cores,seconds\n2,1,2\n4,1,4\n6,1,6\n"), plain);
    archsim_prediction *run = predicted(star(), algorithm_holding(odd_costs_more),
                                        (archsim_study_options){.calibration = fit->calibration});
    assert_int_equal(run->time.basis, ARCHSIM_EXTRAPOLATED);
    /* Half of the time is uncertain by a factor of 2. */
    assert_close(log(run->time.high_s / 6), 1.645 * log(2) / 2, 0.01);
    assert_contains(run->measure_next, "depends on parameter odd");
    archsim_prediction_destroy(run);
    archsim_fit_result_destroy(fit);
}

static void with_nothing_marked_the_computing_is_scaled(void **state)
{
    (void)state;
    archsim_fit_result *fit =
        fitted("<process><compute count='8e9 / procs'/></process>",
               table("cores,wire,seconds\n1,1GB/s,10\n2,1GB/s,5\n4,1GB/s,2.5\n"), plain);
    assert_int_equal(fit->calibration->parameter_count, 1);
    assert_string_equal(fit->calibration->parameters[0].name, "slowdown.compute");
    assert_close(fit->calibration->parameters[0].value, 1.25, 1e-3);
    assert_contains(notes_of(&fit->subject), "one core count or layout was left out at a time");
    archsim_fit_result_destroy(fit);

    fit = fitted(model, table("cores,seconds\n2,3\n2,3.1\n"), plain);
    assert_null(fit->left_out);
    assert_contains(notes_of(&fit->subject), "only assumed");
    archsim_fit_result_destroy(fit);
}

static void a_run_has_no_part_in_its_own_prediction(void **state)
{
    (void)state;
    /* The second has enough processes for its folds to share their descents. */
    const recipe recipes[] = {{.sizes = 5, .most = 4, .noise = 0.1, .odd = 3},
                              {.sizes = 40, .most = 16, .noise = 0.1, .odd = 41}};
    for (size_t i = 0; i < 2; i++) {
        recipe changed = recipes[i];
        changed.factor = 3;
        archsim_workers workers = {.jobs = 2};
        archsim_validation *before = validated(model, made_runs(recipes[i]), plain, true);
        archsim_validation *after = validated(model, made_runs(changed),
                                              (archsim_study_options){.workers = &workers}, true);
        const archsim_checked_run *was = &before->runs[changed.odd];
        const archsim_checked_run *is = &after->runs[changed.odd];
        assert_true(is->predicted.seconds == was->predicted.seconds);
        assert_true(is->predicted.high_s == was->predicted.high_s);
        assert_true(after->runs[0].predicted.seconds != before->runs[0].predicted.seconds);
        assert_false(is->inside);
        archsim_validation_destroy(before);
        archsim_validation_destroy(after);
    }
}

/* 20 fits, each judged on 50 new runs, all with 10% noise. */
static void intervals_and_uncertainties_hold_their_share(void **state)
{
    (void)state;
    double inside_pct = 0;
    double squares = 0;
    for (unsigned long seed = 1; seed <= 20; seed++) {
        archsim_fit_result *fit = fitted(
            model, made_runs((recipe){.sizes = 10, .most = 4, .noise = 0.1, .seed = seed}), plain);
        archsim_validation *fresh = validated(
            model, made_runs((recipe){.sizes = 25, .most = 3, .noise = 0.1, .seed = 100 + seed}),
            (archsim_study_options){.calibration = fit->calibration}, false);
        inside_pct += fresh->inside_pct / 20;
        const archsim_fitted *cost = &fit->calibration->parameters[0];
        squares += pow(log(cost->value / 3e6) / log(cost->factor), 2) / 20;
        archsim_validation_destroy(fresh);
        archsim_fit_result_destroy(fit);
    }
    print_message("inside %.1f%%, mean squared deviations %.2f\n", inside_pct, squares);
    assert_true(inside_pct > 86 && inside_pct < 94);
    assert_true(squares > 0.4 && squares < 2);
}

static const char one_second[] = "<param name='size' default='1'/><param name='scale' default='1'/>"
                                 "<process><compute time='size * scale * 1s'/></process>";

static void statistics_are_those_of_the_errors(void **state)
{
    (void)state;
    /* Errors of +25, 0, -20, +100 and -50%. */
    archsim_validation *checked = validated(
        one_second, table("cores,seconds\n1,0.8\n1,1\n1,1.25\n1,0.5\n1,2\n"), plain, false);
    assert_close(checked->runs[2].error_pct, -20, 1e-12);
    assert_close(checked->median_error_pct, 25, 1e-12);
    assert_close(checked->p75_error_pct, 50, 1e-12);
    assert_close(checked->mean_error_pct, 39, 1e-12);
    assert_close(checked->worst_error_pct, 100, 1e-12);
    assert_true(fabs(checked->bias_pct) < 1e-9 && checked->interval_count == 0);
    archsim_validation_destroy(checked);
}

static void a_define_beats_a_column_which_beats_the_calibration(void **state)
{
    (void)state;
    archsim_calibration *calibration =
        calibration_holding("<source>runs.csv</source><parameter name='size' value='2' factor='1' "
                            "prior='1' prior-factor='2'/>");
    static const char runs[] = "cores,SIZE,scael,seconds\n1,3,1,1\n1,,1,1\n";
    archsim_validation *checked = validated(
        one_second, table(runs), (archsim_study_options){.calibration = calibration}, false);
    assert_close(checked->runs[0].predicted.seconds, 3, 1e-12);
    assert_close(checked->runs[1].predicted.seconds, 2, 1e-12);
    assert_string_equal(checked->runs[0].label, "size=3");
    assert_true(checked->unused_column_count == 1 && checked->defaulted_count == 1);
    assert_contains(notes_of(&checked->subject), "scael (did you mean scale?)");
    assert_contains(notes_of(&checked->subject), "flatters");
    archsim_validation_destroy(checked);
    archsim_calibration_destroy(calibration);

    checked = validated(one_second, table(runs),
                        (archsim_study_options){.run = {SETTINGS(SET("size", "5"))}}, false);
    assert_close(checked->runs[0].predicted.seconds, 5, 1e-12);
    assert_contains(notes_of(&checked->subject), "overrides the column");
    archsim_validation_destroy(checked);

    checked = validated(one_second, table(runs), plain, false);
    assert_contains(notes_of(&checked->subject), "took the default: size=1");
    archsim_validation_destroy(checked);
}

static void runs_that_cannot_be_used_are_named(void **state)
{
    (void)state;
    static const char two[] = "cores,seconds\n1,1\n2,1\n";
    assert_contains(refusal(model, table("cores,seconds\n1,1\n17,1\n")),
                    "runs.csv:3: this run cannot be simulated");
    assert_contains(refusal(model, table("cores,start,seconds\n1,5,1\n")),
                    "runs.csv:2: column 'start'");
    assert_contains(refusal(model, table("cores,seconds\n1,1\n1,2\n")), "none can be left out");
    assert_contains(refusal(one_second, table("cores,size,seconds\n1,0,1\n")),
                    "runs.csv:2: the model takes no time");
    assert_contains(refusal(text_of("<param name='wire' default='1'/>%s", one_second),
                            table("cores,wire,seconds\n1,1,1\n")),
                    "'machine.wire' or 'algorithm.wire'");
    assert_contains(
        refusal(text_of("<param name='x' default='0' fit='2'/>%s", one_second), table(two)),
        "positive");
    const char *many = one_second;
    for (int i = 0; i <= ARCHSIM_MAX_FITTED; i++)
        many = text_of("<param name='x%d' default='1' fit='2'/>%s", i, many);
    assert_contains(refusal(many, table(two)), "at most 64 parameters");
    assert_contains(refusal(model, made_runs((recipe){0})), "no measured runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_runs_give_back_their_parameters),
        cmocka_unit_test(a_wild_run_is_named_and_moves_nothing),
        cmocka_unit_test(a_product_under_a_roofline_is_found_from_far_away),
        cmocka_unit_test(priors_and_limits_hold_where_runs_say_nothing_or_too_much),
        cmocka_unit_test(a_define_holds_a_parameter_and_the_calibration_keeps_it),
        cmocka_unit_test(a_longer_run_is_no_extrapolation_but_a_larger_one_is),
        cmocka_unit_test(a_cost_that_no_run_had_makes_a_prediction_extrapolated),
        cmocka_unit_test(with_nothing_marked_the_computing_is_scaled),
        cmocka_unit_test(a_run_has_no_part_in_its_own_prediction),
        cmocka_unit_test(intervals_and_uncertainties_hold_their_share),
        cmocka_unit_test(statistics_are_those_of_the_errors),
        cmocka_unit_test(a_define_beats_a_column_which_beats_the_calibration),
        cmocka_unit_test(runs_that_cannot_be_used_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
