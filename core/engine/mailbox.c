/* Matching messages with receives in order, as MPI does, in constant time for a named sender. */
#include <stdlib.h>

#include "core/engine/accounting.h"

static archsim_activity *by_pair(const archsim_ring *ring)
{
    return ARCHSIM_HOLDER(ring, archsim_activity, message.by_pair);
}

static archsim_activity *by_lane(const archsim_ring *ring)
{
    return ARCHSIM_HOLDER(ring, archsim_activity, message.by_lane);
}

/* A message and the receives that name its sender have the same bucket. Neighbouring ranks that
 * send the same distance have neighbouring buckets, which the processor's caches like. */
static inline archsim_ring **bucket_of(const archsim_mailbox *box, const archsim_activity *activity)
{
    int32_t own = activity->request.lane, peer = activity->message.envelope.peer;
    int32_t receiver = activity->kind == ARCHSIM_MESSAGE ? peer : own;
    uint32_t distance = (uint32_t)(own + peer - 2 * receiver);
    uint64_t pattern = (uint64_t)activity->message.envelope.context << 32 | distance;
    uint64_t start = pattern * 0x9e3779b97f4a7c15U >> 32;
    return &box->buckets[(start + (uint64_t)receiver) & (box->capacity - 1)];
}

static bool grow(archsim_mailbox *box)
{
    archsim_mailbox grown = {.count = box->count,
                             .capacity = box->capacity ? 2 * box->capacity : 64};
    grown.buckets = calloc(grown.capacity, sizeof *grown.buckets);
    if (!grown.buckets)
        return false;
    for (size_t i = 0; i < box->capacity; i++) {
        while (box->buckets[i]) {
            archsim_ring *oldest = box->buckets[i];
            archsim_ring_remove(&box->buckets[i], oldest);
            archsim_ring_append(bucket_of(&grown, by_pair(oldest)), oldest);
        }
    }
    free(box->buckets);
    *box = grown;
    return true;
}

static inline archsim_status put(archsim_engine *engine, archsim_mailbox *box,
                                 archsim_activity *activity)
{
    if (2 * box->count >= box->capacity && !grow(box))
        return archsim_no_memory(engine->err);
    archsim_ring_append(bucket_of(box, activity), &activity->message.by_pair);
    box->count++;
    return ARCHSIM_OK;
}

static void take(archsim_mailbox *box, archsim_activity *activity)
{
    archsim_ring_remove(bucket_of(box, activity), &activity->message.by_pair);
    box->count--;
}

static bool matches(const archsim_activity *message, const archsim_activity *receive)
{
    const archsim_envelope *sent = &message->message.envelope, *wanted = &receive->message.envelope;
    return sent->peer == receive->request.lane && sent->context == wanted->context &&
           (wanted->peer == ARCHSIM_ANY || wanted->peer == message->request.lane) &&
           (wanted->tag == ARCHSIM_ANY || wanted->tag == sent->tag ||
            ~wanted->tag == sent->tag >> 32);
}

static inline archsim_activity *oldest_match(const archsim_ring *list,
                                             archsim_activity *(*holder)(const archsim_ring *),
                                             const archsim_activity *activity)
{
    for (const archsim_ring *ring = list; ring; ring = archsim_ring_next(list, ring)) {
        archsim_activity *other = holder(ring);
        if (activity->kind == ARCHSIM_MESSAGE ? matches(activity, other) : matches(other, activity))
            return other;
    }
    return NULL;
}

static inline archsim_activity *oldest_in_box(const archsim_mailbox *box,
                                              const archsim_activity *activity)
{
    return box->count ? oldest_match(*bucket_of(box, activity), by_pair, activity) : NULL;
}

archsim_status archsim_match_message(archsim_engine *engine, archsim_activity *message,
                                     archsim_activity **receive)
{
    archsim_lane_state *receiver = &engine->lanes[message->message.envelope.peer];
    archsim_activity *named = oldest_in_box(&engine->receives, message);
    archsim_activity *any = oldest_match(receiver->receives_from_any, by_lane, message);
    *receive = any && (!named || any->serial < named->serial) ? any : named;
    if (!*receive) {
        archsim_ring_append(&receiver->unclaimed, &message->message.by_lane);
        return put(engine, &engine->messages, message);
    }
    if (*receive == any)
        archsim_ring_remove(&receiver->receives_from_any, &any->message.by_lane);
    else
        take(&engine->receives, named);
    return ARCHSIM_OK;
}

archsim_status archsim_match_receive(archsim_engine *engine, archsim_activity *receive,
                                     archsim_activity **message)
{
    archsim_lane_state *receiver = &engine->lanes[receive->request.lane];
    bool from_any = receive->message.envelope.peer == ARCHSIM_ANY;
    engine->order_matters |= from_any;
    *message = NULL;
    if (receiver->unclaimed)
        *message = from_any ? oldest_match(receiver->unclaimed, by_lane, receive)
                            : oldest_in_box(&engine->messages, receive);
    if (*message) {
        archsim_ring_remove(&receiver->unclaimed, &(*message)->message.by_lane);
        take(&engine->messages, *message);
        return ARCHSIM_OK;
    }
    if (!from_any)
        return put(engine, &engine->receives, receive);
    archsim_ring_append(&receiver->receives_from_any, &receive->message.by_lane);
    return ARCHSIM_OK;
}

archsim_status archsim_placeholder_match(archsim_engine *engine, const archsim_activity *envelope,
                                         archsim_activity *receive)
{
    archsim_waiter *matched = envelope->request.waiter;
    ARCHSIM_HOLDER(matched, archsim_placeholder, matched)->receive = receive;
    return matched->done(engine, matched, 0);
}

archsim_status archsim_placeholder_post(archsim_engine *engine, archsim_placeholder *placeholder,
                                        archsim_request request, archsim_envelope envelope)
{
    archsim_activity *receive;
    request.waiter = &placeholder->matched;
    ARCHSIM_TRY(
        archsim_envelope_open(engine, ARCHSIM_MESSAGE, &request, envelope, &placeholder->envelope));
    placeholder->envelope->message.is_placeholder = true;
    ARCHSIM_TRY(archsim_match_message(engine, placeholder->envelope, &receive));
    return receive ? archsim_placeholder_match(engine, placeholder->envelope, receive) : ARCHSIM_OK;
}

archsim_status archsim_placeholder_deliver(archsim_engine *engine,
                                           const archsim_placeholder *placeholder)
{
    archsim_activity *receive = placeholder->receive;
    ARCHSIM_TRY(archsim_record(engine, ARCHSIM_WAIT, &receive->request, receive->start_s));
    ARCHSIM_TRY(archsim_request_end(engine, &receive->request));
    archsim_activity_close(engine, receive);
    archsim_activity_close(engine, placeholder->envelope);
    return ARCHSIM_OK;
}
