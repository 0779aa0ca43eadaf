#include "tests/fuzz/targets.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "algo/kwave/problem.h"
#include "algo/kwave/report.h"
#include "arch/probe/gpus.h"
#include "archsim/algorithm.h"
#include "archsim/calibration.h"
#include "archsim/estimate.h"
#include "archsim/jobs.h"
#include "archsim/learn.h"
#include "archsim/machine.h"
#include "archsim/mesh.h"
#include "archsim/output.h"
#include "archsim/power.h"
#include "cli/common/list.h"
#include "core/expr/expr.h"
#include "core/text/table.h"
#include "examples/aco/tsplib.h"
#include "viz/algorithm/write.h"
#include "viz/machine/write.h"

#define DATA "../shared/data/"
#define USERS "tests/cli/inputs/files/"
#define PING_PONG DATA "otf2/ping-pong/"
#define RELEASED "tests/cli/release-0.1.0/"
#define SEEDS "tests/fuzz/seeds/"
#define SMALL_MACHINE SOURCE_DIR "/examples/tutorial/lab.xml"
#define SMALL_ALGORITHM SOURCE_DIR "/" SEEDS "exchange.xml"

enum {
    MOST_POLLS = 3
};

/* Messages are dropped, but they are formatted, since that too can go wrong. */
static archsim_error err;

/* A valid input may ask for hours of work, so a simulation is cut short. */
static bool has_run_enough(void *polls)
{
    return ++*(int *)polls > MOST_POLLS;
}

/* Outputs are dropped too. */
static FILE *nowhere(void)
{
    static FILE *file;
    if (!file && !(file = fopen("/dev/null", "w")))
        abort();
    return file;
}

static void write_report(archsim_report report)
{
    archsim_report_write(&report, ARCHSIM_FORMAT_TEXT, nowhere(), &err);
    archsim_report_write(&report, ARCHSIM_FORMAT_JSON, nowhere(), &err);
    archsim_report_write(&report, ARCHSIM_FORMAT_SVG, nowhere(), &err);
}

static void predict(const archsim_machine *machine, const archsim_algorithm *algorithm,
                    archsim_run_options given)
{
    int polls = 0;
    archsim_study_options options = {.run = given};
    options.run.detail = ARCHSIM_LOG;
    options.run.cancelled = has_run_enough;
    options.run.context = &polls;
    archsim_prediction *result;
    if (archsim_predict(machine, algorithm, &options, &result, &err) == ARCHSIM_OK)
        write_report((archsim_report){.kind = ARCHSIM_REPORT_RUN, .run = result});
    archsim_prediction_destroy(result);
}

static void run(const char *machine_path, const char *algorithm_path, archsim_run_options options)
{
    archsim_machine *machine = NULL;
    archsim_algorithm *algorithm = NULL;
    if (archsim_algorithm_load(algorithm_path, &algorithm, &err) == ARCHSIM_OK &&
        archsim_machine_load(machine_path, &machine, &err) == ARCHSIM_OK) {
        archsim_machine_write(machine, NULL, ARCHSIM_FORMAT_TEXT, nowhere(), &err);
        archsim_machine_write(machine, NULL, ARCHSIM_FORMAT_DOT, nowhere(), &err);
        archsim_algorithm_write(algorithm, NULL, ARCHSIM_FORMAT_TEXT, nowhere(), &err);
        archsim_algorithm_write(algorithm, NULL, ARCHSIM_FORMAT_DOT, nowhere(), &err);
        archsim_algorithm_write(algorithm, NULL, ARCHSIM_FORMAT_XML, nowhere(), &err);
        predict(machine, algorithm, options);
    }
    archsim_algorithm_destroy(algorithm);
    archsim_machine_destroy(machine);
}

static void fuzz_expression(const fuzz_input *input)
{
    static const archsim_scope size = {.name = "size", .dimension = {.bytes = 1}};
    static const archsim_scope rank = {.outer = &size, .name = "rank", .bank = ARCHSIM_LOCAL};
    archsim_location location = {.file = input->path};
    archsim_value global = archsim_real(1e6), local = archsim_integer(3), value;
    archsim_arena arena = {0};
    const archsim_expr *expr;
    archsim_quantity_parse(input->bytes, ARCHSIM_BANDWIDTH, location, &value, &err);
    if (archsim_expr_compile(input->bytes, &rank, NULL, location, &arena, &expr, &err) ==
            ARCHSIM_OK &&
        archsim_expr_eval(expr, &(archsim_env){&global, &local, 1}, &value, &err) == ARCHSIM_OK)
        archsim_quantity_format(archsim_value_real(value), archsim_expr_dimension(expr));
    archsim_arena_clear(&arena);
}

