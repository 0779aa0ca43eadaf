/* From a layout to an option: its time as the model and the stored runs have it, and its walltime.
 */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "algo/kwave/problem.h"
#include "core/machine/machine.h"
#include "core/study/sweep/pick.h"
#include "plan/planner/correction.h"
#include "plan/planner/solver.h"

/* To start the job, load modules and launch the processes. */
#define LAUNCH_S 120.0

/* FFTW's planning times several ways to make each transform. k-Wave's own took 32 steps' time. */
#define PLANNING_STEPS 35.0

/* A measured loading time depends on who else was using the file system. */
#define OVERHEAD_MARGIN 2.0

#define LEAST_IO_BYTES_PER_S 200e6
#define STORAGE_SHARE 0.25 /* of a file system's stated bandwidth, which other jobs use too */

/* An interval that reaches further than this gives a walltime of over four times the run. */
#define WIDEST_USABLE 2.5

#define FLOAT_BYTES 4.0

archsim_trial archsim_solver_trial(archsim_solver *solver, int64_t cores, int64_t per_node)
{
    archsim_trial trial =
        archsim_study_trial(&solver->study, archsim_evidence_applied(solver->evidence)->settings);
    trial.run.cores = cores;
    trial.run.per_node = per_node;
    trial.may_not_fit = true;
    return trial;
}

void archsim_solver_regrid(archsim_solver *solver, archsim_trial *trial, const int64_t grid[3],
                           int64_t steps)
{
    archsim_kwave_problem other = archsim_kwave_unstated();
    for (int axis = 0; axis < 3; axis++)
        archsim_kwave_set_fact(&other, axis, grid[axis]);
    if (steps > 0)
        other.nt = steps;
    archsim_setting *settings =
        archsim_workspace_alloc(&solver->study.scratch, ARCHSIM_KWAVE_FACTS + 1, sizeof *settings);
    if (!settings)
        return;
    size_t count = archsim_kwave_settings(&other, settings);
    archsim_param_ref ref;
    if (steps > 0 && archsim_study_find(&solver->study, "sampling_start", &ref))
        settings[count++] = (archsim_setting){"sampling_start", NULL, 1};
    archsim_trial_override(&solver->study, trial, (archsim_settings){settings, count});
}

/* Of the stored runs of the job's own problem; 0 if there are none. */
static double longest_overhead(const archsim_history *history)
{
    double longest_s = 0;
    for (size_t i = 0; i < history->group_count && history->groups[i].distance == 0; i++)
        longest_s = fmax(longest_s, history->groups[i].overhead_s);
    return longest_s;
}

static bool simulates_io(const archsim_study_context *study)
{
    for (size_t i = 0; study->machine->storage && i < study->algorithm->operations.count; i++) {
        if (study->algorithm->operations.items[i].kind == ARCHSIM_IO)
            return true;
    }
    return false;
}

/* k-Wave keeps one file, so more nodes do not speed it up. */
static double io_rate(const archsim_solver *solver, int64_t nodes)
{
    if (solver->options->io_bytes_per_s > 0)
        return solver->options->io_bytes_per_s;
    double peak = fmin(solver->site.storage_bytes_per_s,
                       (double)nodes * solver->site.node_storage_bytes_per_s);
    return solver->is_kwave || isinf(peak) ? LEAST_IO_BYTES_PER_S
                                           : fmax(STORAGE_SHARE * peak, LEAST_IO_BYTES_PER_S);
}

/* Replicas and work arrays are not saved, but only the algorithm can tell which those are. */
archsim_status archsim_solver_state(const archsim_solver *solver, const archsim_case *simulated,
                                    double *bytes, archsim_error *err)
{
    const archsim_expr *state = solver->study.algorithm->state;
    archsim_env env = {.globals = simulated->values.of[false]};
    *bytes = NAN;
    return state ? archsim_expr_amount(state, &env, bytes, err) : ARCHSIM_OK;
}

double archsim_solver_overheads(const archsim_solver *solver, int64_t steps, double state_bytes,
                                archsim_plan_option *option)
{
    const archsim_kwave_problem *problem = &solver->problem;
    state_bytes = isnan(state_bytes) ? option->request.memory_bytes : state_bytes;
    double moved_bytes = simulates_io(&solver->study) ? 0 : 2 * state_bytes;
    double preparing_s = 0;
    if (solver->is_kwave) {
        double dims = problem->nz > 1 ? 3 : 2;
        double array_bytes =
            FLOAT_BYTES * (double)problem->nx * (double)problem->ny * (double)problem->nz;
        moved_bytes = problem->input_bytes + problem->source_bytes;
        /* Otherwise the output is part of the simulated time. */
        if (!solver->study.machine->storage)
            moved_bytes += problem->output_bytes * (double)steps / (double)problem->nt;
        state_bytes = array_bytes * (1 + 2 * dims); /* pressure, velocity and density */
        preparing_s = PLANNING_STEPS * option->time.seconds / (double)steps;
    }
    option->startup_s = LAUNCH_S + preparing_s;
    double rate = io_rate(solver, option->request.nodes);
    option->io_s = fmax(moved_bytes / rate,
                        OVERHEAD_MARGIN * longest_overhead(&solver->history) - preparing_s);
    return state_bytes / rate;
}

