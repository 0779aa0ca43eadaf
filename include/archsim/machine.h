/* Facts of a machine. archsim/output.h writes its summary, its picture and a copy. */
#ifndef ARCHSIM_MACHINE_H
#define ARCHSIM_MACHINE_H

#include <stdbool.h>

#include "archsim/model.h"

ARCHSIM_BEGIN_DECLS

/** One line; "" if the file gives none. */
const char *archsim_machine_about(const archsim_machine *machine);

/** The names of the built-in machines; NULL past the last. */
const char *archsim_machine_builtin(size_t index);

/** Whether this names a built-in machine, or a regular file whose content starts as a machine's. */
bool archsim_is_machine(const char *name_or_path);

ARCHSIM_END_DECLS

#endif
