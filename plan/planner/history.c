#include "plan/planner/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_statistics.h>

#include "algo/kwave/problem.h"
#include "core/study/fit/fit.h"
#include "core/study/uncertainty/outside.h"

/* What a k-Wave run may be off by, when it is taken to have the job's physics. Power-law absorption
 * makes 14 FFTs of 10; the others add only to the loops. */
#define SIGMA_OF_ABSORPTION 0.25
#define SIGMA_OF_OTHER_PHYSICS 0.07

/* Simulated processes, which the time of a plan follows. A fit simulates each some twenty times. */
#define MOST_COMPARED_PROCESSES 6000
#define MOST_FITTED_PROCESSES 800

/* Runs so many times faster or slower than a measured model are a slip, such as minutes for
 * seconds. */
#define SLIP_FASTER 3.0
#define SLIP_SLOWER 10.0

/* A datasheet's time is near the least possible, so only a far shorter one is a slip. */
#define SLIP_FROM_DATASHEET 10.0

/* In a shorter run, starting up alone can be many times the work. */
#define LEAST_SLIP_S 20.0

enum {
    FEWEST_AGREEING = 3, /* so many runs that agree within a factor of two are believed */
    MOST_FITTED_GROUPS = 24
};

/* A stored run, as the job sees it. */
typedef struct {
    size_t group;
    double sigma, seconds, overhead_s;
} observation;

/* Unstated facts are the job's, and the run is stretched to the job's steps. Returns the
 * uncertainty. */
static double scale_to_problem(const archsim_kwave_problem *planned, archsim_measured_run *run,
                               archsim_setting *values)
{
    archsim_kwave_problem own = archsim_kwave_unstated();
    size_t count = 0;
    for (const archsim_setting *value = run->values; value < run->values + run->value_count;
         value++) {
        int fact = archsim_kwave_fact_named(value->name);
        if (fact >= 0 && value->number >= 0 && value->number < 0x1p62)
            archsim_kwave_set_fact(&own, fact, (int64_t)value->number);
        else
            values[count++] = *value;
    }
    double stretch = own.nt > 0 ? (double)planned->nt / (double)own.nt : 1;
    if (own.source_steps > 0)
        own.source_steps = llround(fmin((double)own.source_steps, (double)own.nt) * stretch);
    own.nt = planned->nt;
    own.axisymmetric = own.axisymmetric > 0; /* every axisymmetric run says that it is */
    double sigma = 0;
    for (int fact = 0; fact < ARCHSIM_KWAVE_FACTS; fact++) {
        if (archsim_kwave_fact(&own, fact) != ARCHSIM_KWAVE_UNSTATED)
            continue;
        archsim_kwave_set_fact(&own, fact, archsim_kwave_fact(planned, fact));
        if (fact <= ARCHSIM_KWAVE_HETEROGENEOUS)
            sigma = hypot(sigma, fact == ARCHSIM_KWAVE_ABSORBING ? SIGMA_OF_ABSORPTION
                                                                 : SIGMA_OF_OTHER_PHYSICS);
    }
    run->seconds *= stretch;
    run->value_count = count + archsim_kwave_settings(&own, values + count);
    run->values = values;
    return sigma;
}

/* One spelling for each layout. A GPU's time does not follow the cores of its host. */
static void liken_layout(const archsim_algorithm *algorithm, const archsim_plan_site *site,
                         archsim_measured_run *run)
{
    if (site->accelerator && algorithm->procs)
        run->cores = 1;
    if (algorithm->all_threads || site->accelerator || run->threads == 1)
        run->threads = 0;
    int64_t threads = run->threads ? run->threads : 1;
    if (algorithm->all_threads || run->per_node >= site->node_slots / threads ||
        run->per_node >= run->cores / threads)
        run->per_node = 0;
}

