#include <stdlib.h>
#include <strings.h>

#include "archsim/learn.h"
#include "cli/common/command.h"
#include "cli/common/signals.h"

static archsim_status format_of(const void *result, const char *path, int *format,
                                archsim_error *err)
{
    (void)result;
    static const char *const extensions[] = {[ARCHSIM_LEARNING_TEXT] = ".txt",
                                             [ARCHSIM_LEARNING_JSON] = ".json",
                                             [ARCHSIM_LEARNING_XML] = ".xml"};
    const char *dot = strrchr(path, '.');
    for (*format = 0; dot && *format <= ARCHSIM_LEARNING_XML; ++*format) {
        if (strcasecmp(dot, extensions[*format]) == 0)
            return ARCHSIM_OK;
    }
    return cli_bad_usage(err, "%s: learn writes an algorithm (.xml) or its findings (.txt, .json)",
                         path);
}

static archsim_status write_learning(const void *result, int format, FILE *out, archsim_error *err)
{
    return archsim_learning_write(*(archsim_learning *const *)result,
                                  (archsim_learning_format)format, out, err);
}

static const cli_writer writer = {ARCHSIM_LEARNING_TEXT, ARCHSIM_LEARNING_TEXT,
                                  ARCHSIM_LEARNING_JSON, format_of, write_learning};

static archsim_status read_target(cli_call *call, archsim_learn_options *options,
                                  archsim_error *err)
{
    const char *given = cli_text(&call->arguments, "target");
    char *rest = archsim_arena_text(&call->arena, given ? given : "");
    archsim_setting *target =
        rest ? archsim_arena_alloc(&call->arena, strlen(rest), sizeof *target) : NULL;
    if (!(options->target = target))
        return archsim_no_memory(err);
    for (char *value; given && (value = strsep(&rest, ","));) {
        const char *name = strsep(&value, "=");
        if (!value)
            return cli_bad_usage(err, "--target takes values such as procs=4096,n=400, not '%s'",
                                 given);
        target[options->target_count++] = (archsim_setting){name, .text = value};
    }
    return ARCHSIM_OK;
}

static archsim_status learn_from_traces(cli_call *call, const archsim_learn_options *options,
                                        archsim_learning **learning, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    if (cli_flag(arguments, "define") || cli_flag(arguments, "ranks"))
        return cli_bad_usage(err,
                             "-D and -n are for a command with {procs} in it; for traces, name "
                             "the run to predict with --target procs=4096,n=400");
    archsim_algorithm **traces =
        archsim_arena_alloc(&call->arena, arguments->operand_count, sizeof *traces);
    if (!traces)
        return archsim_no_memory(err);
    archsim_status status = ARCHSIM_OK;
    for (size_t i = 0; status == ARCHSIM_OK && i < arguments->operand_count; i++)
        status = cli_load_algorithm(call, arguments->operands[i], &traces[i], err);
    if (status == ARCHSIM_OK)
        status = archsim_learn((const archsim_algorithm *const *)traces, arguments->operand_count,
                               options, learning, err);
    for (size_t i = 0; i < arguments->operand_count; i++)
        archsim_algorithm_destroy(traces[i]);
    return status;
}

static archsim_status learn_from_command(cli_call *call, const char *prefix,
                                         const archsim_learn_options *options,
                                         archsim_learning **learning, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_recording_series series = {
        .record = {.command = arguments->operands,
                   .folder = archsim_arena_printf(&call->arena, "%.*s.",
                                                  (int)(basename(prefix) - prefix), prefix),
                   .library = cli_text(arguments, "library"),
                   .interruptible = true,
                   .quiet = true},
        .prefix = prefix,
        .workers = &call->workers};
    archsim_axis *labels;
    ARCHSIM_TRY(cli_axes(call, &labels, &series.label_count, err));
    series.labels = labels;
    ARCHSIM_TRY(cli_list_counts("-n", cli_text(arguments, "ranks"), &call->arena, &series.procs,
                                &series.procs_count, err));
    call->workers.cancelled = cli_signals_waiting;
    cli_signals_hold();
    archsim_status status = archsim_learn_program(&series, options, learning, err);
    cli_signals_release();
    return status;
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_learning *learning = NULL;
    archsim_learn_options options = {0};
    ARCHSIM_TRY(read_target(call, &options, err));
    ARCHSIM_TRY(cli_outputs_plan(&call->outputs, &writer, &learning, arguments, &call->arena, err));
    if (call->outputs.muted)
        return ARCHSIM_OK;
    const char *path = NULL;
    for (size_t i = 0; i < call->outputs.count; i++)
        path = call->outputs.formats[i] == ARCHSIM_LEARNING_XML ? call->outputs.paths[i] : path;
    const char *dot = path ? strrchr(basename(path), '.') : NULL;
    const char *prefix =
        dot ? archsim_arena_printf(&call->arena, "%.*s", (int)(dot - path), path) : "learnt";
    if (!prefix)
        return archsim_no_memory(err);
    options.name = *basename(prefix) ? basename(prefix) : NULL;
    ARCHSIM_TRY(cli_load_machine(call, "generic", &call->machine, err));
    options.machine = call->machine;

    bool is_command = false;
    for (size_t i = 0; i < arguments->operand_count; i++)
        is_command |= strstr(arguments->operands[i], "{procs}") != NULL;
    ARCHSIM_TRY(is_command ? learn_from_command(call, prefix, &options, &learning, err)
                           : learn_from_traces(call, &options, &learning, err));
    for (size_t i = 0; i < learning->warning_count; i++)
        cli_warn(call, learning->warnings[i]);
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_learning_destroy(learning);
    if (status == ARCHSIM_OK && !path && !cli_flag(arguments, "format"))
        cli_warn(call, "the model was not saved; add -o FILE.xml to keep it");
    return status;
}

static const cli_option own_options[] = {
    {"target", "VALUES",
     "The run to predict, as in procs=4096,n=400; learn then\nnames the recording that helps it "
     "most",
     .kind = CLI_TEXT},
    {"ranks", "LIST", "With a command: the values of {procs}; 8,27 by default", .letter = 'n'},
    {"define", "NAME=LIST", "With a command: the values of {NAME}; may repeat", .letter = 'D'},
    {"library", "FILE", "A tracing library that was built for another MPI", .kind = CLI_TEXT},
    {0},
};

const cli_command cli_learn_command = {
    .name = "learn",
    .operands = "TRACES...",
    .summary = "Learn a model from small recordings, to predict large runs",
    .about =
        "Writes an algorithm with the program's main loop, process grid, sizes and costs, as\n"
        "formulas in procs and the labels that record -D gave. In place of TRACES, give -- and\n"
        "a command with {procs} and {NAME} in it, and learn makes the recordings itself:\n"
        "  archsim learn -o m.xml -D n=16,24 -- mpirun -np {procs} ./solver {n}",
    .example = "archsim learn *.trace -o solver.xml --target procs=4096,n=400",
    .syntax = {own_options, "output json format "},
    .run = run,
};
