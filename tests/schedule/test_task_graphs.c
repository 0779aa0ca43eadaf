/* Placing graphs: hand-computed cases, published ones, and seeded properties. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/mapping/trial.h"
#include "core/text/table.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"

#define EXACT 1e-9
#define THREE SOURCE_DIR "/examples/graphs/three.xml"
#define HEFT SOURCE_DIR "/examples/graphs/heft.xml"

/* A core of 1 Gflop/s with 8 GB, and 1 GB/s away a GPU of 10 Gflop/s with 2 GB that also sorts. */
static const char hybrid[] =
    "<memory name='ram' capacity='8GB'/><arithmetic name='core'><op name='flop' rate='1G/s'/>"
    "</arithmetic><memory name='vram' capacity='2GB'><holds type='int' count='1000'/></memory>"
    "<arithmetic name='gpu' kind='gpu'><op name='flop' rate='10G/s'/><op name='sort' rate='1G/s'/>"
    "</arithmetic><link from='core' to='ram'/><link from='gpu' to='vram'/>"
    "<link from='ram' to='vram' bandwidth='1GB/s'/>";

static const archsim_result *mapped(const char *machine, const char *graph, int64_t cores,
                                    const char *mapping)
{
    return simulated(
        machine, graph,
        (archsim_run_options){.cores = cores, .mapping = mapping, .detail = ARCHSIM_LOG});
}

static const char *mapping_text(const archsim_result *run)
{
    const char *text = "";
    for (size_t i = 0; i < run->mapping.assignment_count; i++) {
        archsim_assignment row = run->mapping.assignments[i];
        text = text_of("%s%s,%s\n", text, run->lanes[row.lane].element,
                       run->operations[row.operation].name);
    }
    return text;
}

static const char *mapping_file(const char *rows)
{
    return scratch_file("a.map", text_of("element,operation\n%s", rows));
}

static void heft_gives_the_papers_schedule_and_the_search_a_shorter(void **state)
{
    (void)state;
    const archsim_result *run = mapped(THREE, HEFT, 0, "heft");
    assert_close(run->makespan_s, 80, EXACT);
    assert_string_equal(mapping_text(run), "p3,t1\np3,t3\np2,t4\np2,t6\np1,t2\np3,t5\np3,t7\n"
                                           "p2,t9\np1,t8\np2,t10\n");
    assert_close(run->mapping.lower_bound_s, 9 + 13 + 12 + 7, EXACT);
    run = mapped(THREE, HEFT, 0, NULL);
    assert_that(run->makespan_s < 79);
    assert_close(run->mapping.unsearched_s, 80, EXACT);
}

static void the_search_finds_what_longest_first_misses(void **state)
{
    (void)state;
    const char *graph = "<compute time='3s'/><compute time='3s'/><compute time='2s'/>"
                        "<compute time='2s'/><compute time='2s'/>";
    assert_close(mapped(simple_cluster(2), graph, 2, "heft")->makespan_s, 7, EXACT);
    assert_close(mapped(simple_cluster(2), graph, 2, NULL)->makespan_s, 6, EXACT);
    /* Whole seconds cannot end at 12 / 5. */
    assert_close(mapped(simple_cluster(2), graph, 5, NULL)->mapping.lower_bound_s, 3, EXACT);
    archsim_run_options threads = {.cores = 4, .threads = 2};
    assert_close(simulated(simple_cluster(2), graph, threads)->makespan_s, 3, EXACT);
}

static void data_moves_only_where_that_pays(void **state)
{
    (void)state;
    static const char fork[] = "<compute name='a' time='1s'/><compute name='b' time='2s'/>"
                               "<compute name='c' time='2s'/><transfer from='a' to='b' size='%s'/>"
                               "<transfer from='a' to='c' size='%s'/>";
    const archsim_result *run = mapped(simple_cluster(1), text_of(fork, "1MB", "1MB"), 2, NULL);
    assert_close(run->makespan_s, 1 + 1.001 + 2, EXACT);
    assert_close(run->transfers, 1, 0);
    run = mapped(simple_cluster(1), text_of(fork, "3MB", "3MB"), 2, NULL);
    assert_close(run->makespan_s, 5, EXACT);
    assert_close(run->transfers, 0, 0);
    /* Within a memory it is a copy at 10 GB/s. */
    assert_close(makespan_of(simple_cluster(2), text_of(fork, "1GB", "1GB"), 2), 3.1, EXACT);
}

