#include "core/engine/causes.h"

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_NEW_ENDS = 4096,
    NEW_ENDS_PER_HOLDER = 6 /* a compaction visits each holder */
};

/** What follows an end, while the list is compacted. */
enum {
    NOTHING,
    ONE_END,
    SEVERAL, /* or a holder */
    MERGED   /* one end, in a chain that has been merged */
};

archsim_status archsim_causes_open(archsim_engine *engine)
{
    archsim_causes *causes = &engine->causes;
    size_t operations = engine->run->algorithm->operations.count + 1;
    causes->spans_s = archsim_arena_alloc(&engine->run->arena, operations, sizeof *causes->spans_s);
    if (!causes->spans_s || !archsim_cause_hold(engine, &engine->cause) ||
        !archsim_cause_hold(engine, &engine->last_cause) ||
        !archsim_array_push(&causes->ends, (archsim_end){.operation = -1}))
        return archsim_no_memory(engine->err);
    for (size_t i = 0; i < operations; i++)
        causes->spans_s[i] = NAN;
    causes->spans_s++;
    return ARCHSIM_OK;
}

void archsim_causes_release(archsim_engine *engine)
{
    free(engine->causes.ends.items);
    free(engine->causes.held.items);
    free(engine->causes.marks.items);
}

void archsim_cause_ignore(archsim_engine *engine)
{
    engine->cause = engine->last_cause;
}

void archsim_credit_chain(archsim_engine *engine, archsim_cause last, double from_s, double times)
{
    const archsim_end *ends = engine->causes.ends.items;
    for (const archsim_end *end = &ends[last]; end->end_s > from_s; end = &ends[end->before])
        engine->operations[end->operation].critical_s +=
            times * (end->end_s - fmax(ends[end->before].end_s, from_s));
}

static bool hold_all(archsim_engine *engine)
{
    bool held = true;
    for (archsim_ring *ring = engine->open; ring; ring = archsim_ring_next(engine->open, ring))
        held &= archsim_cause_hold(engine, &ARCHSIM_HOLDER(ring, archsim_activity, open)->cause);
    for (size_t i = 0; i < engine->ready.count; i++)
        held &= archsim_cause_hold(engine, &engine->ready.items[i].cause);
    return held;
}

static void mark_followed(const archsim_causes *causes, uint32_t *marks)
{
    memset(marks, 0, causes->ends.count * sizeof *marks);
    for (size_t i = 0; i < causes->held.count; i++)
        marks[*causes->held.items[i]] = SEVERAL;
    for (size_t i = causes->ends.count; i-- > 1;) {
        uint32_t *before = &marks[causes->ends.items[i].before];
        *before += (marks[i] != NOTHING) & (*before != SEVERAL);
    }
    marks[0] = SEVERAL;
}

/* Up to the next end that others follow too, keep one for each operation, with all of its time. */
static void merge_chain(archsim_engine *engine, uint32_t *marks, archsim_cause last)
{
    archsim_end *ends = engine->causes.ends.items, *kept = &ends[last];
    double *spans_s = engine->causes.spans_s;
    /* A fold repeats the chain from a moment on, so nothing merges across that. */
    double mark_s = archsim_fold_mark_s(engine, kept->end_s);
    archsim_cause at = kept->before;
    spans_s[kept->operation] = kept->end_s - ends[at].end_s;
    for (; marks[at] == ONE_END && ends[ends[at].before].end_s >= mark_s; at = ends[at].before) {
        double *total_s = &spans_s[ends[at].operation];
        double span_s = ends[at].end_s - ends[ends[at].before].end_s;
        marks[at] = isnan(*total_s) ? MERGED : NOTHING;
        if (marks[at] == MERGED) {
            kept->before = at;
            kept = &ends[at];
            *total_s = 0;
        }
        *total_s += span_s;
    }
    kept->before = at;
    double end_s = ends[last].end_s;
    for (archsim_cause i = last; i != at; i = ends[i].before) {
        ends[i].end_s = end_s;
        end_s -= spans_s[ends[i].operation];
        spans_s[ends[i].operation] = NAN;
    }
}

/* Most new ends soon lead nowhere, and rules may look at those that are still to come. */
static void merge_old_chains(archsim_engine *engine, uint32_t *marks)
{
    for (archsim_cause i = engine->causes.old_count; i-- > 1;) {
        const archsim_end *end = archsim_cause_end(engine, i);
        if ((marks[i] == ONE_END || marks[i] == SEVERAL) && marks[end->before] == ONE_END &&
            end->end_s <= engine->clock_s)
            merge_chain(engine, marks, i);
    }
}

/* Each mark turns into its end's new place. */
static void close_gaps(archsim_causes *causes, uint32_t *marks)
{
    archsim_cause count = 0;
    marks[0] = count++;
    for (size_t i = 1; i < causes->ends.count; i++) {
        archsim_end end = causes->ends.items[i];
        bool stays = marks[i] != NOTHING;
        end.before = marks[end.before];
        causes->ends.items[marks[i] = count] = end;
        count += stays;
    }
    causes->merged_count = marks[causes->old_count];
    causes->ends.count = causes->old_count = count;
    for (size_t i = 0; i < causes->held.count; i++)
        *causes->held.items[i] = marks[*causes->held.items[i]];
}

static size_t limit_of(const archsim_engine *engine)
{
    const archsim_causes *causes = &engine->causes;
    return (size_t)causes->old_count + causes->merged_count + FEWEST_NEW_ENDS +
           NEW_ENDS_PER_HOLDER * (causes->held.count + engine->open_count);
}

archsim_status archsim_causes_compact(archsim_engine *engine)
{
    archsim_causes *causes = &engine->causes;
    if (causes->ends.count >= limit_of(engine)) {
        size_t lasting = causes->held.count;
        if (!hold_all(engine) || !archsim_array_reserve(&causes->marks, causes->ends.count))
            return archsim_no_memory(engine->err);
        mark_followed(causes, causes->marks.items);
        merge_old_chains(engine, causes->marks.items);
        close_gaps(causes, causes->marks.items);
        causes->held.count = lasting;
    }
    causes->limit = limit_of(engine);
    return ARCHSIM_OK;
}
