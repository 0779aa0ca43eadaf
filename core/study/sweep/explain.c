#include "core/study/sweep/explain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/map.h"

/* Up to this many simulated transfers, a rerun on an ideal network costs too little to notice. */
#define CHEAP_TRANSFERS 1e4

/* qsort is not stable, so names settle ties. */
static int largest_first(double a, double b, const char *a_name, const char *b_name)
{
    return a != b ? (a < b) - (a > b) : strcmp(a_name, b_name);
}

static int compare_parts(const void *left, const void *right)
{
    const archsim_critical_part *a = left;
    const archsim_critical_part *b = right;
    return largest_first(a->seconds, b->seconds, a->name, b->name);
}

static int compare_gains(const void *left, const void *right)
{
    const archsim_gain *a = left;
    const archsim_gain *b = right;
    return largest_first(a->gain, b->gain, a->declaration, b->declaration);
}

static void list_critical_path(archsim_workspace *space, const archsim_result *result,
                               double seconds, archsim_explanation *explanation)
{
    archsim_critical_part *parts =
        archsim_workspace_alloc(space, result->operation_count + 1, sizeof *parts);
    if (!parts)
        return;
    size_t count = 0;
    for (size_t i = 0; i < result->operation_count; i++) {
        const archsim_operation_total *operation = &result->operations[i];
        if (operation->critical_s > 0)
            parts[count++] = (archsim_critical_part){archsim_workspace_text(space, operation->name),
                                                     operation->kind, operation->critical_s, 0};
    }
    if (result->critical_idle_s > 1e-12 * result->makespan_s)
        parts[count++] = (archsim_critical_part){"idle", ARCHSIM_WAIT, result->critical_idle_s, 0};
    for (size_t i = 0; i < count; i++) {
        parts[i].share = parts[i].seconds / result->makespan_s;
        parts[i].seconds *= seconds / result->makespan_s;
    }
    qsort(parts, count, sizeof *parts, compare_parts);
    explanation->critical_path = parts;
    explanation->critical_count = count;
}

static void list_busiest(archsim_workspace *space, const archsim_result *result,
                         archsim_explanation *explanation)
{
    archsim_busy_resource *busiest =
        archsim_workspace_alloc(space, result->resource_count, sizeof *busiest);
    archsim_names listed = {0};
    size_t count = 0;
    for (size_t i = 0; busiest && result->makespan_s > 0 && i < result->resource_count; i++) {
        const archsim_resource_total *resource = &result->resources[i];
        if (resource->busy_s == 0)
            continue;
        int64_t index = archsim_names_add(&listed, resource->declaration);
        space->failed |= index < 0;
        if (index == (int64_t)count)
            busiest[count++] = (archsim_busy_resource){
                archsim_workspace_text(space, resource->name),
                archsim_workspace_text(space, resource->declaration), resource->is_memory,
                resource->busy_s / result->makespan_s, resource->bytes};
    }
    archsim_names_clear(&listed);
    explanation->busiest = busiest;
    explanation->busiest_count = count;
}

/* The makespan if transfers took no time; for a large run, judged from its critical path. */
static archsim_status ideal_makespan(archsim_study_context *study, const archsim_case *simulated,
                                     const archsim_result *result, double *ideal_s,
                                     archsim_error *err)
{
    *ideal_s = result->makespan_s;
    if (result->transfers == 0 || result->makespan_s == 0)
        return ARCHSIM_OK;
    double simulated_share = 1 - result->folded_s / result->makespan_s;
    if (study->options.explain || result->transfers * simulated_share <= CHEAP_TRANSFERS) {
        archsim_trial trial = simulated->trial;
        trial.run.ideal_network = true;
        archsim_outcome outcome;
        ARCHSIM_TRY(archsim_study_run(study, "explain", &trial, 1, 1, &outcome, err));
        *ideal_s = outcome.makespan_s;
    } else {
        for (size_t i = 0; i < result->operation_count; i++) {
            if (result->operations[i].kind == ARCHSIM_TRANSFER)
                *ideal_s -= result->operations[i].critical_s;
        }
    }
    *ideal_s = fmin(fmax(*ideal_s, result->most_work_s), result->makespan_s);
    return ARCHSIM_OK;
}

