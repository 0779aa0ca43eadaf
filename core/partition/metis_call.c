#include "core/partition/metis_call.h"

#include <math.h>
#include <metis.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

_Static_assert(sizeof(idx_t) == sizeof(int32_t), "METIS must be built with 32-bit indices");

enum {
    LEAST_VERTICES_IN_PART = 3
};

#define LEAST_TOLERANCE 1.001
#define LEAST_FRACTION 1e-6 /* METIS refuses 0 */

/* METIS draws from rand() and swaps signal handlers, so calls must not overlap. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

bool archsim_metis_can_make(const archsim_weighted_graph *graph, double lightest_part)
{
    int32_t heaviest = 1;
    for (int32_t v = 0; graph->weights && v < graph->count; v++)
        heaviest = graph->weights[v] > heaviest ? graph->weights[v] : heaviest;
    return lightest_part >= (double)LEAST_VERTICES_IN_PART * heaviest;
}

/* Returns the imbalance that the quotas allow. */
static real_t fill_fractions(const archsim_quota *quotas, int32_t count, real_t *fractions)
{
    double shares = 0, most = 0;
    for (int32_t i = 0; i < count; i++) {
        shares += quotas[i].share;
        most += (double)quotas[i].most;
    }
    for (int32_t i = 0; i < count; i++)
        fractions[i] = (real_t)fmax(quotas[i].share / shares, LEAST_FRACTION);
    return (real_t)fmax(most / shares, LEAST_TOLERANCE);
}

archsim_status archsim_metis_split(const archsim_weighted_graph *graph, const archsim_quota *quotas,
                                   int32_t part_count, int32_t seed, int32_t tries, int32_t *parts,
                                   archsim_error *err)
{
    idx_t options[METIS_NOPTIONS], count = graph->count, constraints = 1, cut;
    METIS_SetDefaultOptions(options);
    real_t *fractions = NULL, tolerance;
    if (quotas) {
        fractions = malloc((size_t)part_count * sizeof *fractions);
        if (!fractions)
            return archsim_no_memory(err);
        tolerance = fill_fractions(quotas, part_count, fractions);
        options[METIS_OPTION_SEED] = seed & INT32_MAX;
        options[METIS_OPTION_NCUTS] = tries;
    }

    struct sigaction on_abort, on_term; /* METIS restores the handlers, but not their flags */
    pthread_mutex_lock(&turn);
    sigaction(SIGABRT, NULL, &on_abort);
    sigaction(SIGTERM, NULL, &on_term);
    int outcome = (quotas && part_count == 2 ? METIS_PartGraphRecursive : METIS_PartGraphKway)(
        &count, &constraints, graph->first, graph->neighbours, graph->weights, NULL,
        graph->edge_weights, &part_count, fractions, quotas ? &tolerance : NULL, options, &cut,
        parts);
    sigaction(SIGABRT, &on_abort, NULL);
    sigaction(SIGTERM, &on_term, NULL);
    pthread_mutex_unlock(&turn);

    free(fractions);
    if (outcome == METIS_ERROR_MEMORY)
        return archsim_no_memory(err);
    /* It also takes a SIGTERM for an error of its own. */
    return outcome == METIS_OK ? ARCHSIM_OK
                               : archsim_fail(err, ARCHSIM_ERR_CANCELLED, "METIS was stopped");
}
