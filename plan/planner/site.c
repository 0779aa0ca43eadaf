#include "plan/planner/site.h"

#include <math.h>
#include <string.h>

#include "core/machine/storage.h"
#include "core/study/tariff.h"

#define MINUTE_S 60.0

static archsim_status find_queue(archsim_study_context *study, const archsim_batch *batch,
                                 const char *name, archsim_queue *queue, archsim_error *err)
{
    archsim_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < batch->queue_count; i++) {
        if (strcmp(batch->queues[i].name, name) == 0) {
            *queue = batch->queues[i];
            return ARCHSIM_OK;
        }
        archsim_suggestion_offer(&suggestion, batch->queues[i].name);
    }
    /* Centres have more queues than a machine's file lists, so only a near miss is an error. */
    if (suggestion.nearest && suggestion.distance <= 1) {
        archsim_error_set(err, (archsim_location){0}, "%s has no queue '%s'",
                          archsim_machine_name(study->machine), name);
        archsim_error_suggest(err, &suggestion);
        return ARCHSIM_ERR_INPUT;
    }
    queue->name = name;
    archsim_workspace_note(study->space,
                           "The machine's file does not list the queue %s, so its limits "
                           "were not checked.",
                           name);
    return ARCHSIM_OK;
}

static archsim_status list_queues(archsim_study_context *study, const archsim_batch *batch,
                                  const char *wanted, archsim_plan_site *site, archsim_error *err)
{
    archsim_queue *queues =
        archsim_workspace_alloc(study->space, batch->queue_count + 1, sizeof *queues);
    if (!queues)
        return archsim_no_memory(err);
    queues[0] = archsim_default_queue(batch);
    size_t count = 0;
    const char *restricted = NULL;
    for (size_t i = 0; !wanted && i < batch->queue_count; i++) {
        if (!archsim_queue_serves(batch, &batch->queues[i], site->accelerator))
            continue;
        if (!batch->queues[i].restricted)
            queues[count++] = batch->queues[i];
        else if (!restricted)
            restricted = batch->queues[i].name;
    }
    if (wanted)
        ARCHSIM_TRY(find_queue(study, batch, wanted, queues, err));
    else if (count == 0 && restricted)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "every queue of %s is restricted; name one, as in --queue %s",
                            archsim_machine_name(study->machine), restricted);
    site->queues = queues;
    site->queue_count = count ? count : 1;
    for (archsim_queue *queue = queues; queue < queues + site->queue_count; queue++) {
        queue->name = queue->name ? archsim_workspace_text(study->space, queue->name) : NULL;
        queue->unit = queue->unit ? archsim_workspace_text(study->space, queue->unit) : NULL;
    }
    return ARCHSIM_OK;
}

static void limit_nodes(archsim_plan_site *site, double most, const char *limiter)
{
    if (most >= (double)site->most_nodes)
        return;
    site->most_nodes = (int64_t)most;
    site->limiter = limiter;
}

static archsim_status read_hardware(archsim_study_context *study, archsim_hardware *hardware,
                                    const archsim_plan_options *options, archsim_plan_site *site,
                                    archsim_error *err)
{
    const archsim_batch *batch = archsim_hardware_batch(hardware);
    archsim_node_shape node;
    ARCHSIM_TRY(archsim_node_shape_of(study, hardware, &node, err));
    *site = (archsim_plan_site){
        .scheduler =
            batch->scheduler ? archsim_workspace_text(study->space, batch->scheduler) : NULL,
        .accelerator = node.accelerator,
        .all_accelerated = node.accelerator && node.slots > 1 &&
                           archsim_hardware_node_count(hardware, node.accelerator) >=
                               archsim_hardware_node_count(hardware, "cpu"),
        .node_cores = node.cores,
        .node_slots = node.slots,
        .needs_account = batch->needs_account,
        .spread = study->algorithm->spread,
        .most_nodes = INT32_MAX,
        .limiter = "the machine"};
    const archsim_storage *storage = archsim_hardware_storage(hardware);
    if (storage) {
        site->storage_bytes_per_s = storage->servers.bandwidth_bytes_s;
        site->node_storage_bytes_per_s = storage->client.bandwidth_bytes_s;
    }
    ARCHSIM_TRY(list_queues(study, batch, options->queue, site, err));
    limit_nodes(site, fmax((double)node.count, 1), "the machine");
    if (options->run.cores == 0)
        limit_nodes(site, fmax(ARCHSIM_MOST_SEARCHED_CORES / (double)site->node_cores, 1),
                    "a search without -n");
    double widest = 0;
    for (size_t i = 0; i < site->queue_count; i++)
        widest = fmax(widest, site->queues[i].most_nodes);
    limit_nodes(site, widest, options->queue ? "that queue" : "the widest open queue");
    if (options->max_nodes > 0)
        limit_nodes(site, (double)options->max_nodes, "--max-nodes");
    return ARCHSIM_OK;
}

