/* The life of a pool: its members gather, its tasks are laid out, and its members leave. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/runtime/background.h"
#include "core/runtime/pool/enter.h"
#include "core/runtime/pool/pool.h"

#define DEFAULT_GAIN 1.5
enum {
    DEFAULT_PROBES = 3,
    DEFAULT_CREDITS = 2
};

static void destroy(archsim_pool *pool)
{
    archsim_ring_remove(&pool->all->running, &pool->ring);
    free(pool->members);
    free(pool->locals);
    free(pool->records);
    free(pool->parts);
    free(pool);
}

void archsim_pool_let_go(archsim_pool *pool)
{
    if (--pool->holders == 0)
        destroy(pool);
}

static void release(void *state)
{
    struct archsim_pools *pools = state;
    for (archsim_ring *ring = pools->running, *next; ring; ring = next) {
        next = ring->next == ring ? NULL : ring->next;
        destroy(ARCHSIM_HOLDER(ring, archsim_pool, ring));
    }
    archsim_map_clear(&pools->site_numbers);
    free(pools->gathering.items);
}

/* A group's ranks rise. */
int32_t archsim_pool_member(const archsim_pool *pool, int32_t lane)
{
    int32_t low = pool->lanes ? 0 : lane, high = pool->lanes ? pool->size - 1 : lane;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (pool->lanes[middle] < lane)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

archsim_status archsim_worker_log_idle(archsim_worker *worker)
{
    archsim_engine *engine = worker->pool->engine;
    return archsim_wait_record(engine, &worker->entry, worker->idle_since_s);
}

/* The caller holds the pool, so this is never its last holder. */
archsim_status archsim_pool_leave(archsim_worker *worker)
{
    worker->present = false;
    worker->pool->holders--;
    ARCHSIM_TRY(archsim_worker_log_idle(worker));
    return archsim_issue_done(worker->pool->engine, &worker->entry);
}

static archsim_status read_count(const archsim_pool *pool, const archsim_expr *expr,
                                 const archsim_env *env, const char *attribute, int64_t least,
                                 int64_t *count)
{
    archsim_error *err = pool->run->err;
    if (!expr)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_expr_whole(expr, env, count, err));
    if (*count < least)
        return archsim_bad_input(err, pool->step->location,
                                 "%s=\"%s\" is %" PRId64 "; it must be at least %" PRId64,
                                 attribute, archsim_expr_text(expr), *count, least);
    *count = *count < INT32_MAX ? *count : INT32_MAX;
    return ARCHSIM_OK;
}

static archsim_status count_tasks(archsim_pool *pool, const archsim_env *env)
{
    const archsim_task_table *table = pool->spec->table;
    int64_t count = table ? (int64_t)table->row_count : 0;
    ARCHSIM_TRY(read_count(pool, pool->step->value, env, "tasks", 0, &count));
    if (count > ARCHSIM_MAX_POOL_TASKS)
        return archsim_fail_at(pool->run->err, ARCHSIM_ERR_LIMIT, pool->step->location,
                               "a pool may have at most %d tasks; join small ones into larger",
                               ARCHSIM_MAX_POOL_TASKS);
    if (table && (size_t)count > table->row_count)
        return archsim_bad_input(pool->run->err, pool->step->location,
                                 "the pool has %" PRId64 " tasks, and its table has %zu rows; "
                                 "remove tasks= to run them all",
                                 count, table->row_count);
    pool->count = (int32_t)count;
    return ARCHSIM_OK;
}

static archsim_status read_migration(archsim_pool *pool, const archsim_env *env)
{
    const archsim_pool_spec *spec = pool->spec;
    archsim_error *err = pool->run->err;
    double migrates = 0;
    ARCHSIM_TRY(archsim_optional_amount(spec->migrate, env, &migrates, err));
    ARCHSIM_TRY(archsim_optional_amount(spec->period, env, &pool->period_s, err));
    ARCHSIM_TRY(archsim_optional_amount(spec->gain, env, &pool->gain, err));
    if (pool->gain < 1)
        return archsim_bad_input(err, pool->step->location,
                                 "gain=\"%s\" is %g; it must be at least 1",
                                 archsim_expr_text(spec->gain), pool->gain);
    ARCHSIM_TRY(read_count(pool, spec->credits, env, "credits", 0, &pool->credits));
    ARCHSIM_TRY(
        read_count(pool, spec->worker_credits, env, "worker_credits", 0, &pool->worker_credits));
    pool->migrates = (migrates != 0 || pool->policy->migrates) && archsim_worker_total(pool) > 1;
    return archsim_optional_amount(spec->checkpoint, env, &pool->checkpoint_s, err);
}

