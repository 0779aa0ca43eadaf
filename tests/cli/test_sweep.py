"""Sweeps and choices as users ask for them: costs, lists, several algorithms and measured runs."""

import json
from typing import Any

from harness import CommandTest

SHARED = """<algorithm name="{name}"><param name="{work}" default="256"/>
<process><compute time="({work} / procs + {serial}) * 1s"/></process></algorithm>"""

ON_A_GPU = """<algorithm name="kernel"><process needs="gpu" count="1"><compute time="1h"/></process>
</algorithm>"""


class Sweeps(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "a.xml").write_text(SHARED.format(name="a", work="work", serial=1))
        (self.folder / "b.xml").write_text(SHARED.format(name="b", work="load", serial=4))

    def result(self, command: str) -> Any:
        return json.loads(self.printed(command + " --json"))

    def test_whole_nodes_are_billed(self) -> None:
        sweep = self.result("sweep karolina stencil -n 16,64,128")
        self.assertEqual(sweep["series"][0]["cheapest_cores"], 128)
        for point in sweep["points"]:
            self.assertAlmostEqual(point["cost"], point["makespan_s"] / 3600)

    def test_cost_is_the_same_in_a_sweep_and_a_choice(self) -> None:
        for row in (self.result("sweep barbora a.xml -n 64")["points"][0],
                    self.result("choose a.xml barbora -n 64")["ranking"][0]):
            self.assertAlmostEqual(row["cost"], 2 * 5 / 3600)
            self.assertEqual(row["cost_unit"], "node-hours")

    def test_allocations_in_unlike_hours_compare_as_core_hours(self) -> None:
        ranking = self.result("choose a.xml barbora salomon -n 16 --by cost")["ranking"]
        self.assertEqual([(row["machine"], round(row["cost"] * 3600)) for row in ranking],
                         [("salomon", 24 * 17), ("barbora", 36 * 17)])

    def test_gpus_are_called_and_billed_so(self) -> None:
        (self.folder / "kernel.xml").write_text(ON_A_GPU)
        self.assertIn("on 1 GPU, at a cost of 0.125 node-hours",
                      self.printed("choose kernel.xml karolina"))
        text = self.printed("sweep generic kernel.xml")
        self.assertIn("GPU-hours", text)
        self.assertIn("Energy (assumed)", text)

    def test_a_trace_has_its_ranks(self) -> None:
        (self.folder / "one.trace").write_text("0 init\n0 compute 2e11\n0 finalize\n")
        refusal = self.shell("archsim sweep karolina one.trace -n 1,512 2>&1; echo exit $?").stdout
        self.assertIn("a trace has the ranks that it was recorded with", refusal)
        self.assertIn("exit 1", refusal)

    def test_idle_ranks_stop_k_wave(self) -> None:
        sweep = self.result("sweep salomon kwave-mpi -D nx=512 -D ny=512 -D nz=512 -D nt=3000 "
                            "-n 24,240,264,288")
        self.assertRegex(sweep["series"][0]["why_stop"], "past 264 cores.*idle ranks")
        self.assertEqual(sweep["points"][3]["idle_processes"], 288 - 256)
        self.assertEqual(sweep["points"][0]["efficiency_high"], 1)

    def test_threads_and_processes_on_a_node_take_lists(self) -> None:
        points = self.result("sweep generic a.xml -n 16,24 --threads 1,16 --per-node 1,8")["points"]
        self.assertEqual([(p["threads"], p["per_node"], p["nodes"], p["makespan_s"])
                          for p in points if p["cores"] == 16],
                         [(1, 1, 16, 17), (1, 8, 2, 17), (16, 1, 1, 257 / 16),
                          (16, 8, 1, 257 / 16)])
        self.assertIn("whole processes", points[-1]["problem"])

    def test_algorithms_are_compared(self) -> None:
        sweep = self.result("sweep generic a.xml b.xml -n 4,16 -D work=64,512 -D load=16")
        self.assertEqual([(s["label"], s["fastest_s"], s["behind"]) for s in sweep["series"]],
                         [("algorithm=a work=64", 5, 1), ("algorithm=a work=512", 33, 6.6),
                          ("algorithm=b", 5, 1)])

    def test_measured_runs_go_to_their_series(self) -> None:
        (self.folder / "runs.csv").write_text("cores,Work,seconds\n4,64,20\n8,512,60\n4,9,1\n")
        command = "sweep generic a.xml -n 4,16 -D work=64,512 --runs runs.csv"
        sweep = self.result(command)
        self.assertEqual([(run["series"], run["fitted_s"]) for run in sweep["runs"]],
                         [("work=64", 17), ("work=512", None), (None, None)])
        self.assertIn("differs in Work", " ".join(sweep["notes"]))
        self.printed(command + " -o runs.svg")
        self.assertIn(">measured<", (self.folder / "runs.svg").read_text())

    def test_a_choice_says_at_which_count_it_prices(self) -> None:
        text = self.printed("choose a.xml salomon barbora -n 72,288")
        self.assertIn("each at its fastest count", text)
        self.assertIn("work=256", text)
        self.assertRegex(text, r"cheapest count.*\n.*\n +\w+ +72 ")
