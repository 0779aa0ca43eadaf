#include "cli/common/command.h"

static archsim_detail detail_needed(const cli_outputs *outputs)
{
    archsim_detail most = ARCHSIM_SUMMARY;
    for (size_t i = 0; i <= outputs->count; i++) {
        archsim_detail detail =
            archsim_format_needs(ARCHSIM_REPORT_RUN, (archsim_format)outputs->formats[i]);
        most = detail > most ? detail : most;
    }
    return most;
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    archsim_study_options options;
    ARCHSIM_TRY(cli_study_options(call, &options, err));
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_RUN, err));
    ARCHSIM_TRY(cli_load_models(call, err));
    ARCHSIM_TRY(cli_load_calibration(call, &options, err));
    options.run.cores = cli_whole(&call->arguments, "cores");
    options.run.detail = detail_needed(&call->outputs);

    archsim_prediction *prediction;
    ARCHSIM_TRY(archsim_predict(call->machine, call->algorithm, &options, &prediction, err));
    call->report.run = prediction;
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_prediction_destroy(prediction);
    return status;
}

const cli_command cli_run_command = {
    .name = "run",
    .operands = "MACHINE ALGORITHM",
    .summary = "Simulate one run, and explain where its time goes",
    .about = "Simulates one run, and prints its time, how far to trust it, and where it goes.\n"
             "-o writes the log (.csv, .txt, .h5), a Perfetto trace (.json), a Gantt chart\n"
             "(.svg), the operation graph (.dot), a report (.html), or a mapping that was\nfound "
             "(.map, .rankfile).",
    .example = "archsim run salomon kwave-mpi -D nx=256 -D ny=256 -D nz=256 -n 48 -o gantt.svg",
    .syntax.shared = "cores define solver partition explain " CLI_PLACEMENT CLI_INTERVALS
        CLI_SIMULATION CLI_OUTPUT,
    .run = run,
};
