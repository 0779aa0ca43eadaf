/* The priorities of HEFT (Topcuoglu, Hariri and Wu, 2002). */
#include "core/mapping/schedule/list.h"

enum {
    MOST_PAIRS = 1024 /* of processors; of more, a sample stands for all */
};

/* The passages between pairs of processors, and how many pairs take each. */
typedef struct {
    int32_t passages[MOST_PAIRS], pairs[MOST_PAIRS];
    int32_t count, total;
} census;

static void count_passages(archsim_problem *problem, census *found)
{
    uint64_t count = problem->processors.count, pairs = count * (count - 1);
    for (uint64_t i = 0; problem->has_cargo && i < pairs && i < MOST_PAIRS; i++) {
        uint64_t pair = pairs > MOST_PAIRS ? archsim_hash(0, i) % pairs : i;
        uint64_t from = pair % count, to = (from + 1 + pair / count) % count;
        int32_t passage =
            archsim_passage_between(problem, (int32_t)from, problem->processors.items[to].site);
        if (passage == problem->no_passage)
            continue;
        int32_t at = 0;
        while (at < found->count && found->passages[at] != passage)
            at++;
        found->count += at == found->count;
        found->passages[at] = passage;
        found->pairs[at]++;
        found->total++;
    }
}

static double mean_travel_s(const archsim_problem *problem, const census *found,
                            const archsim_cargo *cargo)
{
    double sum_s = 0;
    for (int32_t i = 0; cargo->bytes >= 0 && i < found->count; i++)
        sum_s += found->pairs[i] *
                 archsim_passage_time(&problem->passages.items[found->passages[i]], cargo);
    return sum_s > 0 ? sum_s / found->total : 0;
}

static double mean_duration_s(const archsim_problem *problem, int32_t node)
{
    const double *row = problem->durations_s + (size_t)node * problem->sorts.count;
    double sum_s = 0, count = 0;
    for (size_t i = 0; i < problem->sorts.count; i++) {
        if (isfinite(row[i])) {
            sum_s += row[i] * problem->sorts.items[i].count;
            count += problem->sorts.items[i].count;
        }
    }
    return sum_s / count;
}

void archsim_upward_keys(archsim_problem *problem, double stretch, double *keys)
{
    census found = {0};
    count_passages(problem, &found);
    for (int32_t i = problem->node_count; i-- > 0;) {
        int32_t node = problem->sorted[i];
        double rest_s = 0;
        for (int32_t k = problem->after.first[node]; k < problem->after.first[node + 1]; k++) {
            const archsim_arc *arc = &problem->after.items[k];
            rest_s = fmax(rest_s,
                          stretch * mean_travel_s(problem, &found, &arc->cargo) - keys[arc->other]);
        }
        keys[node] = -rest_s - mean_duration_s(problem, node) -
                     stretch * mean_travel_s(problem, &found, &problem->nodes[node].cargo);
    }
    /* Ranks that differ only by rounding go in the order of the file. */
    for (int32_t node = 0; node < problem->node_count; node++)
        keys[node] *= 1 - 1e-10 * node / problem->node_count;
}
