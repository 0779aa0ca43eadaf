#include <math.h>
#include <stdlib.h>

#include "archsim/estimate.h"
#include "core/base/array.h"
#include "core/text/table.h"
#include "tests/support/check.h"

/* 4 + 96 / cores */
static const char amdahl[] = "cores,seconds\n1,100\n2,52\n4,28\n8,16\n16,10\n";
/* size^2 * (1 + 8 / cores) */
static const char sizes[] = "cores,size,nt,host,seconds\n"
                            "1,1,9,a,9\n2,1,9,a,5\n4,1,9,a,3\n1,2,9,a,36\n2,2,9,a,20\n4,2,9,a,12\n"
                            "1,1,9,b,90\n2,1,9,b,50\n";
static const char weak[] = "cores,n,seconds\n1,100,10\n2,200,11\n4,400,12\n8,800,13\n";

typedef struct {
    const char *path;
    int64_t cores;
    archsim_setting settings[2];
    const char *method, *region, *metric;
    archsim_scaling_kind scaling;
} question;

static archsim_status ask(question asked, archsim_estimation **out, archsim_error *err)
{
    archsim_axis axes[ARCHSIM_COUNT(asked.settings)];
    archsim_estimate_options options = {.cores = &asked.cores,
                                        .core_count = asked.cores != 0,
                                        .axes = axes,
                                        .method = asked.method,
                                        .scaling = asked.scaling};
    for (size_t i = 0; i < ARCHSIM_COUNT(axes) && asked.settings[i].name; i++)
        axes[options.axis_count++] = (archsim_axis){asked.settings[i].name, &asked.settings[i], 1};
    archsim_runs *runs;
    assert_ok(archsim_runs_create(&runs, err), err);
    archsim_status status = archsim_timings_read(runs, asked.path, asked.region, asked.metric, err);
    if (status == ARCHSIM_OK)
        status = archsim_estimate(runs, &options, out, err);
    archsim_runs_destroy(runs);
    return status;
}

static archsim_estimation *answer(question asked)
{
    archsim_error err;
    archsim_estimation *result;
    assert_ok(ask(asked, &result, &err), &err);
    return result;
}

static archsim_forecast forecast(question asked)
{
    archsim_estimation *result = answer(asked);
    assert_int_equal(result->scaling.point_count, 1);
    archsim_forecast time = result->scaling.points->time;
    archsim_estimation_destroy(result);
    return time;
}

static const char *file(const char *text)
{
    static int count;
    return scratch_file(text_of("runs%d", count++), text);
}

static void amdahls_law_is_extrapolated_and_says_so(void **state)
{
    (void)state;
    const char *path = file(amdahl);
    archsim_forecast inside = forecast((question){.path = path, .cores = 12});
    archsim_forecast near = forecast((question){.path = path, .cores = 32});
    archsim_forecast far = forecast((question){.path = path, .cores = 1024});
    assert_close(inside.seconds, 12, 1e-9);
    assert_close(far.seconds, 4 + 96 / 1024.0, 1e-9);
    assert_int_equal(inside.basis, ARCHSIM_CALIBRATED);
    assert_int_equal(far.basis, ARCHSIM_EXTRAPOLATED);
    assert_that(0 < far.low_s && far.low_s < far.seconds && far.seconds < far.high_s);
    assert_that(inside.high_s / inside.low_s < near.high_s / near.low_s);
    assert_that(near.high_s / near.low_s < far.high_s / far.low_s);
    assert_that(forecast((question){path, 1024, .method = "linear"}).high_s > far.seconds);
    assert_close(forecast((question){.path = path, .cores = 12, .method = "linear"}).seconds, 13,
                 1e-9);
}

static void without_cores_the_measured_ones_are_summarised(void **state)
{
    (void)state;
    archsim_estimation *result = answer((question){.path = file(amdahl)});
    assert_string_equal(result->method, "amdahl");
    assert_string_equal(result->formula, "4 + 96 / cores");
    assert_int_equal(result->scaling.point_count, 5);
    assert_close(result->scaling.points[4].speedup, 10, 1e-9);
    assert_int_equal(result->scaling.series->knee->cores, 8); /* 100 / 16 / 8 is 78% */
    assert_close(result->runs[2].fitted_s, 28, 1e-9);
    archsim_estimation_destroy(result);
}

