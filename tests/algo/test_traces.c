/* SimGrid's time-independent traces. Nodes do 1 Gflop/s, with 1 MB/s and 1 ms between them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "tests/support/algorithms.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

static const archsim_run_options TOTALS = {.detail = ARCHSIM_TOTALS};

static const archsim_result *replayed(const char *trace)
{
    return simulated(simple_cluster(1), scratch_file("t.txt", trace), TOTALS);
}

static double fact(const char *file, const char *name)
{
    const char *key = text_of("\nti/%s,%s,", file, name);
    const char *row = strstr(file_text(shared_path("data/simgrid/facts.csv")), key);
    assert_that(row);
    return strtod(row + strlen(key), NULL);
}

static const char *shared_trace(const char *name)
{
    return shared_path(text_of("data/simgrid/ti/%s", name));
}

static void assert_actions(const char *path, double count)
{
    assert_contains(algorithm_at(path)->about, text_of("of %.0f actions", count));
    assert_that(simulated(simple_cluster(2), path, TOTALS)->makespan_s > 0);
}

static void shared_traces_give_their_facts(void **state)
{
    (void)state;
    static const char *const samples[] = {"bcast",    "barrier",   "with_isend", "allreduce",
                                          "alltoall", "alltoallv", "waitall",    "gather"};
    for (size_t i = 0; i < ARCHSIM_COUNT(samples); i++) {
        const char *name = text_of("actions_%s.txt", samples[i]);
        assert_actions(shared_trace(name), fact(name, "action_lines"));
    }
    const char *index =
        text_of("%s\n%s\n", shared_trace("actions0.txt"), shared_trace("actions1.txt"));
    assert_actions(scratch_file("index", index),
                   fact("actions0.txt", "action_lines") + fact("actions1.txt", "action_lines"));

    index = "";
    for (int rank = 0; rank < 32; rank++)
        index = text_of("%s%s/ti_trace%d.txt\n", index, shared_trace("ti_traces_32_1"), rank);
    const archsim_result *run = simulated(simple_cluster(1), scratch_file("index", index), TOTALS);
    assert_close((double)run->process_count, fact("ti_traces_32_1", "ranks"), 0);
    assert_close(total_of(run, "compute")->busy_s * 1e9, fact("ti_traces_32_1", "compute_flops"),
                 1e-9);
    static const char *const actions[] = {"allreduce", "alltoall", "alltoallv", "barrier",
                                          "bcast",     "compute",  "gather"};
    for (size_t i = 0; i < ARCHSIM_COUNT(actions); i++)
        assert_close(total_of(run, actions[i])->calls,
                     fact("ti_traces_32_1", text_of("actions_%s", actions[i])), 0);
}

static void point_to_point_takes_its_time(void **state)
{
    (void)state;
    static const struct {
        const char *trace;
        double makespan_s;
    } cases[] = {
        {"0 compute 2.5e8\n0 sleep 0.5\n", 0.75},
        {"0 send 1 7 1e5\n1 recv 0 7 1e5\n", 0.101},
        {"0 send 1 7 1e5 0\n1 recv -555 -444 1e5 0\n", 0.801},
        {"0 init 1\n0 send 1 0 1e5\n0 send 1 0 1e5 -1\n1 recv -333 0 0\n1 recv -1 -1 0\n", 0.902},
        {"0 sendRecv 1e5 1 2e5 1 6 6\n1 sendRecv 1e5 0 1e5 0 3 6\n", 0.201},
        {"0 isend 1 0 1e5\n0 compute 5e7\n0 wait 0 1 0\n0 compute 1e7\n1 recv 0 0 1e5\n", 0.111},
        /* Only the second receive is waited for before the work. */
        {"0 send 1 2 1e5\n0 send 1 1 1e5\n1 irecv 0 1 0\n1 irecv -555 2 0\n1 wait 0 1 2\n"
         "1 compute 1e9\n1 waitall 1\n",
         1.101},
        /* The first test fails, the second succeeds, and the wait finds nothing left. */
        {"0 send 1 0 1e5\n1 irecv 0 0 0\n1 test 0 1 0\n1 compute 2e8\n1 test 0 1 0\n1 wait 0 1 0\n",
         0.2},
        {"0 isend -666 0 1e5\n0 recv -666 0 1e5\n0 wait 0 -666 0\n0 compute 1e6\n", 0.001},
        /* The waitall is for the send alone, so the work overlaps the late message. */
        {"0 recv 1 0 1e5\n0 sleep 1\n0 send 1 0 1e5\n1 irecv 0 0 1e5\n1 isend 0 0 1e5\n"
         "1 waitall 26\n1 compute 1e9\n1 wait 0 1 0\n1 compute 1e8\n",
         1.302},
        /* This wait is for a later request, so the waitall ends the first. */
        {"0 sleep 1\n0 send 1 0 1e5\n0 send 1 0 1e5\n1 irecv 0 0 1e5\n1 waitall\n1 compute 1e9\n"
         "1 irecv 0 0 1e5\n1 wait 0 1 0\n",
         2.202},
        /* Without tags, as up to SimGrid 3.19. */
        {"0 send 1 1e5\n1 recv 0 1e5\n", 0.101},
        {"0 send 1 1e5 0\n1 Irecv 0 1e5 0\n1 waitAll\n", 0.801},
        /* The first wait is for the newest request, though a test saw it end. */
        {"0 sleep 1\n0 send 2 1e5\n1 send 2 1e5\n2 Irecv 0 1e5\n2 Irecv 1 1e5\n2 sleep 0.5\n"
         "2 test\n2 wait\n2 sleep 2\n2 wait\n",
         2.5},
        /* Capitals alone do not make a tag a size. */
        {"0 Isend 1 7 1e5\n0 waitAll\n1 recv 0 7 4\n", 0.101},
        {"\xef\xbb\xbf# by hand\r\n\r\n 0\tinit\r\n0  Compute  +1e6 # why\r\n0 location a.c 3\r\n"
         "0 comm_size 1\r\n0 comm_split\r\n0 comm_dup\r\n0 finalize",
         0.001}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_close(replayed(cases[i].trace)->makespan_s, cases[i].makespan_s, 1e-12);
}

