#include "core/study/tariff.h"

#include <math.h>
#include <string.h>

archsim_status archsim_node_shape_of(archsim_study_context *study, archsim_hardware *hardware,
                                     archsim_node_shape *node, archsim_error *err)
{
    const char *accelerator = archsim_accelerator_on(study->algorithm, hardware);
    const char *kind = accelerator ? accelerator : "cpu";
    int64_t count = archsim_hardware_node_count(hardware, kind);
    *node = (archsim_node_shape){
        .accelerator = accelerator ? archsim_workspace_text(study->space, kind) : NULL,
        .cores = 1,
        .count = archsim_machine_grows(study->machine) ? INT32_MAX : count};
    if (count == 0)
        return ARCHSIM_OK;
    archsim_slots slots;
    ARCHSIM_TRY(archsim_hardware_node(hardware, kind, 0, &slots, err));
    node->cores = node->slots = (int64_t)slots.count;
    if (!node->accelerator)
        return ARCHSIM_OK;
    const archsim_node_kind *kinds;
    size_t kind_count;
    ARCHSIM_TRY(archsim_hardware_node_kinds(hardware, &kinds, &kind_count, err));
    for (size_t i = 0; i < kind_count; i++) {
        if (kinds[i].first_element == slots.first && kinds[i].cores > 0)
            node->cores = kinds[i].cores;
    }
    return ARCHSIM_OK;
}

const char *archsim_processor_name(const char *accelerator)
{
    if (!accelerator)
        return "core";
    return strcmp(accelerator, "gpu") == 0 ? "GPU" : "accelerator";
}

/* Accelerators that have no queue of their own go through the plain ones. */
bool archsim_queue_serves(const archsim_batch *batch, const archsim_queue *queue,
                          const char *accelerator)
{
    for (size_t i = 0; accelerator && i < batch->queue_count; i++) {
        if (batch->queues[i].kind && strcmp(batch->queues[i].kind, accelerator) == 0)
            return queue->kind && strcmp(queue->kind, accelerator) == 0;
    }
    return !queue->kind;
}

archsim_queue archsim_default_queue(const archsim_batch *batch)
{
    return (archsim_queue){.most_nodes = INFINITY,
                           .most_time_s = INFINITY,
                           .charge = batch->charge,
                           .unit = batch->unit,
                           .whole_nodes = batch->whole_nodes};
}

static const char *hours_of(const char *accelerator)
{
    if (!accelerator)
        return "core-hours";
    return strcmp(accelerator, "gpu") == 0 ? "GPU-hours" : "accelerator-hours";
}

archsim_bill archsim_bill_of(const archsim_queue *queue, const archsim_node_shape *node,
                             int64_t nodes, int64_t cores, double seconds)
{
    /* The charge of a whole node goes by its cores, whatever the job runs on. */
    bool priced = !isnan(queue->charge), by_cores = priced && queue->whole_nodes;
    int64_t held = queue->whole_nodes ? nodes * (by_cores ? node->cores : node->slots) : cores;
    archsim_bill cost = {.hours = (double)held * seconds / 3600, .priced = priced};
    cost.amount = priced ? cost.hours * queue->charge : cost.hours;
    if (priced && queue->unit)
        cost.unit = queue->unit;
    else if (!priced || queue->charge == 1)
        cost.unit = hours_of(by_cores ? NULL : node->accelerator);
    return cost;
}

static archsim_status read_tariff(archsim_study_context *study, archsim_hardware *hardware,
                                  archsim_tariff *tariff, archsim_error *err)
{
    const archsim_batch *batch = archsim_hardware_batch(hardware);
    archsim_queue *queues =
        archsim_workspace_alloc(study->space, batch->queue_count + 1, sizeof *queues);
    if (!queues)
        return archsim_no_memory(err);
    *tariff = (archsim_tariff){.queues = queues};
    ARCHSIM_TRY(archsim_node_shape_of(study, hardware, &tariff->node, err));
    for (const archsim_queue *q = batch->queues; q < batch->queues + batch->queue_count; q++) {
        if (!q->restricted && archsim_queue_serves(batch, q, tariff->node.accelerator))
            queues[tariff->queue_count++] = *q;
    }
    if (tariff->queue_count == 0)
        queues[tariff->queue_count++] = archsim_default_queue(batch);
    double most = 0;
    for (archsim_queue *queue = queues; queue < queues + tariff->queue_count; queue++) {
        most = fmax(most, queue->most_nodes);
        queue->name = queue->about = queue->kind = NULL;
        queue->unit = queue->unit ? archsim_workspace_text(study->space, queue->unit) : NULL;
    }
    tariff->widest_nodes = most;
    most = fmin(most, ARCHSIM_MOST_SEARCHED_CORES / fmax((double)tariff->node.slots, 1));
    tariff->most_nodes = (int64_t)fmax(fmin(most, (double)tariff->node.count), 1);
    return ARCHSIM_OK;
}

archsim_status archsim_tariff_survey(archsim_study_context *study, archsim_settings settings,
                                     archsim_tariff *tariff, archsim_error *err)
{
    archsim_value *values;
    ARCHSIM_TRY(archsim_machine_values(study, settings, &values, err));
    archsim_hardware *hardware;
    ARCHSIM_TRY(archsim_hardware_create(study->machine, values, &hardware, err));
    archsim_status status = read_tariff(study, hardware, tariff, err);
    archsim_hardware_destroy(hardware);
    return status;
}

archsim_bill archsim_tariff_bill(const archsim_tariff *tariff, const archsim_outcome *outcome,
                                 double seconds)
{
    archsim_bill best = {0};
    double best_shortfall = INFINITY;
    for (size_t i = 0; i < tariff->queue_count; i++) {
        const archsim_queue *queue = &tariff->queues[i];
        archsim_bill cost =
            archsim_bill_of(queue, &tariff->node, outcome->nodes, outcome->cores, seconds);
        double shortfall = fmax((double)outcome->nodes - queue->most_nodes, 0);
        if (shortfall < best_shortfall ||
            (shortfall == best_shortfall && cost.priced && cost.amount < best.amount)) {
            best = cost;
            best_shortfall = shortfall;
        }
    }
    return best;
}
