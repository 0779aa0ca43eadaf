/* An OTF2 archive on its way to a time-independent trace: its definitions, and each rank's steps.
 */
#ifndef ARCHSIM_ALGO_OTF2_ARCHIVE_H
#define ARCHSIM_ALGO_OTF2_ARCHIVE_H

#include <otf2/otf2.h>
#include <stdio.h>

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/fail.h"
#include "core/base/map.h"

enum {
    ARCHSIM_OTF2_MOST_STEPS = 100000000,
    ARCHSIM_OTF2_NO_COMM = -1,
    /* Ranks' clocks may differ, so a moment is the number of collectives that all have waited in,
     * above so many bits for the ticks since the last. */
    ARCHSIM_OTF2_TICK_BITS = 40
};

typedef struct {
    uint32_t name_id;
    OTF2_Paradigm paradigm;
    const char *name; /* one word, without a signature */
    const char *call; /* of an MPI function, in small letters and without MPI_; else NULL */
    uint64_t hash;    /* of the name, since each rank may have its own ids */
    size_t share;     /* its place among the shares of the current computation, if it is there */
    int64_t omitted;  /* calls that are not modelled */
} archsim_otf2_region;

typedef struct {
    uint64_t *members; /* ranks, in the communicator's order */
    uint32_t size;
    bool is_self;
    bool by_world_rank; /* events name its members so, and not by position */
    int32_t number;     /* in the trace, once it is declared there; 0 before */
    uint32_t group_id;
} archsim_otf2_comm;

typedef enum {
    ARCHSIM_OTF2_NOTHING,
    ARCHSIM_OTF2_COMPUTE,
    ARCHSIM_OTF2_READ,
    ARCHSIM_OTF2_WRITE,
    ARCHSIM_OTF2_AWAIT,
    ARCHSIM_OTF2_FORGET,
    ARCHSIM_OTF2_SEND,
    ARCHSIM_OTF2_RECEIVE,
    ARCHSIM_OTF2_COLLECTIVE,
    ARCHSIM_OTF2_UNKNOWN_RECEIVE /* only its completion says what it is */
} archsim_otf2_kind;

typedef struct {
    uint8_t kind;
    uint8_t collective;
    bool immediate : 1, synchronous : 1, awaited : 1;
    bool guessed : 1;    /* a send that no known receive takes, or a receive that gets one */
    bool ends_epoch : 1; /* a collective in which all ranks wait for all */
    int32_t comm;
    int32_t peer; /* by position; or a root; or a computation's phase */
    uint32_t tag;
    uint64_t amount; /* bytes sent; ticks of computing; the index of the step that is awaited */
    uint64_t other;  /* bytes received; ticks with all threads; a moment of sending or awaiting */
} archsim_otf2_step;

typedef struct {
    uint64_t location;
    ARCHSIM_ARRAY(archsim_otf2_step) steps;
} archsim_otf2_rank;

typedef struct {
    uint64_t site;
    const char *caller, *function;
} archsim_otf2_phase;

typedef struct {
    OTF2_Reader *reader;
    archsim_location location;
    archsim_arena arena;
    bool by_scorep; /* whose conventions differ from EZTrace's */
    double ticks_per_s;
    ARCHSIM_ARRAY(archsim_otf2_region) regions;
    ARCHSIM_ARRAY(archsim_otf2_comm) comms;
    archsim_map region_numbers, comm_numbers; /* by id */
    archsim_otf2_rank *ranks;
    int32_t rank_count, threads;
    ARCHSIM_ARRAY(archsim_otf2_phase) phases;
    archsim_map phase_numbers;
    int64_t step_count;
    bool forks;                          /* some rank runs parallel regions */
    int64_t pauses, guessed, spread_out; /* of measurement; receives; collectives' bytes */
    archsim_error *err;
} archsim_otf2_archive;

/** Turn a fault of the library into an error that says what was being read. */
archsim_status archsim_otf2_check(const archsim_otf2_archive *archive, OTF2_ErrorCode code,
                                  const char *what);

archsim_status archsim_otf2_read_definitions(archsim_otf2_archive *archive);
archsim_status archsim_otf2_read_events(archsim_otf2_archive *archive);

/** The rank at the other end of a send or receive. */
static inline int32_t archsim_otf2_peer(const archsim_otf2_archive *archive,
                                        const archsim_otf2_step *step)
{
    return step->comm < 0 ? step->peer
                          : (int32_t)archive->comms.items[step->comm].members[step->peer];
}

/** A hash that a rank's send shares with the receives that match it. */
static inline uint64_t archsim_otf2_envelope(const archsim_otf2_archive *archive, int32_t rank,
                                             const archsim_otf2_step *step)
{
    uint64_t own = (uint32_t)rank, peer = (uint32_t)archsim_otf2_peer(archive, step);
    return archsim_hash(step->kind == ARCHSIM_OTF2_SEND ? own << 32 | peer : peer << 32 | own,
                        (uint64_t)step->tag << 32 | (uint32_t)step->comm);
}

/** Replace each send's moment by its place in a run in step; an error if there is no such run. */
archsim_status archsim_otf2_number_sends(archsim_otf2_archive *archive);

/** Give the receives whose completion was not recorded the messages that no other takes. */
archsim_status archsim_otf2_guess_receives(archsim_otf2_archive *archive);

/** Write the lines of the trace. */
void archsim_otf2_write(archsim_otf2_archive *archive, FILE *out);

#endif
