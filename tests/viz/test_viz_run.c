/* A run in every format. */
#include <hdf5.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/array.h"
#include "core/base/file.h"
#include "core/base/map.h"
#include "tests/support/reports.h"
#include "viz/gantt/log.h"

/* The published log of an ant colony on two cores (Pomelov and Skopin). */
static made_run *ant_colony(void)
{
    static const char *const names[] = {"colony overhead", "system overhead", "build tours",
                                        "interaction"};
    static const double times[] = {2e-9, 0.02773, 116.45, 2501.26, 2678.82};
    made_run *run = made_run_create(2, 11);
    add_row(run, 0, ARCHSIM_COMPUTE, "read data", 0, 1e-9);
    add_row(run, 0, ARCHSIM_COMPUTE, "precalculate", 1e-9, 2e-9);
    add_row(run, 1, ARCHSIM_WAIT, NULL, 0, 2e-9);
    for (int i = 0; i < 8; i++)
        add_row(run, i % 2, ARCHSIM_COMPUTE, names[i / 2], times[i / 2], times[i / 2 + 1]);
    return run;
}

/* (a a a b) three times: a takes 1 s, b 2 s. */
static made_run *nested_folds(void)
{
    made_run *run = made_run_create(1, 4);
    add_row(run, 0, ARCHSIM_COMPUTE, "a", 0, 1);
    add_fold(run, 0, 2, 1);
    add_row(run, 0, ARCHSIM_TRANSFER, "b", 3, 5)->bytes = 4096;
    add_fold(run, 0, 2, 5);
    return run;
}

static made_run *long_loop(int64_t repeats)
{
    made_run *run = made_run_create(1, 2);
    add_row(run, 0, ARCHSIM_COMPUTE, "step", 0, 1);
    add_fold(run, 0, repeats, 1);
    return run;
}

static double draw(uint64_t a, uint64_t b)
{
    return (double)(archsim_hash(a, b) % 1000 + 1) / 1000;
}

/* Every lane runs its own random mix, which is the worst case for a chart's size. */
static made_run *noise(size_t lanes, int steps)
{
    static const char *const names[] = {"fft", "loop", "scale", "exchange"};
    made_run *run = made_run_create(lanes, lanes * (size_t)steps);
    for (int step = 0; step < steps; step++) {
        for (size_t lane = 0; lane < lanes; lane++) {
            double start_s = run->result.lanes[lane].finish_s;
            add_row(run, (int)lane, step % 4 < 3 ? ARCHSIM_COMPUTE : ARCHSIM_TRANSFER,
                    names[step % 4], start_s, start_s + draw(lane, (uint64_t)step));
        }
    }
    return run;
}

static void the_text_log_expresses_the_published_one(void **state)
{
    (void)state;
    made_run *run = ant_colony();
    const char *log = "Log\n"
                      "  Element  Operation            Start        End     Took    Share\n"
                      "  core 1   read data                0       1 ns  1.00 ns  <0.001%\n"
                      "  core 2   wait                     0       2 ns  2.00 ns  <0.001%\n"
                      "  core 1   precalculate          1 ns       2 ns  1.00 ns  <0.001%\n"
                      "  both     colony overhead       2 ns   27.73 ms  27.7 ms   0.001%\n"
                      "  both     system overhead   27.73 ms   116.45 s    116 s     4.3%\n"
                      "  both     build tours       116.45 s  2501.26 s   2385 s    89.0%\n"
                      "  both     interaction      2501.26 s  2678.82 s    178 s     6.6%\n";
    const char *text = written(&run->report, ARCHSIM_FORMAT_TEXT);
    assert_int_equal(strncmp(text, "job on desk takes 44.6 min with 2 cores\n", 40), 0);
    assert_contains(text, "there is no interval");
    assert_contains(text, "Totals per element");
    assert_contains(text, log);
    assert_contains(written(&run->report, ARCHSIM_FORMAT_FULL_TEXT), log);
    made_run_destroy(run);
}

