#include "cli/pmpi/phases.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "algo/record/exchange.h"
#include "cli/pmpi/clock.h"
#include "core/base/array.h"
#include "core/base/map.h"

enum {
    SAMPLE_NS = 4000000,
    KEPT_SAMPLES = 12,
    LEAST_WATCHED_NS = 50000,
    SURELY_WATCHED_NS = 5000000,
    WATCHING_SHARE = 200, /* it may take one part in so many of the computation */
    FIRST_TURN_NS = 2000000,
    TURN_GROWTH = 3,
    FLUSHING_BYTES = 1 << 19
};

typedef struct {
    uint64_t after;
    trace_site before;
    int64_t successor; /* the phase that came next the last time, or -1 */
    int64_t next_long,
        calls_to_next_long; /* likewise, of a long one: the next such, and how far off */
    int64_t last_ns, touched_bytes, probed_ns;
    double total_ns, total_squares; /* of its times */
    int64_t sample_count;
    uintptr_t samples[KEPT_SAMPLES];
} phase;

static ARCHSIM_ARRAY(phase) phases;
static archsim_map phase_numbers;
static int64_t previous = -1, previous_long = -1, calls_since_long;
static int64_t computed_ns, watching_ns, turn_ns, first_bytes;
static uint64_t draws;
static bool watching;
static int64_t touched_bytes = -1, probed_ns, marked_bytes;

static timer_t timer;
static bool has_timer;
static volatile sig_atomic_t computing, pending_count;
static volatile uintptr_t pending[KEPT_SAMPLES];

static void take_sample(int signal, siginfo_t *about, void *context)
{
    (void)signal, (void)about;
    const mcontext_t *registers = &((const ucontext_t *)context)->uc_mcontext;
#if defined(__x86_64__)
    uintptr_t address = (uintptr_t)registers->gregs[REG_RIP];
#elif defined(__aarch64__)
    uintptr_t address = registers->pc;
#else
    uintptr_t address = !registers;
#endif
    if (!computing || !address)
        return;
    int count = pending_count++;
    uint64_t slot = count < KEPT_SAMPLES ? (uint64_t)count
                                         : archsim_mix((uint64_t)count) % ((uint64_t)count + 1);
    if (slot < KEPT_SAMPLES)
        pending[slot] = address;
}

/* The timer runs on the thread's CPU time, so it never wakes a call that sleeps. A program with a
 * profiler of its own keeps it. */
static void start_sampling(void)
{
    struct sigaction old, new = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    event._sigev_un._tid = gettid();
    has_timer = sigaction(SIGPROF, NULL, &old) == 0 && old.sa_handler == SIG_DFL &&
                sigaction(SIGPROF, &new, NULL) == 0 &&
                timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    if (has_timer)
        timer_settime(timer, 0, &(struct itimerspec){{0, SAMPLE_NS}, {0, SAMPLE_NS}}, NULL);
}

/* A line such as "RssAnon:   120 kB" of a file in /proc. */
static int64_t stated_bytes(const char *path, const char *key)
{
    char text[4096] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    const char *line = file >= 0 && read(file, text, sizeof text - 1) > 0 ? strstr(text, key) : 0;
    if (file >= 0)
        close(file);
    return line ? 1024 * strtoll(line + strlen(key), NULL, 10) : 0;
}

int64_t trace_memory_bytes(void)
{
    static const char status[] = "/proc/self/status";
    int64_t bytes = stated_bytes(status, "VmHWM:") - stated_bytes(status, "RssFile:") -
                    stated_bytes(status, "RssShmem:") - first_bytes;
    return bytes > 0 ? bytes : 0;
}

void trace_phases_start(int rank)
{
    draws = (uint64_t)rank;
    turn_ns = (int64_t)(FIRST_TURN_NS * (1 + (TURN_GROWTH - 1) * archsim_draw(&draws)));
    first_bytes = trace_memory_bytes();
    start_sampling();
    computing = true;
}

static int64_t referenced_bytes(void)
{
    return stated_bytes("/proc/self/smaps_rollup", "Referenced:");
}

/* Only the process's own pages: other processes mark those of shared libraries too.
 *
 * The processor marks a page as used only when the TLB lacks it. Changing the protection of many
 * pages makes the kernel empty the TLB. */
