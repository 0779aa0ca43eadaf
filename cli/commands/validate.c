#include "cli/common/command.h"

static archsim_status check_error(const archsim_validation *validation, double most_pct,
                                  archsim_error *err)
{
    if (validation->median_error_pct <= most_pct)
        return ARCHSIM_OK;
    return archsim_fail(err, ARCHSIM_ERR_INPUT,
                        "the median error of %.4g%% is above --max-error %g",
                        validation->median_error_pct, most_pct);
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    bool cross = cli_flag(&call->arguments, "cross");
    const char *calibration = cli_text(&call->arguments, "calibration");
    if (cross && calibration && strcmp(calibration, "none") != 0)
        return cli_bad_usage(err, "--cross makes its own fits; leave out --calibration");
    archsim_study_options options;
    ARCHSIM_TRY(cli_study_options(call, &options, err));
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_VALIDATION, err));
    ARCHSIM_TRY(cli_load_models(call, err));
    ARCHSIM_TRY(cli_load_runs(call, err));
    if (!cross)
        ARCHSIM_TRY(cli_load_calibration(call, &options, err));

    archsim_validation *validation;
    ARCHSIM_TRY(archsim_validate(call->machine, call->algorithm, call->runs, &options, cross,
                                 &validation, err));
    call->report.validation = validation;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    if (status == ARCHSIM_OK && cli_flag(&call->arguments, "max-error"))
        status = check_error(validation, cli_number(&call->arguments, "max-error"), err);
    archsim_validation_destroy(validation);
    return status;
}

static const cli_option own_options[] = {
    {"cross", NULL, "Predict each problem size by a fit that did not see it", .kind = CLI_TEXT},
    {"max-error", "PCT", "Exit with 1 if the median error is above PCT per cent",
     .kind = CLI_PERCENT},
    {0},
};

const cli_command cli_validate_command = {
    .name = "validate",
    .operands = "MACHINE ALGORITHM [RUNS...]",
    .summary = "Compare predictions with measured runs",
    .about = "Shows predicted beside measured times, with the errors, the bias and the outliers.\n"
             "RUNS is a table with the columns seconds and cores, optionally threads and\n"
             "per_node, and any parameter by name. Without RUNS, or with --store, the stored\n"
             "runs are used.\n"
             "-o writes a table (.csv, .json, .txt, .h5), a plot (.svg) or a report (.html).",
    .example = "archsim validate salomon kwave-mpi examples/runs/salomon-mpi.csv --cross",
    .syntax = {own_options, "define solver " CLI_RUNS CLI_STORE CLI_PLACEMENT CLI_INTERVALS
                                CLI_SIMULATION CLI_OUTPUT},
    .run = run,
};