static void numbers_are_fitted_and_words_select(void **state)
{
    (void)state;
    question asked = {file(sizes), 8, .settings = {{"host", .text = "a"}, {"size", .text = "3"}}};
    assert_close(forecast(asked).seconds, 18, 1e-6);

    asked.settings[1].name = NULL;
    archsim_estimation *result = answer(asked);
    assert_int_equal(result->scaling.series_count, 2);
    assert_string_equal(result->scaling.series[1].label, "size=2 host=a");
    assert_close(result->scaling.points[1].time.seconds, 8, 1e-6);
    assert_ptr_equal(result->runs[3].series, &result->scaling.series[1]);
    archsim_estimation_destroy(result);
}

static void columns_that_are_no_parameters_are_left_out(void **state)
{
    (void)state;
    const char *table = "job,run,nodes,cores,seconds\n"
                        "71,1,1,24,101\n75,2,1,24,99\n12,1,2,48,52\n19,2,2,48,52\n80,1,4,96,28\n";
    archsim_estimation *result = answer((question){.path = file(table), .cores = 192});
    assert_int_equal(result->scaling.point_count, 1);
    assert_close(result->scaling.points->time.seconds, 16, 1e-9);
    assert_int_equal(result->scaling.subject.note_count, 3);
    assert_contains(result->scaling.subject.notes[0], "job was not used");
    assert_contains(result->scaling.subject.notes[2], "nodes changes along with the cores");
    archsim_estimation_destroy(result);
}

static void weak_scaling_goes_on_along_its_sizes(void **state)
{
    (void)state;
    archsim_estimation *result =
        answer((question){file(weak), 64, .settings = {{"n", .text = "6400"}}});
    assert_close(result->scaling.points->time.seconds, 16, 1e-6);
    assert_true(result->scaling.series->weak);
    archsim_estimation_destroy(result);
}

static void extrap_files_give_the_chosen_region_and_metric(void **state)
{
    (void)state;
    const char *path = file("# a comment\rPARAMETER n p\r\nPOINTS ((5) (1)) (5 2)\r\n"
                            "POINTS ( 5 4 )\r\nREGION main\r\nMETRIC visits\r\n"
                            "DATA 1\r\nDATA 1\r\nDATA 1\r\nMETRIC time\r\n"
                            "DATA 99 101\r\nDATA 52\r\nDATA 28\r\n\r\n"
                            "REGION  main->solve it\r\nDATA 8\r\nDATA 4\r\nDATA 2");
    assert_close(forecast((question){.path = path, .cores = 8}).seconds, 16, 1e-9);
    assert_close(forecast((question){path, 16, .region = "main->solve it"}).seconds, 0.5, 1e-9);
    assert_close(forecast((question){path, 16, .metric = "visits"}).seconds, 1, 1e-9);
}

