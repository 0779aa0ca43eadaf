/* Pools of tasks. Between two nodes of the simple cluster, n kB take 1 + n ms. */
#include <math.h>
#include <string.h>

#include "core/algorithm/algorithm.h"
#include "core/base/map.h"
#include "core/runtime/pool/enter.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

#define EXACT 1e-9

static const archsim_result *run_process(const char *statements, int64_t cores)
{
    return simulated(simple_cluster(1), text_of("<process>%s</process>", statements),
                     (archsim_run_options){.cores = cores, .detail = ARCHSIM_LOG});
}

/* With transfers that take no time. */
static const archsim_result *run_ideal(const char *statements, int64_t cores)
{
    return simulated(
        simple_cluster(1), text_of("<process>%s</process>", statements),
        (archsim_run_options){.cores = cores, .detail = ARCHSIM_LOG, .ideal_network = true});
}

static const archsim_result *run_builtin(const char *machine, const char *name, int64_t cores,
                                         const archsim_setting *settings, size_t count)
{
    return simulated(
        machine, name,
        (archsim_run_options){.cores = cores, .settings = settings, .setting_count = count});
}

static void static_policies_divide_as_they_say(void **state)
{
    (void)state;
    /* Tasks of 1 to 6 s on two workers. */
    static const char form[] = "<pool tasks='6' index='i' %s><compute time='(i + 1) * 1s'/></pool>";
    assert_close(run_process(text_of(form, "policy='block'"), 2)->makespan_s, 4 + 5 + 6, EXACT);
    assert_close(run_process(text_of(form, "policy='cyclic'"), 2)->makespan_s, 2 + 4 + 6, EXACT);
    assert_close(run_process(text_of(form, "policy='cyclic' chunk='2'"), 2)->makespan_s,
                 1 + 2 + 5 + 6, EXACT);
    const archsim_result *run = run_process(text_of(form, "on='i lt 5'"), 2);
    assert_close(run->lanes[0].finish_s, 6, EXACT);
    assert_close(run->lanes[1].finish_s, 15, EXACT);
    assert_close(run->distribution.efficiency, 21.0 / 30, EXACT);
    assert_true(run->transfers == 0);
}

static void weights_follow_speed_and_load(void **state)
{
    (void)state;
    /* Speeds of 1, 1/2 and 1/4 get 8, 4 and 2 tasks. */
    const archsim_result *run =
        run_process("<load where='rank == 2' jobs='3'/><pool tasks='14' policy='weighted'>"
                    "<compute time='rank == 1 ? 2s : 1s'/></pool>",
                    3);
    for (int rank = 0; rank < 3; rank++)
        assert_close(run->lanes[rank].finish_s, 8, EXACT);
    assert_close(run->distribution.slowed_s, 6, EXACT);
}

static void a_farm_pays_for_each_message(void **state)
{
    (void)state;
    static const char form[] = "<pool tasks='4' policy='fixed' chunk='%d'><input size='2kB'/>"
                               "<compute time='10ms'/><result size='1kB'/></pool>";
    /* Task, work and result, then 1 ms for the word to stop. */
    const archsim_result *run = run_process(text_of(form, 1), 2);
    assert_close(run->makespan_s, 4 * (3e-3 + 10e-3 + 2e-3) + 1e-3, EXACT);
    assert_true(run->transfers == 9 && run->distribution.control_messages == 1);
    assert_true(run->lanes[0].split.compute_s == 0);
    assert_close(run_process(text_of(form, 2), 2)->makespan_s, 2 * (5e-3 + 20e-3 + 3e-3) + 1e-3,
                 EXACT);
}

static const char *chunks_under(const char *policy, int chunk)
{
    const archsim_result *run =
        run_process(text_of("<pool tasks='100' policy='%s' chunk='%d'><input size='1B'/>"
                            "<compute time='1s'/></pool>",
                            policy, chunk),
                    5);
    /* The largest first. */
    const char *sizes = "";
    for (int size = 100; size > 0; size--) {
        for (size_t i = 0; i < run->log_count; i++) {
            if (run->log[i].kind == ARCHSIM_TRANSFER && run->log[i].bytes == size)
                sizes = text_of("%s %d", sizes, size);
        }
    }
    return sizes;
}

