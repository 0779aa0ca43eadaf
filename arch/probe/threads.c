/* Threads that are each bound to a core, and that all start or none. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "arch/probe/probe.h"

typedef struct {
    const archsim_probe *probe;
    void (*work)(void *item);
    pthread_mutex_t gate;
    bool complete;
} thread_group;

typedef struct {
    pthread_t thread;
    thread_group *thread_group;
    int core;
    void *item;
} member;

static void *serve(void *argument)
{
    const member *self = argument;
    hwloc_topology_t topology = self->thread_group->probe->topology;
    hwloc_obj_t core =
        hwloc_get_obj_by_type(topology, archsim_hwloc_core_type(topology), (unsigned)self->core);
    /* If binding is refused, the scheduler still spreads busy threads. */
    hwloc_set_cpubind(topology, core->cpuset, HWLOC_CPUBIND_THREAD);
    pthread_mutex_lock(&self->thread_group->gate);
    pthread_mutex_unlock(&self->thread_group->gate);
    if (self->thread_group->complete)
        self->thread_group->work(self->item);
    return NULL;
}

archsim_status archsim_probe_threads(const archsim_probe *probe, const int *cores, size_t count,
                                     void (*work)(void *item), void *items, size_t item_size,
                                     archsim_error *err)
{
    member *members = calloc(count, sizeof *members);
    if (!members)
        return archsim_no_memory(err);
    thread_group all = {probe, work, PTHREAD_MUTEX_INITIALIZER, false};
    pthread_mutex_lock(&all.gate);
    size_t started = 0;
    int fault = 0;
    while (started < count && !fault) {
        member *next = &members[started];
        *next = (member){.thread_group = &all,
                         .core = cores ? cores[started] : (int)started,
                         .item = (char *)items + started * item_size};
        fault = pthread_create(&next->thread, NULL, serve, next);
        started += !fault;
    }
    all.complete = !fault;
    pthread_mutex_unlock(&all.gate);
    for (size_t i = 0; i < started; i++)
        pthread_join(members[i].thread, NULL);
    free(members);
    if (fault)
        return archsim_fail(err, ARCHSIM_ERR_LIMIT, "cannot start a thread on each core: %s",
                            strerror(fault));
    return ARCHSIM_OK;
}
