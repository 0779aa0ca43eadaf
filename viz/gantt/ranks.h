/* The lanes of a Gantt chart: ranks that do the same at the same times share one. */
#ifndef ARCHSIM_VIZ_GANTT_RANKS_H
#define ARCHSIM_VIZ_GANTT_RANKS_H

#include "viz/document/document.h"
#include "viz/gantt/timeline.h"

/** "ranks 0-3 and 8 more", and "0-3 +8". Both are "" for an element that is no rank. */
typedef struct {
    const char *full, *brief;
} archsim_rank_label;

typedef struct {
    /* With the first of each set of like ranks, whose element is what they all lie in. Peers still
     * count in the whole run's lanes, and a fold's `first` means nothing. */
    archsim_result run;
    archsim_rank_label *labels; /* by lane */
    size_t idlest;              /* the lane that waits most; SIZE_MAX if none stands out */
    const char *remark;         /* on that and on like ranks; may be "" */
} archsim_ranks;

/** How many of the run's lanes are ranks. A graph has none. */
size_t archsim_rank_count(const archsim_document *document);

/** The timeline is that of the document's run. Linear in the log. False when memory runs out. */
bool archsim_ranks_gather(archsim_document *document, const archsim_timeline *timeline,
                          archsim_ranks *ranks);

#endif
