#include <math.h>
#include <string.h>

#include "core/expr/params.h"
#include "tests/support/check.h"

static archsim_arena arena;
static archsim_params machine, algorithm;
static archsim_value values[16];
static archsim_error err;

static int tear_down(void **state)
{
    (void)state;
    archsim_params_clear(&machine);
    archsim_params_clear(&algorithm);
    archsim_arena_clear(&arena);
    return 0;
}

/* Entry 0 is the given `cores`. */
static archsim_status declare(archsim_params *params, const char *elements)
{
    archsim_params_clear(params);
    const char *text = text_of("<a>%s</a>", elements);
    const archsim_xml *root;
    assert_ok(archsim_xml_parse("f.xml", text, strlen(text), &arena, &root, &err), &err);
    ARCHSIM_TRY(archsim_params_add(
        params, &(archsim_param){.name = "cores", .kind = ARCHSIM_PARAM_GIVEN}, &arena, &err));
    for (const archsim_xml *child = root->children; child; child = child->next)
        ARCHSIM_TRY(archsim_params_read(params, child, &arena, &err));
    return ARCHSIM_OK;
}

static archsim_status resolve(const archsim_setting *settings, size_t count)
{
    values[0] = archsim_integer(4);
    return archsim_params_resolve(&machine, &algorithm, false, settings, count, values, &err);
}

static void declare_both(void)
{
    assert_ok(
        declare(&machine, "<param name='wire' default='1GB/s'/><param name='n' default='1'/>"),
        &err);
    assert_ok(
        declare(&algorithm,
                "<param name='n' default='100' type='whole' min='cores' max='1e6' about='Points'/>"
                "<param name='m' default='2 * n'/>"
                "<let name='share' value='8B * m / cores'/>"
                "<param name='cost' default='1us' fit='3'/>"
                "<param name='fast' default='true' type='flag'/>"
                "<param name='layout' default='slab' choices='pencil slab 3-d'/>"),
        &err);
}

static void settings_come_before_defaults(void **state)
{
    (void)state;
    declare_both();
    assert_ok(resolve(NULL, 0), &err);
    assert_close(archsim_value_real(values[3]), 400, 0);
    assert_int_equal(values[6].integer, 1);
    assert_close(algorithm.list.items[4].prior_factor, 3, 0);

    const archsim_setting settings[] = {{"algorithm.n", "7", 0}, {"machine.n", "9", 0},
                                        {"wire", "2GB/s", 0},    {"algorithm.n", "2 ^ 10 / 2", 0},
                                        {"cost", NULL, 2},       {"fast", "no", 0},
                                        {"layout", "3-d", 0}};
    assert_ok(resolve(settings, ARCHSIM_COUNT(settings)), &err);
    assert_true(values[1].is_integer);
    assert_int_equal(values[2].integer, 1024);
    assert_close(archsim_value_real(values[3]), 2048, 0);
    assert_close(values[4].real, 2, 0);
    assert_int_equal(values[5].integer, 0);
    assert_int_equal(values[6].integer, 2);

    assert_ok(resolve(&(archsim_setting){"m", NULL, 6}, 1), &err);
    assert_true(values[2].is_integer);
}

static void bad_settings_name_their_cause(void **state)
{
    (void)state;
    static const struct {
        archsim_setting setting;
        const char *message;
    } cases[] = {
        {{"n", "5", 0}, "write machine.n or algorithm.n"},
        {{"algorithm.wire", "5", 0}, "there is no parameter 'algorithm.wire'"},
        {{"wrie", "5", 0}, "there is no parameter 'wrie'; did you mean 'wire'?"},
        {{"machine.layout", "5", 0}, "the parameters are wire, n"},
        {{"cores", "5", 0}, "it follows from -n"},
        {{"share", "5B", 0}, "is a <let>, which cannot be set"},
        {{"cost", "5", 0}, "parameter 'cost': '5' is a plain number, but a time is needed"},
        {{"m", "uniform(1, 2)", 0}, "is not a constant"},
        {{"m", NULL, INFINITY}, "no finite value"},
        {{"algorithm.n", "10.5", 0}, "'n' is 10.5, but must be a whole number"},
        {{"algorithm.n", "3", 0}, "f.xml:1: 'n' is 3, but must be at least 4 (Points)"},
        {{"fast", "2", 0}, "must be at most 1"},
        {{"layout", "slap", 0}, "did you mean 'slab'?"},
        {{"layout", "hilbert", 0}, "the choices are pencil, slab, 3-d"},
        {{"layout", NULL, 3}, "has no choice number 3"},
    };
    declare_both();
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        assert_int_equal(resolve(&cases[i].setting, 1), ARCHSIM_ERR_INPUT);
        assert_contains(err.message, cases[i].message);
    }
}

