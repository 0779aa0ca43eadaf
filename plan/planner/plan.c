/* Planning a job: each solver's options, then the choice among them. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "algo/kwave/problem.h"
#include "archsim/machine.h"
#include "plan/planner/planning.h"

#define DEFAULT_RISK 0.01

/* Of each memory, for the kernel, the file system's client, MPI's buffers or a GPU's driver. */
#define SYSTEM_MEMORY_SHARE 0.05

/* Among several solvers, a calibration that the user names applies to those that it is for. */
static archsim_status select_calibration(const archsim_planning *job, archsim_solver *solver)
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

static archsim_status gather_evidence(const archsim_planning *job, archsim_solver *solver)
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
static bool is_beside_the_point(const archsim_planning *job, const archsim_solver *solver)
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
static archsim_status adopt_flags(archsim_planning *job, const archsim_algorithm *solver)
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

static archsim_status consider(archsim_planning *job, const archsim_algorithm *algorithm)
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

static archsim_status consider_kwave(archsim_planning *job)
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

/* The choice's solver; without one, the GPUs' on a machine built around them, else the first. */
static archsim_solver *leading_solver(archsim_planning *job)
{
    const archsim_plan_option *choice = job->plan->choice;
    for (size_t i = 0; !choice && i < job->solver_count; i++) {
        if (job->solvers[i].site.all_accelerated && job->solvers[i].found.count > 0)
            return &job->solvers[i];
    }
    archsim_solver *solver = job->solvers;
    while (choice ? solver->name != choice->solver : solver->found.count == 0)
        solver++;
    return solver;
}

static void fill_subject(const archsim_planning *job, archsim_solver *leader,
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
    archsim_planning_note(job, leader, *chosen);
}

static archsim_status record_question(const archsim_planning *job, const archsim_solver *leader)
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
    if (job->options.input)
        plan->input = archsim_workspace_full_path(space, job->options.input);
    return plan->problem ? ARCHSIM_OK : archsim_no_memory(job->err);
}

static archsim_status conclude(archsim_planning *job)
{
    archsim_plan *plan = job->plan;
    ARCHSIM_TRY(archsim_planning_choose(job));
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

static archsim_status make_plan(archsim_planning *job, const archsim_algorithm *algorithm)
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
    archsim_planning job = {.machine = machine, .err = err};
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
