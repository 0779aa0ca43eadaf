/* A running program, for the files that make up its source. */
#ifndef ARCHSIM_SOURCE_PROGRAM_PROGRAM_H
#define ARCHSIM_SOURCE_PROGRAM_PROGRAM_H

#include "core/base/free_list.h"
#include "core/base/ring.h"
#include "core/source/program/code.h"

extern const archsim_source_kind archsim_program_source;

typedef struct {
    archsim_engine *engine;
    archsim_run_context *run;
    archsim_code code;
    int32_t process_count;
    archsim_comm *world;
    archsim_membership *memberships; /* by group, then by rank */
    archsim_ring *strands;
    archsim_free_list free_strands;
    size_t strand_bytes;
    struct archsim_loop_survey *surveys;
} archsim_program;

typedef struct {
    archsim_loop loop;
    const archsim_step *step;
    uint64_t effects; /* the strand's, when the iteration began */
} archsim_frame;

/** A process, or one branch of it. Its locals and then its frames follow it in memory. */
typedef struct archsim_strand {
    archsim_ring ring;
    archsim_waiter waiter;
    archsim_program *program;
    struct archsim_strand *parent;
    int32_t rank;
    int32_t at;        /* the instruction that it runs or waits in */
    int32_t pending;   /* operations and branches that have not ended */
    int32_t own_depth; /* the frames below it are copies of its parent's */
    bool waiting;
    uint64_t effects; /* operations, branches and draws so far */
    archsim_frame *frames;
    archsim_value locals[];
} archsim_strand;

/** The environment for an instruction's expressions. */
archsim_env archsim_strand_env(archsim_strand *strand, const archsim_instruction *instruction);

/** Issue an operation, and count it as pending unless there is nothing to do. */
archsim_status archsim_strand_issue(archsim_strand *strand, archsim_instruction *instruction);

/** A strand apart from the run, with room for strand_bytes, for trying out instructions. */
void archsim_strand_copy(archsim_strand *to, const archsim_strand *from);

/** Tell the engine of each loop, and of how to classify its iterations. */
archsim_status archsim_loops_watch(archsim_program *program);
void archsim_loops_release(archsim_program *program);

/** Put a strand at the start of a process's program, with the locals that are set by then. */
archsim_status archsim_strand_set_up(archsim_program *program, archsim_strand *strand,
                                     int32_t rank);

/** Tell a rehearsal of the messages of an operation. ARCHSIM_ERR_LIMIT if it cannot be rehearsed.
 */
archsim_status archsim_strand_rehearse(archsim_strand *strand, const archsim_env *env,
                                       archsim_rehearsal *rehearsal);

/** Set the run's symmetry, if it has one and is large enough to gain. */
archsim_status archsim_program_find_symmetry(archsim_program *program);

/** Make the world and the groups. */
archsim_status archsim_groups_form(archsim_program *program);

/** How many iterations of the merged loops around it an instruction stands for. */
static inline double archsim_merged_times(const archsim_strand *strand,
                                          const archsim_instruction *instruction)
{
    return instruction->merged_slot ? strand->locals[instruction->merged_slot].real : 1;
}

#endif
