#include "archsim/partition.h"
#include "cli/common/command.h"

static archsim_status run(cli_call *call, archsim_error *err)
{
    archsim_study_options options;
    ARCHSIM_TRY(cli_study_options(call, &options, err));
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_PARTITION, err));
    ARCHSIM_TRY(cli_load_models(call, err));
    ARCHSIM_TRY(cli_load_calibration(call, &options, err));
    options.run.cores = cli_whole(&call->arguments, "cores");

    archsim_partitioning *partitioning;
    ARCHSIM_TRY(archsim_partition(call->machine, call->algorithm, &options, &partitioning, err));
    call->report.partition = partitioning;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_partitioning_destroy(partitioning);
    return status;
}

static const cli_option own_options[] = {
    {"partition", "FILE", "Also compare the parts in this file", .kind = CLI_TEXT},
    {0},
};

const cli_command cli_partition_command = {
    .name = "partition",
    .operands = "MACHINE MESH",
    .summary = "Split a mesh for a machine, and compare the usual ways",
    .about = "Splits a Gmsh mesh or a METIS graph level by level down the machine, tunes the\n"
             "parts against the simulated step, and compares METIS, bisection and slabs.\n"
             "-o writes a picture (.svg), a report (.html) or the comparison (.csv, .json,\n"
             ".h5). Under any other name it writes the parts: line i is the rank of cell i.",
    .example =
        "archsim partition salomon examples/mesh/plate.msh -n 48 -o plate.parts -o plate.svg",
    .syntax = {own_options, "cores define calibration seed " CLI_PLACEMENT CLI_OUTPUT},
    .run = run,
};