archsim_status archsim_plan_site_survey(archsim_study_context *study,
                                        const archsim_plan_options *options,
                                        archsim_plan_site *site, archsim_error *err)
{
    archsim_value *values;
    ARCHSIM_TRY(archsim_machine_values(study, archsim_study_defines(study), &values, err));
    archsim_hardware *hardware;
    ARCHSIM_TRY(archsim_hardware_create(study->machine, values, &hardware, err));
    archsim_status status = read_hardware(study, hardware, options, site, err);
    archsim_hardware_destroy(hardware);
    return status;
}

static int64_t at_least_one(int64_t count)
{
    return count > 1 ? count : 1;
}

archsim_plan_request archsim_plan_site_request(const archsim_plan_site *site,
                                               const archsim_outcome *outcome, int64_t per_node)
{
    return (archsim_plan_request){.nodes = at_least_one(outcome->nodes),
                                  .cores = at_least_one(outcome->cores),
                                  .processes = at_least_one(outcome->processes),
                                  .threads = at_least_one(outcome->threads),
                                  .per_node = per_node,
                                  .accelerator = site->accelerator,
                                  .memory_bytes = outcome->data_bytes,
                                  .spread = site->spread};
}

static double whole_minutes(double seconds)
{
    return ceil(seconds / MINUTE_S) * MINUTE_S;
}

/* Every job of a chain starts, loads, reads a checkpoint and writes one. */
static bool split(const archsim_queue *queue, double save_s, archsim_plan_option *option)
{
    double limit_s = floor(queue->most_time_s), fixed_s = option->startup_s + option->io_s;
    option->jobs = 1;
    option->checkpoint_s = 0;
    option->request.walltime_s = fmin(whole_minutes(option->bound_s + fixed_s), limit_s);
    if (option->bound_s + fixed_s <= limit_s)
        return true;
    /* The solver's clock starts after the job's, and it stops only between steps. */
    double reserve_s = option->startup_s + 2 * save_s;
    fixed_s += save_s + reserve_s;
    double jobs = ceil(option->bound_s / (limit_s - fixed_s));
    if (fixed_s >= limit_s || jobs > ARCHSIM_MAX_CHAIN_JOBS)
        return false;
    option->jobs = (int64_t)jobs;
    option->request.walltime_s = fmin(whole_minutes(option->bound_s / jobs + fixed_s), limit_s);
    option->checkpoint_s = floor(option->request.walltime_s - reserve_s);
    return true;
}

static void charge(const archsim_plan_site *site, const archsim_queue *queue,
                   archsim_plan_option *option)
{
    archsim_plan_request *request = &option->request;
    int64_t sets = request->per_node ? request->per_node : site->node_slots / request->threads;
    int64_t used = at_least_one(sets) * request->threads;
    request->queue = queue->name;
    request->whole_nodes = queue->whole_nodes;
    request->node_cores = queue->whole_nodes      ? site->node_cores
                          : used < request->cores ? used
                                                  : request->cores;
    /* Each accelerator comes with its share of the node's cores. */
    if (site->accelerator && !queue->whole_nodes)
        request->node_cores *= at_least_one(site->node_cores / at_least_one(site->node_slots));
    archsim_node_shape node = {site->accelerator, site->node_cores, site->node_slots, 0};
    option->cost =
        archsim_bill_of(queue, &node, request->nodes, request->cores, option->time.seconds);
    option->core_hours = option->cost.hours;
    option->charge = option->cost.priced ? option->cost.amount : NAN;
}

/* Fewer jobs, then a lower charge, then a shorter queue, which tends to start sooner. */
static bool suits_better(const archsim_plan_option *a, const archsim_queue *a_queue,
                         const archsim_plan_option *b, const archsim_queue *b_queue)
{
    if (a->jobs != b->jobs)
        return a->jobs < b->jobs;
    if (a->charge < b->charge || a->charge > b->charge)
        return a->charge < b->charge;
    return a_queue->most_time_s < b_queue->most_time_s;
}

bool archsim_plan_site_book(const archsim_plan_site *site, double save_s,
                            archsim_plan_option *option)
{
    const archsim_queue *best = NULL;
    for (const archsim_queue *queue = site->queues; queue < site->queues + site->queue_count;
         queue++) {
        archsim_plan_option booked = *option;
        if ((double)booked.request.nodes > queue->most_nodes || !split(queue, save_s, &booked))
            continue;
        charge(site, queue, &booked);
        if (!best || suits_better(&booked, queue, option, best)) {
            *option = booked;
            best = queue;
        }
    }
    return best != NULL;
}
