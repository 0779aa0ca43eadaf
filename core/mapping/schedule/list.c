#include "core/mapping/schedule/list.h"

#include <string.h>

enum {
    BLOCK = 16, /* processors that are ruled out together when all of them are busy */
    FEW_ARCS = 64,
    MOST_GAPS = 64 /* on one processor; past that, the shortest of the older half is forgotten */
};

typedef struct {
    double start_s, end_s;
} gap;

typedef struct archsim_line {
    double free_s;   /* after its last node */
    double widest_s; /* no gap is wider */
    double workspace_bytes;
    int32_t gap_count;
    int32_t tried_by; /* a node */
    gap *gaps;        /* in order of time */
} line;

typedef struct {
    int32_t processor, gap;
    double start_s, end_s, idle_s;
} location;

typedef struct {
    archsim_lister *lister;
    archsim_problem *problem;
    const archsim_listing *how;
    archsim_timetable *table;
    int32_t number;
    const archsim_node *node;
    const archsim_arc *arcs, *arcs_end;
    double ready_s; /* if no data had to move */
    bool fetches;
    double toll_s;       /* at the site whose arrival was last worked out */
    int32_t last_origin; /* of the data that came last to that site */
    location best;
} turn;

bool archsim_lister_open(archsim_lister *lister, archsim_problem *problem)
{
    archsim_arena *arena = &problem->arena;
    size_t count = (size_t)problem->node_count, lines = problem->processors.count;
    size_t most = (count < MOST_GAPS ? count : MOST_GAPS) + 1;
    gap *gaps = archsim_arena_alloc(arena, lines * most, sizeof *gaps);
    *lister = (archsim_lister){
        .problem = problem,
        .lines = archsim_arena_alloc(arena, lines, sizeof *lister->lines),
        .rooms = archsim_arena_alloc(arena, problem->sites.count, sizeof *lister->rooms),
        .openings_s = archsim_arena_alloc(arena, lines / BLOCK + 1, sizeof *lister->openings_s),
        .waits = archsim_arena_alloc(arena, count, sizeof *lister->waits),
        .tickets = archsim_arena_alloc(arena, count, sizeof *lister->tickets),
        .ready.items = archsim_arena_alloc(arena, count, sizeof *lister->ready.items),
        .shortest_s = INFINITY};
    if (!gaps || !lister->lines || !lister->rooms || !lister->openings_s || !lister->waits ||
        !lister->tickets || !lister->ready.items)
        return false;
    for (size_t i = 0; i < lines; i++)
        lister->lines[i].gaps = gaps + i * most;
    for (const archsim_node *node = problem->nodes; node < problem->nodes + count; node++) {
        if (node->least_s > 0)
            lister->shortest_s = fmin(lister->shortest_s, node->least_s * (1 - 1e-9));
    }
    return true;
}

bool archsim_timetable_open(archsim_timetable *table, archsim_problem *problem)
{
    size_t count = (size_t)problem->node_count;
    int32_t *numbers = archsim_arena_alloc(&problem->arena, 2 * count, sizeof *numbers);
    double *times_s = archsim_arena_alloc(&problem->arena, 2 * count, sizeof *times_s);
    if (numbers && times_s)
        *table = (archsim_timetable){numbers, numbers + count, times_s, times_s + count, INFINITY};
    return numbers && times_s;
}

void archsim_timetable_copy(archsim_timetable *to, const archsim_timetable *from, int32_t count)
{
    memcpy(to->processors, from->processors, 2 * (size_t)count * sizeof *to->processors);
    memcpy(to->starts_s, from->starts_s, 2 * (size_t)count * sizeof *to->starts_s);
    to->makespan_s = from->makespan_s;
}

static inline double later(double a_s, double b_s)
{
    return a_s > b_s ? a_s : b_s;
}

static inline double earlier(double a_s, double b_s)
{
    return a_s < b_s ? a_s : b_s;
}

