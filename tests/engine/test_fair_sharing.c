/* The sharing of links alone, against SimGrid's results and against the plain solver. */
#include <glob.h>
#include <stdlib.h>

#include "core/flow/fabric.h"
#include "core/text/table.h"
#include "tests/support/check.h"
#include "tests/support/plain.h"

enum {
    MOST_FLOWS = 512,
    MOST_LINKS = 1024
};

typedef struct {
    double start_s, bytes, end_s;
    archsim_hops hops;
} transfer;

typedef struct {
    archsim_link_spec links[MOST_LINKS];
    archsim_names link_names;
    transfer flows[MOST_FLOWS];
    int flow_count;
} network;

/* An event's part is twice the flow's number, plus 1 for its end. */
static void run_flows(network *net)
{
    archsim_fabric fabric = {0};
    archsim_route route = {0};
    archsim_error err;
    for (int i = 0; i < net->flow_count; i++)
        archsim_fabric_timer(&fabric, net->flows[i].start_s, (archsim_event){.part = 2 * i});
    do {
        for (size_t i = 0; i < fabric.fired.count; i++) {
            int part = fabric.fired.items[i].event.part;
            transfer *flow = &net->flows[part / 2];
            flow->end_s = archsim_fabric_now_s(&fabric);
            if (part % 2)
                continue;
            assert_that(archsim_fabric_route(&fabric, &flow->hops, &route));
            archsim_fabric_carry(&fabric, &route, ARCHSIM_UNTYPED, flow->bytes, 1,
                                 (archsim_event){.part = part + 1});
        }
        assert_ok(archsim_fabric_solve(&fabric, &err), &err);
    } while (archsim_fabric_advance(&fabric));
    archsim_fabric_release(&fabric);
    free(route.channels.items);
}

static void add_hop(network *net, transfer *flow, int64_t link)
{
    assert_that(link >= 0 &&
                archsim_array_push(&flow->hops, (archsim_hop){link, &net->links[link]}));
}

static void destroy_network(network *net)
{
    for (int i = 0; i < net->flow_count; i++)
        free(net->flows[i].hops.items);
    archsim_names_clear(&net->link_names);
    free(net);
}

static const char *cell(const archsim_table *table, const char *column)
{
    return text_of("%s", archsim_table_text(table, archsim_table_find(table, column)));
}

static double number(const archsim_table *table, const char *column)
{
    return strtod(cell(table, column), NULL);
}

static void each_row(network *net, const char *folder, const char *name,
                     void (*read)(network *, const archsim_table *))
{
    archsim_error err;
    archsim_table *table;
    assert_ok(archsim_table_open(text_of("%s%s", folder, name), "id link", &table, &err), &err);
    for (bool found = true; found;) {
        assert_ok(archsim_table_next(table, &found, &err), &err);
        if (found)
            read(net, table);
    }
    archsim_table_destroy(table);
}

static void read_link(network *net, const archsim_table *row)
{
    int64_t link = archsim_names_add(&net->link_names, cell(row, "link"));
    assert_that(link >= 0 && link < MOST_LINKS);
    net->links[link] = (archsim_link_spec){.latency_s = number(row, "latency"),
                                           .bandwidth_bytes_s = number(row, "bandwidth"),
                                           .unshared = strcmp(cell(row, "policy"), "FATPIPE") == 0};
}

static void read_flow(network *net, const archsim_table *row)
{
    assert_that(net->flow_count == number(row, "id") && net->flow_count < MOST_FLOWS);
    net->flows[net->flow_count++] = (transfer){number(row, "start"), number(row, "bytes"), 0, {0}};
}

static void read_route(network *net, const archsim_table *row)
{
    for (char *rest = (char *)cell(row, "links"); rest;)
        add_hop(net, &net->flows[(int)number(row, "id")],
                archsim_names_find(&net->link_names, strsep(&rest, " ")));
}

/* The later ids are computations, which the tests of the platforms check. */
static void check_end(network *net, const archsim_table *row)
{
    int id = (int)number(row, "id");
    if (id < net->flow_count)
        assert_close(net->flows[id].end_s, number(row, "finish"), 1e-9);
}

static void flows_end_as_in_simgrid(void **state)
{
    (void)state;
    glob_t found;
    int flows = 0;
    assert_that(
        glob(text_of("%s/*/routes.csv", shared_path("data/fair-sharing")), 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        const char *folder = text_of("%.*s", (int)(strrchr(path, '/') + 1 - path), path);
        network *net = calloc(1, sizeof *net);
        assert_that(net);
        each_row(net, folder, "links.csv", read_link);
        each_row(net, folder, "flows.csv", read_flow);
        each_row(net, folder, "routes.csv", read_route);
        run_flows(net);
        each_row(net, folder, "expected.csv", check_end);
        flows += net->flow_count;
        destroy_network(net);
    }
    assert_that(found.gl_pathc >= 20 && flows > 200);
    globfree(&found);
}

static void add_random_flow(network *net, plain_model *model, uint64_t *draws, int links, int steps)
{
    transfer *flow = &net->flows[net->flow_count++];
    flow->bytes = 1e6 * (1 + draw_below(draws, steps)) / steps / (draw_below(draws, 4) ? 1 : 1e5);
    flow->start_s = 0.02 * draw_below(draws, steps) / steps;
    int task = plain_add(model, flow->bytes);
    model->tasks.items[task].start_s = flow->start_s;
    for (int hops = 1 + draw_below(draws, 5); hops > 0; hops--) {
        /* Link 0 is a backbone, and a route may cross a link twice. */
        int number = draw_below(draws, 4) ? draw_below(draws, links) : 0;
        const archsim_link_spec *link = &net->links[number];
        add_hop(net, flow, number);
        plain_use(model, task, number, 1 / link->bandwidth_bytes_s + link->cost_s / flow->bytes,
                  !link->unshared);
    }
}

static void crowded_networks_end_as_in_the_plain_solver(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 120; seed++) {
        uint64_t draws = seed << 32;
        network *net = calloc(1, sizeof *net);
        assert_that(net);
        plain_model model = {0};
        int links = 2 + draw_below(&draws, 60), steps = seed % 2 ? 3 : 1000;
        for (int i = 0; i < links; i++) {
            net->links[i].bandwidth_bytes_s =
                (i ? 1e9 : 1e9 * links / 4) * (1 + draw_below(&draws, steps)) / steps;
            net->links[i].cost_s = seed % 3 == 0 && draw_below(&draws, 2) ? 1e-4 : 0;
            net->links[i].unshared = draw_below(&draws, 8) == 0;
        }
        for (int flows = 2 + draw_below(&draws, 200); flows > 0; flows--)
            add_random_flow(net, &model, &draws, links, steps);
        run_flows(net);
        plain_solve(&model);
        for (int i = 0; i < net->flow_count; i++)
            assert_close(net->flows[i].end_s, model.tasks.items[i].end_s, 1e-9);
        plain_clear(&model);
        destroy_network(net);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flows_end_as_in_simgrid),
        cmocka_unit_test(crowded_networks_end_as_in_the_plain_solver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
