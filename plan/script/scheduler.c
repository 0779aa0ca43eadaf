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
#define ACCELERATED_PROCESS_MIB 2048.0 /* with the libraries and buffers of CUDA */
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

int64_t archsim_process_cores(const archsim_plan_request *request)
{
    int64_t share = request->accelerator ? request->node_cores / node_processes(request) : 0;
    return share > request->threads ? share : request->threads;
}

/* 0 where none is to be asked for. */
static double node_memory_mib(const archsim_plan_request *request)
{
    if (request->whole_nodes || request->memory_bytes == 0)
        return 0;
    double process_mib = request->memory_bytes / (double)request->processes / MIB;
    double fixed_mib = request->accelerator ? ACCELERATED_PROCESS_MIB : PROCESS_MIB;
    return ceil((double)node_processes(request) * (MEMORY_MARGIN * process_mib + fixed_mib));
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
    fprintf(file, "#SBATCH --cpus-per-task=%" PRId64 "\n", archsim_process_cores(request));
    /* Or a task's CPUs would be hardware threads, two to a core. */
    fputs("#SBATCH --threads-per-core=1\n", file);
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
    /* Left alone, Open MPI binds a rank to one core or deals the ranks over the sockets. Each
     * mpirun has other options for that, but none minds the others' variables. */
    [ARCHSIM_PBS] =
        {"pbs", "qsub", write_pbs, "PBS_O_WORKDIR", "PBS_ARRAY_INDEX",
         "# Each rank takes the next cores, under Open MPI 4 and 5, Intel MPI and MPICH.\n"
         "export OMPI_MCA_rmaps_base_mapping_policy=slot:PE=$threads\n"
         "export PRTE_MCA_rmaps_default_mapping_policy=slot:PE=$threads\n"
         "export I_MPI_PIN_DOMAIN=$threads:compact I_MPI_PIN_ORDER=compact I_MPI_PIN_CELL=core\n"
         "export HYDRA_BINDING=core:$threads\n",
         "mpirun -n \"$processes\"", "", "${PBS_ACCOUNT:+-A \"$PBS_ACCOUNT\"}",
         "-W \"depend=afterok:$PBS_JOBID\" -v \"ARCHSIM_LEG=$((leg + 1))\""},
    /* Since Slurm 22.05, srun does not inherit --cpus-per-task. Left alone, it deals the ranks over
     * the sockets, and evens them out over the nodes. Pack overrides --ntasks-per-node. */
    [ARCHSIM_SLURM] =
        {"slurm", "sbatch", write_slurm, "SLURM_SUBMIT_DIR", "SLURM_ARRAY_TASK_ID", "",
         "srun --nodes=\"$nodes\" --ntasks=\"$processes\" --cpus-per-task=\"$threads\" \\\n"
         "    --cpu-bind=cores --distribution=block:block",
         ",Pack", "${SLURM_JOB_ACCOUNT:+\"--account=$SLURM_JOB_ACCOUNT\"}",
         "--dependency=\"afterok:$SLURM_JOB_ID\" --export=\"ALL,ARCHSIM_LEG=$((leg + 1))\""},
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