/* To a site, and there to `processor`, which may be -1 for one that holds none of the data. */
static inline double travel_s(turn *t, const archsim_cargo *cargo, int32_t site, int32_t processor)
{
    int32_t from = cargo->origin < 0 ? cargo->origin : t->table->processors[cargo->origin];
    if (from == processor && from >= 0)
        return 0;
    int32_t number = archsim_passage_between(t->problem, from, site);
    const archsim_passage *passage = &t->problem->passages.items[number];
    t->toll_s += t->how->crowding.toll * passage->shared_s_per_byte * cargo->bytes;
    return t->how->crowding.stretch * archsim_passage_time(passage, cargo);
}

/* It stops early once the data would come too late to beat the best place. */
static double arrival_s(turn *t, int32_t site, int32_t processor)
{
    double ready_s = t->ready_s, latest_s = t->best.end_s - t->node->least_s;
    t->toll_s = 0;
    t->last_origin = -1;
    for (const archsim_arc *arc = t->arcs; t->fetches && arc < t->arcs_end; arc++) {
        t->lister->work += 2;
        if (arc->cargo.bytes < 0)
            continue;
        double own_s = t->table->ends_s[arc->other] + travel_s(t, &arc->cargo, site, processor);
        if (own_s > ready_s) {
            ready_s = own_s;
            t->last_origin = arc->cargo.origin;
        }
        if (ready_s + t->toll_s > latest_s * (1 + 1e-9))
            return INFINITY;
    }
    return ready_s;
}

static inline location find_gap(const turn *t, line *on, double ready_s, double seconds)
{
    double start_s = later(ready_s, on->free_s), end_s = ready_s + seconds;
    location found = {0, on->gap_count, start_s, start_s + seconds, start_s - on->free_s};
    if (on->gap_count == 0 || seconds > on->widest_s || on->gaps[on->gap_count - 1].end_s < end_s)
        return found;
    int32_t i = on->gap_count;
    double widest_s = 0;
    for (; i > 0 && on->gaps[i - 1].end_s >= end_s; i--) {
        const gap *hole = &on->gaps[i - 1];
        start_s = later(ready_s, hole->start_s);
        widest_s = later(widest_s, hole->end_s - hole->start_s);
        if (start_s + seconds <= hole->end_s)
            found = (location){0, i - 1, start_s, start_s + seconds, start_s - hole->start_s};
    }
    if (i == 0)
        on->widest_s = widest_s * (1 + 1e-9);
    t->lister->work += (on->gap_count - i) / 2;
    return found;
}

static inline void try_processor(turn *t, int32_t processor, double ready_s)
{
    line *on = &t->lister->lines[processor];
    double seconds = archsim_node_time(t->problem, t->number, processor) + t->toll_s;
    t->lister->work++;
    if (ready_s + seconds > t->best.end_s)
        return;
    location found = find_gap(t, on, ready_s, seconds);
    bool wins_tie = t->how->snug ? found.idle_s < t->best.idle_s : processor < t->best.processor;
    bool better = found.end_s < t->best.end_s || (found.end_s == t->best.end_s && wins_tie);
    if (!better || !isfinite(found.end_s))
        return;
    const archsim_room *room = &t->lister->rooms[t->problem->processors.items[processor].site];
    if (t->problem->tight && !archsim_node_fits(t->node, room, on->workspace_bytes))
        return;
    t->best = found;
    t->best.processor = processor;
}

static void try_exactly(turn *t, int32_t processor)
{
    line *on = &t->lister->lines[processor];
    if (on->tried_by == t->number)
        return;
    on->tried_by = t->number;
    try_processor(t, processor,
                  arrival_s(t, t->problem->processors.items[processor].site, processor));
}

static inline bool can_improve(const turn *t, double ready_s, int32_t processor)
{
    double end_s = ready_s + t->node->least_s;
    bool may_win_tie = t->how->snug ? t->best.idle_s > 0 : processor < t->best.processor;
    return end_s < t->best.end_s || (end_s == t->best.end_s && may_win_tie);
}

/* The processor of a node that data comes from, if any node may take it; else -1. */
static int32_t open_holder(const turn *t, int32_t origin)
{
    int32_t holder = origin < 0 ? -1 : t->table->processors[origin];
    return holder < t->problem->open_count ? holder : -1;
}

