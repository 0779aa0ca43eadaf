/* Collectives: their patterns of messages, and their times by the textbook's formulas. */
#include "core/base/array.h"
#include "core/collective/collective.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

static const char *program_of(const archsim_collective_method *method, const char *before, int root)
{
    archsim_collective_kind kind = method->kind;
    bool rooted = kind == ARCHSIM_BROADCAST || kind == ARCHSIM_REDUCE || kind == ARCHSIM_GATHER ||
                  kind == ARCHSIM_SCATTER;
    return text_of("<process>%s<%s algorithm='%s' %s %s/></process>", before,
                   archsim_collective_name(kind), method->name,
                   kind == ARCHSIM_BARRIER ? "" : "size='8kB'",
                   rooted ? text_of("root='%d'", root) : "");
}

/* On 8 nodes, with latency a = 1 ms and b = 8 ms for the 8 kB (Thakur et al., 2005). Short
 * messages are held here until they arrive, as those formulas assume. */
static void times_follow_the_formulas(void **state)
{
    (void)state;
    const double a = 1e-3, b = 8e-3;
    const struct {
        archsim_collective_kind kind;
        const char *name;
        double seconds;
    } cases[] = {
        {ARCHSIM_BARRIER, "dissemination", 3 * a},
        {ARCHSIM_BARRIER, "tree", 6 * a},
        {ARCHSIM_BARRIER, "linear", 2 * a},
        {ARCHSIM_BARRIER, "recursive_doubling", 3 * a},
        {ARCHSIM_BARRIER, "two_level", 3 * a},
        /* The root sends to 4 first, and then both send to three more in turn. */
        {ARCHSIM_BROADCAST, "knomial", 4 * (a + b)},
        /* Member 7 is three levels down, and is its parent's only child. */
        {ARCHSIM_BROADCAST, "binary", 3 * a + 5 * b},
        {ARCHSIM_BROADCAST, "scatter_doubling", 6 * a + 2 * b * 7 / 8},
        {ARCHSIM_BROADCAST, "two_level", 3 * (a + b)},
        /* 7 to 3 to 1, and 5 and 6 to 2, end at 2a + 2b and a + 2b; then 1 and 2 share the root's
           link. */
        {ARCHSIM_REDUCE, "binary", 2 * a + 4 * b},
        {ARCHSIM_REDUCE, "rabenseifner", 6 * a + 2 * b * 7 / 8},
        {ARCHSIM_REDUCE, "two_level", 6 * a + 2 * b * 7 / 8},
        {ARCHSIM_ALLREDUCE, "two_level", 6 * a + 2 * b * 7 / 8},
        {ARCHSIM_ALLREDUCE, "multi_leader", 6 * a + 2 * b * 7 / 8},
        {ARCHSIM_GATHER, "two_level", 3 * a + 7 * b},
        {ARCHSIM_SCATTER, "two_level", 3 * a + 7 * b},
        {ARCHSIM_ALLGATHER, "two_level", 3 * a + 7 * b},
        {ARCHSIM_REDUCE_SCATTER, "recursive_halving", 3 * a + 7 * b},
        {ARCHSIM_BROADCAST, "binomial", 3 * (a + b)},
        {ARCHSIM_BROADCAST, "scatter_allgather", (3 + 7) * a + 2 * b * 7 / 8},
        {ARCHSIM_BROADCAST, "linear", a + 7 * b},
        {ARCHSIM_BROADCAST, "chain", 7 * (a + b)},
        {ARCHSIM_REDUCE, "binomial", 3 * (a + b)},
        {ARCHSIM_REDUCE, "scatter_gather", (7 + 3) * a + 2 * b * 7 / 8},
        {ARCHSIM_REDUCE, "linear", a + 7 * b},
        {ARCHSIM_ALLREDUCE, "recursive_doubling", 3 * (a + b)},
        {ARCHSIM_ALLREDUCE, "rabenseifner", 6 * a + 2 * b * 7 / 8},
        {ARCHSIM_ALLREDUCE, "ring", 14 * a + 2 * b * 7 / 8},
        {ARCHSIM_ALLREDUCE, "tree", 6 * (a + b)},
        {ARCHSIM_ALLREDUCE, "by_node", 3 * (a + b)},
        {ARCHSIM_GATHER, "binomial", 3 * a + 7 * b},
        {ARCHSIM_GATHER, "linear", a + 7 * b},
        {ARCHSIM_SCATTER, "binomial", 3 * a + 7 * b},
        {ARCHSIM_SCATTER, "linear", a + 7 * b},
        {ARCHSIM_ALLGATHER, "bruck", 3 * a + 7 * b},
        {ARCHSIM_ALLGATHER, "recursive_doubling", 3 * a + 7 * b},
        {ARCHSIM_ALLGATHER, "ring", 7 * (a + b)},
        {ARCHSIM_ALLGATHER, "pairwise", 7 * (a + b)},
        {ARCHSIM_ALLTOALL, "together", a + 7 * b},
        {ARCHSIM_ALLTOALL, "linear", a + 7 * b},
        {ARCHSIM_ALLTOALL, "pairwise", 7 * (a + b)},
        {ARCHSIM_ALLTOALL, "bruck", 3 * (a + 4 * b)},
        {ARCHSIM_REDUCE_SCATTER, "pairwise", 7 * (a + b)},
        {ARCHSIM_REDUCE_SCATTER, "ring", 7 * (a + b)},
        {ARCHSIM_SCAN, "recursive_doubling", 3 * (a + b)},
        {ARCHSIM_SCAN, "chain", 7 * (a + b)},
    };
    size_t count;
    const archsim_collective_method *all = archsim_collective_methods(&count);
    while (all[count - 1].nccl) /* which test_nccl.c has */
        count--;
    assert_int_equal(count, ARCHSIM_COUNT(cases));
    const char *machine = text_of("%s<messages eager='0B' buffered='0B'/>", simple_cluster(1));
    for (size_t i = 0; i < count; i++) {
        const archsim_collective_method *method;
        archsim_error err;
        assert_ok(archsim_collective_find(cases[i].kind, cases[i].name, (archsim_location){0},
                                          &method, &err),
                  &err);
        assert_close(makespan_of(machine, program_of(method, "", 3), 8), cases[i].seconds, 1e-12);
    }
}

