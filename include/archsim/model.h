/* Machines and algorithms. Both are immutable once loaded, so threads may share them. */
#ifndef ARCHSIM_MODEL_H
#define ARCHSIM_MODEL_H

#include <stddef.h>

#include "archsim/error.h"

ARCHSIM_BEGIN_DECLS

typedef struct archsim_machine archsim_machine;
typedef struct archsim_algorithm archsim_algorithm;

/** A value for a parameter, as -D gives it. */
typedef struct {
    const char *name; /* may start with "machine." or "algorithm." */
    const char *text; /* such as "2GB/s"; if NULL, number is used */
    double number;    /* in seconds, bytes and joules */
} archsim_setting;

/**
 * Load a built-in by name, or a file, whose format is told from its content.
 *
 * On success the caller owns *out. On failure *out is NULL and err says why.
 */
archsim_status archsim_machine_load(const char *name_or_path, archsim_machine **out,
                                    archsim_error *err);
archsim_status archsim_algorithm_load(const char *name_or_path, archsim_algorithm **out,
                                      archsim_error *err);

/** NULL is allowed. */
void archsim_machine_destroy(archsim_machine *machine);
void archsim_algorithm_destroy(archsim_algorithm *algorithm);

const char *archsim_machine_name(const archsim_machine *machine);
const char *archsim_algorithm_name(const archsim_algorithm *algorithm);

/** What the machine's files hold that is not modelled, as "file:line: text". NULL past the last. */
const char *archsim_machine_warning(const archsim_machine *machine, size_t index);

/** The files that the machine was read from, included ones too. NULL past the last. */
const char *archsim_machine_path(const archsim_machine *machine, size_t index);

ARCHSIM_END_DECLS

#endif
