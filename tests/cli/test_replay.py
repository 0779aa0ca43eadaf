"""Replays of job logs that are small enough to work out by hand."""

import csv
import random
import xml.etree.ElementTree as tree
from typing import Any

from harness import CommandTest
from test_job_logs import causes, column

EPOCH = 1709539200  # 2024-03-04 08:00 UTC
FOURS = "-D sockets=1 -D cores_per_socket=4"


def job(submit: int, run: int, cores: int, limit: int = -1, wait: int = 0, hosts: str = "",
        memory: int = -1) -> str:
    nodes = f" {{{','.join(hosts)}}}" if hosts else ""
    return f"{submit} {wait} {run} {cores} -1 -1 -1 {limit} {memory} 1 1 1 1 1 1 -1 -1{nodes}\n"


class Replays(CommandTest):
    def replay(self, jobs: list[str], options: str, machine: str = "generic") -> Any:
        self.write("log", "".join(f"{i} {row}" for i, row in enumerate(jobs)))
        return self.result(f"jobs {machine} log {options}")

    def test_policies(self) -> None:
        # The last job fits beside the first two, but would hold up the third.
        jobs = [job(0, 10, 3, 10), job(0, 10, 2, 10), job(0, 10, 4, 10), job(0, 25, 1, 25)]
        for policy, starts in (("fcfs", [0, 10, 20, 30]), ("easy", [0, 10, 25, 0]),
                               ("conservative", [0, 10, 20, 30])):
            result = self.replay(jobs, f"-n 4 --policy {policy}")
            self.assertEqual(column(result, "start_s"), starts)
        self.assertEqual((result["mean_wait_s"], result["makespan_s"]), (15, 55))
        self.assert_close(result["utilisation"], 115 / 220)
        self.assert_close(result["mean_bounded_slowdown"], (1 + 2 + 3 + 55 / 25) / 4)

    def test_backfilling_goes_by_requested_time(self) -> None:
        jobs = [job(0, 10, 3, 10), job(0, 10, 4, 10), job(0, 1, 1, 11), job(0, 9, 1, 10)]
        self.assertEqual(column(self.replay(jobs, "-n 4 --policy easy"), "start_s"), [0, 10, 20, 0])

    def test_easy_keeps_memory_for_the_first_job(self) -> None:
        gib = 1 << 20
        jobs = [job(0, 10, 1, memory=4 * gib), job(0, 10, 1, memory=7 * gib),
                job(0, 50, 1, memory=2 * gib), job(0, 50, 1, memory=gib)]
        result = self.replay(jobs, "-n 4 -D memory=8GiB --policy easy")
        self.assertEqual(column(result, "start_s"), [0, 10, 20, 0])

    def test_whole_nodes(self) -> None:
        result = self.replay([job(0, 10, 1), job(0, 10, 1)], "-n 24 --policy fcfs", "salomon")
        self.assertEqual(column(result, "start_s"), [0, 10])

    def test_placements(self) -> None:
        jobs = [job(0, 5, 4), job(0, 50, 1), job(10, 5, 2)]
        for placement, node in (("first-fit", 0), ("spread", 0), ("pack", 1), ("energy", 1)):
            result = self.replay(jobs, f"-n 12 {FOURS} --placement {placement}")
            self.assertEqual(column(result, "nodes")[2], f"node[{node}]*2")
        result = self.replay([job(0, 5, 1)] * 3, f"-n 12 {FOURS} --placement spread")
        self.assertEqual(column(result, "nodes"), [f"node[{n}]*1" for n in range(3)])

    def test_spread_and_pack_match_a_sort_of_all_nodes(self) -> None:
        draw = random.Random(1)
        jobs = [(2 * i, 2 * draw.randint(1, 30) - 1, draw.randint(1, 9), draw.choice([1, 1, 3, 5]))
                for i in range(300)]
        for placement in "spread", "pack":
            held: list[tuple[int, int, int, int]] = []  # end, node, cores, GiB
            expected = []
            for now, run, left, core_gib in jobs:
                free, gib, off = [4] * 140, [8] * 140, [now > 10] * 140
                for end, node, cores, size in held:
                    free[node] -= cores * (end > now)
                    gib[node] -= size * (end > now)
                    off[node] &= now > end + 10
                slices = set()
                for node in sorted(range(140), key=lambda n: (
                        (-free[n], 0) if placement == "spread" else (free[n], off[n]))):
                    if cores := min(left, free[node], gib[node] // core_gib):
                        held.append((now + run, node, cores, cores * core_gib))
                        slices.add(f"node[{node}]*{cores}")
                        left -= cores
                expected.append(slices)
            rows = [job(now, run, cores, memory=size << 20) for now, run, cores, size in jobs]
            result = self.replay(rows, f"-n 560 {FOURS} -D memory=8GiB -D boot_time=0s --idle 10s "
                                       f"--placement {placement}")
            self.assertEqual([set(text.split("+")) for text in column(result, "nodes")], expected)

    def test_saving_and_its_part_from_power_off(self) -> None:
        jobs = [job(0, 1000, 2, hosts="aa"), job(0, 1000, 2, hosts="bb")]
        result = self.replay(jobs, f"{FOURS} --placement energy --exact --idle 100s")
        # 2 x 250 W; then 400 W beside a node that idles for 100 s and is off for 900 s.
        self.assertEqual([row["energy_j"] for row in result["schedules"]], [5e5, 5e5, 419000])
        self.assert_close(result["saving_pct"], 16.2)
        self.assert_close(result["power_off_saving_pct"], 16.2)
        self.assertEqual((result["exact"]["solved"], result["exact"]["worst_gap_pct"]), (2, 0))

    def test_case_15_a_killed_job(self) -> None:
        result = self.replay([job(0, 4, 8, 3)],
                             f"-n 8 {FOURS} -D full_power=203W --policy fcfs")
        self.assert_close(result["energy_j"], 1218)

    def test_case_16_shares_add_up(self) -> None:
        result = self.replay([job(0, 3520, 1), job(0, 3520, 1), job(0, 3520, 2)],
                             f"-n 4 {FOURS} -D full_power=217W")
        self.assertEqual(column(result, "energy_j"), [190960, 190960, 381920])
        self.assertEqual(result["energy_j"], 763840)

    def test_case_17_a_boot_changes_no_run_time(self) -> None:
        result = self.replay([job(0, 100, 4), job(2000, 100, 4)], f"-n 4 {FOURS} --power-off")
        self.assertEqual(column(result, "run_s"), [100, 100])
        self.assertEqual((result["boots"], result["added_wait_s"]), (1, 75))
        for part, joules in (("jobs", 80000), ("idle", 60000), ("off", 13000), ("boot", 37500)):
            self.assert_close(result["energy"][f"{part}_j"], joules)

    def test_case_18_nothing_fits(self) -> None:
        result = self.replay([job(0, 1, 9), job(5, 1, 8)],
                             "-n 4 --policy easy -o a.svg -o a.html -o a.csv -o a.h5")
        self.assertEqual((result["jobs"], result["refused"], result["energy_j"]), (0, 2, 0))
        self.assertIn("2 jobs refused", self.printed("jobs generic log -n 4"))

    def test_window(self) -> None:
        jobs = [job(EPOCH, 50, 1), job(EPOCH, 150, 4, wait=50), job(EPOCH + 90, 500, 2, wait=120),
                job(EPOCH + 300, 10, 1)]
        for window in ("--from 100 --to 5min", "--from 2024-03-04T08:01:40 --to 2024-03-04T08:05"):
            result = self.replay(jobs, f"-n 4 {FOURS} --policy fcfs {window}")
            self.assertEqual(causes(result), {"outside_window": 2})
            self.assertEqual(column(result, "wait_s"), [None, 110])
            self.assertEqual(result["energy_j"], 100 * 400 + 100 * 250)

    def test_loads_from_monitoring(self) -> None:
        # Job 0 runs alone at 3 of 4 cores, job 1 only beside it, and job 2 only beside job 1.
        jobs = [job(EPOCH, 1200, 4, hosts="aaaa"), job(EPOCH + 600, 600, 4, hosts="aabb"),
                job(EPOCH + 600, 600, 2, hosts="bb"), job(EPOCH, 600, 1, hosts="c")]
        rows = [f"{EPOCH + 60 * minute + 9},{load},{host}\n" for minute in range(20)
                for host, load in (("a", 3 + (minute >= 10)), ("b", 1.5 * (minute >= 10)))]
        self.write("load.csv", "loadClock,loadValue,loadComp\n" + "".join(rows))
        result = self.replay(jobs, "--monitoring load.csv")
        loads = dict(zip(column(result, "id"), column(result, "load")))
        for name, load in (("0", 0.75), ("1", 0.5), ("2", 0.25)):
            self.assert_close(loads[name], load, 1e-4)
        self.assertIsNone(loads["3"])
        # 11 cores idle at 100 W for 32, and each busy one adds 300 W for 32.
        self.assert_close(result["energy_j"], (11 * 1200 * 100 + 5100 * 300 + 600 * 300) / 32, 1e-4)
        for other, message in ((job(EPOCH, 9, 1), "names no hosts"),
                               (job(EPOCH, 600, 1, hosts="z"), "no load for any job")):
            self.write("log", f"1 {other}")
            self.assert_refused("jobs generic log --monitoring load.csv", 1, message)

    def test_outputs(self) -> None:
        self.write("log", "JobID|Start|Elapsed|NCPUS|NodeList\n"
                          "1<b>|2024-03-04T08:00:00|9:00|1|<i>\n")
        self.printed("jobs generic log --power-off -o a.svg -o a.html -o a.csv")
        words = set(tree.fromstring(self.read("a.svg")).itertext())
        self.assertLessEqual({"Jobs by node", "Load by node", "Power, W", "As logged", "Replayed",
                              "1<b>", "<i>"}, words)
        self.assertIn("Load by node", self.read("a.html"))
        self.assertNotIn("1<b>", self.read("a.html"))
        self.assertEqual([row["run_s"] for row in csv.DictReader(self.read("a.csv").split())],
                         ["540"])

    def test_faults(self) -> None:
        self.write("log.csv", f"1 {job(0, 10, 1)}")
        for options, status, message in (
                ("--exact", 2, "--exact goes with"),
                ("--column node=b", 2, "goes with --monitoring"),
                ("--from 5 --to 2", 2, "must lie before"), ("--from 1d", 1, "covers 0 s to 10 s"),
                ("--to 2024-01-01", 2, "which has no dates"), ("-n 99999999", 1, "at most 1000000"),
                ("-o log.csv", 2, "log.csv")):
            with self.subTest(options):
                self.assert_refused(f"jobs generic log.csv {options}", status, message)
        self.assert_refused("jobs duo.xml log.csv -n 99", 1, "has only")
        self.assert_refused("jobs duo.xml log.csv --power-off", 1, "states no power")
        self.assertIsNone(self.result("jobs duo.xml log.csv")["energy_j"])
