/* A min-heap whose items know their position, so that any can be moved or removed in O(log n). */
#ifndef ARCHSIM_BASE_HEAP_H
#define ARCHSIM_BASE_HEAP_H

#include <math.h>
#include <stdint.h>

#include "core/base/array.h"

/** Embedded in each item. Zeroed, the item is in no heap. */
typedef struct {
    uint32_t position_plus_one;
} archsim_heap_node;

typedef struct {
    double key;
    archsim_heap_node *node;
    double note; /* the owner's; it moves with the entry */
} archsim_heap_entry;

typedef ARCHSIM_ARRAY(archsim_heap_entry) archsim_heap;

static inline archsim_heap_entry *archsim_heap_at(const archsim_heap *heap,
                                                  const archsim_heap_node *node)
{
    return &heap->items[node->position_plus_one - 1];
}

static inline double archsim_heap_least(const archsim_heap *heap)
{
    return heap->count ? heap->items[0].key : INFINITY;
}

static inline void archsim_heap_place(archsim_heap_entry *items, size_t at,
                                      archsim_heap_entry entry)
{
    items[at] = entry;
    entry.node->position_plus_one = (uint32_t)at + 1;
}

/** Whether a comes out before b. The functions that take none order by key alone. */
typedef bool archsim_heap_order(archsim_heap_entry a, archsim_heap_entry b);

static inline bool archsim_heap_by_key(archsim_heap_entry a, archsim_heap_entry b)
{
    return a.key < b.key;
}

/* Fill the hole at `at` with entry, moving the hole up to where the entry belongs. */
__attribute__((always_inline)) static inline void archsim_heap_rise_by(archsim_heap_entry *items,
                                                                       size_t at,
                                                                       archsim_heap_entry entry,
                                                                       archsim_heap_order *before)
{
    for (; at > 0 && before(entry, items[(at - 1) / 2]); at = (at - 1) / 2)
        archsim_heap_place(items, at, items[(at - 1) / 2]);
    archsim_heap_place(items, at, entry);
}

/* The same, up or down. */
__attribute__((always_inline)) static inline void archsim_heap_fill_by(archsim_heap *heap,
                                                                       size_t at,
                                                                       archsim_heap_entry entry,
                                                                       archsim_heap_order *before)
{
    archsim_heap_entry *items = heap->items;
    for (size_t child = 2 * at + 1, count = heap->count; child < count; child = 2 * at + 1) {
        child += child + 1 < count && before(items[child + 1], items[child]);
        if (!before(items[child], entry))
            break;
        archsim_heap_place(items, at, items[child]);
        at = child;
    }
    archsim_heap_rise_by(items, at, entry, before);
}

#define archsim_heap_rise(...) archsim_heap_rise_by(__VA_ARGS__, archsim_heap_by_key)
#define archsim_heap_fill(...) archsim_heap_fill_by(__VA_ARGS__, archsim_heap_by_key)

/** False when memory runs out. */
static inline bool archsim_heap_push(archsim_heap *heap, archsim_heap_entry entry)
{
    if (!archsim_array_reserve(heap, heap->count + 1))
        return false;
    archsim_heap_rise(heap->items, heap->count++, entry);
    return true;
}

/** Insert the node, or change its key. False when memory runs out. */
static inline bool archsim_heap_set(archsim_heap *heap, archsim_heap_node *node, double key)
{
    archsim_heap_entry entry = {.key = key, .node = node};
    if (!node->position_plus_one)
        return archsim_heap_push(heap, entry);
    archsim_heap_fill(heap, node->position_plus_one - 1, entry);
    return true;
}

static inline void archsim_heap_remove(archsim_heap *heap, archsim_heap_node *node)
{
    size_t at = node->position_plus_one - 1;
    node->position_plus_one = 0;
    if (at < --heap->count)
        archsim_heap_fill(heap, at, heap->items[heap->count]);
}

#endif
