/* Fitting a rank's own costs, and the speeds of links under load, to collective benchmarks. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "arch/probe/rounds.h"
#include "archsim/machine.h"
#include "core/machine/machine.h"
#include "core/text/words.h"

#define LIBRARIES "mixed mpich openmpi4 openmpi"
#define FITTED "fitted to the collectives"
/* Of a time's logarithm. Larger errors count linearly, so outliers do little harm. */
#define NOISE 0.15

enum {
    MOST_RANKS = 1 << 20,
    MOST_TIMES = 2000,      /* beyond these, every other size or fewer is used */
    LONG_BYTES = 256 << 10, /* of a rank's buffer, from which bandwidth matters more than latency */
    KNOTS = 14              /* at the powers of 4 bytes */
};

/* Each is the logarithm of a factor on what the probe has so far. */
enum {
    OVERHEAD,
    COPY,
    REDUCTION,
    LATENCY,
    LEVELS,              /* of the two links' times under load, */
    SHAPES = LEVELS + 2, /* and of those at each knot */
    UNKNOWNS = SHAPES + 2 * KNOTS
};

static const archsim_probe_figure scalars[LEVELS] = {ARCHSIM_RANK_OVERHEAD, ARCHSIM_COPY_BANDWIDTH,
                                                     ARCHSIM_REDUCTION_BANDWIDTH,
                                                     ARCHSIM_NET_LATENCY};

typedef struct {
    const archsim_collective_table *table;
    const archsim_message_curve *direct;
    double seconds, buffer_bytes;
    size_t first, end; /* its rounds */
} timing;

typedef struct {
    archsim_probe *probe;
    archsim_round_loads loads;
    ARCHSIM_ARRAY(timing) timings;
    double unknowns[UNKNOWNS];
    archsim_message_curve loaded[2];
    archsim_round_costs costs;
} fit;

