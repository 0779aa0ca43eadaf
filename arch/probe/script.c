/* The batch job that runs the benchmarks which a probe learns from. */
#include <inttypes.h>
#include <string.h>

#include "arch/probe/probe.h"

enum {
    USUAL_NODES = 4
};

static const char slurm[] =
    "launch() { # NODES RANKS_ON_EACH COMMAND...\n"
    "    srun --nodes=\"$1\" --ntasks=$(($1 * $2)) --ntasks-per-node=\"$2\" \"${@:3}\"\n"
    "}\n";

static const char pbs[] = "cd \"$PBS_O_WORKDIR\" || exit\n"
                          "launch() { # NODES RANKS_ON_EACH COMMAND...\n"
                          "    awk -v nodes=\"$1\" -v each=\"$2\" '!seen[$0]++ && n++ < nodes { "
                          "for (i = 0; i < each; i++) print }' \\\n"
                          "        \"$PBS_NODEFILE\" >hosts.txt\n"
                          "    mpiexec -n $(($1 * $2)) -machinefile hosts.txt \"${@:3}\"\n"
                          "}\n";

static const char body[] =
    "\n# Load your MPI here, with IMB-MPI1 or the OSU benchmarks on the PATH.\n\n"
    "if command -v IMB-MPI1 >/dev/null; then\n"
    "    pairs() { launch \"$1\" \"$2\" IMB-MPI1 PingPong; }\n"
    "    all() { launch \"$1\" \"$per_node\" IMB-MPI1 -npmin $(($1 * per_node)) -msglog 0:18 -time "
    "2 \\\n"
    "        Sendrecv Barrier Bcast Allreduce Allgather Alltoall; }\n"
    "elif command -v osu_latency >/dev/null; then\n"
    "    pairs() { launch \"$1\" \"$2\" osu_latency && launch \"$1\" \"$2\" osu_bw; }\n"
    "    all() {\n"
    "        launch \"$1\" \"$per_node\" osu_barrier\n"
    "        for name in bcast allreduce allgather alltoall; do\n"
    "            launch \"$1\" \"$per_node\" \"osu_$name\" -m 262144 -i 20 -x 2\n"
    "        done\n"
    "    }\n"
    "else\n"
    "    echo 'neither IMB-MPI1 nor osu_latency is on the PATH' >&2\n"
    "    exit 1\n"
    "fi\n\n"
    "mkdir -p benchmarks\n"
    "pairs 1 2 >benchmarks/pairs_1nodes.out\n"
    "pairs 2 1 >benchmarks/pairs_2nodes.out\n"
    "for ((n = 1; n < nodes; n *= 2)); do\n"
    "    all \"$n\" >\"benchmarks/all_${n}nodes.out\"\n"
    "done\n"
    "all \"$nodes\" >\"benchmarks/all_${nodes}nodes.out\"\n"
    "archsim probe -o cluster.xml --per-node \"$per_node\" benchmarks/*.out\n";

archsim_status archsim_probe_script(const char *scheduler, int64_t nodes, int64_t per_node,
                                    FILE *file, archsim_error *err)
{
    bool is_slurm = strcmp(scheduler, "slurm") == 0;
    nodes = nodes ? nodes : USUAL_NODES;
    if (!is_slurm && strcmp(scheduler, "pbs") != 0)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "the scheduler is slurm or pbs, not '%s'",
                            scheduler);
    if (nodes < 2 || per_node < 2)
        return archsim_fail(
            err, ARCHSIM_ERR_USAGE,
            "the job needs --per-node, the cores of a node; that and --nodes are 2 or more");
    fputs("#!/bin/bash\n", file);
    if (is_slurm)
        fprintf(file,
                "#SBATCH --job-name=archsim-probe\n#SBATCH --nodes=%" PRId64
                "\n#SBATCH --ntasks-per-node=%" PRId64
                "\n#SBATCH --exclusive\n#SBATCH --time=00:30:00\n",
                nodes, per_node);
    else
        fprintf(file,
                "#PBS -N archsim-probe\n#PBS -l select=%" PRId64 ":ncpus=%" PRId64
                ":mpiprocs=%" PRId64 "\n#PBS -l place=scatter:excl\n#PBS -l walltime=00:30:00\n",
                nodes, per_node, per_node);
    fprintf(file, "\nnodes=%" PRId64 "\nper_node=%" PRId64 "\n%s%s", nodes, per_node,
            is_slurm ? slurm : pbs, body);
    return ARCHSIM_OK;
}
