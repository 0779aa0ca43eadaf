#include "core/runtime/background.h"
#include "core/engine/accounting.h"

/* A timer may fire this much early, relative, and must still find the change that it was set for.
 */
#define LOOK_AHEAD (1 + 4 * ARCHSIM_SAME_INSTANT)

#define MOST_PERIODS 1e6

struct archsim_background {
    archsim_waiter waiter;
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
    archsim_error *err = engine->err;
    double time_s = engine->now_s * LOOK_AHEAD, every_s = 0, from_s = 0, to_s = INFINITY;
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
    uint64_t key =
        archsim_hash(engine->run->options->seed, (uint64_t)locals[ARCHSIM_LOCAL_RANK].integer);
    for (const archsim_load_interval *interval = intervals; interval; interval = interval->next)
        ARCHSIM_TRY(evaluate_interval(engine, interval,
                                      (archsim_env){engine->run->globals, locals, key}, now));
    /* What depends on the time of day cannot be folded. */
    if (isfinite(now->until_s))
        engine->steady_from_s = fmax(engine->steady_from_s, now->until_s);
    return ARCHSIM_OK;
}

static archsim_status look_up(archsim_engine *engine, struct archsim_background *load)
{
    if (engine->now_s * LOOK_AHEAD < load->now.until_s)
        return ARCHSIM_OK;
    archsim_prevent_fold(engine);
    return archsim_load_now(engine, engine->run->algorithm->loads, load->locals, &load->now);
}

archsim_status archsim_load_follow(archsim_engine *engine, archsim_core *core)
{
    struct archsim_background *load = core->background;
    ARCHSIM_TRY(look_up(engine, load));
    archsim_sharing_resize(&engine->fabric.sharing, core->arithmetic->resource,
                           1 / (1 + load->now.jobs));
    if (load->watched || !isfinite(load->now.until_s))
        return ARCHSIM_OK;
    load->watched = true;
    archsim_request request = {.waiter = &load->waiter, .lane = load->lane, .operation = -1};
    return archsim_issue_sleep(engine, &request, fmax(load->now.until_s - engine->now_s, 0));
}

static archsim_status load_changed(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)token;
    struct archsim_background *load = ARCHSIM_HOLDER(waiter, struct archsim_background, waiter);
    load->watched = false;
    archsim_cause_ignore(engine);
    ARCHSIM_TRY(archsim_fabric_solve(&engine->fabric, engine->err));
    bool busy = load->core->arithmetic->resource->owned.count > 0;
    return busy ? archsim_load_follow(engine, load->core) : look_up(engine, load);
}

archsim_status archsim_load_attach(archsim_engine *engine, int32_t lane,
                                   const archsim_value *locals)
{
    archsim_run_context *run = engine->run;
    archsim_usage_now now;
    ARCHSIM_TRY(archsim_load_now(engine, run->algorithm->loads, locals, &now));
    if (now.jobs == 0 && !isfinite(now.until_s))
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_need_sharing(engine, run->algorithm->loads->location, "background load"));
    locals = archsim_arena_copy(&run->arena, locals, (size_t)run->algorithm->local_count,
                                sizeof *locals);
    for (int32_t i = 0; i < engine->lanes[lane].core_count; i++) {
        archsim_core *core = engine->lanes[lane].cores[i];
        struct archsim_background load = {{.done = load_changed}, core, locals, lane, now, false};
        core->background = archsim_arena_copy(&run->arena, &load, 1, sizeof load);
        if (!locals || !core->background || !archsim_core_channel(engine, core))
            return archsim_no_memory(engine->err);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_lane_share(archsim_engine *engine, int32_t lane, double *share)
{
    struct archsim_background *load = engine->lanes[lane].cores[0]->background;
    if (load)
        ARCHSIM_TRY(look_up(engine, load));
    *share = load ? 1 / (1 + load->now.jobs) : 1;
    return ARCHSIM_OK;
}
