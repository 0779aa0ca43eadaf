"""Each option reaches the study. The expected times follow from the comments in inputs/."""

import json
import re

from harness import CommandTest

AMDAHL = "duo.xml amdahl.xml"


class Run(CommandTest):
    def test_a_run_draws_its_operations_with_their_times(self) -> None:
        self.printed("run duo.xml amdahl.xml -n 2 -o graph.dot")  # 1 s of setup, 4 s of solving
        self.assertRegex(self.read("graph.dot"),
                         r"(?s)<setup<.*1\.00 s, 20\.0%.*<solve<.*4\.00 s, 80\.0%")

    def test_a_traces_operations_are_joined_and_a_graphs_sizes_have_units(self) -> None:
        self.write("trace.txt", "0 compute 1e9\n0 barrier\n0 compute 2e9\n1 barrier\n")
        self.assertRegex(self.printed("run duo.xml trace.txt --format dot"),
                         r"(?s)n0 .*<compute<.*3\.00 s, 100.*n1 .*<barrier<.*n0 -> n1")
        self.write("task.dot", 'digraph { a [size="3e10"] }')
        self.assertIn("30 Gflop", self.printed("run duo.xml task.dot --format dot"))

    def test_the_reference_examples(self) -> None:
        pair, handover, ring = (self.shared(f"examples/{name}.xml")
                                for name in ("pair", "handover", "ring"))
        self.assert_makespan(f"{pair} {handover}", 0.750001)
        self.assert_makespan(f"{pair} {handover} -D wire=2GB/s", 0.500001)
        self.assert_makespan(f"{pair} {ring} -n 1", 33.554432)

    def test_shares_add_up_under_jitter(self) -> None:
        self.write("noisy.xml", """<algorithm name="noisy">
            <block name="b"><measured>1s 2s 1s 2s 1s 2s</measured></block><process>
            <repeat times="9"><compute block="b"/><barrier/></repeat></process></algorithm>""")
        text = self.printed("run duo.xml noisy.xml -n 8 --samples 20")
        shares = re.findall(r"^  (?:compute|memory|transfer|wait) .* <?([\d.]+)%$", text, re.M)
        self.assertAlmostEqual(sum(map(float, shares)), 100, delta=0.2)

    def test_json_has_the_promised_fields(self) -> None:
        result = self.result(f"run {AMDAHL} -n 2")
        self.assertEqual((result["makespan_s"], result["interval_s"]), (5, None))
        self.assertEqual((result["basis"], result["cores"]), ("datasheet", 2))
        self.assertEqual([process["finish_s"] for process in result["processes"]], [5, 5])

    def test_settings(self) -> None:
        self.assert_makespan(AMDAHL, 3)
        self.assert_makespan(f"-n8 -Dsetup=9s {AMDAHL} --define 'setup = 500ms'", 1.5)
        self.assert_makespan(f"{AMDAHL} -n 8 -D steps=100 --no-fold", 200)
        self.assertEqual(len(self.result(f"run {AMDAHL} -n 8 --threads 4")["processes"]), 2)

    def test_placement(self) -> None:
        self.write("ranks", "rank 0=node[0] slot=0\nrank 1=node[1] slot=3\n")
        self.write("hosts", "node[1] slots=1\nnode[0] slots=1\n")
        self.assert_makespan("duo.xml send.xml -n 2", 0.001)
        for apart in ("--per-node 1", "-n 8 --mapping cyclic", "--mapping ranks",
                      "--hostfile hosts"):
            with self.subTest(apart):
                self.assert_makespan(f"duo.xml send.xml -n 2 {apart}", 0.1)

    def test_samples_follow_the_seed(self) -> None:
        first, again, other = (self.result(f"run duo.xml measured.xml --samples 50 --seed {seed}")
                               for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first["interval_s"], other["interval_s"])
        self.assertTrue(first["interval_s"][0] < 10 < first["interval_s"][1])

    def test_explain_works_out_a_transfer(self) -> None:
        command = "run duo.xml send.xml -n 2 --per-node 1"
        self.assertIn("1 GB/s", self.printed(f"{command} --explain"))
        self.assertLess(len(self.printed(command)), len(self.printed(f"{command} --explain")))


class Sweep(CommandTest):
    def assert_times(self, arguments: str, expected_s: list[float]) -> None:
        points = self.result(f"sweep {arguments}")["points"]
        self.assertEqual(len(points), len(expected_s))
        for point, expected in zip(points, expected_s):
            self.assert_close(point["makespan_s"], expected)

    def test_core_lists(self) -> None:
        for text, cores in {"1,2,8": [1, 2, 8], "2..7+2": [2, 4, 6], "'1..8*2'": [1, 2, 4, 8],
                            "1..3,8": [1, 2, 3, 8], "4": [4], "'1, 2'": [1, 2]}.items():
            with self.subTest(text):
                self.assert_times(f"{AMDAHL} -n {text}", [1 + 8 / count for count in cores])

    def test_parameter_lists(self) -> None:
        self.assert_times(f"{AMDAHL} -n 1,8 -D work=8e9,16e9 -D setup=0s", [8, 1, 16, 2])
        self.assert_times(f"{AMDAHL} -n 8 -D setup=0.1s..300ms+0.1s", [1.1, 1.2, 1.3])
        self.assert_times(f"{AMDAHL} -n 1 -D work=1e+9..3e+9+1e+9", [2, 3, 4])
        self.assert_times("duo.xml send.xml -n 2 --per-node 1 -D 'wire=500MB/s..2GB/s*2'",
                          [0.2, 0.1, 0.05])
        self.assert_times(f"{AMDAHL} --weak -n 1,2,8 -D work=1e9,2e9,8e9", [2, 2, 2])

    def test_speedup_and_efficiency(self) -> None:
        last = self.result(f"sweep {AMDAHL} -n 1,8")["points"][-1]
        self.assertEqual((last["cores"], last["speedup"], last["efficiency"]), (8, 4.5, 0.5625))


