#include "core/study/sweep/counts.h"

#include <math.h>

#include "core/study/sweep/pick.h"

/* The climb ends at this many times the nodes on which it last gained a worthwhile share. Work
 * that is dealt in whole slabs may gain nothing for a whole doubling. */
#define LOOKAHEAD 2.5
#define WORTHWHILE 0.01

#define TIE 1e-9

enum {
    WAVE = 2,         /* counts tried at once; fixed, so that --jobs changes nothing */
    FEWEST_NODES = 8, /* to try, since the first few may not make up for the network */
    MOST_GUESSES = 6, /* in one round of refining */
    MOST_ROUNDS = 12,
    OWN_COUNTS = 256, /* more than two climbs, a node's powers of two and all rounds take */
    REFUSALS = 1 << ARCHSIM_ERR_INPUT | 1 << ARCHSIM_ERR_LIMIT | 1 << ARCHSIM_ERR_DEADLOCK
};

bool archsim_algorithm_scales(const archsim_algorithm *algorithm)
{
    return !algorithm->procs || algorithm->all_threads ||
           archsim_expr_reads_global(algorithm->procs, ARCHSIM_GLOBAL_CORES);
}

archsim_goal archsim_rank_goal(const archsim_rank *rank, archsim_goal wanted)
{
    if (rank->verdict == ARCHSIM_TOO_SLOW)
        return ARCHSIM_BY_TIME;
    return rank->verdict == ARCHSIM_TOO_DEAR ? ARCHSIM_BY_COST : wanted;
}

double archsim_rank_score(const archsim_rank *rank, archsim_goal goal)
{
    if (goal == ARCHSIM_BY_COST)
        return rank->bill.amount;
    bool by_energy = goal == ARCHSIM_BY_ENERGY && !isnan(rank->energy_j);
    return by_energy ? rank->energy_j : rank->time.seconds;
}

archsim_status archsim_counts_open(archsim_study_context *study, const archsim_choose_options *aim,
                                   const archsim_case *start, size_t listed,
                                   archsim_count_search *search, archsim_error *err)
{
    *search = (archsim_count_search){.study = study, .aim = aim, .start = *start};
    search->start.trial.may_not_fit = true;
    search->tried =
        archsim_workspace_alloc(&study->scratch, listed + OWN_COUNTS, sizeof(archsim_case *));
    if (!search->tried)
        return archsim_no_memory(err);
    return archsim_tariff_survey(study, archsim_trial_settings(&start->trial), &search->tariff,
                                 err);
}

archsim_rank archsim_counts_appraise(const archsim_count_search *search,
                                     const archsim_outcome *outcome, archsim_forecast time)
{
    archsim_rank rank = {.cores = outcome->cores,
                         .nodes = outcome->nodes,
                         .time = time,
                         .energy_j = archsim_outcome_energy(outcome, time.seconds).total_j,
                         .bill = archsim_tariff_bill(&search->tariff, outcome, time.seconds),
                         .processor = archsim_processor_name(search->tariff.node.accelerator)};
    rank.core_hours = rank.bill.hours;
    rank.cost = rank.bill.priced ? rank.bill.amount : NAN;
    if (search->aim->deadline_s > 0 && time.seconds > search->aim->deadline_s)
        rank.verdict = ARCHSIM_TOO_SLOW;
    else if (search->aim->budget > 0 && rank.cost > search->aim->budget)
        rank.verdict = ARCHSIM_TOO_DEAR;
    return rank;
}

/* Whether a beats b by more than a share. */
static bool beats(const archsim_count_search *search, const archsim_rank *a, const archsim_rank *b,
                  double share)
{
    static const int standing[] = {
        [ARCHSIM_FITS] = 0, [ARCHSIM_TOO_DEAR] = 1, [ARCHSIM_TOO_SLOW] = 2};
    if (a->verdict != b->verdict)
        return standing[a->verdict] < standing[b->verdict];
    archsim_goal goal = archsim_rank_goal(a, search->aim->goal);
    if (goal == ARCHSIM_BY_ENERGY && isnan(a->energy_j) != isnan(b->energy_j))
        return isnan(b->energy_j);
    double ratio = archsim_rank_score(a, goal) / archsim_rank_score(b, goal);
    if (fabs(ratio - 1) > TIE)
        return ratio < 1 - share;
    /* At one cost the faster is better, and at one time the cheaper. */
    return goal == ARCHSIM_BY_TIME ? a->bill.amount < b->bill.amount * (1 - TIE)
                                   : a->time.seconds < b->time.seconds * (1 - share - TIE);
}

static int64_t cores_of(const archsim_case *one)
{
    return one->trial.run.cores;
}

