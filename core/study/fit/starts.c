/*
 * A descent from the priors finds the nearest explanation. Two kinds of start look for others: one
 * raises a cost that another hides, as memory traffic hides arithmetic, until it shows; the other
 * denies the fit the parameter that it leant on most.
 */
#include "core/study/fit/starts.h"

#include <math.h>
#include <string.h>

#include "core/study/fit/slopes.h"

#define PUSH 3.0 /* of a hidden cost, in its prior's deviations */
#define HIDDEN_SLOPE 0.02
#define SHOWING 0.1 /* a change of ln(time) */
#define HELD_DEVIATION 1e-3

/* Differences of score, which is the negative logarithm of a fit's probability. */
#define AS_GOOD 3.0
#define BETTER 0.5

/* Two fits have different causes if they disagree on this share of the time. */
#define DISTINCT 0.1

enum {
    MOST_SCOUTED = 8, /* cases on which a start is tried, before all */
    MOST_PUSHED = 3,
    MOST_HELD = 2,
    MOST_OPTIMA = 1 + MOST_PUSHED + MOST_HELD
};

typedef struct {
    const archsim_fit_problem *problem;
    const archsim_surrogate *at_priors;
    double least_gain;
    bool *all, *scouted;
    double *log_times;
    archsim_optimum found[MOST_OPTIMA];
    size_t count;
} search;

static double score(const search *s, const archsim_optimum *optimum, const bool *chosen,
                    double noise)
{
    const archsim_measured *measured = s->problem->measured;
    for (size_t i = 0; i < measured->case_count; i++) {
        if (chosen[i])
            s->log_times[i] = archsim_surrogate_at(s->problem, &optimum->surrogate, i,
                                                   &optimum->solution.at, NULL);
    }
    return archsim_fit_cost(s->problem, chosen, &optimum->solution.at, s->log_times, noise);
}

/* By how much a is worse than b. Both are judged at the noise of the closer one. */
static double worse_by(const search *s, const archsim_optimum *a, const archsim_optimum *b,
                       const bool *chosen)
{
    double noise = fmin(a->solution.noise, b->solution.noise);
    return score(s, a, chosen, noise) - score(s, b, chosen, noise);
}

/* The mean share of the time that two fits put down to different parameters. */
static double disagreement(const search *s, const archsim_optimum *a, const archsim_optimum *b,
                           const bool *chosen)
{
    double sum = 0, cases = 0, of_a[ARCHSIM_MAX_FITTED], of_b[ARCHSIM_MAX_FITTED];
    for (size_t i = 0; i < s->problem->measured->case_count; i++) {
        if (!chosen[i])
            continue;
        archsim_surrogate_at(s->problem, &a->surrogate, i, &a->solution.at, of_a);
        archsim_surrogate_at(s->problem, &b->surrogate, i, &b->solution.at, of_b);
        double moved[2] = {0};
        for (size_t j = 0; j < s->problem->count; j++)
            moved[fabs(of_a[j]) > fabs(of_b[j])] += fabs(fabs(of_a[j]) - fabs(of_b[j]));
        sum += fmin(fmin(moved[0], moved[1]), 1);
        cases++;
    }
    return sum / cases;
}

static archsim_status descend_from(const search *s, const archsim_fit_problem *problem,
                                   const archsim_fit_point *from, const bool *chosen,
                                   archsim_optimum *optimum, archsim_error *err)
{
    archsim_fit_point at = *from;
    ARCHSIM_TRY(archsim_surrogate_copy(problem, s->at_priors, &optimum->surrogate, err));
    optimum->surrogate.at = at;
    if (from != &s->at_priors->at)
        ARCHSIM_TRY(archsim_surrogate_build(problem, chosen, &optimum->surrogate, err));
    return archsim_descend(problem, chosen, s->least_gain, &optimum->surrogate, &optimum->solution,
                           err);
}

/* `problem` is the search's own, or one with a parameter held. */
static archsim_status try_start(search *s, const archsim_fit_problem *problem,
                                const archsim_fit_point *start, archsim_error *err)
{
    archsim_optimum *tried = &s->found[s->count];
    tried->start = *start;
    ARCHSIM_TRY(descend_from(s, problem, start, s->scouted, tried, err));
    double behind = worse_by(s, tried, s->found, s->scouted);
    if (behind > AS_GOOD || disagreement(s, tried, s->found, s->scouted) < DISTINCT)
        return ARCHSIM_OK;
    if (problem->measured->case_count > MOST_SCOUTED)
        ARCHSIM_TRY(descend_from(s, problem, &tried->solution.at, s->all, tried, err));
    s->count++;
    return ARCHSIM_OK;
}

static double steepest(const search *s, const archsim_surrogate *surrogate, size_t unknown)
{
    double slope = 0;
    for (size_t i = 0; i < s->problem->measured->case_count; i++)
        slope = fmax(slope, fabs(surrogate->slopes[i * s->problem->count + unknown]));
    return slope;
}

/* Whether a push of these unknowns to one side makes most runs longer, and the start that it gives.
 */
