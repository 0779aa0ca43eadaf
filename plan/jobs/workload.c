/* Which jobs of a log a replay runs, and what each asks for. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plan/jobs/cluster.h"

typedef struct {
    const archsim_cluster *cluster;
    const archsim_batch *batch;
    double ample_bytes; /* every node has this much memory for each of its cores */
    int32_t grain;      /* divides the cores of every node */
    bool uniform;
    size_t guessed_limits, guessed_starts;
} survey;

static survey survey_nodes(const archsim_cluster *cluster, const archsim_batch *batch)
{
    survey s = {.cluster = cluster, .batch = batch, .ample_bytes = INFINITY, .uniform = true};
    for (int32_t n = 0; n < cluster->node_count; n++) {
        const archsim_cluster_node *node = &cluster->nodes[n];
        s.ample_bytes = fmin(s.ample_bytes, node->memory_bytes / node->cores);
        s.uniform &= node->cores == cluster->nodes->cores;
        for (int32_t other = node->cores, rest; other; s.grain = other, other = rest)
            rest = s.grain % other;
    }
    return s;
}

static archsim_job_demand demand_of(survey *s, const archsim_logged_job *logged)
{
    archsim_job_demand job = {.logged = logged,
                              .run_s = logged->run_s,
                              .limit_s = logged->limit_s,
                              .core_bytes = archsim_core_bytes(logged),
                              .load = 1,
                              .cores = (int32_t)logged->cores,
                              .whole_nodes = s->batch->whole_nodes};
    for (size_t i = 0; logged->queue && i < s->batch->queue_count; i++) {
        const archsim_queue *queue = &s->batch->queues[i];
        if (strcmp(queue->name, logged->queue) != 0)
            continue;
        job.whole_nodes = queue->whole_nodes;
        if (isnan(job.limit_s) && isfinite(queue->most_time_s))
            job.limit_s = fmax(queue->most_time_s, job.run_s);
    }
    s->guessed_limits += isnan(job.limit_s) != 0;
    s->guessed_starts += isnan(logged->start_s) != 0;
    job.limit_s = isnan(job.limit_s) ? job.run_s : job.limit_s;
    int32_t grain = job.whole_nodes && s->grain > 0 ? s->grain : 1;
    job.least_held = (job.cores + grain - 1) / grain * grain;
    return job;
}

static bool fits_memory(const survey *s, const archsim_job_demand *job)
{
    int64_t taken = job->core_bytes <= s->ample_bytes ? job->cores : 0;
    for (int32_t n = 0; n < s->cluster->node_count && taken < job->cores; n++) {
        const archsim_cluster_node *node = &s->cluster->nodes[n];
        taken +=
            archsim_node_takes(node, (archsim_node_room){node->memory_bytes, node->cores}, job);
    }
    return taken >= job->cores;
}

static int compare_submissions(const void *left, const void *right)
{
    const archsim_logged_job *a = ((const archsim_job_demand *)left)->logged;
    const archsim_logged_job *b = ((const archsim_job_demand *)right)->logged;
    return a->submit_s != b->submit_s ? (a->submit_s < b->submit_s ? -1 : 1) : (a > b) - (a < b);
}

/* ARCHSIM_SKIP_CAUSES if the job is taken. */
static archsim_skip_cause take_job(survey *s, const archsim_logged_job *logged, double load,
                                   archsim_workload *work)
{
    double start_s = archsim_logged_start(logged), done_s = work->from_s - start_s;
    if (logged->submit_s >= work->to_s || (done_s > 0 && done_s >= logged->run_s))
        return ARCHSIM_SKIP_OUTSIDE;
    if (logged->cores > s->cluster->cores)
        return ARCHSIM_SKIP_TOO_WIDE;
    archsim_job_demand job = demand_of(s, logged);
    if (!fits_memory(s, &job))
        return ARCHSIM_SKIP_TOO_LARGE;
    if (done_s > 0) {
        job.carried = true;
        job.run_s -= done_s;
        job.limit_s = fmax(job.limit_s - done_s, job.run_s);
    }
    job.measured = !isnan(load);
    job.load = job.measured ? load : 1;
    work->by_count &= job.core_bytes <= s->ample_bytes && (!job.whole_nodes || s->uniform) &&
                      (work->count == 0 || job.whole_nodes == work->jobs->whole_nodes);
    work->jobs[work->count++] = job;
    return ARCHSIM_SKIP_CAUSES;
}

static archsim_status set_window(const archsim_replay_options *options, archsim_workload *work,
                                 archsim_error *err)
{
    const archsim_job_log *log = work->log;
    work->from_s = options->from_s ? *options->from_s : -INFINITY;
    work->to_s = options->to_s ? *options->to_s : INFINITY;
    if (work->from_s >= work->to_s)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "--from must lie before --to");
    if (!(work->from_s > log->last_s || work->to_s <= log->first_s))
        return ARCHSIM_OK;
    archsim_error_set(err, (archsim_location){0}, "the window lies outside %s, which covers ",
                      log->name);
    if (log->dated)
        archsim_error_append(err, "%s to %s", archsim_stamp_format((int64_t)log->first_s).text,
                             archsim_stamp_format((int64_t)log->last_s).text);
    else
        archsim_error_append(err, "%.0f s to %.0f s", log->first_s, log->last_s);
    return ARCHSIM_ERR_INPUT;
}

static void note_guesses(const survey *s, archsim_queue_policy policy, archsim_workspace *space)
{
    if (s->guessed_starts > 0)
        archsim_workspace_note(space,
                               "The log gives no wait for %s of the jobs; as logged, those start "
                               "when they are submitted.",
                               archsim_count_text((double)s->guessed_starts).text);
    if (s->guessed_limits > 0 && policy >= ARCHSIM_POLICY_EASY)
        archsim_workspace_note(space,
                               "The log gives no requested time for %s of the jobs; backfilling "
                               "goes by their run times.",
                               archsim_count_text((double)s->guessed_limits).text);
}

archsim_status archsim_workload_build(const archsim_job_log *log, const archsim_cluster *cluster,
                                      const archsim_batch *batch,
                                      const archsim_replay_options *options,
                                      archsim_workspace *space, archsim_skipped *skipped,
                                      archsim_workload *work, archsim_error *err)
{
    *work = (archsim_workload){.log = log, .by_count = true};
    ARCHSIM_TRY(set_window(options, work, err));
    double *loads = NULL;
    work->jobs = calloc(log->jobs.count + 1, sizeof *work->jobs);
    if (!work->jobs || (options->monitoring &&
                        !(loads = archsim_workspace_alloc(space, log->jobs.count, sizeof *loads))))
        return archsim_no_memory(err);
    if (loads)
        ARCHSIM_TRY(archsim_loads_infer(log, cluster, options->monitoring, loads, err));
    survey s = survey_nodes(cluster, batch);
    for (size_t i = 0; i < log->jobs.count; i++) {
        const archsim_logged_job *logged = &log->jobs.items[i];
        archsim_skip_cause cause = take_job(&s, logged, loads ? loads[i] : NAN, work);
        if (cause != ARCHSIM_SKIP_CAUSES && skipped[cause].count++ == 0)
            skipped[cause].first = archsim_workspace_printf(space, "job %s", logged->id);
    }
    qsort(work->jobs, work->count, sizeof *work->jobs, compare_submissions);
    note_guesses(&s, options->policy, space);
    return ARCHSIM_OK;
}
