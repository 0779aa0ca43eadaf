"""Inputs on which a confident answer would be a wrong one."""

import math
from typing import Any

from harness import SOURCE, CommandTest

LAB = f"{SOURCE}/examples/tutorial/lab.xml"
HEAT = f"{SOURCE}/examples/tutorial/heat.xml"
FULL_PHYSICS = "-D nt=3000 -D nonlinear=1 -D absorbing=1 -D heterogeneous=1"
# The last of four waits of a mean `cost` ends after (1 + 1/2 + 1/3 + 1/4) times that.
SCATTERED = ('<param name="cost" default="1ms" fit="2"/><param name="steps" default="1e6"/>'
             '<process><repeat times="steps"><compute time="exponential(cost)"/><barrier/></repeat>'
             '</process>')


def cube(side: int) -> str:
    return f"-D nx={side} -D ny={side} -D nz={side}"


def width(run: Any) -> float:
    return math.log(run["interval_s"][1] / run["makespan_s"])


class Intervals(CommandTest):
    def test_timed_code_follows_the_cores_scalar_speeds(self) -> None:
        runs = {name: self.result(f"run {name} aco -n 4") for name in ("karolina", "anselm")}
        self.assert_close(runs["anselm"]["makespan_s"] / runs["karolina"]["makespan_s"],
                          2.15 / 1.40, 0.01)
        self.assertEqual({run["basis"] for run in runs.values()}, {"extrapolated"})
        self.assertRegex(self.printed("choose aco salomon karolina anselm -n 4"),
                         r"(?s)\n  karolina .*\n  salomon .*\n  anselm .*carried\s+over")

    def test_code_is_not_carried_to_the_machine_that_timed_it(self) -> None:
        self.write("a.xml", '<algorithm><provenance machine="salomon" scalar="1.77e9/s">'
                            '<measured of="model" factor="1.1"/>'
                            '<range name="procs" low="1" high="4"/></provenance>'
                            '<process><compute time="2s"/></process></algorithm>')
        home = self.result("run salomon a.xml -n 4")
        self.assertEqual((home["makespan_s"], home["basis"]), (2, "calibrated"))
        self.assert_close(width(home), 1.645 * math.log(1.1), 1e-3)
        beyond = self.result("run salomon a.xml -n 16")
        self.assertEqual(beyond["basis"], "extrapolated")
        self.assertGreater(width(beyond), 1.5 * width(home))
        self.assert_makespan("barbora a.xml -n 4", 2 * 1.77 / 2.04)

    def test_a_machines_measured_error_gives_an_interval(self) -> None:
        self.write("a.xml", '<algorithm><process><broadcast size="1GB"/></process></algorithm>')
        arguments = "a.xml -n 2 --per-node 1"
        self.assertEqual(self.result(f"run {LAB} {arguments}")["basis"], "datasheet")
        self.shell(f"""sed 's|</machine>|<provenance><measured of="bandwidth" factor="1.2"/>"""
                   f"""</provenance>&|' {LAB} > lab.xml""")
        run = self.result(f"run lab.xml {arguments}")
        self.assertEqual(run["basis"], "calibrated")
        self.assert_close(width(run), 1.645 * math.log(1.2), 0.01)

    def test_a_samples_scatter_does_not_hide_a_parameters_doubt(self) -> None:
        self.write("a.xml", '<algorithm><provenance><measured of="model" factor="1.01"/>'
                            f'</provenance>{SCATTERED}</algorithm>')
        self.assert_close(width(self.result("run generic a.xml -n 4")), 1.645 * math.log(2), 0.1)

    def test_faults_of_a_provenance_are_named(self) -> None:
        for inside, message in [('<range name="m" low="1" high="2"/>', "no parameter 'm'"),
                                ('<range name="procs" low="2" high="1"/>', "at least 2"),
                                ('<measured of="model" factor="0.1"/>', "at least 1"),
                                ('<assumed of="power"/><measured of="power"/>', "stated twice")]:
            self.write("a.xml", f"<algorithm><provenance>{inside}</provenance>"
                                '<process><compute time="2s"/></process></algorithm>')
            self.assert_refused("run generic a.xml", 1, "a.xml:1", message)