static archsim_status push(search *s, const size_t *indices, size_t count, archsim_fit_point *start,
                           bool *shows, archsim_error *err)
{
    *shows = false;
    for (int side = 1; !*shows && side >= -1; side -= 2) {
        *start = s->at_priors->at;
        for (const size_t *j = indices; j < indices + count; j++) {
            const archsim_unknown *unknown = &s->problem->unknowns[*j];
            double pushed = unknown->prior + side * PUSH * unknown->deviation;
            start->of[*j] = fmin(fmax(pushed, unknown->low), unknown->high);
        }
        ARCHSIM_TRY(archsim_fit_simulate(s->problem, s->scouted, start, s->log_times, err));
        size_t longer = 0, cases = 0;
        for (size_t i = 0; i < s->problem->measured->case_count; i++) {
            cases += s->scouted[i];
            longer += s->scouted[i] && s->log_times[i] - s->at_priors->log_times[i] > SHOWING;
        }
        *shows = 2 * longer >= cases;
    }
    return ARCHSIM_OK;
}

static archsim_status try_hidden_costs(search *s, archsim_error *err)
{
    size_t hidden[ARCHSIM_MAX_FITTED], count = 0;
    for (size_t j = 0; j < s->problem->count; j++) {
        if (steepest(s, &s->found->surrogate, j) < HIDDEN_SLOPE)
            hidden[count++] = j;
    }
    /* A hidden cost that falls gains nothing, so if one shows by itself, they show together. */
    archsim_fit_point start;
    bool any = count > 0;
    if (count > 2)
        ARCHSIM_TRY(push(s, hidden, count, &start, &any, err));
    for (size_t k = 0, pushed = 0; any && k < count && pushed < MOST_PUSHED; k++) {
        bool shows;
        ARCHSIM_TRY(push(s, &hidden[k], 1, &start, &shows, err));
        if (shows)
            ARCHSIM_TRY(try_start(s, s->problem, &start, err));
        pushed += shows;
    }
    return ARCHSIM_OK;
}

static archsim_status try_without_leaders(search *s, archsim_error *err)
{
    double effects[ARCHSIM_MAX_FITTED] = {0};
    for (size_t j = 0; j < s->problem->count; j++)
        effects[j] = steepest(s, &s->found->surrogate, j) *
                     fabs(s->found->solution.at.of[j] - s->at_priors->at.of[j]);
    for (int round = 0; round < MOST_HELD; round++) {
        size_t leader = 0;
        for (size_t j = 1; j < s->problem->count; j++)
            leader = effects[j] > effects[leader] ? j : leader;
        if (effects[leader] < SHOWING)
            break;
        effects[leader] = 0;
        archsim_fit_problem held = *s->problem;
        held.unknowns[leader].prior = s->at_priors->at.of[leader];
        held.unknowns[leader].deviation = HELD_DEVIATION;
        ARCHSIM_TRY(try_start(s, &held, &s->at_priors->at, err));
    }
    return ARCHSIM_OK;
}

/* The best may have had a parameter held, and has no covariance yet. */
static archsim_status choose(search *s, archsim_optima *optima, archsim_error *err)
{
    archsim_optimum *best = s->found;
    for (archsim_optimum *other = s->found + 1; other < s->found + s->count; other++)
        best = worse_by(s, best, other, s->all) > BETTER ? other : best;
    if (best != s->found) {
        best->solution.covariance = s->found->solution.covariance;
        ARCHSIM_TRY(archsim_descend(s->problem, s->all, s->least_gain, &best->surrogate,
                                    &best->solution, err));
    }
    optima->best = *best;
    for (const archsim_optimum *other = s->found; other < s->found + s->count; other++) {
        double share = disagreement(s, other, best, s->all);
        if (share >= fmax(DISTINCT, optima->unexplained) &&
            worse_by(s, other, best, s->all) <= AS_GOOD) {
            optima->unexplained = share;
            optima->rival = other->solution.at;
        }
    }
    return ARCHSIM_OK;
}

archsim_status archsim_fit_from_starts(const archsim_fit_problem *problem,
                                       const archsim_surrogate *at_priors, double least_gain,
                                       archsim_optima *optima, archsim_error *err)
{
    archsim_workspace *scratch = &problem->measured->study->scratch;
    size_t cases = problem->measured->case_count, count = problem->count;
    search s = {problem,
                at_priors,
                least_gain,
                archsim_workspace_alloc(scratch, cases, sizeof(bool)),
                archsim_workspace_alloc(scratch, cases, sizeof(bool)),
                archsim_workspace_alloc(scratch, cases, sizeof(double)),
                .count = 1};
    s.found->start = at_priors->at;
    s.found->solution.covariance = archsim_workspace_alloc(scratch, count * count, sizeof(double));
    if (!s.all || !s.scouted || !s.log_times || !s.found->solution.covariance)
        return archsim_no_memory(err);
    memset(s.all, true, cases * sizeof *s.all);
    for (size_t i = 0; i < MOST_SCOUTED; i++)
        s.scouted[i * cases / MOST_SCOUTED] = true;
    ARCHSIM_TRY(descend_from(&s, problem, &at_priors->at, s.all, s.found, err));
    *optima = (archsim_optima){.best = *s.found};
    if (count < 2)
        return ARCHSIM_OK;
    ARCHSIM_TRY(try_hidden_costs(&s, err));
    ARCHSIM_TRY(try_without_leaders(&s, err));
    return choose(&s, optima, err);
}
