/* A machine's summary, for people and for programs. */
#include <math.h>
#include <string.h>

#include "viz/describe/describe.h"
#include "viz/machine/view.h"
#include "viz/show/show.h"
#include "viz/text/number.h"

enum {
    GLANCE_ROWS = 30
};

static void add_totals(archsim_document *document, const archsim_hardware *hardware)
{
    const archsim_machine *machine = hardware->machine;
    const archsim_layout *root = hardware->root;
    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_text(top, "name", NULL, machine->name);
    archsim_put_text(top, "about", NULL, machine->about);
    archsim_put_text(top, "format", NULL, machine->format);
    archsim_put(top, "cores", NULL, ARCHSIM_CELL_COUNT,
                (double)root->total[archsim_tally_slots(0)]);
    archsim_put(top, "nodes", NULL, ARCHSIM_CELL_COUNT, (double)root->total[ARCHSIM_TALLY_NODES]);
    archsim_put(top, "elements", NULL, ARCHSIM_CELL_COUNT,
                (double)root->total[ARCHSIM_TALLY_ELEMENTS]);
    archsim_put(top, "memory_bytes", NULL, ARCHSIM_CELL_BYTES, root->memory_bytes);
    archsim_put(top, "peak_flop_per_s", NULL, ARCHSIM_CELL_NUMBER, root->peak_flop_per_s);
    archsim_put(top, "grows", NULL, ARCHSIM_CELL_FLAG, machine->grows);
    archsim_put_text(top, "timing", NULL, hardware->timing.name);
    archsim_put(top, "eager_bytes", NULL, ARCHSIM_CELL_BYTES, hardware->timing.eager_bytes);
    archsim_put(top, "buffered_bytes", NULL, ARCHSIM_CELL_BYTES, hardware->timing.buffered_bytes);
    archsim_put_text(top, "scheduler", NULL, hardware->batch.scheduler);
    archsim_put(top, "pue", NULL, ARCHSIM_CELL_NUMBER, hardware->pue);
    archsim_put(top, "shared_w", NULL, ARCHSIM_CELL_POWER, root->shared_w);

    size_t kinds = machine->kinds.list.count;
    archsim_section *table = archsim_add_table(document, "accelerators", NULL, kinds - 1, 0);
    for (size_t kind = 1; archsim_add_row(table); kind++) {
        archsim_put_text(table, "kind", NULL, machine->kinds.list.items[kind]);
        archsim_put(table, "count", NULL, ARCHSIM_CELL_COUNT,
                    (double)root->total[archsim_tally_slots(kind)]);
    }
    archsim_add_list(document, "warnings", NULL, machine->warnings.items, machine->warnings.count);
}

static void put_power(archsim_section *table, const archsim_power *power)
{
    double known = power->count > 0 ? 1 : NAN;
    archsim_put(table, "idle_w", "Idle", ARCHSIM_CELL_POWER, known * archsim_power_watts(power, 0));
    archsim_put(table, "full_w", "Full", ARCHSIM_CELL_POWER, known * archsim_power_watts(power, 1));
    archsim_put(table, "off_w", NULL, ARCHSIM_CELL_POWER, known * power->off_w);
    archsim_put(table, "boot_s", NULL, ARCHSIM_CELL_SECONDS, known * power->boot_s);
    archsim_put(table, "boot_j", NULL, ARCHSIM_CELL_ENERGY, known * power->boot_j);
}