static bool needs_data_of(archsim_collective_kind kind, int member, int other, int root)
{
    if (kind == ARCHSIM_BROADCAST || kind == ARCHSIM_SCATTER)
        return other == root;
    if (kind == ARCHSIM_REDUCE || kind == ARCHSIM_GATHER)
        return member == root;
    return kind != ARCHSIM_SCAN || other <= member;
}

static void no_member_leaves_before_its_data_can_have_come(void **state)
{
    (void)state;
    size_t count;
    const archsim_collective_method *methods = archsim_collective_methods(&count);
    for (const archsim_collective_method *method = methods; method < methods + count; method++) {
        for (int members = 1; members <= 13; members++) {
            int root = members / 3, late = members % 2 ? root : (members * 5 + 1) % 7 % members;
            const char *delay = text_of("<if test='rank == %d'><sleep time='100s'/></if>", late);
            const archsim_result *run =
                simulated(simple_cluster(1), program_of(method, delay, root),
                          (archsim_run_options){.cores = members, .detail = ARCHSIM_TOTALS});
            for (int member = 0; member < members; member++)
                assert_that(!needs_data_of(method->kind, member, late, root) ||
                            run->lanes[member].finish_s >= 100);
        }
    }
}

static void nor_on_nodes_of_uneven_size_under_any_mapping(void **state)
{
    (void)state;
    size_t count;
    const archsim_collective_method *methods = archsim_collective_methods(&count);
    for (const archsim_collective_method *method = methods; method < methods + count; method++) {
        for (int members = 4; archsim_works_by_node(method) && members <= 17; members++) {
            int root = members * 2 / 3, late = members % 3 ? members - 1 : root;
            const char *delay = text_of("<if test='rank == %d'><sleep time='100s'/></if>", late);
            archsim_run_options options = {.cores = members,
                                           .detail = ARCHSIM_TOTALS,
                                           .mapping = members % 2 ? "cyclic" : "block"};
            const archsim_result *run =
                simulated(simple_cluster(3), program_of(method, delay, root), options);
            for (int member = 0; member < members; member++)
                assert_that(!needs_data_of(method->kind, member, late, root) ||
                            run->lanes[member].finish_s >= 100);
        }
    }
}

static void only_one_member_of_a_node_crosses_the_network(void **state)
{
    (void)state;
    const char *machine = text_of("%s<messages eager='0B' buffered='0B'/>", simple_cluster(4));
    const char *sum = "<allreduce size='8kB' algorithm='by_node'/>";
    /* Two copies up, one swap between the two nodes, and two copies down. */
    assert_close(makespan_of(machine, text_of("<process>%s</process>", sum), 8),
                 4 * 8e3 / 10e9 + 9e-3, 1e-12);
    for (int members = 1; members <= 22; members++) {
        const char *program =
            text_of("<process><if test='rank == %d'><sleep time='100s'/></if>%s</process>",
                    members * 2 / 3, sum);
        const archsim_result *run = simulated(
            machine, program, (archsim_run_options){.cores = members, .detail = ARCHSIM_TOTALS});
        for (int member = 0; member < members; member++)
            assert_that(run->lanes[member].finish_s >= 100);
    }
}

static double bytes_moved(const char *collective, int members)
{
    return simulated(simple_cluster(1), text_of("<process>%s</process>", collective),
                     (archsim_run_options){.cores = members})
        ->transfer_bytes;
}

