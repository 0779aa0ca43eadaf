#include "core/engine/snapshot.h"

#include <math.h>
#include <stdlib.h>

#include "core/engine/accounting.h"

/* Times repeat if they differ by less than this share of the period, or by rounding. */
#define SAME_PHASE 1e-10
#define ROUNDING 1e-14

int64_t archsim_snapshot_word(archsim_snapshot *snapshot, int32_t lane, uint64_t word)
{
    archsim_seen_lane *seen = &snapshot->lanes.items[lane];
    seen->hash = archsim_mix(seen->hash + word) + 1;
    return (int64_t)lane << 32 | ++seen->words;
}

void archsim_snapshot_loop(archsim_snapshot *snapshot, int32_t lane, archsim_loop *loop)
{
    snapshot->hash = archsim_hash(snapshot->hash, (uint64_t)lane);
    snapshot->out_of_memory |=
        !archsim_array_push(&snapshot->loops, (archsim_seen_loop){loop, *loop, lane});
}

static uint64_t pair(int64_t high, int64_t low)
{
    return (uint64_t)high * 0x9e3779b97f4a7c15U + (uint64_t)low;
}

static int64_t bits_of(double real)
{
    return (int64_t)archsim_bits_of(real);
}

/* From 1 to 2. */
static double weight_of(uint64_t identity)
{
    return 1 + (double)(archsim_mix(identity) >> 32) * 0x1p-32;
}

static uint64_t message_word(const archsim_engine *engine, const archsim_message *message)
{
    const archsim_envelope *envelope = &message->envelope;
    const archsim_comm *comm = archsim_comm_of(engine, envelope->context);
    int flags =
        8 * message->matched + 4 * message->holds_sender + 2 * message->departed + message->arrived;
    return archsim_hash(
        pair(envelope->peer, (int64_t)envelope->context << 16 | (int)message->type << 4 | flags),
        pair(envelope->tag - (comm ? comm->closed : 0), bits_of(message->bytes)));
}

static uint64_t member_word(const archsim_participant *participant)
{
    return archsim_hash(
        pair(2 * archsim_round_cursor_position(&participant->schedule) + (participant->own_s > 0),
             participant->tag - participant->collective.comm->closed),
        pair(participant->collective.root, bits_of(participant->collective.bytes)));
}

static int64_t describe_activity(const archsim_engine *engine, const archsim_activity *activity,
                                 archsim_snapshot *snapshot)
{
    const archsim_request *request = &activity->request;
    int32_t lane = request->lane;
    /* A buffered message's waiter may be gone by now. */
    if (activity->kind != ARCHSIM_MESSAGE || activity->message.holds_sender)
        archsim_snapshot_word(snapshot, lane, pair(request->waiter->mark, request->token));
    if (activity->kind == ARCHSIM_MESSAGE || activity->kind == ARCHSIM_RECEIVING ||
        activity->kind == ARCHSIM_FILE_ACCESS)
        archsim_snapshot_word(snapshot, lane, message_word(engine, &activity->message));
    if (archsim_has_taker(activity)) {
        const archsim_taker *taker = &activity->message.taker;
        archsim_snapshot_word(
            snapshot, lane,
            archsim_hash(pair(taker->waiter->mark, taker->token), (uint64_t)taker->operation));
    }
    return archsim_snapshot_word(
        snapshot, lane, pair(request->operation, (int64_t)activity->parts << 8 | activity->kind));
}

static void describe_activities(archsim_engine *engine, uint64_t earlier_serial,
                                archsim_snapshot *snapshot)
{
    /* First, since a message may be older than the member that is to take it. */
    for (archsim_ring *ring = engine->open; ring; ring = archsim_ring_next(engine->open, ring)) {
        archsim_activity *activity = ARCHSIM_HOLDER(ring, archsim_activity, open);
        if (activity->kind != ARCHSIM_MEMBER)
            continue;
        archsim_participant *participant = activity->member.participant;
        activity->member.waiter.mark =
            archsim_snapshot_word(snapshot, activity->request.lane, member_word(participant));
        if (participant->like_rounds.watch)
            archsim_snapshot_loop(snapshot, activity->request.lane, &participant->like_rounds);
    }
    for (archsim_ring *ring = engine->open; ring; ring = archsim_ring_next(engine->open, ring)) {
        archsim_activity *activity = ARCHSIM_HOLDER(ring, archsim_activity, open);
        int64_t mark = describe_activity(engine, activity, snapshot);
        activity->mark = (uint32_t)mark;
        if (engine->order_matters)
            snapshot->hash = archsim_hash(snapshot->hash, (uint64_t)mark);
        archsim_seen_lane *lane = &snapshot->lanes.items[activity->request.lane];
        double weight = weight_of(activity->mark);
        lane->age_s += weight * (engine->now_s - activity->start_s);
        if (archsim_has_taker(activity))
            lane->age_s +=
                weight_of(~activity->mark) * (engine->now_s - activity->message.taker.start_s);
        lane->age_weight += weight;
        lane->is_active |=
            activity->kind == ARCHSIM_MESSAGE
                ? activity->message.departed && !activity->message.arrived
                : activity->kind != ARCHSIM_RECEIVING && activity->kind != ARCHSIM_MEMBER;
        lane->standing_weight += activity->serial < earlier_serial ? weight : 0;
    }
}

