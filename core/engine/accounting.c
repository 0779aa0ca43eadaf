/* Totals, the log and the critical path, kept as the run goes. */
#include <math.h>
#include <stdlib.h>

#include "core/engine/accounting.h"

enum {
    MOST_LOG_ROWS = 100000000,
    SHORT_LOG = 4096,
    MOST_MERGED_OPERATIONS = 16,
    RECENT_CAUSES = 4
};

archsim_status archsim_cause_from(archsim_engine *engine, const archsim_activity *activity)
{
    if (!engine->keeps_totals)
        return ARCHSIM_OK;
    return archsim_cause_add(engine, activity->cause, activity->request.operation, engine->clock_s);
}

void archsim_cause_ignore(archsim_engine *engine)
{
    archsim_cause_set(engine, engine->last_cause);
}

void archsim_cause_conclude(archsim_engine *engine, archsim_cause *last)
{
    archsim_cause_move(engine, &engine->last_cause, last);
}

/* Up to the next cause that others hold, keep one for each operation, with all of its time. Returns
 * the first that was not looked at. */
static archsim_cause *merge_run(archsim_engine *engine, archsim_cause *first, uint32_t *budget)
{
    archsim_cause *kept[MOST_MERGED_OPERATIONS], *cause = first->before;
    if (!cause || cause->holders > 1)
        return cause;
    /* A fold repeats the chain from a moment on, so nothing merges across that. */
    double mark_s = archsim_fold_mark_s(engine, cause->end_s);
    double spans_s[MOST_MERGED_OPERATIONS];
    kept[0] = first;
    spans_s[0] = 0; /* its end stays */
    size_t count = 1;
    for (; cause->holders == 1 && cause->before && cause->before->end_s >= mark_s &&
           MOST_MERGED_OPERATIONS > count && *budget > 1;
         --*budget) {
        archsim_cause *before = cause->before;
        size_t same = 0;
        while (same < count && kept[same]->operation != cause->operation)
            same++;
        double span_s = cause->end_s - before->end_s;
        if (same == count) {
            spans_s[count] = span_s;
            kept[count++] = cause;
        } else {
            spans_s[same] += span_s;
            archsim_free_list_give(&engine->free_causes, cause);
        }
        cause = before;
    }
    kept[count - 1]->before = cause;
    for (size_t i = count - 1; i > 0; i--) {
        kept[i]->end_s = kept[i]->before->end_s + spans_s[i];
        kept[i - 1]->before = kept[i];
    }
    return cause;
}

void archsim_cause_shorten(archsim_engine *engine, archsim_cause *last)
{
    /* Timing rules may look at the latest links. */
    archsim_cause *cause = last;
    for (int i = 0; cause && i < RECENT_CAUSES; i++)
        cause = cause->before;
    /* Half of the walks go twice as far back, a quarter four times, and so on. */
    for (uint32_t budget = 2 * (last->depth & -last->depth); cause && budget > 0; budget--)
        cause = merge_run(engine, cause, &budget);
}

void archsim_credit_chain(archsim_engine *engine, const archsim_cause *last, double from_s,
                          double times)
{
    for (const archsim_cause *cause = last; cause && cause->end_s > from_s; cause = cause->before) {
        double start_s = cause->before ? fmax(cause->before->end_s, from_s) : from_s;
        engine->operations[cause->operation].critical_s += times * (cause->end_s - start_s);
    }
}

archsim_status archsim_log_append(archsim_engine *engine, archsim_log_row row)
{
    if (!engine->keeps_log)
        return ARCHSIM_OK;
    if (engine->run->options->detail < ARCHSIM_LOG && engine->log.count == SHORT_LOG) {
        engine->keeps_log = false;
        return ARCHSIM_OK;
    }
    if (engine->log.count == MOST_LOG_ROWS)
        return archsim_fail_at(engine->err, ARCHSIM_ERR_LIMIT, engine->run->algorithm->location,
                               "the log has more than %d rows, which is the limit; log a shorter "
                               "or smaller run",
                               MOST_LOG_ROWS);
    return archsim_array_push(&engine->log, row) ? ARCHSIM_OK : archsim_no_memory(engine->err);
}

archsim_status archsim_log_idle(archsim_engine *engine, int32_t lane)
{
    const archsim_lane_state *state = &engine->lanes[lane];
    if (state->arithmetic || state->traffic || state->transfers || state->io)
        return ARCHSIM_OK;
    archsim_request idle = {.lane = lane, .operation = -1};
    return archsim_record(engine, ARCHSIM_WAIT, &idle, state->finish_s);
}

archsim_status archsim_wait_record(archsim_engine *engine, const archsim_request *request,
                                   double start_s)
{
    return archsim_record(engine, ARCHSIM_WAIT, request, start_s);
}

double archsim_lane_work_s(archsim_engine *engine, int32_t lane)
{
    archsim_lane_book(engine, &engine->lanes[lane]);
    return engine->lanes[lane].split.compute_s + engine->lanes[lane].split.memory_s;
}

static int by_end(const void *a, const void *b)
{
    const archsim_log_row *first = a, *second = b;
    if (first->end_s != second->end_s)
        return first->end_s < second->end_s ? -1 : 1;
    if (first->lane != second->lane)
        return first->lane - second->lane;
    if (first->start_s != second->start_s)
        return first->start_s < second->start_s ? -1 : 1;
    return first->operation - second->operation;
}

archsim_status archsim_log_sort(archsim_engine *engine)
{
    archsim_log_row *rows = engine->log.items;
    size_t end = engine->keeps_log ? engine->log.count : 0;
    bool *begins_part = archsim_arena_alloc(&engine->run->arena, end, sizeof *begins_part);
    if (!begins_part)
        return archsim_no_memory(engine->err);
    for (size_t i = end; i-- > 0;) {
        if (rows[i].kind == ARCHSIM_FOLD) {
            begins_part[rows[i].first] = true;
            end = i;
        } else if (i == 0 || begins_part[i] || rows[i - 1].kind == ARCHSIM_FOLD) {
            qsort(rows + i, end - i, sizeof *rows, by_end);
            end = i;
        }
    }
    return ARCHSIM_OK;
}
