#include "cli/common/command.h"
#include "core/calibration/runs.h"

/* A -D with one value is a setting; one with several is an axis. */
static archsim_status part_settings(cli_call *call, archsim_sweep_options *options,
                                    archsim_error *err)
{
    archsim_axis *axes;
    size_t count;
    ARCHSIM_TRY(cli_axes(call, &axes, &count, err));
    archsim_setting *settings = archsim_arena_alloc(&call->arena, count, sizeof *settings);
    if (!settings)
        return archsim_no_memory(err);
    archsim_run_options *fixed = &options->study.run;
    fixed->settings = settings;
    fixed->setting_count = 0;
    options->axes = axes;
    for (size_t i = 0; i < count; i++) {
        if (axes[i].value_count == 1)
            settings[fixed->setting_count++] = axes[i].values[0];
        else
            axes[options->axis_count++] = axes[i];
    }
    return ARCHSIM_OK;
}

/* Likewise an option with one count is fixed. */
static archsim_status read_counts(cli_call *call, const char *option, int64_t *fixed,
                                  const int64_t **list, size_t *count, archsim_error *err)
{
    ARCHSIM_TRY(cli_list_counts(option, cli_text(&call->arguments, option + strlen("--")),
                                &call->arena, list, count, err));
    *fixed = *count == 1 ? **list : 0;
    *count = *count == 1 ? 0 : *count;
    return ARCHSIM_OK;
}

/* Of several algorithms, each takes the --calibration that names it, or else its shipped one. */
static archsim_status calibrate(cli_call *call, const archsim_algorithm *algorithm, size_t *used,
                                archsim_calibration **out, archsim_error *err)
{
    for (const cli_given *given = NULL;
         (given = cli_next(&call->arguments, "calibration", given));) {
        ARCHSIM_TRY(archsim_calibration_select(call->machine, algorithm, given->text, out, err));
        if (!*out || strcmp((*out)->algorithm, archsim_algorithm_name(algorithm)) == 0) {
            ++*used;
            return ARCHSIM_OK;
        }
        archsim_calibration_destroy(*out);
        *out = NULL;
    }
    return archsim_calibration_select(call->machine, algorithm, NULL, out, err);
}

static archsim_status load_others(cli_call *call, archsim_sweep_options *options,
                                  archsim_alternative *others, archsim_error *err)
{
    if (options->other_count == 0)
        return cli_load_calibration(call, &options->study, err);
    size_t used = 0;
    ARCHSIM_TRY(calibrate(call, call->algorithm, &used, &call->calibration, err));
    options->study.calibration = call->calibration;
    for (size_t i = 0; i < options->other_count; i++) {
        archsim_algorithm *algorithm = NULL;
        archsim_calibration *calibration = NULL;
        archsim_status status =
            cli_load_algorithm(call, call->arguments.operands[i + 2], &algorithm, err);
        if (status == ARCHSIM_OK)
            status = calibrate(call, algorithm, &used, &calibration, err);
        others[i] = (archsim_alternative){algorithm, calibration};
        ARCHSIM_TRY(status);
    }
    if (used == 0 && cli_flag(&call->arguments, "calibration"))
        return cli_bad_usage(err, "--calibration is of none of these algorithms");
    return ARCHSIM_OK;
}

/* Only what the sweep holds fixed says how the runs were laid out. */
static archsim_status read_runs(cli_call *call, const archsim_run_options *fixed,
                                archsim_error *err)
{
    archsim_runs_options options;
    ARCHSIM_TRY(cli_runs_options(call, &options, err));
    options.threads = fixed->threads;
    options.per_node = fixed->per_node;
    options.node_cores = archsim_runs_node_cores(call->machine, call->algorithm, fixed->settings,
                                                 fixed->setting_count);
    ARCHSIM_TRY(archsim_runs_create(&call->runs, err));
    for (const cli_given *given = NULL; (given = cli_next(&call->arguments, "runs", given));) {
        ARCHSIM_TRY(cli_outputs_spare(&call->outputs, given->text, err));
        ARCHSIM_TRY(archsim_runs_load(call->runs, given->text, &options, err));
    }
    cli_warn_of_runs(call);
    return ARCHSIM_OK;
}

static archsim_status sweep(cli_call *call, archsim_sweep_options *options,
                            archsim_alternative *others, archsim_error *err)
{
    ARCHSIM_TRY(cli_load_models(call, err));
    ARCHSIM_TRY(load_others(call, options, others, err));
    if (cli_flag(&call->arguments, "runs"))
        ARCHSIM_TRY(read_runs(call, &options->study.run, err));
    options->runs = call->runs;
    archsim_scaling *scaling;
    ARCHSIM_TRY(archsim_sweep(call->machine, call->algorithm, options, &scaling, err));
    call->report.sweep = scaling;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_scaling_destroy(scaling);
    return status;
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    archsim_sweep_options options = {.weak = cli_flag(&call->arguments, "weak"),
                                     .search = true,
                                     .other_count = call->arguments.operand_count - 2};
    ARCHSIM_TRY(cli_study_options(call, &options.study, err));
    ARCHSIM_TRY(part_settings(call, &options, err));
    ARCHSIM_TRY(cli_core_list(call, &options.cores, &options.core_count, err));
    ARCHSIM_TRY(read_counts(call, "--threads", &options.study.run.threads, &options.threads,
                            &options.thread_count, err));
    ARCHSIM_TRY(read_counts(call, "--per-node", &options.study.run.per_node, &options.per_node,
                            &options.per_node_count, err));
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_SWEEP, err));
    archsim_alternative *others =
        archsim_arena_alloc(&call->arena, options.other_count, sizeof *others);
    if (!others)
        return archsim_no_memory(err);
    options.others = others;
    archsim_status status = sweep(call, &options, others, err);
    for (size_t i = 0; i < options.other_count; i++) {
        archsim_calibration_destroy((archsim_calibration *)others[i].calibration);
        archsim_algorithm_destroy((archsim_algorithm *)others[i].algorithm);
    }
    return status;
}

static const cli_option own_options[] = {
    {"cores", "LIST",
     "Core counts: 24,48,96 or 24..240+24 or 24..1536*2;\nby default, counts that show the curve",
     .letter = 'n'},
    {"define", "NAME=LIST", "Set a parameter, or vary it over a list; may repeat", .letter = 'D'},
    {"threads", "LIST", "Cores for each process", .kind = CLI_TEXT},
    {"per-node", "LIST", "The most processes on a node", .kind = CLI_TEXT},
    {"runs", "FILE", "Draw a table of measured runs over the prediction;\nmay repeat",
     .kind = CLI_TEXT},
    {"weak", NULL,
     "Grow the problem with the cores: each -D list has one\nvalue for each core count",
     .kind = CLI_TEXT},
    {0},
};

const cli_command cli_sweep_command = {
    .name = "sweep",
    .operands = "MACHINE ALGORITHM...",
    .summary = "Predict the scaling over core counts and parameter values",
    .about = "Predicts time, speed-up and efficiency for each core count and each combination\n"
             "of algorithms and values, finds the best count, and says why scaling stops.\n"
             "-o writes a table (.csv, .json, .txt, .h5), plots (.svg) or a report (.html).",
    .example = "archsim sweep salomon kwave-mpi -D nx=256,512 -n 24..1032+24 -o scaling.svg",
    .syntax = {own_options,
               "solver partition explain mapping hostfile column region metric " CLI_INTERVALS
                   CLI_SIMULATION CLI_OUTPUT},
    .run = run,
};