static void chunks_are_those_of_the_textbook(void **state)
{
    (void)state;
    assert_string_equal(chunks_under("guided", 1), " 25 19 14 11 8 6 5 3 3 2 1 1 1 1");
    assert_string_equal(chunks_under("guided", 10), " 25 19 14 11 10 10 10 1");
    assert_string_equal(chunks_under("factoring", 1),
                        " 13 13 13 13 6 6 6 6 3 3 3 3 2 2 2 2 1 1 1 1");
    assert_string_equal(chunks_under("staggered", 20), " 20 20 20 15 10 10 5");
}

static void a_farm_of_coarse_tasks_speeds_up_by_its_workers(void **state)
{
    (void)state;
    const archsim_setting settings[] = {{"tasks", "6300", 0}, {"task_time", "1s", 0}};
    for (int64_t procs = 2; procs <= 64; procs *= 2) {
        double waves = ceil(6300.0 / (double)(procs - 1));
        assert_close(run_builtin("generic", "farm", procs, settings, 2)->makespan_s, waves, 1e-4);
    }
}

static void a_farm_saturates_with_its_farmers_link(void **state)
{
    (void)state;
    /* Each way, the link moves 100 tasks a second. A worker's round takes 122 ms. */
    const archsim_setting settings[] = {{"tasks", "12000", 0},
                                        {"task_time", "100ms", 0},
                                        {"task_size", "10kB", 0},
                                        {"result_size", "10kB", 0}};
    for (int64_t workers = 1; workers <= 200; workers += 1 + workers / 2) {
        double seconds =
            run_builtin(simple_cluster(1), "farm", workers + 1, settings, 4)->makespan_s;
        assert_true(seconds >= 120);
        assert_close(seconds, fmax(120, 12000 * 0.122 / (double)workers), 0.002);
    }
}

static void a_pipeline_takes_a_stage_time_for_each_item_and_stage(void **state)
{
    (void)state;
    for (int variant = 0; variant < 12; variant++) {
        int64_t stages = 1 + variant % 3 * 3;
        const archsim_setting settings[] = {{"items", "100000", 0},
                                            {"overlap", NULL, variant % 2},
                                            {"buffers", NULL, variant < 6 ? 1 : 3}};
        const archsim_result *run = simulated(
            "generic", "pipeline",
            (archsim_run_options){
                .cores = stages, .settings = settings, .setting_count = 3, .ideal_network = true});
        assert_close(run->makespan_s, (double)(100000 + stages - 1) * 10e-3, EXACT);
        assert_true(run->folded_s > 0);
    }
}

static double pipeline_s(const char *name, const char *value)
{
    const archsim_setting settings[] = {
        {"items", "50", 0}, {"item_size", "100kB", 0}, {"stage_time", "1s", 0}, {name, value, 0}};
    return run_builtin(simple_cluster(1), "pipeline", 3, settings, 4)->makespan_s;
}

static void a_pipeline_overlaps_and_waits_for_its_slowest_stage(void **state)
{
    (void)state;
    assert_close(pipeline_s("overlap", "true"), 52 + 2 * 0.101, EXACT);
    assert_close(pipeline_s("slowdown", "3"), 2 + 50 * 3 + 2 * 0.101, EXACT);
    /* The middle stage receives, computes and sends in turn. */
    assert_close(pipeline_s("overlap", "false"), 2 + 50 * (1 + 2 * 0.101), EXACT);
}

static void a_pipelines_buffers_hold_its_first_stage_back(void **state)
{
    (void)state;
    for (int buffers = 1; buffers <= 4; buffers++) {
        const archsim_setting settings[] = {{"items", "20", 0},
                                            {"read_time", "1ms", 0},
                                            {"write_time", "1s", 0},
                                            {"buffers", NULL, buffers}};
        const archsim_result *run = simulated(
            "generic", "pipeline",
            (archsim_run_options){
                .cores = 2, .settings = settings, .setting_count = 4, .detail = ARCHSIM_LOG});
        int read = 0;
        for (size_t i = 0; i < run->log_count; i++)
            read += run->log[i].kind == ARCHSIM_COMPUTE && run->log[i].end_s < 0.5;
        /* One is being written, and one waits for room. */
        assert_int_equal(read, buffers + 2);
    }
}

