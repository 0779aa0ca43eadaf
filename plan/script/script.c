/* Job scripts. Users' texts stand in them only as quoted words, and never in a comment. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "algo/kwave/problem.h"
#include "archsim/version.h"
#include "core/base/file.h"
#include "core/study/workspace.h"
#include "plan/script/scheduler.h"
#include "plan/script/script.h"
#include "viz/text/escape.h"
#include "viz/text/number.h"

#define DEFAULT_INPUT "input.h5"

enum {
    LONGEST_NAME = 64
};

typedef struct {
    const archsim_plan *plan;
    const archsim_script_options *options;
    const archsim_scheduler_kind *scheduler;
    const archsim_plan_request *request;
    const char *solver;
    const archsim_kwave_solver *kwave; /* NULL for another algorithm */
    bool launched;                     /* by mpirun or srun */
    archsim_workspace texts;
    const char *stem; /* of the input's name, or else the algorithm's name */
    FILE *file;
} script;

static void put(const script *job, const char *text)
{
    fputs(text, job->file);
}

/* Bare, shellcheck would take a-b for arithmetic, and a,b for two items. */
static void put_quoted(const script *job, const char *text)
{
    if (archsim_is_plain_word(text))
        fprintf(job->file, "'%s'", text);
    else
        archsim_write_shell_word(job->file, text);
}

/* shellcheck takes these between single quotes for mistakes. The last starts curly quotes. */
static void excuse(const script *job, const char *text)
{
    if (text && strpbrk(text, "$`\\~'\342"))
        put(job, "# shellcheck disable=SC1003,SC1011,SC1112,SC2016,SC2088\n");
}

static void assign(const script *job, const char *variable, const char *text)
{
    excuse(job, text);
    fprintf(job->file, "%s=", variable);
    put_quoted(job, text);
    put(job, "\n");
}

/* A path must not read as an option. */
static const char *as_path(script *job, const char *path)
{
    return *path == '-' ? archsim_workspace_printf(&job->texts, "./%s", path) : path;
}

static const char *output_named(script *job, const char *stem)
{
    return as_path(job, archsim_workspace_printf(&job->texts, "%s_output.h5", stem));
}

static void assign_list(const script *job, const char *opening, const char *const *words,
                        size_t count)
{
    size_t odd = 0;
    while (odd < count && archsim_is_plain_word(words[odd]))
        odd++;
    excuse(job, odd < count ? "$" : NULL);
    put(job, opening);
    for (size_t i = 0; i < count; i++) {
        put(job, i ? " " : "");
        put_quoted(job, words[i]);
    }
    put(job, ")\n");
}

/* PBS wants a letter or digit first, and no blanks; and the name goes into those of files. */
static const char *job_name(script *job, const char *suffix)
{
    char name[LONGEST_NAME + 1];
    size_t length = 0;
    for (const char *at = job->stem; *at && length < LONGEST_NAME; at++) {
        bool plain = isascii(*at) && isalnum((unsigned char)*at);
        if (plain || length > 0)
            name[length++] = (char)(plain || *at == '-' || *at == '.' ? *at : '_');
    }
    name[length] = '\0';
    return archsim_workspace_printf(&job->texts, "%s%s", length ? name : "job", suffix);
}

static void write_opening(script *job, size_t array_size)
{
    const archsim_script_options *options = job->options;
    archsim_directives directives = {job_name(job, job->plan->benchmark ? "-benchmark"
                                                   : array_size         ? "-array"
                                                                        : ""),
                                     options->account, job->request, array_size};
    put(job, "#!/bin/bash\n");
    job->scheduler->write_directives(&directives, job->file);
    fprintf(job->file, "\n# Written by archsim " ARCHSIM_VERSION ". Submit it with %s.\n",
            job->scheduler->submit);
    if (options->module_count > 0) {
        assign_list(job, "modules=(", options->modules, options->module_count);
        put(job, "module load \"${modules[@]}\" || exit\n");
    }
    put(job, "set -e\n\n");
    const char *program = options->program ? options->program
                          : job->kwave     ? job->kwave->program
                                       : archsim_workspace_printf(&job->texts, "./%s", job->solver);
    assign(job, "program", as_path(job, program));
    if (options->argument_count > 0)
        assign_list(job, "arguments=(", options->arguments, options->argument_count);
}

static const char *bare_name(const char *name)
{
    return strchr(name, '.') ? strchr(name, '.') + 1 : name;
}

