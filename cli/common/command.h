/* What a command is. A new one is a file in cli/commands and a word in CLI_COMMANDS. */
#ifndef ARCHSIM_CLI_COMMON_COMMAND_H
#define ARCHSIM_CLI_COMMON_COMMAND_H

#include "archsim/output.h"
#include "cli/common/list.h"
#include "cli/common/outputs.h"

/** One use of a command. All that it holds is released when the command returns. */
typedef struct {
    cli_arguments arguments;
    archsim_arena arena;
    archsim_workers workers;
    cli_outputs outputs;
    archsim_report report;
    archsim_machine *machine;
    archsim_algorithm *algorithm;
    archsim_calibration *calibration;
    archsim_runs *runs;
    archsim_run_list *stored;
    const char *name; /* the command's */
} cli_call;

typedef struct {
    const char *name;
    const char *operands; /* "MACHINE ALGORITHM RUNS..."; "[WHAT]" may be left out */
    const char *summary;  /* one line */
    const char *about;
    const char *example;
    cli_syntax syntax;
    archsim_status (*run)(cli_call *call, archsim_error *err);
} cli_command;

/* In the order of the help. */
#define CLI_COMMANDS(X)                                                                            \
    X(run)                                                                                         \
    X(sweep)                                                                                       \
    X(fit)                                                                                         \
    X(validate)                                                                                    \
    X(estimate)                                                                                    \
    X(choose) X(partition) X(plan) X(runs) X(show) X(jobs) X(power) X(probe) X(record) X(learn)

#define CLI_DECLARE(name) extern const cli_command cli_##name##_command;
CLI_COMMANDS(CLI_DECLARE)

/* Steps that commands share. */

/** Plan the outputs for call->report, which is of this kind. */
archsim_status cli_plan_report(cli_call *call, archsim_report_kind kind, archsim_error *err);

/** The same, for a command that adds formats of its own to the report's. */
extern const cli_writer cli_report_writer;
archsim_status cli_plan_outputs(cli_call *call, archsim_report_kind kind, const cli_writer *writer,
                                const void *result, archsim_error *err);

/* These print the model's warnings, and keep -o off its files. *out is the caller's even if they
 * fail. */
archsim_status cli_load_machine(const cli_call *call, const char *name, archsim_machine **out,
                                archsim_error *err);
archsim_status cli_load_algorithm(const cli_call *call, const char *name, archsim_algorithm **out,
                                  archsim_error *err);

/** Load the first two operands, MACHINE and ALGORITHM, into the call. */
archsim_status cli_load_models(cli_call *call, archsim_error *err);

/** Load what --calibration means for the call's models, and put it in the options. */
archsim_status cli_load_calibration(cli_call *call, archsim_study_options *options,
                                    archsim_error *err);

/** Load the operands after the first two as tables of runs; with none or --store, stored runs. */
archsim_status cli_load_runs(cli_call *call, archsim_error *err);

/** Only the files, from this operand on; and how the options say to read them. */
archsim_status cli_read_runs(cli_call *call, size_t first_operand, archsim_error *err);

/** Warn of what was assumed in reading call->runs. */
void cli_warn_of_runs(cli_call *call);
archsim_status cli_runs_options(cli_call *call, archsim_runs_options *options, archsim_error *err);

/** Each name that -D sets, with the last text for it. They live in the call's arena. */
archsim_status cli_settings(cli_call *call, archsim_setting **settings, size_t *count,
                            archsim_error *err);

/** The same, with each text read as a LIST. */
archsim_status cli_axes(cli_call *call, archsim_axis **axes, size_t *count, archsim_error *err);

/** The LIST that -n gives; none if it is absent. */
archsim_status cli_core_list(cli_call *call, const int64_t **cores, size_t *count,
                             archsim_error *err);

/** From the shared options, but for -n and --calibration. */
archsim_status cli_study_options(cli_call *call, archsim_study_options *options,
                                 archsim_error *err);

/** Every value of an option that may repeat. They live in the call's arena. */
archsim_status cli_texts(cli_call *call, const char *name, const char *const **out, size_t *count,
                         archsim_error *err);

/** From --column and --timezone. They live in the call's arena. */
archsim_status cli_monitoring_options(cli_call *call, archsim_monitoring_options *options,
                                      archsim_error *err);

/** Print a remark that is no part of the result. */
void cli_warn(const cli_call *call, const char *text);

#endif
