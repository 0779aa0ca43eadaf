/* What the headers of a table of runs mean, as people write them. */
#ifndef ARCHSIM_CALIBRATION_RUN_HEADERS_H
#define ARCHSIM_CALIBRATION_RUN_HEADERS_H

#include <stdbool.h>

typedef enum {
    ARCHSIM_ROLE_CORES,
    ARCHSIM_ROLE_RANKS,
    ARCHSIM_ROLE_GPUS,
    ARCHSIM_ROLE_NODES,
    ARCHSIM_ROLE_THREADS,
    ARCHSIM_ROLE_PER_NODE,
    ARCHSIM_ROLE_CORES_PER_NODE,
    ARCHSIM_ROLE_SECONDS,
    ARCHSIM_RUN_ROLES
} archsim_run_role;

/* The names of the roles, in their order. */
#define ARCHSIM_ROLE_NAMES "cores ranks gpus nodes threads per_node cores_per_node seconds"

enum {
    ARCHSIM_HEADER_POSSIBLE = 1, /* it often means something else, or only a part of the time */
    ARCHSIM_HEADER_LIKELY = 2    /* and higher for names that go before other likely ones */
};

/** How surely a header holds a count in this role; 0 if it does not. */
int archsim_count_header_score(const char *name, archsim_run_role role);

typedef struct {
    int score;         /* 0 for no time, and for a time of day, a limit or a deviation */
    const char *unit;  /* that its words name, or NULL */
    bool may_be_least; /* it ends in "min", which was taken for minutes */
    bool is_greatest;
} archsim_time_header;

/** bracketed is what stood in brackets after the name, or NULL. */
archsim_time_header archsim_time_header_read(const char *name, const char *bracketed);

/** Whether a column tells how a run went, as a speed-up or a phase's time does, or labels it. */
bool archsim_header_is_outcome(const char *name);

#endif
