/* Setting up a run: parameter values, the hardware, and how many processes go where. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/mapping/ranks/ranks.h"
#include "core/mapping/schedule/find.h"
#include "core/rules/rules.h"
#include "core/rules/sharing/rules.h"

enum {
    MOST_CORES_TRIED = 1 << 18, /* in the search for a core count that fits */
    SMALL_MACHINE_CORES = 64    /* without -n, a graph is placed on all of such a machine */
};

typedef struct {
    archsim_hardware *hardware;
    uint64_t hash; /* of the values that it was made with */
} kept_hardware;

struct archsim_simulator {
    const archsim_machine *machine;
    const archsim_algorithm *algorithm;
    archsim_value *machine_values, *globals;
    kept_hardware whole;
    kept_hardware smallest; /* of a machine that grows: it tells what a node holds */
    archsim_exchange_cache solved;
    archsim_mapping_result mapped;
    uint64_t mapped_hash; /* of all that it depends on; 0 if it cannot be used again */
};

typedef struct {
    archsim_run_context run;
    archsim_engine *engine;
    archsim_placement_request request;
    int64_t cores;
} simulation;

archsim_status archsim_simulator_create(const archsim_machine *machine,
                                        const archsim_algorithm *algorithm, archsim_simulator **out,
                                        archsim_error *err)
{
    archsim_simulator *simulator = calloc(1, sizeof *simulator);
    *out = NULL;
    if (!simulator)
        return archsim_no_memory(err);
    simulator->machine = machine;
    simulator->algorithm = algorithm;
    simulator->machine_values =
        calloc(archsim_machine_params(machine)->list.count, sizeof(archsim_value));
    simulator->globals = calloc(algorithm->params.list.count, sizeof(archsim_value));
    if (!simulator->machine_values || !simulator->globals) {
        archsim_simulator_destroy(simulator);
        return archsim_no_memory(err);
    }
    *out = simulator;
    return ARCHSIM_OK;
}

void archsim_simulator_destroy(archsim_simulator *simulator)
{
    if (!simulator)
        return;
    archsim_hardware_destroy(simulator->whole.hardware);
    archsim_hardware_destroy(simulator->smallest.hardware);
    archsim_exchange_cache_release(&simulator->solved);
    archsim_mapping_result_clear(&simulator->mapped);
    free(simulator->machine_values);
    free(simulator->globals);
    free(simulator);
}

static archsim_status resolve(archsim_simulator *simulator, const archsim_run_options *options,
                              bool of_machine, archsim_error *err)
{
    return archsim_params_resolve(archsim_machine_params(simulator->machine),
                                  &simulator->algorithm->params, of_machine, options->settings,
                                  options->setting_count,
                                  of_machine ? simulator->machine_values : simulator->globals, err);
}

static archsim_status set_up_hardware(archsim_simulator *simulator,
                                      const archsim_run_options *options, int64_t cores,
                                      kept_hardware *kept, archsim_error *err)
{
    archsim_value *values = simulator->machine_values;
    values[ARCHSIM_MACHINE_CORES] =
        archsim_integer(archsim_machine_grows(simulator->machine) ? cores : 1);
    ARCHSIM_TRY(resolve(simulator, options, true, err));
    uint64_t hash = 0;
    for (size_t i = 0; i < archsim_machine_params(simulator->machine)->list.count; i++)
        hash = archsim_hash(hash + values[i].is_integer, (uint64_t)values[i].integer);
    if (kept->hardware && hash == kept->hash)
        return ARCHSIM_OK;
    archsim_hardware_destroy(kept->hardware);
    *kept = (kept_hardware){.hash = hash};
    return archsim_hardware_create(simulator->machine, values, &kept->hardware, err);
}

static archsim_status smallest_hardware(archsim_simulator *simulator, const simulation *r,
                                        archsim_hardware **hardware)
{
    kept_hardware *kept =
        archsim_machine_grows(simulator->machine) ? &simulator->smallest : &simulator->whole;
    ARCHSIM_TRY(set_up_hardware(simulator, r->run.options, 1, kept, r->run.err));
    *hardware = kept->hardware;
    return ARCHSIM_OK;
}

