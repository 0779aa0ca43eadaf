#include "core/study/uncertainty/sample.h"

#include <math.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

#include "core/base/map.h"

enum {
    DRAWS = 24,
    DRAWS_OF_MANY = 8, /* of more than MANY_PROCESSES */
    MANY_PROCESSES = 256,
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

/* What sampling shows on each side of its median, beyond the blocks' own terms. */
static double add_jitter(archsim_case *simulated, double *seconds, size_t count)
{
    gsl_sort(seconds, 1, count);
    double median_s = gsl_stats_median_from_sorted_data(seconds, 1, count);
    double low_s = gsl_stats_quantile_from_sorted_data(seconds, 1, count, 0.05);
    double high_s = gsl_stats_quantile_from_sorted_data(seconds, 1, count, 0.95);
    archsim_account *account = &simulated->account;
    double blocks = 0;
    for (size_t i = 0; i < account->count; i++)
        blocks +=
            account->items[i].kind == ARCHSIM_DOUBT_BLOCK ? pow(account->items[i].width, 2) : 0;
    archsim_term term = {.kind = ARCHSIM_DOUBT_JITTER,
                         .key = archsim_term_key(simulated->key, "jitter"),
                         .degrees_of_freedom = ARCHSIM_MOST_FREEDOM};
    if (median_s > 0) {
        term.width = term.above = sqrt(fmax(pow(log(high_s / median_s), 2) - blocks, 0));
        term.below = sqrt(fmax(pow(log(median_s / fmax(low_s, 1e-9 * median_s)), 2) - blocks, 0));
    }
    archsim_account_add(account, term, "jitter");
    return median_s;
}

archsim_status archsim_account_for_samples(archsim_study_context *study, archsim_case *simulated,
                                           double *seconds, archsim_error *err)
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
    if (status == ARCHSIM_OK)
        *seconds = add_jitter(simulated, all.seconds, all.count);
    archsim_arena_clear(&room.arena);
    return status;
}

archsim_status archsim_account_for_draws(archsim_study_context *study, archsim_case *simulated,
                                         double *seconds, archsim_error *err)
{
    size_t count = simulated->outcome.processes > MANY_PROCESSES ? DRAWS_OF_MANY : DRAWS;
    archsim_trial trials[DRAWS];
    archsim_outcome outcomes[DRAWS];
    for (size_t i = 0; i < count; i++) {
        trials[i] =
            (archsim_trial){.run = simulated->trial.run, .location = simulated->trial.location};
        trials[i].run.seed = archsim_draw_seed(simulated->trial.run.seed, i);
    }
    ARCHSIM_TRY(archsim_study_run(study, "draws", trials, count, 1, outcomes, err));
    double times[DRAWS];
    for (size_t i = 0; i < count; i++)
        times[i] = outcomes[i].makespan_s;
    double deviation_s = gsl_stats_sd(times, 1, count);
    if (!(deviation_s > 1e-12 * *seconds))
        return ARCHSIM_OK;
    *seconds = gsl_stats_mean(times, 1, count);
    /* The next run differs from this mean by its own draws, and by the mean's error. */
    archsim_spread spread = archsim_spread_of(
        sqrt(log1p(pow(deviation_s / *seconds, 2)) * (1 + 1 / (double)count)), (double)count - 1);
    archsim_term term = {.kind = ARCHSIM_DOUBT_DRAWS,
                         .key = archsim_term_key(simulated->key, "draws"),
                         .width = spread.width,
                         .degrees_of_freedom =
                             fmin(spread.degrees_of_freedom, ARCHSIM_MOST_FREEDOM)};
    archsim_account_add(&simulated->account, term, "random draws");
    return ARCHSIM_OK;
}
