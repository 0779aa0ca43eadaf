/* What a user should know before submitting a plan. */
#include <math.h>
#include <string.h>

#include "archsim/machine.h"
#include "core/study/sweep/pick.h"
#include "plan/planner/planning.h"

#define SURPRISING_RATIO 1.5

static void note_limits(const archsim_planning *job, archsim_solver *leader,
                        const archsim_case *chosen)
{
    const archsim_plan_option *choice = job->plan->choice;
    for (size_t i = 0; i < job->solver_count; i++) {
        const archsim_solver *solver = &job->solvers[i];
        bool is_missed = choice || (solver != leader && solver->site.accelerator);
        if (is_missed && solver->found.count > 0 && !archsim_solver_is_measured(solver) &&
            !archsim_planning_outdoes(job, solver, &solver->found.items[solver->found.count - 1]))
            archsim_workspace_note(
                job->space,
                "%s is left out: too little of it was measured on this machine. --solver %s "
                "writes a benchmark for it.",
                solver->name, strchr(solver->name, '-') + 1);
        if (solver->site.all_accelerated && solver->found.count == 0 && solver->problem_text)
            archsim_workspace_note(job->space, "%s is left out: %s.", solver->name,
                                   solver->problem_text);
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
    if (!leader->site.queues->name)
        archsim_workspace_note(job->space,
                               "%s lists no queues for this job, so no limits were checked.",
                               archsim_machine_name(job->machine));
    if (leader->site.accelerator && !leader->site.queues->kind && !job->options.queue)
        archsim_workspace_note(
            job->space,
            "If the centre keeps its %s nodes in a queue of their own, name it with "
            "--queue.",
            leader->site.accelerator);
}

/* Runs that are far off move the plan far, and the usual cause is a slip. */
static void note_surprise(const archsim_planning *job, const archsim_solver *leader)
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

void archsim_planning_note(const archsim_planning *job, archsim_solver *leader,
                           const archsim_case *chosen)
{
    note_limits(job, leader, chosen);
    note_surprise(job, leader);
}
