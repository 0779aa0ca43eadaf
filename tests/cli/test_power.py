"""The power command, and joules in run, sweep and choose."""

import math
import random
from collections.abc import Callable

from harness import CommandTest

# The models of Trnik (2018), with x a node's load average.
LAWS: dict[str, Callable[[float], float]] = {
    "linear": lambda x: 3.5075 * x + 142.966,
    "logarithmic": lambda x: 40.2216 * math.log(x) + 100.015,
    "cubic": lambda x: 0.0016 * x**3 - 0.2056 * x**2 + 9.2016 * x + 112.125,
    "power-law": lambda x: 106.106 * math.pow(x, 0.2354),
    "monotone": lambda x: 150 + 50 * math.tanh(x - 8),
}
NODE = """<machine name="{name}"><part name="node"><memory name="ram"/>
<arithmetic name="core" count="4"><op name="flop" rate="{rate}"/></arithmetic>
<link from="core[*]" to="ram"/>{power}</part>
<topology kind="star"><use part="node" count="4"/><link/></topology></machine>"""
WORK = """<algorithm name="work"><process><compute count="1e9 * (2 + 16 / procs)"/></process>
</algorithm>"""


class Fits(CommandTest):
    def table(self, header: str, rows: list[tuple[float, float]]) -> None:
        self.write("t.csv", "".join([f"{header}\n", *(f"{x},{y}\n" for x, y in rows)]))

    def exports(self) -> None:
        """Watts are 100 + 10 x. Power is in Prague's time, an hour ahead."""
        minutes = [(node, minute, (minute * 7 + node * 3) % 12)
                   for minute in range(30) for node in (1, 2)]
        self.write("load.csv", "loadClock,loadValue,loadComp\n" + "".join(
            f"2017-11-29 14:{minute:02}:{second}.000 UTC,{x + step},comp0{node}\n"
            for node, minute, x in minutes for second, step in ((10, 0), (40, 2))))
        self.write("power.csv", "powerHostname,powerTimestamp,powerReading\n" + "".join(
            f"comp0{node},2017-11-29T15:{minute:02}:05,{110 + 10 * x}.00 W\n"
            for node, minute, x in minutes))

    def test_each_model_wins_on_its_own_kind(self) -> None:
        for name, law in LAWS.items():
            self.table("load,watts", [(x / 8, law(x / 8)) for x in range(4, 129)])
            fit = self.result("power t.csv -n 16")
            self.assertEqual(fit["best"], name)
            self.assertEqual({model["name"] for model in fit["models"]}, set(LAWS))
            self.assertLess(fit["error_pct"], 3 if name == "monotone" else 1e-2)
            self.assert_close(fit["full_w"], law(16), 1e-2 if name == "monotone" else 1e-6)

    def test_the_error_is_the_noise_and_strays_do_not_pull(self) -> None:
        draw = random.Random(1)
        loads = [draw.uniform(0, 100) for _ in range(12000)]
        self.table("load_pct,watts", [
            (x, (100 + 2 * x) * (2 if i % 50 == 0 else draw.uniform(0.96, 1.04)))
            for i, x in enumerate(loads)])
        fit = self.result("power t.csv")
        self.assertEqual(fit["points"], 12000)
        self.assert_close(fit["error_pct"], 0.98 * 2 + 0.02 * 50, 0.05)
        self.assert_close(fit["idle_w"], 100, 0.02)
        self.assert_close(fit["full_w"], 300, 0.02)

    def test_the_error_is_of_points_left_out(self) -> None:
        """Lines through two points give 0 for 100, 150 for 100, and 100 for 200."""
        self.table("load,watts", [(0, 100), (1, 100), (2, 200)])
        errors = {m["name"]: m["error_pct"] for m in self.result("power t.csv")["models"]}
        self.assert_close(errors["linear"], (100 + 50 + 50) / 3, 1e-6)
        self.assertIsNone(errors["cubic"])

    def test_a_total_is_no_point_and_a_day_number_no_time(self) -> None:
        self.write("t.csv", "host,load,watts\na,1,110\na,2,120\na,3,130\nTotal,6,360\n")
        self.assertEqual(self.result("power t.csv")["points"], 3)
        self.write("t.csv", "time,node,load,watts\n45352,a,1,110\n45353,a,2,120\n")
        self.assert_refused("power t.csv", 1, "a spreadsheet's day numbers")

    def test_exports_are_averaged_and_joined(self) -> None:
        self.exports()
        fit = self.result("power load.csv power.csv --timezone Europe/Prague -o p.svg -o p.html")
        self.assertEqual((fit["best"], fit["rows"], fit["points"]), ("linear", 180, 60))
        self.assertEqual((fit["error_pct"], fit["full_load"]), (0, 12))
        self.assert_close(fit["full_w"], 220)
        self.assertIn("power idle=", self.read("p.html"))
        one = self.result("power power.csv load.csv --timezone +01:00 --nodes '*2'")
        self.assertEqual([(n["name"], n["minutes"]) for n in one["nodes"]], [("comp02", 30)])
        self.assert_refused("power load.csv power.csv", 1, "no node has both", "--timezone",
                            "Power runs from 2017-11-29 15:00:00 UTC")

    def test_headers_and_units(self) -> None:
        self.write("t.csv", "loadTime;loadComp;loadValueRound;powerValueRound\n" + "".join(
            f"29.11.2017 14:2{x}:00;comp06;{x},5000;1{x}5,000\n" for x in range(6)))
        self.assert_close(self.result("power t.csv -n 8")["full_w"], 180)
        self.write("t.csv", "Busy,Input Power (kW)\n0 %,0.1\n25%,0.15\n50%,200 W\n75%,n/a\n")
        fit = self.result("power t.csv --column load=busy --column 'watts=Input Power (kW)'")
        self.assertEqual((fit["load"], fit["gaps"]), ("percent", 1))
        self.assert_close(fit["full_w"], 300)
        for header, unit in (("CPU_Utilization,powerWatts", 1), ("cpu_usage,power_kw", 1e-3),
                             ("cpu_percent,Power Consumption (W)", 1)):
            self.write("t.csv", f"{header}\n" + "".join(f"{x},{(100 + x) * unit:g}\n"
                                                        for x in range(0, 101, 20)))
            self.assert_close(self.result("power t.csv")["full_w"], 200)
        for name, base in (("a.csv", 0), ("b.csv", 100)):
            self.write(name, "clock,value\n" + "".join(f"{60 * x},{base + x}\n" for x in range(9)))
        fit = self.result("power a.csv b.csv --column a.csv:load=value --column b.csv:watts=value")
        self.assert_close(fit["idle_w"], 100)
        self.assertIn("taken to be of one node", "".join(fit["notes"]))
        self.assert_refused("power a.csv b.csv --column load=value --column watts=value", 1,
                            "a.csv:1: column 'value' is given two roles")

    def test_exporters_on_two_ports_are_one_node(self) -> None:
        for name, port, base in (("load", 9100, 0), ("watts", 9290, 100)):
            self.write(name, f"time,instance,{name}\n" + "".join(
                f"{1700000000 + 60 * x},{node},{base + x}\n" for x in range(4)
                for node in (f"n1:{port}", f"10.0.0.7:{port}", "fe80::1", "fe80::2")))
        nodes = self.result("power load watts")["nodes"]
        self.assertEqual([(node["name"], node["minutes"]) for node in nodes],
                         [("n1", 4), ("10.0.0.7", 4), ("fe80::1", 4), ("fe80::2", 4)])

    def test_the_fragment_goes_into_a_machine(self) -> None:
        self.table("load,watts", [(x, 100 + 50 * math.sqrt(x)) for x in (0, 1, 2, 3, 4) * 20])
        self.printed("power t.csv -o p.xml")
        self.write("m.xml", NODE.format(name="m", rate="1G/s", power=self.read("p.xml")))
        self.write("work.xml", WORK)
        self.assert_close(self.result("run m.xml work.xml -n 1")["energy_j"], 18 * 150, 1e-3)
        self.assert_close(self.result("run m.xml work.xml -n 4")["energy_j"], 6 * 200, 1e-3)

    def test_measured_series(self) -> None:
        errors = [self.result(f"power {self.shared(f'data/power/{name}.csv')}")["error_pct"]
                  for name in ("opteron-6234-data-caching", "xeon-e5-2650-data-analytics",
                               "xeon-e5-2650-data-caching", "xeon-e5-2650-web-search")]
        self.assertLess(sum(errors) / len(errors), 3.5)

    def test_refusals(self) -> None:
        good = "load,watts\n1,100\n2,110\n3,120\n"
        for text, options, status, message in (
            ("load,watts\n", "", 1, "no readings under the header"),
            ("load,volts\n1,2\n", "", 1, "no column 'watts'; the table has 'load', 'volts'"),
            ("a,b\n1,2\n", "", 1, "Other headers need --column"),
            ("load_pct,watts\n800,300\n", "", 1, "t.csv:2: a load of 800% is more than"),
            ("utilisation,watts\n0,90\n0.5,150\n1,200\n", "", 1, "shares from 0 to 1"),
            ("watts\n1\n", "", 1, "no column 'load_pct'"),
            ("node,watts\na,1\n", "", 1, "no column 'time'"),
            ("time,watts\n60,1\n", "", 1, "no readings of load"),
            ("time,node,load\n1/2/2017,a,1\n", "", 1, "t.csv:2: '1/2/2017' is not a date"),
            ("load,watts\n1,100\n2,1 s\n", "", 1, "t.csv:3:"),
            ("load,watts\n1,100\n2%,110\n", "", 1, "t.csv:3: this load is in per cent"),
            ("load,watts\n1,100\n1,110\n1,120\n", "", 1, "too few different loads"),
            ("load,watts\n1,120\n2,110\n3,100\n", "-o p.xml", 1, "falls as the load rises"),
            (good, "--nodes x", 1, "no node matches 'x'"),
            (good, "--column time=when", 1, "no table has that header"),
            (good, "--column volts=x", 2, "write ROLE=HEADER"),
            (good, "--timezone Mars", 2, "not a time zone"),
            (good, "-o t.csv", 2, "t.csv"),
        ):
            with self.subTest(message):
                self.write("t.csv", text)
                self.assert_refused(f"power t.csv {options}", status, message)
        self.shell("gzip t.csv")
        self.assert_refused("power t.csv.gz", 1, "t.csv.gz: the file is packed; give <(zcat")


