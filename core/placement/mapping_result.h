/* What a search for a mapping has found. */
#ifndef ARCHSIM_PLACEMENT_MAPPING_RESULT_H
#define ARCHSIM_PLACEMENT_MAPPING_RESULT_H

#include "archsim/simulate.h"
#include "core/placement/placement.h"

/** Empty when zeroed. */
typedef struct archsim_mapping_result {
    archsim_placement placement;
    const char *method;   /* "search", "heft" or "file" */
    double unsearched_s;  /* the time of the mapping that a search began with; 0 if not tried */
    double lower_bound_s; /* this and the assignments are a graph's */
    archsim_assignment *assignments; /* each lane runs its operations in this order */
    size_t assignment_count;
    char *rankfile;         /* of processes */
    archsim_result *result; /* of a trial that the first run may take as its own; may be NULL */
    bool overflows;         /* finding it failed because the data does not fit */
} archsim_mapping_result;

#endif
