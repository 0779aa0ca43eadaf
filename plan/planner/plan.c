/* Planning a job: each solver's options, then the choice among them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "algo/kwave/problem.h"
#include "archsim/machine.h"
#include "core/study/sweep/pick.h"
#include "plan/planner/solver.h"
#include "viz/text/number.h"

#define DEFAULT_RISK 0.01
#define SURPRISING_RATIO 1.5

/* Of each memory, for the kernel, the file system's client, MPI's buffers or a GPU's driver. */
#define SYSTEM_MEMORY_SHARE 0.05

typedef struct {
    const archsim_machine *machine;
    archsim_plan_options options;
    archsim_plan *plan;
    archsim_workspace *space;
    archsim_solver solvers[ARCHSIM_KWAVE_SOLVERS];
    size_t solver_count;
    bool of_several; /* the user named no solver */
    archsim_plan_option *shown;
    archsim_error *err;
} planning;

/* Among several solvers, a calibration that the user names applies to those that it is for. */
static archsim_status select_calibration(const planning *job, archsim_solver *solver)
{
    const archsim_study_context *study = &solver->study;
    const char *choice = job->options.calibration;
    archsim_calibration **own = &solver->own_calibration;
    archsim_status status =
        archsim_calibration_select(study->machine, study->algorithm, choice, own, job->err);
    bool none_shipped = status == ARCHSIM_ERR_INPUT && choice && !strchr(choice, '.') &&
                        !strchr(choice, '/') && archsim_is_machine(choice);
    bool for_another = *own && strcmp((*own)->algorithm, solver->name) != 0 &&
                       archsim_kwave_solver_named((*own)->algorithm);
    if (!job->of_several || !(none_shipped || for_another))
        return status;
    archsim_calibration_destroy(*own);
    return archsim_calibration_select(study->machine, study->algorithm, NULL, own, job->err);
}

static archsim_status gather_evidence(const planning *job, archsim_solver *solver)
{
    ARCHSIM_TRY(select_calibration(job, solver));
    const archsim_calibration *calibration = solver->own_calibration;
    archsim_run_list *stored;
    ARCHSIM_TRY(archsim_run_store_select(job->options.store, job->machine, solver->study.algorithm,
                                         job->options.version, &stored, job->err));
    for (size_t i = 0; i < stored->subject.note_count; i++)
        archsim_workspace_note(job->space, "%s", stored->subject.notes[i]);
    solver->stored_run_count = stored->run_count;
    archsim_history_job about = {&solver->study, &solver->site,
                                 solver->is_kwave ? &solver->problem : NULL};
    archsim_status status =
        archsim_history_open(&solver->history, about, stored, &calibration, job->err);
    archsim_run_list_destroy(stored);
    ARCHSIM_TRY(status);
    return archsim_evidence_of(&solver->study, calibration, &solver->evidence, job->err);
}

/* The MPI solver is 3-D only, and a GPU has no use for a count of cores. */
static bool is_beside_the_point(const planning *job, const archsim_solver *solver)
{
    const archsim_plan_site *site = &solver->site;
    const archsim_run_options *run = &job->options.run;
    bool is_mpi = !solver->study.algorithm->all_threads && !site->accelerator;
    if (is_mpi)
        return solver->problem.nz == 1;
    return run->threads > 1 || run->per_node ||
           (site->accelerator && (site->node_slots == 0 || run->cores > 1));
}

/* k-Wave's output flags go beneath the settings. They are the same for all its solvers. */
static archsim_status adopt_flags(planning *job, const archsim_algorithm *solver)
{
    archsim_run_options *run = &job->options.run;
    archsim_setting *all =
        archsim_workspace_alloc(job->space, ARCHSIM_KWAVE_FLAGS + run->setting_count, sizeof *all);
    if (!all)
        return archsim_no_memory(job->err);
    size_t count;
    ARCHSIM_TRY(archsim_kwave_read_flags(solver, job->options.arguments,
                                         job->options.argument_count, all, &count, job->err));
    for (size_t i = 0; i < run->setting_count; i++) {
        const archsim_setting *given = &run->settings[i];
        if (strcmp(given->name, "partitioning") == 0 && given->text &&
            strcasecmp(given->text, "slab") != 0)
            return archsim_fail(job->err, ARCHSIM_ERR_USAGE,
                                "k-Wave's MPI solver has only slabs, so no job can be planned for "
                                "partitioning=%s; 'archsim sweep' compares the partitionings",
                                given->text);
        all[count++] = *given;
    }
    run->settings = all;
    run->setting_count = count;
    return ARCHSIM_OK;
}