static void choices_and_flags_are_set_in_any_letter_case(void **state)
{
    (void)state;
    declare_both();
    assert_ok(resolve((archsim_setting[]){{"layout", "3-D", 0}, {"fast", "OFF", 0}}, 2), &err);
    assert_int_equal(values[5].integer, 0);
    assert_int_equal(values[6].integer, 2);
}

static void a_choice_belongs_to_the_parameter_that_it_is_compared_with(void **state)
{
    (void)state;
    assert_ok(declare(&algorithm,
                      "<param name='a' default='ring' choices='ring tree two-step'/>"
                      "<param name='b' default='cores gt 2 ? ring : tree' choices='tree ring'/>"
                      "<let name='all' value=\"a == ring and b eq ring and a ne 'two-step' and "
                      "b.tree == 0\"/>"),
              &err);
    assert_ok(resolve(NULL, 0), &err);
    assert_int_equal(values[2].integer, 1);
    assert_int_equal(values[3].integer, 1);
}

static void functions_take_arguments_of_any_dimension(void **state)
{
    (void)state;
    assert_ok(declare(&algorithm, "<param name='x' default='10'/>"
                                  "<function name='each' args='total' value='total / cores'/>"
                                  "<function name='both' args='x, y' value='each(x) + each(y)'/>"
                                  "<let name='time' value='both(1s, 3s) * both(x, 2)'/>"),
              &err);
    assert_ok(resolve(NULL, 0), &err);
    assert_close(values[2].real, 3, 0);
    assert_true(archsim_dimension_equal(algorithm.list.items[2].dimension, ARCHSIM_TIME));
}

static void functions_cannot_expand_without_bound(void **state)
{
    (void)state;
    static const char *const bodies[][3] = {{"f", "(x) + f", "(x)"}, {"f", "(f", "(x))"}};
    for (size_t body = 0; body < ARCHSIM_COUNT(bodies); body++) {
        const char *text = "<function name='f0' args='x' value='x * x'/>";
        for (int i = 0; i < 40; i++)
            text = text_of("%s<function name='f%d' args='x' value='%s%d%s%d%s'/>", text, i + 1,
                           bodies[body][0], i, bodies[body][1], i, bodies[body][2]);
        assert_int_equal(declare(&algorithm, text_of("%s<let name='y' value='f40(cores)'/>", text)),
                         ARCHSIM_ERR_LIMIT);
    }
}

static void bad_declarations_name_their_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<param name='n'/>", "needs the attribute 'default'"},
        {"<param name='n' defualt='1'/>", "did you mean 'default'?"},
        {"<param name='a-b' default='1'/>", "cannot be a name"},
        {"<param name='or' default='1'/>", "is a word of expressions"},
        {"<param name='cores' default='1'/>", "is given by the run"},
        {"<param name='n' default='1'/>\n<let name='n' value='2'/>",
         "f.xml:2: 'n' is already declared at f.xml:1"},
        {"<let name='a' value='later'/><param name='later' default='1'/>",
         "declare it before this line"},
        {"<param name='n' default='uniform(0, 1)'/>", "draws at random"},
        {"<param name='n' default='1s' min='1'/>", "a time is needed"},
        {"<param name='n' default='1' type='integer'/>", "the choices are real, whole, flag"},
        {"<param name='n' default='1' fit='true'/>", "must be a factor above 1"},
        {"<param name='n' default='1' type='whole' fit='2'/>", "cannot be fitted"},
        {"<param name='n' default='a' choices='a b a'/>", "'a' stands twice"},
        {"<param name='n' default='1' choices='1 2 4'/>", "choices are words"},
        {"<param name='a' default='x' choices='x y'/><param name='b' default='x' choices='y "
         "x'/><let name='c' value='x'/>",
         "a choice of two parameters"},
        {"<function name='f' args='x' value='f(x)'/>\n<let name='y' value='f(1)'/>",
         "in f, called at f.xml:2"},
        {"<function name='f' args='x' value='x'/><let name='y' value='f(1, 2)'/>",
         "takes 1 argument, not 2"},
        {"<function name='f' value='1'/><let name='y' value='f'/>", "f is a function"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        assert_int_equal(declare(&algorithm, cases[i][0]), ARCHSIM_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(settings_come_before_defaults, tear_down),
        cmocka_unit_test_teardown(choices_and_flags_are_set_in_any_letter_case, tear_down),
        cmocka_unit_test_teardown(bad_settings_name_their_cause, tear_down),
        cmocka_unit_test_teardown(a_choice_belongs_to_the_parameter_that_it_is_compared_with,
                                  tear_down),
        cmocka_unit_test_teardown(functions_take_arguments_of_any_dimension, tear_down),
        cmocka_unit_test_teardown(functions_cannot_expand_without_bound, tear_down),
        cmocka_unit_test_teardown(bad_declarations_name_their_cause, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