/* A case's own evidence, and what goes with it. */
typedef struct {
    archsim_evidence evidence;
    double shift;
    size_t repeats;
} lesson;

static void stretch_range(archsim_measured_range *range, double value)
{
    range->low = fmin(range->low, value);
    range->high = fmax(range->high, value);
}

/* What stored runs cover is not extrapolated. */
static void cover_neighbours(const archsim_history *history, archsim_measured_range *range)
{
    for (size_t i = 0; i < history->neighbour_count; i++) {
        const archsim_experience *group = history->neighbours[i];
        if (strcmp(range->name, "cores") == 0)
            stretch_range(range, (double)group->first->cores);
        if (strcmp(range->name, "nodes") == 0)
            stretch_range(range, (double)group->nodes);
        if (strcmp(range->name, "threads") == 0 && group->first->threads > 0)
            stretch_range(range, (double)group->first->threads);
        for (size_t j = 0; j < history->feature_count; j++) {
            const archsim_feature *feature = &history->features[j];
            if (strcmp(range->name, feature->name) != 0)
                continue;
            stretch_range(range, group->values[j]);
            /* Some sensors or sources vouch for any number of them. */
            if (!feature->counts && group->values[j] > 0)
                stretch_range(range, feature->planned);
        }
    }
}

static archsim_status learn(archsim_solver *solver, archsim_case *simulated, lesson *out,
                            archsim_error *err)
{
    archsim_history *history = &solver->history;
    if (!solver->evidence || history->neighbour_count == 0)
        return ARCHSIM_OK;
    const archsim_experience *twin;
    ARCHSIM_TRY(archsim_history_twin(history, &solver->site, simulated, &twin, err));
    archsim_evidence *evidence = &out->evidence;
    *evidence = *solver->evidence;
    double cores = solver->site.accelerator ? 1 : (double)simulated->outcome.cores;
    archsim_correction correction =
        twin ? archsim_correct_by_twin(twin, evidence->error)
             : archsim_correct_by_neighbours(history, fmax(cores, 1), evidence->error);
    archsim_measured_range *ranges = archsim_arena_copy(
        &solver->study.scratch.arena, evidence->ranges, evidence->range_count, sizeof *ranges);
    if (!ranges)
        return archsim_no_memory(err);
    for (size_t i = 0; i < evidence->range_count; i++)
        cover_neighbours(history, &ranges[i]);
    evidence->ranges = ranges;
    evidence->is_repeated = twin != NULL;
    evidence->error = correction.spread;
    out->shift = correction.shift;
    out->repeats = twin ? twin->run_count : 0;
    simulated->evidence = evidence;
    return ARCHSIM_OK;
}

bool archsim_solver_is_measured(const archsim_solver *solver)
{
    for (size_t i = 0; i < solver->found.count; i++) {
        if (archsim_option_is_measured(&solver->found.items[i]))
            return true;
    }
    return false;
}

/* Of what a benchmark can narrow: not the algorithm's own chance, nor the scatter of stored runs.
 */
static bool is_too_wide(const archsim_solver *solver, const archsim_case *assessed)
{
    bool has_stored_runs = assessed->evidence != solver->evidence;
    double width = 0;
    for (size_t i = 0; i < assessed->account.count; i++) {
        const archsim_term *term = &assessed->account.items[i];
        if (term->kind != ARCHSIM_DOUBT_DRAWS &&
            !(term->kind == ARCHSIM_DOUBT_MODEL && has_stored_runs))
            width = hypot(width, term->above);
    }
    return width > log(WIDEST_USABLE);
}

/* What the algorithm says of a case that its simulation does not. */
typedef struct {
    double state_bytes, margin;
} allowances;

static archsim_status allowances_of(const archsim_solver *solver, const archsim_case *simulated,
                                    allowances *out, archsim_error *err)
{
    const archsim_expr *margin = solver->study.algorithm->margin;
    archsim_value risk = archsim_real(solver->options->risk);
    archsim_env env = {.globals = simulated->values.of[false], .locals = &risk};
    out->margin = 0;
    if (margin)
        ARCHSIM_TRY(archsim_expr_amount(margin, &env, &out->margin, err));
    return archsim_solver_state(solver, simulated, &out->state_bytes, err);
}