void archsim_counts_add(archsim_count_search *search, archsim_case *simulated)
{
    size_t at = search->tried_count++;
    for (; at > 0 && cores_of(search->tried[at - 1]) > cores_of(simulated); at--)
        search->tried[at] = search->tried[at - 1];
    search->tried[at] = simulated;
    const archsim_outcome *outcome = &simulated->outcome;
    if (*outcome->problem)
        return;
    archsim_rank rank = archsim_counts_appraise(search, outcome,
                                                (archsim_forecast){.seconds = outcome->makespan_s});
    if (!search->best || beats(search, &rank, &search->best_rank, 0)) {
        search->best_rank = rank;
        search->best = simulated;
    }
}

static archsim_status simulate(archsim_count_search *search, const int64_t *cores, size_t count,
                               unsigned refusals, archsim_error *err)
{
    archsim_study_context *study = search->study;
    archsim_case *cases = archsim_workspace_alloc(&study->scratch, count, sizeof *cases);
    if (!cases)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        cases[i] = search->start;
        cases[i].trial.run.cores = cores[i];
        cases[i].trial.refusals = refusals;
    }
    ARCHSIM_TRY(archsim_cases_pick(study, cases, count, false, err));
    ARCHSIM_TRY(
        archsim_cases_simulate(study, archsim_machine_name(study->machine), cases, count, err));
    for (size_t i = 0; i < count; i++)
        archsim_counts_add(search, &cases[i]);
    return ARCHSIM_OK;
}

archsim_status archsim_counts_try(archsim_count_search *search, const int64_t *cores, size_t count,
                                  archsim_error *err)
{
    return simulate(search, cores, count, 0, err);
}

static int64_t threads_of(const archsim_count_search *search)
{
    int64_t threads = search->start.trial.run.threads;
    return threads > 0 && !search->study->algorithm->all_threads ? threads : 1;
}

/* The cores that a run uses of each node. */
static int64_t node_step(const archsim_count_search *search)
{
    int64_t threads = threads_of(search), most = search->start.trial.run.per_node;
    int64_t processes = search->tariff.node.slots / threads;
    processes = most > 0 && most < processes ? most : processes;
    return (processes > 1 ? processes : 1) * threads;
}

static bool was_tried(const archsim_count_search *search, int64_t cores)
{
    for (size_t i = 0; i < search->tried_count; i++) {
        if (cores_of(search->tried[i]) == cores)
            return true;
    }
    return false;
}

/* 1, 2, 3, 4, 6, 8, 12... */
static int64_t next_rung(int64_t nodes)
{
    if (nodes < 2)
        return nodes + 1;
    return nodes % 3 == 0 ? nodes / 3 * 4 : nodes / 2 * 3;
}

static archsim_status climb_by(archsim_count_search *search, int64_t step, archsim_error *err)
{
    int64_t most = search->study->algorithm->all_threads ? 1 : search->tariff.most_nodes;
    double enough = FEWEST_NODES;
    for (int64_t nodes = 0; (double)nodes < enough && nodes < most;) {
        int64_t cores[WAVE];
        size_t count = 0;
        while (count < WAVE && nodes < most) {
            nodes = next_rung(nodes) < most ? next_rung(nodes) : most;
            cores[count++] = nodes * step;
        }
        bool had_one = search->best != NULL;
        archsim_rank before = search->best_rank;
        ARCHSIM_TRY(simulate(search, cores, count, REFUSALS, err));
        if (!had_one || beats(search, &search->best_rank, &before, WORTHWHILE)) {
            int64_t gained_at = search->best ? search->best_rank.cores / step : nodes;
            enough = fmax(enough, LOOKAHEAD * (double)gained_at);
        }
    }
    return ARCHSIM_OK;
}

static const archsim_case *first_refused(const archsim_count_search *search)
{
    for (size_t i = 0; i < search->tried_count; i++) {
        if (search->tried[i]->outcome.refused)
            return search->tried[i];
    }
    return NULL;
}

/* A best count at the end of the search is not where the algorithm stops scaling. */
static void note_end(const archsim_count_search *search)
{
    const archsim_tariff *tariff = &search->tariff;
    if (search->best && search->best_rank.nodes == tariff->most_nodes &&
        tariff->most_nodes < tariff->node.count)
        archsim_workspace_note(
            search->study->space, "On %s, no more than %s nodes were tried, the limit of %s.",
            archsim_machine_name(search->study->machine),
            archsim_count_text((double)tariff->most_nodes).text,
            tariff->widest_nodes > (double)tariff->most_nodes ? "a search without -n"
                                                              : "the widest open queue");
}

