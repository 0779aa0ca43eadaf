/* The clock of a replay. All that ends or arrives at one instant does so before the policy acts. */
#include "plan/jobs/schedule.h"

#include <stdlib.h>

#define SHORT_RUN_S 10.0 /* the bound of the slowdown */

static const archsim_policy_kind *const policies[] = {
    [ARCHSIM_POLICY_LOGGED] = &archsim_logged_policy,
    [ARCHSIM_POLICY_FCFS] = &archsim_fcfs_policy,
    [ARCHSIM_POLICY_EASY] = &archsim_easy_policy,
    [ARCHSIM_POLICY_CONSERVATIVE] = &archsim_conservative_policy,
};

static bool is_logged(const archsim_job_queue *s)
{
    return s->schedule->policy == ARCHSIM_POLICY_LOGGED;
}

/* When the job would join the queue if there were no window. Carried jobs come first. */
static double queue_time(const archsim_job_queue *s, uint32_t index)
{
    const archsim_job_demand *job = &s->work->jobs[index];
    if (job->carried)
        return -INFINITY;
    return is_logged(s) ? archsim_logged_start(job->logged) : job->logged->eligible_s;
}

static double arrival(const archsim_job_queue *s, size_t position)
{
    return position < s->work->count ? fmax(queue_time(s, s->job_at[position]), s->work->from_s)
                                     : INFINITY;
}

typedef struct {
    double time_s;
    uint32_t job;
    bool takes_time; /* a job that takes none leaves before the next takes its cores */
} ticket;

static int compare_tickets(const void *left, const void *right)
{
    const ticket *a = left, *b = right;
    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    return a->takes_time != b->takes_time ? a->takes_time - b->takes_time
                                          : (a->job > b->job) - (a->job < b->job);
}

static bool order_jobs(archsim_job_queue *s)
{
    size_t count = s->work->count;
    ticket *tickets = calloc(count + 1, sizeof *tickets);
    int32_t *widths = calloc(count + 1, sizeof *widths);
    bool ok = tickets && widths, sorted = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        tickets[i] = (ticket){queue_time(s, i), i, !is_logged(s) || s->work->jobs[i].run_s > 0};
        sorted &= i == 0 || compare_tickets(&tickets[i - 1], &tickets[i]) < 0;
    }
    if (ok && !sorted)
        qsort(tickets, count, sizeof *tickets, compare_tickets);
    for (size_t i = 0; ok && i < count; i++) {
        s->job_at[i] = tickets[i].job;
        widths[i] = archsim_job_at(s, i)->least_held;
    }
    if (ok && policies[s->schedule->policy]->indexed)
        ok = archsim_backlog_open(&s->backlog, widths, count);
    free(tickets);
    free(widths);
    return ok;
}

static bool keeps_hosts(const archsim_job_queue *s, const archsim_job_demand *job)
{
    return job->carried || s->schedule->placement == ARCHSIM_PLACE_LOGGED;
}

bool archsim_job_queue_choose(archsim_job_queue *s, size_t position)
{
    const archsim_job_demand *job = archsim_job_at(s, position);
    bool hosted = keeps_hosts(s, job) && job->logged->slice_count > 0;
    if (hosted && archsim_floor_choose_logged(&s->floor, s->work->log, job))
        return true;
    bool fits = archsim_floor_choose(&s->floor, job, s->now_s);
    s->schedule->moved += hosted && fits;
    return fits;
}

static void end_job(archsim_job_queue *s, uint32_t index)
{
    const archsim_scheduled_job *job = &s->jobs[index];
    const archsim_policy_kind *policy = policies[s->schedule->policy];
    archsim_floor_release(&s->floor, &s->work->jobs[index],
                          s->floor.slices.items + job->first_slice, (size_t)job->slice_count,
                          s->now_s);
    s->events.items[s->events.count++] = (archsim_job_event){index, true};
    if (policy->ended)
        policy->ended(s, index);
}

void archsim_job_queue_start(archsim_job_queue *s, size_t position)
{
    uint32_t index = s->job_at[position];
    const archsim_job_demand *job = &s->work->jobs[index];
    const archsim_policy_kind *policy = policies[s->schedule->policy];
    size_t first_slice = s->floor.slices.count;
    double start_s = archsim_floor_take(&s->floor, job, s->now_s);
    bool killed = !is_logged(s) && job->run_s > job->limit_s;
    s->jobs[index] =
        (archsim_scheduled_job){.id = job->logged->id,
                                .submit_s = job->logged->submit_s,
                                .held_s = s->now_s,
                                .start_s = start_s,
                                .end_s = start_s + (killed ? job->limit_s : job->run_s),
                                .load = job->load,
                                .first_slice = first_slice,
                                .slice_count = (int32_t)(s->floor.slices.count - first_slice),
                                .cores = job->cores,
                                .whole_nodes = job->whole_nodes,
                                .carried = job->carried,
                                .killed = killed,
                                .measured = job->measured,
                                .resumed = job->logged->resumed};
    s->schedule->killed += killed;
    s->schedule->delayed += is_logged(s) && s->now_s > arrival(s, position);
    s->events.items[s->events.count++] = (archsim_job_event){index, false};
    if (policy->indexed)
        archsim_backlog_set(&s->backlog, position, INFINITY);
    while (s->head < s->arrived && s->jobs[s->job_at[s->head]].id)
        s->head++;
    if (policy->started)
        policy->started(s, index);
    if (is_logged(s) && s->jobs[index].end_s == s->now_s)
        end_job(s, index);
    else
        s->floor.failed |=
            !archsim_heap_push(&s->ends, (archsim_heap_entry){.key = s->jobs[index].end_s,
                                                              .node = &s->end_nodes[index]});
}