static void blocks_are_counted_for_any_number_of_members(void **state)
{
    (void)state;
    assert_close(bytes_moved("<allgather size='1B' algorithm='bruck'/>", 7), 7 * 6, 0);
    /* Six members: 2 pair up, 4 swap 2 2 1 1 and then 4 4 2 2 blocks, and 2 are sent all 6. */
    assert_close(bytes_moved("<allgather size='1B' algorithm='recursive_doubling'/>", 6),
                 2 + 6 + 12 + 12, 0);
    /* Distances 1 to 4 have 1, 1, 2 and 1 bits set. */
    assert_close(bytes_moved("<alltoall size='1B' algorithm='bruck'/>", 5), 5 * 5, 0);
    assert_close(bytes_moved("<gather size='1B' algorithm='binomial'/>", 5), 5, 0);
    assert_close(bytes_moved("<gather size='1B * rank'/>", 5), 1 + 2 + 3 + 4, 0);
    assert_close(bytes_moved("<allgather size='1B * rank'/>", 4), 3 * (1 + 2 + 3), 0);
    assert_close(bytes_moved("<alltoall size='1B * abs(rank - peer)'/>", 4),
                 2 * (3 * 1 + 2 * 2 + 3), 0);
    assert_close(bytes_moved("<alltoall size='1B * peer' algorithm='pairwise'/>", 4),
                 3 * (1 + 2 + 3), 0);
}

static void a_pair_with_nothing_to_send_sends_nothing(void **state)
{
    (void)state;
    const archsim_result *run = simulated(
        simple_cluster(1), "<process><alltoall size='1kB * (rank == 0) * (peer == 2)'/></process>",
        (archsim_run_options){.cores = 4});
    assert_close(run->transfers, 1, 0);
    assert_close(run->makespan_s, 0.002, 1e-12);
}

static void groups_run_side_by_side(void **state)
{
    (void)state;
    /* Two nodes of two. Each column has a member on each node, so the two share the wires. */
    const char *columns = "<process><group name='column' color='rank % 2'/><alltoall "
                          "group='column' size='1kB'/></process>";
    assert_close(makespan_of(simple_cluster(2), columns, 4), 0.003, 1e-12);
    const char *rows = "<process><group name='row' color='div(rank, 2)'/><alltoall group='row' "
                       "size='1kB'/></process>";
    assert_close(makespan_of(simple_cluster(2), rows, 4), 1e-7, 1e-12);
}

static double exchange_time(const char *efficiency, int64_t per_node)
{
    const char *text = text_of("<algorithm name='a'><process><alltoall size='1GB' "
                               "algorithm='together' efficiency='%s'/></process></algorithm>",
                               efficiency);
    archsim_run_options options = {.cores = 2, .per_node = per_node};
    return simulated("generic", scratch_file("x.xml", text), options)->makespan_s;
}

static void efficiency_slows_an_exchange_only_between_nodes(void **state)
{
    (void)state;
    assert_close(exchange_time("1 / 4", 2), exchange_time("1", 2), 0);
    /* A half adds the link's time once, and a quarter three times. */
    double whole_s = exchange_time("1", 1);
    assert_that(exchange_time("1 / 2", 1) > 1.2 * whole_s);
    assert_close(exchange_time("1 / 4", 1) - whole_s, 3 * (exchange_time("1 / 2", 1) - whole_s),
                 1e-6);
}

static void a_solved_exchange_is_not_reused_for_another_machine(void **state)
{
    (void)state;
    archsim_error err;
    archsim_machine *machine;
    archsim_algorithm *algorithm;
    archsim_simulator *simulator;
    assert_ok(archsim_machine_load("generic", &machine, &err), &err);
    const char *text = "<algorithm name='a'><process><alltoall size='1GB'/></process></algorithm>";
    assert_ok(archsim_algorithm_load(scratch_file("x.xml", text), &algorithm, &err), &err);
    assert_ok(archsim_simulator_create(machine, algorithm, &simulator, &err), &err);
    for (int i = 0; i < 4; i++) {
        double bandwidth = i % 2 ? 1e9 : 2e9;
        archsim_setting settings[] = {{"net_bandwidth", NULL, bandwidth},
                                      {"net_latency", "0s", 0},
                                      {"message_cost", "0s", 0}};
        archsim_run_options options = {
            .cores = 2, .per_node = 1, .settings = settings, .setting_count = 3};
        archsim_result *result;
        assert_ok(archsim_simulate(simulator, &options, &result, &err), &err);
        assert_close(result->makespan_s, 1e9 / bandwidth, 1e-12);
        archsim_result_destroy(result);
    }
    archsim_simulator_destroy(simulator);
    archsim_algorithm_destroy(algorithm);
    archsim_machine_destroy(machine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_follow_the_formulas),
        cmocka_unit_test(no_member_leaves_before_its_data_can_have_come),
        cmocka_unit_test(nor_on_nodes_of_uneven_size_under_any_mapping),
        cmocka_unit_test(only_one_member_of_a_node_crosses_the_network),
        cmocka_unit_test(blocks_are_counted_for_any_number_of_members),
        cmocka_unit_test(a_pair_with_nothing_to_send_sends_nothing),
        cmocka_unit_test(groups_run_side_by_side),
        cmocka_unit_test(efficiency_slows_an_exchange_only_between_nodes),
        cmocka_unit_test(a_solved_exchange_is_not_reused_for_another_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
