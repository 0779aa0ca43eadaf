/*
 * Ranks that share a core disturb each other even in CPU time: caches go cold, and a sibling thread
 * or a hypervisor takes its part. A replay would wait for the unluckiest rank in every step.
 *
 * So where a phase is regular, each of its times becomes the product of what lasts: a factor for
 * the rank, and one for the occurrence, both medians. Whatever is too large or too common to be
 * such noise is the program's own, and stays.
 */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "algo/record/recording.h"
#include "core/base/meter.h"

enum {
    LEAST_RANKS = 3,
    LEAST_OCCURRENCES = 3,
    SPEED_WINDOW = 5,
    LEAST_SPEEDS = 10
};

static const double speed_noise = 1.1;
static const double regular_spread = 0.2;   /* the median distance from the product, over it */
static const double burst_factor = 2;       /* a time that many times the product is a burst, */
static const double longest_burst_ns = 1e7; /* unless it is this much longer, */
static const double most_burst_share = 0.1; /* or such times are this share of the phase */

/* All that one rank has of one phase. */
typedef struct {
    uint32_t phase;
    int32_t rank;
    size_t count;
    archsim_stretch **stretches;
    double factor;
} series;

static double median(double *values, size_t count)
{
    return gsl_stats_median(values, 1, count);
}

static void undo_slowdown(const archsim_recorded_rank *rank, double undisturbed_per_s)
{
    double recent[SPEED_WINDOW], sorted[SPEED_WINDOW], slowdown = 1;
    for (size_t i = 0, seen = 0; i < rank->stretch_count; i++) {
        archsim_stretch *stretch = &rank->stretches[i];
        if (stretch->scalar_per_s > 0) {
            recent[seen++ % SPEED_WINDOW] = (double)stretch->scalar_per_s;
            size_t count = seen < SPEED_WINDOW ? seen : SPEED_WINDOW;
            memcpy(sorted, recent, count * sizeof *sorted);
            slowdown = undisturbed_per_s / median(sorted, count);
        }
        if (slowdown > speed_noise) {
            stretch->own_ns /= (float)slowdown;
            stretch->helpers_ns /= (float)slowdown;
        }
    }
}

bool archsim_recording_speed(const archsim_recording *recording, double *scalar_per_s)
{
    ARCHSIM_ARRAY(double) speeds = {0};
    bool stored = true;
    for (int rank = 0; rank < recording->totals.ranks; rank++) {
        const archsim_recorded_rank *recorded = &recording->ranks[rank];
        for (size_t i = 0; stored && i < recorded->stretch_count; i++) {
            double speed = (double)recorded->stretches[i].scalar_per_s;
            stored = speed == 0 || archsim_array_push(&speeds, speed);
        }
    }
    *scalar_per_s =
        speeds.count < LEAST_SPEEDS ? 0 : archsim_undisturbed(speeds.items, speeds.count);
    free(speeds.items);
    return stored;
}

static double time_ns(const series *s, size_t occurrence)
{
    return 1 + (double)(s->stretches[occurrence]->own_ns + s->stretches[occurrence]->helpers_ns);
}

/* A rank's own factor needs several occurrences; of fewer, all but the first rank count as alike.
 */
static void polish(series *ranks, size_t count, double *usual_ns, double *room)
{
    size_t occurrences = ranks->count;
    for (size_t r = 0; r < count; r++)
        ranks[r].factor = 1;
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < occurrences; i++) {
            for (size_t r = 0; r < count; r++)
                room[r] = time_ns(&ranks[r], i) / ranks[r].factor;
            usual_ns[i] = median(room, count);
        }
        for (size_t r = 0; r < count; r++) {
            for (size_t i = 0; i < occurrences; i++)
                room[i] = time_ns(&ranks[r], i) / usual_ns[i];
            if (occurrences >= LEAST_OCCURRENCES || ranks[r].rank == 0)
                ranks[r].factor = median(room, occurrences);
        }
    }
}

