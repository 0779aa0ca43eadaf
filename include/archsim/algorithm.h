/* Facts of an algorithm. archsim/output.h writes its summary, its picture and a copy. */
#ifndef ARCHSIM_ALGORITHM_H
#define ARCHSIM_ALGORITHM_H

#include "archsim/model.h"

ARCHSIM_BEGIN_DECLS

/** One line; "" if the file gives none. */
const char *archsim_algorithm_about(const archsim_algorithm *algorithm);

/* Lists, which end with NULL. */

/** The names of the built-in algorithms. */
const char *archsim_algorithm_builtin(size_t index);

/** What the reader left out of the model. */
const char *archsim_algorithm_warning(const archsim_algorithm *algorithm, size_t index);

/** Every file that was read, includes and tables too; "" for one that is built in. */
const char *archsim_algorithm_path(const archsim_algorithm *algorithm, size_t index);

ARCHSIM_END_DECLS

#endif
