/* The loop that defines a core's scalar speed. The tracing library times it too. */
#ifndef ARCHSIM_BASE_SCALAR_H
#define ARCHSIM_BASE_SCALAR_H

#include <stdint.h>

/**
 * Run the loop for a few nanoseconds a round, and return the operations that it counts for. It has
 * enough chains through a small table that a core's width counts as well as its clock.
 */
static inline double archsim_scalar_work(uint32_t rounds)
{
    enum {
        KEYS = 10,
        ENTRIES = 256
    };
    /* This gives an EPYC of family 26 the 3.8e9/s that machines' scale assumes. */
    const double per_round = 12.6;
    volatile uint32_t table[ENTRIES];
    for (uint32_t i = 0; i < ENTRIES; i++)
        table[i] = i * 2654435761U;
    uint32_t keys[KEYS] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    double sum = 0;
    for (uint32_t round = 0; round < rounds; round++) {
#pragma GCC unroll 10
        for (int i = 0; i < KEYS; i++) {
            uint32_t entry = table[keys[i] % ENTRIES];
            keys[i] = (keys[i] >> 3 ^ entry) * 5 + round;
            __asm__ volatile("" : "+r"(keys[i])); /* keeps the chains out of vector registers */
        }
        sum += (double)keys[0] * (double)keys[1];
    }
    volatile double kept = sum;
    (void)kept;
    return per_round * rounds;
}

#endif
