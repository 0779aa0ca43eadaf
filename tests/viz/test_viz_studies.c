/* Sweeps, estimates, validations, fits and choices in every format. */
#include <math.h>
#include <string.h>

#include "archsim/estimate.h"
#include "core/base/array.h"
#include "tests/support/reports.h"

static const archsim_subject subject = {.machine = "desk", .algorithm = "job"};

/* Two series over a parameter whose name is also a column's. The second does not fit 1 core. */
static const archsim_used_value small = {"nodes", "2", .number = 2},
                                large = {"nodes", "4", .number = 4};
static const archsim_point points[] = {
    {1,
     &small,
     NULL,
     1,
     1,
     {100, ARCHSIM_CALIBRATED, 90, 110, 9},
     1,
     1,
     0.25,
     {100, 0, 0, 0, 0},
     .load_balance = 1,
     .energy_j = 7,
     .cost = {0.25, "core-hours", false, 0.25},
     .speedup_interval = {1, 1, 1}},
    {4,
     &small,
     NULL,
     1,
     4,
     {40, ARCHSIM_EXTRAPOLATED, 32, 50, 9},
     2.5,
     0.625,
     0.5,
     {25, 0, 10, 5, 0},
     .load_balance = 1,
     .cost = {1, "EUR", true, 0.5},
     .waiting = {2, 1, 2, 0, 1},
     .speedup_interval = {2.5, 2, 3}},
    {1, &large, .problem = "ram is too small"},
    {4,
     &large,
     NULL,
     1,
     4,
     {80, ARCHSIM_CALIBRATED, 70, 90, 9},
     1,
     1,
     1,
     {60, 0, 10, 10, 0},
     .load_balance = 1},
};

static const archsim_route_hop hop = {"a -> b", 1e-6, 0, INFINITY};
static const archsim_worked_transfer transfer = {"send", "a",  "b",  8,    &hop,  1,
                                                 0,      1e-6, 1e-6, 2e-6, "1 us"};
static const archsim_gain gain = {"wire", 30, 0.25};
static const archsim_explanation explanation = {"", .gains = &gain, .gain_count = 1,
                                                .transfer = &transfer};

static const archsim_series series[] = {
    {"nodes=2", points, 2, false, points, points + 1, points, points + 1, "The wire is full.",
     points + 1, .explanation = &explanation},
    {"nodes=4", points + 2, 2, false, points + 3, points + 3, points + 3, .knee = NULL},
};

static archsim_scaling scaling_of(size_t series_count)
{
    static const char *const names[] = {"nodes"};
    return (archsim_scaling){
        subject, names, 1, points, 2 * series_count, series, series_count, .fastest = points + 1};
}

static void assert_all_formats(const archsim_report *report, const char *answer)
{
    assert_int_equal(strncmp(written(report, ARCHSIM_FORMAT_TEXT), answer, strlen(answer)), 0);
    assert_contains(written(report, ARCHSIM_FORMAT_FULL_TEXT), answer);
    assert_contains(written(report, ARCHSIM_FORMAT_HTML), text_of("<h1>%s", answer));
    assert_memory_equal(written(report, ARCHSIM_FORMAT_HDF5), "\x89HDF", 4);
    const char *svg = written(report, ARCHSIM_FORMAT_SVG);
    assert_that(xpath_number(svg, text_of("starts-with(//s:text, '%s')", answer)) == 1);
    assert_that(xpath_number(svg, "count(//@*[contains(., 'nan') or contains(., 'inf')])") == 0);
}

