/* Tracing an unmodified MPI program, for replay on any machine. */
#ifndef ARCHSIM_RECORD_H
#define ARCHSIM_RECORD_H

#include <stdbool.h>
#include <stdio.h>

#include "archsim/simulate.h"

ARCHSIM_BEGIN_DECLS

typedef struct {
    const char *const *command; /* such as mpirun and its arguments, and then NULL */
    const char *folder; /* for the ranks' files meanwhile, which all nodes see; NULL for "." */
    /* The machine that the program runs on. Its first core's speed carries the times to other
     * machines; if it is NULL, this computer's is measured. */
    const archsim_machine *machine;
    const char *library; /* the tracing library; NULL for the installed one */
    bool interruptible;  /* a signal that the caller catches ends the command */
    /* What the run was given, such as its size and steps, for archsim_learn. Each is a number. */
    const archsim_setting *labels;
    size_t label_count;
    bool quiet; /* the command's standard output is dropped */
} archsim_record_options;

/** A finished run. Its files stay in the folder until it is destroyed. */
typedef struct archsim_recording archsim_recording;

typedef struct {
    int64_t ranks, calls;
    double core_flops;
    double elapsed_s;           /* of the slowest rank, from MPI_Init to MPI_Finalize */
    double compute_s, queued_s; /* the ranks' means; waiting for a core is not computation */
    double asleep_s, io_s;      /* the ranks' means too */
    double disturbance_s;       /* what sharing cores added to the computation, and was taken out */
    int64_t threads;            /* that worked in a rank */
} archsim_recording_totals;

/** Run the command, which keeps the caller's standard streams. On failure *out is NULL. */
archsim_status archsim_record_program(const archsim_record_options *options,
                                      archsim_recording **out, archsim_error *err);

archsim_recording_totals archsim_recording_summary(const archsim_recording *recording);

/** The name of a call that the trace does not model, and how often it was made; NULL past the last.
 */
const char *archsim_recording_unmodelled(const archsim_recording *recording, size_t index,
                                         int64_t *calls);

/** Write the trace, which archsim_algorithm_load reads. */
archsim_status archsim_recording_write(const archsim_recording *recording, FILE *file,
                                       archsim_error *err);

/** NULL is allowed. */
void archsim_recording_destroy(archsim_recording *recording);

ARCHSIM_END_DECLS

#endif
