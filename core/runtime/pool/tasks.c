/* A pool's tasks: their queues, their costs and inputs, and the control messages that carry them.
 */
#include "core/runtime/buffers.h"
#include "core/runtime/pool/pool.h"

void archsim_task_list_join(archsim_pool *pool, archsim_task_list *list, archsim_task_list more)
{
    if (more.count == 0)
        return;
    if (list->count == 0) {
        *list = more;
        return;
    }
    pool->records[list->last].next = more.first;
    pool->records[more.first].previous = list->last;
    list->last = more.last;
    list->count += more.count;
}

void archsim_task_list_append(archsim_pool *pool, archsim_task_list *list, int32_t task)
{
    archsim_task_list_join(pool, list, (archsim_task_list){task, task, 1});
}

archsim_task_list archsim_task_list_take(archsim_pool *pool, archsim_task_list *list, int64_t count,
                                         bool back)
{
    archsim_task_list taken = *list;
    if (count >= list->count) {
        list->count = 0;
        return taken;
    }
    taken.count = (int32_t)count;
    list->count -= taken.count;
    for (int32_t i = 0; i < count; i++) {
        if (back) {
            taken.first = list->last;
            list->last = pool->records[list->last].previous;
        } else {
            taken.last = list->first;
            list->first = pool->records[list->first].next;
        }
    }
    return taken;
}

archsim_env archsim_worker_task_env(archsim_worker *worker, int32_t task)
{
    const archsim_pool *pool = worker->pool;
    const archsim_pool_spec *spec = pool->spec;
    if (spec->index_slot >= 0)
        worker->locals[spec->index_slot] = archsim_integer(task);
    for (size_t i = 0; spec->table && i < spec->table->column_count; i++)
        worker->locals[spec->column_slots[i]] =
            archsim_real(spec->table->cells[(size_t)task * spec->table->column_count + i]);
    return (archsim_env){pool->run->globals, worker->locals,
                         archsim_hash(pool->key, (uint64_t)task)};
}

archsim_status archsim_worker_task_work(archsim_worker *worker, int32_t task, archsim_work *work,
                                        double *nominal_s)
{
    archsim_engine *engine = worker->pool->engine;
    const archsim_step *step = worker->pool->spec->task;
    archsim_env env = archsim_worker_task_env(worker, task);
    ARCHSIM_TRY(archsim_work_evaluate(&step->cost, &env, work, archsim_run_of(engine)->err));
    archsim_request request = {.lane = worker->lane, .operation = step->operation};
    return archsim_arithmetic_time(
        engine, &request, work, 0,
        work->serial ? 1 : archsim_lanes(engine)[worker->lane].core_count, nominal_s);
}

archsim_status archsim_worker_task_bytes(archsim_worker *worker, int32_t task,
                                         const archsim_step *part, double *bytes)
{
    *bytes = 0;
    if (!part)
        return ARCHSIM_OK;
    archsim_env env = archsim_worker_task_env(worker, task);
    return archsim_amount_bytes(&part->amount, &env, bytes, worker->pool->run->err);
}

archsim_status archsim_worker_buffer(const archsim_worker *worker, double bytes)
{
    const archsim_pool *pool = worker->pool;
    return archsim_buffer_change(pool->engine, worker->lane, bytes, pool->step->location);
}

static void book_carrying(const archsim_control_message *message, int32_t change)
{
    if (message->bytes == 0)
        return;
    archsim_lane_awaits(message->to->pool->engine, message->from->lane, change);
    archsim_lane_awaits(message->to->pool->engine, message->to->lane, change);
}

static archsim_status message_arrived(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)token;
    archsim_control_message *message = ARCHSIM_HOLDER(waiter, archsim_control_message, waiter);
    archsim_pool *pool = message->to->pool;
    archsim_prevent_fold(engine, ARCHSIM_BECAUSE_OF_POOL);
    book_carrying(message, -1);
    if (message->to->present)
        ARCHSIM_TRY(message->read(message->to, message));
    else
        archsim_cause_ignore(engine);
    archsim_free_list_give(&pool->all->free_messages, message);
    archsim_pool_let_go(pool);
    return ARCHSIM_OK;
}

static archsim_status keep_message(const archsim_control_message *message, archsim_request *request)
{
    archsim_pool *pool = message->to->pool;
    archsim_control_message *kept =
        archsim_free_list_take(&pool->all->free_messages, &pool->run->arena, sizeof *kept);
    if (!kept)
        return archsim_no_memory(pool->run->err);
    *kept = *message;
    kept->waiter.done = message_arrived;
    pool->holders++;
    book_carrying(kept, 1);
    *request =
        (archsim_request){.waiter = &kept->waiter, .lane = message->from->lane, .operation = -1};
    return ARCHSIM_OK;
}

archsim_status archsim_control_remind(archsim_worker *worker, archsim_control_message message,
                                      double delay_s)
{
    archsim_request request;
    message.from = message.to = worker;
    ARCHSIM_TRY(keep_message(&message, &request));
    return archsim_issue_sleep(worker->pool->engine, &request, delay_s);
}

archsim_status archsim_control_after_cpu(archsim_worker *worker, archsim_control_message message)
{
    archsim_request request;
    message.from = message.to = worker;
    ARCHSIM_TRY(keep_message(&message, &request));
    request.operation = worker->entry.operation;
    return archsim_issue_sleep(worker->pool->engine, &request, 0);
}

archsim_status archsim_control_post(archsim_control_message message, const archsim_step *part)
{
    archsim_pool *pool = message.to->pool;
    if (message.from == message.to)
        return archsim_control_remind(message.to, message, 0);
    archsim_request request;
    ARCHSIM_TRY(keep_message(&message, &request));
    part = part && message.bytes > 0 ? part : pool->spec->control;
    pool->all->totals.control_messages += part == pool->spec->control;
    request.operation = part->operation;
    return archsim_issue_put(pool->engine, &request, message.to->lane, part->amount.type,
                             message.bytes);
}

