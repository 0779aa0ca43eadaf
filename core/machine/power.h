/* What a machine draws: power over load on its parts, summed to nodes, and the site's PUE. */
#ifndef ARCHSIM_MACHINE_POWER_H
#define ARCHSIM_MACHINE_POWER_H

#include "core/machine/machine.h"

typedef struct {
    double load; /* the share of the cores that are busy, from 0 to 1 */
    double watts;
} archsim_power_point;

/** Straight lines through points of rising load, from 0 to 1. Watts are before the PUE. */
typedef struct {
    const archsim_power_point *points;
    size_t count; /* 0 if no power is stated; all figures are then 0 */
    double off_w;
    double boot_s, boot_j; /* from off to idle */
} archsim_power;

/** A load outside 0 to 1 counts as the nearer end. */
double archsim_power_watts(const archsim_power *power, double load);

/**
 * One node of a kind, with all that it holds: busy cores spread evenly over its sockets, and its
 * accelerators are idle. The points live as long as the hardware.
 */
archsim_power archsim_node_power(const archsim_node_kind *kind);

/** Whether any part states its power: in the file, or among those that the machine uses. */
bool archsim_machine_states_power(const archsim_machine *machine);
bool archsim_hardware_states_power(const archsim_hardware *hardware);

/** Whether a parameter is a power, an energy, the PUE or a boot time, which move no run's time. */
bool archsim_machine_param_is_power(const archsim_machine *machine, size_t index);

/** What lies outside every node, such as switches, draws this at idle. */
double archsim_hardware_shared_watts(const archsim_hardware *hardware);

/** The site's energy over the machine's own; 1 if not stated. */
double archsim_hardware_pue(const archsim_hardware *hardware);

/** One copy of a part that states its power. */
typedef struct {
    uint64_t key;               /* tells it from all others */
    const archsim_power *power; /* its own, without that of the parts inside it */
    int64_t elements;           /* that make up its load: its cores, or if none, its accelerators */
} archsim_consumer;

/** The node around an arithmetic element, and the parts whose load that element adds to. */
typedef struct {
    archsim_element node; /* its lowest element */
    const archsim_power *node_power;
    archsim_consumer parts[ARCHSIM_MAX_NESTING + 2];
    size_t count;
} archsim_consumers;

void archsim_hardware_consumers(const archsim_hardware *hardware, archsim_element arithmetic,
                                archsim_consumers *found);

#endif
