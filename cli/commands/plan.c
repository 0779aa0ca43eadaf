#include <stdlib.h>
#include <unistd.h>

#include "cli/common/command.h"

/* In place of ALGORITHM: whichever of k-Wave's solvers suits best. */
#define FAMILY "kwave"

enum {
    FIRST_SCRIPT = 100 /* the formats from here on are the schedulers' */
};

typedef struct {
    const archsim_report *report;
    archsim_script_options script;
} plan_result;

static archsim_status format_of(const void *result, const char *path, int *format,
                                archsim_error *err)
{
    archsim_scheduler scheduler;
    if (archsim_scheduler_of(path, &scheduler)) {
        *format = FIRST_SCRIPT + (int)scheduler;
        return ARCHSIM_OK;
    }
    archsim_status status =
        cli_report_writer.format_of(((const plan_result *)result)->report, path, format, err);
    if (status != ARCHSIM_OK)
        archsim_error_append(err, " .pbs .slurm");
    return status;
}

static archsim_status write_result(const void *result, int format, FILE *out, archsim_error *err)
{
    const plan_result *planned = result;
    if (format < FIRST_SCRIPT)
        return cli_report_writer.write(planned->report, format, out, err);
    archsim_script_options script = planned->script;
    script.scheduler = (archsim_scheduler)(format - FIRST_SCRIPT);
    if (planned->report->campaign)
        return archsim_campaign_write_script(planned->report->campaign, &script, out, err);
    return archsim_plan_write_script(planned->report->plan, &script, out, err);
}

static archsim_status read_options(cli_call *call, archsim_plan_options *options,
                                   archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_study_options study;
    ARCHSIM_TRY(cli_study_options(call, &study, err));
    *options = (archsim_plan_options){
        .run = study.run,
        .workers = study.workers,
        .solver = cli_text(arguments, "solver"),
        .calibration = cli_text(arguments, "calibration"),
        .store = cli_text(arguments, "store"),
        .version = cli_text(arguments, "solver-version"),
        .queue = cli_text(arguments, "queue"),
        .max_nodes = cli_whole(arguments, "max-nodes"),
        .goal = (archsim_plan_goal)(cli_flag(arguments, "by") + cli_whole(arguments, "by")),
        .deadline_s = cli_number(arguments, "deadline"),
        .risk = cli_number(arguments, "risk") / 100,
        .benchmark = cli_flag(arguments, "benchmark")};
    options->run.cores = cli_whole(arguments, "cores");
    if (cli_flag(arguments, "risk") && options->risk == 0)
        return cli_bad_usage(err, "no walltime is free of risk; give --risk above 0");
    const char *rate = cli_text(arguments, "io-rate");
    archsim_value value;
    if (!rate)
        return ARCHSIM_OK;
    if (archsim_quantity_parse(rate, ARCHSIM_BANDWIDTH, (archsim_location){0}, &value, NULL) !=
            ARCHSIM_OK ||
        archsim_value_real(value) <= 0)
        return cli_bad_usage(err, "--io-rate takes a bandwidth, such as 500MB/s, not '%s'", rate);
    options->io_bytes_per_s = archsim_value_real(value);
    return ARCHSIM_OK;
}

/* A job may be submitted from another folder. NULL stays NULL. */
static archsim_status make_absolute(cli_call *call, const char **path, archsim_error *err)
{
    if (!*path || **path == '/')
        return ARCHSIM_OK;
    char *folder = getcwd(NULL, 0);
    if (!folder)
        return archsim_file_fail(".", "find", err);
    *path = archsim_arena_printf(&call->arena, "%s/%s", folder,
                                 strncmp(*path, "./", 2) == 0 ? *path + 2 : *path);
    free(folder);
    return *path ? ARCHSIM_OK : archsim_no_memory(err);
}

/* A job's environment may lack XDG_DATA_HOME, and this program's folder in its PATH. */
static archsim_status locate_self(cli_call *call, archsim_script_options *script,
                                  archsim_error *err)
{
    char *found = NULL;
    if (!script->store && getenv("XDG_DATA_HOME")) {
        ARCHSIM_TRY(archsim_run_store_default_path(&found, err));
        script->store = archsim_arena_text(&call->arena, found);
        free(found);
        if (!script->store)
            return archsim_no_memory(err);
    }
    if (!(found = realpath("/proc/self/exe", NULL)))
        return ARCHSIM_OK;
    *strrchr(found, '/') = '\0';
    script->archsim_folder = archsim_arena_text(&call->arena, found);
    free(found);
    return script->archsim_folder ? ARCHSIM_OK : archsim_no_memory(err);
}

