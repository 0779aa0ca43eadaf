#include "cli/common/command.h"

/* What the candidates point to. Unused places are NULL. */
typedef struct {
    archsim_machine **machines;
    archsim_calibration **shipped;
    size_t machine_count;
    archsim_calibration **named; /* by --calibration */
    size_t named_count;
} holdings;

static archsim_status load(cli_call *call, holdings *held, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    ARCHSIM_TRY(cli_load_algorithm(call, arguments->operands[0], &call->algorithm, err));
    for (size_t i = 0; i < held->machine_count; i++)
        ARCHSIM_TRY(cli_load_machine(call, arguments->operands[i + 1], &held->machines[i], err));

    bool use_shipped = true;
    for (const cli_given *given = NULL; (given = cli_next(arguments, "calibration", given));) {
        archsim_calibration **slot = &held->named[held->named_count];
        ARCHSIM_TRY(
            archsim_calibration_select(held->machines[0], call->algorithm, given->text, slot, err));
        use_shipped &= *slot != NULL;
        held->named_count += *slot != NULL;
    }
    for (size_t i = 0; i < held->machine_count && use_shipped; i++)
        ARCHSIM_TRY(archsim_calibration_select(held->machines[i], call->algorithm, NULL,
                                               &held->shipped[i], err));
    return ARCHSIM_OK;
}

static archsim_candidate candidate_at(const holdings *held, size_t index)
{
    archsim_candidate candidate = {held->machines[index], held->shipped[index]};
    for (size_t i = 0; i < held->named_count; i++) {
        if (strcmp(held->named[i]->machine, archsim_machine_name(candidate.machine)) == 0)
            candidate.calibration = held->named[i];
    }
    return candidate;
}

static archsim_status rank(cli_call *call, const holdings *held, archsim_choose_options *options,
                           archsim_error *err)
{
    size_t count = held->machine_count;
    archsim_candidate *candidates = archsim_arena_alloc(&call->arena, count, sizeof *candidates);
    if (!candidates)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        candidates[i] = candidate_at(held, i);
    options->study.calibration = held->named[0];

    archsim_choice *choice;
    ARCHSIM_TRY(archsim_choose(call->algorithm, candidates, count, options, &choice, err));
    call->report.choice = choice;
    call->report.algorithm = call->algorithm;
    for (size_t i = 0; i < count && !call->report.machine; i++) {
        if (strcmp(archsim_machine_name(held->machines[i]), choice->ranking[0].machine) == 0)
            call->report.machine = held->machines[i];
    }
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_choice_destroy(choice);
    return status;
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_choose_options options = {.goal = (archsim_goal)cli_whole(arguments, "by"),
                                      .deadline_s = cli_number(arguments, "deadline"),
                                      .budget = cli_number(arguments, "budget")};
    ARCHSIM_TRY(cli_study_options(call, &options.study, err));
    ARCHSIM_TRY(cli_core_list(call, &options.cores, &options.core_count, err));
    ARCHSIM_TRY(cli_plan_report(call, ARCHSIM_REPORT_CHOICE, err));

    size_t count = arguments->operand_count - 1;
    holdings held = {
        .machines = archsim_arena_alloc(&call->arena, count, sizeof *held.machines),
        .shipped = archsim_arena_alloc(&call->arena, count, sizeof *held.shipped),
        .machine_count = count,
        .named = archsim_arena_alloc(&call->arena, arguments->given_count + 1, sizeof *held.named)};
    if (!held.machines || !held.shipped || !held.named)
        return archsim_no_memory(err);
    archsim_status status = load(call, &held, err);
    if (status == ARCHSIM_OK)
        status = rank(call, &held, &options, err);
    for (size_t i = 0; i < held.named_count; i++)
        archsim_calibration_destroy(held.named[i]);
    for (size_t i = 0; i < count; i++) {
        archsim_calibration_destroy(held.shipped[i]);
        archsim_machine_destroy(held.machines[i]);
    }
    return status;
}

static const cli_option own_options[] = {
    {"by", "time|cost|energy", "What to rank by; time by default", .kind = CLI_CHOICE},
    {"deadline", "TIME", "The longest that the run may take: 2h, 1:30:00", .kind = CLI_TIME},
    {"budget", "AMOUNT", "The most that it may cost, in the machines' currency",
     .kind = CLI_AMOUNT},
    {"cores", "LIST", "Core counts to try; by default from one node up, until\nmore stop helping",
     .letter = 'n'},
    {"calibration", "FILE",
     "A calibration for the machine that it names; may repeat.\nThe first also serves machines "
     "that have none",
     .kind = CLI_TEXT},
    {0},
};

const cli_command cli_choose_command = {
    .name = "choose",
    .operands = "ALGORITHM MACHINE...",
    .summary = "Rank machines by time, cost or energy",
    .about = "Ranks machines for an algorithm, each at its own best core count.\n"
             "-o writes a table (.csv, .json, .txt, .h5), a plot (.svg) or a report (.html).",
    .example = "archsim choose kwave-mpi salomon barbora karolina --deadline 2h -o choice.html",
    .syntax = {own_options, "define threads per-node mapping samples " CLI_SIMULATION CLI_OUTPUT},
    .run = run,
};
