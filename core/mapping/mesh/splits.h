/*
 * The latest splits of a mesh. Samples, what-ifs and fits rerun a model many times, and a split
 * takes far longer than a simulation. Threads may share it.
 */
#ifndef ARCHSIM_MAPPING_MESH_SPLITS_H
#define ARCHSIM_MAPPING_MESH_SPLITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct archsim_splits archsim_splits;

/** NULL when memory runs out. */
archsim_splits *archsim_splits_create(void);
void archsim_splits_destroy(archsim_splits *splits);

/** Copy out the parts of so many cells that were kept under a key. Returns their note, or -1. */
int archsim_splits_recall(archsim_splits *splits, uint64_t key, int32_t *parts, size_t count);

/** The note is not negative. Without memory, nothing is kept. */
void archsim_splits_keep(archsim_splits *splits, uint64_t key, const int32_t *parts, size_t count,
                         int note);

#endif
