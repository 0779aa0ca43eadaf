#include "cli/common/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/parallel.h"
#include "core/text/table_cell.h"

enum {
    MOST_OPTIONS = 64,
    FIRST_CODE = 256, /* getopt returns this plus an option's position */
    HELP_COLUMN = 26
};

#define WHOLE(from, to) .kind = CLI_WHOLE, .least = (from), .most = (to)

static const cli_option shared_options[] = {
    {"cores", "N", "Cores to run on; by default what the algorithm fixes,\nelse one node's",
     .letter = 'n', WHOLE(1, INT64_MAX)},
    {"define", "NAME=VALUE", "Set a parameter, as in -D wire=2GB/s; may repeat", .letter = 'D'},
    {"threads", "N", "Cores for each process", WHOLE(1, INT32_MAX)},
    {"per-node", "N", "The most processes on a node", WHOLE(1, INT32_MAX)},
    {"mapping", "HOW",
     "block (the default), cyclic, search, or an Open MPI\nrankfile; for a task graph, search (the "
     "default),\nheft, or a .map file",
     .kind = CLI_TEXT},
    {"hostfile", "FILE", "The nodes to fill, in order", .kind = CLI_TEXT},
    {"partition", "FILE", "For a mesh: the rank of each cell, one on each line", .kind = CLI_TEXT},
    {"calibration", "FILE", "A calibration that fit wrote, a built-in machine's\nname, or none",
     .kind = CLI_TEXT},
    {"solver", "NAME", "For a k-Wave input file: omp, cuda, mpi or multigpu", .kind = CLI_TEXT},
    {"store", "FILE",
     "The run store; by default archsim/runs.db in\n$XDG_DATA_HOME or ~/.local/share",
     .kind = CLI_TEXT},
    {"solver-version", "V", "The version whose stored runs count; by default\nthe newest",
     .kind = CLI_TEXT},
    {"column", "ROLE=HEADER",
     "The header that holds seconds, cores, ranks, gpus,\nnodes, threads or per_node; may repeat",
     .kind = CLI_TEXT},
    {"region", "NAME", "Which region of an Extra-P file; the first by default", .kind = CLI_TEXT},
    {"metric", "NAME", "Which metric of an Extra-P file; time by default", .kind = CLI_TEXT},
    {"timezone", "ZONE",
     "The zone of times that name none, such as\nEurope/Prague or +01:00; UTC by default",
     .kind = CLI_TEXT},
    {"samples", "N", "Find intervals from N Monte Carlo runs", WHOLE(2, 1000000)},
    {"seed", "N", "The seed of all random draws; 0 by default", WHOLE(0, INT64_MAX)},
    {"explain", NULL, "Show what doubling each resource would gain, and\none transfer worked out",
     .kind = CLI_TEXT},
    {"no-fold", NULL, "Simulate every iteration of every loop", .kind = CLI_TEXT},
    {"sample-loops", "N", "Sample N iterations of a long loop, not as many as its mean needs",
     WHOLE(1, 1000000000)},
    {"jobs", "N", "Simulations to run at once; one on each core by default", .letter = 'j',
     WHOLE(1, ARCHSIM_MAX_JOBS)},
    {"output", "FILE", "Also write FILE, in its extension's format; may repeat", .letter = 'o'},
    {"json", NULL, "Print JSON", .kind = CLI_TEXT},
    {"full", NULL, "Print every table whole, and a run's whole log", .kind = CLI_TEXT},
    {"format", "EXTENSION",
     "Print what -o writes for that extension, or use it\nfor an -o that has none",
     .kind = CLI_TEXT},
    {0},
};

static const cli_option help_option = {"help", NULL, "Show this help", .letter = 'h'};

typedef struct {
    const cli_option *items[MOST_OPTIONS];
    size_t count;
} option_list;

/* The position of a word in a list that separator parts, or -1. */
static int position_in(const char *list, char separator, const char *word)
{
    for (int position = 0; *list; position++) {
        const char *end = strchrnul(list, separator);
        if (strlen(word) == (size_t)(end - list) && strncmp(list, word, strlen(word)) == 0)
            return position;
        list = end + (*end != '\0');
    }
    return -1;
}

