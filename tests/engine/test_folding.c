/* Folded loops give what unfolded ones do. */
#include <math.h>
#include <stdlib.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

enum {
    MOST_FIGURES = 512
};

typedef struct {
    double values[MOST_FIGURES];
    size_t count;
} figures;

/* The time of the log's rows from first up to end, with their folds written out. */
static double logged_s(const archsim_log_row *log, size_t first, size_t end)
{
    double sum_s = 0;
    for (size_t i = first; i < end; i++)
        sum_s += log[i].kind == ARCHSIM_FOLD
                     ? (double)log[i].repeats * logged_s(log, log[i].first, i)
                     : log[i].end_s - log[i].start_s;
    return sum_s;
}

static figures figures_of(const archsim_result *run)
{
    figures f = {{run->makespan_s, run->transfers, run->transfer_bytes,
                  logged_s(run->log, 0, run->log_count)},
                 4};
    assert_that(4 * (1 + run->lane_count + run->operation_count) <= MOST_FIGURES);
    double critical_s = run->critical_idle_s;
    for (size_t i = 0; i < run->lane_count; i++) {
        f.values[f.count++] = run->lanes[i].finish_s;
        f.values[f.count++] = run->lanes[i].split.compute_s;
        f.values[f.count++] = run->lanes[i].split.memory_s;
        f.values[f.count++] = run->lanes[i].split.transfer_s;
    }
    for (size_t i = 0; i < run->operation_count; i++) {
        f.values[f.count++] = run->operations[i].calls;
        f.values[f.count++] = run->operations[i].busy_s;
        f.values[f.count++] = run->operations[i].wait_s;
        critical_s += run->operations[i].critical_s;
    }
    f.values[f.count++] = run->resource_count ? run->resources[0].busy_s : 0;
    assert_close(critical_s, run->makespan_s, 1e-9);
    return f;
}

/* Compare all totals with and without folding. Returns the folded share of the makespan. */
static double folded_share_on(const char *machine, const char *body, int64_t cores)
{
    const char *program =
        text_of("<process><group name='half' color='rank %% 2'/>%s</process>", body);
    archsim_run_options options = {.cores = cores, .detail = ARCHSIM_LOG, .no_fold = true};
    figures expected = figures_of(simulated(machine, program, options));
    options.no_fold = false;
    const archsim_result *run = simulated(machine, program, options);
    figures folded = figures_of(run);
    for (size_t i = 0; i < expected.count; i++) {
        if (fabs(folded.values[i] - expected.values[i]) >
            1e-9 * fmax(expected.values[i], run->makespan_s))
            check_failed(__FILE__, __LINE__, "figure %zu is %.17g, not %.17g, on %d cores for %s",
                         i, folded.values[i], expected.values[i], (int)cores, body);
    }
    return run->folded_s / run->makespan_s;
}

/* The share is that under the sharing rules. */
static double folded_share(const char *body, int64_t cores)
{
    folded_share_on("loggops", body, cores);
    return folded_share_on(simple_cluster(2), body, cores);
}

static void steady_loops_fold(void **state)
{
    (void)state;
    const char *const bodies[] = {
        "<repeat times='500'><compute time='1ms * (1 + rank)'/><allreduce size='8B'/></repeat>",
        "<repeat times='50'><repeat times='40'><compute bytes='1MB'/><barrier/></repeat><alltoall "
        "size='1kB'/></repeat>",
        /* Each outer iteration differs, and the inner loop folds within it. */
        "<repeat times='5' index='i'><repeat times='300'><compute time='1ms * (i + "
        "1)'/><barrier/></repeat></repeat>",
        /* Different loops, one of which turns three times for each turn of the other. */
        ("<if test='rank == 0'><repeat times='600'><receive/></repeat></if>"
         "<else><repeat times='200'><compute time='1s'/><send to='0' "
         "size='100kB'/></repeat></else>"),
        /* One process waits all along. */
        ("<if test='rank == 0'><receive/></if><else><repeat times='900'><compute "
         "time='1ms'/></repeat>"
         "<if test='rank == 1'><send to='0'/></if></else>"),
        /* The state repeats after 6 ms. */
        "<repeat times='3000 / (1 + rank % 3)'><compute time='1ms * (1 + rank % 3)'/></repeat>",
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(bodies); i++)
        assert_that(folded_share(bodies[i], 4) > 0.8);
}

static void loops_that_change_do_not_fold(void **state)
{
    (void)state;
    const char *const bodies[] = {
        "<repeat times='100' index='i'><compute time='i == 90 ? 1s : 1ms'/><barrier/></repeat>",
        "<repeat times='100'><compute time='uniform(0, 1) lt 0.01 ? 1s : 1ms'/><barrier/></repeat>",
        "<parallel><sleep time='1s'/><repeat times='100'><compute time='1ms'/></repeat></parallel>",
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(bodies); i++)
        assert_that(folded_share(bodies[i], 4) == 0);
}

static const char *random_statement(uint64_t *draws, int depth)
{
    int size = 1 << (4 * draw_below(draws, 5)), modulus = 1 + draw_below(draws, 3);
    switch (draw_below(draws, depth < 2 ? 8 : 5)) {
    case 0:
        return text_of("<compute time='%dus * (1 + rank %% %d)'/>", size, modulus);
    case 1:
        return text_of("<compute count='%d' bytes='%dkB * (1 + rank %% %d)'/>", 77 * size, size,
                       modulus);
    case 2:
        return text_of("<parallel><send to='(rank + %d) %% procs' size='%dB'/><receive from='(rank "
                       "- %d) %% procs'/></parallel>",
                       modulus, size, modulus);
    case 3:
        return text_of("<allreduce %s size='%dB'/>", modulus == 1 ? "group='half'" : "", size);
    case 4:
        return text_of("<alltoall %s size='%dB * (1 + peer %% 2)'/>",
                       modulus == 1 ? "group='half'" : "", size);
    case 5:
        return text_of("<parallel><compute time='%dms'/>%s</parallel>", modulus,
                       random_statement(draws, depth + 1));
    default:
        size = draw_below(draws, 14);
        const char *first = random_statement(draws, depth + 1);
        return text_of("<repeat times='%d'>%s%s</repeat>", size, first,
                       random_statement(draws, depth + 1));
    }
}

