/* Ranking machines. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/machine/power.h"
#include "core/study/sweep/counts.h"
#include "core/study/sweep/pick.h"
#include "core/study/sweep/series.h"

#define FINEST 1.04 /* the factor between counts at which the search ends */

typedef struct {
    archsim_rank rank;
    archsim_case best; /* for its interval; what it points to is gone */
} entry;

typedef struct {
    const archsim_algorithm *algorithm;
    const archsim_candidate *candidates;
    size_t count;
    const archsim_choose_options *options;
    archsim_workspace *space;
    entry *entries;
    archsim_subject *subject;
    archsim_used_value *values; /* the subject's */
    size_t value_room;
} contest;

static const archsim_algorithm *algorithm_of(const contest *all, size_t candidate)
{
    const archsim_algorithm *own = all->candidates[candidate].algorithm;
    return own ? own : all->algorithm;
}

static archsim_status find_setting(const contest *all, size_t candidate, const char *name,
                                   archsim_error *err)
{
    archsim_param_ref ref;
    return archsim_params_find(archsim_machine_params(all->candidates[candidate].machine),
                               &algorithm_of(all, candidate)->params, name, &ref, err);
}

/* A name that is in both files is passed on too, for the simulator to refuse. */
static bool applies(const contest *all, size_t candidate, const char *name)
{
    archsim_param_ref ref;
    return find_setting(all, candidate, name, NULL) == ARCHSIM_OK ||
           archsim_params_find(NULL, &algorithm_of(all, candidate)->params, name, &ref, NULL) ==
               ARCHSIM_OK;
}

static archsim_status check(const contest *all, archsim_error *err)
{
    const archsim_choose_options *options = all->options;
    if (all->count == 0)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "there is no machine to choose from");
    size_t powered = 0;
    while (powered < all->count && !archsim_machine_states_power(all->candidates[powered].machine))
        powered++;
    if (options->goal == ARCHSIM_BY_ENERGY && powered == all->count)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "no machine states its power; add <power idle=\"...\" full=\"...\"/> "
                            "to its node, as 'archsim power' writes it, or rank by time or cost");
    for (size_t i = 0; i < options->study.run.setting_count; i++) {
        const char *name = options->study.run.settings[i].name;
        size_t candidate = 0;
        while (candidate < all->count && !applies(all, candidate, name))
            candidate++;
        if (candidate == all->count)
            return find_setting(all, 0, name, err);
    }
    return ARCHSIM_OK;
}

/* A calibrated time beside an uncalibrated one would be no fair race, so the others borrow one. */
static const archsim_calibration *calibration_for(const contest *all, size_t candidate)
{
    const archsim_calibration *calibration = all->candidates[candidate].calibration;
    const archsim_algorithm *algorithm = algorithm_of(all, candidate);
    if (!calibration && algorithm == all->algorithm)
        calibration = all->options->study.calibration;
    for (size_t i = 0; !calibration && i < all->count; i++)
        calibration = algorithm_of(all, i) == algorithm ? all->candidates[i].calibration : NULL;
    return calibration;
}

/* The problem, and what -D set; the machines' other values differ from one to the next. */
static void list_values(const contest *all, archsim_study_context *study, const archsim_case *best)
{
    archsim_subject own, *subject = all->subject;
    archsim_subject_fill(study, archsim_evidence_applied(best->evidence), &best->values,
                         (archsim_settings){0}, &own);
    subject->assumed_speeds |= own.assumed_speeds;
    subject->assumed_power |= own.assumed_power;
    for (const archsim_used_value *value = own.values; value < own.values + own.value_count;
         value++) {
        archsim_param_ref ref;
        bool wanted = value->from == ARCHSIM_FROM_SETTING ||
                      (!value->of_machine && value->from != ARCHSIM_FROM_CALIBRATION &&
                       archsim_study_find(study, value->name, &ref) &&
                       !archsim_study_param(study, ref)->takes_fastest);
        for (size_t i = 0; i < subject->value_count; i++)
            wanted &= strcmp(all->values[i].name, value->name) != 0;
        if (wanted && subject->value_count < all->value_room)
            all->values[subject->value_count++] = *value;
    }
}