static bool sets_machine(const archsim_plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->subject.value_count; i++) {
        const archsim_used_value *value = &plan->subject.values[i];
        if (value->of_machine && value->from == ARCHSIM_FROM_SETTING &&
            strcmp(bare_name(value->name), bare_name(name)) == 0)
            return true;
    }
    return false;
}

/* The words of `runs add` that are the same for every run. */
static void assign_facts(script *job)
{
    const archsim_plan *plan = job->plan;
    const archsim_script_options *options = job->options;
    archsim_workspace *texts = &job->texts;
    const char **words = archsim_workspace_alloc(texts, 2 * plan->setting_count + 8, sizeof *words);
    if (!words)
        return;
    size_t count = 0;
    words[count++] = options->machine ? as_path(job, options->machine) : plan->subject.machine;
    if (options->store)
        words[count++] = archsim_workspace_printf(texts, "--store=%s", options->store);
    if (job->request->per_node)
        words[count++] =
            archsim_workspace_printf(texts, "--per-node=%" PRId64, job->request->per_node);
    if (job->launched && job->request->threads > 1)
        words[count++] =
            archsim_workspace_printf(texts, "--threads=%" PRId64, job->request->threads);
    if (!job->kwave)
        words[count++] = archsim_workspace_printf(
            texts, "--algorithm=%s", options->algorithm ? options->algorithm : job->solver);
    for (size_t i = 0; i < plan->setting_count; i++) {
        const archsim_setting *setting = &plan->settings[i];
        if (job->kwave && !sets_machine(plan, setting->name))
            continue; /* its files state the problem */
        words[count++] = "-D";
        words[count++] = archsim_workspace_printf(
            texts, "%s=%s", setting->name,
            setting->text ? setting->text : archsim_exact_text(setting->number).text);
    }
    assign_list(job, "facts=(", words, count);
    if (options->archsim_folder) {
        assign(job, "archsim_folder", options->archsim_folder);
        put(job, "PATH=$PATH:$archsim_folder\n");
    }
}

static void write_layout(const script *job, int64_t nodes, int64_t cores, int64_t processes,
                         int64_t threads)
{
    if (job->launched && job->options->scheduler == ARCHSIM_SLURM)
        fprintf(job->file, "nodes=%" PRId64 " ", nodes);
    if (job->launched)
        fprintf(job->file, "processes=%" PRId64 " ", processes);
    if (job->launched && job->request->accelerator)
        threads = archsim_process_cores(job->request);
    fprintf(job->file, "threads=%" PRId64 " cores=%" PRId64, threads, cores);
}

static void enter_folder(const script *job)
{
    fprintf(job->file, "cd \"${%s:-.}\"\n", job->scheduler->folder_variable);
}

/* `extra` is more of k-Wave's options. */
static void write_command(const script *job, const char *extra)
{
    put(job, "export OMP_NUM_THREADS=$threads");
    /* A rank of one thread is bound by its launcher. */
    if (!job->launched || job->request->threads > 1)
        fprintf(job->file, " OMP_PLACES=cores OMP_PROC_BIND=%s",
                job->request->spread ? "spread" : "close");
    fprintf(job->file, "\n%s", job->launched ? job->scheduler->bind : "");
    if (!job->kwave)
        put(job, "start_ns=$(date +%s%N)\n");
    if (job->launched)
        fprintf(job->file, "%s%s ", job->scheduler->launch,
                job->request->per_node || job->request->accelerator ? ""
                                                                    : job->scheduler->fill_nodes);
    put(job, "\"$program\"");
    if (job->kwave)
        fprintf(job->file, " -i \"$input\" -o \"$output\"%s%s",
                job->launched ? "" : " -t \"$threads\"", extra);
    if (job->options->argument_count > 0)
        put(job, " \"${arguments[@]}\"");
    /* The job's own -s may lie beyond a benchmark's last step, which k-Wave refuses. */
    bool is_cut_short = job->kwave && job->plan->benchmark && job->options->argument_count > 0;
    put(job, is_cut_short ? " -s 1\n" : "\n");
}

static void write_addition(const script *job)
{
    if (job->kwave)
        put(job, "archsim runs add \"${facts[@]}\" \"$output\" --input \"$input\" -n \"$cores\"");
    else
        put(job, "printf 'cores,seconds\\n%s,%s ns\\n' \"$cores\" $(($(date +%s%N) - start_ns)) |\n"
                 "    archsim runs add \"${facts[@]}\" /dev/stdin");
}