/* Data reaches all processors of a site at once. Only the one that has the last piece is ahead. */
static void try_site(turn *t, int32_t first, int32_t end)
{
    const archsim_processor *processors = t->problem->processors.items;
    double ready_s = arrival_s(t, processors[first].site, -1);
    int32_t holder = open_holder(t, t->last_origin);
    for (int32_t i = first; i < end && can_improve(t, ready_s + t->toll_s, i); i++)
        try_processor(t, i, ready_s);
    if (holder >= first && holder < end)
        try_exactly(t, holder);
}

static double opening_s(const archsim_lister *lister, int32_t first, int32_t end)
{
    double least_s = INFINITY;
    for (int32_t block = first / BLOCK; block * BLOCK < end; block++)
        least_s = earlier(least_s, lister->openings_s[block]);
    return least_s;
}

/* Those that hold some of the data come first, since a good place rules out most others quickly. */
static void try_open_processors(turn *t)
{
    const archsim_problem *problem = t->problem;
    for (const archsim_arc *arc = t->arcs; arc < t->arcs_end && arc - t->arcs < FEW_ARCS; arc++) {
        if (arc->cargo.bytes >= 0 && open_holder(t, arc->cargo.origin) >= 0)
            try_exactly(t, open_holder(t, arc->cargo.origin));
    }
    for (int32_t first = 0; first < problem->open_count && can_improve(t, t->ready_s, first);) {
        int32_t end = t->fetches ? problem->processors.items[first].site_end : first + BLOCK;
        end = end < problem->open_count ? end : problem->open_count;
        t->lister->work++;
        if (can_improve(t, opening_s(t->lister, first, end), first))
            try_site(t, first, end);
        first = end;
    }
}

static void drop_gap(line *on, int32_t at)
{
    memmove(on->gaps + at, on->gaps + at + 1, (size_t)(--on->gap_count - at) * sizeof *on->gaps);
}

static void add_gap(const archsim_lister *lister, line *on, int32_t at, gap hole)
{
    if (hole.end_s - hole.start_s < lister->shortest_s)
        return;
    memmove(on->gaps + at + 1, on->gaps + at, (size_t)(on->gap_count++ - at) * sizeof *on->gaps);
    on->gaps[at] = hole;
    on->widest_s = later(on->widest_s, (hole.end_s - hole.start_s) * (1 + 1e-9));
}

static void forget_shortest_gap(line *on)
{
    const gap *shortest = on->gaps;
    for (const gap *hole = on->gaps; hole < on->gaps + MOST_GAPS / 2; hole++) {
        if (hole->end_s - hole->start_s < shortest->end_s - shortest->start_s)
            shortest = hole;
    }
    drop_gap(on, (int32_t)(shortest - on->gaps));
}

static void note_opening(archsim_lister *lister, int32_t block)
{
    double least_s = INFINITY;
    for (int32_t i = block * BLOCK; i < (block + 1) * BLOCK && i < lister->problem->open_count;
         i++) {
        const line *on = &lister->lines[i];
        least_s = earlier(least_s, on->gap_count ? on->gaps->start_s : on->free_s);
    }
    lister->openings_s[block] = least_s;
}

static void occupy(const turn *t)
{
    const location *at = &t->best;
    line *on = &t->lister->lines[at->processor];
    gap around = {on->free_s, at->end_s};
    if (at->gap < on->gap_count) {
        around = on->gaps[at->gap];
        drop_gap(on, at->gap);
    } else {
        on->free_s = at->end_s;
    }
    add_gap(t->lister, on, at->gap, (gap){at->end_s, around.end_s});
    add_gap(t->lister, on, at->gap, (gap){around.start_s, at->start_s});
    if (on->gap_count > MOST_GAPS)
        forget_shortest_gap(on);
    if (t->problem->open_count > BLOCK)
        note_opening(t->lister, at->processor / BLOCK);
    if (t->problem->tight)
        archsim_node_settle(t->node,
                            &t->lister->rooms[t->problem->processors.items[at->processor].site],
                            &on->workspace_bytes);
}

