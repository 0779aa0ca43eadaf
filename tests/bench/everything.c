/*
 * The library's side of everything.py. It takes that script's command lines, does their work by the
 * public functions alone, and prints the CPU seconds of the work and then of writing each -o.
 */
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "archsim/algorithm.h"
#include "archsim/estimate.h"
#include "archsim/jobs.h"
#include "archsim/learn.h"
#include "archsim/machine.h"
#include "archsim/partition.h"
#include "archsim/probe.h"
#include "cli/common/command.h"
#include "core/base/array.h"

typedef struct bench {
    cli_call call; /* for its options */
    const char **words;
    size_t word_count;
    archsim_study_options study;
    archsim_machine *machine;
    archsim_algorithm *algorithm;
    archsim_probe *probe;
    archsim_recording *recording;
    archsim_learning *learning;
    archsim_report report;
    archsim_status (*write)(const struct bench *b, const char *path, FILE *file);
} bench;

static archsim_error err;

/* With that of the programs that the library starts. */
static double cpu_s(void)
{
    struct timespec own;
    struct rusage started;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
    getrusage(RUSAGE_CHILDREN, &started);
    return (double)(own.tv_sec + started.ru_utime.tv_sec + started.ru_stime.tv_sec) +
           1e-6 * (double)(started.ru_utime.tv_usec + started.ru_stime.tv_usec) +
           1e-9 * (double)own.tv_nsec;
}

static void must(archsim_status status)
{
    if (status == ARCHSIM_OK)
        return;
    fprintf(stderr, "%s\n", err.message);
    _Exit(1);
}

static const char *option(const bench *b, const char *name)
{
    return cli_text(&b->call.arguments, name);
}

static archsim_status write_report(const bench *b, const char *path, FILE *file)
{
    archsim_script_options script = {0};
    archsim_format format;
    if (archsim_scheduler_of(path, &script.scheduler))
        return archsim_plan_write_script(b->report.plan, &script, file, &err);
    must(archsim_format_of(b->report.kind, path, &format, &err));
    return archsim_report_write(&b->report, format, file, &err);
}

static archsim_status write_probe(const bench *b, const char *path, FILE *file)
{
    archsim_probe_format format = strstr(path, ".xml")    ? ARCHSIM_PROBE_XML
                                  : strstr(path, ".json") ? ARCHSIM_PROBE_JSON
                                                          : ARCHSIM_PROBE_TEXT;
    return archsim_probe_write(b->probe, format, file, &err);
}

static archsim_status write_recording(const bench *b, const char *path, FILE *file)
{
    (void)path;
    return archsim_recording_write(b->recording, file, &err);
}

static archsim_status write_learning(const bench *b, const char *path, FILE *file)
{
    archsim_learning_format format = strstr(path, ".xml")    ? ARCHSIM_LEARNING_XML
                                     : strstr(path, ".json") ? ARCHSIM_LEARNING_JSON
                                                             : ARCHSIM_LEARNING_TEXT;
    return archsim_learning_write(b->learning, format, file, &err);
}

static void load_models(bench *b)
{
    archsim_calibration *shipped;
    must(archsim_machine_load(b->words[0], &b->machine, &err));
    must(archsim_algorithm_load(b->words[1], &b->algorithm, &err));
    must(archsim_calibration_select(b->machine, b->algorithm, NULL, &shipped, &err));
    b->study.calibration = shipped;
}

static archsim_runs *read_runs(const char *path)
{
    archsim_runs *runs;
    must(archsim_runs_create(&runs, &err));
    must(archsim_runs_read(runs, path, &err));
    return runs;
}

