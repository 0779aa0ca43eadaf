/* From a run's log to a graph of its ranks. */
#include <math.h>
#include <stdlib.h>

#include "core/mapping/ranks/ranks.h"

#define MESSAGE_BYTES 4096.0 /* what a message weighs beside its size, for its latency */
#define MOST_EDGE_WEIGHT 1e5

typedef struct {
    int32_t ends[2];
    double bytes;
} pair;

typedef struct {
    size_t first; /* row */
    double times;
} fold;

typedef struct {
    archsim_map numbers;
    ARCHSIM_ARRAY(pair) pairs;
    ARCHSIM_ARRAY(fold) folds; /* around the current row */
} tally;

static bool add_message(tally *all, const archsim_log_row *row, double times)
{
    int32_t low = row->lane < row->peer ? row->lane : row->peer, high = row->lane + row->peer - low;
    uint64_t key = (uint64_t)low << 32 | (uint64_t)high;
    int64_t number = archsim_map_find(&all->numbers, key);
    if (number < 0 || !all->pairs.items) {
        number = (int64_t)all->pairs.count;
        if (!archsim_array_push(&all->pairs, (pair){{low, high}, 0}) ||
            !archsim_map_put(&all->numbers, key, number))
            return false;
    }
    all->pairs.items[number].bytes += times * (row->bytes + MESSAGE_BYTES);
    return true;
}

/* Backwards, since a fold follows the rows that it repeats. */
static bool add_rows(tally *all, const archsim_result *trial)
{
    for (size_t i = trial->log_count; i-- > 0;) {
        const archsim_log_row *row = &trial->log[i];
        while (all->folds.count && all->folds.items[all->folds.count - 1].first > i)
            all->folds.count--;
        double times = all->folds.count ? all->folds.items[all->folds.count - 1].times : 1;
        if (row->kind == ARCHSIM_FOLD &&
            !archsim_array_push(&all->folds,
                                (fold){row->first, times * (double)(row->repeats + 1)}))
            return false;
        if (row->kind == ARCHSIM_TRANSFER && row->peer >= 0 && row->peer != row->lane &&
            !add_message(all, row, times))
            return false;
    }
    return true;
}

static bool build(const tally *all, int32_t count, archsim_weighted_graph *graph)
{
    size_t entries = 2 * all->pairs.count;
    if (!archsim_weighted_graph_open(graph, count, entries))
        return false;
    double total = 0, most = 0;
    for (size_t i = 0; i < entries; i++) {
        graph->first[all->pairs.items[i / 2].ends[i % 2]]++;
        total += all->pairs.items[i / 2].bytes;
        most = fmax(most, all->pairs.items[i / 2].bytes);
    }
    for (int32_t i = 1; i <= count; i++)
        graph->first[i] += graph->first[i - 1];
    for (size_t i = 0; i < entries; i++) {
        const pair *both = &all->pairs.items[i / 2];
        double scale = fmin(MOST_EDGE_WEIGHT / most, ARCHSIM_MAX_GRAPH_WEIGHT / total / 2);
        int32_t at = --graph->first[both->ends[i % 2]];
        graph->neighbours[at] = both->ends[1 - i % 2];
        graph->edge_weights[at] = (int32_t)ceil(both->bytes * scale);
    }
    return true;
}

archsim_status archsim_traffic_graph(const archsim_result *trial, archsim_weighted_graph *graph,
                                     archsim_error *err)
{
    tally all = {0};
    bool done = add_rows(&all, trial) && build(&all, (int32_t)trial->process_count, graph);
    archsim_map_clear(&all.numbers);
    free(all.pairs.items);
    free(all.folds.items);
    return done ? ARCHSIM_OK : archsim_no_memory(err);
}
