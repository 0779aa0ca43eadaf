"""Inputs of the kinds that have broken other simulators."""

import os
import random

from harness import CommandTest


class Cases(CommandTest):
    def program(self, statements: str) -> str:
        self.write("program.xml", f"<algorithm><process>{statements}</process></algorithm>")
        return "program.xml"

    def makespan(self, arguments: str) -> float:
        return float(self.result(f"run {arguments}")["makespan_s"])

    def test_a_sampled_loop_scales_the_counts_of_its_pool(self) -> None:
        program = self.program('<repeat times="1000"><pool tasks="40" policy="fixed">'
                               '<compute time="1ms"/><input size="1MB"/></pool></repeat>')
        whole, sampled = (self.result(f"run generic {program} -n 5 {option}")["distribution"]
                          for option in ("--no-fold", "--sample-loops 20"))
        self.assertEqual(sampled["tasks"], 40 * 1000)
        for total in ("control_messages", "mean_memory_bytes"):
            self.assert_close(sampled[total], whole[total], 0.01)

    def test_a_memory_bound_operation_in_any_units(self) -> None:
        duo = self.read("duo.xml")
        for rate, bandwidth, count, size in [("1T/s", "100GB/s", "1e9", "1GB"),
                                             ("1000 Gflop/s", "800Gb/s", "1G", "1000 MB"),
                                             ("1e12/s", "0.1TB/s", "1000000000", "1e9B")]:
            with self.subTest(rate):
                self.write("fast.xml", duo.replace("1G/s", rate).replace("100GB/s", bandwidth))
                run = "fast.xml -n 1 " + self.program(f'<compute count="{count}" bytes="{size}"/>')
                self.assert_makespan(run, 0.01)
                self.assertIn("memory-bound", self.printed(f"run {run}").lower())

    def test_sizes_pass_32_bits_smoothly(self) -> None:
        self.write("gather.xml", '<algorithm><param name="size" default="1B"/>'
                   '<process><allgather size="size"/></process></algorithm>')
        sizes = [2**power + step for power in (31, 32) for step in (-1, 0, 1)] + [6_500_000_000]
        listed = ",".join(f"{size}B" for size in sizes)
        sweep = f"sweep duo.xml gather.xml -n 2 --per-node 1 -D size={listed}"
        points = self.result(sweep)["points"]
        self.assertEqual(len(points), len(sizes))
        for size, point in zip(sizes, points):
            self.assert_close(point["makespan_s"], size / 1e9, 1e-12)

    def test_a_subgroups_collective_before_everyones(self) -> None:
        statements = ('<group name="upper" where="rank gt 3"/>'
                      '<if test="rank != {}"><allreduce group="upper" size="1MB"/></if>'
                      '<allgather size="1MB"/>')
        # The wire has to carry each node's four blocks.
        self.assertGreaterEqual(self.makespan(f"duo.xml {self.program(statements.format(8))} -n 8"),
                                0.004)
        self.assert_refused(f"run duo.xml {self.program(statements.format(7))} -n 8", 1,
                            "deadlock", "waits for rank 7", "program.xml:1")

    def test_a_large_all_to_all_stays_small(self) -> None:
        program = self.program('<alltoall size="1kB"/>')
        process = self.start(f"run salomon {program} -n 2048")
        _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0)
        self.assertLess(usage.ru_maxrss, 200 << 10)  # KiB; 4 million separate flows would pass it

    def test_no_transfer_beats_its_narrowest_link(self) -> None:
        draws = random.Random(1)
        for nodes in (2, 3, 17, 64, 500):
            size = draws.randrange(10**9)
            program = self.program(f'<parallel><send to="(rank + 1) % procs" size="{size}B"/>'
                                   '<receive from="(rank - 1) % procs"/></parallel>')
            time_s = self.makespan(f"salomon {program} -n {nodes} --per-node 1")
            self.assertGreaterEqual(time_s, size / 7e9)  # FDR InfiniBand signals at 56 Gb/s

    def test_time_follows_size_over_bandwidth(self) -> None:
        apart = "duo.xml send.xml -n 2 --per-node 1"
        self.assert_makespan(f"{apart} -D wire=2GB/s", 0.05)
        self.assert_makespan(f"{apart} -D size=200MB", 0.2)

    def test_an_element_that_nothing_reaches(self) -> None:
        island = '<memory name="island" capacity="1GB"/></machine>'
        self.write("broken.xml", self.read("duo.xml").replace("</machine>", island))
        self.assert_refused("show broken.xml", 1, "broken.xml:12: ", "island")
