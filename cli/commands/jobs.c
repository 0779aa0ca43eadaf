#include "archsim/jobs.h"
#include "cli/common/command.h"
#include "core/text/table.h"

#define DEFAULT_IDLE_S 600.0

/* Each --column is for the monitor's tables if it names one of their roles, or a file; else for the
 * log. */
static archsim_status pick_columns(cli_call *call, bool of_monitor, const char *const **columns,
                                   size_t *count, archsim_error *err)
{
    const char *const *all;
    size_t total;
    ARCHSIM_TRY(cli_texts(call, "column", &all, &total, err));
    const char **picked = archsim_arena_alloc(&call->arena, total, sizeof *picked);
    if (!picked)
        return archsim_no_memory(err);
    *columns = picked;
    *count = 0;
    for (size_t i = 0; i < total; i++) {
        size_t length = strcspn(all[i], "=");
        if (of_monitor ==
            (memchr(all[i], ':', length) ||
             archsim_name_position("time node load_pct load watts", all[i], length) >= 0))
            picked[(*count)++] = all[i];
    }
    return ARCHSIM_OK;
}

static archsim_status load_monitoring(cli_call *call, archsim_monitoring **out, archsim_error *err)
{
    const char *const *paths;
    size_t count;
    archsim_monitoring_options options;
    ARCHSIM_TRY(cli_monitoring_options(call, &options, err));
    ARCHSIM_TRY(pick_columns(call, true, &options.columns, &options.column_count, err));
    ARCHSIM_TRY(cli_texts(call, "monitoring", &paths, &count, err));
    if (count == 0 && options.column_count > 0)
        return cli_bad_usage(err, "--column goes with --monitoring for that role; a log's are "
                                  "submit, start, end, elapsed, ncpus and sacct's other fields");
    return count > 0 ? archsim_monitoring_load(paths, count, &options, out, err) : ARCHSIM_OK;
}

static archsim_status replay_log(cli_call *call, const archsim_job_log *log,
                                 const archsim_monitoring *monitoring, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    const char *from = cli_text(arguments, "from"), *to = cli_text(arguments, "to");
    bool timed = cli_flag(arguments, "idle");
    double from_s, to_s;
    archsim_setting *settings;
    archsim_replay_options options = {
        .cores = cli_whole(arguments, "cores"),
        .policy = (archsim_queue_policy)cli_whole(arguments, "policy"),
        .placement = (archsim_job_placement)cli_whole(arguments, "placement"),
        .exact = cli_flag(arguments, "exact"),
        .power_off = timed || cli_flag(arguments, "power-off"),
        .idle_s = timed ? cli_number(arguments, "idle") : DEFAULT_IDLE_S,
        .from_s = from ? &from_s : NULL,
        .to_s = to ? &to_s : NULL,
        .monitoring = monitoring};
    if (from)
        ARCHSIM_TRY(archsim_job_log_moment(log, from, &from_s, err));
    if (to)
        ARCHSIM_TRY(archsim_job_log_moment(log, to, &to_s, err));
    ARCHSIM_TRY(cli_settings(call, &settings, &options.setting_count, err));
    options.settings = settings;

    archsim_replay *replay;
    ARCHSIM_TRY(archsim_jobs_replay(call->machine, log, &options, &replay, err));
    const char *damage = replay->skipped[ARCHSIM_SKIP_DAMAGED].first;
    if (damage) /* a CSV file or a picture does not list what was skipped */
        cli_warn(call, damage);
    call->report.replay = replay;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_replay_destroy(replay);
    return status;
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_job_log_options options = {.columns = cli_text(arguments, "columns"),
                                       .timezone = cli_text(arguments, "timezone")};
    ARCHSIM_TRY(pick_columns(call, false, &options.headers, &options.header_count, err));
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_JOBS, err));
    ARCHSIM_TRY(cli_load_machine(call, arguments->operands[0], &call->machine, err));

    archsim_job_log *log;
    archsim_monitoring *monitoring = NULL;
    ARCHSIM_TRY(archsim_job_log_load(arguments->operands + 1, arguments->operand_count - 1,
                                     &options, &log, err));
    archsim_status status = load_monitoring(call, &monitoring, err);
    if (status == ARCHSIM_OK)
        status = replay_log(call, log, monitoring, err);
    archsim_monitoring_destroy(monitoring);
    archsim_job_log_destroy(log);
    return status;
}

static const cli_option own_options[] = {
    {"cores", "N", "The machine's cores; by default all, and for generic\nas many as the log needs",
     .letter = 'n', .kind = CLI_WHOLE, .least = 1, .most = INT32_MAX},
    {"policy", "logged|fcfs|easy|conservative", "When jobs start; as logged by default",
     .kind = CLI_CHOICE},
    {"placement", "logged|first-fit|spread|pack|energy",
     "Where they run; as logged by default, and by first\nfit under another policy",
     .kind = CLI_CHOICE},
    {"exact", NULL, "Solve the energy placement with GLPK, and check the\nfast method against it",
     .kind = CLI_TEXT},
    {"power-off", NULL, "Switch off idle nodes", .kind = CLI_TEXT},
    {"idle", "TIME", "Switch them off after this time; 10min by default", .kind = CLI_TIME},
    {"from", "WHEN", "The window's start: a date, or a time into the log,\nsuch as 30d",
     .kind = CLI_TEXT},
    {"to", "WHEN", "Its end", .kind = CLI_TEXT},
    {"columns", "LIST", "What sacct's --format was, for a log without a header", .kind = CLI_TEXT},
    {"column", "ROLE=HEADER",
     "The header that holds one of sacct's fields, such as\nstart or ncpus, or a monitor's time, "
     "node or load;\nmay repeat",
     .kind = CLI_TEXT},
    {"monitoring", "FILE", "The nodes' load over time, to infer each job's own;\nmay repeat",
     .kind = CLI_TEXT},
    {0},
};

const cli_command cli_jobs_command = {
    .name = "jobs",
    .operands = "MACHINE LOG...",
    .summary = "Replay a cluster's job log under another scheduler or placement",
    .about = "Rebuilds the schedule of a job log, or replays it, and reports waiting, utilisation\n"
             "and energy. LOG is in the Standard Workload Format, the output of sacct, PBS or\n"
             "TORQUE accounting, or a table of jobs, gzipped or not.\n"
             "-o writes every job (.csv, .json, .txt, .h5), pictures (.svg) or a report (.html).",
    .example = "archsim jobs generic march.sacct --placement energy --power-off -o march.html",
    .syntax = {own_options, "define timezone " CLI_OUTPUT},
    .run = run,
};
