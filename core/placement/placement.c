#include "core/placement/placement.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    archsim_slots slots;
    int64_t room; /* for processes */
} open_node;

typedef ARCHSIM_ARRAY(open_node) open_nodes;

archsim_status archsim_placement_add(archsim_placement *placement, const archsim_slots *slots,
                                     size_t first, size_t count, double stride, archsim_error *err)
{
    archsim_position position = {.first_slot = (int32_t)placement->slots.count,
                                 .slot_count = (int32_t)count};
    if (!archsim_array_push(&placement->lanes, position) ||
        !archsim_array_reserve(&placement->slots, placement->slots.count + count))
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        placement->slots.items[placement->slots.count++] =
            slots->first + slots->offsets[first + (size_t)((double)i * stride)];
    placement->process_count++;
    return ARCHSIM_OK;
}

static archsim_status report_no_room(const archsim_hardware *hardware,
                                     const archsim_placement_request *request, int64_t room,
                                     size_t widest, archsim_error *err)
{
    const char *elements = strcmp(request->kind, "cpu") == 0 ? "cores" : "such elements";
    int64_t total = archsim_hardware_slot_count(hardware, request->kind);
    if (total == 0)
        return archsim_fail_at(err, ARCHSIM_ERR_CAPACITY, request->location,
                               "the processes need an element of kind '%s', and the machine has "
                               "none; choose another machine",
                               request->kind);
    if (room == 0)
        return archsim_fail_at(err, ARCHSIM_ERR_CAPACITY, request->location,
                               "a process of %" PRId64 " threads must fit one node, and the "
                               "largest has %zu %s; use at most %zu",
                               request->threads, widest, elements, widest);
    return archsim_fail_at(
        err, ARCHSIM_ERR_CAPACITY, request->location,
        "the run needs %" PRId64 " %s, and the machine has %" PRId64 "%s; use at most -n %" PRId64,
        request->sets * request->threads, elements, room * request->threads,
        room * request->threads < total ? " at these --threads and --per-node" : "",
        room * request->threads);
}

/* The fewest nodes, from the first on, that have room. */
static archsim_status find_nodes(archsim_hardware *hardware,
                                 const archsim_placement_request *request, open_nodes *nodes,
                                 archsim_error *err)
{
    int64_t room = 0, node_count = archsim_hardware_node_count(hardware, request->kind);
    size_t widest = 0;
    for (int64_t i = 0; i < node_count && room < request->sets; i++) {
        open_node node;
        ARCHSIM_TRY(archsim_hardware_node(hardware, request->kind, i, &node.slots, err));
        widest = node.slots.count > widest ? node.slots.count : widest;
        node.room = (int64_t)node.slots.count / request->threads;
        if (request->per_node && request->per_node < node.room)
            node.room = request->per_node;
        if (node.room && !archsim_array_push(nodes, node))
            return archsim_no_memory(err);
        room += node.room;
    }
    return room < request->sets ? report_no_room(hardware, request, room, widest, err) : ARCHSIM_OK;
}

/* Deal the processes to the nodes, `hand` at a time. */
static archsim_status deal(const open_nodes *nodes, const archsim_placement_request *request,
                           int64_t hand, archsim_placement *placement, archsim_error *err)
{
    size_t threads = (size_t)request->threads, sets = (size_t)request->sets;
    for (int64_t dealt = 0; placement->process_count < sets; dealt += hand) {
        for (size_t i = 0; i < nodes->count; i++) {
            const open_node *node = &nodes->items[i];
            double stride = request->spread ? (double)node->slots.count / (double)threads : 1;
            for (int64_t k = dealt;
                 k < dealt + hand && k < node->room && placement->process_count < sets; k++)
                ARCHSIM_TRY(archsim_placement_add(placement, &node->slots, (size_t)k * threads,
                                                  threads, stride, err));
        }
    }
    for (; placement->process_count < (size_t)request->processes; placement->process_count++) {
        archsim_position shared = placement->lanes.items[placement->process_count - sets];
        if (!archsim_array_push(&placement->lanes, shared))
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}

static const struct {
    const char *name;
    int64_t hand;
} orders[] = {{"block", ARCHSIM_MAX_THREADS}, {"cyclic", 1}};

archsim_status archsim_map_processes(archsim_hardware *hardware,
                                     const archsim_placement_request *request,
                                     archsim_placement *placement, archsim_error *err)
{
    if (request->hostfile && request->mapping)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "give --hostfile or --mapping, not both");
    if (request->hostfile)
        return archsim_hostfile_read(hardware, request, placement, err);

    archsim_suggestion suggestion = {.wanted =
                                         request->mapping ? request->mapping : orders[0].name};
    for (size_t i = 0; i < ARCHSIM_COUNT(orders); i++) {
        archsim_suggestion_offer(&suggestion, orders[i].name);
        if (strcmp(suggestion.wanted, orders[i].name) != 0)
            continue;
        open_nodes nodes = {0};
        archsim_status status = find_nodes(hardware, request, &nodes, err);
        if (status == ARCHSIM_OK)
            status = deal(&nodes, request, orders[i].hand, placement, err);
        placement->nodes = (int64_t)nodes.count;
        free(nodes.items);
        return status;
    }
    if (access(suggestion.wanted, F_OK) == 0)
        return archsim_rankfile_read(hardware, request, placement, err);
    archsim_error_set(err, (archsim_location){0},
                      "the mapping '%s' is not block, cyclic, search or an existing rankfile",
                      suggestion.wanted);
    archsim_suggestion_offer(&suggestion, "search");
    archsim_error_suggest(err, &suggestion);
    return strpbrk(suggestion.wanted, "./") ? ARCHSIM_ERR_INPUT : ARCHSIM_ERR_USAGE;
}

archsim_status archsim_placement_copy(const archsim_placement *from, archsim_placement *to,
                                      archsim_error *err)
{
    if (!archsim_array_reserve(&to->lanes, from->lanes.count) ||
        !archsim_array_reserve(&to->slots, from->slots.count))
        return archsim_no_memory(err);
    to->lanes.count = from->lanes.count;
    to->slots.count = from->slots.count;
    memcpy(to->lanes.items, from->lanes.items, from->lanes.count * sizeof *to->lanes.items);
    memcpy(to->slots.items, from->slots.items, from->slots.count * sizeof *to->slots.items);
    to->process_count = from->process_count;
    to->nodes = from->nodes;
    return ARCHSIM_OK;
}

void archsim_placement_clear(archsim_placement *placement)
{
    free(placement->lanes.items);
    free(placement->slots.items);
    *placement = (archsim_placement){0};
}