static archsim_status consider(planning *job, const archsim_algorithm *algorithm)
{
    archsim_solver *solver = &job->solvers[job->solver_count - 1];
    const archsim_run_options *run = &job->options.run;
    solver->options = &job->options;
    solver->name = archsim_workspace_text(job->space, algorithm->name);
    solver->is_kwave = archsim_kwave_solver_named(algorithm->name) != NULL;
    if (solver->is_kwave && job->solver_count == 1)
        ARCHSIM_TRY(adopt_flags(job, algorithm));
    archsim_study_options study = {.run = *run, .workers = job->options.workers};
    ARCHSIM_TRY(
        archsim_study_open(&solver->study, job->machine, algorithm, &study, job->space, job->err));
    solver->study.options.run.reserved_share = SYSTEM_MEMORY_SHARE;
    ARCHSIM_TRY(archsim_plan_site_survey(&solver->study, &job->options, &solver->site, job->err));
    if (solver->is_kwave)
        ARCHSIM_TRY(archsim_kwave_problem_of(algorithm, run->settings, run->setting_count,
                                             &solver->problem, job->err));
    if (job->of_several && is_beside_the_point(job, solver))
        return ARCHSIM_OK;
    ARCHSIM_TRY(gather_evidence(job, solver));
    return archsim_solver_search(solver, job->err);
}

static archsim_status consider_kwave(planning *job)
{
    const archsim_kwave_solver *only = NULL;
    if (job->options.solver)
        ARCHSIM_TRY(archsim_kwave_solver_find(job->options.solver, &only, job->err));
    job->of_several = !only;
    for (int i = 0; i < ARCHSIM_KWAVE_SOLVERS; i++) {
        const archsim_kwave_solver *kind = &archsim_kwave_solvers[i];
        /* Only the first, for OpenMP, is axisymmetric. */
        if (only ? only != kind : job->solvers->problem.axisymmetric)
            continue;
        archsim_algorithm **own = &job->solvers[job->solver_count++].own_algorithm;
        ARCHSIM_TRY(job->options.input
                        ? archsim_kwave_load(job->options.input, kind->name, own, job->err)
                        : archsim_algorithm_load(kind->name, own, job->err));
        ARCHSIM_TRY(consider(job, *own));
    }
    return ARCHSIM_OK;
}

static archsim_status refuse(const planning *job)
{
    archsim_error_set(job->err, (archsim_location){.file = job->options.input},
                      "the job does not fit %s", archsim_machine_name(job->machine));
    for (size_t i = 0; i < job->solver_count; i++) {
        const archsim_solver *solver = &job->solvers[i];
        if (solver->problem_text)
            archsim_error_append(job->err, "\n%s: %s", solver->name, solver->problem_text);
    }
    const archsim_plan_site *site = &job->solvers[job->solver_count - 1].site;
    if (!job->options.run.cores)
        archsim_error_append(job->err, "\nNo more than %lld node%s tried, the limit of %s.",
                             (long long)site->most_nodes, site->most_nodes == 1 ? " was" : "s were",
                             site->limiter);
    return ARCHSIM_ERR_CAPACITY;
}

/* One node is the OpenMP solver's ground, unless stored runs speak for the MPI solver there. */
static bool is_outdone(const planning *job, const archsim_solver *solver,
                       const archsim_plan_option *option)
{
    return job->of_several && solver == &job->solvers[ARCHSIM_KWAVE_MPI] &&
           archsim_solver_is_measured(&job->solvers[ARCHSIM_KWAVE_OMP]) &&
           option->request.nodes == 1 && option->repeats == 0;
}

