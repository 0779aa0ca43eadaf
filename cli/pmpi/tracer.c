/* A rank's passage in and out of MPI, and what it did in between. */
#include "cli/pmpi/tracer.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/pmpi/clock.h"
#include "cli/pmpi/phases.h"

enum {
    MOST_TALLIES = 512,
    SPIN_NS = 1000,         /* less between two polls is waiting, not work */
    LEAST_SLEEP_NS = 50000, /* less is the kernel's own delay */
    SPEED_EVERY_NS = 800000
};

static struct {
    atomic_bool recording;
    bool threaded;
    pthread_mutex_t lock;
    FILE *notes;

    int threads_inside;
    bool polling, paused, controlled, excused;
    int64_t start_ns, unmeasured_ns, longest_queued_ns;
    float scalar_per_s;
    trace_lap unwritten;
    archsim_rank_summary summary;
    archsim_rank_note tallies[MOST_TALLIES];
    size_t tally_count;
} self = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local struct {
    const char *name; /* NULL outside MPI */
    const void *frame;
    bool in_vain, unmodelled, has_action;
    const char *io; /* the action, if it reads or writes a file */
    int64_t io_bytes;
} call;

void *trace_next(void *_Atomic *cache, const char *name)
{
    if (!*cache)
        *cache = dlsym(RTLD_NEXT, name);
    if (!*cache) {
        fprintf(stderr, "archsim record: the MPI library has no %s\n", name);
        abort();
    }
    return *cache;
}

static void write_io(const char *action, int64_t bytes, int64_t ns)
{
    trace_line(action);
    trace_number(bytes);
    trace_number(ns);
    self.summary.io_ns += ns;
}

static void write_stretch(void)
{
    trace_lap lap = self.unwritten;
    self.unwritten = (trace_lap){0};
    int64_t phase = trace_phase_end(trace_site_of(call.frame), lap.own_ns + lap.helpers_ns);
    if (phase < 0)
        trace_abandon("out of memory");
    trace_stretch((archsim_stretch){(uint32_t)phase, (float)lap.own_ns, (float)lap.helpers_ns,
                                    self.scalar_per_s});
    self.scalar_per_s = 0;
    if (lap.asleep_ns >= LEAST_SLEEP_NS) {
        char line[48];
        snprintf(line, sizeof line, "sleep %" PRId64 "e-9", lap.asleep_ns);
        trace_line(line);
        self.summary.asleep_ns += lap.asleep_ns;
    }
    if (lap.read_bytes > 0)
        write_io("read", lap.read_bytes, lap.written_bytes > 0 ? lap.io_ns / 2 : lap.io_ns);
    if (lap.written_bytes > 0)
        write_io("write", lap.written_bytes, lap.read_bytes > 0 ? lap.io_ns / 2 : lap.io_ns);
}

void trace_action(const char *name)
{
    if (!call.has_action)
        write_stretch();
    call.has_action = true;
    trace_line(name);
}

static void lock(void)
{
    if (self.threaded)
        pthread_mutex_lock(&self.lock);
}

static void unlock(void)
{
    if (self.threaded)
        pthread_mutex_unlock(&self.lock);
}

static void tally(const char *name)
{
    size_t i = 0;
    while (i < self.tally_count && strcmp(self.tallies[i].name, name) != 0)
        i++;
    if (i == self.tally_count && i + 1 < MOST_TALLIES)
        snprintf(self.tallies[self.tally_count++].name, sizeof self.tallies[i].name, "%s", name);
    self.tallies[i].kind = ARCHSIM_NOTE_UNMODELLED;
    self.tallies[i].count++;
}

static trace_lap next_lap(void)
{
    trace_lap lap = trace_clock_lap();
    self.summary.queued_ns += lap.queued_ns;
    if (lap.queued_ns > self.longest_queued_ns)
        self.longest_queued_ns = lap.queued_ns;
    return self.paused ? (trace_lap){0} : lap;
}

static void keep(trace_lap lap)
{
    self.unwritten.own_ns += lap.own_ns;
    self.unwritten.helpers_ns += lap.helpers_ns;
    self.unwritten.asleep_ns += lap.asleep_ns;
    self.unwritten.io_ns += lap.io_ns;
    self.unwritten.read_bytes += lap.read_bytes;
    self.unwritten.written_bytes += lap.written_bytes;
}

