/* Placing weighted graphs down a machine's hierarchy. */
#include <math.h>
#include <stdlib.h>

#include "core/base/map.h"
#include "core/partition/borders.h"
#include "tests/support/machines.h"

enum {
    MOST = 4096
};

static archsim_error err;
static archsim_arena arena;
static int32_t first[MOST + 1], neighbours[4 * MOST], weights[MOST], parts[MOST];

/* Vertex v is point v * stride of a grid, modulo its size. It falls apart every `gap` rows. */
static archsim_weighted_graph grid(int32_t width, int32_t height, int32_t stride, int32_t gap)
{
    static int32_t vertex_at[MOST];
    int32_t count = width * height, at = 0;
    for (int32_t v = 0; v < count; v++)
        vertex_at[v * stride % count] = v;
    for (int32_t v = 0; v < count; first[++v] = at) {
        int32_t point = v * stride % count, x = point % width, y = point / width;
        if (x > 0)
            neighbours[at++] = vertex_at[point - 1];
        if (x < width - 1)
            neighbours[at++] = vertex_at[point + 1];
        if (y % gap > 0)
            neighbours[at++] = vertex_at[point - width];
        if (y < height - 1 && (y + 1) % gap > 0)
            neighbours[at++] = vertex_at[point + width];
    }
    return (archsim_weighted_graph){count, first, neighbours, NULL, NULL};
}

static archsim_hierarchy hierarchy_of(const char *machine, int64_t cores, const char *mapping)
{
    archsim_hardware *hardware = hardware_at(machine, cores, NULL);
    archsim_placement_request request = {
        .processes = cores, .threads = 1, .sets = cores, .kind = "cpu", .mapping = mapping};
    archsim_placement placement = {0};
    archsim_hierarchy hierarchy;
    assert_ok(archsim_map_processes(hardware, &request, &placement, &err), &err);
    archsim_arena_clear(&arena);
    assert_ok(archsim_hierarchy_find(hardware, &placement, &arena, &hierarchy, &err), &err);
    archsim_placement_clear(&placement);
    return hierarchy;
}

static archsim_borders borders_of(const archsim_weighted_graph *graph, int32_t part_count)
{
    archsim_borders borders;
    assert_ok(archsim_borders_find(graph, NULL, parts, part_count, &borders, &err), &err);
    return borders;
}

static void gaps_widen_from_socket_to_switch(void **state)
{
    (void)state;
    archsim_hierarchy h = hierarchy_of("salomon", 240, NULL); /* nine nodes on a switch */
    assert_that(h.gaps_s[11] == 0 && h.gaps_s[12] > 0);
    assert_that(h.gaps_s[24] > h.gaps_s[12] && h.gaps_s[216] > h.gaps_s[24]);
    assert_that(h.nodes[23] == 0 && h.nodes[24] == 1 && h.nodes[239] == 9);

    h = hierarchy_of("salomon", 48, "cyclic");
    assert_that(h.order[1] == 2 && h.order[24] == 1 && h.nodes[1] == 1);
}

static void borders_count_edges_and_cells(void **state)
{
    (void)state;
    archsim_weighted_graph graph = grid(2, 2, 1, MOST);
    parts[0] = 1;
    parts[1] = parts[2] = parts[3] = 0;
    archsim_borders b = borders_of(&graph, 2);
    assert_that(b.weights[0] == 3 && b.weights[1] == 1 && b.list.count == 2);
    assert_that(b.list.items[0].peer == 1 && b.list.items[0].cut == 2);
    assert_that(b.list.items[0].volume == 2 && b.list.items[1].volume == 1);
    archsim_borders_clear(&b);
}

/* 4 x 24 points on 4 nodes of 24 cores: the best is three cuts of 4 edges. */
static void shuffled_ranks_get_one_core_each_beside_their_neighbours(void **state)
{
    (void)state;
    archsim_weighted_graph graph = grid(4, 24, 37, MOST);
    archsim_hierarchy h = hierarchy_of("salomon", 96, "cyclic");
    assert_ok(archsim_place_graph(&graph, &h, NULL, 0, parts, &err), &err);
    archsim_borders b = borders_of(&graph, 96);
    int64_t crossing = 0;
    for (int32_t part = 0; part < 96; part++) {
        assert_int_equal(b.weights[part], 1);
        for (size_t i = b.first[part]; i < b.first[part + 1]; i++)
            crossing += h.nodes[b.list.items[i].peer] > h.nodes[part];
    }
    assert_int_equal(crossing, 12);
    archsim_borders_clear(&b);
}

