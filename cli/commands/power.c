#include "cli/common/command.h"

static archsim_status run(cli_call *call, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_power_options options = {.nodes = cli_text(arguments, "nodes"),
                                     .cores = cli_whole(arguments, "cores")};
    ARCHSIM_TRY(cli_monitoring_options(call, &options.tables, err));
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_POWER, err));

    archsim_power_fit *fit;
    ARCHSIM_TRY(archsim_power_fit_tables(arguments->operands, arguments->operand_count, &options,
                                         &fit, err));
    call->report.power = fit;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_power_fit_destroy(fit);
    return status;
}

static const cli_option own_options[] = {
    {"cores", "N", "Cores of a node: the load average at full load", .letter = 'n',
     .kind = CLI_WHOLE, .least = 1, .most = 1000000},
    {"nodes", "PATTERN", "Use only the nodes whose names match, such as 'comp0*'",
     .kind = CLI_TEXT},
    {"column", "ROLE=HEADER",
     "The header that holds time, node, load_pct, load or\nwatts; may repeat. FILE:ROLE=HEADER for "
     "one file",
     .kind = CLI_TEXT},
    {0},
};

const cli_command cli_power_command = {
    .name = "power",
    .operands = "TABLE...",
    .summary = "Fit a node's power to its load",
    .about = "Fits five models of power over load, and picks the one with the least error on\n"
             "points left out of its fit. A TABLE has the columns watts and load_pct (or load,\n"
             "a load average). Separate exports of load and power also have time and node;\n"
             "they are averaged per node and minute, and joined.\n"
             "-o writes the curve for a machine file (.xml), a plot (.svg), a report (.html)\n"
             "or a table (.csv, .json, .txt, .h5).",
    .example = "archsim power load.csv power.csv --timezone Europe/Prague -o power.xml",
    .syntax = {own_options, "timezone " CLI_OUTPUT},
    .run = run,
};
