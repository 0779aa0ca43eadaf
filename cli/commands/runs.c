#include <stdlib.h>

#include "archsim/algorithm.h"
#include "cli/common/command.h"
#include "cli/common/signals.h"
#include "core/algorithm/algorithm.h"
#include "core/base/array.h"
#include "core/text/words.h"

#define EVERY_ACTION "store output json full format "

static archsim_status print_runs(cli_call *call, archsim_error *err)
{
    call->report.runs = call->stored;
    return cli_outputs_write(&call->outputs, err);
}

/* As fit takes it: before the files. */
static bool names_algorithm(const char *operand)
{
    const char *dot = strrchr(operand, '.');
    bool found = dot && strcmp(dot, ".xml") == 0;
    for (size_t i = 0; !found && archsim_algorithm_builtin(i); i++)
        found = strcmp(operand, archsim_algorithm_builtin(i)) == 0;
    return found;
}

static archsim_status add(cli_call *call, const char **words, size_t count, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    const char *algorithm = cli_text(arguments, "algorithm");
    size_t first_file = 1;
    if (!algorithm && count > 2 && names_algorithm(words[1]))
        algorithm = words[first_file++];
    ARCHSIM_TRY(cli_load_machine(call, words[0], &call->machine, err));
    if (algorithm)
        ARCHSIM_TRY(cli_load_algorithm(call, algorithm, &call->algorithm, err));
    archsim_setting *settings;
    archsim_run_facts facts = {.algorithm = call->algorithm,
                               .version = cli_text(arguments, "solver-version"),
                               .input = cli_text(arguments, "input"),
                               .cores = cli_whole(arguments, "cores"),
                               .threads = cli_whole(arguments, "threads"),
                               .per_node = cli_whole(arguments, "per-node")};
    ARCHSIM_TRY(cli_settings(call, &settings, &facts.setting_count, err));
    facts.settings = settings;
    archsim_runs_options reading;
    ARCHSIM_TRY(cli_runs_options(call, &reading, err));
    facts.reading = &reading;
    ARCHSIM_TRY(archsim_run_store_add(cli_text(arguments, "store"), call->machine,
                                      words + first_file, count - first_file, &facts, &call->stored,
                                      err));
    return print_runs(call, err);
}

/* The store knows a model by its name, which need not be that of its file. */
static archsim_status name_models(cli_call *call, archsim_run_filter *filter, archsim_error *err)
{
    if (filter->machine && archsim_file_same(filter->machine, filter->machine)) {
        ARCHSIM_TRY(cli_load_machine(call, filter->machine, &call->machine, err));
        filter->machine = archsim_machine_name(call->machine);
    }
    if (filter->algorithm && strchr(filter->algorithm, '.') &&
        archsim_file_same(filter->algorithm, filter->algorithm)) {
        ARCHSIM_TRY(cli_load_algorithm(call, filter->algorithm, &call->algorithm, err));
        filter->algorithm = archsim_algorithm_name(call->algorithm);
    }
    return ARCHSIM_OK;
}

static archsim_status list(cli_call *call, const char **words, size_t count, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_setting *values;
    archsim_run_filter filter = {.machine = count > 0 ? words[0] : NULL,
                                 .algorithm =
                                     count > 1 ? words[1] : cli_text(arguments, "algorithm"),
                                 .version = cli_text(arguments, "solver-version"),
                                 .cores = cli_whole(arguments, "cores")};
    ARCHSIM_TRY(name_models(call, &filter, err));
    ARCHSIM_TRY(cli_settings(call, &values, &filter.value_count, err));
    filter.values = values;
    ARCHSIM_TRY(archsim_run_store_list(cli_text(arguments, "store"), &filter, &call->stored, err));
    return print_runs(call, err);
}

static archsim_status remove_runs(cli_call *call, const char **words, size_t count,
                                  archsim_error *err)
{
    int64_t *ids = archsim_arena_alloc(&call->arena, count, sizeof *ids);
    if (!ids)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        char *end;
        ids[i] = strtoll(words[i], &end, 10);
        if (*end || ids[i] < 1)
            return cli_bad_usage(err, "'%s' is not a run's id; 'archsim runs list' shows them",
                                 words[i]);
    }
    ARCHSIM_TRY(archsim_run_store_remove(cli_text(&call->arguments, "store"), ids, count,
                                         &call->stored, err));
    return print_runs(call, err);
}

