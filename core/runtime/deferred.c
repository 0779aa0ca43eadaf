#include "core/runtime/deferred.h"

#include <stdlib.h>

#include "core/base/free_list.h"
#include "core/base/map.h"
#include "core/engine/fold.h"
#include "core/engine/rules.h"
#include "core/runtime/buffers.h"

/* A sender that holds this many times what the receiver would is short of memory itself. */
#define FAR_MORE 4.0

#define NO_FOLD "it holds a deferred transfer"

enum {
    DESCRIBED,
    WANTED,
    RELEASED,
    ARRIVED
};

typedef struct {
    archsim_free_list free_transfers;
    archsim_map pair_numbers;
    ARCHSIM_ARRAY(archsim_pair) pairs;
    double control_messages, left_late;
} deferred_transfers;

static void visit_totals(archsim_engine *engine, void *state, archsim_total_visitor *visit,
                         void *context)
{
    (void)engine;
    visit(&((deferred_transfers *)state)->control_messages, context);
    visit(&((deferred_transfers *)state)->left_late, context);
}

static bool report(archsim_engine *engine, void *state, archsim_result *result)
{
    (void)engine;
    const deferred_transfers *all = state;
    result->distribution.used = true;
    result->distribution.control_messages += all->control_messages;
    result->distribution.deferred = all->left_late;
    return true;
}

static void release(void *state)
{
    archsim_map_clear(&((deferred_transfers *)state)->pair_numbers);
    free(((deferred_transfers *)state)->pairs.items);
}

static const archsim_extension hooks = {sizeof(deferred_transfers), .visit_totals = visit_totals,
                                        .report = report, .release = release};

/* Once a transfer is open. */
static deferred_transfers *transfers_of(const archsim_engine *engine)
{
    return archsim_extension_find(engine, &hooks);
}

static double for_the_delay(const archsim_outlook *outlook)
{
    return outlook->delay_s;
}

static double until_asked(const archsim_outlook *outlook)
{
    (void)outlook;
    return INFINITY;
}

static double as_before(const archsim_outlook *outlook)
{
    return outlook->lag_s - outlook->transfer_s;
}

const archsim_deferral archsim_deferrals[] = {
    {.name = "none"},
    {.name = "immediate"},
    {.name = "delay", .hold_s = for_the_delay},
    {.name = "request", .hold_s = until_asked, .describes = true},
    {.name = "history", .hold_s = as_before, .describes = true},
    {.name = "estimate", .hold_s = until_asked, .describes = true, .asks_ahead = true},
};

const char *archsim_deferral_name(int row)
{
    return (size_t)row < ARCHSIM_COUNT(archsim_deferrals) ? archsim_deferrals[row].name : NULL;
}

archsim_status archsim_deferred_policy(archsim_engine *engine, const archsim_defer *defer,
                                       const archsim_env *env, archsim_location location,
                                       archsim_deferred *transfer)
{
    transfer->policy = &archsim_deferrals[archsim_chosen_row(&defer->policy, env->globals)];
    if (transfer->policy == archsim_deferrals)
        return ARCHSIM_OK;
    if (!archsim_rules_of(engine)->idle_transfer)
        return archsim_rules_refuse(engine, location, "a deferred transfer");
    if (transfer->policy->hold_s != for_the_delay)
        return ARCHSIM_OK;
    if (!defer->delay)
        return archsim_bad_input(archsim_run_of(engine)->err, location,
                                 "the policy 'delay' needs to know how long; add delay=\"5ms\"");
    return archsim_expr_amount(defer->delay, env, &transfer->delay_s, archsim_run_of(engine)->err);
}

archsim_pair *archsim_pair_of(archsim_engine *engine, int32_t from, int32_t to)
{
    deferred_transfers *all = transfers_of(engine);
    uint64_t key = (uint64_t)from << 32 | (uint64_t)to;
    int64_t number = archsim_map_find(&all->pair_numbers, key);
    if (number >= 0)
        return &all->pairs.items[number];
    archsim_pair unknown = {.lag_s = INFINITY, .work_s = INFINITY};
    if (!archsim_array_push(&all->pairs, unknown) ||
        !archsim_map_put(&all->pair_numbers, key, (int64_t)all->pairs.count - 1))
        return NULL;
    return &all->pairs.items[all->pairs.count - 1];
}

