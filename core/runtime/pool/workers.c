/* What the members of a pool do under every policy: run tasks, report them, and hand them out. */
#include "core/runtime/pool/pool.h"

enum {
    MOST_INPUTS_AHEAD = 64
};

/* Down a binomial tree. */
static archsim_status read_stop(archsim_worker *worker, archsim_control_message *message)
{
    (void)message;
    archsim_pool *pool = worker->pool;
    for (int64_t step = 1; worker->member + step < pool->size; step *= 2) {
        archsim_control_message stop = {.read = read_stop, .from = worker, .to = worker + step};
        if (step > worker->member)
            ARCHSIM_TRY(archsim_control_post(stop, NULL));
    }
    return archsim_pool_leave(worker);
}

void archsim_root_queue_idle(archsim_worker *worker)
{
    if (worker->in_idle_queue || !worker->pool->policy->chunk)
        return;
    worker->in_idle_queue = true;
    archsim_ring_append(&worker->pool->idle_queue, &worker->idle_link);
}

static archsim_control_message take_from_stock(archsim_pool *pool, archsim_worker *to,
                                               int64_t count)
{
    archsim_task_list tasks = archsim_task_list_take(pool, &pool->stock, count, false);
    return (archsim_control_message){.from = pool->members, .to = to, .tasks = tasks, .number = -1};
}

/* Sent together, chunks would share the link and keep the workers in step, as no farmer's do. */
static archsim_status send_chunk(archsim_pool *pool, archsim_worker *worker)
{
    archsim_engine *engine = pool->engine;
    archsim_control_message chunk = take_from_stock(pool, worker, pool->policy->chunk(pool));
    pool->chunks++;
    ARCHSIM_TRY(archsim_hand_over(&chunk));
    if (chunk.bytes != worker->sent_bytes && worker != pool->members &&
        archsim_rules_of(engine)->idle_transfer) {
        double seconds, latency_s;
        ARCHSIM_TRY(archsim_rules_of(engine)->idle_transfer(engine, pool->members->lane,
                                                            worker->lane, pool->input.type,
                                                            chunk.bytes, &seconds, &latency_s));
        worker->sent_bytes = chunk.bytes;
        worker->sending_s = seconds - latency_s;
    }
    pool->sending_until_s = archsim_now_s(engine) + worker->sending_s;
    return ARCHSIM_OK;
}

static archsim_status read_link_free(archsim_worker *root, archsim_control_message *message)
{
    (void)message;
    root->pool->waits_to_send = false;
    root->pool->sending_until_s = 0;
    return archsim_root_hand_out(root->pool);
}

static archsim_status serve_idle_workers(archsim_pool *pool)
{
    while (pool->stock.count > 0 && pool->idle_queue && !pool->waits_to_send) {
        double busy_s = pool->sending_until_s - archsim_now_s(pool->engine);
        pool->waits_to_send = busy_s > 0;
        if (pool->waits_to_send)
            return archsim_control_remind(
                pool->members, (archsim_control_message){.read = read_link_free}, busy_s);
        archsim_worker *worker = ARCHSIM_HOLDER(pool->idle_queue, archsim_worker, idle_link);
        archsim_ring_remove(&pool->idle_queue, &worker->idle_link);
        worker->in_idle_queue = false;
        if (worker->known_absences % 2 == 0)
            ARCHSIM_TRY(send_chunk(pool, worker));
    }
    return ARCHSIM_OK;
}