/* An operand's file; NULL for the name of a built-in. */
static const char *file_of(const char *operand, const char *name)
{
    return strcmp(operand, name) == 0 && access(operand, F_OK) != 0 ? NULL : operand;
}

static archsim_status read_script_options(cli_call *call, archsim_script_options *script,
                                          archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    *script = (archsim_script_options){
        .account = cli_text(arguments, "account"),
        .program = cli_text(arguments, "program"),
        .result = cli_text(arguments, "result"),
        .store = cli_text(arguments, "store"),
        .machine = file_of(arguments->operands[0], archsim_machine_name(call->machine)),
        .algorithm = call->algorithm
                         ? file_of(arguments->operands[1], archsim_algorithm_name(call->algorithm))
                         : NULL};
    ARCHSIM_TRY(cli_texts(call, "arg", &script->arguments, &script->argument_count, err));
    ARCHSIM_TRY(cli_texts(call, "module", &script->modules, &script->module_count, err));
    ARCHSIM_TRY(make_absolute(call, &script->store, err));
    ARCHSIM_TRY(make_absolute(call, &script->machine, err));
    ARCHSIM_TRY(make_absolute(call, &script->algorithm, err));
    return locate_self(call, script, err);
}

/* By its name too, so that a damaged input is reported as one. */
static bool is_input(const char *operand)
{
    const char *dot = strrchr(operand, '.');
    return archsim_is_hdf5(operand) || (dot && strcmp(dot, ".h5") == 0);
}

static archsim_status load_job(cli_call *call, archsim_plan_options *options, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    const char *job = arguments->operands[1];
    for (size_t i = arguments->operand_count - 1; arguments->operand_count > 2 && i > 0; i--) {
        if (!is_input(arguments->operands[i]))
            return cli_bad_usage(
                err, "only k-Wave's input files can be planned together, and '%s' is none%s",
                arguments->operands[i],
                strchr(arguments->operands[i], '=') ? "; a parameter is set by -D NAME=VALUE" : "");
    }
    ARCHSIM_TRY(cli_load_machine(call, call->arguments.operands[0], &call->machine, err));
    call->report.machine = call->machine;
    if (is_input(job))
        options->input = job;
    else if (strcmp(job, FAMILY) != 0)
        return cli_load_algorithm(call, job, &call->algorithm, err);
    return ARCHSIM_OK;
}

static void warn_of_scripts(const cli_call *call, const archsim_plan *plan)
{
    for (size_t i = 0; i < call->outputs.count; i++) {
        if (call->outputs.formats[i] < FIRST_SCRIPT)
            continue;
        if (!plan->choice && !cli_flag(&call->arguments, "benchmark"))
            cli_warn(call, "the script is that of the benchmark, not of the job");
        else if (plan->problem && !plan->input && !plan->benchmark)
            cli_warn(call, "no input file was given, so the script reads input.h5");
        if (plan->needs_account && !cli_text(&call->arguments, "account"))
            cli_warn(call,
                     "jobs here need an account; give --account, or name one when you submit");
        return;
    }
}

static archsim_status plan_and_write(cli_call *call, const archsim_plan_options *options,
                                     archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_plan *plan = NULL;
    archsim_campaign *campaign = NULL;
    ARCHSIM_TRY(arguments->operand_count > 2
                    ? archsim_campaign_create(call->machine, arguments->operands + 1,
                                              arguments->operand_count - 1, options, &campaign, err)
                    : archsim_plan_create(call->machine, call->algorithm, options, &plan, err));
    call->report.campaign = campaign;
    call->report.plan = campaign ? campaign->lead : plan;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    if (status == ARCHSIM_OK)
        warn_of_scripts(call, call->report.plan);
    archsim_campaign_destroy(campaign);
    archsim_plan_destroy(plan);
    return status;
}