class Measurements(CommandTest):
    def test_a_fit_is_applied_by_calibration(self) -> None:
        self.assertIn("parameters", self.result(f"fit {AMDAHL} runs.csv -o fitted.xml"))
        result = self.result(f"run {AMDAHL} -n 4 --calibration fitted.xml")
        self.assert_close(result["makespan_s"], 4, 0.02)
        self.assertEqual(result["basis"], "calibrated")
        self.assert_makespan(f"{AMDAHL} -n 4 --calibration fitted.xml -D setup=0s", 2)
        self.assertIn("not saved", self.shell(f"archsim fit {AMDAHL} runs.csv").stderr)

    def test_calibration_none_sets_the_shipped_one_aside(self) -> None:
        self.assertNotEqual(self.result("run salomon kwave-omp")["basis"], "datasheet")
        self.assertEqual(self.result("run salomon kwave-omp --calibration none")["basis"],
                         "datasheet")

    def test_max_error_sets_the_status(self) -> None:
        command = f"validate {AMDAHL} runs.csv"
        self.assert_close(self.result(command)["median_error_pct"], 100 / 3)  # 1 s short of 3 s
        self.printed(f"{command} --max-error 34%")
        self.printed(f"{command} --max-error 5 --cross")
        self.shell(f"archsim {command} --max-error 0", 1)
        failed = self.shell(f"archsim {command} --max-error 33 -o errors.csv", 1)
        self.assertIn("the median error of 33.33% is above --max-error 33", failed.stderr)
        self.assertIn("errors.csv", self.files())

    def test_estimate(self) -> None:
        self.write("times.csv", "cores,seconds\n1,100\n2,52\n4,28\n8,16\n16,10\n")
        far, = self.result("estimate times.csv -n 1024")["points"]
        self.assert_close(far["makespan_s"], 4 + 96 / 1024, 0.01)
        self.assertEqual(far["basis"], "extrapolated")
        between, = self.result("estimate times.csv -n 3 --method linear")["points"]
        self.assertTrue(28 < between["makespan_s"] <= 40)
        chosen, = self.result("estimate runs.csv -n 2 -D work=8e9")["points"]
        self.assert_close(chosen["makespan_s"], 6, 0.2)


class Choose(CommandTest):
    def test_ranking_and_deadline(self) -> None:
        self.write("quick.xml", self.read("duo.xml").replace("duo", "quick").replace("1G/", "2G/"))
        ranking = self.result("choose amdahl.xml duo.xml quick.xml")["ranking"]
        self.assertEqual([(rank["machine"], rank["cores"], rank["makespan_s"]) for rank in ranking],
                         [("quick", 8, 1.5), ("duo", 8, 2)])
        late = self.result("choose amdahl.xml duo.xml quick.xml --deadline 0:00:01.75")["ranking"]
        self.assertEqual(late[0]["verdict"], ranking[0]["verdict"])
        self.assertNotEqual(late[1]["verdict"], ranking[1]["verdict"])


class Show(CommandTest):
    def test_a_machine(self) -> None:
        result = self.result("show duo.xml -o duo.svg -o duo.dot")
        self.assertEqual((result["cores"], result["nodes"]), (8, 2))
        self.assertIn("</svg>", self.read("duo.svg"))
        self.assertIn("graph", self.read("duo.dot"))

    def test_a_topology_is_the_network_only_if_it_holds_all_nodes(self) -> None:
        self.write("annex.xml", """<machine name="annex"><include file="generic" as="g"/>
            <use part="g"/><use part="g.node" name="login"/>
            <link from="login" to="g/node[0]"/></machine>""")
        self.assertIn("Network: a star", self.printed("show generic"))
        self.assertNotIn("Network:", self.printed("show annex.xml"))

    def test_an_algorithm(self) -> None:
        self.assertIn("solve", self.printed("show amdahl.xml -o amdahl.svg"))
        self.assertIn("solve", self.read("amdahl.svg"))

    def test_an_unknown_name_suggests_either_kind(self) -> None:
        self.assert_refused("show salmon", 1, "no such file or built-in; did you mean 'salomon'?")
        self.assert_refused("show kwave-mip", 1, "did you mean 'kwave-mpi'?")

    def test_a_machines_warnings_stay_out_of_the_result(self) -> None:
        self.write("platform.xml", """<platform version="4.1"><zone id="z" routing="Full">
            <host id="h" speed="1Gf"><disk id="d" read_bw="1MBps" write_bw="1MBps"/></host>
            </zone></platform>""")
        done = self.shell("archsim show platform.xml --json")
        self.assertRegex(done.stderr, "^warning: platform.xml:2: .*disk")
        self.assertEqual(json.loads(done.stdout)["cores"], 1)

    def test_built_ins_are_listed_and_their_copies_run_alike(self) -> None:
        self.assertLessEqual({"salomon", "generic", "kwave-mpi"}, set(self.printed("show").split()))
        self.assertIn("anselm", [row["name"] for row in self.result("show")["machines"]])
        self.printed("show salomon -o machine.xml")
        self.printed("show kwave-mpi -o algorithm.xml")
        original = self.result("run salomon kwave-mpi -n 48 --calibration none")
        self.assert_makespan("machine.xml algorithm.xml -n 48 --calibration none",
                             original["makespan_s"])