static void collectives_move_their_bytes(void **state)
{
    (void)state;
    static const struct {
        const char *lines[3];
        double bytes;
    } cases[] = {
        {{"bcast 100 2 1"}, 2 * 400},
        {{"reduce 100 0 1 0"}, 2 * 800},
        {{"allreduce 100 0 5"}, 4 * 400},
        {{"scan 100 0"}, 3 * 100},
        {{"exscan 100 0 3"}, 3 * 200},
        {{"alltoall 100 400 1 6"}, 6 * 400},
        {{"allgather 100 100"}, 6 * 100},
        {{"gather 100 0 1 1 1", "gather 100 100 1 1 1", "gather 100 1 1 1"}, 2 * 400},
        {{"scatter 100 800 0 0 6", "scatter 0 100 0 0 0", "scatter 0 100 0 0 0"}, 2 * 800},
        {{"gatherv 1 0 0 0 1", "gatherv 20 1 20 300 1", "gatherv 300 0 0 0 1"}, 301},
        {{"allgatherv 1 1 20 300 0 1 21", "allgatherv 20 1 20 300 0 1 21",
          "allgatherv 300 1 20 300 0 1 21"},
         2 * 321},
        {{"allgatherv 5 5 5 5 1 1 0 5 10"}, 2 * 60},
        {{"alltoallv 0 5* 0 0* 1 1"}, 6 * 20},
        {{"allgatherv 1 1 20 300", "allgatherv 20 1 20 300", "allgatherv 300 1 20 300"}, 2 * 321},
        {{"scatterv 0 0 0 1 2 1 1", "scatterv 0 0 0 20 2 1 1", "scatterv 1 20 300 300 2 1 1"}, 84},
        {{"alltoallv 6 1 2 3 0 0 0 0", "alltoallv 60 10 20 30 0 0 0 0 0 0",
          "alltoallv 600 100 200 300 0 0 0 0"},
         5 + 8 * 40 + 300},
        {{"reducescatter 1 20 300 0 1"}, 2 * 4 * 321}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        const char *const *lines = cases[i].lines;
        const char *trace = text_of("0 %s\n1 %s\n2 %s\n", lines[0], lines[lines[1] ? 1 : 0],
                                    lines[lines[2] ? 2 : 0]);
        assert_close(replayed(trace)->transfer_bytes, cases[i].bytes, 0);
    }
    const archsim_result *run = replayed("0 allreduce 1000 3e6\n1 allreduce 1000 5e6\n");
    assert_close(run->makespan_s, 0.002 + 0.005, 1e-12);
    assert_close(total_of(run, "reduction")->busy_s, 0.008, 1e-12);
}

