/* Copies of XML files that work wherever they are put. */
#ifndef ARCHSIM_VIZ_SHOW_XML_COPY_H
#define ARCHSIM_VIZ_SHOW_XML_COPY_H

#include <stdio.h>

#include "archsim/model.h"

/** Includes are inlined, and tables are named by their full paths. */
archsim_status archsim_algorithm_write_copy(const archsim_algorithm *algorithm, FILE *file,
                                            archsim_error *err);

/** Included files are named by their full paths. */
archsim_status archsim_machine_write_copy(const archsim_machine *machine, FILE *file,
                                          archsim_error *err);

#endif