static void bad_input_is_named(void **state)
{
    (void)state;
#define TWO_POINTS "PARAMETER p\nPOINTS 1 2\nREGION main\n"
    const struct {
        question asked; /* its path holds the file's text */
        const char *message;
    } cases[] = {
        {{amdahl, .method = "amdhal"}, "did you mean 'amdahl'?"},
        {{amdahl, .cores = -1}, "a count of cores is -1"},
        {{amdahl, .region = "main"}, "only Extra-P files have regions"},
        {{"cores,seconds\n4,1\n4,2\n", .cores = 8}, "every run is on 4 cores"},
        {{sizes, .settings = {{"sizee", .text = "1"}}}, "did you mean 'size'?"},
        {{sizes, .settings = {{"nt", .text = "5"}}}, "every run has nt=9"},
        {{sizes, .settings = {{"host", .text = "c"}}}, "no run has host=c"},
        {{sizes, .settings = {{"size", .text = "big"}}}, "size=big: give a number above zero"},
        {{sizes, .method = "cubic"}, "follows one parameter"},
        {{weak, 16, .settings = {{"n", .text = "100"}}}, "would be 1600 on 16"},
        {{.path = "PARAMETER p p\n"}, ":1: two parameters are called 'p'"},
        {{.path = "PARAMETER a b c d e f g h i\n"}, ":1: more parameters than the limit of 8"},
        {{.path = "PARAMETER p n\nPOINTS (1 2) (3)\n"}, ":2: write each point in brackets"},
        {{.path = "PARAMETER p\nPOINTS 1.5\nDATA 1\n"}, ":3: p is 1.5 here"},
        {{.path = TWO_POINTS}, "there is no DATA line"},
        {{.path = TWO_POINTS "PARAMETER n\n"}, ":4: PARAMETER follows POINTS"},
        {{.path = TWO_POINTS "DATA 1\nPOINTS 3\n"}, ":5: POINTS belongs after PARAMETER"},
        {{.path = TWO_POINTS "DATA 1\n"}, ":4: region 'main' has 1 DATA lines for 2 points"},
        {{.path = TWO_POINTS "DATA 1\nDATA\n"}, ":5: DATA has no values"},
        {{.path = TWO_POINTS "DATA 1\nDATA one\n"}, ":5: "},
        {{.path = TWO_POINTS "DATTA 1\n"}, "did you mean 'DATA'?"},
        {{TWO_POINTS "DATA 1\nDATA 1\n", .region = "mian"}, "there is no region 'mian'"},
        {{TWO_POINTS "DATA 1\nDATA 1\nREGION b\nMETRIC m\nDATA 1\nDATA 1\n", .metric = "m"},
         "region 'main' has no metric 'm'"}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_error err;
        archsim_estimation *result;
        question asked = cases[i].asked;
        asked.path = file(asked.path);
        assert_that(ask(asked, &result, &err) != ARCHSIM_OK);
        assert_contains(err.message, cases[i].message);
    }
}

static void measured_codes_are_predicted_from_their_smaller_runs(void **state)
{
    (void)state;
    archsim_error err;
    archsim_table *table;
    assert_ok(
        archsim_table_open(shared_path("data/scaling/larger-runs.csv"), "series", &table, &err),
        &err);
    double errors = 0, count = 0, inside = 0;
    for (;;) {
        bool found;
        assert_ok(archsim_table_next(table, &found, &err), &err);
        if (!found)
            break;
        question asked = {
            .path = shared_path(text_of("data/scaling/%s.csv", archsim_table_text(table, 0))),
            .cores = strtol(archsim_table_text(table, 1), NULL, 10)};
        double measured = strtod(archsim_table_text(table, 2), NULL);
        archsim_forecast time = forecast(asked);
        errors += fabs(time.seconds / measured - 1);
        inside += time.low_s <= measured && measured <= time.high_s;
        count++;
    }
    archsim_table_destroy(table);
    assert_that(count == 18 && errors / count <= 0.125 && inside / count >= 0.8);
}

static void nodes_that_fill_up_follow_the_cores(void **state)
{
    (void)state;
    const char *path = file("Nodes,cores,seconds\n1,8,100\n1,16,52\n1,32,28\n2,64,16\n4,128,10\n");
    assert_close(forecast((question){.path = path, .cores = 256}).seconds, 7, 1e-6);
}

static void an_unknown_method_is_wrong_usage(void **state)
{
    (void)state;
    archsim_error err;
    archsim_estimation *result;
    assert_int_equal(ask((question){file(weak), .method = "quick"}, &result, &err),
                     ARCHSIM_ERR_USAGE);
}

static void a_turning_point_is_strong_scaling(void **state)
{
    (void)state;
    archsim_estimation *result = answer((question){
        .path =
            file("cores,seconds\n24,44.07\n48,25.63\n96,20.02\n192,24.41\n384,41\n768,78.1\n")});
    assert_false(result->scaling.series->weak);
    assert_int_equal(result->scaling.fastest->cores, 96);
    assert_close(result->scaling.points[5].speedup, 44.07 / 78.1, 0.01);
    archsim_estimation_destroy(result);
}

/* SPARTA on Crossroads (LANL) took 831 s on 229,376 cores. */
static void nearly_equal_times_stay_near(void **state)
{
    (void)state;
    const char *two = file("cores,seconds\n112,666.3\n224,670.7\n");
    archsim_forecast time = forecast((question){.path = two, .cores = 229376});
    assert_close(time.seconds, 666.3 + 11 * 4.4, 1e-6);
    assert_that(time.low_s < 831 && 831 < time.high_s);
    const char *four = file("cores,seconds\n1,100\n2,101\n4,103\n8,107\n");
    assert_that(forecast((question){.path = four, .cores = 8192}).seconds < 200);
}

