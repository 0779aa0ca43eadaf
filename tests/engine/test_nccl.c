/* NCCL's collectives, against hand calculations. */
#include "core/collective/nccl.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

/* Nodes of four GPUs, 100 GB/s and 1 us apart, each with a card of 10 GB/s and 5 us. */
static const char *const MACHINE =
    "<part name='card'><memory name='ram'/><arithmetic name='gpu' kind='gpu'>"
    "<op name='flop' rate='1T/s'/></arithmetic><link from='gpu' to='ram'/></part>"
    "<part name='node'><use part='card' count='4'/><switch name='nv'/><switch name='nic'/>"
    "<link from='card[*]/ram' to='nv' bandwidth='100GB/s' latency='0.5us'/>"
    "<link from='card[*]/ram' to='nic' latency='1us'/></part>"
    "<topology kind='star'><use part='node' count='8'/>"
    "<link level='node' count='4' bandwidth='10GB/s' latency='1.5us'/></topology>"
    "<collectives launch='10us'/>";

static double seconds_of(const char *statements, int64_t gpus)
{
    return makespan_of(MACHINE, text_of("<process needs='gpu'>%s</process>", statements), gpus);
}

/* In the Simple protocol: 54 us to start, 2 us more on each inner hop and 12 on each outer. */
static void a_ring_leaves_by_every_card(void **state)
{
    (void)state;
    double delay_s = (10 + 54 + 2 * (12 * 3 + 3 * 17)) * 1e-6;
    assert_close(seconds_of("<allreduce size='1GB' algorithm='nccl_ring'/>", 16),
                 delay_s + 2 * 15 / 16.0 / 40, 1e-9);
    assert_close(seconds_of("<allgather size='100MB'/>", 4), (10 + 54 + 3 * 3) * 1e-6 + 0.003,
                 1e-9);
}

static void two_nodes_beat_a_ring_by_a_tree(void **state)
{
    (void)state;
    /* Each node sends the vector once, where a ring sends it 1.75 times. */
    assert_close(seconds_of("<allreduce size='10GB'/>", 8), 10 / 40.0 / 0.95, 0.005);
    /* When it is short: three inner hops and one outer for each doubling, up and down. */
    assert_close(seconds_of("<allreduce size='0B'/>", 32), (10 + 2 * (3 + 3 * 6.8)) * 1e-6, 1e-9);
}

static void calls_overlap_with_computing_and_share_links(void **state)
{
    (void)state;
    const char *sum = "<allreduce size='10GB' algorithm='nccl_ring'/>";
    assert_close(seconds_of(text_of("<parallel>%s<compute time='100ms'/></parallel>", sum), 4),
                 0.15, 0.001);
    assert_close(seconds_of(text_of("<parallel>%s%s</parallel>", sum, sum), 4), 0.3, 0.001);
}

static void blocks_that_differ_count_as_their_mean(void **state)
{
    (void)state;
    assert_close(seconds_of("<allgather size='rank * 1GB'/>", 4), 3 * 1.5 / 100, 0.002);
}

static void the_simulation_takes_the_time_that_was_estimated(void **state)
{
    (void)state;
    static const archsim_collective_kind kinds[] = {ARCHSIM_ALLREDUCE, ARCHSIM_ALLGATHER,
                                                    ARCHSIM_ALLTOALL, ARCHSIM_BROADCAST};
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t draws = 100 * seed;
        int nodes = 1 + draw_below(&draws, 8), bytes = 1 << draw_below(&draws, 30);
        archsim_collective_kind kind = kinds[seed % 4];
        archsim_nccl_group group = {4 * nodes, nodes, 1e-6, 100e9, 5e-6, 40e9, 10e-6, 1, false};
        const char *call = text_of("<repeat times='3' merged='true'><%s size='%dB'/></repeat>",
                                   archsim_collective_name(kind), bytes);
        unsigned algorithms = archsim_collective_named(kind, "nccl")->nccl;
        assert_close(seconds_of(call, group.ranks),
                     3 * archsim_nccl_choose(&group, kind, algorithms, bytes).seconds, 1e-9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_leaves_by_every_card),
        cmocka_unit_test(two_nodes_beat_a_ring_by_a_tree),
        cmocka_unit_test(calls_overlap_with_computing_and_share_links),
        cmocka_unit_test(blocks_that_differ_count_as_their_mean),
        cmocka_unit_test(the_simulation_takes_the_time_that_was_estimated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
