#include "core/study/sweep/best_count.h"

#include <math.h>

#include "core/study/sweep/pick.h"

/* The search ends at this many times the nodes on which it last gained a worthwhile share. Work
 * that is dealt in whole slabs may gain nothing for a whole doubling. */
#define LOOKAHEAD 2.5
#define WORTHWHILE 0.01

#define TIE 1e-9

enum {
    WAVE = 2,         /* counts tried at once; fixed, so that --jobs changes nothing */
    FEWEST_NODES = 8, /* to try, since the first few may not make up for the network */
    REFINEMENTS = 12, /* more counts, between the best one's neighbours */
    MOST_CORES = 65536,
    SEARCH_ITERATIONS = 50 /* of a loop that does not fold; only the winner is run in full */
};

typedef struct {
    archsim_study_context *study;
    const archsim_choose_options *options;
    const archsim_evidence *evidence;
    int64_t node_cores, most_nodes;
    double charge; /* for a core-hour */
    bool whole_nodes;

    const archsim_case *best_case; /* NULL while none fits */
    archsim_rank best;
    const char *problem; /* of the last count that did not fit */
} search;

archsim_goal archsim_rank_goal(const archsim_rank *rank, archsim_goal wanted)
{
    if (rank->verdict == ARCHSIM_TOO_SLOW)
        return ARCHSIM_BY_TIME;
    return rank->verdict == ARCHSIM_TOO_DEAR ? ARCHSIM_BY_COST : wanted;
}

double archsim_rank_score(const archsim_rank *rank, archsim_goal goal)
{
    if (goal == ARCHSIM_BY_COST)
        return isnan(rank->cost) ? rank->core_hours : rank->cost;
    bool by_energy = goal == ARCHSIM_BY_ENERGY && !isnan(rank->energy_j);
    return by_energy ? rank->energy_j : rank->time.seconds;
}

/* The most nodes that an open queue gives; infinite if the machine names none. */
static double queue_limit(const archsim_batch *batch)
{
    double most = 0;
    for (size_t i = 0; i < batch->queue_count; i++) {
        if (!batch->queues[i].restricted && !batch->queues[i].kind)
            most = fmax(most, batch->queues[i].most_nodes);
    }
    return most > 0 ? most : INFINITY;
}

static archsim_status read_hardware(search *state, archsim_hardware *hardware, archsim_error *err)
{
    const archsim_batch *batch = archsim_hardware_batch(hardware);
    state->charge = batch->charge;
    state->whole_nodes = batch->whole_nodes;
    state->node_cores = state->most_nodes = 1;
    double nodes = (double)archsim_hardware_node_count(hardware, "cpu");
    if (nodes == 0)
        return ARCHSIM_OK;
    archsim_slots slots;
    ARCHSIM_TRY(archsim_hardware_node(hardware, "cpu", 0, &slots, err));
    state->node_cores = (int64_t)slots.count;
    nodes =
        fmin(archsim_machine_grows(state->study->machine) ? INFINITY : nodes, queue_limit(batch));
    state->most_nodes = (int64_t)fmax(fmin(nodes, MOST_CORES / (double)slots.count), 1);
    return ARCHSIM_OK;
}

static archsim_status survey(search *state, archsim_error *err)
{
    archsim_study_context *study = state->study;
    archsim_trial trial = archsim_case_of(study, state->evidence).trial;
    archsim_value *values;
    ARCHSIM_TRY(archsim_machine_values(study, archsim_trial_settings(&trial), &values, err));
    archsim_hardware *hardware;
    ARCHSIM_TRY(archsim_hardware_create(study->machine, values, &hardware, err));
    archsim_status status = read_hardware(state, hardware, err);
    archsim_hardware_destroy(hardware);
    return status;
}