static archsim_request event_of(archsim_deferred *transfer, int32_t lane, int64_t event)
{
    archsim_request request = transfer->request;
    request.waiter = &transfer->waiter;
    request.token = event;
    request.lane = lane;
    transfer->holders++;
    return request;
}

static archsim_status signal_to(archsim_engine *engine, archsim_deferred *transfer, int32_t from,
                                int32_t to, int64_t event)
{
    archsim_request request = event_of(transfer, from, event);
    transfers_of(engine)->control_messages++;
    return archsim_issue_put(engine, &request, to, ARCHSIM_UNTYPED, 0);
}

static archsim_status set_timer(archsim_engine *engine, archsim_deferred *transfer, double delay_s,
                                int64_t event)
{
    archsim_request request = event_of(transfer, transfer->request.lane, event);
    request.operation = -1;
    return archsim_issue_sleep(engine, &request, delay_s);
}

/* The receiver's time counts as a transfer's while it needs one that is under way. */
static void book_waiting(archsim_engine *engine, archsim_deferred *transfer)
{
    bool awaited = transfer->needed && transfer->state == ARCHSIM_DEFERRED_MOVING;
    if (awaited != transfer->awaited)
        archsim_lane_awaits(engine, transfer->to, awaited ? 1 : -1);
    transfer->awaited = awaited;
}

static archsim_status depart(archsim_engine *engine, archsim_deferred *transfer)
{
    transfer->state = ARCHSIM_DEFERRED_MOVING;
    book_waiting(engine, transfer);
    transfers_of(engine)->left_late += archsim_now_s(engine) > transfer->ready_s;
    ARCHSIM_TRY(archsim_buffer_change(engine, transfer->to, transfer->bytes,
                                      archsim_request_location(engine, &transfer->request)));
    archsim_request request = event_of(transfer, transfer->request.lane, ARRIVED);
    return archsim_issue_put(engine, &request, transfer->to, transfer->type, transfer->bytes);
}

static archsim_status arrive(archsim_engine *engine, archsim_deferred *transfer)
{
    const archsim_request *request = &transfer->request;
    transfer->state = ARCHSIM_DEFERRED_ARRIVED;
    book_waiting(engine, transfer);
    ARCHSIM_TRY(archsim_buffer_change(engine, request->lane, -transfer->bytes,
                                      archsim_request_location(engine, request)));
    return request->waiter->done(engine, request->waiter, request->token);
}

static archsim_status ask_if_wanted(archsim_engine *engine, archsim_deferred *transfer)
{
    if (transfer->state != ARCHSIM_DEFERRED_HELD || !transfer->policy->describes ||
        !transfer->described || !transfer->wanted || transfer->asked)
        return ARCHSIM_OK;
    transfer->asked = true;
    return signal_to(engine, transfer, transfer->to, transfer->request.lane, RELEASED);
}

static void let_go(archsim_engine *engine, archsim_deferred *transfer)
{
    if (--transfer->holders == 0)
        archsim_free_list_give(&transfers_of(engine)->free_transfers, transfer);
}

static archsim_status handle(archsim_engine *engine, archsim_waiter *waiter, int64_t event)
{
    archsim_deferred *transfer = ARCHSIM_HOLDER(waiter, archsim_deferred, waiter);
    archsim_prevent_fold(engine, NO_FOLD);
    if (event == ARRIVED) {
        ARCHSIM_TRY(arrive(engine, transfer));
    } else if (transfer->state != ARCHSIM_DEFERRED_HELD) {
        archsim_cause_ignore(engine);
    } else if (event == RELEASED) {
        ARCHSIM_TRY(depart(engine, transfer));
    } else {
        *(event == DESCRIBED ? &transfer->described : &transfer->wanted) = true;
        ARCHSIM_TRY(ask_if_wanted(engine, transfer));
    }
    let_go(engine, transfer);
    return ARCHSIM_OK;
}

static archsim_element node_of(const archsim_engine *engine, int32_t lane)
{
    const archsim_lane_state *state = &archsim_lanes(engine)[lane];
    return archsim_hardware_node_of(archsim_run_of(engine)->hardware,
                                    state->core_count ? state->cores[0]->element : state->memory);
}

