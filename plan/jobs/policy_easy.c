/* The policies that promise a start to the first waiting job at most: logged, FCFS and EASY. */
#include <string.h>

#include "plan/jobs/schedule.h"

enum {
    MOST_MISSES = 100 /* of jobs that have the cores but not the memory or nodes, at one instant */
};

static void start_in_order(archsim_job_queue *s)
{
    while (s->head < s->arrived && archsim_job_queue_choose(s, s->head))
        archsim_job_queue_start(s, s->head);
}

const archsim_policy_kind archsim_fcfs_policy = {.act = start_in_order};

/* When the first waiting job can start at the latest, and the cores that it leaves over then. */
typedef struct {
    const archsim_job_demand *job; /* NULL if nothing is promised */
    double time_s;
    int64_t spare;
    int64_t takes; /* of its cores, what the nodes can take then; unless counting is enough */
} shadow;

static void change_rooms(archsim_job_queue *s, shadow *first, const archsim_job_demand *job,
                         const archsim_job_slice *slices, size_t count, int sign)
{
    for (const archsim_job_slice *slice = slices; slice < slices + count; slice++) {
        const archsim_cluster_node *node = &s->floor.cluster->nodes[slice->node];
        archsim_node_room *room = &s->rooms[slice->node];
        first->takes -= archsim_node_takes(node, *room, first->job);
        archsim_room_take(room, node, job, slice->cores, sign);
        first->takes += archsim_node_takes(node, *room, first->job);
    }
}

static shadow find_shadow(archsim_job_queue *s)
{
    shadow first = {.job = archsim_job_at(s, s->head), .time_s = s->now_s};
    bool by_count = s->work->by_count;
    first.spare = s->floor.free_cores - first.job->least_held;
    for (int32_t n = 0; !by_count && n < s->floor.cluster->node_count; n++) {
        s->rooms[n] = s->floor.nodes[n].room;
        first.takes += archsim_node_takes(&s->floor.cluster->nodes[n], s->rooms[n], first.job);
    }
    for (size_t i = s->promises.count; i-- > 0;) {
        archsim_promise promise = s->promises.items[i];
        const archsim_scheduled_job *job = &s->jobs[promise.job];
        if ((by_count ? first.spare >= 0 : first.takes >= first.job->cores) &&
            promise.end_s > first.time_s)
            break;
        first.time_s = promise.end_s;
        first.spare += promise.held;
        if (!by_count)
            change_rooms(s, &first, &s->work->jobs[promise.job],
                         s->floor.slices.items + job->first_slice, (size_t)job->slice_count, -1);
    }
    return first;
}

/* Whether the first job still starts in time if this one runs on the chosen nodes. */
static bool make_way(archsim_job_queue *s, shadow *first, const archsim_job_demand *job)
{
    const archsim_job_slices *chosen = &s->floor.chosen;
    if (!first->job || archsim_planned_s(s, job) <= first->time_s - s->now_s)
        return true;
    if (!s->work->by_count) {
        change_rooms(s, first, job, chosen->items, chosen->count, 1);
        if (first->takes < first->job->cores) {
            change_rooms(s, first, job, chosen->items, chosen->count, -1);
            return false;
        }
    }
    first->spare -= job->least_held;
    return true;
}

static void backfill(archsim_job_queue *s, shadow first)
{
    size_t missed[MOST_MISSES], misses = 0;
    int64_t position;
    while (misses < MOST_MISSES &&
           (position = archsim_backlog_first(&s->backlog, s->floor.free_cores, first.spare,
                                             first.time_s - s->now_s)) >= 0) {
        if (archsim_job_queue_choose(s, (size_t)position) &&
            make_way(s, &first, archsim_job_at(s, (size_t)position))) {
            archsim_job_queue_start(s, (size_t)position);
        } else {
            missed[misses++] = (size_t)position;
            archsim_backlog_set(&s->backlog, (size_t)position, INFINITY);
        }
    }
    for (size_t i = 0; i < misses; i++)
        archsim_backlog_set(&s->backlog, missed[i],
                            archsim_planned_s(s, archsim_job_at(s, missed[i])));
}

/* A job that cannot keep its logged start holds up no other. */
static void start_any(archsim_job_queue *s)
{
    start_in_order(s);
    if (s->head < s->arrived)
        backfill(s, (shadow){.spare = INT64_MAX});
}

const archsim_policy_kind archsim_logged_policy = {.indexed = true, .act = start_any};

/* The first promise that ends no later than the job's own. */
static size_t find_promise(const archsim_job_queue *s, uint32_t job, double *end_s)
{
    size_t low = 0, high = s->promises.count;
    *end_s = s->jobs[job].held_s + archsim_planned_s(s, &s->work->jobs[job]);
    while (low < high) {
        size_t middle = (low + high) / 2;
        archsim_promise other = s->promises.items[middle];
        if (other.end_s > *end_s || (other.end_s == *end_s && other.job > job))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_promise(archsim_job_queue *s, uint32_t job)
{
    archsim_promise promise = {.job = job};
    size_t at = find_promise(s, job, &promise.end_s);
    for (size_t i = 0; i < s->floor.chosen.count; i++) {
        archsim_job_slice slice = s->floor.chosen.items[i];
        promise.held +=
            s->jobs[job].whole_nodes ? s->floor.cluster->nodes[slice.node].cores : slice.cores;
    }
    if (!archsim_array_push(&s->promises, promise)) {
        s->floor.failed = true;
        return;
    }
    archsim_promise *slot = s->promises.items + at;
    memmove(slot + 1, slot, (s->promises.count - 1 - at) * sizeof *slot);
    *slot = promise;
}

static void drop_promise(archsim_job_queue *s, uint32_t job)
{
    double end_s;
    size_t at = find_promise(s, job, &end_s);
    archsim_promise *slot = s->promises.items + at;
    memmove(slot, slot + 1, (--s->promises.count - at) * sizeof *slot);
}

static void start_easily(archsim_job_queue *s)
{
    start_in_order(s);
    if (s->head + 1 < s->arrived && s->floor.free_cores > 0)
        backfill(s, find_shadow(s));
}

const archsim_policy_kind archsim_easy_policy = {
    .indexed = true, .started = add_promise, .ended = drop_promise, .act = start_easily};