static void add_option(option_list *list, const cli_option *option)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i]->name, option->name) == 0)
            return;
    }
    if (list->count < MOST_OPTIONS)
        list->items[list->count++] = option;
}

static option_list list_options(cli_syntax syntax)
{
    option_list list = {0};
    for (const cli_option *option = syntax.own; option && option->name; option++)
        add_option(&list, option);
    for (const cli_option *option = shared_options; option->name; option++) {
        if (position_in(syntax.shared, ' ', option->name) >= 0)
            add_option(&list, option);
    }
    add_option(&list, &help_option);
    return list;
}

void cli_print_options(cli_syntax syntax, FILE *out)
{
    option_list list = list_options(syntax);
    for (size_t i = 0; i < list.count; i++) {
        const cli_option *option = list.items[i];
        int used =
            option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "%6s", "");
        used += fprintf(out, "--%s %s", option->name, option->value ? option->value : "");
        if (used >= HELP_COLUMN) {
            fputc('\n', out);
            used = 0;
        }
        for (const char *line = option->help; *line; used = 0) {
            int length = (int)strcspn(line, "\n");
            fprintf(out, "%*s%.*s\n", HELP_COLUMN - used, "", length, line);
            line += length + (line[length] != '\0');
        }
    }
}

static bool read_value(const cli_option *option, const char *text, archsim_value *value)
{
    if (option->kind == CLI_CHOICE) {
        *value = archsim_integer(position_in(option->value, '|', text));
        return value->integer >= 0;
    }
    char number[64];
    size_t length = strlen(text);
    if (length >= sizeof number || strchr(text, ','))
        return false;
    length -= length > 0 && text[length - 1] == '%' && option->kind == CLI_PERCENT;
    snprintf(number, sizeof number, "%.*s", (int)length, text);

    archsim_table_value cell = {
        .text = number, .column = option->name, .whole = option->kind == CLI_WHOLE};
    if (option->kind == CLI_TIME) {
        cell.dimension = ARCHSIM_TIME;
        cell.unit = "s";
    }
    if (archsim_table_value_parse(&cell, (archsim_notation){.separator = ','}, value, NULL) !=
        ARCHSIM_OK)
        return false;
    if (cell.whole)
        return value->integer >= option->least && value->integer <= option->most;
    double amount = archsim_value_real(*value);
    return amount > 0 || (amount == 0 && option->kind == CLI_PERCENT);
}

static archsim_status check_value(cli_given *given, archsim_error *err)
{
    const cli_option *option = given->option;
    if (option->kind == CLI_TEXT || read_value(option, given->text, &given->value))
        return ARCHSIM_OK;
    archsim_error_set(err, (archsim_location){0}, "--%s takes ", option->name);
    if (option->kind == CLI_WHOLE && option->most < INT32_MAX)
        archsim_error_append(err, "a whole number from %" PRId64 " to %" PRId64, option->least,
                             option->most);
    else if (option->kind == CLI_WHOLE)
        archsim_error_append(err, "a whole number, at least %" PRId64, option->least);
    else if (option->kind == CLI_CHOICE)
        archsim_error_append(err, "one of %s", option->value);
    else if (option->kind == CLI_TIME)
        archsim_error_append(err, "a time, such as 90s, 2h or 1:30:00");
    else if (option->kind == CLI_PERCENT)
        archsim_error_append(err, "a percentage, such as 10");
    else
        archsim_error_append(err, "a number above zero");
    archsim_error_append(err, ", not '%s'", given->text);
    if (option->letter == 'n' && (strchr(given->text, ',') || strstr(given->text, "..")))
        archsim_error_append(err, "; for a list, use 'archsim sweep'");
    return ARCHSIM_ERR_USAGE;
}

static const cli_option *option_of(const option_list *list, int code)
{
    for (size_t i = 0; i < list->count; i++) {
        if (code == FIRST_CODE + (int)i || (code && code == list->items[i]->letter))
            return list->items[i];
    }
    return NULL;
}