static void choose(turn *t)
{
    const archsim_node *node = t->node;
    if (!node->computes) {
        bool moves = node->cargo.bytes >= 0 && !t->how->backward;
        double seconds = moves ? travel_s(t, &node->cargo, node->destination, -1) : 0;
        t->best = (location){.processor = -1, .start_s = t->ready_s, .end_s = t->ready_s + seconds};
        return;
    }
    if (t->how->forced && t->how->forced[t->number] >= 0)
        try_exactly(t, t->how->forced[t->number]);
    else if (!node->allowed.items)
        try_open_processors(t);
    else
        for (int32_t i = 0; i < node->allowed.count; i++)
            try_exactly(t, node->allowed.items[i]);
    if (isfinite(t->best.end_s))
        occupy(t);
}

static bool take_turn(archsim_lister *lister, const archsim_listing *how, archsim_timetable *table,
                      int32_t number)
{
    archsim_problem *problem = lister->problem;
    const archsim_arcs *arcs = how->backward ? &problem->after : &problem->before;
    turn t = {.lister = lister,
              .problem = problem,
              .how = how,
              .table = table,
              .number = number,
              .node = &problem->nodes[number],
              .arcs = arcs->items + arcs->first[number],
              .arcs_end = arcs->items + arcs->first[number + 1],
              .ready_s = how->backward ? 0 : problem->nodes[number].start_s,
              .best.end_s = INFINITY};
    for (const archsim_arc *arc = t.arcs; arc < t.arcs_end; arc++) {
        t.ready_s = later(t.ready_s, table->ends_s[arc->other]);
        t.fetches |= arc->cargo.bytes >= 0;
    }
    lister->work += 16 + (t.arcs_end - t.arcs);
    choose(&t);
    table->processors[number] = t.best.processor;
    table->starts_s[number] = t.best.start_s;
    table->ends_s[number] = t.best.end_s;
    table->makespan_s = later(table->makespan_s, t.best.end_s);
    return isfinite(t.best.end_s);
}

static void make_ready(archsim_lister *lister, const archsim_listing *how, int32_t node)
{
    archsim_heap_rise(lister->ready.items, lister->ready.count++,
                      (archsim_heap_entry){.key = how->keys[node], .node = &lister->tickets[node]});
}

static void begin(archsim_lister *lister, const archsim_listing *how)
{
    const archsim_problem *problem = lister->problem;
    for (size_t i = 0; i < problem->processors.count; i++)
        lister->lines[i] = (line){.workspace_bytes = problem->processors.items[i].workspace_bytes,
                                  .tried_by = -1,
                                  .gaps = lister->lines[i].gaps};
    for (size_t i = 0; problem->tight && i < problem->sites.count; i++)
        lister->rooms[i] = problem->sites.items[i].room;
    lister->work += (int64_t)problem->processors.count;
    memset(lister->openings_s, 0, (problem->processors.count / BLOCK + 1) * sizeof(double));
    lister->ready.count = 0;
    const int32_t *first = how->backward ? problem->after.first : problem->before.first;
    for (int32_t i = 0; i < problem->node_count; i++) {
        lister->waits[i] = first[i + 1] - first[i];
        if (lister->waits[i] == 0)
            make_ready(lister, how, i);
    }
}

void archsim_list(archsim_lister *lister, const archsim_listing *how, archsim_timetable *table)
{
    const archsim_arcs *onward = how->backward ? &lister->problem->before : &lister->problem->after;
    begin(lister, how);
    table->makespan_s = 0;
    for (int32_t turns = 0; lister->ready.count; turns++) {
        archsim_heap_node *ticket = lister->ready.items[0].node;
        int32_t node = (int32_t)(ticket - lister->tickets);
        archsim_heap_remove(&lister->ready, ticket);
        table->turns[node] = turns;
        if (!take_turn(lister, how, table, node)) {
            lister->stuck = node;
            return;
        }
        for (int32_t k = onward->first[node]; k < onward->first[node + 1]; k++) {
            if (--lister->waits[onward->items[k].other] == 0)
                make_ready(lister, how, onward->items[k].other);
        }
    }
}
