#include <math.h>
#include <stdio.h>

#include "core/machine/hardware_layout.h"

/* Its channels follow the machine's: these two, then in turn a node's and a stripe count's. */
enum {
    SERVERS,
    READING,
    CLIENT,
    STRIPED
};

static archsim_status evaluate_limit(const archsim_hardware *hardware, const char *declaration,
                                     const archsim_expr *bandwidth, archsim_link_spec *link,
                                     archsim_error *err)
{
    const archsim_storage_rule *rule = hardware->machine->storage;
    *link = (archsim_link_spec){.declaration = declaration, .location = rule->location};
    ARCHSIM_TRY(
        archsim_hardware_amount(hardware, bandwidth, INFINITY, &link->bandwidth_bytes_s, err));
    if (link->bandwidth_bytes_s <= 0)
        return archsim_bad_input(err, rule->location,
                                 "the bandwidth of '%s' is 0; it must be above 0", declaration);
    return ARCHSIM_OK;
}

archsim_status archsim_hardware_evaluate_storage(archsim_hardware *hardware, archsim_error *err)
{
    const archsim_storage_rule *rule = hardware->machine->storage;
    archsim_storage *storage = &hardware->storage;
    if (!rule)
        return ARCHSIM_OK;
    ARCHSIM_TRY(evaluate_limit(hardware, "storage", rule->bandwidth, &storage->servers, err));
    if (rule->read_bandwidth)
        ARCHSIM_TRY(evaluate_limit(hardware, "storage for reading", rule->read_bandwidth,
                                   &storage->reading, err));
    ARCHSIM_TRY(evaluate_limit(hardware, "storage limit of a node", rule->node_bandwidth,
                               &storage->client, err));
    ARCHSIM_TRY(
        evaluate_limit(hardware, "storage stripes", rule->stripe_bandwidth, &storage->stripe, err));
    ARCHSIM_TRY(
        archsim_hardware_amount(hardware, rule->latency, 0, &storage->servers.latency_s, err));
    double slowdown = archsim_hardware_slowdown(hardware, ARCHSIM_SPEED_STORAGE);
    archsim_link_spec *limits[] = {&storage->servers, &storage->reading, &storage->client,
                                   &storage->stripe};
    for (size_t i = 0; i < ARCHSIM_COUNT(limits); i++)
        limits[i]->bandwidth_bytes_s /= slowdown;
    storage->servers.latency_s *= slowdown;
    storage->reading.latency_s = storage->servers.latency_s;
    if (rule->at.count == 0)
        return ARCHSIM_OK;
    if (archsim_layout_spread(hardware->root, &rule->at) == 0)
        return archsim_bad_input(err, rule->location, "at=\"%s\" names no element", rule->at.text);
    archsim_element first;
    return archsim_layout_resolve(hardware->root, &rule->at, 0, &hardware->env, rule->location,
                                  &first, err);
}

const archsim_storage *archsim_hardware_storage(const archsim_hardware *hardware)
{
    return hardware->machine->storage ? &hardware->storage : NULL;
}

static int64_t node_number(const archsim_layout *layout, int64_t element)
{
    int64_t number = 0;
    while (layout->part && !layout->is_node) {
        archsim_spot spot = archsim_layout_spot(layout, element);
        number += archsim_layout_before(layout, ARCHSIM_TALLY_NODES, spot);
        layout = spot.group->inner;
        element = spot.rest;
    }
    return number;
}

/* The nodes take the places where the servers hang in turn. */
static archsim_status cross_network(archsim_hardware *hardware, archsim_element memory, bool writes,
                                    archsim_hops *hops, archsim_error *err)
{
    const archsim_storage_rule *rule = hardware->machine->storage;
    int64_t which =
        node_number(hardware->root, memory) % archsim_layout_spread(hardware->root, &rule->at);
    archsim_element port;
    ARCHSIM_TRY(archsim_layout_resolve(hardware->root, &rule->at, which, &hardware->env,
                                       rule->location, &port, err));
    return archsim_hardware_route(hardware, writes ? memory : port, writes ? port : memory, hops,
                                  err);
}

static const archsim_link_spec *striped_link(archsim_hardware *hardware, int32_t stripes)
{
    archsim_storage *storage = &hardware->storage;
    if (!storage->striped)
        storage->striped =
            archsim_arena_alloc(&hardware->arena, ARCHSIM_MAX_STRIPES + 1, sizeof storage->stripe);
    if (!storage->striped)
        return NULL;
    storage->striped[stripes] = storage->stripe;
    storage->striped[stripes].bandwidth_bytes_s *= stripes;
    return &storage->striped[stripes];
}

archsim_status archsim_storage_route(archsim_hardware *hardware, archsim_element memory,
                                     archsim_io io, bool network, archsim_hops *hops,
                                     archsim_error *err)
{
    const archsim_storage *storage = &hardware->storage;
    if (network && hardware->machine->storage->at.count > 0)
        ARCHSIM_TRY(cross_network(hardware, memory, io.writes, hops, err));
    int64_t first = hardware->root->total[ARCHSIM_TALLY_CHANNELS];
    int64_t node = archsim_hardware_node_of(hardware, memory);
    bool apart = !io.writes && storage->reading.bandwidth_bytes_s > 0;
    archsim_hop own[] = {
        {first + CLIENT + 2 * node, &storage->client},
        {first + (apart ? READING : SERVERS), apart ? &storage->reading : &storage->servers},
        {first + STRIPED + 2 * (int64_t)io.stripes,
         io.stripes ? striped_link(hardware, io.stripes) : NULL}};
    for (size_t i = 0; i < ARCHSIM_COUNT(own) - !io.stripes; i++) {
        if (!own[i].link || !archsim_array_push(hops, own[i]))
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}

archsim_path archsim_storage_channel_path(const archsim_hardware *hardware, int64_t number)
{
    archsim_path path;
    long long which = (number - CLIENT) / 2;
    if (number < CLIENT)
        snprintf(path.text, sizeof path.text, "storage%s", number == READING ? " (reading)" : "");
    else if ((number - CLIENT) % 2)
        snprintf(path.text, sizeof path.text, "%lld stripe%s", which, which == 1 ? "" : "s");
    else
        snprintf(path.text, sizeof path.text, "node %lld <-> storage",
                 (long long)node_number(hardware->root, which));
    return path;
}