/* The root's values count. */
static archsim_status read_settings(archsim_pool *pool)
{
    archsim_engine *engine = pool->engine;
    const archsim_pool_spec *spec = pool->spec;
    archsim_env env = {archsim_run_of(engine)->globals, pool->members->locals, pool->key};
    pool->policy = &archsim_task_policies[archsim_chosen_row(&spec->policy, env.globals)];
    ARCHSIM_TRY(count_tasks(pool, &env));
    ARCHSIM_TRY(read_count(pool, spec->chunk, &env, "chunk", 1, &pool->chunk));
    ARCHSIM_TRY(read_count(pool, spec->threshold, &env, "threshold", 1, &pool->threshold));
    ARCHSIM_TRY(read_count(pool, spec->probes, &env, "probes", 1, &pool->probes));
    pool->probes = pool->probes < pool->size ? pool->probes : pool->size;
    double farmer = 0;
    ARCHSIM_TRY(archsim_optional_amount(spec->farmer, &env, &farmer, archsim_run_of(engine)->err));
    pool->first_worker = (farmer != 0 || pool->policy->chunk) && pool->size > 1;
    ARCHSIM_TRY(read_migration(pool, &env));
    if (!spec->input)
        return ARCHSIM_OK;
    pool->input.request =
        (archsim_request){.waiter = &pool->inputs, .operation = spec->input->operation};
    pool->input.type = spec->input->amount.type;
    return archsim_deferred_policy(engine, &spec->input->defer, &env, spec->input->location,
                                   &pool->input);
}

static archsim_status is_ever_reclaimed(archsim_pool *pool, bool *reclaimed)
{
    *reclaimed = false;
    for (int32_t i = pool->first_worker; i < pool->size && pool->spec->reclaims; i++) {
        archsim_usage_now owner;
        ARCHSIM_TRY(
            archsim_load_now(pool->engine, pool->spec->reclaims, pool->members[i].locals, &owner));
        *reclaimed |= owner.jobs > 0 || isfinite(owner.until_s);
    }
    return ARCHSIM_OK;
}

static archsim_status make_stoppable(archsim_pool *pool)
{
    archsim_engine *engine = pool->engine;
    if (!archsim_rules_of(engine)->preemption)
        return archsim_rules_refuse(engine, pool->step->location,
                                    "migration, a checkpoint or a reclaimed element");
    size_t each = 2 * (size_t)archsim_lanes(engine)[pool->members->lane].core_count;
    pool->parts = calloc(each * (size_t)pool->size, sizeof(struct archsim_bundle *));
    if (!pool->parts)
        return archsim_no_memory(archsim_run_of(engine)->err);
    for (int32_t i = 0; i < pool->size; i++)
        pool->members[i].running.parts = pool->parts + each * (size_t)i;
    return archsim_pool_measure(pool);
}

static archsim_status read_member(archsim_pool *pool, int32_t task, const archsim_expr *expr,
                                  const char *attribute, archsim_location location, int32_t *member)
{
    if (!expr)
        return ARCHSIM_OK;
    archsim_env env = archsim_worker_task_env(pool->members, task);
    int64_t number;
    ARCHSIM_TRY(archsim_expr_whole(expr, &env, &number, pool->run->err));
    if (number < 0 || number >= pool->size)
        return archsim_bad_input(pool->run->err, location,
                                 "for task %d, %s=\"%s\" is %" PRId64 ", but the pool has ranks 0 "
                                 "to %d; wrap it with %%",
                                 task, attribute, archsim_expr_text(expr), number, pool->size - 1);
    *member = (int32_t)number;
    return ARCHSIM_OK;
}

/* Where a task arises, and so where its input lies and, unless the policy says, where it waits. */
static archsim_status place_task(archsim_pool *pool, int32_t task)
{
    const archsim_pool_spec *spec = pool->spec;
    archsim_task_record *record = &pool->records[task];
    if (!pool->policy->assign)
        record->holder = archsim_block_holder(pool, task);
    record->left = record->saved = 1;
    record->input_at = pool->first_worker ? 0 : record->holder;
    ARCHSIM_TRY(read_member(pool, task, spec->on, "on", pool->step->location, &record->input_at));
    if (!pool->policy->assign && spec->on && record->input_at >= pool->first_worker)
        record->holder = record->input_at;
    if (spec->input)
        ARCHSIM_TRY(read_member(pool, task, spec->input->value, "from", spec->input->location,
                                &record->input_at));
    ARCHSIM_TRY(archsim_worker_task_bytes(pool->members, task, spec->input, &record->input_bytes));
    archsim_task_list_append(
        pool, pool->policy->chunk ? &pool->stock : &pool->members[record->holder].queue, task);
    return ARCHSIM_OK;
}

