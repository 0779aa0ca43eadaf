/* A finished run, with what its ranks have left in their folder. */
#ifndef ARCHSIM_ALGO_RECORD_RECORDING_H
#define ARCHSIM_ALGO_RECORD_RECORDING_H

#include "algo/record/exchange.h"
#include "archsim/record.h"
#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/map.h"

typedef struct {
    archsim_rank_summary summary;
    archsim_stretch *stretches; /* a private mapping, with the recording's numbers for phases */
    size_t stretch_count;
} archsim_recorded_rank;

typedef struct {
    uint64_t site;
    const char *caller, *function; /* the one that it was found in most often, or NULL */
    int64_t samples;               /* in that one */
    double touched_bytes, probed_ns;
} archsim_recorded_phase;

struct archsim_recording {
    archsim_arena arena;
    const char *folder, *machine;
    double scalar_per_s;
    archsim_recording_totals totals;
    archsim_recorded_rank *ranks;
    ARCHSIM_ARRAY(const char *) labels; /* each a name, a space and a number */
    ARCHSIM_ARRAY(archsim_recorded_phase) phases;
    archsim_map phase_numbers, samples; /* by their two sites; by phase and function */
    ARCHSIM_ARRAY(archsim_rank_note) unmodelled;
};

/** Read what the ranks have written, and fill in the totals. */
archsim_status archsim_recording_gather(archsim_recording *recording, archsim_error *err);

/** The speed that the ranks' cores had when nothing disturbed them; 0 if the run was too short. */
bool archsim_recording_speed(const archsim_recording *recording, double *scalar_per_s);

/** Take out of the stretches what sharing their cores has added, given that speed. Both are false
 * when memory runs out. */
bool archsim_recording_smooth(archsim_recording *recording, double scalar_per_s);

#endif
