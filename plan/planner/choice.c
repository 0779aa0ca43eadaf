/* The choice among the options of all solvers. */
#include <math.h>

#include "archsim/machine.h"
#include "plan/planner/planning.h"
#include "viz/text/number.h"

static archsim_status refuse(const archsim_planning *job)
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

bool archsim_planning_outdoes(const archsim_planning *job, const archsim_solver *solver,
                              const archsim_plan_option *option)
{
    return job->of_several && solver == &job->solvers[ARCHSIM_KWAVE_MPI] &&
           archsim_solver_is_measured(&job->solvers[ARCHSIM_KWAVE_OMP]) &&
           option->request.nodes == 1 && option->repeats == 0;
}

static archsim_status collect(archsim_planning *job)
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
                !archsim_planning_outdoes(job, solver, &solver->found.items[i]))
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

static archsim_status estimate_waits(archsim_planning *job)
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
static archsim_plan_option *best_by(const archsim_planning *job, archsim_plan_goal goal,
                                    double deadline_s)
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

static archsim_status miss_deadline(const archsim_planning *job)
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

static archsim_status choose(archsim_planning *job)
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

archsim_status archsim_planning_choose(archsim_planning *job)
{
    ARCHSIM_TRY(collect(job));
    if (job->options.waits)
        ARCHSIM_TRY(estimate_waits(job));
    return job->plan->option_count > 0 ? choose(job) : ARCHSIM_OK;
}
