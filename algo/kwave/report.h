/* What k-Wave's solvers report of a run: output files and console logs. */
#ifndef ARCHSIM_ALGO_KWAVE_REPORT_H
#define ARCHSIM_ALGO_KWAVE_REPORT_H

#include "archsim/kwave.h"

/** One run, as an output file or a log reports it. */
typedef struct {
    archsim_kwave_problem problem; /* nt is the steps that `seconds` covers */
    const char *solver;            /* a built-in's name, which is static */
    char version[32];              /* "1.3"; may be "" */
    int64_t cores;                 /* 0 if not stated */
    double seconds;                /* of the time loop */
    double overhead_s;             /* of loading, preparing and writing */
    bool interrupted;              /* it stopped at a checkpoint */
    int line;                      /* where it starts in a log; else 0 */
    uint64_t fingerprint;          /* of all that the file says of it; run stores hold it */
} archsim_kwave_run;

archsim_status archsim_kwave_read_output(const char *path, archsim_kwave_run *run,
                                         archsim_error *err);

typedef struct {
    archsim_kwave_run *runs; /* the caller frees them, with free */
    size_t run_count;
    size_t unfinished; /* runs that were left out */
} archsim_kwave_log;

/** Whether a text holds the heading of a solver's console log. */
bool archsim_kwave_is_log(const char *bytes, size_t size);

/** Read every run in a console log, called `path` in messages. It is an error if there is none. */
archsim_status archsim_kwave_parse_log(const char *path, const char *bytes, size_t size,
                                       archsim_kwave_log *log, archsim_error *err);

#endif
