#include "cli/dispatch.h"

#include "archsim/version.h"
#include "cli/common/command.h"
#include "cli/common/progress.h"
#include "cli/common/signals.h"
#include "core/base/array.h"

enum {
    EXIT_FAULT = 1,
    EXIT_USAGE = 2
};

#define ROW(name) &cli_##name##_command,
static const cli_command *const commands[] = {CLI_COMMANDS(ROW)};

static void print_overview(FILE *out)
{
    fputs("Usage: archsim COMMAND [ARGUMENT...]\n\n"
          "Predicts how an algorithm runs on a parallel machine.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < ARCHSIM_COUNT(commands); i++)
        fprintf(out, "  %-11s%s\n", commands[i]->name, commands[i]->summary);
    fprintf(out,
            "\nMACHINE and ALGORITHM are files or built-in names; 'archsim show' lists those.\n"
            "'archsim COMMAND --help' describes a command; 'archsim --version' is the version.\n"
            "\nExample:\n  %s\n",
            commands[0]->example);
}

static void print_help(const cli_command *command)
{
    printf("Usage: archsim %s %s [OPTION...]\n\n%s\n\nOptions:\n", command->name, command->operands,
           command->about);
    cli_print_options(command->syntax, stdout);
    printf("\nExample:\n  %s\n", command->example);
}

static archsim_status find_command(const char *name, const cli_command **found, archsim_error *err)
{
    archsim_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < ARCHSIM_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            *found = commands[i];
            return ARCHSIM_OK;
        }
        archsim_suggestion_offer(&suggestion, commands[i]->name);
    }
    if (*name == '-')
        return cli_bad_usage(err, "the command comes first, then options such as '%s'", name);
    archsim_error_set(err, (archsim_location){0}, "no command '%s'", name);
    archsim_error_suggest(err, &suggestion);
    return ARCHSIM_ERR_USAGE;
}

/* The words of the command's usage say how many operands it takes. */
static archsim_status check_operands(const cli_command *command, const cli_arguments *arguments,
                                     archsim_error *err)
{
    size_t most = 0;
    for (const char *word = command->operands; *word; most++) {
        if (most >= arguments->operand_count && *word != '[')
            return cli_bad_usage(err, "%.*s is missing: archsim %s %s", (int)strcspn(word, " ."),
                                 word, command->name, command->operands);
        word += strcspn(word, " ");
        word += *word == ' ';
    }
    if (arguments->operand_count <= most || strstr(command->operands, "..."))
        return ARCHSIM_OK;
    const char *extra = arguments->operands[most];
    return cli_bad_usage(err, "'%s' is one word too many for: archsim %s %s%s", extra,
                         command->name, command->operands,
                         strchr(extra, '=') ? "; a parameter is set by -D NAME=VALUE" : "");
}

static archsim_status run_command(const cli_command *command, int argc, char **argv, cli_call *call,
                                  archsim_error *err)
{
    call->name = command->name;
    ARCHSIM_TRY(cli_parse(command->syntax, argc, argv, &call->arena, &call->arguments, err));
    if (cli_flag(&call->arguments, "help")) {
        if (!call->outputs.muted)
            print_help(command);
        return ARCHSIM_OK;
    }
    ARCHSIM_TRY(check_operands(command, &call->arguments, err));
    if (cli_flag(&call->arguments, "jobs"))
        call->workers.jobs = (int)cli_whole(&call->arguments, "jobs");
    if (!call->outputs.muted)
        cli_progress_attach(&call->workers);
    return command->run(call, err);
}

static archsim_status run_line(int argc, char **argv, cli_call *call, archsim_error *err)
{
    if (argc < 2) {
        if (!call->outputs.muted)
            print_overview(stderr);
        return cli_bad_usage(err, "COMMAND is missing");
    }
    const char *first = argv[1];
    bool help =
        strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0;
    bool version = strcmp(first, "--version") == 0;
    const cli_command *command = NULL;
    if (!help && !version) {
        ARCHSIM_TRY(find_command(first, &command, err));
        return run_command(command, argc - 1, argv + 1, call, err);
    }
    if (help && argc > 2)
        ARCHSIM_TRY(find_command(argv[2], &command, err));
    if (call->outputs.muted)
        return ARCHSIM_OK;
    if (version)
        puts("archsim " ARCHSIM_VERSION);
    else if (command)
        print_help(command);
    else
        print_overview(stdout);
    return ARCHSIM_OK;
}

static void print_error(const char *command, archsim_status status, const archsim_error *err)
{
    const char *space = *command ? " " : "";
    if (status == ARCHSIM_ERR_USAGE)
        fprintf(stderr, "archsim%s%s: %s\nSee 'archsim%s%s --help'.\n", space, command,
                err->message, space, command);
    else
        fprintf(stderr, "%s\n", err->message);
}

static void release(cli_call *call)
{
    cli_outputs_close(&call->outputs);
    archsim_runs_destroy(call->runs);
    archsim_run_list_destroy(call->stored);
    archsim_calibration_destroy(call->calibration);
    archsim_algorithm_destroy(call->algorithm);
    archsim_machine_destroy(call->machine);
    archsim_arena_clear(&call->arena);
}

int cli_dispatch(int argc, char **argv, archsim_workers workers, bool muted)
{
    cli_signals_install();
    cli_call call = {.workers = workers, .outputs.muted = muted, .name = ""};
    archsim_error err = {{0}};
    archsim_status status = run_line(argc, argv, &call, &err);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == ARCHSIM_OK)
        status = archsim_file_fail("standard output", "write", &err);
    cli_progress_clear();
    if (status != ARCHSIM_OK && !muted)
        print_error(call.name, status, &err);
    release(&call);
    if (status == ARCHSIM_OK)
        return 0;
    return status == ARCHSIM_ERR_USAGE ? EXIT_USAGE : EXIT_FAULT;
}
