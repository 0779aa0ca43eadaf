/* The queues at a station of the LogGOPS rules. */
#ifndef ARCHSIM_RULES_LOGGOPS_QUEUES_H
#define ARCHSIM_RULES_LOGGOPS_QUEUES_H

#include "core/rules/loggops/state.h"

/* An order holds a batch, a kind of queue, and a number within the batch. */
enum {
    ARCHSIM_KIND_SHIFT = 24,
    ARCHSIM_BATCH_SHIFT = ARCHSIM_KIND_SHIFT + 2
};

static inline int64_t archsim_later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline archsim_moment archsim_queue_moment(const archsim_station *station,
                                                  archsim_queue_kind kind)
{
    const archsim_station_queue *queue = &station->queues[kind];
    int64_t time_ps = queue->due_ps;
    if (kind != ARCHSIM_RECEIVES)
        time_ps = archsim_later(time_ps, station->cpu->cpu_ps);
    if (kind == ARCHSIM_SENDS)
        time_ps = archsim_later(time_ps, station->nic->transmit_ps);
    if (kind == ARCHSIM_ARRIVALS)
        time_ps = archsim_later(time_ps, station->nic->receive_ps);
    return archsim_moment_of(time_ps, queue->order);
}

static inline archsim_moment archsim_earlier(archsim_moment a, archsim_moment b)
{
    return a < b ? a : b;
}

/* Clocks only go forward, so a station may be entered too early, but never too late. */
static inline archsim_moment archsim_next_moment(const archsim_station *station)
{
    return archsim_earlier(archsim_earlier(archsim_queue_moment(station, ARCHSIM_SENDS),
                                           archsim_queue_moment(station, ARCHSIM_RECEIVES)),
                           archsim_earlier(archsim_queue_moment(station, ARCHSIM_CALCS),
                                           archsim_queue_moment(station, ARCHSIM_ARRIVALS)));
}

static inline archsim_queue_kind archsim_queue_of(archsim_moment moment)
{
    return (uint64_t)moment >> ARCHSIM_KIND_SHIFT & 3;
}

/* Its number among all that were inserted: by batch, then kind, then as issued. */
static inline uint64_t archsim_next_order(archsim_loggops *rules, int32_t lane,
                                          archsim_queue_kind kind)
{
    if (lane != rules->batch_lane || kind == ARCHSIM_ARRIVALS ||
        rules->in_batch >> ARCHSIM_KIND_SHIFT) {
        rules->batch++;
        rules->in_batch = 0;
        rules->batch_lane = kind == ARCHSIM_ARRIVALS ? -1 : lane;
    }
    return rules->batch << ARCHSIM_BATCH_SHIFT | (uint64_t)kind << ARCHSIM_KIND_SHIFT |
           rules->in_batch++;
}

static inline void archsim_queue_join(archsim_loggops *rules, archsim_station *station,
                                      archsim_queue_kind kind, archsim_activity *activity,
                                      int64_t due_ps)
{
    archsim_station_queue *queue = &station->queues[kind];
    uint64_t order = archsim_next_order(rules, activity->request.lane, kind);
    archsim_queued *last = queue->first ? &queue->last->message.queued : NULL;
    activity->message.queued.next = NULL;
    activity->message.queued.next_due_ps = ARCHSIM_NEVER;
    activity->message.queued.next_order = 0;
    if (last) {
        last->next = queue->last = activity;
        last->next_due_ps = due_ps;
        last->next_order = order;
        return;
    }
    *queue = (archsim_station_queue){due_ps, order, activity, activity};
    if (station != rules->serving)
        archsim_agenda_advance(&rules->agenda, station->number,
                               archsim_queue_moment(station, kind));
}

static inline archsim_activity *archsim_queue_leave(archsim_station_queue *queue)
{
    archsim_activity *activity = queue->first;
    const archsim_queued *queued = &activity->message.queued;
    queue->first = queued->next;
    queue->due_ps = queued->next_due_ps;
    queue->order = queued->next_order;
    return activity;
}

#endif
