/* Growing arrays. */
#ifndef ARCHSIM_BASE_ARRAY_H
#define ARCHSIM_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/** The struct that holds `member`, from a pointer to that member. */
#define ARCHSIM_HOLDER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define ARCHSIM_COUNT(fixed_array) (sizeof(fixed_array) / sizeof(fixed_array)[0])

/** Empty when zeroed; release with free(array.items). */
#define ARCHSIM_ARRAY(type)                                                                        \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/** The items, moved to room for at least wanted. On failure they and *capacity are unchanged. */
void *archsim_array_grown(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* These are false when memory runs out, and evaluate their first arguments more than once. */

#define archsim_array_reserve(array, wanted)                                                       \
    (((array)->items && (wanted) <= (array)->capacity) ||                                          \
     ((array)->items =                                                                             \
          archsim_array_grown((array)->items, &(array)->capacity, wanted, sizeof *(array)->items), \
      (array)->items && (wanted) <= (array)->capacity))

#define archsim_array_push(array, ...)                                                             \
    (archsim_array_reserve(array, (array)->count + 1) &&                                           \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#endif
