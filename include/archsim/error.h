/* How every archsim function reports failure. */
#ifndef ARCHSIM_ERROR_H
#define ARCHSIM_ERROR_H

#include "archsim/api.h"

typedef enum {
    ARCHSIM_OK,
    ARCHSIM_ERR_INPUT,    /* a fault in a file or a value */
    ARCHSIM_ERR_USAGE,    /* options that make no sense */
    ARCHSIM_ERR_IO,       /* a file could not be read or written */
    ARCHSIM_ERR_MEMORY,   /* this computer ran out of memory */
    ARCHSIM_ERR_LIMIT,    /* past one of the stated limits */
    ARCHSIM_ERR_CAPACITY, /* the algorithm does not fit the machine: memory, cores or operations */
    ARCHSIM_ERR_DEADLOCK, /* the simulated processes wait for each other */
    ARCHSIM_ERR_CANCELLED
} archsim_status;

/** "file:line: what is wrong", then what to do. Functions accept NULL in place of one. */
typedef struct {
    char message[2048];
} archsim_error;

#endif