class Joules(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("work.xml", WORK)
        for name, rate, power in (("hot", "2G/s", '<power idle="100W" full="900W"/>'),
                                  ("cool", "1G/s", '<power idle="100W" full="200W"/>'),
                                  ("mute", "9G/s", "")):
            self.write(f"{name}.xml", NODE.format(name=name, rate=rate, power=power))

    def test_sweep(self) -> None:
        points = self.result("sweep cool.xml work.xml -n 1,4,16")["points"]
        for point, joules in zip(points, (18 * 125, 6 * 200, 3 * 800), strict=True):
            self.assert_close(point["energy_j"], joules)

    def test_choose(self) -> None:
        choice = self.result("choose work.xml mute.xml hot.xml cool.xml --by energy")
        self.assertEqual([(r["machine"], r["cores"], r["energy_j"]) for r in choice["ranking"]],
                         [("cool", 4, 1200), ("hot", 4, 2700), ("mute", 16, None)])
        self.assertIn("cool takes the least energy: 1.20 kJ", choice["answer"])
        self.assertEqual(choice["ranking"][2]["remark"], "states no power")
        hurried = self.result("choose work.xml hot.xml cool.xml --by energy --deadline 4.1")
        self.assert_close(hurried["ranking"][0]["energy_j"], 4 * 400)
        self.assert_refused("choose work.xml mute.xml --by energy", 1, "no machine states its")

    def test_no_power_stated(self) -> None:
        self.assertIsNone(self.result("run mute.xml work.xml")["energy_j"])
        self.assertNotIn("Energy", self.printed("run mute.xml work.xml"))
        self.assertNotIn("Energy", self.printed("sweep mute.xml work.xml -n 1,2"))

    def test_power_does_not_widen_a_calibrated_time(self) -> None:
        self.printed("fit generic amdahl.xml runs.csv -o c.xml")
        run = "run generic amdahl.xml -n 4 --calibration c.xml"
        changed = self.result(f"{run} -D pue=1.3 -D idle_power=150W -D boot_time=1s")
        self.assertEqual(changed["interval_s"], self.result(run)["interval_s"])

    def test_totals_add_up_with_samples(self) -> None:
        run = self.result("run generic measured.xml -n 4 -D pue=1.25 --samples 20")
        parts = run["energy"]
        self.assertNotEqual(run["makespan_s"], run["noiseless_s"])
        self.assert_close(parts["idle_j"], 100 * run["makespan_s"])
        self.assert_close(run["energy_j"], 1.25 * (parts["idle_j"] + parts["load_j"]))
        self.assert_close(run["energy_j"], parts["idle_j"] + parts["load_j"] + parts["site_j"])
