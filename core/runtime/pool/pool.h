/* A running pool of tasks, for the files that make it up. */
#ifndef ARCHSIM_RUNTIME_POOL_POOL_H
#define ARCHSIM_RUNTIME_POOL_POOL_H

#include "core/base/free_list.h"
#include "core/base/map.h"
#include "core/engine/fold.h"
#include "core/engine/rules.h"
#include "core/runtime/deferred.h"

#define ARCHSIM_BECAUSE_OF_POOL "it holds a pool of tasks"

enum {
    ARCHSIM_NO_TASK = -1,
    ARCHSIM_NEIGHBOURS = 4,
    ARCHSIM_UNAVAILABLE = INT32_MAX /* as a load */
};

typedef struct archsim_pool archsim_pool;

typedef struct {
    int32_t previous, next;     /* in its queue */
    int32_t holder;             /* the member in whose queue it is; -1 on its way, or in stock */
    int32_t input_at;           /* the member that has its input */
    archsim_deferred *transfer; /* of its input; may be NULL */
    double input_bytes;
    double left, saved; /* the share of its work that is left, now and at its checkpoint */
    int32_t migrations, restarts;
    int16_t fruitless; /* restarts since it last saved something */
    bool buffered;     /* its input takes memory */
} archsim_task_record;

/** Tasks in order. Empty when zeroed. */
typedef struct {
    int32_t first, last, count;
} archsim_task_list;

/** A member of the pool. The first is also its root, which counts the finished tasks. */
typedef struct {
    archsim_waiter waiter; /* for its computations */
    archsim_pool *pool;
    archsim_request entry; /* ends when it leaves the pool */
    archsim_value *locals;
    int32_t member, lane;
    bool alone, present;
    double idle_since_s;
    archsim_task_list queue;

    int32_t task; /* that runs */
    int64_t run;  /* counts its starts and stops, by which a late control message is known */
    int64_t watched_run;
    archsim_running running;
    double started_s, nominal_s, state_bytes;
    double mean_task_s; /* as it has seen them */
    double pace_s;      /* the first task's time on it without load, where that is needed */

    int64_t unreported; /* tasks */
    double result_bytes;
    bool owes_report;
    int64_t absences; /* its goings and comings; odd while it is reclaimed */

    /* Balancing */
    uint64_t draws;
    bool asking, pushing, discouraged, reserved;
    int64_t pause, tasks_to_skip, told_load, taken_in;
    int64_t neighbour_loads[ARCHSIM_NEIGHBOURS];

    /* What the root knows of it */
    int64_t known_absences;
    archsim_ring idle_link;
    bool in_idle_queue;
    double sent_bytes, sending_s; /* of its last chunk; the bytes are negative before the first */
} archsim_worker;

/** A message between members, or a member's reminder to itself. */
typedef struct archsim_control_message {
    archsim_waiter waiter;
    archsim_status (*read)(archsim_worker *to, struct archsim_control_message *message);
    archsim_worker *from, *to, *origin;
    archsim_task_list tasks; /* that it carries */
    int32_t task;            /* that it is about */
    int64_t number, other;
    double share, seconds;
    double bytes;        /* its size */
    double sender_bytes; /* the buffers that its arrival frees */
    bool *frees;         /* of a control message with tasks: what its arrival sets to false */
} archsim_control_message;

/** Each hook may be NULL. */
typedef struct {
    const char *name;
    /* Static: give each task a holder. Without it, tasks stay where they arise. */
    archsim_status (*assign)(archsim_pool *pool);
    /* A farm: the number of tasks in the next chunk. */
    int64_t (*chunk)(archsim_pool *pool);
    /* Balancing */
    archsim_status (*on_idle)(archsim_worker *worker);
    archsim_status (*on_start)(archsim_worker *worker);
    archsim_status (*on_receipt)(archsim_worker *worker, const archsim_control_message *message);
    bool migrates;
} archsim_task_policy;

/** One pool, from when its first member enters until its last control message has been read. */
struct archsim_pool {
    archsim_ring ring;
    archsim_engine *engine;
    archsim_run_context *run;
    struct archsim_pools *all;
    const archsim_step *step;
    const archsim_pool_spec *spec;
    const archsim_task_policy *policy;
    archsim_waiter inputs;  /* hears of their arrival */
    archsim_deferred input; /* what all of them have in common */
    uint64_t key;
    const int32_t *lanes; /* NULL for all */

    archsim_worker *members;
    archsim_value *locals;
    struct archsim_bundle **parts;
    int32_t size, joined, entered;
    int32_t first_worker; /* 1 where the root takes no tasks */
    int64_t holders;      /* members that are present, and control messages under way */
    bool stays;           /* members wait for the root to end the pool */
    bool migrates;

    archsim_task_record *records;
    int32_t count, running, ended;
    int64_t finished;        /* as far as the root has heard */
    archsim_task_list stock; /* the root's, to hand out */
    archsim_ring *idle_queue;
    int32_t known_away; /* workers, as far as the root has heard */
    double sending_until_s;
    bool waits_to_send;
    int64_t chunks, batch_chunk, next_dealt, fruitless;

    int64_t chunk, threshold, probes, credits, worker_credits;
    double gain, period_s, checkpoint_s, best_pace_s;
};

/** What all pools of a run share. */
struct archsim_pools {
    archsim_ring *running;
    archsim_map site_numbers;                /* by statement and group */
    ARCHSIM_ARRAY(archsim_pool *) gathering; /* at each site; may be NULL */
    archsim_free_list free_messages;
    archsim_distribution totals;
};

