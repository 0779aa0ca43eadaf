/* The progress of each kind of run never falls, and comes near the end. */
#include <stdio.h>

#include "tests/support/check.h"
#include "tests/support/simulation.h"

static void keep_share(void *latest, double share)
{
    assert_that(share >= *(double *)latest && share <= 1);
    *(double *)latest = share;
}

static double last_share(const char *algorithm, archsim_run_options options)
{
    double share = 0;
    options.progress = keep_share;
    options.context = &share;
    simulated(simple_cluster(1), algorithm, options);
    return share;
}

static const char *doubled(const char *text, int times)
{
    return times ? doubled(text_of("%s%s", text, text), times - 1) : text;
}

static void a_whole_loop_tells_its_progress(void **state)
{
    (void)state;
    const char *program = "<process><repeat times='1e4'><compute time='1s'/></repeat></process>";
    assert_that(last_share(program, (archsim_run_options){.cores = 1, .no_fold = true}) > 0.9);
}

static void ranks_that_end_in_turn_share_one_progress(void **state)
{
    (void)state;
    const char *program =
        "<process><repeat times='1e4'><compute time='(1 + 3 * rank) * 1s'/></repeat></process>";
    assert_that(last_share(program, (archsim_run_options){.cores = 4, .no_fold = true}) > 0.9);
}

static void a_pool_tells_its_progress(void **state)
{
    (void)state;
    const char *program = "<process><pool tasks='5e4'><compute time='1s'/></pool></process>";
    assert_that(last_share(program, (archsim_run_options){.cores = 2}) > 0.9);
}

static void a_long_replay_tells_its_progress(void **state)
{
    (void)state;
    const char *trace = scratch_file("t.txt", doubled("0 compute 1e6\n", 16));
    assert_that(last_share(trace, (archsim_run_options){0}) > 0.8);
}

static void a_goal_schedule_tells_its_progress(void **state)
{
    (void)state;
    const char *path = scratch_file("t.goal", "");
    FILE *file = fopen(path, "w");
    fputs("num_ranks 1\nrank 0 {\nl0: calc 1000\n", file);
    for (int i = 1; i < 20000; i++)
        fprintf(file, "l%d: calc 1000\nl%d requires l%d\n", i, i, i - 1);
    fputs("}\n", file);
    fclose(file);
    assert_that(last_share(path, (archsim_run_options){0}) > 0.8);
}

static void a_task_graph_tells_its_progress(void **state)
{
    (void)state;
    const char *path = scratch_file("t.dot", "");
    FILE *file = fopen(path, "w");
    fputs("digraph {\nt0 [size=1000000]\n", file);
    for (int i = 1; i < 20000; i++)
        fprintf(file, "t%d [size=1000000]\nt%d -> t%d\n", i, i - 1, i);
    fputs("}\n", file);
    fclose(file);
    assert_that(last_share(path, (archsim_run_options){.cores = 1}) > 0.8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_loop_tells_its_progress),
        cmocka_unit_test(ranks_that_end_in_turn_share_one_progress),
        cmocka_unit_test(a_pool_tells_its_progress),
        cmocka_unit_test(a_long_replay_tells_its_progress),
        cmocka_unit_test(a_goal_schedule_tells_its_progress),
        cmocka_unit_test(a_task_graph_tells_its_progress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
