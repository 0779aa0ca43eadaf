/* Sweeps of models whose scaling is known in closed form. */

#include "archsim/sweep.h"
#include "tests/support/studies.h"

#define CORES(...)                                                                                 \
    .cores = (const int64_t[]){__VA_ARGS__},                                                       \
    .core_count = ARCHSIM_COUNT(((const int64_t[]){__VA_ARGS__}))

/* Amdahl's law: 1 s on every process, and `work` seconds shared out. */
static const char amdahl[] = "<param name='work' default='15'/><param name='held' default='0B'/>"
                             "<process><data name='grid' size='held / procs'/>"
                             "<compute count='1e9 * (1 + work / procs)'/></process>";

static archsim_scaling *swept(const char *content, archsim_sweep_options options)
{
    archsim_scaling *scaling;
    archsim_error err;
    assert_ok(archsim_sweep(star(), algorithm_holding(content), &options, &scaling, &err), &err);
    return scaling;
}

static const char *refusal(archsim_sweep_options options, archsim_status expected)
{
    archsim_scaling *scaling;
    archsim_error err;
    assert_int_equal(archsim_sweep(star(), algorithm_holding(amdahl), &options, &scaling, &err),
                     expected);
    assert_null(scaling);
    return text_of("%s", err.message);
}

static void strong_scaling_has_its_landmarks(void **state)
{
    (void)state;
    archsim_scaling *scaling = swept(amdahl, (archsim_sweep_options){CORES(15, 1, 5, 3, 6)});
    const archsim_series *series = scaling->series;
    assert_false(series->weak);
    assert_close(series->points[2].speedup, 4, 1e-12);
    assert_close(series->points[2].efficiency, 0.8, 1e-12);
    assert_close(series->points[2].core_hours, 5 * 4.0 / 3600, 1e-12);
    assert_true(series->baseline->cores == 1 && series->cheapest->cores == 1);
    assert_true(series->knee->cores == 6 && scaling->fastest->cores == 15);
    assert_contains(series->why, "76.2% on 6 cores, mainly because the computing does not shrink");
    archsim_scaling_destroy(scaling);
}

static void the_sentence_names_what_grew(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<compute count='4e9 / procs'/>", "Nothing limits scaling up to 4 cores."},
        {"<compute count='4e9 / procs'/><alltoall size='1GB'/>", "transfers take 75% of the time"},
        {"<compute count='4e9 * procs'/>", "each process computes for longer"},
        {"<if test='rank eq 0'><compute count='4e9'/></if>", "there are idle ranks (3 of 4)"},
        {"<compute count='procs eq 1 ? 8e9 : rank eq 0 ? 5e9 : 1e9'/>", "uneven work wastes 60%"},
        {"<compute count='4e8 / procs' bytes='10GB'/>",
         "shared memory takes 90% of the time (from 60%)"},
        {"<if test='rank gt 0'><receive from='rank - 1'/></if><compute count='4e9 / procs'/>"
         "<if test='rank + 1 lt procs'><send to='rank + 1' size='1B'/></if>",
         "waiting for each other takes 75%"},
        {"<compute count='4e9 / procs'/><sleep name='polling' time='(procs - 1) * 1s'/>",
         "the overhead of 'polling' takes 75%"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_scaling *scaling = swept(text_of("<process>%s</process>", cases[i][0]),
                                         (archsim_sweep_options){CORES(1, 4)});
        assert_contains(scaling->series->why, cases[i][1]);
        archsim_scaling_destroy(scaling);
    }
    archsim_scaling *fixed = swept("<process count='2'><compute time='1s'/></process>",
                                   (archsim_sweep_options){CORES(2, 4)});
    assert_contains(fixed->series->why, "the further cores are not used");
    archsim_scaling_destroy(fixed);
}

static void points_that_do_not_fit_are_reported(void **state)
{
    (void)state;
    archsim_study_options large = {.run = {SETTINGS(SET("held", "3GB"))}, .explain = true};
    archsim_scaling *scaling = swept(amdahl, (archsim_sweep_options){large, CORES(2, 3, 15, 17)});
    assert_contains(scaling->points[0].problem, "ram");
    assert_non_null(scaling->points[3].problem);
    assert_int_equal(scaling->series->baseline->cores, 3);
    assert_close(scaling->points[2].speedup, 3, 1e-12);
    assert_int_equal(scaling->series->explained->cores, 15);
    assert_close(scaling->series->explanation->gains[0].gain, 0.5, 1e-9);
    archsim_scaling_destroy(scaling);
    assert_contains(refusal((archsim_sweep_options){large, CORES(1, 2)}, ARCHSIM_ERR_CAPACITY),
                    "ram");
}

