#include "cli/common/command.h"
#include "cli/common/progress.h"

#include <stdlib.h>

#include "archsim/algorithm.h"
#include "archsim/kwave.h"
#include "archsim/machine.h"
#include "archsim/mesh.h"
#include "core/calibration/runs.h"
#include "viz/text/escape.h"

static archsim_status report_format(const void *result, const char *path, int *format,
                                    archsim_error *err)
{
    archsim_format found;
    ARCHSIM_TRY(archsim_format_of(((const archsim_report *)result)->kind, path, &found, err));
    *format = (int)found;
    return ARCHSIM_OK;
}

static archsim_status write_report(const void *result, int format, FILE *out, archsim_error *err)
{
    return archsim_report_write(result, (archsim_format)format, out, err);
}

static void put_shell_word(const char *word, FILE *out)
{
    fputc(' ', out);
    archsim_write_shell_word(out, word);
}

/* Without --jobs, which must not show in any output. NULL when memory runs out. */
static const char *command_line(cli_call *call)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    const cli_arguments *arguments = &call->arguments;
    fprintf(out, "archsim %s", call->name);
    for (size_t i = 0; i < arguments->operand_count; i++)
        put_shell_word(arguments->operands[i], out);
    for (size_t i = 0; i < arguments->given_count; i++) {
        const cli_option *option = arguments->given[i].option;
        if (option->letter == 'j')
            continue;
        if (option->letter)
            fprintf(out, " -%c", option->letter);
        else
            fprintf(out, " --%s", option->name);
        if (option->value)
            put_shell_word(arguments->given[i].text, out);
    }
    const char *line = fclose(out) == 0 && text ? archsim_arena_text(&call->arena, text) : NULL;
    free(text);
    return line;
}

const cli_writer cli_report_writer = {ARCHSIM_FORMAT_TEXT, ARCHSIM_FORMAT_FULL_TEXT,
                                      ARCHSIM_FORMAT_JSON, report_format, write_report};

archsim_status cli_plan_outputs(cli_call *call, archsim_report_kind kind, const cli_writer *writer,
                                const void *result, archsim_error *err)
{
    call->report = (archsim_report){.kind = kind, .command = command_line(call)};
    if (!call->report.command)
        return archsim_no_memory(err);
    return cli_outputs_plan(&call->outputs, writer, result, &call->arguments, &call->arena, err);
}

archsim_status cli_plan_report(cli_call *call, archsim_report_kind kind, archsim_error *err)
{
    return cli_plan_outputs(call, kind, &cli_report_writer, &call->report, err);
}

archsim_status cli_texts(cli_call *call, const char *name, const char *const **out, size_t *count,
                         archsim_error *err)
{
    const char **texts =
        archsim_arena_alloc(&call->arena, call->arguments.given_count, sizeof *texts);
    *out = texts;
    *count = 0;
    if (!texts)
        return archsim_no_memory(err);
    for (const cli_given *given = NULL; (given = cli_next(&call->arguments, name, given));)
        texts[(*count)++] = given->text;
    return ARCHSIM_OK;
}

archsim_status cli_monitoring_options(cli_call *call, archsim_monitoring_options *options,
                                      archsim_error *err)
{
    *options = (archsim_monitoring_options){.timezone = cli_text(&call->arguments, "timezone")};
    return cli_texts(call, "column", &options->columns, &options->column_count, err);
}

void cli_warn(const cli_call *call, const char *text)
{
    if (!call->outputs.muted)
        fprintf(stderr, "warning: %s\n", text);
}

archsim_status cli_load_machine(const cli_call *call, const char *name, archsim_machine **out,
                                archsim_error *err)
{
    /* hwloc's plug-ins look for devices, which takes ten times as long as reading a topology. */
    bool hidden = !getenv("HWLOC_PLUGINS_PATH") && setenv("HWLOC_PLUGINS_PATH", "", 0) == 0;
    archsim_status status = archsim_machine_load(name, out, err);
    if (hidden)
        unsetenv("HWLOC_PLUGINS_PATH");
    ARCHSIM_TRY(status);
    for (size_t i = 0; archsim_machine_warning(*out, i); i++)
        cli_warn(call, archsim_machine_warning(*out, i));
    for (size_t i = 0; archsim_machine_path(*out, i); i++)
        ARCHSIM_TRY(cli_outputs_spare(&call->outputs, archsim_machine_path(*out, i), err));
    return ARCHSIM_OK;
}