static void write_ending(const script *job)
{
    write_addition(job);
    put(job, " ||\n    echo 'The run is complete, but archsim could not store its time.' >&2\n");
}

/* Each job submits the next, so a run that is faster or slower than planned still ends well. */
static void write_chain(script *job, const archsim_plan_option *choice)
{
    if (job->kwave)
        put(job, "checkpoint=${output%.h5}_checkpoint.h5\n");
    else
        assign(job, "checkpoint",
               archsim_workspace_printf(&job->texts, "%s.checkpoint", job_name(job, "")));
    fprintf(job->file,
            "interval_s=%.0f\n\n"
            "# A chain of up to %" PRId64
            " jobs: while a checkpoint is left, each submits the next.\n"
            "leg=${ARCHSIM_LEG:-1}\nmost_legs=%" PRId64 "\nscript=$(realpath \"$0\")\n",
            choice->checkpoint_s, choice->jobs, 2 * choice->jobs);
    enter_folder(job);
    if (!job->kwave)
        put(job, "export ARCHSIM_CHECKPOINT=$checkpoint ARCHSIM_INTERVAL_S=$interval_s\n");
    write_command(
        job, " \\\n    --checkpoint_file \"$checkpoint\" --checkpoint_interval \"$interval_s\"");
    fprintf(
        job->file,
        "if [ -e \"$checkpoint\" ]; then\n"
        "    if [ \"$leg\" -ge \"$most_legs\" ]; then\n"
        "        echo \"Unfinished after $leg jobs, twice the plan. Submit again to go on.\" >&2\n"
        "        exit 1\n"
        "    fi\n"
        "    %s %s \\\n        %s \"$script\"\n"
        "    exit\n"
        "fi\n",
        job->scheduler->submit, job->scheduler->same_account, job->scheduler->next_leg);
    /* Only k-Wave's output adds up the times of all the jobs. */
    if (!job->kwave)
        put(job, "[ \"$leg\" -eq 1 ] || exit 0\n");
}

static void write_job(script *job, const archsim_plan_option *choice)
{
    const archsim_plan_request *request = job->request;
    write_opening(job, 0);
    if (job->kwave) {
        assign(job, "input", job->plan->input ? job->plan->input : DEFAULT_INPUT);
        const char *result = job->options->result;
        assign(job, "output", result ? as_path(job, result) : output_named(job, job->stem));
    }
    assign_facts(job);
    write_layout(job, request->nodes, request->cores, request->processes, request->threads);
    put(job, "\n");
    if (choice->jobs > 1) {
        write_chain(job, choice);
    } else {
        put(job, "\n");
        enter_folder(job);
        write_command(job, "");
    }
    write_ending(job);
}

static void open_tasks(script *job)
{
    assign_facts(job);
    fprintf(job->file, "\nrun=$%s\ncase $run in\n", job->scheduler->index_variable);
}

static void close_tasks(const script *job)
{
    fprintf(job->file, "*) echo 'This is a job array: submit it with %s.' >&2; exit 2 ;;\nesac\n\n",
            job->scheduler->submit);
    enter_folder(job);
}

static void write_array(script *job, const archsim_campaign *campaign, size_t array)
{
    write_opening(job, campaign->arrays[array].task_count);
    open_tasks(job);
    for (size_t i = 0; i < campaign->input_count; i++) {
        const archsim_planned_input *input = &campaign->inputs[i];
        const archsim_plan_request *own = &input->plan->choice->request;
        if (input->array != array)
            continue;
        fprintf(job->file, "%zu)\n", input->task);
        assign(job, "    input", input->input);
        assign(job, "    output", output_named(job, input->name));
        put(job, "    ");
        write_layout(job, own->nodes, own->cores, own->processes, own->threads);
        put(job, " ;;\n");
    }
    close_tasks(job);
    write_command(job, "");
    write_ending(job);
}

