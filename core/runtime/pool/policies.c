/* The ways of handing out a pool's tasks. */
#include "core/runtime/background.h"
#include "core/runtime/pool/enter.h"
#include "core/runtime/pool/pool.h"

static archsim_status assign_blocks(archsim_pool *pool)
{
    for (int32_t task = 0; task < pool->count; task++)
        pool->records[task].holder = archsim_block_holder(pool, task);
    return ARCHSIM_OK;
}

static archsim_status assign_in_turn(archsim_pool *pool)
{
    for (int32_t task = 0; task < pool->count; task++)
        pool->records[task].holder =
            pool->first_worker + (int32_t)(task / pool->chunk % archsim_worker_total(pool));
    return ARCHSIM_OK;
}

static archsim_status speed_of(archsim_worker *worker, double *speed)
{
    ARCHSIM_TRY(archsim_lane_share(worker->pool->engine, worker->lane, speed));
    *speed /= worker->pace_s;
    return ARCHSIM_OK;
}

static archsim_status assign_by_speed(archsim_pool *pool)
{
    ARCHSIM_TRY(archsim_pool_measure(pool));
    double total = 0, so_far = 0, speed;
    for (int32_t member = pool->first_worker; member < pool->size; member++) {
        ARCHSIM_TRY(speed_of(&pool->members[member], &speed));
        total += speed;
    }
    for (int32_t member = pool->first_worker, task = 0; task < pool->count; member++) {
        ARCHSIM_TRY(speed_of(&pool->members[member], &speed));
        so_far += speed;
        for (; task < pool->count && task + 0.5 < pool->count * (so_far / total); task++)
            pool->records[task].holder = member;
    }
    return ARCHSIM_OK;
}

static int64_t fixed_chunk(archsim_pool *pool)
{
    return pool->chunk;
}

static int64_t part_of_stock(const archsim_pool *pool, int64_t parts)
{
    int64_t part = (pool->stock.count + parts - 1) / parts;
    return part > pool->chunk ? part : pool->chunk;
}

static int64_t guided_chunk(archsim_pool *pool)
{
    return part_of_stock(pool, archsim_worker_total(pool));
}

/* Each batch of one chunk for every worker takes half of what is left. */
static int64_t factoring_chunk(archsim_pool *pool)
{
    int64_t workers = archsim_worker_total(pool);
    if (pool->chunks % workers == 0)
        pool->batch_chunk = part_of_stock(pool, 2 * workers);
    return pool->batch_chunk;
}

/* The first chunks grow evenly up to the full size, so that the workers come back one by one. */
static int64_t staggered_chunk(archsim_pool *pool)
{
    int64_t workers = archsim_worker_total(pool);
    return pool->chunks < workers ? (pool->chunk * (pool->chunks + 1) + workers - 1) / workers
                                  : pool->chunk;
}

const archsim_task_policy archsim_task_policies[] = {
    {.name = "none"},
    {.name = "block", .assign = assign_blocks},
    {.name = "cyclic", .assign = assign_in_turn},
    {.name = "weighted", .assign = assign_by_speed},
    {.name = "fixed", .chunk = fixed_chunk},
    {.name = "guided", .chunk = guided_chunk},
    {.name = "factoring", .chunk = factoring_chunk},
    {.name = "staggered", .chunk = staggered_chunk},
    {.name = "sender", .on_start = archsim_push, .on_receipt = archsim_push_receipt},
    {.name = "stealing", .on_idle = archsim_steal},
    {.name = "diffusion",
     .on_idle = archsim_diffuse,
     .on_start = archsim_diffuse,
     .on_receipt = archsim_diffuse_receipt},
    {.name = "adaptive",
     .on_idle = archsim_steal_patiently,
     .on_start = archsim_push_while_wanted,
     .on_receipt = archsim_push_receipt},
    {.name = "migration", .on_idle = archsim_steal, .migrates = true},
};

const char *archsim_task_policy_name(int row)
{
    return (size_t)row < ARCHSIM_COUNT(archsim_task_policies) ? archsim_task_policies[row].name
                                                              : NULL;
}
