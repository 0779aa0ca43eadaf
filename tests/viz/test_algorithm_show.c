#include <jansson.h>
#include <string.h>

#include "archsim/algorithm.h"
#include "tests/support/algorithms.h"
#include "tests/support/check.h"
#include "viz/algorithm/write.h"

static const char solver[] =
    "<param name='n' default='1024' type='whole' min='procs' about='Points'/>"
    "<param name='chunk' default='n / procs'/>"
    "<param name='sum' default='ring' choices='ring tree'/>"
    "<let name='others' value='1 / (procs - 1)'/>"
    "<block name='b'><measured count='10'>1ms 3ms</measured></block>"
    "<procedure name='sweep' args='points'><compute name='sweep' block='b' "
    "count='points'/></procedure>"
    "<process><repeat times='10'>"
    "<call procedure='sweep' points='n - 2'/><call procedure='sweep' name='edge' points='2'/>"
    "<if test='rank'><send to='0' size='1kB'/></if><else><parallel><receive/></parallel></else>"
    "<allreduce type='double' count='1' algorithm='sum'/></repeat></process>";

static archsim_error err;

static const char *written(const archsim_algorithm *algorithm, const archsim_run_options *options,
                           archsim_format format)
{
    const char *path = scratch_path("written");
    FILE *file = fopen(path, "w");
    assert_that(file);
    archsim_status status = archsim_algorithm_write(algorithm, options, format, file, &err);
    fclose(file);
    return status == ARCHSIM_OK ? file_text(path) : text_of("failed: %s", err.message);
}

static void text_has_parameters_blocks_and_tree(void **state)
{
    (void)state;
    assert_string_equal(written(algorithm_holding(solver), NULL, ARCHSIM_FORMAT_TEXT),
                        "a\n\nParameters\n"
                        "  n      1024        Points\n"
                        "  chunk  n / procs\n"
                        "  sum    ring        (ring, tree)\n"
                        "\nBlocks\n"
                        "  b: 2.00 ms +- 1.00 ms for a count of 10, from 2 timings\n"
                        "\nprocess\n"
                        "  repeat 10 times\n"
                        "    call sweep(points = n - 2)\n"
                        "    call edge: sweep(points = 2)\n"
                        "    if rank\n"
                        "      send 1kB, to 0\n"
                        "    else\n"
                        "      parallel\n"
                        "        receive from any\n"
                        "    allreduce double[1], by parameter sum\n"
                        "procedure sweep\n"
                        "  compute sweep: block b, count points\n");
}

static void settings_and_cores_are_applied_and_checked(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = algorithm_holding(solver);
    archsim_run_options options = {.cores = 8,
                                   .threads = 2,
                                   .settings = &(archsim_setting){"n", "100", 0},
                                   .setting_count = 1};
    assert_contains(written(algorithm, &options, ARCHSIM_FORMAT_TEXT), "chunk  25\n");
    options.cores = 400;
    assert_contains(written(algorithm, &options, ARCHSIM_FORMAT_DOT), "must be at least 200");
}

static const char *tree_of(const char *content, const archsim_result *result)
{
    const char *path = scratch_path("tree");
    FILE *file = fopen(path, "w");
    assert_that(file);
    assert_ok(archsim_algorithm_write_tree(algorithm_holding(content), result, file, &err), &err);
    fclose(file);
    return file_text(path);
}

static void the_tree_shows_each_operations_time_once(void **state)
{
    (void)state;
    /* What is busy or waits may overlap, and add up to more than the run. */
    archsim_operation_total totals[] = {{.calls = 20, .busy_s = 10, .critical_s = 5},
                                        {.calls = 20, .busy_s = 2, .critical_s = 1},
                                        {0},
                                        {0},
                                        {.calls = 20, .busy_s = 20, .wait_s = 17, .critical_s = 4}};
    archsim_result result = {.makespan_s = 10, .operations = totals, .operation_count = 5};
    const char *text = tree_of(solver, &result);
    assert_contains(text, "6.00 s  60.0%    compute sweep");
    assert_contains(text, "4.00 s  40.0%      allreduce");
}

static void statements_of_one_name_share_a_time(void **state)
{
    (void)state;
    archsim_operation_total total = {.calls = 2, .critical_s = 3};
    const char *text =
        tree_of("<process><sleep name='x' time='1s'/><sleep name='x' time='2s'/></process>",
                &(archsim_result){.makespan_s = 3, .operations = &total, .operation_count = 1});
    assert_contains(text, "3.00 s 100.0%    sleep x: 1s\n    counted above    sleep x: 2s");
}

static void json_holds_values_and_the_tree(void **state)
{
    (void)state;
    json_t *document =
        json_loads(written(algorithm_holding(solver), NULL, ARCHSIM_FORMAT_JSON), 0, NULL);
    int n = 0;
    double mean_s = 0;
    const char *sum = "";
    const char *kind = "";
    assert_int_equal(json_unpack(document, "{s[{si}{sn}{ss}] s[{sf}] s{s[{ss}]}}", "parameters",
                                 "value", &n, "value", "value", &sum, "blocks", "mean_s", &mean_s,
                                 "tree", "children", "kind", &kind),
                     0);
    assert_int_equal(n, 1024);
    assert_string_equal(sum, "ring");
    assert_close(mean_s, 0.002, 1e-12);
    assert_string_equal(kind, "repeat");
    json_decref(document);
}