static archsim_status make_input(cli_call *call, const char **words, size_t count,
                                 archsim_error *err)
{
    (void)count;
    archsim_setting *settings;
    size_t setting_count;
    ARCHSIM_TRY(cli_settings(call, &settings, &setting_count, err));
    ARCHSIM_TRY(archsim_algorithm_load("kwave-omp", &call->algorithm, err));
    for (size_t i = 0; i < setting_count; i++) {
        archsim_param_ref ref;
        ARCHSIM_TRY(
            archsim_params_find(NULL, &call->algorithm->params, settings[i].name, &ref, err));
    }
    archsim_kwave_problem problem;
    ARCHSIM_TRY(archsim_kwave_problem_of(call->algorithm, settings, setting_count, &problem, err));
    cli_signals_hold(); /* the library stages this file itself, and is quick */
    archsim_status status = archsim_kwave_write_input(&problem, words[0], err);
    cli_signals_release();
    return status;
}

typedef struct {
    const char *name, *operands;
    size_t least, most;
    const char *options;
    archsim_status (*run)(cli_call *call, const char **words, size_t count, archsim_error *err);
} action;

static const action actions[] = {
    {"add", "MACHINE FILE...", 2, SIZE_MAX,
     EVERY_ACTION CLI_RUNS "algorithm input define solver-version cores threads per-node", add},
    {"list", "[MACHINE [ALGORITHM]]", 0, 2, EVERY_ACTION "algorithm define solver-version cores",
     list},
    {"remove", "ID...", 1, SIZE_MAX, EVERY_ACTION, remove_runs},
    {"make-input", "FILE.h5", 1, 1, "define", make_input},
};

static archsim_status run_action(cli_call *call, const action *chosen, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    size_t count = arguments->operand_count - 1;
    if (count < chosen->least || count > chosen->most)
        return cli_bad_usage(err, "too %s words for: archsim runs %s %s",
                             count < chosen->least ? "few" : "many", chosen->name,
                             chosen->operands);
    for (size_t i = 0; i < arguments->given_count; i++) {
        const char *name = arguments->given[i].option->name;
        if (archsim_words_find(chosen->options, name) < 0)
            return cli_bad_usage(err, "--%s does not go with 'runs %s'", name, chosen->name);
    }
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_RUNS, err));
    /* Under archsim-mpi, only the rank that prints has anything to do. */
    return call->outputs.muted ? ARCHSIM_OK
                               : chosen->run(call, arguments->operands + 1, count, err);
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    const char *name = call->arguments.operands[0];
    for (size_t i = 0; i < ARCHSIM_COUNT(actions); i++) {
        if (strcmp(actions[i].name, name) == 0)
            return run_action(call, &actions[i], err);
    }
    archsim_error_set(err, (archsim_location){0}, "runs has no action '%s'", name);
    archsim_words_suggest("add list remove make-input", name, err);
    return ARCHSIM_ERR_USAGE;
}

static const cli_option own_options[] = {
    {"algorithm", "NAME", "The algorithm whose runs a table holds", .kind = CLI_TEXT},
    {"input", "FILE", "The k-Wave input file that the runs computed", .kind = CLI_TEXT},
    {"define", "NAME=VALUE", "A parameter of the runs; may repeat", .letter = 'D'},
    {"cores", "N", "The cores that the runs used", .letter = 'n', .kind = CLI_WHOLE, .least = 1,
     .most = INT32_MAX},
    {"solver-version", "V", "The version of the program that ran", .kind = CLI_TEXT},
    {0},
};

const cli_command cli_runs_command = {
    .name = "runs",
    .operands = "ACTION [WORD...]",
    .summary = "Keep measured runs, which plan, fit and validate learn from",
    .about = "  add MACHINE FILE...         Store k-Wave outputs, console logs and tables of runs\n"
             "  list [MACHINE [ALGORITHM]]  Show the runs that match the options; -o exports them\n"
             "  remove ID...                Take runs out of the store\n"
             "  make-input FILE.h5          Write a k-Wave input for benchmarks, of the grid in -D",
    .example = "archsim runs add salomon output.h5 --input input.h5",
    .syntax = {own_options, "threads per-node " CLI_RUNS EVERY_ACTION},
    .run = run,
};
