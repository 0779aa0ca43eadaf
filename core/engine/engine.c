/* What all timing rules have in common: issuing operations, and telling sources of their ends. */
#include <stdlib.h>

#include "core/engine/accounting.h"
#include "core/engine/energy.h"
#include "core/runtime/deferred.h"

static const archsim_rules *const all_rules[] = {&archsim_sharing_rules, &archsim_loggops_rules};

static archsim_status choose_rules(archsim_engine *engine)
{
    engine->timing = archsim_hardware_timing(engine->run->hardware);
    for (size_t i = 0; i < ARCHSIM_COUNT(all_rules); i++) {
        engine->rules = all_rules[i];
        if (strcmp(engine->rules->name, engine->timing->name) == 0)
            return ARCHSIM_OK;
    }
    return archsim_fail(engine->err, ARCHSIM_ERR_INPUT, "there are no timing rules called '%s'",
                        engine->timing->name);
}

archsim_status archsim_engine_prepare(archsim_engine *engine)
{
    archsim_run_context *run = engine->run;
    engine->err = run->err;
    engine->fabric.doubled = run->options->doubled;
    engine->fabric.no_merge = run->options->no_merge;
    engine->keeps_totals = engine->keeps_log = run->options->detail >= ARCHSIM_TOTALS;
    engine->result = archsim_result_create();
    archsim_operation_total *totals =
        archsim_arena_alloc(&run->arena, run->algorithm->operations.count + 1, sizeof *totals);
    if (!totals || !engine->result)
        return archsim_no_memory(engine->err);
    engine->operations = totals + 1;

    ARCHSIM_TRY(choose_rules(engine));
    if (run->algorithm->defers)
        ARCHSIM_TRY(archsim_deferral_enable(engine));
    ARCHSIM_TRY(archsim_cores_bind(engine));
    ARCHSIM_TRY(run->algorithm->source->prepare(engine, run, &engine->source));
    return archsim_check_capacity(engine);
}

archsim_status archsim_engine_run(archsim_engine *engine)
{
    ARCHSIM_TRY(archsim_meters_fit(engine));
    ARCHSIM_TRY(engine->rules->run(engine));
    ARCHSIM_TRY(archsim_pools_check(engine));
    ARCHSIM_TRY(archsim_check_ended(engine));
    return archsim_result_fill(engine);
}

void archsim_engine_release(archsim_engine *engine)
{
    if (engine->source && engine->run->algorithm->source->finish)
        engine->run->algorithm->source->finish(engine->source);
    archsim_pools_release(engine);
    archsim_deferred_release(engine);
    archsim_comms_release(engine);
    archsim_routes_release(engine);
    archsim_meters_release(engine);
    archsim_folding_release(engine);
    archsim_fabric_release(&engine->fabric);
    archsim_map_clear(&engine->holding_numbers);
    archsim_result_destroy(engine->result);
    free(engine->hops.items);
    free(engine->holdings.items);
    free(engine->ready.items);
    free(engine->messages.buckets);
    free(engine->receives.buckets);
    free(engine->log.items);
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
        archsim_cause_move(engine, &engine->cause, ready.cause);
        ARCHSIM_TRY(ready.waiter->done(engine, ready.waiter, ready.token));
    }
    archsim_cause_move(engine, &engine->last_cause, archsim_cause_hold(engine->cause));
    engine->ready.count -= count;
    if (engine->ready.count)
        memmove(engine->ready.items, engine->ready.items + count,
                engine->ready.count * sizeof *engine->ready.items);
    return ARCHSIM_OK;
}

archsim_status archsim_check_cancelled(const archsim_engine *engine)
{
    const archsim_run_options *options = engine->run->options;
    if (options->cancelled && options->cancelled(options->context))
        return archsim_fail(engine->err, ARCHSIM_ERR_CANCELLED, "stopped");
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
    engine->operations[request->operation].calls++;
    return engine->rules->compute(engine, request, work);
}

archsim_status archsim_issue_sleep(archsim_engine *engine, const archsim_request *request,
                                   double delay_s)
{
    engine->operations[request->operation].calls++;
    return engine->rules->sleep(engine, request, delay_s);
}

archsim_status archsim_issue_send(archsim_engine *engine, const archsim_request *request,
                                  archsim_envelope envelope, archsim_type type, double bytes)
{
    engine->operations[request->operation].calls++;
    return engine->rules->send(engine, request, envelope, type, bytes);
}

archsim_status archsim_issue_receive(archsim_engine *engine, const archsim_request *request,
                                     archsim_envelope envelope)
{
    engine->operations[request->operation].calls++;
    return engine->rules->receive(engine, request, envelope);
}

archsim_status archsim_issue_transfer(archsim_engine *engine, const archsim_request *request,
                                      archsim_element from, archsim_element to, archsim_type type,
                                      double bytes)
{
    engine->operations[request->operation].calls++;
    return engine->rules->transfer(engine, request, from, to, type, bytes);
}