static archsim_rank appraise(const search *state, const archsim_outcome *outcome,
                             archsim_forecast time)
{
    const archsim_choose_options *options = state->options;
    archsim_rank rank = {.cores = outcome->cores,
                         .nodes = outcome->nodes,
                         .time = time,
                         .energy_j = archsim_outcome_energy(outcome, time.seconds).total_j};
    int64_t charged = state->whole_nodes ? outcome->nodes * state->node_cores : outcome->cores;
    rank.core_hours = (double)charged * time.seconds / 3600;
    rank.cost = rank.core_hours * state->charge;
    if (options->deadline_s > 0 && time.seconds > options->deadline_s)
        rank.verdict = ARCHSIM_TOO_SLOW;
    else if (options->budget > 0 && rank.cost > options->budget)
        rank.verdict = ARCHSIM_TOO_DEAR;
    return rank;
}

/* Whether a beats b by more than a share. */
static bool beats(const search *state, const archsim_rank *a, const archsim_rank *b, double share)
{
    static const int standing[] = {
        [ARCHSIM_FITS] = 0, [ARCHSIM_TOO_DEAR] = 1, [ARCHSIM_TOO_SLOW] = 2};
    if (a->verdict != b->verdict)
        return standing[a->verdict] < standing[b->verdict];
    archsim_goal goal = archsim_rank_goal(a, state->options->goal);
    if (goal == ARCHSIM_BY_ENERGY && isnan(a->energy_j) != isnan(b->energy_j))
        return isnan(b->energy_j);
    double ratio = archsim_rank_score(a, goal) / archsim_rank_score(b, goal);
    if (fabs(ratio - 1) > TIE)
        return ratio < 1 - share;
    /* At one cost the faster is better, and at one time the cheaper. */
    return goal == ARCHSIM_BY_TIME ? a->core_hours < b->core_hours * (1 - TIE)
                                   : a->time.seconds < b->time.seconds * (1 - share - TIE);
}

static archsim_status try_counts(search *state, const int64_t *cores, size_t count,
                                 archsim_error *err)
{
    archsim_study_context *study = state->study;
    archsim_case *cases = archsim_workspace_alloc(&study->scratch, count, sizeof *cases);
    if (!cases)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        cases[i] = archsim_case_of(study, state->evidence);
        cases[i].trial.run.cores = cores[i];
        cases[i].trial.may_not_fit = true;
        if (!study->options.run.no_fold)
            cases[i].trial.run.sample_iterations = SEARCH_ITERATIONS;
    }
    ARCHSIM_TRY(archsim_cases_pick(study, cases, count, false, err));
    ARCHSIM_TRY(
        archsim_cases_simulate(study, archsim_machine_name(study->machine), cases, count, err));
    for (size_t i = 0; i < count; i++) {
        const archsim_outcome *outcome = &cases[i].outcome;
        if (*outcome->problem) {
            state->problem = outcome->problem;
            continue;
        }
        archsim_rank rank =
            appraise(state, outcome, (archsim_forecast){.seconds = outcome->makespan_s});
        if (!state->best_case || beats(state, &rank, &state->best, 0)) {
            state->best = rank;
            state->best_case = &cases[i];
        }
    }
    return ARCHSIM_OK;
}

/* 1, 2, 3, 4, 6, 8, 12... */
static int64_t next_rung(int64_t nodes)
{
    if (nodes < 2)
        return nodes + 1;
    return nodes % 3 == 0 ? nodes / 3 * 4 : nodes / 2 * 3;
}

static archsim_status refine(search *state, archsim_error *err)
{
    int64_t best = state->best.cores / state->node_cores;
    int64_t low = best * 2 / 3;
    int64_t high = best * 3 / 2 < state->most_nodes ? best * 3 / 2 : state->most_nodes;
    int64_t cores[REFINEMENTS + 2];
    size_t count = 0;
    for (int64_t i = 1, last = low; i <= REFINEMENTS; i++) {
        int64_t nodes = low + (high - low) * i / (REFINEMENTS + 1);
        if (nodes > last && nodes != best)
            cores[count++] = nodes * state->node_cores;
        last = nodes;
    }
    /* Many problems divide evenly only by a power of two, which seldom fills whole nodes. */
    int64_t power = (int64_t)1 << ilogb((double)state->best.cores);
    for (int64_t even = power; even <= 2 * power; even *= 2) {
        if (even > state->node_cores && even < state->most_nodes * state->node_cores &&
            even != state->best.cores)
            cores[count++] = even;
    }
    return try_counts(state, cores, count, err);
}