static const archsim_setting works[] = {SET(NULL, "2"), SET(NULL, "8")};
static const archsim_setting speeds[] = {SET(NULL, "1G/s"), SET(NULL, "2G/s")};
static const archsim_axis axes[] = {{"work", works, 2}, {"speed", speeds, 2}};

static void every_combination_is_a_series(void **state)
{
    (void)state;
    archsim_workers workers = {.jobs = 3};
    archsim_scaling *scaling =
        swept(amdahl, (archsim_sweep_options){
                          .study.workers = &workers, CORES(1, 2), .axes = axes, .axis_count = 2});
    static const double expected_s[] = {3, 2, 1.5, 1, 9, 5, 4.5, 2.5};
    assert_int_equal(scaling->point_count, 8);
    for (size_t i = 0; i < 8; i++)
        assert_close(scaling->points[i].time.seconds, expected_s[i], 1e-12);
    assert_contains(scaling->series[2].label, "work=8 speed=1");
    assert_ptr_equal(scaling->fastest, &scaling->points[3]);
    assert_string_equal(scaling->subject.values[0].name, "held");
    archsim_scaling_destroy(scaling);
}

static void weak_scaling_is_asked_for_or_recognised(void **state)
{
    (void)state;
    archsim_scaling *asked = swept(
        amdahl, (archsim_sweep_options){CORES(2, 4), .axes = axes, .axis_count = 1, .weak = true});
    assert_int_equal(asked->series_count, 1);
    assert_close(asked->points[1].efficiency, 2.0 / 3, 1e-12);
    assert_close(asked->points[1].speedup, 4.0 / 3, 1e-12);
    archsim_scaling_destroy(asked);

    archsim_scaling *found =
        swept("<process><compute count='1e9'/><broadcast size='998MB'/></process>",
              (archsim_sweep_options){CORES(1, 2)});
    assert_true(found->series->weak);
    assert_close(found->points[1].efficiency, 0.5, 1e-9);
    assert_contains(notes_of(&found->subject), "weak scaling");
    archsim_scaling_destroy(found);
}

static void count_items(void *context, const char *label, size_t done, size_t total)
{
    (void)label, (void)done, (void)total;
    ++*(size_t *)context;
}

static void a_calibrated_point_costs_one_simulation(void **state)
{
    (void)state;
    size_t simulations = 0;
    archsim_workers workers = {.jobs = 1, .progress = count_items, .context = &simulations};
    archsim_calibration *calibration = calibration_holding(
        "<parameter name='work' value='7' factor='1.1' prior='15' prior-factor='2'/>"
        "<range name='cores' low='1' high='2'/>");
    archsim_scaling *scaling =
        swept(amdahl, (archsim_sweep_options){{.calibration = calibration, .workers = &workers},
                                              CORES(1, 2, 7)});
    assert_int_equal(simulations, 3);
    assert_close(scaling->points[2].time.seconds, 2, 1e-12);
    assert_contains(notes_of(&scaling->subject), "1 of 3 points are extrapolated");
    archsim_scaling_destroy(scaling);
    archsim_calibration_destroy(calibration);
}

static bool always(void *context)
{
    (void)context;
    return true;
}

static void bad_sweeps_are_refused(void **state)
{
    (void)state;
    assert_contains(refusal((archsim_sweep_options){CORES(0)}, ARCHSIM_ERR_USAGE), "0 cores");
    assert_contains(
        refusal((archsim_sweep_options){CORES(1), .axes = axes, .axis_count = 1, .weak = true},
                ARCHSIM_ERR_USAGE),
        "2 values for 1 core counts");
    archsim_axis odd[] = {{"work", works, 0}, {"wrok", works, 2}, {"work", works, 200000}};
    assert_contains(
        refusal((archsim_sweep_options){.axes = odd, .axis_count = 1}, ARCHSIM_ERR_USAGE),
        "no values");
    assert_contains(
        refusal((archsim_sweep_options){.axes = odd + 1, .axis_count = 1}, ARCHSIM_ERR_INPUT),
        "did you mean 'work'");
    assert_contains(
        refusal((archsim_sweep_options){.axes = odd + 2, .axis_count = 1}, ARCHSIM_ERR_LIMIT),
        "200000 points");
    archsim_workers stopped = {.cancelled = always};
    refusal((archsim_sweep_options){.study.workers = &stopped, CORES(1, 2)}, ARCHSIM_ERR_CANCELLED);
}