static void the_text_is_short_unless_asked(void **state)
{
    (void)state;
    made_run *run = noise(300, 8);
    assert_in_range(occurrences(written(&run->report, ARCHSIM_FORMAT_TEXT), "\n"), 5, 40);
    /* 300 lanes exchange twice, and there is one row of totals. */
    assert_int_equal(occurrences(written(&run->report, ARCHSIM_FORMAT_FULL_TEXT), " exchange "),
                     601);
    made_run_destroy(run);
}

static void the_csv_log_expands_nested_folds(void **state)
{
    (void)state;
    made_run *run = nested_folds();
    const char *expected = "element,operation,kind,start_s,end_s\n";
    for (int at = 0; at < 15; at += 5) {
        for (int i = at; i < at + 3; i++)
            expected = text_of("%score 1,a,compute,%d,%d\n", expected, i, i + 1);
        expected = text_of("%score 1,b,transfer,%d,%d\n", expected, at + 3, at + 5);
    }
    assert_string_equal(written(&run->report, ARCHSIM_FORMAT_CSV), expected);
    made_run_destroy(run);
}

static void assert_refused(const made_run *run, const char *name, archsim_status status,
                           const char *why)
{
    archsim_error err;
    assert_int_equal(archsim_report_save(&run->report, scratch_path(name), &err), status);
    assert_contains(err.message, why);
    assert_int_not_equal(access(scratch_path(name), F_OK), 0);
}

static void what_cannot_be_written_is_refused(void **state)
{
    (void)state;
    made_run *run = long_loop(1000000000000);
    assert_refused(run, "long.csv", ARCHSIM_ERR_LIMIT,
                   "1,000,000,000,001 rows, and the limit is 50,000,000");
    assert_refused(run, "long.json", ARCHSIM_ERR_LIMIT, "longer than 292 years");
    assert_refused(run, "long.png", ARCHSIM_ERR_USAGE, "one of: .txt .json .csv .h5 .svg .html");
    assert_refused(run, "long.xml", ARCHSIM_ERR_USAGE, "run cannot write this kind of file");
    run->result.log_count = 0;
    assert_refused(run, "long.svg", ARCHSIM_ERR_USAGE, "needs the run's log");
    archsim_error err;
    assert_int_equal(archsim_report_write(&run->report, ARCHSIM_FORMAT_XML, stdout, &err),
                     ARCHSIM_ERR_USAGE);
    assert_contains(err.message, "run has no such format");
    made_run_destroy(run);
}

static void formats_say_what_they_need(void **state)
{
    (void)state;
    archsim_format format;
    archsim_error err;
    assert_ok(archsim_format_of(ARCHSIM_REPORT_RUN, "a.b/OUT.JSON", &format, &err), &err);
    assert_int_equal(format, ARCHSIM_FORMAT_TRACE);
    assert_ok(archsim_format_of(ARCHSIM_REPORT_SWEEP, "out.json", &format, &err), &err);
    assert_int_equal(format, ARCHSIM_FORMAT_JSON);
    assert_int_equal(archsim_format_needs(ARCHSIM_REPORT_RUN, ARCHSIM_FORMAT_JSON), ARCHSIM_TOTALS);
    assert_int_equal(archsim_format_needs(ARCHSIM_REPORT_RUN, ARCHSIM_FORMAT_SVG), ARCHSIM_LOG);
    assert_int_equal(archsim_format_needs(ARCHSIM_REPORT_SWEEP, ARCHSIM_FORMAT_SVG),
                     ARCHSIM_SUMMARY);
}

