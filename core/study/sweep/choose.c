/* Ranking machines. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/machine/power.h"
#include "core/study/sweep/best_count.h"

typedef struct {
    const archsim_algorithm *algorithm;
    const archsim_candidate *candidates;
    size_t count;
    const archsim_choose_options *options;
    archsim_workspace *space;
    archsim_rank *ranking;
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

/* What -D set, each once; the other values differ from machine to machine. */
static archsim_status list_settings(archsim_study_context *study, archsim_used_value *values,
                                    size_t *count, archsim_error *err)
{
    archsim_settings defines = archsim_study_defines(study);
    for (size_t i = 0; i < defines.count; i++) {
        archsim_param_ref ref;
        archsim_value value;
        if (!archsim_study_find(study, defines.items[i].name, &ref))
            continue;
        ARCHSIM_TRY(
            archsim_param_value(archsim_study_param(study, ref), &defines.items[i], &value, err));
        archsim_used_value used = archsim_value_describe(study, ref, value);
        size_t at = 0;
        while (at < *count && strcmp(values[at].name, used.name) != 0)
            at++;
        values[at] = used;
        *count += at == *count;
    }
    return ARCHSIM_OK;
}

static archsim_status enter(const contest *all, size_t candidate, archsim_used_value *values,
                            size_t *value_count, archsim_error *err)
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
        status = archsim_find_best_count(&study, all->options, &all->ranking[candidate], err);
    if (status == ARCHSIM_OK && values)
        status = list_settings(&study, values, value_count, err);
    archsim_study_close(&study);
    all->ranking[candidate].algorithm =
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

static int compare_ranks(const void *left, const void *right, void *context)
{
    const archsim_rank *a = left;
    const archsim_rank *b = right;
    const archsim_choose_options *options = ((const contest *)context)->options;
    if (tier(a, options) != tier(b, options))
        return tier(a, options) - tier(b, options);
    archsim_goal goal = archsim_rank_goal(a, options->goal);
    double a_score = archsim_rank_score(a, goal);
    double b_score = archsim_rank_score(b, goal);
    return a_score != b_score ? (a_score > b_score) - (a_score < b_score)
                              : strcmp(a->machine, b->machine);
}

/* The score at one end of the time's interval. */
static double score_at(const archsim_rank *rank, archsim_goal goal, double bound_s)
{
    double score = archsim_rank_score(rank, goal);
    return bound_s > 0 ? score * bound_s / rank->time.seconds : score;
}

static void mark_close(archsim_workspace *space, archsim_rank *rank, const char *others)
{
    rank->too_close = true;
    rank->remark = archsim_workspace_join(
        space, rank->remark, "; ",
        archsim_workspace_printf(space, "too close to call with %s", others));
}

/* Returns the names of those whose intervals overlap the winner's. */
static const char *find_rivals(const contest *all)
{
    archsim_goal goal = all->options->goal;
    archsim_rank *winner = all->ranking;
    const char *rivals = "";
    for (size_t i = 1; winner->verdict == ARCHSIM_FITS && i < all->count; i++) {
        archsim_rank *rank = &all->ranking[i];
        if (tier(rank, all->options) != tier(winner, all->options) ||
            score_at(rank, goal, rank->time.low_s) >
                score_at(winner, goal, winner->time.high_s) * (1 + 1e-9))
            continue;
        mark_close(all->space, rank, winner->machine);
        rivals = archsim_workspace_join(all->space, rivals, ", ", rank->machine);
    }
    if (*rivals)
        mark_close(all->space, winner, rivals);
    return rivals;
}