static archsim_status take_runs(archsim_history *history, archsim_history_job job,
                                const archsim_run_list *stored, observation *observations,
                                archsim_error *err)
{
    size_t widest = 0;
    for (size_t i = 0; i < stored->run_count; i++)
        widest =
            stored->runs[i].run.value_count > widest ? stored->runs[i].run.value_count : widest;
    archsim_setting *values =
        archsim_workspace_alloc(&history->space, widest + ARCHSIM_KWAVE_FACTS, sizeof *values);
    if (!values)
        return archsim_no_memory(err);
    ARCHSIM_TRY(archsim_runs_create(&history->runs, err));
    for (size_t i = 0; i < stored->run_count; i++) {
        archsim_measured_run run = stored->runs[i].run;
        observations[i].sigma = job.problem ? scale_to_problem(job.problem, &run, values) : 0;
        observations[i].seconds = run.seconds;
        observations[i].overhead_s = stored->runs[i].overhead_s;
        liken_layout(job.study->algorithm, job.site, &run);
        ARCHSIM_TRY(archsim_runs_add(history->runs, &run, err));
    }
    ARCHSIM_TRY(archsim_measured_group(&history->study, history->runs, &history->measured, err));
    for (size_t i = 0; i < stored->run_count; i++)
        observations[i].group = history->measured.case_of[i];
    return ARCHSIM_OK;
}

static int order(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_group_then_sigma(const void *left, const void *right)
{
    const observation *a = left, *b = right;
    int sign = order((double)a->group, (double)b->group);
    return sign ? sign : order(a->sigma, b->sigma);
}

/* Of a group's runs, only those that state the most count. numbers has room for all of them. */
static void summarise(archsim_experience *group, const observation *runs, size_t count,
                      double *numbers)
{
    size_t stated = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(runs[i].overhead_s))
            numbers[stated++] = runs[i].overhead_s;
    }
    group->overhead_s = stated ? gsl_stats_median(numbers, 1, stated) : NAN;
    group->sigma = runs->sigma;
    for (; group->run_count < count && runs[group->run_count].sigma == group->sigma;
         group->run_count++)
        numbers[group->run_count] = runs[group->run_count].seconds;
    group->median_s = gsl_stats_median(numbers, 1, group->run_count);
    for (size_t i = 0; i < group->run_count; i++)
        group->squares += pow(log(numbers[i] / group->median_s), 2);
}

static archsim_status form_groups(archsim_history *history, archsim_history_job job,
                                  const archsim_run_list *stored, archsim_error *err)
{
    size_t count = stored->run_count;
    observation *observations =
        archsim_workspace_alloc(&history->space, count, sizeof *observations);
    double *numbers = archsim_workspace_alloc(&history->space, count, sizeof *numbers);
    history->groups = archsim_workspace_alloc(&history->space, count, sizeof *history->groups);
    if (!observations || !numbers || !history->groups)
        return archsim_no_memory(err);
    ARCHSIM_TRY(take_runs(history, job, stored, observations, err));
    qsort(observations, count, sizeof *observations, by_group_then_sigma);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t index = observations[first].group;
        while (end < count && observations[end].group == index)
            end++;
        archsim_experience *group = &history->groups[history->group_count++];
        *group = (archsim_experience){
            .index = index, .first = history->measured.first_runs[index], .error = NAN};
        summarise(group, observations + first, end - first, numbers);
    }
    return ARCHSIM_OK;
}

static archsim_status resolve(archsim_study_context *study, const archsim_history *history,
                              archsim_history_job job, archsim_values *values, archsim_error *err)
{
    int64_t cores =
        job.study->options.run.cores ? job.study->options.run.cores : job.site->node_cores;
    archsim_outcome layout = {.cores = cores, .threads = 1, .processes = cores};
    archsim_trial trial =
        archsim_study_trial(study, archsim_evidence_applied(history->evidence)->settings);
    return archsim_values_resolve(study, &trial.run, &layout, values, err);
}

