#include "core/study/uncertainty/sample.h"

#include <math.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

#include "core/base/map.h"

enum {
    BATCH = 1024,            /* samples in memory at once */
    SAMPLED_ITERATIONS = 100 /* of a loop that jitter keeps from folding */
};

/* Student's t with few repeats reaches any size; beyond this a draw only risks a negative time. */
#define LARGEST_DEVIATION 30.0

typedef struct {
    size_t count, block_count;
    double *seconds;
    double *strata;     /* the deviations that every block goes through, in its own order */
    double *deviations; /* count rows of block_count */
    archsim_trial *trials;
    archsim_outcome *outcomes;
} sampling;

double archsim_block_freedom(const archsim_outcome *outcome)
{
    /* A block timed once has no standard error, so the others' repeats are unknown: assume few. */
    return outcome->block_repeats >= 2 ? outcome->block_repeats - 1 : 3;
}

/* A Latin hypercube, so that even a few samples span each block's distribution. */
static void draw_deviations(sampling *all, double freedom, uint64_t seed)
{
    archsim_spread unit = archsim_spread_of(1, freedom);
    for (size_t i = 0; all->block_count > 0 && i < all->count; i++) {
        double deviation = archsim_spread_quantile(unit, ((double)i + 0.5) / (double)all->count);
        all->strata[i] = fmax(fmin(deviation, LARGEST_DEVIATION), -LARGEST_DEVIATION);
    }
    for (size_t block = 0; block < all->block_count; block++) {
        double *column = all->deviations + block;
        for (size_t i = 0; i < all->count; i++) {
            size_t other = archsim_hash(archsim_hash(seed, block), i) % (i + 1);
            column[i * all->block_count] = column[other * all->block_count];
            column[other * all->block_count] = all->strata[i];
        }
    }
}

static archsim_status run_samples(archsim_study_context *study, const archsim_trial *plain,
                                  sampling *all, archsim_error *err)
{
    bool scaled = false;
    for (size_t first = 0; first < all->count; first += BATCH) {
        size_t count = all->count - first < BATCH ? all->count - first : BATCH;
        for (size_t i = 0; i < count; i++) {
            all->trials[i] = (archsim_trial){.run = plain->run, .location = plain->location};
            archsim_run_options *run = &all->trials[i].run;
            run->noiseless_seed = run->seed;
            run->seed = archsim_hash(run->seed, first + i);
            run->jitter = true;
            run->block_deviations = all->deviations + (first + i) * all->block_count;
            if (!run->no_fold && !run->sample_iterations)
                run->sample_iterations = SAMPLED_ITERATIONS;
        }
        ARCHSIM_TRY(archsim_study_run(study, "samples", all->trials, count, 1, all->outcomes, err));
        for (size_t i = 0; i < count; i++) {
            all->seconds[first + i] = all->outcomes[i].makespan_s;
            scaled |= all->outcomes[i].sampled;
        }
    }
    if (scaled)
        archsim_workspace_note(study->space,
                               "Long loops were sampled: each sample simulates %d iterations and "
                               "scales them to the rest. --no-fold simulates them all.",
                               (int)all->trials[0].run.sample_iterations);
    return ARCHSIM_OK;
}

archsim_status archsim_case_sample(archsim_study_context *study, const archsim_case *simulated,
                                   archsim_sampled *sampled, archsim_error *err)
{
    archsim_workspace room = {0};
    sampling all = {.count = (size_t)study->options.samples,
                    .block_count = study->algorithm->blocks.count};
    size_t batch = all.count < BATCH ? all.count : BATCH;
    all.seconds = archsim_workspace_alloc(&room, all.count, sizeof *all.seconds);
    all.strata = archsim_workspace_alloc(&room, all.count, sizeof *all.strata);
    all.deviations =
        archsim_workspace_alloc(&room, all.count * all.block_count, sizeof *all.deviations);
    all.trials = archsim_workspace_alloc(&room, batch, sizeof *all.trials);
    all.outcomes = archsim_workspace_alloc(&room, batch, sizeof *all.outcomes);
    archsim_status status = room.failed ? archsim_no_memory(err) : ARCHSIM_OK;
    if (status == ARCHSIM_OK) {
        draw_deviations(&all, archsim_block_freedom(&simulated->outcome),
                        simulated->trial.run.seed);
        status = run_samples(study, &simulated->trial, &all, err);
    }
    if (status == ARCHSIM_OK) {
        gsl_sort(all.seconds, 1, all.count);
        *sampled =
            (archsim_sampled){gsl_stats_quantile_from_sorted_data(all.seconds, 1, all.count, 0.05),
                              gsl_stats_median_from_sorted_data(all.seconds, 1, all.count),
                              gsl_stats_quantile_from_sorted_data(all.seconds, 1, all.count, 0.95)};
    }
    archsim_arena_clear(&room.arena);
    return status;
}
