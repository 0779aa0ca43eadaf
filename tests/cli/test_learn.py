"""`learn`: models of made-up programs against replays of larger runs, and one real program."""

import itertools
import json
import math
import random
import unittest
import zlib
from typing import Any, Callable, Optional

from harness import BUILD, SOURCE, CommandTest
from test_record import MPIRUN

SLOW = "-D net_bandwidth=0.6GB/s -D net_latency=22us --per-node 4"


class Rank:
    """Writes the actions of one rank. A call's site is its name."""

    def __init__(self, rank: int, procs: int, phases: dict[str, int], groups: list[Any]) -> None:
        self.rank, self.procs, self.phases, self.groups = rank, procs, phases, groups
        self.lines: list[str] = []
        self.seconds, self.started, self.group = 0.0, 0, 0
        self.open: list[int] = []

    def work(self, seconds: float) -> None:
        self.seconds += seconds

    def call(self, site: str, action: str, members: Optional[list[int]] = None) -> None:
        phase = self.phases.setdefault(site, len(self.phases) + 1)
        self.lines.append(f"compute {round(self.seconds * 1e9)} {phase}")
        self.seconds = 0
        if members and members not in self.groups:
            self.groups.append(members)
        group = self.groups.index(members) + 1 if members else 0
        self.lines += [f"within {group}"] * (group != self.group) + [action]
        self.group = group

    def message(self, site: str, verb: str, peer: Optional[int], size: float = 0) -> None:
        if peer is not None and peer != self.rank:
            self.call(site, f"{verb} {peer} 0 {round(size)}")
            self.open += [self.started] * (verb[0] == "i")
            self.started += verb[0] == "i"

    def wait(self, site: str) -> None:
        while self.open:
            self.call(site, f"await {self.open.pop(0)}")

    def grid(self, dimensions: int) -> list[int]:
        """As MPI_Dims_create, with the axis along which ranks count first, first."""
        sizes, rest = [], self.procs
        for left in range(dimensions, 0, -1):
            sizes.append(max(d for d in range(1, rest + 1) if rest % d == 0 and d**left <= rest))
            rest //= sizes[-1]
        return sizes

    def beside(self, steps: tuple[int, ...], wraps: bool = False) -> Optional[int]:
        peer, stride = 0, 1
        for size, step in zip(self.grid(len(steps)), steps):
            at = self.rank // stride % size + step
            if not wraps and not 0 <= at < size:
                return None
            peer += at % size * stride
            stride *= size
        return peer


def blocks(r: Rank, n: int, steps: int) -> None:
    """n^3 cells for each rank, 26 neighbours, and a check in every fifth step."""
    r.work(3e-8 * n**3)
    r.call("input", "bcast 400")
    for step in range(steps):
        ways = [way for way in itertools.product((-1, 0, 1), repeat=3) if any(way)]
        for way in ways:
            r.message(f"post{way}", "irecv", r.beside(way))
        r.work(2e-8 * n**3)
        for way in ways:
            r.message(f"send{way}", "isend", r.beside(way), 24 * (n + 1) ** way.count(0))
        r.wait("wait")
        if step % 5 == 4:
            r.work(1e-8 * n**3)
            r.call("check", "allreduce 8 0")


def torus(r: Rank, n: int, steps: int) -> None:
    """An n x n grid that wraps round, whose halos travel during the work."""
    width, height = (n / size for size in r.grid(2))
    for _ in range(steps):
        for way in (1, 0), (-1, 0), (0, 1), (0, -1):
            r.message("post", "irecv", r.beside((-way[0], -way[1]), True))
            r.message("send", "isend", r.beside(way, True), 80 * (height if way[0] else width))
        r.work(2e-9 * width * height)
        r.wait("wait")
        r.work(1e-9 * width * height)
        r.call("norm", "allreduce 8 0")


