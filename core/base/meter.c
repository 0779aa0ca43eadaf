#include "core/base/meter.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "core/base/scalar.h"

enum {
    CHAINS = 12, /* enough to fill the pipelines, and few enough for 16 registers */
    ROUNDS = 2000,
    SCALAR_SLOTS = 50,
    STEP_ELEMENTS = ARCHSIM_STREAM_STEP_BYTES / (2 * sizeof(double))
};

#define UNROLLED _Pragma("GCC unroll 12")

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and attributes */
#define FLOPS(name, target, type, width)                                                           \
    target static double name(void)                                                                \
    {                                                                                              \
        typedef type vector __attribute__((vector_size(width)));                                   \
        volatile type opaque = (type)0.5;                                                          \
        vector factor = (vector){0} + opaque, term = factor + 1, chains[CHAINS];                   \
        UNROLLED for (int i = 0; i < CHAINS; i++) chains[i] = term + (type)i;                      \
        for (int round = 0; round < ROUNDS; round++)                                               \
            UNROLLED for (int i = 0; i < CHAINS; i++) chains[i] = chains[i] * factor + term;       \
        UNROLLED for (int i = 0; i < CHAINS; i++) term += chains[i];                               \
        volatile vector kept = term;                                                               \
        (void)kept;                                                                                \
        return 2.0 * ROUNDS * CHAINS * (width) / sizeof(type);                                     \
    }

#define KERNELS(name, target, width)                                                               \
    FLOPS(name##_doubles, target, double, width)                                                   \
    FLOPS(name##_floats, target, float, width)                                                     \
    target static double name##_stream(double *a, const double *b)                                 \
    {                                                                                              \
        typedef double vector __attribute__((vector_size(width), aligned(8), may_alias));          \
        UNROLLED for (size_t i = 0; i < STEP_ELEMENTS; i += (width) / sizeof(double)) *            \
            (vector *)(a + i) += 0.5 * *(const vector *)(b + i);                                   \
        return 3.0 * sizeof(double) * STEP_ELEMENTS;                                               \
    }                                                                                              \
    static const kernels name = {name##_doubles, name##_floats, name##_stream};
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each does a few microseconds of work, and returns its amount. */
typedef struct {
    double (*doubles)(void), (*floats)(void), (*stream)(double *a, const double *b);
} kernels;

KERNELS(plain, , 16)
#ifdef __x86_64__
KERNELS(avx2, __attribute__((target("avx2,fma"))), 32)
KERNELS(avx512, __attribute__((target("avx512f"))), 64)
#endif

static const kernels *widest_kernels(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return &avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &avx2;
#endif
    return &plain;
}

int64_t archsim_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static double step(const kernels *use, archsim_exercise exercise, size_t number)
{
    if (exercise.kind == ARCHSIM_SCALAR)
        return archsim_scalar_work(ROUNDS);
    if (exercise.kind != ARCHSIM_STREAM)
        return exercise.kind == ARCHSIM_DOUBLE_FLOPS ? use->doubles() : use->floats();
    size_t steps = exercise.bytes / ARCHSIM_STREAM_STEP_BYTES;
    double *a = exercise.data + number % steps * STEP_ELEMENTS;
    return use->stream(a, a + steps * STEP_ELEMENTS);
}

void archsim_measure_rates(archsim_exercise exercise, int64_t start_ns, double *rates, size_t count)
{
    const kernels *use = widest_kernels();
    memset(rates, 0, count * sizeof *rates);
    size_t steps = 0;
    for (int64_t now_ns = archsim_clock_ns();;) {
        int64_t began_ns = now_ns, slot = (now_ns - start_ns) / ARCHSIM_SLOT_NS;
        if (slot >= (int64_t)count)
            return;
        double amount = 0;
        do
            amount += step(use, exercise, steps++);
        while ((now_ns = archsim_clock_ns()) < start_ns + (slot + 1) * ARCHSIM_SLOT_NS);
        if (slot >= 0)
            rates[slot] = 1e9 * amount / fmax((double)(now_ns - began_ns), 0.98 * ARCHSIM_SLOT_NS);
    }
}

/* Not the very best, which may be a burst of the clock. */
double archsim_undisturbed(double *rates, size_t count)
{
    gsl_sort(rates, 1, count);
    size_t idle = 0;
    while (idle + 1 < count && rates[idle] == 0)
        idle++;
    return rates[count - 1 - (count - idle) / 10];
}

double archsim_measure_scalar(void)
{
    double rates[SCALAR_SLOTS];
    archsim_measure_rates((archsim_exercise){.kind = ARCHSIM_SCALAR}, archsim_clock_ns(), rates,
                          SCALAR_SLOTS);
    return archsim_undisturbed(rates, SCALAR_SLOTS);
}
