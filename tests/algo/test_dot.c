/* Task graphs in DOT. */
#include "tests/support/algorithms.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

static double time_of(const char *text)
{
    return makespan_of(simple_cluster(1), scratch_file("g.dot", text), 2);
}

static void sizes_are_flop_and_bytes(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "digraph { a [size=\"1e9\"]; b [size=\"2e9\"]; c [size=\"2e9\"];\n"
        "a -> b [size=1000000]; a -> c [size=\"1e6\"] }",
        "\xEF\xBB\xBF/* a fork */\r\n// of three\r\nstrict DiGraph \"x\" {\r\nsize=\"7,7\"\r\n"
        "node [size=\"2Gflop\"] edge [size=\"1MB\"]\r\n"
        "subgraph s { a [size=\"1e9\" label=<<b>a</b>>] } a -> { b c }\r\n}\r\n",
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(spellings); i++)
        assert_close(time_of(spellings[i]), 1 + 1.001 + 2, 1e-9);
    assert_close(time_of("digraph { node [size=\"1e9\"] a -> b [size=-1] a -> c [size=0] }"), 2,
                 1e-9);
    assert_close(time_of("digraph { node [size=\"1e9\"] a [on=\"node[0]\"] b [on=\"node[1]\"] c;"
                         "a -> b [size=\"2e6\"] }"),
                 1 + 2.001 + 1, 1e-9);
}

static void nodes_without_a_size_get_a_warning(void **state)
{
    (void)state;
    const archsim_algorithm *graph =
        algorithm_at(scratch_file("g.dot", "digraph { a [size=1]; root -> a -> typo -> end }"));
    assert_int_equal(graph->warnings.count, 1);
    assert_contains(graph->warnings.items[0], "'typo' is the first of 1");
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"digraph {\na [size=1]\nb -> ]\n}", "g.dot:3: this is not valid DOT near ']'"},
        {"digraph {\na [size=1e9]\n}", "g.dot:2: a number runs into letters"},
        {"digraph { a [size=1]", "this is not valid DOT"},
        {"// old\rdigraph { a [size=1] }\r", "g.dot:1: its lines end in CR alone"},
        {"graph { a -- b }", "g.dot: the graph is not directed"},
        {"digraph { a [size=1] } digraph { b }", "more than one graph"},
        {"digraph { a -> b }", "no node has a size"},
        {"digraph { }", "no node has a size"},
        {"digraph { a [size=-1] }", "must not be negative"},
        {"digraph { a [size=\"1,5\"] }", "cannot read the size '1,5' of 'a'"},
        {"digraph { a [size=1]; a -> b [size=\"2s\"] }", "size '2s' of 'a -> b'"},
        {"digraph { a [size=1]; a -> b [size=1]; b -> a }", "cycle: 'a' after 'b' after 'a'"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_contains(algorithm_fault_at(scratch_file("g.dot", cases[i][0])), cases[i][1]);
}

static void simgrids_graphs_are_read(void **state)
{
    (void)state;
    const char *folder = shared_path("data/simgrid/dag");
    /* 12 nodes, and 8 of the 11 edges carry data; then 5, and 4 of 5. */
    assert_int_equal(algorithm_at(text_of("%s/dag.dot", folder))->graph.tasks.count, 12 + 8);
    assert_int_equal(algorithm_at(text_of("%s/dag_simple.dot", folder))->graph.tasks.count, 5 + 4);
    /* The links are so slow that all stays on one core. */
    assert_close(makespan_of(simple_cluster(1), text_of("%s/dag_simple.dot", folder), 2), 8, 1e-9);
    assert_contains(algorithm_fault_at(text_of("%s/dag_with_cycle.dot", folder)),
                    "'6' after '5' after '4' after '3' after '2' after '1' after '6'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_flop_and_bytes),
        cmocka_unit_test(nodes_without_a_size_get_a_warning),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(simgrids_graphs_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
