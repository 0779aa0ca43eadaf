/* A program's steps as a flat list of instructions. */
#ifndef ARCHSIM_SOURCE_PROGRAM_CODE_H
#define ARCHSIM_SOURCE_PROGRAM_CODE_H

#include "core/engine/fold.h"

typedef enum {
    ARCHSIM_DO_LET,
    ARCHSIM_DO_JUMP,
    ARCHSIM_DO_JUMP_UNLESS,
    ARCHSIM_DO_ENTER,  /* a loop; its turn follows */
    ARCHSIM_DO_TURN,   /* begin an iteration, or jump past the loop */
    ARCHSIM_DO_MERGE,  /* count a merged loop's iterations, or jump past it if it has none */
    ARCHSIM_DO_BRANCH, /* a new strand runs what follows; this one jumps */
    ARCHSIM_DO_JOIN,   /* wait for all that the strand has started */
    ARCHSIM_DO_END,
    ARCHSIM_DO_OPERATION
} archsim_opcode;

enum {
    ARCHSIM_MEMO_INPUTS = 6
};

/** What an instruction last evaluated. Ranks that run it in turn mostly have the same inputs. */
typedef struct {
    int input_count; /* -1 if it draws, or reads too many locals */
    bool is_known;
    uint8_t slots[ARCHSIM_MEMO_INPUTS];
    archsim_value inputs[ARCHSIM_MEMO_INPUTS];
    union {
        archsim_value value; /* of a let or a test */
        archsim_work work;
        double bytes;
    };
} archsim_memo;

/** If not, the caller evaluates it anew. */
static inline bool archsim_memo_holds(archsim_memo *memo, const archsim_value *locals)
{
    bool holds = memo->is_known;
    for (int i = 0; i < memo->input_count; i++) {
        archsim_value input = locals[memo->slots[i]];
        holds &= input.integer == memo->inputs[i].integer &&
                 input.is_integer == memo->inputs[i].is_integer;
        memo->inputs[i] = input;
    }
    memo->is_known = memo->input_count >= 0;
    return holds;
}

typedef struct {
    archsim_opcode opcode;
    int32_t target;
    const archsim_step *step;
    int32_t depth;          /* of the loops around it; a loop's own instructions are outside it */
    int merged_slot;        /* that of the innermost merged loop around it, or 0 */
    bool blocks;            /* an operation that is waited for at once */
    bool draws;             /* one of its expressions is random */
    bool uneven;            /* its size may differ from rank to rank */
    bool body_draws;        /* enter: an instruction within the loop does */
    bool entered;           /* enter: some process has, and the loop's length was checked then */
    archsim_watch *watch;   /* enter */
    uint64_t uneven_locals; /* enter: those that may differ from rank to rank */
    const uint64_t *peer_keys; /* an all-to-all's, once it has run */
    archsim_memo memo;
} archsim_instruction;

typedef struct {
    ARCHSIM_ARRAY(archsim_instruction) list;
    int32_t deepest; /* nest of loops */
    int32_t start;   /* of the program; the set-up comes before it */
} archsim_code;

/** The caller frees code->list.items, also after a failure. */
archsim_status archsim_code_compile(const archsim_engine *engine, const archsim_run_context *run,
                                    archsim_code *code);

/** Whether its step's value decides where a process goes on. */
static inline bool archsim_is_decision(const archsim_instruction *instruction)
{
    return instruction->opcode == ARCHSIM_DO_JUMP_UNLESS ||
           instruction->opcode == ARCHSIM_DO_ENTER || instruction->opcode == ARCHSIM_DO_MERGE;
}

static inline bool archsim_reads_peer(const archsim_step *step)
{
    return step->kind == ARCHSIM_STEP_COLLECTIVE && step->amount.count &&
           archsim_expr_locals(step->amount.count) >> ARCHSIM_LOCAL_PEER & 1;
}

#endif