archsim_status archsim_input_buffer(archsim_pool *pool, archsim_task_record *record)
{
    if (record->buffered)
        return ARCHSIM_OK;
    record->buffered = true;
    return archsim_worker_buffer(&pool->members[record->input_at], record->input_bytes);
}

static void drop_transfer(archsim_pool *pool, archsim_task_record *record)
{
    archsim_deferred_close(pool->engine, record->transfer);
    record->transfer = NULL;
}

static archsim_status fetch_input(archsim_pool *pool, int32_t task, bool described)
{
    archsim_task_record *record = &pool->records[task];
    int32_t lane = pool->members[record->holder].lane;
    ARCHSIM_TRY(archsim_input_buffer(pool, record));
    if (record->transfer && record->transfer->state == ARCHSIM_DEFERRED_MOVING)
        return ARCHSIM_OK;
    if (record->transfer && record->transfer->state == ARCHSIM_DEFERRED_HELD &&
        record->input_at != record->holder) {
        archsim_deferred_redirect(record->transfer, lane);
        return ARCHSIM_OK;
    }
    if (record->transfer)
        drop_transfer(pool, record);
    if (record->input_at == record->holder || !pool->spec->input)
        return ARCHSIM_OK;
    archsim_deferred transfer = pool->input;
    transfer.request.lane = pool->members[record->input_at].lane;
    transfer.request.token = task;
    transfer.to = lane;
    transfer.bytes = record->input_bytes;
    transfer.described = described;
    return archsim_deferred_open(pool->engine, &transfer, &record->transfer);
}

archsim_status archsim_input_arrived(archsim_engine *engine, archsim_waiter *waiter, int64_t task)
{
    (void)engine;
    archsim_pool *pool = ARCHSIM_HOLDER(waiter, archsim_pool, inputs);
    archsim_task_record *record = &pool->records[task];
    record->input_at = archsim_pool_member(pool, record->transfer->to);
    if (record->holder < 0)
        return ARCHSIM_OK;
    /* The task has moved meanwhile, so its input follows. */
    if (record->holder != record->input_at)
        ARCHSIM_TRY(fetch_input(pool, (int32_t)task, true));
    archsim_worker *holder = &pool->members[record->holder];
    return holder->queue.first == task ? archsim_worker_proceed(holder) : ARCHSIM_OK;
}

archsim_status archsim_worker_accept(archsim_worker *worker, archsim_task_list tasks,
                                     bool described)
{
    archsim_pool *pool = worker->pool;
    for (int32_t i = 0, task = tasks.first; i < tasks.count; i++, task = pool->records[task].next) {
        pool->records[task].holder = worker->member;
        ARCHSIM_TRY(fetch_input(pool, task, described));
    }
    archsim_task_list_join(pool, &worker->queue, tasks);
    worker->owes_report = true;
    return ARCHSIM_OK;
}

archsim_status archsim_control_unpack(const archsim_control_message *message)
{
    return archsim_worker_buffer(message->from, -message->sender_bytes);
}

static archsim_status read_tasks(archsim_worker *worker, archsim_control_message *message)
{
    const archsim_task_policy *policy = worker->pool->policy;
    ARCHSIM_TRY(archsim_control_unpack(message));
    if (message->frees)
        *message->frees = false;
    if (archsim_worker_is_away(worker)) {
        archsim_task_list_join(worker->pool, &worker->queue, message->tasks);
        return archsim_worker_evacuate(worker);
    }
    ARCHSIM_TRY(archsim_worker_accept(worker, message->tasks, true));
    ARCHSIM_TRY(archsim_worker_proceed(worker));
    return policy->on_receipt ? policy->on_receipt(worker, message) : ARCHSIM_OK;
}

/* An input that lies with the giver goes along, unless its policy is to wait. */
static archsim_status pack_input(archsim_control_message *message, archsim_task_record *record,
                                 double *bytes)
{
    archsim_pool *pool = message->from->pool;
    if (record->transfer && record->transfer->state == ARCHSIM_DEFERRED_ARRIVED)
        drop_transfer(pool, record);
    bool waits = pool->input.policy->hold_s && record->left == 1;
    if (record->transfer || record->input_at != message->from->member ||
        (waits && !archsim_worker_is_away(message->from)))
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_input_buffer(pool, record));
    record->input_at = message->to->member;
    *bytes += record->input_bytes;
    return ARCHSIM_OK;
}

archsim_status archsim_hand_over(archsim_control_message *message)
{
    archsim_pool *pool = message->from->pool;
    double input_bytes = 0, state_bytes = 0;
    for (int32_t i = 0, task = message->tasks.first; i < message->tasks.count; i++) {
        archsim_task_record *record = &pool->records[task];
        double bytes = 0;
        record->holder = -1;
        ARCHSIM_TRY(pack_input(message, record, &input_bytes));
        /* What a reclaimed element has saved is with the root already. */
        if (record->left < 1 && !archsim_worker_is_away(message->from))
            ARCHSIM_TRY(archsim_worker_task_bytes(message->from, task, pool->spec->state, &bytes));
        state_bytes += bytes;
        task = record->next;
    }
    ARCHSIM_TRY(archsim_worker_buffer(message->to, input_bytes));
    message->sender_bytes += input_bytes;
    message->bytes += input_bytes + state_bytes;
    message->read = message->read ? message->read : read_tasks;
    return archsim_control_post(*message, state_bytes > 0   ? pool->spec->state
                                          : input_bytes > 0 ? pool->spec->input
                                                            : pool->spec->result);
}