static void a_parameter_chooses_each_collectives_algorithm(void **state)
{
    (void)state;
    const char *path =
        scratch_file("t.txt", "0 bcast 1e5\n1 bcast 1e5\n2 bcast 1e5\n3 bcast 1e5\n");
    assert_close(makespan_of(simple_cluster(1), path, 0), 2 * 0.101, 1e-12);
    archsim_setting chain = {.name = "broadcast", .text = "chain"};
    archsim_run_options options = {.settings = &chain, .setting_count = 1};
    assert_close(simulated(simple_cluster(1), path, options)->makespan_s, 3 * 0.101, 1e-12);
}

static void a_derived_type_is_named_in_a_warning(void **state)
{
    (void)state;
    const archsim_algorithm *trace =
        algorithm_at(scratch_file("t.txt", "0 init\n0 bcast 8 0 -1\n"));
    assert_int_equal(trace->warnings.count, 1);
    assert_contains(trace->warnings.items[0], "t.txt:2: the type -1 is a derived one");
}

static void ranks_may_outnumber_descriptors(void **state)
{
    (void)state;
    const char *index = "";
    for (int rank = 99; rank >= 0; rank--) {
        scratch_file(text_of("rank %d.txt", rank), text_of("%d compute %de6\n", rank, rank));
        index = text_of("%srank %d.txt\r\n", index, rank);
    }
    struct rlimit usual, few;
    getrlimit(RLIMIT_NOFILE, &usual);
    few = (struct rlimit){32, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &few);
    const archsim_result *run = simulated(simple_cluster(4), scratch_file("index", index), TOTALS);
    setrlimit(RLIMIT_NOFILE, &usual);
    assert_close(run->lanes[42].finish_s, 0.042, 1e-12);
}

/* Long enough to leave memory for the temporary file. */
static void long_traces_are_streamed_and_rerun(void **state)
{
    (void)state;
    enum {
        LINES = 200000
    };
    const char *path = scratch_path("long.txt");
    FILE *file = fopen(path, "w");
    assert_that(file);
    for (int i = 0; i < LINES; i++)
        fprintf(file, "%d %s\n", i % 2, i % 4 < 2 ? "compute 1000.5" : "sleep 0.000002");
    fclose(file);
    archsim_error err;
    archsim_machine *machine;
    archsim_simulator *simulator;
    assert_ok(archsim_machine_load("loggops", &machine, &err), &err);
    assert_ok(archsim_simulator_create(machine, algorithm_at(path), &simulator, &err), &err);
    for (int repeat = 0; repeat < 2; repeat++) {
        archsim_result *run;
        assert_ok(archsim_simulate(simulator, &TOTALS, &run, &err), &err);
        assert_close(run->lanes[repeat].finish_s, LINES / 4.0 * 3000.5e-9, 1e-12);
        assert_close(total_of(run, "sleep")->critical_s, LINES / 4.0 * 2e-6, 1e-9);
        archsim_result_destroy(run);
    }
    archsim_simulator_destroy(simulator);
    archsim_machine_destroy(machine);

    setenv("TMPDIR", scratch_path("absent"), 1);
    assert_contains(algorithm_fault_at(path), "absent: cannot keep a long trace there");
    unsetenv("TMPDIR");
}

