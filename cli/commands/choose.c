#include "algo/kwave/problem.h"
#include "archsim/kwave.h"
#include "cli/common/command.h"
#include "core/base/array.h"

/* In place of ALGORITHM: whichever of k-Wave's solvers suits each machine best. */
#define FAMILY "kwave"

/* The machine whose calibration serves a solver where no candidate has one. */
static const char *const calibrated_on[] = {[ARCHSIM_KWAVE_OMP] = "salomon",
                                            [ARCHSIM_KWAVE_CUDA] = "anselm",
                                            [ARCHSIM_KWAVE_MPI] = "salomon"};

/* What the candidates point to. Unused places are NULL. */
typedef struct {
    archsim_algorithm *algorithms[ARCHSIM_KWAVE_SOLVERS];
    size_t algorithm_count;
    archsim_machine **machines;
    size_t machine_count;
    archsim_calibration **named; /* by --calibration */
    size_t named_count;
    archsim_calibration **shipped; /* for each candidate */
    archsim_candidate *candidates;
    size_t candidate_count;
} holdings;

/* As in plan, the MPI solver is for 3-D grids, and only the first solver is axisymmetric. */
static archsim_status load_algorithms(cli_call *call, const archsim_run_options *run,
                                      holdings *held, archsim_error *err)
{
    const char *name = call->arguments.operands[0];
    bool is_input = archsim_is_hdf5(name);
    const char *solver = cli_text(&call->arguments, "solver");
    if (solver && !is_input && strcmp(name, FAMILY) == 0) {
        const archsim_kwave_solver *only;
        ARCHSIM_TRY(archsim_kwave_solver_find(solver, &only, err));
        return archsim_algorithm_load(only->name, &held->algorithms[held->algorithm_count++], err);
    }
    if (solver || (!is_input && strcmp(name, FAMILY) != 0))
        return cli_load_algorithm(call, name, &held->algorithms[held->algorithm_count++], err);
    ARCHSIM_TRY(cli_outputs_spare(&call->outputs, name, err));
    archsim_kwave_problem problem = {0};
    for (size_t i = 0; i < ARCHSIM_KWAVE_SOLVERS && !problem.axisymmetric; i++) {
        if (problem.nz == 1 && i == ARCHSIM_KWAVE_MPI)
            break;
        archsim_algorithm **slot = &held->algorithms[held->algorithm_count++];
        ARCHSIM_TRY(is_input ? archsim_kwave_load(name, archsim_kwave_solvers[i].name, slot, err)
                             : archsim_algorithm_load(archsim_kwave_solvers[i].name, slot, err));
        ARCHSIM_TRY(
            archsim_kwave_problem_of(*slot, run->settings, run->setting_count, &problem, err));
    }
    return ARCHSIM_OK;
}

static bool has_calibration(const holdings *held, const archsim_algorithm *algorithm)
{
    for (size_t i = 0; i < held->candidate_count; i++) {
        if (held->candidates[i].algorithm == algorithm && held->candidates[i].calibration)
            return true;
    }
    return false;
}

/* A named calibration serves its own machine, and the first of an algorithm's the rest. */
static const archsim_calibration *find_named(const holdings *held, const archsim_machine *machine,
                                             const archsim_algorithm *algorithm)
{
    const archsim_calibration *found = NULL;
    for (size_t i = 0; i < held->named_count; i++) {
        const archsim_calibration *named = held->named[i];
        if ((held->algorithm_count == 1 ||
             strcmp(named->algorithm, archsim_algorithm_name(algorithm)) == 0) &&
            (machine ? strcmp(named->machine, archsim_machine_name(machine)) == 0 : !found))
            found = named;
    }
    return found;
}

