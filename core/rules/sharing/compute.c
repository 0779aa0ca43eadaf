/* Compute operations: arithmetic on cores, and traffic to their memories. */
#include "core/engine/energy.h"
#include "core/rules/sharing/state.h"

/* An event's part is one of these, plus KINDS for each thread before its own. */
enum {
    ARITHMETIC,
    TRAFFIC,
    KINDS
};

/* What computations share on a core. NULL when memory runs out, which the next solve reports. */
static archsim_channel *arithmetic_of(archsim_link_sharing *rules, const archsim_core *core)
{
    archsim_core_channels *own = &rules->channels[core - rules->cores];
    if (!own->arithmetic)
        own->arithmetic = archsim_fabric_channel(&rules->fabric, -1 - (core - rules->cores), NULL);
    return own->arithmetic;
}

static void start_arithmetic(archsim_link_sharing *rules, const archsim_lane_state *lane,
                             archsim_core *core, bool alone, double seconds, archsim_event event)
{
    archsim_fabric *fabric = &rules->fabric;
    if ((alone && !core->before_work) || seconds == 0) {
        archsim_fabric_timer(fabric, seconds, event);
        return;
    }
    archsim_draft draft = archsim_fabric_draft(fabric, seconds, 2);
    archsim_draft_cross(&draft, arithmetic_of(rules, core), 1, 0, !lane->pooled);
    archsim_draft_cross(&draft, rules->channels[core - rules->cores].pool, 1, 0, true);
    archsim_fabric_launch(fabric, &draft, event);
}

/* own_link: nothing else can use the link into the core, so it need not be shared out. That lets
 * the flows of a socket's cores merge. */
static void start_traffic(archsim_link_sharing *rules, const archsim_core_channels *core,
                          const archsim_work *work, int32_t threads, double times, bool own_link,
                          archsim_event event)
{
    double bytes = work->bytes / threads, share = 1;
    archsim_draft draft = archsim_fabric_draft(&rules->fabric, times * bytes, core->hop_count);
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
    archsim_fabric_launch(&rules->fabric, &draft, event);
}

static void keep_part(archsim_link_sharing *rules, archsim_running *running, int part)
{
    if (running)
        running->parts[part] = archsim_fabric_seal(&rules->fabric);
}

/* Inlined, so that a plain computation pays nothing for those that can be stopped. */
__attribute__((always_inline)) static inline archsim_status start(archsim_link_sharing *rules,
                                                                  const archsim_request *request,
                                                                  const archsim_work *work,
                                                                  archsim_running *running)
{
    archsim_lane_state *lane = &rules->lanes[request->lane];
    if (work->bytes > 0 && !rules->memory_routed)
        ARCHSIM_TRY(archsim_cores_route(rules));
    archsim_activity *compute;
    ARCHSIM_TRY(archsim_activity_open(rules->engine, ARCHSIM_COMPUTING, request, &compute));
    archsim_lane_book(rules->engine, lane);
    compute->running = running;
    if (running)
        running->activity = compute;

    int32_t threads = work->serial || lane->pooled ? 1 : lane->core_count;
    int32_t first = lane->pooled ? (int32_t)(lane->next_core++ % (uint32_t)lane->core_count) : 0;
    for (int32_t thread = first; thread < first + threads; thread++) {
        archsim_core *core = lane->cores[thread];
        bool alone = work->alone && core->users == 1 && !core->pooled;
        double seconds;
        ARCHSIM_TRY(
            archsim_arithmetic_time(rules->engine, request, work, thread, threads, &seconds));
        if (core->before_work)
            ARCHSIM_TRY(core->before_work->done(rules->engine, core->before_work, 0));
        if (running) {
            seconds *= running->portion;
            archsim_fabric_seal(&rules->fabric);
        }
        if (rules->meters)
            archsim_meters_change(rules->engine, rules->meters, compute, thread,
                                  1 + (seconds > 0 && work->bytes > 0));
        int part = KINDS * thread;
        if (seconds > 0 || work->bytes == 0) {
            start_arithmetic(rules, lane, core, alone, seconds,
                             (archsim_event){.activity = compute, .part = part + ARITHMETIC});
            keep_part(rules, running, part + ARITHMETIC);
            lane->arithmetic++;
            compute->parts++;
        }
        if (work->bytes > 0) {
            start_traffic(rules, &rules->channels[core - rules->cores], work, threads,
                          archsim_times(request), lane->pooled || (alone && !lane->open_sends),
                          (archsim_event){.activity = compute, .part = part + TRAFFIC});
            keep_part(rules, running, part + TRAFFIC);
            lane->traffic++;
            compute->parts++;
        }
    }
    return ARCHSIM_OK;
}

