#include "archsim/estimate.h"
#include "cli/common/command.h"

static archsim_status run(cli_call *call, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_estimate_options options = {.method = cli_text(arguments, "method")};
    bool weak = cli_flag(arguments, "weak"), strong = cli_flag(arguments, "strong");
    if (weak && strong)
        return cli_bad_usage(err, "give --weak or --strong, not both");
    if (weak || strong)
        options.scaling = weak ? ARCHSIM_SCALING_WEAK : ARCHSIM_SCALING_STRONG;
    archsim_axis *axes;
    ARCHSIM_TRY(cli_axes(call, &axes, &options.axis_count, err));
    options.axes = axes;
    ARCHSIM_TRY(cli_core_list(call, &options.cores, &options.core_count, err));
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_ESTIMATE, err));
    ARCHSIM_TRY(cli_read_runs(call, 0, err));

    archsim_estimation *estimation;
    ARCHSIM_TRY(archsim_estimate(call->runs, &options, &estimation, err));
    call->report.estimate = estimation;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_estimation_destroy(estimation);
    return status;
}

static const cli_option own_options[] = {
    {"cores", "LIST",
     "Core counts: 24,48,96 or 24..240+24 or 24..1536*2;\nthe measured ones by default",
     .letter = 'n'},
    {"define", "NAME=LIST", "Values for another column of the table; may repeat", .letter = 'D'},
    {"weak", NULL, "The problem grows with the cores", .kind = CLI_TEXT},
    {"strong", NULL, "It does not; by default the runs tell which", .kind = CLI_TEXT},
    {"method", "NAME", "The kind of curve; by default the simplest scaling\nlaw that fits",
     .kind = CLI_TEXT},
    {"per-node", "N", "The processes on each node, for runs that count nodes", .kind = CLI_WHOLE,
     .least = 1, .most = INT32_MAX},
    {0},
};

const cli_command cli_estimate_command = {
    .name = "estimate",
    .operands = "RUNS...",
    .summary = "Predict from measured runs alone, without a model",
    .about = "Fits a curve through measured runs, and predicts other core counts from it.\n"
             "RUNS is a table of times and cores, the output of sacct, or a file of Extra-P's.\n"
             "-o writes a table (.csv, .json, .txt, .h5), plots (.svg) or a report (.html).",
    .example = "archsim estimate timings.csv -n 32..1024*2 -o estimate.svg",
    .syntax = {own_options, CLI_RUNS CLI_OUTPUT},
    .run = run,
};
