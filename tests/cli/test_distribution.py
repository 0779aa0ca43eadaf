"""Pools and deferred transfers show in rankings, tables and reports."""

import csv

from harness import CommandTest

FARM = "generic farm -n 5 -D tasks=16 -D task_time=1s"


class Distribution(CommandTest):
    def test_a_sweep_ranks_chunk_sizes(self) -> None:
        ranking = self.result(f"sweep {FARM} -D chunk=16,3,4 -o ranks.csv")["ranking"]
        self.assertEqual([(row["place"], row["chunk"]) for row in ranking],
                         [(1, 4), (2, 3), (3, 16)])
        # Each chunk is one message out and one back, and four more end the pool.
        self.assertEqual([row["messages"] for row in ranking], [12, 16, 6])
        for row, seconds in zip(ranking, (4, 6, 16)):
            self.assert_close(row["efficiency"], 16 / (5 * seconds), 1e-4)
        rows = list(csv.DictReader(self.read("ranks.csv").splitlines()))
        self.assertEqual([row["chunk"] for row in rows], ["4", "3", "16"])

    def test_each_core_count_has_its_own_places(self) -> None:
        result = self.result("sweep generic balance -n 4,8 -D policy=block,stealing")
        self.assertEqual([(row["cores"], row["place"]) for row in result["ranking"]],
                         [(4, 1), (4, 2), (8, 1), (8, 2)])

    def test_a_run_reports_memory(self) -> None:
        result = self.result(f"run {FARM} -D chunk=4 -D result_size=0B -o a.html -o a.svg")
        worker = result["processes"][1]
        self.assertEqual(worker["peak_memory_bytes"], 4096)
        self.assert_close(worker["mean_memory_bytes"], 2.5 * 1024, 1e-4)
        self.assert_close(result["distribution"]["waiting_share"], 0.2, 1e-4)
        self.assertEqual(result["memory"][-1]["end_s"], result["makespan_s"])
        for name in ("a.html", "a.svg"):
            # A page has the plot a second time, for phones.
            self.assertEqual(self.read(name).count("Memory of a process over time"),
                             2 if name.endswith(".html") else 1)
