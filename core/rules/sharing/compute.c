/* Compute operations: arithmetic on cores, and traffic to their memories. */
#include <gsl/gsl_cdf.h>

#include "core/engine/accounting.h"
#include "core/engine/energy.h"
#include "core/runtime/background.h"

/* An event's part is one of these, plus KINDS for each thread before its own. */
enum {
    ARITHMETIC,
    TRAFFIC,
    KINDS
};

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
        engine->draws++;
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
        double rate_per_s = archsim_offered_rate(core->spec, work->op, work->type);
        if (rate_per_s == 0) {
            report_not_offered(engine, request, work, core);
            return ARCHSIM_ERR_CAPACITY;
        }
        *seconds = work->count / (threads * rate_per_s);
    } else {
        *seconds = work->time_s / threads;
    }
    *seconds *= core->slowdown;
    return ARCHSIM_OK;
}

static void start_arithmetic(archsim_engine *engine, const archsim_lane_state *lane,
                             archsim_core *core, bool alone, double seconds, archsim_event event)
{
    archsim_fabric *fabric = &engine->fabric;
    if ((alone && !core->background) || seconds == 0) {
        archsim_fabric_timer(fabric, seconds, event);
        return;
    }
    archsim_draft draft = archsim_fabric_draft(fabric, seconds, 2);
    archsim_draft_cross(&draft, archsim_core_channel(engine, core), 1, 0, !lane->pooled);
    archsim_draft_cross(&draft, core->pool, 1, 0, true);
    archsim_fabric_launch(fabric, &draft, event);
}

/* own_link: nothing else can use the link into the core, so it need not be shared out. That lets
 * the flows of a socket's cores merge. */
static void start_traffic(archsim_engine *engine, const archsim_core *core,
                          const archsim_work *work, int32_t threads, bool own_link,
                          archsim_event event)
{
    double bytes = work->bytes / threads, share = 1;
    archsim_draft draft = archsim_fabric_draft(&engine->fabric, bytes, core->hop_count);
    for (size_t i = core->hop_count; i-- > 0;) {
        const archsim_cache *cache = core->hops[i].cache;
        if (cache) {
            double working_set = work->working_set >= 0 ? work->working_set / threads * cache->users
                                 : cache->data_bytes > 0 ? cache->data_bytes
                                                         : bytes * cache->users;
            if (working_set <= cache->capacity_bytes)
                break;
            share *= 1 - cache->capacity_bytes / working_set;
        }
        const archsim_link_spec *link = core->hops[i].channel->link;
        double bandwidth = link->speeds ? archsim_link_bandwidth(link, work->type, bytes)
                                        : link->bandwidth_bytes_s;
        archsim_draft_cross(&draft, core->hops[i].channel, share / bandwidth, share,
                            !link->unshared && !(own_link && i + 1 == core->hop_count));
    }
    archsim_fabric_launch(&engine->fabric, &draft, event);
}

static void keep_part(archsim_engine *engine, archsim_running *running, int part)
{
    if (running)
        running->parts[part] = archsim_fabric_seal(&engine->fabric);
}

