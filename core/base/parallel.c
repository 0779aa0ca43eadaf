#include "core/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "core/base/fail.h"

enum {
    STACK_BYTES = 8 << 20 /* as the main thread usually has, whatever ulimit says */
};

typedef struct {
    const archsim_workers *workers;
    const archsim_work_list *work;
    pthread_mutex_t lock; /* guards the rest */
    size_t next, done;
    size_t first_failed; /* the count, while none has */
    archsim_status status;
    archsim_error *err;
} work_queue;

typedef struct {
    work_queue *queue;
    int index;
    pthread_t thread;
} worker;

int archsim_worker_count(const archsim_workers *workers)
{
    if (!workers)
        return 1;
    int jobs = workers->jobs;
    if (jobs <= 0) {
        /* The affinity mask, because a batch job may have only some of its node's cores. */
        cpu_set_t cores;
        jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    }
    return jobs < ARCHSIM_MAX_JOBS ? jobs : ARCHSIM_MAX_JOBS;
}

static archsim_status run_item(const work_queue *queue, size_t item, int index, archsim_error *err)
{
    const archsim_workers *workers = queue->workers;
    const archsim_work_list *work = queue->work;
    if (workers->cancelled && workers->cancelled(workers->context))
        return archsim_fail(err, ARCHSIM_ERR_CANCELLED, "cancelled");
    void *result = work->results ? (char *)work->results + item * work->result_size : NULL;
    return work->run(work->context, item, index, result, err);
}

/* Items start in order and always end, so all before a failed one have been tried. */
static void *drain(void *argument)
{
    const worker *self = argument;
    work_queue *queue = self->queue;
    archsim_error err = {{0}};
    pthread_mutex_lock(&queue->lock);
    while (queue->next < queue->first_failed) {
        size_t item = queue->next++;
        pthread_mutex_unlock(&queue->lock);
        archsim_status status = run_item(queue, item, self->index, &err);
        pthread_mutex_lock(&queue->lock);
        if (status == ARCHSIM_OK && queue->workers->progress) {
            queue->workers->progress(queue->workers->context, queue->work->label, ++queue->done,
                                     queue->work->count);
        } else if (status != ARCHSIM_OK && item < queue->first_failed) {
            queue->first_failed = item;
            queue->status = archsim_fail(queue->err, status, "%s", err.message);
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

/* Returns how many workers there are, the caller included: those that start do all the work. */
static size_t start_threads(worker *threads, size_t wanted)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return 1;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t started = 1;
    for (; started < wanted; started++) {
        threads[started] = (worker){.queue = threads[0].queue, .index = (int)started};
        if (pthread_create(&threads[started].thread, &attributes, drain, &threads[started]) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
    return started;
}

archsim_status archsim_parallel_run(const archsim_workers *workers, const archsim_work_list *work,
                                    archsim_error *err)
{
    static const archsim_workers alone = {.jobs = 1};
    if (work->count == 0)
        return ARCHSIM_OK;
    if (!workers)
        workers = &alone;
    if (workers->execute)
        return workers->execute(workers, work, err);

    size_t wanted = (size_t)archsim_worker_count(workers);
    wanted = wanted < work->count ? wanted : work->count;
    worker *threads = calloc(wanted, sizeof *threads);
    if (!threads)
        return archsim_no_memory(err);
    work_queue queue = {.workers = workers,
                        .work = work,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .first_failed = work->count,
                        .err = err};
    threads[0].queue = &queue;
    size_t started = start_threads(threads, wanted);
    drain(&threads[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(threads[i].thread, NULL);
    pthread_mutex_destroy(&queue.lock);
    free(threads);
    return queue.status;
}