/* A calibration has a range or a value for every parameter that is not the length of a run. */
static bool counts_in_distance(const archsim_history *history, archsim_history_job job,
                               const archsim_feature *feature)
{
    if (archsim_study_param(&history->study, feature->ref)->unranged)
        return false;
    if (job.problem && !feature->ref.of_machine) {
        int fact = archsim_kwave_fact_named(feature->name);
        return fact != ARCHSIM_KWAVE_SOURCE_STEPS && fact != ARCHSIM_KWAVE_SENSOR_POINTS;
    }
    const archsim_evidence *evidence = history->evidence;
    bool counts = !evidence || feature->ref.of_machine ||
                  archsim_settings_set(&history->study, evidence->applied.settings, feature->ref);
    for (size_t i = 0; !counts && i < evidence->range_count; i++)
        counts = strcmp(evidence->ranges[i].name, feature->name) == 0;
    return counts;
}

static archsim_status list_features(archsim_history *history, archsim_history_job job,
                                    archsim_error *err)
{
    archsim_study_context *study = &history->study;
    archsim_values planned, unstated;
    ARCHSIM_TRY(resolve(job.study, history, job, &planned, err));
    ARCHSIM_TRY(resolve(study, history, job, &unstated, err));
    size_t room = archsim_study_params(study, false)->list.count +
                  archsim_study_params(study, true)->list.count;
    history->features = archsim_workspace_alloc(&history->space, room, sizeof *history->features);
    if (!history->features)
        return archsim_no_memory(err);
    history->feature_count = 0;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < archsim_study_params(study, side)->list.count; i++) {
            archsim_param_ref ref = {side, i};
            bool defined = archsim_settings_set(study, archsim_study_defines(job.study), ref);
            if (!defined && !archsim_measured_column(&history->measured, ref))
                continue;
            archsim_feature feature = {ref,
                                       archsim_param_full_name(study, ref, &history->space),
                                       defined,
                                       archsim_value_real(planned.of[side][i]),
                                       archsim_value_real(unstated.of[side][i]),
                                       false};
            feature.counts = counts_in_distance(history, job, &feature);
            history->features[history->feature_count++] = feature;
        }
    }
    return ARCHSIM_OK;
}

double archsim_history_distance(const archsim_history *history, const double *a, const double *b)
{
    double squares = 0;
    for (size_t i = 0; i < history->feature_count; i++) {
        const archsim_feature *feature = &history->features[i];
        bool is_choice = archsim_study_param(&history->study, feature->ref)->choice_count > 0;
        double other = b ? b[i] : feature->planned;
        archsim_measured_range only = {feature->name, other, other};
        if (feature->counts && a[i] != other)
            squares += pow(archsim_doublings_outside(a[i], &only, is_choice), 2);
    }
    return sqrt(squares);
}

static archsim_status locate(archsim_history *history, archsim_experience *group,
                             archsim_error *err)
{
    archsim_settings own = history->measured.settings[group->index];
    group->values =
        archsim_workspace_alloc(&history->space, history->feature_count, sizeof(double));
    if (!group->values)
        return archsim_no_memory(err);
    group->identical = true;
    for (size_t i = 0; i < history->feature_count; i++) {
        const archsim_feature *feature = &history->features[i];
        archsim_value value = archsim_real(feature->defined ? feature->unstated : feature->planned);
        for (size_t j = 0; j < own.count; j++) {
            if (strcmp(own.items[j].name, feature->name) == 0)
                ARCHSIM_TRY(archsim_param_value(archsim_study_param(&history->study, feature->ref),
                                                &own.items[j], &value, err));
        }
        group->values[i] = archsim_value_real(value);
        group->identical &= group->values[i] == feature->planned;
    }
    group->distance = archsim_history_distance(history, group->values, NULL);
    return ARCHSIM_OK;
}

/* Among equals, the fewest cores come first, since they cost the least to simulate. */
static int by_distance(const void *left, const void *right)
{
    const archsim_experience *a = left, *b = right;
    int sign = order(a->distance, b->distance);
    sign = sign ? sign : order((double)a->first->cores, (double)b->first->cores);
    return sign ? sign : order((double)a->index, (double)b->index);
}