static archsim_status collect(planning *job)
{
    archsim_plan *plan = job->plan;
    size_t room = 0;
    for (size_t i = 0; i < job->solver_count; i++)
        room += job->solvers[i].found.count;
    if (room == 0)
        return refuse(job);
    plan->options = job->shown = archsim_workspace_alloc(job->space, room, sizeof *job->shown);
    if (!job->shown)
        return archsim_no_memory(job->err);
    for (const archsim_solver *solver = job->solvers; solver < job->solvers + job->solver_count;
         solver++) {
        plan->stored_run_count += solver->stored_run_count;
        plan->used_run_count += solver->found.count ? archsim_history_used(&solver->history) : 0;
        for (size_t i = 0; i < solver->found.count; i++) {
            if (archsim_option_is_measured(&solver->found.items[i]) &&
                !is_outdone(job, solver, &solver->found.items[i]))
                job->shown[plan->option_count++] = solver->found.items[i];
        }
    }
    double least = INFINITY;
    for (size_t i = 0; i < plan->option_count; i++)
        least = fmin(least, job->shown[i].core_hours);
    for (archsim_plan_option *option = job->shown; option < job->shown + plan->option_count;
         option++)
        option->efficiency = option->core_hours > 0 ? least / option->core_hours : 1;
    return ARCHSIM_OK;
}

static archsim_status estimate_waits(planning *job)
{
    for (archsim_plan_option *option = job->shown; option < job->shown + job->plan->option_count;
         option++) {
        const archsim_plan_request *request = &option->request;
        bool by_nodes = request->whole_nodes || request->accelerator;
        archsim_queued_job queued = {
            request->queue, by_nodes ? request->nodes * request->node_cores : request->cores,
            request->walltime_s, job->options.jobs_ahead};
        ARCHSIM_TRY(archsim_wait_estimate(job->options.waits, &queued, &option->wait, job->err));
    }
    return ARCHSIM_OK;
}

/* Each job of a chain queues anew. */
static double latest_end_s(const archsim_plan_option *option)
{
    return (double)option->jobs * (option->wait.bound_s + option->request.walltime_s);
}

static double score(const archsim_plan_option *option, archsim_plan_goal goal)
{
    double cost = isnan(option->charge) ? option->core_hours : option->charge;
    double seconds = option->time.seconds + (double)option->jobs * option->wait.median_s;
    return goal == ARCHSIM_PLAN_COST ? cost : goal == ARCHSIM_PLAN_TIME ? seconds : cost * seconds;
}

/* At one score the faster wins, and at one time the first. NULL if none meets the deadline. */
static archsim_plan_option *best_by(const planning *job, archsim_plan_goal goal, double deadline_s)
{
    archsim_plan_option *best = NULL;
    for (archsim_plan_option *option = job->shown; option < job->shown + job->plan->option_count;
         option++) {
        if (latest_end_s(option) > deadline_s)
            continue;
        if (!best || score(option, goal) < score(best, goal) ||
            (score(option, goal) == score(best, goal) && option->time.seconds < best->time.seconds))
            best = option;
    }
    return best;
}

static archsim_status miss_deadline(const planning *job)
{
    double least_s = INFINITY;
    for (size_t i = 0; i < job->plan->option_count; i++)
        least_s = fmin(least_s, latest_end_s(&job->shown[i]));
    return archsim_fail(job->err, ARCHSIM_ERR_CAPACITY,
                        "no choice meets the deadline of %s: the least walltime at a risk of "
                        "%g%%%s is %s; allow more time, nodes or --risk",
                        archsim_walltime_text(job->plan->deadline_s).text, 100 * job->plan->risk,
                        job->options.waits ? ", with the wait in the queue," : "",
                        archsim_walltime_text(least_s).text);
}

static archsim_status choose(planning *job)
{
    archsim_plan *plan = job->plan;
    best_by(job, ARCHSIM_PLAN_COST, INFINITY)->cheapest = true;
    best_by(job, ARCHSIM_PLAN_TIME, INFINITY)->fastest = true;
    best_by(job, ARCHSIM_PLAN_PRODUCT, INFINITY)->best_product = true;
    plan->choice = best_by(job, plan->goal, plan->deadline_s > 0 ? plan->deadline_s : INFINITY);
    if (!plan->choice)
        return miss_deadline(job);
    if (plan->deadline_s > 0)
        best_by(job, ARCHSIM_PLAN_COST, plan->deadline_s)->cheapest_in_time = true;
    return ARCHSIM_OK;
}

/* The choice's solver; without a choice, the first that fits. */
static archsim_solver *leading_solver(planning *job)
{
    const archsim_plan_option *choice = job->plan->choice;
    archsim_solver *solver = job->solvers;
    while (choice ? solver->name != choice->solver : solver->found.count == 0)
        solver++;
    return solver;
}