static void faults_name_their_line(void **state)
{
    (void)state;
    scratch_file("a.txt", "0 init\n");
    scratch_file("b.txt", "1 init\n\n0 finalize\n");
    scratch_file("c.txt", "2 init\n");
    scratch_file("empty.txt", "# nothing\n");
    static const char *const cases[][2] = {
        {"0 init\n0 cmopute 5", "t.txt:2: an action such as compute, send or recv must follow the "
                                "rank, not 'cmopute'; did you mean 'compute'?"},
        {"0 init\ncompute 5",
         "t.txt:2: a line of a trace starts with its rank, not with 'compute'"},
        {"0 send 0 1e6\n0 recv 0 0 1e6",
         "send has too few arguments; write: RANK send dst tag size [type]"},
        {"0 init\r0 compute 5\r", "t.txt:1: the lines end in a carriage return alone"},
        {"0 compute 1 2", "compute has too many arguments"},
        {"0 gatherv 1 2\n1 init", "where counts is 2 numbers"},
        {"0 reducescatter -1 0", "needs a count of 0 or more where it has '-1'"},
        {"0 compute 1,5", "compute needs a number where it has '1,5'"},
        {"0 compute 1e999", "compute needs a number"},
        {"0 compute nan", "compute needs a number"},
        {"0 sleep -1", "sleep needs an amount of 0 or more"},
        {"0 send 0 -444 8", "send needs a whole tag"},
        {"0 send 0 0 8 77", "send needs a type"},
        {"0 send 1 0 8", "t.txt:1: there is no rank '1': the last in the trace is 0; if each rank"},
        {"0 bcast 8 0.5", "there is no rank '0.5'"},
        {"0 init\n2 init", "rank 1 of 3 has no actions"},
        {"99999999999 init", "is past the limit"},
        {"0 init\n0 finalize", "the trace is empty"},
        {"empty.txt", "the trace is empty"},
        {"a.txt\nnone.txt", "t.txt:2: there is no file '"},
        {"a.txt\nb.txt", "b.txt:3: rank 0 also has actions in"},
        {"a.txt\nc.txt", "c.txt:1: this is rank 2, but"}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_contains(algorithm_fault_at(scratch_file("t.txt", cases[i][0])), cases[i][1]);

    const char *path = scratch_file("t.txt", "0 isend 0 1 8\n0 recv 0 1 8\n0 wait 0 0 2\n");
    assert_contains(simulation_fault("generic", path, TOTALS, ARCHSIM_ERR_INPUT),
                    "t.txt:3: rank 0 has no isend or irecv to wait for");
    path = scratch_file("t.txt", "0 init\n1 init\n0 recv 1 0 8\n\n1 barrier\n");
    const char *message = simulation_fault("generic", path, TOTALS, ARCHSIM_ERR_DEADLOCK);
    assert_contains(message, "t.txt:3: rank 0 waits for rank 1 in 'recv'");
    assert_contains(message, "t.txt:5: rank 1 waits for rank 0 in 'barrier'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_traces_give_their_facts),
        cmocka_unit_test(point_to_point_takes_its_time),
        cmocka_unit_test(collectives_move_their_bytes),
        cmocka_unit_test(a_parameter_chooses_each_collectives_algorithm),
        cmocka_unit_test(a_derived_type_is_named_in_a_warning),
        cmocka_unit_test(ranks_may_outnumber_descriptors),
        cmocka_unit_test(long_traces_are_streamed_and_rerun),
        cmocka_unit_test(faults_name_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
