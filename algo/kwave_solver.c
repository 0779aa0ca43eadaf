/* An input file as an algorithm: a built-in solver with other defaults. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "algo/kwave/problem.h"
#include "algo/reader/defaults.h"
#include "algo/reader/readers.h"
#include "core/engine/source.h"
#include "core/machine/hardware.h"

#define SOURCES "sources"
#define MANY_GPUS "kwave-multigpu"

/* A user's copy from an earlier release lacks the newer names. */
static double value_named(const archsim_algorithm *solver, const archsim_value *values,
                          const char *name)
{
    for (size_t i = 0; i < solver->params.list.count; i++) {
        if (strcmp(solver->params.list.items[i].name, name) == 0)
            return archsim_value_real(values[i]);
    }
    return 0;
}

static archsim_status hold_sources(archsim_algorithm *solver, double bytes,
                                   archsim_location location, archsim_error *err)
{
    archsim_data data = {.name = SOURCES, .location = location};
    const char *share = archsim_arena_printf(&solver->arena, "%.0fB / procs", bytes);
    if (!share)
        return archsim_no_memory(err);
    ARCHSIM_TRY(archsim_expr_compile(share, solver->params.scope, &ARCHSIM_SIZE, location,
                                     &solver->arena, &data.amount.count, err));
    return archsim_array_push(&solver->data, data) ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_status adopt(archsim_algorithm *solver, const archsim_kwave_problem *problem,
                            const char *path, archsim_error *err)
{
    archsim_location location = {.file = path};
    ARCHSIM_TRY(archsim_input_record(solver, &location, err));
    archsim_setting stated[ARCHSIM_KWAVE_DETAILS + ARCHSIM_KWAVE_FACTS];
    ARCHSIM_TRY(archsim_kwave_read_details(path, stated, err));
    size_t count =
        ARCHSIM_KWAVE_DETAILS + archsim_kwave_settings(problem, stated + ARCHSIM_KWAVE_DETAILS);
    for (size_t i = 0; i < count; i++)
        ARCHSIM_TRY(archsim_default_replace(solver, stated[i].name, (int64_t)stated[i].number,
                                            location, err));
    return hold_sources(solver, problem->source_bytes, location, err);
}

archsim_status archsim_kwave_load(const char *path, const char *solver, archsim_algorithm **out,
                                  archsim_error *err)
{
    *out = NULL;
    /* No released program has the local Fourier basis, so it is no row of the solvers' table. */
    const archsim_kwave_solver *found = &(archsim_kwave_solver){.name = MANY_GPUS};
    archsim_kwave_problem problem;
    if (strcasecmp(solver, MANY_GPUS) != 0 && strcasecmp(solver, strchr(MANY_GPUS, '-') + 1) != 0)
        ARCHSIM_TRY(archsim_kwave_solver_find(solver, &found, err));
    ARCHSIM_TRY(archsim_kwave_read_input(path, &problem, err));
    ARCHSIM_TRY(archsim_algorithm_load(found->name, out, err));
    archsim_status status = adopt(*out, &problem, path, err);
    if (status != ARCHSIM_OK) {
        archsim_algorithm_destroy(*out);
        *out = NULL;
    }
    return status;
}

bool archsim_kwave_input_recognises(const archsim_algorithm_input *input)
{
    return !input->built_in && archsim_is_hdf5(input->path);
}

archsim_status archsim_kwave_input_read(const archsim_algorithm_input *input,
                                        archsim_algorithm **out, archsim_error *err)
{
    return archsim_kwave_load(input->path, archsim_kwave_solvers[ARCHSIM_KWAVE_MPI].name, out, err);
}

/* As the only process. */
static archsim_status add_up_data(const archsim_algorithm *solver, const archsim_value *values,
                                  archsim_kwave_problem *problem, archsim_error *err)
{
    archsim_value locals[ARCHSIM_MAX_LOCALS] = {[ARCHSIM_LOCAL_RANK] = archsim_integer(0)};
    archsim_env env = {.globals = values, .locals = locals};
    for (const archsim_step *let = solver->program.setup; let; let = let->next)
        ARCHSIM_TRY(archsim_expr_eval(let->value, &env, &locals[let->slot], err));
    for (size_t i = 0; i < solver->data.count; i++) {
        const archsim_data *data = &solver->data.items[i];
        double bytes;
        ARCHSIM_TRY(archsim_amount_bytes(&data->amount, &env, &bytes, err));
        problem->memory_bytes += bytes;
        if (data->name && strcmp(data->name, SOURCES) == 0)
            problem->source_bytes = bytes;
    }
    return ARCHSIM_OK;
}

/* values and own have room for every parameter and every setting. */
static archsim_status resolve(const archsim_algorithm *solver, const archsim_setting *settings,
                              size_t setting_count, archsim_value *values, archsim_setting *own,
                              archsim_kwave_problem *problem, archsim_error *err)
{
    size_t own_count = 0;
    for (size_t i = 0; i < setting_count; i++) {
        archsim_param_ref ref;
        if (archsim_params_find(NULL, &solver->params, settings[i].name, &ref, NULL) == ARCHSIM_OK)
            own[own_count++] = settings[i];
    }
    for (int given = 0; given < ARCHSIM_GIVEN_GLOBALS; given++)
        values[given] = archsim_integer(1);
    ARCHSIM_TRY(archsim_params_resolve(NULL, &solver->params, false, own, own_count, values, err));
    *problem = (archsim_kwave_problem){0};
    for (int fact = 0; fact < ARCHSIM_KWAVE_FACTS; fact++)
        archsim_kwave_set_fact(problem, fact,
                               (int64_t)value_named(solver, values, archsim_kwave_fact_name(fact)));
    problem->input_bytes = value_named(solver, values, "input_file_size");
    problem->output_bytes = value_named(solver, values, "output_file_size");
    return add_up_data(solver, values, problem, err);
}

archsim_status archsim_kwave_problem_of(const archsim_algorithm *solver,
                                        const archsim_setting *settings, size_t setting_count,
                                        archsim_kwave_problem *problem, archsim_error *err)
{
    archsim_value *values = calloc(solver->params.list.count, sizeof *values);
    archsim_setting *own = calloc(setting_count + 1, sizeof *own);
    archsim_status status =
        values && own ? resolve(solver, settings, setting_count, values, own, problem, err)
                      : archsim_no_memory(err);
    free(values);
    free(own);
    return status;
}

static archsim_status count_node_cores(const archsim_machine *machine,
                                       const archsim_run_options *run, archsim_setting *own,
                                       size_t *cores, archsim_error *err)
{
    size_t own_count = 0;
    for (size_t i = 0; i < run->setting_count; i++) {
        archsim_param_ref ref;
        if (archsim_params_find(archsim_machine_params(machine), NULL, run->settings[i].name, &ref,
                                NULL) == ARCHSIM_OK)
            own[own_count++] = run->settings[i];
    }
    archsim_hardware *hardware;
    ARCHSIM_TRY(archsim_hardware_configure(machine, run->cores, own, own_count, &hardware, err));
    archsim_slots slots = {0};
    archsim_status status = archsim_hardware_node_count(hardware, "cpu") > 0
                                ? archsim_hardware_node(hardware, "cpu", 0, &slots, err)
                                : ARCHSIM_OK;
    archsim_hardware_destroy(hardware);
    *cores = slots.count;
    return status;
}

archsim_status archsim_kwave_solver_for(const archsim_machine *machine,
                                        const archsim_run_options *run, const char **solver,
                                        archsim_error *err)
{
    bool is_placed = run->threads || run->per_node || run->mapping || run->hostfile;
    *solver = is_placed ? "mpi" : "omp";
    if (is_placed || run->cores <= 1)
        return ARCHSIM_OK;
    archsim_setting *own = calloc(run->setting_count + 1, sizeof *own);
    size_t node_cores = 0;
    archsim_status status =
        own ? count_node_cores(machine, run, own, &node_cores, err) : archsim_no_memory(err);
    free(own);
    if ((size_t)run->cores > node_cores)
        *solver = "mpi";
    return status;
}
