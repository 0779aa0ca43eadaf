/* One rank on its way through its events: where it is, and the steps that it has made. */
#ifndef ARCHSIM_ALGO_OTF2_WALKER_H
#define ARCHSIM_ALGO_OTF2_WALKER_H

#include <string.h>

#include "algo/otf2/archive.h"

typedef struct {
    archsim_otf2_region *region;
    uint64_t path; /* a hash of the names from the outermost on */
} archsim_otf2_frame;

typedef struct {
    const archsim_otf2_region *region;
    uint64_t ticks, parallel_ticks;
} archsim_otf2_share;

typedef struct {
    archsim_otf2_archive *archive;
    archsim_otf2_rank *rank;
    archsim_otf2_region outermost;
    ARCHSIM_ARRAY(archsim_otf2_frame) stack;
    ARCHSIM_ARRAY(archsim_otf2_share)
    shares;               /* of the computation since the last call that did something */
    archsim_map requests; /* to steps */
    size_t oldest_open;   /* no earlier step is still to be awaited */
    uint64_t now, epoch, epoch_start;
    bool timed, paused, finalized, forked;
    /* The MPI call that it is in. */
    size_t call_depth; /* of the stack with it; 0 outside MPI */
    uint64_t call_start, io_bytes;
    size_t first_step;
    bool has_events;
    archsim_status status;
} archsim_otf2_walker;

static inline bool archsim_otf2_call_starts(const char *call, const char *start)
{
    return strncmp(call, start, strlen(start)) == 0;
}

/** Set the status if something could not be stored. */
void archsim_otf2_need(archsim_otf2_walker *w, bool stored);

/** Move the walker in `data` on to an event's time, and return it. */
archsim_otf2_walker *archsim_otf2_advance(void *data, uint64_t time);

/** The present time, in a form that can be compared between ranks. */
uint64_t archsim_otf2_moment(const archsim_otf2_walker *w);

/** The MPI call that it is in, or "". */
const char *archsim_otf2_current_call(const archsim_otf2_walker *w);

void archsim_otf2_enter(archsim_otf2_walker *w, archsim_otf2_region *region);

/** It also ends the regions inside that were never left. */
void archsim_otf2_leave(archsim_otf2_walker *w, const archsim_otf2_region *region);

void archsim_otf2_end_computation(archsim_otf2_walker *w);

/** Returns its index. */
size_t archsim_otf2_add_step(archsim_otf2_walker *w, archsim_otf2_step step);

void archsim_otf2_await(archsim_otf2_walker *w, size_t index, archsim_otf2_kind how);

#endif