static void balancing_moves_half_over_the_links(void **state)
{
    (void)state;
    static const char form[] = "<pool tasks='8' on='0' policy='%s'><input size='1kB'/>"
                               "<compute time='1s'/></pool>";
    /* A plea, four inputs and tasks, the report, and the word to stop. */
    const archsim_result *run = run_process(text_of(form, "stealing"), 2);
    assert_close(run->lanes[1].finish_s, 1e-3 + 5e-3 + 4 + 1e-3 + 1e-3, 3e-4);
    assert_true(run->distribution.moves == 4);
    /* A probe and its answer come first. */
    assert_close(run_process(text_of(form, "sender"), 2)->makespan_s, 2e-3 + 5e-3 + 4 + 1e-3 + 1e-3,
                 EXACT);
    assert_close(run_process(text_of(form, "diffusion"), 2)->makespan_s, 4, 0.003);
    assert_close(run_process(text_of(form, "none"), 2)->makespan_s, 8, EXACT);
    run = run_process("<pool tasks='8' on='0' policy='stealing' threshold='8'>"
                      "<compute time='1s'/></pool>",
                      2);
    assert_true(run->distribution.moves == 0);
}

static void balancing_spreads_a_heap_of_tasks(void **state)
{
    (void)state;
    const char *policies[] = {"sender", "stealing", "diffusion", "adaptive"};
    for (size_t i = 0; i < ARCHSIM_COUNT(policies); i++) {
        const char *pool = text_of(
            "<pool tasks='1600' on='3' policy='%s'><compute time='1s'/></pool>", policies[i]);
        double seconds = run_process(pool, 16)->makespan_s;
        assert_true(seconds >= 100 && seconds < 115);
    }
}

static void load_slows_any_computation_while_it_lasts(void **state)
{
    (void)state;
    /* 1 s of work, then 1 s in the next two, then the last. */
    assert_close(run_process("<load from='1s' to='3s'/><compute time='3s'/>", 1)->makespan_s, 4,
                 EXACT);
    assert_close(
        run_process("<load jobs='2'/><load from='3s'/><compute time='2s'/>", 1)->makespan_s, 7,
        EXACT);
    /* Each 2 s do 1.25 s of work. A loop must not fold over the changes. */
    assert_close(run_process("<load jobs='3' from='1s' every='2s'/>"
                             "<repeat times='1000'><compute time='12.5ms'/></repeat>",
                             1)
                     ->makespan_s,
                 20, EXACT);
    const archsim_result *run = run_process(
        "<load from='10s' to='20s'/><repeat times='1e6'><compute time='1s'/></repeat>", 1);
    assert_close(run->makespan_s, 1e6 + 5, EXACT);
    assert_true(run->folded_s > 0);
}

static void efficiency_leaves_out_what_load_takes(void **state)
{
    (void)state;
    const char *process =
        "<process><load jobs='3'/><repeat times='100'><compute time='1s'/></repeat>"
        "<parallel><pool tasks='3'><compute time='1s'/></pool><compute "
        "time='2s'/></parallel></process>";
    for (archsim_detail detail = ARCHSIM_SUMMARY; detail <= ARCHSIM_TOTALS; detail++) {
        const archsim_result *run = simulated(simple_cluster(1), process,
                                              (archsim_run_options){.cores = 1, .detail = detail});
        assert_true(run->folded_s > 0);
        assert_close(run->makespan_s, 4 * 105, EXACT);
        assert_close(run->distribution.efficiency, 0.25, EXACT);
    }
}

static void a_task_migrates_with_its_state(void **state)
{
    (void)state;
    static const char form[] = "<load where='rank == 1' jobs='3'/>"
                               "<pool tasks='1' on='1' migrate='true' period='1s' %s>"
                               "<compute time='10s'/><state size='%s'/></pool>";
    /* It runs at a quarter until its offer is accepted, and moves for 0.101 s. */
    const archsim_result *run = run_process(text_of(form, "", "100kB"), 2);
    assert_close(run->makespan_s, 1.002 + 0.101 + (10 - 1.002 / 4) + 0.001, EXACT);
    assert_true(run->distribution.migrations == 1);
    assert_true(run_process(text_of(form, "", "20MB"), 2)->distribution.migrations == 0);
    assert_true(run_process(text_of(form, "gain='4'", "0B"), 2)->distribution.migrations == 0);
}