/* Leaves *slots as it is if no node has that kind. */
static archsim_status first_node(archsim_hardware *hardware, const char *kind, archsim_slots *slots,
                                 archsim_error *err)
{
    return archsim_hardware_node_count(hardware, kind) > 0
               ? archsim_hardware_node(hardware, kind, 0, slots, err)
               : ARCHSIM_OK;
}

/* The kind of element, and by default the threads, of an algorithm that adapts to the machine. */
static archsim_status adapt_request(archsim_simulator *simulator, simulation *r)
{
    archsim_hardware *hardware;
    archsim_slots node = {.count = 0};
    ARCHSIM_TRY(smallest_hardware(simulator, r, &hardware));
    if (!archsim_accelerator_on(simulator->algorithm, hardware))
        r->request.kind = "cpu";
    if (!simulator->algorithm->per_memory || r->run.options->threads)
        return ARCHSIM_OK;
    ARCHSIM_TRY(first_node(hardware, r->request.kind, &node, r->run.err));
    archsim_element memory = -1;
    for (size_t i = 0; i < node.count; i++) {
        archsim_home home;
        archsim_hops hops = {0};
        archsim_status status =
            archsim_hardware_home(hardware, node.first + node.offsets[i], &home, &hops, r->run.err);
        free(hops.items);
        ARCHSIM_TRY(status);
        if (i > 0 && home.memory != memory)
            break;
        memory = home.memory;
        if (r->cores % (int64_t)(i + 1) == 0)
            r->request.threads = (int64_t)i + 1;
    }
    return ARCHSIM_OK;
}

static archsim_status set_up_globals(archsim_simulator *simulator, const simulation *r)
{
    simulator->globals[ARCHSIM_GLOBAL_CORES] = archsim_integer(r->cores);
    simulator->globals[ARCHSIM_GLOBAL_THREADS] = archsim_integer(r->request.threads);
    simulator->globals[ARCHSIM_GLOBAL_PROCS] = archsim_integer(r->request.processes);
    return resolve(simulator, r->run.options, false, r->run.err);
}

static archsim_status count_fixed_processes(archsim_simulator *simulator, simulation *r)
{
    archsim_placement_request *request = &r->request;
    /* The count reads parameters, which come out of a first pass with a guess at `procs`. */
    simulation guess = *r;
    guess.request.processes = 2;
    guess.cores = r->cores ? r->cores : 2 * request->threads;
    ARCHSIM_TRY(set_up_globals(simulator, &guess));
    ARCHSIM_TRY(archsim_expr_whole(simulator->algorithm->procs,
                                   &(archsim_env){.globals = simulator->globals},
                                   &request->processes, r->run.err));
    if (request->processes < 1 || request->processes > ARCHSIM_MAX_THREADS)
        return archsim_bad_input(r->run.err, request->location,
                                 "the number of processes is %" PRId64 "; it must be from 1 to %d",
                                 request->processes, ARCHSIM_MAX_THREADS);
    if (r->cores == 0)
        r->cores = request->processes * request->threads;
    /* Accelerators are not counted by -n, so each process has its own. */
    request->sets = r->cores / request->threads;
    if (simulator->algorithm->needs || request->sets > request->processes)
        request->sets = request->processes;
    return ARCHSIM_OK;
}

static archsim_status fill_one_node(archsim_simulator *simulator, simulation *r)
{
    archsim_slots node = {.count = 0};
    archsim_hardware *hardware;
    ARCHSIM_TRY(smallest_hardware(simulator, r, &hardware));
    ARCHSIM_TRY(first_node(hardware, r->request.kind, &node, r->run.err));
    int64_t sets = (int64_t)node.count / r->request.threads;
    if (r->request.per_node && r->request.per_node < sets && !simulator->algorithm->all_threads)
        sets = r->request.per_node;
    r->cores = (sets ? sets : 1) * r->request.threads;
    int64_t all = archsim_hardware_slot_count(hardware, "cpu");
    if (archsim_needs_schedule(simulator->algorithm) && r->request.threads == 1 &&
        !r->request.per_node && all > r->cores && all <= SMALL_MACHINE_CORES)
        r->cores = all;
    return ARCHSIM_OK;
}

