#include "core/study/fit/slopes.h"

#include <math.h>
#include <string.h>

#include "core/study/fit/descent.h"

/* The change of a logarithm that measures its slope: large enough to see past small kinks, or past
 * the scatter of a run. */
#define PROBE 0.05
#define SCATTERED_PROBE 0.4
#define SCATTER 0.015

/* A parameter is flat if its step changes ln(time) by less than this, or than the scatter. */
#define FLAT 1e-5

/* Each case runs at its positions in order on one simulator, which solves its collectives once. */
static archsim_status run_positions(const archsim_fit_problem *problem, const bool *chosen,
                                    const archsim_fit_point *positions, size_t count, bool rough,
                                    double *log_times, archsim_error *err)
{
    const archsim_measured *measured = problem->measured;
    archsim_study_context *study = measured->study;
    archsim_trial *trials =
        archsim_workspace_alloc(&study->scratch, measured->case_count * count, sizeof *trials);
    archsim_outcome *outcomes =
        archsim_workspace_alloc(&study->scratch, measured->case_count * count, sizeof *outcomes);
    if (!trials || !outcomes)
        return archsim_no_memory(err);
    size_t used = 0;
    for (size_t i = 0; i < measured->case_count; i++) {
        for (size_t k = 0; (!chosen || chosen[i]) && k < count; k++) {
            trials[used] =
                archsim_measured_trial(measured, i, archsim_fit_settings(problem, &positions[k]));
            trials[used++].run.rough = rough;
        }
    }
    ARCHSIM_TRY(archsim_study_run(study, "fit", trials, used, count, outcomes, err));
    for (size_t i = 0; i < measured->case_count; i++) {
        for (size_t k = 0; (!chosen || chosen[i]) && k < count; k++)
            log_times[i * count + k] = log(fmax(outcomes++->makespan_s, 1e-300));
    }
    return ARCHSIM_OK;
}

/* A fit makes many trials, and needs none of them afterwards. */
static archsim_status simulate(const archsim_fit_problem *problem, const bool *chosen,
                               const archsim_fit_point *positions, size_t count, bool rough,
                               double *log_times, archsim_error *err)
{
    archsim_arena *scratch = &problem->measured->study->scratch.arena;
    archsim_arena kept = *scratch;
    *scratch = (archsim_arena){0};
    archsim_status status = run_positions(problem, chosen, positions, count, rough, log_times, err);
    archsim_arena_clear(scratch);
    *scratch = kept;
    return status;
}

archsim_status archsim_fit_simulate(const archsim_fit_problem *problem, const bool *chosen,
                                    const archsim_fit_point *position, double *log_times,
                                    archsim_error *err)
{
    return simulate(problem, chosen, position, 1, false, log_times, err);
}

double archsim_case_scatter(const archsim_fit_problem *problem, size_t index)
{
    const archsim_measured *measured = problem->measured;
    return measured->study->algorithm->draws || measured->cases[index].outcome.sampled ? SCATTER
                                                                                       : 0;
}

/* The slope that gives this change after this step, in the surrogate's form. */
static double slope_of(double log_change, double step)
{
    double sign = log_change * step > 0 ? 1 : -1;
    return fabs(log_change) < 1e-10 ? 0 : sign * expm1(log_change) / expm1(sign * step);
}

/** One measurement of the slopes. */
typedef struct {
    const archsim_fit_problem *problem;
    const bool *chosen;
    archsim_surrogate *surrogate;
    double steps[ARCHSIM_MAX_FITTED];
    bool kept[ARCHSIM_MAX_FITTED]; /* their slopes are not measured again */
    bool rough;
    archsim_fit_point *positions;
    double *bases, *times; /* ln(time) of each case before the steps; and a row after them */
    archsim_error *err;
} probing;

static bool is_chosen(const probing *p, size_t index)
{
    return !p->chosen || p->chosen[index];
}

static double flat_change(const probing *p, size_t index)
{
    return fmax(FLAT, archsim_case_scatter(p->problem, index));
}

