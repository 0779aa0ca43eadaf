#include <jansson.h>
#include <unistd.h>

#include "archsim/algorithm.h"
#include "archsim/machine.h"
#include "cli/common/command.h"

static archsim_status machine_about(const char *name, json_t **about, archsim_error *err)
{
    archsim_machine *machine;
    ARCHSIM_TRY(archsim_machine_load(name, &machine, err));
    *about = json_string(archsim_machine_about(machine));
    archsim_machine_destroy(machine);
    return ARCHSIM_OK;
}

static archsim_status algorithm_about(const char *name, json_t **about, archsim_error *err)
{
    archsim_algorithm *algorithm;
    ARCHSIM_TRY(archsim_algorithm_load(name, &algorithm, err));
    *about = json_string(archsim_algorithm_about(algorithm));
    archsim_algorithm_destroy(algorithm);
    return ARCHSIM_OK;
}

static const struct section {
    const char *key, *title;
    const char *(*name_at)(size_t index);
    archsim_status (*about)(const char *name, json_t **about, archsim_error *err);
} sections[] = {
    {"machines", "Machines", archsim_machine_builtin, machine_about},
    {"algorithms", "Algorithms", archsim_algorithm_builtin, algorithm_about},
    {0},
};

static archsim_status gather(json_t *listing, archsim_error *err)
{
    for (const struct section *section = sections; section->key; section++) {
        json_t *rows = json_array();
        if (json_object_set_new(listing, section->key, rows) != 0)
            return archsim_no_memory(err);
        for (size_t i = 0; section->name_at(i); i++) {
            json_t *about;
            ARCHSIM_TRY(section->about(section->name_at(i), &about, err));
            json_t *row = json_pack("{ssso}", "name", section->name_at(i), "about", about);
            if (json_array_append_new(rows, row) != 0)
                return archsim_no_memory(err);
        }
    }
    return ARCHSIM_OK;
}

static void print_listing(const json_t *listing)
{
    for (const struct section *section = sections; section->key; section++) {
        printf("%s:\n", section->title);
        const json_t *rows = json_object_get(listing, section->key);
        for (size_t i = 0; i < json_array_size(rows); i++)
            printf("  %-14s %s\n", section->name_at(i),
                   json_string_value(json_object_get(json_array_get(rows, i), "about")));
        putchar('\n');
    }
    puts("'archsim show NAME' describes one, and '-o copy.xml' writes a copy to edit.");
}

static archsim_status list_builtins(const cli_call *call, archsim_error *err)
{
    bool as_json = cli_flag(&call->arguments, "json");
    if (call->arguments.given_count > (size_t)as_json)
        return cli_bad_usage(err, "name a machine or an algorithm; the list takes only --json");
    if (call->outputs.muted)
        return ARCHSIM_OK;
    json_t *listing = json_object();
    archsim_status status = gather(listing, err);
    if (status == ARCHSIM_OK && as_json) {
        json_dumpf(listing, stdout, JSON_INDENT(2));
        putchar('\n');
    } else if (status == ARCHSIM_OK) {
        print_listing(listing);
    }
    json_decref(listing);
    return status;
}

/* Either loader would suggest only the names of its own kind. */
static archsim_status check_exists(const char *name, archsim_error *err)
{
    archsim_suggestion suggestion = {.wanted = name};
    for (const struct section *section = sections; section->key; section++) {
        for (size_t i = 0; section->name_at(i); i++) {
            if (strcmp(section->name_at(i), name) == 0)
                return ARCHSIM_OK;
            archsim_suggestion_offer(&suggestion, section->name_at(i));
        }
    }
    if (access(name, F_OK) == 0 || errno != ENOENT)
        return ARCHSIM_OK;
    archsim_error_set(err, (archsim_location){.file = name}, "no such file or built-in");
    archsim_error_suggest(err, &suggestion);
    return ARCHSIM_ERR_IO;
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    if (call->arguments.operand_count == 0)
        return list_builtins(call, err);
    const char *name = call->arguments.operands[0];
    archsim_study_options options;
    ARCHSIM_TRY(cli_study_options(call, &options, err));
    options.run.cores = cli_whole(&call->arguments, "cores");
    ARCHSIM_TRY(check_exists(name, err));

    bool is_machine = archsim_is_machine(name);
    ARCHSIM_TRY(
        cli_plan_report(call, is_machine ? ARCHSIM_REPORT_MACHINE : ARCHSIM_REPORT_ALGORITHM, err));
    ARCHSIM_TRY(is_machine ? cli_load_machine(call, name, &call->machine, err)
                           : cli_load_algorithm(call, name, &call->algorithm, err));
    call->report.machine = call->machine;
    call->report.algorithm = call->algorithm;
    call->report.shown_at = &options.run;
    return cli_outputs_write(&call->outputs, err);
}

static const cli_option own_options[] = {
    {"cores", "N", "Show it as it is for a run on N cores", .letter = 'n', .kind = CLI_WHOLE,
     .least = 1, .most = INT64_MAX},
    {0},
};

const cli_command cli_show_command = {
    .name = "show",
    .operands = "[MACHINE|ALGORITHM]",
    .summary = "Check, summarise or draw a model; alone, list the built-ins",
    .about = "Checks and summarises a machine or an algorithm; alone, lists the built-in ones.\n"
             "-o writes a picture (.svg, .dot) or a copy to edit (.xml).",
    .example = "archsim show salomon -o salomon.svg",
    .syntax = {own_options, "define threads output json format"},
    .run = run,
};
