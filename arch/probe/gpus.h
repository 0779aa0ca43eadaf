/* A cluster of GPUs, from the output of nccl-tests and of `nvidia-smi topo -m`. */
#ifndef ARCHSIM_ARCH_PROBE_GPUS_H
#define ARCHSIM_ARCH_PROBE_GPUS_H

#include "arch/probe/probe.h"

/** One size of one all-reduce. */
typedef struct {
    int32_t ranks, nodes; /* nodes is 0 until it is known */
    double bytes, seconds;
    size_t repeats; /* once the rows are sorted, those from this one on that measure the same */
} archsim_nccl_row;

/** Each is a parameter of the built-in gpu-cluster. */
enum {
    ARCHSIM_GPU_LAUNCH,
    ARCHSIM_GPU_INNER_LATENCY,
    ARCHSIM_GPU_INNER_BANDWIDTH,
    ARCHSIM_GPU_LL_EFFICIENCY,
    ARCHSIM_GPU_OUTER_LATENCY,
    ARCHSIM_GPU_OUTER_BANDWIDTH,
    ARCHSIM_GPU_FIGURES
};

typedef struct archsim_gpu_probe {
    ARCHSIM_ARRAY(archsim_nccl_row) rows;
    char card[64];      /* its name, as nccl-tests prints it; "" if unknown */
    int gpus, nics;     /* of a node; 0 if unknown */
    int nvlinks;        /* of a GPU; -1 if unknown */
    int32_t most_nodes; /* that a benchmark ran on */

    const struct archsim_gpu_model *model;
    bool switch_reduces;
    double figures[ARCHSIM_GPU_FIGURES];
    double misfit; /* the root mean square of ln(fitted / measured) */
} archsim_gpu_probe;

/** Whether a text is the output of either program. */
bool archsim_gpu_output_recognises(const char *text);

/** Add what it says to probe->gpus. The text is cut into lines. */
archsim_status archsim_gpu_output_read(archsim_probe *probe, const archsim_benchmark *file,
                                       char *text, archsim_error *err);

/** Leaves probe->gpus NULL unless the benchmarks are of GPUs. */
archsim_status archsim_probe_gpus(archsim_probe *probe, const archsim_probe_options *options,
                                  archsim_error *err);

archsim_status archsim_probe_write_gpus(const archsim_probe *probe, archsim_probe_format format,
                                        FILE *file, archsim_error *err);

#endif
