#include "cli/common/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cli/common/progress.h"
#include "core/base/array.h"

static const archsim_outfile *_Atomic guarded;
static atomic_size_t guarded_count;
static atomic_bool held;
static atomic_int waiting;

/* Dying of the signal, and not by exit, tells a shell loop to stop too. */
static void stop(int number)
{
    if (held) {
        waiting = number;
        return;
    }
    for (size_t i = 0; i < guarded_count; i++) {
        if (guarded[i].staged)
            unlink(guarded[i].staged);
    }
    cli_progress_clear();
    signal(number, SIG_DFL);
    raise(number);
}

void cli_signals_install(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};
    for (size_t i = 0; i < ARCHSIM_COUNT(endings); i++) {
        /* Without SA_RESTART, so that a held signal breaks a wait for a pipe's other end. */
        struct sigaction action = {.sa_handler = stop}, before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a write past ulimit -f then fails as on a full disk */
}

void cli_signals_guard(const archsim_outfile *files, size_t count)
{
    guarded_count = 0;
    guarded = files;
    guarded_count = count;
}

void cli_signals_hold(void)
{
    held = true;
}

bool cli_signals_waiting(void *context)
{
    (void)context;
    return waiting != 0;
}

void cli_signals_release(void)
{
    held = false;
    if (waiting)
        stop(waiting);
}
