/* The engine against the plain solver, on seeded random machines, graphs and programs. */
#include <math.h>
#include <stdlib.h>

#include "core/machine/hardware.h"
#include "tests/support/check.h"
#include "tests/support/plain.h"
#include "tests/support/simulation.h"

enum {
    MOST_CORES = 18,
    CASES = 150
};
#define CORE_RATE 1e9
#define MESSAGE_LIMIT 65536

typedef struct {
    uint64_t draws;
    bool round_numbers; /* so that many events and shares tie */
    int nodes, per_node, cores;
    const char *machine_path;
    archsim_machine *machine;
    archsim_hardware *hardware;
    plain_model model;
    int last[MOST_CORES]; /* each process's latest task */
} world;

static int below(world *w, int limit)
{
    return draw_below(&w->draws, limit);
}

/* A whole number from 1 to 4 times scale. */
static double about(world *w, double scale)
{
    return w->round_numbers ? scale * (1 << below(w, 3)) : scale * (100 + below(w, 300)) / 100;
}

static const char *link_speeds(world *w)
{
    static const char *const modes[] = {"", "", " duplex=\"half\"", " shared=\"false\""};
    const char *text = text_of("bandwidth=\"%.0fB/s\"", about(w, 1e9));
    if (below(w, 2))
        text = text_of("%s latency=\"%.0fns\"", text, about(w, 1e4));
    if (below(w, 3) == 0)
        text = text_of("%s cost=\"%.0fns\"", text, about(w, 1e4));
    return text_of("%s%s", text, modes[below(w, 4)]);
}

static void make_world(world *w, int seed)
{
    *w = (world){.draws = (uint64_t)seed << 32, .round_numbers = seed % 2};
    w->nodes = 2 + below(w, 5);
    w->per_node = 1 + below(w, 3);
    w->cores = w->nodes * w->per_node;
    const char *text = text_of(
        "<machine name=\"random\"><part name=\"node\"><memory name=\"ram\"/><switch name=\"bus\"/>"
        "<arithmetic name=\"core\" count=\"%d\"><op name=\"flop\" type=\"double\" rate=\"1G/s\"/>"
        "</arithmetic><link from=\"ram\" to=\"bus\" %s/>",
        w->per_node, link_speeds(w));
    text =
        text_of("%s<link from=\"bus\" to=\"core[*]\" %s/></part><use part=\"node\" count=\"%d\"/>",
                text, link_speeds(w), w->nodes);
    for (int link = 1, links = w->nodes + below(w, 4); link < links; link++) {
        int to = link < w->nodes ? link : 1 + below(w, w->nodes - 1), from = below(w, to);
        text = text_of("%s<link from=\"node[%d]/ram\" to=\"node[%d]/ram\" %s/>", text, from, to,
                       link_speeds(w));
    }
    archsim_error err;
    w->machine_path = scratch_file("random.xml", text_of("%s</machine>", text));
    assert_ok(archsim_machine_load(w->machine_path, &w->machine, &err), &err);
    assert_ok(archsim_hardware_configure(w->machine, w->cores, NULL, 0, &w->hardware, &err), &err);
}

static void end_world(world *w)
{
    plain_clear(&w->model);
    archsim_hardware_destroy(w->hardware);
    archsim_machine_destroy(w->machine);
}

static const char *ram_of(const world *w, int core)
{
    return text_of("node[%d]/ram", core / w->per_node);
}

static const char *path_of(const world *w, int core)
{
    return text_of("node[%d]/core[%d]", core / w->per_node, core % w->per_node);
}

static int add_flow(world *w, const char *from, const char *to, double bytes, bool is_message)
{
    archsim_error err;
    archsim_element ends[2];
    archsim_hops hops = {0};
    assert_ok(archsim_hardware_find(w->hardware, from, (archsim_location){0}, &ends[0], &err),
              &err);
    assert_ok(archsim_hardware_find(w->hardware, to, (archsim_location){0}, &ends[1], &err), &err);
    assert_ok(archsim_hardware_route(w->hardware, ends[0], ends[1], &hops, &err), &err);
    int task = plain_add(&w->model, bytes);
    for (size_t i = 0; i < hops.count; i++) {
        const archsim_link_spec *link = hops.items[i].link;
        w->model.tasks.items[task].latency_s += is_message ? link->latency_s : 0;
        plain_use(&w->model, task, hops.items[i].channel,
                  1 / link->bandwidth_bytes_s + (is_message ? link->cost_s / bytes : 0),
                  !link->unshared);
    }
    free(hops.items);
    return task;
}

