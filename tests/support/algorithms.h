/* Algorithms written inside tests. Each lives until the next is loaded. */
#ifndef ARCHSIM_TESTS_ALGORITHMS_H
#define ARCHSIM_TESTS_ALGORITHMS_H

#include "core/algorithm/algorithm.h"

const archsim_algorithm *algorithm_at(const char *name_or_path);

/** Load the content of an <algorithm> element from the scratch file a.xml. */
const archsim_algorithm *algorithm_holding(const char *content);

/** The messages with which these are refused. */
const char *algorithm_fault_at(const char *name_or_path);
const char *algorithm_fault_in(const char *content);

#endif
