/* The LogGOPS timing rules, as docs/loggops.md states them, in whole picoseconds. */
#ifndef ARCHSIM_RULES_LOGGOPS_RULES_H
#define ARCHSIM_RULES_LOGGOPS_RULES_H

#include "core/engine/rules.h"

extern const archsim_rules archsim_loggops_rules;

#endif