static int add_message(world *w, int from, int to, double bytes)
{
    bool copies = from / w->per_node == to / w->per_node;
    return add_flow(w, ram_of(w, from), copies ? path_of(w, from) : ram_of(w, to), bytes, true);
}

static int add_join(world *w, int first, int second)
{
    int join = plain_add(&w->model, 0);
    plain_after(&w->model, join, first);
    plain_after(&w->model, join, second);
    return join;
}

static int add_compute(world *w, int core, double flop, double bytes, int after)
{
    int arithmetic = plain_add(&w->model, flop / CORE_RATE);
    plain_use(&w->model, arithmetic, -1 - core, 1, true);
    plain_after(&w->model, arithmetic, after);
    int traffic = add_flow(w, ram_of(w, core), path_of(w, core), bytes, false);
    plain_after(&w->model, traffic, after);
    return add_join(w, arithmetic, traffic);
}

static const char *add_random_task(world *w, int number, int *ends)
{
    int gate = plain_add(&w->model, 0), core = below(w, w->cores);
    const char *common = text_of("name=\"t%d\"", number);
    if (below(w, 2)) {
        double start_ns = about(w, 1e6);
        w->model.tasks.items[gate].start_s = start_ns * 1e-9;
        common = text_of("%s start=\"%.0fns\"", common, start_ns);
    }
    if (number > 1 && below(w, 2)) {
        int first = 1 + below(w, number - 1), second = below(w, first);
        plain_after(&w->model, gate, ends[first]);
        plain_after(&w->model, gate, ends[second]);
        common = text_of("%s after=\"t%d t%d\"", common, first, second);
    }
    double size = about(w, 1e6);
    if (below(w, 3) == 0) {
        double bytes = below(w, 2) ? about(w, 1e6) : 0;
        ends[number] = add_compute(w, core, size, bytes, gate);
        return text_of("<compute %s on=\"%s\" count=\"%.0f\" bytes=\"%.0fB\"/>", common,
                       path_of(w, core), size, bytes);
    }
    int peer = (core + w->per_node * (1 + below(w, w->nodes - 1))) % w->cores;
    ends[number] = add_message(w, core, peer, size);
    plain_after(&w->model, ends[number], gate);
    return text_of("<transfer %s from=\"%s\" to=\"%s\" size=\"%.0fB\"/>", common, ram_of(w, core),
                   ram_of(w, peer), size);
}

static void random_graphs_end_as_in_the_plain_solver(void **state)
{
    (void)state;
    for (int seed = 0; seed < CASES; seed++) {
        world w;
        make_world(&w, seed);
        int ends[80], count = 5 + below(&w, 75), checked = 0;
        const char *graph = "";
        for (int i = 0; i < count; i++)
            graph = text_of("%s%s\n", graph, add_random_task(&w, i, ends));
        plain_solve(&w.model);
        for (int no_merge = 0; no_merge < 2; no_merge++) {
            const archsim_result *result =
                simulated(w.machine_path, graph,
                          (archsim_run_options){.detail = ARCHSIM_LOG, .no_merge = no_merge});
            for (size_t i = 0; i < result->log_count; i++) {
                const archsim_log_row *row = &result->log[i];
                if (row->kind == ARCHSIM_WAIT)
                    continue;
                assert_close(row->end_s, w.model.tasks.items[ends[row->operation]].end_s, 1e-9);
                checked++;
            }
        }
        assert_int_equal(checked, 2 * count);
        end_world(&w);
    }
}

/* One statement of a random program. Sizes grow with the rank modulo `uneven`. */
typedef struct {
    enum {
        COMPUTE,
        SHIFT,
        SHIFT_AND_COMPUTE,
        ALLTOALL,
        PHASE_KINDS
    } kind;
    double flop, bytes;
    int uneven, distance;
} phase;

