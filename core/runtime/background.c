#include "core/runtime/background.h"

#include <math.h>

#include "core/base/map.h"
#include "core/engine/fold.h"
#include "core/engine/rules.h"
#include "core/flow/share.h"

/* A timer may fire this much early, relative, and must still find the change that it was set for.
 */
#define LOOK_AHEAD (1 + 4 * ARCHSIM_SAME_INSTANT)

#define MOST_PERIODS 1e6
#define NO_FOLD "the background load changes"

struct archsim_background {
    archsim_waiter waiter, before_work;
    archsim_core *core;
    const archsim_value *locals;
    int32_t lane;
    archsim_usage_now now;
    bool watched;
};

static archsim_status evaluate_interval(archsim_engine *engine,
                                        const archsim_load_interval *interval, archsim_env env,
                                        archsim_usage_now *now)
{
    archsim_error *err = archsim_run_of(engine)->err;
    double time_s = archsim_now_s(engine) * LOOK_AHEAD, every_s = 0, from_s = 0, to_s = INFINITY;
    ARCHSIM_TRY(archsim_optional_amount(interval->every, &env, &every_s, err));
    double period = every_s > 0 ? floor(time_s / every_s) : 0, begin_s = period * every_s;
    double end_s = every_s > 0 ? (period + 1) * every_s : INFINITY;
    if (period > MOST_PERIODS)
        return archsim_bad_input(
            err, interval->location,
            "every=\"%s\" is too short for a run of this length, which may last "
            "%g periods; raise it",
            archsim_expr_text(interval->every), MOST_PERIODS);
    env.random_key = archsim_hash(env.random_key, (uint64_t)period);

    double applies = 1, jobs = 1;
    ARCHSIM_TRY(archsim_optional_amount(interval->where, &env, &applies, err));
    ARCHSIM_TRY(archsim_optional_amount(interval->jobs, &env, &jobs, err));
    bool varies = interval->where && archsim_expr_is_random(interval->where);
    if (applies == 0 && !varies)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_optional_amount(interval->from, &env, &from_s, err));
    ARCHSIM_TRY(archsim_optional_amount(interval->to, &env, &to_s, err));
    from_s += begin_s;
    to_s += begin_s;
    if (applies != 0 && from_s < to_s && time_s < to_s) {
        now->jobs += time_s >= from_s ? jobs : 0;
        end_s = fmin(end_s, time_s >= from_s ? to_s : from_s);
    }
    now->until_s = fmin(now->until_s, end_s);
    return ARCHSIM_OK;
}

archsim_status archsim_load_now(archsim_engine *engine, const archsim_load_interval *intervals,
                                const archsim_value *locals, archsim_usage_now *now)
{
    *now = (archsim_usage_now){.until_s = INFINITY};
    uint64_t key = archsim_hash(archsim_run_of(engine)->options->seed,
                                (uint64_t)locals[ARCHSIM_LOCAL_RANK].integer);
    for (const archsim_load_interval *interval = intervals; interval; interval = interval->next)
        ARCHSIM_TRY(evaluate_interval(
            engine, interval, (archsim_env){archsim_run_of(engine)->globals, locals, key}, now));
    /* What depends on the time of day cannot be folded. */
    if (isfinite(now->until_s))
        archsim_prevent_fold_until(engine, now->until_s, NO_FOLD);
    return ARCHSIM_OK;
}

static archsim_status look_up(archsim_engine *engine, struct archsim_background *load)
{
    if (archsim_now_s(engine) * LOOK_AHEAD < load->now.until_s)
        return ARCHSIM_OK;
    archsim_prevent_fold(engine, NO_FOLD);
    return archsim_load_now(engine, archsim_run_of(engine)->algorithm->program.loads, load->locals,
                            &load->now);
}

static struct archsim_background *load_of(archsim_waiter *before_work)
{
    return ARCHSIM_HOLDER(before_work, struct archsim_background, before_work);
}

/* Set the core's capacity, and keep that up while it is busy. */
static archsim_status follow(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)token;
    struct archsim_background *load = load_of(waiter);
    ARCHSIM_TRY(look_up(engine, load));
    ARCHSIM_TRY(
        archsim_rules_of(engine)->preemption->resize(engine, load->core, 1 / (1 + load->now.jobs)));
    if (load->watched || !isfinite(load->now.until_s))
        return ARCHSIM_OK;
    load->watched = true;
    archsim_request request = {.waiter = &load->waiter, .lane = load->lane, .operation = -1};
    return archsim_issue_sleep(engine, &request,
                               fmax(load->now.until_s - archsim_now_s(engine), 0));
}

static archsim_status load_changed(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    bool busy;
    struct archsim_background *load = ARCHSIM_HOLDER(waiter, struct archsim_background, waiter);
    load->watched = false;
    archsim_cause_ignore(engine);
    ARCHSIM_TRY(archsim_rules_of(engine)->preemption->is_busy(engine, load->core, &busy));
    return busy ? follow(engine, &load->before_work, token) : look_up(engine, load);
}

static bool report(archsim_engine *engine, void *state, archsim_result *result)
{
    (void)state;
    for (size_t i = 0; i < result->process_count; i++) {
        const archsim_lane_state *lane = &archsim_lanes(engine)[i];
        if (lane->cores[0]->before_work)
            result->distribution.slowed_s +=
                fmax(lane->split.compute_s -
                         archsim_rules_of(engine)->preemption->work_s(engine, lane->cores[0]),
                     0);
    }
    return true;
}

static const archsim_extension hooks = {1, .report = report};

archsim_status archsim_load_attach(archsim_engine *engine, int32_t lane,
                                   const archsim_value *locals)
{
    archsim_run_context *run = archsim_run_of(engine);
    archsim_usage_now now;
    ARCHSIM_TRY(archsim_load_now(engine, run->algorithm->program.loads, locals, &now));
    if (now.jobs == 0 && !isfinite(now.until_s))
        return ARCHSIM_OK;
    if (!archsim_rules_of(engine)->preemption)
        return archsim_rules_refuse(engine, run->algorithm->program.loads->location,
                                    "background load");
    locals = archsim_arena_copy(&run->arena, locals, (size_t)run->algorithm->program.local_count,
                                sizeof *locals);
    for (int32_t i = 0; i < archsim_lanes(engine)[lane].core_count; i++) {
        archsim_core *core = archsim_lanes(engine)[lane].cores[i];
        struct archsim_background load = {
            {.done = load_changed}, {.done = follow}, core, locals, lane, now, false};
        struct archsim_background *kept = archsim_arena_copy(&run->arena, &load, 1, sizeof load);
        if (!locals || !kept || !archsim_extension_join(engine, &hooks))
            return archsim_no_memory(run->err);
        core->before_work = &kept->before_work;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_lane_share(archsim_engine *engine, int32_t lane, double *share)
{
    archsim_waiter *loaded = archsim_lanes(engine)[lane].cores[0]->before_work;
    struct archsim_background *load = loaded ? load_of(loaded) : NULL;
    if (load)
        ARCHSIM_TRY(look_up(engine, load));
    *share = load ? 1 / (1 + load->now.jobs) : 1;
    return ARCHSIM_OK;
}
