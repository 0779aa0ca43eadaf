/*
 * The solvers' console logs: "label: value" lines, among whatever else a job printed. They stand in
 * boxes from version 1.2 on, and bare before it.
 */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "algo/kwave/problem.h"
#include "core/base/array.h"
#include "core/base/map.h"
#include "core/text/lines.h"

#define UNICODE_BAR "\u2502"
#define LARGEST_COUNT 1e15

enum {
    LONGEST_LINE = 256,
    PHASES = 4, /* loading, pre-processing, the time loop, post-processing */
    LOOP_PHASE = 2
};

/* What is known so far of one run. */
typedef struct {
    archsim_kwave_run run;
    double phase_s[PHASES];
    int phase_count;
    int64_t first_step, last_step; /* of a leg between checkpoints; else 0 */
    bool boxed;
} draft;

typedef struct {
    archsim_location location;
    archsim_error *err;
    draft current;
    ARCHSIM_ARRAY(archsim_kwave_run) runs;
    size_t unfinished;
} parser;

typedef struct {
    const char *at, *end;
    int number;
    char text[LONGEST_LINE]; /* trimmed, and without its box; "" if it is cut short or too long */
    bool boxed;
} lines;

/* Whatever stands before a box, such as a rank or a time stamp, is dropped. */
static void unbox(lines *all, const char *start, const char *end)
{
    size_t length = (size_t)(end - start);
    const char *bar = memmem(start, length, UNICODE_BAR, strlen(UNICODE_BAR)) ? UNICODE_BAR : "|";
    const char *opening = memmem(start, length, bar, strlen(bar));
    all->boxed = opening != NULL;
    if (opening) {
        start = opening + strlen(bar);
        end = memmem(start, (size_t)(end - start), bar, strlen(bar));
    }
    *all->text = '\0';
    if (!end || end == all->end || end - start >= LONGEST_LINE)
        return; /* a line that was cut short may hold half a number */
    while (start < end && isblank((unsigned char)*start))
        start++;
    while (end > start && isblank((unsigned char)end[-1]))
        end--;
    *(char *)mempcpy(all->text, start, (size_t)(end - start)) = '\0';
}

static bool next_line(lines *all)
{
    if (all->at == all->end)
        return false;
    const char *line = all->at, *end = line;
    while (end < all->end && *end != '\n' && *end != '\r')
        end++;
    all->at = end + (end + 1 < all->end ? archsim_line_end_length(end) : end < all->end);
    all->number++;
    unbox(all, line, end);
    return true;
}

/* A bare name without a version is a job's echo of the command. */
static bool is_heading(const lines *all, archsim_kwave_run *run)
{
    return archsim_kwave_read_signature(all->text, run) && (all->boxed || *run->version);
}

bool archsim_kwave_is_log(const char *bytes, size_t size)
{
    lines all = {.at = bytes, .end = bytes + size};
    archsim_kwave_run run;
    while (next_line(&all)) {
        if (is_heading(&all, &run))
            return true;
    }
    return false;
}

static archsim_status refuse(const parser *log, const char *value, const char *wanted)
{
    return archsim_bad_input(log->err, log->location,
                             "'%s' is not %s; restore the line, or cut this run out of the log",
                             value, wanted);
}

static archsim_status read_count(const parser *log, const char *value, int64_t *count)
{
    char *end;
    *count = strtoll(value, &end, 10);
    if (*end || *count < 1 || (double)*count > LARGEST_COUNT)
        return refuse(log, value, "a count");
    return ARCHSIM_OK;
}

static archsim_status read_grid(parser *log, const char *value)
{
    archsim_kwave_problem *problem = &log->current.run.problem;
    problem->nz = 1;
    int axes = 0;
    for (const char *at = value + (*value == '['); *at; axes++) {
        char *end;
        int64_t points = strtoll(at, &end, 10);
        if (axes == 3 || points < 1 || (double)points > LARGEST_COUNT)
            return refuse(log, value, "a grid");
        archsim_kwave_set_fact(problem, axes, points);
        at = end + strspn(end, " x,]");
    }
    return axes >= 2 ? ARCHSIM_OK : refuse(log, value, "a grid");
}

static archsim_status read_phase(parser *log, const char *value)
{
    char *end;
    double seconds = strtod(value, &end);
    if (end == value || strcmp(end, "s") != 0 || !(seconds >= 0) || isinf(seconds))
        return refuse(log, value, "a time");
    draft *current = &log->current;
    if (current->phase_count == PHASES)
        return archsim_bad_input(log->err, log->location,
                                 "a fifth 'Elapsed time' in one run; if several runs wrote to this "
                                 "log at once, add their output files instead");
    current->phase_s[current->phase_count++] = seconds;
    return ARCHSIM_OK;
}