void archsim_snapshot_event(archsim_snapshot *snapshot, const archsim_activity *activity, int part,
                            uint64_t later_events, double left_s)
{
    archsim_seen_lane *lane = &snapshot->lanes.items[activity->request.lane];
    uint64_t identity = pair(activity->mark, part);
    lane->hash += archsim_hash(identity, snapshot->order_matters ? later_events : 0);
    lane->left_s += weight_of(identity) * left_s;
    lane->left_weight += weight_of(identity);
    snapshot->event_count++;
}

/** A visit to all totals. `times` is set for each before it is visited. */
typedef struct {
    archsim_snapshot *taken;
    const archsim_snapshot *since;
    size_t position;
    double times;
} totals_visit;

/* The totals over all lanes. */
static void each_sum(archsim_engine *engine, archsim_total_visitor *visit, totals_visit *context)
{
    int64_t operations =
        engine->keeps_totals ? (int64_t)engine->run->algorithm->operations.count : -1;
    visit(&engine->result->transfers, context);
    visit(&engine->result->transfer_bytes, context);
    visit(&engine->result->io_bytes, context);
    visit(&engine->result->sleep_s, context);
    for (int64_t i = -1; i < operations; i++) {
        visit(&engine->operations[i].calls, context);
        visit(&engine->operations[i].busy_s, context);
        visit(&engine->operations[i].wait_s, context);
    }
}

static inline void each_total(archsim_engine *engine, archsim_total_visitor *visit,
                              totals_visit *context, archsim_scale_factors by)
{
    int64_t operations =
        engine->keeps_totals ? (int64_t)engine->run->algorithm->operations.count : -1;
    context->times = by.work;
    for (size_t i = 0; i < engine->extensions.count; i++) {
        archsim_extension_state joined = engine->extensions.items[i];
        if (joined.hooks->visit_totals)
            joined.hooks->visit_totals(engine, joined.state, visit, context);
    }
    each_sum(engine, visit, context);
    context->times = by.time;
    visit(&engine->result->sampling_error_s, context);
    for (int64_t i = -1; i < operations; i++)
        visit(&engine->operations[i].critical_s, context);
    for (size_t i = 0; i < engine->lane_count; i++) {
        context->times = by.lanes ? by.lanes[i] : by.time;
        archsim_lane_book(engine, &engine->lanes[i]);
        visit(&engine->lanes[i].split.compute_s, context);
        visit(&engine->lanes[i].split.memory_s, context);
        visit(&engine->lanes[i].split.transfer_s, context);
        visit(&engine->lanes[i].split.io_s, context);
    }
}

static void keep_total(double *total, void *context)
{
    archsim_snapshot *snapshot = ((totals_visit *)context)->taken;
    snapshot->out_of_memory |=
        !archsim_array_push(&snapshot->totals, (archsim_seen_total){total, *total});
}

archsim_status archsim_totals_keep(archsim_engine *engine, archsim_snapshot *snapshot)
{
    snapshot->totals.count = 0;
    snapshot->now_s = engine->now_s;
    snapshot->clock_s = engine->clock_s;
    snapshot->serial = engine->serial;
    snapshot->log_count = engine->log.count;
    each_total(engine, keep_total, &(totals_visit){.taken = snapshot}, (archsim_scale_factors){0});
    return snapshot->out_of_memory ? archsim_no_memory(engine->err) : ARCHSIM_OK;
}

archsim_status archsim_snapshot_take(archsim_engine *engine, const archsim_snapshot *earlier,
                                     archsim_snapshot *snapshot)
{
    if (!archsim_array_reserve(&snapshot->lanes, engine->lane_count))
        return archsim_no_memory(engine->err);
    memset(snapshot->lanes.items, 0, engine->lane_count * sizeof *snapshot->lanes.items);
    snapshot->lanes.count = engine->lane_count;
    snapshot->loops.count = snapshot->event_count = 0;
    snapshot->order_matters = engine->order_matters;
    snapshot->hash = engine->draws;

    if (engine->run->algorithm->source->describe)
        engine->run->algorithm->source->describe(engine->run->source_state, snapshot);
    else
        snapshot->hash = engine->serial; /* its state is unknown, and so never repeats */
    describe_activities(engine, earlier->serial, snapshot);
    for (size_t i = 0; i < engine->extensions.count; i++) {
        archsim_extension_state joined = engine->extensions.items[i];
        if (joined.hooks->describe)
            ARCHSIM_TRY(joined.hooks->describe(engine, joined.state, snapshot));
    }
    for (size_t i = 0; i < engine->ready.count; i++) {
        const archsim_ready *ready = &engine->ready.items[i];
        snapshot->hash +=
            archsim_hash(pair(ready->waiter->mark, ready->token), engine->order_matters ? i : 0);
    }
    for (size_t i = 0; i < engine->comms.count; i++) {
        const archsim_comm *comm = engine->comms.items[i];
        for (int32_t member = 0; member < comm->present; member++)
            archsim_snapshot_word(snapshot, archsim_comm_lane(comm, member),
                                  (uint64_t)(comm->entered[member] - comm->closed));
    }
    return archsim_totals_keep(engine, snapshot);
}