static archsim_status lay_out_tasks(archsim_pool *pool)
{
    pool->records = calloc((size_t)pool->count + 1, sizeof *pool->records);
    if (!pool->records)
        return archsim_no_memory(pool->run->err);
    if (pool->policy->assign)
        ARCHSIM_TRY(pool->policy->assign(pool));
    for (int32_t task = 0; task < pool->count; task++)
        ARCHSIM_TRY(place_task(pool, task));
    /* All inputs exist before any leaves, since what a sender holds decides whether it waits. Only
     * a farmer reads each as it hands the task out. */
    for (int32_t task = 0; task < pool->count; task++) {
        if (pool->records[task].input_at >= pool->first_worker && pool->size > 1)
            ARCHSIM_TRY(archsim_input_buffer(pool, &pool->records[task]));
    }
    return ARCHSIM_OK;
}

/* Each worker's own tasks; where there is a farmer, they come from it. */
static archsim_status hand_first_tasks(archsim_worker *worker)
{
    archsim_pool *pool = worker->pool;
    archsim_task_list tasks =
        archsim_task_list_take(pool, &worker->queue, worker->queue.count, false);
    archsim_root_queue_idle(worker);
    if (tasks.count == 0)
        return ARCHSIM_OK;
    if (!pool->first_worker)
        return archsim_worker_accept(worker, tasks, false);
    /* It does not look for other work while its own is on the way. */
    worker->asking = true;
    return archsim_hand_over(&(archsim_control_message){.from = pool->members,
                                                        .to = worker,
                                                        .tasks = tasks,
                                                        .number = -1,
                                                        .frees = &worker->asking});
}

static archsim_status start(archsim_pool *pool)
{
    bool reclaimed;
    ARCHSIM_TRY(read_settings(pool));
    ARCHSIM_TRY(is_ever_reclaimed(pool, &reclaimed));
    bool stoppable = pool->migrates || reclaimed || pool->checkpoint_s > 0;
    const archsim_task_policy *policy = pool->policy;
    pool->stays =
        stoppable || pool->first_worker || policy->chunk || archsim_policy_balances(policy);
    if (stoppable)
        ARCHSIM_TRY(make_stoppable(pool));
    ARCHSIM_TRY(lay_out_tasks(pool));
    archsim_worker *workers = pool->members + pool->first_worker, *end = pool->members + pool->size;
    for (archsim_worker *worker = workers; worker < end; worker++)
        ARCHSIM_TRY(hand_first_tasks(worker));
    for (archsim_worker *worker = workers; reclaimed && worker < end; worker++)
        ARCHSIM_TRY(archsim_watch_owner(worker));
    ARCHSIM_TRY(archsim_root_hand_out(pool));
    for (archsim_worker *worker = workers; worker < end; worker++)
        ARCHSIM_TRY(archsim_worker_proceed(worker));
    return ARCHSIM_OK;
}

static archsim_status read_entry(archsim_worker *worker, archsim_control_message *message)
{
    (void)message;
    return ++worker->pool->entered == worker->pool->size ? start(worker->pool) : ARCHSIM_OK;
}

static archsim_pool *create(archsim_engine *engine, struct archsim_pools *pools,
                            const archsim_step *step, const archsim_membership *group)
{
    archsim_pool *pool = malloc(sizeof *pool);
    if (!pool)
        return NULL;
    size_t size = (size_t)group->size,
           locals = (size_t)archsim_run_of(engine)->algorithm->program.local_count;
    *pool = (archsim_pool){.engine = engine,
                           .step = step,
                           .spec = step->pool,
                           .run = archsim_run_of(engine),
                           .all = pools,
                           .inputs.done = archsim_input_arrived,
                           .input.policy = archsim_deferrals,
                           .lanes = group->ranks,
                           .members = calloc(size, sizeof *pool->members),
                           .locals = calloc(size * locals, sizeof *pool->locals),
                           .size = group->size,
                           .chunk = 1,
                           .threshold = 1,
                           .probes = DEFAULT_PROBES,
                           .credits = DEFAULT_CREDITS,
                           .worker_credits = INT64_MAX,
                           .gain = DEFAULT_GAIN};
    archsim_ring_append(&pools->running, &pool->ring);
    return pool->members && pool->locals ? pool : NULL;
}

archsim_status archsim_pool_report_stuck(const archsim_pool *pool)
{
    return archsim_fail_at(pool->run->err, ARCHSIM_ERR_DEADLOCK, pool->step->location,
                           "every worker is reclaimed for good, with %" PRId64 " of %d tasks left; "
                           "end a <reclaim> with to=, or spare a worker with where=",
                           pool->count - pool->finished, pool->count);
}