static const char *phase_text(const phase *p)
{
    const char *factor = text_of("(1 + rank %% %d)", p->uneven);
    const char *compute = text_of("<compute count=\"%.0f * %s\" bytes=\"%.0fB * %s\"/>", p->flop,
                                  factor, p->bytes, factor);
    if (p->kind == COMPUTE)
        return compute;
    if (p->kind == ALLTOALL)
        return text_of("<alltoall size=\"%.0fB * %s * ((peer + 1) %% 3)\"/>", p->bytes, factor);
    return text_of("<parallel><send to=\"(rank + %d) %% procs\" size=\"%.0fB * %s\"/>"
                   "<receive from=\"(rank - %d) %% procs\"/>%s</parallel>",
                   p->distance, p->bytes, factor, p->distance, p->kind == SHIFT ? "" : compute);
}

static void add_alltoall(world *w, const phase *p)
{
    int start = w->last[0];
    for (int rank = 1; rank < w->cores; rank++)
        start = add_join(w, start, w->last[rank]);
    int end = start;
    for (int pair = 0; pair < w->cores * w->cores; pair++) {
        int from = pair / w->cores, to = pair % w->cores;
        double bytes = p->bytes * (1 + from % p->uneven) * ((to + 1) % 3);
        if (from == to || bytes == 0)
            continue;
        int message = add_message(w, from, to, bytes);
        plain_after(&w->model, message, start);
        end = add_join(w, end, message);
    }
    for (int rank = 0; rank < w->cores; rank++)
        w->last[rank] = end;
}

static void add_phase(world *w, const phase *p)
{
    if (p->kind == ALLTOALL) {
        add_alltoall(w, p);
        return;
    }
    const world before = *w;
    for (int rank = 0; rank < w->cores; rank++) {
        int factor = 1 + rank % p->uneven, to = (rank + p->distance) % w->cores;
        double bytes = p->bytes * factor;
        if (p->kind != SHIFT)
            w->last[rank] = add_join(
                w, w->last[rank], add_compute(w, rank, p->flop * factor, bytes, before.last[rank]));
        if (p->kind == COMPUTE)
            continue;
        int message = add_message(w, rank, to, bytes);
        plain_after(&w->model, message, before.last[rank]);
        if (bytes >= MESSAGE_LIMIT) {
            plain_after(&w->model, message, before.last[to]);
            w->last[rank] = add_join(w, w->last[rank], message);
        }
        w->last[to] = add_join(w, w->last[to], message);
    }
}

static void random_programs_end_as_in_the_plain_solver(void **state)
{
    (void)state;
    int folded = 0;
    for (int seed = 0; seed < CASES; seed++) {
        world w;
        make_world(&w, CASES + seed);
        phase phases[3];
        int count = 1 + below(&w, 3), steps = 1 + below(&w, 7);
        const char *body = "";
        for (int i = 0; i < count; i++) {
            phases[i].kind = (unsigned)below(&w, PHASE_KINDS);
            phases[i].flop = about(&w, 1e5);
            phases[i].bytes = about(&w, below(&w, 2) ? 1e4 : 1e5);
            phases[i].uneven = 1 + below(&w, 3);
            phases[i].distance = 1 + below(&w, w.cores - 1);
            body = text_of("%s%s", body, phase_text(&phases[i]));
        }
        plain_add(&w.model, 0);
        for (int i = 0; i < steps * count; i++)
            add_phase(&w, &phases[i % count]);
        plain_solve(&w.model);

        const char *program =
            text_of("<process><repeat times=\"%d\">%s</repeat></process>", steps, body);
        for (int variant = 0; variant < 4; variant++) {
            archsim_run_options options = {.cores = w.cores,
                                           .detail = ARCHSIM_TOTALS,
                                           .no_fold = variant & 1,
                                           .no_merge = variant & 2};
            const archsim_result *result = simulated(w.machine_path, program, options);
            folded += result->folded_s > 0;
            for (int rank = 0; rank < w.cores; rank++)
                assert_close(result->lanes[rank].finish_s, w.model.tasks.items[w.last[rank]].end_s,
                             1e-9);
        }
        end_world(&w);
    }
    assert_that(folded > CASES / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_end_as_in_the_plain_solver),
        cmocka_unit_test(random_programs_end_as_in_the_plain_solver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