static archsim_status rank_groups(archsim_history *history, archsim_history_job job,
                                  const archsim_calibration *calibration, archsim_error *err)
{
    ARCHSIM_TRY(archsim_evidence_of(&history->study, calibration, &history->evidence, err));
    ARCHSIM_TRY(list_features(history, job, err));
    for (size_t i = 0; i < history->group_count; i++)
        ARCHSIM_TRY(locate(history, &history->groups[i], err));
    qsort(history->groups, history->group_count, sizeof *history->groups, by_distance);
    return ARCHSIM_OK;
}

static archsim_status compare(archsim_history *history, archsim_experience *const *groups,
                              size_t count, archsim_error *err)
{
    archsim_trial trials[ARCHSIM_MAX_NEIGHBOURS];
    archsim_outcome *outcomes = archsim_workspace_alloc(&history->space, count, sizeof *outcomes);
    if (!outcomes)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        trials[i] = archsim_measured_trial(&history->measured, groups[i]->index,
                                           archsim_evidence_applied(history->evidence)->settings);
        trials[i].may_not_fit = true;
    }
    ARCHSIM_TRY(archsim_study_run(&history->study, "stored runs", trials, count, 1, outcomes, err));
    for (size_t i = 0; i < count; i++) {
        groups[i]->nodes = outcomes[i].nodes;
        history->has_timed_code |= (outcomes[i].work_kinds & ARCHSIM_WORK_TIMED) != 0;
        groups[i]->used = outcomes[i].makespan_s > 0;
        groups[i]->error =
            groups[i]->used ? log(groups[i]->median_s / outcomes[i].makespan_s) : NAN;
    }
    return ARCHSIM_OK;
}

/* Judged against the model as it was before the stored runs had any part in it. */
static void check_for_slip(archsim_history *history, archsim_experience *group)
{
    bool measured = history->evidence || history->has_timed_code;
    bool is_far = measured ? group->error < -log(SLIP_FASTER) || group->error > log(SLIP_SLOWER)
                           : group->error < -log(SLIP_FROM_DATASHEET);
    is_far &= group->median_s * fmax(exp(-group->error), 1) > LEAST_SLIP_S;
    size_t agreeing = 0;
    for (size_t i = 0; is_far && i < history->group_count; i++)
        agreeing += fabs(history->groups[i].error - group->error) < log(2)
                        ? history->groups[i].run_count
                        : 0;
    if (is_far && !history->fit && agreeing < FEWEST_AGREEING) {
        group->is_slip = true;
        history->slip_ratio = exp(group->error);
    }
    group->used &= !group->is_slip;
}

static double processes_of(const archsim_history *history, const archsim_experience *group)
{
    const archsim_measured_run *run = group->first;
    return history->study.algorithm->all_threads
               ? 1
               : (double)run->cores / (double)(run->threads ? run->threads : 1);
}

/* The nearest group, and as many of the next as the budget allows. */
static archsim_status find_neighbours(archsim_history *history, size_t most, double budget,
                                      archsim_error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < history->group_count && count < most; i++) {
        double cost = processes_of(history, &history->groups[i]);
        if (count > 0 && cost > budget)
            continue;
        budget -= cost;
        history->neighbours[count++] = &history->groups[i];
    }
    ARCHSIM_TRY(compare(history, history->neighbours, count, err));
    history->neighbour_count = 0;
    for (size_t i = 0; i < count; i++) {
        check_for_slip(history, history->neighbours[i]);
        if (history->neighbours[i]->used)
            history->neighbours[history->neighbour_count++] = history->neighbours[i];
    }
    return ARCHSIM_OK;
}

static archsim_status fit_neighbours(archsim_history *history, archsim_error *err)
{
    archsim_runs *medians;
    ARCHSIM_TRY(archsim_runs_create(&medians, err));
    archsim_status status = ARCHSIM_OK;
    for (size_t i = 0; status == ARCHSIM_OK && i < history->neighbour_count; i++) {
        archsim_measured_run run = *history->neighbours[i]->first;
        run.seconds = history->neighbours[i]->median_s;
        status = archsim_runs_add(medians, &run, err);
    }
    const archsim_study_context *study = &history->study;
    if (status == ARCHSIM_OK)
        status = archsim_fit_quickly(study->machine, study->algorithm, medians, &study->options,
                                     &history->fit, err);
    archsim_runs_destroy(medians);
    return status;
}

