#include "viz/gantt/timeline.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/array.h"
#include "core/base/map.h"

/* All folds together are drawn at most this long, as a share of the simulated time. */
static const double FOLDS_ROOM = 0.2;
static const double ROUNDING = 1e-13;

typedef struct {
    const char *colour;
    bool dark;
} shade;

/* Computing is cool, transfers are warm and I/O is plum. The last of each is for all the rest. */
static const shade cool[] = {{ARCHSIM_BLUE, true}, {ARCHSIM_TEAL, true}, {"#8fc1e9", false},
                             {"#7a68b8", true},    {"#8cc56e", false},   {"#1d3f6e", true},
                             {"#c3b5e6", false},   {"#6f8799", true}};
static const shade warm[] = {{ARCHSIM_ORANGE, false},
                             {ARCHSIM_RED, true},
                             {"#f3c74f", false},
                             {"#e58fb1", false},
                             {"#9c6b45", true}};

static const shade plum[] = {{ARCHSIM_PLUM, true}, {"#5e1f54", true}, {"#d873c6", false}};
static const struct {
    const shade *shades;
    size_t count;
    const char *rest;
} palettes[] = {[ARCHSIM_COMPUTE] = {cool, ARCHSIM_COUNT(cool), "other computing"},
                [ARCHSIM_TRANSFER] = {warm, ARCHSIM_COUNT(warm), "other transfers"},
                [ARCHSIM_IO] = {plum, ARCHSIM_COUNT(plum), "other I/O"}};

static int by_start(const void *a, const void *b)
{
    double first = ((const archsim_fold *)a)->start_s, second = ((const archsim_fold *)b)->start_s;
    return (first > second) - (first < second);
}

static size_t list_folds(const archsim_result *run, archsim_fold *folds)
{
    size_t count = 0;
    for (size_t i = 0; i < run->log_count; i++) {
        const archsim_log_row *row = &run->log[i];
        if (row->kind != ARCHSIM_FOLD || row->end_s <= row->start_s)
            continue;
        if (folds)
            folds[count] = (archsim_fold){row->start_s, row->end_s, 0, 0, row->repeats};
        count++;
    }
    return count;
}

static void place_folds(archsim_timeline *timeline, archsim_fold *folds, size_t count)
{
    double simulated_s = 0, at_s = 0, drawn_s = 0;
    for (size_t i = 0; i < count; at_s = folds[i++].end_s)
        simulated_s += fmax(folds[i].start_s - at_s, 0);
    double tail_s = fmax(timeline->run->makespan_s - at_s, 0);
    simulated_s += tail_s;
    double most_s = simulated_s > 0 ? FOLDS_ROOM * simulated_s / fmax((double)count, 1) : INFINITY;
    at_s = 0;
    for (size_t i = 0; i < count; at_s = folds[i++].end_s) {
        folds[i].from = drawn_s + fmax(folds[i].start_s - at_s, 0);
        folds[i].to = drawn_s = folds[i].from + fmin(folds[i].end_s - folds[i].start_s, most_s);
    }
    timeline->places_per_s = drawn_s + tail_s > 0 ? 1 / (drawn_s + tail_s) : 1;
    for (size_t i = 0; i < count; i++) {
        folds[i].from *= timeline->places_per_s;
        folds[i].to *= timeline->places_per_s;
    }
}

/* Operations of one kind and name share a paint. */
typedef struct {
    archsim_names names;
    double *busy_s; /* by name; 0 once it has a paint */
    uint8_t *paints;
} painter;

static size_t busiest(const painter *p)
{
    size_t best = 0;
    for (size_t i = 1; i < p->names.list.count; i++)
        best = p->busy_s[i] > p->busy_s[best] ? i : best;
    return best;
}

static void choose_paints(archsim_timeline *timeline, painter *p, archsim_kind kind)
{
    const shade *shades = palettes[kind].shades;
    size_t most = palettes[kind].count, left = 0;
    for (size_t i = 0; i < p->names.list.count; i++)
        left += p->busy_s[i] > 0;
    for (size_t i = 0; i < most && left > 0; i++) {
        const char *label = p->names.list.items[busiest(p)];
        size_t takers = i + 1 < most ? 1 : left;
        if (takers > 1)
            label = palettes[kind].rest;
        for (size_t name = takers > 1 ? 0 : busiest(p); takers > 0; name++) {
            if (p->busy_s[name] <= 0)
                continue;
            p->paints[name] = (uint8_t)timeline->paint_count;
            p->busy_s[name] = 0;
            takers--;
            left--;
        }
        timeline->paints[timeline->paint_count++] =
            (archsim_paint){{label, shades[i].colour, ARCHSIM_AREA}, kind, shades[i].dark};
    }
}