static archsim_status climb(search *state, archsim_error *err)
{
    double enough = FEWEST_NODES;
    for (int64_t nodes = 0; (double)nodes < enough && nodes < state->most_nodes;) {
        int64_t cores[WAVE];
        size_t count = 0;
        while (count < WAVE && nodes < state->most_nodes) {
            nodes = next_rung(nodes) < state->most_nodes ? next_rung(nodes) : state->most_nodes;
            cores[count++] = nodes * state->node_cores;
        }
        bool had_one = state->best_case != NULL;
        archsim_rank before = state->best;
        ARCHSIM_TRY(try_counts(state, cores, count, err));
        if (!had_one || beats(state, &state->best, &before, WORTHWHILE)) {
            int64_t gained_at = state->best_case ? state->best.cores / state->node_cores : nodes;
            enough = fmax(enough, LOOKAHEAD * (double)gained_at);
        }
    }
    return state->best_case ? refine(state, err) : ARCHSIM_OK;
}

static archsim_status try_all(search *state, archsim_error *err)
{
    const archsim_algorithm *algorithm = state->study->algorithm;
    if (state->options->core_count > 0)
        return try_counts(state, state->options->cores, state->options->core_count, err);
    bool fixed = algorithm->procs || algorithm->all_threads || algorithm->kind != ARCHSIM_PROGRAM;
    if (fixed || state->study->options.run.cores > 0)
        return try_counts(state, &state->study->options.run.cores, 1, err);
    return climb(state, err);
}

static const char *remark_on(const search *state, const archsim_rank *rank)
{
    const archsim_choose_options *options = state->options;
    if (rank->verdict == ARCHSIM_TOO_SLOW)
        return "misses the deadline";
    if (rank->verdict == ARCHSIM_TOO_DEAR)
        return "over the budget";
    if (isnan(rank->cost) && (options->budget > 0 || options->goal == ARCHSIM_BY_COST))
        return "states no price";
    if (isnan(rank->energy_j) && options->goal == ARCHSIM_BY_ENERGY)
        return "states no power";
    if (options->deadline_s > 0 && rank->time.high_s > options->deadline_s)
        return "may miss the deadline";
    if (options->budget > 0 &&
        rank->cost * rank->time.high_s > options->budget * rank->time.seconds)
        return "may go over the budget";
    return "";
}

archsim_status archsim_find_best_count(archsim_study_context *study,
                                       const archsim_choose_options *options, archsim_rank *rank,
                                       archsim_error *err)
{
    search state = {.study = study, .options = options};
    ARCHSIM_TRY(archsim_evidence_of(study, study->options.calibration, &state.evidence, err));
    ARCHSIM_TRY(survey(&state, err));
    ARCHSIM_TRY(try_all(&state, err));
    const char *name = archsim_workspace_text(study->space, archsim_machine_name(study->machine));
    if (!state.best_case) {
        *rank = (archsim_rank){
            .machine = name,
            .verdict = ARCHSIM_DOES_NOT_FIT,
            .remark = archsim_workspace_printf(study->space, "does not fit: %s", state.problem),
            .cost = NAN,
            .energy_j = NAN};
        return ARCHSIM_OK;
    }
    archsim_case best = *state.best_case;
    best.trial.run.sample_iterations = study->options.run.sample_iterations;
    if (best.outcome.sampled)
        ARCHSIM_TRY(archsim_cases_simulate(study, name, &best, 1, err));
    ARCHSIM_TRY(archsim_cases_assess(study, &best, 1, err));
    *rank = appraise(&state, &best.outcome, best.forecast);
    rank->machine = name;
    rank->remark = remark_on(&state, rank);
    if (best.furthest && !archsim_evidence_applied(state.evidence)->carried)
        archsim_workspace_note(study->space, "Extrapolated on %s: %s.", name, best.furthest);
    return ARCHSIM_OK;
}
