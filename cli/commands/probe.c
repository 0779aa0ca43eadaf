#include <strings.h>

#include "archsim/probe.h"
#include "cli/common/command.h"

static archsim_status format_of(const void *result, const char *path, int *format,
                                archsim_error *err)
{
    (void)result;
    static const char *const extensions[] = {[ARCHSIM_PROBE_TEXT] = ".txt",
                                             [ARCHSIM_PROBE_JSON] = ".json",
                                             [ARCHSIM_PROBE_XML] = ".xml"};
    const char *dot = strrchr(path, '.');
    for (*format = 0; dot && *format <= ARCHSIM_PROBE_XML; ++*format) {
        if (strcasecmp(dot, extensions[*format]) == 0)
            return ARCHSIM_OK;
    }
    return cli_bad_usage(err, "%s: probe writes a machine (.xml) or its figures (.txt, .json)",
                         path);
}

static archsim_status write_probe(const void *result, int format, FILE *out, archsim_error *err)
{
    return archsim_probe_write(*(archsim_probe *const *)result, (archsim_probe_format)format, out,
                               err);
}

static const cli_writer writer = {ARCHSIM_PROBE_TEXT, ARCHSIM_PROBE_TEXT, ARCHSIM_PROBE_JSON,
                                  format_of, write_probe};

/* A --nodes holds for the files after it, or for all if it is the only one and comes last. */
static archsim_status list_benchmarks(cli_call *call, archsim_probe_options *options,
                                      archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_benchmark *list = archsim_arena_alloc(
        &call->arena, arguments->given_count + arguments->operand_count, sizeof *list);
    if (!(options->benchmarks = list))
        return archsim_no_memory(err);
    const cli_given *first = cli_next(arguments, "nodes", NULL);
    int64_t nodes = first && !cli_next(arguments, "nodes", first) &&
                            !cli_next(arguments, "imb", first) && !cli_next(arguments, "osu", first)
                        ? first->value.integer
                        : 0;
    for (const cli_given *given = arguments->given;
         given < arguments->given + arguments->given_count; given++) {
        const char *name = given->option->name;
        if (strcmp(name, "nodes") == 0)
            nodes = given->value.integer;
        else if (strcmp(name, "imb") == 0 || strcmp(name, "osu") == 0)
            list[options->benchmark_count++] = (archsim_benchmark){given->text, nodes};
    }
    for (size_t i = 0; i < arguments->operand_count; i++)
        list[options->benchmark_count++] = (archsim_benchmark){arguments->operands[i], nodes};
    return ARCHSIM_OK;
}

static archsim_status write_script(cli_call *call, int64_t per_node, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    if (arguments->operand_count > 0 || cli_text(arguments, "output"))
        return cli_bad_usage(err, "--script reads and writes no file; add '> FILE' to keep it");
    return archsim_probe_script(cli_text(arguments, "script"), cli_whole(arguments, "nodes"),
                                per_node, stdout, err);
}

static archsim_status run(cli_call *call, archsim_error *err)
{
    const cli_arguments *arguments = &call->arguments;
    archsim_probe *probe = NULL;
    archsim_probe_options options = {.per_node = cli_whole(arguments, "per-node"),
                                     .topology = cli_text(arguments, "topology"),
                                     .seconds = cli_number(arguments, "seconds"),
                                     .library = cli_text(arguments, "library")};
    if (cli_text(arguments, "script"))
        return write_script(call, options.per_node, err);
    ARCHSIM_TRY(list_benchmarks(call, &options, err));
    ARCHSIM_TRY(cli_outputs_plan(&call->outputs, &writer, &probe, arguments, &call->arena, err));
    if (call->outputs.muted)
        return ARCHSIM_OK;
    const char *name = call->outputs.count > 0 ? basename(call->outputs.paths[0]) : "";
    if (strcspn(name, ".") > 0)
        options.name = archsim_arena_printf(&call->arena, "%.*s", (int)strcspn(name, "."), name);

    ARCHSIM_TRY(archsim_probe_create(&options, &probe, err));
    for (size_t i = 0; archsim_probe_note(probe, i); i++)
        cli_warn(call, archsim_probe_note(probe, i));
    archsim_status status = cli_outputs_write(&call->outputs, err);
    archsim_probe_destroy(probe);
    if (status == ARCHSIM_OK && call->outputs.count == 0 && !cli_flag(arguments, "format"))
        cli_warn(call, "the machine was not saved; add -o FILE.xml to keep it");
    return status;
}

static const cli_option own_options[] = {
    {"imb", "FILE", "Output of the Intel MPI Benchmarks; may repeat", .kind = CLI_TEXT},
    {"osu", "FILE", "Output of an OSU Micro-Benchmark; may repeat", .kind = CLI_TEXT},
    {"nodes", "N", "The nodes that the following files ran on", .kind = CLI_WHOLE, .least = 1,
     .most = 1000000},
    {"per-node", "N", "The benchmarks' ranks on each node", .kind = CLI_WHOLE, .least = 1,
     .most = 4096},
    {"topology", "FILE", "lstopo's XML for another computer, in place of this one",
     .kind = CLI_TEXT},
    {"library", "NAME", "The rules of the benchmarks' MPI: mpich, openmpi, openmpi4 or mixed",
     .kind = CLI_TEXT},
    {"script", "SCHEDULER", "Print a slurm or pbs job that runs the benchmarks", .kind = CLI_TEXT},
    {"seconds", "TIME", "How long to measure; 6 by default", .kind = CLI_TIME},
    {0},
};

const cli_command cli_probe_command = {
    .name = "probe",
    .operands = "[BENCHMARK...]",
    .summary = "Measure this computer, and write its machine file",
    .about = "Measures this computer's arithmetic, cache, memory and messages; run it when idle.\n"
             "With the output of MPI benchmarks, the machine is a cluster of such nodes.\n"
             "With that of nccl-tests or nvidia-smi topo -m, it is a cluster of GPUs.\n"
             "-o FILE.xml writes the machine.",
    .example =
        "archsim probe -o cluster.xml --nodes 2 --imb pingpong.out --nodes 4 --imb alltoall.out",
    .syntax = {own_options, "output json format"},
    .run = run,
};