static void credits_bound_the_migrations(void **state)
{
    (void)state;
    /* The load changes sides every second, and would draw the task back and forth. */
    static const char form[] = "<load jobs='9' from='rank * 1s' to='(rank + 1) * 1s' every='2s'/>"
                               "<pool tasks='1' migrate='true' period='0.1s' %s='%d' %s>"
                               "<compute time='50s'/></pool>";
    for (int credits = 0; credits < 6; credits++) {
        assert_true(
            run_process(text_of(form, "credits", credits, ""), 2)->distribution.migrations ==
            credits);
        assert_true(run_process(text_of(form, "worker_credits", credits, "credits='99'"), 2)
                        ->distribution.migrations == 2 * credits);
    }
    assert_true(run_process(text_of(form, "credits", 999, ""), 2)->distribution.migrations > 45);
}

static void tasks_do_not_all_move_to_the_one_free_element(void **state)
{
    (void)state;
    const archsim_result *run =
        run_process("<load where='rank gt 0' jobs='1'/>"
                    "<pool tasks='7' index='i' on='i + 1' migrate='true' probes='8' period='6s'>"
                    "<compute time='10s'/></pool>",
                    8);
    /* One moves at 6 s and ends at 13 s, and one more at 18 s. */
    assert_true(run->distribution.migrations == 2);
}

static void a_reclaimed_task_restarts_from_its_checkpoint(void **state)
{
    (void)state;
    static const char form[] =
        "<pool tasks='1' on='1'><compute %s/><state size='9kB' checkpoint='%s'/>"
        "<reclaim where='rank == 1' from='5s'/></pool>";
    /* The root hears at 5.001 s and runs the last 6 s itself. */
    const archsim_result *run = run_process(text_of(form, "time='10s'", "2s"), 2);
    assert_close(run->makespan_s, 5.001 + 6 + 0.001, EXACT);
    assert_close(run->distribution.lost_s, 1, EXACT);
    assert_true(run->distribution.restarts == 1);
    assert_close(run_process(text_of(form, "bytes='100GB'", "2s"), 2)->makespan_s, 11.002, EXACT);
    assert_close(run_process(text_of(form, "time='10s'", "0s"), 2)->makespan_s, 15.002, EXACT);
    /* This checkpoint is still on its way. */
    assert_close(run_process(text_of(form, "time='10s'", "4.995s"), 2)->makespan_s, 15.002, EXACT);
    assert_close(
        run_ideal("<pool tasks='2'><compute time='2s'/><reclaim from='3s' to='7s'/></pool>", 1)
            ->makespan_s,
        9, EXACT);
}

static void costs_come_from_a_table(void **state)
{
    (void)state;
    scratch_file("jobs.csv",
                 "Name;Time (ms);Input\r\na;1,5;1 kB\r\nb;2,5;3 kB\r\nTotal;4;4 kB\r\n");
    assert_close(makespan_of(simple_cluster(1),
                             "<tasks name='job' file='jobs.csv'/><process><pool table='job' "
                             "policy='fixed'><input size='job.input'/><compute time='job.seconds'/>"
                             "</pool></process>",
                             2),
                 (2 + 1.5 + 1 + 4 + 2.5 + 1 + 1) * 1e-3, EXACT);
}

static void groups_have_pools_of_their_own_and_loops_stay_exact(void **state)
{
    (void)state;
    const archsim_result *run =
        run_ideal("<group name='half' color='rank % 2'/><repeat times='30'>"
                  "<compute time='rank * 1s'/><pool group='half' tasks='4' policy='fixed'>"
                  "<input size='1B'/><compute time='1s'/></pool></repeat>",
                  6);
    assert_close(run->lanes[0].finish_s, 30 * (4 + 2), EXACT);
    assert_close(run->lanes[1].finish_s, 30 * (5 + 2), EXACT);
    assert_true(run->distribution.tasks == 240);
}

static const char *pick(uint64_t *key, const char *const *choices, size_t count)
{
    *key = archsim_hash(*key, 1);
    return choices[*key % count];
}

#define PICK(key, ...)                                                                             \
    pick(key, (const char *[]){__VA_ARGS__}, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))

/* Task i returns 2^i bytes and works i + 1 tenths of a second, so no two can stand in for each
 * other. */