static void a_large_graph_collapses_by_name(void **state)
{
    (void)state;
    const char *tasks = "<compute name='split' on='x' time='1s'/>";
    const char *unlike = tasks;
    for (int i = 0; i < 95; i++) {
        tasks = text_of("%s<transfer name='ship%d' from='x' to='y' size='1B' after='split'/>"
                        "<compute name='work%d' on='y' time='1s' after='ship%d'/>",
                        tasks, i, i, i);
        unlike = text_of("%s<compute name='%c%c' on='x' time='1s' after='split'/>", unlike,
                         'a' + i / 10, 'a' + i % 10);
    }
    const archsim_algorithm *algorithm = algorithm_holding(tasks);
    assert_contains(written(algorithm, NULL, ARCHSIM_FORMAT_TEXT),
                    "graph: 191 operations\n  compute split: 1s, on x\n  transfer ship*: 95 of "
                    "them; after split\n"
                    "  compute work*: 95 of them; after ship*\n");
    assert_contains(written(algorithm, NULL, ARCHSIM_FORMAT_DOT), "n1 -> n2");
    assert_contains(written(algorithm_holding(unlike), NULL, ARCHSIM_FORMAT_TEXT),
                    "compute part 12: 8 of them; after part 1\n");
}

static void names_stay_text_in_a_picture(void **state)
{
    (void)state;
    const char *svg =
        written(algorithm_holding("<process><repeat times='2'><parallel/></repeat>"
                                  "<compute name='&lt;b>\"&amp;\\N' count='1 &lt; 2'/></process>"),
                NULL, ARCHSIM_FORMAT_SVG);
    assert_contains(svg, "&lt;b&gt;&quot;&amp;\\N");
}

static void a_picture_joins_the_operations_that_run(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = algorithm_holding(
        "<param name='fused' default='0'/>"
        "<procedure name='sum' args='twice'><allreduce name='dot' size='8B'/>"
        "<if test='twice'><allreduce name='norm' size='16B'/></if></procedure>"
        "<process><repeat times='2 * 5'><compute name='product' time='1s'/>"
        "<call procedure='sum' twice='not fused'/></repeat>"
        "<if test='rank lt 3'><if test='rank gt 5'><compute name='never' time='1s'/></if>"
        "<compute name='report' time='2s'/></if></process>");
    archsim_run_options options = {.cores = 8};
    const char *dot = written(algorithm, &options, ARCHSIM_FORMAT_DOT);
    assert_contains(dot, "<10 times>");
    assert_contains(dot, "allreduce 16 B");
    assert_contains(dot, "2.00 s, on 3 of 8 ranks");
    assert_null(strstr(dot, "never"));
    assert_null(strstr(dot, "n4"));
    for (int i = 0; i < 3; i++)
        assert_contains(dot, text_of("n%d -> n%d ", i, i + 1));

    options.settings = &(archsim_setting){"fused", NULL, 1};
    options.setting_count = 1;
    assert_null(strstr(written(algorithm, &options, ARCHSIM_FORMAT_DOT), "<norm"));
}

static void a_copy_needs_none_of_the_includes(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = algorithm_holding(solver);
    assert_string_equal(written(algorithm, NULL, ARCHSIM_FORMAT_XML),
                        file_text(scratch_path("a.xml")));

    scratch_file("t.csv", "seconds\n2\n");
    scratch_file("part.xml", "<algorithm><!-- why --><block name='b' file='t.csv'/></algorithm>");
    algorithm = algorithm_holding("<include file='part.xml'/><include "
                                  "file='part.xml'/><process><compute block='b'/></process>");
    const char *copy = written(algorithm, NULL, ARCHSIM_FORMAT_XML);
    assert_null(strstr(copy, "<include"));
    assert_contains(copy, "<!-- why --><block name=\"b\" file=\"/");

    for (size_t i = 0; archsim_algorithm_builtin(i); i++) {
        algorithm = algorithm_at(archsim_algorithm_builtin(i));
        const char *text = written(algorithm, NULL, ARCHSIM_FORMAT_TEXT);
        assert_contains(text, "\nprocess");
        algorithm =
            algorithm_at(scratch_file("copy.xml", written(algorithm, NULL, ARCHSIM_FORMAT_XML)));
        assert_null(archsim_algorithm_path(algorithm, 1));
        assert_string_equal(written(algorithm, NULL, ARCHSIM_FORMAT_TEXT), text);
    }
}

static void the_extension_chooses_the_format(void **state)
{
    (void)state;
    archsim_format format;
    assert_ok(archsim_format_of(ARCHSIM_REPORT_ALGORITHM, "a.b/c.SVG", &format, &err), &err);
    assert_int_equal(format, ARCHSIM_FORMAT_SVG);
    assert_int_equal(archsim_format_of(ARCHSIM_REPORT_ALGORITHM, "c.png", &format, &err),
                     ARCHSIM_ERR_USAGE);
    assert_contains(err.message, ".svg .xml .dot");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_has_parameters_blocks_and_tree),
        cmocka_unit_test(settings_and_cores_are_applied_and_checked),
        cmocka_unit_test(the_tree_shows_each_operations_time_once),
        cmocka_unit_test(statements_of_one_name_share_a_time),
        cmocka_unit_test(json_holds_values_and_the_tree),
        cmocka_unit_test(a_large_graph_collapses_by_name),
        cmocka_unit_test(a_picture_joins_the_operations_that_run),
        cmocka_unit_test(names_stay_text_in_a_picture),
        cmocka_unit_test(a_copy_needs_none_of_the_includes),
        cmocka_unit_test(the_extension_chooses_the_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
