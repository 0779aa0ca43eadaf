/* Why a run takes as long as it does. */
#ifndef ARCHSIM_EXPLANATION_H
#define ARCHSIM_EXPLANATION_H

#include "archsim/simulate.h"

ARCHSIM_BEGIN_DECLS

/** The POP metrics. Work is a process's compute_s + memory_s. */
typedef struct {
    double parallel;      /* mean work / makespan: the product of the other three */
    double load_balance;  /* mean work / most work */
    double serialisation; /* most work / the makespan on an ideal network */
    double transfer;      /* the makespan on an ideal network / the makespan */
} archsim_efficiencies;

typedef struct {
    const char *name;
    archsim_kind kind; /* ARCHSIM_WAIT for the part that is in no operation */
    double seconds;
    double share; /* of the makespan */
} archsim_critical_part;

typedef struct {
    const char *name, *declaration;
    bool is_memory;
    double utilisation; /* busy time / makespan */
    double bytes;
} archsim_busy_resource;

/** What happens if every copy of a declared link or arithmetic element is twice as fast. */
typedef struct {
    const char *declaration;
    double makespan_s;
    double gain; /* the share of the makespan that is saved */
} archsim_gain;

typedef struct {
    const char *name; /* "node[0]/nic -> switch[0]" */
    double latency_s, cost_s;
    double bandwidth_bytes_s; /* at this transfer's size; infinite if not stated */
} archsim_route_hop;

/** One transfer, worked out: alone_s = latency_s + the largest cost_s + bytes / bandwidth. */
typedef struct {
    const char *operation, *from, *to;
    double bytes;
    const archsim_route_hop *hops;
    size_t hop_count;
    size_t narrowest;       /* in hops */
    double latency_s;       /* summed */
    double alone_s;         /* on an idle network */
    double took_s;          /* in this run, where it shared the links */
    const char *arithmetic; /* for people: "1 us + 400 MB / 1 GB/s = 400 ms" */
} archsim_worked_transfer;

typedef struct {
    const char *summary; /* one sentence */
    archsim_split split; /* the mean over the processes; adds up to the makespan */
    archsim_efficiencies efficiency;
    const archsim_critical_part *critical_path; /* the longest part first; adds up likewise */
    size_t critical_count;
    const archsim_busy_resource *busiest; /* one for each declaration, the busiest first */
    size_t busiest_count;

    /* Only when asked to explain. */
    const archsim_gain *gains; /* the largest first */
    size_t gain_count;
    const archsim_worked_transfer *transfer; /* the one that took longest; NULL if there is none */

    archsim_waiting waiting; /* adds up to split.wait_s */
} archsim_explanation;

ARCHSIM_END_DECLS

#endif
