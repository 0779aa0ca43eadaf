/*
 * A log says for how long a job was suspended, but not when. It is taken to have given way to the
 * job that started on its hosts while it ran, and whose run time comes nearest to that.
 */
#include <math.h>
#include <stdlib.h>

#include "plan/jobs/cluster.h"

#define SLACK_S 60.0 /* from a suspension to the other job's start, and back */

enum {
    MOST_CANDIDATES = 10000
};

/* Whether the job has a host that is marked with the stamp, or either job names none. */
static bool shares_host(const archsim_job_log *log, const archsim_logged_job *job,
                        const size_t *marks, size_t stamp)
{
    for (int32_t i = 0; i < job->slice_count; i++) {
        if (marks[log->slices.items[job->first_slice + (size_t)i].node] == stamp)
            return true;
    }
    return job->slice_count == 0 || log->jobs.items[stamp - 1].slice_count == 0;
}

/* When the job of the first edge was suspended; NaN if no other job tells. */
static double find_pause(const archsim_job_log *log, const archsim_log_edge *edges, size_t count,
                         size_t *marks)
{
    const archsim_logged_job *job = &log->jobs.items[edges->job];
    for (int32_t i = 0; i < job->slice_count; i++)
        marks[log->slices.items[job->first_slice + (size_t)i].node] = edges->job + 1;
    double pause_s = NAN, longest_s = 0;
    for (size_t i = 1; i < count && i <= MOST_CANDIDATES; i++) {
        const archsim_logged_job *other = &log->jobs.items[edges[i].job];
        if (edges[i].time_s >= edges->time_s + job->run_s)
            break;
        if (edges[i].sign > 0 && edges[i].time_s > edges->time_s && other->run_s > longest_s &&
            other->run_s <= job->suspended_s + SLACK_S &&
            shares_host(log, other, marks, edges->job + 1)) {
            pause_s = edges[i].time_s;
            longest_s = other->run_s;
        }
    }
    return pause_s;
}

static bool split(archsim_job_log *log, size_t index, double pause_s)
{
    archsim_logged_job *job = &log->jobs.items[index], rest = *job;
    job->run_s = pause_s - archsim_logged_start(job);
    rest.resumed = true;
    rest.submit_s = rest.eligible_s = rest.start_s = pause_s + job->suspended_s;
    rest.run_s -= job->run_s;
    if (!isnan(rest.limit_s))
        rest.limit_s = fmax(rest.limit_s - job->run_s, rest.run_s);
    log->last_s = fmax(log->last_s, rest.start_s + rest.run_s);
    return archsim_array_push(&log->jobs, rest);
}

void archsim_log_split_suspended(archsim_log_reader *reader)
{
    archsim_job_log *log = reader->log;
    bool any = false;
    for (size_t i = 0; i < log->jobs.count; i++)
        any |= log->jobs.items[i].suspended_s > 0;
    if (!any)
        return;
    size_t count, *marks = calloc(log->hosts.count + 1, sizeof *marks);
    archsim_log_edge *edges = archsim_log_edges(log, &count);
    reader->failed |= !marks || !edges;
    for (size_t i = 0; marks && edges && i < count; i++) {
        if (edges[i].sign < 0 || log->jobs.items[edges[i].job].suspended_s == 0)
            continue;
        double pause_s = find_pause(log, edges + i, count - i, marks);
        if (!isnan(pause_s))
            reader->failed |= !split(log, edges[i].job, pause_s);
    }
    free(edges);
    free(marks);
}
