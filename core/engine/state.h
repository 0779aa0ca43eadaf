/* The state of a run. Only the engine's own files read it. */
#ifndef ARCHSIM_ENGINE_STATE_H
#define ARCHSIM_ENGINE_STATE_H

#include "core/base/map.h"
#include "core/engine/communicator.h"
#include "core/engine/engine.h"

/** Unmatched messages or receives, hashed by sender, receiver and context. */
typedef struct {
    archsim_ring **buckets;
    size_t count, capacity;
} archsim_mailbox;

typedef struct {
    archsim_waiter *waiter;
    int64_t token;
    archsim_cause cause;
} archsim_ready;

typedef struct {
    double end_s; /* on the clock that leaves out folded time */
    archsim_cause before;
    int32_t operation;
} archsim_end;

typedef struct {
    ARCHSIM_ARRAY(archsim_end) ends;
    ARCHSIM_ARRAY(archsim_cause *) held;
    archsim_cause old_count, merged_count; /* that the last compaction left; old ones among them */
    size_t limit;                          /* at which the next may be due */
    ARCHSIM_ARRAY(uint32_t) marks;
    double *spans_s; /* by operation, of the chain being merged; else NaN */
} archsim_causes;

typedef struct {
    archsim_element element;
    archsim_location location; /* of the largest piece */
    double largest_bytes;
    double bytes[ARCHSIM_TYPE_COUNT];
} archsim_holding;

typedef struct {
    const archsim_extension *hooks;
    void *state;
} archsim_extension_state;

struct archsim_engine {
    archsim_run_context *run;
    archsim_error *err;
    const archsim_rules *rules;
    void *rules_state;
    ARCHSIM_ARRAY(archsim_extension_state) extensions; /* the rules are the first */
    double clock_s, folded_s, now_s;                   /* the last is the sum of the others */

    archsim_lane_state *lanes;
    archsim_core *cores;
    size_t lane_count, core_count;
    ARCHSIM_ARRAY(archsim_holding) holdings;
    archsim_map holding_numbers;
    struct {
        const archsim_element_spec *spec;
        const char *op;
        archsim_type type;
        double per_s;
    } last_rate; /* that was looked up by its name */

    archsim_ring *open;
    size_t open_count;
    uint64_t serial; /* also counts the operations simulated */
    ARCHSIM_ARRAY(archsim_ready) ready;
    archsim_mailbox messages, receives;
    ARCHSIM_ARRAY(archsim_comm *) comms;
    archsim_free_list free_activities, free_participants, free_calls;

    archsim_watch **round_watches; /* for the like rounds of each operation; NULL until needed */
    struct archsim_folding *folding;
    bool snapshot_wanted;
    bool order_matters;   /* a receive from any sender may depend on the order within an instant */
    uint64_t draws;       /* events that no snapshot holds */
    double steady_from_s; /* nothing folds before the last change that is set for a time */
    const char *unfolded_because;

    archsim_result *result;              /* its scalars are filled in as the run goes */
    archsim_operation_total *operations; /* index -1 is for what belongs to no operation */
    bool keeps_totals, keeps_log;
    ARCHSIM_ARRAY(archsim_log_row) log;
    archsim_causes causes;
    archsim_cause cause, last_cause; /* of what is being issued; of the latest end */
};

archsim_status archsim_cores_bind(archsim_engine *engine);
archsim_status archsim_check_capacity(archsim_engine *engine);

static inline bool archsim_moves_together(const archsim_engine *engine,
                                          const archsim_collective *collective)
{
    if (collective->method->nccl)
        return collective->comm->size > 1;
    return collective->method->delivery == ARCHSIM_TOGETHER && engine->rules->exchange &&
           !engine->run->by_pairs;
}

/** Under a symmetry, name the peer's lane, and tell the blocks apart by the tag's high half. */
static inline archsim_envelope archsim_envelope_in_block(const archsim_engine *engine,
                                                         archsim_envelope envelope, bool sends)
{
    const archsim_symmetry *symmetry = &engine->run->symmetry;
    if (!symmetry->copies)
        return envelope;
    int64_t block = envelope.peer / symmetry->block;
    int64_t mark = 1 + (sends || block == 0 ? block : symmetry->copies - block);
    envelope.peer %= symmetry->block;
    envelope.tag = envelope.tag == ARCHSIM_ANY ? ~mark : envelope.tag | mark << 32;
    return envelope;
}

/** The communicator whose collectives use a context, or NULL. */
static inline archsim_comm *archsim_comm_of(const archsim_engine *engine, int32_t context)
{
    return context > 0 && context % 2 == 0 ? engine->comms.items[context / 2 - 1] : NULL;
}

void archsim_comms_release(archsim_engine *engine);

/** The latest time on the clock, up to limit_s, from which a fold may repeat the critical path. */
double archsim_fold_mark_s(const archsim_engine *engine, double limit_s);

/** The share of the outermost loop that is done. False if none is running. */
bool archsim_loops_progress(const archsim_engine *engine, double *share);
void archsim_folding_release(archsim_engine *engine);

/** Once nothing is left to happen, report whatever has not ended. */
archsim_status archsim_check_ended(archsim_engine *engine);

archsim_result *archsim_result_create(void);
archsim_status archsim_result_fill(archsim_engine *engine);

#endif
