/* The calibration file, and which one a pair of files gets. */

#include "core/base/builtin.h"
#include "tests/support/schema.h"
#include "tests/support/studies.h"

#define SCHEMA SOURCE_DIR "/core/calibration/calibration.xsd"
#define COST "<parameter name='cost' value='2us' factor='1.1' prior='1us' prior-factor='3'/>"

static const char *text_written(const archsim_calibration *calibration)
{
    const char *path = scratch_path("written.xml");
    FILE *file = fopen(path, "w");
    assert_that(file);
    archsim_error err;
    assert_ok(archsim_calibration_write(calibration, file, &err), &err);
    fclose(file);
    return file_text(path);
}

static void what_is_written_is_valid_and_reads_back_the_same(void **state)
{
    (void)state;
    archsim_calibration *first = calibration_holding(
        "<source>a &amp; &lt;b&gt;.csv</source>" COST
        "<parameter name='wire' of='machine' value='1GB/s / 3' factor='1.2' prior='1GB/s' "
        "prior-factor='2' correlations='-0.25'/>"
        "<range name='cores' low='2' high='64'/><left-out error='-0.125' cores='2'/>");
    const char *text = text_written(first);
    assert_string_equal(schema_objection(SCHEMA, scratch_path("written.xml")), "");
    archsim_calibration *second;
    archsim_error err;
    assert_ok(archsim_calibration_load(scratch_path("written.xml"), &second, &err), &err);
    assert_string_equal(second->sources[0], "a & <b>.csv");
    assert_close(second->parameters[0].value, 2e-6, 1e-15);
    assert_string_equal(second->parameters[1].unit, "B/s");
    assert_true(second->parameters[1].value == 1e9 / 3 && second->parameters[1].of_machine);
    assert_close(second->parameters[1].correlations[0], -0.25, 0);
    assert_close(second->left_out[0].error, -0.125, 0);
    assert_string_equal(text_written(second), text);
    archsim_calibration_destroy(first);
    archsim_calibration_destroy(second);
}

static const char *fault_in(const char *xml)
{
    archsim_calibration *calibration;
    archsim_error err;
    assert_int_not_equal(archsim_calibration_load(scratch_file("c.xml", xml), &calibration, &err),
                         ARCHSIM_OK);
    assert_null(calibration);
    return text_of("%s", err.message);
}

static void faults_name_their_line(void **state)
{
    (void)state;
    assert_contains(fault_in("<machine/>"), "c.xml:1: this is <machine>, not a calibration");
    assert_contains(fault_in("<calibration version='3' novel='1'/>"), "format version 3");
    const char *many = "";
    for (int i = 0; i <= ARCHSIM_MAX_FITTED; i++)
        many = text_of("%s%s", many, COST);
    const char *const cases[][2] = {
        {"<rang/>", "did you mean 'range'"},
        {"<range name='n' low='4' high='2'/>", "c.xml:2: high is 2; it must be at least 4"},
        {"<parameter name='x' value='1s' factor='1' prior='1B' prior-factor='2'/>", "c.xml:2: "},
        {"<parameter name='x' value='1' factor='0.5' prior='1' prior-factor='2'/>", "at least 1"},
        {COST
         "<parameter name='x' value='1' factor='1' prior='1' prior-factor='2' correlations='2'/>",
         "c.xml:2: correlations needs 1 numbers"},
        {many, "at most 64 parameters"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_contains(
            fault_in(text_of(
                "<calibration version='1' machine='m' algorithm='a' runs='1'>\n%s</calibration>",
                cases[i][0])),
            cases[i][1]);
}

/* The machine that the selected calibration was made on, "" for none, or the error. */
static const char *selected(const char *machine_name, const char *algorithm, const char *choice)
{
    archsim_machine *machine;
    archsim_calibration *calibration;
    archsim_error err;
    assert_ok(archsim_machine_load(machine_name, &machine, &err), &err);
    archsim_status status =
        archsim_calibration_select(machine, algorithm_at(algorithm), choice, &calibration, &err);
    const char *found = calibration ? calibration->machine : "";
    found = text_of("%s", status == ARCHSIM_OK ? found : err.message);
    archsim_calibration_destroy(calibration);
    archsim_machine_destroy(machine);
    return found;
}

static void only_a_pair_of_built_ins_gets_a_shipped_calibration(void **state)
{
    (void)state;
    assert_string_equal(selected("anselm", "kwave-omp", NULL), "anselm");
    assert_string_equal(selected("anselm", "kwave-omp", "none"), "");
    assert_string_equal(selected("barbora", "kwave-omp", NULL), "");
    assert_string_equal(selected("barbora", "kwave-omp", "salomon"), "salomon");
    assert_contains(selected("barbora", "kwave-omp", "karolina"),
                    "no calibration of kwave-omp on karolina");
    assert_contains(selected("barbora", "kwave-omp", "absent.xml"), "absent.xml");
    const char *machine_copy =
        scratch_file("anselm.xml", archsim_builtin_find(archsim_builtin_machines, "anselm")->bytes);
    assert_string_equal(selected(machine_copy, "kwave-omp", NULL), "");
    const char *namesake = scratch_file(
        "kwave-omp.xml",
        "<algorithm name='kwave-omp'><process><compute time='1s'/></process></algorithm>");
    assert_string_equal(selected("anselm", namesake, NULL), "");
}

static void the_shipped_ones_are_valid(void **state)
{
    (void)state;
    assert_non_null(archsim_builtin_calibrations[0].name);
    for (const archsim_builtin *row = archsim_builtin_calibrations; row->name; row++)
        assert_string_equal(schema_objection(SCHEMA, scratch_file(row->file, row->bytes)), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_valid_and_reads_back_the_same),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(only_a_pair_of_built_ins_gets_a_shipped_calibration),
        cmocka_unit_test(the_shipped_ones_are_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
