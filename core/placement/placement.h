/* Which elements each process runs on. */
#ifndef ARCHSIM_PLACEMENT_PLACEMENT_H
#define ARCHSIM_PLACEMENT_PLACEMENT_H

#include "core/machine/hardware.h"

enum {
    ARCHSIM_MAX_THREADS = 1 << 24 /* over all processes */
};

/** Where a lane is. One without slots only sends. */
typedef struct {
    int32_t first_slot, slot_count;
    bool pooled;            /* its operations share the slots, each using at most one */
    archsim_element origin; /* of a lane without slots */
    const char *name;       /* NULL for its first slot's path */
} archsim_position;

/** Empty when zeroed. */
typedef struct {
    ARCHSIM_ARRAY(archsim_position) lanes; /* the processes come first */
    ARCHSIM_ARRAY(archsim_element) slots;  /* an element may stand here more than once */
    size_t process_count;
    int64_t nodes;
} archsim_placement;

typedef struct {
    int64_t processes, threads;
    int64_t sets;     /* of `threads` elements; processes beyond them start again at the first */
    int64_t per_node; /* 0 for as many as fit */
    const char *kind;
    bool spread;                    /* a lone process's threads stand evenly over its node */
    const char *mapping, *hostfile; /* as in archsim_run_options */
    bool hosts_singly; /* a hostfile's line without a count is one process, not a full node */
    archsim_location location; /* what asks for the processes */
} archsim_placement_request;

static inline archsim_element archsim_first_slot(const archsim_placement *placement, size_t lane)
{
    return placement->slots.items[placement->lanes.items[lane].first_slot];
}

archsim_status archsim_map_processes(archsim_hardware *hardware,
                                     const archsim_placement_request *request,
                                     archsim_placement *placement, archsim_error *err);

/** Fill an empty placement. Clear it even if this fails. */
archsim_status archsim_placement_copy(const archsim_placement *from, archsim_placement *to,
                                      archsim_error *err);
void archsim_placement_clear(archsim_placement *placement);

/* For the readers of rankfiles and hostfiles. */

/** Add a process on count slots: first, first + stride, and so on, rounded down. */
archsim_status archsim_placement_add(archsim_placement *placement, const archsim_slots *slots,
                                     size_t first, size_t count, double stride, archsim_error *err);
archsim_status archsim_rankfile_read(archsim_hardware *hardware,
                                     const archsim_placement_request *request,
                                     archsim_placement *placement, archsim_error *err);
archsim_status archsim_hostfile_read(archsim_hardware *hardware,
                                     const archsim_placement_request *request,
                                     archsim_placement *placement, archsim_error *err);

#endif
