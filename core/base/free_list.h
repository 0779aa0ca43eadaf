/* Records that are reused, so that a run in its steady state allocates nothing. */
#ifndef ARCHSIM_BASE_FREE_LIST_H
#define ARCHSIM_BASE_FREE_LIST_H

#include <string.h>

#include "core/base/arena.h"

/** Spare records of one size. Empty when zeroed; the arena owns the memory. */
typedef struct {
    void *first;
} archsim_free_list;

/** A used record or a zeroed one; NULL when memory runs out. */
static inline void *archsim_free_list_take(archsim_free_list *free_list, archsim_arena *arena,
                                           size_t size)
{
    void *record = free_list->first;
    if (!record)
        return archsim_arena_alloc(arena, 1, size);
    memcpy(&free_list->first, record, sizeof free_list->first);
    return record;
}

/** Only the record's first pointer is overwritten until it is taken again. */
static inline void archsim_free_list_give(archsim_free_list *free_list, void *record)
{
    memcpy(record, &free_list->first, sizeof free_list->first);
    free_list->first = record;
}

/* Thousands of processes outgrow the caches, so a loop over records asks for later ones early. */
enum {
    ARCHSIM_LOOK_AHEAD = 6,
    ARCHSIM_CACHE_LINE_BYTES = 64
};

static inline void archsim_prefetch(const void *record, size_t size)
{
    for (size_t offset = 0; offset < size; offset += ARCHSIM_CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)record + offset);
}

#endif