static archsim_status count_processes(archsim_simulator *simulator, simulation *r)
{
    const archsim_algorithm *algorithm = simulator->algorithm;
    const archsim_run_options *options = r->run.options;
    archsim_placement_request *request = &r->request;
    *request = (archsim_placement_request){
        .threads = options->threads && !algorithm->all_threads ? options->threads : 1,
        .per_node = options->per_node,
        .kind = algorithm->needs ? algorithm->needs : "cpu",
        .mapping = options->mapping,
        .hostfile = options->hostfile,
        .hosts_singly = archsim_machine_hosts_singly(simulator->machine),
        .spread = algorithm->spread,
        .location = algorithm->location};
    if (r->cores < 0 || options->threads < 0 || options->per_node < 0)
        return archsim_fail(r->run.err, ARCHSIM_ERR_USAGE,
                            "cores, threads and processes per node must not be negative");
    if (r->cores > ARCHSIM_MAX_THREADS || request->threads > ARCHSIM_MAX_THREADS)
        return archsim_fail(r->run.err, ARCHSIM_ERR_LIMIT,
                            "a run may use at most %d cores; ask for fewer", ARCHSIM_MAX_THREADS);
    if (algorithm->or_cores || algorithm->per_memory)
        ARCHSIM_TRY(adapt_request(simulator, r));
    if (r->cores % request->threads != 0)
        return archsim_fail(r->run.err, ARCHSIM_ERR_INPUT,
                            "%" PRId64 " cores do not make whole processes of %" PRId64
                            " threads; give a multiple of the threads",
                            r->cores, request->threads);
    bool fixed = algorithm->procs && !algorithm->all_threads;
    if (r->cores == 0 &&
        (!fixed || archsim_expr_reads_global(algorithm->procs, ARCHSIM_GLOBAL_CORES)))
        ARCHSIM_TRY(fill_one_node(simulator, r));
    if (fixed)
        return count_fixed_processes(simulator, r);
    if (algorithm->all_threads)
        request->threads = r->cores;
    request->processes = request->sets = r->cores / request->threads;
    return ARCHSIM_OK;
}

archsim_status archsim_simulator_count(archsim_simulator *simulator,
                                       const archsim_run_options *options, int64_t *cores,
                                       int64_t *threads, int64_t *processes, archsim_error *err)
{
    simulation r = {.run = {simulator->algorithm, options, .err = err}, .cores = options->cores};
    ARCHSIM_TRY(count_processes(simulator, &r));
    *cores = r.cores;
    *threads = r.request.threads;
    *processes = r.request.processes;
    return ARCHSIM_OK;
}

static archsim_status keep_sample(archsim_simulator *simulator, simulation *r)
{
    int64_t sample;
    ARCHSIM_TRY(archsim_expr_whole(simulator->algorithm->sample,
                                   &(archsim_env){.globals = simulator->globals}, &sample,
                                   r->run.err));
    if (sample < 1 || sample >= r->request.sets)
        return ARCHSIM_OK;
    r->request.processes = r->request.sets = sample;
    return set_up_globals(simulator, r);
}

/* A machine that grows is sized in cores, and must also have those that the run leaves unused. */
static archsim_status size_hardware(archsim_simulator *simulator, const simulation *r)
{
    const archsim_placement_request *request = &r->request;
    archsim_error *err = r->run.err;
    bool accelerated = strcmp(request->kind, "cpu") != 0;
    archsim_hardware *hardware;
    if (accelerated) {
        ARCHSIM_TRY(smallest_hardware(simulator, r, &hardware));
    } else {
        ARCHSIM_TRY(set_up_hardware(simulator, r->run.options, r->cores, &simulator->whole, err));
        hardware = simulator->whole.hardware;
    }
    if (!archsim_machine_grows(simulator->machine))
        return ARCHSIM_OK;
    archsim_slots node = {.count = 0}, cores = {.count = 1};
    ARCHSIM_TRY(first_node(hardware, request->kind, &node, err));
    ARCHSIM_TRY(first_node(hardware, "cpu", &cores, err));
    int64_t room = (int64_t)node.count / request->threads;
    room = request->per_node && request->per_node < room ? request->per_node : room;
    int64_t nodes = room ? (request->sets + room - 1) / room : 0;
    if (!accelerated && nodes <= archsim_hardware_node_count(hardware, request->kind))
        return ARCHSIM_OK;
    int64_t needed = nodes * (int64_t)cores.count;
    return set_up_hardware(simulator, r->run.options, needed > r->cores ? needed : r->cores,
                           &simulator->whole, err);
}