static archsim_status list_candidates(cli_call *call, holdings *held, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    for (size_t i = 0; i < held->machine_count; i++)
        ARCHSIM_TRY(cli_load_machine(call, arguments->operands[i + 1], &held->machines[i], err));
    bool use_shipped = true;
    for (const cli_given *given = NULL; (given = cli_next(arguments, "calibration", given));) {
        archsim_calibration **slot = &held->named[held->named_count];
        ARCHSIM_TRY(archsim_calibration_select(held->machines[0], held->algorithms[0], given->text,
                                               slot, err));
        use_shipped &= *slot != NULL;
        held->named_count += *slot != NULL;
    }
    size_t each = held->algorithm_count;
    held->candidate_count = held->machine_count * each;
    for (size_t i = 0; i < held->candidate_count; i++) {
        const archsim_machine *machine = held->machines[i / each];
        const archsim_algorithm *algorithm = held->algorithms[i % each];
        if (use_shipped)
            ARCHSIM_TRY(
                archsim_calibration_select(machine, algorithm, NULL, &held->shipped[i], err));
        const archsim_calibration *own = find_named(held, machine, algorithm);
        own = own ? own : held->shipped[i];
        held->candidates[i] =
            (archsim_candidate){machine, own ? own : find_named(held, NULL, algorithm), algorithm};
    }
    /* A datasheet's time beside another solver's calibrated one would be no fair race. */
    for (size_t i = 0; use_shipped && each > 1 && i < each && i < ARCHSIM_KWAVE_SOLVERS; i++) {
        if (has_calibration(held, held->algorithms[i]))
            continue;
        ARCHSIM_TRY(archsim_calibration_select(held->machines[0], held->algorithms[i],
                                               calibrated_on[i], &held->shipped[i], err));
        held->candidates[i].calibration = held->shipped[i];
    }
    return ARCHSIM_OK;
}

static archsim_status rank(cli_call *call, const holdings *held,
                           const archsim_choose_options *options, archsim_error *err)
{
    archsim_choice *choice;
    ARCHSIM_TRY(archsim_choose(held->algorithms[0], held->candidates, held->candidate_count,
                               options, &choice, err));
    call->report.choice = choice;
    for (size_t i = 0; i < held->candidate_count && !call->report.machine; i++) {
        const archsim_candidate *candidate = &held->candidates[i];
        if (strcmp(archsim_machine_name(candidate->machine), choice->ranking->machine) != 0 ||
            strcmp(archsim_algorithm_name(candidate->algorithm), choice->ranking->algorithm) != 0)
            continue;
        call->report.machine = candidate->machine;
        call->report.algorithm = candidate->algorithm;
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

    size_t count = arguments->operand_count - 1, most = count * ARCHSIM_KWAVE_SOLVERS;
    holdings held = {
        .machines = archsim_arena_alloc(&call->arena, count, sizeof *held.machines),
        .machine_count = count,
        .named = archsim_arena_alloc(&call->arena, arguments->given_count + 1, sizeof *held.named),
        .shipped = archsim_arena_alloc(&call->arena, most, sizeof *held.shipped),
        .candidates = archsim_arena_alloc(&call->arena, most, sizeof *held.candidates)};
    if (!held.machines || !held.named || !held.shipped || !held.candidates)
        return archsim_no_memory(err);
    archsim_status status = load_algorithms(call, &options.study.run, &held, err);
    if (status == ARCHSIM_OK)
        status = list_candidates(call, &held, err);
    if (status == ARCHSIM_OK)
        status = rank(call, &held, &options, err);
    for (size_t i = 0; i < held.named_count; i++)
        archsim_calibration_destroy(held.named[i]);
    for (size_t i = 0; i < most; i++)
        archsim_calibration_destroy(held.shipped[i]);
    for (size_t i = 0; i < count; i++)
        archsim_machine_destroy(held.machines[i]);
    for (size_t i = 0; i < held.algorithm_count; i++)
        archsim_algorithm_destroy(held.algorithms[i]);
    return status;
}

static const cli_option own_options[] = {
    {"by", "time|cost|energy", "What to rank by; time by default", .kind = CLI_CHOICE},
    {"deadline", "TIME", "The longest that the run may take: 2h, 1:30:00", .kind = CLI_TIME},
    {"budget", "AMOUNT", "The most that it may cost, in what the machines bill",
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
             "A k-Wave input file, or 'kwave' with -D, gets each machine's best solver.\n"
             "-o writes a table (.csv, .json, .txt, .h5), a plot (.svg) or a report (.html).",
    .example = "archsim choose kwave-mpi salomon barbora karolina --deadline 2h -o choice.html",
    .syntax = {own_options,
               "define solver threads per-node mapping samples " CLI_SIMULATION CLI_OUTPUT},
    .run = run,
};