static void write_benchmark_input(script *job)
{
    const archsim_kwave_problem *problem = job->plan->problem;
    fprintf(job->file,
            "folder='%s'\nmkdir -p \"$folder\"\noutput=$folder/output-$run.h5\n"
            "if [ -n \"$grid\" ]; then\n"
            "    read -r nx ny nz <<<\"$grid\"\n"
            "    input=$folder/input-$run.h5\n"
            "    archsim runs make-input \"$input\" -D \"nx=$nx\" -D \"ny=$ny\" -D \"nz=$nz\" -D "
            "nt=%d \\\n"
            "       ",
            job_name(job, "-benchmark"), ARCHSIM_BENCHMARK_STEPS);
    for (int fact = ARCHSIM_KWAVE_NONLINEAR; fact < ARCHSIM_KWAVE_FACTS; fact++) {
        if (fact != ARCHSIM_KWAVE_SENSOR_POINTS)
            fprintf(job->file, " -D %s=%" PRId64, archsim_kwave_fact_name(fact),
                    archsim_kwave_fact(problem, fact));
    }
    put(job, "\nfi\n");
}

static void write_benchmark(script *job, const archsim_plan_benchmark *benchmark)
{
    write_opening(job, benchmark->run_count);
    if (job->plan->input)
        assign(job, "input", job->plan->input);
    open_tasks(job);
    for (size_t i = 0; i < benchmark->run_count; i++) {
        const archsim_plan_benchmark_run *run = &benchmark->runs[i];
        fprintf(job->file, "%zu) ", i + 1);
        write_layout(job, run->nodes, run->cores, run->processes, run->threads);
        if (job->kwave && run->own_grid && job->plan->input)
            put(job, " grid=''");
        else if (job->kwave)
            fprintf(job->file, " grid='%" PRId64 " %" PRId64 " %" PRId64 "'", run->grid[0],
                    run->grid[1], run->grid[2]);
        put(job, " ;;\n");
    }
    close_tasks(job);
    if (job->kwave)
        write_benchmark_input(job);
    write_command(
        job, archsim_workspace_printf(&job->texts, " --benchmark %d", ARCHSIM_BENCHMARK_STEPS));
    write_addition(job);
    put(job, "\n");
}

static const char *stem_of(script *job)
{
    if (!job->kwave)
        return job->solver;
    const char *name = basename(job->plan->input ? job->plan->input : DEFAULT_INPUT);
    const char *dot = strrchr(name, '.');
    return archsim_workspace_printf(
        &job->texts, "%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

static archsim_status begin(script *job, archsim_error *err)
{
    job->scheduler = &archsim_schedulers[job->options->scheduler];
    job->kwave = archsim_kwave_solver_named(job->solver);
    job->launched = job->kwave ? job->kwave == &archsim_kwave_solvers[ARCHSIM_KWAVE_MPI]
                               : job->request->processes > 1;
    ARCHSIM_TRY(archsim_directive_check("account", job->options->account, err));
    return archsim_directive_check("queue's name", job->request->queue, err);
}

static archsim_status finish(script *job, archsim_error *err)
{
    archsim_arena_clear(&job->texts.arena);
    return job->texts.failed ? archsim_no_memory(err) : ARCHSIM_OK;
}

archsim_status archsim_plan_write_script(const archsim_plan *plan,
                                         const archsim_script_options *options, FILE *file,
                                         archsim_error *err)
{
    const archsim_plan_benchmark *benchmark = plan->benchmark;
    script job = {.plan = plan,
                  .options = options,
                  .request = benchmark ? &benchmark->request : &plan->choice->request,
                  .solver = benchmark ? benchmark->solver : plan->choice->solver,
                  .file = file};
    ARCHSIM_TRY(begin(&job, err));
    if (plan->input && options->result && archsim_file_same(plan->input, options->result))
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "--result %s would replace the input; choose another name",
                            options->result);
    job.stem = stem_of(&job);
    if (benchmark)
        write_benchmark(&job, benchmark);
    else
        write_job(&job, plan->choice);
    return finish(&job, err);
}

archsim_status archsim_array_write_script(const archsim_campaign *campaign, size_t array,
                                          const archsim_script_options *options, FILE *file,
                                          archsim_error *err)
{
    const archsim_planned_input *first = campaign->inputs;
    while (first->array != array)
        first++;
    archsim_plan plan = *first->plan;
    plan.input = first->input;
    script job = {.plan = &plan,
                  .options = options,
                  .request = &campaign->arrays[array].request,
                  .solver = plan.choice->solver,
                  .stem = first->name,
                  .file = file};
    ARCHSIM_TRY(begin(&job, err));
    /* PBS has no array of one job. */
    if (campaign->arrays[array].task_count > 1)
        write_array(&job, campaign, array);
    else
        write_job(&job, plan.choice);
    return finish(&job, err);
}
