/* A machine as text, JSON, DOT, SVG and a copy. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "archsim/machine.h"
#include "tests/support/machines.h"
#include "tests/support/reports.h"
#include "viz/machine/write.h"

static const char *shown(const char *name, archsim_format format,
                         const archsim_run_options *options)
{
    archsim_error err;
    const char *path = scratch_path("shown");
    FILE *file = fopen(path, "w");
    assert_that(file);
    archsim_status status =
        archsim_machine_write(hardware_at(name, 0, NULL)->machine, options, format, file, &err);
    fclose(file);
    return status == ARCHSIM_OK ? file_text(path) : text_of("%s", err.message);
}

static void the_summary_gives_sizes_and_parameters(void **state)
{
    (void)state;
    const char *text = shown("salomon", ARCHSIM_FORMAT_TEXT, NULL);
    assert_contains(text, "salomon: 1,008 nodes, 24,192 cores, 864 phi\n");
    assert_contains(text, "a 7-D hypercube of 112 switches");
    assert_contains(text, "128 GiB  960 Gflop/s  2 phi");
    assert_contains(text, "net_bandwidth");
    assert_contains(text, "qprod");
    /* A leaf has 6 nodes below, and 2 links of their speed above. */
    const char *tree =
        machine_file(NODE_PART "<topology kind='fat-tree' shape='6, 2' up='1, 2'>"
                               "<use part='node' count='12'/><link bandwidth='1GB/s'/></topology>");
    assert_contains(shown(tree, ARCHSIM_FORMAT_TEXT, NULL), "4 switches, oversubscribed 3:1.");
    assert_null(strstr(shown("karolina", ARCHSIM_FORMAT_TEXT, NULL), "oversubscribed"));
}

static void json_follows_the_options(void **state)
{
    (void)state;
    archsim_setting setting = {"sockets", "1", 0};
    archsim_run_options options = {.cores = 100, .settings = &setting, .setting_count = 1};
    json_t *json = json_loads(shown("generic", ARCHSIM_FORMAT_JSON, &options), 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(json, "nodes")), 7);
    assert_int_equal(json_integer_value(json_object_get(json, "cores")), 112);
    assert_true(json_is_true(json_object_get(json, "grows")));
    json_decref(json);
    options.cores = 2000000000;
    assert_contains(shown("generic", ARCHSIM_FORMAT_JSON, &options), "more than 10^9 elements");
    setting.name = "socket";
    assert_contains(shown("generic", ARCHSIM_FORMAT_TEXT, &options), "did you mean 'sockets'?");
}

static void each_part_is_drawn_once(void **state)
{
    (void)state;
    const char *dot = shown("salomon", ARCHSIM_FORMAT_DOT, NULL);
    assert_int_equal(occurrences(dot, "core × 12"), 1);
    assert_int_equal(occurrences(dot, "socket × 2"), 2);
    assert_contains(dot, "node × 576");
    assert_contains(dot, "to another socket");
    assert_int_equal(occurrences(dot, "controller"), 0);
    for (size_t i = 0; archsim_machine_builtin(i); i++)
        assert_true(xpath_number(shown(archsim_machine_builtin(i), ARCHSIM_FORMAT_SVG, NULL),
                                 "count(//s:g[@class='edge'])") >= 2);
}

static void names_stay_text(void **state)
{
    (void)state;
    const char *path = machine_file("<memory name='&lt;b&gt;\"\\N'/>");
    assert_close(xpath_number(shown(path, ARCHSIM_FORMAT_SVG, NULL),
                              "count(//s:text[contains(., '<b>\"\\N')])"),
                 1, 0);
    const char *svg = shown(SOURCE_DIR "/tests/arch/everything.xml", ARCHSIM_FORMAT_SVG, NULL);
    assert_close(xpath_number(svg, "count(//s:text[contains(., '100 MB/s, 10 ms')])"), 1, 0);
}

static void a_crowd_shares_boxes(void **state)
{
    (void)state;
    const char *hosts = "<router id='r'/><link id='l' bandwidth='1GBps'/>";
    for (int i = 0; i < 200; i++)
        hosts = text_of("%s<host id='h%d' speed='%dGf'/><route src='h%d' dst='r'><link_ctn id='l'/>"
                        "</route>",
                        hosts, i, i < 100 ? 1 : i, i);
    const char *dot = shown(platform_file(text_of("<zone id='z' routing='Floyd'>%s</zone>", hosts)),
                            ARCHSIM_FORMAT_DOT, NULL);
    assert_contains(dot, "h0... × 100");
    assert_contains(dot, "of various kinds");
    assert_in_range(occurrences(dot, " -> n"), 2, 24);
}

static void a_copy_loads_as_the_same_machine(void **state)
{
    (void)state;
    archsim_error err;
    archsim_format format;
    assert_ok(archsim_format_of(ARCHSIM_REPORT_MACHINE, "copy.XML", &format, &err), &err);
    const char *copy = scratch_file("copy.xml", shown("barbora", format, NULL));
    assert_string_equal(shown(copy, ARCHSIM_FORMAT_JSON, NULL),
                        shown("barbora", ARCHSIM_FORMAT_JSON, NULL));
    assert_int_equal(archsim_format_of(ARCHSIM_REPORT_MACHINE, "a.png", &format, &err),
                     ARCHSIM_ERR_USAGE);
    assert_contains(err.message, "show cannot write this kind");
}

static void a_copy_elsewhere_finds_what_it_includes(void **state)
{
    (void)state;
    scratch_file("node.xml", shown("anselm", ARCHSIM_FORMAT_XML, NULL));
    const char *original =
        scratch_file("site.xml", "<machine name='site'><include file='node.xml' as='a'/>"
                                 "<include file='barbora' as='b'/><use part='a'/></machine>");
    assert_int_equal(mkdir(scratch_path("elsewhere"), 0700), 0);
    const char *copy =
        scratch_file("elsewhere/copy.xml", shown(original, ARCHSIM_FORMAT_XML, NULL));
    assert_string_equal(shown(copy, ARCHSIM_FORMAT_TEXT, NULL),
                        shown(original, ARCHSIM_FORMAT_TEXT, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_gives_sizes_and_parameters),
        cmocka_unit_test(json_follows_the_options),
        cmocka_unit_test(each_part_is_drawn_once),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_crowd_shares_boxes),
        cmocka_unit_test(a_copy_loads_as_the_same_machine),
        cmocka_unit_test(a_copy_elsewhere_finds_what_it_includes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