static archsim_status try_counts(archsim_count_search *search, archsim_error *err)
{
    const archsim_study_context *study = search->study;
    const archsim_algorithm *algorithm = study->algorithm;
    if (search->aim->core_count > 0)
        return archsim_counts_try(search, search->aim->cores, search->aim->core_count, err);
    if (!archsim_algorithm_scales(algorithm) || algorithm->all_threads ||
        algorithm->kind != ARCHSIM_PROGRAM || study->options.run.cores > 0)
        return archsim_counts_try(search, &study->options.run.cores, 1, err);
    ARCHSIM_TRY(archsim_counts_climb(search, err));
    if (search->tariff.node.accelerator)
        ARCHSIM_TRY(archsim_counts_within_node(search, err));
    return archsim_counts_refine(search, FINEST, err);
}

static void find_cheapest(const archsim_count_search *search, archsim_rank *rank)
{
    archsim_rank cheapest = *rank;
    for (size_t i = 0; i < search->tried_count; i++) {
        const archsim_outcome *outcome = &search->tried[i]->outcome;
        if (*outcome->problem || outcome->cores == rank->cores)
            continue;
        archsim_rank other = archsim_counts_appraise(
            search, outcome, (archsim_forecast){.seconds = outcome->makespan_s});
        if (other.verdict != ARCHSIM_TOO_SLOW &&
            other.bill.amount < cheapest.bill.amount * (1 - 1e-9))
            cheapest = other;
    }
    rank->cheapest.cores = cheapest.cores;
    rank->cheapest.seconds = cheapest.time.seconds;
    rank->cheapest.bill = cheapest.bill;
}

static const char *remark_on(const archsim_count_search *search, const archsim_rank *rank)
{
    const archsim_choose_options *options = search->aim;
    if (rank->verdict == ARCHSIM_TOO_SLOW)
        return "misses the deadline";
    if (rank->verdict == ARCHSIM_TOO_DEAR)
        return "over the budget";
    if ((double)rank->nodes > search->tariff.widest_nodes)
        return "no open queue takes so many nodes";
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

static archsim_status rank_machine(const contest *all, archsim_study_context *study, entry *out,
                                   archsim_error *err)
{
    const archsim_evidence *evidence;
    ARCHSIM_TRY(archsim_evidence_of(study, study->options.calibration, &evidence, err));
    archsim_case start = archsim_case_of(study, evidence);
    archsim_count_search search;
    ARCHSIM_TRY(
        archsim_counts_open(study, all->options, &start, all->options->core_count, &search, err));
    ARCHSIM_TRY(try_counts(&search, err));
    const char *name = archsim_workspace_text(all->space, archsim_machine_name(study->machine));
    archsim_case *best = search.best;
    if (!best) {
        const char *problem = search.tried[search.tried_count - 1]->outcome.problem;
        out->rank = (archsim_rank){
            .machine = name,
            .verdict = ARCHSIM_DOES_NOT_FIT,
            .remark = archsim_workspace_printf(all->space, "does not fit: %s", problem),
            .cost = NAN,
            .energy_j = NAN};
        return ARCHSIM_OK;
    }
    ARCHSIM_TRY(archsim_cases_assess(study, best, 1, err));
    *out = (entry){archsim_counts_appraise(&search, &best->outcome, best->forecast), *best};
    out->rank.machine = name;
    out->rank.picks = archsim_workspace_text(all->space, archsim_case_picks(study, best));
    out->rank.remark = remark_on(&search, &out->rank);
    find_cheapest(&search, &out->rank);
    if (all->subject) /* there is none yet while the shortlist is made */
        list_values(all, study, best);
    if (best->furthest && !archsim_evidence_applied(evidence)->carried)
        archsim_workspace_note(all->space, "Extrapolated on %s: %s.", name, best->furthest);
    return ARCHSIM_OK;
}

static archsim_status enter(const contest *all, size_t candidate, archsim_error *err)
{
    archsim_study_options options = all->options->study;
    archsim_setting *own =
        archsim_workspace_alloc(all->space, options.run.setting_count, sizeof *own);
    if (!own)
        return archsim_no_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < options.run.setting_count; i++) {
        if (applies(all, candidate, options.run.settings[i].name))
            own[count++] = options.run.settings[i];
    }
    options.run.settings = own;
    options.run.setting_count = count;
    options.calibration = calibration_for(all, candidate);
    archsim_study_context study;
    archsim_status status =
        archsim_study_open(&study, all->candidates[candidate].machine, algorithm_of(all, candidate),
                           &options, all->space, err);
    if (status == ARCHSIM_OK)
        status = rank_machine(all, &study, &all->entries[candidate], err);
    archsim_study_close(&study);
    all->entries[candidate].rank.algorithm =
        archsim_workspace_text(all->space, algorithm_of(all, candidate)->name);
    return status;
}