static void the_kind_of_scaling_can_be_stated(void **state)
{
    (void)state;
    const struct {
        const char *table;
        archsim_scaling_kind scaling;
        bool weak;
    } cases[] = {
        {"cores,seconds\n1,10\n2,11\n", ARCHSIM_SCALING_UNSTATED, true},
        {"cores,seconds\n1,10\n2,11\n", ARCHSIM_SCALING_STRONG, false},
        {"kind,cores,seconds\nStrong,1,10\nStrong,2,11\n", ARCHSIM_SCALING_UNSTATED, false},
        {"cores,seconds\n24,10\n26,9.3\n", ARCHSIM_SCALING_UNSTATED, false},
        {"cores,seconds\n1,10\n2,8\n", ARCHSIM_SCALING_WEAK, true}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_estimation *result =
            answer((question){.path = file(cases[i].table), .scaling = cases[i].scaling});
        assert_int_equal(result->scaling.series->weak, cases[i].weak);
        archsim_estimation_destroy(result);
    }
}

static void two_perfect_runs_do_not_scale_for_ever(void **state)
{
    (void)state;
    /* The overhead is taken for 4% of the later run. */
    const char *path = file("cores,seconds\n1,100\n2,50\n");
    assert_close(forecast((question){.path = path, .cores = 1 << 20}).seconds, 2, 0.02);
}

static void variants_get_a_curve_each(void **state)
{
    (void)state;
    archsim_estimation *result =
        answer((question){.path = file("variant,cores,seconds\nold,1,100\nold,2,52\nold,4,28\n"
                                       "new,1,10\nnew,2,5.2\nnew,4,2.8\n"),
                          .cores = 8});
    assert_int_equal(result->scaling.series_count, 2);
    assert_string_equal(result->scaling.series[1].label, "variant=new");
    assert_close(result->scaling.points[0].time.seconds, 16, 1e-9);
    assert_close(result->scaling.fastest->time.seconds, 1.6, 1e-9);
    assert_ptr_equal(result->runs[3].series, &result->scaling.series[1]);
    archsim_estimation_destroy(result);

    /* Without the column, each run is a factor of 5.5 below the mean or 1.82 above it. */
    result = answer((question){.path = file("cores,seconds\n1,100\n2,52\n1,10\n2,5.2\n")});
    assert_close(result->misfit_pct, 100 * hypot(log(5.5), log(1.82)) / sqrt(2), 0.01);
    archsim_estimation_destroy(result);
}

static void runs_that_did_not_complete_are_left_out(void **state)
{
    (void)state;
    archsim_estimation *result = answer((question){
        .path = file("NCPUS,Elapsed,State\n24,01:00:00,COMPLETED\n48,00:31:00,COMPLETED\n"
                     "96,00:00:04,FAILED\n96,00:00:00,CANCELLED by 7\n96,00:16:30,COMPLETED\n"),
        .cores = 192});
    assert_close(result->scaling.points->time.seconds, 60 * (2 + 58 / 8.0), 1e-9);
    assert_contains(result->scaling.subject.notes[0], "Left out 2 runs");
    archsim_estimation_destroy(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amdahls_law_is_extrapolated_and_says_so),
        cmocka_unit_test(without_cores_the_measured_ones_are_summarised),
        cmocka_unit_test(numbers_are_fitted_and_words_select),
        cmocka_unit_test(columns_that_are_no_parameters_are_left_out),
        cmocka_unit_test(weak_scaling_goes_on_along_its_sizes),
        cmocka_unit_test(extrap_files_give_the_chosen_region_and_metric),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(measured_codes_are_predicted_from_their_smaller_runs),
        cmocka_unit_test(nodes_that_fill_up_follow_the_cores),
        cmocka_unit_test(a_turning_point_is_strong_scaling),
        cmocka_unit_test(nearly_equal_times_stay_near),
        cmocka_unit_test(the_kind_of_scaling_can_be_stated),
        cmocka_unit_test(two_perfect_runs_do_not_scale_for_ever),
        cmocka_unit_test(variants_get_a_curve_each),
        cmocka_unit_test(runs_that_did_not_complete_are_left_out),
        cmocka_unit_test(an_unknown_method_is_wrong_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
