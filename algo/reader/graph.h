/* What the readers of graphs share. */
#ifndef ARCHSIM_ALGO_READER_GRAPH_H
#define ARCHSIM_ALGO_READER_GRAPH_H

#include "core/algorithm/algorithm.h"

typedef struct {
    int32_t before, after;
} archsim_dependency;

/** Add these dependencies and those of the transfers' senders and receivers; refuse cycles. */
archsim_status archsim_graph_finish(archsim_algorithm *algorithm, const archsim_dependency *more,
                                    size_t count, archsim_error *err);

#endif