static void random_programs_fold_to_the_same_totals(void **state)
{
    (void)state;
    int folded = 0;
    for (uint64_t seed = 0; seed < 80; seed++) {
        uint64_t draws = seed << 32;
        const char *first = random_statement(&draws, 0), *second = random_statement(&draws, 1);
        const char *body =
            text_of("<repeat times='17'><compute time='1ms'/>%s%s</repeat>", first, second);
        folded += folded_share(body, 2 + draw_below(&draws, 5)) > 0;
    }
    assert_that(folded > 40);
}

static void a_vast_loop_folds_or_is_refused(void **state)
{
    (void)state;
    const char *machine = simple_cluster(1);
    assert_close(
        makespan_of(
            machine,
            "<process><repeat times='1e18'><compute time='1ms'/><barrier/></repeat></process>", 2),
        2e15, 1e-9);
    assert_that(makespan_of(machine, "<process><repeat times='1e18'><barrier/></repeat></process>",
                            1) == 0);
    assert_that(makespan_of(machine,
                            "<process><repeat times='1e18'><compute time='0s'/></repeat></process>",
                            1) == 0);
    const char *fault = simulation_fault(machine,
                                         "<process>\n<repeat times='1e18' index='i'><compute "
                                         "time='1ms * (i % 2)'/></repeat></process>",
                                         (archsim_run_options){0}, ARCHSIM_ERR_LIMIT);
    assert_contains(fault, "a.xml:2: the loop does not fold, because it reads its index");
}

static void a_random_loop_is_sampled_on_request(void **state)
{
    (void)state;
    /* The larger of two uniform draws has the mean 2/3. */
    const char *program = "<process><repeat times='1e7'><compute time='uniform(0s, "
                          "1s)'/><barrier/></repeat></process>";
    const archsim_result *run = simulated(
        simple_cluster(2), program, (archsim_run_options){.cores = 2, .sample_iterations = 2000});
    assert_that(run->sampled);
    assert_close(run->makespan_s, 1e7 * 2 / 3, 0.03);
    assert_close(run->mean.compute_s, 1e7 / 2, 0.03);
}

/* The last of a chain is slow, and the first does not feel that for about 90 iterations. */
static void a_drifting_loop_is_sampled_at_its_slowest(void **state)
{
    (void)state;
    const char *program =
        "<process><repeat times='1000'><compute time='rank == 29 ? 1.5s : 1s'/><parallel>"
        "<if test='rank gt 0'><send to='rank - 1'/><receive from='rank - 1'/></if>"
        "<if test='rank lt 29'><send to='rank + 1'/><receive from='rank + 1'/></if>"
        "</parallel></repeat></process>";
    archsim_run_options options = {.cores = 30, .sample_iterations = 8};
    const archsim_result *run = simulated(simple_cluster(1), program, options);
    assert_that(run->sampled);
    assert_close(run->makespan_s, 1500, 1e-3);

    options.sample_iterations = 300;
    run = simulated(simple_cluster(1), program, options);
    assert_that(!run->sampled && run->folded_s > 0);
}

static void note_slow_loop(void *operations, const char *file, int line, double left)
{
    assert_contains(file, "a.xml");
    assert_int_equal(line, 2);
    *(double *)operations = left;
}

static bool has_been_told(void *operations)
{
    return *(double *)operations > 0;
}

static void a_slow_loop_is_announced(void **state)
{
    (void)state;
    double operations = 0;
    archsim_run_options options = {.cores = 1,
                                   .cancelled = has_been_told,
                                   .slow_loop = note_slow_loop,
                                   .context = &operations};
    simulation_fault(
        simple_cluster(1),
        "<process>\n<repeat times='1e9'><clock name='now'/><compute time='1s'/></repeat></process>",
        options, ARCHSIM_ERR_CANCELLED);
    assert_close(operations, 2e9, 0.01); /* a turn and a computation in each iteration */
}

static void draws_depend_on_the_seed_alone(void **state)
{
    (void)state;
    const char *program =
        "<process><repeat times='20'><compute time='exponential(1s)'/></repeat></process>";
    archsim_run_options options = {.cores = 2, .seed = 7, .detail = ARCHSIM_TOTALS};
    double first_s = simulated(simple_cluster(1), program, options)->lanes[1].finish_s;
    options.cores = 5;
    assert_close(simulated(simple_cluster(1), program, options)->lanes[1].finish_s, first_s, 1e-12);
    options.seed = 8;
    assert_that(fabs(simulated(simple_cluster(1), program, options)->lanes[1].finish_s - first_s) >
                1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_loops_fold),
        cmocka_unit_test(loops_that_change_do_not_fold),
        cmocka_unit_test(random_programs_fold_to_the_same_totals),
        cmocka_unit_test(a_vast_loop_folds_or_is_refused),
        cmocka_unit_test(a_random_loop_is_sampled_on_request),
        cmocka_unit_test(a_drifting_loop_is_sampled_at_its_slowest),
        cmocka_unit_test(a_slow_loop_is_announced),
        cmocka_unit_test(draws_depend_on_the_seed_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
