/* A machine's file system. Its limits are links of their own, which only reads and writes cross. */
#ifndef ARCHSIM_MACHINE_STORAGE_H
#define ARCHSIM_MACHINE_STORAGE_H

#include "core/machine/hardware.h"

enum {
    ARCHSIM_MAX_STRIPES = 2000 /* as in Lustre */
};

/** A read or a write. */
typedef struct {
    double bytes;
    bool writes;
    int32_t stripes; /* the targets that its file lies on; 0 for all */
} archsim_io;

typedef struct {
    archsim_link_spec servers;  /* of all nodes together; it has the latency */
    archsim_link_spec reading;  /* in its place for reads, if its bandwidth is above 0 */
    archsim_link_spec client;   /* one for each node */
    archsim_link_spec stripe;   /* one target */
    archsim_link_spec *striped; /* by the number of stripes; made when first asked for */
} archsim_storage;

/** NULL if the machine has none. */
const archsim_storage *archsim_hardware_storage(const archsim_hardware *hardware);

/** Append the hops between a memory and the storage. Without `network`, only the storage's own. */
archsim_status archsim_storage_route(archsim_hardware *hardware, archsim_element memory,
                                     archsim_io io, bool network, archsim_hops *hops,
                                     archsim_error *err);

#endif
