/*
 * The tracing library, which `archsim record` preloads into an MPI program.
 *
 * Each wrapper has both names, MPI_X and PMPI_X, since Open MPI's Fortran bindings call the second.
 * A call that MPI makes to itself is passed on unrecorded. A preloaded library has no caller to
 * hold its state, so that is global.
 */
#ifndef ARCHSIM_CLI_PMPI_TRACER_H
#define ARCHSIM_CLI_PMPI_TRACER_H

#include "cli/pmpi/output.h"

#define EXPORTED __attribute__((visibility("default")))
#define UNPACKED(...) __VA_ARGS__

/** The MPI library's own function of that name, looked up once and kept in *cache. */
void *trace_next(void *_Atomic *cache, const char *name);

#define NEXT(name, cache) (__extension__(__typeof__(&MPI_##name)) trace_next(cache, "PMPI_" #name))
#define ALIAS(name)                                                                                \
    EXPORTED extern __typeof__(MPI_##name) PMPI_##name __attribute__((alias("MPI_" #name)))

/** Define a wrapper. `before` runs ahead of the call, and `after` once it has succeeded. */
#define TRACED_AROUND(name, parameters, arguments, before, after)                                  \
    EXPORTED int MPI_##name parameters                                                             \
    {                                                                                              \
        static void *_Atomic next;                                                                 \
        if (!trace_enter("MPI_" #name, __builtin_frame_address(0)))                                \
            return NEXT(name, &next)(UNPACKED arguments);                                          \
        before;                                                                                    \
        int result = NEXT(name, &next)(UNPACKED arguments);                                        \
        if (trace_returned(result == MPI_SUCCESS)) {                                               \
            after;                                                                                 \
        }                                                                                          \
        trace_leave();                                                                             \
        return result;                                                                             \
    }                                                                                              \
    ALIAS(name);
#define TRACED(name, parameters, arguments, after)                                                 \
    TRACED_AROUND(name, parameters, arguments, (void)0, after)

/* A rank's recording. Between trace_returned and trace_leave, a thread has it to itself. */

void trace_start(int rank, int ranks, bool threaded);

/** In place of trace_leave, in the last call. */
void trace_finish(void);

/** End a stretch of computation. False if this call is not to be recorded. */
bool trace_enter(const char *name, const void *frame);
bool trace_returned(bool succeeded);
void trace_leave(void);

/** Whether what follows counts. True if all so far was dropped, since it starts only here. */
bool trace_control(bool counts);
bool trace_is_paused(void);

/** This call is a "read" or a "write" of a file. */
void trace_io(const char *action, int64_t bytes);

/** This call asked whether something had happened, and it had not. */
void trace_polled_in_vain(void);

/** Report this call, and count its time as computation. */
void trace_unmodelled(void);

/** Start a line, after the computation that came before it. */
void trace_action(const char *name);

#endif
