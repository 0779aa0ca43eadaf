#include "cli/common/command.h"

static archsim_status run(cli_call *call, archsim_error *err)
{
    archsim_study_options options;
    ARCHSIM_TRY(cli_study_options(call, &options, err));
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_FIT, err));
    ARCHSIM_TRY(cli_load_models(call, err));
    ARCHSIM_TRY(cli_load_runs(call, err));

    archsim_fit_result *fit;
    ARCHSIM_TRY(archsim_fit(call->machine, call->algorithm, call->runs, &options, &fit, err));
    call->report.fit = fit;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_fit_result_destroy(fit);
    if (status == ARCHSIM_OK && call->outputs.count == 0 && !cli_flag(&call->arguments, "format"))
        cli_warn(call, "the calibration was not saved; add -o FILE.xml to keep it");
    return status;
}

const cli_command cli_fit_command = {
    .name = "fit",
    .operands = "MACHINE ALGORITHM [RUNS...]",
    .summary = "Calibrate a model on measured runs",
    .about = "Estimates the parameters that the two files mark as fitted, from measured runs.\n"
             "RUNS is a table with the columns seconds and cores, optionally threads and\n"
             "per_node, and any parameter by name. Without RUNS, or with --store, the stored\n"
             "runs are used.\n"
             "-o FILE.xml writes the calibration, which --calibration FILE.xml then applies.",
    .example = "archsim fit salomon kwave-omp examples/runs/salomon-omp.csv -o mine.xml",
    .syntax.shared = "define solver " CLI_RUNS CLI_STORE CLI_PLACEMENT CLI_SIMULATION CLI_OUTPUT,
    .run = run,
};