static bool may_wait(const archsim_engine *engine, const archsim_deferred *transfer)
{
    int32_t from = transfer->request.lane, to = transfer->to;
    return transfer->policy->hold_s && node_of(engine, from) != node_of(engine, to) &&
           archsim_lane_bytes(engine, from) <=
               FAR_MORE * (archsim_lane_bytes(engine, to) + transfer->bytes);
}

static archsim_status hold(archsim_engine *engine, archsim_deferred *transfer)
{
    int32_t from = transfer->request.lane;
    const archsim_pair *pair = archsim_pair_of(engine, from, transfer->to);
    if (!pair)
        return archsim_no_memory(archsim_run_of(engine)->err);
    archsim_outlook outlook = {transfer->delay_s, pair->lag_s, 0};
    double latency_s;
    ARCHSIM_TRY(archsim_rules_of(engine)->idle_transfer(engine, from, transfer->to, transfer->type,
                                                        transfer->bytes, &outlook.transfer_s,
                                                        &latency_s));
    double hold_s = transfer->policy->hold_s(&outlook);
    if (hold_s <= 0)
        return depart(engine, transfer);
    if (transfer->policy->describes && !transfer->described)
        ARCHSIM_TRY(signal_to(engine, transfer, from, transfer->to, DESCRIBED));
    return isfinite(hold_s) ? set_timer(engine, transfer, hold_s, RELEASED) : ARCHSIM_OK;
}

archsim_status archsim_deferred_open(archsim_engine *engine, const archsim_deferred *transfer,
                                     archsim_deferred **out)
{
    deferred_transfers *all = archsim_extension_join(engine, &hooks);
    *out = all ? archsim_free_list_take(&all->free_transfers, &archsim_run_of(engine)->arena,
                                        sizeof **out)
               : NULL;
    if (!*out)
        return archsim_no_memory(archsim_run_of(engine)->err);
    **out = *transfer;
    (*out)->waiter.done = handle;
    (*out)->holders = 1;
    (*out)->ready_s = archsim_now_s(engine);
    archsim_prevent_fold(engine, NO_FOLD);
    return may_wait(engine, *out) ? hold(engine, *out) : depart(engine, *out);
}

void archsim_deferred_close(archsim_engine *engine, archsim_deferred *transfer)
{
    transfer->state = ARCHSIM_DEFERRED_CLOSED;
    let_go(engine, transfer);
}

archsim_status archsim_deferred_need(archsim_engine *engine, archsim_deferred *transfer)
{
    if (transfer->needed)
        return ARCHSIM_OK;
    transfer->needed = transfer->wanted = true;
    book_waiting(engine, transfer);
    archsim_prevent_fold(engine, NO_FOLD);
    if (!transfer->policy->describes)
        return ARCHSIM_OK;
    archsim_pair *pair = archsim_pair_of(engine, transfer->request.lane, transfer->to);
    if (!pair)
        return archsim_no_memory(archsim_run_of(engine)->err);
    pair->lag_s = archsim_running_estimate(pair->lag_s, archsim_now_s(engine) - transfer->ready_s);
    return ask_if_wanted(engine, transfer);
}

archsim_status archsim_deferred_expect(archsim_engine *engine, archsim_deferred *transfer,
                                       double need_s, double horizon_s)
{
    if (transfer->state != ARCHSIM_DEFERRED_HELD || !transfer->policy->asks_ahead ||
        transfer->expected)
        return ARCHSIM_OK;
    double transfer_s, latency_s;
    ARCHSIM_TRY(archsim_rules_of(engine)->idle_transfer(engine, transfer->request.lane,
                                                        transfer->to, transfer->type,
                                                        transfer->bytes, &transfer_s, &latency_s));
    double ask_s = need_s - transfer_s - latency_s;
    transfer->expected = ask_s < horizon_s;
    return transfer->expected ? set_timer(engine, transfer, fmax(ask_s, 0), WANTED) : ARCHSIM_OK;
}

void archsim_deferred_redirect(archsim_deferred *transfer, int32_t to)
{
    transfer->to = to;
    transfer->described = true;
    transfer->expected = transfer->wanted = transfer->needed = false;
}
