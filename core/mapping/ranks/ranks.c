/* The search for a placement of processes: their traffic proposes, and the simulator decides. */
#include "core/mapping/ranks/ranks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAME_COST 1e-6

enum {
    FEWEST_CUTS = 3,
    MOST_SPELT_OUT = 256, /* processes whose all-to-alls are logged message by message */
    MOST_CUTS = 8,
    LONG_RUN = 200000,   /* messages simulated; past that, candidates are only tried briefly */
    ROWS_PER_RANK = 400, /* cutting and refining take as long as simulating so many */
    MOST_ROWS = 1000000  /* of the log, over all cuts but the first */
};

typedef struct {
    const archsim_run_context *run;
    archsim_mapping_result *mapped;
    archsim_arena arena;
    archsim_position *lanes; /* by slot */
    archsim_hierarchy hierarchy;
    archsim_weighted_graph traffic;
    archsim_slot_search search;
    int32_t *slots, *best;
    double best_s, least_cost;
    size_t rows;
    unsigned briefly;
    bool settled; /* the last candidate cost as much as the cheapest before it */
} search;

static bool has_exchanges(const archsim_result *trial)
{
    for (size_t i = 0; i < trial->log_count; i++) {
        const archsim_log_row *row = &trial->log[i];
        if (row->kind == ARCHSIM_TRANSFER && row->peer < 0)
            return true;
    }
    return false;
}

static archsim_status measure_traffic(search *s)
{
    archsim_result *trial;
    ARCHSIM_TRY(archsim_mapping_try(s->mapped, s->run, 0, &trial));
    s->mapped->unsearched_s = trial->makespan_s;
    if (trial->transfers * (trial->makespan_s - trial->folded_s) > LONG_RUN * trial->makespan_s)
        s->briefly = ARCHSIM_TRY_BRIEFLY;
    archsim_result_destroy(trial);
    unsigned how = s->briefly | ARCHSIM_TRY_LOG;
    ARCHSIM_TRY(archsim_mapping_try(s->mapped, s->run, how, &trial));
    s->best_s = trial->makespan_s;
    s->rows = trial->log_count + ROWS_PER_RANK * trial->process_count;
    if (trial->process_count <= MOST_SPELT_OUT && has_exchanges(trial)) {
        archsim_result_destroy(trial);
        ARCHSIM_TRY(archsim_mapping_try(s->mapped, s->run, how | ARCHSIM_TRY_PAIRS, &trial));
    }
    archsim_status status = archsim_traffic_graph(trial, &s->traffic, s->run->err);
    archsim_result_destroy(trial);
    return status;
}

static void assign_ranks(search *s, const int32_t *slots)
{
    for (int32_t rank = 0; rank < s->hierarchy.count; rank++)
        s->mapped->placement.lanes.items[rank] = s->lanes[slots[rank]];
}

/* It has time for one trial, so the cheapest candidate gets that. */
static bool is_large(const search *s)
{
    return s->rows > MOST_ROWS;
}

/* Ranks with unequal data may no longer fit, and wildcard receives may match otherwise. */
static archsim_status try_slots(search *s, const int32_t *slots, unsigned how,
                                archsim_result **trial)
{
    assign_ranks(s, slots);
    archsim_status status = archsim_mapping_try(s->mapped, s->run, how, trial);
    return status == ARCHSIM_ERR_CAPACITY || status == ARCHSIM_ERR_DEADLOCK ? ARCHSIM_OK : status;
}

static archsim_status refine_and_judge(search *s, bool anneals)
{
    archsim_slot_search_refine(&s->search, s->slots, anneals);
    double cost = archsim_slot_search_cost(&s->search, s->slots);
    s->settled = cost > 0 && fabs(cost - s->least_cost) < SAME_COST * cost;
    s->least_cost = fmin(s->least_cost, cost);
    archsim_result *trial = NULL;
    if (!is_large(s))
        ARCHSIM_TRY(try_slots(s, s->slots, s->briefly, &trial));
    bool faster = trial && archsim_above_bound(s->best_s, trial->makespan_s) > 0;
    s->best_s = faster ? trial->makespan_s : s->best_s;
    if (faster || is_large(s))
        memcpy(s->best, s->slots, (size_t)s->hierarchy.count * sizeof *s->best);
    archsim_result_destroy(trial);
    return ARCHSIM_OK;
}