static archsim_status add_nodes(archsim_document *document, archsim_hardware *hardware,
                                archsim_error *err)
{
    const archsim_node_kind *kinds;
    size_t count;
    ARCHSIM_TRY(archsim_hardware_node_kinds(hardware, &kinds, &count, err));
    archsim_section *table = archsim_add_table(document, "node_kinds", "Nodes", count, GLANCE_ROWS);
    for (const archsim_node_kind *kind = kinds; archsim_add_row(table); kind++) {
        archsim_put_text(table, "name", NULL, kind->name);
        archsim_put_text(table, "first", "First", archsim_phrase(document, "%s", kind->first));
        archsim_put(table, "count", "Count", ARCHSIM_CELL_COUNT, (double)kind->count);
        archsim_put(table, "cores", "Cores", ARCHSIM_CELL_COUNT, (double)kind->cores);
        archsim_put(table, "memory_bytes", NULL, ARCHSIM_CELL_BYTES, kind->memory_bytes);
        archsim_put(table, "peak_flop_per_s", NULL, ARCHSIM_CELL_NUMBER, kind->peak_flop_per_s);
        archsim_put_text(table, NULL, "Memory",
                         archsim_short_quantity(document, kind->memory_bytes, ARCHSIM_SIZE));
        archsim_put_text(table, NULL, "Cores' peak",
                         kind->peak_flop_per_s > 0
                             ? archsim_short_rate(document, kind->peak_flop_per_s, "flop")
                             : NULL);
        archsim_put_text(table, "accelerators", "Accelerators",
                         archsim_accelerators_phrase(document, hardware, kind->layout));
        put_power(table, &kind->layout->summed_power);
        archsim_put_text(table, "about", NULL, kind->about);
    }
    return ARCHSIM_OK;
}

static double capacity_of(const archsim_link_group *bundle)
{
    return (double)bundle->cables * bundle->spec.bandwidth_bytes_s;
}

/* What a fat tree's nodes can send, over what its narrowest tier can pass up. */
static double oversubscription(const archsim_layout *layout)
{
    const archsim_network *network = &layout->interconnect->network;
    const archsim_link_group *access = layout->groups[0].access;
    double worst = 1, nodes = 1, ways = (double)network->up[0];
    for (int i = 1; access && network->topology->kind->tier && i < network->level_count; i++) {
        nodes *= (double)network->shape[i - 1];
        ways *= (double)network->up[i];
        if (nodes < (double)network->endpoints)
            worst = fmax(worst, nodes * (double)network->up[0] * capacity_of(access) /
                                    (ways * capacity_of(&layout->interconnect->levels[i])));
    }
    return worst;
}

static const char *network_sentence(archsim_document *document, const archsim_layout *layout)
{
    double switches = 0;
    for (size_t i = layout->part->topology->port_count; i < layout->group_count; i++)
        switches += (double)layout->groups[i].count;
    double ratio = oversubscription(layout);
    return archsim_phrase(document, "Network: a %s of %s switch%s%s.",
                          archsim_topology_phrase(document, layout),
                          archsim_count_text(switches).text, switches == 1 ? "" : "es",
                          ratio > 1.005 && isfinite(ratio)
                              ? archsim_phrase(document, ", oversubscribed %.3g:1", ratio)
                              : "");
}

static void add_rules(archsim_document *document, const archsim_hardware *hardware)
{
    const archsim_machine *machine = hardware->machine;
    const archsim_layout *network = NULL;
    size_t networks = 0;
    for (size_t i = 0; i < machine->parts.count; i++) {
        if (hardware->layouts[i] && hardware->layouts[i]->interconnect && networks++ == 0)
            network = hardware->layouts[i];
    }
    archsim_add_paragraph(document, machine->about);
    if (machine->grows)
        archsim_add_paragraph(document, "Its size follows the cores that a run asks for (-n).");
    if (hardware->root->shared_w > 0 || hardware->pue > 1)
        archsim_add_paragraph(
            document,
            archsim_phrase(document, "Equipment outside the nodes draws %s, and the PUE is %g.",
                           archsim_quantity_format(hardware->root->shared_w, ARCHSIM_POWER).text,
                           hardware->pue));
    if (strcmp(hardware->timing.name, "sharing") != 0)
        return;
    if (networks == 1 &&
        network->total[ARCHSIM_TALLY_NODES] == hardware->root->total[ARCHSIM_TALLY_NODES])
        archsim_add_paragraph(document, network_sentence(document, network));
    archsim_add_paragraph(
        document,
        archsim_phrase(
            document, "Messages are eager under %s, and buffered under %s.",
            archsim_short_quantity(document, hardware->timing.eager_bytes, ARCHSIM_SIZE),
            archsim_short_quantity(document, hardware->timing.buffered_bytes, ARCHSIM_SIZE)));
}

