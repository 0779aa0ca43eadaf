/*
 * The energy of a schedule. While a node has jobs, they share what it would draw idle by the cores
 * that they hold, and the rest by their load. Two running sums on each node make that O(1) a slice.
 */
#include <stdlib.h>

#include "plan/jobs/schedule.h"

#define SHORTEST_CHART_S 1e-9

typedef struct {
    double since_s, idle_since_s, ready_s;
    double busy_cores, idle_w;
    int32_t held;
    double held_core_j, busy_core_j; /* what one such core would have been charged so far */
} node_meter;

typedef struct {
    const archsim_job_queue *scheduler;
    archsim_schedule *schedule;
    node_meter *nodes;
    archsim_heap booting; /* jobs that hold their cores, by their start */
    double bins_per_s, held_core_s;
    double bin_j[ARCHSIM_POWER_BINS];
    double step_w[ARCHSIM_POWER_BINS + 1]; /* changes of what is drawn throughout a bin */
} meter;

static int bin_of(const meter *m, double time_s)
{
    int bin = (int)((time_s - m->schedule->from_s) * m->bins_per_s);
    return bin < ARCHSIM_POWER_BINS ? bin : ARCHSIM_POWER_BINS - 1;
}

/* The part of a span that lies in the period. */
static double clip(const meter *m, double *from_s, double *to_s)
{
    *from_s = *from_s > m->schedule->from_s ? *from_s : m->schedule->from_s;
    *to_s = *to_s < m->schedule->to_s ? *to_s : m->schedule->to_s;
    return *to_s > *from_s ? *to_s - *from_s : 0;
}

/* Add a draw to the total and the bins. Returns its seconds. */
static double draw(meter *m, double from_s, double to_s, double watts)
{
    double seconds = clip(m, &from_s, &to_s);
    if (seconds == 0)
        return 0;
    int first = bin_of(m, from_s), last = bin_of(m, to_s);
    m->schedule->energy.total_j += watts * seconds;
    if (first == last) {
        m->bin_j[first] += watts * seconds;
        return seconds;
    }
    m->step_w[first] += watts;
    m->step_w[last] -= watts;
    m->bin_j[first] -= watts * (from_s - m->schedule->from_s - first / m->bins_per_s);
    m->bin_j[last] += watts * (to_s - m->schedule->from_s - last / m->bins_per_s);
    return seconds;
}

static double off_from(const meter *m, const node_meter *state)
{
    return state->idle_since_s + m->scheduler->floor.off_after_s;
}

static void advance(meter *m, int32_t n, double now_s)
{
    const archsim_cluster_node *node = &m->scheduler->floor.cluster->nodes[n];
    archsim_energy_parts *energy = &m->schedule->energy;
    node_meter *state = &m->nodes[n];
    double since_s = state->since_s;
    state->since_s = now_s;
    if (now_s <= since_s)
        return;
    if (state->held == 0) {
        double off_s = off_from(m, state) < now_s ? off_from(m, state) : now_s;
        double off_w = node->scale * node->power->off_w;
        energy->idle_j += state->idle_w * draw(m, since_s, off_s, state->idle_w);
        energy->off_j += off_w * draw(m, off_s, now_s, off_w);
        return;
    }
    bool busy = state->busy_cores > 1e-9;
    double watts = busy ? archsim_node_watts(node, state->busy_cores) : state->idle_w;
    double seconds = draw(m, since_s > state->ready_s ? since_s : state->ready_s, now_s, watts);
    state->held_core_j += state->idle_w * seconds / state->held;
    state->busy_core_j += busy ? (watts - state->idle_w) * seconds / state->busy_cores : 0;
    m->held_core_s += state->held * seconds;
}

static void boot(meter *m, int32_t n, double now_s)
{
    const archsim_cluster_node *node = &m->scheduler->floor.cluster->nodes[n];
    double joules = node->scale * node->power->boot_j;
    double seconds = fmax(node->power->boot_s, 0x1p-8); /* so that an instant boot has a power */
    double end_s = now_s + seconds, watts = joules / (end_s - now_s);
    m->nodes[n].ready_s = now_s + node->power->boot_s;
    m->schedule->energy.boot_j += watts * draw(m, now_s, end_s, watts);
    m->schedule->boots += now_s < m->schedule->to_s;
}

