#include "cli/common/outputs.h"

#include "cli/common/progress.h"
#include "cli/common/signals.h"

static archsim_status choose_printed(const cli_outputs *outputs, const cli_arguments *arguments,
                                     archsim_arena *arena, int *format, archsim_error *err)
{
    const cli_writer *writer = outputs->writer;
    const char *extension = cli_text(arguments, "format");
    bool json = cli_flag(arguments, "json"), full = cli_flag(arguments, "full");
    if (json + full + (extension != NULL) > 1)
        return cli_bad_usage(err, "give only one of --json, --full and --format");
    *format = json ? writer->json : full ? writer->full_text : writer->text;
    if (!extension)
        return ARCHSIM_OK;
    const char *name = archsim_arena_printf(arena, "--format .%s", extension + (*extension == '.'));
    if (!name)
        return archsim_no_memory(err);
    return writer->format_of(outputs->result, name, format, err);
}

static bool has_extension(const char *path)
{
    return strchr(basename(path), '.') != NULL;
}

static bool is_stdout(const char *path)
{
    return strcmp(path, "/dev/stdout") == 0 || archsim_file_same(path, "/dev/stdout");
}

/* A path without an extension takes --format's, else the command's own for such files; and
 * standard output, failing those, takes what would be printed. */
static archsim_status add_path(cli_outputs *outputs, const char *path, int printed, bool stated,
                               archsim_error *err)
{
    if (strcmp(path, "-") == 0)
        path = "/dev/stdout";
    int *format = &outputs->formats[outputs->count];
    if (has_extension(path)) {
        ARCHSIM_TRY(outputs->writer->format_of(outputs->result, path, format, err));
    } else if (stated ||
               outputs->writer->format_of(outputs->result, path, format, NULL) != ARCHSIM_OK) {
        if (!stated && !is_stdout(path))
            return cli_bad_usage(err, "-o '%s' has no extension; add one, or name it with --format",
                                 path);
        *format = printed;
    }
    for (size_t i = 0; i < outputs->count; i++) {
        if (strcmp(outputs->paths[i], path) == 0 || archsim_file_same(outputs->paths[i], path))
            return cli_bad_usage(err, "-o names %s twice", path);
    }
    outputs->names_stdout |= is_stdout(path);
    outputs->paths[outputs->count++] = path;
    return ARCHSIM_OK;
}

/* A staged file is made again when there is something to write, so that not even a kill during the
 * work leaves it behind. A pipe stays open, because its reader would see an end. */
static archsim_status open_file(cli_outputs *outputs, size_t index, bool as_trial,
                                archsim_error *err)
{
    archsim_outfile *file = &outputs->files[index];
    if (file->stream)
        return ARCHSIM_OK;
    cli_signals_hold();
    archsim_status status = archsim_outfile_open(outputs->paths[index], file, err);
    if (as_trial && file->staged)
        archsim_outfile_discard(file);
    cli_signals_release();
    return status;
}

archsim_status cli_outputs_plan(cli_outputs *outputs, const cli_writer *writer, const void *result,
                                const cli_arguments *arguments, archsim_arena *arena,
                                archsim_error *err)
{
    size_t room = arguments->given_count + 1;
    outputs->writer = writer;
    outputs->result = result;
    outputs->paths = archsim_arena_alloc(arena, room, sizeof *outputs->paths);
    outputs->files = archsim_arena_alloc(arena, room, sizeof *outputs->files);
    outputs->formats = archsim_arena_alloc(arena, room, sizeof *outputs->formats);
    if (!outputs->paths || !outputs->files || !outputs->formats)
        return archsim_no_memory(err);

    int printed;
    ARCHSIM_TRY(choose_printed(outputs, arguments, arena, &printed, err));
    bool stated = cli_flag(arguments, "format"), format_taken = false;
    for (const cli_given *given = NULL; (given = cli_next(arguments, "output", given));) {
        ARCHSIM_TRY(add_path(outputs, given->text, printed, stated, err));
        format_taken |= stated && !has_extension(given->text);
    }
    outputs->formats[outputs->count] = format_taken ? writer->text : printed;

    for (size_t i = 0; i < arguments->operand_count; i++)
        ARCHSIM_TRY(cli_outputs_spare(outputs, arguments->operands[i], err));
    for (size_t i = 0; i < arguments->given_count; i++) {
        if (arguments->given[i].option->letter != 'o')
            ARCHSIM_TRY(cli_outputs_spare(outputs, arguments->given[i].text, err));
    }
    cli_signals_guard(outputs->files, outputs->count);
    for (size_t i = 0; i < outputs->count && !outputs->muted; i++)
        ARCHSIM_TRY(open_file(outputs, i, true, err));
    return ARCHSIM_OK;
}

archsim_status cli_outputs_spare(const cli_outputs *outputs, const char *input, archsim_error *err)
{
    for (size_t i = 0; input && i < outputs->count; i++) {
        if (archsim_file_same(outputs->paths[i], input))
            return cli_bad_usage(err, "-o %s would replace the input %s; choose another name",
                                 outputs->paths[i], input);
    }
    return ARCHSIM_OK;
}

archsim_status cli_outputs_write(cli_outputs *outputs, archsim_error *err)
{
    cli_progress_clear();
    if (outputs->muted)
        return ARCHSIM_OK;
    const cli_writer *writer = outputs->writer;
    for (size_t i = 0; i < outputs->count; i++) {
        ARCHSIM_TRY(open_file(outputs, i, false, err));
        FILE *stream = outputs->files[i].stream;
        ARCHSIM_TRY(writer->write(outputs->result, outputs->formats[i], stream, err));
        if (fflush(stream) != 0 || ferror(stream))
            return archsim_file_fail(outputs->paths[i], "write", err);
    }
    cli_signals_hold();
    archsim_status status = archsim_outfile_commit(outputs->files, outputs->count, err);
    cli_signals_release();
    if (status != ARCHSIM_OK || outputs->names_stdout)
        return status;
    return writer->write(outputs->result, outputs->formats[outputs->count], stdout, err);
}

void cli_outputs_close(cli_outputs *outputs)
{
    cli_signals_hold();
    for (size_t i = 0; i < outputs->count; i++)
        archsim_outfile_discard(&outputs->files[i]);
    cli_signals_guard(NULL, 0);
    cli_signals_release();
}
