/* The program's open requests, and the actions that they stand for. */
#ifndef ARCHSIM_CLI_PMPI_REQUESTS_H
#define ARCHSIM_CLI_PMPI_REQUESTS_H

#include "cli/pmpi/calls.h"

typedef struct {
    enum {
        TRACE_RECEIVE,
        TRACE_SEND,
        TRACE_BUFFERED_SEND
    } kind;
    int peer, tag;
    int64_t bytes, group;
} trace_message;

/** A call that returns when its buffer is free. */
void trace_blocking(trace_message message);

void trace_immediate(trace_message message, MPI_Request request);

/* For one call that is several messages: note the count, begin each, and await them. */
int64_t trace_started_so_far(void);
void trace_begin(trace_message message);
void trace_await_from(int64_t first);

/** A request that does nothing until trace_restart. */
void trace_persistent(trace_message message, MPI_Request request);
void trace_restart(MPI_Request request);

void trace_completed(MPI_Request request, const MPI_Status *status);
void trace_cancelled(MPI_Request request);
void trace_freed(MPI_Request request);

/** At the end: receives that nothing has matched are no part of the run. */
void trace_drop_unmatched(void);

/** The actions so far have been dropped. */
void trace_restart_numbering(void);

#endif
