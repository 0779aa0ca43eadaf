/* Arithmetic, cache and memory rates, on one core and on all. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "arch/probe/probe.h"
#include "core/base/meter.h"

enum {
    TRIALS = 8,
    LEAST_SLOTS = 20,
    LEAST_MEMORY_BYTES = 256 << 20,
    CACHES_IN_MEMORY = 8 /* so much larger a working set gets next to nothing from a cache */
};

typedef struct {
    archsim_exercise exercise;
    size_t slots;
    pthread_barrier_t ready;
    int64_t start_ns;
} trial;

typedef struct {
    trial *trial;
    double *rates;
    double busy_s;
    bool starved;
} runner;

typedef struct {
    archsim_probe *probe;
    size_t slots;
    double busy_s, offered_s;
    archsim_error *err;
} session;

static double thread_time_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The thread's first touch puts the pages in its own memory. */
static double *touched(size_t bytes)
{
    double *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr): so POSIX defines it */
        return NULL;
    madvise(data, bytes, MADV_HUGEPAGE);
    for (size_t i = 0; i < bytes / sizeof *data; i++)
        data[i] = 1;
    return data;
}

static void run(void *item)
{
    runner *self = item;
    trial *shared = self->trial;
    archsim_exercise exercise = shared->exercise;
    self->starved = exercise.bytes > 0 && !(exercise.data = touched(exercise.bytes));
    if (pthread_barrier_wait(&shared->ready) != 0)
        shared->start_ns = archsim_clock_ns();
    pthread_barrier_wait(&shared->ready);
    if (self->starved)
        return;
    double before_s = thread_time_s();
    archsim_measure_rates(exercise, shared->start_ns, self->rates, shared->slots);
    self->busy_s = thread_time_s() - before_s;
    if (exercise.data)
        munmap(exercise.data, exercise.bytes);
}

static archsim_status add_up(session *s, const runner *runners, size_t count, double *rate)
{
    for (size_t i = 0; i < count; i++) {
        if (runners[i].starved)
            return archsim_no_memory(s->err);
        for (size_t slot = 0; i > 0 && slot < s->slots; slot++)
            runners[0].rates[slot] += runners[i].rates[slot];
        s->busy_s += runners[i].busy_s;
        s->offered_s += 1e-9 * ARCHSIM_SLOT_NS * (double)s->slots;
    }
    *rate = archsim_undisturbed(runners[0].rates, s->slots);
    return ARCHSIM_OK;
}

/* The rate of the first `cores` together. */
static archsim_status measure(session *s, archsim_exercise exercise, int cores, double *rate)
{
    size_t count = (size_t)cores;
    trial shared = {.exercise = exercise, .slots = s->slots};
    runner *runners = calloc(count, sizeof *runners);
    double *rates = calloc(count * s->slots, sizeof *rates);
    archsim_status status;
    if (!runners || !rates || pthread_barrier_init(&shared.ready, NULL, (unsigned)cores) != 0) {
        status = archsim_no_memory(s->err);
        goto done;
    }
    for (size_t i = 0; i < count; i++)
        runners[i] = (runner){.trial = &shared, .rates = rates + i * s->slots};
    /* On a busy computer, a short trial may be over before any thread has had its turn. */
    do {
        status =
            archsim_probe_threads(s->probe, NULL, count, run, runners, sizeof *runners, s->err);
        if (status == ARCHSIM_OK)
            status = add_up(s, runners, count, rate);
    } while (status == ARCHSIM_OK && *rate == 0);
    pthread_barrier_destroy(&shared.ready);
done:
    free(runners);
    free(rates);
    return status;
}

static archsim_exercise stream_of(double bytes)
{
    size_t steps = (size_t)fmax(1, bytes / ARCHSIM_STREAM_STEP_BYTES);
    return (archsim_exercise){.kind = ARCHSIM_STREAM, .bytes = steps * ARCHSIM_STREAM_STEP_BYTES};
}

