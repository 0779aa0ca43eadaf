/* The memory that processes use over time: their declared data, and buffers that come and go. */
#ifndef ARCHSIM_RUNTIME_BUFFERS_H
#define ARCHSIM_RUNTIME_BUFFERS_H

#include "core/engine/extension.h"

/** A lane takes so many bytes, or frees them. Fails, at `location`, if they do not fit its memory.
 */
archsim_status archsim_buffer_change(archsim_engine *engine, int32_t lane, double bytes,
                                     archsim_location location);

/** All that a lane holds now. */
double archsim_lane_bytes(const archsim_engine *engine, int32_t lane);

#endif
