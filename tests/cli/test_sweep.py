"""Sweeps and choices as users ask for them: costs, lists, several algorithms and measured runs."""

import json
import re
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

    def test_measured_runs_are_read_as_fit_reads_them(self) -> None:
        self.write("runs.csv", "nodes,Dauer\n2,7\n")
        command = "sweep salomon a.xml -n 24,48 --runs runs.csv --column seconds=Dauer"
        for options, cores in ("", 48), ("--per-node 12", 24):
            done = self.shell(f"archsim {command} {options} --json")
            self.assertEqual(json.loads(done.stdout)["runs"][0]["cores"], cores)

    def test_a_queue_that_ends_the_search_is_named(self) -> None:
        self.write("m.xml", '<machine name="m"><include file="salomon"/><use part="salomon"/>'
                            '<batch scheduler="pbs" charge="2" unit="GBP">'
                            '<queue name="q" nodes="3"/></batch></machine>')
        self.assertIn("no more than 3 nodes were tried, the limit of the widest open queue",
                      " ".join(self.result("sweep m.xml a.xml")["notes"]))
        for cores, remark in (72, ""), (96, "no open queue takes so many nodes"):
            ranking = self.result(f"choose a.xml m.xml -n {cores}")["ranking"]
            self.assertEqual(ranking[0]["remark"] or "", remark)
        self.assertIn("Cost (GBP)", self.printed("choose a.xml m.xml -n 72"))
        self.assertNotIn("Cost (", self.printed("choose a.xml m.xml karolina -n 72"))

    def test_close_steps_are_marked_at_round_numbers(self) -> None:
        self.write("loop.xml", '<algorithm name="loop"><process><repeat times="400">'
                               '<compute time="1s"/></repeat></process></algorithm>')
        chart = self.printed("run generic loop.xml -n 1 --no-fold --format svg")
        self.assertEqual(re.findall(r">step (\d+)<", chart)[:4], ["1", "50", "100", "150"])

    def test_a_note_keeps_off_its_curve(self) -> None:
        """Efficiency is 96% up to its fall to 74%, which is where a note above that would be."""
        self.write("fall.xml", '<algorithm name="fall"><process><compute time="(procs == 1 ? 100s '
                               ': procs lt 32 ? 104s : 135s) / procs"/></process></algorithm>')
        chart = self.printed("sweep generic fall.xml -n 1..32*2 --format svg")
        tick, note = (re.findall(rf' y="([\d.]+)" text-anchor="end"[^>]*>{text}', chart)[0]
                      for text in ("80%", "below 80%"))
        self.assertGreater(float(note), float(tick))