static archsim_status begin(probing *p)
{
    const archsim_fit_problem *problem = p->problem;
    archsim_workspace *scratch = &problem->measured->study->scratch;
    size_t cases = problem->measured->case_count;
    p->positions = archsim_workspace_alloc(scratch, problem->count, sizeof *p->positions);
    p->bases = archsim_workspace_alloc(scratch, cases, sizeof *p->bases);
    p->times = archsim_workspace_alloc(scratch, cases * problem->count, sizeof *p->times);
    if (!p->positions || !p->bases || !p->times)
        return archsim_no_memory(p->err);
    bool scatters = false;
    for (size_t i = 0; i < cases; i++) {
        p->bases[i] = p->surrogate->log_times[i];
        scatters |= is_chosen(p, i) && archsim_case_scatter(problem, i) > 0;
        p->rough |= is_chosen(p, i) && problem->measured->cases[i].outcome.sampled;
    }
    for (size_t j = 0; j < problem->count; j++) {
        const archsim_unknown *unknown = &problem->unknowns[j];
        double step = fmin(scatters ? SCATTERED_PROBE : PROBE, (unknown->high - unknown->low) / 2);
        p->steps[j] = p->surrogate->at.of[j] + step > unknown->high ? -step : step;
    }
    /* A rough sample is set against a rough one, so that a step without effect shows none. */
    return p->rough ? simulate(problem, p->chosen, &p->surrogate->at, 1, true, p->bases, p->err)
                    : ARCHSIM_OK;
}

/* Step each parameter by itself. */
static archsim_status probe_each(probing *p)
{
    size_t count = p->problem->count, width = 0;
    for (size_t j = 0; j < count; j++) {
        p->positions[width] = p->surrogate->at;
        p->positions[width].of[j] += p->steps[j];
        width += !p->kept[j];
    }
    ARCHSIM_TRY(simulate(p->problem, p->chosen, p->positions, width, p->rough, p->times, p->err));
    for (size_t i = 0; i < p->problem->measured->case_count; i++) {
        const double *time = p->times + i * width;
        for (size_t j = 0; is_chosen(p, i) && j < count; j++) {
            if (!p->kept[j])
                p->surrogate->slopes[i * count + j] = slope_of(*time++ - p->bases[i], p->steps[j]);
        }
    }
    return ARCHSIM_OK;
}

/* Those that were flat are stepped all at once, and keep their slopes if that changes nothing. */
static archsim_status find_flat(probing *p)
{
    size_t count = p->problem->count, cases = p->problem->measured->case_count, flat = 0;
    archsim_fit_point stepped = p->surrogate->at;
    for (size_t j = 0; j < count; j++) {
        p->kept[j] = true;
        for (size_t i = 0; i < cases; i++)
            p->kept[j] &= !is_chosen(p, i) || fabs(p->surrogate->slopes[i * count + j] *
                                                   p->steps[j]) < flat_change(p, i);
        stepped.of[j] += p->kept[j] ? p->steps[j] : 0;
        flat += p->kept[j];
    }
    bool holds = flat > 1;
    if (holds)
        ARCHSIM_TRY(simulate(p->problem, p->chosen, &stepped, 1, p->rough, p->times, p->err));
    for (size_t i = 0; holds && i < cases; i++)
        holds = !is_chosen(p, i) || fabs(p->times[i] - p->bases[i]) < 2 * flat_change(p, i);
    for (size_t j = 0; j < count; j++)
        p->kept[j] &= holds;
    return ARCHSIM_OK;
}

archsim_status archsim_surrogate_build(const archsim_fit_problem *problem, const bool *chosen,
                                       archsim_surrogate *surrogate, archsim_error *err)
{
    ARCHSIM_TRY(archsim_fit_simulate(problem, chosen, &surrogate->at, surrogate->log_times, err));
    probing p = {problem, chosen, surrogate, .err = err};
    ARCHSIM_TRY(begin(&p));
    return probe_each(&p);
}

archsim_status archsim_slopes_extend(const archsim_fit_problem *problem, size_t known,
                                     archsim_surrogate *surrogate, archsim_error *err)
{
    for (size_t i = problem->measured->case_count; i-- > 0;)
        memmove(surrogate->slopes + i * problem->count, surrogate->slopes + i * known,
                known * sizeof *surrogate->slopes);
    probing p = {problem, NULL, surrogate, .err = err};
    memset(p.kept, true, known * sizeof *p.kept);
    ARCHSIM_TRY(begin(&p));
    return probe_each(&p);
}

archsim_status archsim_slopes_update(const archsim_fit_problem *problem, const bool *chosen,
                                     archsim_surrogate *surrogate, archsim_error *err)
{
    probing p = {problem, chosen, surrogate, .err = err};
    ARCHSIM_TRY(begin(&p));
    ARCHSIM_TRY(find_flat(&p));
    return probe_each(&p);
}