static void a_sweep_lists_every_point(void **state)
{
    (void)state;
    archsim_scaling scaling = scaling_of(2);
    archsim_report report = {ARCHSIM_REPORT_SWEEP, .sweep = &scaling};
    assert_all_formats(&report, "job on desk is fastest on 4 cores with nodes=2: 40");
    assert_string_equal(
        written(&report, ARCHSIM_FORMAT_CSV),
        "parameter.nodes,cores,makespan_s,interval_low_s,interval_high_s,basis,speedup,efficiency,"
        "core_hours,energy_j,nodes,processes,compute_s,memory_s,transfer_s,wait_s,load_balance,"
        "problem,cost,cost_unit,speedup_low,speedup_high,efficiency_low,efficiency_high,io_s,"
        "idle_s,imbalance_s,overhead_s,dependency_s,idle_processes,picks\n"
        "2,1,100,90,110,calibrated,1,1,0.25,7,1,1,100,0,0,0,1,,,core-hours,1,1,1,1,0,0,0,0,0,0,\n"
        "2,4,40,32,50,extrapolated,2.5,0.625,0.5,0,1,4,25,0,10,5,1,,1,EUR,2,3,0.5,0.75,0,2,1,2,0,"
        "1,\n"
        "4,1,,,,,,,,,,,,,,,,ram is too small,,,,,,,,,,,,,\n"
        "4,4,80,70,90,calibrated,1,1,0,0,1,4,60,0,10,10,1,,,,,,,,0,0,0,0,0,0,\n");
    const char *text = written(&report, ARCHSIM_FORMAT_TEXT);
    assert_contains(text, "nodes=2: The wire is full.");
    assert_contains(text, "ram is too small");
    assert_contains(text, "25.0%");

    json_t *root = written_json(&report, ARCHSIM_FORMAT_JSON);
    int cores;
    double time_s, low_s, high_s, speedup, efficiency;
    assert_int_equal(json_unpack(root, "{s:[{},{s:i,s:F,s:[FF],s:F,s:F},{s:n,s:n},{}!],s:[{s:n}]}",
                                 "points", "cores", &cores, "makespan_s", &time_s, "interval_s",
                                 &low_s, &high_s, "speedup", &speedup, "efficiency", &efficiency,
                                 "makespan_s", "interval_s", "route", "bandwidth_bytes_s"),
                     0);
    assert_that(cores == 4 && time_s == 40 && low_s == 32 && high_s == 50 && speedup == 2.5 &&
                efficiency == 0.625);
    json_decref(root);
}

static void a_sweep_states_its_landmarks_and_draws_bands(void **state)
{
    (void)state;
    archsim_scaling scaling = scaling_of(1);
    archsim_report report = {ARCHSIM_REPORT_SWEEP, .sweep = &scaling};
    const char *text = written(&report, ARCHSIM_FORMAT_TEXT);
    assert_contains(text, "baseline of 1 core");
    assert_contains(text, "1 core: 0.250 core-hours");
    assert_contains(text, "a speed-up of 2.50 (2.00 to 3.00)");
    const char *svg = written(&report, ARCHSIM_FORMAT_SVG);
    assert_that(xpath_number(svg, "count(//s:path[@fill-opacity = 0.15])") == 3);
    /* On the linear time axis, 100 s stands 2.5 times as high as 40 s. */
    double zero = xpath_number(svg, "//s:text[. = '0'][1]/@y") - 4;
    assert_close((zero - xpath_number(svg, "(//s:g/s:circle)[1]/@cy")) /
                     (zero - xpath_number(svg, "(//s:g/s:circle)[2]/@cy")),
                 2.5, 0.01);
}

static void a_huge_sweep_gives_a_small_picture(void **state)
{
    (void)state;
    enum {
        COUNT = 20000
    };
    static archsim_point many[COUNT];
    static archsim_series singles[COUNT];
    static archsim_used_value values[COUNT];
    for (int i = 0; i < COUNT; i++) {
        values[i] = (archsim_used_value){"nodes", "1", .number = i};
        many[i] = points[0];
        many[i].cores = i + 1;
        many[i].values = &values[i];
        singles[i] = (archsim_series){"nodes=1", &many[i], 1, .baseline = &many[i]};
    }
    archsim_series all = {"", many, COUNT, false, many, many, many, .knee = NULL};
    archsim_scaling scaling = scaling_of(1);
    scaling.points = scaling.fastest = many;
    scaling.point_count = COUNT;
    scaling.series = &all;
    archsim_report report = {ARCHSIM_REPORT_SWEEP, .sweep = &scaling};
    assert_in_range(strlen(written(&report, ARCHSIM_FORMAT_SVG)), 2000, 150000);
    assert_contains(written(&report, ARCHSIM_FORMAT_TEXT), "and 19900 more");
    scaling.series = singles;
    scaling.series_count = COUNT;
    assert_in_range(strlen(written(&report, ARCHSIM_FORMAT_SVG)), 2000, 150000);
}

