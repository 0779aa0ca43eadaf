/* What an operation's cost comes to on one core. */
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#include "core/engine/fold.h"
#include "core/engine/state.h"

/* A mean moved by many standard errors still leaves this share of itself. */
#define LEAST_BLOCK_SHARE 0.01

archsim_status archsim_amount_bytes(const archsim_amount *amount, const archsim_env *env,
                                    double *bytes, archsim_error *err)
{
    *bytes = 0;
    if (amount->count)
        ARCHSIM_TRY(archsim_expr_amount(amount->count, env, bytes, err));
    *bytes *= archsim_type_bytes(amount->type);
    return ARCHSIM_OK;
}

archsim_status archsim_work_evaluate(const archsim_cost *cost, const archsim_env *env,
                                     archsim_work *work, archsim_error *err)
{
    *work = (archsim_work){.block = cost->block,
                           .op = cost->op,
                           .type = cost->type,
                           .count = cost->block ? -1 : 0,
                           .working_set = -1,
                           .serial = cost->serial,
                           .random_key = env->random_key};
    if (cost->chosen_type.text)
        work->type = (archsim_type)archsim_chosen_row(&cost->chosen_type, env->globals);
    if (cost->time)
        ARCHSIM_TRY(archsim_expr_amount(cost->time, env, &work->time_s, err));
    if (cost->count)
        ARCHSIM_TRY(archsim_expr_amount(cost->count, env, &work->count, err));
    if (cost->bytes)
        ARCHSIM_TRY(archsim_expr_amount(cost->bytes, env, &work->bytes, err));
    if (cost->working_set)
        ARCHSIM_TRY(archsim_expr_amount(cost->working_set, env, &work->working_set, err));
    return ARCHSIM_OK;
}

static void report_not_offered(const archsim_engine *engine, const archsim_request *request,
                               const archsim_work *work, const archsim_core *core)
{
    archsim_error_set(engine->err, archsim_request_location(engine, request),
                      "%s does not offer '%s' on %s; it offers",
                      archsim_hardware_element_path(engine->run->hardware, core->element).text,
                      work->op, archsim_type_name(work->type));
    archsim_suggestion suggestion = {.wanted = work->op};
    for (size_t i = 0; i < core->spec->offer_count; i++) {
        const archsim_offer *offer = &core->spec->offers[i];
        archsim_error_append(engine->err, "%s '%s' on %s", i ? "," : "", offer->name,
                             offer->type ? archsim_type_name(offer->type) : "any type");
        archsim_suggestion_offer(&suggestion, offer->name);
    }
    if (core->spec->offer_count == 0)
        archsim_error_append(engine->err, " nothing");
    if (suggestion.nearest && strcmp(suggestion.nearest, work->op) != 0)
        archsim_error_suggest(engine->err, &suggestion);
}

/* Log-normal, with the block's mean and spread, so that no draw is negative. */
static double jittered(double mean_s, double relative_spread, uint64_t key)
{
    double variance = log1p(relative_spread * relative_spread);
    double normal = gsl_cdf_ugaussian_Pinv(((double)(key >> 12) + 0.5) * 0x1p-52);
    return mean_s * exp(sqrt(variance) * normal - variance / 2);
}

static archsim_status block_time(archsim_engine *engine, const archsim_work *work,
                                 const archsim_core *core, int32_t thread, int32_t threads,
                                 double *seconds)
{
    const archsim_run_options *options = engine->run->options;
    archsim_result *result = engine->result;
    archsim_block_time time;
    ARCHSIM_TRY(
        archsim_block_time_on(work->block, core->spec, work->count / threads, &time, engine->err));
    result->block_stretch = fmax(result->block_stretch, time.stretch);
    if (result->block_repeats == 0 || time.repeats < result->block_repeats)
        result->block_repeats = time.repeats;

    *seconds = time.mean_s;
    if (options->block_deviations)
        *seconds = fmax(time.mean_s + options->block_deviations[work->block->index] * time.error_s,
                        LEAST_BLOCK_SHARE * time.mean_s);
    if (options->jitter && time.jitter_s > 0 && time.mean_s > 0) {
        archsim_prevent_fold(engine, ARCHSIM_BECAUSE_OF_DRAWS);
        *seconds = jittered(*seconds, time.jitter_s / time.mean_s,
                            archsim_hash(work->random_key, (uint64_t)thread));
    }
    if (work->count < 0)
        *seconds /= threads;
    return ARCHSIM_OK;
}

archsim_status archsim_arithmetic_time(archsim_engine *engine, const archsim_request *request,
                                       const archsim_work *work, int32_t thread, int32_t threads,
                                       double *seconds)
{
    const archsim_core *core = engine->lanes[request->lane].cores[thread];
    if (work->block) {
        ARCHSIM_TRY(block_time(engine, work, core, thread, threads, seconds));
    } else if (work->op) {
        __typeof__(engine->last_rate) *last = &engine->last_rate;
        if (last->spec != core->spec || last->op != work->op || last->type != work->type)
            *last = (__typeof__(*last)){core->spec, work->op, work->type,
                                        archsim_offered_rate(core->spec, work->op, work->type)};
        double rate_per_s = last->per_s;
        if (rate_per_s == 0) {
            report_not_offered(engine, request, work, core);
            return ARCHSIM_ERR_CAPACITY;
        }
        *seconds = work->count / (threads * rate_per_s);
    } else {
        *seconds = work->time_s / threads;
    }
    *seconds *= core->slowdown * archsim_times(request);
    if (work->block || (!work->op && engine->run->algorithm->provenance.timed)) {
        *seconds *= core->timed_slowdown;
        engine->result->work_kinds |= core->timed_kinds;
    } else if (*seconds > 0) {
        engine->result->work_kinds |= work->op ? ARCHSIM_WORK_COUNTED : ARCHSIM_WORK_STATED;
    }
    return ARCHSIM_OK;
}
