/* Totals and the log, kept as the run goes. */
#include <stdlib.h>

#include "core/engine/accounting.h"

enum {
    MOST_LOG_ROWS = 100000000,
    SHORT_LOG = 4096
};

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
