/* Reading GOAL schedules, and running them under the sharing rules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "algo/goal/goal.h"
#include "tests/support/algorithms.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

static long fact(const char *file, const char *name)
{
    const char *key = text_of("\n%s,%s,", file, name);
    const char *row = strstr(file_text(shared_path("data/goal/facts.csv")), key);
    assert_that(row);
    return strtol(row + strlen(key), NULL, 10);
}

static void shared_schedules_give_their_facts(void **state)
{
    (void)state;
    static const char *const files[] = {"binary_tree_16.goal", "binary_tree_32.goal",
                                        "dissemination_16.goal", "dissemination_32.goal",
                                        "schedule.goal"};
    for (size_t i = 0; i < ARCHSIM_COUNT(files); i++) {
        const char *path = shared_path(text_of("data/goal/%s", files[i]));
        const archsim_goal_schedule *goal = algorithm_at(path)->source_data;
        long kinds[ARCHSIM_GOAL_KINDS] = {0}, edges[2] = {0};
        for (const archsim_goal_rank *rank = goal->ranks; rank < goal->ranks + goal->rank_count;
             rank++) {
            for (uint32_t k = 0; k < rank->step_count; k++)
                kinds[rank->steps[k].kind]++;
            for (uint32_t k = 0; k < rank->steps[rank->step_count].first_successor; k++)
                edges[rank->successors[k] % 2]++;
        }
        assert_int_equal(goal->rank_count, fact(files[i], "num_ranks"));
        assert_int_equal(kinds[ARCHSIM_GOAL_SEND], fact(files[i], "send"));
        assert_int_equal(kinds[ARCHSIM_GOAL_RECV], fact(files[i], "recv"));
        assert_int_equal(kinds[ARCHSIM_GOAL_CALC], fact(files[i], "calc"));
        assert_int_equal(edges[0], fact(files[i], "requires"));
        assert_int_equal(edges[1], fact(files[i], "irequires"));
        const archsim_result *run = simulated(simple_cluster(2), path, (archsim_run_options){0});
        assert_close(run->transfer_bytes, (double)fact(files[i], "bytes_sent"), 0);
    }
}

static double makespan(const char *machine, const char *schedule)
{
    return makespan_of(machine, scratch_file("s.goal", schedule), 0);
}

/* 1 MB/s and 1 ms between nodes. */
static void schedules_run_on_any_machine(void **state)
{
    (void)state;
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        const char *schedule =
            text_of("num_ranks 2\nrank 0 {\ns: send 100000b to 1 tag 3\nc: calc 200000000\n"
                    "c %srequires s\n}\nrank 1 {\nrecv 100000b from -1 tag -1\n}\n",
                    overlaps ? "i" : "");
        assert_close(makespan(simple_cluster(1), schedule), overlaps ? 0.2 : 0.301, 1e-12);
    }
}

static void spelling_is_free(void **state)
{
    (void)state;
    /* Four calcs in a chain across two cpus, whose labels are alike but not the same. */
    const char *schedule = "\xef\xbb\xbf/* two\r\nlines */ // more\r\nnum_ranks\t2\r\n\r\n"
                           "rank 1 { }\r\nrank 0\r\n{\r\n"
                           "  l01 requires l1 // named before they stand\r\n"
                           "  l1 : calc 1 /* a remark */ cpu 1\r\n"
                           "  l01:calc 20\r\n"
                           "  send_2:  calc 300 cpu 1  \r\n"
                           "  send_2\trequires\tl01\r\n"
                           "  l: calc 4000\r\n"
                           "  l requires send_2 }";
    assert_close(makespan("loggops", schedule), 4321e-9, 1e-12);
}