static archsim_status list_table(fit *f, const archsim_collective_table *table, size_t stride,
                                 archsim_members *members, archsim_arena *arena, archsim_error *err)
{
    const archsim_message_curve *curve = &table->curve;
    int32_t *nodes = archsim_arena_alloc(arena, (size_t)table->ranks, sizeof *nodes);
    for (int32_t i = 0; nodes && i < table->ranks; i++)
        nodes[i] = (int32_t)(i / curve->per_node);
    if (!nodes || !archsim_members_arrange(members, nodes, (int32_t)table->ranks, arena))
        return archsim_no_memory(err);
    for (size_t i = 0; i < curve->count; i += stride) {
        double bytes = curve->points[i].bytes;
        timing one = {
            table, archsim_next_all_to_all(f->probe, curve->nodes - 1), curve->points[i].seconds,
            archsim_buffer_bytes(table->kind, members->members, bytes), .first = f->loads.count};
        ARCHSIM_TRY(archsim_rounds_list(members, table->kind, bytes, &f->loads, err));
        one.end = f->loads.count;
        if (!archsim_array_push(&f->timings, one))
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}

static archsim_status list_timings(fit *f, const archsim_library *library, archsim_error *err)
{
    size_t all = 0;
    for (size_t i = 0; i < f->probe->collectives.count; i++)
        all += f->probe->collectives.items[i].curve.count;
    archsim_status status = ARCHSIM_OK;
    for (size_t i = 0; i < f->probe->collectives.count && status == ARCHSIM_OK &&
                       f->timings.count < (size_t)2 * MOST_TIMES;
         i++) {
        const archsim_collective_table *table = &f->probe->collectives.items[i];
        archsim_arena arena = {0};
        if (table->ranks <= MOST_RANKS)
            status = list_table(f, table, 1 + all / MOST_TIMES,
                                &(archsim_members){.library = library}, &arena, err);
        archsim_arena_clear(&arena);
    }
    return status;
}

/* What an all-to-all has measured stays, and no message alone becomes slower than it was timed. */
static void scale_link(fit *f, const archsim_message_path *path, int far)
{
    const double *knots = f->unknowns + SHAPES + (size_t)far * KNOTS;
    archsim_message_curve *loaded = &f->loaded[far];
    *loaded = path->loaded;
    for (size_t i = 0; i < loaded->count; i++) {
        double bytes = loaded->points[i].bytes, *seconds = &loaded->points[i].seconds;
        if (path->direct.count > 0 && bytes >= path->direct.points[0].bytes)
            break;
        double at = fmin(log2(fmax(bytes, 1)) / 2, KNOTS - 1.001), part = at - floor(at);
        double most_s = path->alone.count > 0
                            ? fmax(*seconds, archsim_message_time(&path->alone, bytes))
                            : INFINITY;
        *seconds =
            fmin(most_s, *seconds * exp(f->unknowns[LEVELS + far] + (1 - part) * knots[(int)at] +
                                        part * knots[(int)at + 1]));
    }
}

static double scalar(const fit *f, int which)
{
    return f->probe->figures[scalars[which]].value * exp(f->unknowns[which]);
}

static void apply(fit *f)
{
    const archsim_probe *probe = f->probe;
    scale_link(f, &probe->local, 0);
    scale_link(f, &probe->network, 1);
    f->costs = (archsim_round_costs){
        {{probe->figures[ARCHSIM_LOCAL_LATENCY].value,
          probe->figures[ARCHSIM_LOCAL_BANDWIDTH].value, &probe->local.alone, &f->loaded[0],
          .cached = probe->local.direct.count == 0},
         {scalar(f, LATENCY), INFINITY, &probe->network.alone, .loaded = &f->loaded[1]}},
        scalar(f, OVERHEAD),
        scalar(f, COPY),
        scalar(f, REDUCTION)};
}

static double log_error(fit *f, const timing *one)
{
    double seconds = 0;
    f->costs.paths[1].direct = one->direct;
    for (size_t i = one->first; i < one->end; i++)
        seconds += archsim_round_time_s(&f->loads.items[i], &f->costs, one->buffer_bytes);
    double error = log(seconds / one->seconds);
    return one->table->understates ? fmin(error, 0) : error;
}

/* The negative logarithm of the posterior, but for a constant. The priors are log-normal. */
static double loss(fit *f)
{
    static const double deviations[SHAPES + 1] = {1, 0.7, 0.7, 0.4, 0.5, 0.7, 0.4};
    double sum = 0;
    apply(f);
    for (size_t i = 0; i < f->timings.count; i++)
        sum += hypot(log_error(f, &f->timings.items[i]), NOISE) / NOISE;
    for (int i = 0; i < UNKNOWNS; i++)
        sum += pow(f->unknowns[i] / deviations[i < SHAPES ? i : SHAPES], 2) / 2;
    return sum;
}

/* A compass search over the first unknowns. The loss has corners, where a bottleneck changes. */
static double descend(fit *f, int count, double step)
{
    double least = loss(f);
    for (int sweep = 0; sweep < 5; sweep++) {
        for (int i = 0; i < count; i++) {
            if (i == LATENCY && f->probe->figures[ARCHSIM_NET_LATENCY].source)
                continue;
            double kept = f->unknowns[i];
            for (int side = -1; side <= 1 && f->unknowns[i] == kept; side += 2) {
                f->unknowns[i] = kept + side * step;
                double tried = loss(f);
                f->unknowns[i] = tried < least ? f->unknowns[i] : kept;
                least = fmin(least, tried);
            }
        }
        step *= 0.65;
    }
    return least;
}

static void adopt(fit *f)
{
    archsim_probe *probe = f->probe;
    double sums[2] = {0}, counts[2] = {0};
    apply(f);
    for (const timing *one = f->timings.items; one < f->timings.items + f->timings.count; one++) {
        if (one->table->curve.nodes == 1 || one->table->understates)
            continue;
        sums[one->buffer_bytes >= LONG_BYTES] += fabs(log_error(f, one));
        counts[one->buffer_bytes >= LONG_BYTES]++;
        if (one->table->curve.nodes > probe->most_nodes)
            probe->most_nodes = one->table->curve.nodes;
    }
    /* The deviation of a normal error with that mean size, which one stalled run cannot swamp. */
    for (int i = 0; i < 2; i++)
        probe->misfit[i] = counts[i] > 0 ? exp(sqrt(M_PI / 2) * sums[i] / counts[i]) : 0;
    for (int i = 0; i < LEVELS; i++) {
        if (f->unknowns[i] != 0)
            archsim_probe_set(probe, scalars[i], scalar(f, i), FITTED);
    }
    if (!probe->figures[ARCHSIM_NET_BANDWIDTH].source && f->unknowns[LEVELS + 1] != 0)
        archsim_probe_set(
            probe, ARCHSIM_NET_BANDWIDTH,
            probe->figures[ARCHSIM_NET_BANDWIDTH].value / exp(f->unknowns[LEVELS + 1]), FITTED);
    probe->local.loaded = f->loaded[0];
    probe->network.loaded = f->loaded[1];
}

static void release(fit *f)
{
    free(f->loads.items);
    free(f->timings.items);
    *f = (fit){.probe = f->probe};
}

/* Any machine holds the built-in libraries. Another than the usual must be clearly better. */
static archsim_status fit_best(archsim_probe *probe, const archsim_machine *holder, fit *best,
                               archsim_error *err)
{
    const char *stated = probe->library;
    double least = INFINITY;
    for (size_t i = 0; i < holder->params.list.items[holder->library_slot].choice_count; i++) {
        const archsim_library *library = holder->libraries[i];
        int rank = archsim_words_find(LIBRARIES, library->name);
        if (stated ? strcmp(stated, library->name) != 0 : rank < 0)
            continue;
        fit tried = {.probe = probe};
        archsim_status status = list_timings(&tried, library, err);
        double own =
            status == ARCHSIM_OK ? descend(&tried, SHAPES, 0.7) + 3 * (rank > 0) : INFINITY;
        release(own < least ? best : &tried);
        if (own < least) {
            least = own;
            *best = tried;
            probe->library = archsim_arena_text(&probe->arena, library->name);
        }
        ARCHSIM_TRY(status);
    }
    descend(best, UNKNOWNS, 0.4);
    adopt(best);
    return ARCHSIM_OK;
}

archsim_status archsim_probe_fit(archsim_probe *probe, archsim_error *err)
{
    if (probe->library && archsim_words_find(LIBRARIES " textbook", probe->library) < 0)
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "there is no library '%s'; there are " LIBRARIES " textbook",
                            probe->library);
    if (probe->collectives.count == 0)
        return ARCHSIM_OK;
    archsim_machine *holder;
    fit best = {.probe = probe};
    ARCHSIM_TRY(archsim_machine_load("generic", &holder, err));
    archsim_status status = fit_best(probe, holder, &best, err);
    release(&best);
    archsim_machine_destroy(holder);
    return status;
}
