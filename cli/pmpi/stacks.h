/* Call stacks, and the names of the functions in them. */
#ifndef ARCHSIM_CLI_PMPI_STACKS_H
#define ARCHSIM_CLI_PMPI_STACKS_H

#include <stddef.h>
#include <stdint.h>

/** A place from which the program calls MPI. */
typedef struct {
    uint64_t hash;    /* of the stack, wherever its files were loaded */
    uintptr_t caller; /* an address in the innermost of the program's own functions */
} trace_site;

/** The site of the wrapper with that frame. A hash of 0 means that memory ran out. */
trace_site trace_site_of(const void *frame);

/** The function at an address, without its arguments; else the name of its file. */
void trace_function_name(uintptr_t address, char *name, size_t size);

#endif