archsim_status cli_load_algorithm(const cli_call *call, const char *name, archsim_algorithm **out,
                                  archsim_error *err)
{
    const char *solver = cli_text(&call->arguments, "solver");
    if (solver && !archsim_is_hdf5(name))
        return cli_bad_usage(err, "--solver goes with a k-Wave input file, and %s is none", name);
    ARCHSIM_TRY(solver ? archsim_kwave_load(name, solver, out, err)
                       : archsim_algorithm_load(name, out, err));
    if (cli_flag(&call->arguments, "partition"))
        ARCHSIM_TRY(archsim_mesh_read_parts(*out, cli_text(&call->arguments, "partition"), err));
    for (size_t i = 0; archsim_algorithm_warning(*out, i); i++)
        cli_warn(call, archsim_algorithm_warning(*out, i));
    for (size_t i = 0; archsim_algorithm_path(*out, i); i++)
        ARCHSIM_TRY(cli_outputs_spare(&call->outputs, archsim_algorithm_path(*out, i), err));
    return ARCHSIM_OK;
}

/* Without --solver, the most cores that -n names decide. */
static archsim_status load_kwave_input(cli_call *call, const char *path, archsim_error *err)
{
    archsim_study_options options;
    const int64_t *cores;
    size_t count;
    ARCHSIM_TRY(cli_study_options(call, &options, err));
    ARCHSIM_TRY(cli_core_list(call, &cores, &count, err));
    for (size_t i = 0; i < count; i++)
        options.run.cores = cores[i] > options.run.cores ? cores[i] : options.run.cores;
    /* A sweep's lists are no values. */
    archsim_axis *axes;
    ARCHSIM_TRY(cli_axes(call, &axes, &count, err));
    archsim_setting *firsts = archsim_arena_alloc(&call->arena, count, sizeof *firsts);
    if (!firsts)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        firsts[i] = (archsim_setting){axes[i].name, axes[i].values->text, axes[i].values->number};
    options.run.settings = firsts;
    const char *solver;
    ARCHSIM_TRY(archsim_kwave_solver_for(call->machine, &options.run, &solver, err));
    return archsim_kwave_load(path, solver, &call->algorithm, err);
}

archsim_status cli_load_models(cli_call *call, archsim_error *err)
{
    ARCHSIM_TRY(cli_load_machine(call, call->arguments.operands[0], &call->machine, err));
    const char *name = call->arguments.operands[1];
    ARCHSIM_TRY(archsim_is_hdf5(name) && !cli_flag(&call->arguments, "solver")
                    ? load_kwave_input(call, name, err)
                    : cli_load_algorithm(call, name, &call->algorithm, err));
    call->report.machine = call->machine;
    call->report.algorithm = call->algorithm;
    return ARCHSIM_OK;
}

archsim_status cli_load_calibration(cli_call *call, archsim_study_options *options,
                                    archsim_error *err)
{
    ARCHSIM_TRY(archsim_calibration_select(call->machine, call->algorithm,
                                           cli_text(&call->arguments, "calibration"),
                                           &call->calibration, err));
    options->calibration = call->calibration;
    return ARCHSIM_OK;
}

static archsim_status load_stored_runs(cli_call *call, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    ARCHSIM_TRY(archsim_run_store_select(cli_text(arguments, "store"), call->machine,
                                         call->algorithm, cli_text(arguments, "solver-version"),
                                         &call->stored, err));
    call->report.stored = call->stored;
    for (size_t i = 0; i < call->stored->run_count; i++)
        ARCHSIM_TRY(archsim_runs_add(call->runs, &call->stored->runs[i].run, err));
    if (call->stored->run_count == 0 && arguments->operand_count == 2)
        return cli_bad_usage(err,
                             "RUNS is missing, and the run store has none of %s on %s%s; give "
                             "a table, or store some with 'archsim runs add'",
                             archsim_algorithm_name(call->algorithm),
                             archsim_machine_name(call->machine),
                             cli_flag(arguments, "solver-version") ? " in that version" : "");
    return ARCHSIM_OK;
}

archsim_status cli_runs_options(cli_call *call, archsim_runs_options *options, archsim_error *err)
{
    *options = (archsim_runs_options){.region = cli_text(&call->arguments, "region"),
                                      .metric = cli_text(&call->arguments, "metric"),
                                      .threads = cli_whole(&call->arguments, "threads"),
                                      .per_node = cli_whole(&call->arguments, "per-node"),
                                      .without_machine = !call->machine};
    return cli_texts(call, "column", &options->columns, &options->column_count, err);
}

void cli_warn_of_runs(cli_call *call)
{
    size_t count;
    const char *const *notes = archsim_runs_notes(call->runs, &count);
    for (size_t i = 0; i < count; i++)
        cli_warn(call, notes[i]);
}