static void end_computation(void)
{
    int64_t longest_queued_ns = self.longest_queued_ns;
    trace_sampling_pause();
    trace_lap lap = next_lap();
    /* On a crowded core, a lock in the kernel may wait as long for its holder as a rank does for
     * its turn. That is rare, and a program's own sleeps recur or are longer. */
    if (lap.asleep_ns >= LEAST_SLEEP_NS && lap.asleep_ns < longest_queued_ns && !self.excused) {
        self.excused = true;
        lap.asleep_ns = 0;
    }
    if ((self.unmeasured_ns += lap.own_ns) >= SPEED_EVERY_NS) {
        self.scalar_per_s = (float)trace_scalar_per_s();
        self.unmeasured_ns = 0;
    }
    trace_phase_pause(lap.own_ns + lap.helpers_ns);
    if (self.polling)
        lap.asleep_ns = 0; /* a nap between two polls is waiting too */
    if (!self.polling || lap.own_ns >= SPIN_NS)
        keep(lap);
}

bool trace_enter(const char *name, const void *frame)
{
    if (!self.recording || call.name)
        return false;
    call.name = name;
    call.frame = frame;
    call.in_vain = call.unmodelled = call.has_action = false;
    call.io = NULL;
    lock();
    if (self.threads_inside++ == 0)
        end_computation();
    else if (!self.paused)
        tally("overlap_of_threads");
    unlock();
    return true;
}

bool trace_returned(bool succeeded)
{
    lock();
    self.summary.calls += !self.paused;
    if (!succeeded)
        trace_unmodelled();
    return succeeded;
}

void trace_polled_in_vain(void)
{
    call.in_vain = true;
}

void trace_unmodelled(void)
{
    call.unmodelled = true;
}

void trace_io(const char *action, int64_t bytes)
{
    call.io = action;
    call.io_bytes = bytes;
}

void trace_leave(void)
{
    bool is_last = --self.threads_inside == 0;
    if (call.io && !self.paused)
        write_stretch();
    trace_lap inside = is_last ? next_lap() : (trace_lap){0};
    if (call.io && !self.paused)
        write_io(call.io, call.io_bytes, inside.own_ns + inside.asleep_ns + inside.io_ns);
    if (call.unmodelled && !self.paused) {
        tally(call.name);
        keep(inside);
    } else {
        self.unwritten.helpers_ns += inside.helpers_ns;
    }
    self.polling = call.in_vain;
    if (is_last && !self.paused && trace_phase_begin())
        next_lap();
    unlock();
    call.name = NULL;
}

bool trace_is_paused(void)
{
    return self.paused;
}

bool trace_control(bool counts)
{
    bool restarts = !self.controlled && counts;
    self.controlled = true;
    self.paused = !counts;
    if (!restarts)
        return false;
    trace_output_restart();
    trace_line("init");
    self.unwritten = (trace_lap){0};
    self.summary = (archsim_rank_summary){.ranks = self.summary.ranks};
    self.tally_count = 0;
    memset(self.tallies, 0, sizeof self.tallies);
    self.start_ns = trace_clock_ns(CLOCK_MONOTONIC);
    return true;
}

void trace_start(int rank, int ranks, bool threaded)
{
    const char *folder = getenv(ARCHSIM_RECORD_VARIABLE);
    if (!folder || !(self.notes = trace_output_open(folder, rank)))
        return;
    self.summary.ranks = ranks;
    self.threaded = threaded;
    self.recording = true;
    trace_line("init");
    trace_phases_start(rank);
    trace_clock_start();
    self.start_ns = trace_clock_ns(CLOCK_MONOTONIC);
}

void trace_finish(void)
{
    self.summary.elapsed_ns = trace_clock_ns(CLOCK_MONOTONIC) - self.start_ns;
    self.summary.threads = trace_clock_threads();
    self.summary.memory_bytes = trace_memory_bytes();
    gethostname(self.summary.host, sizeof self.summary.host - 1);
    trace_action("finalize");
    trace_phases_finish(self.notes);
    fwrite(self.tallies, sizeof *self.tallies, self.tally_count, self.notes);
    trace_output_close(&self.summary);
    self.recording = false;
}
