/* The check that a graph's tasks can all start. */
#ifndef ARCHSIM_ALGORITHM_CYCLES_H
#define ARCHSIM_ALGORITHM_CYCLES_H

#include "core/algorithm/algorithm.h"

/**
 * Fail with the names along a cycle, if there is one. A mapping file may give each task one more to
 * wait for, in `previous`, or -1; otherwise both are NULL.
 */
archsim_status archsim_refuse_cycles(const archsim_algorithm *algorithm, const int32_t *previous,
                                     const char *mapping_file, archsim_error *err);

#endif
