/* Filling in an algorithm whose format fixes its processes and has no expressions. */
#ifndef ARCHSIM_ALGO_READER_IMPORT_H
#define ARCHSIM_ALGO_READER_IMPORT_H

#include "algo/reader/readers.h"

/** An algorithm named after its file, with zeroed source_data of that size. */
archsim_status archsim_import_create(const archsim_algorithm_input *input, size_t data_bytes,
                                     archsim_algorithm **out, archsim_error *err);

archsim_status archsim_import_processes(archsim_algorithm *algorithm, int32_t count,
                                        archsim_error *err);

/** Add the operation and set *number, unless that is set already; it starts at -1. */
static inline archsim_status archsim_import_operation(archsim_algorithm *algorithm,
                                                      archsim_operation operation, int32_t *number,
                                                      archsim_error *err)
{
    if (*number >= 0)
        return ARCHSIM_OK;
    *number = (int32_t)algorithm->operations.count;
    return archsim_array_push(&algorithm->operations, operation) ? ARCHSIM_OK
                                                                 : archsim_no_memory(err);
}

#endif
