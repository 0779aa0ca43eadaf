/* A replayed job log: its figures, what each change saves and costs, and each job's share. */
#include <math.h>
#include <stdlib.h>

#include "archsim/jobs.h"
#include "viz/describe/describe.h"
#include "viz/describe/schedule_chart.h"
#include "viz/text/number.h"

#define KWH_J 3.6e6

enum {
    MOST_JSON_JOBS = 100000, /* the other formats for programs hold all */
    COSTLIEST_JOBS = 20,
    MOST_NAMED_NODES = 64
};

static const char *const policies[] = {"logged", "fcfs", "easy", "conservative"};
static const char *const placements[] = {"logged", "first-fit", "spread", "pack", "energy"};

static const struct {
    const char *key, *label;
} causes[ARCHSIM_SKIP_CAUSES] = {
    [ARCHSIM_SKIP_DAMAGED] = {"damaged", "cannot be read"},
    [ARCHSIM_SKIP_NEVER_STARTED] = {"never_started", "never started"},
    [ARCHSIM_SKIP_UNFINISHED] = {"unfinished", "still running when the log ends"},
    [ARCHSIM_SKIP_RERUN] = {"rerun", "an attempt that was rerun"},
    [ARCHSIM_SKIP_REPEATED] = {"repeated", "repeats an earlier row"},
    [ARCHSIM_SKIP_NO_TIME] = {"no_time", "no usable submission or run time"},
    [ARCHSIM_SKIP_NO_CORES] = {"no_cores", "no count of cores"},
    [ARCHSIM_SKIP_OUTSIDE] = {"outside_window", "outside the window"},
    [ARCHSIM_SKIP_TOO_WIDE] = {"too_many_cores", "refused: more cores than the machine has"},
    [ARCHSIM_SKIP_TOO_LARGE] = {"too_much_memory", "refused: more memory than the nodes have"},
};

static const archsim_schedule *last_of(const archsim_replay *replay)
{
    return &replay->schedules[replay->schedule_count - 1];
}

/* In one unit throughout a report. NULL if it is unknown. */
static const char *energy_text(archsim_document *document, double joules)
{
    if (!isfinite(joules))
        return NULL;
    return document->report->replay->schedules->energy.total_j < KWH_J
               ? archsim_phrase(document, "%s J", archsim_number_text(joules).text)
               : archsim_phrase(document, "%s kWh", archsim_number_text(joules / KWH_J).text);
}

static void put_energy(archsim_section *section, const char *key, const char *label, double joules)
{
    if (section && section->document->audience == ARCHSIM_FOR_PROGRAMS)
        archsim_put(section, key, label, ARCHSIM_CELL_ENERGY, joules);
    else if (section)
        archsim_put_cell(
            section, key, label, ARCHSIM_CELL_VALUE,
            (archsim_cell){.number = joules, .text = energy_text(section->document, joules)});
}

/* Of the logged energy. */
static double saving_pct(const archsim_replay *replay, const archsim_schedule *from,
                         const archsim_schedule *to)
{
    return 100 * (from->energy.total_j - to->energy.total_j) / replay->schedules->energy.total_j;
}

static const char *changes_of(archsim_document *document, const archsim_replay *replay)
{
    const char *list = replay->schedules[replay->schedule_count > 1].label;
    for (size_t i = 2; i < replay->schedule_count; i++)
        list =
            archsim_phrase(document, "%s%s %s", list, i + 1 < replay->schedule_count ? "," : " and",
                           replay->schedules[i].label);
    return list;
}

static const char *answer_of(archsim_document *document, const archsim_replay *replay,
                             int64_t refused)
{
    const archsim_schedule *last = last_of(replay);
    const char *cores = archsim_counted(document, (double)replay->cores, "core");
    if (replay->job_count == 0)
        return archsim_phrase(document, "No job ran on %s; %s refused", cores,
                              archsim_counted(document, (double)refused, "job"));
    const char *energy = energy_text(document, last->energy.total_j);
    return archsim_phrase(
        document, "%s on %s, %s%s: mean wait %s%s%s",
        archsim_counted(document, (double)(replay->job_count - replay->resumed_count), "job"),
        cores, replay->schedule_count > 1 ? "with " : "", changes_of(document, replay),
        archsim_duration(document, last->mean_wait_s), energy ? ", " : "", energy ? energy : "");
}

