/* Tasks that stop before their end: migration, checkpoints, and elements that are reclaimed. */
#include "core/runtime/background.h"
#include "core/runtime/pool/pool.h"

enum {
    CHECKS_IN_A_TASK = 10, /* unless the pool states a period */
    MOST_FRUITLESS = 1000,
    MOST_REMINDERS_IN_A_TASK = 1000000
};

archsim_status archsim_pool_measure(archsim_pool *pool)
{
    pool->best_pace_s = INFINITY;
    for (int32_t i = pool->first_worker; i < pool->size && pool->count > 0; i++) {
        archsim_worker *worker = &pool->members[i];
        archsim_work work;
        ARCHSIM_TRY(archsim_worker_task_work(worker, 0, &work, &worker->pace_s));
        worker->pace_s = worker->pace_s > 0 ? worker->pace_s : 1;
        pool->best_pace_s = fmin(pool->best_pace_s, worker->pace_s);
    }
    return ARCHSIM_OK;
}

/* A task that has ended in this very instant is left to be reported. */
static bool still_runs(const archsim_worker *worker, int64_t run)
{
    return worker->run == run && worker->running.activity;
}

/*
 * Migration. An offer holds the worker's run in `number`, its probes in `other`, and the
 * share and the time that are left. Whoever accepts takes no other offer until that is settled.
 */

static archsim_status read_release(archsim_worker *worker, archsim_control_message *message)
{
    (void)message;
    worker->reserved = false;
    worker->taken_in--;
    return ARCHSIM_OK;
}

static archsim_status read_acceptance(archsim_worker *worker, archsim_control_message *message)
{
    archsim_pool *pool = worker->pool;
    archsim_control_message reply = {.from = worker, .to = message->from, .number = -1};
    if (!still_runs(worker, message->number)) {
        reply.read = read_release;
        return archsim_control_post(reply, NULL);
    }
    pool->records[worker->task].migrations++;
    pool->all->totals.migrations++;
    ARCHSIM_TRY(archsim_worker_interrupt(worker, 0));
    reply.tasks = archsim_task_list_take(pool, &worker->queue, 1, false);
    reply.frees = &message->from->reserved;
    ARCHSIM_TRY(archsim_hand_over(&reply));
    return archsim_worker_proceed(worker);
}

static archsim_status pays_to_take(archsim_worker *worker, const archsim_control_message *offer,
                                   bool *pays)
{
    archsim_pool *pool = worker->pool;
    *pays = archsim_worker_load(worker) == 0 && !archsim_worker_is_away(worker) &&
            !worker->reserved && worker->taken_in < pool->worker_credits;
    if (!*pays)
        return ARCHSIM_OK;
    archsim_work work;
    double nominal_s, share, bytes, move_s, latency_s;
    ARCHSIM_TRY(archsim_worker_task_work(worker, offer->task, &work, &nominal_s));
    ARCHSIM_TRY(archsim_lane_share(pool->engine, worker->lane, &share));
    ARCHSIM_TRY(archsim_worker_task_bytes(worker, offer->task, pool->spec->state, &bytes));
    ARCHSIM_TRY(archsim_rules_of(pool->engine)
                    ->idle_transfer(pool->engine, offer->origin->lane, worker->lane,
                                    ARCHSIM_UNTYPED, bytes + pool->records[offer->task].input_bytes,
                                    &move_s, &latency_s));
    *pays = pool->gain * (move_s + offer->share * nominal_s / share) < offer->seconds;
    return ARCHSIM_OK;
}

static archsim_status read_offer(archsim_worker *worker, archsim_control_message *offer)
{
    bool pays;
    ARCHSIM_TRY(pays_to_take(worker, offer, &pays));
    archsim_control_message next = *offer;
    next.from = worker;
    if (pays) {
        worker->reserved = true;
        worker->taken_in++;
        next.read = read_acceptance;
        next.to = offer->origin;
    } else if (next.other++ < worker->pool->probes) {
        next.to = archsim_random_peer(offer->origin);
    } else {
        return ARCHSIM_OK;
    }
    return archsim_control_post(next, NULL);
}

static archsim_status remind_again(archsim_worker *worker, archsim_control_message message,
                                   double period_s)
{
    if (message.other++ < MOST_REMINDERS_IN_A_TASK)
        return archsim_control_remind(worker, message, period_s);
    return archsim_fail_at(worker->pool->run->err, ARCHSIM_ERR_LIMIT, worker->pool->step->location,
                           "a task is saved or checked more than %d times; lengthen the period",
                           MOST_REMINDERS_IN_A_TASK);
}

static archsim_status read_check(archsim_worker *worker, archsim_control_message *message)
{
    archsim_pool *pool = worker->pool;
    if (!still_runs(worker, message->number))
        return ARCHSIM_OK;
    double share, left;
    ARCHSIM_TRY(archsim_lane_share(pool->engine, worker->lane, &share));
    if (worker->pace_s / share > pool->gain * pool->best_pace_s) {
        ARCHSIM_TRY(archsim_rules_of(pool->engine)
                        ->preemption->left(pool->engine, &worker->running, &left));
        archsim_control_message offer = {.read = read_offer,
                                         .from = worker,
                                         .to = archsim_random_peer(worker),
                                         .origin = worker,
                                         .task = worker->task,
                                         .number = worker->run,
                                         .other = 1,
                                         .share = left,
                                         .seconds = left * worker->nominal_s / share};
        ARCHSIM_TRY(archsim_control_post(offer, NULL));
    }
    return remind_again(worker, *message, message->seconds);
}

/* Checkpoints. The task runs on while its state travels to the root. */