static bool same_sum(double difference_s, double weight, double period_s, double now_s)
{
    return fabs(difference_s) <= weight * (SAME_PHASE * period_s + ROUNDING * now_s);
}

static bool ages_repeat(const archsim_snapshot *earlier, const archsim_snapshot *later,
                        int32_t lane)
{
    const archsim_seen_lane *before = &earlier->lanes.items[lane], *now = &later->lanes.items[lane];
    return same_sum(now->age_s - before->age_s, now->age_weight, later->now_s - earlier->now_s,
                    later->now_s);
}

static bool lane_repeats(const archsim_snapshot *earlier, const archsim_snapshot *later,
                         int32_t lane)
{
    const archsim_seen_lane *before = &earlier->lanes.items[lane], *now = &later->lanes.items[lane];
    double period_s = later->now_s - earlier->now_s;
    if (before->hash != now->hash || !same_sum(now->left_s - before->left_s, now->left_weight,
                                               later->clock_s - earlier->clock_s, later->clock_s))
        return false;
    /* Ages decide only the totals and the log. What has waited all along goes on waiting. */
    return ages_repeat(earlier, later, lane) ||
           same_sum(now->age_s - now->standing_weight * period_s - before->age_s, now->age_weight,
                    period_s, later->now_s);
}

bool archsim_snapshot_repeats(const archsim_snapshot *earlier, const archsim_snapshot *later)
{
    if (earlier->hash != later->hash || earlier->loops.count != later->loops.count)
        return false;
    for (size_t i = 0; i < later->loops.count; i++) {
        const archsim_loop *before = &earlier->loops.items[i].copy,
                           *now = &later->loops.items[i].copy;
        if (before->serial != now->serial && before->left != now->left)
            return false;
    }
    for (int32_t lane = 0; lane < (int32_t)later->lanes.count; lane++) {
        if (!lane_repeats(earlier, later, lane))
            return false;
    }
    return true;
}

static void repeat_total(double *total, void *context)
{
    totals_visit *r = context;
    const archsim_seen_total *seen = r->since->totals.items;
    bool is_new = r->position == r->since->totals.count || seen[r->position].live != total;
    double before = is_new ? 0 : seen[r->position++].value;
    *total += r->times * (*total - before);
}

void archsim_totals_copy(archsim_engine *engine)
{
    totals_visit copies = {.since = &(archsim_snapshot){0},
                           .times = archsim_copies(engine->run) - 1};
    each_sum(engine, repeat_total, &copies);
}

archsim_status archsim_skip_time(archsim_engine *engine, const archsim_snapshot *since,
                                 const archsim_snapshot *repeated, archsim_scale_factors by)
{
    double times = by.time;
    double added_s = times * (engine->now_s - since->now_s);
    each_total(engine, repeat_total, &(totals_visit){.since = since}, by);
    /* Rules that book an operation as it starts have a chain that reaches past now. */
    double ahead_s = fmax(0, archsim_cause_end(engine, engine->cause)->end_s - engine->clock_s);
    archsim_credit_chain(engine, engine->cause, since->clock_s + ahead_s, times);
    ARCHSIM_TRY(archsim_log_append(engine, (archsim_log_row){.start_s = engine->now_s,
                                                             .end_s = engine->now_s + added_s,
                                                             .kind = ARCHSIM_FOLD,
                                                             .first = since->log_count,
                                                             .repeats = (int64_t)times}));
    engine->folded_s += added_s;
    archsim_clock_set(engine, engine->clock_s);
    for (size_t i = 0; i < engine->lane_count; i++)
        engine->lanes[i].since_s = engine->now_s;
    for (archsim_ring *ring = engine->open; ring; ring = archsim_ring_next(engine->open, ring)) {
        archsim_activity *activity = ARCHSIM_HOLDER(ring, archsim_activity, open);
        if (activity->serial >= since->serial ||
            (repeated && ages_repeat(since, repeated, activity->request.lane)))
            activity->start_s += added_s;
        if (archsim_has_taker(activity))
            activity->message.taker.start_s += added_s;
    }
    return ARCHSIM_OK;
}

void archsim_snapshot_release(archsim_snapshot *snapshot)
{
    free(snapshot->lanes.items);
    free(snapshot->loops.items);
    free(snapshot->totals.items);
}
