/* What the writers of a run's log share. */
#ifndef ARCHSIM_VIZ_GANTT_LOG_H
#define ARCHSIM_VIZ_GANTT_LOG_H

#include "archsim/simulate.h"
#include "viz/text/escape.h"

/** "compute", "transfer", "wait" or "fold". */
const char *archsim_kind_text(archsim_kind kind);

static inline bool archsim_moves_data(archsim_kind kind)
{
    return kind == ARCHSIM_TRANSFER || kind == ARCHSIM_IO;
}

/** Of a row that is no fold: its operation's name, or "wait". */
const char *archsim_row_operation(const archsim_result *run, const archsim_log_row *row);

/** A run's names, escaped once. */
typedef struct {
    const char **elements;   /* by lane */
    const char **operations; /* by operation, from -1 */
} archsim_log_names;

/** False when memory runs out. */
bool archsim_log_names_escape(const archsim_result *run, archsim_syntax syntax,
                              archsim_arena *arena, archsim_log_names *names);

/**
 * Tracks on which no two rows overlap. A lane that needs more than one has those for computing and
 * waiting first, and under them those for its transfers.
 */
typedef struct {
    size_t *of_row;         /* within its lane; 0 for a fold */
    size_t *first;          /* for each lane, the tracks before it; then the count of all */
    size_t *first_transfer; /* for each lane, within it */
} archsim_tracks;

typedef enum {
    ARCHSIM_WAITS_APART,
    ARCHSIM_WAITS_BEHIND /* all on their lane's first track, for a chart that draws over them */
} archsim_wait_layout;

/** O(rows log tracks). False when memory runs out. */
bool archsim_tracks_assign(const archsim_result *run, archsim_wait_layout waits,
                           archsim_arena *arena, archsim_tracks *tracks);

#endif
