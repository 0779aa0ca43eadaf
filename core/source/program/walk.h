/* Following one process's way through the code, without simulating it. */
#ifndef ARCHSIM_SOURCE_PROGRAM_WALK_H
#define ARCHSIM_SOURCE_PROGRAM_WALK_H

#include "core/source/program/program.h"

typedef struct archsim_walk {
    /* Is shown each wanted instruction that the strand comes to, before its effect. */
    archsim_status (*visit)(struct archsim_walk *walk, archsim_strand *strand,
                            const archsim_env *env);
    /* For each instruction from `first` on, and one past the last: how many before it are wanted.
     */
    const int32_t *wanted_before;
    int32_t first;
} archsim_walk;

/**
 * Take a copy of a strand from its instruction up to `end`, through its branches in turn. A loop
 * that neither reads its index nor draws makes one turn for all.
 */
archsim_status archsim_strand_walk(archsim_walk *walk, archsim_strand *copy, int32_t end);

#endif
