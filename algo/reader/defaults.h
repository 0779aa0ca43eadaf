/* An input file as an algorithm: a built-in one, with the file's values as its defaults. */
#ifndef ARCHSIM_ALGO_READER_DEFAULTS_H
#define ARCHSIM_ALGO_READER_DEFAULTS_H

#include "core/algorithm/algorithm.h"

/** List the input among the algorithm's files, and make its location last as long as that. */
archsim_status archsim_input_record(archsim_algorithm *algorithm, archsim_location *input,
                                    archsim_error *err);

/** In the algorithm's text too, so that a copy from `show -o` is the same problem. */
archsim_status archsim_default_replace(archsim_algorithm *algorithm, const char *name,
                                       int64_t value, archsim_location input, archsim_error *err);

#endif
