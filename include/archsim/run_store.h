/*
 * The run store: an SQLite file of measured runs, which plan, fit and validate learn from.
 *
 * Each call opens the file, is one transaction, and closes it; any number of processes may call at
 * once. A NULL path means the default store. On success the caller owns *out; else it is NULL.
 */
#ifndef ARCHSIM_RUN_STORE_H
#define ARCHSIM_RUN_STORE_H

#include "archsim/runs.h"
#include "archsim/study.h"

ARCHSIM_BEGIN_DECLS

typedef struct {
    int64_t id; /* never used again; 0 for a run that is not stored */
    const char *machine, *algorithm;
    const char *version; /* of the solver; "" if not known */
    const char *added;   /* "2027-01-02T08:30:00Z" */
    double overhead_s;   /* of loading, preparing and writing; NaN if not known */
    archsim_measured_run run;
} archsim_stored_run;

/** The runs that a call found, added or removed. Owns all that it points to. */
typedef struct {
    enum {
        ARCHSIM_RUNS_FOUND,
        ARCHSIM_RUNS_ADDED,
        ARCHSIM_RUNS_REMOVED
    } action;
    archsim_subject subject; /* only its names and notes are filled in */
    const char *path;        /* of the store */
    const archsim_stored_run *runs;
    size_t run_count;
    size_t known_count; /* runs that were not added, since the store had them */
} archsim_run_list;

void archsim_run_list_destroy(archsim_run_list *list);

/** $XDG_DATA_HOME/archsim/runs.db, by default under ~/.local/share. The caller frees *out. */
archsim_status archsim_run_store_default_path(char **out, archsim_error *err);

/** What files may leave unsaid. Zeroed, nothing is added to them. */
typedef struct {
    const archsim_algorithm *algorithm; /* of a table without a column `algorithm` */
    const char *version;
    const char *input; /* the k-Wave input file that the runs computed; its Nt is not read */
    const archsim_setting *settings;
    size_t setting_count;
    int64_t cores, threads, per_node;
    const archsim_runs_options *reading; /* its columns, region and metric; may be NULL */
} archsim_run_facts;

/** Add k-Wave outputs, console logs and tables of runs: all of them or, on failure, none. */
archsim_status archsim_run_store_add(const char *path, const archsim_machine *machine,
                                     const char *const *files, size_t file_count,
                                     const archsim_run_facts *facts, archsim_run_list **out,
                                     archsim_error *err);

/** Zeroed members match every run. */
typedef struct {
    const char *machine, *algorithm, *version;
    int64_t cores;
    const archsim_setting *values; /* that a run must have */
    size_t value_count;
} archsim_run_filter;

/** In order of arrival. A store that does not exist is empty, and is not created. */
archsim_status archsim_run_store_list(const char *path, const archsim_run_filter *filter,
                                      archsim_run_list **out, archsim_error *err);

/**
 * The runs to learn from: those of one version, by default the newest, and those that state none.
 * A note says how many of other versions were left out.
 */
archsim_status archsim_run_store_select(const char *path, const archsim_machine *machine,
                                        const archsim_algorithm *algorithm, const char *version,
                                        archsim_run_list **out, archsim_error *err);

/** Remove runs; none, if one of the ids is unknown. */
archsim_status archsim_run_store_remove(const char *path, const int64_t *ids, size_t id_count,
                                        archsim_run_list **out, archsim_error *err);

ARCHSIM_END_DECLS

#endif
