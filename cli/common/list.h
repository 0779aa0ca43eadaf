/* LIST: values and ranges parted by commas, as in 24,48,96 or 24..240+24 or 1KiB..1GiB*2. */
#ifndef ARCHSIM_CLI_COMMON_LIST_H
#define ARCHSIM_CLI_COMMON_LIST_H

#include "archsim/sweep.h"
#include "core/base/arena.h"

/* What these return lives in the arena. A list has at most ARCHSIM_MAX_SWEEP_POINTS values. */

/** Fill axis->values with the texts of the list's values, for the parameter axis->name. */
archsim_status cli_list_values(const char *list, archsim_arena *arena, archsim_axis *axis,
                               archsim_error *err);

/** The counts that an option lists; none if list is NULL. */
archsim_status cli_list_counts(const char *option, const char *list, archsim_arena *arena,
                               const int64_t **cores, size_t *count, archsim_error *err);

#endif
