#include "archsim/estimate.h"

archsim_status archsim_timings_read(archsim_runs *runs, const char *path, const char *region,
                                    const char *metric, archsim_error *err)
{
    archsim_runs_options options = {.region = region, .metric = metric, .without_machine = true};
    return archsim_runs_load(runs, path, &options, err);
}