static void a_surplus_passes_along_a_chain(void **state)
{
    (void)state;
    archsim_weighted_graph graph = grid(9, 1, 1, MOST);
    const int32_t before[] = {0, 0, 0, 0, 0, 1, 1, 1, 2}, after[] = {0, 0, 0, 1, 1, 1, 2, 2, 2};
    const archsim_quota quotas[] = {{3, 3}, {3, 3}, {3, 3}};
    for (int v = 0; v < 9; v++)
        parts[v] = before[v];
    /* With the last part on another node, a nudge that stays in the nodes finds no room. */
    assert_ok(archsim_nudge_parts(&graph, quotas, (int32_t[]){0, 0, 1}, false, 3, parts, &err),
              &err);
    assert_memory_equal(parts, before, sizeof before);
    assert_ok(archsim_balance_parts(&graph, quotas, NULL, 3, parts, &err), &err);
    assert_memory_equal(parts, after, sizeof after);
}

/* Halves of an 8 x 8 grid whose border has teeth: 8 + 2 x 7 edges, where 8 are the fewest. */
static void annealing_straightens_a_border(void **state)
{
    (void)state;
    archsim_weighted_graph graph = grid(8, 8, 1, MOST);
    for (int32_t v = 0; v < 64; v++)
        parts[v] = v % 8 >= 3 + 2 * (v / 8 % 2);
    const archsim_quota quotas[] = {{32, 35}, {32, 35}};
    assert_ok(archsim_anneal_parts(&graph, quotas, 2, 0, 200, parts, &err), &err);
    archsim_borders b = borders_of(&graph, 2);
    assert_int_equal(archsim_borders_cut(&b, NULL), 8);
    assert_that(b.weights[0] <= 35 && b.weights[1] <= 35);
    archsim_borders_clear(&b);
}

static void no_process_gets_more_than_its_most(void **state)
{
    (void)state;
    static archsim_quota quotas[128];
    for (uint64_t seed = 0; seed < 150; seed++) {
        uint64_t key = archsim_mix(seed + 1);
        int32_t count = 1 + (int32_t)(key % 100), heaviest = seed % 3 ? 1 : 5;
        archsim_weighted_graph graph = grid(1 + (int32_t)(key >> 8 & 31),
                                            1 + (int32_t)(key >> 16 & 31), 1, seed % 4 ? MOST : 3);
        for (int32_t v = 0; v < graph.count; v++)
            weights[v] = 1 + (int32_t)(archsim_hash(key, (uint64_t)v) % (uint64_t)heaviest);
        graph.weights = weights;
        double speeds = 0, weight = (double)archsim_graph_weight(&graph);
        for (int32_t i = 0; i < count; i++)
            speeds += quotas[i].share = seed % 2 && i % 7 == 0 ? 9 : 1;
        for (int32_t i = 0; i < count; i++) {
            quotas[i].share *= weight / speeds;
            quotas[i].most = (int64_t)ceil(quotas[i].share) + heaviest - 1;
        }
        archsim_hierarchy h = hierarchy_of("salomon", count, NULL);
        assert_ok(archsim_place_graph(&graph, &h, quotas, (int32_t)seed, parts, &err), &err);
        archsim_borders b = borders_of(&graph, count);
        for (int32_t i = 0; i < count; i++)
            assert_in_range(b.weights[i], 0, quotas[i].most + heaviest - 1);
        archsim_borders_clear(&b);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_widen_from_socket_to_switch),
        cmocka_unit_test(borders_count_edges_and_cells),
        cmocka_unit_test(shuffled_ranks_get_one_core_each_beside_their_neighbours),
        cmocka_unit_test(a_surplus_passes_along_a_chain),
        cmocka_unit_test(annealing_straightens_a_border),
        cmocka_unit_test(no_process_gets_more_than_its_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