static void json_has_the_fixed_fields(void **state)
{
    (void)state;
    made_run *run = ant_colony();
    json_t *root = written_json(&run->report, ARCHSIM_FORMAT_JSON);
    double makespan_s, first_s, second_s, low_s, high_s;
    const char *basis;
    int cores;
    assert_int_equal(json_unpack(root, "{s:F,s:n,s:s,s:i,s:[{s:F},{s:F}!]}", "makespan_s",
                                 &makespan_s, "interval_s", "basis", &basis, "cores", &cores,
                                 "processes", "finish_s", &first_s, "finish_s", &second_s),
                     0);
    assert_that(makespan_s == 2678.82 && cores == 2 && first_s == 2678.82 && second_s == 2678.82);
    assert_string_equal(basis, "datasheet");
    json_decref(root);

    run->prediction.time = (archsim_forecast){2678.82, ARCHSIM_EXTRAPOLATED, 2000.5, 3000, 4};
    run->prediction.subject.seed = UINT64_MAX;
    root = written_json(&run->report, ARCHSIM_FORMAT_JSON);
    assert_int_equal(
        json_unpack(root, "{s:[FF!],s:s}", "interval_s", &low_s, &high_s, "basis", &basis), 0);
    assert_that(low_s == 2000.5 && high_s == 3000);
    assert_string_equal(basis, "extrapolated");
    assert_string_equal(json_string_value(json_object_get(root, "seed")), "18446744073709551615");
    json_decref(root);
    made_run_destroy(run);
}

static double field(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static const json_t *event_called(const json_t *trace, const char *name)
{
    const json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (strcmp(json_string_value(json_object_get(event, "name")), name) == 0)
            return event;
    }
    check_failed(__FILE__, __LINE__, "no event '%s'", name);
}

static void overlapping_operations_get_their_own_lanes(void **state)
{
    (void)state;
    made_run *run = made_run_create(1, 4);
    add_row(run, 0, ARCHSIM_COMPUTE, "first", 0, 2);
    add_row(run, 0, ARCHSIM_COMPUTE, "second", 1, 3);
    add_row(run, 0, ARCHSIM_COMPUTE, "third", 3, 3.0000015);
    add_fold(run, 0, 7, 3);
    json_t *trace = written_json(&run->report, ARCHSIM_FORMAT_TRACE);
    const json_t *second = event_called(trace, "second"), *third = event_called(trace, "third");
    assert_that(field(event_called(trace, "first"), "tid") != field(second, "tid"));
    assert_that(field(third, "tid") == field(second, "tid"));
    assert_that(field(second, "ts") == 1e6 && field(second, "dur") == 2e6 &&
                field(third, "dur") == 1.5);
    assert_that(field(event_called(trace, "folded: repeats 7 more times"), "dur") == 21e6);
    json_decref(trace);
    made_run_destroy(run);
}

static void tracks_are_as_few_as_the_overlap_allows(void **state)
{
    (void)state;
    enum {
        ROWS = 60
    };
    for (uint64_t seed = 0; seed < 40; seed++) {
        made_run *run = made_run_create(1, ROWS);
        for (uint64_t i = 0; i < ROWS; i++) {
            double end_s = 50 + (double)i, took_s = ceil(draw(seed, i) * (double)(seed + 1));
            add_row(run, 0, ARCHSIM_COMPUTE, "work", end_s - took_s, end_s);
        }
        archsim_tracks tracks;
        assert_that(archsim_tracks_assign(&run->result, ARCHSIM_WAITS_APART, &run->arena, &tracks));
        size_t deepest = 0;
        for (size_t i = 0; i < ROWS; i++) {
            size_t depth = 1;
            for (size_t later = i + 1; later < ROWS; later++) {
                bool overlap = run->result.log[later].start_s < run->result.log[i].end_s;
                assert_false(overlap && tracks.of_row[i] == tracks.of_row[later]);
                depth += overlap;
            }
            deepest = depth > deepest ? depth : deepest;
        }
        assert_int_equal(tracks.first[1], deepest);
        made_run_destroy(run);
    }
}

