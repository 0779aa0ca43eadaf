/* How much of a mesh each process should get. */
#include <math.h>

#include "core/mapping/mesh/search.h"

#define MOST_IMBALANCE 0.03
#define LEAST_KEPT 0.8 /* of its weight, by a part that is relieved */

/* Scale the shares to add up to the weight, with none above its most. */
static void fill(archsim_quota *quotas, int32_t count, int64_t weight)
{
    /* Each pass fixes those that reach their most, and scales up the others. */
    double scale = 0;
    for (int32_t full = -1, was_full = -2; full > was_full;) {
        double left = (double)weight, open = 0;
        was_full = full;
        full = 0;
        for (int32_t i = 0; i < count; i++) {
            bool is_full = quotas[i].share * scale >= (double)quotas[i].most;
            full += is_full;
            left -= is_full ? (double)quotas[i].most : 0;
            open += is_full ? 0 : quotas[i].share;
        }
        scale = open > 0 ? fmax(left / open, scale) : scale;
    }
    for (int32_t i = 0; i < count; i++)
        quotas[i].share = fmin(quotas[i].share * scale, (double)quotas[i].most);
}

/* All update equal parts at once, so that those who share a memory slow each other. */
static archsim_status measure_speeds(const archsim_splitter *search)
{
    archsim_run_context *run = search->run;
    archsim_borders equal = {
        .part_count = search->count,
        .weights = archsim_arena_alloc(&run->arena, (size_t)search->count, sizeof(int64_t))};
    if (!equal.weights)
        return archsim_no_memory(run->err);
    for (int32_t i = 0; i < search->count; i++)
        equal.weights[i] = (search->weight + search->count - 1) / search->count;
    archsim_result *result;
    ARCHSIM_TRY(archsim_mesh_solver_try(run, (archsim_mesh_job){&equal, 1, false}, &result));
    for (int32_t i = 0; i < search->count; i++) {
        double finish_s = result->lanes[i].finish_s;
        /* As a float, so that rounding does not tell equal cores apart. */
        search->quotas[i].share = finish_s > 0 ? (float)(result->makespan_s / finish_s) : 1;
    }
    archsim_result_destroy(result);
    return ARCHSIM_OK;
}

/* The weight that a process's memory holds. */
static double capacity_of(const archsim_splitter *search, int32_t process)
{
    const archsim_run_context *run = search->run;
    double cell_bytes = archsim_value_real(run->globals[ARCHSIM_MESH_CELL_MEMORY]);
    archsim_element memory = search->hierarchy.memories[process];
    double bytes = archsim_hardware_element(run->hardware, memory)->capacity_bytes;
    return cell_bytes > 0 ? floor(bytes / cell_bytes) : INFINITY;
}

/* Deal each memory's room to its processes by their speeds. Returns the room of all. */
static int64_t limit_by_memory(const archsim_splitter *search)
{
    const archsim_hierarchy *hierarchy = &search->hierarchy;
    int64_t all = 0;
    for (int32_t begin = 0, end = 0; begin < search->count; begin = end) {
        double speed = 0, so_far = 0;
        do
            speed += search->quotas[hierarchy->order[end++]].share;
        while (end < search->count && hierarchy->gaps_s[end] == 0);
        double room = fmin(capacity_of(search, hierarchy->order[begin]),
                           (double)search->weight * (end - begin));
        for (int32_t i = begin; i < end; i++) {
            archsim_quota *quota = &search->quotas[hierarchy->order[i]];
            int64_t before = llround(room * so_far / speed);
            so_far += quota->share;
            quota->most = llround(room * so_far / speed) - before;
        }
        all += (int64_t)room;
    }
    return all;
}

archsim_status archsim_quotas_find(archsim_splitter *search)
{
    archsim_quota *quotas =
        archsim_arena_alloc(&search->run->arena, (size_t)search->count, sizeof *quotas);
    if (!(search->quotas = quotas))
        return archsim_no_memory(search->run->err);
    ARCHSIM_TRY(measure_speeds(search));
    search->overflows = limit_by_memory(search) < search->weight;
    for (int32_t i = 0; search->overflows && i < search->count; i++)
        quotas[i].most = search->weight;
    fill(quotas, search->count, search->weight);
    for (int32_t i = 0; i < search->count; i++) {
        double share = quotas[i].share;
        double most = fmax(floor(share * (1 + MOST_IMBALANCE) - 1e-6), ceil(share - 1e-6));
        quotas[i].most = (int64_t)fmin(most, (double)quotas[i].most);
        quotas[i].share = fmax(share, 1e-9);
    }
    return ARCHSIM_OK;
}

