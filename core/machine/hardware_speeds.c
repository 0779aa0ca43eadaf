/* The kinds of speed: which figures of a machine belong to each, and their slowdowns. */
#include <stdlib.h>

#include "core/machine/hardware_layout.h"

double archsim_hardware_slowdown(const archsim_hardware *hardware, archsim_speed_kind kind)
{
    return archsim_value_real(hardware->env.globals[ARCHSIM_MACHINE_SLOWDOWNS + kind]);
}

archsim_speed_kind archsim_link_speed_kind(const archsim_hardware *hardware,
                                           const archsim_link *link, archsim_speed_kind in_network)
{
    const archsim_layout *layout = hardware->layouts[link->part->number];
    bool joins_nodes =
        layout->holds_nodes || (link->part == hardware->machine->root && !layout->is_node);
    return joins_nodes ? in_network : ARCHSIM_SPEED_MEMORY;
}

static unsigned if_read(const archsim_expr *expr, const bool *marks, archsim_speed_kind kind)
{
    return expr && archsim_expr_reads_marked(expr, marks) ? 1U << kind : 0;
}

static unsigned kinds_in_part(const archsim_hardware *hardware, const archsim_part *part,
                              const bool *marks)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < part->members.count; i++) {
        const archsim_member *member = part->members.items[i];
        for (size_t j = 0; j < member->operation_count; j++)
            kinds |= if_read(member->operations[j].rate, marks, ARCHSIM_SPEED_COMPUTE);
    }
    for (size_t i = 0; i < part->links.count; i++) {
        const archsim_link *link = part->links.items[i];
        archsim_speed_kind rate = archsim_link_speed_kind(hardware, link, ARCHSIM_SPEED_BANDWIDTH);
        archsim_speed_kind delay = archsim_link_speed_kind(hardware, link, ARCHSIM_SPEED_LATENCY);
        kinds |= if_read(link->bandwidth, marks, rate) | if_read(link->latency, marks, delay) |
                 if_read(link->cost, marks, delay);
        for (size_t j = 0; j < link->speed_count; j++)
            kinds |= if_read(link->speeds[j].bandwidth, marks, rate);
    }
    return kinds;
}

archsim_status archsim_hardware_speed_kinds(const archsim_hardware *hardware, size_t param,
                                            unsigned *kinds, archsim_error *err)
{
    const archsim_machine *machine = hardware->machine;
    bool *marks = calloc(machine->params.list.count, sizeof *marks);
    if (!marks)
        return archsim_no_memory(err);
    marks[param] = true;
    archsim_params_mark_followers(&machine->params, marks);
    const archsim_expr *delays[] = {machine->timing.L, machine->timing.o, machine->timing.g};
    *kinds = if_read(machine->timing.G, marks, ARCHSIM_SPEED_BANDWIDTH) |
             if_read(machine->timing.O, marks, ARCHSIM_SPEED_BANDWIDTH);
    for (size_t i = 0; i < ARCHSIM_COUNT(delays); i++)
        *kinds |= if_read(delays[i], marks, ARCHSIM_SPEED_LATENCY);
    const archsim_storage_rule *storage = machine->storage;
    if (storage) {
        const archsim_expr *figures[] = {storage->bandwidth, storage->read_bandwidth,
                                         storage->node_bandwidth, storage->stripe_bandwidth,
                                         storage->latency};
        for (size_t i = 0; i < ARCHSIM_COUNT(figures); i++)
            *kinds |= if_read(figures[i], marks, ARCHSIM_SPEED_STORAGE);
    }
    for (size_t i = 0; i < machine->parts.count; i++) {
        if (hardware->layouts[i])
            *kinds |= kinds_in_part(hardware, machine->parts.items[i], marks);
    }
    free(marks);
    return ARCHSIM_OK;
}
