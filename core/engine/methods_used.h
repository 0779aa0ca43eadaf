/* Telling the result which method each collective got. */
#ifndef ARCHSIM_ENGINE_METHODS_USED_H
#define ARCHSIM_ENGINE_METHODS_USED_H

#include "core/collective/nccl.h"
#include "core/engine/source.h"

/** Once for each call, whose method has been chosen. */
archsim_status archsim_method_note(archsim_engine *engine, int32_t operation,
                                   const archsim_collective *collective,
                                   const archsim_nccl_plan *plan);

#endif
