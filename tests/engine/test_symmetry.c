/* Like ranks that are simulated once give what all of them do. */
#include <math.h>
#include <string.h>

#include "core/base/array.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

#define ROUNDING 1e-6 /* which contention makes grow */

enum {
    RANKS = 256,
    MOST_OPERATIONS = 16
};

static const char *const networks[] = {
    "<topology kind='star'>%s<link level='node' bandwidth='1GB/s' latency='1us' "
    "cost='0.1us'/></topology>",
    "<topology kind='fat-tree' shape='4, 16' up='1, 2'>%s<link bandwidth='1GB/s' "
    "latency='1us'/></topology>",
    "<topology kind='torus' shape='8, 8'>%s<link bandwidth='1GB/s' latency='1us'/></topology>",
    "<topology kind='hypercube' per_switch='4'>%s<link bandwidth='1GB/s' "
    "latency='1us'/></topology>"};

static const char *machine_with(size_t network)
{
    const char *node =
        "<part name='node' node='true'><memory name='ram' capacity='1GB'/>"
        "<arithmetic name='core' count='4'><op name='flop' rate='1G/s'/></arithmetic><switch "
        "name='bus'/>"
        "<link from='bus' to='core[*]'/><link from='ram' to='bus' bandwidth='4GB/s' duplex='half'/>"
        "<switch name='nic'/><link from='ram' to='nic'/><power idle='50W' full='200W'/></part>";
    const char *format = networks[network];
    const char *hole = strstr(format, "%s");
    return text_of("%s%.*s<use part='node' count='64'/>%s", node, (int)(hole - format), format,
                   hole + 2);
}

static const char *random_statement(uint64_t *draws)
{
    static const int distances[] = {1, 3, 4, 16, 37, 128, 255};
    int distance = distances[draw_below(draws, ARCHSIM_COUNT(distances))],
        size = 1000 << draw_below(draws, 8);
    const char *group = draw_below(draws, 2) ? "row" : "column";
    switch (draw_below(draws, 7)) {
    case 0:
        return text_of("<compute count='1e4 * (1 + rank %% 8)' bytes='%dB'/>", 10 * size);
    case 1:
        return text_of("<allreduce group='%s' size='%dB' algorithm='%s'/>", group, size,
                       draw_below(draws, 2) ? "ring" : "nccl");
    case 2:
        return text_of("<alltoall group='row' size='%dB'/>", size);
    case 3:
        return text_of("<parallel><send to='(rank + %d) %% procs' size='%dB'/><send to='(rank + 64 "
                       "+ %d) %% procs' size='1kB'/>"
                       "<receive from='(rank - 64 - %d) %% procs'/><receive from='(rank - %d) %% "
                       "procs'/></parallel>",
                       distance, size, distance, distance, distance);
    case 4:
        return draw_below(draws, 4) ? "<broadcast group='row' size='5kB' root='3'/>"
                                    : "<if test='rank == 77'><compute time='1ms'/></if>";
    default:
        return text_of("<parallel><send to='(rank + %d) %% procs' size='%dB' tag='5'/><receive "
                       "from='(rank - %d) %% procs' tag='5'/></parallel>",
                       distance, size, distance);
    }
}

typedef struct {
    archsim_result scalars;
    archsim_lane last;
    archsim_operation_total operations[MOST_OPERATIONS];
    double busiest_s;
} outcome;

static outcome outcome_of(const char *machine, const char *program, bool whole)
{
    const archsim_result *run = simulated(
        machine, program,
        (archsim_run_options){.cores = RANKS, .no_fold = whole, .detail = ARCHSIM_TOTALS});
    assert_int_equal(run->lane_count, RANKS);
    assert_string_equal(run->lanes[RANKS - 1].element, "node[63]/core[3]");
    outcome made = {*run, .last = run->lanes[RANKS - 1]};
    memcpy(made.operations, run->operations, run->operation_count * sizeof *run->operations);
    if (run->resource_count)
        made.busiest_s = run->resources->busy_s;
    return made;
}

static void random_programs_give_what_all_ranks_do(void **state)
{
    (void)state;
    int merged = 0;
    for (uint64_t seed = 0; seed < 48; seed++) {
        uint64_t draws = seed << 32;
        const char *machine = machine_with(seed % ARCHSIM_COUNT(networks));
        const char *first = random_statement(&draws), *second = random_statement(&draws);
        const char *program = text_of("<process><group name='row' color='div(rank, 8)'/><group "
                                      "name='column' color='rank %% 8'/>"
                                      "<data size='1MB'/><repeat times='2'>%s%s</repeat></process>",
                                      first, second);
        outcome all = outcome_of(machine, program, true), few = outcome_of(machine, program, false);
        merged += few.scalars.simulated_processes < RANKS;
        assert_int_equal(all.scalars.simulated_processes, RANKS);
        assert_close(few.scalars.makespan_s, all.scalars.makespan_s, ROUNDING);
        assert_close(few.scalars.transfer_bytes, all.scalars.transfer_bytes, ROUNDING);
        assert_close(few.scalars.energy.total_j, all.scalars.energy.total_j, ROUNDING);
        assert_close(few.scalars.mean.transfer_s, all.scalars.mean.transfer_s, ROUNDING);
        assert_close(few.scalars.data_bytes, RANKS * 1e6, ROUNDING);
        assert_close(few.last.finish_s, all.last.finish_s, ROUNDING);
        assert_close(few.busiest_s, all.busiest_s, ROUNDING);
        for (size_t i = 0; i < all.scalars.operation_count; i++) {
            assert_close(few.operations[i].calls, all.operations[i].calls, ROUNDING);
            assert_close(few.operations[i].busy_s, all.operations[i].busy_s, ROUNDING);
        }
    }
    assert_in_range(merged, 20, 47);
}

static void a_deadlock_among_like_ranks_names_them(void **state)
{
    (void)state;
    const char *fault =
        simulation_fault(machine_with(0), "<process><receive from='(rank + 8) % procs'/></process>",
                         (archsim_run_options){.cores = RANKS}, ARCHSIM_ERR_DEADLOCK);
    assert_contains(fault, "256 of 256 processes");
    assert_contains(fault, "rank 0 waits for rank 8");
}

/* Each of 255 rounds passes 1 MB over a node's link, and three times that through its memory. */
static void a_ring_is_a_loop_on_one_node(void **state)
{
    (void)state;
    const archsim_result *run =
        simulated(machine_with(0), "<process><allgather size='1MB' algorithm='ring'/></process>",
                  (archsim_run_options){.cores = RANKS});
    assert_int_equal(run->simulated_processes, 4);
    assert_that(run->folded_s > 0 && !run->sampled);
    assert_close(run->transfers, RANKS * 255, 1e-9);
    assert_close(run->makespan_s, 255 * (1e-3 + 2.1e-6), 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_give_what_all_ranks_do),
        cmocka_unit_test(a_deadlock_among_like_ranks_names_them),
        cmocka_unit_test(a_ring_is_a_loop_on_one_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