static void long_schedules_cross_buffers(void **state)
{
    (void)state;
    const char *path = scratch_path("long.goal");
    FILE *file = fopen(path, "w");
    assert_that(file);
    fputs("num_ranks 1\nrank 0 {\nl0: calc 0\n", file);
    for (int i = 1; i <= 20000; i++)
        fprintf(file, "l%d: calc %d cpu %d /*\n*/\nl%d requires l%d\n", i, i, i % 2, i, i - 1);
    fprintf(file, "//%100000s\n}", "");
    fclose(file);
    const archsim_result *run =
        simulated("loggops", path, (archsim_run_options){.detail = ARCHSIM_TOTALS});
    assert_close(run->makespan_s, 20000 * 20001e-9 / 2, 1e-12);
    assert_close(total_of(run, "calc")->critical_s, run->makespan_s, 1e-9);
}

static void faults_name_their_line(void **state)
{
    (void)state;
    static const char *const in_rank[][2] = {
        {"a: sned 8b to 1",
         ":3: expected send, recv or calc, but found 'sned'; did you mean 'send'"},
        {"clac 5", "did you mean 'calc'"},
        {"a: calc 1\nb require a", ":4: expected ':', 'requires' or 'irequires' after the label"},
        {"5: calc 1", "expected a label, send, recv, calc or '}', but found '5:'"},
        {"send 8 to 1", "expected 'b' after the size"},
        {"send -8b to 1", "expected the size as a whole number, but found '-8b'"},
        {"send 8b from 1", "expected 'to' and a rank"},
        {"recv 8b", "expected 'from' and a rank, but found the end of the line"},
        {"send 8b to 2", "expected a rank from 0 to 1, but found '2'"},
        {"send 8b to -1", "expected a rank from 0 to 1"},
        {"send 8b to 1 tag -1", "expected a tag as a whole number"},
        {"send 8b to 1 nic 256", "expected a nic from 0 to 255"},
        {"send 8b to 1 now", "expected tag, cpu, nic or the end of the line"},
        {"calc 1.5", "expected the nanoseconds as a whole number, but found '1.5'"},
        {"calc 99999999999999999999", "expected the nanoseconds"},
        {"calc 5 tag 1", "expected cpu or the end of the line"},
        {"a: calc 1\na: calc 2", ":4: the label 'a' is already used on line 3"},
        {"a: calc 1\na requires b", ":4: no operation of this rank has the label 'b'"},
        {"a: calc 1\na requires", "expected a label, but found the end of the line"},
        {"a: calc 1\na requires a b", "one dependency on each"},
        {"a: calc 1\nb: calc 1\nc: calc 1\na requires c\nb requires c\nc irequires b",
         "which in the end requires this one"},
        {"rank 1 {", ":3: the rank that began on line 2 is still open"},
        {"/* calc 1", ":3: the file ends inside this comment"},
        {"calc \x01", "found the byte 1"}};
    for (size_t i = 0; i < ARCHSIM_COUNT(in_rank); i++) {
        const char *text = text_of("num_ranks 2\nrank 0 {\n%s\n}\nrank 1 {\n}\n", in_rank[i][0]);
        assert_contains(algorithm_fault_at(scratch_file("s.goal", text)), in_rank[i][1]);
    }
    static const char *const whole[][2] = {
        {"rank 0 {\n}", ":1: expected 'num_ranks'"},
        {"num_ranks 99999999999", "expected a number of ranks from 0 to 16777216"},
        {"num_ranks 1\nrank 0 {\n}", "the schedule is empty"},
        {"num_ranks 1\ncalc 5", ":2: expected 'rank', its number and '{'"},
        {"num_ranks 1\nrank 0\ncalc 5", ":3: expected '{' after the rank"},
        {"num_ranks 1\nrank 0 {\ncalc 5", ":2: the file ends inside this rank"},
        {"num_ranks 1\nrank 0 { calc 5 }\nrank 0 { }", ":3: rank 0 has two blocks"},
        {"num_ranks 2\nrank 0 { calc 5 }", "rank 1 of 2 is missing"}};
    for (size_t i = 0; i < ARCHSIM_COUNT(whole); i++)
        assert_contains(algorithm_fault_at(scratch_file("s.goal", whole[i][0])), whole[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_schedules_give_their_facts),
        cmocka_unit_test(schedules_run_on_any_machine),
        cmocka_unit_test(spelling_is_free),
        cmocka_unit_test(long_schedules_cross_buffers),
        cmocka_unit_test(faults_name_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
