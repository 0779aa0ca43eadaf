/* The ordinary timing rules, under which transfers and computations share what they use. */
#ifndef ARCHSIM_RULES_SHARING_RULES_H
#define ARCHSIM_RULES_SHARING_RULES_H

#include "core/base/map.h"
#include "core/engine/rules.h"

extern const archsim_rules archsim_sharing_rules;

/** Solved all-to-alls. They outlive a run. Empty when zeroed. */
typedef struct archsim_exchange_cache {
    archsim_map numbers;
    ARCHSIM_ARRAY(struct archsim_solved {
        double duration_s;
        double transfers;
        double bytes;
        uint64_t run; /* `loads` are good in this run alone */
        struct archsim_load *loads;
        size_t load_count;
    })
    list;
    uint64_t run, machine_hash;
} archsim_exchange_cache;

void archsim_exchange_cache_release(archsim_exchange_cache *cache);

#endif