/* After getopt has refused `word`. */
static archsim_status refuse(const option_list *list, const char *word, archsim_error *err)
{
    const cli_option *option = option_of(list, optopt);
    if (option && option->value)
        return cli_bad_usage(err, "%s needs a value: %s %s", word, word, option->value);
    if (option)
        return cli_bad_usage(err, "--%s takes no value", option->name);
    if (optopt)
        return cli_bad_usage(err, "no option '-%c'", optopt);

    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    archsim_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < list->count; i++)
        archsim_suggestion_offer(&suggestion, list->items[i]->name);
    archsim_error_set(err, (archsim_location){0}, "no option '--%s'", name);
    if (suggestion.nearest)
        archsim_error_append(err, "; did you mean '--%s'?", suggestion.nearest);
    return ARCHSIM_ERR_USAGE;
}

/* getopt would read -json as -j son. */
static archsim_status check_dashes(const option_list *list, const char *word, archsim_error *err)
{
    for (size_t i = 0; word && word[0] == '-' && i < list->count; i++) {
        if (strcmp(word + 1, list->items[i]->name) == 0)
            return cli_bad_usage(err, "write %s with two dashes: -%s", word, word);
    }
    return ARCHSIM_OK;
}

typedef struct {
    struct option names[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
} getopt_tables;

static getopt_tables tables_for(const option_list *list)
{
    /* Operands come back in order as code 1, and getopt prints nothing. */
    getopt_tables tables = {.letters = "-:"};
    char *letter = tables.letters + 2;
    for (size_t i = 0; i < list->count; i++) {
        const cli_option *option = list->items[i];
        tables.names[i] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                            FIRST_CODE + (int)i};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->value)
            *letter++ = ':';
    }
    return tables;
}

archsim_status cli_parse(cli_syntax syntax, int argc, char **argv, archsim_arena *arena,
                         cli_arguments *arguments, archsim_error *err)
{
    size_t most_given = 0; /* one word may hold several letters */
    for (int i = 1; i < argc; i++)
        most_given += strlen(argv[i]);
    *arguments = (cli_arguments){
        .operands = archsim_arena_alloc(arena, (size_t)argc, sizeof *arguments->operands),
        .given = archsim_arena_alloc(arena, most_given, sizeof *arguments->given)};
    if (!arguments->operands || !arguments->given)
        return archsim_no_memory(err);
    option_list list = list_options(syntax);
    getopt_tables tables = tables_for(&list);

    optind = 0;
    for (;;) {
        ARCHSIM_TRY(check_dashes(&list, argv[optind > 0 ? optind : 1], err));
        int code = getopt_long(argc, argv, tables.letters, tables.names, NULL);
        if (code == -1)
            break;
        if (code == 1) {
            arguments->operands[arguments->operand_count++] = optarg;
            continue;
        }
        cli_given given = {.option = option_of(&list, code), .text = optarg};
        if (!given.option)
            return refuse(&list, argv[optind - 1], err);
        ARCHSIM_TRY(check_value(&given, err));
        arguments->given[arguments->given_count++] = given;
        if (given.option == &help_option)
            return ARCHSIM_OK;
    }
    while (optind < argc)
        arguments->operands[arguments->operand_count++] = argv[optind++];
    return ARCHSIM_OK;
}

const cli_given *cli_next(const cli_arguments *arguments, const char *name, const cli_given *after)
{
    for (size_t i = after ? (size_t)(after - arguments->given) + 1 : 0; i < arguments->given_count;
         i++) {
        if (strcmp(arguments->given[i].option->name, name) == 0)
            return &arguments->given[i];
    }
    return NULL;
}

static cli_given last_use(const cli_arguments *arguments, const char *name)
{
    cli_given last = {.value = archsim_integer(0)};
    for (const cli_given *given = NULL; (given = cli_next(arguments, name, given));)
        last = *given;
    return last;
}

const char *cli_text(const cli_arguments *arguments, const char *name)
{
    return last_use(arguments, name).text;
}

bool cli_flag(const cli_arguments *arguments, const char *name)
{
    return cli_next(arguments, name, NULL) != NULL;
}

int64_t cli_whole(const cli_arguments *arguments, const char *name)
{
    return last_use(arguments, name).value.integer;
}

double cli_number(const cli_arguments *arguments, const char *name)
{
    return archsim_value_real(last_use(arguments, name).value);
}