/* Inlined, so that a plain computation pays nothing for those that can be stopped. */
__attribute__((always_inline)) static inline archsim_status start(archsim_engine *engine,
                                                                  const archsim_request *request,
                                                                  const archsim_work *work,
                                                                  archsim_running *running)
{
    archsim_lane_state *lane = &engine->lanes[request->lane];
    if (work->bytes > 0 && !engine->memory_routed)
        ARCHSIM_TRY(archsim_cores_route(engine));
    archsim_activity *compute;
    ARCHSIM_TRY(archsim_activity_open(engine, ARCHSIM_COMPUTING, request, &compute));
    archsim_lane_book(lane, engine->now_s);
    compute->running = running;
    if (running)
        running->activity = compute;

    int32_t threads = work->serial || lane->pooled ? 1 : lane->core_count;
    int32_t first = lane->pooled ? (int32_t)(lane->next_core++ % (uint32_t)lane->core_count) : 0;
    for (int32_t thread = first; thread < first + threads; thread++) {
        archsim_core *core = lane->cores[thread];
        bool alone = work->alone && core->users == 1 && !core->pool;
        double seconds;
        ARCHSIM_TRY(archsim_arithmetic_time(engine, request, work, thread, threads, &seconds));
        if (core->background)
            ARCHSIM_TRY(archsim_load_follow(engine, core));
        if (running) {
            seconds *= running->portion;
            archsim_fabric_seal(&engine->fabric);
        }
        if (engine->follows_load)
            archsim_load_change(engine, compute, thread, 1 + (seconds > 0 && work->bytes > 0));
        int part = KINDS * thread;
        if (seconds > 0 || work->bytes == 0) {
            start_arithmetic(engine, lane, core, alone, seconds,
                             (archsim_event){.activity = compute, .part = part + ARITHMETIC});
            keep_part(engine, running, part + ARITHMETIC);
            lane->arithmetic++;
            compute->parts++;
        }
        if (work->bytes > 0) {
            start_traffic(engine, core, work, threads, lane->pooled || (alone && !lane->open_sends),
                          (archsim_event){.activity = compute, .part = part + TRAFFIC});
            keep_part(engine, running, part + TRAFFIC);
            lane->traffic++;
            compute->parts++;
        }
    }
    return ARCHSIM_OK;
}

archsim_status archsim_compute_start(archsim_engine *engine, const archsim_request *request,
                                     const archsim_work *work)
{
    return start(engine, request, work, NULL);
}

archsim_status archsim_issue_stoppable(archsim_engine *engine, const archsim_request *request,
                                       const archsim_work *work, double portion,
                                       archsim_running *running)
{
    archsim_work rest = *work;
    rest.bytes *= portion;
    running->portion = portion;
    engine->operations[request->operation].calls++;
    return start(engine, request, &rest, running);
}

static void end_part(archsim_engine *engine, archsim_activity *compute, int part)
{
    archsim_lane_state *lane = &engine->lanes[compute->request.lane];
    archsim_lane_book(lane, engine->now_s);
    --*(part % KINDS == ARITHMETIC ? &lane->arithmetic : &lane->traffic);
    if (engine->follows_load)
        archsim_load_change(engine, compute, part / KINDS, -1);
    if (compute->running)
        compute->running->parts[part] = NULL;
}

static archsim_status book_end(archsim_engine *engine, const archsim_activity *compute)
{
    if (compute->running)
        compute->running->activity = NULL;
    return archsim_record(engine, ARCHSIM_COMPUTE, &compute->request, compute->start_s);
}

static int part_count(const archsim_engine *engine, const archsim_running *running)
{
    return KINDS * engine->lanes[running->activity->request.lane].core_count;
}

/* The part that has got least far decides. */
archsim_status archsim_running_left(archsim_engine *engine, const archsim_running *running,
                                    double *left)
{
    ARCHSIM_TRY(archsim_fabric_solve(&engine->fabric, engine->err));
    *left = 0;
    for (int part = 0; part < part_count(engine, running); part++) {
        if (running->parts[part])
            *left = fmax(*left, archsim_fabric_left(&engine->fabric, running->parts[part]));
    }
    *left = fmin(*left, 1) * running->portion;
    return ARCHSIM_OK;
}

archsim_status archsim_running_stop(archsim_engine *engine, archsim_running *running, double *left)
{
    archsim_activity *compute = running->activity;
    ARCHSIM_TRY(archsim_running_left(engine, running, left));
    for (int part = 0; part < part_count(engine, running); part++) {
        if (!running->parts[part])
            continue;
        archsim_fabric_withdraw(&engine->fabric, running->parts[part]);
        end_part(engine, compute, part);
    }
    ARCHSIM_TRY(archsim_cause_from(engine, compute));
    ARCHSIM_TRY(book_end(engine, compute));
    archsim_activity_close(engine, compute);
    return ARCHSIM_OK;
}

archsim_status archsim_compute_event(archsim_engine *engine, const archsim_event *event)
{
    archsim_activity *compute = event->activity;
    end_part(engine, compute, event->part);
    if (--compute->parts > 0)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_cause_from(engine, compute));
    ARCHSIM_TRY(book_end(engine, compute));
    ARCHSIM_TRY(archsim_request_end(engine, &compute->request));
    archsim_activity_close(engine, compute);
    return ARCHSIM_OK;
}
