"""What `plan` chooses, against times worked out by hand."""

import csv
import math
import random
import shlex
from typing import Any

from harness import SOURCE, CommandTest
from kwave_mock import console_log

JOB = "batch.xml amdahl.xml"
CUBE = "-D nx=200 -D ny=200 -D nz=200"

# Student's t with 6 degrees of freedom, at 95% and 99%.
T95, T99 = 1.943180, 3.142668


class Choices(CommandTest):
    """100 steps take 100 + 800 / cores seconds, on nodes of 4 cores."""

    def setUp(self) -> None:
        super().setUp()
        left_out = "".join(f'<left-out error="{0.1 * (-1) ** i}" cores="4"/>' for i in range(20))
        self.write("exact.xml", '<calibration version="1" machine="batch" algorithm="amdahl" '
                   'runs="20"><range name="cores" low="1" high="64"/><range name="algorithm.work" '
                   f'low="1" high="1e12"/><range name="algorithm.setup" low="1" high="1"/>'
                   f'{left_out}</calibration>')

    def plan(self, options: str = "") -> Any:
        return self.result(f"plan {JOB} --calibration exact.xml -D steps=100 {options}")

    def marked(self, plan: Any, mark: str) -> list[int]:
        return [option["nodes"] for option in plan["options"] if option[mark]]

    def test_a_loop_that_does_not_fold_is_sampled(self) -> None:
        """Ten billion steps of 1 us on average would take hours to simulate."""
        self.write("noisy.xml", '<algorithm name="noisy"><block name="start"><measured>1s 1s'
                   '</measured></block><process><compute block="start"/><repeat times="1e10">'
                   '<compute time="uniform(0.9us, 1.1us)"/></repeat></process></algorithm>')
        self.write("a.csv", "cores,seconds\n1,10001\n")
        self.printed("runs add batch.xml noisy.xml a.csv")
        plan = self.result("plan batch.xml noisy.xml -n 2")
        self.assert_close(plan["choice"]["makespan_s"], 10001, 0.03)
        self.assertIn("Long loops were sampled", "".join(plan["notes"]))

    def test_any_algorithm_may_set_a_least_margin(self) -> None:
        self.write("amdahl.xml", self.read("amdahl.xml").replace(
            "<process", '<walltime margin="steps / 1000 / risk"/><process'))
        self.assert_close(self.plan("-n 8")["choice"]["bound_s"], 10 * 200)
        self.assert_close(self.plan("-n 8 --risk 5")["choice"]["bound_s"], 2 * 200)

    def test_options_and_marks(self) -> None:
        plan = self.plan()
        self.assertEqual([option["nodes"] for option in plan["options"]], [1, 2, 3, 4, 6, 8])
        for option in plan["options"]:
            seconds = 100 + 800 / option["cores"]
            self.assert_close(option["makespan_s"], seconds)
            self.assert_close(option["charge"], 2 * option["cores"] * seconds / 3600)
            self.assert_close(option["efficiency"], 4 * 300 / option["cores"] / seconds)
        # Nodes x time^2 is 90,000, 80,000 and 83,333 on 1, 2 and 3 nodes.
        self.assertEqual([self.marked(plan, mark) for mark in
                          ["cheapest", "best_product", "fastest", "chosen"]], [[1], [2], [8], [2]])
        self.assertEqual((plan["grid"], plan["steps"]), (None, None))
        self.assertEqual(self.plan("--by time")["choice"]["nodes"], 8)
        self.assertEqual(self.plan("--by cost")["choice"]["nodes"], 1)

    def test_limits(self) -> None:
        self.assertEqual(self.marked(self.plan("--max-nodes 5"), "fastest"), [5])
        self.assertEqual(self.marked(self.plan("--queue wide"), "fastest"), [16])
        (only,) = self.plan("-n 5")["options"]
        self.assertEqual((only["nodes"], only["cores"]), (2, 5))
        self.assert_close(only["core_hours"], 8 * 260 / 3600)  # whole nodes
        only = self.plan("-n 4 --per-node 1")["choice"]
        self.assertEqual((only["nodes"], only["per_node"]), (4, 1))

    def test_walltime_is_a_quantile_and_the_start_up(self) -> None:
        choice = self.plan("-n 4")["choice"]
        width = math.log(choice["interval_s"][1] / 300)
        self.assert_close(choice["bound_s"], 300 * math.exp(width * T99 / T95), 1e-6)
        self.assertEqual(choice["walltime_s"], 60 * math.ceil((choice["bound_s"] + 120) / 60))
        self.assert_close(self.plan("-n 4 --risk 5%")["choice"]["bound_s"], choice["interval_s"][1])
        self.assertEqual(self.plan("-n 4 --risk 50 -D steps=90")["choice"]["walltime_s"], 420)

    def test_the_deadline_is_for_the_walltime(self) -> None:
        # At an even risk, 3 nodes need 166.7 + 120 s, and 2 nodes 200 + 120 s.
        plan = self.plan("--risk 50 --deadline 5min")
        self.assertEqual([self.marked(plan, "cheapest_in_time"), self.marked(plan, "chosen")],
                         [[3], [3]])

    def test_queues_and_chains(self) -> None:
        def booking(steps: int, cores: int) -> tuple[str, int, int, int]:
            choice = self.plan(f"--risk 50 -D steps={steps} -n {cores}")["choice"]
            return choice["queue"], choice["jobs"], choice["walltime_s"], choice["checkpoint_s"]

        self.assertEqual(booking(1150, 4), ("short", 1, 3600, None))
        self.assertEqual(booking(1170, 4), ("long", 1, 3660, None))
        # 15,000 s in jobs of 3,600 - 2 x 120 s of work: five, of 3,000 + 240 s.
        self.assertEqual(booking(10001, 16), ("short", 5, 3300, 3180))
        self.plan("--risk 50 -D steps=60000 -n 4 --queue long -o job.pbs")
        self.assertIn("walltime=08:2", self.read("job.pbs"))
        self.assertEqual({option["jobs"] for option in self.plan("-D steps=5000")["options"]}, {1})

    def test_processes_spread_out_for_memory(self) -> None:
        self.write("amdahl.xml", self.read("amdahl.xml").replace(
            "<process>", '<process><data name="a" size="3GB"/>'))
        plan = self.plan("--io-rate 1GB/s -n 4")
        self.assertEqual([plan["choice"][key] for key in ["nodes", "per_node", "io_s"]], [2, 2, 24])
        self.assertEqual(plan["memory_bytes"], 12e9)

    def test_data_loads_at_a_quarter_of_what_the_storage_allows(self) -> None:
        self.write("amdahl.xml", self.read("amdahl.xml").replace(
            "<process>", '<process><data name="a" size="1GB"/>'))
        self.assertEqual(self.plan("-n 4")["choice"]["io_s"], 2 * 4 / 0.2)
        self.write("batch.xml", self.read("batch.xml").replace(
            "<batch", '<storage bandwidth="12GB/s" node_bandwidth="4GB/s"/><batch'))
        self.assertEqual([self.plan(f"-n {cores}")["choice"]["io_s"] for cores in (4, 16)],
                         [2 * 4 / 1, 2 * 16 / 3])

    def test_a_benchmark_names_the_gpu_solver_that_it_leaves_out(self) -> None:
        notes = self.result(f"plan karolina kwave {CUBE} --max-nodes 1")["notes"]
        self.assertIn("--solver cuda", " ".join(notes))

    def test_only_the_planned_solver_can_lack_a_queue(self) -> None:
        self.assertNotIn("no queues", self.printed("plan lumi-g kwave"))
        self.assertIn("no queues", self.printed("plan lumi-g kwave --solver omp"))

    def test_refusals(self) -> None:
        self.write("closed.xml", self.read("batch.xml").replace('h"/>', 'h" restricted="true"/>')
                   .replace('"3"/>', '"3" restricted="true"/>'))
        job = f"{JOB} --calibration exact.xml"
        for arguments, status, message in [
            (f"{job} -n 40", 1, "needs 10 nodes, and the widest open queue allows 8"),
            (f"{job} -n 12 --max-nodes 2", 1, "--max-nodes allows 2"),
            (f"{job} --deadline 1min", 1, "no choice meets the deadline of 00:01:00"),
            (f"{job} -D steps=1e9", 1, "no queue holds that in 1000 jobs"),
            (f"{job} --queue shrt", 1, "did you mean 'short'?"),
            (f"{job} --risk 60", 2, "--risk is in per cent"),
            (f"{job} --risk 0", 2, "give --risk above 0"),
            ("barbora kwave-omp -n 128", 1, "a plain node has 36"),
            (f"{job} --io-rate 5", 2, "--io-rate takes a bandwidth"),
            (f"{job} --solver omp", 2, "--solver goes with a k-Wave input"),
            (f"{JOB} -D steps=1e6", 1, "no benchmark of amdahl fits"),
            ("closed.xml amdahl.xml", 1, "every queue of batch is restricted"),
            ("salomon kwave-omp -D nx=20000 -D ny=2000", 1, "does not fit salomon"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(f"plan {arguments}", status, message)

    def test_stored_runs_give_their_median(self) -> None:
        self.write("seen.csv", "cores,steps,seconds\n8,100,230\n8,100,900\n8,100,220\n")
        self.printed(f"runs add {JOB} seen.csv")
        choice = self.plan("-n 8")["choice"]
        self.assert_close(choice["makespan_s"], 230)
        self.assertEqual(choice["repeats"], 3)
        self.assert_close(self.plan("-n 8 -D steps=300")["choice"]["makespan_s"], 690)
        other = self.plan("-n 8 -D work=80e9")["choice"]
        self.assertEqual(other["repeats"], 0)
        self.assertTrue(1100 < other["makespan_s"] < 1100 * 1.15)

    def test_a_slower_machine_shows_in_other_configurations(self) -> None:
        rows = [f"{cores},{work}e9,{2 * (1 + work / cores)}\n"
                for cores in [4, 16, 32] for work in [2, 4, 16, 32]]
        self.write("slow.csv", "cores,work,seconds\n" + "".join(rows) + "8,64e9,900\n")
        self.printed(f"runs add {JOB} slow.csv")
        self.assert_close(self.plan("-n 8")["choice"]["makespan_s"], 2 * 200, 0.05)

    def test_scattered_repeats_widen_their_neighbours_too(self) -> None:
        rows = [f"8,100,{200 * math.exp(0.4 * (-1) ** i)}\n" for i in range(40)]
        self.write("wild.csv", "cores,steps,seconds\n" + "".join(rows))
        self.printed(f"runs add {JOB} wild.csv")
        for cores in [8, 12]:
            choice = self.plan(f"-n {cores}")["choice"]
            self.assert_close(math.log(choice["interval_s"][1] / choice["makespan_s"]), 0.4 * T95,
                              0.1)

    def test_without_a_calibration_stored_runs_are_fitted(self) -> None:
        rows = [f"{cores},{3 + 8 / cores}\n" for cores in [1, 2, 4, 8]]
        self.write("few.csv", "cores,seconds\n" + "".join(rows))
        self.printed(f"runs add {JOB} few.csv")
        choice = self.result(f"plan {JOB} -n 32")["choice"]
        self.assert_close(choice["makespan_s"], 3.25, 0.02)
        self.assertEqual(choice["basis"], "extrapolated")

    def test_walltimes_hold_at_their_risk(self) -> None:
        """Four stored runs with 10% noise, and the chance that a fifth is killed."""
        draw, chances = random.Random(3), []
        for trial in range(12):
            rows = [f"8,100,{200 * draw.lognormvariate(0, 0.1)}\n" for _ in range(4)]
            self.write("noisy.csv", "cores,steps,seconds\n" + "".join(rows))
            self.printed(f"runs add {JOB} noisy.csv --store {trial}.db")
            bound_s = self.plan(f"-n 8 --risk 5 --store {trial}.db")["choice"]["bound_s"]
            chances.append(math.erfc(math.log(bound_s / 200) / 0.1 / math.sqrt(2)) / 2)
        self.assertTrue(0.01 < sum(chances) / len(chances) < 0.12, chances)


class KWave(CommandTest):
    def test_an_input_file_and_its_facts_plan_alike(self) -> None:
        facts = "-D nx=96 -D ny=120 -D nz=200 -D nt=3000 -D absorbing=0 -D sensor_points=1000"
        self.printed(f"runs make-input in.h5 {facts}")
        plan = self.result("plan salomon in.h5 -o plan.html -o plan.svg -o plan.csv -o plan.h5")
        self.assertEqual((plan["grid"], plan["steps"]), ([96, 120, 200], 3000))
        self.assertEqual(plan["options"], self.result(f"plan salomon kwave {facts}")["options"])
        self.assertEqual(plan["choice"]["basis"], "calibrated")
        # An initial pressure, 6 arrays of the medium, and 1,000 sensors' indices, at 200 MB/s.
        self.assert_close(plan["choice"]["io_s"], (4 * 7 * 96 * 120 * 200 + 8 * 1000) / 200e6)
        for options, solver in {"": "omp", "-n 24": "omp", "-n 25": "mpi",
                                "--solver mpi": "mpi"}.items():
            self.assertEqual(self.result(f"run salomon in.h5 {options}")["algorithm"],
                             f"kwave-{solver}")
        self.assertEqual(self.result("sweep salomon in.h5 -n 24,48 -D nt=1,2")["algorithm"],
                         "kwave-mpi")
        values = self.result("run salomon in.h5 -D nt=7")["values"]
        origins = {value["name"]: value["from"] for value in values}
        self.assertEqual((origins["nx"], origins["nt"]), ("input", "setting"))
        self.assert_refused("plan salomon in.h5 -o in.h5", 2, "would replace the input")

    def test_every_rank_count_is_the_least_for_its_slabs(self) -> None:
        options = self.result("plan salomon kwave-mpi -D nx=512 -D ny=400 -D nz=500")["options"]
        self.assertGreater(len(options), 5)
        for option in options:
            ranks = option["cores"]
            self.assertNotEqual([math.ceil(n / ranks) for n in [400, 500]],
                                [math.ceil(n / (ranks - 1)) for n in [400, 500]])
            self.assertEqual(option["nodes"], math.ceil(ranks / 24))

    def test_only_solvers_that_fit_are_offered(self) -> None:
        def solvers(arguments: str) -> set[str]:
            return {option["solver"] for option in self.result(f"plan {arguments}")["options"]}

        self.assertEqual(solvers(f"anselm kwave {CUBE}"), {"kwave-omp", "kwave-cuda"})
        self.assertEqual(solvers("anselm kwave -D nx=2000"), {"kwave-omp"})
        self.assertEqual(solvers("salomon kwave -D nz=1"), {"kwave-omp"})
        self.assertEqual(solvers("salomon kwave -D nx=30000 --max-nodes 4"), {"kwave-mpi"})
        self.assertEqual(solvers(f"barbora kwave {CUBE} --calibration anselm"),
                         {"kwave-omp", "kwave-cuda"})

    def test_memory(self) -> None:
        large = self.result("plan salomon kwave -D nx=1000 -D ny=1000 -D nz=600 -n 48")
        self.assertTrue(50e9 < large["memory_bytes"] < 70e9)
        with open(shlex.split(self.shared("data/kwave/manual-memory.csv"))[0]) as file:
            for row in list(csv.DictReader(file))[::4]:
                grid = " ".join(f"-D {axis}={row[axis]}" for axis in ["nx", "ny", "nz"])
                plan = self.result(f"plan salomon kwave-omp {grid}")
                ratio = plan["memory_bytes"] / 2**20 / float(row["memory_mib"])
                self.assertGreaterEqual(ratio, 1)
                self.assertLessEqual(ratio, 1.05 if math.prod(plan["grid"]) >= 256**3 else 1.5)

    def test_a_configuration_that_never_ran_allows_for_the_rare_slow_size(self) -> None:
        choice = self.result(f"plan anselm kwave-omp {CUBE}")["choice"]
        self.assertLess(choice["interval_s"][1], 1.2 * choice["makespan_s"])
        self.assert_close(choice["bound_s"] / choice["makespan_s"], 1.555, 1e-3)

    def test_output_flags_decide_memory_and_writing(self) -> None:
        job = f"plan salomon kwave-omp {CUBE} -D sensor_points=1000000 -D nt=1000"
        plain = self.result(f"{job} --arg=--p_final")
        array = 4 * math.prod(plain["grid"])
        held = self.result(f"{job} --arg=--u_max_all")["memory_bytes"] - plain["memory_bytes"]
        self.assert_close(held, 3 * (array + 2**20))
        # 4 MB on each of 500 more steps, at a node's 0.6 GB/s.
        times = [self.result(f"{job} --arg=-p --arg=-s --arg={start}")["choice"]["makespan_s"]
                 for start in [1, 501]]
        self.assert_close(times[0] - times[1], 500 * 4e6 / 0.6e9, 0.1)
        self.printed(f"{job} --arg=-s250 --benchmark -o short.pbs")
        self.assertIn('"${arguments[@]}" -s 1\n', (self.folder / "short.pbs").read_text())

    def test_a_smooth_but_odd_grid_is_padded_for_fftw(self) -> None:
        plan = self.result("plan salomon kwave-omp -D nx=125 -D ny=125 -D nz=125 "
                           "-D fft_library=fftw")
        self.assertEqual(plan["padded_grid"], [128, 128, 128])

    def test_the_real_solver_is_predicted(self) -> None:
        folder = shlex.quote(f"{SOURCE}/examples/kwave")
        desk = f"{folder}/desk.xml kwave-omp"
        self.printed(f"fit {desk} {folder}/desk-omp.csv -o desk.xml")
        self.printed(f"validate {desk} {folder}/desk-omp-more.csv --calibration desk.xml "
                     "--max-error 10")

    def test_choose_names_the_solver_that_won_or_was_given(self) -> None:
        self.assertRegex(self.printed("choose kwave salomon karolina"),
                         "^kwave-cuda on karolina is fastest")
        self.assertEqual(self.printed("choose kwave salomon -n 48 --solver mpi"),
                         self.printed("choose kwave-mpi salomon -n 48"))

    def test_choose_tries_every_solver(self) -> None:
        def winners(words: str) -> dict[str, str]:
            ranking = self.result(f"choose {words} --by time")["ranking"]
            return {rank["machine"]: rank["algorithm"] for rank in ranking}

        self.printed("runs make-input in.h5 -D nx=192 -D ny=192 -D nz=192")
        self.assertEqual(winners("in.h5 salomon karolina"),
                         {"salomon": "kwave-omp", "karolina": "kwave-cuda"})
        self.assertEqual(winners("in.h5 salomon --solver mpi"), {"salomon": "kwave-mpi"})
        self.assertEqual(winners("kwave karolina -D nz=1 -D axisymmetric=1"),
                         {"karolina": "kwave-omp"})
        # 212 GB are too much for one node.
        self.assertEqual(winners("kwave salomon -D nx=30000 -n 96"), {"salomon": "kwave-mpi"})

    def test_padding(self) -> None:
        plan = self.result("plan salomon kwave-omp -D nx=177 -D ny=128 -D nz=211")
        nx, ny, nz = plan["padded_grid"]
        self.assertTrue(nx in [180, 189, 192] and ny == 128 and nz in [216, 224, 225])
        padded = self.result(f"run salomon kwave-omp -D nx={nx} -D ny={ny} -D nz={nz}")
        self.assert_close(plan["padding_saves_s"],
                          plan["choice"]["makespan_s"] - padded["makespan_s"])
        self.assertIsNone(self.result(f"plan salomon kwave-omp {CUBE}")["padded_grid"])

    def test_a_padded_grid_may_use_the_spare_cores_of_its_nodes(self) -> None:
        """514 planes on 514 ranks leave 14 cores of 22 nodes, and 520 planes need 6 of them."""
        plan = self.result("plan salomon kwave-mpi -D nx=514 -D ny=514 -D nz=514 --by time")
        self.assertEqual((plan["choice"]["nodes"], plan["padded_grid"][1:]), (22, [520, 520]))

    def test_runs_far_from_the_calibration_are_pointed_out(self) -> None:
        job = f"salomon kwave-omp {CUBE} -D nt=100"
        seconds = self.result(f"run {job} -n 24")["makespan_s"]
        self.write("slow.log", console_log([200] * 3, 100, 24, 4 * seconds))
        self.printed("runs add salomon slow.log")
        self.assertIn("took 4 times what", "".join(self.result(f"plan {job}")["notes"]))

    def test_runs_of_a_solver_that_does_not_fit_are_not_counted_as_used(self) -> None:
        self.write("omp.log", console_log([200] * 3, 100, 24, 5))
        self.printed("runs add salomon omp.log")
        self.assertEqual([self.result(f"plan salomon kwave {CUBE} -n {cores}")["stored_runs_used"]
                          for cores in [24, 100]], [1, 0])

    def test_a_long_gpu_job_is_chained_within_its_queue(self) -> None:
        choice = self.result(f"plan anselm kwave-cuda {CUBE} -D nt=5e6")["choice"]
        self.assertGreater(choice["makespan_s"], 48 * 3600)
        self.assertLessEqual(choice["walltime_s"], 48 * 3600)

    def test_runs_that_state_their_physics_come_first(self) -> None:
        def choice() -> Any:
            return self.result(f"plan salomon kwave-omp {CUBE} -D nt=4000")["choice"]

        for name, steps, seconds in [("vague", 100, 5), ("a", 100, 8), ("b", 50, 4.5)]:
            self.write(f"{name}.log", console_log([200] * 3, steps, 24, seconds))
        self.printed("runs add salomon vague.log")
        vague = choice()
        self.assert_close(vague["makespan_s"], 200)
        self.assertGreater(vague["bound_s"], 2 * 200)
        physics = "-D nonlinear=1 -D absorbing=1 -D heterogeneous=1"
        self.printed(f"runs add salomon a.log b.log {physics}")
        stated = choice()
        self.assert_close(stated["makespan_s"], (320 + 360) / 2)
        self.assertLess(stated["bound_s"], 1.5 * 340)

    def test_stored_runs_that_do_not_fit_are_passed_over(self) -> None:
        self.write("wide.log", console_log([200] * 3, 100, 1000, 1))
        self.printed("runs add barbora wide.log")
        plan = self.result(f"plan barbora kwave {CUBE}")
        self.assertEqual([plan[key] for key in ["choice", "stored_runs", "stored_runs_used"]],
                         [None, 1, 0])

    def test_a_bad_file_gets_one_line(self) -> None:
        self.printed("runs make-input in.h5")
        self.printed("plan salomon in.h5 -o foreign.h5")
        self.shell("head -c 5000 in.h5 > cut.h5; echo text > text.h5")
        for name in ["cut.h5", "foreign.h5", "text.h5", "absent.h5"]:
            for command in ["plan", "run", "runs add"]:
                lines = self.shell(f"archsim {command} salomon {name}", 1).stderr.splitlines()
                self.assertEqual(len(lines), 1, lines)
                self.assertTrue(lines[0].startswith(name), lines)