static const char *comparison_of(archsim_document *document, const archsim_replay *replay)
{
    const archsim_schedule *first = replay->schedules, *last = last_of(replay);
    if (last == first || replay->job_count == 0)
        return NULL;
    double later_s = last->mean_wait_s - first->mean_wait_s,
           saved = saving_pct(replay, first, last);
    const char *wait = later_s == 0 ? "the same mean wait"
                                    : archsim_phrase(document, "a mean wait that is %s %s",
                                                     archsim_duration(document, fabs(later_s)),
                                                     later_s > 0 ? "longer" : "shorter");
    if (!isfinite(saved))
        return archsim_phrase(document, "Against the log: %s.", wait);
    const char *part = last->power_off && last - 1 > first
                           ? archsim_phrase(document, " (power-off saves %.1f%%)",
                                            saving_pct(replay, last - 1, last))
                           : "";
    if (fabs(saved) < 0.05)
        return archsim_phrase(document, "Against the log: the same energy%s, and %s.", part, wait);
    return archsim_phrase(document, "Against the log: %.1f%% %s energy%s, and %s.", fabs(saved),
                          saved > 0 ? "less" : "more", part, wait);
}

static void add_remarks(archsim_document *document, const archsim_replay *replay)
{
    const archsim_placement_check *check = &replay->check;
    if (last_of(replay)->killed > 0)
        archsim_add_paragraph(
            document,
            archsim_phrase(document,
                           "Killed at the requested time, unlike in the log: %s. The replay does "
                           "%.1f%% of the logged work.",
                           archsim_counted(document, (double)last_of(replay)->killed, "job"),
                           100 * last_of(replay)->core_seconds /
                               fmax(replay->schedules->core_seconds, 1)));
    if (replay->measured_count > 0)
        archsim_add_paragraph(
            document,
            archsim_phrase(document,
                           "Monitoring gave the load of %s; any other keeps all its cores busy.",
                           archsim_counted(document, (double)replay->measured_count, "job")));
    if (check->solved + check->unsolved == 0)
        return;
    archsim_add_paragraph(
        document,
        archsim_phrase(
            document,
            "GLPK solved %s of %s. The fast method was %.3f%% above its "
            "optimum on average, and %.3f%% at worst.",
            archsim_count_text((double)check->solved).text,
            archsim_counted(document, (double)(check->solved + check->unsolved), "placement"),
            check->mean_gap_pct, check->worst_gap_pct));
    archsim_section *record = archsim_add_record(document, "exact", NULL);
    archsim_put(record, "solved", NULL, ARCHSIM_CELL_COUNT, (double)check->solved);
    archsim_put(record, "unsolved", NULL, ARCHSIM_CELL_COUNT, (double)check->unsolved);
    archsim_put(record, "mean_gap_pct", NULL, ARCHSIM_CELL_PERCENT, check->mean_gap_pct);
    archsim_put(record, "worst_gap_pct", NULL, ARCHSIM_CELL_PERCENT, check->worst_gap_pct);
}

static void put_figures(archsim_section *section, const archsim_schedule *schedule)
{
    double period_s = schedule->to_s - schedule->from_s;
    archsim_put_text(section, "policy", NULL, policies[schedule->policy]);
    archsim_put_text(section, "placement", NULL, placements[schedule->placement]);
    archsim_put(section, "power_off", NULL, ARCHSIM_CELL_FLAG, schedule->power_off);
    archsim_put(section, "mean_wait_s", "Mean wait", ARCHSIM_CELL_SECONDS, schedule->mean_wait_s);
    archsim_put(section, "max_wait_s", NULL, ARCHSIM_CELL_SECONDS, schedule->max_wait_s);
    archsim_put(section, "mean_bounded_slowdown", "Slowdown", ARCHSIM_CELL_NUMBER,
                schedule->mean_slowdown);
    archsim_put(section, "utilisation", "Utilisation", ARCHSIM_CELL_SHARE, schedule->utilisation);
    archsim_put(section, "makespan_s", "Makespan", ARCHSIM_CELL_SECONDS, schedule->makespan_s);
    archsim_put(section, "core_seconds", NULL, ARCHSIM_CELL_NUMBER, schedule->core_seconds);
    put_energy(section, "energy_j", "Energy", schedule->energy.total_j);
    archsim_put(section, "mean_power_w", NULL, ARCHSIM_CELL_NUMBER,
                schedule->energy.total_j / period_s);
    archsim_put(section, "from_s", NULL, ARCHSIM_CELL_NUMBER, schedule->from_s);
    archsim_put(section, "to_s", NULL, ARCHSIM_CELL_NUMBER, schedule->to_s);
    archsim_put(section, "killed", NULL, ARCHSIM_CELL_COUNT, (double)schedule->killed);
    archsim_put(section, "boots", NULL, ARCHSIM_CELL_COUNT, (double)schedule->boots);
    archsim_put(section, "delayed", NULL, ARCHSIM_CELL_COUNT, (double)schedule->delayed);
    archsim_put(section, "moved", NULL, ARCHSIM_CELL_COUNT, (double)schedule->moved);
}

