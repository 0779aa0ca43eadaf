/*
 * The wall clock is read in 20 ns, and every other source takes a system call. So a short lap
 * counts as all CPU time, and the longer a lap is, the more is asked about it.
 */
#include "cli/pmpi/clock.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/base/scalar.h"

enum {
    SHORT_NS = 10000,
    LONG_NS = 100000,
    BLOCK_BYTES = 512,
    LEAST_IO_BYTES = 1 << 16, /* less is a log's lines */
    MOST_CODE_BYTES = 1 << 22,
    LONGEST_FAULT_NS = 50000000,
    SCALAR_ROUNDS = 1000
};

static int64_t mark_ns, helpers_ns, first_helpers_ns, first_process_ns;
static bool has_helpers;

/* What each source said when the thread last asked it. */
static _Thread_local struct {
    bool started;
    int scheduler;
    int64_t asked_ns, cpu_ns, queued_ns;
    struct rusage usage;
} last;

int64_t trace_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t within(int64_t value, int64_t most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

/* How much longer the thread has now been ready to run with no core to run on. */
static int64_t newly_queued_ns(void)
{
    char text[96] = "";
    const char *second =
        pread(last.scheduler, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    int64_t before_ns = last.queued_ns;
    last.queued_ns = second ? strtoll(second, NULL, 10) : before_ns;
    return last.queued_ns - before_ns;
}

static int64_t newly_helped_ns(void)
{
    int64_t before_ns = helpers_ns, now_ns = trace_clock_ns(CLOCK_PROCESS_CPUTIME_ID) -
                                             trace_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    helpers_ns = now_ns > before_ns ? now_ns : before_ns;
    return helpers_ns - before_ns;
}

static void start_thread(void)
{
    last.started = true;
    last.scheduler = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    newly_queued_ns();
    getrusage(RUSAGE_THREAD, &last.usage);
    last.cpu_ns = trace_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    last.asked_ns = trace_clock_ns(CLOCK_MONOTONIC);
}

void trace_clock_start(void)
{
    first_process_ns = trace_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    newly_helped_ns();
    first_helpers_ns = helpers_ns;
    start_thread();
    mark_ns = last.asked_ns;
}

void trace_clock_overlook_io(void)
{
    getrusage(RUSAGE_THREAD, &last.usage);
}

int trace_clock_threads(void)
{
    if (!has_helpers)
        return 1;
    int (*from_openmp)(void) =
        __extension__(int (*)(void)) dlsym(RTLD_DEFAULT, "omp_get_max_threads");
    int64_t all_ns = trace_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - first_process_ns;
    int64_t own_ns = all_ns - (helpers_ns - first_helpers_ns);
    int threads = from_openmp ? from_openmp() : 1;
    if (threads == 1 && own_ns > 0)
        threads = (int)within((all_ns + own_ns / 2) / own_ns, sysconf(_SC_NPROCESSORS_CONF));
    return threads > 2 ? threads : 2;
}

static int64_t system_ns(const struct rusage *usage)
{
    return (int64_t)usage->ru_stime.tv_sec * 1000000000 + (int64_t)usage->ru_stime.tv_usec * 1000;
}

/* A thread that never gave up its core did not sleep: a hypervisor or a quota held it back. */
static void explain_absence(trace_lap *lap, int64_t absent_ns)
{
    struct rusage before = last.usage;
    getrusage(RUSAGE_THREAD, &last.usage);
    lap->queued_ns = absent_ns > SHORT_NS ? within(newly_queued_ns(), absent_ns) : 0;
    if (last.usage.ru_nvcsw == before.ru_nvcsw || absent_ns <= SHORT_NS)
        lap->queued_ns = absent_ns;
    lap->asleep_ns = absent_ns - lap->queued_ns;
    int64_t read_bytes = BLOCK_BYTES * (last.usage.ru_inblock - before.ru_inblock);
    int64_t written_bytes = BLOCK_BYTES * (last.usage.ru_oublock - before.ru_oublock);
    /* A program's first run waits for its code to be paged in, and no later one does. */
    if (lap->asleep_ns < LONGEST_FAULT_NS * (last.usage.ru_majflt - before.ru_majflt) &&
        read_bytes < MOST_CODE_BYTES && written_bytes < LEAST_IO_BYTES) {
        *lap = (trace_lap){.own_ns = lap->own_ns, .queued_ns = absent_ns};
        return;
    }
    if (read_bytes + written_bytes < LEAST_IO_BYTES)
        return;
    int64_t copying_ns = within(system_ns(&last.usage) - system_ns(&before), lap->own_ns);
    lap->read_bytes = read_bytes;
    lap->written_bytes = written_bytes;
    lap->io_ns = copying_ns + lap->asleep_ns;
    lap->own_ns -= copying_ns;
    lap->asleep_ns = 0;
}

/* The MPI library's own threads do a little now and then; a program's do much. */
static void add_helpers(trace_lap *lap)
{
    int64_t helped_ns = newly_helped_ns();
    if (helped_ns < SHORT_NS || (!has_helpers && helped_ns < lap->own_ns / 10 + LONG_NS))
        return;
    has_helpers = true;
    lap->helpers_ns = helped_ns;
    /* Waiting for them at a barrier is no sleep. They get a core as seldom as this thread does. */
    double stretch = 1 + (double)lap->queued_ns / (double)(lap->own_ns + 1);
    if (lap->asleep_ns > 0 && (double)lap->asleep_ns < stretch * (double)helped_ns)
        lap->asleep_ns = 0;
}

trace_lap trace_clock_lap(void)
{
    if (!last.started)
        start_thread();
    int64_t start_ns = mark_ns;
    mark_ns = trace_clock_ns(CLOCK_MONOTONIC);
    int64_t length_ns = mark_ns - start_ns, unasked_ns = mark_ns - last.asked_ns;
    trace_lap lap = {.own_ns = length_ns};
    if (length_ns < SHORT_NS && unasked_ns < LONG_NS)
        return lap;
    int64_t before_ns = last.cpu_ns;
    last.cpu_ns = trace_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    int64_t absent_ns = within(unasked_ns - (last.cpu_ns - before_ns), length_ns);
    lap.own_ns -= absent_ns;
    if (length_ns >= LONG_NS || absent_ns > SHORT_NS || has_helpers) {
        explain_absence(&lap, absent_ns);
        add_helpers(&lap);
        last.cpu_ns = trace_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        mark_ns = trace_clock_ns(CLOCK_MONOTONIC);
    }
    last.asked_ns = mark_ns;
    return lap;
}

double trace_scalar_per_s(void)
{
    double work = 0;
    int64_t start_ns = 0;
    /* The first pass brings the loop into the caches. */
    for (uint32_t pass = 0; pass < 2; pass++) {
        start_ns = trace_clock_ns(CLOCK_MONOTONIC);
        work = archsim_scalar_work(pass ? SCALAR_ROUNDS : 1);
    }
    return 1e9 * work / (double)(trace_clock_ns(CLOCK_MONOTONIC) - start_ns + 1);
}
