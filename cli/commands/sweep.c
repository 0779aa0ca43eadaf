#include "cli/common/command.h"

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

static archsim_status run(cli_call *call, archsim_error *err)
{
    archsim_sweep_options options = {.weak = cli_flag(&call->arguments, "weak")};
    ARCHSIM_TRY(cli_study_options(call, &options.study, err));
    ARCHSIM_TRY(part_settings(call, &options, err));
    ARCHSIM_TRY(cli_core_list(call, &options.cores, &options.core_count, err));
    if (options.core_count == 0 && options.axis_count == 0)
        return cli_bad_usage(err, "nothing to sweep; give -n LIST or -D NAME=LIST");
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_SWEEP, err));
    ARCHSIM_TRY(cli_load_models(call, err));
    ARCHSIM_TRY(cli_load_calibration(call, &options.study, err));

    archsim_scaling *scaling;
    ARCHSIM_TRY(archsim_sweep(call->machine, call->algorithm, &options, &scaling, err));
    call->report.sweep = scaling;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_scaling_destroy(scaling);
    return status;
}

static const cli_option own_options[] = {
    {"cores", "LIST", "Core counts: 24,48,96 or 24..240+24 or 24..1536*2", .letter = 'n'},
    {"define", "NAME=LIST", "Set a parameter, or vary it over a list; may repeat", .letter = 'D'},
    {"weak", NULL,
     "Grow the problem with the cores: each -D list has one\nvalue for each core count",
     .kind = CLI_TEXT},
    {0},
};

const cli_command cli_sweep_command = {
    .name = "sweep",
    .operands = "MACHINE ALGORITHM",
    .summary = "Predict the scaling over core counts and parameter values",
    .about = "Predicts time, speed-up and efficiency for each core count and each combination\n"
             "of parameter values, and says where scaling stops and why.\n"
             "-o writes a table (.csv, .json, .txt, .h5), plots (.svg) or a report (.html).",
    .example = "archsim sweep salomon kwave-mpi -D nx=256,512 -n 24..1032+24 -o scaling.svg",
    .syntax = {own_options,
               "solver partition explain " CLI_PLACEMENT CLI_INTERVALS CLI_SIMULATION CLI_OUTPUT},
    .run = run,
};