static archsim_status plan_with_waits(cli_call *call, archsim_plan_options options,
                                      archsim_error *err)
{
    const char *const *paths;
    size_t count;
    archsim_job_log_options reading = {.columns = cli_text(&call->arguments, "columns")};
    ARCHSIM_TRY(cli_texts(call, "job-log", &paths, &count, err));
    if (count == 0)
        return reading.columns ? cli_bad_usage(err, "--columns goes with --job-log")
                               : plan_and_write(call, &options, err);
    archsim_job_log *log;
    archsim_wait_model *waits;
    ARCHSIM_TRY(archsim_job_log_load(paths, count, &reading, &log, err));
    archsim_status status = archsim_wait_model_create(log, &waits, err);
    options.waits = waits;
    if (status == ARCHSIM_OK)
        status = plan_and_write(call, &options, err);
    archsim_wait_model_destroy(waits);
    archsim_job_log_destroy(log);
    return status;
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    static const cli_writer writer = {ARCHSIM_FORMAT_TEXT, ARCHSIM_FORMAT_FULL_TEXT,
                                      ARCHSIM_FORMAT_JSON, format_of, write_result};
    archsim_plan_options options;
    plan_result *result = archsim_arena_alloc(&call->arena, 1, sizeof *result);
    if (!result)
        return archsim_no_memory(err);
    result->report = &call->report;
    ARCHSIM_TRY(read_options(call, &options, err));
    ARCHSIM_TRY(cli_plan_outputs(call, ARCHSIM_REPORT_PLAN, &writer, result, err));
    ARCHSIM_TRY(load_job(call, &options, err));
    ARCHSIM_TRY(read_script_options(call, &result->script, err));
    options.arguments = result->script.arguments;
    options.argument_count = result->script.argument_count;
    return plan_with_waits(call, options, err);
}

static const cli_option own_options[] = {
    {"cores", "N", "Use exactly N cores", .letter = 'n', .kind = CLI_WHOLE, .least = 1,
     .most = INT32_MAX},
    {"max-nodes", "N", "Use at most N nodes", .kind = CLI_WHOLE, .least = 1, .most = INT32_MAX},
    {"queue", "NAME", "Use this queue; by default any that is open to all", .kind = CLI_TEXT},
    {"by", "product|cost|time", "What to make least; by default time x charge", .kind = CLI_CHOICE},
    {"deadline", "TIME", "Take the cheapest choice whose wait and walltime are\nwithin TIME",
     .kind = CLI_TIME},
    {"job-log", "FILE", "The site's job log, to estimate the wait in the queue;\nmay repeat",
     .kind = CLI_TEXT},
    {"columns", "LIST", "What sacct's --format was, for a log without a header", .kind = CLI_TEXT},
    {"risk", "PCT", "The chance of being killed at the walltime; 1% by default",
     .kind = CLI_PERCENT},
    {"io-rate", "RATE",
     "How fast files load and save; by default 200MB/s,\nor what the storage allows",
     .kind = CLI_TEXT},
    {"benchmark", NULL, "Write a job array of short runs in place of the job", .kind = CLI_TEXT},
    {"account", "NAME", "The project that the script charges", .kind = CLI_TEXT},
    {"module", "NAME", "A module for the script to load; may repeat", .kind = CLI_TEXT},
    {"program", "PATH", "The executable that the script runs", .kind = CLI_TEXT},
    {"arg", "WORD", "One more argument for it, as in --arg=--p_max; may repeat", .kind = CLI_TEXT},
    {"result", "FILE", "k-Wave's output file; by default INPUT_output.h5", .kind = CLI_TEXT},
    {0},
};

const cli_command cli_plan_command = {
    .name = "plan",
    .operands = "MACHINE INPUT.h5...|ALGORITHM",
    .summary = "Size a batch job, and write its script",
    .about =
        "Lists the choices that fit the memory and the queues, and picks nodes and a walltime.\n"
        "The job is a k-Wave input file, 'kwave' with -D, or any algorithm. Several\n"
        "input files make a job array. Stored runs sharpen the answer.\n"
        "-o writes a script for PBS Pro (.pbs) or Slurm (.slurm), a\n"
        "table (.csv, .json, .txt, .h5), a plot (.svg) or a report (.html).",
    .example = "archsim plan salomon input.h5 --account OPEN-1-23 -o job.pbs",
    .syntax = {own_options,
               "define solver threads per-node calibration no-fold sample-loops jobs " CLI_STORE
                   CLI_OUTPUT},
    .run = run,
};