/* Those that meet the limits come first; then those that state a price or a power, if need be. */
static int tier(const archsim_rank *rank, const archsim_choose_options *options)
{
    bool needs_price =
        options->goal == ARCHSIM_BY_COST || (options->budget > 0 && rank->verdict == ARCHSIM_FITS);
    bool unstated = (needs_price && isnan(rank->cost)) ||
                    (options->goal == ARCHSIM_BY_ENERGY && isnan(rank->energy_j));
    return 2 * (int)rank->verdict + unstated;
}

static int compare_ranks(const archsim_rank *a, const archsim_rank *b,
                         const archsim_choose_options *options)
{
    if (tier(a, options) != tier(b, options))
        return tier(a, options) - tier(b, options);
    archsim_goal goal = archsim_rank_goal(a, options->goal);
    double a_score = archsim_rank_score(a, goal);
    double b_score = archsim_rank_score(b, goal);
    return a_score != b_score ? (a_score > b_score) - (a_score < b_score)
                              : strcmp(a->machine, b->machine);
}

static int compare_entries(const void *left, const void *right, void *all)
{
    return compare_ranks(&((const entry *)left)->rank, &((const entry *)right)->rank,
                         ((const contest *)all)->options);
}

static void mark_close(archsim_workspace *space, archsim_rank *rank, const char *others)
{
    rank->too_close = true;
    rank->remark = archsim_workspace_join(
        space, rank->remark, "; ",
        archsim_workspace_printf(space, "too close to call with %s", others));
}

/* Returns the names of those that may be as good as the winner. */
static const char *find_rivals(const contest *all)
{
    archsim_goal goal = all->options->goal;
    entry *winner = all->entries;
    const char *rivals = "";
    for (entry *one = winner; winner->rank.verdict == ARCHSIM_FITS && one < winner + all->count;
         one++) {
        archsim_rank *rank = &one->rank;
        double best = archsim_rank_score(&winner->rank, goal);
        if (tier(rank, all->options) != tier(&winner->rank, all->options))
            continue;
        rank->behind = archsim_ratio_between(best > 0 ? archsim_rank_score(rank, goal) / best : 1,
                                             &one->best, &winner->best);
        if (one == winner || !archsim_ratio_is_close(rank->behind))
            continue;
        mark_close(all->space, rank, winner->rank.machine);
        rivals = archsim_workspace_join(all->space, rivals, ", ", rank->machine);
    }
    if (*rivals)
        mark_close(all->space, &winner->rank, rivals);
    return rivals;
}