archsim_status cli_read_runs(cli_call *call, size_t first_operand, archsim_error *err)
{
    archsim_runs_options options;
    ARCHSIM_TRY(cli_runs_options(call, &options, err));
    if (call->machine) {
        archsim_setting *settings;
        size_t count;
        ARCHSIM_TRY(cli_settings(call, &settings, &count, err));
        options.node_cores =
            archsim_runs_node_cores(call->machine, call->algorithm, settings, count);
    }
    ARCHSIM_TRY(archsim_runs_create(&call->runs, err));
    for (size_t i = first_operand; i < call->arguments.operand_count; i++) {
        const char *path = call->arguments.operands[i];
        if (call->machine && archsim_is_hdf5(path))
            return archsim_bad_input(err, (archsim_location){.file = path},
                                     "RUNS is a table; store a k-Wave output with 'archsim runs "
                                     "add', and leave RUNS out");
        ARCHSIM_TRY(archsim_runs_load(call->runs, path, &options, err));
    }
    cli_warn_of_runs(call);
    return ARCHSIM_OK;
}

archsim_status cli_load_runs(cli_call *call, archsim_error *err)
{
    ARCHSIM_TRY(cli_read_runs(call, 2, err));
    bool wants_stored = call->arguments.operand_count == 2 || cli_flag(&call->arguments, "store") ||
                        cli_flag(&call->arguments, "solver-version");
    return wants_stored ? load_stored_runs(call, err) : ARCHSIM_OK;
}

archsim_status cli_settings(cli_call *call, archsim_setting **settings, size_t *count,
                            archsim_error *err)
{
    *count = 0;
    *settings = archsim_arena_alloc(&call->arena, call->arguments.given_count, sizeof **settings);
    if (!*settings)
        return archsim_no_memory(err);
    for (const cli_given *given = NULL; (given = cli_next(&call->arguments, "define", given));) {
        const char *equals = strchr(given->text, '=');
        if (!equals || equals == given->text || !equals[1])
            return cli_bad_usage(err, "-D takes NAME=VALUE, as in -D nx=256, not '%s'",
                                 given->text);
        int length = (int)(equals - given->text);
        while (length > 1 && given->text[length - 1] == ' ')
            length--;
        const char *name = archsim_arena_printf(&call->arena, "%.*s", length, given->text);
        if (!name)
            return archsim_no_memory(err);
        size_t at = 0;
        while (at < *count && strcmp((*settings)[at].name, name) != 0)
            at++;
        (*settings)[at] = (archsim_setting){.name = name, .text = equals + 1};
        *count += at == *count;
    }
    return ARCHSIM_OK;
}

archsim_status cli_axes(cli_call *call, archsim_axis **axes, size_t *count, archsim_error *err)
{
    archsim_setting *settings;
    ARCHSIM_TRY(cli_settings(call, &settings, count, err));
    *axes = archsim_arena_alloc(&call->arena, *count, sizeof **axes);
    if (!*axes)
        return archsim_no_memory(err);
    for (size_t i = 0; i < *count; i++) {
        (*axes)[i].name = settings[i].name;
        ARCHSIM_TRY(cli_list_values(settings[i].text, &call->arena, &(*axes)[i], err));
    }
    return ARCHSIM_OK;
}

archsim_status cli_core_list(cli_call *call, const int64_t **cores, size_t *count,
                             archsim_error *err)
{
    return cli_list_counts("-n", cli_text(&call->arguments, "cores"), &call->arena, cores, count,
                           err);
}

archsim_status cli_study_options(cli_call *call, archsim_study_options *options, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_setting *settings;
    size_t setting_count;
    ARCHSIM_TRY(cli_settings(call, &settings, &setting_count, err));
    if (cli_flag(arguments, "no-fold") && cli_whole(arguments, "sample-loops"))
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "give --no-fold or --sample-loops, not both");
    *options = (archsim_study_options){
        .run = {.threads = cli_whole(arguments, "threads"),
                .per_node = cli_whole(arguments, "per-node"),
                .mapping = cli_text(arguments, "mapping"),
                .hostfile = cli_text(arguments, "hostfile"),
                .settings = settings,
                .setting_count = setting_count,
                .seed = (uint64_t)cli_whole(arguments, "seed"),
                .no_fold = cli_flag(arguments, "no-fold"),
                .sample_iterations = cli_whole(arguments, "sample-loops"),
                .slow_loop = cli_warn_of_slow_loop,
                .progress = call->workers.progress ? cli_progress_of_run : NULL},
        .samples = cli_whole(arguments, "samples"),
        .explain = cli_flag(arguments, "explain"),
        .workers = &call->workers};
    return ARCHSIM_OK;
}
