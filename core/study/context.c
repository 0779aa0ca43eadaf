#include "core/study/context.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/map.h"
#include "core/base/parallel.h"

#define LEAST_ERROR_TOLD 0.005

typedef struct {
    archsim_study_context *study;
    const archsim_trial *trials;
    size_t together;
} batch;

archsim_status archsim_study_open(archsim_study_context *study, const archsim_machine *machine,
                                  const archsim_algorithm *algorithm,
                                  const archsim_study_options *options, archsim_workspace *space,
                                  archsim_error *err)
{
    *study = (archsim_study_context){.machine = machine, .algorithm = algorithm, .space = space};
    if (options)
        study->options = *options;
    const archsim_workers *workers = study->options.workers;
    if (workers && !study->options.run.cancelled) {
        study->options.run.cancelled = workers->cancelled;
        study->options.run.context = workers->context;
    }
    if (study->options.samples < 0 || study->options.samples > ARCHSIM_MAX_SAMPLES)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "--samples must be from 0 to %d",
                            ARCHSIM_MAX_SAMPLES);
    int count = archsim_worker_count(workers);
    study->simulators =
        archsim_workspace_alloc(&study->scratch, (size_t)count, sizeof *study->simulators);
    if (!study->simulators)
        return archsim_no_memory(err);
    study->simulator_count = count;
    return ARCHSIM_OK;
}

void archsim_study_close(archsim_study_context *study)
{
    for (int i = 0; i < study->simulator_count; i++)
        archsim_simulator_destroy(study->simulators[i]);
    if (study->sampling_error > 0)
        archsim_workspace_note(study->space,
                               "Long loops were sampled, with a standard error of %.1f%% at most; "
                               "--no-fold simulates them whole.",
                               100 * study->sampling_error);
    study->space->failed |= study->scratch.failed;
    archsim_arena_clear(&study->scratch.arena);
    study->simulator_count = 0;
}

archsim_status archsim_study_perform(const archsim_study_kind *kind, const archsim_machine *machine,
                                     const archsim_algorithm *algorithm,
                                     const archsim_study_options *options, const void *input,
                                     void *out, archsim_error *err)
{
    memset(out, 0, sizeof(void *));
    archsim_workspace *space;
    void *result = archsim_workspace_create(kind->result_size, &space);
    if (!result)
        return archsim_no_memory(err);
    archsim_study_context study;
    archsim_status status = archsim_study_open(&study, machine, algorithm, options, space, err);
    if (status == ARCHSIM_OK)
        status = kind->fill(&study, input, result, err);
    archsim_study_close(&study);
    if (status == ARCHSIM_OK)
        status = archsim_workspace_finish(space, result, err);
    if (status == ARCHSIM_OK) {
        memcpy(out, (const void *)&result, sizeof result);
        return ARCHSIM_OK;
    }
    if (kind->release)
        kind->release(result);
    archsim_workspace_destroy(result);
    return status;
}

const archsim_params *archsim_study_params(const archsim_study_context *study, bool of_machine)
{
    return of_machine ? archsim_machine_params(study->machine) : &study->algorithm->params;
}

static archsim_status need_simulator(archsim_study_context *study, int worker, archsim_error *err)
{
    archsim_simulator **simulator = &study->simulators[worker];
    return *simulator ? ARCHSIM_OK
                      : archsim_simulator_create(study->machine, study->algorithm, simulator, err);
}

static archsim_status simulate_on(archsim_study_context *study, int worker,
                                  const archsim_run_options *run, archsim_result **out,
                                  archsim_error *err)
{
    *out = NULL;
    ARCHSIM_TRY(need_simulator(study, worker, err));
    return archsim_simulate(study->simulators[worker], run, out, err);
}

archsim_status archsim_study_count(archsim_study_context *study, const archsim_run_options *run,
                                   archsim_outcome *counts, archsim_error *err)
{
    ARCHSIM_TRY(need_simulator(study, 0, err));
    return archsim_simulator_count(study->simulators[0], run, &counts->cores, &counts->threads,
                                   &counts->processes, err);
}

/* A study's own brief trials, which only guide a search, are not worth telling of. */
static void note_sampling(archsim_study_context *study, const archsim_run_options *run,
                          bool sampled, double error)
{
    if (!sampled || run->sample_iterations != study->options.run.sample_iterations)
        return;
    if (run->sample_iterations)
        archsim_workspace_note(study->space,
                               "Long loops were sampled: %lld iterations were scaled to the rest.",
                               (long long)run->sample_iterations);
    else
        study->sampling_error = fmax(study->sampling_error, fmax(error, LEAST_ERROR_TOLD));
}

archsim_status archsim_study_simulate(archsim_study_context *study, const archsim_run_options *run,
                                      archsim_result **out, archsim_error *err)
{
    ARCHSIM_TRY(simulate_on(study, 0, run, out, err));
    note_sampling(study, run, (*out)->sampled, (*out)->sampling_error_s / (*out)->makespan_s);
    return ARCHSIM_OK;
}

