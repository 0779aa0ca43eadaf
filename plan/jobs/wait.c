/* How long a job will wait: quantiles of the waits of the logged jobs that are most like it. */
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plan/jobs/log.h"

#define BOUND_LEVEL 0.9
#define WEEK_S (7 * 86400.0)
#define SHORTEST_LIMIT_S 60.0

/* A job's distance is the sum of the doublings of its cores, its limit and its age, and this many
 * times those of the jobs ahead of it. */
#define AHEAD_WEIGHT 2.0

enum {
    RECENT_JOBS = 200000, /* that are kept */
    FEWEST_JOBS = 30,     /* from which a 90% bound can be told */
    MOST_NEIGHBOURS = 400,
    NEIGHBOUR_SHARE = 5 /* in a short log, they are one job in so many */
};

typedef struct {
    const archsim_logged_job *job;
    double ahead; /* equal requests that were waiting when it was submitted */
    double log_cores, log_limit, log_ahead, log_age;
} sample;

struct archsim_wait_model {
    const archsim_job_log *log;
    sample *samples;
    size_t count;
};

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int latest_first(const void *a, const void *b)
{
    const archsim_logged_job *first = ((const sample *)a)->job, *second = ((const sample *)b)->job;
    int order = compare(second->eligible_s, first->eligible_s);
    return order ? order : (second > first) - (second < first);
}

static int compare_requests(const archsim_logged_job *a, const archsim_logged_job *b)
{
    int order = compare((double)a->cores, (double)b->cores);
    return order ? order : compare(fmax(a->limit_s, 0), fmax(b->limit_s, 0));
}

static int by_request(const void *a, const void *b)
{
    int order = compare_requests(((const sample *)a)->job, ((const sample *)b)->job);
    return order ? order : latest_first(b, a);
}

/* The tasks of an array wait behind each other, and they make up much of many logs. */
static void count_ahead(sample *alike, size_t count, double *starts_s)
{
    for (size_t i = 0; i < count; i++)
        starts_s[i] = alike[i].job->start_s;
    gsl_sort(starts_s, 1, count);
    for (size_t i = 0, started = 0; i < count; i++) {
        while (started < i && starts_s[started] <= alike[i].job->eligible_s)
            started++;
        alike[i].ahead = (double)(i - started);
    }
}

static double log_limit(double limit_s)
{
    return log2(fmax(limit_s, SHORTEST_LIMIT_S));
}

static archsim_status learn(archsim_wait_model *model, archsim_error *err)
{
    sample *samples = model->samples;
    qsort(samples, model->count, sizeof *samples, latest_first);
    model->count = model->count < RECENT_JOBS ? model->count : RECENT_JOBS;
    double last_s = samples->job->eligible_s, *starts_s = calloc(model->count, sizeof *starts_s);
    if (!starts_s)
        return archsim_no_memory(err);
    qsort(samples, model->count, sizeof *samples, by_request);
    for (size_t first = 0, end = 0; first < model->count; first = end) {
        while (end < model->count && compare_requests(samples[first].job, samples[end].job) == 0)
            end++;
        count_ahead(samples + first, end - first, starts_s);
    }
    free(starts_s);
    for (sample *one = samples; one < samples + model->count; one++) {
        one->log_cores = log2((double)one->job->cores);
        one->log_limit = log_limit(isnan(one->job->limit_s) ? one->job->run_s : one->job->limit_s);
        one->log_ahead = log2(1 + one->ahead);
        one->log_age = log2(1 + (last_s - one->job->eligible_s) / WEEK_S);
    }
    return ARCHSIM_OK;
}

static archsim_status gather(archsim_wait_model *model, archsim_error *err)
{
    const archsim_job_log *log = model->log;
    if (!(model->samples = calloc(log->jobs.count + 1, sizeof *model->samples)))
        return archsim_no_memory(err);
    bool some_waited = false;
    for (size_t i = 0; i < log->jobs.count; i++) {
        const archsim_logged_job *job = &log->jobs.items[i];
        if (!isnan(job->start_s) && !job->resumed)
            model->samples[model->count++].job = job;
        some_waited |= job->start_s > job->eligible_s;
    }
    archsim_location location = {.file = log->name};
    if (!some_waited)
        return archsim_bad_input(err, location,
                                 "no job in the log waited; it needs both the times of submission "
                                 "and those of starting, as from sacct -o submit,start,...");
    if (model->count < FEWEST_JOBS)
        return archsim_bad_input(err, location,
                                 "the log has the waits of %zu jobs, and an estimate needs %d; "
                                 "export a longer period",
                                 model->count, FEWEST_JOBS);
    return learn(model, err);
}