static void put_link(archsim_document *document, archsim_section *table,
                     const archsim_link_group *bundle)
{
    const archsim_link_spec *spec = &bundle->spec;
    const archsim_link *link = bundle->link;
    archsim_put_text(table, "name", "Link", spec->declaration);
    archsim_put(table, "parallel", NULL, ARCHSIM_CELL_COUNT, (double)bundle->cables);
    archsim_put(table, "bandwidth_bytes_s", NULL, ARCHSIM_CELL_BANDWIDTH, spec->bandwidth_bytes_s);
    archsim_put(table, "latency_s", NULL, ARCHSIM_CELL_SECONDS, spec->latency_s);
    archsim_put(table, "cost_s", NULL, ARCHSIM_CELL_SECONDS, spec->cost_s);
    const char *speed = archsim_link_phrase(document, spec, bundle->cables);
    if (spec->cost_s > 0)
        speed = archsim_joined(
            document, speed, ", ",
            archsim_phrase(document, "%s a message",
                           archsim_short_quantity(document, spec->cost_s, ARCHSIM_TIME)));
    archsim_put_text(table, NULL, "Speed", speed);
    archsim_put_text(table, "sharing", "Sharing",
                     link->duplex == ARCHSIM_ONE_WAY       ? "one-way"
                     : link->unshared                      ? "unshared"
                     : link->duplex == ARCHSIM_HALF_DUPLEX ? "half-duplex"
                                                           : "duplex");
}

static bool imposes_something(const archsim_link_spec *link)
{
    return isfinite(link->bandwidth_bytes_s) || link->latency_s > 0 || link->cost_s > 0;
}

/* Counts the links, and puts them in the table for as long as it has room. */
static size_t list_links(archsim_document *document, const archsim_hardware *hardware,
                         archsim_section *table)
{
    size_t count = 0;
    for (size_t i = 0; i < hardware->machine->parts.count; i++) {
        const archsim_layout *layout = hardware->layouts[i];
        for (size_t j = 0; layout && j < layout->part->links.count; j++) {
            const archsim_link_group *bundle = &layout->bundles[j];
            if (!imposes_something(&bundle->spec) || (!layout->interconnect && bundle->copies == 0))
                continue;
            count++;
            if (archsim_add_row(table))
                put_link(document, table, bundle);
        }
    }
    return count;
}

static const char *value_phrase(archsim_document *document, const archsim_param *param,
                                archsim_value value)
{
    if (archsim_dimension_equal(param->dimension, ARCHSIM_SIZE))
        return archsim_short_quantity(document, archsim_value_real(value), ARCHSIM_SIZE);
    if (archsim_dimension_equal(param->dimension, ARCHSIM_RATE) &&
        strstr(archsim_expr_text(param->value), "flop"))
        return archsim_short_rate(document, archsim_value_real(value), "flop");
    return archsim_phrase(document, "%s", archsim_param_text(param, value).text);
}

static void add_params(archsim_document *document, const archsim_hardware *hardware)
{
    const archsim_params *params = &hardware->machine->params;
    size_t count = 0;
    for (size_t i = 0; i < params->list.count; i++)
        count +=
            params->list.items[i].kind == ARCHSIM_PARAM_SETTABLE && !params->list.items[i].implicit;
    archsim_section *table =
        archsim_add_table(document, "parameters", "Parameters (-D name=value)", count, count);
    for (size_t i = 0; i < params->list.count; i++) {
        const archsim_param *param = &params->list.items[i];
        if (param->kind != ARCHSIM_PARAM_SETTABLE || param->implicit || !archsim_add_row(table))
            continue;
        archsim_value value = hardware->env.globals[i];
        double number = archsim_value_real(value);
        archsim_put_text(table, "name", "Name", param->name);
        archsim_put_cell(table, "value", "Value", ARCHSIM_CELL_VALUE,
                         (archsim_cell){.number = param->choice_count > 0 ? NAN : number,
                                        .text = value_phrase(document, param, value)});
        archsim_put_text(
            table, "unit", NULL,
            archsim_phrase(document, "%s", archsim_quantity_exact(1, param->dimension).text + 1));
        archsim_put_text(table, "default", NULL, archsim_expr_text(param->value));
        archsim_put(table, "fitted", NULL, ARCHSIM_CELL_FLAG, param->prior_factor > 0);
        archsim_put_text(table, NULL, "Fit", param->prior_factor > 0 ? "yes" : NULL);
        archsim_put_text(table, "about", "About", param->about);
    }
}