static double bound_of(const archsim_solver *solver, const archsim_plan_option *option,
                       double margin)
{
    if (option->time.basis == ARCHSIM_DATASHEET)
        return 0; /* it is only kept to size a benchmark */
    double bound_s = archsim_forecast_quantile(&option->time, 1 - solver->options->risk);
    return option->repeats > 0 ? bound_s : fmax(bound_s, margin * option->time.seconds);
}

/* Sets *problem in place of the option if the batch system would not take it. */
static archsim_plan_option appraise(archsim_solver *solver, const archsim_case *assessed,
                                    const lesson *learnt, allowances allowed, const char **problem)
{
    const archsim_plan_site *site = &solver->site;
    archsim_plan_option option = {.solver = solver->name,
                                  .request = archsim_plan_site_request(
                                      site, &assessed->outcome, assessed->trial.run.per_node),
                                  .time = assessed->forecast,
                                  .repeats = learnt->repeats};
    double factor = exp(learnt->shift);
    option.time.seconds *= factor;
    option.time.low_s *= factor;
    option.time.high_s *= factor;
    if (option.repeats == 0 && is_too_wide(solver, assessed)) {
        solver->too_wide = solver->too_wide.seconds > 0 ? solver->too_wide : option.time;
        option.time = (archsim_forecast){.seconds = option.time.seconds};
    }
    option.bound_s = bound_of(solver, &option, allowed.margin);
    double save_s =
        archsim_solver_overheads(solver, solver->problem.nt, allowed.state_bytes, &option);
    archsim_workspace *scratch = &solver->study.scratch;
    if (option.request.nodes > site->most_nodes)
        *problem =
            archsim_workspace_printf(scratch, "it needs %" PRId64 " nodes, and %s allows %" PRId64,
                                     option.request.nodes, site->limiter, site->most_nodes);
    else if (!site->accelerator && option.request.threads > site->node_cores)
        *problem = archsim_workspace_printf(
            scratch, "it needs %" PRId64 " cores in one node, and a plain node has %" PRId64,
            option.request.threads, site->node_cores);
    else if (!archsim_plan_site_book(site, save_s, &option))
        *problem = archsim_workspace_printf(
            scratch,
            "it may take %s, and %s to start, load and write; no queue holds that in %d jobs",
            archsim_duration_text(option.bound_s).text,
            archsim_quantity_format(option.startup_s + option.io_s, ARCHSIM_TIME).text,
            ARCHSIM_MAX_CHAIN_JOBS);
    return option;
}

/* Other algorithms keep their defaults, since a job script cannot change how a program is built. */
archsim_status archsim_solver_pick(archsim_solver *solver, archsim_case *cases, size_t count,
                                   archsim_error *err)
{
    return solver->study.algorithm->sample
               ? archsim_cases_pick(&solver->study, cases, count, false, err)
               : ARCHSIM_OK;
}

archsim_status archsim_solver_try(archsim_solver *solver, const archsim_trial *trials, size_t count,
                                  archsim_error *err)
{
    archsim_study_context *study = &solver->study;
    archsim_case *cases = archsim_workspace_alloc(&study->scratch, count, sizeof *cases);
    lesson *lessons = archsim_workspace_alloc(&study->scratch, count, sizeof *lessons);
    if (!cases || !lessons)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        cases[i] = (archsim_case){.trial = trials[i], .evidence = solver->evidence};
    ARCHSIM_TRY(archsim_solver_pick(solver, cases, count, err));
    ARCHSIM_TRY(archsim_cases_simulate(study, solver->name, cases, count, err));
    for (size_t i = 0; i < count; i++) {
        if (!*cases[i].outcome.problem)
            ARCHSIM_TRY(learn(solver, &cases[i], &lessons[i], err));
    }
    ARCHSIM_TRY(archsim_cases_assess(study, cases, count, err));
    for (size_t i = 0; i < count; i++) {
        const char *problem = cases[i].outcome.problem;
        archsim_plan_option option = {0};
        if (!*problem) {
            allowances allowed;
            ARCHSIM_TRY(allowances_of(solver, &cases[i], &allowed, err));
            option = appraise(solver, &cases[i], &lessons[i], allowed, &problem);
        }
        if (*problem)
            solver->problem_text = problem;
        else if (!archsim_array_push(&solver->found, option) ||
                 !archsim_array_push(&solver->cases, &cases[i]))
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}
