/* What a source needs to run a pool of tasks. */
#ifndef ARCHSIM_RUNTIME_POOL_ENTER_H
#define ARCHSIM_RUNTIME_POOL_ENTER_H

#include "core/engine/source.h"

/** A process that enters a pool. */
typedef struct {
    const archsim_step *step;
    int32_t statement; /* processes with the same one and the same group meet */
    archsim_membership group;
    archsim_request request; /* ends when it leaves */
    const archsim_value *locals;
    uint64_t random_key;
    bool alone; /* it does nothing else meanwhile */
} archsim_pool_entry;

archsim_status archsim_pool_enter(archsim_engine *engine, const archsim_pool_entry *entry);

/** The name of a policy; NULL past the last row. */
const char *archsim_task_policy_name(int row);

#endif
