/* Counting a layout's elements and nodes, and finding them by number. */
#include "core/machine/hardware_layout.h"

const archsim_element_spec *archsim_layout_spec(const archsim_layout *layout, int64_t element)
{
    while (layout->part) {
        archsim_spot spot = archsim_layout_spot(layout, element);
        layout = spot.group->inner;
        element = spot.rest;
    }
    return layout->spec;
}

const archsim_element_spec *archsim_hardware_element(const archsim_hardware *hardware,
                                                     archsim_element element)
{
    return archsim_layout_spec(hardware->root, element);
}

archsim_element archsim_hardware_node_of(const archsim_hardware *hardware, archsim_element element)
{
    int64_t rest = element;
    for (const archsim_layout *layout = hardware->root; layout->part && !layout->is_node;) {
        archsim_spot spot = archsim_layout_spot(layout, rest);
        layout = spot.group->inner;
        rest = spot.rest;
    }
    return element - (archsim_element)rest;
}

archsim_element archsim_layout_nth(const archsim_layout *layout, size_t tally, int64_t number)
{
    int64_t element = 0;
    while (layout->part) {
        archsim_spot spot = archsim_layout_locate(layout, tally, number);
        element += archsim_layout_before(layout, ARCHSIM_TALLY_ELEMENTS, spot);
        layout = spot.group->inner;
        number = spot.rest;
    }
    return (archsim_element)element;
}

archsim_status archsim_layout_add_up(const archsim_hardware *hardware, archsim_layout *layout,
                                     size_t first_tally, size_t end_tally, archsim_error *err)
{
    for (size_t tally = first_tally; tally < end_tally; tally++) {
        bool channels = tally == ARCHSIM_TALLY_CHANNELS;
        int64_t most = channels ? INT64_MAX / 2 : ARCHSIM_MAX_ELEMENTS;
        int64_t *first = layout->first + tally * (layout->group_count + 1);
        first[0] = channels ? layout->own_channels : 0;
        for (size_t i = 0; i < layout->group_count; i++) {
            const archsim_member_group *group = &layout->groups[i];
            int64_t more = archsim_count_product(group->count, group->inner->total[tally]);
            if (more > most - first[i])
                return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, group->member->location,
                                       "'%s' has more than %s; lower the count of '%s'",
                                       hardware->machine->name,
                                       channels ? "10^18 links" : "10^9 elements",
                                       group->member->name ? group->member->name : "its nodes");
            first[i + 1] = first[i] + more;
        }
        layout->total[tally] = first[layout->group_count];
    }
    return ARCHSIM_OK;
}

static int64_t accelerator_count(const archsim_hardware *hardware, const archsim_layout *layout)
{
    int64_t count = 0;
    for (size_t kind = 1; kind < hardware->machine->kinds.list.count; kind++)
        count += layout->total[archsim_tally_slots(kind)];
    return count;
}

/*
 * Where no part is marked, the nodes are the parts that the machine or a topology uses, unless the
 * machine has arithmetic elements of its own. One that no node holds is a node by itself.
 */
static bool is_node(const archsim_hardware *hardware, archsim_layout *layout, bool computes)
{
    if (!layout->part || layout->part->is_node)
        return true;
    bool has_own = false;
    for (size_t i = 0; i < layout->group_count; i++) {
        const archsim_member_group *group = &layout->groups[i];
        const archsim_layout *inner = group->inner;
        if (!inner->part)
            has_own |= inner->is_node;
        else
            layout->holds_nodes |= inner->holds_nodes || inner->part->is_node ||
                                   (inner->is_node && layout->part->topology);
    }
    return computes && !layout->holds_nodes && (has_own || layout->part != hardware->machine->root);
}