static void fuzz_list(const fuzz_input *input)
{
    archsim_arena arena = {0};
    const int64_t *cores;
    size_t count;
    cli_list_values(input->bytes, &arena, &(archsim_axis){.name = "size"}, &err);
    cli_list_counts("-n", input->bytes, &arena, &cores, &count, &err);
    archsim_arena_clear(&arena);
}

static void fuzz_table(const fuzz_input *input)
{
    archsim_table *table;
    if (archsim_table_open(input->path, "cores seconds time watts", &table, &err) != ARCHSIM_OK)
        return;
    for (bool found; archsim_table_next(table, &found, &err) == ARCHSIM_OK && found;) {
        for (int column = 0; column < archsim_table_column_count(table); column++) {
            archsim_value value;
            int64_t whole;
            archsim_table_quantity(table, column, ARCHSIM_TIME, "s", &value, &err);
            archsim_table_whole(table, column, &whole, &err);
        }
    }
    archsim_table_destroy(table);
}

static void fuzz_machine(const fuzz_input *input)
{
    run(input->path, SMALL_ALGORITHM, (archsim_run_options){.cores = 4});
}

static void fuzz_collective_rules(const fuzz_input *input)
{
    FILE *machine = fopen("machine.xml", "w");
    if (!machine || (unlink("rules.xml"), symlink(input->path, "rules.xml")))
        abort();
    fputs("<machine name='m'><collectives library='rules.xml'/><part name='node'>"
          "<memory name='ram' capacity='1GB'/><arithmetic name='core' count='2'>"
          "<op name='flop' type='double' rate='1G/s'/></arithmetic>"
          "<link from='core[*]' to='ram' bandwidth='9GB/s'/></part><use part='node' count='3'/>"
          "<switch name='hub'/><link from='node[*]/ram' to='hub' bandwidth='1GB/s'/></machine>",
          machine);
    fclose(machine);
    run("machine.xml", SOURCE_DIR "/" SEEDS "collectives.xml", (archsim_run_options){.cores = 6});
}

static void fuzz_algorithm(const fuzz_input *input)
{
    run(SMALL_MACHINE, input->path, (archsim_run_options){0});
}

static void fuzz_schedule(const fuzz_input *input)
{
    run(input->size % 2 ? "loggops" : SMALL_MACHINE, input->path, (archsim_run_options){0});
}

static void fuzz_learning(const fuzz_input *input)
{
    archsim_machine *machine = NULL;
    archsim_algorithm *trace = NULL;
    archsim_learning *learning = NULL;
    if (archsim_algorithm_load(input->path, &trace, &err) == ARCHSIM_OK &&
        archsim_machine_load(SMALL_MACHINE, &machine, &err) == ARCHSIM_OK &&
        archsim_learn(&(const archsim_algorithm *){trace}, 1,
                      &(archsim_learn_options){.machine = machine}, &learning, &err) == ARCHSIM_OK)
        archsim_learning_write(learning, ARCHSIM_LEARNING_TEXT, nowhere(), &err);
    archsim_learning_destroy(learning);
    archsim_machine_destroy(machine);
    archsim_algorithm_destroy(trace);
}

static void fuzz_rankfile(const fuzz_input *input)
{
    run(SMALL_MACHINE, SMALL_ALGORITHM, (archsim_run_options){.cores = 4, .mapping = input->path});
    run(SMALL_MACHINE, SMALL_ALGORITHM, (archsim_run_options){.cores = 4, .hostfile = input->path});
}

static void fuzz_mapping(const fuzz_input *input)
{
    run(SOURCE_DIR "/examples/graphs/three.xml", SOURCE_DIR "/examples/graphs/heft.xml",
        (archsim_run_options){.mapping = input->path});
}

static void fuzz_parts(const fuzz_input *input)
{
    archsim_algorithm *mesh;
    if (archsim_algorithm_load(SOURCE_DIR "/" SEEDS "square.graph", &mesh, &err) == ARCHSIM_OK)
        archsim_mesh_read_parts(mesh, input->path, &err);
    archsim_algorithm_destroy(mesh);
}

static void fuzz_calibration(const fuzz_input *input)
{
    archsim_calibration *calibration = NULL;
    archsim_calibration_load(input->path, &calibration, &err);
    archsim_calibration_destroy(calibration);
}

/* An archive is several files. All are a real one's, but for the one that is named. */
static void fuzz_archive(const fuzz_input *input, const char *replaced)
{
    static const char *const files[] = {"traces.otf2",  "traces.def",   "traces/0.def",
                                        "traces/0.evt", "traces/1.def", "traces/1.evt"};
    char own[PATH_MAX], real[PATH_MAX];
    mkdir("traces", 0700);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        snprintf(real, sizeof real, SOURCE_DIR "/" PING_PONG "%s", files[i]);
        unlink(files[i]);
        bool is_input = strcmp(files[i], replaced) == 0;
        if ((is_input && !realpath(input->path, own)) || symlink(is_input ? own : real, files[i]))
            abort();
    }
    run("generic", files[0], (archsim_run_options){0});
}

