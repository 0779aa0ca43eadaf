/* Which of the runs' columns an estimate follows. */
#ifndef ARCHSIM_STUDY_ESTIMATE_COLUMNS_H
#define ARCHSIM_STUDY_ESTIMATE_COLUMNS_H

#include "archsim/estimate.h"
#include "core/base/arena.h"
#include "core/base/fail.h"

typedef struct {
    const char *name;
    const archsim_axis *axis; /* what -D asks of it, or NULL */
    enum {
        ARCHSIM_COLUMN_FIXED,    /* one value in all the runs */
        ARCHSIM_COLUMN_UNUSED,   /* words, gaps, or a label of the run */
        ARCHSIM_COLUMN_FOLLOWER, /* changes only along with the cores */
        ARCHSIM_COLUMN_INPUT     /* the time is fitted against it */
    } role;
    bool splits;               /* its words tell variants apart, each with a curve of its own */
    archsim_used_value *cells; /* for each run; text is NULL in a gap, and number NaN for a word */
    double low, high;
    double trend[2]; /* of a follower: log(value) = trend[0] + trend[1] * log(cores) */
} archsim_timing_column;

/** The runs that -D's words select, by columns. */
typedef struct {
    archsim_location location;
    double *cores, *seconds;
    size_t run_count;
    archsim_timing_column *columns;
    size_t column_count;
} archsim_timings;

archsim_status archsim_timings_arrange(const archsim_runs *runs,
                                       const archsim_estimate_options *options,
                                       archsim_arena *arena, archsim_timings *timings,
                                       archsim_error *err);

/** Part the runs by the columns of words that name variants. There is at least one variant. */
archsim_status archsim_timings_split(const archsim_timings *timings, archsim_arena *arena,
                                     archsim_timings **variants, size_t *count, archsim_error *err);

/** A setting as text and number. False when memory runs out. */
bool archsim_timings_cell(const char *name, const archsim_setting *setting, archsim_arena *arena,
                          archsim_used_value *cell);

/** Refuse a value of a column about which the runs can say nothing. */
archsim_status archsim_timings_check(const archsim_timings *timings,
                                     const archsim_timing_column *column,
                                     const archsim_used_value *asked, double cores,
                                     archsim_error *err);

#endif