static void check_exactly_once(const char *policy, uint64_t seed)
{
    uint64_t key = seed;
    int tasks = (int)(archsim_hash(seed, 2) % 40);
    const char *load = PICK(&key, "", "<load where='uniform(0, 1) lt 0.4' jobs='4' every='1.3s'/>");
    const char *farmer = PICK(&key, "0", "1"), *chunk = PICK(&key, "1", "3");
    const char *on = PICK(&key, "", "on='procs - 1'"), *migrate = PICK(&key, "0", "1");
    const char *from = PICK(&key, "", "from='i % procs'");
    const char *defer = PICK(&key, "none", "immediate", "delay", "request", "history", "estimate");
    const char *checkpoint = PICK(&key, "0s", "0.25s");
    const char *reclaim = PICK(&key, "", "<reclaim where='uniform(0, 1) lt 0.3' every='2.1s'/>");
    const char *process = text_of(
        "<process>%s<pool tasks='%d' index='i' policy='%s' farmer='%s' chunk='%s' %s "
        "migrate='%s'><input size='20kB' %s defer='%s' delay='1s'/>"
        "<compute name='task' time='(i + 1) * 0.1s'/><result name='out' size='2^i * 1e-9B'/>"
        "<state size='1kB' checkpoint='%s'/>%s</pool></process>",
        load, tasks, policy, farmer, chunk, on, migrate, from, defer, checkpoint, reclaim);
    archsim_run_options options = {.cores = 1 + (int64_t)(archsim_hash(seed, 3) % 9),
                                   .seed = seed,
                                   .detail = ARCHSIM_LOG,
                                   .ideal_network = seed % 4 == 0};
    const archsim_result *run = simulated(simple_cluster(1 + (int)(seed % 2)), process, options);
    const archsim_distribution *totals = &run->distribution;
    assert_true(totals->tasks == tasks);
    assert_true(total_of(run, "task")->calls == tasks + totals->migrations + totals->restarts);
    assert_true(totals->migrations <= 2 * tasks);
    assert_close(1 + total_of(run, "task")->busy_s - totals->slowed_s - totals->lost_s,
                 1 + 0.05 * tasks * (tasks + 1), 1e-7);
    double result_bytes = 0;
    for (const archsim_log_row *row = run->log; row < run->log + run->log_count; row++) {
        assert_true(row->end_s <= run->makespan_s);
        if (row->kind == ARCHSIM_TRANSFER &&
            strcmp(run->operations[row->operation].name, "out") == 0)
            result_bytes += row->bytes;
    }
    /* The lanes' mean leaves out a buffer that is never freed, and the slices do not. */
    double byte_seconds = 0;
    for (size_t i = 0; i < run->memory_count; i++)
        byte_seconds += run->memory[i].mean_bytes * (run->memory[i].end_s - run->memory[i].start_s);
    assert_close(1 + byte_seconds, 1 + totals->mean_bytes * run->makespan_s, 1e-7);
    if (*farmer == '1' && options.cores > 1 && !*reclaim)
        assert_close(1e9 * result_bytes + 1, ldexp(1, tasks), 1e-13);
}

static void every_task_finishes_exactly_once(void **state)
{
    (void)state;
    for (int row = 0; archsim_task_policy_name(row); row++) {
        for (uint64_t seed = 0; seed < 60; seed++)
            check_exactly_once(archsim_task_policy_name(row), 1000 * (uint64_t)row + seed);
    }
}

static void pools_run_under_the_loggops_rules(void **state)
{
    (void)state;
    const archsim_setting settings[] = {
        {"L", "1ms", 0}, {"o", "0.1ms", 0}, {"g", "0s", 0}, {"G", "0s", 0}, {"O", "0s", 0}};
    const archsim_result *run =
        run_builtin("loggops",
                    "<process><compute time='rank * 1s'/><pool tasks='3' policy='fixed'>"
                    "<compute time='10ms'/></pool></process>",
                    2, settings, 5);
    assert_close(run->makespan_s, 1 + 3 * 10e-3 + 7 * 1.2e-3, EXACT);
}