static const char *answer(const contest *all)
{
    const archsim_rank *winner = &all->entries->rank;
    if (winner->verdict == ARCHSIM_DOES_NOT_FIT)
        return archsim_workspace_printf(all->space, "%s does not fit any of these machines.",
                                        all->algorithm->name);
    const archsim_bill *bill = &winner->bill;
    const char *figures = archsim_workspace_printf(
        all->space, "%s on %s %s%s, at a cost of %s%s%s",
        archsim_duration_text(winner->time.seconds).text,
        archsim_count_text((double)winner->cores).text, winner->processor,
        winner->cores == 1 ? "" : "s", archsim_charge_text(bill->amount).text,
        bill->unit ? " " : "", bill->unit ? bill->unit : "");
    bool by_energy = all->options->goal == ARCHSIM_BY_ENERGY && !isnan(winner->energy_j);
    if (by_energy)
        figures = archsim_workspace_printf(
            all->space, "%s%s in %s",
            archsim_quantity_format(winner->energy_j, ARCHSIM_ENERGY).text,
            all->subject->assumed_power ? " at assumed power," : "", figures);
    if (winner->verdict != ARCHSIM_FITS)
        return archsim_workspace_printf(
            all->space, "No machine meets the %s; %s comes nearest, with %s.",
            winner->verdict == ARCHSIM_TOO_SLOW ? "deadline" : "budget", winner->machine, figures);
    const char *rivals = find_rivals(all);
    const char *merit = all->options->goal == ARCHSIM_BY_COST ? "is cheapest" : "is fastest";
    bool of_several = false;
    for (size_t i = 0; i < all->count; i++)
        of_several |= algorithm_of(all, i) != algorithm_of(all, 0);
    const char *who = of_several ? archsim_workspace_printf(all->space, "%s on %s",
                                                            winner->algorithm, winner->machine)
                                 : archsim_workspace_printf(all->space, "For %s, %s",
                                                            winner->algorithm, winner->machine);
    return archsim_workspace_printf(all->space, "%s %s: %s%s%s.", who,
                                    by_energy ? "takes the least energy" : merit, figures,
                                    *rivals ? "; but it is too close to call with " : "", rivals);
}

/* At the slow end of their intervals, so that a guess must win clearly over a measurement. */
static bool is_safer(const contest *all, const archsim_rank *a, const archsim_rank *b)
{
    archsim_rank slow[] = {*a, *b};
    for (archsim_rank *rank = slow; rank < slow + 2; rank++) {
        double stretch = rank->time.high_s > 0 ? rank->time.high_s / rank->time.seconds : 1;
        rank->time.seconds *= stretch;
        rank->bill.amount *= stretch;
        rank->energy_j *= stretch;
    }
    return compare_ranks(&slow[0], &slow[1], all->options) < 0;
}

/* Of one machine's candidates, from `first` up to `end`. Their notes are dropped with them. */
static archsim_status find_best(contest all, size_t first, size_t end, size_t *best,
                                archsim_error *err)
{
    all.entries = archsim_workspace_create(end * sizeof *all.entries, &all.space);
    if (!all.entries)
        return archsim_no_memory(err);
    archsim_status status = ARCHSIM_OK;
    for (size_t i = *best = first; end > first + 1 && i < end && status == ARCHSIM_OK; i++) {
        status = enter(&all, i, err);
        if (status == ARCHSIM_OK && is_safer(&all, &all.entries[i].rank, &all.entries[*best].rank))
            *best = i;
    }
    archsim_workspace_destroy(all.entries);
    return status;
}

/* Leave each machine its best algorithm. */
static archsim_status shortlist(contest *all, archsim_error *err)
{
    archsim_candidate *kept = archsim_workspace_alloc(all->space, all->count, sizeof *kept);
    if (!kept)
        return archsim_no_memory(err);
    size_t count = 0;
    for (size_t first = 0, end = 1, best; first < all->count; first = end++) {
        while (end < all->count && all->candidates[end].machine == all->candidates[first].machine &&
               algorithm_of(all, end) != algorithm_of(all, first))
            end++;
        ARCHSIM_TRY(find_best(*all, first, end, &best, err));
        kept[count++] = (archsim_candidate){all->candidates[best].machine,
                                            calibration_for(all, best), algorithm_of(all, best)};
    }
    all->candidates = kept;
    all->count = count;
    return ARCHSIM_OK;
}

