/* What is left of the flows and timers that have not ended. */
#include "core/flow/bundle.h"

double archsim_fabric_left(const archsim_fabric *fabric, const archsim_bundle *sealed)
{
    const archsim_flow *flow = &sealed->flow;
    if (flow->use_count)
        return archsim_sharing_left_s(&fabric->sharing, flow) * flow->owner->level / flow->size;
    double end_s = archsim_heap_at(&fabric->timers, &sealed->timer)->key;
    return sealed->latency_s > 0 ? (end_s - archsim_fabric_now_s(fabric)) / sealed->latency_s : 0;
}

static void visit_bundle(const archsim_fabric *fabric, const archsim_bundle *waiting, bool flowing,
                         double left_s, archsim_event_visitor *visit, void *context)
{
    for (const archsim_queued_event *queued = &waiting->first; queued; queued = queued->next)
        visit(&queued->event.event, fabric->serial - queued->event.serial, flowing, left_s,
              context);
}

static void visit_waiting(const archsim_fabric *fabric, const archsim_heap *heap,
                          archsim_event_visitor *visit, void *context)
{
    for (size_t i = 0; i < heap->count; i++) {
        const archsim_bundle *waiting = ARCHSIM_HOLDER(heap->items[i].node, archsim_bundle, timer);
        for (; waiting; waiting = waiting->companion)
            visit_bundle(fabric, waiting, false, heap->items[i].key - fabric->sharing.now_s, visit,
                         context);
    }
}

static void visit_flowing(const archsim_fabric *fabric, const archsim_bundle *flowing,
                          archsim_event_visitor *visit, void *context)
{
    double left_s = archsim_sharing_left_s(&fabric->sharing, &flowing->flow);
    double rate = flowing->flow.owner->level;
    visit_bundle(fabric, flowing, true, left_s, visit, context);
    while ((flowing = flowing->follower))
        visit_bundle(fabric, flowing, true, left_s += flowing->flow.size / rate, visit, context);
}

void archsim_fabric_visit(const archsim_fabric *fabric, archsim_event_visitor *visit, void *context)
{
    const archsim_sharing *sharing = &fabric->sharing;
    visit_waiting(fabric, &fabric->timers, visit, context);
    visit_waiting(fabric, &fabric->latencies, visit, context);
    for (size_t i = 0; i < sharing->due.count; i++) {
        const archsim_heap *owned =
            &ARCHSIM_HOLDER(sharing->due.items[i].node, archsim_resource, due)->owned;
        for (size_t j = 0; j < owned->count; j++)
            visit_flowing(fabric, ARCHSIM_HOLDER(owned->items[j].node, archsim_bundle, flow.node),
                          visit, context);
    }
}

static void book_rest(const archsim_fabric *fabric, const archsim_bundle *flowing, double sign)
{
    double left = archsim_fabric_left(fabric, flowing) * flowing->flow.size;
    for (const archsim_use *use = flowing->uses; use < flowing->uses + flowing->flow.use_count;
         use++) {
        if (use->resource == flowing->limit)
            continue;
        archsim_channel *channel = ARCHSIM_HOLDER(use->resource, archsim_channel, resource);
        channel->busy_s += sign * left * use->weight;
        if (channel->link && channel->link->bandwidth_bytes_s < INFINITY)
            channel->bytes +=
                sign * left * use->weight / channel->slowdown * channel->link->bandwidth_bytes_s;
    }
}

void archsim_fabric_book_rests(archsim_fabric *fabric, double sign)
{
    const archsim_heap *due = &fabric->sharing.due;
    for (size_t i = 0; i < due->count; i++) {
        const archsim_heap *owned =
            &ARCHSIM_HOLDER(due->items[i].node, archsim_resource, due)->owned;
        for (size_t j = 0; j < owned->count; j++)
            book_rest(fabric, ARCHSIM_HOLDER(owned->items[j].node, archsim_bundle, flow.node),
                      sign);
    }
}