static void run(bench *b)
{
    archsim_prediction *result;
    archsim_format format;
    load_models(b);
    if (option(b, "output")) {
        must(archsim_format_of(ARCHSIM_REPORT_RUN, option(b, "output"), &format, &err));
        b->study.run.detail = archsim_format_needs(ARCHSIM_REPORT_RUN, format);
    }
    must(archsim_predict(b->machine, b->algorithm, &b->study, &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_RUN, .run = result};
}

static void sweep(bench *b)
{
    archsim_sweep_options options = {0};
    archsim_axis *axes;
    archsim_scaling *result;
    load_models(b);
    must(cli_axes(&b->call, &axes, &options.axis_count, &err));
    must(cli_core_list(&b->call, &options.cores, &options.core_count, &err));
    options.axes = axes;
    options.study = b->study;
    options.study.run.setting_count = 0;
    must(archsim_sweep(b->machine, b->algorithm, &options, &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_SWEEP, .sweep = result};
}

static void fit(bench *b)
{
    archsim_fit_result *result;
    load_models(b);
    must(archsim_fit(b->machine, b->algorithm, read_runs(b->words[2]), &b->study, &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_FIT, .fit = result};
}

static void validate(bench *b)
{
    archsim_validation *result;
    load_models(b);
    must(archsim_validate(b->machine, b->algorithm, read_runs(b->words[2]), &b->study,
                          cli_flag(&b->call.arguments, "cross"), &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_VALIDATION, .validation = result};
}

static void estimate(bench *b)
{
    archsim_estimate_options options = {0};
    archsim_estimation *result;
    must(cli_core_list(&b->call, &options.cores, &options.core_count, &err));
    must(archsim_estimate(read_runs(b->words[0]), &options, &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_ESTIMATE, .estimate = result};
}

static void choose(bench *b)
{
    archsim_choose_options options = {.study = b->study};
    size_t count = b->word_count - 1;
    archsim_candidate *candidates = archsim_arena_alloc(&b->call.arena, count, sizeof *candidates);
    archsim_choice *result;
    must(candidates ? ARCHSIM_OK : archsim_no_memory(&err));
    must(archsim_algorithm_load(b->words[0], &b->algorithm, &err));
    for (size_t i = 0; i < count; i++) {
        must(archsim_machine_load(b->words[i + 1], &b->machine, &err));
        candidates[i].machine = b->machine;
    }
    must(cli_core_list(&b->call, &options.cores, &options.core_count, &err));
    must(archsim_choose(b->algorithm, candidates, count, &options, &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_CHOICE, .choice = result};
}

static void partition(bench *b)
{
    archsim_partitioning *result;
    load_models(b);
    must(archsim_partition(b->machine, b->algorithm, &b->study, &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_PARTITION, .partition = result};
}

static void plan(bench *b)
{
    archsim_plan_options options = {.store = option(b, "store")};
    archsim_plan *result;
    must(archsim_machine_load(b->words[0], &b->machine, &err));
    const char *path = option(b, "job-log");
    if (path) {
        archsim_job_log *log;
        archsim_wait_model *waits;
        must(archsim_job_log_load(&path, 1, NULL, &log, &err));
        must(archsim_wait_model_create(log, &waits, &err));
        options.waits = waits;
    }
    if (b->word_count > 2) {
        archsim_campaign *all;
        must(archsim_campaign_create(b->machine, b->words + 1, b->word_count - 1, &options, &all,
                                     &err));
        return;
    }
    options.input = strcmp(b->words[1], "kwave") == 0 ? NULL : b->words[1];
    must(archsim_plan_create(b->machine, NULL, &options, &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_PLAN, .plan = result};
}

static void runs(bench *b)
{
    archsim_run_list *result;
    if (strcmp(b->words[0], "add") == 0) {
        must(archsim_machine_load(b->words[1], &b->machine, &err));
        must(archsim_run_store_add(option(b, "store"), b->machine, &b->words[2], 1,
                                   &(archsim_run_facts){0}, &result, &err));
    } else {
        must(archsim_run_store_list(option(b, "store"), &(archsim_run_filter){0}, &result, &err));
    }
    b->report = (archsim_report){ARCHSIM_REPORT_RUNS, .runs = result};
}

static void show(bench *b)
{
    bool is_machine = archsim_is_machine(b->words[0]);
    must(is_machine ? archsim_machine_load(b->words[0], &b->machine, &err)
                    : archsim_algorithm_load(b->words[0], &b->algorithm, &err));
    b->report.kind = is_machine ? ARCHSIM_REPORT_MACHINE : ARCHSIM_REPORT_ALGORITHM;
}

static void jobs(bench *b)
{
    archsim_replay_options options = {.cores = b->study.run.cores, .policy = ARCHSIM_POLICY_EASY};
    archsim_job_log *log;
    archsim_replay *result;
    must(archsim_machine_load(b->words[0], &b->machine, &err));
    must(archsim_job_log_load(&b->words[1], 1, NULL, &log, &err));
    must(archsim_jobs_replay(b->machine, log, &options, &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_JOBS, .replay = result};
    b->machine = NULL; /* the log's nodes need not be its, so the command does not draw it */
}

static void power(bench *b)
{
    archsim_power_fit *result;
    must(archsim_power_fit_tables(b->words, b->word_count, NULL, &result, &err));
    b->report = (archsim_report){ARCHSIM_REPORT_POWER, .power = result};
}

static void probe(bench *b)
{
    archsim_probe_options options = {
        .topology = option(b, "topology"),
        .benchmarks = &(archsim_benchmark){.path = b->word_count ? b->words[0] : NULL},
        .benchmark_count = b->word_count};
    must(archsim_probe_create(&options, &b->probe, &err));
    b->write = write_probe;
}

static void record(bench *b)
{
    must(archsim_machine_load(option(b, "machine"), &b->machine, &err));
    archsim_record_options options = {.command = b->words, .machine = b->machine};
    must(archsim_record_program(&options, &b->recording, &err));
    b->write = write_recording;
}

static void learn(bench *b)
{
    must(archsim_machine_load("generic", &b->machine, &err));
    must(archsim_algorithm_load(b->words[0], &b->algorithm, &err));
    const archsim_algorithm *trace = b->algorithm;
    must(archsim_learn(&trace, 1, &(archsim_learn_options){.machine = b->machine}, &b->learning,
                       &err));
    b->write = write_learning;
}

/* Those that everything.py uses beside the shared ones, which it gives no other values. */
static const cli_option own_options[] = {{.name = "cores", .value = "LIST", .letter = 'n'},
                                         {.name = "cross"},
                                         {.name = "job-log", .value = "FILE"},
                                         {.name = "policy", .value = "easy"},
                                         {.name = "topology", .value = "FILE"},
                                         {.name = "machine", .value = "MACHINE"},
                                         {0}};

int main(int argc, char **argv)
{
#define ROW(name) {#name, name},
    static const struct {
        const char *name;
        void (*work)(bench *b);
    } commands[] = {CLI_COMMANDS(ROW)};

    bench b = {.write = write_report};
    const cli_arguments *arguments = &b.call.arguments;
    cli_syntax syntax = {own_options,
                         "define mapping hostfile samples explain no-fold store jobs output"};
    must(cli_parse(syntax, argc - 1, argv + 1, &b.call.arena, &b.call.arguments, &err));
    must(cli_study_options(&b.call, &b.study, &err));
    b.words = arguments->operands;
    b.word_count = arguments->operand_count;
    b.study.workers = NULL;
    b.study.run.cores = option(&b, "cores") ? strtoll(option(&b, "cores"), NULL, 10) : 0;

    double start_s = cpu_s();
    for (size_t i = 0; i < ARCHSIM_COUNT(commands); i++) {
        if (strcmp(commands[i].name, argv[1]) == 0)
            commands[i].work(&b);
    }
    printf("seconds %.6f\n", cpu_s() - start_s);
    b.report.machine = b.machine;
    b.report.algorithm = b.algorithm;
    for (const cli_given *path = NULL; (path = cli_next(arguments, "output", path));) {
        start_s = cpu_s();
        FILE *file = fopen(path->text, "w");
        must(file ? b.write(&b, path->text, file) : archsim_file_fail(path->text, "open", &err));
        must(fclose(file) == 0 ? ARCHSIM_OK : archsim_file_fail(path->text, "write", &err));
        printf("seconds %.6f\n", cpu_s() - start_s);
    }
    archsim_recording_destroy(b.recording); /* which removes its files */
    fflush(stdout);
    _Exit(0); /* the results are not freed, and no leak checker need say so */
}