static void the_search_sees_a_shared_link_that_heft_does_not(void **state)
{
    (void)state;
    const char *star = "<compute name='a' time='1s'/>";
    for (int i = 0; i < 4; i++)
        star =
            text_of("%s<compute name='b%d' time='1.1s'/><transfer from='a' to='b%d' size='1MB'/>",
                    star, i, i);
    /* HEFT sends three away, and they share a's link. Keeping two at home is better. */
    assert_close(mapped(simple_cluster(1), star, 4, "heft")->makespan_s, 1 + 3.001 + 1.1, EXACT);
    assert_close(makespan_of(simple_cluster(1), star, 4), 1 + 2.001 + 1.1, EXACT);
}

static void accelerators_run_what_they_offer_and_can_hold(void **state)
{
    (void)state;
    static const struct {
        const char *graph;
        double seconds;
    } cases[] = {
        {"<compute count='5e9'/>", 0.5},
        {"<compute count='5e9' needs='cpu'/>", 5},
        {"<compute count='5e9' op='sort'/>", 5},
        {"<compute time='1s'/><compute time='1s'/>", 2},
        {"<compute time='1s' needs='any'/><compute time='1s' needs='cpu gpu'/>", 1},
        {"<compute count='5e9' memory='3GB'/>", 5},
        {"<compute count='5e9' memory='2GB'/><compute count='5e9' memory='2GB'/>", 1},
        {"<compute name='a' count='5e9'/><compute name='b' count='5e9'/>"
         "<data on='a' size='2GB'/><data on='b' size='2GB'/>",
         5},
        {"<compute name='a' count='5e9'/><data on='a' type='int' count='1001'/>", 5},
        {"<compute count='5e9' memory='1GB'/><data on='vram' size='1.5GB'/>", 5},
        {"<compute name='a' count='5e9'/><transfer from='ram' to='a' size='1GB'/>"
         "<transfer from='a' to='ram' size='2GB'/>",
         1 + 0.5 + 2},
        {"<compute name='a' count='5e9'/><transfer from='ram' to='a' size='1GB'/>"
         "<transfer from='a' to='ram' size='9GB'/>",
         5},
        {"<compute name='a' on='core' count='1e9'/><compute name='b' count='5e9'/>"
         "<transfer from='a' to='b' size='1GB' start='2s'/>",
         2 + 1 + 0.5},
        {"<compute name='a' on='core' time='1s'/><compute name='b' on='gpu' time='1s'/>"
         "<transfer from='a' to='b' size='1GB'/>",
         3},
        /* The greedy choice fills the GPU with a, and b can run nowhere else. */
        {"<compute name='a' count='5e9'/><compute name='b' count='1e9' op='sort' after='a'/>"
         "<data on='a' size='2GB'/><data on='b' size='2GB'/>",
         6},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_close(makespan_of(hybrid, cases[i].graph, 1), cases[i].seconds, EXACT);
}

static void a_deferred_transfer_waits_for_its_receivers_turn(void **state)
{
    (void)state;
    static const char graph[] =
        "<compute name='a' time='1s'/><compute name='b' time='3s'/>"
        "<compute name='c' time='1s'/><transfer from='a' to='c' size='1MB' %s/>";
    const char *file = mapping_file("node[0]/core[0],a\nnode[1]/core[0],b\nnode[1]/core[0],c\n");
    assert_close(mapped(simple_cluster(1), text_of(graph, ""), 2, file)->makespan_s, 4, EXACT);
    assert_that(mapped(simple_cluster(1), text_of(graph, "defer='request'"), 2, file)->makespan_s >
                3 + 1 + 1);
}

static void what_cannot_be_placed_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<compute name='a' op='flpo' count='1'/>", "'flpo' on double; did you mean 'flop'?"},
        {"<compute name='a' needs='fpga' time='1s'/>", "a.xml:1: the machine cannot run 'a'"},
        {"<compute on='core' op='sort' count='1'/><compute time='1s'/>", "element that it names"},
        {"<block name='k'><measured on='x'>1s</measured></block><compute block='k'/>", "block 'k'"},
        {"<compute name='a' time='1s' memory='9GB'/>", "the data of 'a' fits no memory"},
        {"<compute name='a' needs='gpu' time='1s'/><data on='a' type='int' count='1001'/>",
         "not for that type"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_contains(
            simulation_fault(hybrid, cases[i][0], (archsim_run_options){0}, ARCHSIM_ERR_CAPACITY),
            cases[i][1]);
    const char *two = "<compute name='a' time='1s'/><compute name='b' time='1s'/>"
                      "<data on='a' size='0.6GB'/><data on='b' size='0.6GB'/>";
    assert_contains(simulation_fault(simple_cluster(2), two, (archsim_run_options){.cores = 2},
                                     ARCHSIM_ERR_CAPACITY),
                    "the smallest core count that works is 3");
    assert_contains(
        simulation_fault(hybrid, two, (archsim_run_options){.mapping = "heftt"}, ARCHSIM_ERR_USAGE),
        "did you mean 'heft'?");
    archsim_run_options crowded = {.cores = 2, .hostfile = scratch_file("hosts", "node[0]\n")};
    assert_contains(simulation_fault(simple_cluster(1), two, crowded, ARCHSIM_ERR_INPUT),
                    "list more, or lower -n");
    const char *one_way = "<memory name='m'/><memory name='far'/><arithmetic name='p'/>"
                          "<link from='p' to='m'/><link from='m' to='far' duplex='one-way'/>";
    assert_contains(
        simulation_fault(one_way,
                         "<compute name='a' time='1s'/><transfer from='far' to='a' size='1B'/>",
                         (archsim_run_options){0}, ARCHSIM_ERR_INPUT),
        "no route brings the data of 'a'");
}

static void a_mapping_file_places_and_orders(void **state)
{
    (void)state;
    const char *graph = "<compute name='one' count='1e9'/><compute name='two' count='2e9' "
                        "needs='cpu'/><compute name='last' count='1e10' after='one'/>";
    assert_close(
        mapped(hybrid, graph, 1, mapping_file("core,one\ncore,two\ngpu,last\n"))->makespan_s, 3,
        EXACT);
    assert_close(
        mapped(hybrid, graph, 1, mapping_file("core,two\ncore,one\ngpu,last\n"))->makespan_s, 4,
        EXACT);
    static const char *const faults[][2] = {
        {"core,onee\n", "a.map:2: the graph has no compute operation 'onee'; did you mean 'one'?"},
        {"core,one\ngpu,one\n", "a.map:3: 'one' stands twice"},
        {"core,one\n", "'two' is missing"},
        {"gpu,two\n", "'two' cannot run on gpu"},
        {"ram,two\n", "'ram' cannot compute"},
        {"core,last\ncore,two\ncore,one\n", "cycle: 'one' after 'two' after 'last' after 'one'"},
        {"# archsim mapping 2\n", "reads version 1"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(faults); i++)
        assert_contains(
            simulation_fault(hybrid, graph,
                             (archsim_run_options){.mapping = mapping_file(faults[i][0])},
                             ARCHSIM_ERR_INPUT),
            faults[i][1]);
    assert_contains(
        simulation_fault(simple_cluster(2), graph,
                         (archsim_run_options){.mapping = mapping_file("node[0],one\n")},
                         ARCHSIM_ERR_INPUT),
        "has 2 cores; name one");
}

static void what_ifs_keep_the_mapping(void **state)
{
    (void)state;
    const char *plain = mapping_text(mapped(THREE, HEFT, 0, NULL));
    archsim_run_options changed = {
        .detail = ARCHSIM_TOTALS, .ideal_network = true, .jitter = true, .seed = 5};
    assert_string_equal(mapping_text(simulated(THREE, HEFT, changed)), plain);
}

static const char *random_graph(uint64_t *random, int count)
{
    const char *graph = "";
    for (int i = 0; i < count; i++) {
        graph = text_of("%s<compute name='t%d' count='%de8' bytes='%dGB' start='%ds'/>", graph, i,
                        archsim_draw_below(random, 20), archsim_draw_below(random, 3),
                        archsim_draw_below(random, 8) / 7);
        for (int k = 0; i > 0 && k < 2; k++)
            graph = text_of("%s<transfer from='t%d' to='t%d' size='%d00kB'/>", graph,
                            archsim_draw_below(random, i), i, archsim_draw_below(random, 9));
    }
    return graph;
}

static void check_one_at_a_time(const archsim_result *run, int count)
{
    double free_s[8] = {0};
    for (const archsim_log_row *row = run->log; row < run->log + run->log_count; row++) {
        if (row->kind != ARCHSIM_COMPUTE)
            continue;
        assert_that(row->start_s >= free_s[row->lane]);
        free_s[row->lane] = row->end_s;
        count--;
    }
    assert_int_equal(count, 0);
}

static void random_graphs_lie_between_the_bound_and_heft(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 6; i++) {
        int count = 5 + 4 * i, cores = 2 + i;
        const char *machine = simple_cluster(1 + i % 2), *graph = random_graph(&random, count);
        double heft_s = mapped(machine, graph, cores, "heft")->makespan_s;
        const archsim_result *run = mapped(machine, graph, cores, NULL);
        double found_s = run->makespan_s;
        assert_that(found_s <= heft_s && found_s >= run->mapping.lower_bound_s * (1 - EXACT));
        check_one_at_a_time(run, count);
        const char *file = mapping_file(mapping_text(run));
        assert_close(mapped(machine, graph, cores, file)->makespan_s, found_s, 0);
    }
}

static void known_optima_are_reached(void **state)
{
    (void)state;
    archsim_error err;
    archsim_table *table;
    const char *folder = shared_path("data/taskgraphs");
    assert_ok(archsim_table_open(text_of("%s/optima.csv", folder), "file", &table, &err), &err);
    double gaps = 0, count = 0;
    for (bool more; archsim_table_next(table, &more, &err) == ARCHSIM_OK && more; count++) {
        double optimum_s = strtod(archsim_table_text(table, 2), NULL);
        const archsim_result *run =
            mapped(simple_cluster(16), text_of("%s/%s", folder, archsim_table_text(table, 0)),
                   strtol(archsim_table_text(table, 1), NULL, 10), NULL);
        assert_that(run->makespan_s >= optimum_s * (1 - EXACT));
        assert_that(run->mapping.lower_bound_s <= optimum_s * (1 + EXACT));
        gaps += run->makespan_s / optimum_s - 1;
    }
    archsim_table_destroy(table);
    assert_close(count, 226, 0);
    assert_that(gaps / count <= 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heft_gives_the_papers_schedule_and_the_search_a_shorter),
        cmocka_unit_test(the_search_finds_what_longest_first_misses),
        cmocka_unit_test(data_moves_only_where_that_pays),
        cmocka_unit_test(the_search_sees_a_shared_link_that_heft_does_not),
        cmocka_unit_test(accelerators_run_what_they_offer_and_can_hold),
        cmocka_unit_test(a_deferred_transfer_waits_for_its_receivers_turn),
        cmocka_unit_test(what_cannot_be_placed_is_refused),
        cmocka_unit_test(a_mapping_file_places_and_orders),
        cmocka_unit_test(what_ifs_keep_the_mapping),
        cmocka_unit_test(random_graphs_lie_between_the_bound_and_heft),
        cmocka_unit_test(known_optima_are_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