static archsim_status read_checkpoint(archsim_worker *root, archsim_control_message *message)
{
    archsim_task_record *record = &root->pool->records[message->task];
    /* One that was overtaken by a restart comes too late. */
    if (message->share < record->saved && message->number == record->restarts) {
        record->saved = message->share;
        record->fruitless = 0;
    }
    return ARCHSIM_OK;
}

static archsim_status read_time_to_save(archsim_worker *worker, archsim_control_message *message)
{
    archsim_pool *pool = worker->pool;
    if (!still_runs(worker, message->number))
        return ARCHSIM_OK;
    archsim_control_message checkpoint = {.read = read_checkpoint,
                                          .from = worker,
                                          .to = pool->members,
                                          .task = worker->task,
                                          .number = pool->records[worker->task].restarts,
                                          .bytes = worker->state_bytes};
    ARCHSIM_TRY(archsim_rules_of(pool->engine)
                    ->preemption->left(pool->engine, &worker->running, &checkpoint.share));
    ARCHSIM_TRY(archsim_control_post(checkpoint, pool->spec->state));
    return remind_again(worker, *message, pool->checkpoint_s);
}

archsim_status archsim_watch_task(archsim_worker *worker)
{
    archsim_pool *pool = worker->pool;
    if (pool->checkpoint_s > 0) {
        archsim_control_message message = {.read = read_time_to_save, .number = worker->run};
        /* Too many are refused now, before all the workers' states have piled up on their way. */
        double left_s = pool->records[worker->task].left * worker->nominal_s;
        if (left_s / pool->checkpoint_s > MOST_REMINDERS_IN_A_TASK)
            message.other = MOST_REMINDERS_IN_A_TASK;
        ARCHSIM_TRY(remind_again(worker, message, pool->checkpoint_s));
    }
    return archsim_watch_pace(worker);
}

archsim_status archsim_watch_pace(archsim_worker *worker)
{
    archsim_pool *pool = worker->pool;
    /* Under a policy that balances, waiting tasks go first: they are cheaper to move. */
    if (!pool->migrates || !worker->running.activity || worker->watched_run == worker->run ||
        (archsim_policy_balances(pool->policy) && worker->queue.count > 0))
        return ARCHSIM_OK;
    worker->watched_run = worker->run;
    bool may_be_slow = archsim_lanes(pool->engine)[worker->lane].cores[0]->before_work ||
                       worker->pace_s > pool->gain * pool->best_pace_s;
    double period_s = pool->period_s > 0 ? pool->period_s : worker->nominal_s / CHECKS_IN_A_TASK;
    if (!may_be_slow || period_s == 0 || pool->records[worker->task].migrations >= pool->credits)
        return ARCHSIM_OK;
    return archsim_control_remind(
        worker,
        (archsim_control_message){.read = read_check, .number = worker->run, .seconds = period_s},
        period_s);
}

/* Reclaimed elements. A report holds the worker's absences in `other`, since one may overtake
 * another. */

static archsim_status read_absence(archsim_worker *root, archsim_control_message *message)
{
    archsim_pool *pool = root->pool;
    if (message->other > message->from->known_absences) {
        pool->known_away += (int32_t)(message->other % 2 - message->from->known_absences % 2);
        message->from->known_absences = message->other;
    }
    archsim_task_list_join(pool, &message->tasks, pool->stock);
    pool->stock = message->tasks;
    return archsim_root_read_report(root, message);
}

archsim_status archsim_worker_evacuate(archsim_worker *worker)
{
    archsim_control_message report = archsim_worker_report(worker);
    report.read = read_absence;
    report.other = worker->absences;
    report.tasks = archsim_task_list_take(worker->pool, &worker->queue, worker->queue.count, false);
    worker->told_load = -1;
    return archsim_hand_over(&report);
}

static archsim_status abandon_task(archsim_worker *worker)
{
    archsim_pool *pool = worker->pool;
    archsim_task_record *record = &pool->records[worker->task];
    if (++record->fruitless > MOST_FRUITLESS)
        return archsim_bad_input(pool->run->err, pool->spec->reclaims->location,
                                 "task %d has restarted %d times without getting further; save it "
                                 "more often with <state checkpoint=\"...\">",
                                 worker->task, MOST_FRUITLESS);
    record->restarts++;
    pool->all->totals.restarts++;
    return archsim_worker_interrupt(worker, record->saved);
}

static archsim_status read_owner(archsim_worker *worker, archsim_control_message *message)
{
    (void)message;
    archsim_pool *pool = worker->pool;
    if (pool->running == 0 && pool->stock.count > 0 &&
        ++pool->fruitless > (int64_t)MOST_FRUITLESS * MOST_FRUITLESS)
        return archsim_pool_report_stuck(pool);
    return archsim_watch_owner(worker);
}

archsim_status archsim_watch_owner(archsim_worker *worker)
{
    archsim_pool *pool = worker->pool;
    archsim_usage_now owner;
    ARCHSIM_TRY(archsim_load_now(pool->engine, pool->spec->reclaims, worker->locals, &owner));
    if (isfinite(owner.until_s))
        ARCHSIM_TRY(archsim_control_remind(worker, (archsim_control_message){.read = read_owner},
                                           fmax(owner.until_s - archsim_now_s(pool->engine), 0)));
    if ((owner.jobs > 0) == archsim_worker_is_away(worker))
        return ARCHSIM_OK;
    worker->absences++;
    if (worker->running.activity)
        ARCHSIM_TRY(abandon_task(worker));
    ARCHSIM_TRY(archsim_worker_evacuate(worker));
    return archsim_worker_proceed(worker);
}