static void fuzz_otf2_events(const fuzz_input *input)
{
    fuzz_archive(input, "traces/0.evt");
}

static void fuzz_otf2_definitions(const fuzz_input *input)
{
    fuzz_archive(input, "traces.def");
}

static void fuzz_timings(const fuzz_input *input)
{
    archsim_runs *runs = NULL;
    archsim_estimation *curve = NULL;
    if (archsim_runs_create(&runs, &err) == ARCHSIM_OK &&
        archsim_timings_read(runs, input->path, NULL, NULL, &err) == ARCHSIM_OK &&
        archsim_estimate(runs, &(archsim_estimate_options){0}, &curve, &err) == ARCHSIM_OK)
        write_report((archsim_report){.kind = ARCHSIM_REPORT_ESTIMATE, .estimate = curve});
    archsim_estimation_destroy(curve);
    archsim_runs_destroy(runs);
}

static void fuzz_kwave_log(const fuzz_input *input)
{
    archsim_kwave_log log = {0};
    if (archsim_kwave_parse_log(input->path, input->bytes, input->size, &log, &err) == ARCHSIM_OK)
        free(log.runs);
}

/* A word on each line. */
static void fuzz_kwave_flags(const fuzz_input *input)
{
    static archsim_algorithm *solver;
    const char *words[64];
    size_t count = 0;
    char *text = strdup(input->bytes);
    if (!solver && archsim_algorithm_load("kwave-omp", &solver, &err) != ARCHSIM_OK)
        abort();
    for (char *rest = text; rest && count < ARCHSIM_COUNT(words);)
        words[count++] = strsep(&rest, "\n");
    archsim_setting settings[ARCHSIM_KWAVE_FLAGS];
    archsim_kwave_read_flags(solver, words, count, settings, &count, &err);
    free(text);
}

/* Not through archsim_probe_create, which would measure this computer. */
static void fuzz_benchmark(const fuzz_input *input)
{
    archsim_probe *probe = calloc(1, sizeof *probe);
    if (!probe)
        return;
    archsim_probe_options options = {.benchmarks = &(archsim_benchmark){.path = input->path},
                                     .benchmark_count = 1};
    int64_t per_node = 0;
    probe->cores = 4;
    archsim_probe_assume(probe);
    probe->domains = 1;
    if (archsim_probe_benchmarks(probe, &options, &per_node, &err) == ARCHSIM_OK &&
        per_node <= 64) {
        archsim_probe_settle(probe, &probe->local, ARCHSIM_LOCAL_LATENCY, ARCHSIM_LOCAL_BANDWIDTH,
                             &err);
        archsim_probe_settle(probe, &probe->network, ARCHSIM_NET_LATENCY, ARCHSIM_NET_BANDWIDTH,
                             &err);
        archsim_probe_fit(probe, &err);
    }
    archsim_probe_destroy(probe);
}

static void fuzz_gpu_output(const fuzz_input *input)
{
    archsim_probe *probe = calloc(1, sizeof *probe);
    archsim_probe_options options = {.benchmarks = &(archsim_benchmark){.path = input->path},
                                     .benchmark_count = 1};
    if (!probe)
        return;
    /* The fit takes as long as a thousand readings. */
    if (input->size % 64 == 0) {
        archsim_probe_gpus(probe, &options, &err);
    } else {
        char *text = strdup(input->bytes);
        probe->gpus = archsim_arena_alloc(&probe->arena, 1, sizeof *probe->gpus);
        if (text && probe->gpus)
            archsim_gpu_output_read(probe, options.benchmarks, text, &err);
        free(text);
    }
    archsim_probe_destroy(probe);
}

static void fuzz_monitoring(const fuzz_input *input)
{
    archsim_power_fit *fit = NULL;
    archsim_power_options options = {.tables.timezone = "Europe/Prague"};
    archsim_power_fit_tables(&input->path, 1, &options, &fit, &err);
    archsim_power_fit_destroy(fit);
}

static void estimate_wait(const archsim_job_log *log)
{
    archsim_wait_model *model = NULL;
    archsim_queued_job job = {.cores = 128, .walltime_s = 3600};
    archsim_queue_wait wait;
    if (archsim_wait_model_create(log, &model, &err) == ARCHSIM_OK)
        archsim_wait_estimate(model, &job, &wait, &err);
    archsim_wait_model_destroy(model);
}