static const char *answer(const contest *all)
{
    const archsim_rank *winner = all->ranking;
    if (winner->verdict == ARCHSIM_DOES_NOT_FIT)
        return archsim_workspace_printf(all->space, "%s does not fit any of these machines.",
                                        all->algorithm->name);
    const char *figures =
        archsim_workspace_printf(all->space, "%s on %s core%s, using %.4g core-hours",
                                 archsim_duration_text(winner->time.seconds).text,
                                 archsim_count_text((double)winner->cores).text,
                                 winner->cores == 1 ? "" : "s", winner->core_hours);
    if (!isnan(winner->cost))
        figures = archsim_workspace_printf(all->space, "%s that cost %.4g", figures, winner->cost);
    bool by_energy = all->options->goal == ARCHSIM_BY_ENERGY && !isnan(winner->energy_j);
    if (by_energy)
        figures = archsim_workspace_printf(
            all->space, "%s in %s", archsim_quantity_format(winner->energy_j, ARCHSIM_ENERGY).text,
            figures);
    if (winner->verdict != ARCHSIM_FITS)
        return archsim_workspace_printf(
            all->space, "No machine meets the %s; %s comes nearest, with %s.",
            winner->verdict == ARCHSIM_TOO_SLOW ? "deadline" : "budget", winner->machine, figures);
    const char *rivals = find_rivals(all);
    const char *merit = all->options->goal == ARCHSIM_BY_COST ? "is cheapest" : "is fastest";
    return archsim_workspace_printf(all->space, "For %s, %s %s: %s%s%s.", winner->algorithm,
                                    winner->machine, by_energy ? "takes the least energy" : merit,
                                    figures, *rivals ? "; but it is too close to call with " : "",
                                    rivals);
}

/* At the slow end of their intervals, so that a guess must win clearly over a measurement. */
static bool is_safer(contest *all, const archsim_rank *a, const archsim_rank *b)
{
    archsim_rank slow[] = {*a, *b};
    for (archsim_rank *rank = slow; rank < slow + 2; rank++) {
        double stretch = rank->time.high_s > 0 ? rank->time.high_s / rank->time.seconds : 1;
        rank->time.seconds *= stretch;
        rank->core_hours *= stretch;
        rank->cost *= stretch;
        rank->energy_j *= stretch;
    }
    return compare_ranks(&slow[0], &slow[1], all) < 0;
}

/* Of one machine's candidates, from `first` up to `end`. Their notes are dropped with them. */
static archsim_status find_best(contest all, size_t first, size_t end, size_t *best,
                                archsim_error *err)
{
    all.ranking = archsim_workspace_create(end * sizeof *all.ranking, &all.space);
    if (!all.ranking)
        return archsim_no_memory(err);
    archsim_status status = ARCHSIM_OK;
    for (size_t i = *best = first; end > first + 1 && i < end && status == ARCHSIM_OK; i++) {
        status = enter(&all, i, NULL, NULL, err);
        if (status == ARCHSIM_OK && is_safer(&all, &all.ranking[i], &all.ranking[*best]))
            *best = i;
    }
    archsim_workspace_destroy(all.ranking);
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

static archsim_status choose(contest *all, archsim_choice *choice, archsim_error *err)
{
    const archsim_choose_options *options = all->options;
    ARCHSIM_TRY(check(all, err));
    ARCHSIM_TRY(shortlist(all, err));
    all->ranking = archsim_workspace_alloc(all->space, all->count, sizeof *all->ranking);
    archsim_used_value *values =
        archsim_workspace_alloc(all->space, 2 * options->study.run.setting_count, sizeof *values);
    if (!all->ranking || !values)
        return archsim_no_memory(err);
    *choice = (archsim_choice){
        .subject = {.machine = "",
                    .algorithm = archsim_workspace_text(all->space, all->algorithm->name),
                    .values = values,
                    .seed = options->study.run.seed,
                    .samples = options->study.samples},
        .goal = options->goal,
        .deadline_s = options->deadline_s,
        .budget = options->budget,
        .ranking = all->ranking,
        .rank_count = all->count};
    for (size_t i = 0; i < all->count; i++) {
        ARCHSIM_TRY(enter(all, i, values, &choice->subject.value_count, err));
        const archsim_rank *rank = &all->ranking[i];
        choice->subject.machine =
            archsim_workspace_join(all->space, choice->subject.machine, ", ", rank->machine);
        if (rank->verdict != ARCHSIM_DOES_NOT_FIT && rank->time.basis == ARCHSIM_DATASHEET)
            archsim_workspace_note(all->space,
                                   "Times from datasheet figures have no interval, so a "
                                   "narrow lead may mean nothing.");
    }
    qsort_r(all->ranking, all->count, sizeof *all->ranking, compare_ranks, all);
    choice->subject.algorithm = all->ranking->algorithm;
    choice->answer = answer(all);
    return archsim_workspace_finish(all->space, &choice->subject, err);
}

archsim_status archsim_choose(const archsim_algorithm *algorithm,
                              const archsim_candidate *candidates, size_t candidate_count,
                              const archsim_choose_options *options, archsim_choice **out,
                              archsim_error *err)
{
    contest all = {algorithm, candidates, candidate_count, options, NULL, NULL};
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
