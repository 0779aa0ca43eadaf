/*
 * Conservative backfilling: each job gets the earliest reservation that delays no other. When a job
 * ends early, the waiting jobs move up one by one in the order of the queue, so none moves back.
 */
#include "plan/jobs/schedule.h"

enum {
    MOST_RESERVATIONS = 1000 /* later jobs wait for one, which bounds the work of each event */
};

/* Take a job's cores from this start for its planned time, or with sign -1 give them back. */
static void book(archsim_job_queue *s, const archsim_job_demand *job, double start_s, int sign)
{
    archsim_profile_add(&s->profile, start_s, start_s + archsim_planned_s(s, job),
                        -sign * job->least_held);
}

static archsim_reservation reserve(archsim_job_queue *s, size_t position, double from_s)
{
    const archsim_job_demand *job = archsim_job_at(s, position);
    double start_s = archsim_profile_earliest(&s->profile, from_s, job->least_held,
                                              archsim_planned_s(s, job), INFINITY);
    book(s, job, start_s, 1);
    return (archsim_reservation){position, start_s};
}

/* Most jobs move by little, so only the two ends of the booking change. */
static void move_up(archsim_job_queue *s, archsim_reservation *reservation)
{
    const archsim_job_demand *job = archsim_job_at(s, reservation->position);
    double span_s = archsim_planned_s(s, job), old_s = reservation->start_s;
    double start_s =
        archsim_profile_earliest(&s->profile, s->now_s, job->least_held, span_s, old_s);
    if (start_s == old_s)
        return;
    double end_s = start_s + span_s;
    archsim_profile_add(&s->profile, start_s, end_s < old_s ? end_s : old_s, -job->least_held);
    archsim_profile_add(&s->profile, end_s < old_s ? old_s : end_s, old_s + span_s,
                        job->least_held);
    reservation->start_s = start_s;
}

static void give_back(archsim_job_queue *s, uint32_t index)
{
    const archsim_job_demand *job = &s->work->jobs[index];
    archsim_profile_advance(&s->profile, s->now_s);
    book(s, job, s->jobs[index].held_s, -1);
    s->ended_early |= s->now_s < s->jobs[index].held_s + archsim_planned_s(s, job);
}

/* Reservations count cores. A job that then lacks memory or nodes tries again after the next end.
 */
static void start_due(archsim_job_queue *s)
{
    size_t kept = 0;
    s->alarm_s = INFINITY;
    for (size_t i = 0; i < s->reservations.count; i++) {
        archsim_reservation reservation = s->reservations.items[i];
        if (reservation.start_s <= s->now_s) {
            if (archsim_job_queue_choose(s, reservation.position)) {
                archsim_job_queue_start(s, reservation.position);
                continue;
            }
            book(s, archsim_job_at(s, reservation.position), reservation.start_s, -1);
            reservation = reserve(s, reservation.position, archsim_heap_least(&s->ends));
        }
        s->reservations.items[kept++] = reservation;
        s->alarm_s = reservation.start_s < s->alarm_s ? reservation.start_s : s->alarm_s;
    }
    s->reservations.count = kept;
}

static bool may_reserve(const archsim_job_queue *s)
{
    return s->reserved < s->arrived && s->reservations.count < MOST_RESERVATIONS;
}

static void start_reserved(archsim_job_queue *s)
{
    int32_t cores = (int32_t)fmin((double)s->floor.cluster->cores, INT32_MAX);
    if (!archsim_array_reserve(&s->reservations, MOST_RESERVATIONS) ||
        (s->profile.end == 0 && !archsim_profile_open(&s->profile, s->now_s, cores))) {
        s->floor.failed = true;
        return;
    }
    archsim_profile_advance(&s->profile, s->now_s);
    for (size_t i = 0; s->ended_early && i < s->reservations.count; i++)
        move_up(s, &s->reservations.items[i]);
    s->ended_early = false;
    do {
        while (may_reserve(s))
            s->reservations.items[s->reservations.count++] = reserve(s, s->reserved++, s->now_s);
        start_due(s);
    } while (may_reserve(s));
    s->floor.failed |= s->profile.failed;
}

const archsim_policy_kind archsim_conservative_policy = {.ended = give_back, .act = start_reserved};