static void note_limits(const planning *job, archsim_solver *leader, const archsim_case *chosen)
{
    const archsim_plan_option *choice = job->plan->choice;
    for (size_t i = 0; i < job->solver_count; i++) {
        const archsim_solver *solver = &job->solvers[i];
        bool is_missed = choice || (solver != leader && solver->site.accelerator);
        if (is_missed && solver->found.count > 0 && !archsim_solver_is_measured(solver) &&
            !is_outdone(job, solver, &solver->found.items[solver->found.count - 1]))
            archsim_workspace_note(
                job->space,
                "%s is left out: too little of it was measured on this machine. --solver %s "
                "writes a benchmark for it.",
                solver->name, strchr(solver->name, '-') + 1);
    }
    if (choice && chosen->picked)
        archsim_workspace_note(job->space, "The time holds for %s: run the program so.",
                               archsim_case_picks(&leader->study, chosen));
    if (choice && chosen->furthest)
        archsim_workspace_note(job->space, "Extrapolated, so the walltime is longer: %s.",
                               chosen->furthest);
    if (choice && choice->wait.wider_than_logged)
        archsim_workspace_note(
            job->space,
            "No job in the log is as wide as this one, so it may wait longer than they did.");
    if (choice && choice->jobs > 1 && !leader->is_kwave)
        archsim_workspace_note(
            job->space, "No single job is long enough. To be chained, the program must stop "
                        "after $ARCHSIM_INTERVAL_S seconds, save its state in the file "
                        "$ARCHSIM_CHECKPOINT, resume from it, and remove it when it is done.");
    if (leader->site.accelerator && !leader->site.queues->kind && !job->options.queue)
        archsim_workspace_note(
            job->space,
            "If the centre keeps its %s nodes in a queue of their own, name it with "
            "--queue.",
            leader->site.accelerator);
}

/* Runs that are far off move the plan far, and the usual cause is a slip. */
static void note_surprise(const planning *job, const archsim_solver *leader)
{
    const archsim_forecast *wide = &leader->too_wide;
    if (wide->seconds > 0)
        archsim_workspace_note(
            job->space, "%s: a run of %s may take anything from %s to %s.",
            job->plan->choice ? "Layouts that the measurements say too little about are left out"
                              : "The measurements say too little about this job to book it",
            archsim_duration_text(wide->seconds).text, archsim_duration_text(wide->low_s).text,
            archsim_duration_text(wide->high_s).text);
    if (leader->history.slip_ratio > 0)
        archsim_workspace_note(
            job->space,
            "A stored run took %.2g times what the model predicts, and is left out until three "
            "agree. Check its unit; 'archsim runs remove' takes it out of the store.",
            leader->history.slip_ratio);
    double ratio = exp(archsim_history_median_error(&leader->history));
    if (!leader->history.fit && (ratio > SURPRISING_RATIO || ratio < 1 / SURPRISING_RATIO))
        archsim_workspace_note(
            job->space,
            "The nearest stored runs took %.2g times what the calibration predicts, "
            "and the plan follows them. If they are not of %s, 'archsim runs remove' "
            "takes them out.",
            ratio, archsim_machine_name(job->machine));
}

static void fill_subject(const planning *job, archsim_solver *leader,
                         const archsim_plan_request *request)
{
    const archsim_case *const *chosen = leader->cases.items;
    while (chosen + 1 < leader->cases.items + leader->cases.count &&
           (*chosen)->outcome.cores != request->cores)
        chosen++;
    archsim_subject *subject = &job->plan->subject;
    archsim_subject_fill(&leader->study, archsim_evidence_applied(leader->evidence),
                         &(*chosen)->values, (archsim_settings){0}, subject);
    if (leader->history.fit)
        subject->calibration = "fitted to stored runs";
    /* Unlike the problem's own figure, this one knows the calibration's FFT library. */
    if (leader->is_kwave && request->processes == 1)
        leader->problem.memory_bytes = (*chosen)->outcome.data_bytes;
    note_limits(job, leader, *chosen);
    note_surprise(job, leader);
}

