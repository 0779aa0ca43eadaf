#include "core/flow/bundle.h"

#include <stdlib.h>

static int smallest_first(const void *a, const void *b)
{
    const archsim_bundle *first = *(archsim_bundle *const *)a,
                         *second = *(archsim_bundle *const *)b;
    if (first->flow.size != second->flow.size)
        return first->flow.size < second->flow.size ? -1 : 1;
    return first->first.event.serial < second->first.event.serial ? -1 : 1;
}

archsim_bundle *archsim_bundle_chain(archsim_bundle *bundle, archsim_bundles *scratch)
{
    scratch->count = 0;
    do {
        if (!archsim_array_push(scratch, bundle))
            return NULL;
    } while ((bundle = bundle->companion));
    qsort(scratch->items, scratch->count, sizeof *scratch->items, smallest_first);
    archsim_bundle *follower = NULL;
    for (size_t i = scratch->count; i-- > 0; follower = bundle) {
        bundle = scratch->items[i];
        archsim_bundle_weigh(bundle);
        bundle->companion = NULL;
        bundle->follower = follower;
        if (!follower)
            continue;
        follower->flow.size -= bundle->flow.size;
        for (uint32_t k = 0; k < bundle->flow.use_count; k++)
            bundle->uses[k].weight += follower->uses[k].weight;
    }
    return follower;
}
