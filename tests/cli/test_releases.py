"""Files that archsim 0.1.0 wrote open whole. Never edit those in release-0.1.0.

They came from these commands, with duo.xml, amdahl.xml and runs.csv of inputs/:

    runs add duo.xml /dev/stdin --algorithm amdahl.xml --store runs.db       (runs.csv)
    runs add salomon /dev/stdin --solver-version 1.3 --store runs.db         (made-up.log)
    fit duo.xml amdahl.xml runs.csv -o calibration.xml
    record -o heat.trace --machine duo.xml -- mpirun -np 2 ./heat 64 3
    show salomon -o salomon.xml
    show kwave-mpi -o kwave-mpi.xml
    probe --topology node.xml --osu pairs.osu -o probed.xml                  (2 sockets of 4 cores)
"""

import shutil

from harness import SOURCE, CommandTest


class FirstRelease(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(SOURCE / "tests/cli/release-0.1.0", self.folder, dirs_exist_ok=True)

    def test_the_store_has_every_run_and_takes_more(self) -> None:
        self.write("more.csv", "work,cores,seconds\n8e9,4,4\n")
        self.printed("runs add duo.xml amdahl.xml runs.csv more.csv --store runs.db")
        runs = self.result("runs list --store runs.db")["runs"]
        solver = runs.pop(7)
        rows = self.read("runs.csv").splitlines()[2:] + ["8e9,4,4"]
        self.assertEqual([[run["work"], run["cores"], run["seconds"]] for run in runs],
                         [[float(cell) for cell in row.split(",")] for row in rows])
        stated = {"id": 8, "machine": "salomon", "algorithm": "kwave-omp", "version": "1.3",
                  "cores": 24, "seconds": 2200, "overhead_s": 27, "nx": 360, "nt": 4000}
        self.assertEqual({name: solver[name] for name in stated}, stated)

    def test_the_calibration_keeps_its_value_and_range(self) -> None:
        run = "run duo.xml amdahl.xml -n 4 --calibration calibration.xml"
        inside = self.result(run)
        self.assert_close(inside["makespan_s"], 1.99998 + 8 / 4)
        self.assertEqual(inside["basis"], "calibrated")
        self.assertEqual(self.result(f"{run} -D work=8e10")["basis"], "extrapolated")

    def test_the_trace_has_every_message_and_operation(self) -> None:
        run = self.result("run duo.xml heat.trace")
        # Each of 2 ranks sends a row and a sum in each of 3 steps, and joins one barrier.
        self.assertEqual(run["transfers"], 2 * (3 * 2 + 1))
        self.assertEqual(run["transfer_bytes"], 2 * 3 * (512 + 8))
        lines = [line.split() for line in self.read("heat.trace").splitlines()]
        flop = sum(int(words[2]) for words in lines if words[1] == "compute")
        self.assert_close(sum(rank["compute_s"] for rank in run["processes"]), flop / 1e9)

    def test_copies_of_built_in_models_give_what_that_release_gave(self) -> None:
        run = self.result("run salomon.xml kwave-mpi.xml -n 48 -D nx=64 -D ny=64 -D nz=64 -D nt=10")
        self.assert_close(run["makespan_s"], 0.09242834218615271)
        self.assertEqual([run["transfers"], run["transfer_bytes"]], [138880, 146657280])

    def test_new_columns_follow_those_of_that_release(self) -> None:
        time = "makespan_s,interval_low_s,interval_high_s,basis"
        for arguments, header in {
                "sweep duo.xml amdahl.xml -n 1,2":
                f"cores,{time},speedup,efficiency,core_hours,energy_j,nodes,processes,compute_s,"
                "memory_s,transfer_s,wait_s,load_balance,problem",
                "choose amdahl.xml duo.xml probed.xml -n 2":
                f"machine,verdict,cores,nodes,{time},core_hours,cost,energy_j,too_close,remark",
                "plan salomon kwave-omp -D nx=64 -D ny=64 -D nz=64":
                "solver,nodes,cores,processes,threads,per_node,walltime_s,queue,memory_bytes,"
                f"{time},core_hours,charge,efficiency,bound_s,startup_s,io_s,jobs,checkpoint_s,"
                "repeats,cheapest,fastest,best_product,cheapest_in_time,chosen"}.items():
            self.assertRegex(self.printed(f"{arguments} --format csv"), f"^{header},")

    def test_a_machine_may_have_named_a_parameter_collectives(self) -> None:
        self.write("own.xml", self.read("duo.xml").replace('"wire"', '"collectives"'))
        self.assert_makespan("own.xml send.xml -n 2 --per-node 1 -D collectives=2GB/s "
                             "-D collective_rules=textbook", 0.05)

    def test_the_probed_machine_keeps_its_network(self) -> None:
        self.assert_makespan("probed.xml send.xml -n 2 --per-node 1", 1.35e-6 + 1e8 / 9.99e9)
