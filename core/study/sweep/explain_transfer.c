/* One transfer of a run, worked out by hand: its route, and the sum that gives its time. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/study/sweep/explain.h"

typedef struct {
    const char *from, *to;
    double bytes;
    archsim_type type;
    bool from_home, to_home; /* an arithmetic element stands for its memory */
} message;

/* The first of the longest. */
static const archsim_log_row *longest_transfer(const archsim_result *result)
{
    const archsim_log_row *longest = NULL;
    for (size_t i = 0; i < result->log_count; i++) {
        const archsim_log_row *row = &result->log[i];
        if (row->kind != ARCHSIM_TRANSFER || row->operation < 0 || row->end_s == row->start_s)
            continue;
        if (!longest ||
            row->end_s - row->start_s > (longest->end_s - longest->start_s) * (1 + 1e-9))
            longest = row;
    }
    return longest;
}

static const archsim_step *find_step(const archsim_step *step, int32_t operation)
{
    for (; step; step = step->next) {
        if (step->operation == operation)
            return step;
        const archsim_step *found = find_step(step->body, operation);
        found = found ? found : find_step(step->otherwise, operation);
        if (found)
            return found;
    }
    return NULL;
}

static message message_of(const archsim_algorithm *algorithm, const archsim_result *result,
                          const archsim_log_row *row)
{
    if (algorithm->kind == ARCHSIM_GRAPH) {
        const archsim_task *task = &algorithm->graph.tasks.items[row->operation];
        const char *to = !task->receiver  ? task->to
                         : row->peer >= 0 ? result->lanes[row->peer].element
                                          : task->receiver->on;
        return (message){task->sender ? result->lanes[row->lane].element : task->from,
                         to,
                         row->bytes,
                         task->amount.type,
                         task->sender,
                         task->receiver};
    }
    const archsim_step *step = algorithm->kind == ARCHSIM_PROGRAM
                                   ? find_step(algorithm->program.steps, row->operation)
                                   : NULL;
    message sent = {result->lanes[row->lane].element,           NULL, row->bytes,
                    step ? step->amount.type : ARCHSIM_UNTYPED, true, true};
    size_t peer = (size_t)row->peer;
    if (row->peer < 0) {
        /* A row for all that a member sends at once: take its mean message, to the furthest rank.
         */
        size_t last = result->process_count - 1;
        peer = (size_t)row->lane > last / 2 ? 0 : last;
        sent.bytes /= fmax((double)last, 1);
    }
    sent.to = result->lanes[peer].element;
    return sent;
}

/* The memory that a path means: itself, or an arithmetic element's home, reached over `hops`. */
static archsim_status find_memory(archsim_hardware *hardware, const char *path, bool go_home,
                                  archsim_element *memory, archsim_hops *hops, archsim_error *err)
{
    ARCHSIM_TRY(archsim_hardware_find(hardware, path, (archsim_location){0}, memory, err));
    if (!go_home || archsim_hardware_element(hardware, *memory)->role != ARCHSIM_ARITHMETIC)
        return ARCHSIM_OK;
    archsim_home home;
    ARCHSIM_TRY(archsim_hardware_home(hardware, *memory, &home, hops, err));
    *memory = home.memory;
    return ARCHSIM_OK;
}

static archsim_status find_route(archsim_hardware *hardware, const message *sent,
                                 archsim_hops *hops, archsim_error *err)
{
    archsim_element from;
    archsim_element to;
    ARCHSIM_TRY(find_memory(hardware, sent->from, sent->from_home, &from, hops, err));
    ARCHSIM_TRY(find_memory(hardware, sent->to, sent->to_home, &to, NULL, err));
    if (from == to)
        return ARCHSIM_OK; /* a copy over the sender's memory link */
    hops->count = 0;
    return archsim_hardware_route(hardware, from, to, hops, err);
}

static const char *time_text(archsim_workspace *space, double seconds)
{
    return archsim_workspace_text(space, archsim_quantity_format(seconds, ARCHSIM_TIME).text);
}

