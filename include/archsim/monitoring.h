/* A monitor's exports of load and power, averaged per node and minute, and joined. */
#ifndef ARCHSIM_MONITORING_H
#define ARCHSIM_MONITORING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "archsim/error.h"

ARCHSIM_BEGIN_DECLS

typedef struct {
    /* Each is "ROLE=HEADER", where ROLE is time, node, load_pct, load (an average) or watts. */
    const char *const *columns;
    size_t column_count;
    const char *timezone; /* of times that name none, such as "Europe/Prague"; NULL for UTC */
} archsim_monitoring_options;

/** The means of one node's readings in one minute. Each is NaN if there were none. */
typedef struct {
    int64_t minute; /* since 1970 UTC */
    double load, watts;
} archsim_node_minute;

typedef struct {
    const char *name;                   /* in lower case, without its domain; "" if not named */
    const archsim_node_minute *minutes; /* those with a reading, in order of time */
    size_t count;
} archsim_node_series;

typedef struct {
    const archsim_node_series *nodes; /* in order of first appearance */
    size_t node_count;
    bool load_is_pct; /* else it is a load average, which counts busy cores */
    int64_t rows;     /* all that were read, */
    int64_t gaps;     /* and those of them that lack a reading */
} archsim_monitoring;

/**
 * Stream tables that hold a time, a node's name, and load or power or both. Memory grows with
 * node-minutes and not with rows. options may be NULL. On success the caller owns *out.
 */
archsim_status archsim_monitoring_load(const char *const *paths, size_t path_count,
                                       const archsim_monitoring_options *options,
                                       archsim_monitoring **out, archsim_error *err);
void archsim_monitoring_destroy(archsim_monitoring *monitoring);

/** A node by its name, in any letter case, with or without its domain; NULL if there is none. */
const archsim_node_series *archsim_monitoring_find(const archsim_monitoring *monitoring,
                                                   const char *name);

ARCHSIM_END_DECLS

#endif