static bool asks_for_search(const archsim_run_options *options)
{
    return options->mapping && strcmp(options->mapping, "search") == 0;
}

static uint64_t hash_of_run(const archsim_simulator *simulator, const simulation *r)
{
    const archsim_placement_request *request = &r->request;
    const char *mapping = request->mapping ? request->mapping : "search";
    if (request->hostfile || (strcmp(mapping, "search") != 0 && strcmp(mapping, "heft") != 0))
        return 0; /* a file may have changed */
    uint64_t hash = archsim_hash_bytes(simulator->whole.hash, mapping, strlen(mapping));
    for (size_t i = 0; i < simulator->algorithm->params.list.count; i++)
        hash = archsim_hash(hash + simulator->globals[i].is_integer,
                            (uint64_t)simulator->globals[i].integer);
    return archsim_hash(archsim_hash(hash, (uint64_t)request->per_node),
                        archsim_mapping_seed(r->run.options));
}

/* What-ifs and samples rerun a model many times on the mapping that was found for it. */
static archsim_status find_mapping(archsim_simulator *simulator, simulation *r)
{
    archsim_mapping_result *mapped = &simulator->mapped;
    uint64_t hash = hash_of_run(simulator, r);
    if (hash == 0 || hash != simulator->mapped_hash) {
        archsim_mapping_result_clear(mapped);
        archsim_status status = archsim_needs_schedule(simulator->algorithm)
                                    ? archsim_schedule_find(&r->run, &r->request, mapped)
                                    : archsim_ranks_find(&r->run, &r->request, mapped);
        simulator->mapped_hash = status == ARCHSIM_OK ? hash : 0;
        r->run.overflows = mapped->overflows;
        ARCHSIM_TRY(status);
    }
    return archsim_mapping_adopt(mapped, &r->run);
}

static archsim_status prepare(archsim_simulator *simulator, const archsim_run_options *options,
                              archsim_short_cuts short_cuts, int64_t cores, simulation *r,
                              archsim_error *err)
{
    const archsim_algorithm *algorithm = simulator->algorithm;
    *r = (simulation){.run = {algorithm, options, simulator->globals, .err = err,
                              .short_cuts = short_cuts, .solved = &simulator->solved},
                      .cores = cores};
    ARCHSIM_TRY(count_processes(simulator, r));
    if (r->request.processes * r->request.threads > ARCHSIM_MAX_THREADS)
        return archsim_fail(err, ARCHSIM_ERR_LIMIT,
                            "a run may have at most %d threads in all; ask for fewer",
                            ARCHSIM_MAX_THREADS);
    ARCHSIM_TRY(set_up_globals(simulator, r));
    ARCHSIM_TRY(size_hardware(simulator, r));
    if (options->screening && algorithm->sample)
        ARCHSIM_TRY(keep_sample(simulator, r));
    r->run.hardware = simulator->whole.hardware;
    if (archsim_needs_schedule(algorithm) || (!algorithm->source->map && asks_for_search(options)))
        ARCHSIM_TRY(find_mapping(simulator, r));
    else if (algorithm->source->map)
        ARCHSIM_TRY(algorithm->source->map(&r->run, &r->run.source_state));
    else
        ARCHSIM_TRY(
            archsim_map_processes(simulator->whole.hardware, &r->request, &r->run.placement, err));
    return archsim_engine_for(&r->run, &r->engine);
}

static void release(simulation *r)
{
    archsim_engine_destroy(r->engine);
    archsim_placement_clear(&r->run.placement);
    archsim_arena_clear(&r->run.arena);
}

typedef enum {
    OVERFLOWS,
    FITS,
    CANNOT_RUN
} trial;

static trial try_cores(archsim_simulator *simulator, const archsim_run_options *options,
                       int64_t cores)
{
    simulation r;
    archsim_error ignored;
    archsim_run_options quick = *options;
    if (archsim_needs_schedule(simulator->algorithm) || asks_for_search(options))
        quick.mapping = archsim_needs_schedule(simulator->algorithm) ? "heft" : NULL;
    bool ready =
        prepare(simulator, &quick, ARCHSIM_ALL_SHORT_CUTS, cores, &r, &ignored) == ARCHSIM_OK;
    trial outcome = ready ? FITS : r.run.overflows ? OVERFLOWS : CANNOT_RUN;
    release(&r);
    return outcome;
}

