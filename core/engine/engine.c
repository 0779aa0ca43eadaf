/* What all timing rules have in common: issuing operations, and telling sources of their ends. */
#include <math.h>
#include <stdlib.h>

#include "core/engine/accounting.h"

void *archsim_extension_find(const archsim_engine *engine, const archsim_extension *extension)
{
    for (size_t i = 0; i < engine->extensions.count; i++) {
        if (engine->extensions.items[i].hooks == extension)
            return engine->extensions.items[i].state;
    }
    return NULL;
}

void *archsim_extension_join(archsim_engine *engine, const archsim_extension *extension)
{
    archsim_extension_state joined = {extension, archsim_extension_find(engine, extension)};
    if (joined.state)
        return joined.state;
    joined.state = archsim_arena_alloc(&engine->run->arena, 1, extension->state_bytes);
    return joined.state && archsim_array_push(&engine->extensions, joined) ? joined.state : NULL;
}

static archsim_status name_what_grew(const archsim_engine *engine, archsim_status status)
{
    if (status != ARCHSIM_ERR_MEMORY)
        return status;
    size_t log_bytes = engine->log.count * sizeof *engine->log.items;
    size_t open_bytes = engine->open_count * sizeof(archsim_activity);
    size_t processes = engine->run->placement.process_count;
    if (log_bytes > open_bytes && engine->log.count > 16 * processes)
        archsim_error_append(engine->err,
                             ": the log has grown to %zu rows; log a shorter or smaller run",
                             engine->log.count);
    else if (engine->open_count > 16 * processes)
        archsim_error_append(
            engine->err,
            ": %zu operations are under way at once; check that the messages are received",
            engine->open_count);
    else
        archsim_error_append(engine->err, " for %zu processes; simulate fewer, or lower -j",
                             processes);
    return status;
}

archsim_status archsim_engine_create(archsim_run_context *run, const archsim_rules *rules,
                                     archsim_engine **out)
{
    archsim_engine *engine = *out = calloc(1, sizeof *engine);
    if (!engine)
        return archsim_no_memory(run->err);
    *engine = (archsim_engine){
        .run = run, .err = run->err, .rules = rules, .result = archsim_result_create()};
    engine->keeps_totals = engine->keeps_log = run->options->detail >= ARCHSIM_TOTALS;
    engine->rules_state = archsim_extension_join(engine, &rules->extension);
    archsim_operation_total *totals =
        archsim_arena_alloc(&run->arena, run->algorithm->operations.count + 1, sizeof *totals);
    if (!totals || !engine->result || !engine->rules_state)
        return archsim_no_memory(engine->err);
    engine->operations = totals + 1;
    ARCHSIM_TRY(archsim_causes_open(engine));

    if (run->algorithm->source->open)
        ARCHSIM_TRY(
            name_what_grew(engine, run->algorithm->source->open(engine, run, &run->source_state)));
    ARCHSIM_TRY(name_what_grew(engine, archsim_cores_bind(engine)));
    ARCHSIM_TRY(rules->open(engine, engine->rules_state));
    ARCHSIM_TRY(
        name_what_grew(engine, run->algorithm->source->prepare(engine, run, &run->source_state)));
    return archsim_check_capacity(engine);
}

archsim_status archsim_engine_run(archsim_engine *engine, archsim_result **out)
{
    ARCHSIM_TRY(name_what_grew(engine, engine->rules->run(engine, engine->rules_state)));
    for (size_t i = 0; i < engine->extensions.count; i++) {
        archsim_extension_state joined = engine->extensions.items[i];
        if (joined.hooks->check_ended)
            ARCHSIM_TRY(joined.hooks->check_ended(engine, joined.state));
    }
    ARCHSIM_TRY(archsim_check_ended(engine));
    ARCHSIM_TRY(archsim_result_fill(engine));
    *out = engine->result;
    engine->result = NULL;
    return ARCHSIM_OK;
}

void archsim_engine_destroy(archsim_engine *engine)
{
    if (!engine)
        return;
    archsim_run_context *run = engine->run;
    archsim_symmetry_clear(&run->symmetry);
    if (run->source_state && run->algorithm->source->finish)
        run->algorithm->source->finish(run->source_state);
    for (size_t i = 0; i < engine->extensions.count; i++) {
        if (engine->extensions.items[i].hooks->release)
            engine->extensions.items[i].hooks->release(engine->extensions.items[i].state);
    }
    archsim_comms_release(engine);
    archsim_folding_release(engine);
    archsim_causes_release(engine);
    archsim_map_clear(&engine->holding_numbers);
    archsim_result_destroy(engine->result);
    free(engine->extensions.items);
    free(engine->holdings.items);
    free(engine->ready.items);
    free(engine->messages.buckets);
    free(engine->receives.buckets);
    free(engine->log.items);
    free(engine);
}

archsim_run_context *archsim_run_of(const archsim_engine *engine)
{
    return engine->run;
}

const archsim_rules *archsim_rules_of(const archsim_engine *engine)
{
    return engine->rules;
}

double archsim_now_s(const archsim_engine *engine)
{
    return engine->now_s;
}

double archsim_clock_s(const archsim_engine *engine)
{
    return engine->clock_s;
}

archsim_location archsim_request_location(const archsim_engine *engine,
                                          const archsim_request *request)
{
    const archsim_algorithm *algorithm = engine->run->algorithm;
    if (request->file)
        return (archsim_location){request->file, request->line};
    return request->operation < 0 ? algorithm->location
                                  : algorithm->operations.items[request->operation].location;
}