static void fuzz_job_log(const fuzz_input *input)
{
    archsim_job_log *log = NULL;
    archsim_machine *machine = NULL;
    archsim_replay *replay = NULL;
    archsim_replay_options options = {.cores = 128,
                                      .policy = (archsim_queue_policy)(input->size % 4),
                                      .placement = (archsim_job_placement)(input->size % 5),
                                      .power_off = input->size % 3 == 0};
    if (archsim_job_log_load(&input->path, 1, NULL, &log, &err) == ARCHSIM_OK &&
        archsim_machine_load("generic", &machine, &err) == ARCHSIM_OK &&
        archsim_jobs_replay(machine, log, &options, &replay, &err) == ARCHSIM_OK)
        write_report((archsim_report){.kind = ARCHSIM_REPORT_JOBS, .replay = replay});
    if (log)
        estimate_wait(log);
    archsim_replay_destroy(replay);
    archsim_machine_destroy(machine);
    archsim_job_log_destroy(log);
}

static void fuzz_tsplib(const fuzz_input *input)
{
    tsp_problem problem;
    tsp_fault fault;
    int tour[48];
    if (tsp_read(input->path, &problem, &fault))
        free(problem.distances);
    tsp_read_tour(input->path, ARCHSIM_COUNT(tour), tour, &fault);
}

const fuzz_target fuzz_targets[] = {
    {"expression", fuzz_expression, SEEDS "*.expr"},
    {"list", fuzz_list, SEEDS "*.list"},
    {"table", fuzz_table, "examples/*/*.csv tests/cli/inputs/*.csv " SEEDS "*.csv"},
    {"machine", fuzz_machine, "arch/machines/*.xml tests/arch/*.xml " SEEDS "site.xml"},
    {"collective-rules", fuzz_collective_rules, "arch/collectives/*.xml"},
    {"hwloc", fuzz_machine, DATA "hwloc/v*/*Haswell*.xml " DATA "hwloc/v1/*.xml"},
    {"platform", fuzz_machine, DATA "simgrid/platforms/*.xml " DATA "fair-sharing/*-[0-9]*/*.xml"},
    {"algorithm", fuzz_algorithm,
     "algo/algorithms/*.xml tests/algo/*.xml examples/tutorial/heat.xml " SEEDS "idle.xml"},
    {"trace", fuzz_schedule, "examples/imports/*.txt " SEEDS "*.trace " DATA "simgrid/ti/*.txt"},
    {"otf2-events", fuzz_otf2_events, PING_PONG "traces/*.evt " DATA "otf2/s*/traces/0.evt"},
    {"otf2-definitions", fuzz_otf2_definitions, PING_PONG "traces.def"},
    {"learn", fuzz_learning, SEEDS "*.trace " RELEASED "*.trace"},
    {"goal", fuzz_schedule, "examples/imports/*.goal " DATA "loggops/*/*.goal"},
    {"mesh", fuzz_algorithm, SEEDS "*.graph " SEEDS "*.msh " DATA "meshes/gmsh/*.msh"},
    {"graph", fuzz_algorithm, SEEDS "graph.xml"},
    {"model-config", fuzz_algorithm, DATA "training/configs/*.json"},
    {"gpu-output", fuzz_gpu_output, SEEDS "*.topo " DATA "nccl/*.txt"},
    {"dot", fuzz_algorithm, DATA "simgrid/dag/*.dot"},
    {"mapping", fuzz_mapping, SEEDS "*.map"},
    {"parts", fuzz_parts, SEEDS "*.part"},
    {"rankfile", fuzz_rankfile, SEEDS "*.ranks"},
    {"calibration", fuzz_calibration, "algo/calibrations/*.xml " RELEASED "calibration.xml"},
    {"timings", fuzz_timings,
     "examples/estimate/* " USERS "*.csv " USERS "*.sacct " USERS "b*.txt " DATA "weak-scaling/*"},
    {"extrap-json", fuzz_timings, SEEDS "*.extrap " USERS "*.jsonl"},
    {"kwave-log", fuzz_kwave_log, DATA "kwave/files/*.log"},
    {"kwave-flags", fuzz_kwave_flags, SEEDS "*.flags"},
    {"benchmark", fuzz_benchmark, SEEDS "*.osu " DATA "imb/*_2nodes.out"},
    {"monitoring", fuzz_monitoring, SEEDS "monitor.csv " DATA "power/xeon*web*.csv"},
    {"job-log", fuzz_job_log, DATA "joblogs/pbs/* " DATA "joblogs/sacct/* " SEEDS "jobs.*"},
    {"job-table", fuzz_job_log, USERS "*.sacct " USERS "jobs-*.csv"},
    {"tsplib", fuzz_tsplib, DATA "tsplib/[abg]*.tsp " DATA "tsplib/att48.opt.tour"},
    {0},
};
