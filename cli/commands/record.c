#include <inttypes.h>
#include <math.h>

#include "archsim/record.h"
#include "cli/common/command.h"
#include "cli/common/signals.h"

/* On standard error, since standard output is the program's. */
static void print_summary(const cli_call *call, const archsim_recording *recording,
                          const char *path)
{
    archsim_recording_totals totals = archsim_recording_summary(recording);
    fprintf(stderr, "%s: %" PRId64 " MPI calls of %" PRId64 " rank%s", path, totals.calls,
            totals.ranks, totals.ranks == 1 ? "" : "s");
    if (totals.threads > 1)
        fprintf(stderr, " with %" PRId64 " threads", totals.threads);
    fprintf(stderr, " in %s; on average %s of computation",
            archsim_quantity_format(totals.elapsed_s, ARCHSIM_TIME).text,
            archsim_quantity_format(totals.compute_s, ARCHSIM_TIME).text);
    if (totals.asleep_s > 0.01 * totals.compute_s)
        fprintf(stderr, ", %s asleep", archsim_quantity_format(totals.asleep_s, ARCHSIM_TIME).text);
    if (totals.io_s > 0.01 * totals.compute_s)
        fprintf(stderr, ", %s of I/O", archsim_quantity_format(totals.io_s, ARCHSIM_TIME).text);
    fputc('\n', stderr);
    char text[256];
    const char *name;
    int64_t calls;
    for (size_t i = 0; (name = archsim_recording_unmodelled(recording, i, &calls)); i++) {
        snprintf(text, sizeof text, "not modelled: %s, %" PRId64 " time%s", name, calls,
                 calls == 1 ? "" : "s");
        cli_warn(call, text);
    }
    if (totals.queued_s > 0.05 * totals.elapsed_s)
        fprintf(stderr,
                "The trace leaves out %s for which each rank waited for a core, and %s by which "
                "sharing it slowed the computation.\n",
                archsim_quantity_format(totals.queued_s, ARCHSIM_TIME).text,
                archsim_quantity_format(fmax(totals.disturbance_s, 0), ARCHSIM_TIME).text);
}

static archsim_status record_into(archsim_outfile *file, const cli_call *call,
                                  const archsim_record_options *options, archsim_error *err)
{
    archsim_recording *recording;
    ARCHSIM_TRY(archsim_record_program(options, &recording, err));
    archsim_status status = archsim_recording_write(recording, file->stream, err);
    if (status == ARCHSIM_OK)
        status = archsim_outfile_commit(file, 1, err);
    if (status == ARCHSIM_OK)
        print_summary(call, recording, cli_text(&call->arguments, "output"));
    archsim_recording_destroy(recording);
    return status;
}

static archsim_status check_output(const cli_arguments *arguments, archsim_error *err)
{
    const cli_given *output = cli_next(arguments, "output", NULL);
    if (!output || cli_next(arguments, "output", output))
        return cli_bad_usage(err, "name one trace: archsim record -o FILE -- COMMAND...");
    const char *machine = cli_text(arguments, "machine");
    for (size_t i = 0; i <= arguments->operand_count; i++) {
        const char *input = i < arguments->operand_count ? arguments->operands[i] : machine;
        if (input && archsim_file_same(output->text, input))
            return cli_bad_usage(err, "-o would replace %s; choose another name", input);
    }
    return ARCHSIM_OK;
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    ARCHSIM_TRY(check_output(arguments, err));
    if (call->outputs.muted)
        return ARCHSIM_OK;
    if (cli_flag(arguments, "machine"))
        ARCHSIM_TRY(cli_load_machine(call, cli_text(arguments, "machine"), &call->machine, err));
    /* The operands have room for the command's own name, so a NULL follows them. */
    archsim_record_options options = {.command = arguments->operands,
                                      .machine = call->machine,
                                      .library = cli_text(arguments, "library"),
                                      .interruptible = true};
    archsim_setting *labels;
    ARCHSIM_TRY(cli_settings(call, &labels, &options.label_count, err));
    options.labels = labels;
    archsim_outfile file = {0};
    cli_signals_hold();
    archsim_status status = archsim_outfile_open(cli_text(arguments, "output"), &file, err);
    if (status == ARCHSIM_OK && file.staged)
        options.folder = archsim_arena_printf(
            &call->arena, "%.*s.", (int)(basename(file.staged) - file.staged), file.staged);
    if (status == ARCHSIM_OK)
        status = record_into(&file, call, &options, err);
    archsim_outfile_discard(&file);
    cli_signals_release();
    return status;
}

static const cli_option own_options[] = {
    {"output", "FILE", "The trace to write, in a folder that all nodes see", .letter = 'o'},
    {"define", "NAME=VALUE", "Label the run for learn, as in -D steps=40; may repeat",
     .letter = 'D'},
    {"machine", "MACHINE",
     "What the program runs on, so that a replay there keeps\nits times; by default this computer "
     "is measured",
     .kind = CLI_TEXT},
    {"library", "FILE", "A tracing library that was built for another MPI", .kind = CLI_TEXT},
    {0},
};

const cli_command cli_record_command = {
    .name = "record",
    .operands = "COMMAND...",
    .summary = "Trace an MPI program, for replay on any machine",
    .about =
        "Runs an unmodified MPI program, and writes its messages, collectives and computation\n"
        "as a trace, which run takes as its ALGORITHM, and from which learn makes a model.\n"
        "Put -- before COMMAND.",
    .example = "archsim record -o solver.trace -- mpirun -np 4 ./solver input.dat",
    .syntax = {own_options, ""},
    .run = run,
};