void archsim_report_too_many(const archsim_engine *engine, const archsim_request *request)
{
    archsim_error_set(engine->err, archsim_request_location(engine, request),
                      "more than %d operations are under way at once, which is the limit; "
                      "check that the messages are received",
                      ARCHSIM_MAX_OPEN);
}

archsim_status archsim_call_ready(archsim_engine *engine)
{
    size_t count = engine->ready.count;
    if (count == 0)
        return ARCHSIM_OK;
    for (size_t i = 0; i < count; i++) {
        if (i + ARCHSIM_LOOK_AHEAD < count)
            __builtin_prefetch(engine->ready.items[i + ARCHSIM_LOOK_AHEAD].waiter);
        archsim_ready ready = engine->ready.items[i];
        engine->cause = ready.cause;
        ARCHSIM_TRY(ready.waiter->done(engine, ready.waiter, ready.token));
    }
    engine->last_cause = engine->cause;
    engine->ready.count -= count;
    if (engine->ready.count)
        memmove(engine->ready.items, engine->ready.items + count,
                engine->ready.count * sizeof *engine->ready.items);
    return ARCHSIM_OK;
}

static double progress(const archsim_engine *engine)
{
    const archsim_source_kind *source = engine->run->algorithm->source;
    if (source->progress)
        return source->progress(engine->run->source_state);
    double share = 0;
    if (archsim_loops_progress(engine, &share))
        return share;
    for (size_t i = 0; i < engine->extensions.count; i++) {
        archsim_extension_state joined = engine->extensions.items[i];
        if (joined.hooks->progress)
            share = fmax(share, joined.hooks->progress(joined.state));
    }
    return share;
}

archsim_status archsim_check_cancelled(const archsim_engine *engine)
{
    const archsim_run_options *options = engine->run->options;
    if (options->cancelled && options->cancelled(options->context))
        return archsim_fail(engine->err, ARCHSIM_ERR_CANCELLED, "stopped");
    if (options->progress)
        options->progress(options->context, progress(engine));
    if ((double)engine->serial > ARCHSIM_MAX_OPERATIONS)
        return archsim_fail_at(engine->err, ARCHSIM_ERR_LIMIT, engine->run->algorithm->location,
                               "the run takes more than %g operations, which is the limit",
                               ARCHSIM_MAX_OPERATIONS);
    return ARCHSIM_OK;
}

bool archsim_operations_queue(const archsim_engine *engine)
{
    return engine->rules->queues;
}

archsim_status archsim_issue_compute(archsim_engine *engine, const archsim_request *request,
                                     const archsim_work *work)
{
    engine->operations[request->operation].calls += archsim_times(request);
    return engine->rules->compute(engine, request, work);
}

archsim_status archsim_issue_sleep(archsim_engine *engine, const archsim_request *request,
                                   double delay_s)
{
    engine->operations[request->operation].calls += archsim_times(request);
    engine->result->sleep_s += request->operation >= 0 ? delay_s : 0;
    return engine->rules->sleep(engine, request, delay_s);
}

archsim_status archsim_issue_send(archsim_engine *engine, const archsim_request *request,
                                  archsim_envelope envelope, archsim_type type, double bytes)
{
    engine->operations[request->operation].calls += archsim_times(request);
    return engine->rules->send(engine, request, archsim_envelope_in_block(engine, envelope, true),
                               type, bytes);
}

archsim_status archsim_issue_receive(archsim_engine *engine, const archsim_request *request,
                                     archsim_envelope envelope)
{
    engine->operations[request->operation].calls += archsim_times(request);
    return engine->rules->receive(engine, request,
                                  archsim_envelope_in_block(engine, envelope, false));
}

archsim_status archsim_issue_put(archsim_engine *engine, const archsim_request *request, int32_t to,
                                 archsim_type type, double bytes)
{
    engine->operations[request->operation].calls += archsim_times(request);
    return engine->rules->put(engine, request, to, type, bytes);
}

archsim_status archsim_issue_stoppable(archsim_engine *engine, const archsim_request *request,
                                       const archsim_work *work, double portion,
                                       archsim_running *running)
{
    engine->operations[request->operation].calls += archsim_times(request);
    return engine->rules->preemption->start(engine, request, work, portion, running);
}

archsim_status archsim_issue_io(archsim_engine *engine, const archsim_request *request,
                                archsim_io io)
{
    engine->operations[request->operation].calls++;
    engine->result->io_bytes += io.bytes;
    if (engine->rules->io && archsim_hardware_storage(engine->run->hardware))
        return engine->rules->io(engine, request, io);
    engine->result->io_untimed = true;
    return engine->rules->sleep(engine, request, 0);
}

archsim_status archsim_issue_nothing(archsim_engine *engine, const archsim_request *request)
{
    return archsim_request_wake(engine, request);
}

archsim_status archsim_issue_done(archsim_engine *engine, const archsim_request *request)
{
    return archsim_request_end(engine, request);
}

void archsim_lane_awaits(archsim_engine *engine, int32_t lane, int32_t change)
{
    if (engine->rules->await)
        engine->rules->await(engine, lane, change);
}

archsim_status archsim_issue_transfer(archsim_engine *engine, const archsim_request *request,
                                      archsim_element from, archsim_element to, archsim_type type,
                                      double bytes)
{
    engine->operations[request->operation].calls += archsim_times(request);
    return engine->rules->transfer(engine, request, from, to, type, bytes);
}
