/* Measuring how fast this computer is, on a computer that may have other work. */
#ifndef ARCHSIM_BASE_METER_H
#define ARCHSIM_BASE_METER_H

#include <stddef.h>
#include <stdint.h>

enum {
    ARCHSIM_SLOT_NS = 1000000,
    ARCHSIM_STREAM_STEP_BYTES = 64 << 10
};

typedef struct {
    enum {
        ARCHSIM_DOUBLE_FLOPS, /* multiply-adds in the widest registers */
        ARCHSIM_FLOAT_FLOPS,
        ARCHSIM_SCALAR, /* loads, integer and floating-point arithmetic, one number at a time */
        ARCHSIM_STREAM  /* a += s * b over the two halves of `data`; 24 bytes for each element */
    } kind;
    double *data;
    size_t bytes; /* a multiple of the step */
} archsim_exercise;

int64_t archsim_clock_ns(void);

/**
 * Do the exercise without a break, and give its flops or bytes a second in each of `count` slots of
 * time from start_ns. Threads with the same start can add up their slots.
 */
void archsim_measure_rates(archsim_exercise exercise, int64_t start_ns, double *rates,
                           size_t count);

/** The rate of the slots that nothing disturbed. Sorts them. */
double archsim_undisturbed(double *rates, size_t count);

/** The scalar speed of the calling core, as machines state it. Takes 50 ms. */
double archsim_measure_scalar(void);

#endif
