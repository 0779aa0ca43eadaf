/* Reading hwloc's XML. */
#ifndef ARCHSIM_ARCH_HWLOC_IMPORT_H
#define ARCHSIM_ARCH_HWLOC_IMPORT_H

#include <hwloc.h>
#include <stdio.h>

#include "arch/reader/readers.h"

/** Load a parsed file of format 1, 2 or 3 into a topology that is initialised. */
archsim_status archsim_hwloc_load(const archsim_xml *root, hwloc_topology_t topology,
                                  archsim_error *err);

/** Write a topology as an archsim machine of one node, whose speeds are parameters. */
archsim_status archsim_hwloc_describe(hwloc_topology_t topology, const char *name, FILE *file,
                                      archsim_error *err);

/** What differs between a node whose speeds are assumed and one that was measured. */
typedef struct {
    const char *float_rate, *cache_sharing; /* expressions */
    const char *beside_memory;              /* elements for each part that has a "ram" */
    bool as_part;                           /* called "node", and not the machine itself */
} archsim_hwloc_style;

/** Write the elements that follow the parameters. *port is where the node meets a network. */
archsim_status archsim_hwloc_write_node(hwloc_topology_t topology, archsim_hwloc_style style,
                                        FILE *file, const char **port, archsim_error *err);

/** Start the root element, with the processor's name as its description. */
void archsim_hwloc_open_machine(hwloc_topology_t topology, const char *name, bool is_node,
                                FILE *file);

/** The type of its last cache, or HWLOC_OBJ_TYPE_MAX; and that of its cores. */
hwloc_obj_type_t archsim_hwloc_last_cache(hwloc_topology_t topology);
hwloc_obj_type_t archsim_hwloc_core_type(hwloc_topology_t topology);

/** Write an attribute, with a space before it. Quotes and markup in its value become blanks. */
void archsim_hwloc_attribute(FILE *file, const char *name, const char *value);

#endif
