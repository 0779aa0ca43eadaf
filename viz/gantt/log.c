#include "viz/gantt/log.h"

#include <math.h>
#include <stdlib.h>

const char *archsim_kind_text(archsim_kind kind)
{
    static const char *const names[] = {"compute", "transfer", "wait", "fold", "io"};
    return names[kind];
}

const char *archsim_row_operation(const archsim_result *run, const archsim_log_row *row)
{
    return row->operation < 0 ? "wait" : run->operations[row->operation].name;
}

bool archsim_log_names_escape(const archsim_result *run, archsim_syntax syntax,
                              archsim_arena *arena, archsim_log_names *names)
{
    size_t count = run->lane_count + 1 + run->operation_count;
    const char **all = archsim_arena_alloc(arena, count, sizeof *all);
    if (!all)
        return false;
    *names = (archsim_log_names){.elements = all, .operations = all + run->lane_count + 1};
    for (size_t i = 0; i < count; i++) {
        const char *name = i < run->lane_count    ? run->lanes[i].element
                           : i == run->lane_count ? "wait"
                                                  : run->operations[i - run->lane_count - 1].name;
        all[i] = archsim_escaped(arena, name, syntax);
        if (!all[i])
            return false;
    }
    return true;
}

/* A row may start this early after another, since the engine takes such times for one instant. */
static double freed_at(const archsim_log_row *row)
{
    return row->end_s * (1 - 1e-12);
}

/* Rows are packed in groups: two for each lane. */
static size_t group_of(const archsim_log_row *row)
{
    return 2 * (size_t)row->lane + archsim_moves_data(row->kind);
}

/*
 * Rows are taken from the last to end, and each gets the first track that is free until its end,
 * which uses the fewest tracks. A binary tree over the tracks holds the latest such time under each
 * node. Returns the count of tracks, or 0 if `leaves` are too few.
 */
static size_t pack(const archsim_log_row *log, const size_t *rows, size_t count, double *tree,
                   size_t leaves, size_t *track_of_row)
{
    size_t used = 0;
    for (size_t i = 1; i < 2 * leaves; i++)
        tree[i] = INFINITY;
    while (count--) {
        const archsim_log_row *row = &log[rows[count]];
        double end_s = freed_at(row);
        if (tree[1] < end_s)
            return 0;
        size_t node = 1;
        while (node < leaves)
            node = 2 * node + (tree[2 * node] < end_s);
        track_of_row[rows[count]] = node - leaves;
        if (node - leaves == used)
            used++;
        for (tree[node] = row->start_s; node > 1; node /= 2)
            tree[node / 2] = fmax(tree[node], tree[node ^ 1]);
    }
    return used;
}

static bool is_packed(const archsim_log_row *row, archsim_wait_layout waits)
{
    return row->kind != ARCHSIM_FOLD && (row->kind != ARCHSIM_WAIT || waits == ARCHSIM_WAITS_APART);
}

/* A counting sort. Afterwards ends[group] is where that group ends in rows. */
static void sort_by_group(const archsim_result *run, archsim_wait_layout waits, size_t *ends,
                          size_t *rows)
{
    for (size_t i = 0; i < run->log_count; i++) {
        if (is_packed(&run->log[i], waits))
            ends[group_of(&run->log[i]) + 1]++;
    }
    for (size_t group = 0; group < 2 * run->lane_count; group++)
        ends[group + 1] += ends[group];
    for (size_t i = 0; i < run->log_count; i++) {
        if (is_packed(&run->log[i], waits))
            rows[ends[group_of(&run->log[i])]++] = i;
    }
}

/* Whether two sequences of rows, each in order and without overlap, fit on one track. */
static bool interleave(const archsim_log_row *log, const size_t *rows, size_t first_count,
                       size_t count)
{
    for (size_t a = 0, b = first_count; a < first_count && b < count;) {
        if (freed_at(&log[rows[a]]) <= log[rows[b]].start_s)
            a++;
        else if (freed_at(&log[rows[b]]) <= log[rows[a]].start_s)
            b++;
        else
            return false;
    }
    return true;
}

static size_t pack_group(const archsim_log_row *log, const size_t *rows, size_t count, double *tree,
                         size_t *track_of_row)
{
    size_t used = 0;
    for (size_t leaves = 1; count && !used; leaves *= 2)
        used = pack(log, rows, count, tree, leaves, track_of_row);
    return used;
}

static void pack_lanes(const archsim_result *run, const size_t *ends, const size_t *rows,
                       double *tree, archsim_tracks *tracks)
{
    for (size_t lane = 0, start = 0; lane < run->lane_count; start = ends[2 * lane++ + 1]) {
        size_t middle = ends[2 * lane], end = ends[2 * lane + 1];
        size_t own = pack_group(run->log, rows + start, middle - start, tree, tracks->of_row);
        size_t sending = pack_group(run->log, rows + middle, end - middle, tree, tracks->of_row);
        bool single = own <= 1 && sending <= 1 &&
                      interleave(run->log, rows + start, middle - start, end - start);
        for (size_t i = middle; !single && i < end; i++)
            tracks->of_row[rows[i]] += own;
        tracks->first_transfer[lane] = single ? 1 : own;
        tracks->first[lane + 1] = tracks->first[lane] + (single ? 1 : own + sending);
    }
}

bool archsim_tracks_assign(const archsim_result *run, archsim_wait_layout waits,
                           archsim_arena *arena, archsim_tracks *tracks)
{
    *tracks = (archsim_tracks){
        .of_row = archsim_arena_alloc(arena, run->log_count, sizeof(size_t)),
        .first = archsim_arena_alloc(arena, run->lane_count + 1, sizeof(size_t)),
        .first_transfer = archsim_arena_alloc(arena, run->lane_count, sizeof(size_t)),
    };
    size_t *ends = calloc(2 * run->lane_count + 1, sizeof *ends);
    size_t *rows = calloc(run->log_count + 1, sizeof *rows);
    double *tree = calloc(run->log_count + 1, 4 * sizeof *tree); /* mostly never touched */
    bool ok = tracks->of_row && tracks->first && tracks->first_transfer && ends && rows && tree;
    if (ok) {
        sort_by_group(run, waits, ends, rows);
        pack_lanes(run, ends, rows, tree, tracks);
    }
    free(tree);
    free(rows);
    free(ends);
    return ok;
}
