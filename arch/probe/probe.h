/* What a probe has found, and its steps. */
#ifndef ARCHSIM_ARCH_PROBE_PROBE_H
#define ARCHSIM_ARCH_PROBE_PROBE_H

#include "arch/hwloc/import.h"
#include "archsim/probe.h"
#include "core/collective/collective.h"

/** Each is a parameter of the machine, and a row of the table in write.c. */
typedef enum {
    ARCHSIM_CORE_FLOPS,
    ARCHSIM_FLOAT_RATIO,
    ARCHSIM_CORE_SCALAR,
    ARCHSIM_CACHE_BANDWIDTH,
    ARCHSIM_CACHE_SHARING,
    ARCHSIM_CORE_BANDWIDTH,
    ARCHSIM_MEMORY_BANDWIDTH,
    ARCHSIM_MEMORY_EFFICIENCY,
    ARCHSIM_SOCKET_BANDWIDTH,
    ARCHSIM_SOCKET_LATENCY,
    ARCHSIM_LOCAL_LATENCY,
    ARCHSIM_LOCAL_BANDWIDTH,
    ARCHSIM_RANK_OVERHEAD,
    ARCHSIM_COPY_BANDWIDTH,
    ARCHSIM_REDUCTION_BANDWIDTH,
    ARCHSIM_NET_LATENCY,
    ARCHSIM_NET_BANDWIDTH,
    ARCHSIM_MESSAGE_COST,
    ARCHSIM_PROBE_FIGURES
} archsim_probe_figure;

enum {
    ARCHSIM_MOST_SIZES = 64, /* of a table */
    ARCHSIM_DIRECT_BYTES =
        2 << 10 /* from here up, every library sends an all-to-all pair by pair */
};

/** The time of a message, by its size. */
typedef struct {
    struct {
        double bytes, seconds;
    } points[2 * ARCHSIM_MOST_SIZES];
    size_t count;
    const char *source;
    int64_t nodes, per_node; /* that it was measured on */
    int64_t weight;          /* of the evidence; a heavier curve replaces a lighter one */
} archsim_message_curve;

/** The way between two ranks: within a node, or from one node to another. */
typedef struct {
    archsim_message_curve alone;  /* from sending to arrival, with nothing else under way */
    archsim_message_curve loaded; /* what each of many messages takes of the node's link */
    archsim_message_curve direct; /* the same in the widest all-to-all, which then joins `loaded` */
    archsim_message_curve stream; /* from one message of a single pair to its next */
} archsim_message_path;

/** A collective's times by its size. */
typedef struct {
    archsim_collective_kind kind;
    int64_t ranks;
    bool understates; /* the mean over the ranks, of which some leave early */
    archsim_message_curve curve;
} archsim_collective_table;

struct archsim_probe {
    archsim_arena arena;
    const char *name;
    hwloc_topology_t topology;
    int cores, domains;
    int hubs; /* on the way from the first memory out of the node; each is a socket link away */
    struct {
        double value;
        const char *source; /* NULL if the value is assumed */
    } figures[ARCHSIM_PROBE_FIGURES];
    double all_cores_flops; /* 0 if not measured */
    archsim_message_path local, network;
    /* A network slows as more nodes load it, so every all-to-all between nodes is kept. */
    ARCHSIM_ARRAY(archsim_message_curve) all_to_alls;
    bool spans_nodes; /* some benchmark did */
    ARCHSIM_ARRAY(archsim_collective_table) collectives;
    const char *library; /* NULL for the usual one */
    /* By what factor the machine misses the short and the long collectives between nodes, as a
     * standard deviation; 0 if there are none. */
    double misfit[2];
    int64_t most_nodes; /* of those */
    ARCHSIM_ARRAY(const char *) notes;
    struct archsim_gpu_probe *gpus; /* if the benchmarks are of GPUs; then only the name is set */
};

#define ARCHSIM_MEASURED "measured"

static inline void archsim_probe_set(archsim_probe *probe, archsim_probe_figure figure,
                                     double value, const char *source)
{
    probe->figures[figure].value = value;
    probe->figures[figure].source = source;
}

archsim_status archsim_probe_remark(archsim_probe *probe, archsim_error *err, const char *format,
                                    ...) __attribute__((format(printf, 3, 4)));

static inline bool archsim_probe_has_network(const archsim_probe *probe)
{
    return probe->spans_nodes;
}

/** As in "alltoall_4nodes.out" or "latency-1-node.txt"; 0 if it has none. */
int64_t archsim_nodes_in_name(const char *path);

/** Give every figure the value that stands until it is measured. */
void archsim_probe_assume(archsim_probe *probe);

/** Fill in the message curves, and say how many ranks a node held; 0 if no file tells. */
archsim_status archsim_probe_benchmarks(archsim_probe *probe, const archsim_probe_options *options,
                                        int64_t *per_node, archsim_error *err);

/** Turn a path's curves into its two figures, and into times on its links. */
archsim_status archsim_probe_settle(archsim_probe *probe, archsim_message_path *path,
                                    archsim_probe_figure latency, archsim_probe_figure bandwidth,
                                    archsim_error *err);

/** As a link with these speeds would take; its bandwidth is linear between sizes. */
double archsim_message_time(const archsim_message_curve *curve, double bytes);

/** The all-to-all on the fewest nodes above `nodes`, short of the widest; NULL if there is none. */
const archsim_message_curve *archsim_next_all_to_all(const archsim_probe *probe, int64_t nodes);

/** Once the paths are settled: choose the library, and fit what no benchmark has measured alone. */
archsim_status archsim_probe_fit(archsim_probe *probe, archsim_error *err);

/** Time this computer's arithmetic and memory, and its messages. */
archsim_status archsim_probe_speeds(archsim_probe *probe, double seconds, archsim_error *err);
archsim_status archsim_probe_messages(archsim_probe *probe, double seconds, archsim_error *err);

/** Run work(items + i * item_size) for all i at once, on core cores[i], or i if that is NULL. */
archsim_status archsim_probe_threads(const archsim_probe *probe, const int *cores, size_t count,
                                     void (*work)(void *item), void *items, size_t item_size,
                                     archsim_error *err);

#endif
