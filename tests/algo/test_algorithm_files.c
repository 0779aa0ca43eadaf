/* Finding and including files, and graphs. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archsim/algorithm.h"
#include "tests/support/algorithms.h"
#include "tests/support/check.h"

static void the_handover_example_is_a_graph(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = algorithm_at(shared_path("examples/handover.xml"));
    assert_string_equal(archsim_algorithm_name(algorithm), "handover");
    assert_int_equal(algorithm->kind, ARCHSIM_GRAPH);
    assert_int_equal(algorithm->graph.tasks.count, 4);
    const archsim_task *tasks = algorithm->graph.tasks.items;
    assert_string_equal(tasks[0].cost.op, "flop");
    assert_int_equal(tasks[1].amount.type, ARCHSIM_DOUBLE);
    assert_string_equal(archsim_expr_text(tasks[2].start), "0.3s");
    assert_int_equal(tasks[3].after_count, 1);
    assert_int_equal(tasks[3].after[0], 1);
    assert_int_equal(algorithm->operations.items[3].location.line, 5);
}

static void dependencies_may_point_forward(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = algorithm_holding(
        "<compute name='c' on='x' time='1s' after='b, a'/><compute name='a' on='x' time='1s'/>"
        "<compute name='b' on='x' time='1s' after='two words'/><compute name='two words' on='x' "
        "time='1s'/>"
        "<transfer from='x' to='y' size='1B' after=''/>");
    const archsim_task *tasks = algorithm->graph.tasks.items;
    assert_memory_equal(tasks[0].after, ((int32_t[]){2, 1}), 2 * sizeof(int32_t));
    assert_int_equal(tasks[2].after[0], 3);
    assert_int_equal(tasks[4].after_count, 0);
    assert_string_equal(algorithm->operations.items[4].name, "transfer #5");
}

static void a_dependency_that_is_said_twice_counts_once(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = algorithm_holding(
        "<compute name='a' time='1s'/><transfer name='t' from='a' to='b' size='1B' after='a'/>"
        "<transfer from='a' to='b' size='1B'/><compute name='b' time='1s' after='t'/>");
    const archsim_task *tasks = algorithm->graph.tasks.items;
    assert_int_equal(tasks[1].after_count, 1);
    assert_int_equal(tasks[3].after_count, 2);
}

static const char *fault_of_repeats(const char *head, const char *name, const char *rest, int count)
{
    const char *path = scratch_path("repeats.xml");
    FILE *file = fopen(path, "w");
    assert_that(file);
    fprintf(file, "<algorithm>%s", head);
    for (int i = 0; i < count; i++)
        fprintf(file, "<%s name='x%d' %s/>\n", name, i, rest);
    fputs("</algorithm>", file);
    fclose(file);
    return algorithm_fault_at(path);
}

static void a_short_file_cannot_fill_the_memory(void **state)
{
    (void)state;
    const char *functions = "<function name='f0' value='((((((((((((((((1))))))))))))))))'/>";
    for (int i = 1; i <= 12; i++)
        functions =
            text_of("%s<function name='f%d' value='f%d() + f%d()'/>", functions, i, i - 1, i - 1);
    const char *message = "calls insert more than 2000000 terms";
    assert_contains(fault_of_repeats(functions, "compute", "count='f12()'", 30), message);
    assert_contains(fault_of_repeats(functions, "let", "value='f12()'", 30), message);
    assert_contains(fault_of_repeats("", "function", "value='1'", 10000),
                    "more than 10000 parameters, choices, lets and functions");
}

static const char *chain_file(int length, bool closed)
{
    const char *path = scratch_path("chain.xml");
    FILE *file = fopen(path, "w");
    assert_that(file);
    fputs("<algorithm>\n", file);
    for (int i = 0; i < length; i++)
        fprintf(file, "<compute name='t%d' on='x' time='1s' after='t%d'/>\n", i, i + 1);
    fprintf(file, "<compute name='t%d' on='x' time='1s' after='%s'/></algorithm>", length,
            closed ? "t1" : "");
    fclose(file);
    return path;
}

static void a_cycle_is_named_however_long(void **state)
{
    (void)state;
    assert_contains(algorithm_fault_at(chain_file(3, true)),
                    "chain.xml:3: operations wait for each other in a cycle: 't1' after 't2' after "
                    "'t3' after 't1';");
    assert_contains(algorithm_fault_at(chain_file(30, true)), "'t20' after 10 more after 't1'");
    assert_int_equal(algorithm_at(chain_file(20000, false))->graph.tasks.count, 20001);
}

static void includes_are_found_beside_their_file_and_read_once(void **state)
{
    (void)state;
    assert_int_equal(mkdir(scratch_path("parts"), 0700), 0);
    scratch_file("parts/size.xml", "<algorithm><param name='n' default='3'/></algorithm>");
    scratch_file("parts/work.xml",
                 "<algorithm><include file='size.xml'/><let name='m' value='n'/></algorithm>");
    const archsim_algorithm *algorithm =
        algorithm_holding("<include file='parts/work.xml'/><include "
                          "file='./parts/size.xml'/><process><compute count='m'/></process>");
    assert_string_equal(algorithm->params.list.items[ARCHSIM_GIVEN_GLOBALS].location.file,
                        scratch_path("parts/size.xml"));
    assert_string_equal(archsim_algorithm_path(algorithm, 0), scratch_path("a.xml"));
    assert_string_equal(archsim_algorithm_path(algorithm, 1), scratch_path("parts/work.xml"));
    assert_null(archsim_algorithm_path(algorithm, 4));
    assert_null(archsim_algorithm_warning(algorithm, 0));

    scratch_file("parts/size.xml", "<algorithm>\n<include file='../a.xml'/></algorithm>");
    assert_contains(algorithm_fault_in("<include file='parts/work.xml'/>"), "includes itself");
    for (int i = 0; i < 40; i++)
        scratch_file(text_of("%d.xml", i),
                     text_of("<algorithm><include file='%d.xml'/></algorithm>", i + 1));
    assert_contains(algorithm_fault_at(scratch_path("0.xml")), "more than 32 deep");
}

static void a_pipe_is_read(void **state)
{
    (void)state;
    static const char text[] = "<algorithm name='piped'><process><barrier/></process></algorithm>";
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
    close(ends[1]);
    assert_string_equal(algorithm_at(text_of("/dev/fd/%d", ends[0]))->name, "piped");
    close(ends[0]);
}

static void every_built_in_loads_under_its_name(void **state)
{
    (void)state;
    assert_non_null(archsim_algorithm_builtin(0));
    for (size_t i = 0; archsim_algorithm_builtin(i); i++) {
        const archsim_algorithm *algorithm = algorithm_at(archsim_algorithm_builtin(i));
        assert_string_equal(algorithm->name, archsim_algorithm_builtin(i));
        assert_string_not_equal(archsim_algorithm_about(algorithm), "");
        assert_string_equal(archsim_algorithm_path(algorithm, 0), "");
    }
    assert_contains(algorithm_fault_at("kwave_mpi"), "did you mean 'kwave-mpi'?");
}

static void faults_name_their_cause(void **state)
{
    (void)state;
    assert_contains(algorithm_fault_at(scratch_path("absent")),
                    "no such file or built-in algorithm");
    assert_contains(algorithm_fault_at(scratch_path(".")), "this is a folder; for a trace");
    static const char *const files[][2] = {
        {" \n", "the file is empty"},
        {"[a]", "not an algorithm in a known format"},
        {"{\"a\": 1}", "not the config.json of a language model"},
        {"<machine/>", "swap the machine and the algorithm"},
        {"<algorithm version='2'/>", "format version 2"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(files); i++)
        assert_contains(algorithm_fault_at(scratch_file("f", files[i][0])), files[i][1]);

    static const char *const cases[][2] = {
        {"", "a.xml:1: the algorithm is empty"},
        {"<process><repeat times='2'/></process>", "the algorithm is empty"},
        {"\n<include file='absent.xml'/>", "a.xml:2: "},
        {"<comptue/>", "did you mean 'compute'?"},
        {"// note", "stray text"},
        {"<compute on='x' needs='gpu' time='1s'/>", "both 'on' and 'needs'"},
        {"<compute on='' time='1s'/>", "'on' of <compute> is empty"},
        {"<compute on='x'/>", "needs a cost"},
        {"<compute on='x' time='1s' count='10'/>", "has both 'time' and 'count'"},
        {"<compute on='x' time='1'/>", "a time is needed"},
        {"<compute on='x' count='rank'/>", "unknown name 'rank'"},
        {"<transfer from='x' to='y'/>", "needs either a size"},
        {"<transfer from='x' to='y' count='5'/>", "both a type and a count"},
        {"<compute name='a' on='x' time='1s' after='a'/>", "cycle: 'a' after 'a'"},
        {"<compute name='make' on='x' time='1s'/><compute on='x' time='1s' after='maek'/>",
         "there is no operation 'maek'; did you mean 'make'?"},
        {"<compute name='a' on='x' time='1s'/><compute name='a' on='x' time='1s'/>", "is taken"},
        {"<compute on='x' time='1s'/><data size='1B'/>", "needs on= to name its memory"},
        {"<compute on='x' time='1s'/><process/>", "not both"},
        {"<process/><process/>", "a second <process>"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_contains(algorithm_fault_in(cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_handover_example_is_a_graph),
        cmocka_unit_test(dependencies_may_point_forward),
        cmocka_unit_test(a_dependency_that_is_said_twice_counts_once),
        cmocka_unit_test(a_cycle_is_named_however_long),
        cmocka_unit_test(a_short_file_cannot_fill_the_memory),
        cmocka_unit_test(includes_are_found_beside_their_file_and_read_once),
        cmocka_unit_test(a_pipe_is_read),
        cmocka_unit_test(every_built_in_loads_under_its_name),
        cmocka_unit_test(faults_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