static const char *format_sum(archsim_workspace *space, const archsim_worked_transfer *worked)
{
    const archsim_route_hop *narrowest = &worked->hops[worked->narrowest];
    const char *sum = time_text(space, worked->latency_s);
    if (narrowest->cost_s > 0)
        sum = archsim_workspace_join(space, sum, " + ", time_text(space, narrowest->cost_s));
    if (isfinite(narrowest->bandwidth_bytes_s))
        sum = archsim_workspace_printf(
            space, "%s + %s / %s", sum, archsim_quantity_format(worked->bytes, ARCHSIM_SIZE).text,
            archsim_quantity_format(narrowest->bandwidth_bytes_s, ARCHSIM_BANDWIDTH).text);
    return archsim_workspace_join(space, sum, " = ", time_text(space, worked->alone_s));
}

static void add_up(archsim_workspace *space, const archsim_hardware *hardware,
                   const archsim_hops *route, archsim_type type, archsim_route_hop *hops,
                   archsim_worked_transfer *worked)
{
    double longest_s = -1;
    for (size_t i = 0; i < route->count; i++) {
        const archsim_link_spec *link = route->items[i].link;
        archsim_path name = archsim_hardware_channel_path(hardware, route->items[i].channel);
        hops[i] =
            (archsim_route_hop){archsim_workspace_text(space, name.text), link->latency_s,
                                link->cost_s, archsim_link_bandwidth(link, type, worked->bytes)};
        double use_s = link->cost_s + worked->bytes / hops[i].bandwidth_bytes_s;
        worked->latency_s += link->latency_s;
        if (use_s > longest_s) {
            longest_s = use_s;
            worked->narrowest = i;
        }
    }
    worked->hops = hops;
    worked->hop_count = route->count;
    worked->alone_s = worked->latency_s + longest_s;
    worked->arithmetic = format_sum(space, worked);
}

static archsim_status work_out(archsim_study_context *study, archsim_hardware *hardware,
                               const archsim_result *result, const archsim_log_row *row,
                               archsim_hops *route, const archsim_worked_transfer **out,
                               archsim_error *err)
{
    /* Other timing rules, such as LogGOPS, do not go by routes. */
    if (strcmp(archsim_hardware_timing(hardware)->name, "sharing") != 0)
        return ARCHSIM_OK;
    message sent = message_of(study->algorithm, result, row);
    ARCHSIM_TRY(find_route(hardware, &sent, route, err));
    if (route->count == 0)
        return ARCHSIM_OK;
    archsim_workspace *space = study->space;
    archsim_worked_transfer *worked = archsim_workspace_alloc(space, 1, sizeof *worked);
    archsim_route_hop *hops = archsim_workspace_alloc(space, route->count, sizeof *hops);
    if (!worked || !hops)
        return archsim_no_memory(err);
    *worked = (archsim_worked_transfer){
        .operation = archsim_workspace_text(space, result->operations[row->operation].name),
        .from = archsim_workspace_text(space, sent.from),
        .to = archsim_workspace_text(space, sent.to),
        .bytes = sent.bytes,
        .took_s = row->end_s - row->start_s};
    add_up(space, hardware, route, sent.type, hops, worked);
    *out = worked;
    return ARCHSIM_OK;
}

archsim_status archsim_work_out_transfer(archsim_study_context *study,
                                         const archsim_case *simulated,
                                         const archsim_result *result,
                                         const archsim_worked_transfer **out, archsim_error *err)
{
    *out = NULL;
    const archsim_log_row *row = result->log_count > 0 ? longest_transfer(result) : NULL;
    if (!row)
        return ARCHSIM_OK;
    archsim_hardware *hardware;
    ARCHSIM_TRY(
        archsim_hardware_create(study->machine, simulated->values.of[true], &hardware, err));
    archsim_hops route = {0};
    archsim_status status = work_out(study, hardware, result, row, &route, out, err);
    free(route.items);
    archsim_hardware_destroy(hardware);
    return status;
}