static archsim_status read_field(parser *log, const char *label, const char *value)
{
    draft *current = &log->current;
    archsim_kwave_problem *problem = &current->run.problem;
    const struct {
        const char *label;
        int64_t *count;
    } counts[] = {{"Number of CPU threads", &current->run.cores},
                  {"Simulation time steps", &problem->nt},
                  {"Recovered from time step", &current->first_step},
                  {"Recovered from t_index", &current->first_step},
                  {"Number of time steps completed", &current->last_step}};
    for (size_t i = 0; i < ARCHSIM_COUNT(counts); i++) {
        if (strcmp(label, counts[i].label) == 0)
            return read_count(log, value, counts[i].count);
    }
    if (strcmp(label, "Domain dimensions") == 0 || strcmp(label, "Domain dims") == 0)
        return read_grid(log, value);
    if (strcmp(label, "Elapsed time") == 0)
        return read_phase(log, value);
    if (strcmp(label, "Medium type") == 0)
        problem->axisymmetric = strcmp(value, "AS") == 0;
    /* These are printed from --verbose 1 on. */
    else if (strcmp(label, "Wave propagation") == 0)
        problem->nonlinear = strcmp(value, "Linear") != 0;
    else if (strcmp(label, "Absorption type") == 0)
        problem->absorbing = strcmp(value, "Stokes") == 0 ? 2 : strcmp(value, "Lossless") != 0;
    else if (strcmp(label, "Medium parameters") == 0)
        problem->heterogeneous = strcmp(value, "Homogeneous") != 0;
    return ARCHSIM_OK;
}

/* A leg between two checkpoints is a run of its own steps. */
static archsim_status end_run(parser *log)
{
    const draft *current = &log->current;
    archsim_kwave_run run = current->run;
    if (!run.solver)
        return ARCHSIM_OK;
    run.interrupted = current->last_step > 0;
    run.problem.nt = (run.interrupted ? current->last_step : run.problem.nt) - current->first_step;
    run.seconds = current->phase_s[LOOP_PHASE];
    for (int phase = 0; phase < PHASES; phase++)
        run.overhead_s += phase == LOOP_PHASE ? 0 : current->phase_s[phase];
    if (current->phase_count < PHASES || run.problem.nx < 1 || run.problem.nt < 1)
        log->unfinished++;
    else if (!archsim_array_push(&log->runs, run))
        return archsim_no_memory(log->err);
    return ARCHSIM_OK;
}

static archsim_status read_line(parser *log, lines *all)
{
    char *text = all->text;
    archsim_kwave_run next = {.problem = archsim_kwave_unstated(), .line = log->location.line};
    if (is_heading(all, &next)) {
        ARCHSIM_TRY(end_run(log));
        log->current = (draft){.run = next, .boxed = all->boxed};
    }
    archsim_kwave_run *run = &log->current.run;
    /* What a job prints after a bare log is not the solver's. */
    bool over = !log->current.boxed && log->current.phase_count == PHASES;
    if (!run->solver || !*text || all->boxed != log->current.boxed || over)
        return ARCHSIM_OK;
    /* A log that is read again after it has grown must give a finished run the same one. */
    if (log->current.phase_count < PHASES)
        run->fingerprint = archsim_hash_bytes(run->fingerprint, text, strlen(text));
    char *colon = strchr(text, ':');
    if (!colon)
        return ARCHSIM_OK;
    *colon = '\0';
    return read_field(log, text, colon + 1 + strspn(colon + 1, " \t"));
}

static archsim_status read_lines(parser *log, lines all)
{
    while (next_line(&all)) {
        log->location.line = all.number;
        ARCHSIM_TRY(read_line(log, &all));
    }
    ARCHSIM_TRY(end_run(log));
    log->location.line = 0;
    if (log->runs.count > 0)
        return ARCHSIM_OK;
    return archsim_bad_input(log->err, log->location,
                             "the log holds no finished run: it is truncated, or the solver "
                             "failed or is still running");
}

archsim_status archsim_kwave_parse_log(const char *path, const char *bytes, size_t size,
                                       archsim_kwave_log *log, archsim_error *err)
{
    parser state = {.location.file = path, .err = err};
    archsim_status status = read_lines(&state, (lines){.at = bytes, .end = bytes + size});
    *log = (archsim_kwave_log){0};
    if (status == ARCHSIM_OK)
        *log = (archsim_kwave_log){state.runs.items, state.runs.count, state.unfinished};
    else
        free(state.runs.items);
    return status;
}