static bool forget_used_pages(void)
{
    int file = open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool cleared = write(file, "2", 1) == 1;
    close(file);
    marked_bytes = referenced_bytes();
    static void *pages;
    if (!pages)
        pages = mmap(NULL, FLUSHING_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return cleared && mprotect(pages, FLUSHING_BYTES, PROT_READ | PROT_WRITE) == 0 &&
           mprotect(pages, FLUSHING_BYTES, PROT_NONE) == 0;
}

/* The length of the occurrences that have most of a phase's time. Where one call site ends both a
 * long kernel and short copies, the copies say nothing of the kernel's traffic. */
static double typical_ns(const phase *p)
{
    return p->total_ns > 0 ? p->total_squares / p->total_ns : 0;
}

/* Watching costs the more, the more memory a rank has. Ranks draw different phases, and the longer
 * ones more often. A short run's set-up would use up its share, so each rank also has turns, ever
 * further apart. */
static bool is_worth_watching(void)
{
    if (previous_long < 0 ||
        phases.items[previous_long].calls_to_next_long != calls_since_long + 1 ||
        (WATCHING_SHARE * watching_ns > computed_ns && computed_ns < turn_ns))
        return false;
    const phase *expected = &phases.items[phases.items[previous_long].next_long];
    return expected->probed_ns == 0 &&
           archsim_draw(&draws) * SURELY_WATCHED_NS < typical_ns(expected);
}

bool trace_phase_begin(void)
{
    if (is_worth_watching()) {
        while (turn_ns <= computed_ns)
            turn_ns *= TURN_GROWTH;
        watching_ns -= trace_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        watching = forget_used_pages();
        watching_ns += trace_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    }
    computing = true;
    return watching;
}

void trace_sampling_pause(void)
{
    computing = false;
}

void trace_phase_pause(int64_t all_ns)
{
    computed_ns += all_ns;
    if (!watching)
        return;
    watching = false;
    watching_ns -= trace_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    touched_bytes = referenced_bytes() - marked_bytes;
    probed_ns = all_ns;
    watching_ns += trace_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static int64_t find_phase(trace_site site)
{
    int64_t expected = previous < 0 ? -1 : phases.items[previous].successor;
    if (expected >= 0 && phases.items[expected].before.hash == site.hash)
        return expected;
    uint64_t after = previous < 0 ? 0 : phases.items[previous].before.hash;
    uint64_t key = archsim_hash(after, site.hash);
    int64_t number = archsim_map_find(&phase_numbers, key);
    if (number >= 0)
        return number;
    number = (int64_t)phases.count;
    bool stored =
        archsim_array_push(&phases, (phase){.after = after, .before = site, .successor = -1}) &&
        archsim_map_put(&phase_numbers, key, number);
    return stored ? number : -1;
}

int64_t trace_phase_end(trace_site site, int64_t all_ns)
{
    int64_t number = site.hash ? find_phase(site) : -1;
    if (number < 0)
        return -1;
    if (previous >= 0)
        phases.items[previous].successor = number;
    phase *ended = &phases.items[previous = number];
    calls_since_long++;
    if (all_ns >= LEAST_WATCHED_NS) {
        if (previous_long >= 0) {
            phases.items[previous_long].next_long = number;
            phases.items[previous_long].calls_to_next_long = calls_since_long;
        }
        previous_long = number;
        calls_since_long = 0;
    }
    if (touched_bytes >= 0 && probed_ns >= LEAST_WATCHED_NS &&
        (double)probed_ns > typical_ns(ended) / 2) {
        ended->touched_bytes += touched_bytes;
        /* Marking the pages again slows a phase that is watched. */
        ended->probed_ns += ended->last_ns > probed_ns / 4 && ended->last_ns < probed_ns
                                ? ended->last_ns
                                : probed_ns;
    }
    touched_bytes = -1;
    ended->last_ns = all_ns;
    ended->total_ns += (double)all_ns;
    ended->total_squares += (double)all_ns * (double)all_ns;
    for (int i = 0; i < pending_count && i < KEPT_SAMPLES; i++) {
        int64_t slot = ended->sample_count++;
        if (slot >= KEPT_SAMPLES)
            slot = (int64_t)(archsim_draw(&draws) * (double)ended->sample_count);
        if (slot < KEPT_SAMPLES)
            ended->samples[slot] = pending[i];
    }
    pending_count = 0;
    return number;
}

void trace_phases_finish(FILE *notes)
{
    if (has_timer)
        timer_delete(timer);
    for (size_t i = 0; i < phases.count; i++) {
        const phase *p = &phases.items[i];
        archsim_rank_note note = {.kind = ARCHSIM_NOTE_PHASE,
                                  .phase = (uint32_t)i,
                                  .after = p->after,
                                  .before = p->before.hash,
                                  .touched_bytes = (double)p->touched_bytes,
                                  .probed_ns = (double)p->probed_ns};
        trace_function_name(p->before.caller, note.name, sizeof note.name);
        fwrite(&note, sizeof note, 1, notes);
        note.kind = ARCHSIM_NOTE_SAMPLES;
        note.count = 1;
        for (int64_t j = 0; j < p->sample_count && j < KEPT_SAMPLES; j++) {
            trace_function_name(p->samples[j], note.name, sizeof note.name);
            fwrite(&note, sizeof note, 1, notes);
        }
    }
}