class Fits(CommandTest):
    def test_any_machines_computing_can_be_fitted(self) -> None:
        self.assertRegex(self.printed("fit anselm one-rank.trace one-rank.csv -o f.xml"),
                         r"outside\s+its\s+physical\s+range")
        run = self.result("run anselm one-rank.trace --calibration f.xml")
        self.assert_close(run["makespan_s"], 2.265, 0.005)

    def test_a_sampled_loop_is_fitted_through_its_scatter(self) -> None:
        self.write("a.xml", f"<algorithm>{SCATTERED}</algorithm>")
        step_s = 3e-3 * 25 / 12
        self.write("runs.csv", "steps,cores,seconds\n" + "".join(
            f"{steps},4,{steps * step_s}\n" for steps in (1e6, 2e6, 4e6)))
        self.shell("archsim fit generic a.xml runs.csv -o f.xml")
        run = self.result("run generic a.xml -n 1 --calibration f.xml")
        self.assert_close(run["makespan_s"], 3000, 0.03)

    def test_no_interval_leaves_out_runs_that_the_fit_cannot_reach(self) -> None:
        self.assertIn("cannot reach its own runs", self.printed(
            "fit anselm one-rank.trace one-rank.csv -D slowdown.compute=1 -o f.xml"))
        run = self.result("run anselm one-rank.trace --calibration f.xml")
        self.assertLess(run["interval_s"][0], 2.26)

    def test_runs_on_one_node_say_nothing_of_the_network_or_of_another_model(self) -> None:
        self.shell(f"archsim fit {LAB} {HEAT} heat-1node.csv -o f.xml")
        self.shell(f"sed 's/16B/1600B/' {HEAT} > heavier.xml")
        self.shell(f"sed 's/<process>/<!-- a remark --> &/; s/Jacobi/My/' {HEAT} > same.xml")
        for arguments, basis, note in [("same.xml", "calibrated", ""),
                                       ("same.xml --per-node 1", "extrapolated", "the network"),
                                       ("heavier.xml", "extrapolated", "has been edited")]:
            run = self.result(f"run {LAB} {arguments} -n 8 --calibration f.xml")
            self.assertEqual(run["basis"], basis)
            self.assertIn(note, " ".join(run["notes"]))

    def test_the_interval_spans_two_causes_that_fit_equally(self) -> None:
        """On one or two cores, 10 s may be 2.5 times the arithmetic or twice the traffic."""
        self.write("a.xml", '<algorithm><param name="n" default="1"/><process>'
                            '<compute count="n * 4e10 / procs" bytes="n * 50GB / procs"/>'
                            '</process></algorithm>')
        self.write("runs.csv", "n,cores,seconds\n1,1,10\n2,1,20.1\n1,2,5\n2,2,9.95\n")
        self.assertRegex(self.printed(f"fit {LAB} a.xml runs.csv -o f.xml"),
                         r"(?s)two causes equally well.*unexplained")
        low_s, high_s = self.result(f"run {LAB} a.xml -n 8 --calibration f.xml")["interval_s"]
        self.assertLess(low_s, 10 / 8)  # arithmetic scales to eight cores,
        self.assertGreater(high_s, 10 / 4)  # and traffic fills the bus at four

    def test_a_calibration_of_the_first_release_asks_to_be_made_again(self) -> None:
        self.write("f.xml", '<calibration version="1" machine="lab" algorithm="heat" runs="3">'
                            '<parameter name="gone" value="2" factor="1.1" prior="1" '
                            'prior-factor="3"/></calibration>')
        run = self.result(f"run {LAB} {HEAT} --calibration f.xml")
        self.assertEqual(run["basis"], "extrapolated")
        self.assertIn("fit its runs again", " ".join(run["notes"]))


class Plans(CommandTest):
    def test_an_unmeasured_network_is_in_the_walltime(self) -> None:
        choice = self.result("plan karolina blocks-net.xml -n 256")["choice"]
        slower = self.result("run karolina blocks-net.xml -n 256 -D net_bandwidth=9.6GB/s")
        self.assertEqual(choice["basis"], "extrapolated")
        self.assertGreater(choice["bound_s"], slower["makespan_s"])

    def test_a_walltime_covers_rare_stalls(self) -> None:
        """Ten stalls of 600 s are expected, and over 18 come once in 140 runs (Poisson)."""
        choice = self.result("plan salomon rare.xml -n 4")["choice"]
        self.assert_close(choice["makespan_s"], 16000, 0.08)
        self.assertTrue(10000 + 18 * 600 < choice["bound_s"] < 30000, choice["bound_s"])

    def test_one_run_far_off_the_model_does_not_set_the_walltime(self) -> None:
        job = f"plan salomon kwave-omp {cube(512)} {FULL_PHYSICS}"
        alone = self.result(job)["choice"]["walltime_s"]
        self.shell("archsim runs add salomon kwave-omp minutes.csv")
        plan = self.result(job)
        self.assertEqual(plan["choice"]["walltime_s"], alone)
        self.assertIn("is left out", " ".join(plan["notes"]))

    def test_runs_that_say_too_little_lead_to_a_benchmark(self) -> None:
        self.shell(f"archsim runs add salomon {HEAT} heat-small.csv")
        plan = self.result(f"plan salomon {HEAT} -n 96 -D n=40000 -D steps=100000")
        self.assertIsNone(plan.get("choice"))
        self.assertIn("benchmark", plan)

    def test_the_system_needs_memory_too(self) -> None:
        self.assert_refused(f"plan anselm kwave-omp {cube(864)}", 1, "what the system needs")
