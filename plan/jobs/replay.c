/* A replay: the log as it ran, then with each change that was asked for in turn. */
#include <stdlib.h>
#include <string.h>

#include "plan/jobs/schedule.h"

enum {
    MOST_SCHEDULES = 4,
    MANY_JOBS = 50
};

static const char *const policy_labels[] = {"as logged", "FCFS", "EASY backfilling",
                                            "conservative backfilling"};
static const char *const placement_labels[] = {"logged placement", "first fit", "spread placement",
                                               "pack placement", "energy placement"};

static size_t list_schedules(const archsim_replay_options *options, bool hosted,
                             archsim_schedule *schedules)
{
    archsim_schedule next = {.label = policy_labels[ARCHSIM_POLICY_LOGGED],
                             .placement = hosted ? ARCHSIM_PLACE_LOGGED : ARCHSIM_PLACE_FIRST_FIT};
    size_t count = 0;
    schedules[count++] = next;
    if (options->policy != ARCHSIM_POLICY_LOGGED) {
        next.label = policy_labels[options->policy];
        next.policy = options->policy;
        next.placement = ARCHSIM_PLACE_FIRST_FIT; /* at other times, the logged hosts are taken */
        schedules[count++] = next;
    }
    if (options->placement != ARCHSIM_PLACE_LOGGED && options->placement != next.placement) {
        next.label = placement_labels[options->placement];
        next.placement = options->placement;
        schedules[count++] = next;
    }
    if (options->power_off) {
        next.label = "power-off";
        next.power_off = true;
        schedules[count++] = next;
    }
    return count;
}

static archsim_status check_options(const archsim_replay_options *options, archsim_error *err)
{
    if ((size_t)options->policy >= ARCHSIM_COUNT(policy_labels) ||
        (size_t)options->placement >= ARCHSIM_COUNT(placement_labels) || options->cores < 0 ||
        !(options->idle_s >= 0))
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "an option of the replay is out of range");
    if (options->exact && options->placement != ARCHSIM_PLACE_ENERGY)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "--exact goes with --placement energy");
    return ARCHSIM_OK;
}

static void note_misfits(const archsim_schedule *logged, const archsim_replay_options *options,
                         archsim_workspace *space)
{
    if (logged->delayed > 0)
        archsim_workspace_note(space,
                               "As logged, the jobs at times need more than this machine has, so "
                               "%s of them start late.",
                               archsim_count_text((double)logged->delayed).text);
    if (logged->moved > 0)
        archsim_workspace_note(space,
                               "As logged, %s of the jobs find no room on the nodes that "
                               "stand for their hosts, and go to the first that fit.",
                               archsim_count_text((double)logged->moved).text);
    if (logged->placement != ARCHSIM_PLACE_LOGGED && options->placement > ARCHSIM_PLACE_FIRST_FIT)
        archsim_workspace_note(space,
                               "The log names no hosts, so first fit stands for its placement.");
}

/* A log lists the jobs that ended in its time, so the days before that look emptier than they were.
 */
static void note_late_start(const archsim_schedule *logged, const archsim_workload *work,
                            archsim_workspace *space)
{
    double first_end_s = INFINITY;
    for (size_t i = 0; i < work->count; i++)
        first_end_s = fmin(first_end_s, logged->jobs[i].end_s);
    double share = (first_end_s - logged->from_s) / (logged->to_s - logged->from_s);
    if (work->count >= MANY_JOBS && work->log->dated && isinf(work->from_s) && share > 0.25 &&
        share < 1)
        archsim_workspace_note(
            space,
            "No job ends in the first %.0f%% of the period, before %s. If the log "
            "only begins then, leave that time out with --from.",
            100 * share, archsim_stamp_format((int64_t)first_end_s).text);
}