static void smooth_alike(series *ranks, size_t count, double *usual_ns, double *room)
{
    polish(ranks, count, usual_ns, room);
    size_t occurrences = ranks->count, cells = 0;
    double all_ns = 0, bursts_ns = 0;
    for (size_t r = 0; r < count; r++) {
        for (size_t i = 0; i < occurrences; i++) {
            double ns = time_ns(&ranks[r], i), product_ns = ranks[r].factor * usual_ns[i];
            room[cells++] = fabs(ns / product_ns - 1);
            all_ns += product_ns;
            bursts_ns += ns > burst_factor * product_ns ? ns - product_ns : 0;
        }
    }
    if (median(room, cells) > regular_spread)
        return;
    bool bursts_are_noise = bursts_ns < fmax(most_burst_share * all_ns, longest_burst_ns);
    for (size_t r = 0; r < count; r++) {
        for (size_t i = 0; i < occurrences; i++) {
            double ns = time_ns(&ranks[r], i), product_ns = ranks[r].factor * usual_ns[i];
            if (fabs(ns - product_ns) > fmax(longest_burst_ns, regular_spread * product_ns) ||
                (ns > burst_factor * product_ns && !bursts_are_noise))
                continue;
            ranks[r].stretches[i]->own_ns *= (float)(product_ns / ns);
            ranks[r].stretches[i]->helpers_ns *= (float)(product_ns / ns);
        }
    }
}

static int by_phase_and_count(const void *first, const void *second)
{
    const series *a = first, *b = second;
    if (a->phase != b->phase)
        return a->phase < b->phase ? -1 : 1;
    return a->count != b->count ? (a->count < b->count ? -1 : 1) : a->rank - b->rank;
}

/* Moves those of too few ranks to the front, and returns their number. */
static size_t smooth_groups(series *all, size_t count, double *usual_ns, double *room)
{
    size_t lone = 0;
    qsort(all, count, sizeof *all, by_phase_and_count);
    for (series *first = all, *end = all + count, *next; first < end; first = next) {
        for (next = first;
             next < end && next->phase == first->phase && next->count == first->count;)
            next++;
        if (next - first >= LEAST_RANKS)
            smooth_alike(first, (size_t)(next - first), usual_ns, room);
        else
            while (first < next)
                all[lone++] = *first++;
    }
    return lone;
}

/* Ranks at a grid's corners and edges run one kernel between different calls. Keeps the series
 * that recur in a known function, under the first phase that has it, and returns their number. */
static size_t join_by_function(const archsim_recording *recording, series *all, size_t count)
{
    const archsim_recorded_phase *phases = recording->phases.items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const char *function = phases[all[i].phase].function;
        if (!function || all[i].count < LEAST_OCCURRENCES)
            continue;
        uint32_t first = 0;
        while (!phases[first].function || strcmp(phases[first].function, function) != 0)
            first++;
        all[kept] = all[i];
        all[kept++].phase = first;
    }
    return kept;
}

typedef ARCHSIM_ARRAY(series) series_list;

/* `own` has an entry for each phase, and `places` one for each of the rank's stretches. */
static bool list_series(const archsim_recording *recording, int rank, series *own,
                        archsim_stretch **places, series_list *all)
{
    const archsim_recorded_rank *recorded = &recording->ranks[rank];
    for (size_t phase = 0; phase < recording->phases.count; phase++)
        own[phase] = (series){.phase = (uint32_t)phase, .rank = rank};
    for (size_t i = 0; i < recorded->stretch_count; i++)
        own[recorded->stretches[i].phase].count++;
    for (size_t phase = 0; phase < recording->phases.count; phase++) {
        own[phase].stretches = places;
        places += own[phase].count;
        if (own[phase].count > 0 && !archsim_array_push(all, own[phase]))
            return false;
    }
    for (size_t i = 0; i < recorded->stretch_count; i++)
        *own[recorded->stretches[i].phase].stretches++ = &recorded->stretches[i];
    return true;
}

bool archsim_recording_smooth(archsim_recording *recording, double scalar_per_s)
{
    size_t total = 0;
    for (int rank = 0; rank < recording->totals.ranks; rank++)
        total += recording->ranks[rank].stretch_count;
    archsim_arena arena = {0};
    series_list all = {0};
    double *room = archsim_arena_alloc(&arena, total, 2 * sizeof *room);
    archsim_stretch **places = archsim_arena_alloc(&arena, total, sizeof *places);
    series *own = archsim_arena_alloc(&arena, recording->phases.count, sizeof *own);
    bool made = room && places && own;
    for (int rank = 0; made && rank < recording->totals.ranks; rank++) {
        made = list_series(recording, rank, own, places, &all);
        places += recording->ranks[rank].stretch_count;
    }
    if (made && all.count > 0) {
        for (int rank = 0; scalar_per_s > 0 && rank < recording->totals.ranks; rank++)
            undo_slowdown(&recording->ranks[rank], scalar_per_s);
        size_t lone = smooth_groups(all.items, all.count, room + total, room);
        smooth_groups(all.items, join_by_function(recording, all.items, lone), room + total, room);
    }
    free(all.items);
    archsim_arena_clear(&arena);
    return made;
}