def ghosts(r: Rank, n: int, steps: int, cell: int = 1) -> None:
    """n^3 points. Halos of whole cells go along one axis after the other, with the ghosts that
    have arrived. The first four steps cost half."""
    edges = [n / size for size in r.grid(3)]
    for step in range(steps):
        extents = list(edges)
        for axis in range(3):
            depth = edges[axis] / (edges[axis] // cell) if cell > 1 else 1
            for sign in 1, -1:
                way = tuple(sign * (other == axis) for other in range(3))
                r.message("post", "irecv", r.beside(tuple(-part for part in way), True))
                r.message("send", "send", r.beside(way, True),
                          100 * depth * math.prod(extents) / extents[axis])
                r.wait("wait")
            extents[axis] += 2 * depth
        r.work(1e-6 * math.prod(edges) * (0.5 if step < 4 else 1))
        r.call("energy", "allreduce 8 0")


def cells(r: Rank, n: int, steps: int) -> None:
    ghosts(r, n, steps, 4)


def turns(r: Rank, n: int, steps: int) -> None:
    """n items in a row. Even ranks send first, and rank 0 has a serial part."""
    for _ in range(steps):
        r.work(1e-8 * n / r.procs + (r.rank == 0) * 2e-9 * n)
        for way in 1, -1:
            for verb in ("send", "recv")[::1 - 2 * (r.rank % 2)]:
                r.message(f"{verb}{way}{r.rank % 2}", verb,
                          r.beside((way if verb == "send" else -way,)), 8000)
        r.message("report", "send", 0, 800)
        for other in range(r.procs * (r.rank == 0)):
            r.message("collect", "recv", other)


def pencils(r: Rank, n: int, steps: int) -> None:
    across, down = r.grid(2)
    row = [r.rank // across * across + i for i in range(across)]
    column = [r.rank % across + across * i for i in range(down)]
    for _ in range(steps):
        for site, members in ("rows", row), ("columns", column):
            r.work(4e-9 * n**3 / r.procs)
            r.call(site, f"alltoall {round(16 * n**3 / r.procs / len(members))} 0", members)


def pairwise(r: Rank, n: int, steps: int) -> None:
    for _ in range(steps):
        r.work(1e-8 * n * n / r.procs)
        for distance in range(1, r.procs):
            r.message("swap", "isend", (r.rank + distance) % r.procs, 8 * n * n / r.procs**2)
            r.message("swap", "recv", (r.rank - distance) % r.procs)
            r.wait("swap")


def wavefront(r: Rank, n: int, steps: int) -> None:
    width, height = (n / size for size in r.grid(2))
    for _ in range(steps):
        for dy, dx, _ in itertools.product((1, -1), (1, -1), range(3)):
            r.message("from x", "recv", r.beside((-dx, 0)))
            r.message("from y", "recv", r.beside((0, -dy)))
            r.work(1e-7 * width * height)
            r.message("to x", "send", r.beside((dx, 0)), 48 * height)
            r.message("to y", "send", r.beside((0, dy)), 48 * width)
        r.call("flux", "allreduce 8 0")


def mesh(r: Rank, n: int, steps: int) -> None:
    """A torus whose ranks are numbered at random."""
    names = list(range(r.procs))
    random.Random(r.procs).shuffle(names)
    cell = Rank(names.index(r.rank), r.procs, {}, [])
    for _ in range(steps):
        r.work(1e-8 * n * n / r.procs)
        for way in (1, 0), (-1, 0), (0, 1), (0, -1):
            peer = names[cell.beside(way, True) or 0]
            r.message("post", "irecv", peer)
            r.message("send", "isend", peer, 64 * n / math.sqrt(r.procs))
        r.wait("wait")


def levels(r: Rank, n: int, steps: int, far: bool = False) -> None:
    """Multigrid on n x n points for each rank. If `far`, the coarsest levels link all ranks."""
    for _ in range(steps):
        for level in range(round(math.log2(n * n * r.procs) / 2)):
            peers = [r.beside(way) for way in itertools.product((-1, 0, 1), repeat=2)]
            for peer in range(r.procs) if far and n >> level < 2 else peers:
                r.message("post", "irecv", peer)
                r.message("send", "isend", peer, 800)
            r.wait("wait")
            r.work(1e-8 * (n >> level) ** 2)
        r.work(2e-9 * n * n)
        r.call("residual", "allreduce 8 0")


def far_levels(r: Rank, n: int, steps: int) -> None:
    levels(r, n, steps, True)


def relay(r: Rank, n: int, steps: int) -> None:
    """One rank works at a time."""
    for _ in range(steps):
        for worker in range(r.procs):
            r.work(1e-6 * n * (r.rank == worker))
            r.call("turn", "barrier")


Program = Callable[[Rank, int, int], None]
Run = tuple[int, int, int]  # ranks, n, steps


class Learning(CommandTest):
    def record(self, name: str, program: Program, run: Run, labels: str = "n steps") -> str:
        procs, n, steps = run
        phases: dict[str, int] = {}
        groups: list[list[int]] = []
        ranks = [Rank(rank, procs, phases, groups) for rank in range(procs)]
        for rank in ranks:
            program(rank, n, steps)
            rank.call("end", "finalize")
        lines = ["0 version 2", "0 timed 1000000000 2000000000 desk"]
        lines += [f"0 label {label} {value}" for label, value in zip(labels.split(), run[1:])]
        lines += [f"0 phase {number} {zlib.crc32(site.encode())} 0 {program.__name__}"
                  for site, number in phases.items()]
        lines += [f"0 group {i + 1} {' '.join(map(str, group))}" for i, group in enumerate(groups)]
        lines += [f"{rank.rank} {line}" for rank in ranks for line in rank.lines]
        self.write(name, "\n".join(lines) + "\n")
        return name

    def learn(self, program: Program, runs: list[Run], labels: str = "n steps",
              options: str = "") -> Any:
        names = [self.record(f"{i}.trace", program, run, labels) for i, run in enumerate(runs)]
        return self.result(f"learn {' '.join(names)} -o model.xml {options}")

    def assert_predicts(self, program: Program, run: Run, time: float = 0.03,
                        traffic: float = 0.005, machine: str = SLOW) -> None:
        self.record("large", program, run)
        replay = self.result(f"run karolina large {machine}")
        model = self.result(f"run karolina model.xml -n {run[0]} -D n={run[1]} -D steps={run[2]} "
                            + machine)
        self.assert_close(model["transfers"], replay["transfers"], traffic)
        self.assert_close(model["transfer_bytes"], replay["transfer_bytes"], traffic)
        self.assert_close(model["makespan_s"], replay["makespan_s"], time)


class MadeUp(Learning):
    def test_a_halo_of_26_neighbours_with_a_periodic_part(self) -> None:
        found = self.learn(blocks, [(8, 20, 10), (27, 12, 5), (27, 30, 10)])
        self.assertEqual([found["ranks"], found["problem"], found["loop"]], [
            "The ranks form a grid of 3 dimensions that does not wrap round.",
            "Each rank has a part of size n x n x n.",
            "The main loop runs 'steps' times, with parts that recur every 5."])
        self.assertIn('x_size="24B * (edge_y + 1) * (edge_z + 1)"', self.read("model.xml"))
        self.assert_predicts(blocks, (80, 50, 15))

    def test_a_torus_whose_halos_overlap_and_whose_steps_never_vary(self) -> None:
        found = self.learn(torus, [(4, 400, 6), (12, 600, 6), (16, 1000, 6)])
        self.assertIn("2 dimensions that wraps round", found["ranks"])
        self.assertIn("steps is 6 in every recording", found["warnings"][0])
        self.assert_predicts(torus, (128, 4000, 9))

    def test_steps_without_a_label(self) -> None:
        self.learn(torus, [(9, 400, 6), (16, 1000, 6)], "n")
        self.assert_predicts(torus, (64, 4000, 11))

    def test_recordings_from_cores_of_different_speeds(self) -> None:
        self.record("fast", torus, (16, 1000, 6))
        self.record("slow", torus, (9, 3000, 4))
        self.write("slow", self.read("slow").replace("timed 1000000000 2000000000",
                                                     "timed 500000000 1000000000"))
        self.printed("learn fast slow -o model.xml")
        self.assert_predicts(torus, (64, 8000, 5))

    def test_a_wait_in_one_recording_alone_is_left_out(self) -> None:
        self.record("cold", torus, (9, 3000, 4))
        self.write("cold", self.read("cold").replace("0 compute", "0 sleep 0.005\n0 compute", 1))
        self.record("a", torus, (16, 1000, 6))
        self.record("b", torus, (25, 2000, 4))
        self.printed("learn cold a b -o model.xml")
        self.assert_predicts(torus, (64, 8000, 5))

    def test_steps_that_meet_a_limit(self) -> None:
        self.learn(torus, [(9, 200, 10), (16, 400, 20), (9, 800, 30), (16, 1600, 30)], "n")
        self.assertIn('<param name="steps" default="30"', self.read("model.xml"))

    def test_steps_that_grow_with_the_edge(self) -> None:
        self.learn(torus, [(9, 200, 6), (16, 400, 16), (9, 800, 36), (16, 1600, 76)], "n")
        self.record("large", torus, (36, 6400, 316))
        self.assert_close(self.result("run karolina model.xml -n 36 -D n=6400")["transfers"],
                          self.result("run karolina large")["transfers"], 0.05)

    def test_ghosts_that_are_passed_on_and_a_warm_up(self) -> None:
        found = self.learn(ghosts, [(8, 20, 20), (18, 24, 10), (27, 21, 20)])
        self.assertIn("a warm-up of 4", found["loop"])
        self.assertIn('y_size="100B * (edge_x + 2) * edge_z"', self.read("model.xml"))
        self.assert_predicts(ghosts, (64, 64, 60), 0.02)

    def test_halos_of_whole_cells_ask_for_the_target_s_edges(self) -> None:
        runs = [(8, 16, 10), (27, 33, 12), (27, 36, 10), (8, 30, 12)]
        found = self.learn(cells, runs, options="--target procs=64,n=46")
        self.assertIn("the messages jump", found["warnings"][0])
        self.assertEqual((found["advice"]["procs"], found["advice"]["labels"]["n"]), (8, 23))
        self.learn(cells, [*runs, (8, 23, 12)])
        self.assert_predicts(cells, (64, 46, 20), 0.05)

    def test_ranks_that_take_turns_and_a_serial_part(self) -> None:
        self.learn(turns, [(4, 100000, 4), (8, 400000, 8), (16, 200000, 6)])
        self.assert_predicts(turns, (100, 3000000, 10), 0.05)

    def test_rows_and_columns(self) -> None:
        self.learn(pencils, [(4, 64, 2), (12, 96, 4), (32, 128, 2)])
        self.assert_predicts(pencils, (128, 512, 3))

    def test_an_all_to_all_made_of_messages(self) -> None:
        self.learn(pairwise, [(4, 1024, 2), (8, 2048, 3), (16, 2048, 2)])
        self.assertIn("<alltoall", self.read("model.xml"))
        self.assert_predicts(pairwise, (64, 16384, 2), 0.15)

    def test_a_wavefront_from_four_corners(self) -> None:
        found = self.learn(wavefront, [(9, 90, 2), (12, 240, 3), (16, 160, 4)])
        self.assertIn("wavefront", found["ranks"])
        self.assert_predicts(wavefront, (100, 1000, 2))

    def test_without_a_grid_the_interval_is_wider(self) -> None:
        found = self.learn(mesh, [(16, 400, 4), (25, 1000, 6), (36, 900, 4)])
        self.assertIn("follow no process grid", found["warnings"][0])
        self.assertGreater(found["error_factor"], 1.2)
        self.assert_predicts(mesh, (100, 4000, 5), 0.15, 0.05)

    def test_a_step_is_not_an_inner_loop_of_varying_length(self) -> None:
        found = self.learn(levels, [(9, 21, 10), (16, 128, 10), (16, 512, 10)], "n")
        self.assertIn("which ran 10 times", found["loop"])
        self.assert_predicts(levels, (36, 680, 4), 0.15, 0.05)

    def test_a_coarse_level_that_links_all_ranks_is_no_torus(self) -> None:
        found = self.learn(far_levels, [(9, 64, 4), (9, 256, 6), (4, 256, 4)])
        self.assertNotIn("wraps round", found["ranks"])

    def test_the_advice_has_the_target_s_size_for_each_rank(self) -> None:
        runs = [(9, 300, 4), (16, 800, 6)]
        advice = self.learn(torus, runs, options="--target procs=10000,n=50000")["advice"]
        self.assertEqual((advice["procs"], advice["labels"]["n"]), (16, 2000))
        self.assertIsNone(self.learn(torus, runs, options="--target procs=400,n=4000")["advice"])

    def test_far_neighbours_share_most_of_their_extrapolation(self) -> None:
        self.learn(torus, [(9, 3000, 4), (16, 8000, 6), (16, 4000, 4)])
        point = self.result("sweep karolina model.xml -n 1024,2048 -D n=64000")["points"][1]
        # At 0.165 for each doubling, six and seven independent ones would make a factor of 1.8.
        self.assertTrue(1.2 < point["speedup_high"] / point["speedup"] < 1.5, point)

    def test_fit_tunes_the_model(self) -> None:
        self.learn(torus, [(9, 3000, 4), (16, 8000, 6)])
        rows = [f"{procs},8000,{2 * self.result(run)['makespan_s']}" for procs in (16, 32, 64)
                for run in [f"run karolina model.xml -n {procs} -D n=8000"]]
        self.write("real.csv", "\n".join(["cores,n,seconds", *rows]))
        self.shell("archsim fit karolina model.xml real.csv -o tuned.xml")
        plain, tuned = (self.result(f"run karolina model.xml -n 100 -D n=8000 {option}")
                        for option in ("", "--calibration tuned.xml"))
        self.assert_close(tuned["makespan_s"], 2 * plain["makespan_s"], 0.1)

    def test_refusals(self) -> None:
        for name, program, run, labels in [
                ("relay", relay, (8, 100, 3), "n steps"), ("eight", blocks, (8, 10, 2), "n steps"),
                ("two", torus, (2, 10, 2), "n steps"), ("a", torus, (9, 90, 2), "n steps"),
                ("b", torus, (9, 90, 2), "n")]:
            self.record(name, program, run, labels)
        for arguments, status, message in [
                ("relay", 1, "no model fits"), ("eight", 1, "add one of 27 ranks"),
                ("two", 1, "no recording has four ranks"), ("a b", 1, "labels are not those of a"),
                ("a relay", 1, "one build of one program"), ("stencil", 1, "this is no trace"),
                ("a --target n=4", 2, "needs its ranks"), ("a --target m=4", 2, "neither procs"),
                ("a -D n=4", 2, "--target"), ("-D n=4 -- true {procs}", 2, "has no {n}"),
                ("-- false {procs}", 1, "while recording m-27.trace")]:
            with self.subTest(arguments):
                self.assert_refused(f"learn -o m.xml {arguments}", status, message)


@unittest.skipUnless((BUILD / "bin/libarchsim-trace.so").exists(), "MPI was not found")
class Real(Learning):
    def test_it_makes_its_own_recordings(self) -> None:
        self.shell(f"mpicc -O2 -o heat '{SOURCE}/examples/record/heat.c' -lm")
        found = json.loads(self.printed(
            "learn -o heat.xml --json -n 2,4 -D n=600,1200 -D steps=20 --target procs=64,n=3600 "
            f"-- {MPIRUN} {{procs}} ./heat {{n}} {{steps}}"))
        self.assertEqual(found["problem"], "The ranks divide a problem of size n x n.")
        self.assertTrue((self.folder / "heat-4-n900-steps20.trace").exists())
        for check in found["checks"]:
            self.assert_close(check["model_bytes"], check["replay_bytes"], 0.01)
