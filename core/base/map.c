#include "core/base/map.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/array.h"

uint64_t archsim_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = archsim_hash(hash, word);
    }
    return hash;
}

static void insert(archsim_map *map, struct archsim_map_slot slot)
{
    size_t at = archsim_mix(slot.key) & (map->capacity - 1);
    while (map->slots[at].index_plus_one && map->slots[at].key != slot.key)
        at = (at + 1) & (map->capacity - 1);
    map->count += !map->slots[at].index_plus_one;
    map->slots[at] = slot;
}

bool archsim_map_put(archsim_map *map, uint64_t key, int64_t index)
{
    if (2 * map->count >= map->capacity) {
        archsim_map grown = {.capacity = map->capacity ? 2 * map->capacity : 16};
        grown.slots = calloc(grown.capacity, sizeof *grown.slots);
        if (!grown.slots)
            return false;
        for (size_t i = 0; i < map->capacity; i++) {
            if (map->slots[i].index_plus_one)
                insert(&grown, map->slots[i]);
        }
        free(map->slots);
        *map = grown;
    }
    insert(map, (struct archsim_map_slot){key, index + 1});
    return true;
}

void archsim_map_clear(archsim_map *map)
{
    free(map->slots);
    *map = (archsim_map){0};
}

/* Names whose hashes collide take the following keys. *key ends at the name's, or a free one. */
static int64_t probe(const archsim_names *names, const char *name, uint64_t *key)
{
    for (*key = archsim_hash_bytes(0, name, strlen(name));; ++*key) {
        int64_t number = archsim_map_find(&names->map, *key);
        if (number < 0 || strcmp(names->list.items[number], name) == 0)
            return number;
    }
}

int64_t archsim_names_find(const archsim_names *names, const char *name)
{
    uint64_t key;
    return probe(names, name, &key);
}

int64_t archsim_names_add(archsim_names *names, const char *name)
{
    uint64_t key;
    int64_t number = probe(names, name, &key);
    if (number >= 0)
        return number;
    number = (int64_t)names->list.count;
    if (!archsim_array_push(&names->list, name) || !archsim_map_put(&names->map, key, number))
        return -1;
    return number;
}

void archsim_names_clear(archsim_names *names)
{
    archsim_map_clear(&names->map);
    free(names->list.items);
    *names = (archsim_names){0};
}
