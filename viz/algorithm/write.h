/* Showing an algorithm. */
#ifndef ARCHSIM_VIZ_ALGORITHM_WRITE_H
#define ARCHSIM_VIZ_ALGORITHM_WRITE_H

#include "viz/document/document.h"

/** Checks the parameters first. The options may be NULL. */
archsim_status archsim_algorithm_write(const archsim_algorithm *algorithm,
                                       const archsim_run_options *options, archsim_format format,
                                       FILE *file, archsim_error *err);

/** The tree alone, as text. With a run's totals, it shows critical times; else pass NULL. */
archsim_status archsim_algorithm_write_tree(const archsim_algorithm *algorithm,
                                            const archsim_result *result, FILE *file,
                                            archsim_error *err);

/** The operation graph of the document's run, with its times. */
archsim_writer archsim_write_run_dot;

#endif