archsim_outcome archsim_outcome_of(const archsim_result *result)
{
    archsim_outcome outcome = {.makespan_s = result->makespan_s,
                               .cores = result->cores,
                               .nodes = result->nodes,
                               .threads = result->threads,
                               .processes = (int64_t)result->process_count,
                               .split = result->mean,
                               .waiting = result->waiting,
                               .energy = result->energy,
                               .most_work_s = result->most_work_s,
                               .data_bytes = result->data_bytes,
                               .lower_bound_s = result->mapping.lower_bound_s,
                               .block_stretch = result->block_stretch,
                               .block_repeats = result->block_repeats,
                               .distribution = result->distribution,
                               .sampled = result->sampled,
                               .io_untimed = result->io_untimed,
                               .sampling_error_s = result->sampling_error_s,
                               .transfers = result->transfers,
                               .transfer_bytes = result->transfer_bytes,
                               .io_bytes = result->io_bytes,
                               .work_kinds = result->work_kinds,
                               .simulated_operations = result->simulated_operations};
    for (size_t i = 0; i < result->operation_count; i++)
        outcome.calls += result->operations[i].calls;
    return outcome;
}

archsim_energy archsim_outcome_energy(const archsim_outcome *outcome, double seconds)
{
    archsim_energy energy = outcome->energy;
    double own_j = energy.total_j - energy.site_j;
    if (seconds == outcome->makespan_s || !(own_j > 0))
        return energy;
    double stretch = seconds / outcome->makespan_s;
    energy.idle_j *= stretch;
    energy.shared_j *= stretch;
    energy.load_j *= fmin(stretch, 1);
    double stretched_j = energy.idle_j + energy.load_j + energy.shared_j;
    energy.site_j *= stretched_j / own_j;
    energy.total_j = stretched_j + energy.site_j;
    return energy;
}

double archsim_outcome_balance(const archsim_outcome *outcome)
{
    double work_s = outcome->split.compute_s + outcome->split.memory_s;
    return outcome->most_work_s > 0 ? fmin(work_s / outcome->most_work_s, 1) : 1;
}

uint64_t archsim_draw_seed(uint64_t seed, size_t number)
{
    return number ? archsim_hash(seed, number) : seed;
}

static archsim_status average_draws(archsim_study_context *study, int worker,
                                    const archsim_trial *trial, archsim_outcome *outcome,
                                    archsim_error *err)
{
    archsim_run_options run = trial->run;
    for (size_t i = 1; i < trial->draws; i++) {
        archsim_result *result;
        run.seed = archsim_draw_seed(trial->run.seed, i);
        ARCHSIM_TRY(simulate_on(study, worker, &run, &result, err));
        outcome->makespan_s += (result->makespan_s - outcome->makespan_s) / (double)(i + 1);
        archsim_result_destroy(result);
    }
    return ARCHSIM_OK;
}

static archsim_status run_trial(archsim_study_context *study, int worker,
                                const archsim_trial *trial, archsim_outcome *outcome,
                                archsim_error *err)
{
    archsim_result *result;
    archsim_error cause;
    archsim_status status = simulate_on(study, worker, &trial->run, &result, &cause);
    if (status == ARCHSIM_OK) {
        *outcome = archsim_outcome_of(result);
        archsim_result_destroy(result);
        return average_draws(study, worker, trial, outcome, err);
    }
    bool refused = trial->refusals >> status & 1;
    if (refused || (status == ARCHSIM_ERR_CAPACITY && trial->may_not_fit)) {
        *outcome = (archsim_outcome){.cores = trial->run.cores, .refused = refused};
        snprintf(outcome->problem, sizeof outcome->problem, "%.*s",
                 (int)sizeof outcome->problem - 1, cause.message);
        return ARCHSIM_OK;
    }
    if (trial->location.file && status != ARCHSIM_ERR_CANCELLED)
        return archsim_fail_at(err, status, trial->location, "this run cannot be simulated: %s",
                               cause.message);
    return archsim_fail(err, status, "%s", cause.message);
}

archsim_status archsim_study_run_here(archsim_study_context *study, const archsim_trial *trial,
                                      archsim_outcome *outcome, archsim_error *err)
{
    return run_trial(study, 0, trial, outcome, err);
}

static archsim_status run_item(void *context, size_t item, int worker, void *result,
                               archsim_error *err)
{
    const batch *all = context;
    archsim_outcome *outcomes = result;
    for (size_t i = 0; i < all->together; i++)
        ARCHSIM_TRY(run_trial(all->study, worker, &all->trials[item * all->together + i],
                              &outcomes[i], err));
    return ARCHSIM_OK;
}

archsim_status archsim_study_run(archsim_study_context *study, const char *label,
                                 const archsim_trial *trials, size_t count, size_t together,
                                 archsim_outcome *outcomes, archsim_error *err)
{
    if (study->scratch.failed)
        return archsim_no_memory(err);
    if (count == 0)
        return ARCHSIM_OK;
    batch all = {study, trials, together};
    archsim_work_list work = {.count = count / together,
                              .result_size = together * sizeof *outcomes,
                              .results = outcomes,
                              .run = run_item,
                              .context = &all,
                              .label = label};
    ARCHSIM_TRY(archsim_parallel_run(study->options.workers, &work, err));
    for (size_t i = 0; i < count; i++)
        note_sampling(study, &trials[i].run, outcomes[i].sampled,
                      outcomes[i].sampling_error_s / outcomes[i].makespan_s);
    return ARCHSIM_OK;
}
