#include "core/mapping/mesh/splits.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SPLITS = 256,
    FEWEST_SPLITS = 8,   /* enough for one run */
    MOST_CELLS = 1 << 25 /* in all the splits beyond those */
};

typedef struct {
    uint64_t key;
    int32_t *parts; /* NULL in an unused one */
    int note;
} split;

struct archsim_splits {
    pthread_mutex_t lock;
    size_t kept; /* so far; a new one takes the oldest one's place */
    split items[MOST_SPLITS];
};

archsim_splits *archsim_splits_create(void)
{
    archsim_splits *splits = calloc(1, sizeof *splits);
    if (splits)
        pthread_mutex_init(&splits->lock, NULL);
    return splits;
}

void archsim_splits_destroy(archsim_splits *splits)
{
    if (!splits)
        return;
    for (size_t i = 0; i < MOST_SPLITS; i++)
        free(splits->items[i].parts);
    pthread_mutex_destroy(&splits->lock);
    free(splits);
}

int archsim_splits_recall(archsim_splits *splits, uint64_t key, int32_t *parts, size_t count)
{
    int note = -1;
    pthread_mutex_lock(&splits->lock);
    for (const split *s = splits->items; note < 0 && s < splits->items + MOST_SPLITS; s++) {
        if (s->parts && s->key == key) {
            memcpy(parts, s->parts, count * sizeof *parts);
            note = s->note;
        }
    }
    pthread_mutex_unlock(&splits->lock);
    return note;
}

void archsim_splits_keep(archsim_splits *splits, uint64_t key, const int32_t *parts, size_t count,
                         int note)
{
    split added = {key, malloc(count * sizeof *parts), note};
    if (!added.parts)
        return;
    memcpy(added.parts, parts, count * sizeof *parts);
    size_t room = FEWEST_SPLITS + MOST_CELLS / count;
    pthread_mutex_lock(&splits->lock);
    split *oldest = &splits->items[splits->kept++ % (room < MOST_SPLITS ? room : MOST_SPLITS)];
    free(oldest->parts);
    *oldest = added;
    pthread_mutex_unlock(&splits->lock);
}
