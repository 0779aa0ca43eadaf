/* Run tables, and runs made in memory. */
#include <math.h>

#include "archsim/runs.h"
#include "tests/support/check.h"

static int set_up(void **state)
{
    return archsim_runs_create((archsim_runs **)state, NULL) != ARCHSIM_OK;
}

static int tear_down(void **state)
{
    archsim_runs_destroy(*state);
    return 0;
}

static const archsim_measured_run *read_text(archsim_runs *runs, const char *text, size_t expected)
{
    archsim_error err;
    assert_ok(archsim_runs_read(runs, scratch_file("runs.csv", text), &err), &err);
    size_t count;
    const archsim_measured_run *items = archsim_runs_items(runs, &count);
    assert_int_equal(count, expected);
    return items;
}

static void a_row_gives_its_layout_and_its_other_cells(void **state)
{
    const archsim_measured_run *runs = read_text(*state,
                                                 "n,cores,threads,per_node,seconds,who\n"
                                                 "64,8,2,1,1.5,ann\n"
                                                 ",4,,,250ms,\n",
                                                 2);
    assert_close(runs[0].seconds, 1.5, 0);
    assert_true(runs[0].cores == 8 && runs[0].threads == 2 && runs[0].per_node == 1);
    assert_int_equal(runs[0].value_count, 2);
    assert_string_equal(runs[0].values[0].text, "64");
    assert_string_equal(runs[0].values[1].text, "ann");
    assert_true(isnan(runs[0].values[1].number));
    assert_close(runs[1].seconds, 0.25, 1e-15);
    assert_true(runs[1].threads == 0 && runs[1].value_count == 0 && runs[1].line == 3);
}

static void a_spreadsheets_marks_and_units_apply_to_every_column(void **state)
{
    const archsim_measured_run *run =
        read_text(*state, "Cores;Time (min);wire [GB/s];share\r\n8;1,5;2,5;0,25\r\n", 1);
    assert_close(run->seconds, 90, 1e-15);
    assert_close(run->values[0].number, 2.5e9, 1e-15);
    assert_contains(run->values[0].text, "B/s");
    assert_string_equal(run->values[1].text, "0.25");
}

static void points_may_part_a_parameters_thousands(void **state)
{
    const archsim_measured_run *run = read_text(*state, "n;cores;seconds\n4.096;8;1.070,25\n", 1);
    assert_string_equal(run->values[0].text, "4096");
}

static void a_choice_that_reads_as_a_quantity_stays_as_written(void **state)
{
    const archsim_measured_run *run = read_text(*state, "tiles,io,cores,seconds\n2d,yes,8,1\n", 1);
    assert_string_equal(run->values[0].text, "2d");
    assert_string_equal(run->values[1].text, "yes");
}

static void neither_the_time_of_day_nor_a_total_is_a_measurement(void **state)
{
    const archsim_measured_run *run =
        read_text(*state, "time,cores,elapsed\n14:20:05,8,30\n15:00:00,4,50\nTotal,12,80\n", 2);
    assert_close(run->seconds, 30, 0);
}

static void a_bad_table_names_its_line_and_adds_nothing(void **state)
{
    static const char *const cases[][2] = {
        {"cores,seconds\n1,2\n2,0\n", "runs.csv:3: a run cannot take 0 seconds"},
        {"cores,seconds\n0,2\n", "runs.csv:2: a run cannot use 0 cores"},
        {"cores,seconds\n9223372036854775807,2\n",
         "runs.csv:2: cores, threads and per_node are at"},
        {"cores,threads,seconds\n2,-1,2\n", "runs.csv:2: threads and per_node cannot be negative"},
        {"cores,seconds\n1,fast\n", "runs.csv:2: 'fast'"},
        {"n;cores;seconds\n4.096;1;2,5\n", "runs.csv:2: '4.096' in column 'n' is ambiguous"},
        {"cores,speed\n1,2\n", "no column 'seconds'"},
        {"cores,seconds\n", "the table has no runs"},
    };
    read_text(*state, "cores,seconds\n1,2\n", 1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        archsim_error err;
        assert_int_equal(archsim_runs_read(*state, scratch_file("runs.csv", cases[i][0]), &err),
                         ARCHSIM_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
        size_t count;
        archsim_runs_items(*state, &count);
        assert_int_equal(count, 1);
    }
}

static void a_run_from_memory_is_copied(void **state)
{
    char name[] = "nx";
    archsim_setting value = {name, NULL, 128};
    archsim_measured_run run = {.seconds = 2, .cores = 4, .values = &value, .value_count = 1};
    archsim_error err;
    assert_ok(archsim_runs_add(*state, &run, &err), &err);
    name[1] = 'y';
    value.number = 0;
    size_t count;
    const archsim_measured_run *kept = archsim_runs_items(*state, &count);
    assert_string_equal(kept->values[0].name, "nx");
    assert_close(kept->values[0].number, 128, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_row_gives_its_layout_and_its_other_cells),
        TEST(a_spreadsheets_marks_and_units_apply_to_every_column),
        TEST(points_may_part_a_parameters_thousands),
        TEST(a_choice_that_reads_as_a_quantity_stays_as_written),
        TEST(neither_the_time_of_day_nor_a_total_is_a_measurement),
        TEST(a_bad_table_names_its_line_and_adds_nothing),
        TEST(a_run_from_memory_is_copied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
