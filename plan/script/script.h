/* The scripts that a campaign's is made of. */
#ifndef ARCHSIM_SCRIPT_SCRIPT_H
#define ARCHSIM_SCRIPT_SCRIPT_H

#include "archsim/plan.h"

/** The script of one array, which for a single task is a plain job or a chain. */
archsim_status archsim_array_write_script(const archsim_campaign *campaign, size_t array,
                                          const archsim_script_options *options, FILE *file,
                                          archsim_error *err);

#endif