archsim_status archsim_wait_model_create(const archsim_job_log *log, archsim_wait_model **out,
                                         archsim_error *err)
{
    if (!(*out = calloc(1, sizeof **out)))
        return archsim_no_memory(err);
    (*out)->log = log;
    archsim_status status = gather(*out, err);
    if (status != ARCHSIM_OK) {
        archsim_wait_model_destroy(*out);
        *out = NULL;
    }
    return status;
}

void archsim_wait_model_destroy(archsim_wait_model *model)
{
    if (model)
        free(model->samples);
    free(model);
}

/* The log's own copy of the name, if enough of its jobs were in that queue; else NULL. */
static const char *known_queue(const archsim_wait_model *model, const char *name)
{
    int64_t number = name ? archsim_names_find(&model->log->queues, name) : -1;
    const char *queue = number < 0 ? NULL : model->log->queues.list.items[number];
    size_t count = 0;
    for (size_t i = 0; queue && i < model->count; i++)
        count += model->samples[i].job->queue == queue;
    return count >= FEWEST_JOBS ? queue : NULL;
}

/* Jobs of other queues are infinitely far. Returns the number of the rest. */
static size_t measure_distances(const archsim_wait_model *model, const archsim_queued_job *job,
                                double *distances)
{
    const char *queue = known_queue(model, job->queue);
    double cores = log2(fmax((double)job->cores, 1)), limit = log_limit(job->walltime_s);
    double ahead = log2(1 + fmax((double)job->ahead, 0));
    size_t eligible = 0;
    for (size_t i = 0; i < model->count; i++) {
        const sample *one = &model->samples[i];
        bool counts = !queue || one->job->queue == queue;
        eligible += counts;
        distances[i] = counts ? fabs(one->log_cores - cores) + fabs(one->log_limit - limit) +
                                    AHEAD_WEIGHT * fabs(one->log_ahead - ahead) + one->log_age
                              : INFINITY;
    }
    return eligible;
}

archsim_status archsim_wait_estimate(const archsim_wait_model *model, const archsim_queued_job *job,
                                     archsim_queue_wait *wait, archsim_error *err)
{
    double *distances = calloc(model->count, 2 * sizeof *distances);
    if (!distances)
        return archsim_no_memory(err);
    double *values = distances + model->count;
    size_t eligible = measure_distances(model, job, distances);
    size_t wanted =
        (size_t)fmax(fmin((double)eligible / NEIGHBOUR_SHARE, MOST_NEIGHBOURS), FEWEST_JOBS);
    memcpy(values, distances, model->count * sizeof *values);
    double reach = gsl_stats_select(values, 1, model->count, wanted - 1);

    *wait = (archsim_queue_wait){.wider_than_logged = true};
    for (size_t i = 0; i < model->count; i++) {
        const sample *one = &model->samples[i];
        wait->wider_than_logged &= isinf(distances[i]) || one->job->cores < job->cores;
        /* Behind more jobs than that one had, it waits longer in proportion. */
        if (distances[i] <= reach)
            values[wait->job_count++] = (one->job->start_s - one->job->eligible_s) *
                                        fmax((1 + (double)job->ahead) / (1 + one->ahead), 1);
    }
    gsl_sort(values, 1, wait->job_count);
    wait->median_s = gsl_stats_median_from_sorted_data(values, 1, wait->job_count);
    /* One more job is as likely to fall into any of the gaps that these leave. */
    wait->bound_s = values[(size_t)ceil(BOUND_LEVEL * (double)(wait->job_count + 1)) - 1];
    free(distances);
    return ARCHSIM_OK;
}