static archsim_efficiencies efficiencies(const archsim_case *assessed, double ideal_s)
{
    const archsim_outcome *outcome = &assessed->outcome;
    archsim_efficiencies pop = {
        .load_balance = archsim_outcome_balance(outcome),
        .serialisation = ideal_s > 0 ? fmin(outcome->most_work_s / ideal_s, 1) : 1,
        .transfer = outcome->makespan_s > 0 ? ideal_s / outcome->makespan_s : 1};
    /* What jitter adds is waiting for whichever process is slowest at the time. */
    if (assessed->forecast.seconds > outcome->makespan_s)
        pop.serialisation *= outcome->makespan_s / assessed->forecast.seconds;
    pop.parallel = pop.load_balance * pop.serialisation * pop.transfer;
    return pop;
}

static archsim_status find_gains(archsim_study_context *study, const archsim_case *simulated,
                                 const archsim_result *result, archsim_explanation *explanation,
                                 archsim_error *err)
{
    size_t count = result->makespan_s > 0 ? result->declaration_count : 0;
    archsim_trial *trials = archsim_workspace_alloc(&study->scratch, count, sizeof *trials);
    archsim_outcome *outcomes = archsim_workspace_alloc(&study->scratch, count, sizeof *outcomes);
    archsim_gain *gains = archsim_workspace_alloc(study->space, count, sizeof *gains);
    if (!trials || !outcomes || !gains)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        trials[i] = simulated->trial;
        trials[i].run.doubled = result->declarations[i];
    }
    ARCHSIM_TRY(archsim_study_run(study, "explain", trials, count, 1, outcomes, err));
    for (size_t i = 0; i < count; i++) {
        double stretch = simulated->forecast.seconds / result->makespan_s; /* by jitter */
        double gain = 1 - outcomes[i].makespan_s / result->makespan_s;
        gains[i] = (archsim_gain){archsim_workspace_text(study->space, result->declarations[i]),
                                  outcomes[i].makespan_s * stretch, fabs(gain) < 1e-9 ? 0 : gain};
    }
    qsort(gains, count, sizeof *gains, compare_gains);
    explanation->gains = gains;
    explanation->gain_count = count;
    return ARCHSIM_OK;
}

static archsim_status find_transfer(archsim_study_context *study, const archsim_case *simulated,
                                    const archsim_result *result,
                                    const archsim_worked_transfer **out, archsim_error *err)
{
    if (result->transfers == 0 || result->log_count > 0)
        return archsim_work_out_transfer(study, simulated, result, out, err);
    archsim_run_options run = simulated->trial.run;
    run.detail = ARCHSIM_LOG;
    run.sample_iterations = 2; /* one transfer is wanted, not a long loop's whole log */
    archsim_result *logged;
    ARCHSIM_TRY(archsim_study_simulate(study, &run, &logged, err));
    archsim_status status = archsim_work_out_transfer(study, simulated, logged, out, err);
    archsim_result_destroy(logged);
    return status;
}

/* ", and LINK is N% busy" for the busiest memory link or the busiest other one. */
static const char *busiest_clause(archsim_workspace *space, const archsim_explanation *explanation,
                                  bool is_memory)
{
    for (size_t i = 0; i < explanation->busiest_count; i++) {
        const archsim_busy_resource *resource = &explanation->busiest[i];
        if (resource->is_memory == is_memory)
            return archsim_workspace_printf(space, ", and the busiest link, %s, is %.0f%% used",
                                            resource->name, 100 * resource->utilisation);
    }
    return "";
}

static const char *longest_sleep(const archsim_result *result)
{
    const archsim_operation_total *longest = NULL;
    for (size_t i = 0; i < result->operation_count; i++) {
        const archsim_operation_total *operation = &result->operations[i];
        if (operation->kind == ARCHSIM_WAIT && (!longest || operation->wait_s > longest->wait_s))
            longest = operation;
    }
    return longest ? longest->name : "sleep";
}

