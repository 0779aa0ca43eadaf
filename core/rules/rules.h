/* The sets of timing rules that a machine may name. */
#ifndef ARCHSIM_RULES_RULES_H
#define ARCHSIM_RULES_RULES_H

#include "core/engine/engine.h"

/** archsim_engine_create under the rules of the run's machine. */
archsim_status archsim_engine_for(archsim_run_context *run, archsim_engine **out);

#endif
