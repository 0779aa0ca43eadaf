/* archsim's own actions in a trace. A message takes 1 ms, and 1 ms more for each kB. */
#include "archsim/algorithm.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

static const archsim_result *replayed(const char *trace)
{
    return simulated(simple_cluster(1), scratch_file("t.txt", trace), (archsim_run_options){0});
}

static double makespan(const char *trace)
{
    return replayed(trace)->makespan_s;
}

static void peers_roots_and_counts_are_within_the_group(void **state)
{
    (void)state;
    assert_close(makespan("0 group 7 2 0\n0 within 7\n0 recv 0 5 1000\n1 init\n"
                          "2 within 7\n2 compute 1e6\n2 send 1 5 1000\n"),
                 3e-3, 1e-9);
    assert_close(makespan("0 group 7 2 0\n0 within 7\n0 scatterv 0 0 0 0\n1 init\n"
                          "2 within 7\n2 scatterv 0 4000 0 0\n"),
                 5e-3, 1e-9);
}

static void messages_of_different_groups_do_not_match(void **state)
{
    (void)state;
    /* Rank 1 gets the second message at 11 ms, computes, and then finds the first. */
    assert_close(makespan("0 group 1 0 1\n0 send 1 0 0\n0 compute 1e7\n0 within 1\n0 send 1 0 0\n"
                          "1 within 1\n1 recv 0 0 0\n1 compute 1e7\n1 within 0\n1 recv 0 0 0\n"),
                 21e-3, 1e-9);
}

static void await_names_one_action_among_equal_ones(void **state)
{
    (void)state;
    assert_close(makespan("0 send 1 0 0\n0 compute 1e7\n0 send 1 0 0\n"
                          "1 irecv -666 0 0\n1 irecv 0 0 0\n1 irecv 0 0 0\n"
                          "1 await 2\n1 compute 1e7\n1 await 1\n"),
                 21e-3, 1e-9);
}

static void a_forgotten_send_holds_nobody(void **state)
{
    (void)state;
    assert_close(
        makespan("0 isend 1 0 1e5\n0 forget 0\n0 waitall\n0 compute 2e8\n1 recv 0 0 1e5\n"), 0.2,
        1e-9);
}

static void a_collective_overlaps_computation_and_another(void **state)
{
    (void)state;
    assert_close(makespan("0 overlap\n0 allreduce 1000 0\n0 compute 1e7\n0 await 0\n"
                          "1 allreduce 1000 0\n"),
                 10e-3, 1e-9);
    /* 9 kB and then 1 kB share a link. */
    assert_close(
        makespan("0 overlap\n0 alltoallv 0 0 9000 0 0 0\n0 alltoallv 0 0 1000 0 0 0\n0 await 0\n"
                 "1 overlap\n1 alltoallv 0 0 0 0 0 0\n1 alltoallv 0 0 0 0 0 0\n1 await 0\n"),
        11e-3, 1e-9);
}

static void what_is_left_out_is_a_warning(void **state)
{
    (void)state;
    archsim_algorithm *algorithm;
    archsim_error err;
    const char *path =
        scratch_file("t.txt", "0 version 1\r\n0 unmodelled 12 MPI_Put\r\n0 compute 1\r\n");
    assert_ok(archsim_algorithm_load(path, &algorithm, &err), &err);
    assert_contains(archsim_algorithm_warning(algorithm, 0),
                    "t.txt:2: not modelled: MPI_Put, 12 times");
    archsim_algorithm_destroy(algorithm);
}

static void faults_have_their_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"0 version 3", "t.txt:2: the trace has format version 3"},
        {"0 version 1 1", "version cannot take '1' here"},
        {"0 group 1", "group cannot take the end of the line"},
        {"0 group 0 1", "already a group 0"},
        {"0 group 1 0\n0 group 1 1", "t.txt:3: there is already a group 1"},
        {"0 group 1 0 0", "rank 0 cannot join"},
        {"0 group 1 2", "rank 2 cannot join"},
        {"0 within 3", "rank 0 is in no group 3"},
        {"0 group 3 1\n0 within 3", "rank 0 is in no group 3"},
        {"0 group 3 0\n0 within 3\n0 bcast 8 1", "the last in the group is 0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *path = scratch_file("t.txt", text_of("1 init\n%s\n", cases[i][0]));
        archsim_algorithm *algorithm;
        archsim_error err;
        assert_int_equal(archsim_algorithm_load(path, &algorithm, &err), ARCHSIM_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
    const char *path = scratch_file("t.txt", "1 init\n0 isend 1 0 0\n0 await 1\n");
    assert_contains(
        simulation_fault(simple_cluster(1), path, (archsim_run_options){0}, ARCHSIM_ERR_INPUT),
        "t.txt:3: rank 0 has no open action number 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(peers_roots_and_counts_are_within_the_group),
        cmocka_unit_test(messages_of_different_groups_do_not_match),
        cmocka_unit_test(await_names_one_action_among_equal_ones),
        cmocka_unit_test(a_forgotten_send_holds_nobody),
        cmocka_unit_test(a_collective_overlaps_computation_and_another),
        cmocka_unit_test(what_is_left_out_is_a_warning),
        cmocka_unit_test(faults_have_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