extern const archsim_task_policy archsim_task_policies[];

static inline bool archsim_policy_balances(const archsim_task_policy *policy)
{
    return policy->on_idle || policy->on_start;
}

static inline int32_t archsim_worker_total(const archsim_pool *pool)
{
    return pool->size - pool->first_worker;
}

/** The worker that has a task if each has one equal run of them. */
static inline int32_t archsim_block_holder(const archsim_pool *pool, int32_t task)
{
    return pool->first_worker + (int32_t)((int64_t)task * archsim_worker_total(pool) / pool->count);
}

static inline int64_t archsim_worker_load(const archsim_worker *worker)
{
    return worker->queue.count + (worker->task != ARCHSIM_NO_TASK);
}

static inline bool archsim_worker_is_away(const archsim_worker *worker)
{
    return worker->absences % 2;
}

/* tasks.c: tasks, their inputs, and control messages */

void archsim_task_list_append(archsim_pool *pool, archsim_task_list *list, int32_t task);
void archsim_task_list_join(archsim_pool *pool, archsim_task_list *list, archsim_task_list more);

/** Take so many tasks off the front, or off the back. */
archsim_task_list archsim_task_list_take(archsim_pool *pool, archsim_task_list *list, int64_t count,
                                         bool back);

/** The environment of a task's expressions on a member. Its draws are the same on every member. */
archsim_env archsim_worker_task_env(archsim_worker *worker, int32_t task);

/** A task's cost on a member, and the time of its arithmetic on cores without load. */
archsim_status archsim_worker_task_work(archsim_worker *worker, int32_t task, archsim_work *work,
                                        double *nominal_s);

/** The size of one of the pool's parts, which may be NULL. */
archsim_status archsim_worker_task_bytes(archsim_worker *worker, int32_t task,
                                         const archsim_step *part, double *bytes);
archsim_status archsim_worker_buffer(const archsim_worker *worker, double bytes);

/** Let a task's input take memory, unless it does. */
archsim_status archsim_input_buffer(archsim_pool *pool, archsim_task_record *record);

/** Send a control message as the given part of the pool, or as a control message if that is NULL.
 */
archsim_status archsim_control_post(archsim_control_message message, const archsim_step *part);
archsim_status archsim_control_remind(archsim_worker *worker, archsim_control_message message,
                                      double delay_s);

/** A reminder for when the worker's cpu has done all that it was given. */
archsim_status archsim_control_after_cpu(archsim_worker *worker, archsim_control_message message);

/** Send a control message's tasks with all that moves along. Without its own `read`, the receiver
 * runs them.
 */
archsim_status archsim_hand_over(archsim_control_message *message);

/** Of a control message with tasks that has arrived: free what its sender kept for it. */
archsim_status archsim_control_unpack(const archsim_control_message *message);

/** Put tasks in a worker's queue, and see to their inputs. */
archsim_status archsim_worker_accept(archsim_worker *worker, archsim_task_list tasks,
                                     bool described);
archsim_status archsim_input_arrived(archsim_engine *engine, archsim_waiter *waiter, int64_t task);

/* workers.c */

/** Start the next task if the worker is free, or act on having none. */
archsim_status archsim_worker_proceed(archsim_worker *worker);
archsim_status archsim_worker_done(archsim_engine *engine, archsim_waiter *waiter, int64_t token);

/** Stop the running task, of which `kept` or more stays to be done, and put it first in the queue.
 */
archsim_status archsim_worker_interrupt(archsim_worker *worker, double kept);

/** The root takes in the finished tasks that a control message tells of, and hands out what it has.
 */
archsim_status archsim_root_read_report(archsim_worker *root, archsim_control_message *message);
archsim_status archsim_root_hand_out(archsim_pool *pool);
void archsim_root_queue_idle(archsim_worker *worker);

/** A control message to the root on the tasks that a worker has finished since its last. */
archsim_control_message archsim_worker_report(archsim_worker *worker);

/* balancing.c */

archsim_worker *archsim_random_peer(archsim_worker *worker);
archsim_status archsim_steal(archsim_worker *worker);
archsim_status archsim_steal_patiently(archsim_worker *worker);
archsim_status archsim_push(archsim_worker *worker);
archsim_status archsim_push_receipt(archsim_worker *worker, const archsim_control_message *message);
archsim_status archsim_push_while_wanted(archsim_worker *worker);
archsim_status archsim_diffuse(archsim_worker *worker);
archsim_status archsim_diffuse_receipt(archsim_worker *worker,
                                       const archsim_control_message *message);

/* migration.c: migration, checkpoints and reclaimed elements */

/** Fill in the workers' paces. */
archsim_status archsim_pool_measure(archsim_pool *pool);

/** A task has started: set the reminders to save it and to migrate it; or only the second. */
archsim_status archsim_watch_task(archsim_worker *worker);
archsim_status archsim_watch_pace(archsim_worker *worker);

/** Go or come back as the element's owner has it now, and watch for the next change. */
archsim_status archsim_watch_owner(archsim_worker *worker);

/** Tell the root whether the worker is away, and send it all that the worker has. */
archsim_status archsim_worker_evacuate(archsim_worker *worker);

/* pool.c */

archsim_status archsim_pool_leave(archsim_worker *worker);

archsim_status archsim_worker_log_idle(archsim_worker *worker);
int32_t archsim_pool_member(const archsim_pool *pool, int32_t lane);
archsim_status archsim_pool_report_stuck(const archsim_pool *pool);

/** One holder fewer; the last frees the pool. */
void archsim_pool_let_go(archsim_pool *pool);

#endif
