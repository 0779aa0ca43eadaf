/* Extra-P's measurements, as the readers of its text and JSON formats collect them. */
#ifndef ARCHSIM_CALIBRATION_EXTRAP_H
#define ARCHSIM_CALIBRATION_EXTRAP_H

#include "archsim/runs.h"
#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/fail.h"
#include "core/base/map.h"

typedef struct {
    int64_t region, metric;
    size_t point;
    double value;
    int line;
} archsim_extrap_value;

typedef struct {
    archsim_location location;
    archsim_arena arena;
    archsim_names parameters, regions, metrics;
    ARCHSIM_ARRAY(double) coordinates; /* for each point, one for each parameter */
    ARCHSIM_ARRAY(archsim_extrap_value) values;
} archsim_extrap;

/** These copy the names. */
archsim_status archsim_extrap_add_parameter(archsim_extrap *file, const char *name,
                                            archsim_error *err);
archsim_status archsim_extrap_add_value(archsim_extrap *file, const char *region,
                                        const char *metric, size_t point, double value,
                                        archsim_error *err);

static inline size_t archsim_extrap_points(const archsim_extrap *file)
{
    return file->parameters.list.count ? file->coordinates.count / file->parameters.list.count : 0;
}

/** Both cut up the text. */
archsim_status archsim_extrap_read_text(archsim_extrap *file, char *text, archsim_error *err);
archsim_status archsim_extrap_read_json(archsim_extrap *file, char *text, archsim_error *err);

/** Whether a file is in one of Extra-P's formats; if so, this adds its runs. */
bool archsim_is_extrap(const char *text);
archsim_status archsim_extrap_read(archsim_runs *runs, char *text, const char *path,
                                   const archsim_runs_options *options, archsim_error *err);

#endif