static void add_storage(archsim_document *document, const archsim_storage *storage)
{
    if (!storage)
        return;
    archsim_section *record = archsim_add_record(document, "storage", "Storage");
    const struct {
        const char *key, *label;
        double bytes_s;
    } limits[] = {
        {"bandwidth_bytes_s", "All nodes", storage->servers.bandwidth_bytes_s},
        {"read_bandwidth_bytes_s", "All nodes, reading", storage->reading.bandwidth_bytes_s},
        {"node_bandwidth_bytes_s", "One node", storage->client.bandwidth_bytes_s},
        {"stripe_bandwidth_bytes_s", "One stripe", storage->stripe.bandwidth_bytes_s}};
    for (size_t i = 0; i < ARCHSIM_COUNT(limits); i++) {
        bool stated = limits[i].bytes_s > 0 && isfinite(limits[i].bytes_s);
        archsim_put(record, limits[i].key, stated ? limits[i].label : NULL, ARCHSIM_CELL_BANDWIDTH,
                    stated ? limits[i].bytes_s : NAN);
    }
    archsim_put(record, "latency_s", "Latency", ARCHSIM_CELL_SECONDS, storage->servers.latency_s);
}

static void add_queues(archsim_document *document, const archsim_batch *batch)
{
    archsim_section *table =
        archsim_add_table(document, "queues", "Queues", batch->queue_count, GLANCE_ROWS);
    for (const archsim_queue *queue = batch->queues; archsim_add_row(table); queue++) {
        archsim_put_text(table, "name", "Name", queue->name);
        archsim_put_text(table, "kind", "For", queue->kind);
        archsim_put(table, "nodes", "Most nodes", ARCHSIM_CELL_COUNT, queue->most_nodes);
        archsim_put(table, "time_s", NULL, ARCHSIM_CELL_SECONDS, queue->most_time_s);
        double hours = queue->most_time_s / 3600;
        archsim_put_spelt(table, "Most hours", hours,
                          isfinite(hours) ? archsim_phrase(document, "%g", hours) : NULL);
        archsim_put(table, "charge", "Charge a core-hour", ARCHSIM_CELL_NUMBER, queue->charge);
        archsim_put(table, "whole_nodes", NULL, ARCHSIM_CELL_FLAG, queue->whole_nodes);
        archsim_put(table, "restricted", NULL, ARCHSIM_CELL_FLAG, queue->restricted);
        archsim_put_text(table, "about", "About", queue->about);
    }
}

archsim_status archsim_describe_machine(archsim_document *document, archsim_hardware *hardware,
                                        archsim_error *err)
{
    document->answer = archsim_phrase(document, "%s: %s", hardware->machine->name,
                                      archsim_contents_phrase(document, hardware, hardware->root));
    add_totals(document, hardware);
    add_rules(document, hardware);
    ARCHSIM_TRY(add_nodes(document, hardware, err));
    size_t links = list_links(document, hardware, NULL);
    list_links(document, hardware,
               archsim_add_table(document, "links", "Links", links, GLANCE_ROWS));
    add_storage(document, archsim_hardware_storage(hardware));
    add_params(document, hardware);
    add_queues(document, &hardware->batch);
    return document->failed ? archsim_no_memory(err) : ARCHSIM_OK;
}