/* Allocations of node-hours on one machine and core-hours on another meet in core-hours. */
static bool bill_in_core_hours(const contest *all)
{
    for (const entry *one = all->entries; one < all->entries + all->count; one++) {
        const archsim_bill *bill = &one->rank.bill;
        if (bill->priced && (!bill->unit || !strstr(bill->unit, "-hours") ||
                             strcmp(one->rank.processor, "core") != 0))
            return false;
    }
    for (entry *one = all->entries; one < all->entries + all->count; one++) {
        archsim_bill *bills[] = {&one->rank.bill, &one->rank.cheapest.bill};
        for (size_t i = 0; one->rank.bill.priced && i < ARCHSIM_COUNT(bills); i++)
            *bills[i] = (archsim_bill){bills[i]->hours, "core-hours", true, bills[i]->hours};
        one->rank.cost = one->rank.bill.priced ? one->rank.bill.amount : NAN;
    }
    return true;
}

static archsim_status check_units(const contest *all, archsim_error *err)
{
    const archsim_rank *first = NULL;
    if (all->options->goal != ARCHSIM_BY_COST && all->options->budget == 0)
        return ARCHSIM_OK;
    for (const entry *one = all->entries; one < all->entries + all->count; one++) {
        const archsim_rank *rank = &one->rank;
        if (!rank->bill.priced || !rank->bill.unit)
            continue;
        first = first ? first : rank;
        if (strcasecmp(first->bill.unit, rank->bill.unit) != 0 &&
            (all->options->budget > 0 || !bill_in_core_hours(all)))
            return archsim_fail(err, ARCHSIM_ERR_INPUT,
                                "%s bills in %s and %s in %s, so their costs do not compare; state "
                                "both charges in one unit, as in <batch charge=\"0.01\" "
                                "unit=\"EUR\">",
                                first->machine, first->bill.unit, rank->machine, rank->bill.unit);
    }
    return ARCHSIM_OK;
}

static archsim_status choose(contest *all, archsim_choice *choice, archsim_error *err)
{
    const archsim_choose_options *options = all->options;
    ARCHSIM_TRY(check(all, err));
    ARCHSIM_TRY(shortlist(all, err));
    archsim_rank *ranking = archsim_workspace_alloc(all->space, all->count, sizeof *ranking);
    all->entries = archsim_workspace_alloc(all->space, all->count, sizeof *all->entries);
    all->value_room = 2 * (options->study.run.setting_count + all->algorithm->params.list.count);
    all->values = archsim_workspace_alloc(all->space, all->value_room, sizeof *all->values);
    all->subject = &choice->subject;
    if (!ranking || !all->entries || !all->values)
        return archsim_no_memory(err);
    *choice = (archsim_choice){
        .subject = {.machine = "",
                    .algorithm = archsim_workspace_text(all->space, all->algorithm->name),
                    .values = all->values,
                    .seed = options->study.run.seed,
                    .samples = options->study.samples},
        .goal = options->goal,
        .deadline_s = options->deadline_s,
        .budget = options->budget,
        .ranking = ranking,
        .rank_count = all->count};
    for (size_t i = 0; i < all->count; i++) {
        ARCHSIM_TRY(enter(all, i, err));
        choice->subject.machine = archsim_workspace_join(all->space, choice->subject.machine, ", ",
                                                         all->entries[i].rank.machine);
    }
    ARCHSIM_TRY(check_units(all, err));
    qsort_r(all->entries, all->count, sizeof *all->entries, compare_entries, all);
    choice->subject.algorithm = all->entries->rank.algorithm;
    choice->answer = answer(all);
    for (size_t i = 0; i < all->count; i++)
        ranking[i] = all->entries[i].rank;
    choice->subject.processor = ranking->processor;
    return archsim_workspace_finish(all->space, &choice->subject, err);
}

archsim_status archsim_choose(const archsim_algorithm *algorithm,
                              const archsim_candidate *candidates, size_t candidate_count,
                              const archsim_choose_options *options, archsim_choice **out,
                              archsim_error *err)
{
    contest all = {algorithm, candidates, candidate_count, .options = options};
    *out = archsim_workspace_create(sizeof **out, &all.space);
    archsim_status status = *out ? choose(&all, *out, err) : archsim_no_memory(err);
    if (status != ARCHSIM_OK) {
        archsim_choice_destroy(*out);
        *out = NULL;
    }
    return status;
}

void archsim_choice_destroy(archsim_choice *choice)
{
    archsim_workspace_destroy(choice);
}