static void advise_cores(archsim_simulator *simulator, const archsim_run_options *options,
                         archsim_error *err)
{
    const archsim_algorithm *algorithm = simulator->algorithm;
    if (algorithm->procs || (algorithm->source->map && !archsim_needs_schedule(algorithm))) {
        archsim_error_append(err, "; make the data smaller, or choose another machine");
        return;
    }
    if (algorithm->sample) { /* its settings suit few other counts */
        archsim_error_append(err, "; split the data further, or leave the layout to the search");
        return;
    }
    int64_t unit = options->threads && !algorithm->all_threads ? options->threads : 1;
    int64_t too_few = 0, enough = 1;
    while (enough * unit < MOST_CORES_TRIED &&
           try_cores(simulator, options, enough * unit) == OVERFLOWS) {
        too_few = enough;
        enough *= 2;
    }
    while (enough - too_few > 1) {
        int64_t middle = too_few + (enough - too_few) / 2;
        *(try_cores(simulator, options, middle * unit) == OVERFLOWS ? &too_few : &enough) = middle;
    }
    if (try_cores(simulator, options, enough * unit) == FITS)
        archsim_error_append(err, "; the smallest core count that works is %" PRId64,
                             enough * unit);
    else
        archsim_error_append(err, "; no core count works, so make the data smaller%s",
                             algorithm->all_threads ? "" : " or lower --per-node");
}

/* Operations and mapping files may name cores beyond those that -n asks for. */
static int64_t cores_of_graph(const simulation *r)
{
    int64_t count = 0;
    size_t core_count;
    const archsim_core *cores = archsim_cores(r->engine, &core_count);
    for (size_t i = 0; i < core_count; i++)
        count += strcmp(cores[i].spec->kind, "cpu") == 0;
    return count > r->cores ? count : r->cores;
}

static archsim_status simulate(archsim_simulator *simulator, const archsim_run_options *options,
                               archsim_short_cuts short_cuts, archsim_result **out,
                               archsim_error *err)
{
    simulation r;
    *out = NULL;
    archsim_status status = prepare(simulator, options, short_cuts, options->cores, &r, err);
    archsim_result *tried = simulator->mapped.result;
    simulator->mapped.result = NULL;
    if (tried && status != ARCHSIM_OK) {
        archsim_result_destroy(tried);
    } else if (tried) {
        tried->mapping.unsearched_s = simulator->mapped.unsearched_s;
        *out = tried;
    } else if (status == ARCHSIM_OK) {
        const char *doubled = options->doubled ? options->doubled : "";
        simulator->solved.run++;
        simulator->solved.machine_hash = archsim_hash_bytes(
            archsim_hash(simulator->whole.hash, options->ideal_network), doubled, strlen(doubled));
        status = archsim_mapped_run(r.engine, out);
    }
    if (status == ARCHSIM_OK) {
        bool places_itself = simulator->algorithm->source->map && !r.run.mapped;
        size_t core_count;
        archsim_cores(r.engine, &core_count);
        (*out)->cores = places_itself ? (int64_t)core_count : r.cores;
        if (archsim_needs_schedule(simulator->algorithm))
            (*out)->cores = cores_of_graph(&r);
        (*out)->threads = places_itself ? 1 : r.request.threads;
    }
    bool overflows = r.run.overflows;
    /* A fault may be the short cut's own, as where a sample parts messages from their receives. */
    bool retries = (r.run.sampled || r.run.symmetry.copies) &&
                   (status == ARCHSIM_ERR_DEADLOCK || status == ARCHSIM_ERR_INPUT);
    archsim_short_cuts left =
        r.run.short_cuts != short_cuts ? r.run.short_cuts : ARCHSIM_NO_SHORT_CUTS;
    release(&r);
    if (retries)
        return simulate(simulator, options, left, out, err);
    if (overflows && err && !options->screening)
        advise_cores(simulator, options, err);
    return status;
}
archsim_status archsim_simulate(archsim_simulator *simulator, const archsim_run_options *options,
                                archsim_result **out, archsim_error *err)
{
    return simulate(simulator, options, ARCHSIM_ALL_SHORT_CUTS, out, err);
}