/* With a sign of 1 the job takes up its cores or its load, and with -1 it gives them up. */
static void change(meter *m, uint32_t index, double now_s, int hold, int run)
{
    archsim_scheduled_job *job = &m->scheduler->jobs[index];
    const archsim_job_slice *slices = m->schedule->slices + job->first_slice;
    for (const archsim_job_slice *slice = slices; slice < slices + job->slice_count; slice++) {
        node_meter *state = &m->nodes[slice->node];
        int32_t held =
            job->whole_nodes ? m->scheduler->floor.cluster->nodes[slice->node].cores : slice->cores;
        double busy = job->load * slice->cores;
        advance(m, slice->node, now_s);
        if (state->held == 0 && now_s > off_from(m, state))
            boot(m, slice->node, now_s);
        job->energy_j -= hold * held * state->held_core_j + run * busy * state->busy_core_j;
        state->held += hold * held;
        state->busy_cores += run * busy;
        if (state->held == 0)
            *state = (node_meter){.since_s = now_s, .idle_since_s = now_s, .idle_w = state->idle_w};
    }
}

static bool follow_events(meter *m)
{
    const archsim_job_queue *s = m->scheduler;
    for (size_t i = 0; i < s->events.count; i++) {
        archsim_job_event event = s->events.items[i];
        const archsim_scheduled_job *job = &s->jobs[event.job];
        double now_s = event.ends ? job->end_s : job->held_s;
        while (m->booting.count > 0 && archsim_heap_least(&m->booting) <= now_s) {
            archsim_heap_entry up = m->booting.items[0];
            archsim_heap_remove(&m->booting, up.node);
            change(m, (uint32_t)(up.node - s->end_nodes), up.key, 0, 1);
        }
        int sign = event.ends ? -1 : 1;
        bool waits = job->start_s > now_s;
        change(m, event.job, now_s, sign, waits ? 0 : sign);
        if (waits &&
            !archsim_heap_push(&m->booting, (archsim_heap_entry){.key = job->start_s,
                                                                 .node = &s->end_nodes[event.job]}))
            return false;
    }
    return true;
}

static void add_up(meter *m)
{
    const archsim_cluster *cluster = m->scheduler->floor.cluster;
    archsim_schedule *schedule = m->schedule;
    archsim_energy_parts *energy = &schedule->energy;
    double factor = cluster->states_power ? cluster->pue : NAN, watts = 0;
    for (int32_t n = 0; n < cluster->node_count; n++)
        advance(m, n, schedule->to_s);
    double period_s = draw(m, schedule->from_s, schedule->to_s, cluster->shared_w);
    for (size_t i = 0; i < m->scheduler->work->count; i++) {
        archsim_scheduled_job *job = &m->scheduler->jobs[i];
        double from_s = job->start_s, to_s = job->end_s;
        schedule->core_seconds += job->cores * clip(m, &from_s, &to_s);
        energy->jobs_j += job->energy_j;
        job->energy_j *= factor;
    }
    schedule->utilisation = period_s > 0 ? m->held_core_s / period_s / (double)cluster->cores : 0;
    *energy = (archsim_energy_parts){.total_j = factor * energy->total_j,
                                     .jobs_j = factor * energy->jobs_j,
                                     .idle_j = factor * energy->idle_j,
                                     .off_j = factor * energy->off_j,
                                     .boot_j = factor * energy->boot_j,
                                     .shared_j = factor * cluster->shared_w * period_s};
    for (int bin = 0; bin < ARCHSIM_POWER_BINS; bin++) {
        watts += m->step_w[bin];
        schedule->watts[bin] = factor * fmax(watts + m->bin_j[bin] * m->bins_per_s, 0);
    }
}

bool archsim_schedule_meter(const archsim_job_queue *scheduler, double began_s)
{
    const archsim_cluster *cluster = scheduler->floor.cluster;
    double period_s = scheduler->schedule->to_s - scheduler->schedule->from_s;
    meter m = {.scheduler = scheduler,
               .schedule = scheduler->schedule,
               .nodes = calloc((size_t)cluster->node_count, sizeof *m.nodes),
               .bins_per_s = period_s > SHORTEST_CHART_S ? ARCHSIM_POWER_BINS / period_s : 0};
    for (int32_t n = 0; m.nodes && n < cluster->node_count; n++)
        m.nodes[n] = (node_meter){.since_s = began_s,
                                  .idle_since_s = began_s,
                                  .idle_w = archsim_node_watts(&cluster->nodes[n], 0)};
    bool ok = m.nodes && follow_events(&m);
    if (ok)
        add_up(&m);
    free(m.nodes);
    free(m.booting.items);
    return ok;
}
