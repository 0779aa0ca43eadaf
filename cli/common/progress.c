#include "cli/common/progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/meter.h"

#define WIPE_LINE "\r\033[K"

static const double first_delay_s = 0.3, redraw_s = 0.1, long_run_s = 1;
static const char full_bar[] = "##############################";

static double next_draw_s;
static atomic_flag drawing = ATOMIC_FLAG_INIT;
static volatile sig_atomic_t showing;

/** When and where a stretch of steady progress began. */
typedef struct {
    double time_s, share, latest_share;
} start;

static void draw(start *from, const char *label, double share, const char *count)
{
    double now_s = 1e-9 * (double)archsim_clock_ns();
    if (from->time_s == 0 || share < from->latest_share)
        *from = (start){now_s, share, share};
    from->latest_share = share;
    if (atomic_flag_test_and_set(&drawing))
        return;
    /* A simulation within a list shows only if it is long itself. */
    if (now_s >= next_draw_s && (*count || now_s - from->time_s > long_run_s)) {
        next_draw_s = now_s + redraw_s;
        showing = 1;
        int width = (int)sizeof full_bar - 1;
        fprintf(stderr, WIPE_LINE "%.24s [%-*.*s]%s", label, width, (int)(width * share), full_bar,
                count);
        double left_s = (now_s - from->time_s) * (1 - share) / (share - from->share);
        if (share > from->share && left_s >= 1)
            fprintf(stderr, ", up to %.0f %s left", left_s < 100 ? left_s : left_s / 60,
                    left_s < 100 ? "s" : "min");
    }
    atomic_flag_clear(&drawing);
}

static void draw_list(void *context, const char *label, size_t done, size_t total)
{
    (void)context;
    static start from;
    char count[48];
    snprintf(count, sizeof count, " %zu/%zu", done, total);
    draw(&from, label ? label : "", (double)done / (double)total, count);
}

void cli_progress_of_run(void *context, double share)
{
    (void)context;
    static _Thread_local start from;
    draw(&from, "simulating", share, "");
}

void cli_progress_attach(archsim_workers *workers)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return;
    next_draw_s = 1e-9 * (double)archsim_clock_ns() + first_delay_s;
    workers->progress = draw_list;
}

void cli_warn_of_slow_loop(void *context, const char *file, int line, double operations)
{
    (void)context;
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&warned))
        return;
    fprintf(stderr,
            "%swarning: %s:%d: this loop can be neither folded nor sampled, and %.0f million "
            "operations are still to simulate\n",
            showing ? WIPE_LINE : "", file, line, operations / 1e6);
}

void cli_progress_clear(void)
{
    if (showing && write(STDERR_FILENO, WIPE_LINE, sizeof WIPE_LINE - 1) > 0)
        showing = 0;
}
