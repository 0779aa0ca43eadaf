/* The directives are those of qsub(1B), pbs_resources(7B) and sbatch(1). */
#include "plan/script/scheduler.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/base/array.h"
#include "core/base/fail.h"
#include "viz/text/escape.h"
#include "viz/text/number.h"

/* On a shared node a job is killed at its memory limit, and a program holds more than its data. */
#define MEMORY_MARGIN 1.15
#define PROCESS_MIB 128.0
#define MIB 1048576.0

archsim_status archsim_directive_check(const char *what, const char *text, archsim_error *err)
{
    if (!text)
        return ARCHSIM_OK;
    bool fits = *text != '\0';
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fits &= *at >= ' ' && *at != 0x7f && !strchr("\"'\\", *at);
    if (fits)
        return ARCHSIM_OK;
    return archsim_fail(err, ARCHSIM_ERR_INPUT,
                        "the %s cannot be empty, or hold a quote, a backslash or a line break, "
                        "which a scheduler would not read as text",
                        what);
}

/* No shell reads a directive. Both schedulers split it at blanks, but not between quotes. */
static void write_text(FILE *file, const char *opening, const char *text)
{
    if (text)
        fprintf(file, archsim_is_plain_word(text) ? "%s%s\n" : "%s\"%s\"\n", opening, text);
}

static int64_t node_processes(const archsim_plan_request *request)
{
    int64_t room = request->accelerator ? (request->processes + request->nodes - 1) / request->nodes
                                        : request->node_cores / request->threads;
    room = request->per_node && request->per_node < room ? request->per_node : room;
    return room < 1 ? 1 : room < request->processes ? room : request->processes;
}

/* 0 where none is to be asked for. */
static double node_memory_mib(const archsim_plan_request *request)
{
    if (request->whole_nodes || request->memory_bytes == 0)
        return 0;
    double process_mib = request->memory_bytes / (double)request->processes / MIB;
    return ceil((double)node_processes(request) * (MEMORY_MARGIN * process_mib + PROCESS_MIB));
}

static bool needs_gpus(const archsim_plan_request *request)
{
    return request->accelerator && strcmp(request->accelerator, "gpu") == 0;
}

static void write_pbs(const archsim_directives *job, FILE *file)
{
    const archsim_plan_request *request = job->request;
    write_text(file, "#PBS -N ", job->name);
    write_text(file, "#PBS -A ", job->account);
    write_text(file, "#PBS -q ", request->queue);
    fprintf(file,
            "#PBS -l select=%" PRId64 ":ncpus=%" PRId64 ":mpiprocs=%" PRId64 ":ompthreads=%" PRId64,
            request->nodes, request->node_cores, node_processes(request), request->threads);
    if (needs_gpus(request))
        fprintf(file, ":ngpus=%" PRId64, node_processes(request));
    if (node_memory_mib(request) > 0)
        fprintf(file, ":mem=%.0fmb", node_memory_mib(request));
    fprintf(file, "\n#PBS -l place=scatter%s\n", request->whole_nodes ? ":excl" : "");
    fprintf(file, "#PBS -l walltime=%s\n", archsim_walltime_text(request->walltime_s).text);
    if (job->array_size)
        fprintf(file, "#PBS -J 1-%zu\n#PBS -r y\n", job->array_size);
    fputs("#PBS -j oe\n", file);
}

static void write_slurm(const archsim_directives *job, FILE *file)
{
    const archsim_plan_request *request = job->request;
    write_text(file, "#SBATCH --job-name=", job->name);
    write_text(file, "#SBATCH --account=", job->account);
    write_text(file, "#SBATCH --partition=", request->queue);
    fprintf(file, "#SBATCH --nodes=%" PRId64 "\n#SBATCH --ntasks=%" PRId64 "\n", request->nodes,
            request->processes);
    /* Beside --ntasks, this is the most on a node. */
    fprintf(file, "#SBATCH --ntasks-per-node=%" PRId64 "\n", node_processes(request));
    fprintf(file, "#SBATCH --cpus-per-task=%" PRId64 "\n", request->threads);
    if (needs_gpus(request))
        fprintf(file, "#SBATCH --gres=gpu:%" PRId64 "\n", node_processes(request));
    if (request->whole_nodes) /* --exclusive alone does not give a node's memory */
        fputs("#SBATCH --exclusive\n#SBATCH --mem=0\n", file);
    else if (node_memory_mib(request) > 0)
        fprintf(file, "#SBATCH --mem=%.0fM\n", node_memory_mib(request));
    fprintf(file, "#SBATCH --time=%s\n", archsim_walltime_text(request->walltime_s).text);
    if (job->array_size)
        fprintf(file, "#SBATCH --array=1-%zu\n", job->array_size);
}

const archsim_scheduler_kind archsim_schedulers[] = {
    [ARCHSIM_PBS] = {"pbs", "qsub", write_pbs, "PBS_O_WORKDIR", "PBS_ARRAY_INDEX",
                     "mpirun -n \"$processes\"",
                     "qsub -W \"depend=afterok:$PBS_JOBID\" -v \"ARCHSIM_LEG=$((leg + 1))\" "
                     "\"$script\""},
    /* Since Slurm 22.05, srun does not inherit --cpus-per-task. */
    [ARCHSIM_SLURM] =
        {"slurm", "sbatch", write_slurm, "SLURM_SUBMIT_DIR", "SLURM_ARRAY_TASK_ID",
         "srun --nodes=\"$nodes\" --ntasks=\"$processes\" --cpus-per-task=\"$threads\"",
         "sbatch --dependency=\"afterok:$SLURM_JOB_ID\" "
         "--export=\"ALL,ARCHSIM_LEG=$((leg + 1))\" \"$script\""},
};

bool archsim_scheduler_of(const char *path, archsim_scheduler *scheduler)
{
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < ARCHSIM_COUNT(archsim_schedulers); i++) {
        *scheduler = (archsim_scheduler)i;
        if (strcasecmp(dot + 1, archsim_schedulers[i].extension) == 0)
            return true;
    }
    return false;
}