static archsim_status measure_arithmetic(session *s)
{
    archsim_probe *probe = s->probe;
    double doubles, floats, scalar;
    ARCHSIM_TRY(measure(s, (archsim_exercise){.kind = ARCHSIM_DOUBLE_FLOPS}, 1, &doubles));
    ARCHSIM_TRY(measure(s, (archsim_exercise){.kind = ARCHSIM_FLOAT_FLOPS}, 1, &floats));
    ARCHSIM_TRY(measure(s, (archsim_exercise){.kind = ARCHSIM_SCALAR}, 1, &scalar));
    archsim_probe_set(probe, ARCHSIM_CORE_SCALAR, scalar, ARCHSIM_MEASURED);
    archsim_probe_set(probe, ARCHSIM_CORE_FLOPS, doubles, ARCHSIM_MEASURED);
    archsim_probe_set(probe, ARCHSIM_FLOAT_RATIO, floats / doubles, ARCHSIM_MEASURED);
    return measure(s, (archsim_exercise){.kind = ARCHSIM_DOUBLE_FLOPS}, probe->cores,
                   &probe->all_cores_flops);
}

/* A quarter of the last cache is past the inner ones, and leaves room for other tenants. */
static archsim_status measure_cache(session *s, double cache_bytes, int caches)
{
    archsim_probe *probe = s->probe;
    double one, all;
    ARCHSIM_TRY(measure(s, stream_of(cache_bytes / 4), 1, &one));
    ARCHSIM_TRY(measure(s, stream_of(cache_bytes / 2 * caches / probe->cores), probe->cores, &all));
    archsim_probe_set(probe, ARCHSIM_CACHE_BANDWIDTH, one, ARCHSIM_MEASURED);
    archsim_probe_set(probe, ARCHSIM_CACHE_SHARING, fmin(1, all / (one * probe->cores)),
                      ARCHSIM_MEASURED);
    return ARCHSIM_OK;
}

static archsim_status measure_memory(session *s, double cache_bytes, int caches)
{
    archsim_probe *probe = s->probe;
    double most_bytes = (double)hwloc_get_root_obj(probe->topology)->total_memory / 4, one, all;
    double bytes = fmax(LEAST_MEMORY_BYTES, CACHES_IN_MEMORY * cache_bytes);
    if (most_bytes == 0)
        most_bytes = INFINITY;
    ARCHSIM_TRY(measure(s, stream_of(fmin(bytes, most_bytes)), 1, &one));
    bytes = fmin(fmax(bytes, CACHES_IN_MEMORY * cache_bytes * caches), most_bytes);
    ARCHSIM_TRY(measure(s, stream_of(bytes / probe->cores), probe->cores, &all));
    archsim_probe_set(probe, ARCHSIM_CORE_BANDWIDTH, one, ARCHSIM_MEASURED);
    archsim_probe_set(probe, ARCHSIM_MEMORY_BANDWIDTH, fmax(one, all / probe->domains),
                      ARCHSIM_MEASURED);
    archsim_probe_set(probe, ARCHSIM_MEMORY_EFFICIENCY, 1, ARCHSIM_MEASURED);
    return ARCHSIM_OK;
}

archsim_status archsim_probe_speeds(archsim_probe *probe, double seconds, archsim_error *err)
{
    session s = {probe, (size_t)fmax(LEAST_SLOTS, 1e9 * seconds / TRIALS / ARCHSIM_SLOT_NS),
                 .err = err};
    hwloc_obj_type_t type = archsim_hwloc_last_cache(probe->topology);
    int caches = type == HWLOC_OBJ_TYPE_MAX ? 0 : hwloc_get_nbobjs_by_type(probe->topology, type);
    double cache_bytes =
        caches > 0 ? (double)hwloc_get_obj_by_type(probe->topology, type, 0)->attr->cache.size : 0;
    ARCHSIM_TRY(measure_arithmetic(&s));
    ARCHSIM_TRY(measure_cache(&s, cache_bytes, caches));
    ARCHSIM_TRY(measure_memory(&s, cache_bytes, caches));
    double share =
        probe->all_cores_flops / (probe->cores * probe->figures[ARCHSIM_CORE_FLOPS].value);
    if (s.busy_s < 0.9 * s.offered_s)
        return archsim_probe_remark(
            probe, err,
            "other programs took %.0f%% of the cores' time, so the figures for all "
            "cores may be low; probe again when the computer is idle",
            100 * (1 - s.busy_s / s.offered_s));
    if (share < 0.9)
        return archsim_probe_remark(
            probe, err,
            "all cores together reach %.0f%% of the peak of each alone; for work "
            "at that peak, lower core_flops with -D",
            100 * share);
    return ARCHSIM_OK;
}
