/* Standard output and the -o files of one command, which appear together or not at all. */
#ifndef ARCHSIM_CLI_COMMON_OUTPUTS_H
#define ARCHSIM_CLI_COMMON_OUTPUTS_H

#include "cli/common/options.h"
#include "core/base/file.h"

/** How a command writes its result. It numbers its formats as it likes. */
typedef struct {
    int text, full_text, json;
    /** The format of a path's extension, or ARCHSIM_ERR_USAGE. */
    archsim_status (*format_of)(const void *result, const char *path, int *format,
                                archsim_error *err);
    archsim_status (*write)(const void *result, int format, FILE *out, archsim_error *err);
} cli_writer;

/** Empty when zeroed. */
typedef struct {
    bool muted; /* options are checked, but nothing is opened or written */
    const cli_writer *writer;
    const void *result;
    size_t count;
    const char **paths;
    archsim_outfile *files;
    int *formats; /* one for each path, then standard output's */
    bool names_stdout;
} cli_outputs;

/** Before any work, check that each -o has a format and can be written. result is filled later. */
archsim_status cli_outputs_plan(cli_outputs *outputs, const cli_writer *writer, const void *result,
                                const cli_arguments *arguments, archsim_arena *arena,
                                archsim_error *err);

/** Refuse an -o that would replace this input, which may be NULL. */
archsim_status cli_outputs_spare(const cli_outputs *outputs, const char *input, archsim_error *err);

/** Write the files, then standard output. */
archsim_status cli_outputs_write(cli_outputs *outputs, archsim_error *err);

/** Remove whatever was not put in place. */
void cli_outputs_close(cli_outputs *outputs);

#endif