static archsim_status check_ended(archsim_engine *engine, void *state)
{
    const struct archsim_pools *pools = state;
    if (!pools->running)
        return ARCHSIM_OK;
    const archsim_pool *pool = ARCHSIM_HOLDER(pools->running, archsim_pool, ring);
    if (pool->joined == pool->size)
        return archsim_pool_report_stuck(pool);
    int32_t absent = 0;
    while (pool->members[absent].pool)
        absent++;
    return archsim_fail_at(archsim_run_of(engine)->err, ARCHSIM_ERR_DEADLOCK, pool->step->location,
                           "rank %d never enters this pool; let all members of the group enter it",
                           pool->lanes ? pool->lanes[absent] : absent);
}

static void visit_totals(archsim_engine *engine, void *state, archsim_total_visitor *visit,
                         void *context)
{
    (void)engine;
    archsim_distribution *own = &((struct archsim_pools *)state)->totals;
    double *totals[] = {&own->control_messages, &own->tasks,    &own->moves,
                        &own->migrations,       &own->restarts, &own->lost_s};
    for (size_t i = 0; i < ARCHSIM_COUNT(totals); i++)
        visit(totals[i], context);
}

/* Only what folding and sampling have seen reaches the result. */
static void add_total(double *total, void *context)
{
    archsim_distribution **own_and_sum = context;
    *(double *)((char *)own_and_sum[1] + ((char *)total - (char *)own_and_sum[0])) += *total;
}

static bool report(archsim_engine *engine, void *state, archsim_result *result)
{
    archsim_distribution *own_and_sum[] = {&((struct archsim_pools *)state)->totals,
                                           &result->distribution};
    visit_totals(engine, state, add_total, own_and_sum);
    result->distribution.used = true;
    return true;
}

static double progress(const void *state)
{
    const struct archsim_pools *pools = state;
    if (!pools->running)
        return 0;
    const archsim_pool *pool = ARCHSIM_HOLDER(pools->running, archsim_pool, ring);
    return pool->count ? (double)pool->ended / pool->count : 0;
}

static const archsim_extension hooks = {
    sizeof(struct archsim_pools), NULL, visit_totals, check_ended, report, release, progress};

/* Where the pool that a statement's next members join is kept. NULL when memory runs out. */
static archsim_pool **site_of(struct archsim_pools *pools, int32_t statement,
                              const archsim_comm *comm)
{
    uint64_t key = (uint64_t)statement << 32 | (uint64_t)archsim_comm_context(comm);
    int64_t number = archsim_map_find(&pools->site_numbers, key);
    if (number >= 0)
        return &pools->gathering.items[number];
    if (!archsim_map_put(&pools->site_numbers, key, (int64_t)pools->gathering.count) ||
        !archsim_array_push(&pools->gathering, NULL))
        return NULL;
    return &pools->gathering.items[pools->gathering.count - 1];
}

archsim_status archsim_pool_enter(archsim_engine *engine, const archsim_pool_entry *entry)
{
    const archsim_membership *group = &entry->group;
    struct archsim_pools *pools = archsim_extension_join(engine, &hooks);
    archsim_pool **site = pools ? site_of(pools, entry->statement, group->comm) : NULL;
    if (!site || (!*site && !(*site = create(engine, pools, entry->step, group))))
        return archsim_no_memory(archsim_run_of(engine)->err);
    archsim_pool *pool = *site;
    archsim_worker *worker = &pool->members[group->member];
    if (worker->pool)
        return archsim_bad_input(archsim_run_of(engine)->err, pool->step->location,
                                 "rank %d enters this pool twice at once; take it out of the "
                                 "concurrent loop",
                                 entry->request.lane);
    size_t locals = (size_t)archsim_run_of(engine)->algorithm->program.local_count;
    *worker = (archsim_worker){.waiter.done = archsim_worker_done,
                               .pool = pool,
                               .entry = entry->request,
                               .locals = pool->locals + locals * (size_t)group->member,
                               .member = group->member,
                               .lane = entry->request.lane,
                               .alone = entry->alone,
                               .present = true,
                               .idle_since_s = archsim_now_s(engine),
                               .task = ARCHSIM_NO_TASK,
                               .mean_task_s = INFINITY,
                               .told_load = -1,
                               .sent_bytes = -1};
    for (int side = 0; side < ARCHSIM_NEIGHBOURS; side++)
        worker->neighbour_loads[side] = ARCHSIM_UNAVAILABLE;
    memcpy(worker->locals, entry->locals, locals * sizeof *worker->locals);
    pool->key = group->member == 0 ? entry->random_key : pool->key;
    pool->holders++;
    if (++pool->joined == pool->size)
        *site = NULL;
    /* Where operations queue, a process runs ahead of its cpu, and enters once that is free. */
    return archsim_control_after_cpu(worker, (archsim_control_message){.read = read_entry});
}