static bool paint_kind(archsim_timeline *timeline, archsim_kind kind, uint8_t *operation_paints)
{
    const archsim_operation_total *operations = timeline->run->operations;
    size_t count = timeline->run->operation_count;
    painter p = {.busy_s = calloc(count + 1, sizeof(double)), .paints = calloc(count + 1, 1)};
    bool ok = p.busy_s && p.paints;
    for (size_t i = 0; ok && i < count; i++) {
        if (operations[i].kind != kind)
            continue;
        int64_t name = archsim_names_add(&p.names, operations[i].name);
        ok = name >= 0;
        if (ok)
            p.busy_s[name] += operations[i].busy_s;
    }
    if (ok)
        choose_paints(timeline, &p, kind);
    for (size_t i = 0; ok && i < count; i++) {
        if (operations[i].kind == kind)
            operation_paints[i] = p.paints[archsim_names_find(&p.names, operations[i].name)];
    }
    archsim_names_clear(&p.names);
    free(p.busy_s);
    free(p.paints);
    return ok;
}

bool archsim_timeline_build(const archsim_result *run, archsim_arena *arena,
                            archsim_timeline *timeline)
{
    size_t fold_count = list_folds(run, NULL);
    archsim_fold *folds = archsim_arena_alloc(arena, fold_count, sizeof *folds);
    uint8_t *paints = archsim_arena_alloc(arena, run->operation_count, sizeof *paints);
    *timeline = (archsim_timeline){
        .run = run, .folds = folds, .fold_count = fold_count, .operation_paints = paints};
    if (!folds || !paints || !paint_kind(timeline, ARCHSIM_COMPUTE, paints) ||
        !paint_kind(timeline, ARCHSIM_TRANSFER, paints) ||
        !paint_kind(timeline, ARCHSIM_IO, paints))
        return false;
    timeline->paints[timeline->paint_count++] =
        (archsim_paint){{"waiting", ARCHSIM_IDLE, ARCHSIM_AREA}, ARCHSIM_WAIT, false};
    list_folds(run, folds);
    qsort(folds, fold_count, sizeof *folds, by_start);
    place_folds(timeline, folds, fold_count);
    return true;
}

/* The last that has begun by then, or NULL. */
static const archsim_fold *latest_fold(const archsim_timeline *timeline, double seconds)
{
    size_t begun = 0, end = timeline->fold_count;
    while (begun < end) {
        size_t middle = (begun + end) / 2;
        if (timeline->folds[middle].start_s <= seconds)
            begun = middle + 1;
        else
            end = middle;
    }
    return begun > 0 ? &timeline->folds[begun - 1] : NULL;
}

double archsim_timeline_start_s(const archsim_timeline *timeline, const archsim_log_row *row)
{
    const archsim_fold *fold = latest_fold(timeline, row->start_s);
    bool inside = fold && row->start_s > fold->start_s * (1 + ROUNDING) &&
                  row->start_s < fold->end_s * (1 - ROUNDING);
    return inside ? row->start_s - (fold->end_s - fold->start_s) : row->start_s;
}

double archsim_timeline_place(const archsim_timeline *timeline, double seconds)
{
    const archsim_fold *fold = latest_fold(timeline, seconds);
    double position = seconds * timeline->places_per_s;
    if (fold) {
        double along = (seconds - fold->start_s) / (fold->end_s - fold->start_s);
        position = along < 1 ? fold->from + along * (fold->to - fold->from)
                             : fold->to + (seconds - fold->end_s) * timeline->places_per_s;
    }
    return fmin(fmax(position, 0), 1);
}

size_t archsim_timeline_paint(const archsim_timeline *timeline, const archsim_log_row *row)
{
    if (row->kind == ARCHSIM_WAIT || row->operation < 0)
        return timeline->paint_count - 1;
    return timeline->operation_paints[row->operation];
}
