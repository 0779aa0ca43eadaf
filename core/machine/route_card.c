/* Which of a node's network cards a rank takes. A file does not say where they sit, so they are
 * taken to be spread evenly along the node's cores, and along its accelerators. */
#include "core/machine/route.h"

/* Of an element of a layout, by its number among those of its kind, or among its own copies. */
static int64_t card_in(const archsim_hardware *hardware, const archsim_layout *layout,
                       int64_t element, int64_t cards)
{
    const archsim_element_spec *spec = archsim_layout_spec(layout, element);
    size_t tally =
        spec->kind
            ? archsim_tally_slots((size_t)archsim_names_find(&hardware->machine->kinds, spec->kind))
            : 0;
    int64_t number = 0, count = tally ? layout->total[tally] : 1;
    while (layout->part) {
        archsim_spot spot = archsim_layout_spot(layout, element);
        number = tally ? number + archsim_layout_before(layout, tally, spot)
                       : number * spot.group->count + spot.copy;
        count *= tally ? 1 : spot.group->count;
        layout = spot.group->inner;
        element = spot.rest;
    }
    return count > 1 ? number * cards / count : -1;
}

/* The outermost node that holds an element, which becomes its number there; or NULL. */
static const archsim_layout *enter_node(const archsim_hardware *hardware, int64_t *element)
{
    const archsim_layout *layout = hardware->root;
    while (layout->part && !layout->is_node) {
        archsim_spot spot = archsim_layout_spot(layout, *element);
        layout = spot.group->inner;
        *element = spot.rest;
    }
    return layout->is_node ? layout : NULL;
}

int64_t archsim_trip_card(archsim_trip *trip, archsim_spot spot, int end, int64_t cards)
{
    if (!trip->slots || !spot.group->inner->is_node)
        return -1;
    int64_t element = trip->slots[end];
    const archsim_layout *node = enter_node(trip->hardware, &element);
    trip->by_card = true;
    return node == spot.group->inner ? card_in(trip->hardware, node, element, cards) : -1;
}

int64_t archsim_hardware_card(const archsim_hardware *hardware, archsim_element slot)
{
    const archsim_layout *layout = hardware->root;
    for (int64_t element = slot; layout->part && !layout->is_node;) {
        archsim_spot spot = archsim_layout_spot(layout, element);
        int64_t cards = (spot.group->access ? spot.group->access->cables : 1) *
                        (layout->interconnect ? layout->interconnect->network.up[0] : 1);
        layout = spot.group->inner;
        element = spot.rest;
        if (layout->is_node && cards > 1)
            return card_in(hardware, layout, element, cards);
    }
    return 0;
}
