/* Circular lists whose places are embedded in their items. */
#ifndef ARCHSIM_BASE_RING_H
#define ARCHSIM_BASE_RING_H

#include <stddef.h>

/** A node of a circular list; a list is a pointer to its oldest node, or NULL. */
typedef struct archsim_ring {
    struct archsim_ring *previous, *next;
} archsim_ring;

static inline void archsim_ring_append(archsim_ring **list, archsim_ring *ring)
{
    if (!*list) {
        *list = ring->previous = ring->next = ring;
        return;
    }
    ring->next = *list;
    ring->previous = (*list)->previous;
    ring->previous->next = ring;
    ring->next->previous = ring;
}

static inline void archsim_ring_remove(archsim_ring **list, archsim_ring *ring)
{
    ring->previous->next = ring->next;
    ring->next->previous = ring->previous;
    if (*list == ring)
        *list = ring->next == ring ? NULL : ring->next;
}

/** The node after ring, or NULL at the end of the list. */
static inline archsim_ring *archsim_ring_next(const archsim_ring *list, const archsim_ring *ring)
{
    return ring->next == list ? NULL : ring->next;
}

#endif