static void read_dataset(hid_t file, const char *name, double *values)
{
    hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    assert_that(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(dataset);
}

static herr_t assert_no_time_stamp(hid_t file, const char *name, const H5O_info_t *info,
                                   void *count)
{
    (void)file, (void)name;
    assert_that(info->atime == 0 && info->mtime == 0 && info->ctime == 0 && info->btime == 0);
    ++*(int *)count;
    return 0;
}

static void hdf5_reads_back_and_is_repeatable(void **state)
{
    (void)state;
    made_run *run = nested_folds();
    archsim_error err;
    char *bytes[2];
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(archsim_report_save(&run->report, scratch_path("run.h5"), &err), &err);
        assert_ok(archsim_file_read(scratch_path("run.h5"), &bytes[i], &sizes[i], &err), &err);
    }
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
    free(bytes[0]);
    free(bytes[1]);

    hid_t file = H5Fopen(scratch_path("run.h5"), H5F_ACC_RDONLY, H5P_DEFAULT);
    double values[4] = {0};
    int objects = 0;
    H5Ovisit(file, H5_INDEX_NAME, H5_ITER_INC, assert_no_time_stamp, &objects);
    assert_in_range(objects, 20, 200);
    read_dataset(file, "log/end_s", values);
    assert_memory_equal(values, ((double[]){1, 3, 5, 15}), sizeof values);
    read_dataset(file, "log/repeats", values);
    assert_memory_equal(values, ((double[]){0, 2, 0, 2}), sizeof values);
    read_dataset(file, "processes/finish_s", values);
    hid_t attribute = H5Aopen(file, "makespan_s", H5P_DEFAULT);
    H5Aread(attribute, H5T_NATIVE_DOUBLE, values + 1);
    assert_that(values[0] == 5 && values[1] == 15);
    H5Aclose(attribute);
    H5Fclose(file);
    made_run_destroy(run);
}

static void a_long_fold_leaves_room_for_the_simulated_part(void **state)
{
    (void)state;
    made_run *run = long_loop(999999);
    const char *svg = written(&run->report, ARCHSIM_FORMAT_SVG);
    assert_that(xpath_number(svg, "//s:g[starts-with(s:title, 'step')]/s:rect/@width") > 700);
    assert_contains(svg, ">999,999 repeats<");
    made_run_destroy(run);
}

static void a_label_avoids_the_fold_across_its_bar(void **state)
{
    (void)state;
    made_run *run = made_run_create(1, 2);
    run->result.log[run->result.log_count++] =
        (archsim_log_row){.start_s = 0.01, .end_s = 100, .kind = ARCHSIM_FOLD, .repeats = 9};
    add_row(run, 0, ARCHSIM_COMPUTE, "long", 0, 101);
    const char *svg = written(&run->report, ARCHSIM_FORMAT_SVG);
    assert_that(
        xpath_number(svg, "//s:g/s:text[. = 'long']/@x") >
        xpath_number(svg, "//s:rect[@fill = '#f6f1e4']/@x + //s:rect[@fill = '#f6f1e4']/@width"));
    made_run_destroy(run);
}

static void charts_stay_small(void **state)
{
    (void)state;
    static const struct {
        size_t lanes;
        int steps;
    } sizes[] = {{3, 20000}, {1000, 100}, {100000, 2}};
    for (size_t i = 0; i < ARCHSIM_COUNT(sizes); i++) {
        made_run *run = noise(sizes[i].lanes, sizes[i].steps);
        const char *svg = written(&run->report, ARCHSIM_FORMAT_SVG);
        assert_in_range(strlen(svg), 2000, 200000);
        assert_that(xpath_number(svg, "/s:svg/@height") < 900);
        assert_in_range(strlen(written(&run->report, ARCHSIM_FORMAT_HTML)), 2000, 4000000);
        made_run_destroy(run);
    }
}

/* The width that one colour has in a chart of one band. */
static double painted(const char *svg, const char *colour)
{
    const char *opening = text_of("<path fill=\"%s\" d=\"", colour), *found = strstr(svg, opening);
    assert_that(found);
    double width = 0;
    for (const char *at = found + strlen(opening); *at == 'M'; at += 1 + strcspn(at + 1, "M\""))
        width += strtod(at + strcspn(at, "H") + 1, NULL) - strtod(at + 1, NULL);
    return width;
}