static void run_clock(archsim_job_queue *s)
{
    const archsim_policy_kind *policy = policies[s->schedule->policy];
    double arrival_s = arrival(s, 0);
    while (!s->floor.failed && s->events.count < 2 * s->work->count) {
        s->now_s = fmin(fmin(arrival_s, archsim_heap_least(&s->ends)), s->alarm_s);
        while (s->ends.count > 0 && archsim_heap_least(&s->ends) <= s->now_s) {
            archsim_heap_node *node = s->ends.items[0].node;
            archsim_heap_remove(&s->ends, node);
            end_job(s, (uint32_t)(node - s->end_nodes));
        }
        for (; s->arrived < s->work->count && arrival_s <= s->now_s;
             arrival_s = arrival(s, ++s->arrived)) {
            if (policy->indexed)
                archsim_backlog_set(&s->backlog, s->arrived,
                                    archsim_planned_s(s, archsim_job_at(s, s->arrived)));
        }
        policy->act(s);
    }
}

/* The period is the window, as far as the log reaches, or else the schedule's own span. */
static void sum_up(const archsim_job_queue *s, double began_s)
{
    archsim_schedule *schedule = s->schedule;
    double waited_s = 0, slowdown = 0, count = 0, last_s = began_s;
    for (const archsim_scheduled_job *job = s->jobs; job < s->jobs + s->work->count; job++) {
        double wait_s = job->start_s - job->submit_s, run_s = job->end_s - job->start_s;
        last_s = fmax(last_s, job->end_s);
        if (job->carried || job->resumed)
            continue;
        waited_s += wait_s;
        slowdown += fmax((wait_s + run_s) / fmax(run_s, SHORT_RUN_S), 1);
        schedule->max_wait_s = fmax(schedule->max_wait_s, wait_s);
        count++;
    }
    schedule->mean_wait_s = waited_s / fmax(count, 1);
    schedule->mean_slowdown = count > 0 ? slowdown / count : NAN;
    schedule->makespan_s = last_s - began_s;
    schedule->from_s = began_s;
    schedule->to_s = s->work->to_s < s->work->log->last_s ? s->work->to_s : last_s;
}

static double beginning(const archsim_workload *work)
{
    if (work->from_s > work->log->first_s)
        return work->from_s;
    return work->count > 0 ? work->jobs->logged->submit_s : fmax(work->log->first_s, 0);
}

archsim_status archsim_schedule_run(const archsim_cluster *cluster, const archsim_workload *work,
                                    double idle_s, archsim_placement_check *check,
                                    archsim_workspace *space, archsim_schedule *schedule,
                                    archsim_error *err)
{
    archsim_job_queue s = {.work = work,
                           .schedule = schedule,
                           .jobs = archsim_workspace_alloc(space, work->count, sizeof *s.jobs),
                           .floor = {.cluster = cluster,
                                     .placement = schedule->placement,
                                     .off_after_s = schedule->power_off ? idle_s : INFINITY,
                                     .check = check},
                           .margin_s = schedule->power_off ? cluster->longest_boot_s : 0,
                           .job_at = calloc(work->count + 1, sizeof *s.job_at),
                           .end_nodes = calloc(work->count + 1, sizeof *s.end_nodes),
                           .rooms = calloc((size_t)cluster->node_count, sizeof *s.rooms),
                           .alarm_s = INFINITY};
    double began_s = beginning(work);
    bool ok = s.jobs && s.job_at && s.end_nodes && s.rooms &&
              archsim_array_reserve(&s.events, 2 * work->count) &&
              archsim_array_reserve(&s.floor.slices, work->count) &&
              archsim_floor_open(&s.floor, began_s) && order_jobs(&s);
    if (ok)
        run_clock(&s);
    if (ok && !s.floor.failed) {
        sum_up(&s, began_s);
        schedule->jobs = s.jobs;
        schedule->slices = s.floor.slices.items;
        s.floor.slices.items = NULL;
    }
    ok = schedule->slices && archsim_schedule_meter(&s, began_s);
    archsim_floor_close(&s.floor);
    archsim_arena_clear(&s.backlog.arena);
    free(s.job_at);
    free(s.end_nodes);
    free(s.ends.items);
    free(s.events.items);
    free(s.promises.items);
    free(s.rooms);
    archsim_profile_close(&s.profile);
    free(s.reservations.items);
    return ok ? ARCHSIM_OK : archsim_no_memory(err);
}