static void an_estimate_shows_its_curve_and_runs(void **state)
{
    (void)state;
    const archsim_timing_point runs[] = {
        {1, 98, 100, series}, {2, 61, 60, series}, {2, 9, 9, NULL}};
    archsim_estimation estimate = {scaling_of(1), "amdahl", "20 + 80 / cores", 2, runs, 3};
    estimate.scaling.subject = (archsim_subject){.machine = "", .algorithm = "runs.csv"};
    estimate.scaling.runs = runs;
    estimate.scaling.run_count = ARCHSIM_COUNT(runs);
    archsim_report report = {ARCHSIM_REPORT_ESTIMATE, .estimate = &estimate};
    assert_all_formats(&report, "The job in runs.csv is fastest on 4 cores");
    assert_contains(written(&report, ARCHSIM_FORMAT_TEXT), "20 + 80 / cores");
    /* Two runs of this series, and the legend's sample. */
    assert_that(xpath_number(written(&report, ARCHSIM_FORMAT_SVG),
                             "count(//s:circle[@stroke = '#e8892b'])") == 3);
    json_t *root = written_json(&report, ARCHSIM_FORMAT_JSON);
    assert_int_equal(json_array_size(json_object_get(root, "points")), 2);
    json_decref(root);
}

static archsim_validation validation(void)
{
    static const archsim_setting values[] = {{"nx", "64", 64}, {"method", "bruck", 2}};
    static const archsim_checked_run runs[] = {
        {"nx=64",
         "runs.csv",
         2,
         4,
         0,
         0,
         values,
         1,
         10,
         {11, ARCHSIM_CALIBRATED, 9, 13, 5},
         10,
         true,
         false},
        {"nx=64",
         "=runs.csv",
         3,
         8,
         0,
         0,
         values,
         2,
         10,
         {5, ARCHSIM_CALIBRATED, 4, 6, 5},
         -50,
         false,
         true},
    };
    return (archsim_validation){subject, true, 2,     runs, 2,  30, 40,
                                30,      50,   -25.8, 2,    50, 19, .outlier_count = 1};
}

static void a_validation_has_its_statistics(void **state)
{
    (void)state;
    archsim_validation check = validation();
    archsim_report report = {ARCHSIM_REPORT_VALIDATION, .validation = &check};
    assert_all_formats(&report, "job on desk: median error 30.0%, mean 30.0%, over 2 runs");
    assert_string_equal(
        written(&report, ARCHSIM_FORMAT_CSV),
        "nx,method,cores,measured_s,predicted_s,interval_low_s,interval_high_s,basis,"
        "error_pct,inside,outlier,source,line\n"
        "64,,4,10,11,9,13,calibrated,10,1,0,runs.csv,2\n"
        "64,bruck,8,10,5,4,6,calibrated,-50,0,1,'=runs.csv,3\n");
    const char *text = written(&report, ARCHSIM_FORMAT_TEXT);
    assert_contains(text, "=runs.csv:3");
    assert_contains(text, "-25.8%");
    assert_contains(text, "+10.0%");
    assert_contains(text, "Runs, all with nx=64\n  method  Cores");

    /* The dashed line of equal times runs from corner to corner. */
    const char *svg = written(&report, ARCHSIM_FORMAT_SVG);
    const char *path = "(//s:path[@stroke-width = 1.2])[1]/@d";
    double from_x = xpath_number(svg, text_of("substring-before(substring(%s, 2), ' ')", path));
    double to_x =
        xpath_number(svg, text_of("substring-before(substring-after(%s, 'L'), ' ')", path));
    assert_that(to_x - from_x > 350);

    json_t *root = written_json(&report, ARCHSIM_FORMAT_JSON);
    double median, mean, measured_s, predicted_s, low_s;
    assert_int_equal(json_unpack(root, "{s:F,s:F,s:[{s:F,s:F,s:[F]}]}", "median_error_pct", &median,
                                 "mean_error_pct", &mean, "runs", "measured_s", &measured_s,
                                 "predicted_s", &predicted_s, "interval_s", &low_s),
                     0);
    assert_that(median == 30 && mean == 30 && measured_s == 10 && predicted_s == 11 && low_s == 9);
    json_decref(root);
}