/* What jitter adds is waiting for whichever process is slowest at the time. */
archsim_waiting archsim_case_waiting(const archsim_case *assessed)
{
    archsim_waiting waiting = assessed->outcome.waiting;
    double plain_s = assessed->outcome.split.wait_s, wait_s = archsim_case_split(assessed).wait_s;
    if (wait_s >= plain_s) {
        waiting.imbalance_s += wait_s - plain_s;
        return waiting;
    }
    waiting.idle_s *= wait_s / plain_s;
    waiting.imbalance_s *= wait_s / plain_s;
    waiting.overhead_s *= wait_s / plain_s;
    waiting.dependency_s *= wait_s / plain_s;
    return waiting;
}

static const char *waiting_clause(archsim_workspace *space, const archsim_explanation *explanation,
                                  const archsim_result *result)
{
    const archsim_waiting *waiting = &explanation->waiting;
    double most_s = fmax(fmax(waiting->idle_s, waiting->imbalance_s),
                         fmax(waiting->overhead_s, waiting->dependency_s));
    if (most_s == waiting->idle_s)
        return archsim_workspace_printf(space, ", because %s of %s ranks are idle",
                                        archsim_count_text((double)waiting->idle_processes).text,
                                        archsim_count_text((double)result->process_count).text);
    if (most_s == waiting->imbalance_s)
        return ", because the work is spread unevenly";
    if (most_s == waiting->overhead_s)
        return archsim_workspace_printf(space, ", mostly in '%s' and the like",
                                        longest_sleep(result));
    const archsim_efficiencies *pop = &explanation->efficiency;
    return pop->serialisation <= pop->transfer ? ", because operations depend on each other"
                                               : ", because transfers hold up the work";
}

static const char *summarise(archsim_workspace *space, const archsim_explanation *explanation,
                             const archsim_result *result, double seconds)
{
    if (seconds == 0)
        return "The run takes no time.";
    const archsim_split *split = &explanation->split;
    double most_s = fmax(fmax(split->compute_s, split->memory_s),
                         fmax(split->transfer_s, fmax(split->io_s, split->wait_s)));
    const char *bound = "Compute-bound: arithmetic takes";
    const char *detail = "";
    if (most_s == split->compute_s) {
        if (explanation->critical_count > 0)
            detail = archsim_workspace_printf(space, ", and '%s' is %.0f%% of the critical path",
                                              explanation->critical_path[0].name,
                                              100 * explanation->critical_path[0].share);
    } else if (most_s == split->wait_s) {
        bound = "Waiting takes";
        detail = waiting_clause(space, explanation, result);
    } else {
        bool is_memory = most_s == split->memory_s;
        bound = is_memory               ? "Memory-bound: memory traffic takes"
                : most_s == split->io_s ? "I/O-bound: reading and writing take"
                                        : "Transfer-bound: transfers take";
        detail = busiest_clause(space, explanation, is_memory);
    }
    return archsim_workspace_printf(space, "%s %.0f%% of the time%s.", bound,
                                    100 * most_s / seconds, detail);
}

archsim_status archsim_explain(archsim_study_context *study, const archsim_case *assessed,
                               const archsim_result *result, archsim_explanation *explanation,
                               archsim_error *err)
{
    double ideal_s;
    ARCHSIM_TRY(ideal_makespan(study, assessed, result, &ideal_s, err));
    explanation->split = archsim_case_split(assessed);
    explanation->waiting = archsim_case_waiting(assessed);
    explanation->efficiency = efficiencies(assessed, ideal_s);
    list_critical_path(study->space, result, assessed->forecast.seconds, explanation);
    list_busiest(study->space, result, explanation);
    explanation->summary = summarise(study->space, explanation, result, assessed->forecast.seconds);
    if (!study->options.explain)
        return ARCHSIM_OK;
    ARCHSIM_TRY(find_gains(study, assessed, result, explanation, err));
    return find_transfer(study, assessed, result, &explanation->transfer, err);
}