static archsim_status try_candidates(search *s)
{
    archsim_error *err = s->run->err;
    s->search = (archsim_slot_search){&s->traffic, &s->hierarchy, s->run->hardware,
                                      .random = archsim_mapping_seed(s->run->options)};
    if (!archsim_slot_search_open(&s->search, &s->arena))
        return archsim_no_memory(err);
    s->least_cost = archsim_slot_search_cost(&s->search, s->best);
    for (size_t cut = 0; cut < MOST_CUTS && cut * s->rows <= MOST_ROWS; cut++) {
        int32_t seed = archsim_draw_below(&s->search.random, INT32_MAX);
        ARCHSIM_TRY(archsim_place_graph(&s->traffic, &s->hierarchy, NULL, seed, s->slots, err));
        ARCHSIM_TRY(refine_and_judge(s, cut % 2 == 0));
        if (s->settled && cut >= FEWEST_CUTS - 1)
            break;
    }
    bool grown;
    ARCHSIM_TRY(archsim_slot_search_grow(&s->search, s->least_cost, s->slots, &grown, err));
    return grown ? refine_and_judge(s, false) : ARCHSIM_OK;
}

static void keep_block_order(search *s, size_t count)
{
    for (size_t rank = 0; rank < count; rank++)
        s->best[rank] = (int32_t)rank;
}

static archsim_status write_rank(const search *s, int32_t rank, FILE *file)
{
    const archsim_position *lane = &s->lanes[s->best[rank]];
    const archsim_element *cores = s->mapped->placement.slots.items + lane->first_slot;
    archsim_hardware *hardware = s->run->hardware;
    int32_t node = s->hierarchy.nodes[s->best[rank]], written = 0;
    archsim_slots slots;
    ARCHSIM_TRY(archsim_hardware_node(hardware, archsim_hardware_element(hardware, *cores)->kind,
                                      node, &slots, s->run->err));
    fprintf(file, "rank %d=+n%d slot=", rank, node);
    for (size_t slot = 0; slot < slots.count && written < lane->slot_count; slot++) {
        if (slots.first + slots.offsets[slot] == cores[written])
            fprintf(file, "%s%zu", written++ ? "," : "", slot);
    }
    fputc('\n', file);
    return ARCHSIM_OK;
}

static archsim_status write_rankfile(const search *s)
{
    size_t size;
    free(s->mapped->rankfile);
    s->mapped->rankfile = NULL;
    FILE *file = open_memstream(&s->mapped->rankfile, &size);
    if (!file)
        return archsim_no_memory(s->run->err);
    archsim_status status = ARCHSIM_OK;
    for (int32_t rank = 0; rank < s->hierarchy.count && status == ARCHSIM_OK; rank++)
        status = write_rank(s, rank, file);
    bool failed = ferror(file);
    return fclose(file) != 0 || failed ? archsim_no_memory(s->run->err) : status;
}

/* The search must never make a run slower. The trial that shows it serves as the run itself. */
static archsim_status confirm(search *s)
{
    bool serves = archsim_trial_can_serve(s->run->options);
    archsim_result *trial;
    ARCHSIM_TRY(try_slots(s, s->best, serves ? ARCHSIM_TRY_AS_ASKED : 0, &trial));
    bool faster = trial && trial->makespan_s < s->mapped->unsearched_s;
    if (faster && serves)
        s->mapped->result = trial;
    else
        archsim_result_destroy(trial);
    if (faster)
        return ARCHSIM_OK;
    keep_block_order(s, (size_t)s->hierarchy.count);
    return write_rankfile(s);
}

static archsim_status find(search *s, const archsim_placement_request *request)
{
    const archsim_run_context *run = s->run;
    archsim_placement *placement = &s->mapped->placement;
    archsim_placement_request in_order = *request;
    in_order.mapping = NULL;
    ARCHSIM_TRY(archsim_map_processes(run->hardware, &in_order, placement, run->err));
    size_t count = placement->process_count;
    s->lanes = archsim_arena_copy(&s->arena, placement->lanes.items, count, sizeof *s->lanes);
    s->slots = archsim_arena_alloc(&s->arena, count, sizeof *s->slots);
    s->best = archsim_arena_alloc(&s->arena, count, sizeof *s->best);
    if (!s->lanes || !s->slots || !s->best)
        return archsim_no_memory(run->err);
    keep_block_order(s, count);

    archsim_status status = measure_traffic(s);
    if (status == ARCHSIM_ERR_CAPACITY) /* the run itself reports it, with advice */
        return ARCHSIM_OK;
    ARCHSIM_TRY(status);
    ARCHSIM_TRY(
        archsim_hierarchy_find(run->hardware, placement, &s->arena, &s->hierarchy, run->err));
    if (s->traffic.first[count] > 0)
        ARCHSIM_TRY(try_candidates(s));
    ARCHSIM_TRY(write_rankfile(s));
    if (s->briefly || is_large(s))
        ARCHSIM_TRY(confirm(s));
    assign_ranks(s, s->best);
    return ARCHSIM_OK;
}

archsim_status archsim_ranks_find(const archsim_run_context *run,
                                  const archsim_placement_request *request,
                                  archsim_mapping_result *mapped)
{
    search s = {.run = run, .mapped = mapped};
    mapped->method = "search";
    archsim_status status = find(&s, request);
    archsim_weighted_graph_clear(&s.traffic);
    archsim_arena_clear(&s.arena);
    free(s.search.hops.items);
    return status;
}