static void add_totals(archsim_document *document, const archsim_replay *replay, int64_t skipped,
                       int64_t refused)
{
    const archsim_schedule *first = replay->schedules, *last = last_of(replay);
    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put(top, "jobs", NULL, ARCHSIM_CELL_COUNT,
                (double)(replay->job_count - replay->resumed_count));
    archsim_put(top, "skipped", NULL, ARCHSIM_CELL_COUNT, (double)skipped);
    archsim_put(top, "refused", NULL, ARCHSIM_CELL_COUNT, (double)refused);
    archsim_put(top, "other_records", NULL, ARCHSIM_CELL_COUNT, (double)replay->other_records);
    archsim_put(top, "measured_jobs", NULL, ARCHSIM_CELL_COUNT, (double)replay->measured_count);
    archsim_put_text(top, "log_format", NULL, replay->format);
    archsim_put(top, "cores", NULL, ARCHSIM_CELL_COUNT, (double)replay->cores);
    archsim_put(top, "nodes", NULL, ARCHSIM_CELL_COUNT, (double)replay->node_count);
    put_figures(top, last);
    archsim_put(top, "saving_pct", NULL, ARCHSIM_CELL_PERCENT, saving_pct(replay, first, last));
    archsim_put(top, "power_off_saving_pct", NULL, ARCHSIM_CELL_PERCENT,
                saving_pct(replay, last - last->power_off, last));
    archsim_put(top, "added_wait_s", NULL, ARCHSIM_CELL_SECONDS,
                last->mean_wait_s - first->mean_wait_s);
}

static void add_schedules(archsim_document *document, const archsim_replay *replay)
{
    size_t count = replay->schedule_count;
    archsim_section *table =
        archsim_add_table(document, "schedules", replay->job_count > 0 ? "" : NULL, count, count);
    for (const archsim_schedule *row = replay->schedules; archsim_add_row(table); row++) {
        bool first = row == replay->schedules;
        archsim_put_text(table, NULL, "Schedule",
                         archsim_phrase(document, "%s%s", first ? "" : "+ ", row->label));
        put_figures(table, row);
        archsim_put(table, "saving_pct", "Saving", ARCHSIM_CELL_PERCENT,
                    first ? NAN : saving_pct(replay, replay->schedules, row));
    }
}

static void add_energy(archsim_document *document, const archsim_energy_parts *energy)
{
    archsim_section *record =
        archsim_add_record(document, "energy", energy->total_j > 0 ? "Energy" : NULL);
    put_energy(record, "jobs_j", "Jobs", energy->jobs_j);
    put_energy(record, "idle_j", "Idle nodes", energy->idle_j);
    put_energy(record, "off_j", energy->off_j > 0 ? "Nodes that are off" : NULL, energy->off_j);
    put_energy(record, "boot_j", energy->boot_j > 0 ? "Booting" : NULL, energy->boot_j);
    put_energy(record, "shared_j", energy->shared_j > 0 ? "Outside the nodes" : NULL,
               energy->shared_j);
}

static void add_skipped(archsim_document *document, const archsim_replay *replay)
{
    size_t count = 0;
    for (int cause = 0; cause < ARCHSIM_SKIP_CAUSES; cause++)
        count += replay->skipped[cause].count > 0;
    archsim_section *table =
        archsim_add_table(document, "skipped_by_cause", "Skipped", count, ARCHSIM_SKIP_CAUSES);
    for (int cause = 0; cause < ARCHSIM_SKIP_CAUSES; cause++) {
        const archsim_skipped *skipped = &replay->skipped[cause];
        if (skipped->count == 0 || !archsim_add_row(table))
            continue;
        archsim_put(table, "count", "Rows", ARCHSIM_CELL_COUNT, (double)skipped->count);
        archsim_put_text(table, "cause", NULL, causes[cause].key);
        archsim_put_text(table, NULL, "Cause", causes[cause].label);
        archsim_put_text(table, "first", "First", skipped->first);
    }
}

