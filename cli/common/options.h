/* The command line of one command: which options it has, and what the user gave. */
#ifndef ARCHSIM_CLI_COMMON_OPTIONS_H
#define ARCHSIM_CLI_COMMON_OPTIONS_H

#include <stdio.h>

#include "core/base/arena.h"
#include "core/text/units.h"

/** Tables of options end with a zeroed row. */
typedef struct {
    const char *name;
    const char *value; /* what the help calls its value; NULL for a flag */
    const char *help;  /* may hold line breaks */
    char letter;
    enum {
        CLI_TEXT,
        CLI_WHOLE,   /* from least to most */
        CLI_AMOUNT,  /* a number above zero */
        CLI_PERCENT, /* zero or more, with or without its sign */
        CLI_TIME,    /* above zero, in seconds unless it says otherwise */
        CLI_CHOICE   /* one of the words of value, which | parts; its number is its position */
    } kind;
    int64_t least, most;
} cli_option;

typedef struct {
    const cli_option *own; /* may be NULL; comes first, and hides a shared option of its name */
    const char *shared;    /* space-separated names from the shared table */
} cli_syntax;

/* Groups of shared options. */
#define CLI_PLACEMENT "threads per-node mapping hostfile "
#define CLI_SIMULATION "no-fold sample-loops seed jobs "
#define CLI_INTERVALS "calibration samples "
#define CLI_STORE "store solver-version "
#define CLI_RUNS "column region metric "
#define CLI_OUTPUT "output json full format "

typedef struct {
    const cli_option *option;
    const char *text;
    archsim_value value; /* unless it is text */
} cli_given;

typedef struct {
    const char **operands;
    size_t operand_count;
    cli_given *given; /* in the user's order */
    size_t given_count;
} cli_arguments;

/** argv[0] is the command's name, and NULL ends argv. *arguments lives in the arena and borrows
 * from argv. */
archsim_status cli_parse(cli_syntax syntax, int argc, char **argv, archsim_arena *arena,
                         cli_arguments *arguments, archsim_error *err);

void cli_print_options(cli_syntax syntax, FILE *out);

/** The next use of an option after `after`, or the first if that is NULL; NULL at the end. */
const cli_given *cli_next(const cli_arguments *arguments, const char *name, const cli_given *after);

/* An option's last value; NULL, false or 0 if it was not given. */
const char *cli_text(const cli_arguments *arguments, const char *name);
bool cli_flag(const cli_arguments *arguments, const char *name);
int64_t cli_whole(const cli_arguments *arguments, const char *name);
double cli_number(const cli_arguments *arguments, const char *name);

#define cli_bad_usage(err, ...) archsim_fail(err, ARCHSIM_ERR_USAGE, __VA_ARGS__)

#endif
