"""Job scripts pass shellcheck, and run against a mock of the solvers and of the cluster."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

from harness import SOURCE, CommandTest

CUBE = "-D nx=64 -D ny=64 -D nz=64"
AWKWARD = "-a b'c\"d $(touch owned) `touch owned`;*\\ é“q”’ ~,\n#PBS -q evil\n#SBATCH -p evil"
COMMANDS = ["kspaceFirstOrder-OMP", "kspaceFirstOrder-CUDA", "kspaceFirstOrder3D-MPI", "mpirun",
            "srun", "qsub", "sbatch", "module"]
VARIABLES = {"pbs": ("PBS_O_WORKDIR", "PBS_JOBID", "PBS_ARRAY_INDEX"),
             "slurm": ("SLURM_SUBMIT_DIR", "SLURM_JOB_ID", "SLURM_ARRAY_TASK_ID")}


class Scripts(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "bin").mkdir()
        for name in COMMANDS:
            self.mock(self.folder / "bin" / name, name)
        self.printed(f"runs make-input in.h5 {CUBE}")

    def mock(self, path: Path, name: str) -> None:
        words = shlex.join([sys.executable, "-B", str(SOURCE / "tests/cli/kwave_mock.py"), name])
        path.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
        path.chmod(0o755)

    def plan(self, arguments: str) -> Any:
        """Writes job.pbs and job.slurm."""
        plan = self.result(f"plan {arguments} -o job.pbs -o job.slurm")
        self.shell("LC_ALL=C.UTF-8 shellcheck job.pbs job.slurm")
        return plan

    def directives(self, kind: str) -> list[str]:
        """As a scheduler reads them: up to the first command."""
        found = []
        for line in self.read(f"job.{kind}").splitlines():
            if line and not line.startswith("#"):
                break
            if line.startswith(("#PBS ", "#SBATCH ")):
                found.append(line.split(" ", 1)[1])
        return found

    def submit(self, kind: str, settings: str = "", index: int = 0, status: int = 0) -> Any:
        """Starts in another folder, as PBS does, and without archsim's on the PATH."""
        folder, job, array_index = VARIABLES[kind]
        self.write("calls", "")
        self.shell(f'here=$PWD; cd /; env -u XDG_DATA_HOME PATH="$here/bin:/usr/bin:/bin" '
                   f'MOCK_CALLS="$here/calls" {folder}="$here" {job}=77 {array_index}={index} '
                   f'{settings} bash "$here/job.{kind}"', status)
        return [json.loads(line) for line in self.read("calls").splitlines()]

    def stored(self, options: str = "") -> Any:
        return self.result(f"runs list {options}")["runs"]

    def test_an_mpi_job(self) -> None:
        choice = self.plan("salomon in.h5 -n 64 --account OPEN-1-23")["choice"]
        time = f"00:{choice['walltime_s'] // 60:02}:00"
        self.assertEqual(self.directives("pbs"), [
            "-N in", "-A OPEN-1-23", "-q qprod", "-l select=3:ncpus=24:mpiprocs=24:ompthreads=1",
            "-l place=scatter:excl", f"-l walltime={time}", "-j oe"])
        self.assertEqual(self.directives("slurm"), [
            "--job-name=in", "--account=OPEN-1-23", "--partition=qprod", "--nodes=3", "--ntasks=64",
            "--ntasks-per-node=24", "--cpus-per-task=1", "--threads-per-core=1", "--exclusive",
            "--mem=0", f"--time={time}"])
        solver = ["kspaceFirstOrder3D-MPI", "-i", str(self.folder / "in.h5"), "-o", "in_output.h5"]
        self.assertEqual(self.submit("pbs"), [["mpirun", "-n", "64", *solver], solver])
        self.assertEqual(self.submit("slurm")[0],
                         ["srun", "--nodes=3", "--ntasks=64", "--cpus-per-task=1",
                          "--cpu-bind=cores", "--distribution=block:block,Pack", *solver])
        self.assertEqual([(run["algorithm"], run["cores"]) for run in self.stored()],
                         [("kwave-mpi", 64)])

    def test_nodes_that_are_filled_in_part(self) -> None:
        self.plan("salomon in.h5 -n 64 --per-node 16")
        self.assertIn("--distribution=block:block", self.submit("slurm")[0])

    def test_a_gpu_job(self) -> None:
        self.plan("anselm in.h5 --solver cuda --queue qnvidia")
        self.assertIn("-l select=1:ncpus=16:mpiprocs=1:ompthreads=1:ngpus=1",
                      self.directives("pbs"))
        self.assertLessEqual({"--gres=gpu:1", "--partition=qnvidia"}, set(self.directives("slurm")))
        self.assertEqual(self.submit("slurm")[0][0], "kspaceFirstOrder-CUDA")

    def test_a_gpu_job_takes_the_queue_of_its_kind(self) -> None:
        self.plan("anselm in.h5 --solver cuda")
        self.assertIn("-q qnvidia", self.directives("pbs"))
        self.plan("anselm in.h5 --solver omp")
        self.assertNotIn("-q qnvidia", self.directives("pbs"))

    def test_a_gpu_job_takes_its_share_of_a_node(self) -> None:
        choice = self.plan("karolina in.h5 --solver cuda --calibration anselm")["choice"]
        self.assertLessEqual({"--gres=gpu:1", "--cpus-per-task=16"}, set(self.directives("slurm")))
        self.assertNotIn("--exclusive", self.directives("slurm"))
        self.assertIn(":ncpus=16:", self.read("job.pbs"))
        self.assert_close(choice["charge"], choice["makespan_s"] / 3600 / 8)

    def test_the_centre_charges_node_hours_to_an_account(self) -> None:
        for machine in ["barbora", "karolina"]:
            job = f"plan {machine} in.h5 --solver omp --calibration salomon"
            choice = self.result(job)["choice"]
            self.assertEqual((choice["queue"], choice["cost_unit"]), ("qcpu", "node-hours"))
            self.assert_close(choice["charge"], choice["makespan_s"] / 3600)
            self.assertIn("account", self.shell(f"archsim {job} -o job.slurm").stderr)
            self.assertEqual(self.shell(f"archsim {job} -o job.slurm --account a").stderr, "")

    def test_threads_are_bound_as_they_are_modelled(self) -> None:
        self.write("bin/mpirun", "#!/bin/sh\nenv > seen\n")
        self.write("bin/kspaceFirstOrder-OMP", self.read("bin/mpirun"))
        for options, expected in [
                ("--solver mpi -n 48 --threads 6",
                 {"OMP_NUM_THREADS=6", "OMP_PLACES=cores", "OMP_PROC_BIND=close",
                  "OMPI_MCA_rmaps_base_mapping_policy=slot:PE=6", "I_MPI_PIN_DOMAIN=6:compact"}),
                ("--solver omp", {"OMP_NUM_THREADS=24", "OMP_PROC_BIND=spread"})]:
            self.plan(f"salomon in.h5 {options}")
            self.submit("pbs")
            self.assertLessEqual(expected, set(self.read("seen").splitlines()))

    def test_many_inputs_make_one_array(self) -> None:
        (self.folder / "other").mkdir()
        self.printed(f"runs make-input other/in.h5 {CUBE} -D nt=90000")
        plan = self.plan("salomon in.h5 other/in.h5")
        alone = [self.result(f"plan salomon {path}")["choice"] for path in ["in.h5", "other/in.h5"]]
        self.assert_close(plan["charge"], sum(choice["charge"] for choice in alone))
        self.assertEqual([(array["tasks"], array["walltime_s"]) for array in plan["arrays"]],
                         [(2, alone[1]["walltime_s"])])
        self.assertIn("-J 1-2", self.directives("pbs"))
        self.assertIn("--array=1-2", self.directives("slurm"))
        for kind, index, path, output in [("pbs", 1, "in.h5", "in_output.h5"),
                                          ("slurm", 2, "other/in.h5", "in_2_output.h5")]:
            self.assertEqual(self.submit(kind, index=index)[0][1:5],
                             ["-i", str(self.folder / path), "-o", output])
        self.assertEqual([run["nt"] for run in self.stored()], [1000, 90000])
        self.assert_refused("plan salomon in.h5 in.h5 --result a.h5 -o a.pbs", 2, "--result")
        self.assert_refused("plan salomon in.h5 amdahl.xml", 2, "'amdahl.xml' is none")
        self.assertEqual(len(self.plan("barbora in.h5 other/in.h5")["benchmark_runs"]), 9)

    def test_inputs_that_need_different_nodes_get_an_array_each(self) -> None:
        odd = "a\nEND\ntouch owned\n.h5"
        (self.folder / odd).write_bytes((self.folder / "in.h5").read_bytes())
        self.printed("runs make-input big.h5 -D nx=1152 -D ny=1152 -D nz=1152 -D nt=100")
        plan = self.plan(f"salomon in.h5 big.h5 {shlex.quote(odd)} --max-nodes 4")
        self.assertEqual([(row["array"], row["task"]) for row in plan["inputs"]],
                         [(1, 1), (2, 1), (1, 2)])
        self.assertEqual(self.submit("slurm", "SLURM_JOB_ACCOUNT=p"),
                         [["sbatch", "--account=p"]] * 2)
        self.assertFalse((self.folder / "owned").exists())
        self.assertIn(f"--nodes={plan['arrays'][1]['nodes']}\n", self.read("submitted-2"))
        self.write("job.slurm", self.read("submitted-1"))
        self.assertIn("--nodes=1", self.directives("slurm"))
        self.assertEqual(self.submit("slurm", index=2)[0][2], str(self.folder / odd))

    def test_a_shared_node_is_asked_for_memory(self) -> None:
        self.write("shared.xml", self.read("batch.xml").replace(' whole_nodes="true"', ""))
        self.write("held.xml", self.read("amdahl.xml").replace(
            "<process>", '<process><data name="a" size="1000MiB"/>'))
        self.printed("runs add shared.xml held.xml runs.csv")
        self.plan("shared.xml held.xml -n 2")
        # Two processes of 1.15 x 1,000 MiB + 128 MiB.
        self.assertIn("-l select=1:ncpus=2:mpiprocs=2:ompthreads=1:mem=2556mb",
                      self.directives("pbs"))
        self.assertIn("--mem=2556M", self.directives("slurm"))
        self.assertNotIn("--exclusive", self.directives("slurm"))

    def test_simulated_io_is_not_added_to_the_walltime_again(self) -> None:
        self.write("disk.xml", self.read("batch.xml").replace("</machine>", "<storage/></machine>"))
        for body, io_s in [("", 2 * 2 * 100 / 200), ('<write size="1B"/>', 0)]:
            self.write("held.xml", self.read("amdahl.xml").replace(
                "<process>", f'<process><data name="a" size="100MB"/>{body}'))
            self.printed(f"runs add disk.xml held.xml runs.csv --store {io_s}.db")
            choice = self.result(f"plan disk.xml held.xml -n 2 --store {io_s}.db")["choice"]
            self.assertEqual(choice["io_s"], io_s)

    def test_awkward_texts_stay_text(self) -> None:
        (self.folder / "in.h5").rename(self.folder / f"{AWKWARD}.h5")
        self.mock(self.folder / f"{AWKWARD}.exe", "solver")
        word = shlex.quote(AWKWARD)
        self.plan(f"salomon ./{word}.h5 --program={word}.exe --arg={word} --arg=a,b --arg='' "
                  f"--module={word} --store={word}.db --account='my $(project) #1'")
        self.assertIn('-A "my $(project) #1"', self.directives("pbs"))
        self.assertRegex(self.directives("pbs")[0], r"^-N a_b_c_d[\w.-]+$")
        for kind in VARIABLES:
            self.assertEqual([line for line in self.directives(kind) if line.endswith(" evil")], [])
            self.assertEqual(self.submit(kind), [
                ["module", "load", AWKWARD],
                ["solver", "-i", f"{self.folder}/{AWKWARD}.h5", "-o", f"./{AWKWARD}_output.h5",
                 "-t", "24", AWKWARD, "a,b", ""]])
        self.assertFalse((self.folder / "owned").exists())
        self.assertEqual(len(self.stored(f"--store={word}.db")), 1)

    def test_texts_that_a_script_cannot_hold(self) -> None:
        for options, status, message in [("--account $'a\\n#PBS -q b'", 1, "the account cannot"),
                                         ("--queue 'a\"b'", 1, "the queue's name cannot"),
                                         ("--result in.h5", 2, "would replace the input")]:
            self.assert_refused(f"plan salomon in.h5 {options} -o job.pbs", status, message)
        self.assert_refused("plan salomon in.h5 -o job.sh", 2, ".pbs .slurm")

    def test_a_failed_solver_fails_the_job_and_a_failed_store_does_not(self) -> None:
        self.plan("salomon in.h5 --program false")
        self.submit("pbs", status=1)
        self.plan("salomon in.h5 --store s.db")
        self.write("s.db", "no database, and long enough to show it")
        self.assertEqual(len(self.submit("pbs")), 1)

    def test_a_chain_goes_on_while_a_checkpoint_is_left(self) -> None:
        choice = self.plan("salomon in.h5 --solver omp -D nt=60000000 --queue qfree")["choice"]
        self.assertGreater(choice["jobs"], 1)
        self.assertLess(choice["checkpoint_s"], choice["walltime_s"] - 120)
        script = str(self.folder / "job")
        for kind, next_job in {
            "pbs": ["qsub", "-A", "p 1", "-W", "depend=afterok:77", "-v", "ARCHSIM_LEG=2",
                    f"{script}.pbs"],
            "slurm": ["sbatch", "--account=p 2", "--dependency=afterok:77",
                      "--export=ALL,ARCHSIM_LEG=2", f"{script}.slurm"],
        }.items():
            solver, resubmission = self.submit(
                kind, "MOCK_LEGS=2 PBS_ACCOUNT='p 1' SLURM_JOB_ACCOUNT='p 2'")
            self.assertEqual(solver[-4:], ["--checkpoint_file", "in_output_checkpoint.h5",
                                           "--checkpoint_interval", str(choice["checkpoint_s"])])
            self.assertEqual(resubmission, next_job)
            self.assertEqual(self.submit(kind, "MOCK_LEGS=2 ARCHSIM_LEG=2"), [solver])
            self.assertEqual(len(self.stored()), 1)
        last = f"MOCK_LEGS=9 ARCHSIM_LEG={2 * choice['jobs']}"
        self.assertEqual(len(self.submit("pbs", last, status=1)), 1)

    def test_a_benchmark_calibrates_a_new_machine(self) -> None:
        plan = self.plan("barbora in.h5")
        self.assertEqual((plan["choice"], plan["options"]), (None, []))
        self.assertIn("Too little", plan["answer"])
        self.assertIn("-J 1-9", self.directives("pbs"))
        self.assertIn("--array=1-9", self.directives("slurm"))
        for index in range(1, 10):
            self.submit("pbs" if index % 2 else "slurm", index=index)
        self.submit("slurm", index=10, status=2)
        # 64 / 1.25 and 64 * 1.25, up to lengths of small factors.
        self.assertEqual([(run["nx"], run["cores"], run["nt"], run["heterogeneous"])
                          for run in self.stored("barbora")],
                         [(side, cores, 100, 1) for side in [64, 54, 80] for cores in [9, 18, 36]])
        plan = self.result("plan barbora in.h5")
        self.assertEqual((plan["stored_runs_used"], plan["choice"]["cores"]), (9, 36))
        self.assert_close(plan["choice"]["makespan_s"], 64**3 * 1000 * 1e-7 / 36, 0.05)

    def test_a_benchmark_spans_an_mpi_job(self) -> None:
        plan = self.plan("salomon kwave-mpi -D nz=200 -D heterogeneous=0 -n 192 --benchmark")
        self.assertEqual(plan["benchmark"]["nodes"], 8)
        self.assertEqual({(run["nx"], run["nz"], run["cores"]) for run in plan["benchmark_runs"]},
                         {(nx, nz, cores) for nx, nz in [(210, 160), (256, 200), (320, 250)]
                          for cores in [48, 96, 192]})
        self.assertEqual(self.submit("slurm", index=2)[0][:3], ["srun", "--nodes=4", "--ntasks=96"])
        self.assertEqual([(run["nz"], run["heterogeneous"]) for run in self.stored()], [(200, 0)])

    def test_a_run_is_stored_with_the_settings_of_its_machine(self) -> None:
        job = "generic in.h5 -D cores_per_socket=3 -D nt=100"
        self.plan(job)
        self.submit("slurm", index=3)
        self.assertEqual([run["cores_per_socket"] for run in self.stored()], [3])
        self.assertEqual(self.result(f"plan {job}")["choice"]["repeats"], 1)

    def test_any_algorithm_is_timed_and_stored(self) -> None:
        self.mock(self.folder / "amdahl", "amdahl")
        runs = self.plan("batch.xml amdahl.xml -D work=4e9 --arg fast")["benchmark_runs"]
        self.assertEqual([run["cores"] for run in runs], [4, 8, 16])
        self.assertEqual(self.submit("pbs", index=2)[0], ["mpirun", "-n", "8", "./amdahl", "fast"])
        (run,) = self.stored("batch amdahl")
        self.assertEqual((run["cores"], run["work"]), (8, 4e9))
        self.assertLess(run["seconds"], 300)
        self.printed("runs add batch.xml amdahl.xml runs.csv -D steps=1 --store known.db")
        self.plan("batch.xml amdahl.xml -D work=4e9 -n 1 --store known.db")
        self.assertEqual(self.submit("slurm"), [["amdahl"]])
        plan = self.plan("batch.xml amdahl.xml -D steps=30000 -n 8 --store known.db")
        self.assertIn("$ARCHSIM_CHECKPOINT", "".join(plan["notes"]))
        self.write("amdahl", '#!/bin/sh\necho "$ARCHSIM_INTERVAL_S" > "$ARCHSIM_CHECKPOINT"\n')
        self.assertEqual(self.submit("slurm")[-1][0], "sbatch")
        self.assertEqual(int(self.read("amdahl.checkpoint")), plan["choice"]["checkpoint_s"])