archsim_status archsim_counts_climb(archsim_count_search *search, archsim_error *err)
{
    int64_t step = node_step(search), threads = threads_of(search);
    ARCHSIM_TRY(climb_by(search, step, err));
    note_end(search);
    const archsim_case *refused = first_refused(search);
    if (!refused)
        return ARCHSIM_OK;
    /* Some algorithms take only a power of two, which seldom fills whole nodes. */
    int64_t processes = step / threads, even = threads << ilogb((double)processes);
    if (!search->best && even != step)
        ARCHSIM_TRY(climb_by(search, even, err));
    if (!search->best) /* so the fault is not the count's, and this reports it */
        return archsim_counts_try(search, &refused->trial.run.cores, 1, err);
    archsim_workspace_note(search->study->space, "Counts that cannot run were skipped, as %s: %s",
                           archsim_count_text((double)cores_of(refused)).text,
                           refused->outcome.problem);
    return ARCHSIM_OK;
}

archsim_status archsim_counts_within_node(archsim_count_search *search, archsim_error *err)
{
    int64_t cores[64];
    size_t count = 0;
    for (int64_t some = threads_of(search); some < node_step(search); some *= 2) {
        if (!was_tried(search, some))
            cores[count++] = some;
    }
    return simulate(search, cores, count, REFUSALS, err);
}

typedef struct {
    const archsim_count_search *search;
    int64_t cores[MOST_GUESSES];
    size_t count;
} guesses;

/* No count is faster than perfect scaling from the most efficient one below it would make it. */
static bool may_be_faster(const archsim_count_search *search, int64_t cores)
{
    double least_s = INFINITY;
    for (size_t i = 0; i < search->tried_count && cores_of(search->tried[i]) < cores; i++) {
        const archsim_outcome *outcome = &search->tried[i]->outcome;
        if (!*outcome->problem)
            least_s = fmin(least_s, outcome->makespan_s * (double)outcome->cores / (double)cores);
    }
    return isinf(least_s) || least_s < search->best_rank.time.seconds;
}

static bool seeks_speed(const archsim_count_search *search)
{
    return search->aim->goal == ARCHSIM_BY_TIME && search->aim->budget == 0;
}

static void guess(guesses *next, int64_t cores)
{
    const archsim_count_search *search = next->search;
    bool is_new = next->count < MOST_GUESSES && cores > cores_of(search->tried[0]) &&
                  cores < cores_of(search->tried[search->tried_count - 1]) &&
                  cores % threads_of(search) == 0 && !was_tried(search, cores);
    for (size_t i = 0; i < next->count; i++)
        is_new &= next->cores[i] != cores;
    if (is_new && (!seeks_speed(search) || may_be_faster(search, cores)))
        next->cores[next->count++] = cores;
}

static void guess_between(guesses *next, const archsim_case *low, const archsim_case *high,
                          double factor)
{
    double from = (double)cores_of(low), to = (double)cores_of(high);
    int64_t step = node_step(next->search);
    step = cores_of(low) < step ? threads_of(next->search) : step;
    if (to > factor * from)
        guess(next, step * llround(sqrt(from * to) / (double)step));
}

/* Many problems divide evenly only by a power of two, or among the ranks that now have work. */
static void guess_even(guesses *next)
{
    const archsim_count_search *search = next->search;
    int64_t best = cores_of(search->best), power = (int64_t)1 << ilogb((double)best);
    guess(next, power);
    guess(next, 2 * power);
    for (size_t i = 0; i < search->tried_count; i++) {
        const archsim_outcome *outcome = &search->tried[i]->outcome;
        if (outcome->waiting.idle_processes > 0 && outcome->cores >= best &&
            outcome->cores <= 4 * best)
            guess(next, (outcome->processes - outcome->waiting.idle_processes) * outcome->threads);
    }
}

archsim_status archsim_counts_refine(archsim_count_search *search, double factor,
                                     archsim_error *err)
{
    for (int round = 0; search->best && round < MOST_ROUNDS; round++) {
        size_t at = 0, last = search->tried_count - 1;
        while (search->tried[at] != search->best)
            at++;
        guesses next = {.search = search};
        if (at < last)
            guess_between(&next, search->best, search->tried[at + 1], factor);
        /* After a last step that was more than half efficient, the best count is not below it. */
        const archsim_case *below = search->tried[at > 0 ? at - 1 : 0];
        if (at < last || !seeks_speed(search) ||
            below->outcome.makespan_s * (double)cores_of(below) <
                search->best->outcome.makespan_s * (double)cores_of(search->best) / 2)
            guess_between(&next, below, search->best, factor);
        guess_even(&next);
        if (next.count == 0)
            break;
        ARCHSIM_TRY(simulate(search, next.cores, next.count, REFUSALS, err));
    }
    return ARCHSIM_OK;
}
