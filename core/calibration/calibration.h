/* Building calibrations. */
#ifndef ARCHSIM_CALIBRATION_CALIBRATION_H
#define ARCHSIM_CALIBRATION_CALIBRATION_H

#include "archsim/calibration.h"
#include "core/base/arena.h"
#include "core/text/units.h"

/** An empty calibration, and the arena for all that it will point to. NULL without memory. */
archsim_calibration *archsim_calibration_create(archsim_arena **arena);

/** Read size bytes, called file in messages. */
archsim_status archsim_calibration_parse(const char *file, const char *bytes, size_t size,
                                         archsim_calibration **out, archsim_error *err);

/**
 * Hashes of all in a model that bears on a time, but for its parameters, whose values a calibration
 * records itself. Comments, layout, descriptions, power and the batch system do not count.
 */
archsim_status archsim_machine_hash(const archsim_machine *machine, uint64_t *hash,
                                    archsim_error *err);
archsim_status archsim_algorithm_hash(const archsim_algorithm *algorithm, uint64_t *hash,
                                      archsim_error *err);

/** Fill in unit and text from the value. False when memory runs out. */
bool archsim_fitted_format(archsim_fitted *fitted, archsim_dimension dimension,
                           archsim_arena *arena);

/** What archsim_fitted calls the unit of a dimension. */
archsim_quantity_text archsim_base_unit(archsim_dimension dimension);

#endif
