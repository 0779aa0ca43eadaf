/* The one place that calls METIS. */
#ifndef ARCHSIM_PARTITION_METIS_CALL_H
#define ARCHSIM_PARTITION_METIS_CALL_H

#include "core/partition/partition.h"

/** Whether METIS can make a part this light. Otherwise it may complain on standard output. */
bool archsim_metis_can_make(const archsim_weighted_graph *graph, double lightest_part);

/**
 * Split a graph into two or more parts near their quotas; more than two only if METIS can make
 * them. With NULL for the quotas, the parts are those of `gpmetis` with its defaults.
 */
archsim_status archsim_metis_split(const archsim_weighted_graph *graph, const archsim_quota *quotas,
                                   int32_t part_count, int32_t seed, int32_t tries, int32_t *parts,
                                   archsim_error *err);

#endif
