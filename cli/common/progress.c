#include "cli/common/progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/meter.h"

#define WIPE_LINE "\r\033[K"

static const double first_delay_s = 0.3, redraw_s = 0.1;
static const char full_bar[] = "##############################";

static double next_draw_s;
static volatile sig_atomic_t showing;

static void draw(void *context, const char *label, size_t done, size_t total)
{
    (void)context;
    if (1e-9 * (double)archsim_clock_ns() < next_draw_s)
        return;
    next_draw_s = 1e-9 * (double)archsim_clock_ns() + redraw_s;
    showing = 1;
    size_t width = sizeof full_bar - 1;
    fprintf(stderr, WIPE_LINE "%.24s [%-*.*s] %zu/%zu", label ? label : "", (int)width,
            (int)(width * done / total), full_bar, done, total);
}

void cli_progress_attach(archsim_workers *workers)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return;
    next_draw_s = 1e-9 * (double)archsim_clock_ns() + first_delay_s;
    workers->progress = draw;
}

void cli_warn_of_slow_loop(void *context, const char *file, int line, double operations)
{
    (void)context;
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&warned))
        return;
    fprintf(stderr,
            "%swarning: %s:%d: this loop's iterations differ so far, and %.0f million operations "
            "are still to simulate; for a quicker estimate, add --sample-loops 100\n",
            showing ? WIPE_LINE : "", file, line, operations / 1e6);
}

void cli_progress_clear(void)
{
    if (showing && write(STDERR_FILENO, WIPE_LINE, sizeof WIPE_LINE - 1) > 0)
        showing = 0;
}