static void a_superlinear_start_hides_no_limit(void **state)
{
    (void)state;
    /* 16, 2, 1 + 0.5 and 0.5 + 0.75 s. */
    archsim_scaling *scaling =
        swept("<process><compute time='procs eq 1 ? 16s : 4s / procs'/>"
              "<sleep name='sum' time='max(0, 1 - 2 / procs) * 1s'/></process>",
              (archsim_sweep_options){CORES(1, 2, 4, 8)});
    assert_null(scaling->series->knee);
    assert_contains(scaling->series->why, "peaks at 400% on 2 cores and falls to 160.0% on 8");
    archsim_scaling_destroy(scaling);
}

/* 8 slabs of 1 s each, and an overhead of 10 ms for each rank. */
static const char slabs[] = "<let name='each' value='ceil_div(8, procs)'/><process>"
                            "<compute time='max(0, min(each, 8 - rank * each)) * 1s'/><barrier/>"
                            "<sleep name='matching' time='procs * 10ms'/></process>";

static void it_says_why_the_time_stops_and_which_count_is_better(void **state)
{
    (void)state;
    archsim_scaling *scaling =
        swept(slabs, (archsim_sweep_options){CORES(1, 4, 6, 7), .search = true});
    assert_int_equal(scaling->series->stop->cores, 4);
    assert_contains(scaling->series->why_stop,
                    "past 4 cores, because on 6 cores there are idle ranks");
    assert_null(scaling->series->better);
    archsim_scaling_destroy(scaling);

    scaling = swept(slabs, (archsim_sweep_options){CORES(1, 3, 7, 16), .search = true});
    assert_int_equal(scaling->point_count, 4);
    assert_int_equal(scaling->series->better->cores, 8);
    archsim_scaling_destroy(scaling);
}

static void without_a_list_it_finds_the_curve(void **state)
{
    (void)state;
    /* Least on 10 cores; and the counts that the algorithm refuses are passed over. */
    archsim_scaling *scaling = swept("<process><if test='procs eq 3'><send to='3' size='1B'/></if>"
                                     "<compute time='(100 / procs + procs) * 1s'/></process>",
                                     (archsim_sweep_options){.search = true});
    assert_int_equal(scaling->fastest->cores, 10);
    assert_int_equal(scaling->points[0].cores, 1);
    assert_int_equal(scaling->points[2].cores, 4);
    assert_int_equal(scaling->points[scaling->point_count - 1].cores, 16);
    assert_contains(notes_of(&scaling->subject), "skipped, as 3");
    archsim_scaling_destroy(scaling);
}

static void a_ratio_leaves_out_the_error_that_is_shared(void **state)
{
    (void)state;
    /* The time is in proportion to `work`, which is known to a factor of 1.5. */
    archsim_calibration *calibration = calibration_holding(
        "<parameter name='work' value='8' factor='1.5' prior='8' prior-factor='2'/>");
    archsim_scaling *scaling =
        swept("<param name='work' default='8' fit='2'/>"
              "<process><compute count='1e9 * work / procs'/></process>",
              (archsim_sweep_options){{.calibration = calibration}, CORES(1, 2)});
    const archsim_point *base = scaling->points, *other = base + 1;
    assert_true(base->speedup_interval.low == 1 && base->speedup_interval.high == 1);
    assert_true(other->speedup_interval.low <= 2 && 2 <= other->speedup_interval.high);
    assert_true(other->speedup_interval.high / 2 < other->time.high_s / other->time.seconds);
    archsim_scaling_destroy(scaling);
    archsim_calibration_destroy(calibration);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strong_scaling_has_its_landmarks),
        cmocka_unit_test(the_sentence_names_what_grew),
        cmocka_unit_test(points_that_do_not_fit_are_reported),
        cmocka_unit_test(every_combination_is_a_series),
        cmocka_unit_test(weak_scaling_is_asked_for_or_recognised),
        cmocka_unit_test(a_calibrated_point_costs_one_simulation),
        cmocka_unit_test(it_says_why_the_time_stops_and_which_count_is_better),
        cmocka_unit_test(without_a_list_it_finds_the_curve),
        cmocka_unit_test(a_ratio_leaves_out_the_error_that_is_shared),
        cmocka_unit_test(bad_sweeps_are_refused),
        cmocka_unit_test(a_superlinear_start_hides_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