static archsim_status describe(const archsim_machine *machine, const archsim_cluster *cluster,
                               const archsim_workload *work, const archsim_replay_options *options,
                               archsim_workspace *space, archsim_replay *replay, archsim_error *err)
{
    archsim_replay_node *nodes =
        archsim_workspace_alloc(space, (size_t)cluster->node_count, sizeof *nodes);
    archsim_used_value *values =
        archsim_workspace_alloc(space, options->setting_count, sizeof *values);
    if (!nodes || !values)
        return archsim_no_memory(err);
    for (int32_t n = 0; n < cluster->node_count; n++)
        nodes[n] = (archsim_replay_node){cluster->nodes[n].name, cluster->nodes[n].cores};
    for (size_t i = 0; i < options->setting_count; i++)
        values[i] =
            (archsim_used_value){.name = archsim_workspace_text(space, options->settings[i].name),
                                 .text = archsim_workspace_text(space, options->settings[i].text),
                                 .number = NAN,
                                 .of_machine = true,
                                 .from = ARCHSIM_FROM_SETTING};
    for (size_t i = 0; i < work->count; i++) {
        bool resumed = work->jobs[i].logged->resumed;
        replay->measured_count += work->jobs[i].measured && !resumed;
        replay->resumed_count += resumed;
    }
    replay->subject =
        (archsim_subject){.machine = archsim_workspace_text(space, archsim_machine_name(machine)),
                          .algorithm = work->log->name,
                          .values = values,
                          .value_count = options->setting_count};
    replay->format = work->log->format;
    replay->dated = work->log->dated;
    replay->other_records = work->log->other_records;
    replay->job_count = work->count;
    replay->nodes = nodes;
    replay->node_count = (size_t)cluster->node_count;
    replay->cores = cluster->cores;
    replay->idle_s = options->idle_s;
    return archsim_workspace_finish(space, &replay->subject, err);
}

static archsim_status run_schedules(const archsim_cluster *cluster, const archsim_workload *work,
                                    const archsim_replay_options *options, archsim_workspace *space,
                                    archsim_replay *replay, archsim_error *err)
{
    archsim_schedule *schedules = archsim_workspace_alloc(space, MOST_SCHEDULES, sizeof *schedules);
    if (!schedules)
        return archsim_no_memory(err);
    replay->schedules = schedules;
    replay->schedule_count = list_schedules(options, work->log->slices.count > 0, schedules);
    for (size_t i = 0; i < replay->schedule_count; i++) {
        bool exact = options->exact && i + 1 == replay->schedule_count;
        ARCHSIM_TRY(archsim_schedule_run(cluster, work, options->idle_s,
                                         exact ? &replay->check : NULL, space, &schedules[i], err));
    }
    note_misfits(schedules, options, space);
    note_late_start(schedules, work, space);
    return ARCHSIM_OK;
}

static archsim_status check_power(const archsim_machine *machine, const archsim_cluster *cluster,
                                  const archsim_replay_options *options, archsim_workspace *space,
                                  archsim_error *err)
{
    if (cluster->states_power)
        return ARCHSIM_OK;
    if (options->placement == ARCHSIM_PLACE_ENERGY || options->power_off)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "%s states no power, so there is no energy to save\nGive its nodes a "
                            "<power> element, such as 'archsim power' writes.",
                            archsim_machine_name(machine));
    archsim_workspace_note(space, "%s states no power, so its energy is unknown.",
                           archsim_machine_name(machine));
    return ARCHSIM_OK;
}

archsim_status archsim_jobs_replay(const archsim_machine *machine, const archsim_job_log *log,
                                   const archsim_replay_options *options, archsim_replay **out,
                                   archsim_error *err)
{
    *out = NULL;
    options = options ? options : &(const archsim_replay_options){0};
    ARCHSIM_TRY(check_options(options, err));
    archsim_workspace *space;
    archsim_replay *replay = archsim_workspace_create(sizeof *replay, &space);
    if (!replay)
        return archsim_no_memory(err);
    memcpy(replay->skipped, log->skipped, sizeof replay->skipped);
    archsim_hardware *hardware = NULL;
    archsim_cluster cluster;
    archsim_workload work = {0};
    archsim_status status =
        archsim_cluster_build(machine, log, options, space, &hardware, &cluster, err);
    if (status == ARCHSIM_OK)
        status = check_power(machine, &cluster, options, space, err);
    if (status == ARCHSIM_OK)
        status = archsim_workload_build(log, &cluster, archsim_hardware_batch(hardware), options,
                                        space, replay->skipped, &work, err);
    if (status == ARCHSIM_OK)
        status = run_schedules(&cluster, &work, options, space, replay, err);
    if (status == ARCHSIM_OK)
        status = describe(machine, &cluster, &work, options, space, replay, err);
    free(work.jobs);
    archsim_hardware_destroy(hardware);
    if (status == ARCHSIM_OK)
        *out = replay;
    else
        archsim_replay_destroy(replay);
    return status;
}

void archsim_replay_destroy(archsim_replay *replay)
{
    for (size_t i = 0; replay && i < replay->schedule_count; i++)
        free((void *)replay->schedules[i].slices);
    archsim_workspace_destroy(replay);
}
