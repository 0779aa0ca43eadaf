/* What `record` and the tracing library agree on. */
#ifndef ARCHSIM_ALGO_RECORD_EXCHANGE_H
#define ARCHSIM_ALGO_RECORD_EXCHANGE_H

#include <stdint.h>

/* The variable holds a folder. */
#define ARCHSIM_RECORD_VARIABLE "ARCHSIM_RECORD"

/* In that folder, each rank writes these, and its summary last. */
#define ARCHSIM_RECORD_ACTIONS "%s/%d.actions" /* lines of the trace */
#define ARCHSIM_RECORD_GROUPS "%s/%d.groups"   /* lines that declare its groups */
#define ARCHSIM_RECORD_STRETCHES "%s/%d.stretches"
#define ARCHSIM_RECORD_NOTES "%s/%d.notes"
#define ARCHSIM_RECORD_SUMMARY "%s/%d.summary"
/* A rank that finds its file taken leaves this. */
#define ARCHSIM_RECORD_TWICE "%s/twice"

enum {
    ARCHSIM_RECORD_STRETCH_MARK = 1 /* among the actions, this byte stands for the next stretch */
};

/** The computation between two calls, in CPU time. */
typedef struct {
    uint32_t phase; /* the rank's own number for the sites of those calls */
    float own_ns;
    float helpers_ns;   /* of the process's other threads */
    float scalar_per_s; /* the core's speed just after it; 0 if that was not measured */
} archsim_stretch;

typedef struct {
    enum {
        ARCHSIM_NOTE_PHASE,     /* the name is the function that makes the call after it */
        ARCHSIM_NOTE_SAMPLES,   /* so often the phase was found in that function */
        ARCHSIM_NOTE_UNMODELLED /* so often that call was made */
    } kind;
    uint32_t phase;
    uint64_t after, before; /* call sites: hashes of their stacks, equal in every run of a build */
    int64_t count;
    double touched_bytes, probed_ns; /* over the stretches whose memory was watched */
    char name[64];
} archsim_rank_note;

typedef struct {
    int64_t ranks, calls, threads, memory_bytes;
    int64_t elapsed_ns, queued_ns, asleep_ns, io_ns;
    char host[64];
} archsim_rank_summary;

#endif