void archsim_layout_count_nodes(const archsim_hardware *hardware, archsim_layout *layout)
{
    int64_t *total = layout->total;
    bool cores = total[archsim_tally_slots(0)] > 0;
    bool accelerated = accelerator_count(hardware, layout) > 0;
    layout->is_node = is_node(hardware, layout, cores || accelerated);
    if (!layout->is_node)
        return;
    total[ARCHSIM_TALLY_NODES] = 1;
    total[ARCHSIM_TALLY_PLAIN_NODES] = cores && !accelerated;
    total[archsim_tally_nodes(0)] = cores && accelerated;
    for (size_t kind = 1; kind < hardware->machine->kinds.list.count; kind++)
        total[archsim_tally_nodes(kind)] = total[archsim_tally_slots(kind)] > 0;
}

static int64_t kind_number(const archsim_hardware *hardware, const char *kind)
{
    return archsim_names_find(&hardware->machine->kinds, kind);
}

const char *archsim_hardware_accelerator_kind(const archsim_hardware *hardware, size_t index)
{
    const archsim_names *kinds = &hardware->machine->kinds;
    return index + 1 < kinds->list.count ? kinds->list.items[index + 1] : NULL;
}

int64_t archsim_hardware_node_count(const archsim_hardware *hardware, const char *kind)
{
    const int64_t *total = hardware->root->total;
    if (!kind)
        return total[ARCHSIM_TALLY_NODES];
    int64_t number = kind_number(hardware, kind);
    if (number < 0)
        return 0;
    return total[archsim_tally_nodes((size_t)number)] +
           (number == 0 ? total[ARCHSIM_TALLY_PLAIN_NODES] : 0);
}

int64_t archsim_hardware_slot_count(const archsim_hardware *hardware, const char *kind)
{
    int64_t number = kind_number(hardware, kind);
    return number < 0 ? 0 : hardware->root->total[archsim_tally_slots((size_t)number)];
}

archsim_status archsim_layout_slots(archsim_hardware *hardware, archsim_layout *layout,
                                    const char *kind, archsim_slots *slots, archsim_error *err)
{
    int64_t number = kind_number(hardware, kind);
    slots->offsets = NULL;
    slots->count = 0;
    if (number < 0)
        return ARCHSIM_OK;
    if (!layout->slots)
        layout->slots = archsim_arena_alloc(&hardware->arena, hardware->machine->kinds.list.count,
                                            sizeof *layout->slots);
    if (!layout->slots)
        return archsim_no_memory(err);
    size_t tally = archsim_tally_slots((size_t)number);
    size_t count = (size_t)layout->total[tally];
    if (!layout->slots[number]) {
        archsim_element *offsets = archsim_arena_alloc(&hardware->arena, count, sizeof *offsets);
        if (!offsets)
            return archsim_no_memory(err);
        for (size_t i = 0; i < count; i++)
            offsets[i] = archsim_layout_nth(layout, tally, (int64_t)i);
        layout->slots[number] = offsets;
    }
    slots->offsets = layout->slots[number];
    slots->count = count;
    return ARCHSIM_OK;
}

archsim_status archsim_hardware_node(archsim_hardware *hardware, const char *kind, int64_t index,
                                     archsim_slots *slots, archsim_error *err)
{
    int64_t count = archsim_hardware_node_count(hardware, kind);
    if (index < 0 || index >= count)
        return archsim_fail(err, ARCHSIM_ERR_CAPACITY,
                            "%s has %lld nodes with a '%s', so there is no number %lld",
                            hardware->machine->name, (long long)count, kind, (long long)index);
    archsim_layout *layout = hardware->root;
    size_t number = (size_t)kind_number(hardware, kind);
    size_t tally = archsim_tally_nodes(number);
    if (number == 0 && index < layout->total[ARCHSIM_TALLY_PLAIN_NODES])
        tally = ARCHSIM_TALLY_PLAIN_NODES;
    else if (number == 0)
        index -= layout->total[ARCHSIM_TALLY_PLAIN_NODES];

    slots->first = 0;
    while (!layout->is_node) {
        archsim_spot spot = archsim_layout_locate(layout, tally, index);
        slots->first +=
            (archsim_element)archsim_layout_before(layout, ARCHSIM_TALLY_ELEMENTS, spot);
        layout = spot.group->inner;
        index = spot.rest;
    }
    return archsim_layout_slots(hardware, layout, kind, slots, err);
}