static void a_fit_lists_its_parameters(void **state)
{
    (void)state;
    archsim_validation check = validation();
    archsim_fitted parameter = {"step", false, "s", 0.5, 1.05, 1, 3, "500 ms", NULL, 0};
    archsim_calibration calibration = {"desk", "job", .parameters = &parameter,
                                       .parameter_count = 1};
    archsim_fit_result fit = {subject, &calibration, &check, NULL};
    archsim_report report = {ARCHSIM_REPORT_FIT, .fit = &fit};
    assert_all_formats(&report, "job on desk: 1 parameter fitted to 2 runs");
    assert_string_equal(
        written(&report, ARCHSIM_FORMAT_CSV),
        "name,of,value,unit,factor,prior,prior_factor\nstep,algorithm,0.5,s,1.05,1,3\n");
    assert_that(xpath_number(written(&report, ARCHSIM_FORMAT_XML), "count(//*[@name = 'step'])") ==
                1);
    json_t *root = written_json(&report, ARCHSIM_FORMAT_JSON);
    assert_int_equal(json_array_size(json_object_get(root, "parameters")), 1);
    json_decref(root);
}

static void a_choice_ranks_and_remarks(void **state)
{
    (void)state;
    const archsim_rank ranking[] = {
        {"cloud",
         ARCHSIM_FITS,
         "too close to call with desk",
         true,
         64,
         1,
         {10, ARCHSIM_CALIBRATED, 8, 12, 5},
         2,
         1.5,
         NAN,
         .bill = {1.5, "EUR", true, 2}},
        {"desk",
         ARCHSIM_FITS,
         "",
         true,
         4,
         1,
         {11, ARCHSIM_CALIBRATED, 9, 13, 5},
         1,
         NAN,
         .energy_j = NAN},
        {"phone", ARCHSIM_DOES_NOT_FIT, "does not fit: ram", .cost = NAN, .energy_j = NAN},
    };
    archsim_choice choice = {subject, ARCHSIM_BY_TIME,        60,           0,
                             ranking, ARCHSIM_COUNT(ranking), "Take cloud."};
    archsim_report report = {ARCHSIM_REPORT_CHOICE, .choice = &choice};
    assert_all_formats(&report, "Take cloud.");
    const char *text = written(&report, ARCHSIM_FORMAT_TEXT);
    assert_contains(text, "too close to call with desk");
    assert_contains(text, "does not fit: ram");
    assert_null(strstr(text, "Energy"));
    assert_contains(written(&report, ARCHSIM_FORMAT_SVG), ">1.50 EUR on 64 cores<");
    archsim_rank unsure = {"cloud", .remark = "", .time = {10, ARCHSIM_EXTRAPOLATED, 1, 100, 5},
                           .cost = NAN, .energy_j = 4000};
    archsim_choice alone = {subject, .ranking = &unsure, .rank_count = 1, .answer = ""};
    const char *picture =
        written(&(archsim_report){ARCHSIM_REPORT_CHOICE, .choice = &alone}, ARCHSIM_FORMAT_SVG);
    assert_contains(picture, "l5 4l-5 4"); /* the interval runs off the plot */
    assert_contains(picture, ">2 kJ<");
    json_t *root = written_json(&report, ARCHSIM_FORMAT_JSON);
    const char *best;
    assert_int_equal(json_unpack(root, "{s:[{s:s},{s:n},{s:n}!]}", "ranking", "machine", &best,
                                 "cost", "makespan_s"),
                     0);
    assert_string_equal(best, "cloud");
    json_decref(root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_lists_every_point),
        cmocka_unit_test(a_sweep_states_its_landmarks_and_draws_bands),
        cmocka_unit_test(a_huge_sweep_gives_a_small_picture),
        cmocka_unit_test(an_estimate_shows_its_curve_and_runs),
        cmocka_unit_test(a_validation_has_its_statistics),
        cmocka_unit_test(a_fit_lists_its_parameters),
        cmocka_unit_test(a_choice_ranks_and_remarks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