static void operations_under_a_pixel_keep_their_share(void **state)
{
    (void)state;
    made_run *run = made_run_create(1, 20000);
    for (int i = 0; i < 10000; i++) {
        add_row(run, 0, ARCHSIM_COMPUTE, "work", i, i + 0.8);
        add_row(run, 0, ARCHSIM_TRANSFER, "send", i + 0.8, i + 1);
    }
    const char *svg = written(&run->report, ARCHSIM_FORMAT_SVG);
    assert_close(painted(svg, "#2f6fb5") / painted(svg, "#e8892b"), 4, 0.02);
    made_run_destroy(run);
}

static void hostile_names_stay_text(void **state)
{
    (void)state;
    const char *name = "=\"</script><b x='1'>&,\x1b\xff";
    made_run *run = made_run_create(1, 1);
    add_row(run, 0, ARCHSIM_TRANSFER, name, 0, 1)->peer = 0;
    run->result.lanes[0].element = run->report.command = name;
    run->prediction.subject = (archsim_subject){name, name, name, .notes = &name, .note_count = 1};
    assert_that(xpath_number(written(&run->report, ARCHSIM_FORMAT_SVG), "count(//s:b)") == 0);
    const char *page = written(&run->report, ARCHSIM_FORMAT_HTML);
    assert_int_equal(occurrences(page, "</script>"), 3);
    assert_int_equal(occurrences(page, "<b "), 0);
    assert_null(strchr(written(&run->report, ARCHSIM_FORMAT_FULL_TEXT), '\x1b'));
    assert_int_equal(occurrences(written(&run->report, ARCHSIM_FORMAT_CSV), "\"'=\"\"</script>"),
                     2);
    json_t *root = written_json(&run->report, ARCHSIM_FORMAT_JSON);
    assert_string_equal(json_string_value(json_object_get(root, "machine")),
                        "=\"</script><b x='1'>&,\x1b\xef\xbf\xbd");
    json_decref(root);
    json_decref(written_json(&run->report, ARCHSIM_FORMAT_TRACE));
    made_run_destroy(run);
}

static void a_run_that_takes_no_time_has_every_format(void **state)
{
    (void)state;
    made_run *run = made_run_create(2, 1);
    add_row(run, 0, ARCHSIM_COMPUTE, "nothing", 0, 0);
    const char *svg = written(&run->report, ARCHSIM_FORMAT_SVG);
    assert_that(xpath_number(svg, "count(//s:text[. = 'core 2'])") == 1);
    assert_null(strstr(svg, "nan"));
    assert_null(strstr(written(&run->report, ARCHSIM_FORMAT_FULL_TEXT), "nan"));
    assert_null(strstr(written(&run->report, ARCHSIM_FORMAT_HTML), "nan"));
    json_decref(written_json(&run->report, ARCHSIM_FORMAT_JSON));
    made_run_destroy(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_log_expresses_the_published_one),
        cmocka_unit_test(the_text_is_short_unless_asked),
        cmocka_unit_test(the_csv_log_expands_nested_folds),
        cmocka_unit_test(what_cannot_be_written_is_refused),
        cmocka_unit_test(formats_say_what_they_need),
        cmocka_unit_test(json_has_the_fixed_fields),
        cmocka_unit_test(overlapping_operations_get_their_own_lanes),
        cmocka_unit_test(tracks_are_as_few_as_the_overlap_allows),
        cmocka_unit_test(hdf5_reads_back_and_is_repeatable),
        cmocka_unit_test(a_long_fold_leaves_room_for_the_simulated_part),
        cmocka_unit_test(a_label_avoids_the_fold_across_its_bar),
        cmocka_unit_test(charts_stay_small),
        cmocka_unit_test(operations_under_a_pixel_keep_their_share),
        cmocka_unit_test(hostile_names_stay_text),
        cmocka_unit_test(a_run_that_takes_no_time_has_every_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
