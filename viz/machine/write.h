/* Showing a machine. */
#ifndef ARCHSIM_VIZ_MACHINE_WRITE_H
#define ARCHSIM_VIZ_MACHINE_WRITE_H

#include "archsim/output.h"

/** Checks the parameters first. The options may be NULL. */
archsim_status archsim_machine_write(const archsim_machine *machine,
                                     const archsim_run_options *options, archsim_format format,
                                     FILE *file, archsim_error *err);

#endif
