/* Running NCCL's collectives, as core/collective/nccl.h plans them. */
#ifndef ARCHSIM_ENGINE_STREAMS_H
#define ARCHSIM_ENGINE_STREAMS_H

#include "core/engine/communicator.h"

/** The plan for a collective whose method is one of NCCL's. */
archsim_status archsim_streams_plan(archsim_engine *engine, const archsim_request *request,
                                    const archsim_collective *collective, archsim_nccl_plan *plan);

/** Issue a member's messages, and count them in its parts. */
archsim_status archsim_streams_issue(archsim_engine *engine, const archsim_nccl_plan *plan,
                                     archsim_activity *member);

archsim_status archsim_streams_rehearse(const archsim_collective *collective,
                                        archsim_rehearsal *rehearsal);

#endif