static archsim_status record_question(const planning *job, const archsim_solver *leader)
{
    archsim_plan *plan = job->plan;
    archsim_workspace *space = job->space;
    const archsim_run_options *run = &job->options.run;
    archsim_setting *settings =
        archsim_workspace_alloc(space, run->setting_count, sizeof *settings);
    if (!settings)
        return archsim_no_memory(job->err);
    for (size_t i = 0; i < run->setting_count; i++) {
        const archsim_setting *given = &run->settings[i];
        settings[i] = (archsim_setting){
            archsim_workspace_text(space, given->name),
            given->text ? archsim_workspace_text(space, given->text) : NULL, given->number};
    }
    plan->settings = settings;
    plan->setting_count = run->setting_count;
    plan->scheduler = leader->site.scheduler;
    plan->needs_account = leader->site.needs_account;
    if (!leader->is_kwave)
        return ARCHSIM_OK;
    plan->problem = archsim_arena_copy(&space->arena, &leader->problem, 1, sizeof *plan->problem);
    plan->memory_bytes = leader->problem.memory_bytes;
    char *resolved = job->options.input ? realpath(job->options.input, NULL) : NULL;
    if (job->options.input)
        plan->input = archsim_workspace_text(space, resolved ? resolved : job->options.input);
    free(resolved);
    return plan->problem ? ARCHSIM_OK : archsim_no_memory(job->err);
}

static archsim_status conclude(planning *job)
{
    archsim_plan *plan = job->plan;
    ARCHSIM_TRY(collect(job));
    if (job->options.waits)
        ARCHSIM_TRY(estimate_waits(job));
    if (plan->option_count > 0)
        ARCHSIM_TRY(choose(job));
    archsim_solver *leader = leading_solver(job);
    const archsim_plan_option *intended = plan->choice ? plan->choice : leader->found.items;
    plan->memory_bytes = intended->request.memory_bytes;
    fill_subject(job, leader, &intended->request);
    ARCHSIM_TRY(record_question(job, leader));
    if (plan->choice && leader->is_kwave)
        ARCHSIM_TRY(archsim_solver_pad(leader, plan->choice, &plan->padding, job->err));
    if (job->options.benchmark || !plan->choice)
        return archsim_solver_benchmark(leader, intended, &plan->benchmark, job->err);
    return ARCHSIM_OK;
}

static archsim_status make_plan(planning *job, const archsim_algorithm *algorithm)
{
    archsim_plan_options *options = &job->options;
    options->risk = options->risk == 0 ? DEFAULT_RISK : options->risk;
    if (!(options->risk >= 1e-9 && options->risk <= 0.5))
        return archsim_fail(job->err, ARCHSIM_ERR_USAGE,
                            "--risk is in per cent, from 1e-7 to 50, not %g", 100 * options->risk);
    if (algorithm && (options->input || options->solver))
        return archsim_fail(job->err, ARCHSIM_ERR_USAGE,
                            "%s is the algorithm already; --solver goes with a k-Wave input file",
                            algorithm->name);
    job->plan->risk = options->risk;
    job->plan->deadline_s = options->deadline_s;
    job->plan->goal = options->goal             ? options->goal
                      : options->deadline_s > 0 ? ARCHSIM_PLAN_COST
                                                : ARCHSIM_PLAN_PRODUCT;
    job->solver_count = algorithm != NULL;
    ARCHSIM_TRY(algorithm ? consider(job, algorithm) : consider_kwave(job));
    return conclude(job);
}

static void close_solver(archsim_solver *solver)
{
    archsim_history_close(&solver->history);
    if (solver->study.space)
        archsim_study_close(&solver->study);
    free(solver->found.items);
    free(solver->cases.items);
    archsim_calibration_destroy(solver->own_calibration);
    archsim_algorithm_destroy(solver->own_algorithm);
}

archsim_status archsim_plan_create(const archsim_machine *machine,
                                   const archsim_algorithm *algorithm,
                                   const archsim_plan_options *options, archsim_plan **out,
                                   archsim_error *err)
{
    planning job = {.machine = machine, .err = err};
    if (options)
        job.options = *options;
    *out = job.plan = archsim_workspace_create(sizeof *job.plan, &job.space);
    if (!job.plan)
        return archsim_no_memory(err);
    archsim_status status = make_plan(&job, algorithm);
    for (size_t i = 0; i < job.solver_count; i++)
        close_solver(&job.solvers[i]);
    if (status == ARCHSIM_OK)
        status = archsim_workspace_finish(job.space, &job.plan->subject, err);
    if (status != ARCHSIM_OK) {
        archsim_plan_destroy(job.plan);
        *out = NULL;
    }
    return status;
}

void archsim_plan_destroy(archsim_plan *plan)
{
    archsim_workspace_destroy(plan);
}
