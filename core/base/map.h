/* Hash tables from numbers or names to indices. Both are empty when zeroed. */
#ifndef ARCHSIM_BASE_MAP_H
#define ARCHSIM_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** SplitMix64's finaliser: a bijection in which every bit moves every other. */
static inline uint64_t archsim_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/** Fold one more word into a hash, or into the key of a random draw. */
static inline uint64_t archsim_hash(uint64_t hash, uint64_t word)
{
    return archsim_mix(hash + 0x9e3779b97f4a7c15U + archsim_mix(word));
}

static inline uint64_t archsim_bits_of(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

uint64_t archsim_hash_bytes(uint64_t hash, const void *bytes, size_t size);

typedef struct {
    struct archsim_map_slot {
        uint64_t key;
        int64_t index_plus_one; /* 0 in an empty slot */
    } * slots;
    size_t count, capacity;
} archsim_map;

/** The index stored for key, or -1. */
static inline int64_t archsim_map_find(const archsim_map *map, uint64_t key)
{
    if (map->count == 0)
        return -1;
    size_t at = archsim_mix(key) & (map->capacity - 1);
    while (map->slots[at].index_plus_one && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return map->slots[at].index_plus_one - 1;
}

/** Store or replace an index, which is not negative. False when memory runs out. */
bool archsim_map_put(archsim_map *map, uint64_t key, int64_t index);
void archsim_map_clear(archsim_map *map);

/** Numbers distinct names 0, 1, 2... in order of arrival. The names are borrowed. */
typedef struct {
    archsim_map map;
    struct {
        const char **items;
        size_t count, capacity;
    } list;
} archsim_names;

/** The name's number, or -1. */
int64_t archsim_names_find(const archsim_names *names, const char *name);

/** The name's number, new if need be; -1 when memory runs out. */
int64_t archsim_names_add(archsim_names *names, const char *name);
void archsim_names_clear(archsim_names *names);

/** The next of a stream of draws, from 0 up to but without 1; and likewise up to count. */
static inline double archsim_draw(uint64_t *state)
{
    return (double)(archsim_mix(*state += 0x9e3779b97f4a7c15U) >> 11) * 0x1p-53;
}

static inline int32_t archsim_draw_below(uint64_t *state, int32_t count)
{
    return (int32_t)(archsim_draw(state) * count);
}

#endif