archsim_status archsim_history_open(archsim_history *history, archsim_history_job job,
                                    const archsim_run_list *stored,
                                    const archsim_calibration **calibration, archsim_error *err)
{
    if (stored->run_count == 0)
        return ARCHSIM_OK;
    archsim_study_options options = {.run.sample_iterations =
                                         job.study->options.run.sample_iterations,
                                     .workers = job.study->options.workers};
    ARCHSIM_TRY(archsim_study_open(&history->study, job.study->machine, job.study->algorithm,
                                   &options, &history->space, err));
    ARCHSIM_TRY(form_groups(history, job, stored, err));
    ARCHSIM_TRY(rank_groups(history, job, *calibration, err));
    if (!history->evidence || history->evidence->applied.carried) {
        ARCHSIM_TRY(find_neighbours(history, MOST_FITTED_GROUPS, MOST_FITTED_PROCESSES, err));
        if (history->neighbour_count == 0)
            return ARCHSIM_OK;
        ARCHSIM_TRY(fit_neighbours(history, err));
        *calibration = history->fit->calibration;
        ARCHSIM_TRY(rank_groups(history, job, *calibration, err));
        for (size_t i = 0; i < history->group_count; i++)
            history->groups[i].error = NAN;
    }
    ARCHSIM_TRY(find_neighbours(history, ARCHSIM_MAX_NEIGHBOURS, MOST_COMPARED_PROCESSES, err));
    return history->space.failed ? archsim_no_memory(err) : ARCHSIM_OK;
}

void archsim_history_close(archsim_history *history)
{
    if (history->study.space)
        archsim_study_close(&history->study);
    archsim_fit_result_destroy(history->fit);
    archsim_runs_destroy(history->runs);
    archsim_arena_clear(&history->space.arena);
    free(history->space.notes.items);
}

static bool is_closer_twin(const archsim_experience *a, const archsim_experience *b)
{
    if (a->sigma != b->sigma)
        return a->sigma < b->sigma;
    return a->identical != b->identical ? a->identical : a->run_count > b->run_count;
}

archsim_status archsim_history_twin(archsim_history *history, const archsim_plan_site *site,
                                    const archsim_case *simulated, const archsim_experience **out,
                                    archsim_error *err)
{
    *out = NULL;
    if (history->neighbour_count == 0)
        return ARCHSIM_OK;
    archsim_measured_run layout = {.cores = simulated->outcome.cores,
                                   .threads = simulated->trial.run.threads,
                                   .per_node = simulated->trial.run.per_node};
    liken_layout(history->study.algorithm, site, &layout);
    archsim_experience *twin = NULL, *end = history->groups + history->group_count;
    for (archsim_experience *group = history->groups; group < end && group->distance == 0;
         group++) {
        const archsim_measured_run *run = group->first;
        if (run->cores == layout.cores && run->threads == layout.threads &&
            run->per_node == layout.per_node && (!twin || is_closer_twin(group, twin)))
            twin = group;
    }
    if (twin && isnan(twin->error) && twin->identical && simulated->outcome.makespan_s > 0) {
        twin->error = log(twin->median_s / simulated->outcome.makespan_s);
        twin->used = true;
    } else if (twin && isnan(twin->error)) {
        ARCHSIM_TRY(compare(history, &twin, 1, err));
    }
    if (twin)
        check_for_slip(history, twin);
    *out = twin && twin->used ? twin : NULL;
    return ARCHSIM_OK;
}

double archsim_history_median_error(const archsim_history *history)
{
    double errors[ARCHSIM_MAX_NEIGHBOURS];
    for (size_t i = 0; i < history->neighbour_count; i++)
        errors[i] = history->neighbours[i]->error;
    return gsl_stats_median(errors, 1, history->neighbour_count);
}

size_t archsim_history_used(const archsim_history *history)
{
    size_t count = 0;
    for (size_t i = 0; i < history->group_count; i++)
        count += history->groups[i].used ? history->groups[i].run_count : 0;
    return count;
}