/* Tasks that have come back go round the workers that are there, in equal parts. */
static archsim_status deal(archsim_pool *pool)
{
    int32_t total = archsim_worker_total(pool), there = total - pool->known_away;
    while (there > 0 && pool->stock.count > 0) {
        archsim_worker *worker = &pool->members[pool->first_worker + pool->next_dealt++ % total];
        if (worker->known_absences % 2)
            continue;
        archsim_control_message part =
            take_from_stock(pool, worker, (pool->stock.count + there - 1) / there);
        ARCHSIM_TRY(archsim_hand_over(&part));
        there--;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_root_hand_out(archsim_pool *pool)
{
    if (pool->finished == pool->count)
        return pool->stays ? read_stop(pool->members, NULL) : archsim_pool_leave(pool->members);
    if (pool->stock.count == 0)
        return ARCHSIM_OK;
    return pool->policy->chunk ? serve_idle_workers(pool) : deal(pool);
}

archsim_status archsim_root_read_report(archsim_worker *root, archsim_control_message *message)
{
    ARCHSIM_TRY(archsim_control_unpack(message));
    root->pool->finished += message->number;
    archsim_root_queue_idle(message->from);
    return archsim_root_hand_out(root->pool);
}

archsim_control_message archsim_worker_report(archsim_worker *worker)
{
    archsim_control_message report = {.read = archsim_root_read_report,
                                      .from = worker,
                                      .to = worker->pool->members,
                                      .number = worker->unreported,
                                      .bytes = worker->result_bytes,
                                      .sender_bytes = worker->result_bytes};
    worker->unreported = 0;
    worker->result_bytes = 0;
    worker->owes_report = false;
    return report;
}

static archsim_status go_idle(archsim_worker *worker)
{
    archsim_pool *pool = worker->pool;
    bool reports = pool->stays || pool->spec->result;
    if (reports && (worker->unreported > 0 || (worker->owes_report && pool->policy->chunk)))
        ARCHSIM_TRY(archsim_control_post(archsim_worker_report(worker), pool->spec->result));
    if (!pool->stays && (worker->member > 0 || !reports))
        return archsim_pool_leave(worker);
    bool balances = pool->policy->on_idle && worker->member >= pool->first_worker;
    return balances ? pool->policy->on_idle(worker) : ARCHSIM_OK;
}

/* Each task ahead is taken to last as long as the worker's tasks have so far. */
static archsim_status expect_inputs(archsim_worker *worker)
{
    archsim_pool *pool = worker->pool;
    double task_s = isfinite(worker->mean_task_s) ? worker->mean_task_s : worker->nominal_s;
    int32_t task = worker->queue.first;
    for (int32_t i = 0; i < worker->queue.count && i < MOST_INPUTS_AHEAD; i++) {
        archsim_deferred *transfer = pool->records[task].transfer;
        task = pool->records[task].next;
        if (!transfer || transfer->state != ARCHSIM_DEFERRED_HELD)
            continue;
        ARCHSIM_TRY(archsim_deferred_expect(pool->engine, transfer, (i + 1) * task_s, task_s));
        if (!transfer->expected)
            break;
    }
    return ARCHSIM_OK;
}

static archsim_status start_task(archsim_worker *worker, int32_t task)
{
    archsim_pool *pool = worker->pool;
    archsim_engine *engine = pool->engine;
    ARCHSIM_TRY(archsim_worker_log_idle(worker));
    archsim_work work;
    ARCHSIM_TRY(archsim_worker_task_work(worker, task, &work, &worker->nominal_s));
    ARCHSIM_TRY(archsim_worker_task_bytes(worker, task, pool->spec->state, &worker->state_bytes));
    ARCHSIM_TRY(archsim_worker_buffer(worker, worker->state_bytes));
    work.alone = worker->alone;
    worker->task = task;
    worker->run++;
    worker->started_s = archsim_now_s(engine);
    pool->running++;
    pool->fruitless = 0;
    archsim_request request = {.waiter = &worker->waiter,
                               .lane = worker->lane,
                               .operation = pool->spec->task->operation,
                               .ends_exactly = true};
    if (worker->running.parts) {
        ARCHSIM_TRY(archsim_issue_stoppable(engine, &request, &work, pool->records[task].left,
                                            &worker->running));
        ARCHSIM_TRY(archsim_watch_task(worker));
    } else {
        ARCHSIM_TRY(archsim_issue_compute(engine, &request, &work));
    }
    if (pool->input.policy->asks_ahead)
        ARCHSIM_TRY(expect_inputs(worker));
    return pool->policy->on_start ? pool->policy->on_start(worker) : ARCHSIM_OK;
}

archsim_status archsim_worker_proceed(archsim_worker *worker)
{
    archsim_pool *pool = worker->pool;
    if (worker->task != ARCHSIM_NO_TASK || !worker->present || archsim_worker_is_away(worker))
        return ARCHSIM_OK;
    if (worker->queue.count == 0)
        return go_idle(worker);
    archsim_task_record *record = &pool->records[worker->queue.first];
    if (record->transfer) {
        ARCHSIM_TRY(archsim_deferred_need(pool->engine, record->transfer));
        if (record->transfer->state != ARCHSIM_DEFERRED_ARRIVED)
            return ARCHSIM_OK;
        archsim_deferred_close(pool->engine, record->transfer);
        record->transfer = NULL;
    }
    return start_task(worker, archsim_task_list_take(pool, &worker->queue, 1, false).first);
}

/* The running task ends here with `left` of it to do. Returns what that was worth, without load. */
static double end_run(archsim_worker *worker, double left)
{
    archsim_pool *pool = worker->pool;
    archsim_engine *engine = pool->engine;
    double took_s = archsim_now_s(engine) - worker->started_s, worth_s = took_s;
    bool shared = !worker->alone || archsim_lanes(engine)[worker->lane].cores[0]->before_work;
    if (shared && worker->nominal_s > 0)
        worth_s = fmin(took_s, (pool->records[worker->task].left - left) * worker->nominal_s);
    worker->idle_since_s = archsim_now_s(engine);
    worker->task = ARCHSIM_NO_TASK;
    worker->run++;
    pool->running--;
    return worth_s;
}

archsim_status archsim_worker_done(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)token;
    archsim_worker *worker = ARCHSIM_HOLDER(waiter, archsim_worker, waiter);
    archsim_pool *pool = worker->pool;
    archsim_task_record *record = &pool->records[worker->task];
    double result_bytes;
    archsim_prevent_fold(engine, ARCHSIM_BECAUSE_OF_POOL);
    ARCHSIM_TRY(archsim_worker_task_bytes(worker, worker->task, pool->spec->result, &result_bytes));
    ARCHSIM_TRY(
        archsim_worker_buffer(worker, result_bytes - record->input_bytes - worker->state_bytes));
    worker->mean_task_s =
        archsim_running_estimate(worker->mean_task_s, archsim_now_s(engine) - worker->started_s);
    end_run(worker, 0);
    record->left = record->saved = 0;
    worker->result_bytes += result_bytes;
    worker->unreported++;
    pool->ended++;
    pool->all->totals.tasks++;

    pool->holders++;
    ARCHSIM_TRY(archsim_worker_is_away(worker) ? archsim_worker_evacuate(worker)
                                               : archsim_worker_proceed(worker));
    archsim_pool_let_go(pool);
    return ARCHSIM_OK;
}

archsim_status archsim_worker_interrupt(archsim_worker *worker, double kept)
{
    archsim_pool *pool = worker->pool;
    archsim_task_list queue = {worker->task, worker->task, 1};
    archsim_task_record *record = &pool->records[worker->task];
    double left;
    ARCHSIM_TRY(
        archsim_rules_of(pool->engine)->preemption->stop(pool->engine, &worker->running, &left));
    double worth_s = end_run(worker, left);
    if (kept > left)
        pool->all->totals.lost_s +=
            (kept - left) *
            (record->left > left ? worth_s / (record->left - left) : worker->nominal_s);
    record->left = fmax(left, kept);
    archsim_task_list_join(pool, &queue, worker->queue);
    worker->queue = queue;
    return archsim_worker_buffer(worker, -worker->state_bytes);
}