/* "n1*12+n2*4", as PBS writes it. */
static const char *nodes_of(archsim_document *document, const archsim_replay *replay,
                            const archsim_scheduled_job *job)
{
    char text[MOST_NAMED_NODES * 64];
    size_t length = 0;
    text[0] = '\0';
    int32_t named = 0;
    for (; named < job->slice_count && named < MOST_NAMED_NODES && length < sizeof text; named++) {
        archsim_job_slice slice = last_of(replay)->slices[job->first_slice + (size_t)named];
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s*%d", named ? "+" : "",
                                   replay->nodes[slice.node].name, slice.cores);
    }
    return archsim_phrase(document, "%s%s", text, named < job->slice_count ? "+..." : "");
}

static void put_job(archsim_section *table, const archsim_replay *replay,
                    const archsim_scheduled_job *job)
{
    archsim_document *document = table->document;
    archsim_put_text(table, "id", "Job", job->id);
    archsim_put(table, "cores", "Cores", ARCHSIM_CELL_COUNT, job->cores);
    archsim_put(table, "submit_s", NULL, ARCHSIM_CELL_NUMBER, job->submit_s);
    archsim_put(table, "start_s", NULL, ARCHSIM_CELL_NUMBER, job->start_s);
    archsim_put(table, "end_s", NULL, ARCHSIM_CELL_NUMBER, job->end_s);
    archsim_put(table, "wait_s", "Wait", ARCHSIM_CELL_SECONDS,
                job->carried || job->resumed ? NAN : job->start_s - job->submit_s);
    archsim_put(table, "run_s", "Run", ARCHSIM_CELL_SECONDS, job->end_s - job->start_s);
    archsim_put(table, "killed", NULL, ARCHSIM_CELL_FLAG, job->killed);
    archsim_put(table, "load", "Load", ARCHSIM_CELL_SHARE, job->measured ? job->load : NAN);
    put_energy(table, "energy_j", "Energy", job->energy_j);
    archsim_put(table, "energy_share", "Share", ARCHSIM_CELL_SHARE,
                job->energy_j / last_of(replay)->energy.total_j);
    archsim_put_text(table, "nodes", NULL,
                     document->audience == ARCHSIM_FOR_PROGRAMS ? nodes_of(document, replay, job)
                                                                : NULL);
}

static void add_costliest(archsim_document *document, const archsim_replay *replay)
{
    const archsim_scheduled_job *top[COSTLIEST_JOBS + 1] = {0}, *jobs = last_of(replay)->jobs;
    size_t count = 0;
    for (const archsim_scheduled_job *job = jobs; job < jobs + replay->job_count; job++) {
        size_t at = count;
        if (!(job->energy_j > 0))
            continue;
        for (; at > 0 && top[at - 1]->energy_j < job->energy_j; at--)
            top[at] = top[at - 1];
        top[at] = job;
        count += count < COSTLIEST_JOBS;
    }
    archsim_section *table =
        archsim_add_table(document, NULL, "The jobs that took the most energy", count, 5);
    for (size_t i = 0; i < count && archsim_add_row(table); i++)
        put_job(table, replay, top[i]);
}

static void add_jobs(archsim_document *document, const archsim_replay *replay)
{
    if (document->format == ARCHSIM_FORMAT_JSON && replay->job_count > MOST_JSON_JOBS) {
        archsim_put(archsim_add_record(document, "", NULL), "job_list_left_out", NULL,
                    ARCHSIM_CELL_FLAG, true);
        return;
    }
    archsim_section *table =
        archsim_add_table(document, "job_list", "All jobs", replay->job_count, 0);
    document->main_table = table;
    for (const archsim_scheduled_job *job = last_of(replay)->jobs; archsim_add_row(table); job++)
        put_job(table, replay, job);
}

void archsim_describe_jobs(archsim_document *document)
{
    const archsim_replay *replay = document->report->replay;
    int64_t skipped = 0, refused = replay->skipped[ARCHSIM_SKIP_TOO_WIDE].count +
                                   replay->skipped[ARCHSIM_SKIP_TOO_LARGE].count;
    for (int cause = 0; cause < ARCHSIM_SKIP_CAUSES; cause++)
        skipped += replay->skipped[cause].count;
    archsim_set_subject(document, &replay->subject);
    document->answer = answer_of(document, replay, refused);
    document->caption = comparison_of(document, replay);
    archsim_add_paragraph(document, document->caption);
    archsim_add_lead(document);
    add_totals(document, replay, skipped, refused);
    add_remarks(document, replay);
    add_schedules(document, replay);
    add_energy(document, &last_of(replay)->energy);
    add_costliest(document, replay);
    add_skipped(document, replay);
    add_jobs(document, replay);
    document->draw = archsim_draw_schedules;
    archsim_plot_power(document);
}
