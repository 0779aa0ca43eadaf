"""OTF2 archives: Score-P's own, and made-up ones whose results are known."""

import csv
import shlex
from typing import Any, Callable, Iterator

from harness import CommandTest

try:
    import otf2  # type: ignore[import]
except ImportError:
    otf2 = None

MS = 1000  # ticks


class Rank:
    """Writes one rank's events at the time `now`."""

    def __init__(self, trace: Any, location: Any, number: int, comms: list[Any]) -> None:
        self.trace, self.out = trace, trace.event_writer_from_location(location)
        self.number, self.comms, self.now = number, comms, 0

    def region(self, name: str) -> Any:
        paradigm = otf2.Paradigm.MPI if name.startswith("MPI_") else otf2.Paradigm.COMPILER
        return self.trace.definitions.region(name, paradigm=paradigm)

    def call(self, name: str, ticks: int, *events: tuple[Any, ...]) -> None:
        self.out.enter(self.now, self.region(name))
        self.now += ticks
        for kind, *values in events:
            getattr(self.out, kind)(self.now, *values)
        self.out.leave(self.now, self.region(name))


class Archives(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("probe.otf2", "\3BOTF2\0\3")
        # The OTF2 library leaks its archive when it cannot open one.
        refusal = self.shell("ASAN_OPTIONS=detect_leaks=0 archsim show probe.otf2", 1).stderr
        if not otf2 or "built without" in refusal:
            self.skipTest("OTF2 is not installed")

    def archive(self, name: str, size: int, program: Callable[[Rank], None],
                creator: str = "Score-P 8.0") -> None:
        with otf2.writer.open(str(self.folder / name), timer_resolution=1000 * MS) as trace:
            trace.creator = creator
            new = trace.definitions
            node = new.system_tree_node("node")
            threads = [new.location("t", group=new.location_group(f"p{i}", system_tree_parent=node))
                       for i in range(size)]
            new.group("all", otf2.GroupType.COMM_LOCATIONS, otf2.Paradigm.MPI, members=threads)
            comms = [new.comm(f"c{i}", new.group(f"g{i}", otf2.GroupType.COMM_GROUP,
                                                 otf2.Paradigm.MPI, members=members))
                     for i, members in enumerate((threads, threads[::-1]))]
            for number, thread in enumerate(threads):
                rank = Rank(trace, thread, number, comms)
                rank.out.enter(0, rank.region("int solve(int, char**)"))
                rank.call("MPI_Init", 900 * MS)
                program(rank)
                rank.call("MPI_Finalize", 900 * MS)

    def facts(self) -> Iterator[dict[str, str]]:
        with open(shlex.split(self.shared("data/otf2/facts.csv"))[0], encoding="utf-8") as file:
            yield from csv.DictReader(file)

    def test_score_p(self) -> None:
        for facts in self.facts():
            result = self.result(f"run generic {self.shared('data/otf2/' + facts['archive'])}")
            self.assertEqual((result["cores"], result["transfer_bytes"]),
                             (int(facts["ranks"]), int(facts["bytes"])))
            self.assertLess(result["makespan_s"], 2 * float(facts["seconds_after_init"]))

    def test_time_goes_to_regions_and_waiting_is_worked_out(self) -> None:
        def program(rank: Rank) -> None:
            rank.call("void grid::relax(double*)", (30, 10)[rank.number] * MS)
            back = rank.comms[1]  # in which the other rank has this one's number
            rank.call("MPI_Sendrecv", 500 * MS, ("mpi_send", rank.number, back, 7, 1 << 20),
                      ("mpi_recv", rank.number, back, 7, 1 << 20))
            rank.call("pack", (0, 5)[rank.number] * MS)
        self.archive("a", 2, program)
        result = self.result("run generic a/traces.otf2")
        self.assert_close(result["makespan_s"], 0.035, 0.01)
        self.assertEqual(result["transfer_bytes"], 2 << 20)
        self.assertLessEqual({"grid::relax", "pack", "solve/isend"},
                             {operation["operation"] for operation in result["operations"]})

    def test_each_tracer_counts_a_collective_its_own_way(self) -> None:
        self.write("a.txt", "".join(f"{rank} allreduce 808 0\n{rank} bcast 80 1\n"
                                    for rank in range(4)))
        expected = self.result("run generic a.txt")["transfer_bytes"]
        for name, creator, total in (("b", "Score-P 8.0", 3232), ("c", "Score-P 8.0", 2424),
                                     ("d", "", 808)):
            def program(rank: Rank, total: int = total) -> None:
                world, kind = rank.comms[0], otf2.CollectiveOp
                rank.call("MPI_Allreduce", 1,
                          ("mpi_collective_end", kind.ALLREDUCE, world, 2**32 - 1, total, total))
                rank.call("MPI_Bcast", 1, ("mpi_collective_end", kind.BCAST, world, 1, 0, 80))
            self.archive(name, 4, program, creator)
            self.assertEqual(self.result(f"run generic {name}")["transfer_bytes"], expected)

    def test_a_round_block_in_place_is_not_taken_for_a_shorter_one(self) -> None:
        for name, block, copies in ("a", 4096, 3), ("b", 4096, 4), ("c", 24, 4):
            def program(rank: Rank, total: int = block * copies) -> None:
                rank.call("MPI_Allreduce", 1, ("mpi_collective_end", otf2.CollectiveOp.ALLREDUCE,
                                               rank.comms[0], 2**32 - 1, total, total))
            self.archive(name, 4, program)
            self.write("a.txt", "".join(f"{rank} allreduce {block} 0\n" for rank in range(4)))
            self.assertEqual(self.result(f"run generic {name}")["transfer_bytes"],
                             self.result("run generic a.txt")["transfer_bytes"])

    def test_uneven_collectives(self) -> None:
        """Each member has 404 bytes for each of the three others, or for the root."""
        cases = (  # what Score-P says that the root and the others sent and received
            ("Gatherv", (404, 1616), (404, 0), 3), ("Scatterv", (1616, 404), (0, 404), 3),
            ("Allgatherv", (1616, 1616), (1616, 1616), 12),
            ("Alltoallv", (1616, 1616), (1616, 1616), 12),
            ("Reduce_scatter", (1616, 1616), (1616, 1616), 12),
            # In place:
            ("Scatterv", (1212, 0), (0, 404), 3),
            ("Reduce_scatter_block", (1212, 1212), (1212, 1212), 12))
        for i, (name, root, other, moved) in enumerate(cases):
            def program(rank: Rank, name: str = name, totals: Any = (root, other)) -> None:
                kind = getattr(otf2.CollectiveOp, name.upper())
                rank.call(f"MPI_{name}", 1, ("mpi_collective_end", kind, rank.comms[0], 0,
                                             *totals[rank.number > 0]))
            self.archive(f"a{i}", 4, program)
            self.assertEqual(self.result(f"run generic a{i}")["transfer_bytes"], 404 * moved)

    def test_a_probed_message_whose_receive_has_no_event(self) -> None:
        for call in "MPI_Mrecv", "MPI_Imrecv", "MPI_Unknown":
            def program(rank: Rank, call: str = call) -> None:
                if rank.number == 0:
                    rank.call("work", 10 * MS)
                    rank.call("MPI_Send", 1, ("mpi_send", 1, rank.comms[0], 5, 8))
                else:
                    rank.call(call, 11 * MS)
                    rank.call("work", 10 * MS)
            self.archive(call, 2, program)
        for call in "MPI_Mrecv", "MPI_Imrecv":
            self.assert_close(self.result(f"run generic {call}")["makespan_s"], 0.02, 1e-3)
        self.assert_refused("run generic MPI_Unknown", 1, "traces.otf2: rank 1 never receives")

    def test_a_synchronous_send_waits_for_its_receive(self) -> None:
        for call, seconds in ("MPI_Send", 0.02), ("MPI_Ssend", 0.03):
            def program(rank: Rank, call: str = call) -> None:
                if rank.number == 0:
                    rank.call(call, 1, ("mpi_send", 1, rank.comms[0], 0, 8))
                rank.call("work", (20, 10)[rank.number] * MS)
                if rank.number == 1:
                    rank.call("MPI_Recv", 1, ("mpi_recv", 0, rank.comms[0], 0, 8))
            self.archive(call, 2, program)
            self.assert_close(self.result(f"run generic {call}")["makespan_s"], seconds, 1e-3)

    def test_receives_that_eztrace_leaves_open(self) -> None:
        def program(rank: Rank) -> None:
            rank.call("MPI_Irecv", 1, ("mpi_irecv_request", 9))  # rank 0's is from MPI_PROC_NULL
            rank.call("MPI_Waitall", 11 * MS * rank.number)
            rank.call("work", 10 * MS)
            if rank.number < 2:
                rank.call("MPI_Send", 1, ("mpi_send", rank.number + 1, rank.comms[0], 3, 8))
        self.archive("a", 3, program, "")
        self.assert_close(self.result("run generic a")["makespan_s"], 0.03, 1e-3)
        self.archive("b", 2, lambda rank: rank.call("MPI_Sendrecv", 1), "")
        self.assert_refused("run generic b", 1, "left out the messages of MPI_Sendrecv")

    def test_a_fast_neighbours_next_message_is_not_taken_for_a_slow_ones(self) -> None:
        def program(rank: Rank) -> None:
            neighbours = [other for other in (rank.number - 1, rank.number + 1) if 0 <= other < 3]
            for tag in range(2):
                rank.call("work", (1, 1, 10)[rank.number] * MS if tag == 0 else MS)
                for other in neighbours:
                    rank.call("MPI_Irecv", 1, ("mpi_irecv_request", other))
                for other in neighbours:
                    rank.call("MPI_Send", 1, ("mpi_send", other, rank.comms[0], tag, 1 << 17))
                rank.call("MPI_Waitall", 20 * MS * (rank.number == 1))
        self.archive("a", 3, program, "")
        self.assert_close(self.result("run generic a")["makespan_s"], 0.011, 0.02)

    def test_an_uneven_farm_whose_receives_are_left_open(self) -> None:
        def program(rank: Rank) -> None:
            for worker in 1, 1, 1, 2:
                if rank.number == 0:
                    rank.call("MPI_Send", 1, ("mpi_send", worker, rank.comms[0], 0, 8))
                    rank.call("MPI_Irecv", 1, ("mpi_irecv_request", 9))
                    rank.call("MPI_Wait", 10 * MS)
                elif rank.number == worker:  # by its own clock, worker 2 answers early
                    rank.call("MPI_Recv", 1, ("mpi_recv", 0, rank.comms[0], 0, 8))
                    rank.call("work", 10 * MS)
                    rank.call("MPI_Send", 1, ("mpi_send", 0, rank.comms[0], 0, 8))
        self.archive("a", 3, program, "")
        self.assert_close(self.result("run generic a")["makespan_s"], 0.04, 1e-3)

    def test_waits_that_cannot_be_told_apart(self) -> None:
        def program(rank: Rank) -> None:
            rank.call("MPI_Irecv", 1, ("mpi_irecv_request", 9))
            rank.call("MPI_Wait", 1)  # for a null request
            rank.call("MPI_Send", 1, ("mpi_send", 1 - rank.number, rank.comms[0], 0, 8))
            rank.call("MPI_Test", 1)
        self.archive("a", 2, program, "")
        self.assert_refused("run generic a", 1, "left out which messages the waits and tests")

    def test_what_is_missing_is_said(self) -> None:
        self.archive("a", 2, lambda rank: rank.call("MPI_Put", 1))
        self.assertIn("not modelled: MPI_Put, 2 times", self.shell("archsim run generic a").stderr)
        self.shell("rm a/traces/1.evt")
        self.assert_refused("run generic a", 1, "cannot read the archive's events of rank 1")