static int32_t node_end(const archsim_hierarchy *hierarchy, int32_t begin)
{
    int32_t end = begin, node = hierarchy->nodes[hierarchy->order[begin]];
    while (end < hierarchy->count && hierarchy->nodes[hierarchy->order[end]] == node)
        end++;
    return end;
}

/* A message to another node counts once, and once more for each mean halo that it holds. */
static double network_load(const archsim_splitter *search, const archsim_borders *borders,
                           int32_t part)
{
    const int32_t *nodes = search->hierarchy.nodes;
    double all = 0, volume = 0, messages = 0;
    for (size_t i = borders->first[part]; i < borders->first[part + 1]; i++) {
        const archsim_border *border = &borders->list.items[i];
        bool leaves = nodes[border->peer] != nodes[part];
        all += (double)border->volume;
        volume += leaves ? (double)border->volume : 0;
        messages += leaves;
    }
    double mean = all > 0 ? all / (double)(borders->first[part + 1] - borders->first[part]) : 1;
    return messages + volume / mean;
}

/*
 * A node's link takes its ranks' messages in turn. The step is shortest if the busiest senders
 * finish first, while the others still compute. So a rank's tail is the link's time for its own
 * messages and for those of all that send less. The longest transfer stands for the whole.
 */
static void find_tails(const archsim_splitter *search, const archsim_split_candidate *from,
                       const int32_t *order, int32_t count, double *loads, double *tails_s)
{
    double all = 0, longest_s = 0;
    for (int32_t i = 0; i < count; i++) {
        all += loads[i] = network_load(search, &from->borders, order[i]);
        longest_s = fmax(longest_s, from->step->lanes[order[i]].split.transfer_s);
    }
    for (int32_t i = 0; i < count; i++) {
        tails_s[i] = 0;
        for (int32_t k = 0; loads[i] > 0 && k < count; k++)
            tails_s[i] += loads[k] <= loads[i] ? longest_s * loads[k] / all : 0;
    }
}

static double work_s(const archsim_split_candidate *from, int32_t process)
{
    const archsim_split *split = &from->step->lanes[process].split;
    return split->compute_s + split->memory_s;
}

/* Among the processes from begin to end in the hierarchy's order, which keep their weight. */
static void even_out(const archsim_splitter *search, const archsim_split_candidate *from,
                     const double *ends_s, int32_t begin, int32_t end, archsim_quota *in_order)
{
    const int32_t *order = search->hierarchy.order;
    int64_t weight = 0;
    double mean_s = 0;
    for (int32_t i = begin; i < end; i++) {
        weight += from->borders.weights[order[i]];
        mean_s += ends_s[i] / (end - begin);
    }
    for (int32_t i = begin; i < end; i++) {
        in_order[i] = search->quotas[order[i]];
        if (work_s(from, order[i]) > 0)
            in_order[i].share = (double)from->borders.weights[order[i]] *
                                fmax(1 - (ends_s[i] - mean_s) / work_s(from, order[i]), LEAST_KEPT);
    }
    fill(in_order + begin, end - begin, weight);
}

archsim_quota *archsim_quotas_relieve(const archsim_splitter *search,
                                      const archsim_split_candidate *from, archsim_relief relief)
{
    const int32_t *order = search->hierarchy.order;
    size_t count = (size_t)search->count;
    archsim_quota *quotas = archsim_arena_alloc(&search->run->arena, 2 * count, sizeof *quotas);
    double *ends_s = archsim_arena_alloc(&search->run->arena, 2 * count, sizeof *ends_s);
    if (!quotas || !ends_s)
        return NULL;
    archsim_quota *in_order = quotas + count;
    for (int32_t begin = 0, end; begin < search->count; begin = end) {
        end = node_end(&search->hierarchy, begin);
        find_tails(search, from, order + begin, end - begin, ends_s + count, ends_s + begin);
        for (int32_t i = begin; i < end; i++)
            ends_s[i] = work_s(from, order[i]) + relief.of_tails * ends_s[i];
        even_out(search, from, ends_s, begin, end, in_order);
    }
    if (!relief.within_nodes)
        even_out(search, from, ends_s, 0, search->count, in_order);
    for (size_t i = 0; i < count; i++)
        quotas[order[i]] =
            (archsim_quota){in_order[i].share, (int64_t)ceil(in_order[i].share - 1e-6)};
    return quotas;
}