static void faults_are_explained(void **state)
{
    (void)state;
    static const struct {
        const char *statements, *message;
        archsim_status status;
    } cases[] = {
        {"<pool tasks='1' chunk='0'>%s</pool>", "a.xml:1: chunk=\"0\" is 0; it must be at least 1",
         ARCHSIM_ERR_INPUT},
        {"<pool tasks='1' gain='0.5'>%s</pool>", "gain=\"0.5\" is 0.5", ARCHSIM_ERR_INPUT},
        {"<pool tasks='1e9'>%s</pool>", "at most 20000000 tasks", ARCHSIM_ERR_LIMIT},
        {"<pool tasks='1' on='2'>%s</pool>", "for task 0, on=\"2\" is 2", ARCHSIM_ERR_INPUT},
        {"<if test='rank'><pool tasks='1'>%s</pool></if>", "rank 0 never enters this pool",
         ARCHSIM_ERR_DEADLOCK},
        {"<repeat times='2' concurrent='true'><pool tasks='1'>%s</pool></repeat>",
         "enters this pool twice", ARCHSIM_ERR_INPUT},
        {"<pool tasks='4'>%s<reclaim from='1.5s'/></pool>", "reclaimed for good, with 2 of 4",
         ARCHSIM_ERR_DEADLOCK},
        {"<pool tasks='1'>%s<reclaim every='1s'/></pool>", "reclaimed for good",
         ARCHSIM_ERR_DEADLOCK},
        {"<pool tasks='1'>%s<reclaim from='0.5s' every='1s'/></pool>",
         "task 0 has restarted 1000 times", ARCHSIM_ERR_INPUT},
        {"<pool tasks='1'>%s<state size='0B' checkpoint='1ns'/></pool>", "lengthen the period",
         ARCHSIM_ERR_LIMIT},
        {"<load every='1ps'/><sleep time='1h'/>%s", "too short", ARCHSIM_ERR_INPUT},
        {"<pool tasks='4'><input size='0.6GB'/>%s</pool>", "the buffers of rank 0 do not fit",
         ARCHSIM_ERR_CAPACITY},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        const char *at = strstr(cases[i].statements, "%s");
        const char *process = text_of("<process>%.*s<compute time='1s'/>%s</process>",
                                      (int)(at - cases[i].statements), cases[i].statements, at + 2);
        assert_contains(simulation_fault(simple_cluster(1), process,
                                         (archsim_run_options){.cores = 2}, cases[i].status),
                        cases[i].message);
    }
    assert_contains(simulation_fault("loggops", "balance", (archsim_run_options){.cores = 2},
                                     ARCHSIM_ERR_INPUT),
                    "the timing rules 'loggops' cannot express background load");
    scratch_file("jobs.csv", "seconds\n1\n");
    assert_contains(simulation_fault("generic",
                                     "<tasks name='j' file='jobs.csv'/><process><pool table='j' "
                                     "tasks='2'><compute time='j.seconds'/></pool></process>",
                                     (archsim_run_options){0}, ARCHSIM_ERR_INPUT),
                    "the pool has 2 tasks, and its table has 1 rows");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(static_policies_divide_as_they_say),
        cmocka_unit_test(weights_follow_speed_and_load),
        cmocka_unit_test(a_farm_pays_for_each_message),
        cmocka_unit_test(chunks_are_those_of_the_textbook),
        cmocka_unit_test(a_farm_of_coarse_tasks_speeds_up_by_its_workers),
        cmocka_unit_test(a_farm_saturates_with_its_farmers_link),
        cmocka_unit_test(a_pipeline_takes_a_stage_time_for_each_item_and_stage),
        cmocka_unit_test(a_pipeline_overlaps_and_waits_for_its_slowest_stage),
        cmocka_unit_test(a_pipelines_buffers_hold_its_first_stage_back),
        cmocka_unit_test(balancing_moves_half_over_the_links),
        cmocka_unit_test(balancing_spreads_a_heap_of_tasks),
        cmocka_unit_test(load_slows_any_computation_while_it_lasts),
        cmocka_unit_test(efficiency_leaves_out_what_load_takes),
        cmocka_unit_test(a_task_migrates_with_its_state),
        cmocka_unit_test(credits_bound_the_migrations),
        cmocka_unit_test(tasks_do_not_all_move_to_the_one_free_element),
        cmocka_unit_test(a_reclaimed_task_restarts_from_its_checkpoint),
        cmocka_unit_test(costs_come_from_a_table),
        cmocka_unit_test(groups_have_pools_of_their_own_and_loops_stay_exact),
        cmocka_unit_test(every_task_finishes_exactly_once),
        cmocka_unit_test(pools_run_under_the_loggops_rules),
        cmocka_unit_test(faults_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