archsim_status archsim_compute_start(archsim_engine *engine, const archsim_request *request,
                                     const archsim_work *work)
{
    ARCHSIM_TRY(archsim_tell_start(engine, request));
    return start(archsim_rules_state(engine), request, work, NULL);
}

static archsim_status start_stoppable(archsim_engine *engine, const archsim_request *request,
                                      const archsim_work *work, double portion,
                                      archsim_running *running)
{
    archsim_work rest = *work;
    rest.bytes *= portion;
    running->portion = portion;
    return start(archsim_rules_state(engine), request, &rest, running);
}

static void end_part(archsim_link_sharing *rules, archsim_activity *compute, int part)
{
    archsim_lane_state *lane = &rules->lanes[compute->request.lane];
    archsim_lane_book(rules->engine, lane);
    --*(part % KINDS == ARITHMETIC ? &lane->arithmetic : &lane->traffic);
    if (rules->meters)
        archsim_meters_change(rules->engine, rules->meters, compute, part / KINDS, -1);
    if (compute->running)
        compute->running->parts[part] = NULL;
}

static archsim_status book_end(archsim_link_sharing *rules, const archsim_activity *compute)
{
    if (compute->running)
        compute->running->activity = NULL;
    return archsim_record(rules->engine, ARCHSIM_COMPUTE, &compute->request, compute->start_s);
}

static int part_count(const archsim_link_sharing *rules, const archsim_running *running)
{
    return KINDS * rules->lanes[running->activity->request.lane].core_count;
}

/* The part that has got least far decides. */
static archsim_status share_left(archsim_engine *engine, const archsim_running *running,
                                 double *left)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    ARCHSIM_TRY(archsim_fabric_solve(&rules->fabric, rules->run->err));
    *left = 0;
    for (int part = 0; part < part_count(rules, running); part++) {
        if (running->parts[part])
            *left = fmax(*left, archsim_fabric_left(&rules->fabric, running->parts[part]));
    }
    *left = fmin(*left, 1) * running->portion;
    return ARCHSIM_OK;
}

static archsim_status stop(archsim_engine *engine, archsim_running *running, double *left)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    archsim_activity *compute = running->activity;
    ARCHSIM_TRY(share_left(engine, running, left));
    for (int part = 0; part < part_count(rules, running); part++) {
        if (!running->parts[part])
            continue;
        archsim_fabric_withdraw(&rules->fabric, running->parts[part]);
        end_part(rules, compute, part);
    }
    ARCHSIM_TRY(archsim_cause_from(engine, compute));
    ARCHSIM_TRY(book_end(rules, compute));
    archsim_activity_close(engine, compute);
    return ARCHSIM_OK;
}

archsim_status archsim_compute_event(archsim_link_sharing *rules, const archsim_event *event)
{
    archsim_activity *compute = event->activity;
    end_part(rules, compute, event->part);
    if (--compute->parts > 0)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_cause_from(rules->engine, compute));
    ARCHSIM_TRY(book_end(rules, compute));
    ARCHSIM_TRY(archsim_request_end(rules->engine, &compute->request));
    archsim_activity_close(rules->engine, compute);
    return ARCHSIM_OK;
}

static archsim_status resize(archsim_engine *engine, const archsim_core *core, double share)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    archsim_channel *channel = arithmetic_of(rules, core);
    if (!channel)
        return archsim_no_memory(rules->run->err);
    archsim_sharing_resize(&rules->fabric.sharing, channel->resource, share);
    return ARCHSIM_OK;
}

static archsim_status is_busy(archsim_engine *engine, const archsim_core *core, bool *busy)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    const archsim_channel *channel = arithmetic_of(rules, core);
    ARCHSIM_TRY(archsim_fabric_solve(&rules->fabric, rules->run->err));
    *busy = channel && channel->resource->owned.count > 0;
    return ARCHSIM_OK;
}

static double work_s(archsim_engine *engine, const archsim_core *core)
{
    const archsim_channel *channel = arithmetic_of(archsim_rules_state(engine), core);
    return channel ? channel->busy_s : 0;
}

const archsim_preemption archsim_sharing_preemption = {start_stoppable, share_left, stop,
                                                       resize,          is_busy,    work_s};
